//! The CORP reliability diagram, and the binned view beside it.

use backsight_record::words::{count, percent, to_u32};
use backsight_record::{Finite, Metric};
use backsight_stats::{BINS, Block, SharedDays, Units, bin_of, consistency_band, isotonic, mean, pool_ties};
use backsight_tables::{ForecastRow, parallel};
use backsight_view::plot::{Axes, Binned, Plot, Reliability, Shape, Stretch};
use backsight_view::{ChartId, Figure, Panel, Scale, Slice, TableId};

use super::scored::{Piece, Scored};
use crate::figures::{Dependence, GradedSample, figure_table};

/// The same rows always get the same band.
const BAND_SEED: u64 = 1;
const HISTOGRAM_BARS: usize = 20;

pub(crate) const PROBABILITY_AXES: Axes = Axes { x: "Forecast probability", y: "Share that happened" };

struct LastForecasts {
    questions: usize,
    tied: Vec<Block>,
    shared: Option<SharedDays>,
}

fn shared_days(values: &[f64], outcomes: &[bool], tied: &[Block], units: &Units) -> Option<SharedDays> {
    let together = units.timeline().unwrap_or(units);
    if !together.suffice() {
        return None;
    }
    SharedDays::of(values, outcomes, &isotonic(tied), together)
}

/// Each question's last forecast. Nothing where no question has two.
fn last_forecasts(scored: &Scored) -> Option<LastForecasts> {
    let facts = |place: usize| &scored.sample().table.row(scored.ids[place]).facts;
    let places = 0..scored.ids.len();
    if places.clone().is_sorted_by(|&a, &b| facts(a).item < facts(b).item) {
        return None;
    }
    let mut last: foldhash::HashMap<u32, usize> = Default::default();
    for place in places {
        let known = last.entry(facts(place).item).or_insert(place);
        *known = std::cmp::max_by_key(*known, place, |&place| (facts(place).clock.made, place));
    }
    if last.len() == scored.ids.len() {
        return None;
    }
    let mut places: Vec<usize> = last.into_values().collect();
    places.sort_unstable();
    let (values, outcomes): (Vec<f64>, Vec<bool>) =
        places.iter().map(|&place| (scored.values[place], scored.outcomes[place])).unzip();
    let rows: Vec<&ForecastRow> = places.iter().map(|&place| scored.sample().table.row(scored.ids[place])).collect();
    let tied = pool_ties(&values, &outcomes);
    let shared = shared_days(&values, &outcomes, &tied, &Dependence::of(&rows).units);
    Some(LastForecasts { questions: places.len(), tied, shared })
}

/// The mean of a sample's numbers, and how often they came true. What was said is known exactly, so it has no interval.
pub(super) fn said_and_happened(graded_sample: &GradedSample<ForecastRow>, values: &[f64]) -> [Figure; 2] {
    [graded_sample.statistic(Metric::MeanForecast, Ok(mean(values)), None), graded_sample.rate(Metric::ObservedRate)]
}

fn stretch(low: f64, high: f64, [said, happened]: &[Figure; 2]) -> Stretch {
    let decimals = usize::from([low, high].iter().any(|edge| (edge * 100.0 - (edge * 100.0).round()).abs() > 1e-9));
    let (from, to) = (percent(low, decimals), percent(high, decimals));
    let label = if from == to { to } else { format!("{}–{to}", from.trim_end_matches('%')) };
    Stretch { label, low, high, mean: said.value.map_or(low, Finite::get), figure: happened.clone() }
}

/// One of `bins` equal parts of the range from 0 to 1.
pub(crate) fn bin_stretch(place: usize, bins: usize, figures: &[Figure; 2]) -> Stretch {
    stretch(place as f64 / bins as f64, (place + 1) as f64 / bins as f64, figures)
}

/// Those of `bins` equal bins that have rows, each with what was said and what happened.
pub(super) fn even_bins(scored: &Scored, bins: usize) -> Vec<(Stretch, [Figure; 2])> {
    let describe = |piece: Piece| {
        let figures = said_and_happened(&piece.graded_sample, &piece.values);
        (bin_stretch(piece.place, bins, &figures), figures)
    };
    scored.cut(bins, |value| bin_of(value, bins), describe)
}

fn isotonic_curve(scored: &Scored, tied: &[Block]) -> Vec<Stretch> {
    let tops: Vec<f64> = isotonic(tied).iter().map(|level| level.high).collect();
    let describe =
        |level: Piece| stretch(level.low, level.high, &said_and_happened(&level.graded_sample, &level.values));
    scored.cut(tops.len(), |value| tops.partition_point(|top| *top < value), describe)
}

pub(super) fn add(panel: &mut Panel, scored: &Scored) {
    let system = scored.sample();
    let rows = scored.ids.len();
    let axes = match scored.scale {
        Scale::Confidence => Axes { x: "Confidence", y: "Share right" },
        _ => PROBABILITY_AXES,
    };
    let curves = || {
        let (tied, _) = scored.ranked();
        // Forecasts of one question share its outcome, and a band drawn as if they did not is far too narrow.
        let band = || {
            let last = last_forecasts(scored);
            let band = match &last {
                Some(last) => consistency_band(&last.tied, last.shared.as_ref(), BAND_SEED),
                None => {
                    let shared =
                        shared_days(&scored.values, &scored.outcomes, tied, &scored.graded_sample.dependence.units);
                    consistency_band(tied, shared.as_ref(), BAND_SEED)
                }
            };
            (band, last)
        };
        parallel::both(rows, || isotonic_curve(scored, tied), band)
    };
    let binned = || (even_bins(scored, HISTOGRAM_BARS), even_bins(scored, BINS));
    let ((curve, (band, last)), (bars, bins)) = parallel::both(rows, curves, binned);

    let corners = |level: Block| [(level.low, level.rate()), (level.high, level.rate())];
    let reliability = Reliability {
        axes: axes.clone(),
        curve,
        last_curve: last.iter().flat_map(|last| isotonic(&last.tied)).flat_map(corners).collect(),
        band,
        histogram: bars.into_iter().map(|(stretch, _)| stretch).collect(),
    };
    let band_note = match last {
        Some(LastForecasts { questions, .. }) => format!(
            "The band is for the last forecast of each of {} questions, so read it against that curve.",
            count(to_u32(questions))
        ),
        None => "The band is where a calibrated curve falls nine times in ten.".to_owned(),
    };
    panel.plots.push(Plot {
        id: ChartId::Reliability,
        title: "Reliability".to_owned(),
        note: format!("The isotonic (CORP) fit. {band_note} It is a guide and never a finding: every calibrated curve leaves it somewhere."),
        shape: Shape::Reliability(reliability),
    });

    let row = |(stretch, [said, happened]): &(Stretch, [Figure; 2])| Slice {
        label: stretch.label.clone(),
        ..system.slice(vec![happened.clone(), said.clone()])
    };
    panel.tables.push(figure_table(TableId::Bins, "Bins".to_owned(), axes.x, bins.iter().map(row).collect()));
    panel.plots.push(Plot {
        id: ChartId::Binned,
        title: "Binned".to_owned(),
        note: "Ten bins, each drawn at its mean forecast. A value on an edge is in the upper bin, and 100% is in the last.".to_owned(),
        shape: Shape::Binned(Binned { axes, bins: bins.into_iter().map(|(stretch, _)| stretch).collect() }),
    });
}
