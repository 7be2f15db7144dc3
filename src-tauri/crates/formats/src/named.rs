//! The role or the column that a person names.

use backsight_record::words::clipped;
use backsight_record::{Error, Result};

use crate::Role;
use crate::table::{Table, plain_name};

pub(crate) fn role_of(name: &str) -> Result<Role> {
    let unknown =
        |expected| Error::usage(format!("There is no role \"{name}\".")).hint(format!("A role is {expected}."));
    if let Some((role, _)) = Role::flagged(name) {
        return Ok(role);
    }
    plain_name(name).parse().map_err(|expected: backsight_record::Expected| unknown(expected.0))
}

pub(crate) fn find_column(table: &Table, name: &str) -> Result<usize> {
    table
        .place_of_heading(name)
        .or_else(|| table.place_of(&[&plain_name(name)]))
        .ok_or_else(|| Error::usage(format!("{} has no column \"{name}\".", table.file)).hint(list_columns(table)))
}

pub(crate) fn list_columns(table: &Table) -> String {
    let names: Vec<&str> = table.columns.iter().map(|column| &*column.name).collect();
    format!("Its columns are {}.", clipped(&names.join(", "), 600))
}
