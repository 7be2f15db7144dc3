//! What is asked where nobody has said, and what each requirement is called.

use std::collections::HashSet;

use backsight_record::words::counted;
use backsight_record::{
    EvidenceClass, Finite, Maturity, Metric, MetricRef, MetricSource, Result, Rule, RuleKind, Timing,
};
use backsight_tables::{ForecastRow, RouteRow, RunRow, Version};
use backsight_view::{Filter, Scale};

use super::{Gate, GatedDataset};
use crate::Analysis;
use crate::dashboard::Dashboard;
use crate::figures::{Sample, wording};
use crate::metric_refs::{Measurable, by_source, system_in};
use crate::ranking::Ranking;

const FEWEST_UNITS: u32 = 30;
/// Beating chance is too little to ask of a router, which picks among many skills.
const LEAST_ROUTED: f64 = 0.8;
/// An interval score or an error has the outcome's units, so its margin is this share of the shipped version's.
const RANGE_MARGIN: f64 = 0.1;

/// Five points of a rate, or 0.01 of a Brier score for each side of a question.
fn margin(metric: Metric) -> Option<Finite> {
    Finite::new(match metric {
        Metric::Brier => 0.01,
        Metric::MulticlassBrier => 0.02,
        _ => 0.05,
    })
}

/// Holds a bounded metric against the version in use.
pub(super) fn comparison(gated: &GatedDataset, metric_ref: &MetricRef) -> Rule {
    // Runs have a bar of their own, so this only shows how the two compare.
    let maturity = if metric_ref.info.source == MetricSource::Runs { Maturity::Diagnostic } else { Maturity::Gate };
    Rule {
        metric: Some(metric_ref.info.metric),
        margin: margin(metric_ref.info.metric),
        dataset: Some(gated.dataset.clone()),
        maturity,
        ..Rule::of(RuleKind::NonInferior)
    }
}

/// All that the default can ask. For one system it asks only those that apply to its kinds of record.
pub fn default_rules() -> Vec<Rule> {
    let plain = [RuleKind::NoSeriousFailure, RuleKind::Floor, RuleKind::Gates, RuleKind::Profiles, RuleKind::Edge]
        .map(Rule::of);
    let others = [
        Rule {
            metric: Some(Metric::PlanInclusion),
            at_least: Finite::new(LEAST_ROUTED),
            ..Rule::of(RuleKind::Threshold)
        },
        Rule { margin: margin(Metric::Accuracy), ..Rule::of(RuleKind::NonInferior) },
        Rule { evidence: Some(EvidenceClass::Fixture), ..Rule::of(RuleKind::Evidence) },
        Rule { size: Some(FEWEST_UNITS), ..Rule::of(RuleKind::Size) },
        Rule { timing: Some(Timing::Declared), ..Rule::of(RuleKind::Timing) },
        Rule::of(RuleKind::KnowledgeCutoff),
    ];
    plain.into_iter().chain(others).collect()
}

/// `metric_ref` is what the rule's metric came to, where it names none.
pub(super) fn name(rule: &Rule, metric_ref: Option<&MetricRef>, baseline: Option<&Version>) -> String {
    let metric_ref = metric_ref.cloned().or_else(|| MetricRef::new(rule.metric?, rule.check.as_deref()));
    let (label, metric) = match metric_ref {
        Some(metric_ref) => (metric_ref.label(), metric_ref.info.metric),
        None => ("The leading metric".to_owned(), Metric::Accuracy),
    };
    let shipped = baseline.map_or("the shipped version", |baseline| &baseline.system);
    let limit = |word: &str, value: Option<Finite>| {
        value.map(|value| format!("{label}: at {word} {}", wording::limit(metric, value.get())))
    };
    match rule.kind {
        RuleKind::Complete => "Nothing is missing".to_owned(),
        RuleKind::NoFall => "It has not fallen".to_owned(),
        RuleKind::Floor => "Every run clears the floor".to_owned(),
        RuleKind::Gates => "Every run passes its gate checks".to_owned(),
        RuleKind::Profiles => "Client profiles are met".to_owned(),
        RuleKind::NoSeriousFailure => "No serious failure is open".to_owned(),
        RuleKind::Edge => format!("{label}: beats its baselines"),
        RuleKind::NonInferior => {
            let margin = wording::margin(metric, rule.margin.map_or(0.0, Finite::get));
            format!("{label}: within {margin} of {shipped}")
        }
        RuleKind::NoRegression => format!("{label}: no regression from {shipped}"),
        RuleKind::Cost if rule.metric.is_none() && metric != Metric::MeanCost => "Cost is within its limit".to_owned(),
        RuleKind::Latency if rule.metric.is_none() && metric != Metric::P95LatencyMs => {
            "Latency is within its limit".to_owned()
        }
        RuleKind::Threshold | RuleKind::Cost | RuleKind::Latency => {
            limit("least", rule.at_least).or(limit("most", rule.at_most)).unwrap_or_default()
        }
        RuleKind::Evidence => format!("Evidence is {} or stronger", rule.evidence.unwrap_or(EvidenceClass::Unstated)),
        RuleKind::Timing => format!("Timing is {} or stronger", rule.timing.unwrap_or(Timing::Untimed)),
        RuleKind::Size => format!("At least {}", counted(rule.size.unwrap_or(0), "independent result")),
        RuleKind::KnowledgeCutoff => "A replay states its knowledge cutoff".to_owned(),
        RuleKind::Study => format!("A registered study supports {}", rule.evidence.unwrap_or(EvidenceClass::Unstated)),
    }
}

/// The metric that leads each kind of answer that a system gives.
fn forecast_metrics(sample: &Sample<ForecastRow>) -> Result<Vec<Metric>> {
    let any = |test: fn(&ForecastRow) -> bool| sample.rows().any(|row| !row.facts.retracted && test(row));
    let mut metrics = Vec::new();
    if any(|row| row.stated(Scale::Probability).is_some()) {
        metrics.push(Metric::Brier);
    } else if any(|row| row.call.is_some()) {
        metrics.push(Metric::Accuracy);
    } else if Ranking.prepare(sample.without_rules())?.is_some() {
        metrics.push(Metric::RankIc);
    } else if any(|row| row.stated(Scale::Score).is_some()) {
        metrics.push(Metric::Auc);
    }
    let has_ranges = any(|row| row.said.range.is_some());
    if any(|row| row.said.range.as_ref().is_some_and(|range| range.0.is_range())) {
        metrics.push(Metric::RangeCoverage);
    } else if has_ranges {
        metrics.push(Metric::Wis);
    }
    if any(|row| row.said.outcomes.is_some()) {
        metrics.push(Metric::MulticlassBrier);
    }
    // Beside a range, an estimate is only its middle.
    if !has_ranges && any(|row| row.said.estimate.is_some()) {
        metrics.push(Metric::Mae);
    }
    if metrics.is_empty() {
        metrics.push(Metric::Accuracy);
    }
    Ok(metrics)
}

impl Analysis {
    pub(crate) fn leading_metrics(&self, dataset: &str, system: &str) -> Result<Vec<MetricRef>> {
        Ok(self.gated_dataset(dataset, system)?.leads)
    }

    pub(super) fn gated_dataset(&self, dataset: &str, system: &str) -> Result<GatedDataset> {
        let all = Filter::default();
        let mut metrics = Vec::new();
        if let Some(sample) = system_in::<ForecastRow>(self, &all, dataset, system)? {
            metrics = forecast_metrics(&sample)?;
        }
        let runs = system_in::<RunRow>(self, &all, dataset, system)?;
        let is_routed = system_in::<RouteRow>(self, &all, dataset, system)?
            .is_some_and(|sample| sample.rows().any(|row| row.expected.is_some() && !row.facts.retracted));
        if let Some(runs) = &runs {
            // Runs that nobody judged are there for their routing, and a contract judges routing by a check of its own.
            let live = || runs.rows().filter(|row| !row.facts.retracted);
            if !is_routed || live().any(|row| !row.checks.is_empty()) {
                metrics.push(Metric::RunPassRate);
            }
            if is_routed && live().any(|row| row.contract.is_none() || row.checks.is_empty()) {
                metrics.push(Metric::PlanInclusion);
            }
        }
        let leads = metrics.into_iter().filter_map(|metric| MetricRef::new(metric, None)).collect();
        Ok(GatedDataset {
            dataset: dataset.to_owned(),
            leads,
            has_runs: runs.is_some(),
            gaps: Vec::new(),
            cases_owed_to: None,
            questions_owed: None,
        })
    }
}

impl Gate<'_> {
    /// The shipped version's value on the rows that they share, if they share any.
    fn shipped_value<R: Measurable>(&self, gated: &GatedDataset, metric_ref: &MetricRef) -> Result<Option<f64>> {
        let Some(baseline) = self.baseline else { return Ok(None) };
        let Some(ours) = self.sample::<R>(gated, &Filter::default())? else { return Ok(None) };
        let figure = R::versus(&R::pair(&ours, &baseline.system, metric_ref)?, &baseline.system, metric_ref)?;
        Ok(figure.and_then(|figure| Some(figure.claim.baseline?.value.get())))
    }

    fn shares_ranged_questions(&self, gated: &GatedDataset) -> Result<bool> {
        let ranged = |system: &str| -> Result<HashSet<u32>> {
            let sample = system_in::<ForecastRow>(self.tables, &Filter::default(), &gated.dataset, system)?;
            let rows = sample.iter().flat_map(Sample::rows).filter(|row| row.interval_score(None).is_some());
            Ok(rows.map(|row| row.facts.strand).collect())
        };
        let Some(baseline) = self.baseline else { return Ok(false) };
        Ok(!ranged(self.system)?.is_disjoint(&ranged(&baseline.system)?))
    }

    fn comparisons(&self, gated: &GatedDataset) -> Result<Vec<Rule>> {
        let mut rules = Vec::new();
        for lead in &gated.leads {
            let is_of_ranges = matches!(lead.info.metric, Metric::RangeCoverage | Metric::Wis);
            let paired = if is_of_ranges { MetricRef::new(Metric::Wis, None) } else { Some(lead.clone()) };
            let Some(metric_ref) = paired.filter(|metric_ref| metric_ref.info.paired) else { continue };
            let theirs = match by_source!(metric_ref.info.source, self.shipped_value(gated, &metric_ref))? {
                Some(theirs) => theirs,
                // Changing the level must not waive the comparison.
                None if is_of_ranges && self.shares_ranged_questions(gated)? => 0.0,
                None => continue,
            };
            let mut rule = comparison(gated, &metric_ref);
            if is_of_ranges || metric_ref.info.metric == Metric::Mae {
                rule.margin = format!("{:.1e}", theirs * RANGE_MARGIN).parse().ok().and_then(Finite::new);
            }
            rules.push(rule);
        }
        Ok(rules)
    }

    fn declares_floor(&self, gated: &GatedDataset) -> bool {
        gated.has_runs
            && self.catalog.house_contract(&gated.dataset.as_str().into()).is_some_and(|contract| contract.floor)
    }

    pub(super) fn defaults(&self) -> Result<Vec<Rule>> {
        let has = |source: MetricSource| self.gated.iter().any(|gated| gated.lead(source).is_some());
        let mut rules = Vec::new();
        for rule in default_rules() {
            let within = |gated: &GatedDataset| Rule { dataset: Some(gated.dataset.clone()), ..rule.clone() };
            match rule.kind {
                RuleKind::Floor => {
                    rules.extend(self.gated.iter().filter(|gated| self.declares_floor(gated)).map(within))
                }
                // A version in use that has no rows at all must not waive the comparison.
                RuleKind::NonInferior if self.baseline.is_some_and(|baseline| baseline.datasets.is_empty()) => {
                    rules.push(rule)
                }
                RuleKind::NonInferior => {
                    for gated in &self.gated {
                        rules.extend(self.comparisons(gated)?);
                    }
                }
                RuleKind::Threshold => {
                    let routed = self.gated.iter().filter(|gated| gated.lead(MetricSource::Routes).is_some());
                    rules.extend(routed.map(within));
                }
                RuleKind::Gates if !has(MetricSource::Runs) => {}
                RuleKind::Profiles if self.gated.iter().all(|gated| self.clients(gated).is_empty()) => {}
                RuleKind::Edge if !has(MetricSource::Forecasts) && !has(MetricSource::Routes) => {}
                RuleKind::Timing | RuleKind::KnowledgeCutoff if !has(MetricSource::Forecasts) => {}
                _ => rules.push(rule),
            }
        }
        Ok(rules)
    }
}
