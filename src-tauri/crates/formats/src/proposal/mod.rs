//! Roles proposed from a table's headings and values. Each comes with its reason, so that none is taken in silence.

mod clues;
mod forecasts;
mod proposer;
mod runs;

use backsight_record::{Name, Result, TableKind, digest};
use serde::Serialize;
use specta::Type;

use self::clues::Clues;
use self::forecasts::{CHANCES, OUTCOMES};
use self::proposer::Proposer;
use self::runs::is_verdict;
use crate::table::plain_name;
use crate::{Assignment, Layout, Mapping, Table};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Proposed {
    pub role: String,
    /// A column, or with `fixed` one value for every row.
    pub value: String,
    pub fixed: bool,
    /// "Its values are from 0 to 1."
    pub why: String,
    /// The file cannot show it, so it is only offered, and a person must settle it.
    pub doubtful: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Proposal {
    pub table: TableKind,
    /// Beyond the roles that columns take by name, and those that were given.
    pub roles: Vec<Proposed>,
}

impl Proposed {
    pub fn assignment(&self) -> Assignment {
        Assignment { role: self.role.clone(), value: self.value.clone() }
    }
}

/// The same for files with the same headings, whatever their order, case and spacing.
pub fn shape_of(table: &Table) -> Name {
    let mut headings: Vec<String> = table.columns.iter().map(|column| plain_name(&column.name)).collect();
    headings.sort_unstable();
    digest(&headings)
}

/// Nothing is proposed for a format that says what its own columns are.
pub fn propose(table: &Table, mapping: Mapping) -> Result<Proposal> {
    let mut layout = Layout::new(table, mapping)?;
    if table.is_native() {
        return Ok(Proposal { table: layout.kind, roles: Vec::new() });
    }
    let clues: Vec<Clues> = (0..table.columns.len()).map(|place| Clues::of(table, place)).collect();
    if mapping.table.is_none() && layout.check(table).is_err() {
        let answers = clues.iter().any(|column| {
            column.is_share()
                || (column.is_call() && !column.says(&OUTCOMES))
                || (column.is_bare_percent() && column.says(&CHANCES))
                || (column.is_number() && column.says(&CHANCES[..6]))
        });
        let kind = [
            (clues.iter().any(is_verdict), TableKind::Runs),
            (answers && layout.kind == TableKind::Outcomes, TableKind::Forecasts),
        ]
        .into_iter()
        .find(|(fits, _)| *fits);
        layout = kind
            .and_then(|(_, kind)| Layout::new(table, Mapping { table: Some(kind), ..mapping }).ok())
            .unwrap_or(layout);
    } else if mapping.table.is_none()
        && layout.kind == TableKind::Outcomes
        && clues.iter().any(|column| {
            column.says(&CHANCES[..10]) && (column.is_share() || column.is_bare_percent() || column.is_call())
        })
    {
        layout = Layout::new(table, Mapping { table: Some(TableKind::Forecasts), ..mapping })?;
    }
    let mut proposer = Proposer { table, layout, mapping, clues, roles: Vec::new() };
    proposer.names();
    match proposer.layout.kind {
        TableKind::Runs => proposer.runs(),
        TableKind::Forecasts | TableKind::Outcomes => proposer.forecasts(),
        _ => proposer.roles.clear(),
    }
    Ok(Proposal {
        table: proposer.layout.kind,
        roles: proposer.roles.into_iter().map(|(.., proposed)| proposed).collect(),
    })
}
