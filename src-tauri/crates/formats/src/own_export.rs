//! Backsight's own exports, read back as the records that they came from.

use backsight_record::words::{counted, to_u32};

use crate::Role;
use crate::sheets::csv_file::unguarded;
use crate::table::{Column, Native, Table};

/// Columns that only the export of forecasts has together. They are derived, so they are not read back.
const DERIVED: [&str; 4] = ["status", "call", "verdict", "timing"];
const ALSO_DERIVED: [&str; 5] = ["start_price", "end_price", "phase", "lead", "flag"];

fn is_of_forecasts(table: &Table) -> bool {
    // A Parquet file has no empty column, and only calls have a call and a verdict.
    let is_derived = table.has_all(&DERIVED) || table.has_all(&["status", "timing", "evidence", "audience"]);
    is_derived && table.has_all(&["dataset", "system", "question"])
}

pub(crate) fn is_of_prices(table: &Table) -> bool {
    table.has_all(&["subject", "at", "price", "adjusted", "audience"])
}

/// Takes the guards off formulas in a CSV file. The other formats have none.
pub(crate) fn unguard(table: &mut Table) {
    let is_of_runs = table.has_all(&["case", "status", "verdict", "why", "role.result_kind"]);
    if is_of_forecasts(table) || is_of_prices(table) || is_of_runs {
        for column in &mut table.columns {
            column.name = unguarded(&column.name).into();
        }
        for row in &mut table.rows {
            row.cells = row.cells.iter().map(unguarded).collect();
        }
    }
}

/// Undoes what the export of forecasts added, in any format.
pub(crate) fn recognise(table: &mut Table, warnings: &mut Vec<String>) {
    if table.is_native() || !is_of_forecasts(table) {
        return;
    }
    table.native = Some(Native::Export);
    let status = table.place_of(&["status"]).unwrap_or_default();
    let before = table.rows.len();
    table.rows.retain(|row| row.cell(status) != "retracted");
    if table.rows.len() < before {
        let retracted = counted(to_u32(before - table.rows.len()), "retracted row");
        warnings.push(format!("{}: left out {retracted}.", table.file));
    }
    table.keep_columns(|_, name| !DERIVED.contains(&name) && !ALSO_DERIVED.contains(&name));
    for column in &mut table.columns {
        let name = &*column.name;
        let kept_only = name.starts_with("file.") || Role::named_by(name).is_some_and(|role| !role.taken_by_name());
        let name = name.strip_prefix("file.").or(name.strip_prefix(Role::PREFIX)).unwrap_or(name);
        *column = Column { kept_only, ..Column::plain(name) };
    }
}
