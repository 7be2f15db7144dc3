//! Imports that are kept, and read again whenever their files have something new.

mod files;
mod kept;
mod watcher;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use backsight_formats::Source;
use backsight_record::words::{counted, to_u32};
use backsight_record::{Error, ErrorCode, Instant, Moment, Progress, Result, Scope};
use backsight_view::{Alert, AlertKind};
use serde::Serialize;
use specta::Type;

use self::files::{check_shape, lacks_line_end, let_settle, shapes_of};
use self::kept::{FileStamp, KeptSource};
pub(crate) use self::watcher::SourceWatcher;
use crate::environment::now;
use crate::import::listed_files;
use crate::{Backsight, ImportReport, ImportRequest, flag_of};

const MOST_FAULTS_TOLD: usize = 5;

#[derive(Debug, Clone, Serialize, Type)]
pub struct SourceLine {
    pub id: String,
    pub paths: Vec<String>,
    /// How it is read, beyond what the store remembers of such files.
    pub flags: Vec<String>,
    pub files: u32,
    pub last_new: String,
    pub last_read: String,
    pub is_quiet: bool,
    /// Why some of its files were not stored.
    pub faults: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Type)]
pub struct Refreshed {
    pub batches: Vec<String>,
    pub summary: Vec<String>,
    pub faults: Vec<String>,
}

type Stamps = BTreeMap<String, FileStamp>;

fn stamps_of(request: &ImportRequest) -> Result<Stamps> {
    let stamp = |file: &Path| {
        let stamp = FileStamp::of(file)
            .ok_or_else(|| Error::new(ErrorCode::Io, format!("{} is not there.", file.display())))?;
        Ok((file.to_string_lossy().into_owned(), stamp))
    };
    listed_files(request)?.files.iter().map(|file| stamp(file)).collect()
}

fn absolute(paths: &[String]) -> Result<Vec<String>> {
    let whole = |path: &String| match std::path::absolute(path) {
        Ok(whole) if path != "-" => Ok(whole.to_string_lossy().into_owned()),
        _ => Err(Error::usage("Only a file, a folder or a pattern can be kept.")),
    };
    paths.iter().map(whole).collect()
}

/// With the first bad row, since nobody is there to ask for the rest.
fn in_words(error: &Error) -> String {
    let message = &error.message;
    if let Some(problem) = error.problems.listed.first() {
        format!("{message} {problem}")
    } else if let Some(question) = error.questions.first() {
        format!("{message} Import {} by hand to answer it.", question.file)
    } else if let Some(hint) = &error.hint {
        format!("{message} {hint}")
    } else {
        message.to_owned()
    }
}

impl Backsight {
    pub(crate) fn import_and_keep(&self, request: &ImportRequest, progress: &Progress) -> Result<ImportReport> {
        // A reason, and leave to tell it to clients, are for this once.
        let again = ImportRequest {
            paths: absolute(&request.keep)?,
            keep: Vec::new(),
            correct: None,
            tell_clients: false,
            ..request.clone()
        };
        let read = stamps_of(&ImportRequest { paths: absolute(&request.paths)?, ..ImportRequest::default() })?;
        let covered = stamps_of(&again)?;
        if read.keys().all(|file| !covered.contains_key(file)) {
            return Err(Error::usage(format!("None of the files of this import is in {}.", request.keep.join(", "))));
        }
        let mut shapes = BTreeSet::new();
        let mut report = self.import_checked(
            request,
            |sources| {
                shapes = sources.iter().flat_map(shapes_of).collect();
                Ok(())
            },
            progress,
        )?;
        let ends_lines = !read.keys().any(|file| lacks_line_end(Path::new(file)));
        let mut source = KeptSource {
            request: again,
            shapes,
            ends_lines,
            read,
            arrivals: vec![now()],
            checked_at: now(),
            faults: Vec::new(),
        };
        report.summary.push(format!("Kept as the source {}.", source.id()));
        self.change_sources(|sources| {
            for mut earlier in sources.extract_if(.., |earlier| earlier.id() == source.id()).collect::<Vec<_>>() {
                source.shapes.append(&mut earlier.shapes);
                source.read = earlier.read.into_iter().chain(source.read).collect();
            }
            sources.push(source);
        })?;
        Ok(report)
    }

    /// All of these files as one batch, or none.
    fn store_files(
        &self,
        source: &mut KeptSource,
        files: &Stamps,
        done: &mut Refreshed,
        progress: &Progress,
    ) -> Result<()> {
        let check = |read: &[Source]| {
            let is_unfinished = |(file, stamp): &(&String, &FileStamp)| {
                FileStamp::of(Path::new(file)) != Some(**stamp)
                    || (source.ends_lines && lacks_line_end(Path::new(file)))
            };
            match files.iter().find(is_unfinished) {
                Some((file, _)) => Err(Error::usage(format!("{file} is half written, so it waits."))),
                None => read.iter().try_for_each(|one| check_shape(one, &source.shapes)),
            }
        };
        let request = ImportRequest { paths: files.keys().cloned().collect(), ..source.request.clone() };
        let report = self.import_checked(&request, check, progress)?;
        source.read.extend(files.clone());
        if let Some(batch) = report.batch {
            source.note_arrival(now());
            done.summary.push(format!("{}: {}", source.request.paths.join(", "), report.summary.join(" ")));
            done.batches.push(batch);
        }
        Ok(())
    }

    /// Gives what kept any of its files out.
    fn refresh_source(&self, source: &mut KeptSource, done: &mut Refreshed, progress: &Progress) -> Result<Vec<Error>> {
        let mut new = match stamps_of(&source.request) {
            Ok(stamps) => stamps,
            Err(error) => return Ok(vec![error]),
        };
        source.read.retain(|file, _| new.contains_key(file));
        new.retain(|file, stamp| source.read.get(file) != Some(stamp));
        if new.is_empty() {
            return Ok(Vec::new());
        }
        let_settle(new.values());
        let mut faults = Vec::from_iter(self.store_files(source, &new, done, progress).err());
        progress.check()?;
        // Files that come together may belong together, but one bad file must not hold up the others for ever.
        if !faults.is_empty() && new.len() > 1 {
            faults.clear();
            for file in new {
                faults.extend(self.store_files(source, &[file].into(), done, progress).err());
                progress.check()?;
            }
        }
        Ok(faults)
    }

    /// Reads what is new in every source, and settles the calls that it lets be settled.
    pub fn refresh_sources(&self, progress: &Progress) -> Result<Refreshed> {
        self.check_writable()?;
        let mut done = Refreshed::default();
        for mut source in self.kept_sources()? {
            let faults = self.refresh_source(&mut source, &mut done, progress)?;
            source.faults = faults.iter().take(MOST_FAULTS_TOLD).map(in_words).collect();
            if faults.len() > MOST_FAULTS_TOLD {
                source.faults.push(format!("And {}.", counted(to_u32(faults.len() - MOST_FAULTS_TOLD), "more file")));
            }
            source.checked_at = now();
            done.faults.extend(source.faults.clone());
            self.change_sources(|sources| {
                sources.iter_mut().filter(|own| own.id() == source.id()).for_each(|own| own.clone_from(&source))
            })?;
        }
        if !done.batches.is_empty() {
            done.summary.extend(self.settle_if_priced(progress)?);
        }
        Ok(done)
    }

    /// What it brought stays in the record.
    pub fn forget_source(&self, id: &str) -> Result<String> {
        let sources = self.kept_sources()?;
        let source = sources
            .iter()
            .find(|source| source.id() == id)
            .ok_or_else(|| Error::usage(format!("There is no source \"{id}\".")))?;
        self.change_sources(|sources| sources.retain(|source| source.id() != id))?;
        Ok(format!("{} is no longer read. What it brought stays in the record.", source.request.paths.join(", ")))
    }

    pub(crate) fn source_paths(&self) -> Result<Vec<String>> {
        Ok(self.kept_sources()?.into_iter().flat_map(|source| source.request.paths).collect())
    }

    pub fn sources(&self, progress: &Progress) -> Result<Vec<SourceLine>> {
        let zone = self.snapshot(&Scope::Everything, progress)?.catalog().zone();
        let written = |time: Instant| Moment::to_the_second(time).written_in(zone);
        let line = |source: KeptSource| SourceLine {
            id: source.id(),
            flags: source.request.mapping().options().iter().map(flag_of).collect(),
            files: to_u32(source.read.len()),
            last_new: source.arrivals.last().copied().map(written).unwrap_or_default(),
            last_read: written(source.checked_at),
            is_quiet: source.quiet_since().is_some(),
            paths: source.request.paths,
            faults: source.faults,
        };
        Ok(self.kept_sources()?.into_iter().map(line).collect())
    }

    pub(crate) fn source_alerts(&self, progress: &Progress) -> Result<Vec<Alert>> {
        let alert = |source: SourceLine| {
            let paths = source.paths.join(", ");
            let since = source.last_new.get(..10).map(str::to_owned);
            let alert = if !source.faults.is_empty() {
                Alert::new(AlertKind::SourceFault, format!("Not all of {paths} could be read"), source.faults.join(" "))
            } else if source.is_quiet {
                Alert::new(
                    AlertKind::SourceQuiet,
                    format!("{paths} has had nothing new since {}", since.as_deref()?),
                    "That is far longer than it usually takes".to_owned(),
                )
            } else {
                return None;
            };
            Some(Alert { since, ..alert })
        };
        Ok(self.sources(progress)?.into_iter().filter_map(alert).collect())
    }
}
