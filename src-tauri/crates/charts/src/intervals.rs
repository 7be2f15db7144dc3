//! A row for each slice: its counts, its rate with the interval, its baseline and its finding.

use backsight_record::Basis;
use backsight_view::Finding;
use backsight_view::plot::Intervals;

use crate::axis::Axis;
use crate::canvas::{Canvas, Font};
use crate::legend;

pub(crate) fn draw(canvas: &mut Canvas, plot: &Intervals) {
    canvas.width = canvas.width.max(620.0);
    let palette = canvas.palette;
    let font = Font::new(12.5, palette.text);
    let top = legend::draw_for_rates(canvas, plot) + 2.0;
    let usual = if plot.points.len() > 8 { 28.0 } else { 36.0 };
    let pitch = canvas.plot_height.map_or(usual, |height| (height / plot.points.len() as f64).max(18.0));
    let bottom = top + pitch * plot.points.len() as f64;
    let has_findings = plot.points.iter().any(|point| point.figure.claim.finding != Finding::Descriptive);

    let label_room =
        font.bold(true).widest(plot.points.iter().map(|point| point.label.as_str())).min(canvas.width * 0.28);
    let counts_right =
        label_room + 16.0 + font.widest(plot.points.iter().map(|point| point.figure.display.counts.as_str()));
    let value_right = canvas.width - if has_findings { 136.0 } else { 4.0 };
    let axis = Axis::around(
        &plot.points,
        plot.coin,
        counts_right + 32.0,
        value_right - font.widest(plot.points.iter().map(|point| point.figure.display.value.as_str())).max(56.0) - 24.0,
    );
    axis.draw_across(canvas, top, bottom, bottom + 12.0);
    if plot.coin {
        canvas.dashes([(axis.at(0.5), top), (axis.at(0.5), bottom)], palette.muted, 1.0);
    }

    for (place, point) in plot.points.iter().enumerate() {
        let figure = &point.figure;
        let y = top + pitch * (place as f64 + 0.5);
        let label_font = font.bold(point.overall);
        canvas.text((0.0, y), &label_font.fit(&point.label, label_room), label_font);
        canvas.text(
            (counts_right, y),
            &figure.display.counts,
            Font::new(12.5, if figure.basis == Basis::Reported { palette.text } else { palette.blue }).right(),
        );
        canvas.mark([(0.0, y - pitch / 2.0), (canvas.width, y + pitch / 2.0)], point.label.clone(), figure);
        if let Some(interval) = &figure.interval {
            canvas.line([(axis.at(interval.low.get()), y), (axis.at(interval.high.get()), y)], palette.soft_blue, 3.0);
        }
        let Some(value) = figure.value else {
            canvas.text((value_right, y), &figure.display.value, Font::new(12.5, palette.muted).right());
            continue;
        };
        canvas.estimate((axis.at(value.get()), y), 4.75, figure);
        if let Some(baseline) = &point.baseline
            && let Some(share) = baseline.value
        {
            let x = axis.at(share.get());
            canvas.triangle((x, y + 10.0), 4.25, palette.amber);
            canvas.mark(
                [(x - 7.0, y + 5.0), (x + 7.0, y + 15.0)],
                format!("{}, {}", point.label, plot.baseline_name.unwrap_or("baseline")),
                baseline,
            );
        }
        canvas.text((value_right, y), &figure.display.value, font.right());
        if has_findings {
            finding(canvas, (value_right + 20.0, y), figure.claim.finding);
        }
    }
    canvas.height = bottom + 22.0;
}

fn finding(canvas: &mut Canvas, (x, y): (f64, f64), finding: Finding) {
    let palette = canvas.palette;
    let color = match finding {
        Finding::Better => {
            canvas.line([(x - 4.0, y), (x - 1.0, y + 3.5), (x + 4.5, y - 3.5)], palette.blue, 1.75);
            palette.blue
        }
        Finding::Worse => {
            canvas.line([(x - 3.5, y - 3.5), (x + 3.5, y + 3.5)], palette.amber, 1.75);
            canvas.line([(x - 3.5, y + 3.5), (x + 3.5, y - 3.5)], palette.amber, 1.75);
            palette.amber
        }
        Finding::NotEstablished | Finding::Descriptive => {
            canvas.dot((x, y), 4.25, palette.muted);
            canvas.dot((x, y), 1.75, palette.card);
            palette.muted
        }
    };
    canvas.text((x + 10.0, y), finding.label(), Font::new(12.5, color));
}
