//! A daily score across names: did the names that it put higher go on to do better?

use std::collections::BTreeMap;

use backsight_record::words::{counted, to_u32};
use backsight_record::{Metric, Result};
use backsight_stats::{Estimate, MIN_UNITS, mean, mean_interval, spearman_parts, spread_parts};
use backsight_tables::{ForecastRow, Graded};
use backsight_view::plot::{Lines, Plot, Shape, Units};
use backsight_view::{BaselineName, ChartId, Figure, Measure, Panel, Part, RowRule};

use crate::dashboard::Dashboard;
use crate::figures::{GradedSample, PairedScores, Sample, cross_section, days_of};
use crate::headlines::{slice_findings, verdict};
use crate::query::Query;
use crate::reference::test_against_baseline;
use crate::timeline::{spots, through};

/// The chart's window is this share of the days.
const WINDOWS: usize = 6;

pub(crate) struct Ranking;

/// From a day's scores and moves, each name's part of that day's result.
type Parts = fn(&[f64], &[f64]) -> Vec<f64>;

/// A value for each row, whose mean is the mean over days of what `parts` adds up to. An unanswered row has `worst`.
fn by_row(rows: &[&ForecastRow], parts: Parts, worst: f64) -> Vec<f64> {
    by_row_ranked_on(rows, ForecastRow::ranking_number, parts, worst)
}

/// Where `number` has none for a row, the row's own stands in.
fn by_row_ranked_on(
    rows: &[&ForecastRow],
    number: fn(&ForecastRow) -> Option<f64>,
    parts: Parts,
    unanswered: f64,
) -> Vec<f64> {
    let mut days: BTreeMap<_, (Vec<usize>, Vec<f64>, Vec<f64>)> = BTreeMap::new();
    for (place, row) in rows.iter().enumerate() {
        if let Ok((score, moved)) = row.score_and_move() {
            days.entry(cross_section(&row.facts)).or_default().extend([(place, number(row).unwrap_or(score), moved)]);
        }
    }
    let names_a_day = days.values().map(|(places, ..)| places.len()).sum::<usize>() as f64 / days.len() as f64;
    let mut values = vec![unanswered; rows.len()];
    for (places, scores, moves) in days.values() {
        for (&place, part) in places.iter().zip(parts(scores, moves)) {
            values[place] = part * names_a_day;
        }
    }
    values
}

pub(crate) fn paired_scores(rows: &[&ForecastRow], reference: Option<&BaselineName>) -> PairedScores {
    let (name, values) = match reference {
        Some(name) => {
            (name.clone(), by_row_ranked_on(rows, ForecastRow::reference_ranking_number, spearman_parts, 1.0))
        }
        None => (BaselineName::RandomOrder, vec![0.0; rows.len()]),
    };
    PairedScores::of_gains(by_row(rows, spearman_parts, -1.0), name, values)
}

fn correlation(graded_sample: &GradedSample<ForecastRow>) -> Figure {
    let values = by_row(&graded_sample.counted, spearman_parts, -1.0);
    let estimate = mean_interval(&values, &graded_sample.dependence.units).map(|estimate| Estimate {
        low: estimate.low.max(-1.0),
        high: estimate.high.min(1.0),
        ..estimate
    });
    graded_sample.statistic(Metric::RankIc, Ok(mean(&values)), estimate)
}

fn fifths(graded_sample: &GradedSample<ForecastRow>) -> Figure {
    let basis_points: Vec<f64> =
        by_row(&graded_sample.counted, spread_parts, 0.0).into_iter().map(|part| part * 1e4).collect();
    graded_sample.mean_of(Metric::QuantileSpread, &basis_points)
}

impl Dashboard for Ranking {
    type Row = ForecastRow;
    const NEEDS: &str = "Ranking needs a score for five or more names on a day, and the moves that followed.";

    fn prepare<'a>(&self, system: Sample<'a, ForecastRow>) -> Result<Option<Sample<'a, ForecastRow>>> {
        let ranked = system.with_rule(RowRule::CrossSections)?;
        let has_any = ranked
            .rows()
            .any(|row| ranked.grade(row, &Measure::Ranked).is_in(Part::Counted) && row.facts().day.is_some());
        Ok(has_any.then_some(ranked))
    }

    fn figures(&self, system: &Sample<ForecastRow>, parts: &[Sample<ForecastRow>]) -> Result<Vec<Vec<Figure>>> {
        let graded_samples = GradedSample::of_each(parts, &Measure::Ranked);
        let mut correlations: Vec<Figure> = graded_samples.iter().map(correlation).collect();
        test_against_baseline(system, &graded_samples, &mut correlations, |rows, reference| {
            Some(paired_scores(rows, reference))
        });
        Ok(correlations
            .into_iter()
            .zip(&graded_samples)
            .map(|(correlation, graded_sample)| vec![correlation, fifths(graded_sample)])
            .collect())
    }

    fn complete(&self, panel: &mut Panel, system: &Sample<ForecastRow>, _: &Query) -> Result<()> {
        let whole = GradedSample::new(system, Measure::Ranked);
        let rival = system.reference(&Measure::Ranked).unwrap_or(BaselineName::RandomOrder).phrase();
        let lead = panel.lead();
        panel.headline = format!(
            "Its rank correlation is {} over {}. {}",
            lead.display.value,
            whole.dependence.counted(),
            verdict(lead.claim.finding, &rival)
        );
        let gap = panel.figures_of(Metric::QuantileSpread).next().map_or("", |figure| &figure.display.value);
        panel.detail = format!(
            "On an average day, its top fifth less its bottom fifth moved {gap}.{}",
            slice_findings(panel.slices.as_ref(), &rival)
        );

        let days = days_of(&whole.counted);
        let window = (days.len() / WINDOWS).max(MIN_UNITS).min(days.len().div_ceil(2));
        let mut add = |id, title: &str, name, units, figure: fn(&GradedSample<ForecastRow>) -> Figure| {
            let rolling = spots(system, &days, window, Some(window), |stretch| {
                figure(&GradedSample::new(stretch, Measure::Ranked))
            });
            panel.plots.push(Plot {
                id,
                title: title.to_owned(),
                note: format!("Each point is of the {} up to it.", counted(to_u32(window), "day")),
                shape: Shape::Lines(Lines {
                    reference: Some(("no skill", 0.0, 0.0)),
                    ..through(rolling, name, "95% interval", units)
                }),
            });
        };
        add(ChartId::Rolling, "Rank correlation over time", "correlation", Units::Plain, correlation);
        add(ChartId::Fifths, "Top fifth less bottom fifth", "spread", Units::BasisPoints, fifths);
        Ok(())
    }
}
