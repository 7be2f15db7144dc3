//! Forecast against outcome: the isotonic curve with its band and histogram, and the binned view.

use backsight_record::words::count;
use backsight_view::plot::{Axes, Binned, Reliability, Stretch};

use crate::axis::Axis;
use crate::canvas::{At, Canvas, Font};
use crate::legend::{self, Key};
use crate::lines::outline;

const LEFT: f64 = 44.0;
const BARS_HEIGHT: f64 = 40.0;

/// The square that both views draw in, with a strip for counts below it.
struct Square {
    x: Axis,
    y: Axis,
    bars_bottom: f64,
}

impl Square {
    fn draw(canvas: &mut Canvas, axes: &Axes, legend: &[(Key, &str)]) -> Self {
        let muted = Font::new(11.5, canvas.palette.muted);
        let title_y = legend::draw(canvas, legend) + 4.0;
        let top = title_y + 18.0;
        let right = canvas.width - 18.0;
        let bottom = top + canvas.plot_height.unwrap_or(((right - LEFT) * 0.56).clamp(200.0, 420.0).round());
        let square =
            Self { x: Axis::whole(LEFT, right), y: Axis::whole(bottom, top), bars_bottom: bottom + 18.0 + BARS_HEIGHT };
        canvas.text((0.0, title_y), axes.y, muted);
        square.y.draw_upward(canvas, LEFT, right);
        square.x.draw_across(canvas, top, bottom, square.bars_bottom + 12.0);
        canvas.text((LEFT.midpoint(right), square.bars_bottom + 30.0), axes.x, muted.centred());
        canvas.height = square.bars_bottom + 40.0;
        square
    }

    fn at(&self, (x, y): At) -> At {
        (self.x.at(x), self.y.at(y))
    }

    fn diagonal(&self, canvas: &mut Canvas) {
        canvas.dashes([self.at((0.0, 0.0)), self.at((1.0, 1.0))], canvas.palette.muted, 1.0);
    }

    /// A bar for each stretch, as tall as its count. Returns each one's left and right.
    fn bars(&self, canvas: &mut Canvas, stretches: &[Stretch]) -> Vec<(f64, f64)> {
        let palette = canvas.palette;
        let base = self.bars_bottom;
        let most = stretches.iter().map(|stretch| stretch.figure.n).max().unwrap_or(0).max(1);
        let font = Font::new(10.5, palette.muted);
        canvas.line([(self.x.from, base), (self.x.to, base)], palette.grid, 1.0);
        canvas.text((LEFT - 8.0, base - 8.0), "count", font.right());
        let tallest = stretches.iter().find(|stretch| stretch.figure.n == most);
        let bar = |stretch: &Stretch| {
            let (left, right) = (self.x.at(stretch.low), self.x.at(stretch.high));
            let top = base - (BARS_HEIGHT * 0.9 * f64::from(stretch.figure.n) / f64::from(most)).max(1.5);
            canvas.block([(left + 0.75, top), (right - 0.75, base)], palette.soft_blue);
            // Only the first of the tallest, since two labels that are wider than their bars would meet.
            if font.width(&count(most)) + 4.0 < right - left || tallest.is_some_and(|own| std::ptr::eq(own, stretch)) {
                canvas.text((left.midpoint(right), top - 7.0), &count(stretch.figure.n), font.centred());
            }
            (left, right)
        };
        stretches.iter().map(bar).collect()
    }
}

fn rate(stretch: &Stretch) -> f64 {
    stretch.figure.value.map_or(0.0, |rate| rate.get())
}

pub(crate) fn draw_curve(canvas: &mut Canvas, plot: &Reliability) {
    let palette = canvas.palette;
    let entries: &[(Key, &str)] = match plot.last_curve.is_empty() {
        true => &[(Key::Line, "fitted curve"), (Key::Band, "90% consistency band"), (Key::Dashes, "calibrated")],
        false => &[(Key::Line, "all forecasts"), (Key::SecondLine, "last forecasts"), (Key::Band, "their 90% band")],
    };
    let square = Square::draw(canvas, &plot.axes, entries);
    match plot.band.as_slice() {
        &[(at, low, high)] => canvas.line([square.at((at, low)), square.at((at, high))], palette.band, 10.0),
        band => {
            let mut corners: Vec<At> = outline(band).map(|corner| square.at(corner)).collect();
            corners.dedup();
            canvas.area(corners, palette.band);
        }
    }
    square.diagonal(canvas);
    if !plot.last_curve.is_empty() {
        canvas.line(plot.last_curve.iter().map(|&corner| square.at(corner)).collect::<Vec<_>>(), palette.amber, 1.25);
    }
    let ends = |level: &Stretch| [square.at((level.low, rate(level))), square.at((level.high, rate(level)))];
    canvas.line(plot.curve.iter().flat_map(ends).collect::<Vec<_>>(), palette.blue, 2.25);
    for level in &plot.curve {
        let [(left, y), (right, _)] = ends(level);
        if level.low == level.high && plot.curve.len() <= 12 {
            canvas.dot((left, y), 3.5, palette.blue);
        }
        canvas.mark(
            [(left - 4.0, y - 7.0), (right + 4.0, y + 7.0)],
            format!("{} {}", plot.axes.x, level.label),
            &level.figure,
        );
    }
    for (bar, (left, right)) in plot.histogram.iter().zip(square.bars(canvas, &plot.histogram)) {
        canvas.mark(
            [(left, square.bars_bottom - BARS_HEIGHT - 6.0), (right, square.bars_bottom)],
            format!("{} {}", plot.axes.x, bar.label),
            &bar.figure,
        );
    }
}

pub(crate) fn draw_bins(canvas: &mut Canvas, plot: &Binned) {
    let palette = canvas.palette;
    let square = Square::draw(canvas, &plot.axes, &[(Key::Dot, "bin, 95% interval"), (Key::Dashes, "calibrated")]);
    square.diagonal(canvas);
    for (bin, (left, right)) in plot.bins.iter().zip(square.bars(canvas, &plot.bins)) {
        if let Some(interval) = &bin.figure.interval {
            canvas.line(
                [interval.low, interval.high].map(|edge| square.at((bin.mean, edge.get()))),
                palette.soft_blue,
                2.5,
            );
        }
        canvas.estimate(square.at((bin.mean, rate(bin))), 4.25, &bin.figure);
        canvas.mark(
            [(left, square.y.to), (right, square.bars_bottom)],
            format!("{} {}", plot.axes.x, bin.label),
            &bin.figure,
        );
    }
}
