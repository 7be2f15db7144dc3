use backsight_record::Metric;
use backsight_tables::ForecastRow;
use backsight_view::plot::{Line, Lines, Plot, Shape, Units};
use backsight_view::{ChartId, Measure};

use crate::figures::{GradedSample, Sample, days_of};
use crate::timeline::{MOST_POINTS, spots, spread, x_of};

/// Accuracy over a moving window, beside the window's own majority class.
pub(super) fn plot(system: &Sample<ForecastRow>) -> Option<Plot> {
    let graded_sample = GradedSample::new(system, Measure::Call);
    let days = days_of(&graded_sample.counted);
    let window =
        [250, 60, 20, 5].into_iter().find(|window| days.len() >= 4 * window || (*window == 5 && days.len() > 5))?;
    // Running totals of calls, right calls and rises, before each day.
    let mut totals = vec![[0.0_f64; 3]; days.len() + 1];
    for (row, hit) in graded_sample.counted.iter().zip(&graded_sample.hits) {
        if let Some(place) = row.facts.day.and_then(|day| days.binary_search(&day).ok()) {
            let [calls, right, rises] = &mut totals[place + 1];
            *calls += 1.0;
            *right += hit;
            *rises += f64::from(row.happened() == Some(true));
        }
    }
    for place in 1..totals.len() {
        totals[place] = [0, 1, 2].map(|kind| totals[place][kind] + totals[place - 1][kind]);
    }
    let line = |name: &str, share: fn([f64; 3]) -> f64| {
        let point = |last: usize| {
            (x_of(days[last]), share([0, 1, 2].map(|kind| totals[last + 1][kind] - totals[last + 1 - window][kind])))
        };
        Line {
            name: name.to_owned(),
            points: spread(window - 1, days.len() - 1, MOST_POINTS).into_iter().map(point).collect(),
        }
    };
    let lines = Lines {
        share_axis: None,
        units: Units::Share,
        lines: vec![
            line("accuracy", |[calls, right, _]| right / calls),
            line("always the commoner outcome", |[calls, _, rises]| rises.max(calls - rises) / calls),
        ],
        band: None,
        reference: Some(("coin", 0.5, 0.5)),
        spots: spots(system, &days, window, Some(window), |stretch| {
            GradedSample::new(stretch, Measure::Call).rate(Metric::Accuracy)
        }),
        half: true,
    };
    let note = format!(
        "The calls of the last {window} days that had any. It wanders by luck alone, so it is never a finding."
    );
    Some(Plot { id: ChartId::Rolling, title: "Rolling accuracy".to_owned(), note, shape: Shape::Lines(lines) })
}
