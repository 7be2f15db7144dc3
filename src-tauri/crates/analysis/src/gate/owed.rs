//! What a version owes to earlier ones: the cases, checks, questions and datasets that they were given.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use backsight_record::words::{count, counted, to_u32};
use backsight_record::{Gap, Policy, Result, Rule, RuleKind};
use backsight_tables::{ForecastRow, Graded, RunRow, Version, stem};
use backsight_view::{Filter, GapLine, Measure, Part, PlacedBy, RequirementResult, RowRule, WayOut};

use super::judgement::{line, unproven};
use super::{Gate, GatedDataset};
use crate::figures::Sample;
use crate::metric_refs::{Measurable, system_in};

/// Two forecasters seldom answer exactly the same questions, so this share may be lacking.
const MOST_QUESTIONS_LEFT_OUT: f64 = 0.01;

/// Of some versions and how much is owed to each, the first that is owed most.
fn most_owed(debts: Vec<(String, u32)>) -> Option<(String, u32)> {
    debts.into_iter().filter(|&(_, owed)| owed > 0).min_by_key(|&(_, owed)| Reverse(owed))
}

impl<'a> Gate<'a> {
    fn is_in_use(&self, version: &Version) -> bool {
        self.baseline.is_some_and(|baseline| baseline.system == version.system)
    }

    /// Whether it is the version in use, or has this one's name but for its numbers.
    fn is_of_its_line(&self, version: &Version) -> bool {
        self.is_in_use(version) || stem(&version.system) == stem(self.system)
    }

    /// Whether a person has accepted that a version left something out of a dataset.
    fn was_excused(&self, version: &Version, dataset: &str) -> bool {
        let mut accepted = self.catalog.acceptances.iter().map(|(_, own)| own);
        accepted.any(|own| own.gap == Gap::LeftOut && *own.system == *version.system && own.dataset == dataset)
    }

    /// The version in use, and those before this one back to it, so that one more version does not clear a debt.
    fn predecessors(&self, dataset: &str) -> Vec<&'a Version> {
        let versions = self.tables.versions();
        let mut found = Vec::from_iter(self.baseline.filter(|baseline| baseline.datasets.contains(dataset)));
        if found.is_empty() {
            // Names with nothing in common say nothing of which came first.
            let later = &versions.list[versions.place(self.system).map_or(0, |place| place + 1)..];
            found.extend(later.iter().filter(|other| {
                other.placed_by == PlacedBy::Name
                    && other.datasets.contains(dataset)
                    && stem(&other.system) != stem(self.system)
            }));
        }
        for other in versions.before(self.system, dataset).take_while(|other| !self.is_in_use(other)) {
            found.push(other);
            if self.was_excused(other, dataset) {
                break;
            }
        }
        found
    }

    /// The version with the most scored questions, within this one's days, that it has no row for.
    pub(super) fn questions_owed(
        &self,
        ours: &Sample<ForecastRow>,
        measure: &Measure,
    ) -> Result<Option<(String, u32)>> {
        let days = || ours.rows().filter(|row| !row.facts.retracted).map(|row| row.facts.day);
        let period = days().min()..=days().max();
        let answered: HashSet<u32> = ours.rows().map(|row| row.facts.strand).collect();
        let mut debts = Vec::new();
        for other in self.predecessors(&ours.id.dataset) {
            let theirs = ours.peer(&other.system)?;
            let scored = theirs
                .rows()
                .filter(|row| row.grade(measure).is_in(Part::Counted) && period.contains(&Some(row.facts.day)));
            let owed: HashSet<u32> = scored.map(|row| row.facts.strand).collect();
            let lacking = owed.difference(&answered).count();
            let is_same_questions = (owed.len() - lacking) * 2 >= answered.len().min(owed.len());
            if is_same_questions && lacking as f64 > MOST_QUESTIONS_LEFT_OUT * owed.len() as f64 {
                debts.push((other.system.to_string(), to_u32(lacking)));
            }
        }
        Ok(most_owed(debts))
    }

    /// The version with the most results that this one lacks, among its own line and any that ran a case of its.
    pub(super) fn cases_owed(&self, ours: &Sample<RunRow>) -> Result<Option<(String, u32)>> {
        let ran: HashSet<u32> = ours.rows().map(|row| row.facts.strand).collect();
        let mut debts = Vec::new();
        for other in self.predecessors(&ours.id.dataset) {
            let shares_a_case = ours.peer(&other.system)?.rows().any(|row| ran.contains(&row.facts.strand));
            if shares_a_case || self.is_of_its_line(other) {
                let matched = ours.with_rule(RowRule::Matched(other.system.to_string()))?;
                debts.push((other.system.to_string(), to_u32(matched.excluded_rows.owed())));
            }
        }
        Ok(most_owed(debts))
    }

    fn live_rows<R: Measurable>(&self, dataset: &str, version: &Version) -> Result<u32> {
        let sample = system_in::<R>(self.tables, &Filter::default(), dataset, &version.system)?;
        Ok(to_u32(sample.iter().flat_map(Sample::rows).filter(|row| !row.facts().retracted).count()))
    }

    /// The datasets that its earlier versions have and it lacks, unless a policy says who must run them.
    pub(super) fn dropped_datasets(&self, policy: &Policy) -> Result<Vec<GapLine>> {
        let versions = self.tables.versions();
        let before = versions.list[..versions.place(self.system).unwrap_or(0)].iter().rev();
        let since_in_use = before.take_while(|other| !self.is_in_use(other));
        let earlier: Vec<&Version> =
            since_in_use.filter(|other| self.is_of_its_line(other)).chain(self.baseline).collect();
        let mut dropped = BTreeMap::<&str, u32>::new();
        for other in &earlier {
            for dataset in other.datasets.iter().map(|dataset| &**dataset) {
                let is_answered_for = self.has_dataset(dataset)
                    || policy.datasets.iter().any(|named| named == dataset)
                    || self.is_under_another(policy, dataset)
                    || earlier.iter().any(|own| !own.datasets.contains(dataset) && self.was_excused(own, dataset));
                if is_answered_for || dropped.contains_key(dataset) {
                    continue;
                }
                let rows = self.live_rows::<RunRow>(dataset, other)? + self.live_rows::<ForecastRow>(dataset, other)?;
                dropped.insert(dataset, rows);
            }
        }
        Ok(dropped.into_iter().map(|(dataset, rows)| self.gap_line(dataset, Gap::LeftOut, rows)).collect())
    }

    pub(super) fn no_dataset_left_out(&self, gap: &GapLine) -> Option<RequirementResult> {
        let GapLine { dataset, rows, accepted: None, .. } = gap else { return None };
        let judgement = unproven(
            format!("An earlier version has {} in {dataset}, and {} has none.", counted(*rows, "result"), self.system),
            format!("Run {} on {dataset}, or accept its absence with a reason.", self.system),
        );
        let rule = Rule::of(RuleKind::Complete);
        Some(line(&rule, "No dataset is missing", Some(dataset), judgement.offering(WayOut::AcceptGaps), None))
    }

    pub(super) fn no_question_left_out(&self, rule: &Rule, gated: &GatedDataset) -> Option<RequirementResult> {
        if !gated.counts(Gap::LeftOut) {
            return None;
        }
        let (other, lacking) = gated.questions_owed.as_ref()?;
        let judgement = unproven(
            format!("It has no row for {} that {other} answered over the same days.", counted(*lacking, "question")),
            format!("Import its forecasts on those {}, or accept their absence with a reason.", count(*lacking)),
        );
        Some(line(rule, "No question is missing", Some(&gated.dataset), judgement.offering(WayOut::AcceptGaps), None))
    }
}
