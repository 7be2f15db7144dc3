//! A sheet's cells, as the text that a person sees in them.

use std::io::Cursor;

use backsight_record::{Result, Zone};
use calamine::{Data, Dimensions, Reader, Sheets};
use chrono::{NaiveTime, SecondsFormat};

use crate::table::{MOST_COLUMNS, Row};
use crate::text::bad_file;

const MOST_CELLS: usize = 100_000_000;

pub(crate) type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// A spreadsheet keeps 15 digits, and what lies beyond them is the noise of its formulas.
fn without_noise(number: f64) -> f64 {
    format!("{number:.14e}").parse::<f64>().ok().filter(|short| short.to_string().len() < 12).unwrap_or(number)
}

fn text(value: &Data, is_percent: bool, zone: Option<Zone>) -> String {
    match value {
        // Moving the point, where multiplying would add noise.
        Data::Float(number) if is_percent => {
            format!("{}%", format!("{}e2", without_noise(*number)).parse().unwrap_or(number * 100.0))
        }
        Data::Float(number) => without_noise(*number).to_string(),
        Data::DateTime(time) if time.is_duration() => time.as_f64().to_string(),
        Data::DateTime(time) => match time.as_datetime() {
            Some(local) if local.time() == NaiveTime::MIN => local.date().to_string(),
            Some(local) => zone
                .and_then(|zone| local.and_local_timezone(zone).single())
                .map_or_else(|| local.to_string(), |time| time.to_utc().to_rfc3339_opts(SecondsFormat::AutoSi, true)),
            None => time.as_f64().to_string(),
        },
        other => other.to_string(),
    }
}

/// A sign in quotes or after a backslash is only shown, and does not scale the number.
fn shows_percent(format_code: &str) -> bool {
    format_code.replace("\\%", "").split('"').step_by(2).any(|unquoted| unquoted.contains('%'))
}

/// The rows that hold something, each with its number from 0.
#[derive(Default)]
pub(crate) struct Grid {
    rows: Vec<(u32, Vec<String>)>,
    cells: usize,
}

impl Grid {
    /// Cell by cell, so that one stray cell in a far corner costs no more than its own row.
    pub fn of(book: &mut Workbook, sheet: &str, name: &str, most_rows: usize, zone: Option<Zone>) -> Result<Self> {
        let mut grid = Self::default();
        if let Sheets::Xlsx(book) = book {
            let mut reader = book.worksheet_cells_reader(sheet).map_err(|cause| bad_file(name, cause))?;
            let is_percent = |style: &calamine::Style| {
                style.number_format.as_ref().is_some_and(|format| shows_percent(&format.format_code))
            };
            let percents: Vec<bool> = reader.styles().iter().map(is_percent).collect();
            while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(|cause| bad_file(name, cause))? {
                let shown = text(&cell.get_value().clone().into(), percents.get(style) == Some(&true), zone);
                grid.put(cell.get_position(), shown, sheet, name)?;
                if grid.rows.len() > most_rows {
                    break;
                }
            }
            return Ok(grid);
        }
        let range = book.worksheet_range(sheet).map_err(|cause| bad_file(name, cause))?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            grid.put((top + row as u32, left + column as u32), text(value, false, zone), sheet, name)?;
            if grid.rows.len() > most_rows {
                break;
            }
        }
        Ok(grid)
    }

    fn put(&mut self, (row, column): (u32, u32), text: String, sheet: &str, name: &str) -> Result<()> {
        let column = column as usize;
        if text.trim().is_empty() {
            return Ok(());
        }
        if self.rows.last().is_none_or(|(last, _)| *last != row) {
            self.rows.push((row, Vec::new()));
        }
        let Some((_, own)) = self.rows.last_mut() else { return Ok(()) };
        self.cells += (column + 1).saturating_sub(own.len());
        if column >= MOST_COLUMNS || self.cells > MOST_CELLS {
            let line = u64::from(row) + 1;
            return Err(bad_file(
                name,
                format!("row {line} of {sheet} is past the limit of 2,000 columns or 100,000,000 cells"),
            ));
        }
        own.resize(own.len().max(column + 1), String::new());
        own[column] = text;
        Ok(())
    }

    /// A cell that is merged down a column holds for each of its rows, though only the first stores it.
    pub fn fill_merged(&mut self, regions: &[Dimensions]) {
        let mut room = MOST_CELLS.saturating_sub(self.cells);
        for &Dimensions { start: (top, column), end: (bottom, _) } in regions {
            let column = column as usize;
            let first = self.rows.partition_point(|(row, _)| *row < top);
            let [(head_row, head), below @ ..] = &mut self.rows[first..] else { continue };
            if *head_row != top {
                continue;
            }
            let Some(value) = head.get(column) else { continue };
            for (_, cells) in below.iter_mut().take_while(|(row, _)| *row <= bottom) {
                let cost = 1 + value.len() / 16 + (column + 1).saturating_sub(cells.len());
                if cost > room {
                    return;
                }
                room -= cost;
                cells.resize(cells.len().max(column + 1), String::new());
                if cells[column].is_empty() {
                    cells[column].clone_from(value);
                }
            }
        }
    }

    /// A table need not start in the first column, and a row's last cells may be blank.
    pub fn into_rows(self, sheet: &str, name: &str) -> Result<Vec<Row>> {
        let starts = self.rows.iter().filter_map(|(_, cells)| cells.iter().position(|cell| !cell.is_empty()));
        let left = starts.min().unwrap_or(0);
        let width = self.rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
        if width.saturating_mul(self.rows.len()) > MOST_CELLS {
            return Err(bad_file(name, format!("{sheet} is past the limit of 100,000,000 cells")));
        }
        let row = |(row, mut cells): (u32, Vec<String>)| {
            cells.resize(width, String::new());
            Row::new(row.saturating_add(1), &cells[left..])
        };
        Ok(self.rows.into_iter().map(row).collect())
    }
}
