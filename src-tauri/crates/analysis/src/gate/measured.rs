//! The requirements on a metric: its edge, its threshold, and its distance from the shipped version.

use backsight_record::words::{counted, tally};
use backsight_record::{
    CheckKind, Figure, Filter, Finding, Finite, Fulfilment, Gauge, Material, Maturity, Metric, RequirementResult,
    Result, Rule, RuleKind, Sieve,
};
use backsight_stats::MIN_UNITS;

use super::defaults::name;
use super::every_run::COMPLETE_THEM;
use super::{Gate, Holding, Judgement, diagnostics, failed, line, met, population, unproven};
use crate::figures::{Sample, wording};
use crate::gauges::{Gauged, by_material, descriptive, gauged_in, stressed, system_in};
use crate::runs::kinds;
use crate::tables::{Graded, KIND, RunRow};

const MEND: &str = "Change the system so that it meets this, and evaluate the new version.";

fn more_rows<R: Gauged>(figure: &Figure) -> String {
    let missing = figure.non_passes.keys().any(|status| status.is_unknown()) || R::unmeasured(figure) > 0;
    match missing {
        true => COMPLETE_THEM.to_owned(),
        false => format!("Record more {}s, to narrow the interval.", R::ITEM),
    }
}

fn edge(figure: &Figure) -> Judgement {
    let (claim, next) = (&figure.claim, figure.claim.next.clone().unwrap_or_else(|| "Record more rows.".to_owned()));
    match claim.finding {
        Finding::Better => met(&claim.text),
        Finding::Worse => failed(&claim.text, MEND),
        Finding::NotEstablished | Finding::Descriptive => unproven(&claim.text, next),
    }
}

/// Met where the cautious end of the interval is within the threshold. Failed where the other end is beyond it, on the
/// rows that show what the system does. Otherwise the record cannot tell.
fn threshold<R: Gauged>(rule: &Rule, sample: &Sample<R>, gauge: &Gauge, figure: &Figure) -> Result<Judgement> {
    let (measure, is_ceiling) = (R::measure(sample, gauge), rule.at_most.is_some());
    let limit = rule.at_most.or(rule.at_least).map_or(0.0, Finite::get);
    let is_extreme = gauge.info.bounded && limit == f64::from(!is_ceiling);
    let is_quantile = matches!(gauge.info.metric, Metric::MedianLatencyMs | Metric::P95LatencyMs);
    // No interval reaches none or all, software that always does the same needs none, and a quantile has none.
    let by_value = is_extreme || is_quantile || figure.kind == Some(CheckKind::Deterministic);
    let bounds = |figure: &Figure, unanswered: usize| match by_value {
        true => figure.value.map(|value| (value.get(), value.get())).filter(|_| unanswered == 0),
        false => stressed(figure, unanswered, gauge),
    };
    let unanswered = sample.unanswered(&measure).count() + R::unmeasured(figure);
    let known = R::own(&sample.sift(Sieve::Known(measure))?, gauge)?.and_then(|known| bounds(&known, 0));
    let (written, found) =
        (|value: f64| wording::value(figure.metric, value), format!("{}: {}", gauge.label(), figure.briefly()));
    let cautious = bounds(figure, unanswered)
        .filter(|_| !is_quantile || figure.n as usize >= MIN_UNITS)
        .map(|(low, high)| if is_ceiling { high } else { low });
    let (end, beyond) = if is_ceiling { ("upper", "above") } else { ("lower", "below") };
    let stress = if unanswered > 0 {
        format!("With {} at the worst, its", counted(tally(unanswered), "unanswered row"))
    } else {
        "Its".to_owned()
    };
    let reason = match cautious {
        Some(bound) if !by_value => format!("{found}. {stress} {end} bound is {}.", written(bound)),
        _ => format!("{found}."),
    };
    Ok(match (cautious, known) {
        (Some(bound), _) if (is_ceiling && bound <= limit) || (!is_ceiling && bound >= limit) => met(reason),
        (_, Some((low, high))) if (is_ceiling && low > limit) || (!is_ceiling && high < limit) => {
            failed(format!("{found}, which is {beyond} {}.", wording::limit(figure.metric, limit)), MEND)
        }
        (None, _) if unanswered > 0 => unproven(
            format!("{found}. It is not recorded for {}.", counted(tally(unanswered), R::NOUN)),
            format!(
                "Record every {}, with its {}.",
                R::NOUN,
                if gauge.info.metric == Metric::MeanCost {
                    "cost"
                } else if is_quantile {
                    "latency"
                } else {
                    "result"
                }
            ),
        ),
        (None, _) => unproven(format!("{found}. There are too few rows for a bound."), more_rows::<R>(figure)),
        (Some(_), _) => unproven(reason, more_rows::<R>(figure)),
    })
}

/// How far the candidate is ahead: its value, and the two ends of its interval.
fn lead(figure: &Figure, lower_is_better: bool) -> Option<[f64; 3]> {
    let difference = figure.claim.difference.as_ref()?;
    let (value, low, high) = (difference.value.get(), difference.low?.get(), difference.high?.get());
    Some(if lower_is_better { [-value, -high, -low] } else { [value, low, high] })
}

fn non_inferior<R: Gauged>(
    rule: &Rule,
    paired: &Sample<R>,
    baseline: &str,
    gauge: &Gauge,
    figure: &Figure,
) -> Result<Judgement> {
    let (margin, measure, lower_is_better) =
        (rule.margin.map_or(0.0, Finite::get), R::measure(paired, gauge), R::lower_is_better(paired, gauge));
    let Some((theirs, difference)) = figure.claim.baseline.as_ref().zip(figure.claim.difference.as_ref()) else {
        return Ok(unproven(
            format!("No {} is scored for both.", R::ITEM),
            format!("Put the same {}s to both versions.", R::ITEM),
        ));
    };
    let ours = figure.counts_or_value();
    let found = format!("{}: {} → {ours}, a difference of {}.", gauge.label(), theirs.text, difference.text);
    let unanswered = (paired.unanswered(&measure).count() + R::unmeasured(figure)) as f64;
    let least =
        lead(figure, lower_is_better).filter(|_| unanswered == 0.0 || gauge.info.bounded).map(|[value, low, _]| {
            // The rule of three: so few units could all agree while that share of others had broken.
            let units = figure.interval.as_ref().map_or(1.0, |interval| f64::from(interval.units));
            let low = if R::OF_TRIALS && gauge.info.bounded { low.min(value - 3.0 / units) } else { low };
            (low * f64::from(figure.n) - unanswered) / (f64::from(figure.n) + unanswered)
        });
    let known = R::versus(&paired.sift(Sieve::Known(measure))?, baseline, gauge)?;
    let has_fallen = known.is_some_and(|known| {
        lead(&known, lower_is_better).is_some_and(|[value, _, high]| {
            high < -margin || (known.claim.finding == Finding::Worse && value < -margin)
        })
    });
    let worst = |least: f64| wording::difference(figure.metric, -least, None).trim_start_matches('+').to_owned();
    let caution = if R::OF_TRIALS {
        "Allowing for cases that were not tried,"
    } else {
        "Counting unanswered questions as wrong,"
    };
    Ok(match least {
        Some(least) if least >= 0.0 => met(format!("{found} It is not behind.")),
        Some(least) if least >= -margin - 1e-12 => {
            met(format!("{found} {caution} it is at worst {} behind.", worst(least)))
        }
        _ if has_fallen => {
            failed(format!("{found} That is a regression from {baseline}, by more than the margin."), MEND)
        }
        Some(least) => {
            unproven(format!("{found} {caution} it could be {} behind.", worst(least)), more_rows::<R>(figure))
        }
        None => unproven(format!("{found} The record gives no bound on it."), more_rows::<R>(figure)),
    })
}

impl Gate<'_> {
    fn gauged<R: Gauged>(
        &self,
        rule: &Rule,
        holding: &Holding,
        gauge: &Gauge,
        filter: &Filter,
    ) -> Result<Option<RequirementResult>> {
        let (Some(sample), filter) = gauged_in::<R>(self.tables, filter, [&holding.dataset, self.system], gauge)?
        else {
            return Ok(None);
        };
        let sample = if gauge.info.material == Material::Runs { sample.sift(Sieve::Confirmed)? } else { sample };
        let (figure, judgement) = match (rule.kind, self.baseline) {
            (RuleKind::NonInferior, Some(baseline)) if baseline.datasets.contains(holding.dataset.as_str()) => {
                let paired = R::pair(&sample, &baseline.system, gauge)?;
                let Some(figure) = R::versus(&paired, &baseline.system, gauge)? else { return Ok(None) };
                let judgement = non_inferior(rule, &paired, &baseline.system, gauge, &figure)?;
                (figure, judgement)
            }
            (RuleKind::NonInferior, _) => return Ok(None),
            (kind, _) => {
                let Some(figure) = R::own(&sample, gauge)? else { return Ok(None) };
                let judgement =
                    if kind == RuleKind::Edge { edge(&figure) } else { threshold(rule, &sample, gauge, &figure)? };
                (if kind == RuleKind::Edge { figure } else { descriptive(figure) }, judgement)
            }
        };
        let runs = system_in::<RunRow>(self.tables, &filter, &holding.dataset, self.system)?
            .filter(|_| gauge.info.material == Material::Runs);
        // A check blocks only if it is a gate itself, and never on a model's word.
        let of_check =
            runs.iter().flat_map(Sample::rows).filter_map(|row| row.confirmed().check(gauge.check.as_deref()?));
        let maturity = of_check
            .map(|judged| if judged.by_model { judged.maturity.max(Maturity::Diagnostic) } else { judged.maturity })
            .min();
        let mut result = line(
            rule,
            &name(rule, Some(gauge), self.baseline),
            Some(&holding.dataset),
            judgement,
            Some((figure, &filter)),
        );
        result.maturity = maturity.map_or(rule.maturity, |own| own.max(rule.maturity));
        if result.state == Fulfilment::Failed {
            result.diagnostics = match &runs {
                Some(runs) if gauge.info.bounded => diagnostics::of_runs(runs, &RunRow::measure(runs, gauge))?,
                _ => diagnostics::of_slices(&sample, gauge)?,
            };
        }
        Ok(Some(result))
    }

    pub(super) fn measured(&self, rule: &Rule, holding: &Holding) -> Result<Vec<RequirementResult>> {
        let metric = match rule.kind {
            RuleKind::Cost => Some(Metric::MeanCost),
            RuleKind::Latency => rule.metric.or(Some(Metric::P95LatencyMs)),
            _ => rule.metric,
        };
        let fits = |gauge: &&Gauge| {
            if rule.kind == RuleKind::Edge { gauge.info.material != Material::Runs } else { gauge.info.paired }
        };
        let gauges: Vec<Gauge> = match metric {
            Some(metric) => Gauge::new(metric, rule.check.as_deref()).into_iter().collect(),
            None => holding.leads.iter().filter(fits).cloned().collect(),
        };
        let (filter, mut lines) = (population(rule), Vec::new());
        for gauge in &gauges {
            // Kinds of result are never pooled, and none may go unchecked.
            let is_by_kind = gauge.info.material == Material::Runs
                && !gauge.info.of_check
                && rule.kind != RuleKind::NonInferior
                && !matches!(gauge.info.metric, Metric::RightAbstentions | Metric::NeedlessAbstentions);
            let runs = system_in::<RunRow>(self.tables, &filter, &holding.dataset, self.system)?.filter(|_| is_by_kind);
            match runs.as_ref().map(kinds).filter(|kinds| kinds.len() > 1) {
                Some(kinds) => {
                    for kind in kinds {
                        let own =
                            self.gauged::<RunRow>(rule, holding, gauge, &filter.without(KIND).with(KIND, kind.name()))?;
                        lines.extend(own.map(|own| RequirementResult {
                            name: format!("{} ({})", own.name, kind.label().to_lowercase()),
                            ..own
                        }));
                    }
                }
                None if rule.kind == RuleKind::Edge && !gauge.info.naive => {
                    lines.extend(self.ranges_hold(rule, holding, &filter)?)
                }
                None => lines.extend(by_material!(gauge.info.material, self.gauged(rule, holding, gauge, &filter))?),
            }
        }
        Ok(lines)
    }
}
