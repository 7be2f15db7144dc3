//! Files in, as one transaction that adds only what the store does not already hold.

mod contracts;
mod guidance;
mod house_outcomes;
mod inspect;
mod numbering;
mod plan;
mod portions;
mod reconcile;
mod rehearsal;
mod report;
mod spellings;
mod stage;
mod tally;
mod traces;
mod whole_record;

use std::path::Path;

use backsight_formats::{
    Assignment, Layout, Mapping, Pick, Reading, Role, RowReader, Source, Spool, files_under, is_plan_file, read_picking,
};
use backsight_record::words;
use backsight_record::{Action, Batch, ErrorCode, Ledger, Moment, Progress, Result, Scope, TableKind};
use backsight_store::{Holding, Index};
use serde::{Deserialize, Serialize};
use specta::Type;

pub(crate) use self::house_outcomes::{check_one_claim, stored_claim};
pub use self::inspect::Inspection;
use self::plan::{Given, Plan, noted, outdates_derived};
pub use self::report::ImportReport;
use self::tally::Tally;
use crate::Backsight;
use crate::access::{IfAbsent, commit, now};
use crate::batches::required_reason;
use crate::cache::LARGE_BYTES;
use crate::reach::{Reach, ledger_of};

#[derive(Debug, Clone, Default, Serialize, Deserialize, Type)]
pub struct ImportRequest {
    pub paths: Vec<String>,
    /// By default, what the roles suggest.
    pub table: Option<TableKind>,
    pub map: Vec<Assignment>,
    pub set: Vec<Assignment>,
    pub dry_run: bool,
    pub skip_bad: bool,
    /// The reason for replacing values that conflict with the store's.
    pub correct: Option<String>,
    /// Of a workbook. By default, the only one that holds a table.
    #[serde(default)]
    pub sheet: Option<String>,
    /// Gives roles as they were for the last file of this shape, or as its headings and values suggest, even where it could
    /// be read without them.
    #[serde(default)]
    pub auto: bool,
    /// Send the reason for a correction, and the text of outcomes that name no audience, to the clients that they touch.
    #[serde(default)]
    pub tell_clients: bool,
}

impl Backsight {
    /// A path may be a folder, or `-` for standard input.
    pub fn import(&self, request: &ImportRequest, progress: &Progress) -> Result<ImportReport> {
        let paths = request.paths.iter().map(|path| files_under(Path::new(path))).collect::<Result<Vec<_>>>()?.concat();
        if let Some(record) = paths.iter().find(|path| whole_record::is_whole_record(path)) {
            return self.import_record(record, paths.len(), request, progress);
        }
        if let Some(plans) = paths.iter().find(|path| is_plan_file(path)) {
            return self.import_plans(plans, &paths, request, progress);
        }
        let spool = Spool::default();
        self.import_sources(
            paths.iter().map(|path| {
                read_picking(path, request.sheet.as_deref().map_or(Pick::Only, Pick::Named), &spool, progress)
            }),
            &spool,
            request,
            progress,
        )
    }

    /// Stores one line from a pipe as a batch of its own, so that the store witnesses when it came. A forecast with no
    /// `made_at` column is made now.
    pub fn append_line(
        &self,
        header: Option<&str>,
        line: &str,
        request: &ImportRequest,
        progress: &Progress,
    ) -> Result<ImportReport> {
        let text = header.map_or_else(|| line.to_owned(), |header| format!("{header}\n{line}"));
        let spool = Spool::default();
        let source = Source::spooled(text.as_bytes(), "standard input".to_owned(), &spool)?;
        let mut request = request.clone();
        let mapping = Mapping { table: request.table, map: &request.map, set: &request.set };
        let is_untimed = |table| {
            Layout::new(table, mapping)
                .is_ok_and(|layout| layout.kind == TableKind::Forecasts && !layout.has(Role::MadeAt))
        };
        if source.tables.iter().all(is_untimed) {
            request.set.push(Assignment { role: Role::MadeAt.to_string(), value: Moment::Instant(now()).to_string() });
        }
        self.import_sources([Ok(source)].into_iter(), &spool, &request, progress)
    }

    fn import_sources(
        &self,
        sources: impl Iterator<Item = Result<Source>>,
        spool: &Spool,
        request: &ImportRequest,
        progress: &Progress,
    ) -> Result<ImportReport> {
        let reason = request.correct.as_deref().map(required_reason).transpose()?;
        let (settings, mut mappings, mut tables) = (self.settings()?, Vec::new(), Vec::new());
        let mut note =
            Batch { reason, tell_clients: request.tell_clients, ..Batch::new(Action::Import, String::new()) };
        let mut report = ImportReport { dry_run: request.dry_run, ..ImportReport::default() };
        let mut notes = None;
        progress.step("Reading the file", 0, 0)?;
        for source in sources {
            let mut source = source?;
            report.warnings.append(&mut source.warnings);
            report.formats.extend(source.format.map(str::to_owned).filter(|format| !report.formats.contains(format)));
            for table in source.tables {
                report.rows += words::tally(table.row_count());
                let recall =
                    |given: Mapping| Ok(guidance::remembered(self.notes(&mut notes, progress)?, &table, given));
                let mut settled = guidance::settle(&table, request, recall)?;
                mappings.extend(settled.to_remember(&table).filter(|mapping| !mappings.contains(mapping)));
                report.flags = if tables.is_empty() { settled.flags() } else { report.flags };
                report.warnings.extend(settled.warning.take());
                tables.push((table, settled, source.file.clone()));
            }
            note.files.push(source.file);
        }
        note.options.clone_from(&report.flags);
        let readers = tables
            .iter()
            .map(|(table, settled, file)| Ok((RowReader::new(table, settled.mapping(), &settings)?, file)));
        let given =
            Given { tables: readers.collect::<Result<_>>()?, mappings, note, report, skip_bad: request.skip_bad };
        if request.dry_run { self.rehearse(&given, progress) } else { self.store(&given, spool, progress) }
    }

    fn store(&self, given: &Given, spool: &Spool, progress: &Progress) -> Result<ImportReport> {
        // A file that is refused must not leave a new store behind.
        let early =
            (!self.exists()).then(|| given.plan(&Holding::default(), &Index::default(), progress)).transpose()?;
        let (mut report, has_derived) =
            self.writing(IfAbsent::Create, progress, async |writer, holding, mut index| {
                let plan =
                    early.filter(|_| holding.is_empty()).map_or_else(|| given.plan(&holding, &index, progress), Ok)?;
                let Plan { mut report, note, mut packed, records, traces, has_derived } = plan;
                if let Some(note) = note {
                    let bytes: usize = packed.iter_mut().map(|packed| packed.enter_in(&mut index)).sum();
                    report.batch = Some(
                        commit(writer, (packed, &records), (traces, spool), note, progress).await?.batch.to_string(),
                    );
                    if bytes >= LARGE_BYTES {
                        self.keep_index(index);
                    }
                }
                Ok((report, has_derived))
            })?;
        if has_derived {
            report.summary.extend(self.rederive()?);
        }
        Ok(report)
    }

    /// All that the reader may see, which is nothing where there is no store yet.
    fn hold_if_there(&self, progress: &Progress) -> Result<Holding> {
        match self.hold(&self.confined(&Scope::Everything), progress) {
            Err(error) if error.code == ErrorCode::NoStore => Ok(Holding::default()),
            held => Ok(held?.1),
        }
    }

    /// The store's notes, which say how earlier files were read. They are read once, and only if a table needs them.
    fn notes<'a>(&self, slot: &'a mut Option<Ledger>, progress: &Progress) -> Result<&'a Ledger> {
        let read = || ledger_of(&self.hold_if_there(progress)?, Reach::Notes, &Index::default(), progress);
        let notes = slot.take().map_or_else(read, Ok)?;
        Ok(slot.insert(notes))
    }

    /// Stores records that came from no file of the user's. `note.reason` allows corrections.
    pub(crate) fn store_readings(
        &self,
        mut readings: Vec<Reading>,
        reach: Reach,
        spool: &Spool,
        note: Batch,
        progress: &Progress,
    ) -> Result<ImportReport> {
        let decide = |ledger: &Ledger| {
            let (mut report, mut sums) = (ImportReport::default(), Tally::default());
            readings.iter_mut().for_each(|reading| sums.take_remarks(reading, &mut report));
            let mut records = reconcile::reconcile(ledger, readings, &note, &mut sums, progress)?;
            records.extend(sums.conclude(ledger, &note, &mut report)?);
            let (note, has_derived) = (noted(&note, &report), outdates_derived(ledger, &records));
            Ok(((report, has_derived), (!records.is_empty()).then_some((records, note))))
        };
        let ((mut report, has_derived), stamp) = self.append_with(reach, spool, IfAbsent::Create, progress, decide)?;
        if has_derived {
            report.summary.extend(self.rederive()?);
        }
        Ok(ImportReport { batch: stamp.map(|stamp| stamp.batch.to_string()), ..report })
    }
}
