//! Hit rate by score band: whether a stronger score is a surer call.

use backsight_record::plot::{Intervals, Plot, Point, Shape};
use backsight_record::words::{count, tally};
use backsight_record::{Direction, Finite, Measure, Metric, Panel, Scale, Slice};

use super::diagram::Ranked;
use crate::figures::{Draft, Sample, figure_table};
use crate::tables::ForecastRow;

/// The outermost band takes everything beyond it.
const BANDS_A_SIDE: f64 = 4.0;

pub(super) fn add(panel: &mut Panel, system: &Sample<ForecastRow>) {
    let ranked = Ranked::new(system, Scale::Score);
    let (Some(&(lowest, first)), Some(&(highest, _))) = (ranked.rows.first(), ranked.rows.last()) else { return };
    let answer = system.table.row(first).answer;
    let (bearish, bullish) =
        (answer.bearish_at.map_or(lowest, Finite::get), answer.bullish_at.map_or(lowest, Finite::get));
    let width = round_step((highest - bullish).max(bearish - lowest) / (2.0 * BANDS_A_SIDE));
    // Bands start at the thresholds, so that none mixes calls with abstentions.
    let outward = |distance: f64| ((distance / width + 1e-9).floor() + 1.0).min(BANDS_A_SIDE) as i32;
    let band_of = |score: f64| match (score >= bullish, score <= bearish) {
        (true, false) => outward(score - bullish),
        (false, true) => -outward(bearish - score),
        _ => 0,
    };
    let band = |(low, high, sample): &(f64, f64, Sample<ForecastRow>)| {
        let mut calls = sample.rows().map(|row| row.answer.call());
        let first = calls.next().flatten();
        let side = match first.filter(|_| calls.all(|call| call == first)) {
            Some(Direction::Up) => ", calls up",
            Some(Direction::Down) => ", calls down",
            Some(Direction::Abstain) => &format!(", {} abstain", count(tally(sample.ids.len()))),
            None => "",
        };
        let figures = vec![
            Draft::new(sample, Measure::Call).rate(Metric::HitRate),
            Draft::new(sample, Measure::Event(Scale::Score)).rate(Metric::ObservedRate),
        ];
        let (low, high) = (short(*low), short(*high));
        Slice {
            label: if low == high { format!("{low}{side}") } else { format!("{low} to {high}{side}") },
            ..sample.slice(figures)
        }
    };
    let bands: Vec<Slice> = ranked.cut(band_of).iter().rev().map(band).collect();
    let point = |band: &Slice| Point {
        label: band.label.clone(),
        overall: false,
        figure: band.figures[0].clone(),
        baseline: None,
    };
    panel.plots.push(Plot {
        id: "bands",
        title: "Hit rate by score band".to_owned(),
        note: "If the score means anything, calls are right more often the further it is from neutral.".to_owned(),
        shape: Shape::Intervals(Intervals {
            rate_name: "hit rate",
            baseline_name: None,
            coin: true,
            points: bands.iter().map(point).collect(),
        }),
    });
    panel.tables.push(figure_table("bands", "Score bands".to_owned(), "score", bands));
}

/// The least of 1, 2, 5 and 10 times a power of ten that is not below `step`.
pub(crate) fn round_step(step: f64) -> f64 {
    let power = 10f64.powf(step.log10().floor());
    [1.0, 2.0, 5.0, 10.0]
        .map(|multiple| multiple * power)
        .into_iter()
        .find(|round| *round >= step && *round > 0.0)
        .unwrap_or(1.0)
}

/// To four significant digits.
fn short(score: f64) -> f64 {
    format!("{score:.3e}").parse().unwrap_or(score)
}
