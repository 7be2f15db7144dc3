//! Files in, as one transaction that adds only what the store does not already hold.

mod blocks;
mod check_meanings;
mod contracts;
mod counts;
mod dry_run_figures;
mod house_outcomes;
mod inspect;
mod neighbours;
mod numbering;
mod plan;
mod prepare;
mod reconcile;
mod report;
mod request;
mod spellings;
mod stage;
mod stages;
mod stored;
mod traces;
mod whole_record;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use backsight_formats::{
    Assignment, Input, Layout, Listing, Reading, Role, RowReader, Source, Spool, Supply, files_under, is_plan_file,
    read_source,
};
use backsight_record::words::{self, clipped, counted};
use backsight_record::{Action, Batch, Error, ErrorCode, Moment, Progress, Result, TableKind};
use backsight_tables::Records;
use chrono::SubsecRound;

use self::counts::ImportCounts;
pub(crate) use self::house_outcomes::{check_one_claim, stored_claim};
pub use self::inspect::{ImportPreview, Inspection};
use self::plan::{Given, GivenTable, Outdated, Plan, noted};
use self::prepare::{Prepared, PreparedTable};
pub use self::report::{FileReading, ImportReport};
pub use self::request::{ImportRequest, flag_of};
use self::stored::Stored;
use crate::Backsight;
use crate::environment::now;
use crate::given_text::required_reason;
use crate::store::access::{IfAbsent, lock};
use crate::store::writing::Outgoing;

/// What a pattern such as `runs/*.csv` names. Any other path stands for itself.
fn matching(path: &str) -> Result<Vec<PathBuf>> {
    if Path::new(path).exists() || !path.contains(['*', '?']) {
        return Ok(vec![path.into()]);
    }
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let found = glob::glob_with(path, options)
        .map_err(|cause| Error::usage(format!("{path} is no pattern: {}.", cause.msg)))?;
    let found: Vec<PathBuf> = found.flatten().collect();
    if found.is_empty() { Err(Error::usage(format!("No file matches {path}."))) } else { Ok(found) }
}

pub(crate) fn listed_files(request: &ImportRequest) -> Result<Listing> {
    let mut all = Listing::default();
    for path in request.paths.iter().map(|path| matching(path)).collect::<Result<Vec<_>>>()?.concat() {
        let Listing { files, passed_over } = files_under(&path)?;
        all.files.extend(files);
        all.passed_over.extend(passed_over);
    }
    Ok(all)
}

fn read_sources(listing: &Listing, request: &ImportRequest, spool: &Spool, progress: &Progress) -> Result<Vec<Source>> {
    progress.step("Reading the file", 0, 0)?;
    let read = |path: &PathBuf| read_source(Input::Path(path), &request.read_options(), spool, progress);
    let mut sources: Vec<Source> = listing.files.iter().map(read).collect::<Result<_>>()?;
    if !listing.passed_over.is_empty()
        && let Some(first) = sources.first_mut()
    {
        let files = counted(words::to_u32(listing.passed_over.len()), "file");
        let names = clipped(&listing.passed_over.join(", "), 200);
        first.warnings.push(format!("Passed over {files} of other kinds: {names}."));
    }
    Ok(sources)
}

fn supply_of(request: &ImportRequest) -> Supply {
    if request.auto { Supply::All } else { Supply::Needed }
}

impl Backsight {
    /// A path may be a folder, or `-` for standard input.
    pub fn import(&self, request: &ImportRequest, progress: &Progress) -> Result<ImportReport> {
        if !request.keep.is_empty() && !request.dry_run {
            return self.import_and_keep(request, progress);
        }
        let listing = listed_files(request)?;
        let paths = &listing.files;
        if let Some(record) = paths.iter().find(|path| whole_record::is_whole_record(path)) {
            return self.import_record(record, paths.len(), request, progress);
        }
        if let Some(plans) = paths.iter().find(|path| is_plan_file(path)) {
            return self.import_plans(plans, paths, request, progress);
        }
        let spool = Spool::default();
        let sources = read_sources(&listing, request, &spool, progress)?;
        let prepared = self.prepare(Arc::default(), sources, request, supply_of(request), progress)?;
        self.import_prepared(prepared, &mut Arc::default(), &spool, request, progress)
    }

    /// As `import`, for files of rows alone. `check` is shown their tables before anything is stored.
    pub(crate) fn import_checked(
        &self,
        request: &ImportRequest,
        check: impl FnOnce(&[Source]) -> Result<()>,
        progress: &Progress,
    ) -> Result<ImportReport> {
        let listing = listed_files(request)?;
        let spool = Spool::default();
        if let Some(path) = listing.files.iter().find(|path| whole_record::is_whole_record(path) || is_plan_file(path))
        {
            return Err(Error::usage(format!(
                "{} holds plans or a whole record, which only a person imports.",
                path.display()
            )));
        }
        let sources = read_sources(&listing, request, &spool, progress)?;
        check(&sources)?;
        let prepared = self.prepare(Arc::default(), sources, request, supply_of(request), progress)?;
        self.import_prepared(prepared, &mut Arc::default(), &spool, request, progress)
    }

    /// Stores one line from a pipe as a batch of its own, so that the store witnesses when it came. A forecast with no
    /// `made_at` column is made now. The header has its line end.
    pub fn append_line(
        &self,
        header: Option<&[u8]>,
        line: &[u8],
        request: &ImportRequest,
        progress: &Progress,
    ) -> Result<ImportReport> {
        let bytes = [header.unwrap_or_default(), line].concat();
        let spool = Spool::default();
        let source = read_source(
            Input::Bytes { bytes: &bytes, name: "standard input" },
            &request.read_options(),
            &spool,
            progress,
        )?;
        let mut piped = lock(&self.piped);
        let mut prepared = self.prepare(
            std::mem::take(&mut piped),
            vec![source],
            request,
            Supply::Least { auto: request.auto },
            progress,
        )?;
        // A workbook holds no finer time, so an export can then be read back.
        let made_at = Moment::Instant(now().trunc_subsecs(3)).to_string();
        for PreparedTable { table, reading, .. } in &mut prepared.tables {
            if Layout::new(table, &reading.mapping)
                .is_ok_and(|layout| layout.kind == TableKind::Forecasts && !layout.has(Role::MadeAt))
            {
                reading.mapping.map.retain(|one| !one.is_of(Role::MadeAt));
                reading.mapping.set.push(Assignment::new(Role::MadeAt, &made_at));
            }
        }
        self.import_prepared(prepared, &mut piped, &spool, request, progress)
    }

    /// The store as it was last read is left in `latest`.
    fn import_prepared(
        &self,
        prepared: Prepared,
        latest: &mut Arc<Records>,
        spool: &Spool,
        request: &ImportRequest,
        progress: &Progress,
    ) -> Result<ImportReport> {
        let reason = request.correct.as_deref().map(required_reason).transpose()?;
        let questions = prepared.questions(request);
        if questions.iter().any(|question| !question.skippable) {
            return Err(Error::unanswered(questions));
        }
        prepared.check_all_is_used(request)?;
        let Prepared { sources, tables, stored, mut report, asks } = prepared;
        *latest = stored;
        let catalog = &latest.catalog;
        let mut given_tables = Vec::new();
        for PreparedTable { table, reading, file } in &tables {
            report.add_table(table, reading);
            let reader = RowReader::new(table, &reading.mapping, catalog)?;
            let remembered = reading.to_remember(table, catalog);
            given_tables.push(GivenTable { reader, file, remembered });
        }
        let note = Batch {
            reason,
            tell_clients: request.tell_clients,
            files: sources.into_iter().map(|source| source.file).collect(),
            options: report.flags.clone(),
            ..Batch::new(Action::Import, String::new())
        };
        let given = Given { tables: given_tables, request, asks, note, report };
        let done =
            if request.dry_run { self.dry_run(&given, progress) } else { self.store(&given, latest, spool, progress) };
        done.map_err(|mut error| {
            if error.code == ErrorCode::BadRows {
                error.questions.splice(0..0, questions);
            }
            error
        })
    }

    fn store(
        &self,
        given: &Given,
        latest: &mut Arc<Records>,
        spool: &Spool,
        progress: &Progress,
    ) -> Result<ImportReport> {
        // A file that is refused must not leave a new store behind.
        let early = if self.exists() { None } else { Some(given.plan(&Records::default(), progress)?) };
        let (mut report, outdated) = self.writing(latest, IfAbsent::Create, progress, async |writer, stored| {
            let Plan { mut report, note, packed, records, outdated } = match early {
                Some(plan) if stored.segments().list().is_empty() => plan,
                _ => given.plan(stored, progress)?,
            };
            if let Some(note) = note {
                let stamp =
                    self.commit(writer, stored, Outgoing { packed, records: &records, spool, note }, progress).await?;
                report.batch = Some(stamp.batch.to_string());
            }
            Ok((report, outdated))
        })?;
        report.summary.extend(self.bring_up_to_date(latest, outdated)?);
        Ok(report)
    }

    fn bring_up_to_date(&self, latest: &mut Arc<Records>, outdated: Outdated) -> Result<Vec<String>> {
        match outdated {
            Outdated::Nothing => Ok(Vec::new()),
            Outdated::Questions(keys) => self.rederive_from(latest, Some(&keys)),
            Outdated::Everything => self.rederive_from(latest, None),
        }
    }

    /// Stores records that came from no file of the user's. `note.reason` allows corrections.
    pub fn store_readings(
        &self,
        mut readings: Vec<Reading>,
        spool: &Spool,
        note: Batch,
        progress: &Progress,
    ) -> Result<ImportReport> {
        let decide = |stored: &Arc<Records>| {
            let catalog = &stored.catalog;
            let mut report = ImportReport::default();
            let mut counts = ImportCounts::default();
            readings.iter_mut().for_each(|reading| counts.take_remarks(reading, &mut report));
            let known = Stored::named_in(&readings, stored, progress)?;
            let mut records = reconcile::reconcile(&known, readings, &note, &mut counts, progress)?;
            records.extend(counts.conclude(catalog, &note, &mut report)?);
            let note = noted(&note, &report);
            let outdated = Outdated::by(catalog, &records, Default::default());
            Ok(((report, outdated), (!records.is_empty()).then_some((records, note))))
        };
        let latest = &mut Arc::default();
        let ((mut report, outdated), stamp) = self.append_with(latest, spool, IfAbsent::Create, progress, decide)?;
        report.summary.extend(self.bring_up_to_date(latest, outdated)?);
        Ok(ImportReport { batch: stamp.map(|stamp| stamp.batch.to_string()), ..report })
    }
}
