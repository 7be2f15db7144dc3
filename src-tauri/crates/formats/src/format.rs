//! The one place that recognises a file's format. It goes by content, and by name only to explain a refusal.

use std::io::{Read, Seek};

use backsight_record::Result;

use crate::known::{self, Document};
use crate::logs::{self, LogFormat, Outline};
use crate::text::bad_file;
use crate::{contract, workbook};

/// How much of a file's text is looked at.
pub(crate) const START_BYTES: u64 = 4 << 20;

/// A format that is not text.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Container {
    Gzip,
    Parquet,
    Arrow,
    Workbook,
    /// A ZIP archive that is no workbook. It may be an Inspect log.
    Archive,
}

pub(crate) enum TextFormat {
    Junit,
    Log(LogFormat),
    /// JSON in a shape that another project defines.
    Document(Document),
    Json,
    Contract,
    Delimited,
}

/// Nothing for text. The file is left at its start.
pub(crate) fn container_of(mut file: impl Read + Seek, name: &str) -> Result<Option<Container>> {
    let mut start = Vec::new();
    file.by_ref().take(16).read_to_end(&mut start).map_err(|cause| bad_file(name, cause))?;
    let refused =
        |what: &str| bad_file(name, format!("it is {what}")).hint("Save the table as CSV, Excel, Parquet or JSON.");
    let container = match start.as_slice() {
        [0x1f, 0x8b, ..] => Some(Container::Gzip),
        [b'P', b'A', b'R', b'1', ..] => Some(Container::Parquet),
        [b'A', b'R', b'R', b'O', b'W', b'1', ..] | [0xff, 0xff, 0xff, 0xff, ..] => Some(Container::Arrow),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(Container::Workbook),
        [b'P', b'K', 3, 4, ..] if workbook::is_zipped_workbook(&mut file) => Some(Container::Workbook),
        [b'P', b'K', 3, 4, ..] => Some(Container::Archive),
        [b'%', b'P', b'D', b'F', b'-', ..] => return Err(refused("a PDF")),
        b"SQLite format 3\0" => return Err(refused("a store or database")),
        _ => None,
    };
    file.rewind().map_err(|cause| bad_file(name, cause))?;
    Ok(container)
}

/// From the start of its text.
pub(crate) fn text_format_of(start: &str, name: &str) -> Result<TextFormat> {
    let start = start.trim_start();
    let lower_name = name.to_lowercase();
    let is_json_list = |rest: &str| rest.trim_start().starts_with(['{', ']']) || opens_a_row(rest.trim_start());
    if start.is_empty() {
        return Err(bad_file(name, "it is empty"));
    }
    if start.starts_with('{') || start.strip_prefix('[').is_some_and(is_json_list) {
        let outline = Outline::of(start.as_bytes()).0;
        if let Some(format) = logs::recognise(&outline, start) {
            return Ok(TextFormat::Log(format));
        }
        return Ok(known::document(&outline).map_or(TextFormat::Json, TextFormat::Document));
    }
    if start.starts_with('<') && logs::is_junit(start.as_bytes()) {
        return Ok(TextFormat::Junit);
    }
    if lower_name.ends_with(".toml") || contract::is_contract(start) {
        return Ok(TextFormat::Contract);
    }
    if start.starts_with("<?xml") || (start.starts_with('<') && lower_name.ends_with(".xml")) {
        return Err(bad_file(name, "it is XML, but does not start with a JUnit testsuites or testsuite element"));
    }
    Ok(TextFormat::Delimited)
}

/// An array of values. TOML's `[[check]]` opens with two brackets too.
fn opens_a_row(text: &str) -> bool {
    let cells = text.strip_prefix('[').unwrap_or_default().trim_start();
    cells.starts_with(|first: char| first == '"' || first == '-' || first.is_ascii_digit())
}
