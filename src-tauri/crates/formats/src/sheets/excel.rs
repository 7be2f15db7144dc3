//! A workbook with real dates and numbers, a frozen header, and a sheet that says what it holds.

use backsight_record::words::{count, to_u32};
use backsight_record::{Error, ErrorCode, Moment, Result, Typed, TypedColumn, Zone};
use chrono::{DateTime, Datelike, NaiveDateTime, NaiveTime, Timelike, Utc};
use rust_xlsxwriter::{Format, Workbook, XlsxError};

use super::{ABOUT, Sheet};
use crate::text::guarded;

const MOST_ROWS: usize = 1_048_575;
const LONGEST_CELL: usize = 32_767;
const WIDEST_COLUMN: usize = 48;

/// The time on the zone's clock, if a cell can hold that. With no offset, midnight would read back as a bare date, and
/// an hour that the clocks repeat as either one. A cell holds nothing finer than a millisecond.
fn as_cell_time(instant: DateTime<Utc>, zone: Zone) -> Option<NaiveDateTime> {
    let local = instant.with_timezone(&zone).naive_local();
    let needs_no_offset = local.year() > 1900
        && local.nanosecond().is_multiple_of(1_000_000)
        && local.time() != NaiveTime::MIN
        && local.and_local_timezone(zone).single().is_some();
    needs_no_offset.then_some(local)
}

fn fill(sheet: &Sheet) -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    let bold = Format::new().set_bold();
    let [day, time] = ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"].map(|format| Format::new().set_num_format(format));
    let page = book.add_worksheet_with_low_memory()?.set_name(sheet.name)?.set_freeze_panes(1, 0)?;
    for (TypedColumn { name, cells, .. }, column) in sheet.columns.iter().zip(0..) {
        let length = |cell: &Typed| match *cell {
            Typed::Text(text) => text.chars().count(),
            Typed::Time(time) => time.to_string().len(),
            _ => 8,
        };
        let widest = cells.iter().take(200).map(length).fold(name.chars().count() + 2, usize::max).min(WIDEST_COLUMN);
        page.set_column_width(column, (widest + 2) as f64)?.write_string_with_format(0, column, name, &bold)?;
    }
    for (cells, row) in sheet.rows().zip(1..) {
        for (cell, column) in cells.iter().zip(0..) {
            match *cell {
                Typed::Blank => continue,
                Typed::Number(number) => page.write_number(row, column, number)?,
                // A workbook has no date before 1900, and is wrong about that year.
                Typed::Time(Moment::Day(date)) if date.year() > 1900 => {
                    page.write_datetime_with_format(row, column, date, &day)?
                }
                Typed::Time(Moment::Instant(instant)) if let Some(local) = as_cell_time(instant, sheet.zone) => {
                    page.write_datetime_with_format(row, column, local, &time)?
                }
                Typed::Text(text) => page.write_string(row, column, text)?,
                Typed::Time(time) => page.write_string(row, column, time.to_string())?,
            };
        }
    }
    page.autofilter(0, 0, to_u32(sheet.height), sheet.columns.len().saturating_sub(1) as u16)?;
    let about = book.add_worksheet().set_name(ABOUT)?.set_column_width(0, 24)?.set_column_width(1, 90)?;
    for ((label, value), row) in sheet.about.iter().zip(0..) {
        about.write_string_with_format(row, 0, label, &bold)?.write_string(row, 1, value)?;
    }
    book.save_to_buffer()
}

fn no_room() -> Error {
    let folder = std::env::temp_dir();
    Error::new(
        ErrorCode::Io,
        format!("Cannot write the workbook's rows to the temporary folder, {}.", folder.display()),
    )
    .hint("Free some space there, or export it as .csv, .parquet or .jsonl.")
}

pub(super) fn workbook(sheet: &Sheet) -> Result<Vec<u8>> {
    let refusal = |why: String| Err(Error::usage(why).hint("Narrow it, or export it as .csv, .parquet or .jsonl."));
    if sheet.height > MOST_ROWS {
        return refusal(format!(
            "A workbook's sheet holds at most 1,048,575 rows, and these are {}.",
            count(to_u32(sheet.height))
        ));
    }
    let is_too_long = |cell: &Typed| match cell {
        Typed::Text(text) => text.len() > LONGEST_CELL && text.encode_utf16().count() > LONGEST_CELL,
        _ => false,
    };
    for column in &sheet.columns {
        if let Some(place) = column.cells.iter().position(is_too_long) {
            return refusal(format!(
                "A workbook's cell holds at most 32,767 characters, and {} in row {} has more.",
                column.name,
                place + 1
            ));
        }
    }
    // The library keeps the rows in a temporary file, and panics when a write to that fails.
    match guarded(sheet.name, || Ok(fill(sheet))) {
        Ok(Ok(bytes)) => Ok(bytes),
        Ok(Err(XlsxError::TempFileError(..))) | Err(_) => Err(no_room()),
        Ok(Err(cause)) => Err(Error::internal(cause)),
    }
}
