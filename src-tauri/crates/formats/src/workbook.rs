//! One sheet of an Excel or OpenDocument workbook, as rows of text.

use std::io::{Cursor, Read, Seek};

use backsight_record::words::clipped;
use backsight_record::{Doubt, Error, ImportOption, ImportQuestion, Result, Zone, zone_named};
use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Sheets};

use crate::Source;
use crate::csv_reader::{filled, table_of};
use crate::sheet_cells::{Grid, Workbook};
use crate::sheets::ABOUT;
use crate::table::{MOST_UNPACKED_BYTES, Row, Table};
use crate::text::{bad_file, guarded, unpacks_too_far};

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

fn first_rows(book: &mut Workbook, sheet: &str, name: &str) -> Result<Vec<Row>> {
    Grid::of(book, sheet, name, 40, None)?.into_rows(sheet, name)
}

fn holds_a_table(book: &mut Workbook, sheet: &str, name: &str) -> Result<bool> {
    Ok(first_rows(book, sheet, name)?.iter().filter(|row| filled(row) > 1).count() > 1)
}

/// A program that writes formulas cannot work them out. It stores no result or a 0, and asks whoever opens the file to.
fn is_left_to_calculate(bytes: &[u8]) -> bool {
    let mut text = String::new();
    let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(bytes)) else { return false };
    zip.by_name("xl/workbook.xml").is_ok_and(|mut part| part.read_to_string(&mut text).is_ok())
        && text.contains("fullCalcOnLoad=")
}

/// The row of the first formula, if none has a result.
fn first_uncalculated(book: &mut Workbook, sheet: &str, zero_is_none: bool) -> Option<u32> {
    let Sheets::Xlsx(book) = book else { return None };
    let mut reader = book.worksheet_cells_reader(sheet).ok()?;
    let mut first = None;
    while let Some(cell) = reader.next_cell_with_formula().ok()? {
        if cell.formula.is_none() {
            continue;
        }
        if !(cell.value == DataRef::Empty || (zero_is_none && cell.value == DataRef::Float(0.0))) {
            return None;
        }
        first = first.or(Some(cell.pos.0.saturating_add(1)));
    }
    first
}

fn merged_regions(book: &mut Workbook, sheet: &str) -> Vec<Dimensions> {
    match book {
        Sheets::Xlsx(book) => book.merge_cells_by_sheet_name(sheet).unwrap_or_default(),
        Sheets::Xls(book) => book.merge_cells_by_sheet_name(sheet).unwrap_or_default(),
        _ => Vec::new(),
    }
}

/// The zone that Backsight's own export wrote all its times in, whatever a row's zone or exchange.
fn stated_zone(book: &mut Workbook, name: &str) -> Option<Zone> {
    let about = first_rows(book, ABOUT, name).ok()?;
    let stated = |label: &str| about.iter().find(|row| row.cell(0) == label).map(|row| row.cell(1));
    zone_named(stated("Checkpoint").and(stated("Time zone"))?).ok()
}

fn read_sheet(bytes: &[u8], name: &str, wanted: Option<&str>, source: &mut Source) -> Result<()> {
    let unreadable = |_| {
        bad_file(name, "it is not a workbook that can be opened").hint("If it has a password, save a copy without one.")
    };
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let all: Vec<_> =
        book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).cloned().collect();
    for sheet in all.iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        if all.len() == 1 || (sheet.name != ABOUT && holds_a_table(&mut book, &sheet.name, name)?) {
            source.sheets.push(sheet.name.clone());
        }
    }
    let names: Vec<&str> = all.iter().map(|sheet| sheet.name.as_str()).collect();
    let sheet = match (wanted, source.sheets.as_slice()) {
        (Some(wanted), _) => names
            .iter()
            .find(|sheet| sheet.trim().eq_ignore_ascii_case(wanted.trim()))
            .map(|&sheet| sheet.to_owned())
            .ok_or_else(|| {
                Error::usage(format!("{name} has no sheet \"{wanted}\"."))
                    .hint(format!("Its sheets are {}.", clipped(&names.join(", "), 400)))
            })?,
        (None, []) => return Err(bad_file(name, "none of its sheets holds a table")),
        (None, [only]) => only.clone(),
        (None, several) => {
            let choices = several.iter().map(|sheet| ImportOption::Sheet { name: sheet.clone() });
            return Err(Error::unanswered(vec![ImportQuestion::one_of(name, Doubt::Sheet, choices)]));
        }
    };
    if wanted.is_none() && names.iter().filter(|&&other| other != ABOUT).count() > 1 {
        source.warnings.push(format!("{name}: read the sheet {sheet}, the only one with a table."));
    }
    if let Some(row) = first_uncalculated(&mut book, &sheet, is_left_to_calculate(bytes)) {
        return Err(bad_file(name, format!("its formulas, from row {row} of {sheet}, have never been worked out"))
            .hint("Open it in a spreadsheet and save it once."));
    }
    let zone = if names.contains(&ABOUT) { stated_zone(&mut book, name) } else { None };
    let mut grid = Grid::of(&mut book, &sheet, name, usize::MAX, zone)?;
    grid.fill_merged(&merged_regions(&mut book, &sheet));
    let rows = grid.into_rows(&sheet, name)?;
    let width = rows.iter().take(100).map(filled).max().unwrap_or(1);
    source.tables.push(Table { is_sheet: true, ..table_of(rows, width, b',', name, &mut source.warnings)? });
    source.sheet = Some(sheet);
    Ok(())
}

/// With no sheet named, the only one that holds a table.
pub(crate) fn read(bytes: &[u8], name: &str, sheet: Option<&str>, source: &mut Source) -> Result<()> {
    check_size(bytes, name)?;
    guarded(name, || read_sheet(bytes, name, sheet, source))
}
