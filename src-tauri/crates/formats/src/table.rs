//! What every reader makes of a file: named columns of text, with each row's line.

use backsight_record::{
    Abstention, CheckKind, Contract, Dims, Name, Plan, Problem, Response, TableKind, Verdict, digest,
};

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
    /// It is never a dimension: a known format has put what it says into a role, or has no use for it.
    pub(crate) never_kept: bool,
}

impl Column {
    pub(crate) fn plain(name: &str) -> Self {
        Self { name: name.into(), kept_only: false, never_kept: false }
    }

    /// Only a flag can give it a use.
    fn spare(name: &str) -> Self {
        Self { name: name.into(), kept_only: true, never_kept: true }
    }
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
    pub fn new(line: u32, cells: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self { line, cells: cells.into_iter().collect(), fault: None, attached: None }
    }

    /// Blank where the table has no such column.
    pub fn cell_if(&self, column: Option<usize>) -> &str {
        column.map_or("", |column| self.cell(column))
    }

    pub fn cells_in(&self, columns: &[usize]) -> Vec<&str> {
        columns.iter().map(|&column| self.cell(column)).collect()
    }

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
    /// It came from a workbook, where a date may be a cell of its own type.
    pub(crate) is_sheet: bool,
    /// Checks of which its format says whether lower scores are better.
    pub lower_is_better: Vec<(Name, bool)>,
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
        let roles = roles.into_iter().map(|name| Column { never_kept: true, ..Column::plain(name) });
        let dims = dims.into_iter().map(|name| Column { kept_only: true, ..Column::plain(name) });
        Self { file: file.into(), columns: roles.chain(dims).collect(), native: Some(native), ..Self::default() }
    }

    pub(crate) fn with_spare<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        self.columns.extend(names.into_iter().map(Column::spare));
        self
    }

    /// Its rows under the roles that a known format gives them, with `cells` for those, or nothing to leave a row out.
    /// Its own columns follow, so that a flag can still name any of them.
    pub(crate) fn restated(
        &self,
        native: Native,
        roles: &[&str],
        dimensions: &[usize],
        mut cells: impl FnMut(&Row) -> Option<Vec<String>>,
    ) -> Self {
        let spare: Vec<usize> = (0..self.columns.len()).filter(|column| !dimensions.contains(column)).collect();
        let name = |&column: &usize| &*self.columns[column].name;
        let mut table = Self::of_roles(&self.file, native, roles.iter().copied(), dimensions.iter().map(name))
            .with_spare(spare.iter().map(name));
        table.semicolons = self.semicolons;
        for row in &self.rows {
            let Some(by_role) = cells(row) else { continue };
            let own = dimensions.iter().chain(&spare).map(|&column| row.cell(column));
            table.rows.push(Row {
                fault: row.fault.clone(),
                ..Row::new(row.line, by_role.iter().map(String::as_str).chain(own))
            });
        }
        table
    }

    /// The first column under one of these plain names.
    pub(crate) fn place_of(&self, names: &[&str]) -> Option<usize> {
        self.columns.iter().position(|column| names.contains(&plain_name(&column.name).as_str()))
    }

    /// The first column under exactly this heading.
    pub(crate) fn place_of_heading(&self, heading: &str) -> Option<usize> {
        self.columns.iter().position(|column| *column.name == *heading)
    }

    pub(crate) fn has_all(&self, headings: &[&str]) -> bool {
        headings.iter().all(|heading| self.place_of_heading(heading).is_some())
    }

    pub(crate) fn keep_columns(&mut self, keep: impl Fn(usize, &str) -> bool) {
        let kept: Vec<usize> =
            (0..self.columns.len()).filter(|&place| keep(place, &self.columns[place].name)).collect();
        self.columns = kept.iter().map(|&place| self.columns[place].clone()).collect();
        for row in &mut self.rows {
            row.cells = kept.iter().map(|&place| row.cell(place)).collect();
        }
    }

    /// A column with one value in every row, unless the table has one of that name.
    pub(crate) fn add_constant(&mut self, name: &str, value: &str) {
        if self.place_of(&[&plain_name(name)]).is_some() {
            return;
        }
        for row in &mut self.rows {
            row.cells = (0..self.columns.len()).map(|place| row.cell(place)).chain([value]).collect();
        }
        self.columns.push(Column::plain(name));
    }

    pub(crate) fn good_rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.rows.iter().filter(|row| row.fault.is_none())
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
        self.good_rows().map(move |row| row.cell(column)).filter(|cell| !cell.is_empty())
    }
}

/// `passRate` is `pass Rate`.
pub(crate) fn spaced_at_capitals(name: &str) -> String {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    spaced
}

/// A heading without the differences of case and spacing: `Made At` is `made_at`.
pub(crate) fn plain_name(name: &str) -> String {
    let words: Vec<&str> =
        name.split(|c: char| c.is_whitespace() || c == '-' || c == '_').filter(|word| !word.is_empty()).collect();
    words.join("_").to_lowercase()
}

/// The same for files with the same headings, whatever their order, case and spacing.
pub fn shape_of(table: &Table) -> Name {
    let mut headings: Vec<String> = table.columns.iter().map(|column| plain_name(&column.name)).collect();
    headings.sort_unstable();
    digest(&headings)
}
