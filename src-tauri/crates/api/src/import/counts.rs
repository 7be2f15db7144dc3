//! What an import does, added up over its blocks, and what follows from that.

use std::collections::BTreeSet;

use backsight_formats::Reading;
use backsight_record::words::counted;
use backsight_record::{
    Audience, Batch, Catalog, Correction, Error, ErrorCode, Problems, Record, Remedy, Result, Return, Skipped,
};

use super::ImportReport;
use crate::telling::{text_for, where_it_goes};

const MAIN: [&str; 7] = ["forecast", "run", "outcome", "price", "period", "contract", "reported figure"];
const DETAILS: [&str; 4] = ["expected skill", "verdict", "missing run", "question"];
const OUTCOMES: usize = 2;

#[derive(Default)]
pub(super) struct ImportCounts {
    /// Of each of the `MAIN` kinds: how many are new, and how many the store held.
    pub added: [u32; MAIN.len()],
    pub known: [u32; MAIN.len()],
    /// Of each of the `DETAILS`: how many are new.
    pub details: [u32; DETAILS.len()],
    /// Records of the main kinds other than outcomes, new or not.
    pub said: u32,
    /// Contracts that got a new version.
    pub revised: u32,
    pub has_forecasts: bool,
    pub settled: u32,
    pub filled: u32,
    pub corrected: u32,
    pub repeated: u32,
    /// Outcomes that match no forecast, and rows that have no outcome yet.
    pub unmatched: u32,
    pub open: u32,
    pub out_of_reach: u32,
    /// How many there are to store.
    pub records: usize,
    pub corrected_audiences: BTreeSet<Audience>,
    /// Those whose outcomes the house wrote text for.
    pub outcome_readers: BTreeSet<Audience>,
    pub skipped: BTreeSet<Skipped>,
    pub returns: BTreeSet<Return>,
    /// Where rows of this import disagree with each other, and with the store.
    pub contradictions: Problems,
    pub conflicts: Problems,
    pub warnings: Vec<String>,
}

fn add_each(totals: &mut [u32], more: &[u32]) {
    for (total, more) in totals.iter_mut().zip(more) {
        *total += more;
    }
}

impl ImportCounts {
    pub fn absorb(&mut self, other: Self) {
        add_each(&mut self.added, &other.added);
        add_each(&mut self.known, &other.known);
        add_each(&mut self.details, &other.details);
        self.said += other.said;
        self.revised += other.revised;
        self.has_forecasts |= other.has_forecasts;
        self.settled += other.settled;
        self.filled += other.filled;
        self.corrected += other.corrected;
        self.repeated += other.repeated;
        self.unmatched += other.unmatched;
        self.open += other.open;
        self.out_of_reach += other.out_of_reach;
        self.records += other.records;
        self.corrected_audiences.extend(other.corrected_audiences);
        self.outcome_readers.extend(other.outcome_readers);
        self.skipped.extend(other.skipped);
        self.returns.extend(other.returns);
        self.contradictions.merge(other.contradictions);
        self.conflicts.merge(other.conflicts);
        self.warnings.extend(other.warnings);
    }

    /// Takes what a reading says beside its statements.
    pub fn take_remarks(&mut self, reading: &mut Reading, report: &mut ImportReport) {
        report.warnings.append(&mut reading.warnings);
        self.skipped.extend(reading.skipped.drain(..));
    }

    /// Completes the report, and gives the records that are about the import itself. Conflicts fail it unless the note has
    /// a reason.
    pub fn conclude(self, catalog: &Catalog, note: &Batch, report: &mut ImportReport) -> Result<Vec<Record>> {
        let correction = note.reason.as_deref();
        if self.contradictions.total > 0 {
            return Err(Error::new(ErrorCode::BadFile, "Rows with the same key disagree, so nothing was stored.")
                .hint("If they are different things, tell them apart: say which column holds the question, the time of the forecast, the system or the trial.")
                .problems(self.contradictions));
        }
        if self.conflicts.total > 0 && correction.is_none() {
            let conflicts = counted(self.conflicts.total, "conflict");
            let message = format!("Found {conflicts} with the store, so nothing was stored.");
            return Err(Error::new(ErrorCode::Conflict, message)
                .hint("If the file is right, correct the store, with a reason: the old values stay visible. If these are other rows, give them their own dataset or system.")
                .remedy(Remedy::Correct).problems(self.conflicts));
        }
        if self.unmatched > 0 {
            let outcomes = counted(self.unmatched, "outcome");
            report.warnings.push(format!(
                "No forecast matches {outcomes}, kept for when one does. Check the question and the dataset."
            ));
        }
        if self.open > 0 {
            report.warnings.push(format!("There is no outcome yet in {}.", counted(self.open, "row")));
        }
        if self.out_of_reach > 0 {
            report.warnings.push(format!("Only the house has the outcome of {}. Import the outcomes again to settle them for their own audience.", counted(self.out_of_reach, "new forecast")));
        }
        report.warnings.extend(self.warnings);

        report.outcomes_added = self.added[OUTCOMES];
        report.added = self.added.iter().sum::<u32>() - report.outcomes_added;
        report.already_there = if self.said == 0 { self.known[OUTCOMES] } else { self.said - report.added };
        report.settled = self.settled;
        report.repeated = self.repeated;
        report.filled = self.filled - self.revised;
        report.corrected = self.corrected;
        // Questions come with their forecasts, and are worth a word only on their own.
        let tells_questions = !self.has_forecasts && report.outcomes_added == 0;
        let details = self.details.into_iter().zip(DETAILS).filter(|&(_, noun)| tells_questions || noun != "question");
        let added = self.added.into_iter().zip(MAIN).chain([(self.revised, "new contract version")]).chain(details);
        report.summarise(&Vec::from_iter(added), &Vec::from_iter(self.known.into_iter().zip(MAIN)));

        report.summary.extend(where_it_goes("The reason", &self.corrected_audiences, note.tell_clients));
        report.summary.extend(where_it_goes("The text beside each outcome", &self.outcome_readers, note.tell_clients));
        let readers = self.corrected_audiences.union(&self.outcome_readers);
        report.text_for = readers.filter(|own| **own != Audience::House).map(Audience::to_string).collect();

        let corrections = self.corrected_audiences.into_iter().map(|audience| {
            let reason = text_for(&audience, correction.unwrap_or_default(), note.tell_clients);
            Record::from(Correction { audience, reason })
        });
        let skipped =
            self.skipped.into_iter().filter(|row| catalog.skipped.get(row).and_then(|entry| entry.current()).is_none());

        let returns = self.returns.into_iter().map(|back| {
            let under_study = catalog.studies_of(&back.dataset).next().is_some();
            Return { under_study, ..back }
        });
        Ok(corrections.chain(skipped.map(Record::from)).chain(returns.map(Record::from)).collect())
    }
}
