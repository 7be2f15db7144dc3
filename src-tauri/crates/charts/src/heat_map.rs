//! Skill × period, with each cell's counts, and a rule wherever the version changes.

use backsight_record::RunStatus;
use backsight_view::plot::{HeatCell, HeatMap};
use backsight_view::{Figure, Measure};

use crate::canvas::{Canvas, Font};

const PITCH: f64 = 26.0;
const WIDEST_CELL: f64 = 240.0;
/// The space at a change of version.
const BREAK: f64 = 9.0;

fn counts(cell: &HeatCell) -> String {
    format!("{}/{}", cell.figure.k.unwrap_or(0), cell.figure.n)
}

/// Every run must clear the floor, so one failure shows as plainly as many.
const FLOOR_SHADES: [(&str, f64); 3] = [("all passed", 0.9), ("not all proven", 0.5), ("a failure", 0.1)];

fn floor_shade(figure: &Figure) -> f64 {
    let worst = figure.non_passes.keys().map(|&status| if status == RunStatus::Fail { 2 } else { 1 }).max();
    FLOOR_SHADES[worst.unwrap_or(0)].1
}

pub(crate) fn draw(canvas: &mut Canvas, plot: &HeatMap) {
    let palette = canvas.palette;
    let (label_font, cell_font) = (Font::new(12.5, palette.text), Font::new(11.5, palette.text).centred());
    let heading_font = Font::new(11.5, palette.muted).centred();
    let label_room = label_font.widest(plot.rows.iter().map(String::as_str)).min(260.0);
    let left = label_room + 12.0;
    let breaks_through = |column: usize| {
        plot.columns.iter().take(column + 1).skip(1).filter(|column| column.version.is_some()).count() as f64
    };
    let columns = plot.columns.len().max(1) as f64;
    let all_breaks = BREAK * breaks_through(plot.columns.len());
    let narrowest = plot.cells.iter().map(|cell| cell_font.width(&counts(cell))).fold(30.0, f64::max) + 6.0;
    let width = ((canvas.width - left - all_breaks) / columns).clamp(narrowest, WIDEST_CELL.max(narrowest));
    let x_of = |column: usize| left + width * column as f64 + BREAK * breaks_through(column);
    let is_floor = plot.cells.iter().any(|cell| matches!(cell.figure.rows.measure, Measure::Floor(_)));
    if is_floor {
        floor_legend(canvas)
    } else {
        legend(canvas, &plot.rate_name)
    }
    let right = left + width * columns + all_breaks;
    canvas.width = canvas.width.max(right - 0.5);

    let has_versions = plot.columns.iter().any(|column| column.version.is_some());
    let top = if has_versions { 66.0 } else { 46.0 };
    let bottom = top + PITCH * plot.rows.len() as f64;
    let heading_room = heading_font.widest(plot.columns.iter().map(|column| column.label.as_str()));
    let heading_every = ((heading_room.min(90.0) + 2.0) / width).ceil().max(1.0) as usize;
    for (place, column) in plot.columns.iter().enumerate() {
        let x = x_of(place);
        if place % heading_every == 0 {
            canvas.text(
                (x + width / 2.0, top - 11.0),
                &heading_font.fit(&column.label, width * heading_every as f64 - 2.0),
                heading_font,
            );
        }
        if let Some(version) = &column.version {
            let next = plot.columns.iter().enumerate().skip(place + 1).find(|(_, column)| column.version.is_some());
            let font = Font::new(11.5, palette.text).bold(true);
            let rule = x - BREAK / 2.0;
            canvas.line([(rule, top - 38.0), (rule, if place == 0 { top - 4.0 } else { bottom })], palette.muted, 1.0);
            canvas.text(
                (x + 2.0, top - 30.0),
                &font.fit(version, next.map_or(right, |(next, _)| x_of(next) - BREAK) - x),
                font,
            );
        }
    }

    let mut cells: Vec<&HeatCell> = plot.cells.iter().collect();
    cells.sort_by_key(|cell| (cell.row, cell.column));
    let mut cells = cells.into_iter().peekable();
    for (row, skill) in plot.rows.iter().enumerate() {
        let y = top + PITCH * row as f64;
        canvas.text((0.0, y + PITCH / 2.0), &label_font.fit(skill, label_room), label_font);
        for (place, column) in plot.columns.iter().enumerate() {
            let x = x_of(place);
            let middle = (x + width / 2.0, y + PITCH / 2.0);
            let corners = [(x + 1.0, y + 1.0), (x + width - 1.0, y + PITCH - 1.0)];
            let cell = cells.next_if(|cell| (cell.row, cell.column) == (row, place));
            // A cell with no rows has no colour, so that it cannot be read as a rate.
            if let Some(cell) = cell
                && let Some(rate) = cell.figure.value
            {
                canvas.block(corners, palette.heat(if is_floor { floor_shade(&cell.figure) } else { rate.get() }));
                canvas.text(middle, &counts(cell), cell_font);
            } else {
                canvas.text(middle, "–", heading_font);
            }
            if let Some(cell) = cell {
                let system = if has_versions { format!(", {}", cell.figure.system) } else { String::new() };
                canvas.mark(corners, format!("{skill}, {}{system}", column.label), &cell.figure);
            }
        }
    }
    canvas.height = bottom + 4.0;
}

fn legend(canvas: &mut Canvas, rate_name: &str) {
    let font = Font::new(11.5, canvas.palette.muted);
    let (steps, step) = (20u8, 6.0);
    let start = canvas.width - 40.0 - f64::from(steps) * step;
    for place in 0..steps {
        let x = start + f64::from(place) * step;
        canvas.block([(x, 3.0), (x + step + 0.5, 13.0)], canvas.palette.heat(f64::from(place) / f64::from(steps - 1)));
    }
    canvas.text((start - 6.0, 8.0), &format!("{}: 0%", rate_name.to_lowercase()), font.right());
    canvas.text((canvas.width - 33.0, 8.0), "100%", font);
}

fn floor_legend(canvas: &mut Canvas) {
    let font = Font::new(11.5, canvas.palette.muted);
    let mut right = canvas.width;
    for (label, shade) in FLOOR_SHADES.into_iter().rev() {
        let left = right - font.width(label) - 4.0;
        canvas.text((left, 8.0), label, font);
        canvas.block([(left - 20.0, 3.0), (left - 6.0, 13.0)], canvas.palette.heat(shade));
        right = left - 32.0;
    }
}
