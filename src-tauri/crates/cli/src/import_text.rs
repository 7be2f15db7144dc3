//! What a dry run shows: how rows would be read, and how they would count.

use backsight_api::words::{clipped, count};
use backsight_api::{Figure, FileReading, ImportOption, Preview, flag_of};

use crate::text::aligned;

/// The roles that nobody gave, as flags to check and to keep in a script.
pub fn supplied(reading: &FileReading) -> Option<String> {
    if reading.supplied.is_empty() {
        return None;
    }
    let flags = |options: &[ImportOption]| options.iter().map(flag_of).collect::<Vec<_>>().join(" ");
    let source = if reading.remembered {
        "remembered from the last file with these columns"
    } else {
        "proposed from its headings and values"
    };
    let mut said = format!("{}: read with the roles {source}: {}.", reading.file, flags(&reading.supplied));
    if !reading.not_carried.is_empty() {
        said += &format!(" Not carried over: {}.", flags(&reading.not_carried));
    }
    Some(said)
}

/// The columns that have a role, or a problem.
pub fn preview(preview: &Preview) -> Vec<String> {
    let is_shown = |place: &usize| {
        !preview.columns[*place].roles.is_empty() || preview.rows.iter().any(|row| row.cells[*place].problem.is_some())
    };
    let (shown, kept): (Vec<usize>, Vec<usize>) = (0..preview.columns.len()).partition(is_shown);
    let line = |label: &str, of: &dyn Fn(usize) -> String| {
        std::iter::once(label.to_owned()).chain(shown.iter().map(|&place| of(place))).collect::<Vec<_>>()
    };
    let headings = [
        line("column", &|place| clipped(&preview.columns[place].name, 32)),
        line("role", &|place| preview.columns[place].roles.join(", ")),
    ];
    let rows = preview.rows.iter().map(|row| {
        let cell = |place: usize| match &row.cells[place] {
            cell if cell.problem.is_some() => format!("✗ {}", clipped(&cell.text, 30)),
            cell => clipped(cell.read.as_ref().unwrap_or(&cell.text), 32),
        };
        line(&format!("{}line {}", if row.bad { "✗ " } else { "" }, row.line), &cell)
    });
    let kept: Vec<&str> = kept.iter().map(|&place| preview.columns[place].name.as_str()).collect();
    let mut lines = vec![format!("{} is read as {}:", preview.file, preview.table)];
    lines.extend(aligned(headings.into_iter().chain(rows)));
    if !kept.is_empty() {
        lines.push(format!("  With no role: {}.", clipped(&kept.join(", "), 400)));
    }
    lines
}

pub fn counts(figures: &[Figure]) -> Vec<String> {
    let line = |figure: &Figure| {
        vec![figure.system.clone(), format!("would have {}: {}", count(figure.total), figure.parts_in_words())]
    };
    aligned(figures.iter().map(line))
}
