//! What every reader makes of a file: named columns of text, with each row's line.

use backsight_record::{Abstention, CheckKind, Contract, Dims, Name, Plan, Problem, Response, TableKind, Verdict};

use crate::Spool;
use crate::row_cells::Cells;

pub(crate) const MOST_COLUMNS: usize = 2000;
pub(crate) const MOST_ROW_BYTES: usize = 1 << 20;
/// What a compressed file may unpack to.
pub(crate) const MOST_UNPACKED_BYTES: u64 = 1 << 30;

#[derive(Debug, Clone)]
pub struct Column {
    pub name: Name,
    /// It takes no role by its name, because the file says that it is a plain dimension.
    pub(crate) kept_only: bool,
}

#[derive(Debug)]
pub(crate) struct Row {
    pub line: u32,
    pub cells: Cells,
    /// Set where the row has the wrong shape, so that its cells cannot be trusted.
    pub fault: Option<Box<Problem>>,
    pub attached: Option<Box<Attached>>,
}

/// What a row says beyond its cells.
#[derive(Debug, Clone, Default)]
pub(crate) struct Attached {
    pub plan: Option<Plan>,
    /// Their runs are filled in from the row.
    pub verdicts: Vec<Verdict>,
    pub trace: Option<Name>,
    pub nature: Option<CheckKind>,
    pub response: Option<Response>,
    pub abstention: Option<Box<Abstention>>,
    pub versions: Dims,
    pub caveats: Vec<Name>,
    /// The run was planned, and is not in the file.
    pub planned: bool,
    pub cached: bool,
    pub overridden: bool,
    pub contract: Option<Box<Contract>>,
    /// Of a reported figure: its slice.
    pub group: Dims,
}

impl Row {
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        let cell = self.cells.get(column).unwrap_or_default();
        let is_plain = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_graphic);
        if is_plain(cell.as_bytes().first()) && is_plain(cell.as_bytes().last()) { cell } else { cell.trim() }
    }
}

/// What a format that needs no mapping says about its table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Native {
    Export,
    Questions,
    Records(TableKind),
    /// Another tool's log or summary, or a contract.
    Log(TableKind),
}

#[derive(Debug, Default)]
pub struct Table {
    pub file: Name,
    pub columns: Vec<Column>,
    pub(crate) rows: Vec<Row>,
    pub(crate) native: Option<Native>,
    /// Files with semicolons mostly come from where a comma marks decimals.
    pub(crate) semicolons: bool,
    /// Holds its rows' transcripts.
    pub(crate) spool: Spool,
}

impl Table {
    /// For a reader of another tool's format: columns named by role, then plain dimensions.
    pub(crate) fn of_roles<'a>(
        file: &str,
        native: Native,
        roles: impl IntoIterator<Item = &'a str>,
        dims: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let named = roles.into_iter().map(|name| (name, false)).chain(dims.into_iter().map(|name| (name, true)));
        let columns = named.map(|(name, kept_only)| Column { name: name.into(), kept_only }).collect();
        Self { file: file.into(), columns, native: Some(native), ..Self::default() }
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn is_native(&self) -> bool {
        self.native.is_some()
    }

    pub fn is_log(&self) -> bool {
        matches!(self.native, Some(Native::Log(_)))
    }

    /// A column's cells that are not blank.
    pub fn values(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows
            .iter()
            .filter(|row| row.fault.is_none())
            .map(move |row| row.cell(column))
            .filter(|cell| !cell.is_empty())
    }
}

/// A heading without the differences of case and spacing: `Made At` is `made_at`.
pub(crate) fn plain_name(name: &str) -> String {
    let words: Vec<&str> =
        name.split(|c: char| c.is_whitespace() || c == '-' || c == '_').filter(|word| !word.is_empty()).collect();
    words.join("_").to_lowercase()
}
