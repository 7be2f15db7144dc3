//! From tables to one batch, or to the reason that there can be none.

use backsight_formats::{Reading, RowReader};
use backsight_record::words::{counted, tally};
use backsight_record::{
    Audience, Batch, Error, ErrorCode, Ledger, Name, Problems, Progress, Record, Remembered, Replacement, Result,
    SourceFile,
};
use backsight_store::{Holding, Index, Packed};

use super::ImportReport;
use super::portions::{Keeping, Worked, work_through};
use super::reconcile::reconcile;
use super::spellings::Spellings;
use crate::access::new_traces;
use crate::market::derives;
use crate::reach::{Reach, ledger_of};

/// Past this, a dry run's figures would not be quick enough to be a preview.
const MOST_RECORDS_REHEARSED: usize = 400_000;

/// An import's tables, and all that is known of it before the store is looked at.
pub(super) struct Given<'a> {
    pub tables: Vec<(RowReader<'a>, &'a SourceFile)>,
    /// They go in with the rows, so that undoing an import forgets how it was read.
    pub mappings: Vec<Remembered>,
    /// Its reason allows corrections.
    pub note: Batch,
    pub report: ImportReport,
    pub skip_bad: bool,
}

pub(super) struct Plan {
    pub report: ImportReport,
    /// Nothing where there is nothing to store.
    pub note: Option<Batch>,
    pub packed: Vec<Packed>,
    pub records: Vec<Record>,
    pub traces: Vec<(Audience, Name)>,
    /// Settlements or regimes may be outdated by it.
    pub has_derived: bool,
}

/// A file that was invalidated stays so, however often it is imported.
fn invalidation<'a>(ledger: &'a Ledger, file: &SourceFile) -> Option<&'a String> {
    let of_file =
        ledger.batches.iter().rev().filter(|(_, batch)| batch.files.iter().any(|old| old.sha256 == file.sha256));
    let mut notes = of_file.filter_map(|(stamp, _)| ledger.annotations.get(&stamp.batch)).flatten();
    notes.find(|(_, note)| note.invalid && note.run.is_none()).map(|(_, note)| &note.text)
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

/// The note on a batch, once its report is complete.
pub(super) fn noted(note: &Batch, report: &ImportReport) -> Batch {
    Batch {
        summary: report.summary.join(" "),
        reason: note.reason.clone().filter(|_| report.corrected > 0),
        ..note.clone()
    }
}

pub(super) fn outdates_derived(ledger: &Ledger, records: &[Record]) -> bool {
    derives(ledger) || records.iter().any(|record| matches!(record, Record::Period(_)))
}

impl Given<'_> {
    pub fn plan(&self, holding: &Holding, index: &Index, progress: &Progress) -> Result<Plan> {
        let has_others = self.tables.iter().any(|(reader, _)| !reader.is_of_questions());
        let ledger = ledger_of(holding, if has_others { Reach::Outline } else { Reach::Notes }, index, progress)?;
        let (mut report, mut readers) = (self.report.clone(), Vec::new());
        for (reader, file) in &self.tables {
            reader.check_remembered(&ledger)?;
            match invalidation(&ledger, file) {
                None => readers.push(reader),
                Some(reason) => report.warnings.push(format!(
                    "{} was left out, as it was invalidated: {reason}. To use it, retract that invalidation.",
                    file.name
                )),
            }
        }

        let spellings = Spellings::of(&ledger, &readers);
        report.warnings.extend(spellings.warnings());
        let keeping = match report.dry_run {
            false => Keeping::Packed,
            true if report.rows as usize <= MOST_RECORDS_REHEARSED => Keeping::Records,
            true => Keeping::Nothing,
        };
        let of_questions: Vec<&RowReader> = readers.iter().copied().filter(|reader| reader.is_of_questions()).collect();
        let Worked { findings, tally: mut sums, packed, mut records } =
            work_through(&of_questions, (holding, index), keeping, &self.note, &spellings, progress)?;
        let (mut findings, mut others) = (findings.into_iter(), Vec::new());
        for reader in readers {
            let (statements, found) = match reader.is_of_questions() {
                true => (Vec::new(), findings.next().unwrap_or_default()),
                false => reader.read(0..reader.row_count(), progress)?,
            };
            let mut reading = Reading { statements, ..reader.conclude(found, &mut report.problems)? };
            spellings.apply(&mut reading);
            report.preview = report.preview.or(reading.preview.take().filter(|_| report.dry_run));
            report.skipped += tally(reading.skipped.len());
            sums.take_remarks(&mut reading, &mut report);
            others.push(reading);
        }
        if report.skipped > 0 && !self.skip_bad {
            return Err(bad_rows(report.skipped, report.problems));
        }

        let mut rest = reconcile(&ledger, others, &self.note, &mut sums, progress)?;
        let has_rows = sums.records > 0;
        rest.extend(sums.conclude(&ledger, &self.note, &mut report)?);
        if report.added > 0 {
            rest.extend(replacements(&ledger, &self.note.files));
        }
        let note = (has_rows || !rest.is_empty()).then(|| noted(&self.note, &report));
        let unknown = self.mappings.iter().filter(|mapping| ledger.mappings.get(&mapping.shape) != Some(mapping));
        rest.extend(unknown.cloned().map(Record::from));
        let (traces, has_derived) = (new_traces(&ledger, &rest), outdates_derived(&ledger, &rest));
        rest.append(&mut records);
        let is_too_many = report.dry_run && (keeping == Keeping::Nothing || rest.len() > MOST_RECORDS_REHEARSED);
        let records = if is_too_many { Vec::new() } else { rest };
        Ok(Plan { report, note, packed, records, traces, has_derived })
    }
}
