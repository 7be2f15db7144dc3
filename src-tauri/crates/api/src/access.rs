//! The outside world: the store's file, the clock and the user.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use backsight_formats::Spool;
use backsight_record::{
    Audience, Batch, Catalog, Error, ErrorCode, Instant, Name, Progress, Record, Result, Scope, Stamp, Trace,
};
use backsight_store::{Store, Writer};
use backsight_tables::{PackedRecords, Records};

use crate::Backsight;
use crate::reading::read_on;

/// The only place that reads the clock.
pub(crate) fn now() -> Instant {
    chrono::Utc::now()
}

pub(crate) fn author() -> String {
    let given = ["BACKSIGHT_AUTHOR", "USER", "USERNAME"].into_iter().filter_map(|name| std::env::var(name).ok());
    given.map(|name| name.trim().to_owned()).find(|name| !name.is_empty()).unwrap_or_else(|| "unknown".to_owned())
}

pub(crate) fn in_data_folder(file: &str) -> Result<PathBuf> {
    let folders = directories::ProjectDirs::from("", "", "Backsight");
    let absent =
        || Error::new(ErrorCode::Io, "There is no home folder to keep a store in.").hint("Name a store's file.");
    Ok(folders.ok_or_else(absent)?.data_dir().join(file))
}

/// `BACKSIGHT_STORE`, else a file in the user's data folder.
pub fn default_store() -> Result<PathBuf> {
    let named = std::env::var_os("BACKSIGHT_STORE").filter(|path| !path.is_empty());
    named.map_or_else(|| in_data_folder("main.backsight"), |path| Ok(path.into()))
}

/// What is behind each of these locks is whole at every step, so a panic elsewhere does not spoil it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Polars blocks in place, which a runtime of one thread does not allow.
pub(crate) fn runtime() -> Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().map_err(Error::internal)
}

pub(crate) fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    runtime()?.block_on(work)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IfAbsent {
    Fail,
    Create,
}

/// The records of a batch, and the house's note on it.
pub(crate) type Appendix = (Vec<Record>, Batch);

/// The transcripts of these records' runs that the store lacks, by audience.
fn new_traces(catalog: &Catalog, records: &[Record]) -> Vec<(Audience, Name)> {
    let of_run = |record: &Record| match record {
        Record::Run(run) => Some((run.key.audience.clone(), run.trace.clone()?)),
        Record::HouseText(copy) => Some((Audience::House, copy.trace()?.clone())),
        _ => None,
    };
    let mut seen = HashSet::new();
    let mut new: Vec<_> = records
        .iter()
        .filter_map(of_run)
        .filter(|key| !catalog.traces.contains_key(key) && seen.insert(key.clone()))
        .collect();
    new.sort_by(|a, b| a.0.cmp(&b.0));
    new
}

/// All of one batch.
pub(crate) struct Outgoing<'a> {
    /// Records of the bulk kinds that are packed already.
    pub packed: PackedRecords,
    pub records: &'a [Record],
    /// Holds the transcripts of its runs.
    pub spool: &'a Spool,
    pub note: Batch,
}

impl Backsight {
    /// `stored` is what the writer read.
    pub(crate) async fn commit(
        &self,
        writer: Writer<'_>,
        stored: &Records,
        batch: Outgoing<'_>,
        progress: &Progress,
    ) -> Result<Stamp> {
        let Outgoing { packed: PackedRecords { bodies, columns }, records, spool, note } = batch;
        let trace = |(audience, id): (Audience, Name)| Ok(Trace { audience, transcript: spool.transcript(&id)?, id });
        let traces = new_traces(&stored.catalog, records).into_iter().map(trace);
        let stamp = writer.commit_with((bodies, records), traces, note, &author(), now(), progress).await?;
        progress.note_stored();
        if let Some(cache) = self.cache(&Scope::Everything)
            && let Err(error) = columns.save(&cache, stored.is_large())
        {
            tracing::warn!("The batch is stored, and its columns are not cached: {error}");
        }
        Ok(stamp)
    }

    pub(crate) async fn open(&self, if_absent: IfAbsent) -> Result<Store> {
        match (&self.team, if_absent) {
            (Some(team), _) => Store::connect(team).await,
            (None, IfAbsent::Fail) => Store::open(&self.path).await,
            (None, IfAbsent::Create) => Store::open_or_create(&self.path).await,
        }
    }

    /// A backup or a slice that is to be read, where making a new store would be no help.
    pub(crate) fn existing(path: &Path) -> Result<Self> {
        let absent = || Error::new(ErrorCode::NoStore, format!("There is no store at {}.", path.display()));
        Some(Self::at(path)?).filter(Self::exists).ok_or_else(absent)
    }

    pub(crate) fn exists(&self) -> bool {
        self.team.is_some() || self.path.exists()
    }

    /// What a read that asks for a scope gets. Seen as one client, any other is a client with no name, and so no records.
    pub(crate) fn confined(&self, scope: &Scope) -> Scope {
        match (&self.client, scope) {
            (Some(own), Scope::Client(other)) if own != other => Scope::Client(String::new()),
            (Some(own), _) => Scope::Client(own.clone()),
            (None, _) => scope.clone(),
        }
    }

    /// Fails where it is reopened at a decision, or seen as a client.
    pub(crate) fn check_whole(&self) -> Result<()> {
        let refusal = |why: &str, hint: &str| {
            Err(Error::new(ErrorCode::Forbidden, format!("{why}, so it can only be read.")).hint(hint))
        };
        match (&self.client, &self.pin) {
            (Some(client), _) => {
                refusal(&format!("This is a preview of what {client} sees"), "Leave the preview first.")
            }
            (_, Some(_)) => refusal("The store is reopened as it stood at a decision", "Go back to today first."),
            _ => Ok(()),
        }
    }

    /// For work that does much before it stores anything.
    pub(crate) fn check_writable(&self) -> Result<()> {
        self.check_whole()?;
        match self.with_store(IfAbsent::Fail, async |store| store.check_writable()) {
            Err(error) if error.code == ErrorCode::NoStore => Ok(()),
            checked => checked,
        }
    }

    pub(crate) fn with_store<T>(
        &self,
        if_absent: IfAbsent,
        work: impl AsyncFnOnce(&mut Store) -> Result<T>,
    ) -> Result<T> {
        block_on(async {
            let mut store = self.open(if_absent).await?;
            let result = work(&mut store).await;
            let closed = store.close().await;
            result.and_then(|value| closed.map(|()| value))
        })
    }

    /// Works while holding the write lock, on a record that is up to date and whose every body has been checked.
    pub(crate) fn writing<T>(
        &self,
        records: &mut Arc<Records>,
        if_absent: IfAbsent,
        progress: &Progress,
        work: impl AsyncFnOnce(Writer<'_>, &Arc<Records>) -> Result<T>,
    ) -> Result<T> {
        self.check_whole()?;
        self.with_store(if_absent, async |store| {
            let mut writer = store.write().await?;
            read_on(records, self.cache(&Scope::Everything), async |earlier| writer.read(earlier, progress).await)
                .await?;
            records.check_bodies(progress)?;
            work(writer, records).await
        })
    }

    /// Decides what to append while holding the write lock, so that two writers cannot both add one thing.
    pub(crate) fn append<T>(
        &self,
        if_absent: IfAbsent,
        progress: &Progress,
        decide: impl FnOnce(&Arc<Records>) -> Result<(T, Option<Appendix>)>,
    ) -> Result<(T, Option<Stamp>)> {
        self.append_with(&mut Arc::default(), &Spool::default(), if_absent, progress, decide)
    }

    /// As `append`, going on from a record that was read earlier. The transcripts of the batch's runs are in the spool.
    pub(crate) fn append_with<T>(
        &self,
        earlier: &mut Arc<Records>,
        spool: &Spool,
        if_absent: IfAbsent,
        progress: &Progress,
        decide: impl FnOnce(&Arc<Records>) -> Result<(T, Option<Appendix>)>,
    ) -> Result<(T, Option<Stamp>)> {
        self.writing(earlier, if_absent, progress, async |writer, stored| {
            let (value, appendix) = decide(stored)?;
            let Some((records, note)) = appendix else { return Ok((value, None)) };
            let batch = Outgoing { packed: PackedRecords::default(), records: &records, spool, note };
            Ok((value, Some(self.commit(writer, stored, batch, progress).await?)))
        })
    }

    /// Makes an empty store, unless one is there.
    pub fn create(&self) -> Result<()> {
        self.with_store(IfAbsent::Create, async |_| Ok(()))
    }
}
