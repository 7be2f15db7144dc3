//! Ranges have no baseline to beat. What can be asked of them is that they hold about as often as they say, and
//! are not needlessly wide.

use std::collections::BTreeMap;

use backsight_record::words::{decimal, percent};
use backsight_record::{Finite, Metric, MetricRef, Result, Rule};
use backsight_stats::quantile;
use backsight_tables::ForecastRow;
use backsight_view::{Filter, Measure, RequirementResult};
use chrono::NaiveDate;

use super::judgement::{failed, line, met, unproven};
use super::{Gate, GatedDataset};
use crate::figures::{GradedSample, Sample};
use crate::metric_refs::stressed;
use crate::ranges::levels;

/// How far below its level a range's coverage may be.
const ALLOWANCE: f64 = 0.1;
const NAME: &str = "Ranges hold about as often as they say";
/// A range may be this many times as wide as one that knows only the outcomes.
const MOST_WIDTH: f64 = 2.0;
/// A subject with fewer outcomes has no spread of its own.
const LEAST_OUTCOMES: usize = 10;
const USUAL_LEVEL: f64 = 0.9;

fn usual_level(sample: &Sample<ForecastRow>) -> Option<f64> {
    levels(sample).into_iter().min_by(|a, b| (a - USUAL_LEVEL).abs().total_cmp(&(b - USUAL_LEVEL).abs()))
}

/// How far each of one subject's outcomes is from the last that was known when its forecast was made.
fn steps(outcomes: &[(&ForecastRow, f64)]) -> Vec<f64> {
    let known: BTreeMap<NaiveDate, f64> =
        outcomes.iter().filter_map(|&(row, outcome)| Some((row.facts.due?, outcome))).collect();
    let step = |&(row, outcome): &(&ForecastRow, f64)| {
        let made = row.facts.clock.made?.date_naive().min(row.facts.due?.pred_opt()?);
        Some((outcome - known.range(..=made).next_back()?.1).abs())
    };
    outcomes.iter().filter_map(step).collect()
}

/// The ranges' total width, and that of plain ones: the central range of a subject's outcomes, or where that is
/// narrower, as for prices, a range around its last outcome.
fn widths(rows: &[&ForecastRow], level: Option<f64>) -> Option<(f64, f64)> {
    let mut ours = 0.0;
    let mut by_subject: BTreeMap<u32, Vec<(&ForecastRow, f64)>> = BTreeMap::new();
    for &row in rows {
        let bounds = row.against_target(|spread| match level {
            Some(level) => spread.central(level),
            None => Some((spread.low?.get(), spread.high?.get())),
        });
        if let Ok(((low, high), outcome)) = bounds {
            ours += high - low;
            by_subject.entry(row.facts.subject).or_default().push((row, outcome));
        }
    }
    let level = level.unwrap_or(USUAL_LEVEL);
    let spread = |rows: &[(&ForecastRow, f64)]| {
        let outcomes: Vec<f64> = rows.iter().map(|&(_, outcome)| outcome).collect();
        Some(quantile(&outcomes, (1.0 + level) / 2.0)? - quantile(&outcomes, (1.0 - level) / 2.0)?)
    };
    let pooled = spread(&by_subject.values().flatten().copied().collect::<Vec<_>>())?;
    let width = |rows: &Vec<(&ForecastRow, f64)>| {
        let mut plain = if rows.len() >= LEAST_OUTCOMES { spread(rows).unwrap_or(pooled) } else { pooled };
        let steps = steps(rows);
        if steps.len() >= LEAST_OUTCOMES.max(rows.len() / 2)
            && let Some(step) = quantile(&steps, level)
        {
            plain = plain.min(2.0 * step);
        }
        plain * rows.len() as f64
    };
    Some((ours, by_subject.values().map(width).sum()))
}

impl Gate<'_> {
    /// A line only where the ranges are too wide.
    pub(super) fn ranges_too_wide(
        &self,
        rule: &Rule,
        gated: &GatedDataset,
        filter: &Filter,
    ) -> Result<Option<RequirementResult>> {
        let Some(sample) = self.sample::<ForecastRow>(gated, filter)? else {
            return Ok(None);
        };
        let level = usual_level(&sample);
        let graded_sample = GradedSample::new(&sample, Measure::Inside(level.and_then(Finite::new)));
        let Some((ours, plain)) =
            widths(&graded_sample.counted, level).filter(|(ours, plain)| *ours > MOST_WIDTH * plain)
        else {
            return Ok(None);
        };
        let remedy = "Narrow the ranges, and evaluate the new version.";
        let judgement = if plain > 0.0 && graded_sample.counted.len() >= LEAST_OUTCOMES {
            let times = decimal(ours / plain, 1);
            failed(format!("Its ranges are {times} times as wide as ranges drawn from the outcomes alone."), remedy)
        } else {
            unproven("The outcomes vary too little to show that its ranges say anything.", "Record more questions.")
        };
        let shown = Some((graded_sample.rate(Metric::RangeCoverage), filter));
        Ok(Some(line(rule, "Ranges are not needlessly wide", Some(&gated.dataset), judgement, shown)))
    }

    pub(super) fn ranges_hold(
        &self,
        rule: &Rule,
        gated: &GatedDataset,
        filter: &Filter,
    ) -> Result<Option<RequirementResult>> {
        let Some(sample) = self.sample::<ForecastRow>(gated, filter)? else { return Ok(None) };
        let Some(metric_ref) = MetricRef::new(Metric::RangeCoverage, None) else { return Ok(None) };
        let sample = gated.read(&sample)?;
        let Some(level) = usual_level(&sample) else {
            let judgement =
                unproven("Its ranges state no level.", "Give each range its level, or give the policy a threshold.");
            return Ok(Some(line(rule, NAME, Some(&gated.dataset), judgement, None)));
        };
        let graded_sample = GradedSample::new(&sample, Measure::Inside(Finite::new(level)));
        let figure = graded_sample.rate(Metric::RangeCoverage);
        let least = level - ALLOWANCE;
        let reason = format!(
            "The {} interval held {}, and must be shown to hold at least {}.",
            percent(level, 0),
            figure.briefly(),
            percent(least, 0)
        );
        let judgement = match stressed(&figure, sample.unanswered(&graded_sample.measure).count(), &metric_ref) {
            Some((low, _)) if low >= least => met(reason),
            Some((_, high)) if high < least => failed(reason, "Widen the ranges, and evaluate the new version."),
            _ => gated.blame_gaps(unproven(reason, "Record more questions, to narrow the interval."), &metric_ref),
        };
        Ok(Some(line(rule, NAME, Some(&gated.dataset), judgement, Some((figure, filter)))))
    }
}
