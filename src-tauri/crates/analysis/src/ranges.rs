//! Ranges and quantiles: do they hold as often as they say, and how sharp are they?

use std::collections::BTreeSet;

use backsight_record::words::percent;
use backsight_record::{Finite, Metric, RangeForecast, Result};
use backsight_tables::ForecastRow;
use backsight_view::plot::{Lines, Plot, Shape, Spot, Units};
use backsight_view::{BaselineName, ChartId, Figure, Measure, Panel, Slice, TableId};

use crate::dashboard::Dashboard;
use crate::figures::{GradedSample, PairedScores, Sample, figure_table};
use crate::headlines::verdict;
use crate::query::Query;
use crate::reference::test_against;
use crate::timeline::through;

const MOST_LEVELS: usize = 50;

pub(crate) struct Ranges;

pub(crate) fn wis(graded_sample: &GradedSample<ForecastRow>) -> Figure {
    let scores: Vec<f64> =
        graded_sample.counted.iter().filter_map(|row| row.interval_score(graded_sample.sample.partner(row))).collect();
    graded_sample.mean_of_losses(Metric::Wis, &scores)
}

/// The score has no upper bound, so an unanswered row gets the worst that either had, and the reference the best.
pub(crate) fn paired_scores(rows: &[&ForecastRow], reference: &BaselineName) -> PairedScores {
    let of_row = |row: &&ForecastRow| {
        row.interval_scores_with_reference().or_else(|| row.interval_score(None).map(|own| (own, own)))
    };
    let pairs: Vec<Option<(f64, f64)>> = rows.iter().map(of_row).collect();
    let worst = pairs.iter().flatten().map(|(ours, theirs)| ours.max(*theirs)).fold(0.0, f64::max);
    let (ours, values) = pairs.into_iter().map(|pair| pair.unwrap_or((worst, 0.0))).unzip();
    PairedScores::of_losses(ours, reference.clone(), values)
}

fn range_forecasts<'a>(system: &Sample<'a, ForecastRow>) -> impl Iterator<Item = &'a RangeForecast> {
    system.rows().filter_map(|row| Some(&row.said.range.as_ref()?.0))
}

/// The levels of the central intervals that a system gave.
pub(crate) fn levels(system: &Sample<ForecastRow>) -> Vec<f64> {
    let of = |range: &RangeForecast| {
        let levels = range.as_quantiles().into_iter().map(|(tail, _)| ((1.0 - 2.0 * tail) * 1e9).round() / 1e9);
        levels.filter(|&level| level > 0.0 && range.central(level).is_some()).collect::<Vec<_>>()
    };
    let mut levels: Vec<f64> = range_forecasts(system).flat_map(of).collect();
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    levels
}

fn inside(sample: &Sample<ForecastRow>, level: Option<f64>, metric: Metric) -> Figure {
    GradedSample::new(sample, Measure::Inside(level.and_then(Finite::new))).rate(metric)
}

/// Coverage says that ranges miss, and this says on which side.
fn among_quantiles(system: &Sample<ForecastRow>) -> Option<Plot> {
    let given =
        range_forecasts(system).flat_map(RangeForecast::as_quantiles).map(|(level, _)| (level * 1e9).round() as u32);
    let levels: BTreeSet<u32> = given.collect();
    let spot = |level: u32| {
        let x = f64::from(level) / 1e9;
        let figure = GradedSample::new(system, Measure::Below(Finite::new(x)?)).rate(Metric::BelowQuantile);
        (figure.n > 0).then(|| Spot { x, label: format!("{} quantile", percent(x, 1)), figure })
    };
    let spots: Vec<Spot> = levels.into_iter().take(2 * MOST_LEVELS).filter_map(spot).collect();
    (spots.len() > 1).then(|| Plot {
        id: ChartId::Quantiles,
        title: "Where outcomes fell among the quantiles".to_owned(),
        note: "Above the dashed line, outcomes came lower than it said. Below it, they came higher.".to_owned(),
        shape: Shape::Lines(Lines {
            share_axis: Some("Level of the quantile"),
            reference: Some(("as stated", 0.0, 1.0)),
            ..through(spots, "at or below", "95% interval", Units::Share)
        }),
    })
}

impl Dashboard for Ranges {
    type Row = ForecastRow;
    const NEEDS: &str = "Ranges needs forecasts with a low and a high, or with quantiles, and what was observed.";

    fn prepare<'a>(&self, system: Sample<'a, ForecastRow>) -> Result<Option<Sample<'a, ForecastRow>>> {
        let has_ranges = range_forecasts(&system).next().is_some();
        Ok(has_ranges.then_some(system))
    }

    fn figures(&self, system: &Sample<ForecastRow>, parts: &[Sample<ForecastRow>]) -> Result<Vec<Vec<Figure>>> {
        let stated = range_forecasts(system).any(RangeForecast::is_range);
        let levels = levels(system);
        let scorable = range_forecasts(system).any(|range| !range.as_quantiles().is_empty());
        let graded_samples = GradedSample::of_each(parts, &Measure::Quantiles);
        let mut scores: Vec<Figure> = graded_samples.iter().map(wis).collect();
        let reference = system.reference(&Measure::Quantiles);
        if let Some(name) = &reference {
            test_against(name, &graded_samples, &mut scores, |rows| Some(paired_scores(rows, name)));
        }
        let figures = |(part, score): (&Sample<ForecastRow>, Figure)| {
            let mut figures = Vec::new();
            if stated {
                figures.push(inside(part, None, Metric::RangeCoverage));
            }
            if scorable {
                figures.push(score);
            }
            for (level, metric) in [(0.5, Metric::Coverage50), (0.9, Metric::Coverage90)] {
                if !stated && levels.contains(&level) {
                    figures.push(inside(part, Some(level), metric));
                }
            }
            figures
        };
        Ok(parts.iter().zip(scores).map(figures).collect())
    }

    fn complete(&self, panel: &mut Panel, system: &Sample<ForecastRow>, _: &Query) -> Result<()> {
        let first = panel.lead();
        panel.headline = match first.metric {
            _ if first.n == 0 => "No range has been scored yet.".to_owned(),
            Metric::Wis => {
                format!("The weighted interval score is {} over {}.", first.display.value, first.display.counts)
            }
            _ => format!("{} outcomes were inside their range.", first.display.counts),
        };
        let claim = panel.figures_of(Metric::Wis).next().map(|score| &score.claim);
        let judged = claim.and_then(|claim| {
            let rival = format!("{}, by the interval score", claim.baseline.as_ref()?.name.phrase());
            Some(format!(" {}", verdict(claim.finding, &rival)))
        });
        panel.headline += &judged.unwrap_or_default();
        let spot = |level: f64| Spot {
            x: level,
            label: format!("{} interval", percent(level, 0)),
            figure: inside(system, Some(level), Metric::RangeCoverage),
        };
        let spots: Vec<Spot> =
            levels(system).into_iter().take(MOST_LEVELS).map(spot).filter(|spot| spot.figure.n > 0).collect();
        let Some(usual) = spots.iter().min_by(|a, b| (a.x - 0.9).abs().total_cmp(&(b.x - 0.9).abs())) else {
            panel.detail = "A range is held against how often it should hold once it has a level.".to_owned();
            return Ok(());
        };
        let reading = match usual.figure.interval.as_ref().map(|interval| (interval.low.get(), interval.high.get())) {
            Some((_, high)) if high < usual.x => ": too narrow, beyond what luck explains",
            Some((low, _)) if low > usual.x => ": wider than it need be, beyond what luck explains",
            Some(_) => ", which luck could explain",
            None => "",
        };
        panel.detail = format!(
            "The {} held {} times ({}){reading}.",
            usual.label, usual.figure.display.counts, usual.figure.display.value
        );
        let row = |spot: &Spot| Slice { label: percent(spot.x, 0), ..system.slice(vec![spot.figure.clone()]) };
        panel.tables.push(figure_table(
            TableId::Levels,
            "Coverage by level".to_owned(),
            "nominal level",
            spots.iter().map(row).collect(),
        ));
        panel.plots.push(Plot {
            id: ChartId::Nominal,
            title: "Coverage against nominal".to_owned(),
            note: "Below the dashed line, the ranges are too narrow. Above it, they are too wide.".to_owned(),
            shape: Shape::Lines(Lines {
                share_axis: Some("Nominal level"),
                reference: Some(("as stated", 0.0, 1.0)),
                ..through(spots, "inside", "95% interval", Units::Share)
            }),
        });
        panel.plots.extend(among_quantiles(system));
        Ok(())
    }
}
