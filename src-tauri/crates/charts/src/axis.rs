use backsight_record::Unit;
use backsight_record::words::{count, decimal, percent};
use backsight_view::plot::{Point, Units};
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use crate::canvas::{Canvas, FINENESS, Font};

/// A range of values, laid out from one pixel to another.
pub(crate) struct Axis {
    values: RangedCoordf64,
    units: Units,
    pub from: f64,
    pub to: f64,
}

impl Axis {
    pub fn whole(from: f64, to: f64) -> Self {
        Self { values: (0.0..1.0).into(), units: Units::Share, from, to }
    }

    /// The tens of percent that hold every point, interval and baseline, and the coin's half if it is drawn. Other
    /// numbers than shares get an axis that spans them.
    pub fn around(points: &[Point], coin: bool, from: f64, to: f64) -> Self {
        let values_of = |point: &Point| {
            let interval = point.figure.interval.as_ref();
            [
                point.figure.value,
                interval.map(|interval| interval.low),
                interval.map(|interval| interval.high),
                point.baseline.as_ref().and_then(|baseline| baseline.value),
            ]
        };
        let values = points.iter().flat_map(values_of).flatten().map(|value| value.get());
        if points.iter().any(|point| point.figure.metric.info().unit != Unit::Share) {
            return Self::spanning(values, Units::Plain, from, to);
        }
        let least_span = if coin { (0.41, 0.59) } else { (0.0, 1.0) };
        let (low, high) = values.fold(least_span, |(low, high), share| (share.min(low), share.max(high)));
        let range = (low * 10.0).floor() / 10.0..(high * 10.0).ceil() / 10.0;
        Self { values: range.into(), units: Units::Share, from, to }
    }

    pub fn between(first: f64, last: f64, from: f64, to: f64) -> Self {
        let range = if first < last { first..last } else { last.min(first) - 1.0..last.min(first) + 1.0 };
        Self { values: range.into(), units: Units::Plain, from, to }
    }

    /// With a little room around the values, which need not differ.
    pub fn spanning(values: impl Iterator<Item = f64>, units: Units, from: f64, to: f64) -> Self {
        let (low, high) = values
            .filter(|value| value.abs() < 1e100)
            .fold((f64::MAX, f64::MIN), |(low, high), value| (value.min(low), value.max(high)));
        let (low, high) = if low <= high { (low, high) } else { (0.0, 1.0) };
        let room = ((high - low) * 0.06)
            .max(if units == Units::Plain && low < high { 0.0 } else { 0.01 })
            .max(high.abs() * 1e-6);
        let range =
            if units == Units::Share { (low - room).max(0.0)..(high + room).min(1.0) } else { low - room..high + room };
        Self { values: range.into(), units, from, to }
    }

    pub fn at(&self, value: f64) -> f64 {
        let length = ((self.to - self.from).abs() * FINENESS) as i32;
        self.from + (self.to - self.from).signum() * f64::from(self.values.map(&value, (0, length))) / FINENESS
    }

    /// Round values at least `spacing` pixels apart, each with its place and label.
    fn ticks(&self, spacing: f64) -> Vec<(f64, String)> {
        let range = self.values.range();
        let scale = if matches!(self.units, Units::Share | Units::Points) { 100.0 } else { 1.0 };
        let shown: RangedCoordf64 = (range.start * scale - 1e-9..range.end * scale + 1e-9).into();
        let most = ((self.to - self.from).abs() / spacing) as usize + 1;
        let ticks = shown.key_points(most.clamp(4, 11));
        let decimals = match ticks.as_slice() {
            [first, second, ..] => (-((second - first) * 1.001).log10().floor()).clamp(0.0, 6.0) as usize,
            _ => 0,
        };
        let label = |tick: f64| match self.units {
            Units::Share => percent((tick * 1e6).round() / 1e8, decimals),
            Units::BasisPoints if (1000.0..4e9).contains(&tick.abs()) => {
                format!("{}{}", if tick < 0.0 { "−" } else { "" }, count(tick.abs().round() as u32))
            }
            _ => decimal(tick, decimals),
        };
        ticks.into_iter().map(|tick| (self.at(tick / scale), label(tick))).collect()
    }

    /// As the x axis: upright grid lines from `top` to `bottom`, with labels at `labels_y`.
    pub fn draw_across(&self, canvas: &mut Canvas, top: f64, bottom: f64, labels_y: f64) {
        for (x, label) in self.ticks(56.0) {
            canvas.line([(x, top), (x, bottom)], canvas.palette.grid, 1.0);
            canvas.text((x, labels_y), &label, Font::new(11.5, canvas.palette.muted).centred());
        }
    }

    /// As the x axis of a chart that ends with its labels and its title.
    pub fn draw_across_titled(&self, canvas: &mut Canvas, top: f64, bottom: f64, title: &str) {
        self.draw_across(canvas, top, bottom, bottom + 14.0);
        let font = Font::new(11.5, canvas.palette.muted).centred();
        canvas.text((self.from.midpoint(self.to), bottom + 32.0), title, font);
        canvas.height = bottom + 42.0;
    }

    /// As the y axis: level grid lines, labelled on their left.
    pub fn draw_upward(&self, canvas: &mut Canvas, left: f64, right: f64) {
        for (y, label) in self.ticks(32.0) {
            canvas.line([(left, y), (right, y)], canvas.palette.grid, 1.0);
            canvas.text((left - 8.0, y), &label, Font::new(11.5, canvas.palette.muted).right());
        }
    }
}
