//! Whatever could turn a hold into a ship without the system having changed is said beside the recommendation.

use backsight_record::words::{counted, listed, to_u32};
use backsight_record::{Maturity, Policy, RunStatus};
use backsight_tables::{Graded, RunRow};
use backsight_view::GapLine;

use super::Gate;
use super::every_run::is_retracted_failure;

impl Gate<'_> {
    pub(super) fn disclosures(&self, policy: &Policy, is_default: bool, dropped: &[GapLine]) -> Vec<String> {
        let is_its = |dataset: &str| self.gated.iter().any(|gated| gated.dataset == dataset);
        let of_runs = |test: fn(&RunRow) -> bool, text: &str| {
            let runs = self.tables.runs.rows.iter().filter(|row| *row.key.system == *self.system && test(row)).count();
            (runs > 0).then(|| text.replace("{}", &counted(to_u32(runs), "run")))
        };
        let runs = [
            of_runs(
                |row| row.confirmed().awaits_review,
                "A model grader alone fails {}. They count as not passed, until a person reviews them.",
            ),
            of_runs(is_retracted_failure, "Retracted, and so not counted: {} that had failed."),
            of_runs(
                |row| row.status == RunStatus::Unresolved && row.falls_due.is_some(),
                "Not yet due, and so not counted: {}.",
            ),
        ];
        let accepted = self.gated.iter().flat_map(|gated| &gated.gaps).chain(dropped).filter_map(|line| {
            let by = line.accepted.as_ref()?;
            Some(format!(
                "Not counted against it, as {} accepted them: {}. {}",
                by.author,
                line.text,
                by.reason.as_ref()?
            ))
        });
        let mut declared: Vec<String> = Vec::new();
        for (stamp, own) in self.catalog.declarations.iter().filter(|(_, own)| *own.system == *self.system) {
            let note = format!(
                "Declared afterwards for the dataset {}, by {}: {}.",
                own.dataset,
                stamp.author,
                own.in_words()
            );
            declared.retain(|earlier| *earlier != note);
            declared.push(note);
        }
        let withdrawn = self
            .catalog
            .failures
            .values()
            .filter(|entry| !entry.stands())
            .map(|entry| entry.last_known().into_owned().plan);
        let withdrawn = withdrawn
            .filter(|failure| failure.serious && is_its(&failure.dataset))
            .map(|failure| format!("The serious failure {} was filed, and then retracted.", failure.id));
        let softened = self.failures.iter().filter(|result| !result.failure.serious).filter(|result| {
            self.catalog
                .failures
                .get(&result.failure.id)
                .is_some_and(|entry| entry.revisions().iter().any(|revision| revision.record.plan.serious))
        });
        let softened =
            softened.map(|result| format!("The failure {} was filed as serious, and then amended.", result.failure.id));
        let demotions = self.catalog.rulings.iter().map(|(_, ruled)| ruled).filter(|ruled| {
            let now = self.catalog.ruled_maturity(
                &Default::default(),
                &ruled.ruling.dataset.as_str().into(),
                &ruled.ruling.check,
            );
            is_its(&ruled.ruling.dataset)
                && ruled.from == Maturity::Gate
                && ruled.ruling.to > Some(Maturity::Gate)
                && now != Some(Maturity::Gate)
        });
        let demotions = demotions.map(|ruled| {
            format!(
                "The check {} was demoted from a gate, and so does not block: {}",
                ruled.ruling.check, ruled.ruling.reason
            )
        });
        let others = self
            .catalog
            .policies
            .values()
            .filter_map(|entry| Some(entry.current()?.into_owned().plan))
            .filter(|other| other.id != policy.id || is_default);
        let others: Vec<String> = others
            .filter(|other| {
                is_default || other.datasets.is_empty() || other.datasets.iter().any(|dataset| is_its(dataset))
            })
            .map(|other| other.id)
            .collect();
        let others = listed(&others).map(|others| match is_default {
            true => format!("The default policy is used, since its datasets are not among those of {others}."),
            false => format!("Its datasets are also covered by {others}, which is not applied here."),
        });
        runs.into_iter()
            .flatten()
            .chain(accepted)
            .chain(declared)
            .chain(withdrawn)
            .chain(softened)
            .chain(demotions)
            .chain(others)
            .collect()
    }
}
