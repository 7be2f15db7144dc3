//! What a window has open, and the work going on in it.

mod last_store;
mod store_info;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use backsight_analysis::Query;
use backsight_record::{Error, ErrorCode, Progress, ProgressInfo, Result};
use serde::Serialize;
use specta::Type;

use self::last_store::{last_store, remember_store};
use self::store_info::{DEMO_FILE, StoreInfo, describe, is_demo};
use crate::environment::in_data_folder;
use crate::sources::SourceWatcher;
use crate::store::access::lock;
use crate::{
    Backsight, Dashboard, ImportPreview, ImportReport, ImportRequest, Inspection, Refreshed, catch_panic, default_store,
};

/// How long a poll waits for a refresh before it answers with the progress so far.
const PATIENCE: Duration = Duration::from_millis(600);

#[derive(Debug, Clone, Serialize, Type)]
pub struct Status {
    pub store: Option<StoreInfo>,
    /// There is a store, and its first reading has not ended.
    pub opening: bool,
    pub progress: Option<ProgressInfo>,
    /// Null where the store has no source. It moves on whenever one may have something new.
    pub source_changes: Option<u32>,
    /// Why the open store cannot be read.
    pub error: Option<Error>,
}

#[derive(Default)]
struct Open {
    store: Option<Arc<Backsight>>,
    info: Option<StoreInfo>,
    error: Option<Error>,
}

#[derive(Default)]
pub struct Session {
    open: Mutex<Open>,
    work: Mutex<Vec<Arc<Progress>>>,
    /// Held for a whole refresh, so that a slow one cannot replace a newer snapshot.
    refresh: Mutex<()>,
    polling: AtomicBool,
    sources: Mutex<SourceWatcher>,
    /// One reading of the sources at a time.
    reading_sources: Mutex<()>,
    /// The dashboard that was last asked for.
    last_view: Mutex<Option<(Query, Arc<Progress>)>>,
}

impl Session {
    /// Starts on the store that was named, else on the last one that a window had open, else on the default one if it
    /// exists. Nothing is read until the first poll.
    pub fn start(path: Option<PathBuf>) -> Arc<Self> {
        let path = path.or_else(last_store).or_else(|| {
            default_store().ok().filter(|path| Backsight::at(path).ok().is_none_or(|store| store.exists()))
        });
        let open = match path.as_deref().map(Backsight::at).transpose() {
            Ok(store) => Open { store: store.map(Arc::new), ..Open::default() },
            Err(error) => Open { error: Some(error), ..Open::default() },
        };
        Arc::new(Self { open: Mutex::new(open), ..Self::default() })
    }

    /// Also notices records that other programs have added.
    pub fn status(self: &Arc<Self>) -> Status {
        if !self.polling.swap(true, Ordering::AcqRel) {
            let session = self.clone();
            let (done, finished) = mpsc::channel::<()>();
            let polling = std::thread::Builder::new().spawn(move || {
                session.refresh();
                session.polling.store(false, Ordering::Release);
                drop(done);
            });
            if polling.is_err() {
                self.polling.store(false, Ordering::Release);
            }
            finished.recv_timeout(PATIENCE).ok();
        }
        let progress = lock(&self.work).iter().find_map(|progress| progress.info());
        let open = lock(&self.open);
        let opening = open.store.is_some() && open.info.is_none() && open.error.is_none();
        Status {
            store: open.info.clone(),
            opening,
            progress,
            source_changes: lock(&self.sources).changes(),
            error: open.error.clone(),
        }
    }

    /// Reads the store, which a window can have done while its page is loading.
    pub fn prepare(&self) {
        self.refresh();
    }

    fn refresh(&self) {
        let _only = lock(&self.refresh);
        let Some(store) = lock(&self.open).store.clone() else { return };
        let described = self.watch(|progress| describe(&store, progress));
        // Overview tells of a list that cannot be read.
        let paths = if described.is_ok() { store.source_paths().unwrap_or_default() } else { Vec::new() };
        lock(&self.sources).follow(paths);
        let mut open = lock(&self.open);
        *open = match described {
            Ok(info) => Open { store: Some(store), info: Some(info), error: None },
            // Cancel stops all work at once, and was meant for other work if the store is already shown.
            Err(error) if error.code == ErrorCode::Cancelled && open.info.is_some() => return,
            Err(error) if error.code == ErrorCode::Cancelled => Open::default(),
            // Figures from a store that can no longer be read must not stay on the screen.
            Err(error) => Open { store: Some(store), info: None, error: Some(error) },
        };
    }

    /// Runs work whose progress the window shows, and which it can cancel. A panic in it is an error like any other.
    fn watch<T>(&self, work: impl FnOnce(&Progress) -> Result<T>) -> Result<T> {
        self.watch_with(Arc::default(), work)
    }

    fn watch_with<T>(&self, progress: Arc<Progress>, work: impl FnOnce(&Progress) -> Result<T>) -> Result<T> {
        lock(&self.work).push(progress.clone());
        let result = catch_panic(|| work(&progress));
        lock(&self.work).retain(|other| !Arc::ptr_eq(other, &progress));
        result
    }

    pub fn cancel(&self) {
        lock(&self.work).iter().for_each(|progress| progress.cancel());
    }

    fn store(&self) -> Result<Arc<Backsight>> {
        lock(&self.open).store.clone().ok_or_else(|| Error::new(ErrorCode::NoStore, "No store is open."))
    }

    pub fn read<T>(&self, work: impl FnOnce(&Backsight, &Progress) -> Result<T>) -> Result<T> {
        let store = self.store()?;
        self.watch(|progress| work(&store, progress))
    }

    /// Cancels the work on the same view under other choices, whose answer nobody waits for any more.
    pub fn dashboard(&self, query: &Query) -> Result<Dashboard> {
        let progress = Arc::new(Progress::default());
        if let Some((earlier, its_work)) = lock(&self.last_view).replace((query.clone(), progress.clone()))
            && earlier.view == query.view
            && earlier != *query
        {
            its_work.cancel();
        }
        let store = self.store()?;
        self.watch_with(progress, |progress| store.dashboard(query, progress))
    }

    pub fn refresh_sources(&self) -> Result<Refreshed> {
        let _only = lock(&self.reading_sources);
        self.write(|store, progress| store.refresh_sources(progress))
    }

    /// As `read`, and the next status already shows the change.
    pub fn write<T>(&self, work: impl FnOnce(&Backsight, &Progress) -> Result<T>) -> Result<T> {
        self.read(work).inspect(|_| self.refresh())
    }

    /// The store that was open stays open if this one cannot be read.
    fn show(&self, store: Arc<Backsight>) -> Result<()> {
        let _only = lock(&self.refresh);
        let info = self.watch(|progress| describe(&store, progress))?;
        remember_store(&store);
        *lock(&self.open) = Open { store: Some(store), info: Some(info), error: None };
        Ok(())
    }

    /// A slice does not stay open when another file is refused, where its "It verifies" would seem to be of that one.
    pub fn open(&self, path: &Path) -> Result<()> {
        self.show(Arc::new(Backsight::at(path)?)).inspect_err(|error| {
            let _only = lock(&self.refresh);
            let mut open = lock(&self.open);
            if open.info.as_ref().is_some_and(|info| info.access.slice.is_some()) && error.code != ErrorCode::Cancelled
            {
                *open = Open { store: None, info: None, error: Some(error.clone()) };
            }
        })
    }

    /// A store is never replaced, whatever a save dialog offered.
    pub fn create(&self, path: &Path) -> Result<()> {
        if path.metadata().is_ok_and(|about| about.len() > 0) {
            return Err(Error::usage(format!("{} already exists, and was left as it is.", path.display()))
                .hint("Choose another name, or open it."));
        }
        crate::export::refuse_document_name(path)?;
        Backsight::at(path)?.create()?;
        self.open(path)
    }

    /// Shows the whole store as it stood at a decision, or with none as it is today.
    pub fn reopen(&self, decision: Option<&str>) -> Result<()> {
        let store = self.read(|store, progress| match decision {
            Some(id) => store.as_of(id, progress),
            None => Ok(store.today()),
        })?;
        self.show(Arc::new(store))
    }

    /// Shows the store as one client sees it, or with none as it is.
    pub fn view_as(&self, client: Option<&str>) -> Result<()> {
        let view = |store: &Backsight, progress: &Progress| {
            let whole = Backsight { client: None, ..store.today() };
            match client {
                Some(client) => whole.as_client(client, progress),
                None => Ok(whole),
            }
        };
        self.show(Arc::new(self.read(view)?))
    }

    /// With `set_up`, an empty database is first made a team store.
    pub fn connect(&self, address: &str, password: Option<&str>, set_up: bool) -> Result<()> {
        let store = Backsight::connect(address, password)?;
        if set_up {
            store.set_up_team()?;
        }
        self.show(Arc::new(store))
    }

    /// Sets an empty database up, copies the open store into it, and opens that.
    pub fn copy_to_team(&self, address: &str, password: Option<&str>) -> Result<String> {
        let team = Backsight::connect(address, password)?;
        let summary = self.read(|store, progress| {
            store.check_whole()?;
            team.set_up_team()?;
            store.copy_into(&team, progress)
        })?;
        self.show(Arc::new(team)).map(|()| summary)
    }

    /// Restores a backup into a file, and opens that.
    pub fn restore(&self, from: &Path, to: &Path) -> Result<String> {
        let store = Backsight::at(to)?;
        let summary = self.watch(|progress| store.restore(from, progress))?;
        self.show(Arc::new(store)).map(|()| summary)
    }

    /// `fill` adds the demo to its store, unless it is there.
    pub fn open_demo<T>(&self, fill: impl FnOnce(&Backsight, &Progress) -> Result<T>) -> Result<()> {
        let store = Backsight::at(&in_data_folder(DEMO_FILE)?)?;
        self.watch(|progress| fill(&store, progress))?;
        self.show(Arc::new(store))
    }

    /// The open store, unless that is the demo: real records go to the default store then.
    fn import_target(&self) -> Result<Arc<Backsight>> {
        let open = lock(&self.open).store.clone().filter(|store| !is_demo(store));
        match open {
            Some(store) if store.pin.is_some() => Ok(Arc::new(store.today())),
            Some(store) => Ok(store),
            None => Ok(Arc::new(Backsight::at(&default_store()?)?)),
        }
    }

    /// As `write`, for work that brings records of its own, and so goes where an import would.
    pub fn bring<T>(&self, work: impl FnOnce(&Backsight, &Progress) -> Result<T>) -> Result<T> {
        let store = self.import_target()?;
        let done = self.watch(|progress| work(&store, progress));
        // Work that was stopped has still stored something to show.
        let is_worth_showing = done.as_ref().err().is_none_or(|error| error.code == ErrorCode::Cancelled);
        if is_worth_showing && store.exists() {
            self.show(store)?;
        }
        done
    }

    /// With no options, as the files were chosen.
    pub fn inspect(&self, paths: Vec<String>) -> Result<Inspection> {
        let store = self.import_target()?;
        self.watch(|progress| store.inspect(&ImportRequest { paths, ..ImportRequest::default() }, progress))
    }

    pub fn preview_import(&self, request: &ImportRequest) -> Result<ImportPreview> {
        let store = self.import_target()?;
        self.watch(|progress| store.preview_import(request, progress))
    }

    pub fn import(&self, request: &ImportRequest) -> Result<ImportReport> {
        let store = self.import_target()?;
        let mut report = self.watch(|progress| store.import(request, progress))?;
        if !request.dry_run {
            match self.watch(|progress| store.settle_if_priced(progress)) {
                Ok(summary) => report.summary.extend(summary),
                Err(error) => {
                    report.warnings.push(format!("The rows are stored, and their calls are not settled yet. {error}"))
                }
            }
            self.show(store)?;
        }
        Ok(report)
    }
}
