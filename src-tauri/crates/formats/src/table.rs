//! What every reader makes of a file: named columns of text, with each row's line.

use std::path::{Path, PathBuf};

use backsight_record::{Name, Problem, Result, SourceFile, TableKind};
use sha2::{Digest, Sha256};

use crate::text::{bad_file, decode, read_bytes};
use crate::{csv_reader, earnings_kit, hubverse, json_lines};

const TABLE_EXTENSIONS: [&str; 5] = ["csv", "tsv", "json", "jsonl", "ndjson"];
pub(crate) const MOST_COLUMNS: usize = 2000;
pub(crate) const MOST_ROW_BYTES: usize = 1 << 20;

#[derive(Debug, Clone)]
pub struct Column {
    pub name: Name,
    /// It takes no role by its name, because the file says that it is a plain dimension.
    pub(crate) kept_only: bool,
}

#[derive(Debug)]
pub(crate) struct Row {
    pub line: u32,
    pub cells: csv::StringRecord,
    /// Set where the row has the wrong shape, so that its cells cannot be trusted.
    pub fault: Option<Box<Problem>>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }
}

/// What Backsight's own formats say about a table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Native {
    Export,
    Questions,
    Records(TableKind),
}

#[derive(Debug, Default)]
pub struct Table {
    pub file: Name,
    pub columns: Vec<Column>,
    pub(crate) rows: Vec<Row>,
    pub(crate) native: Option<Native>,
    /// Files with semicolons mostly come from where a comma marks decimals.
    pub(crate) semicolons: bool,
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

    /// A column's cells that are not blank.
    pub fn values(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows
            .iter()
            .filter(|row| row.fault.is_none())
            .map(move |row| row.cell(column))
            .filter(|cell| !cell.is_empty())
    }
}

/// A file, read. JSON Lines with several kinds of record gives a table for each.
#[derive(Debug)]
pub struct Source {
    pub file: SourceFile,
    pub tables: Vec<Table>,
    pub warnings: Vec<String>,
}

/// `-` is standard input.
pub fn read_source(path: &Path) -> Result<Source> {
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    let name = if path == Path::new("-") { "standard input".to_owned() } else { name };
    Source::of(&read_bytes(path, &name)?, name)
}

impl Source {
    /// The format is recognised by content.
    pub fn of(bytes: &[u8], name: String) -> Result<Self> {
        let mut warnings = Vec::new();
        let text = decode(bytes, &name, &mut warnings)?;
        let tables = match text.trim_start().as_bytes() {
            [] => return Err(bad_file(&name, "it is empty")),
            [b'{', ..] => earnings_kit::read(&text, &name)
                .map_or_else(|| json_lines::read(&text, &name), |table| Ok(vec![table]))?,
            [b'[', rest @ ..] if rest.trim_ascii_start().starts_with(b"{") => {
                return Err(
                    bad_file(&name, "it is one JSON array").hint("Save it as JSON Lines: one object on each line.")
                );
            }
            _ => {
                let table = csv_reader::read(&text, &name, &mut warnings)?;
                vec![hubverse::recognise(table, &mut warnings)]
            }
        };
        Ok(Self { file: SourceFile { name, sha256: hex::encode(Sha256::digest(bytes)) }, tables, warnings })
    }
}

/// A file itself, or the tables in a folder and the folders within it, in the order of their names.
pub fn files_under(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let name = path.display().to_string();
    let mut files = Vec::new();
    let is_hidden =
        |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(|entry| !is_hidden(entry)) {
        let file = entry.map_err(|cause| bad_file(&name, cause))?.into_path();
        if file.is_file()
            && file
                .extension()
                .is_some_and(|given| TABLE_EXTENSIONS.iter().any(|known| given.eq_ignore_ascii_case(known)))
        {
            files.push(file);
        }
    }
    if files.is_empty() {
        Err(bad_file(&name, format!("no file in it ends in .{}", TABLE_EXTENSIONS.join(", ."))))
    } else {
        Ok(files)
    }
}

/// A heading without the differences of case and spacing: `Made At` is `made_at`.
pub(crate) fn plain_name(name: &str) -> String {
    let words: Vec<&str> =
        name.split(|c: char| c.is_whitespace() || c == '-' || c == '_').filter(|word| !word.is_empty()).collect();
    words.join("_").to_lowercase()
}
