//! The requirements on a metric: its threshold, and its distance from the shipped version.

use backsight_record::words::{counted, to_u32};
use backsight_record::{CheckKind, Finite, Fulfilment, Metric, MetricRef, MetricSource, Result, Rule, RuleKind};
use backsight_stats::{MIN_UNITS, most_behind, plain_wilson};
use backsight_tables::{Graded, KIND, RunRow};
use backsight_view::{Figure, Filter, Finding, RequirementResult, RowRule, WayOut};

use super::defaults::name;
use super::every_run::COMPLETE_THEM;
use super::judgement::{Judgement, MEND, failed, line, met, unproven};
use super::reviews::ModelFailures;
use super::{Gate, GatedDataset, diagnostics};
use crate::figures::{Sample, wording};
use crate::metric_refs::{Measurable, by_source, descriptive, measured_in, stressed};
use crate::runs::kinds;

fn more_rows<R: Measurable>(figure: &Figure) -> String {
    let missing = figure.non_passes.keys().any(|status| status.is_unknown()) || R::unmeasured(figure) > 0;
    match missing {
        true => COMPLETE_THEM.to_owned(),
        false => format!("Record more {}s, to narrow the interval.", R::ITEM),
    }
}

/// Met where the cautious end of the interval is within the threshold. Failed where the other end is beyond it, on the
/// rows that show what the system does. Otherwise the record cannot tell. `credited` runs count as passes besides.
fn threshold<R: Measurable>(
    rule: &Rule,
    sample: &Sample<R>,
    metric_ref: &MetricRef,
    figure: &Figure,
    credited: u32,
) -> Result<Judgement> {
    let measure = R::measure(sample, metric_ref);
    let is_ceiling = rule.at_most.is_some();
    let limit = rule.at_most.or(rule.at_least).map_or(0.0, Finite::get);
    let is_extreme = metric_ref.info.bounded && limit == f64::from(!is_ceiling);
    let is_quantile = matches!(metric_ref.info.metric, Metric::MedianLatencyMs | Metric::P95LatencyMs);
    // No interval reaches none or all, software that always does the same needs none, and a quantile has none.
    let by_value = is_extreme || is_quantile || figure.kind == Some(CheckKind::Deterministic);
    let bounds = |figure: &Figure, unanswered: usize| {
        if !by_value {
            stressed(figure, unanswered, metric_ref)
        } else if unanswered == 0 {
            figure.value.map(|value| (value.get(), value.get()))
        } else {
            None
        }
    };
    let unanswered = sample.unanswered(&measure).count() + R::unmeasured(figure);
    let known = R::own(&sample.with_rule(RowRule::Known(measure))?, metric_ref)?.and_then(|known| bounds(&known, 0));
    let found = format!("{}: {}", metric_ref.label(), figure.briefly());
    let with_credit = match (figure.k, &figure.interval) {
        (Some(k), Some(interval)) if credited > 0 && !by_value => {
            plain_wilson(f64::from(k + credited) / f64::from(figure.n), interval.units)
        }
        _ => None,
    };
    let ends = match with_credit {
        _ if is_quantile && (figure.n as usize) < MIN_UNITS => None,
        Some(estimate) => Some((estimate.low, estimate.high)),
        None => bounds(figure, unanswered),
    };
    let cautious = ends.map(|(low, high)| if is_ceiling { high } else { low });
    let (end, beyond) = if is_ceiling { ("upper", "above") } else { ("lower", "below") };
    let stress = if unanswered > 0 {
        format!("With {} at the worst, its", counted(to_u32(unanswered), "unanswered row"))
    } else {
        "Its".to_owned()
    };
    let reason = match cautious {
        Some(bound) if !by_value => {
            format!("{found}. {stress} {end} bound is {}.", wording::value(figure.metric, bound))
        }
        _ => format!("{found}."),
    };
    Ok(match (cautious, known) {
        (Some(bound), _) if (is_ceiling && bound <= limit) || (!is_ceiling && bound >= limit) => met(reason),
        (_, Some((low, high))) if (is_ceiling && low > limit) || (!is_ceiling && high < limit) => {
            failed(format!("{found}, which is {beyond} {}.", wording::limit(figure.metric, limit)), MEND)
        }
        (None, _) if unanswered > 0 => {
            let lacking = match metric_ref.info.metric {
                Metric::MeanCost => "cost",
                _ if is_quantile => "latency",
                _ => "result",
            };
            unproven(
                format!("{found}. It is not recorded for {}.", counted(to_u32(unanswered), R::NOUN)),
                format!("Record every {}, with its {lacking}.", R::NOUN),
            )
        }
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

fn non_inferior<R: Measurable>(
    rule: &Rule,
    paired: &Sample<R>,
    baseline: &str,
    metric_ref: &MetricRef,
    figure: &Figure,
) -> Result<Judgement> {
    let margin = rule.margin.map_or(0.0, Finite::get);
    let measure = R::measure(paired, metric_ref);
    let lower_is_better = R::lower_is_better(paired, metric_ref);
    let Some((theirs, difference)) = figure.claim.baseline.as_ref().zip(figure.claim.difference.as_ref()) else {
        let levels = if metric_ref.info.metric == Metric::Wis { " at the same levels" } else { "" };
        return Ok(unproven(
            format!("No {} is scored for both{levels}.", R::ITEM),
            format!("Put the same {}s to both versions{levels}.", R::ITEM),
        ));
    };
    let ours = figure.counts_or_value();
    let found = format!("{}: {} → {ours}, a difference of {}.", metric_ref.label(), theirs.text, difference.text);
    let unanswered = (paired.unanswered(&measure).count() + R::unmeasured(figure)) as f64;
    let most_behind = R::changes(paired, baseline, metric_ref)?.map(|changes| most_behind(&changes));
    let least = match lead(figure, lower_is_better) {
        Some([_, low, _]) if unanswered == 0.0 || metric_ref.info.bounded => {
            // Two versions that mostly agree have so few differences that Student's t is too sure of them.
            let low = match most_behind {
                Some(behind) if R::OF_TRIALS => -behind,
                Some(behind) => low.min(-behind),
                None => low,
            };
            Some((low * f64::from(figure.n) - unanswered) / (f64::from(figure.n) + unanswered))
        }
        _ => None,
    };
    let known = R::versus(&paired.with_rule(RowRule::Known(measure))?, baseline, metric_ref)?;
    let has_fallen = known.is_some_and(|known| {
        lead(&known, lower_is_better).is_some_and(|[value, _, high]| {
            high < -margin || (known.claim.finding == Finding::Worse && value < -margin)
        })
    });
    let worst = |least: f64| wording::margin(figure.metric, -least);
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
    fn on_metric<R: Measurable>(
        &self,
        rule: &Rule,
        gated: &GatedDataset,
        metric_ref: &MetricRef,
        filter: &Filter,
    ) -> Result<Option<RequirementResult>> {
        let (Some(sample), filter) = measured_in::<R>(self.tables, filter, [&gated.dataset, self.system], metric_ref)?
        else {
            return Ok(None);
        };
        let mut sample = gated.read(&sample)?;
        let is_of_runs = metric_ref.info.source == MetricSource::Runs;
        let runs = if is_of_runs { self.sample::<RunRow>(gated, &filter)? } else { None };
        let is_pass_rate = metric_ref.info.metric == Metric::RunPassRate;
        let by_model = if is_pass_rate { runs.as_ref().map(ModelFailures::of) } else { None };
        let (figure, mut judgement) = match (rule.kind, self.baseline) {
            (kind, Some(baseline)) if kind.compares() && baseline.datasets.contains(gated.dataset.as_str()) => {
                let paired = R::pair(&sample, &baseline.system, metric_ref)?;
                let Some(figure) = R::versus(&paired, &baseline.system, metric_ref)? else { return Ok(None) };
                let judgement = non_inferior(rule, &paired, &baseline.system, metric_ref, &figure)?;
                match (kind, judgement.state) {
                    (RuleKind::NoRegression, Fulfilment::Unproven) => {
                        (figure, met(format!("{} No regression is shown.", judgement.reason)))
                    }
                    _ => (figure, judgement),
                }
            }
            (kind, _) if kind.compares() => return Ok(None),
            (RuleKind::Edge, _) => {
                let Some(judged) = self.edge(rule, gated, metric_ref, &mut sample)? else { return Ok(None) };
                judged
            }
            _ => {
                let sample = sample.described();
                let Some(figure) = R::own(&sample, metric_ref)? else { return Ok(None) };
                let credited = by_model.as_ref().map_or(0, ModelFailures::credited);
                let judgement = threshold(rule, &sample, metric_ref, &figure, credited)?;
                (descriptive(figure), gated.blame_gaps(judgement, metric_ref))
            }
        };
        if let Some(failures) = by_model
            && failures.unreviewed() > 0
            && rule.kind == RuleKind::Threshold
        {
            judgement = match judgement.state {
                Fulfilment::Unproven => failures.holding(&judgement.reason),
                _ => Judgement { reason: format!("{} {}", judgement.reason, failures.in_words()), ..judgement },
            };
        }
        let of_check =
            || runs.iter().flat_map(Sample::rows).filter_map(|row| row.confirmed().check(metric_ref.check.as_deref()?));
        if judgement.state == Fulfilment::Failed && of_check().any(|judged| judged.by_model) {
            judgement = unproven(
                format!("{} That is a model grader's word, which alone never fails a release.", judgement.reason),
                "Have a person review its verdicts, or make that check a diagnostic.",
            )
            .offering(WayOut::Review);
        }
        // A check blocks only if it is a gate itself.
        let maturity = of_check().map(|judged| judged.maturity).min();
        let title = name(rule, Some(metric_ref), self.baseline);
        let mut result = line(rule, &title, Some(&gated.dataset), judgement, Some((figure, &filter)));
        result.maturity = maturity.map_or(rule.maturity, |own| own.max(rule.maturity));
        if result.state == Fulfilment::Failed {
            result.diagnostics = match &runs {
                Some(runs) if metric_ref.info.bounded => {
                    diagnostics::of_runs(runs, &RunRow::measure(runs, metric_ref))?
                }
                _ => diagnostics::of_slices(&sample, metric_ref)?,
            };
        }
        Ok(Some(result))
    }

    pub(super) fn measured(&self, rule: &Rule, gated: &GatedDataset) -> Result<Vec<RequirementResult>> {
        let metric = match rule.kind {
            RuleKind::Cost => Some(Metric::MeanCost),
            RuleKind::Latency => rule.metric.or(Some(Metric::P95LatencyMs)),
            _ => rule.metric,
        };
        let fits = |metric_ref: &&MetricRef| {
            if rule.kind == RuleKind::Edge {
                metric_ref.info.source != MetricSource::Runs
            } else {
                metric_ref.info.paired
            }
        };
        let metric_refs: Vec<MetricRef> = match metric {
            Some(metric) => MetricRef::new(metric, rule.check.as_deref()).into_iter().collect(),
            None => gated.leads.iter().filter(fits).cloned().collect(),
        };
        let filter = self.population(rule, gated)?;
        let mut lines = Vec::new();
        for metric_ref in &metric_refs {
            // Kinds of result are never pooled, and none may go unchecked.
            let is_by_kind = metric_ref.info.source == MetricSource::Runs
                && !metric_ref.info.of_check
                && !rule.kind.compares()
                && !matches!(metric_ref.info.metric, Metric::RightAbstentions | Metric::NeedlessAbstentions);
            let runs = if is_by_kind { self.sample::<RunRow>(gated, &filter)? } else { None };
            let kinds = runs.as_ref().map(kinds).unwrap_or_default();
            let is_edge_of_ranges = rule.kind == RuleKind::Edge && !metric_ref.info.naive;
            if kinds.len() > 1 {
                for kind in kinds {
                    let of_kind = filter.without(KIND).with(KIND, kind.name());
                    if let Some(mut own) = self.on_metric::<RunRow>(rule, gated, metric_ref, &of_kind)? {
                        own.name += &format!(" ({})", kind.label().to_lowercase());
                        lines.push(own);
                    }
                }
            } else if is_edge_of_ranges {
                lines.extend(self.ranges_hold(rule, gated, &filter)?);
            } else {
                lines.extend(by_source!(metric_ref.info.source, self.on_metric(rule, gated, metric_ref, &filter))?);
            }
            // Any range holds if it is wide enough.
            if metric_ref.info.metric == Metric::RangeCoverage || is_edge_of_ranges {
                lines.extend(self.ranges_too_wide(rule, gated, &filter)?);
            }
        }
        Ok(lines)
    }
}
