//! What charts over days share.

use backsight_tables::Graded;
use backsight_view::plot::{Line, Lines, Spot, Units};
use backsight_view::{Figure, Narrowing};
use chrono::{Datelike, NaiveDate};

use crate::figures::Sample;

/// How many days of a line carry a figure.
const SPOTS: usize = 24;
/// More points than this would be finer than the pixels.
pub(crate) const MOST_POINTS: usize = 1200;

pub(crate) fn x_of(day: NaiveDate) -> f64 {
    f64::from(day.num_days_from_ce())
}

/// At most `most` places from `first` to `last`, evenly spread, both ends among them.
pub(crate) fn spread(first: usize, last: usize, most: usize) -> Vec<usize> {
    if first > last {
        return Vec::new();
    }
    let mut places: Vec<usize> = (0..most).map(|step| first + (last - first) * step / (most - 1)).collect();
    places.dedup();
    places
}

/// Figures at days spread along a line. Each is of the `window` days that end there, or of all so far, and the first
/// is at the `least`th day.
pub(crate) fn spots<R: Graded>(
    system: &Sample<R>,
    days: &[NaiveDate],
    least: usize,
    window: Option<usize>,
    figure: impl Fn(&Sample<R>) -> Figure,
) -> Vec<Spot> {
    let spot = |last: usize| {
        let first = window.map_or(0, |window| (last + 1).saturating_sub(window));
        let (from, to) = (days[first], days[last]);
        let stretch = system.narrow(Narrowing::Days { from: from.num_days_from_ce(), to: to.num_days_from_ce() });
        Spot { x: x_of(to), label: format!("{from} to {to}"), figure: figure(&stretch) }
    };
    let Some(last) = days.len().checked_sub(1) else { return Vec::new() };
    spread(least.saturating_sub(1), last, SPOTS).into_iter().map(spot).collect()
}

/// The spots' values as a line, and their intervals as a band.
pub(crate) fn through(spots: Vec<Spot>, name: &str, band: &'static str, units: Units) -> Lines {
    let point = |spot: &Spot| Some((spot.x, spot.figure.value?.get()));
    let edges =
        |spot: &Spot| spot.figure.interval.as_ref().map(|interval| (spot.x, interval.low.get(), interval.high.get()));
    let line = Line { name: name.to_owned(), points: spots.iter().filter_map(point).collect() };
    Lines {
        share_axis: None,
        units,
        lines: vec![line],
        band: Some((band, spots.iter().filter_map(edges).collect())),
        reference: None,
        spots,
        half: true,
    }
}
