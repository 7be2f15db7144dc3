//! Whatever could turn a hold into a ship without the system having changed is said beside the recommendation.

use backsight_record::words::{counted, listed, to_u32};
use backsight_record::{Maturity, Policy, Ruled, RunStatus};
use backsight_tables::{Graded, RunRow};
use backsight_view::GapLine;

use super::every_run::is_retracted_failure;
use super::{Gate, bears_on};
use crate::failures::was_ever_serious;

impl Gate<'_> {
    pub(super) fn disclosures(&self, policy: &Policy, is_default: bool, dropped: &[GapLine]) -> Vec<String> {
        let mut notes = self.run_notes();
        for line in self.gated.iter().flat_map(|gated| &gated.gaps).chain(dropped) {
            if let Some(by) = &line.accepted
                && let Some(reason) = &by.reason
            {
                notes.push(format!("Not counted against it, as {} accepted them: {}. {reason}", by.author, line.text));
            }
        }
        notes.extend(self.declaration_notes());
        notes.extend(self.failure_notes());
        notes.extend(self.demotion_notes());
        notes.extend(self.other_policies_note(policy, is_default));
        notes
    }

    fn run_notes(&self) -> Vec<String> {
        let runs_that = |test: fn(&RunRow) -> bool| {
            let runs = self.tables.runs.rows.iter().filter(|row| *row.key.system == *self.system && test(row)).count();
            (runs > 0).then(|| counted(to_u32(runs), "run"))
        };
        let mut notes = Vec::new();
        if let Some(runs) = runs_that(|row| row.confirmed().awaits_review) {
            notes.push(format!(
                "A model grader alone fails {runs}. They count as not passed, until a person reviews them."
            ));
        }
        if let Some(runs) = runs_that(is_retracted_failure) {
            notes.push(format!("Retracted, and so not counted: {runs} that had failed."));
        }
        if let Some(runs) = runs_that(|row| row.status == RunStatus::Unresolved && row.falls_due.is_some()) {
            notes.push(format!("Not yet due, and so not counted: {runs}."));
        }
        notes
    }

    /// One that was made twice is listed once, in its later place.
    fn declaration_notes(&self) -> Vec<String> {
        let mut notes: Vec<String> = Vec::new();
        for (stamp, own) in self.catalog.declarations.iter().filter(|(_, own)| *own.system == *self.system) {
            let note = format!(
                "Declared afterwards for the dataset {}, by {}: {}.",
                own.dataset,
                stamp.author,
                own.in_words()
            );
            notes.retain(|earlier| *earlier != note);
            notes.push(note);
        }
        notes
    }

    /// The failures that were filed as serious, and no longer block.
    fn failure_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for entry in self.catalog.failures.values().filter(|entry| !entry.stands()) {
            let failure = entry.last_known().into_owned().plan;
            if failure.serious && bears_on(self.tables, &failure, self.system) {
                notes.push(format!("The serious failure {} was filed, and then retracted.", failure.id));
            }
        }
        for failure in self.failures.iter().map(|result| &result.failure) {
            if !failure.serious && self.catalog.failures.get(&failure.id).is_some_and(was_ever_serious) {
                notes.push(format!("The failure {} was filed as serious, and then amended.", failure.id));
            }
        }
        notes
    }

    fn demotion_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (_, Ruled { ruling, from, .. }) in &self.catalog.rulings {
            let is_demotion = *from == Maturity::Gate && ruling.to > Some(Maturity::Gate);
            let now = self.catalog.ruled_maturity(&Default::default(), &ruling.dataset.as_str().into(), &ruling.check);
            if is_demotion && now != Some(Maturity::Gate) && self.has_dataset(&ruling.dataset) {
                notes.push(format!(
                    "The check {} was demoted from a gate, and so does not block: {}",
                    ruling.check, ruling.reason
                ));
            }
        }
        notes
    }

    fn other_policies_note(&self, policy: &Policy, is_default: bool) -> Option<String> {
        let mut others = Vec::new();
        for edition in self.catalog.policies.values().filter_map(|entry| entry.current()) {
            let other = &edition.plan;
            let covers_it = other.datasets.is_empty() || other.datasets.iter().any(|dataset| self.has_dataset(dataset));
            if is_default || (other.id != policy.id && covers_it) {
                others.push(other.id.clone());
            }
        }
        let others = listed(&others)?;
        Some(if is_default {
            format!("The default policy is used, since its datasets are not among those of {others}.")
        } else {
            format!("Its datasets are also covered by {others}, which is not applied here.")
        })
    }
}
