//! From tables to one batch, or to the reason that there can be none.

use std::collections::BTreeMap;

use backsight_formats::{Reading, RowReader};
use backsight_record::words::{counted, to_u32};
use backsight_record::{
    Batch, Catalog, Error, ErrorCode, ImportQuestion, Name, Problems, Progress, Record, Remedy, Replacement, Result,
    SavedMapping, SourceFile,
};
use backsight_tables::{Keys, PackedRecords, Records, keys_of};

use super::blocks::{BlockResults, Keeping, reconcile_in_blocks};
use super::neighbours::equal_rows;
use super::reconcile::reconcile;
use super::spellings::Spellings;
use super::stored::Stored;
use super::{ImportReport, ImportRequest, check_meanings};

/// Past this, a dry run's figures would not be quick enough to be a preview.
const MOST_DRY_RUN_RECORDS: usize = 400_000;

pub(super) struct GivenTable<'a> {
    pub reader: RowReader<'a>,
    pub file: &'a SourceFile,
    /// It goes in with the rows, so that undoing an import forgets how it was read.
    pub remembered: Option<SavedMapping>,
}

/// An import's tables, and all that is known of it before the store is looked at.
pub(super) struct Given<'a> {
    pub tables: Vec<GivenTable<'a>>,
    pub request: &'a ImportRequest,
    /// Whether what its rows leave open stops it.
    pub asks: bool,
    /// Its reason allows corrections.
    pub note: Batch,
    pub report: ImportReport,
}

pub(super) struct Plan {
    pub report: ImportReport,
    /// Nothing where there is nothing to store.
    pub note: Option<Batch>,
    pub packed: PackedRecords,
    pub records: Vec<Record>,
    pub outdated: Outdated,
}

/// Whose settlements and regimes a batch may have put out of date.
pub(super) enum Outdated {
    Nothing,
    Questions(Keys),
    Everything,
}

impl Outdated {
    /// `keys` are of the questions that it has records about, beside those of `records`.
    pub fn by(catalog: &Catalog, records: &[Record], mut keys: Keys) -> Self {
        let has_periods = records.iter().any(|record| matches!(record, Record::Period(_)));
        if !catalog.has_derived() && !has_periods {
            return Self::Nothing;
        }
        let reaches_others =
            |record: &Record| matches!(record, Record::Price(_) | Record::Return(_) | Record::Replacement(_));
        if has_periods || records.iter().any(reaches_others) {
            return Self::Everything;
        }
        keys.extend(keys_of(records.iter().filter_map(Record::question)));
        if keys.is_empty() { Self::Nothing } else { Self::Questions(keys) }
    }
}

/// For each retracted batch whose files are all being read again.
fn replacements(catalog: &Catalog, files: &[SourceFile]) -> Vec<Record> {
    let is_read_again = |old: &SourceFile| files.iter().any(|new| new.sha256 == old.sha256);
    let redone = catalog.batches.iter().filter(|(stamp, batch)| {
        catalog.withdrawals.contains_key(&stamp.batch)
            && !batch.files.is_empty()
            && batch.files.iter().all(is_read_again)
    });
    let in_each_audience = redone.flat_map(|(stamp, _)| {
        catalog
            .audiences
            .get(&stamp.batch)
            .into_iter()
            .flatten()
            .map(|audience| (audience.clone(), stamp.batch.clone()))
    });
    in_each_audience.map(|(audience, batch)| Replacement { audience, batch }.into()).collect()
}

fn bad_rows(rows: u32, problems: Problems) -> Error {
    Error::new(ErrorCode::BadRows, format!("Found {}, so nothing was stored.", counted(rows, "bad row")))
        .hint("Mend the file, or skip the bad rows: the rest is taken, and the record says how many were left.")
        .remedy(Remedy::SkipBadRows)
        .problems(problems)
}

/// The note on a batch, once its report is complete.
pub(super) fn noted(note: &Batch, report: &ImportReport) -> Batch {
    Batch {
        summary: report.summary.join(" "),
        reason: if report.corrected > 0 { note.reason.clone() } else { None },
        ..note.clone()
    }
}

impl Given<'_> {
    /// A file that was imported before, and that adds nothing, is the same file.
    fn equal_rows(&self, catalog: &Catalog, report: &ImportReport) -> Option<ImportQuestion> {
        let [GivenTable { reader, file, remembered: Some(own) }] = self.tables.as_slice() else { return None };
        let was_imported =
            catalog.batches.iter().flat_map(|(_, batch)| &batch.files).any(|old| old.sha256 == file.sha256);
        if was_imported && report.added == 0 {
            return None;
        }
        equal_rows(reader, own, catalog, report)
    }

    pub fn plan(&self, stored: &Records, progress: &Progress) -> Result<Plan> {
        let catalog = &stored.catalog;
        let mut report = self.report.clone();
        let readers: Vec<&RowReader> = self.tables.iter().map(|table| &table.reader).collect();
        readers.iter().try_for_each(|reader| reader.check_remembered(catalog))?;

        let spellings = Spellings::of(catalog, &readers);
        report.warnings.extend(spellings.warnings());
        let keeping = if !report.dry_run {
            Keeping::Packed
        } else if report.rows as usize <= MOST_DRY_RUN_RECORDS {
            Keeping::Records
        } else {
            Keeping::Nothing
        };
        let of_questions: Vec<&RowReader> = readers.iter().copied().filter(|reader| reader.is_of_questions()).collect();
        let BlockResults { findings, mut counts, packed, keys, mut records } =
            reconcile_in_blocks(&of_questions, stored, keeping, &self.note, &spellings, progress)?;
        let mut findings = findings.into_iter();
        let mut others = Vec::new();
        for reader in &readers {
            let (statements, found) = if reader.is_of_questions() {
                (Vec::new(), findings.next().unwrap_or_default())
            } else {
                reader.read(0..reader.row_count(), progress)?
            };
            let mut reading = Reading { statements, ..reader.conclude(found, &mut report.problems)? };
            spellings.apply(&mut reading);
            if report.dry_run && report.preview.is_none() {
                report.preview = reading.preview.take();
            }
            report.skipped += to_u32(reading.skipped.len());
            counts.take_remarks(&mut reading, &mut report);
            others.push(reading);
        }
        let known = Stored::named_in(&others, stored, progress)?;
        let of_tables: Vec<_> = readers.iter().map(|reader| reader.table()).zip(&others).collect();
        let meanings = check_meanings::decide(&of_tables, &self.request.means, &known)?;
        let questions: Vec<_> =
            others.iter().flat_map(|reading| &reading.questions).chain(&meanings.questions).cloned().collect();
        if report.skipped > 0 && !self.request.skip_bad {
            let refusal = Error { questions, ..bad_rows(report.skipped, report.problems) };
            return Err(if others.iter().any(|reading| reading.lacks_levels) {
                refusal.remedy(Remedy::SetLevels)
            } else {
                refusal
            });
        }
        if self.asks && !questions.is_empty() {
            return Err(Error::unanswered(questions));
        }
        report.warnings.extend(meanings.questions.iter().filter_map(check_meanings::left_open));

        let mut rest = reconcile(&known, others, &self.note, &mut counts, progress)?;
        let has_rows = counts.records > 0;
        rest.extend(counts.conclude(catalog, &self.note, &mut report)?);
        if self.asks
            && let Some(question) = self.equal_rows(catalog, &report)
        {
            return Err(Error::unanswered(vec![question]));
        }
        rest.extend(meanings.records);
        report.summary.extend(meanings.changes);
        if report.added > 0 {
            rest.extend(replacements(catalog, &self.note.files));
        }
        let note = (has_rows || !rest.is_empty()).then(|| noted(&self.note, &report));
        let mappings: BTreeMap<&Name, &SavedMapping> =
            self.tables.iter().flat_map(|table| &table.remembered).map(|one| (&one.shape, one)).collect();
        let unknown = mappings.into_values().filter(|&mapping| catalog.mappings.get(&mapping.shape) != Some(mapping));
        rest.extend(unknown.cloned().map(Record::from));
        let outdated = Outdated::by(catalog, &rest, keys);
        rest.append(&mut records);
        let is_too_many = report.dry_run && (keeping == Keeping::Nothing || rest.len() > MOST_DRY_RUN_RECORDS);
        let records = if is_too_many { Vec::new() } else { rest };
        Ok(Plan { report, note, packed, records, outdated })
    }
}
