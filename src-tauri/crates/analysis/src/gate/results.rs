//! How a system does, which is shown whatever its policy asks, and which every policy must ask something of.

use backsight_record::{Maturity, Metric, MetricRef, MetricSource, PlanMetric, Policy, Result, Rule, RuleKind};
use backsight_tables::RunRow;
use backsight_view::{Filter, RequirementResult, ShownResult, WayOut};

use super::defaults::name;
use super::judgement::{line, unproven};
use super::{Gate, GatedDataset};
use crate::metric_refs::{Measurable, by_source, descriptive, measured_in};
use crate::runs::{checks, rates};

/// The rows whose results a line blocks on. Cost, speed and how often a system answers are no results.
fn asks_of(line: &RequirementResult) -> Option<(&str, MetricSource)> {
    use Metric::*;
    if line.maturity != Maturity::Gate {
        return None;
    }
    let figure = line.figure.as_ref()?;
    let source = match (line.kind, figure.metric) {
        (RuleKind::Floor | RuleKind::Gates, _) => MetricSource::Runs,
        (_, Coverage | NearMiss | RightAbstentions | NeedlessAbstentions) => return None,
        (_, MeanCost | MedianLatencyMs | P95LatencyMs) => return None,
        (RuleKind::Edge | RuleKind::Threshold | RuleKind::NonInferior | RuleKind::Study, metric) => {
            PlanMetric::of(metric)?.source
        }
        _ => return None,
    };
    Some((&figure.dataset, source))
}

impl Gate<'_> {
    pub(super) fn result<R: Measurable>(
        &self,
        gated: &GatedDataset,
        metric_ref: &MetricRef,
    ) -> Result<Option<ShownResult>> {
        let (sample, filter) =
            measured_in::<R>(self.tables, &Filter::default(), [&gated.dataset, self.system], metric_ref)?;
        let Some(sample) = sample else { return Ok(None) };
        let figure = R::own(&gated.read(&sample)?.described(), metric_ref)?;
        Ok(figure.map(|figure| ShownResult { figure: descriptive(figure), filter }))
    }

    pub(super) fn results(&self) -> Result<Vec<ShownResult>> {
        let mut results = Vec::new();
        for gated in &self.gated {
            let unjudged = self.runs(gated, &Filter::default())?.filter(rates::is_unjudged);
            for metric_ref in &gated.leads {
                // Runs with no pass or fail lead with a score, or with their routing.
                if metric_ref.info.metric == Metric::RunPassRate
                    && let Some(runs) = &unjudged
                {
                    let first = checks::found(runs, checks::is_score).into_iter().next();
                    if let Some(score) = first.and_then(|judged| MetricRef::new(Metric::MeanScore, Some(&judged.check)))
                    {
                        results.extend(self.result::<RunRow>(gated, &score)?);
                    }
                    continue;
                }
                results.extend(by_source!(metric_ref.info.source, self.result(gated, metric_ref))?);
            }
        }
        Ok(results)
    }

    /// Whether another policy names a dataset, and so answers for it.
    pub(super) fn is_under_another(&self, policy: &Policy, dataset: &str) -> bool {
        let mut others = self.catalog.policies.values().filter_map(|entry| entry.current());
        others.any(|other| other.plan.id != policy.id && other.plan.datasets.iter().any(|named| named == dataset))
    }

    /// A line for each result that the policy governs and asks nothing of.
    pub(super) fn unasked(
        &self,
        policy: &Policy,
        results: &[ShownResult],
        lines: &[RequirementResult],
    ) -> Vec<RequirementResult> {
        let asked: Vec<(&str, MetricSource)> = lines.iter().filter_map(asks_of).collect();
        // One that is unproven for want of rows has no figure, and holds already.
        let is_of_results =
            |kind: RuleKind| kind.compares() || matches!(kind, RuleKind::Edge | RuleKind::Threshold | RuleKind::Study);
        if lines.iter().any(|line| line.blocks() && line.figure.is_none() && is_of_results(line.kind)) {
            return Vec::new();
        }
        let named = policy.datasets.iter().chain(policy.requirements.iter().filter_map(|rule| rule.dataset.as_ref()));
        let named: Vec<&String> = named.collect();
        let is_unasked = |ShownResult { figure, .. }: &&ShownResult| {
            let is_governed =
                named.contains(&&figure.dataset) || asked.is_empty() || !self.is_under_another(policy, &figure.dataset);
            // A policy that asks of a suite's passes need not ask of its routing too.
            let is_of_forecasts =
                PlanMetric::of(figure.metric).is_some_and(|info| info.source == MetricSource::Forecasts);
            let covers = |&(dataset, own): &(&str, MetricSource)| {
                dataset == figure.dataset && (own == MetricSource::Forecasts) == is_of_forecasts
            };
            is_governed && !asked.iter().any(covers)
        };
        let is_waived = |rule: &&Rule| {
            rule.kind == RuleKind::NonInferior && rule.maturity == Maturity::Gate && self.baseline.is_none()
        };
        let waived = policy.requirements.iter().find(is_waived);
        let hold = |ShownResult { figure, filter }: &ShownResult| {
            let (rule, title, reason, remedy) = match waived {
                Some(rule) => (
                    rule,
                    name(rule, None, None),
                    "No version is shipped, and the policy asks nothing else of its results.".to_owned(),
                    "Name the shipped version, or give the policy a threshold.",
                ),
                None => (
                    &Rule::of(RuleKind::Complete),
                    "The policy asks something of its results".to_owned(),
                    format!("The policy asks nothing of its results in {}, so it cannot say ship.", figure.dataset),
                    "Say in the policy what is good enough, such as a least pass rate.",
                ),
            };
            let judgement =
                unproven(format!("{reason} {}.", figure.with_label()), remedy).offering(WayOut::WritePolicy);
            line(rule, &title, Some(&figure.dataset), judgement, Some((figure.clone(), filter)))
        };
        let mut lines: Vec<RequirementResult> = results.iter().filter(is_unasked).map(hold).collect();
        lines.dedup_by(|a, b| a.dataset == b.dataset);
        lines
    }
}
