//! One sheet of an Excel or OpenDocument workbook, as rows of text.

use std::io::{Cursor, Read, Seek};

use backsight_record::words::clipped;
use backsight_record::{Error, ErrorCode, Result, Zone, zone_named};
use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};
use chrono::{NaiveTime, SecondsFormat};

use crate::csv_reader::{filled, table_of};
use crate::sheets::ABOUT;
use crate::table::{MOST_COLUMNS, MOST_UNPACKED_BYTES, Row, Table};
use crate::text::{bad_file, guarded, unpacks_too_far};

pub(crate) const OLD_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";
const MOST_CELLS: usize = 100_000_000;

/// Which sheet of a workbook to read.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Pick<'a> {
    /// The only one that holds a table. Several are refused.
    #[default]
    Only,
    First,
    Named(&'a str),
}

pub(crate) struct Picked {
    pub table: Table,
    pub sheet: String,
    /// All that could be picked.
    pub sheets: Vec<String>,
}

type Book<'a> = Sheets<Cursor<&'a [u8]>>;

pub(crate) fn is_zipped_workbook(file: impl Read + Seek) -> bool {
    zip::ZipArchive::new(file).is_ok_and(|zip| {
        ["xl/workbook.xml", "xl/workbook.bin", "content.xml"].iter().any(|part| zip.index_for_name(part).is_some())
    })
}

/// By unpacking it, since the sizes that an archive states need not be true.
fn check_size(bytes: &[u8], name: &str) -> Result<()> {
    let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    if zip.decompressed_size().is_some_and(|stated| stated > u128::from(MOST_UNPACKED_BYTES)) {
        return Err(unpacks_too_far(name));
    }
    let mut room = MOST_UNPACKED_BYTES;
    for place in 0..zip.len() {
        let part = zip.by_index(place).map_err(|cause| bad_file(name, cause))?;
        let length =
            std::io::copy(&mut part.take(room + 1), &mut std::io::sink()).map_err(|cause| bad_file(name, cause))?;
        room = room.checked_sub(length).ok_or_else(|| unpacks_too_far(name))?;
    }
    Ok(())
}

fn text(value: &Data, zone: Option<Zone>) -> String {
    match value {
        // A spreadsheet keeps 15 digits, and what lies beyond them is the noise of its formulas.
        Data::Float(number) => format!("{number:.14e}")
            .parse::<f64>()
            .ok()
            .filter(|short| short.to_string().len() < 12)
            .unwrap_or(*number)
            .to_string(),
        Data::DateTime(time) => match time.as_datetime().filter(|_| !time.is_duration()) {
            Some(local) if local.time() == NaiveTime::MIN => local.date().to_string(),
            Some(local) => zone
                .and_then(|zone| local.and_local_timezone(zone).single())
                .map_or_else(|| local.to_string(), |time| time.to_utc().to_rfc3339_opts(SecondsFormat::AutoSi, true)),
            None => time.as_f64().to_string(),
        },
        other => other.to_string(),
    }
}

/// Cell by cell, so that one stray cell in a far corner costs no more than its own row.
fn rows_of(book: &mut Book, sheet: &str, name: &str, most_rows: usize, zone: Option<Zone>) -> Result<Vec<Row>> {
    let (mut rows, mut cells): (Vec<(u32, Vec<String>)>, usize) = (Vec::new(), 0);
    let mut put = |(row, column): (u32, u32), value: &Data| {
        let (text, column) = (text(value, zone), column as usize);
        if text.trim().is_empty() {
            return Ok(true);
        }
        if rows.last().is_none_or(|(last, _)| *last != row) {
            rows.push((row, Vec::new()));
        }
        let Some((_, own)) = rows.last_mut() else { return Ok(true) };
        cells += (column + 1).saturating_sub(own.len());
        if column >= MOST_COLUMNS || cells > MOST_CELLS {
            return Err(bad_file(
                name,
                format!(
                    "row {} of {sheet} is past the limit of 2,000 columns or 100,000,000 cells",
                    u64::from(row) + 1
                ),
            ));
        }
        own.resize(own.len().max(column + 1), String::new());
        own[column] = text;
        Ok(rows.len() <= most_rows)
    };
    if let Sheets::Xlsx(book) = book {
        let mut reader = book.worksheet_cells_reader(sheet).map_err(|cause| bad_file(name, cause))?;
        while let Some(cell) = reader.next_cell().map_err(|cause| bad_file(name, cause))? {
            if !put(cell.get_position(), &cell.get_value().clone().into())? {
                break;
            }
        }
    } else {
        let range = book.worksheet_range(sheet).map_err(|cause| bad_file(name, cause))?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            if !put((top + row as u32, left + column as u32), value)? {
                break;
            }
        }
    }
    // A table need not start in the first column, and a row's last cells may be blank.
    let left = rows.iter().filter_map(|(_, cells)| cells.iter().position(|cell| !cell.is_empty())).min().unwrap_or(0);
    let width = rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
    if width.saturating_mul(rows.len()) > MOST_CELLS {
        return Err(bad_file(name, format!("{sheet} is past the limit of 100,000,000 cells")));
    }
    let row = |(row, mut cells): (u32, Vec<String>)| {
        cells.resize(width, String::new());
        Row { line: row.saturating_add(1), cells: cells[left..].iter().collect(), fault: None, attached: None }
    };
    Ok(rows.into_iter().map(row).collect())
}

/// The zone that Backsight's own export wrote all its times in, whatever a row's zone or exchange.
fn stated_zone(book: &mut Book, name: &str) -> Option<Zone> {
    let about = rows_of(book, ABOUT, name, 40, None).ok()?;
    let stated = |label: &str| about.iter().find(|row| row.cell(0) == label).map(|row| row.cell(1));
    zone_named(stated("Checkpoint").and(stated("Time zone"))?).ok()
}

fn pick(bytes: &[u8], name: &str, pick: Pick, warnings: &mut Vec<String>) -> Result<Picked> {
    let unreadable = |_| {
        bad_file(name, "it is not a workbook that can be opened").hint("If it has a password, save a copy without one.")
    };
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let all: Vec<_> =
        book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).cloned().collect();
    let mut sheets = Vec::new();
    for sheet in
        all.iter().filter(|sheet| sheet.visible == SheetVisible::Visible && (sheet.name != ABOUT || all.len() == 1))
    {
        let start = rows_of(&mut book, &sheet.name, name, 40, None)?;
        sheets.extend(
            (all.len() == 1 || start.iter().filter(|row| filled(row) > 1).count() > 1).then(|| sheet.name.clone()),
        );
    }
    let listed = |names: Vec<&str>| clipped(&names.join(", "), 400);
    let sheet = match (pick, sheets.as_slice()) {
        (Pick::Named(wanted), _) => all
            .iter()
            .find(|sheet| sheet.name.trim().eq_ignore_ascii_case(wanted.trim()))
            .map(|sheet| sheet.name.clone())
            .ok_or_else(|| {
                Error::usage(format!("{name} has no sheet \"{wanted}\"."))
                    .hint(format!("Its sheets are {}.", listed(all.iter().map(|sheet| sheet.name.as_str()).collect())))
            })?,
        (_, []) => return Err(bad_file(name, "none of its sheets holds a table")),
        (Pick::First, [first, ..]) | (_, [first]) => first.clone(),
        _ => {
            let message = format!(
                "{name} has a table on several sheets: {}.",
                listed(sheets.iter().map(String::as_str).collect())
            );
            return Err(Error::new(ErrorCode::Usage, message).hint("Say which to read (--sheet NAME)."));
        }
    };
    if pick == Pick::Only && all.iter().filter(|other| other.name != ABOUT).count() > 1 {
        warnings.push(format!("{name}: read the sheet {sheet}, the only one with a table."));
    }
    let zone = all.iter().find(|sheet| sheet.name == ABOUT).and_then(|_| stated_zone(&mut book, name));
    let rows = rows_of(&mut book, &sheet, name, usize::MAX, zone)?;
    let width = rows.iter().take(100).map(filled).max().unwrap_or(1);
    Ok(Picked { table: table_of(rows, width, b',', name, warnings)?, sheet, sheets })
}

pub(crate) fn read(bytes: &[u8], name: &str, sheet: Pick, warnings: &mut Vec<String>) -> Result<Picked> {
    check_size(bytes, name)?;
    guarded(name, || pick(bytes, name, sheet, warnings))
}
