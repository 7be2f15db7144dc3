//! Rows as tables whose columns are named by role, so that they can be imported again.

use backsight_analysis::{ExportStatus, Listing};
use backsight_formats::Role;
use backsight_record::{ColumnType, Result, Typed, TypedColumn};
use backsight_tables::{FILE_PREFIX, RowId};

use super::whole::{ExportTable, Wanted};

/// A file's own column gets its name back, unless a reader would take it for one of Backsight's.
pub(crate) fn heading(id: &str, columns: &[String]) -> String {
    let needs_flag = |name: &str| Role::named_by(name).is_some_and(|role| !role.taken_by_name());
    if needs_flag(id) {
        return format!("{}{id}", Role::PREFIX);
    }
    let is_taken =
        |name: &str| Role::named_by(name).is_some() || columns.iter().any(|other| other.eq_ignore_ascii_case(name));
    let is_free = |name: &&str| {
        (needs_flag(name) || !is_taken(name)) && !name.starts_with(FILE_PREFIX) && !name.starts_with(Role::PREFIX)
    };
    id.strip_prefix(FILE_PREFIX).filter(is_free).unwrap_or(id).to_owned()
}

/// An outcome is a number, so that a score can be recomputed from the table as it is.
fn as_number(outcome: Typed<'_>) -> Typed<'_> {
    match outcome {
        Typed::Text("yes" | "up") => Typed::Number(1.0),
        Typed::Text("no" | "down") => Typed::Number(0.0),
        Typed::Text("tie") => Typed::Number(0.5),
        other => other,
    }
}

/// One of a listing's columns, for these rows.
pub(crate) fn column<'a>(listing: &Listing<'a>, rows: &[RowId], id: &str, wanted: Wanted) -> Result<TypedColumn<'a>> {
    let declared = if id == "outcome" { ColumnType::Number } else { listing.frame.type_of(id)? };
    let mut column = TypedColumn::new(&heading(id, &listing.columns), declared, []);
    if !wanted(&column.name) || listing.frame.is_blank(id, &listing.ids)? {
        return Ok(column);
    }
    column.cells = listing.frame.cells_of(rows, id)?;
    if id == "outcome" {
        column.cells = column.cells.into_iter().map(as_number).collect();
    }
    Ok(if id.starts_with(FILE_PREFIX) || id == "horizon" { column.retyped() } else { column })
}

pub(super) fn listed<'a>(listing: &Listing<'a>, noun: &'static str, wanted: Wanted) -> Result<ExportTable<'a>> {
    let columns = listing.columns.iter().map(|id| column(listing, &listing.ids, id, wanted)).collect::<Result<_>>()?;
    Ok(ExportTable { noun, columns, height: listing.ids.len(), left_out: listing.left_out.clone() })
}

pub(super) fn forecasts<'a>(listing: &Listing<'a>, status: ExportStatus, wanted: Wanted) -> Result<ExportTable<'a>> {
    listed(listing, if status == ExportStatus::Settled { "settled forecast" } else { "forecast" }, wanted)
}
