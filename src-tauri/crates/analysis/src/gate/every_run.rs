//! The requirements that no single run may break.

use std::collections::HashSet;

use backsight_record::words::{count, counted, to_u32};
use backsight_record::{
    Audience, CheckResult, Fulfilment, Gap, Metric, MetricSource, Name, Result, Rule, RuleKind, RunStatus,
};
use backsight_tables::{ForecastRow, KIND, RunRow};
use backsight_view::{Exclusion, Figure, Filter, Measure, RequirementResult, RowRule, WayOut};

use super::defaults::name;
use super::judgement::{Judgement, failed, line, met, unproven};
use super::reviews::ModelFailures;
use super::{Gate, GatedDataset, diagnostics};
use crate::figures::GradedSample;
use crate::metric_refs::{Measurable, descriptive};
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
    let parts = non_passes(figure, |_| true).map(|parts| format!(": {parts}")).unwrap_or_default();
    let reason = format!("{} {did}{parts}.", figure.counts_of("run"));
    if non_passes(figure, is_failure).is_some() {
        return failed(reason, "Mend what the failed runs show, and run the new version.");
    }
    let not_passed = figure.n - figure.k.unwrap_or(0);
    if let Some(failures) = by_model
        && not_passed > 0
        && not_passed <= failures.unreviewed()
    {
        return if failures.are_few() {
            met(format!("{reason} {}", failures.in_words()))
        } else {
            failures.holding(&reason)
        };
    }
    if figure.n == 0 {
        unproven("No run is scored.", "Record runs with verdicts of code or of people.")
    } else if figure.k < Some(figure.n) {
        unproven(reason, COMPLETE_THEM)
    } else {
        met(reason)
    }
}

/// How many cases had their failing runs retracted, with nothing in their place.
fn withdrawn_cases(runs: &Trials) -> usize {
    let standing: HashSet<u32> = runs.rows().filter(|row| !row.facts.retracted).map(|row| row.facts.item).collect();
    let failing: HashSet<u32> = runs.rows().filter(|row| is_retracted_failure(row)).map(|row| row.facts.item).collect();
    failing.difference(&standing).count()
}

/// Whether every run that is owed has a result. `figure` is the share that have one.
fn completeness(gated: &GatedDataset, runs: &Trials, figure: &Figure, withdrawn: usize) -> Result<Judgement> {
    let did = if figure.n == 1 { "has a result" } else { "have a result" };
    let mut judgement = all_of(figure, None, did, |_| false);
    if judgement.state == Fulfilment::Met && withdrawn > 0 {
        return Ok(unproven(
            format!("The failing runs of {} were retracted.", counted(to_u32(withdrawn), "case")),
            "Run those cases again.",
        ));
    }
    let unresolved = gated.gaps.iter().find(|line| line.gap == Gap::Unresolved);
    if let Some(unresolved) = unresolved
        && unresolved.accepted.is_none()
    {
        let reason = format!("{} That counts {}.", judgement.reason, unresolved.text);
        let remedy =
            "Give the unresolved runs a verdict or a due time that is yet to come, or accept them with a reason.";
        return Ok(unproven(reason, remedy).offering(WayOut::AcceptGaps));
    }
    if let Some(other) = &gated.cases_owed_to
        && runs.excluded_rows.owed() > 0
    {
        let (owed, remedy) = match dropped_check(runs, other)? {
            None => (format!("every case that {other} ran"), format!("Run the cases that {other} ran")),
            Some(check) => (
                format!("a verdict on every check that {other} failed, such as “{check}”"),
                format!("Run the cases and checks that {other} ran"),
            ),
        };
        let reason = format!("{} It owes {owed}.", judgement.reason);
        let remedy = format!("{remedy}, or accept their absence with a reason.");
        return Ok(unproven(reason, remedy).offering(WayOut::AcceptGaps));
    }
    if let Some(accepted) = unresolved {
        judgement.reason += &format!(" That takes in {}, which a person accepted.", accepted.text);
    }
    Ok(judgement)
}

impl Gate<'_> {
    pub(super) fn runs(&self, gated: &GatedDataset, filter: &Filter) -> Result<Option<Trials<'_>>> {
        self.sample::<RunRow>(gated, filter)?.map(|runs| gated.read(&runs)).transpose()
    }

    /// Whatever else a policy asks, a run that is missing holds. That is what keeps a gap from ever helping.
    pub(super) fn complete(&self, rule: &Rule, gated: &GatedDataset) -> Result<Vec<RequirementResult>> {
        let all = Filter::default();
        let dataset = Some(gated.dataset.as_str());
        let mut lines = Vec::new();
        if let Some(mut runs) = self.runs(gated, &all)? {
            let withdrawn = withdrawn_cases(&runs);
            let by_model = ModelFailures::of(&runs);
            if !by_model.are_weighed() {
                lines.push(line(rule, "A model's failures are reviewed", dataset, by_model.holding(""), None));
            }
            if let Some(other) = &gated.cases_owed_to
                && gated.counts(Gap::LeftOut)
            {
                runs = runs.with_rule(RowRule::Matched(other.clone()))?;
            }
            let figure = GradedSample::new(&runs, Measure::Evidenced(gated.lead(MetricSource::Runs).is_none()))
                .rate(Metric::Completeness);
            let judgement = completeness(gated, &runs, &figure, withdrawn)?;
            let figure = Figure { kind: None, ..figure };
            lines.push(line(rule, "No run is missing", dataset, judgement, Some((figure, &all))));
        }
        if let Some(metric_ref) = gated.lead(MetricSource::Forecasts)
            && let Some(forecasts) = self.sample::<ForecastRow>(gated, &all)?
        {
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
        let kinds = self.runs(gated, filter)?.as_ref().map(kinds).unwrap_or_default();
        let mut lines = Vec::new();
        for kind in &kinds {
            let filter = if kinds.len() > 1 { filter.without(KIND).with(KIND, kind.name()) } else { filter.clone() };
            let Some(runs) = self.runs(gated, &filter)? else {
                continue;
            };
            let is_floor = rule.kind == RuleKind::Floor;
            if !is_floor && rates::is_unjudged(&runs) {
                let judgement =
                    unproven("No run has a pass or a fail.", "Give a score a pass mark, or register a contract.");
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
}
