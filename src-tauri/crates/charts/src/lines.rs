//! Lines over days or over shares, with a band and a dashed reference.

use backsight_view::plot::{Lines, Units};
use chrono::{Datelike, NaiveDate};

use crate::axis::Axis;
use crate::canvas::{At, Canvas, Font};
use crate::legend::{self, Key};

const LEFT: f64 = 60.0;

pub(crate) fn draw(canvas: &mut Canvas, plot: &Lines) {
    let palette = canvas.palette;
    let band = plot.band.as_ref().filter(|(_, band)| !band.is_empty());
    let unit = match plot.units {
        Units::BasisPoints => ", bps",
        Units::Points => ", points",
        Units::Share | Units::Plain => "",
    };
    let names: Vec<String> = plot.lines.iter().map(|line| format!("{}{unit}", line.name)).collect();
    let mut entries: Vec<(Key, &str)> =
        [Key::Line, Key::SecondLine].into_iter().zip(names.iter().map(String::as_str)).collect();
    if let Some(&(name, _)) = band {
        entries.push((Key::Band, name));
    }
    if let Some((name, ..)) = plot.reference {
        entries.push((Key::Dashes, name));
    }
    let top = legend::draw(canvas, &entries) + 8.0;
    let right = canvas.width - 18.0;
    let bottom = top + canvas.plot_height.unwrap_or(230.0);

    let points = || plot.lines.iter().flat_map(|line| &line.points);
    let edges = band.into_iter().flat_map(|(_, band)| band).flat_map(|&(_, low, high)| [low, high]);
    let heights =
        points().map(|&(_, y)| y).chain(edges).chain(plot.reference.into_iter().flat_map(|(_, from, to)| [from, to]));
    let y = Axis::spanning(heights, plot.units, bottom, top);
    let (first, last) = points().fold((f64::MAX, f64::MIN), |(first, last), &(x, _)| (x.min(first), x.max(last)));
    let x = if plot.share_axis.is_some() { Axis::whole(LEFT, right) } else { Axis::between(first, last, LEFT, right) };
    y.draw_upward(canvas, LEFT, right);
    match plot.share_axis {
        Some(title) => x.draw_across_titled(canvas, top, bottom, title),
        None => draw_days(canvas, &x, (first, last), bottom),
    }

    let at = |(across, up): At| (x.at(across), y.at(up));
    match band.map(|(_, band)| band.as_slice()) {
        Some(&[(across, low, high)]) => canvas.line([at((across, low)), at((across, high))], palette.band, 10.0),
        Some(band) => canvas.area(outline(band).map(at).collect::<Vec<_>>(), palette.band),
        None => {}
    }
    if let Some((_, from, to)) = plot.reference {
        canvas.dashes([(LEFT, y.at(from)), (right, y.at(to))], palette.muted, 1.0);
    }
    for (line, (color, width)) in plot.lines.iter().zip([(palette.blue, 2.25), (palette.amber, 1.25)]).rev() {
        canvas.line(line.points.iter().copied().map(at).collect::<Vec<_>>(), color, width);
    }
    for (place, spot) in plot.spots.iter().enumerate() {
        let here = x.at(spot.x);
        let towards = |other: Option<usize>, edge: f64| {
            other.and_then(|other| plot.spots.get(other)).map_or(edge, |other| x.at(other.x).midpoint(here))
        };
        if plot.share_axis.is_some()
            && let Some(value) = spot.figure.value
        {
            canvas.estimate((here, y.at(value.get())), 3.5, &spot.figure);
        }
        canvas.mark(
            [(towards(place.checked_sub(1), here - 10.0), top), (towards(Some(place + 1), here + 10.0), bottom)],
            spot.label.clone(),
            &spot.figure,
        );
    }
}

/// A band's corners: along its lower edge, and back along its upper one.
pub(crate) fn outline(band: &[(f64, f64, f64)]) -> impl Iterator<Item = At> {
    let lower = band.iter().map(|&(x, low, _)| (x, low));
    let upper = band.iter().rev().map(|&(x, _, high)| (x, high));
    lower.chain(upper)
}

/// Labels the starts of years or months where there are enough of them, and else evenly spaced days.
fn draw_days(canvas: &mut Canvas, axis: &Axis, (first, last): At, bottom: f64) {
    let font = Font::new(11.5, canvas.palette.muted).centred();
    let days: Vec<NaiveDate> = (first as i32..=last as i32).filter_map(NaiveDate::from_num_days_from_ce_opt).collect();
    let years: Vec<NaiveDate> = days.iter().copied().filter(|day| day.ordinal() == 1).collect();
    let months: Vec<NaiveDate> = days.iter().copied().filter(|day| day.day() == 1).collect();
    let (ticks, length) = if years.len() >= 3 {
        (years, "YYYY".len())
    } else if months.len() >= 3 {
        (months, "YYYY-MM".len())
    } else {
        (days, "YYYY-MM-DD".len())
    };
    let every = (ticks.len() as f64 * (length as f64 * 7.5 + 28.0) / (axis.to - axis.from)).ceil().max(1.0) as usize;
    for day in ticks.into_iter().step_by(every) {
        let x = axis.at(f64::from(day.num_days_from_ce()));
        let label: String = day.to_string().chars().take(length).collect();
        canvas.line([(x, bottom), (x, bottom + 4.0)], canvas.palette.muted, 1.0);
        canvas.text((x.min(canvas.width - font.width(&label) / 2.0), bottom + 14.0), &label, font);
    }
    canvas.height = bottom + 24.0;
}
