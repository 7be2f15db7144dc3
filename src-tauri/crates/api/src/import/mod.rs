//! Files in, as one transaction that adds only what the store does not already hold.

mod contracts;
mod guidance;
mod inspect;
mod numbering;
mod reconcile;
mod rehearsal;
mod report;
mod stage;
mod traces;
mod whole_record;

use std::path::Path;

use backsight_formats::{
    Assignment, Layout, Mapping, Pick, Proposal, Reading, Role, Source, Spool, Table, files_under, is_plan_file,
    read_picking, read_rows,
};
use backsight_record::words::{counted, tally};
use backsight_record::{
    Action, Batch, Error, ErrorCode, Ledger, Moment, Problems, Progress, Record, Remembered, Replacement, Result,
    Scope, SourceFile, TableKind,
};
use serde::{Deserialize, Serialize};
use specta::Type;

pub use self::inspect::Inspection;
pub use self::report::ImportReport;
use crate::Backsight;
use crate::access::{IfAbsent, now};
use crate::batches::required_reason;
use crate::market::derives;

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
        let (settings, mut mappings) = (self.settings()?, Vec::new());
        let mut note = Batch { reason, ..Batch::new(Action::Import, String::new()) };
        let (mut readings, mut report) =
            (Vec::new(), ImportReport { dry_run: request.dry_run, ..ImportReport::default() });
        progress.step("Reading the file", 0, 0)?;
        for source in sources {
            let mut source = source?;
            report.warnings.append(&mut source.warnings);
            report.formats.extend(source.format.map(str::to_owned).filter(|format| !report.formats.contains(format)));
            for table in source.tables {
                report.rows += tally(table.row_count());
                let settled = guidance::settle(&table, request, |given| self.recall(&table, given, progress))?;
                let mut reading = read_rows(&table, settled.mapping(), &settings, &mut report.problems, progress)?;
                mappings.extend(settled.to_remember(&table).filter(|mapping| !mappings.contains(mapping)));
                report.preview = report.preview.or(reading.preview.take().filter(|_| request.dry_run));
                report.flags = if readings.is_empty() { settled.flags() } else { report.flags };
                report.warnings.extend(settled.warning);
                readings.push(Reading { file: Some(source.file.clone()), ..reading });
            }
            note.files.push(source.file);
        }
        note.options.clone_from(&report.flags);
        report.skipped = tally(readings.iter().map(|reading| reading.skipped.len()).sum());
        if report.skipped > 0 && !request.skip_bad {
            return Err(bad_rows(report.skipped, report.problems));
        }
        self.store_remembering(readings, mappings, spool, note, report, progress)
    }

    /// How the last file of a table's shape was read.
    fn recall(&self, table: &Table, given: Mapping, progress: &Progress) -> Result<Option<Proposal>> {
        match self.snapshot(&Scope::Everything, progress) {
            Err(error) if error.code == ErrorCode::NoStore => Ok(None),
            snapshot => Ok(guidance::remembered(&snapshot?.ledger, table, given)),
        }
    }

    /// `note.reason` allows corrections.
    pub(crate) fn store_readings(
        &self,
        readings: Vec<Reading>,
        note: Batch,
        report: ImportReport,
        progress: &Progress,
    ) -> Result<ImportReport> {
        self.store_spooled(readings, &Spool::default(), note, report, progress)
    }

    pub(crate) fn store_spooled(
        &self,
        readings: Vec<Reading>,
        spool: &Spool,
        note: Batch,
        report: ImportReport,
        progress: &Progress,
    ) -> Result<ImportReport> {
        self.store_remembering(readings, Vec::new(), spool, note, report, progress)
    }

    /// The mappings go in with the rows, so that undoing an import forgets how it was read.
    fn store_remembering(
        &self,
        readings: Vec<Reading>,
        mappings: Vec<Remembered>,
        spool: &Spool,
        note: Batch,
        report: ImportReport,
        progress: &Progress,
    ) -> Result<ImportReport> {
        let (dry_run, mut has_derived) = (report.dry_run, false);
        let decide = |ledger: &Ledger| {
            let (mut records, report) =
                reconcile::reconcile(ledger, readings, note.reason.as_deref(), report, progress)?;
            has_derived = derives(ledger) || records.iter().any(|record| matches!(record, Record::Period(_)));
            if report.added > 0 {
                records.extend(replacements(ledger, &note.files));
            }
            if !records.is_empty() {
                records.extend(
                    mappings
                        .into_iter()
                        .filter(|mapping| ledger.mappings.get(&mapping.shape) != Some(mapping))
                        .map(Record::from),
                );
            }
            let note = Batch {
                summary: report.summary.join(" "),
                reason: note.reason.clone().filter(|_| report.corrected > 0),
                ..note
            };
            Ok((report, (!records.is_empty()).then_some((records, note))))
        };
        if dry_run {
            let (report, appendix) = match self.snapshot(&Scope::Everything, progress) {
                Err(error) if error.code == ErrorCode::NoStore => decide(&Ledger::default())?,
                snapshot => decide(&snapshot?.ledger)?,
            };
            let figures = appendix.map(|appendix| self.rehearse(appendix, progress)).transpose()?;
            return Ok(ImportReport { figures: figures.unwrap_or_default(), ..report });
        }
        let (mut report, stamp) = self.append_with(spool, IfAbsent::Create, progress, decide)?;
        if has_derived {
            report.summary.extend(self.rederive()?);
        }
        Ok(ImportReport { batch: stamp.map(|stamp| stamp.batch.to_string()), ..report })
    }
}

/// For each retracted batch whose files are all being read again.
fn replacements(ledger: &Ledger, files: &[SourceFile]) -> Vec<Record> {
    let is_read_again = |old: &SourceFile| files.iter().any(|new| new.sha256 == old.sha256);
    let redone = ledger.batches.iter().filter(|(stamp, batch)| {
        ledger.withdrawals.contains_key(&stamp.batch)
            && !batch.files.is_empty()
            && batch.files.iter().all(is_read_again)
    });
    let in_each_audience = redone.flat_map(|(stamp, _)| {
        ledger.audiences.get(&stamp.batch).into_iter().flatten().map(|audience| (audience.clone(), stamp.batch.clone()))
    });
    in_each_audience.map(|(audience, batch)| Replacement { audience, batch }.into()).collect()
}

fn bad_rows(rows: u32, problems: Problems) -> Error {
    Error::new(ErrorCode::BadRows, format!("Found {}, so nothing was stored.", counted(rows, "bad row")))
        .hint("Mend the file, or skip the bad rows (--skip-bad): the rest is taken, and the record says how many were left.")
        .problems(problems)
}
