//! What is asked where nobody has said, and what each requirement is called.

use backsight_record::words::counted;
use backsight_record::{
    EvidenceClass, Filter, Finite, Gauge, Material, Maturity, Metric, Result, Rule, RuleKind, Scale, Timing,
};

use super::{Gate, Holding};
use crate::figures::wording;
use crate::gauges::{Gauged, by_material, system_in};
use crate::tables::{ForecastRow, RouteRow, RunRow, Tables};
use crate::versions::Version;

const FEWEST_ROWS: u32 = 5;

/// Five points of a rate, or 0.01 of a Brier score.
fn margin(metric: Metric) -> Option<Finite> {
    Finite::new(if metric == Metric::Brier { 0.01 } else { 0.05 })
}

/// All that the default can ask. For one system it asks only those that apply to its kinds of record.
pub fn default_rules() -> Vec<Rule> {
    let plain = [RuleKind::NoSeriousFailure, RuleKind::Floor, RuleKind::Gates, RuleKind::Profiles, RuleKind::Edge]
        .map(Rule::of);
    let others = [
        Rule { margin: margin(Metric::Accuracy), ..Rule::of(RuleKind::NonInferior) },
        Rule { evidence: Some(EvidenceClass::Fixture), ..Rule::of(RuleKind::Evidence) },
        Rule { size: Some(FEWEST_ROWS), ..Rule::of(RuleKind::Size) },
        Rule { timing: Some(Timing::Declared), maturity: Maturity::Diagnostic, ..Rule::of(RuleKind::Timing) },
    ];
    plain.into_iter().chain(others).collect()
}

/// `gauge` is what the rule's metric came to, where it names none.
pub(super) fn name(rule: &Rule, gauge: Option<&Gauge>, baseline: Option<&Version>) -> String {
    let gauge = gauge.cloned().or_else(|| Gauge::new(rule.metric?, rule.check.as_deref()));
    let (label, metric) =
        gauge.map_or(("The leading metric".to_owned(), Metric::Accuracy), |gauge| (gauge.label(), gauge.info.metric));
    let limit = |word: &str, value: Option<Finite>| {
        value.map(|value| format!("{label}: at {word} {}", wording::limit(metric, value.get())))
    };
    match rule.kind {
        RuleKind::Complete => "Nothing is missing".to_owned(),
        RuleKind::Floor => "Every run clears the floor".to_owned(),
        RuleKind::Gates => "Every run passes its gate checks".to_owned(),
        RuleKind::Profiles => "Client profiles are met".to_owned(),
        RuleKind::NoSeriousFailure => "No serious failure is open".to_owned(),
        RuleKind::Edge => format!("{label}: beats its baselines"),
        RuleKind::NonInferior => {
            let margin = wording::difference(metric, rule.margin.map_or(0.0, Finite::get), None);
            format!(
                "{label}: within {} of {}",
                margin.trim_start_matches('+'),
                baseline.map_or("the shipped version", |baseline| &baseline.system)
            )
        }
        RuleKind::Cost if rule.metric.is_none() && metric != Metric::MeanCost => "Cost is within its limit".to_owned(),
        RuleKind::Latency if rule.metric.is_none() && metric != Metric::P95LatencyMs => {
            "Latency is within its limit".to_owned()
        }
        RuleKind::Threshold | RuleKind::Cost | RuleKind::Latency => {
            limit("least", rule.at_least).or(limit("most", rule.at_most)).unwrap_or_default()
        }
        RuleKind::Evidence => format!("Evidence is {} or stronger", rule.evidence.unwrap_or(EvidenceClass::Unstated)),
        RuleKind::Timing => format!("Timing is {} or stronger", rule.timing.unwrap_or(Timing::Untimed)),
        RuleKind::Size => format!("At least {}", counted(rule.size.unwrap_or(0), "scored row")),
        RuleKind::Study => format!("A registered study supports {}", rule.evidence.unwrap_or(EvidenceClass::Unstated)),
    }
}

impl Tables {
    pub(super) fn holding(&self, dataset: &str, system: &str) -> Result<Holding> {
        let all = Filter::default();
        let of_forecasts = system_in::<ForecastRow>(self, &all, dataset, system)?.map(|sample| {
            let any = |test: fn(&ForecastRow) -> bool| sample.rows().any(|row| !row.facts.retracted && test(row));
            let gives = [
                (Metric::Brier, any(|row| row.stated(Scale::Probability).is_some())),
                (Metric::Accuracy, any(|row| row.call.is_some())),
                (Metric::Auc, any(|row| row.stated(Scale::Score).is_some())),
                (Metric::RangeCoverage, any(|row| row.range.as_ref().is_some_and(|range| range.0.is_range()))),
                (Metric::Wis, any(|row| row.range.is_some())),
            ];
            gives.into_iter().find(|(_, given)| *given).map_or(Metric::Accuracy, |(metric, _)| metric)
        });
        let runs = system_in::<RunRow>(self, &all, dataset, system)?;
        let is_routed = system_in::<RouteRow>(self, &all, dataset, system)?
            .is_some_and(|sample| sample.rows().any(|row| row.expected.is_some()));
        // Runs that nobody judged are there for their routing.
        let of_runs = runs.as_ref().map(|runs| {
            match is_routed && runs.rows().all(|row| row.checks.is_empty() || row.facts.retracted) {
                true => Metric::PlanInclusion,
                false => Metric::RunPassRate,
            }
        });
        let leads = of_forecasts.into_iter().chain(of_runs).filter_map(|metric| Gauge::new(metric, None)).collect();
        Ok(Holding { dataset: dataset.to_owned(), leads, has_runs: runs.is_some() })
    }
}

impl Gate<'_> {
    fn shares_rows<R: Gauged>(&self, holding: &Holding, gauge: &Gauge) -> Result<bool> {
        let (Some(baseline), Some(ours)) =
            (self.baseline, system_in::<R>(self.tables, &Filter::default(), &holding.dataset, self.system)?)
        else {
            return Ok(false);
        };
        Ok(R::versus(&R::pair(&ours, &baseline.system, gauge)?, &baseline.system, gauge)?
            .is_some_and(|figure| figure.claim.difference.is_some()))
    }

    pub(super) fn defaults(&self) -> Result<Vec<Rule>> {
        let any = |test: &dyn Fn(&Holding) -> bool| self.holdings.iter().any(test);
        let mut rules = Vec::new();
        for rule in default_rules() {
            let within = |holding: &Holding| Rule { dataset: Some(holding.dataset.clone()), ..rule.clone() };
            match rule.kind {
                RuleKind::Floor => {
                    let declares = |holding: &&Holding| {
                        holding.has_runs
                            && self
                                .ledger
                                .house_contract(&holding.dataset.as_str().into())
                                .is_some_and(|contract| contract.floor)
                    };
                    rules.extend(self.holdings.iter().filter(declares).map(within));
                }
                RuleKind::NonInferior => {
                    for (holding, gauge) in
                        self.holdings.iter().flat_map(|holding| holding.leads.iter().map(move |gauge| (holding, gauge)))
                    {
                        if gauge.info.paired
                            && gauge.info.bounded
                            && by_material!(gauge.info.material, self.shares_rows(holding, gauge))?
                        {
                            // Every run must already pass, so this only shows how the two compare.
                            let maturity = if gauge.info.material == Material::Runs {
                                Maturity::Diagnostic
                            } else {
                                Maturity::Gate
                            };
                            rules.push(Rule {
                                metric: Some(gauge.info.metric),
                                margin: margin(gauge.info.metric),
                                maturity,
                                ..within(holding)
                            });
                        }
                    }
                }
                RuleKind::Gates if !any(&|holding| holding.lead(Material::Runs).is_some()) => {}
                RuleKind::Profiles if !any(&|holding| !self.clients(holding).is_empty()) => {}
                RuleKind::Edge
                    if !any(&|holding| holding.leads.iter().any(|gauge| gauge.info.material != Material::Runs)) => {}
                RuleKind::Timing if !any(&|holding| holding.lead(Material::Forecasts).is_some()) => {}
                _ => rules.push(rule),
            }
        }
        Ok(rules)
    }
}
