//! Delimited text as people save it: any common separator, a title above the header, blank rows.

use std::collections::{BTreeMap, HashSet};

use backsight_record::words::{counted, to_u32};
use backsight_record::{Problem, Result};
use csv::StringRecord;

use crate::Role;
use crate::cells::is_absent;
use crate::known::vendor_header;
use crate::table::{Column, MOST_COLUMNS, MOST_ROW_BYTES, Row, Table};
use crate::text::bad_file;

const SEPARATORS: [u8; 4] = [b'|', b',', b';', b'\t'];

pub(crate) fn read(text: &str, name: &str, warnings: &mut Vec<String>) -> Result<Table> {
    let (separator, width) = sniff(text);
    let mut rows = records(text, separator, name)?;
    drop_comments(&mut rows, width, name, warnings);
    table_of(rows, width, separator, name, warnings)
}

/// A row that is as wide as the table may start with `#`, as `#12` does. It is a comment only in a file that has others,
/// and where most rows do not start so.
fn drop_comments(rows: &mut Vec<Row>, width: usize, name: &str, warnings: &mut Vec<String>) {
    let is_marked = |row: &Row| row.cell(0).starts_with('#');
    let is_prose = |row: &Row| is_marked(row) && row.cells.len() != width;
    if !rows.iter().any(is_prose) {
        return;
    }
    let wide = || rows.iter().filter(|row| !is_prose(row));
    let are_few_marked = wide().filter(|row| is_marked(row)).count() * 2 < wide().count().saturating_sub(1);
    let before = rows.len();
    let header = rows.iter().find(|row| names_main_roles(row)).map(|row| row.line);
    let is_comment =
        |row: &Row| if are_few_marked { is_marked(row) } else { is_prose(row) && row.cell(0).starts_with("# ") };
    rows.retain(|row| !is_comment(row) || (Some(row.line) == header && !is_prose(row)));
    if rows.len() < before {
        warnings.push(format!("{name}: passed over {} starting with #.", counted(to_u32(before - rows.len()), "line")));
    }
}

/// Takes out a row of units below the header, and writes those that scale a number into its column's cells.
fn apply_units(rows: &mut Vec<Row>, name: &str, warnings: &mut Vec<String>) {
    const UNITS: [&str; 20] = [
        "%", "percent", "pct", "bp", "bps", "fraction", "$", "€", "£", "usd", "eur", "gbp", "ms", "s", "sec", "days",
        "mm", "utc", "0-1", "0/1",
    ];
    let Some(first) = rows.first() else { return };
    let units: Vec<String> =
        first.cells.iter().map(|cell| cell.trim().trim_matches(['(', ')', '[', ']']).to_lowercase()).collect();
    let is_unit = |unit: &String| UNITS.contains(&unit.as_str());
    // A currency or a letter may be a value, where other rows hold it too.
    let is_value_below = |place: usize| rows[1..].iter().take(100).any(|row| row.cell(place) == first.cell(place));
    let fits = |(place, unit): (usize, &String)| is_absent(unit) || (is_unit(unit) && !is_value_below(place));
    // A dash alone among blanks says that a column has no unit.
    let is_bare_dash = units.len() > 2 && units.concat() == "-";
    if rows.len() < 2 || !(is_bare_dash || units.iter().any(is_unit)) || !units.iter().enumerate().all(fits) {
        return;
    }
    warnings.push(format!("{name}: line {} gives the columns' units.", rows.remove(0).line));
    let with_unit = |(place, cell): (usize, &str)| {
        let is_bare = cell.trim_end().ends_with(|last: char| last.is_ascii_digit());
        match units.get(place).map(String::as_str) {
            Some("%" | "percent" | "pct") if is_bare => format!("{}%", cell.trim()),
            Some("bp" | "bps") if is_bare => format!("{} bps", cell.trim()),
            _ => cell.to_owned(),
        }
    };
    for row in rows {
        row.cells = row.cells.iter().enumerate().map(with_unit).collect();
    }
}

/// Finds the header among rows that are mostly `width` cells wide, and what is below it.
pub(crate) fn table_of(
    mut rows: Vec<Row>,
    width: usize,
    separator: u8,
    name: &str,
    warnings: &mut Vec<String>,
) -> Result<Table> {
    vendor_header(&mut rows);
    // A spreadsheet saves its empty columns too.
    let width = width.min(rows.iter().take(100).map(filled).max().unwrap_or(1));
    let first = |test: &dyn Fn(&Row) -> bool| {
        let is_remark = |row: &Row| row.cell(0).starts_with("# ") || row.cell(0).starts_with("sep=");
        rows.iter().take(30).position(|row| !is_remark(row) && test(row))
    };
    let is_wide = |row: &Row| filled(row) >= width.min(2) && filled(row) * 2 > width;
    let above = first(&names_main_roles).or_else(|| first(&is_wide)).unwrap_or(0);
    let titles = rows.drain(..above).filter(|row| !row.cell(0).starts_with("sep=")).count();
    if rows.is_empty() {
        return Err(bad_file(name, "it has no header row"));
    }
    let header = rows.remove(0);
    if titles > 0 {
        let lines = counted(to_u32(titles), "line");
        warnings.push(format!("{name}: the header is on line {}, below {lines} of title.", header.line));
    }
    // Files joined end to end repeat their header.
    rows.retain(|row| row.cells != header.cells);
    apply_units(&mut rows, name, warnings);
    drop_totals(&mut rows, name, warnings);
    let columns = columns(&header, name)?;
    mark_misshapen(&mut rows, &header, separator, name);
    let mut table = Table { file: name.into(), columns, rows, semicolons: separator == b';', ..Table::default() };
    if header.cell(0).is_empty()
        && table.values(0).next().is_some()
        && table.values(0).all(|cell| cell.parse::<u32>().is_ok())
    {
        // A row's position is never part of what it is.
        warnings.push(format!("{name}: the unnamed first column holds row numbers, and was not kept."));
        table.keep_columns(|place, _| place > 0);
    }
    Ok(table)
}

/// A row must reach the header's last name, and be blank beyond the header's end.
fn mark_misshapen(rows: &mut [Row], header: &Row, separator: u8, name: &str) {
    let width = header.cells.len();
    let named = (0..width).rfind(|&place| !header.cell(place).is_empty()).map_or(0, |last| last + 1);
    for row in rows {
        if row.cells.len() < named || (width..row.cells.len()).any(|place| !row.cell(place).is_empty()) {
            row.fault = Some(Box::new(Problem {
                file: name.to_owned(),
                line: row.line,
                column: String::new(),
                value: row.cells.iter().collect::<Vec<_>>().join(&char::from(separator).to_string()),
                expected: format!("{} as in the header, not {}", counted(to_u32(named), "cell"), row.cells.len()),
            }));
        }
    }
}

/// How many of its cells are not blank.
pub(crate) fn filled(row: &Row) -> usize {
    row.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// Such a row is the header, however wide the rows around it are.
fn names_main_roles(row: &Row) -> bool {
    let main = [Role::Question, Role::Probability, Role::Direction, Role::Outcome, Role::Case, Role::Verdict];
    main.into_iter().filter(|&role| row.cells.iter().any(|cell| Role::named_by(cell) == Some(role))).count() > 1
}

/// The place of the row's first cell that is not blank, if it reads like `Total`, `Total (12)` or `Average:`.
fn total_label(row: &Row) -> Option<usize> {
    let place = row.cells.iter().position(|cell| !cell.trim().is_empty())?;
    let label = row.cell(place).split('(').next()?.trim_end_matches([':', ' ']);
    let words = ["total", "totals", "grand total", "subtotal", "sum", "average"];
    words.iter().any(|word| label.eq_ignore_ascii_case(word)).then_some(place)
}

/// Drops the rows of totals at the foot of a table, and any notes below them.
fn drop_totals(rows: &mut Vec<Row>, name: &str, warnings: &mut Vec<String>) {
    let foot = rows.iter().rposition(|row| filled(row) > 1 && total_label(row).is_none()).map_or(0, |last| last + 1);
    // A word that rows above hold too is a value, as "total" is among kinds of bet.
    let is_total = |row: &Row| {
        total_label(row).is_some_and(|place| rows[..foot].iter().all(|above| above.cell(place) != row.cell(place)))
    };
    let Some(first) = rows[foot..].iter().position(is_total) else { return };
    for row in rows.drain(foot + first..) {
        let what = if total_label(&row).is_some() { "a row of totals" } else { "a note below the totals" };
        warnings.push(format!("{name}: line {} is {what}, and was not read.", row.line));
    }
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

fn is_blank(cells: &StringRecord) -> bool {
    cells.iter().all(|cell| cell.trim().is_empty())
}

/// The separator that splits the largest share of the first rows alike, and into how many cells.
fn sniff(text: &str) -> (u8, usize) {
    let judge = |separator: u8| {
        let mut reader = reader(text, separator);
        let mut widths: BTreeMap<usize, usize> = BTreeMap::new();
        for cells in reader.records().take(100).flatten().filter(|cells| !is_blank(cells)) {
            // A comment says nothing of the table's width.
            if cells.len() > 1 || !cells.as_slice().starts_with('#') {
                *widths.entry(cells.len()).or_default() += 1;
            }
        }
        let all: usize = widths.values().sum();
        let (rows, width) = widths.into_iter().map(|(width, rows)| (rows, width)).max().unwrap_or((0, 1));
        (width > 1, rows * 1000 / all.max(1), width, separator)
    };
    match SEPARATORS.into_iter().map(judge).max_by_key(|&(splits, share, width, _)| (splits, share, width)) {
        Some((true, _, width, separator)) => (separator, width),
        _ => (b',', 1),
    }
}

fn records(text: &str, separator: u8, name: &str) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut reader = reader(text, separator);
    let mut cells = StringRecord::new();
    loop {
        let start = reader.position().clone();
        if !reader.read_record(&mut cells).map_err(|cause| bad_file(name, cause))? {
            return Ok(rows);
        }
        let raw = text.as_bytes().get(start.byte() as usize..reader.position().byte() as usize).unwrap_or_default();
        // The reader's position is before any empty lines that it skips.
        let line = to_u32(start.line() as usize + raw.iter().take_while(|&&byte| byte == b'\n').count());
        // A stray quote would otherwise swallow the rows below it into one cell.
        if raw.contains(&b'"') && cells.as_slice().contains('\n') && !quotes_close(raw, separator) {
            return Err(bad_file(name, format!("a quote on line {line} is never closed")));
        }
        check_row_size(raw.len(), cells.len(), line, name)?;
        if !is_blank(&cells) {
            rows.push(Row { line, cells: (&cells).into(), fault: None, attached: None });
        }
    }
}

pub(crate) fn check_row_size(bytes: usize, cells: usize, line: u32, name: &str) -> Result<()> {
    if bytes > MOST_ROW_BYTES || cells > MOST_COLUMNS {
        return Err(bad_file(name, format!("line {line} is past the limit of 1 MiB or 2,000 columns in a row")));
    }
    Ok(())
}

/// Whether every cell that opens with a quote also ends with one.
fn quotes_close(raw: &[u8], separator: u8) -> bool {
    let ends_cell = |byte: u8| byte == separator || byte == b'\n';
    let (mut quoted, mut at_start) = (false, true);
    let mut bytes = raw.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        if byte == b'"' && !quoted {
            quoted = at_start;
        } else if byte == b'"' && bytes.next_if_eq(&b'"').is_none() {
            if bytes.peek().is_some_and(|&next| !ends_cell(next)) {
                return false;
            }
            quoted = false;
        }
        at_start = ends_cell(byte);
    }
    !quoted
}

fn columns(header: &Row, name: &str) -> Result<Vec<Column>> {
    let mut seen = HashSet::new();
    let column = |place: usize| {
        let heading = match header.cell(place) {
            "" => format!("column_{}", place + 1),
            heading => heading.to_owned(),
        };
        if !seen.insert(heading.clone()) {
            return Err(bad_file(name, format!("line {} names two columns \"{heading}\"", header.line))
                .hint("The first row must name each column once."));
        }
        Ok(Column::plain(&heading))
    };
    (0..header.cells.len()).map(column).collect()
}
