//! Accuracy against coverage, as more and more of the weaker calls abstain.

use backsight_record::{Finite, Metric};
use backsight_tables::ForecastRow;
use backsight_view::plot::{Lines, Plot, Shape, Spot, Units};
use backsight_view::{ChartId, Exclusion, Measure, Panel, Scale, Slice, TableId};

use crate::calibration::round_step;
use crate::figures::{GradedSample, Sample, figure_table};
use crate::timeline::through;

const MOST_WIDTHS: u8 = 50;

pub(super) fn add(panel: &mut Panel, system: &Sample<ForecastRow>) {
    let strongest = system.rows().filter_map(ForecastRow::strength).map(f64::abs).fold(0.0, f64::max);
    let on_scores = system.rows().any(|row| row.scale == Some(Scale::Score));
    let step = if on_scores { round_step(strongest / f64::from(MOST_WIDTHS)) } else { 0.025 };
    let mut spots: Vec<Spot> = Vec::new();
    for place in 0..=MOST_WIDTHS {
        let Some(width) = Finite::new((f64::from(place) * step * 1e9).round() / 1e9) else { break };
        let figure = GradedSample::new(system, Measure::CallBeyond(width)).rate(Metric::Accuracy);
        if figure.n == 0 {
            break;
        }
        let uncalled: u32 = [Exclusion::Missing, Exclusion::Late, Exclusion::Abstained]
            .iter()
            .filter_map(|reason| figure.excluded.get(reason))
            .sum();
        spots.push(Spot {
            x: f64::from(figure.n) / f64::from(figure.n + uncalled),
            label: format!("±{width}"),
            figure,
        });
    }
    if spots.len() < 2 {
        return;
    }
    let row = |spot: &Spot| Slice { label: spot.label.clone(), ..system.slice(vec![spot.figure.clone()]) };
    panel.tables.push(figure_table(
        TableId::NeutralBands,
        "As the neutral band widens".to_owned(),
        "half-width",
        spots.iter().map(row).collect(),
    ));
    spots.dedup_by_key(|spot| spot.figure.n);
    spots.reverse();
    for spot in &mut spots {
        spot.label = format!("Neutral band {}", spot.label);
    }
    let lines = Lines {
        share_axis: Some("Coverage"),
        reference: Some(("coin", 0.5, 0.5)),
        half: false,
        ..through(spots, "accuracy", "95% interval", Units::Share)
    };
    panel.plots.push(Plot {
        id: ChartId::Coverage,
        title: "Accuracy against coverage".to_owned(),
        note: "To the left, the neutral band is wider and fewer calls are made. A band chosen from this curve must be proved on new calls.".to_owned(),
        shape: Shape::Lines(lines),
    });
}
