//! The requirements that no single run may break.

use std::collections::HashSet;

use backsight_record::words::{clipped, count, counted, to_u32};
use backsight_record::{
    Audience, CheckResult, Fulfilment, Gap, Metric, MetricSource, Name, Result, Rule, RuleKind, RunStatus,
};
use backsight_tables::{ForecastRow, Graded, KIND, RunRow};
use backsight_view::{
    Exclusion, FailureResult, FailureState, Figure, FigureDisplay, Filter, Measure, RequirementResult, RowRule, WayOut,
};

use super::defaults::name;
use super::judgement::{Judgement, failed, line, met, unproven};
use super::reviews::ModelFailures;
use super::{Gate, GatedDataset, diagnostics};
use crate::figures::GradedSample;
use crate::metric_refs::{Measurable, descriptive, system_in};
use crate::runs::{Trials, kinds, non_passes, rates};

pub(super) const COMPLETE_THEM: &str = "Complete the runs that are missing, stale or unproven.";

pub(super) fn is_retracted_failure(row: &RunRow) -> bool {
    let fails = row.checks.iter().any(|judged| judged.aside().is_none() && judged.result == Some(CheckResult::Fail));
    row.facts.clock.withdrawn.is_some() && (row.crashed || fails)
}

/// The remedy for a figure with no scored forecast.
pub(super) fn to_score_some(figure: &Figure) -> &'static str {
    match figure.excluded.contains_key(&Exclusion::BeforeCutoff) {
        true => "Record forecasts of outcomes that came after its knowledge cutoff, or correct the cutoff.",
        false => "Import outcomes, or wait for questions to settle.",
    }
}

/// A check that another version failed on a case, and on which these runs have no verdict.
fn dropped_check<'a>(runs: &Trials<'a>, other: &str) -> Result<Option<&'a Name>> {
    let Some(own) = runs.rows().find(|row| runs.excluded_rows.escaped.contains(&row.facts.id)) else { return Ok(None) };
    let theirs = runs.peer(other)?;
    Ok(theirs.rows().filter(|row| row.facts.strand == own.facts.strand).find_map(|failed| own.lacks_check_of(failed)))
}

/// `did` follows "27 of 30 runs".
fn all_of(
    figure: &Figure,
    by_model: Option<&ModelFailures>,
    did: &str,
    is_failure: fn(RunStatus) -> bool,
) -> Judgement {
    let reason = format!(
        "{} {did}{}.",
        figure.counts_of("run"),
        non_passes(figure, |_| true).map(|parts| format!(": {parts}")).unwrap_or_default()
    );
    let not_passed = figure.n - figure.k.unwrap_or(0);
    let only_by_model = by_model.filter(|failures| not_passed > 0 && not_passed <= failures.unreviewed());
    if let Some(failures) = only_by_model.filter(|_| non_passes(figure, is_failure).is_none()) {
        return if failures.are_few() {
            met(format!("{reason} {}", failures.in_words()))
        } else {
            failures.holding(&reason)
        };
    }
    match non_passes(figure, is_failure) {
        Some(_) => failed(reason, "Mend what the failed runs show, and run the new version."),
        None if figure.n == 0 => unproven("No run is scored.", "Record runs with verdicts of code or of people."),
        None if figure.k < Some(figure.n) => unproven(reason, COMPLETE_THEM),
        None => met(reason),
    }
}

impl Gate<'_> {
    pub(super) fn runs(&self, gated: &GatedDataset, filter: &Filter) -> Result<Option<Trials<'_>>> {
        system_in::<RunRow>(self.tables, filter, &gated.dataset, self.system)?.map(|runs| gated.read(&runs)).transpose()
    }

    /// Cases whose failing runs were retracted, with nothing in their place.
    fn withdrawn(&self, runs: &Trials) -> usize {
        let standing: HashSet<u32> = runs.rows().filter(|row| !row.facts.retracted).map(|row| row.facts.item).collect();
        let is_gone = |row: &&RunRow| !standing.contains(&row.facts.item);
        runs.rows()
            .filter(is_gone)
            .filter(|row| is_retracted_failure(row))
            .map(|row| row.facts.item)
            .collect::<HashSet<u32>>()
            .len()
    }

    /// Whatever else a policy asks, a run that is missing holds. That is what keeps a gap from ever helping.
    pub(super) fn complete(&self, rule: &Rule, gated: &GatedDataset) -> Result<Vec<RequirementResult>> {
        let (all, dataset, mut lines) = (Filter::default(), Some(gated.dataset.as_str()), Vec::new());
        if let Some(mut runs) = self.runs(gated, &all)? {
            let withdrawn = self.withdrawn(&runs);
            let by_model = ModelFailures::of(&runs);
            if !by_model.are_weighed() {
                lines.push(line(rule, "A model's failures are reviewed", dataset, by_model.holding(""), None));
            }
            if let Some(other) = gated.cases_owed_to.as_ref().filter(|_| gated.counts(Gap::LeftOut)) {
                runs = runs.with_rule(RowRule::Matched(other.clone()))?;
            }
            let figure = GradedSample::new(&runs, Measure::Evidenced(gated.lead(MetricSource::Runs).is_none()))
                .rate(Metric::Completeness);
            let mut judgement =
                all_of(&figure, None, if figure.n == 1 { "has a result" } else { "have a result" }, |_| false);
            let unresolved = gated.gaps.iter().find(|line| line.gap == Gap::Unresolved && line.accepted.is_none());
            if judgement.state == Fulfilment::Met && withdrawn > 0 {
                judgement = unproven(
                    format!("The failing runs of {} were retracted.", counted(to_u32(withdrawn), "case")),
                    "Run those cases again.",
                );
            } else if let Some(unresolved) = unresolved {
                judgement = unproven(
                    format!("{} That counts {}.", judgement.reason, unresolved.text),
                    "Give the unresolved runs a verdict or a due time that is yet to come, or accept them with a reason.",
                )
                .offering(WayOut::AcceptGaps);
            } else if let Some(other) = gated.cases_owed_to.as_ref().filter(|_| runs.excluded_rows.owed() > 0) {
                let (owed, remedy) = match dropped_check(&runs, other)? {
                    None => (format!("every case that {other} ran"), format!("Run the cases that {other} ran")),
                    Some(check) => (
                        format!("a verdict on every check that {other} failed, such as “{check}”"),
                        format!("Run the cases and checks that {other} ran"),
                    ),
                };
                judgement = unproven(
                    format!("{} It owes {owed}.", judgement.reason),
                    format!("{remedy}, or accept their absence with a reason."),
                )
                .offering(WayOut::AcceptGaps);
            } else if let Some(accepted) = gated.gaps.iter().find(|line| line.gap == Gap::Unresolved) {
                judgement.reason += &format!(" That takes in {}, which a person accepted.", accepted.text);
            }
            lines.push(line(
                rule,
                "No run is missing",
                dataset,
                judgement,
                Some((Figure { kind: None, ..figure }, &all)),
            ));
        }
        if let Some((metric_ref, forecasts)) = gated.lead(MetricSource::Forecasts).zip(system_in::<ForecastRow>(
            self.tables,
            &all,
            &gated.dataset,
            self.system,
        )?) {
            if let Some(figure) = ForecastRow::own(&forecasts.described(), metric_ref)?.map(descriptive) {
                let judgement = match figure.n {
                    0 => unproven("No forecast is scored yet.", to_score_some(&figure)),
                    scored => met(format!("{} of {} are scored.", count(scored), counted(figure.total, "forecast"))),
                };
                lines.push(line(rule, "Forecasts are scored", dataset, judgement, Some((figure, &all))));
            } else {
                let judgement = unproven("No forecast has an answer.", "Import its answers.");
                lines.push(line(rule, "Forecasts are scored", dataset, judgement, None));
            }
            lines.extend(self.no_question_left_out(rule, gated));
        }
        Ok(lines)
    }

    /// One line for each kind of result, since those are never pooled.
    fn each_kind(
        &self,
        rule: &Rule,
        gated: &GatedDataset,
        filter: &Filter,
        title: &str,
    ) -> Result<Vec<RequirementResult>> {
        let (kinds, mut lines) = (self.runs(gated, filter)?.as_ref().map(kinds).unwrap_or_default(), Vec::new());
        for kind in &kinds {
            let filter = if kinds.len() > 1 { filter.without(KIND).with(KIND, kind.name()) } else { filter.clone() };
            let Some(runs) = self.runs(gated, &filter)? else {
                continue;
            };
            let is_floor = rule.kind == RuleKind::Floor;
            if !is_floor && rates::is_unjudged(&runs) {
                let judgement = unproven(
                    "No run has a pass or a fail.".to_owned(),
                    "Give a score a pass mark, or register a contract.",
                );
                lines.push(line(rule, title, Some(&gated.dataset), judgement, None));
                continue;
            }
            let graded_sample = GradedSample::new(&runs, if is_floor { Measure::Cleared } else { Measure::Passed });
            let figure = graded_sample.rate(if is_floor { Metric::FloorPassRate } else { Metric::RunPassRate });
            let by_model = ModelFailures::of(&runs);
            // A crash fails its run, but shows nothing of the floor.
            let judgement = if is_floor {
                all_of(&figure, Some(&by_model), "cleared it", |status| status == RunStatus::Fail)
            } else {
                all_of(&figure, Some(&by_model), "passed", RunStatus::has_failed)
            };
            let title =
                if kinds.len() > 1 { format!("{title} ({})", kind.label().to_lowercase()) } else { title.to_owned() };
            let mut result = line(rule, &title, Some(&gated.dataset), judgement, Some((figure, &filter)));
            if result.state == Fulfilment::Failed {
                result.diagnostics = diagnostics::of_runs(&runs, &graded_sample.measure)?;
            }
            lines.push(result);
        }
        Ok(lines)
    }

    pub(super) fn every_run(&self, rule: &Rule, gated: &GatedDataset) -> Result<Vec<RequirementResult>> {
        match gated.lead(MetricSource::Runs) {
            Some(_) => self.each_kind(rule, gated, &self.population(rule, gated)?, &name(rule, None, None)),
            None => Ok(Vec::new()),
        }
    }

    /// Those with a profile in a dataset.
    pub(super) fn clients(&self, gated: &GatedDataset) -> Vec<&Audience> {
        let here = self.catalog.contracts.iter().filter(|((_, dataset), _)| **dataset == *gated.dataset);
        here.filter(|(_, entry)| entry.current().is_some_and(|contract| contract.profile.is_some()))
            .map(|((audience, _), _)| audience)
            .collect()
    }

    pub(super) fn profiles(&self, rule: &Rule, gated: &GatedDataset) -> Result<Vec<RequirementResult>> {
        let mut lines = Vec::new();
        for audience in self.clients(gated) {
            let client = audience.client().unwrap_or_default();
            let title = format!("The profile of {client} is met");
            let own =
                self.each_kind(rule, gated, &Filter::default().with("audience", &audience.to_string()), &title)?;
            if own.is_empty() {
                let judgement = unproven(
                    format!("{} has no run under this profile.", self.system),
                    format!("Run the suite under the profile of {client}."),
                );
                lines.push(line(rule, &title, Some(&gated.dataset), judgement, None));
            }
            lines.extend(own);
        }
        Ok(lines)
    }

    pub(super) fn serious_runs(&self, rule: &Rule, gated: &GatedDataset) -> Result<Vec<RequirementResult>> {
        let all = Filter::default();
        let Some(runs) = self.runs(gated, &all)?.filter(|_| gated.lead(MetricSource::Runs).is_some()) else {
            return Ok(Vec::new());
        };
        let figure = Figure { kind: None, ..GradedSample::new(&runs, Measure::Grave).rate(Metric::SeriousFailures) };
        let reason = format!("{} had a serious failure.", figure.counts_of("run"));
        let first = runs.rows().map(RunRow::confirmed).find(|row| !row.facts.retracted && row.is_serious());
        let judgement = match first {
            Some(row) => failed(
                format!(
                    "{reason} In {}, {}.",
                    row.key.case,
                    row.why.as_deref().unwrap_or_default().trim_end_matches('.')
                ),
                "Mend the serious failure, and run the new version.",
            ),
            None => met(reason),
        };
        Ok(vec![line(rule, "No run has a serious failure", Some(&gated.dataset), judgement, Some((figure, &all)))])
    }

    /// A filed failure is behind a version only if that version passes a guard that is shown to catch it.
    pub(super) fn filed_failures(&self, rule: &Rule) -> RequirementResult {
        let serious: Vec<&FailureResult> = self.failures.iter().filter(|result| result.failure.serious).collect();
        let mut unmet = Vec::new();
        for FailureResult { failure, state, guard, text, .. } in &serious {
            let own = guard.iter().find(|runs| runs.system == self.system);
            let (status, case) =
                (own.map_or(RunStatus::Missing, |runs| runs.status), failure.guard.as_deref().unwrap_or_default());
            let is_source = failure.system == self.system;
            // It failed where the failure was seen, or after that and before this version.
            let source = guard
                .iter()
                .position(|runs| runs.system == failure.system && runs.status == RunStatus::Pass)
                .unwrap_or(0);
            let earlier = guard.iter().take_while(|runs| runs.system != self.system).skip(source);
            let is_caught = earlier
                .chain(guard.iter().filter(|runs| runs.system == failure.system))
                .any(|runs| runs.status.has_failed());
            let words = format!("A serious failure was filed: “{}”", clipped(failure.words.trim(), 200));
            let judgement = match state {
                _ if status == RunStatus::Pass && is_caught && !is_source => continue,
                FailureState::Closed if status.has_failed() || is_source || status == RunStatus::Pass => failed(
                    format!("{words} Another version fixed it, and this one has not."),
                    format!("Ship a version that passes the case {case}."),
                ),
                FailureState::Closed => unproven(
                    format!("{words} Its guarding case has no result on {}.", self.system),
                    format!("Run the case {case} on {}.", self.system),
                ),
                _ => failed(
                    format!("{words} {text}"),
                    format!(
                        "Close the failure {}: its guarding case must fail before the fix, and pass after it.",
                        failure.id
                    ),
                ),
            };
            let figure = own.map(|runs| Figure {
                display: FigureDisplay { label: diagnostics::case_label(case), ..runs.figure.display.clone() },
                ..runs.figure.clone()
            });
            unmet.push((judgement, figure));
        }
        unmet.sort_by_key(|(judgement, _)| judgement.state);
        let more = if unmet.len() > 1 {
            format!(
                " There {} besides.",
                if unmet.len() == 2 { "is 1".to_owned() } else { format!("are {}", unmet.len() - 1) }
            )
        } else {
            String::new()
        };
        let (judgement, figure) = match unmet.into_iter().next() {
            Some((judgement, figure)) => (Judgement { reason: judgement.reason + &more, ..judgement }, figure),
            None if serious.is_empty() => (met("No serious failure has been filed in its datasets."), None),
            None => (
                met(format!("It passes the guarding case of {}.", counted(to_u32(serious.len()), "serious failure"))),
                None,
            ),
        };
        line(rule, &name(rule, None, None), None, judgement, figure.zip(Some(&Filter::default())))
    }
}
