//! Calibration over time, by group, and of several systems on one chart.

use backsight_record::{BLANK, Metric, Result};
use backsight_stats::BINS;
use backsight_tables::{ForecastRow, parallel};
use backsight_view::plot::{Curve, Intervals, Lines, Overlay, Plot, Point, Shape, Spot, Units};
use backsight_view::{ChartId, Measure, Panel, Scale, Slice, TableId};

use super::diagnosis::{Checked, check};
use super::diagram::{PROBABILITY_AXES, even_bins};
use super::scale_of;
use super::scored::Scored;
use crate::figures::{GradedSample, Sample, figure_table, rows_in};
use crate::headlines::{MOST_CURVES, MOST_PLOTTED, cut_note};
use crate::query::Query;
use crate::timeline::{through, x_of};

const FITTING_PERIODS: usize = 12;
/// With fewer forecasts, a slope in each period is all noise.
const LEAST_ROWS: usize = 200;
const READING: &str = "Below 1 it is overconfident, and above 1 underconfident.";

pub(super) fn add_periods(panel: &mut Panel, whole: &Scored, query: &Query) -> Result<()> {
    let system = whole.sample();
    let along = match &query.along {
        Some(along) => Some(along.clone()),
        None if whole.ids.len() < LEAST_ROWS => None,
        None => system.table.frame.fitting_period(&system.ids, FITTING_PERIODS)?.map(str::to_owned),
    };
    let Some(along) = along else { return Ok(()) };
    let mut parts = system.breakdown(&[&along])?;
    parts.retain(|part| part.label != BLANK);
    let period = |part: &Sample<ForecastRow>| {
        let graded_sample = GradedSample::new(part, whole.graded_sample.measure.clone());
        let Checked { slope, bias, .. } = check(&Scored::new(&graded_sample, whole.scale), parts.len());
        let days = graded_sample.counted.iter().filter_map(|row| row.facts.day).map(x_of);
        let first = days.clone().reduce(f64::min)?;
        let last = days.reduce(f64::max)?;
        Some((first.midpoint(last), part.slice(vec![slope, bias])))
    };
    let mut periods: Vec<(f64, Slice)> =
        parallel::each(rows_in(&parts), &parts, period).into_iter().flatten().collect();
    periods.sort_by(|a, b| a.0.total_cmp(&b.0));
    let spot = |(x, period): &(f64, Slice)| Spot { x: *x, label: period.label.clone(), figure: period.lead().clone() };
    let spots: Vec<Spot> = periods.iter().map(spot).filter(|spot| spot.figure.value.is_some()).collect();
    if spots.len() < 2 && query.along.is_none() {
        return Ok(());
    }
    panel.plots.push(Plot {
        id: ChartId::Periods,
        title: "Calibration over time".to_owned(),
        note: format!("The slope, by {along}. {READING}"),
        shape: Shape::Lines(Lines {
            reference: Some(("calibrated", 1.0, 1.0)),
            ..through(spots, "slope", "95% interval", Units::Plain)
        }),
    });
    let rows = periods.into_iter().map(|(_, period)| period).collect();
    panel.tables.push(figure_table(TableId::Periods, format!("Calibration by {along}"), &along, rows));
    panel.along = Some(along);
    Ok(())
}

pub(super) fn add_slices(panel: &mut Panel) {
    let Some(table) = &panel.slices else { return };
    let point = |slice: &Slice| {
        let slope = slice.figures.iter().find(|figure| figure.metric == Metric::CalibrationSlope)?;
        Some(Point { figure: slope.clone(), ..slice.point() })
    };
    let points: Vec<Point> = table.rows.iter().take(MOST_PLOTTED).filter_map(point).collect();
    if !points.is_empty() {
        panel.plots.push(Plot {
            id: ChartId::Intervals,
            title: format!("Calibration by {}", table.heading.to_lowercase()),
            note: format!("{READING}{}", cut_note("first", MOST_PLOTTED, table.rows.len(), "slices")),
            shape: Shape::Intervals(Intervals { rate_name: "slope", baseline_name: None, coin: false, points }),
        });
    }
}

/// Of those that give chances, the last few. Nothing unless there are two.
pub(crate) fn overlay(systems: &[&Sample<ForecastRow>]) -> Option<Plot> {
    let mut with_chances: Vec<&Sample<ForecastRow>> = systems.to_vec();
    with_chances.retain(|system| matches!(scale_of(system), Some(Scale::Probability | Scale::Confidence)));
    let shown = &with_chances[with_chances.len().saturating_sub(MOST_CURVES)..];
    if shown.len() < 2 {
        return None;
    }
    let curve = |system: &&Sample<ForecastRow>| {
        let graded_sample = GradedSample::new(system, Measure::Event(Scale::Probability));
        let bins = even_bins(&Scored::new(&graded_sample, Scale::Probability), BINS);
        let bins: Vec<_> = bins.into_iter().map(|(stretch, _)| stretch).collect();
        (!bins.is_empty()).then(|| Curve { name: system.id.system.clone(), bins })
    };
    let curves: Vec<Curve> = shown.iter().filter_map(curve).collect();
    (curves.len() > 1).then(|| Plot {
        id: ChartId::Systems,
        title: "Reliability of each system".to_owned(),
        note: format!(
            "Ten bins each, drawn at their mean forecasts. A larger dot holds more forecasts.{}",
            cut_note("last", shown.len(), with_chances.len(), "systems")
        ),
        shape: Shape::Overlay(Overlay { axes: PROBABILITY_AXES, curves }),
    })
}
