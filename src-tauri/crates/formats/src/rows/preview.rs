//! The first rows of a table as they will be read, and the rows that cannot be, with each problem on its cell.

use backsight_record::words::{clipped, percent, to_u32};
use backsight_record::{Problem, TableKind};
use serde::Serialize;
use specta::Type;

use super::cursor::{Cursor, Field};
use crate::cells::{Unit, check_result, direction, is_absent, resolution};
use crate::table::Column;
use crate::{Layout, Role, Table};

const MOST_GOOD: usize = 8;
const MOST_BAD: usize = 12;
const LONGEST_CELL: usize = 80;

#[derive(Debug, Clone, Serialize, Type)]
pub struct PreviewColumn {
    pub name: String,
    /// With none, it is kept as a dimension.
    pub roles: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct PreviewCell {
    pub text: String,
    /// What it is read as, where that is not simply its text.
    pub read: Option<String>,
    /// What it should have been, as a phrase that follows "expected".
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct PreviewRow {
    pub line: u32,
    pub cells: Vec<PreviewCell>,
    pub bad: bool,
    /// A problem that is in no one cell.
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct Preview {
    pub file: String,
    pub table: TableKind,
    pub columns: Vec<PreviewColumn>,
    /// The first good rows and the first bad ones, in the file's order.
    pub rows: Vec<PreviewRow>,
    pub total: u32,
}

fn reading(cursor: &mut Cursor, role: Role, column: usize) -> Option<String> {
    let field = Field(role, cursor.layout.columns(role).iter().position(|&own| own == column)?);
    let cell = cursor.text(field);
    match role {
        _ if is_absent(cell) && (role.is_value() || role.is_time()) => Some("no value".to_owned()),
        _ if role.is_time() => Some(cursor.time(role)?.to_string()),
        Role::Probability | Role::Confidence | Role::Chance => Some(percent(cursor.probability(field)?.get(), 1)),
        Role::Direction => Some(direction(cell).ok()?.to_string()),
        Role::Verdict => Some(check_result(cell).ok()?.to_string()),
        Role::Outcome if cursor.layout.names_outcomes => None,
        Role::Outcome => Some(
            resolution(cell, cursor.maybe_number(field), false)
                .ok()?
                .map_or("pending", |outcome| outcome.name())
                .to_owned(),
        ),
        Role::Change => {
            let unit = cursor.unit();
            Some(percent(cursor.number(field, unit)?.get(), 2))
        }
        Role::Low | Role::High | Role::Value | Role::Observed | Role::Estimate | Role::Reference => None,
        _ if role.is_number() => Some(cursor.number(field, Unit::Fraction)?.to_string()),
        _ => None,
    }
}

impl Preview {
    pub(super) fn of(table: &Table, layout: &Layout) -> Self {
        let column = |(place, column): (usize, &Column)| PreviewColumn {
            name: column.name.to_string(),
            roles: layout.roles_of(place).map(|role| role.to_string()).collect(),
        };
        Self {
            file: table.file.to_string(),
            table: layout.kind,
            columns: table.columns.iter().enumerate().map(column).collect(),
            rows: Vec::new(),
            total: to_u32(table.rows.len()),
        }
    }

    /// Takes in the rows that another portion of the table showed.
    pub(super) fn absorb(&mut self, other: Self) {
        self.rows.extend(other.rows);
        self.rows.sort_by_key(|row| row.line);
        let (mut good, mut bad) = (0, 0);
        self.rows.retain(|row| {
            if row.bad {
                bad += 1;
                bad <= MOST_BAD
            } else {
                good += 1;
                good <= MOST_GOOD
            }
        });
    }

    pub(super) fn add(&mut self, cursor: &mut Cursor, faults: &[Problem]) {
        let row = cursor.row;
        let bad = !faults.is_empty();
        let most = if bad { MOST_BAD } else { MOST_GOOD };
        if self.rows.iter().filter(|shown| shown.bad == bad).count() >= most {
            return;
        }
        let cell = |(place, column): (usize, &PreviewColumn)| {
            let text = row.cell(place);
            let problem = faults.iter().find(|fault| fault.column == column.name).map(|fault| fault.expected.clone());
            let layout = cursor.layout;
            let read = if problem.is_none() && row.fault.is_none() {
                layout.roles_of(place).find_map(|role| reading(cursor, role, place)).filter(|read| read != text)
            } else {
                None
            };
            PreviewCell { text: clipped(text, LONGEST_CELL), read, problem }
        };
        let cells = self.columns.iter().enumerate().map(cell).collect();
        let problem = faults
            .iter()
            .find(|fault| self.columns.iter().all(|column| column.name != fault.column))
            .map(|fault| fault.expected.clone());
        self.rows.push(PreviewRow { line: row.line, cells, bad, problem });
    }
}
