use std::collections::BTreeMap;
use std::path::Path;

use backsight_analysis::{ExportStatus, FILE_PREFIX, Value};
use backsight_formats::{Cell, Role, write_csv, write_whole};
use backsight_record::words::{count, counted};
use backsight_record::{Error, Exclusion, Filter, Progress, Result};
use serde::Serialize;
use specta::Type;

use crate::Backsight;

#[derive(Debug, Clone, Serialize, Type)]
pub struct ExportReport {
    pub path: String,
    pub rows: u32,
    pub left_out: BTreeMap<Exclusion, u32>,
    pub summary: String,
}

impl Backsight {
    /// Writes the forecasts under a filter as CSV. With no `columns`, all of them.
    pub fn export_forecasts(
        &self,
        filter: &Filter,
        status: ExportStatus,
        columns: &[String],
        path: &Path,
        progress: &Progress,
    ) -> Result<ExportReport> {
        self.output_extension(path, &["csv"])?;
        let snapshot = self.snapshot(&filter.scope()?, progress)?;
        let listing = snapshot.tables.listing(filter, status)?;
        let headings: Vec<String> = listing.columns.iter().map(|id| heading(id, &listing.columns)).collect();
        let id_of = |wanted: &String| {
            let found = headings.iter().zip(&listing.columns).find(|(heading, _)| *heading == wanted);
            let absent = || {
                Error::usage(format!("There is no column \"{wanted}\"."))
                    .hint(format!("The columns are {}.", headings.join(", ")))
            };
            found.map(|(_, id)| id.clone()).ok_or_else(absent)
        };
        let header = if columns.is_empty() { &headings } else { columns };
        let ids: Vec<String> = header.iter().map(id_of).collect::<Result<_>>()?;
        let rows =
            listing.rows(&ids)?.map(|values| values.into_iter().zip(&ids).map(|(value, id)| cell(value, id)).collect());
        progress.step("Exporting", 0, 0)?;
        write_whole(path, |out| write_csv(out, header, rows))?;

        let left_out: Vec<String> =
            listing.left_out.iter().map(|(reason, &rows)| format!("{} {reason}", count(rows))).collect();
        let left_out = if left_out.is_empty() { String::new() } else { format!(" Left out: {}.", left_out.join(", ")) };
        let noun = if status == ExportStatus::Settled { "settled forecast" } else { "forecast" };
        Ok(ExportReport {
            summary: format!("Wrote {} to {}.{left_out}", counted(listing.count(), noun), path.display()),
            path: path.display().to_string(),
            rows: listing.count(),
            left_out: listing.left_out.clone(),
        })
    }

    /// The store is never an output.
    pub(crate) fn refuse_store(&self, path: &Path) -> Result<()> {
        match path.canonicalize().is_ok_and(|path| self.path.canonicalize().is_ok_and(|store| store == path)) {
            true => Err(Error::usage(format!("{} is the store itself.", path.display()))),
            false => Ok(()),
        }
    }

    /// The extension that decides an output's format.
    pub(crate) fn output_extension(&self, path: &Path, known: &[&'static str]) -> Result<&'static str> {
        self.refuse_store(path)?;
        let given = path.extension().unwrap_or_default();
        known.iter().copied().find(|known| given.eq_ignore_ascii_case(known)).ok_or_else(|| {
            Error::usage(format!("Cannot write {} in the format that its name asks for.", path.display()))
                .hint(format!("End the name with .{}.", known.join(" or .")))
        })
    }
}

/// A file's own column gets its name back, unless a reader would take it for one of Backsight's.
fn heading(id: &str, columns: &[String]) -> String {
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
fn cell<'a>(value: Value<'a>, column: &str) -> Cell<'a> {
    match (value, column) {
        (Value::Text("yes" | "up"), "outcome") => Cell::Number(1.0),
        (Value::Text("no" | "down"), "outcome") => Cell::Number(0.0),
        (Value::Text("tie"), "outcome") => Cell::Number(0.5),
        (Value::Text(text), _) => Cell::Text(text),
        (Value::Number(number), _) => Cell::Number(number),
        (Value::Blank, _) => Cell::Blank,
    }
}
