//! A rate and its baseline, period by period.

use backsight_view::plot::Intervals;

use crate::axis::Axis;
use crate::canvas::{Canvas, Font};
use crate::legend;

const LEFT: f64 = 44.0;

pub(crate) fn draw(canvas: &mut Canvas, plot: &Intervals) {
    let palette = canvas.palette;
    let top = legend::draw_for_rates(canvas, plot) + 8.0;
    let bottom = top + canvas.plot_height.unwrap_or(190.0);
    let axis = Axis::around(&plot.points, plot.coin, bottom, top);
    axis.draw_upward(canvas, LEFT, canvas.width);
    if plot.coin {
        canvas.dashes([(LEFT, axis.at(0.5)), (canvas.width, axis.at(0.5))], palette.muted, 1.0);
    }
    let pitch = (canvas.width - LEFT) / plot.points.len().max(1) as f64;
    let x_of = |place: usize| LEFT + pitch * (place as f64 + 0.5);
    let (radius, stroke) = if pitch < 14.0 { (2.25, 1.5) } else { (4.0, 2.5) };

    // A period with nothing graded breaks the line.
    let heights: Vec<_> = plot
        .points
        .iter()
        .enumerate()
        .map(|(place, point)| Some((x_of(place), axis.at(point.figure.value?.get()))))
        .collect();
    for run in heights.split(Option::is_none).filter(|run| run.len() > 1) {
        canvas.line(run.iter().flatten().copied().collect::<Vec<_>>(), palette.blue, 1.25);
    }
    let font = Font::new(11.5, palette.muted).centred();
    let label_room = font.widest(plot.points.iter().map(|point| point.label.as_str())).min(120.0);
    let label_every = ((label_room + 12.0) / pitch).ceil().max(1.0) as usize;
    let counts_fit = font.widest(plot.points.iter().map(|point| point.figure.display.counts.as_str())) + 4.0 < pitch;
    for (place, (point, height)) in plot.points.iter().zip(heights).enumerate() {
        let x = x_of(place);
        if let Some(interval) = &point.figure.interval {
            canvas.line(
                [(x, axis.at(interval.low.get())), (x, axis.at(interval.high.get()))],
                palette.soft_blue,
                stroke,
            );
        }
        if let Some(share) = point.baseline.as_ref().and_then(|baseline| baseline.value) {
            // Beside the interval where there is room, so that the dot cannot hide it.
            canvas.triangle((x + (pitch / 4.0).min(10.0), axis.at(share.get())), radius, palette.amber);
        }
        if let Some(at) = height {
            canvas.estimate(at, radius, &point.figure);
        }
        if place % label_every == 0 && x + label_room / 2.0 <= canvas.width {
            canvas.text((x, bottom + 14.0), &font.fit(&point.label, label_room), font);
        }
        if counts_fit {
            canvas.text((x, bottom + 30.0), &point.figure.display.counts, Font::new(11.5, palette.blue).centred());
        }
        canvas.mark(
            [(x - pitch / 2.0, top), (x + pitch / 2.0, bottom + if counts_fit { 38.0 } else { 22.0 })],
            point.label.clone(),
            &point.figure,
        );
    }
    canvas.height = bottom + if counts_fit { 40.0 } else { 24.0 };
}
