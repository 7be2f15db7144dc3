//! The CORP reliability diagram, and the binned view beside it.

use std::collections::HashMap;

use backsight_record::plot::{Axes, Binned, Plot, Reliability, Shape, Stretch};
use backsight_record::words::{count, percent, tally};
use backsight_record::{Figure, Finite, Measure, Metric, Narrowing, Panel, Scale};
use backsight_stats::{BINS, Block, bin_of, consistency_band, isotonic, pool_ties};

use super::scores::mean_on_scale;
use crate::figures::{Draft, Sample, figure_table};
use crate::frame::RowId;
use crate::tables::{ForecastRow, Graded};

/// The same rows always get the same band.
const BAND_SEED: u64 = 1;
const HISTOGRAM_BARS: usize = 20;

/// A system's scored rows, in rising order of their number on a scale.
pub(super) struct Ranked<'s, 'a> {
    system: &'s Sample<'a, ForecastRow>,
    scale: Scale,
    pub rows: Vec<(f64, RowId)>,
}

impl<'s, 'a> Ranked<'s, 'a> {
    pub fn new(system: &'s Sample<'a, ForecastRow>, scale: Scale) -> Self {
        let mut rows: Vec<(f64, RowId)> =
            system.ids.iter().filter_map(|&id| Some((system.table.row(id).on_scale(scale)?, id))).collect();
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { system, scale, rows }
    }

    /// Cuts the rows wherever `place` changes, which must not be between equal numbers.
    pub fn cut<P: PartialEq>(&self, place: impl Fn(f64) -> P) -> Vec<(f64, f64, Sample<'a, ForecastRow>)> {
        let piece = |rows: &[(f64, RowId)]| {
            let (low, high) = (rows.first()?.0, rows.last()?.0);
            let between = Narrowing::Between { scale: self.scale, low: Finite::new(low)?, high: Finite::new(high)? };
            Some((low, high, self.system.narrowed_to(between, rows.iter().map(|&(_, id)| id).collect())))
        };
        self.rows.chunk_by(|a, b| place(a.0) == place(b.0)).filter_map(piece).collect()
    }

    fn tied(&self, ids: impl Iterator<Item = RowId>) -> Vec<Block> {
        let (forecasts, outcomes): (Vec<f64>, Vec<bool>) =
            ids.filter_map(|id| self.system.table.row(id).scored_on(self.scale).ok()).unzip();
        pool_ties(&forecasts, &outcomes)
    }

    /// Each question's last forecast.
    fn last_forecasts(&self) -> Vec<RowId> {
        let row = |id: RowId| self.system.table.row(id);
        let order =
            |id: RowId| (row(id).key.made_at.map(|made_at| made_at.span(backsight_record::Zone::UTC).first), id);
        let mut last: HashMap<u32, RowId> = HashMap::new();
        for &(_, id) in &self.rows {
            let known = last.entry(row(id).facts.item).or_insert(id);
            *known = std::cmp::max_by_key(*known, id, |&id| order(id));
        }
        last.into_values().collect()
    }
}

/// The mean forecast, and how often it came true.
pub(super) fn said_and_happened(sample: &Sample<ForecastRow>, scale: Scale) -> [Figure; 2] {
    let draft = Draft::new(sample, Measure::Event(scale));
    [mean_on_scale(&draft, Metric::MeanForecast, scale), draft.rate(Metric::ObservedRate)]
}

fn stretch(low: f64, high: f64, [said, happened]: &[Figure; 2]) -> Stretch {
    let decimals = usize::from([low, high].iter().any(|edge| (edge * 100.0 - (edge * 100.0).round()).abs() > 1e-9));
    let (from, to) = (percent(low, decimals), percent(high, decimals));
    let label = if from == to { to } else { format!("{}–{to}", from.trim_end_matches('%')) };
    Stretch { label, low, high, mean: said.value.map_or(low, Finite::get), figure: happened.clone() }
}

pub(super) fn add(panel: &mut Panel, system: &Sample<ForecastRow>, scale: Scale) {
    let axes = match scale {
        Scale::Confidence => Axes { x: "Confidence", y: "Share right" },
        _ => Axes { x: "Forecast probability", y: "Share that happened" },
    };
    let ranked = Ranked::new(system, scale);
    let fit = isotonic(&ranked.tied(ranked.rows.iter().map(|&(_, id)| id)));
    let levels = ranked.cut(|value| fit.partition_point(|level| level.high < value));
    let even_stretches = |bins: usize| -> Vec<(Stretch, [Figure; 2])> {
        let describe = |(low, _, sample): (f64, f64, Sample<ForecastRow>)| {
            let (bin, figures) = (bin_of(low, bins), said_and_happened(&sample, scale));
            (stretch(bin as f64 / bins as f64, (bin + 1) as f64 / bins as f64, &figures), figures)
        };
        ranked.cut(|value| bin_of(value, bins)).into_iter().map(describe).collect()
    };

    // Forecasts of one question share its outcome, and a band drawn as if they did not is far too narrow.
    let last = ranked.last_forecasts();
    let (questions, last_tied) = (last.len(), ranked.tied(last.into_iter()));
    let repeats = questions < ranked.rows.len();
    let corners = |level: Block| [(level.low, level.rate()), (level.high, level.rate())];
    let reliability = Reliability {
        axes: axes.clone(),
        curve: levels
            .iter()
            .map(|(low, high, sample)| stretch(*low, *high, &said_and_happened(sample, scale)))
            .collect(),
        last_curve: if repeats { isotonic(&last_tied).into_iter().flat_map(corners).collect() } else { Vec::new() },
        band: consistency_band(&last_tied, BAND_SEED),
        histogram: even_stretches(HISTOGRAM_BARS).into_iter().map(|(stretch, _)| stretch).collect(),
    };
    let band_note = match repeats {
        true => format!(
            "The band is for the last forecast of each of {} questions, so read it against that curve.",
            count(tally(questions))
        ),
        false => "The band is where a calibrated curve falls nine times in ten.".to_owned(),
    };
    panel.plots.push(Plot {
        id: "reliability",
        title: "Reliability".to_owned(),
        note: format!("The isotonic (CORP) fit. {band_note} It is a guide and never a finding: every calibrated curve leaves it somewhere."),
        shape: Shape::Reliability(reliability),
    });

    let bins = even_stretches(BINS);
    let row = |(stretch, [said, happened]): &(Stretch, [Figure; 2])| backsight_record::Slice {
        label: stretch.label.clone(),
        ..system.slice(vec![happened.clone(), said.clone()])
    };
    panel.tables.push(figure_table("bins", "Bins".to_owned(), axes.x, bins.iter().map(row).collect()));
    panel.plots.push(Plot {
        id: "binned",
        title: "Binned".to_owned(),
        note: "Ten bins, each drawn at its mean forecast. A value on an edge is in the upper bin, and 100% is in the last.".to_owned(),
        shape: Shape::Binned(Binned { axes, bins: bins.into_iter().map(|(stretch, _)| stretch).collect() }),
    });
}
