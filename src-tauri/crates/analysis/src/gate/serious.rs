//! Serious failures: those that a run shows, and those that a person filed.

use backsight_record::words::{clipped, counted, to_u32};
use backsight_record::{Metric, MetricSource, Result, Rule, RunStatus};
use backsight_tables::{Graded, RunRow};
use backsight_view::{FailureResult, FailureState, Figure, Filter, Measure, RequirementResult};

use super::defaults::name;
use super::diagnostics::case_label;
use super::judgement::{Judgement, failed, line, met, unproven};
use super::{Gate, GatedDataset};
use crate::figures::GradedSample;

/// Whether its guarding case failed where the failure was seen, or after that and before `system`.
fn is_caught(FailureResult { failure, guard, .. }: &FailureResult, system: &str) -> bool {
    let passed_at_source =
        guard.iter().position(|runs| runs.system == failure.system && runs.status == RunStatus::Pass);
    let earlier = guard.iter().take_while(|runs| runs.system != system).skip(passed_at_source.unwrap_or(0));
    let at_source = guard.iter().filter(|runs| runs.system == failure.system);
    earlier.chain(at_source).any(|runs| runs.status.has_failed())
}

/// Why a filed failure holds a version, with the version's runs of its guarding case. Nothing if the version passes a
/// guard that is shown to catch the failure.
fn unmet(result: &FailureResult, system: &str) -> Option<(Judgement, Option<Figure>)> {
    let FailureResult { failure, state, guard, text, .. } = result;
    let own = guard.iter().find(|runs| runs.system == system);
    let status = own.map_or(RunStatus::Missing, |runs| runs.status);
    let is_source = failure.system == system;
    if status == RunStatus::Pass && !is_source && is_caught(result, system) {
        return None;
    }
    let case = failure.guard.as_deref().unwrap_or_default();
    let words = format!("A serious failure was filed: “{}”", clipped(failure.words.trim(), 200));
    let judgement = match state {
        FailureState::Closed if status.has_failed() || is_source || status == RunStatus::Pass => failed(
            format!("{words} Another version fixed it, and this one has not."),
            format!("Ship a version that passes the case {case}."),
        ),
        FailureState::Closed => unproven(
            format!("{words} Its guarding case has no result on {system}."),
            format!("Run the case {case} on {system}."),
        ),
        _ => failed(
            format!("{words} {text}"),
            format!("Close the failure {}: its guarding case must fail before the fix, and pass after it.", failure.id),
        ),
    };
    let mut figure = own.map(|runs| runs.figure.clone());
    if let Some(figure) = &mut figure {
        figure.display.label = case_label(case);
    }
    Some((judgement, figure))
}

impl Gate<'_> {
    pub(super) fn serious_runs(&self, rule: &Rule, gated: &GatedDataset) -> Result<Vec<RequirementResult>> {
        if gated.lead(MetricSource::Runs).is_none() {
            return Ok(Vec::new());
        }
        let all = Filter::default();
        let Some(runs) = self.runs(gated, &all)? else { return Ok(Vec::new()) };
        let figure = Figure { kind: None, ..GradedSample::new(&runs, Measure::Grave).rate(Metric::SeriousFailures) };
        let reason = format!("{} had a serious failure.", figure.counts_of("run"));
        let first = runs.rows().map(RunRow::confirmed).find(|row| !row.facts.retracted && row.is_serious());
        let judgement = match first {
            Some(row) => {
                let why = row.why.as_deref().unwrap_or_default().trim_end_matches('.');
                failed(
                    format!("{reason} In {}, {why}.", row.key.case),
                    "Mend the serious failure, and run the new version.",
                )
            }
            None => met(reason),
        };
        Ok(vec![line(rule, "No run has a serious failure", Some(&gated.dataset), judgement, Some((figure, &all)))])
    }

    /// One line for them all, which shows the worst.
    pub(super) fn filed_failures(&self, rule: &Rule) -> RequirementResult {
        let serious: Vec<&FailureResult> = self.failures.iter().filter(|result| result.failure.serious).collect();
        let holding: Vec<_> = serious.iter().filter_map(|result| unmet(result, self.system)).collect();
        let more = match holding.len() {
            0 | 1 => String::new(),
            2 => " There is 1 besides.".to_owned(),
            all => format!(" There are {} besides.", all - 1),
        };
        let (judgement, figure) = match holding.into_iter().min_by_key(|(judgement, _)| judgement.state) {
            Some((judgement, figure)) => (Judgement { reason: judgement.reason + &more, ..judgement }, figure),
            None if serious.is_empty() => (met("No serious failure has been filed in its datasets."), None),
            None => {
                let failures = counted(to_u32(serious.len()), "serious failure");
                (met(format!("It passes the guarding case of {failures}.")), None)
            }
        };
        line(rule, &name(rule, None, None), None, judgement, figure.zip(Some(&Filter::default())))
    }
}
