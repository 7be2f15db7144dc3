//! Hit rate by score band: whether a stronger score is a surer call.

use backsight_record::words::{count, to_u32};
use backsight_record::{Direction, Finite, Metric};
use backsight_view::plot::{Intervals, Plot, Shape};
use backsight_view::{ChartId, Measure, Panel, Slice, TableId};

use super::scored::{Piece, Scored};
use crate::figures::{GradedSample, figure_table};

/// The outermost band takes everything beyond it.
const BANDS_A_SIDE: f64 = 4.0;

pub(super) fn add(panel: &mut Panel, scored: &Scored) {
    let rows = || scored.values.iter().copied().zip(&scored.ids);
    let Some((lowest, &first)) = rows().min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
    let Some((highest, _)) = rows().max_by(|a, b| a.0.total_cmp(&b.0)) else { return };
    let answer = scored.sample().table.row(first);
    let bearish = answer.bearish_at.map_or(lowest, Finite::get);
    let bullish = answer.bullish_at.map_or(lowest, Finite::get);
    let width = round_step((highest - bullish).max(bearish - lowest) / (2.0 * BANDS_A_SIDE));
    // Bands start at the thresholds, so that none mixes calls with abstentions.
    let outward = |distance: f64| ((distance / width + 1e-9).floor() + 1.0).min(BANDS_A_SIDE) as i32;
    let band_of = |score: f64| match (score >= bullish, score <= bearish) {
        (true, false) => outward(score - bullish),
        (false, true) => -outward(bearish - score),
        _ => 0,
    };
    let band = |Piece { low, high, graded_sample, .. }: Piece| {
        let sample = graded_sample.sample;
        let mut calls = sample.rows().map(|row| row.call);
        let first = calls.next().flatten();
        let common_call = if calls.all(|call| call == first) { first } else { None };
        let side = match common_call {
            Some(Direction::Up) => ", calls up",
            Some(Direction::Down) => ", calls down",
            Some(Direction::Abstain) => &format!(", {} abstain", count(to_u32(sample.ids.len()))),
            None => "",
        };
        let figures = vec![
            GradedSample::new(sample, Measure::Call).rate(Metric::HitRate),
            graded_sample.rate(Metric::ObservedRate),
        ];
        let (low, high) = (short(low), short(high));
        Slice {
            label: if low == high { format!("{low}{side}") } else { format!("{low} to {high}{side}") },
            ..sample.slice(figures)
        }
    };
    // A band that is met twice, as one can be where the thresholds are equal, is cut twice.
    let mut distinct = scored.values.clone();
    distinct.sort_unstable_by(f64::total_cmp);
    let tops: Vec<f64> =
        distinct.chunk_by(|a, b| band_of(*a) == band_of(*b)).filter_map(|band| band.last().copied()).collect();
    let bands: Vec<Slice> =
        scored.cut(tops.len(), |score| tops.partition_point(|top| *top < score), band).into_iter().rev().collect();
    panel.plots.push(Plot {
        id: ChartId::Bands,
        title: "Hit rate by score band".to_owned(),
        note: "If the score means anything, calls are right more often the further it is from neutral.".to_owned(),
        shape: Shape::Intervals(Intervals {
            rate_name: "hit rate",
            baseline_name: None,
            coin: true,
            points: bands.iter().map(Slice::point).collect(),
        }),
    });
    panel.tables.push(figure_table(TableId::Bands, "Score bands".to_owned(), "score", bands));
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
