use backsight_view::plot::Intervals;

use crate::canvas::{Canvas, Font};

/// Each differs in shape, so that none is told by colour alone.
#[derive(Clone, Copy)]
pub(crate) enum Key {
    Dot,
    Triangle,
    Line,
    SecondLine,
    Dashes,
    Band,
}

/// Draws the legend at the top right, on more lines if need be, and returns where it ends.
pub(crate) fn draw(canvas: &mut Canvas, entries: &[(Key, &str)]) -> f64 {
    let palette = canvas.palette;
    let font = Font::new(11.5, palette.muted);
    let room = |(_, label): &(Key, &str)| 24.0 + font.width(label) + 8.0;
    let mut x = (canvas.width - entries.iter().map(room).sum::<f64>()).max(0.0);
    let mut y = 8.0;
    for entry @ (key, label) in entries {
        if x + room(entry) > canvas.width + 1.0 {
            (x, y) = (0.0, y + 18.0);
        }
        let stroke = [(x, y), (x + 18.0, y)];
        match key {
            Key::Dot => {
                canvas.line(stroke, palette.soft_blue, 2.5);
                canvas.dot((x + 9.0, y), 3.5, palette.blue);
            }
            Key::Triangle => canvas.triangle((x + 13.0, y), 4.5, palette.amber),
            Key::Line => canvas.line(stroke, palette.blue, 2.25),
            Key::SecondLine => canvas.line(stroke, palette.amber, 1.25),
            Key::Dashes => canvas.dashes(stroke, palette.muted, 1.0),
            Key::Band => canvas.block([(x + 2.0, y - 5.0), (x + 18.0, y + 5.0)], palette.band),
        }
        canvas.text((x + 24.0, y), label, font);
        x += room(entry);
    }
    y + 14.0
}

pub(crate) fn draw_for_rates(canvas: &mut Canvas, plot: &Intervals) -> f64 {
    let rate = format!("{}, 95% interval", plot.rate_name);
    let mut entries = vec![(Key::Dot, rate.as_str())];
    if let Some(name) = plot.baseline_name {
        entries.push((Key::Triangle, name));
    }
    if plot.coin {
        entries.push((Key::Dashes, "coin"));
    }
    draw(canvas, &entries)
}
