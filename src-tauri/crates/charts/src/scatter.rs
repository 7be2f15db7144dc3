//! One number against another: a cloud of rows, or a few named figures with their intervals.

use backsight_view::plot::{Scatter, Spot, Units};

use crate::axis::Axis;
use crate::canvas::{Canvas, Font};
use crate::legend::{self, Key};
use crate::overlay::apart;

const LEFT: f64 = 64.0;

pub(crate) fn draw(canvas: &mut Canvas, plot: &Scatter) {
    let palette = canvas.palette;
    let (muted, font) = (Font::new(11.5, palette.muted), Font::new(12.0, palette.text));
    let name_room = font.widest(plot.spots.iter().map(|spot| spot.label.as_str())).min(canvas.width * 0.25);
    let title_y = legend::draw(canvas, plot.diagonal.map(|name| (Key::Dashes, name)).as_slice()) - 14.0;
    let top = title_y + 20.0;
    let right = canvas.width - name_room - 18.0;
    let bottom = top + canvas.plot_height.unwrap_or(((right - LEFT) * 0.66).clamp(220.0, 380.0).round());

    let across = || plot.cloud.iter().map(|&(x, _)| x).chain(plot.spots.iter().map(|spot| spot.x));
    let bounds = || {
        plot.spots.iter().flat_map(|spot| {
            let interval = spot.figure.interval.as_ref();
            [spot.figure.value, interval.map(|own| own.low), interval.map(|own| own.high)]
        })
    };
    let upward = || plot.cloud.iter().map(|&(_, y)| y).chain(bounds().flatten().map(|value| value.get()));
    let (x, y) = if plot.diagonal.is_some() {
        let axis = |from, to| Axis::spanning(across().chain(upward()), Units::Plain, from, to);
        (axis(LEFT, right), axis(bottom, top))
    } else {
        (Axis::spanning(across(), Units::Plain, LEFT, right), Axis::spanning(upward(), plot.y_units, bottom, top))
    };
    canvas.text((0.0, title_y), plot.axes.y, muted);
    y.draw_upward(canvas, LEFT, right);
    x.draw_across_titled(canvas, top, bottom, plot.axes.x);

    for &(across, up) in plot.cloud.iter().filter(|(across, up)| across.abs().max(up.abs()) < 1e100) {
        canvas.speck((x.at(across), y.at(up)), if plot.cloud.len() > 100 { palette.soft_blue } else { palette.blue });
    }
    if plot.diagonal.is_some() {
        canvas.dashes([(LEFT, bottom), (right, top)], palette.muted, 1.0);
    }
    if let Some(figure) = &plot.of_cloud {
        canvas.mark([(LEFT, top), (right, bottom)], "All of them".to_owned(), figure);
    }
    let heights: Vec<f64> =
        plot.spots.iter().map(|spot| y.at(spot.figure.value.map_or(0.0, |value| value.get()))).collect();
    // Whether a spot's bar would run through a label at this height.
    let bar_reaches = |spot: &Spot, height: f64| {
        spot.figure
            .interval
            .as_ref()
            .is_some_and(|bar| (y.at(bar.high.get()) - 7.0..y.at(bar.low.get()) + 7.0).contains(&height))
    };
    for ((spot, &height), label_y) in plot.spots.iter().zip(&heights).zip(apart(&heights, bottom)) {
        let here = x.at(spot.x);
        if let Some(interval) = &spot.figure.interval {
            canvas.line([(here, y.at(interval.low.get())), (here, y.at(interval.high.get()))], palette.soft_blue, 2.5);
        }
        let label = font.fit(&spot.label, name_room);
        let reach = font.width(&label) + 14.0;
        let is_crossed = |from: f64, to: f64| {
            plot.spots
                .iter()
                .any(|other| (from..to).contains(&x.at(other.x)) && other.x != spot.x && bar_reaches(other, label_y))
        };
        let goes_left = is_crossed(here, here + reach) && here - reach > LEFT && !is_crossed(here - reach, here);
        let (side, font) = if goes_left { (-1.0, font.right()) } else { (1.0, font) };
        canvas.line([(here, height), (here + 9.0 * side, label_y)], palette.muted, 0.5);
        canvas.estimate((here, height), 4.5, &spot.figure);
        canvas.text((here + 11.0 * side, label_y), &label, font);
        canvas.mark([(here - 8.0, height - 8.0), (here + 8.0, height + 8.0)], spot.label.clone(), &spot.figure);
    }
}
