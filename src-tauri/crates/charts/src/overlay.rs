//! Several reliability curves on one square, each named where it ends.

use backsight_view::plot::{Overlay, Stretch};

use crate::axis::Axis;
use crate::canvas::{At, Canvas, Font};
use crate::legend::{self, Key};

const LEFT: f64 = 44.0;
const LABEL_PITCH: f64 = 15.0;

/// Heights as near to those wanted as a line's room between them allows, and none below `bottom`.
pub(crate) fn apart(wanted: &[f64], bottom: f64) -> Vec<f64> {
    let mut order: Vec<usize> = (0..wanted.len()).collect();
    order.sort_by(|&a, &b| wanted[a].total_cmp(&wanted[b]));
    let mut heights = wanted.to_vec();
    let mut least = f64::MIN;
    for &place in &order {
        heights[place] = heights[place].max(least);
        least = heights[place] + LABEL_PITCH;
    }
    let mut most = bottom;
    for &place in order.iter().rev() {
        heights[place] = heights[place].min(most);
        most = heights[place] - LABEL_PITCH;
    }
    heights
}

pub(crate) fn draw(canvas: &mut Canvas, plot: &Overlay) {
    let palette = canvas.palette;
    let muted = Font::new(11.5, palette.muted);
    let name_room = Font::new(12.0, palette.text)
        .widest(plot.curves.iter().map(|curve| curve.name.as_str()))
        .min(canvas.width * 0.25);
    let title_y = legend::draw(canvas, &[(Key::Dashes, "calibrated")]) - 14.0;
    let top = title_y + 20.0;
    let right = canvas.width - name_room - 22.0;
    let bottom = top + canvas.plot_height.unwrap_or(((right - LEFT) * 0.72).clamp(220.0, 400.0).round());
    let (x, y) = (Axis::whole(LEFT, right), Axis::whole(bottom, top));
    canvas.text((0.0, title_y), plot.axes.y, muted);
    y.draw_upward(canvas, LEFT, right);
    x.draw_across_titled(canvas, top, bottom, plot.axes.x);
    canvas.dashes([(LEFT, bottom), (right, top)], palette.muted, 1.0);

    let at = |bin: &Stretch| (x.at(bin.mean), y.at(bin.figure.value.map_or(0.0, |rate| rate.get())));
    let ends: Vec<At> = plot.curves.iter().map(|curve| curve.bins.last().map_or((right, bottom), at)).collect();
    let label_heights = apart(&Vec::from_iter(ends.iter().map(|&(_, y)| y)), bottom);
    let most = plot.curves.iter().flat_map(|curve| &curve.bins).map(|bin| bin.figure.n).max().unwrap_or(0).max(1);
    for (place, curve) in plot.curves.iter().enumerate() {
        let color = palette.series[place % palette.series.len()];
        canvas.line([ends[place], (right + 10.0, label_heights[place])], color, 0.25);
        canvas.line(Vec::from_iter(curve.bins.iter().map(at)), color, 1.75);
        for bin in &curve.bins {
            let (x, y) = at(bin);
            canvas.dot((x, y), 1.75 + 3.25 * (f64::from(bin.figure.n) / f64::from(most)).sqrt(), color);
            canvas.mark(
                [(x - 6.0, y - 6.0), (x + 6.0, y + 6.0)],
                format!("{}, {}", curve.name, bin.label),
                &bin.figure,
            );
        }
        let font = Font::new(12.0, color);
        canvas.text((right + 14.0, label_heights[place]), &font.fit(&curve.name, name_room), font);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn labels_that_would_collide_move_apart_and_stay_in_the_chart() {
        assert_eq!(super::apart(&[100.0, 10.0, 98.0, 12.0], 100.0), [100.0, 10.0, 85.0, 25.0]);
    }
}
