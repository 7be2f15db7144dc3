//! The files that a folder stands for, and what their folders' names say of them.

use std::fs::File;
use std::path::{Path, PathBuf};

use backsight_record::Result;
use percent_encoding::percent_decode_str;

use crate::format::START_BYTES;
use crate::text::{bad_file, text_start};
use crate::{contract, logs};

const EXTENSIONS: [&str; 13] =
    ["csv", "tsv", "json", "jsonl", "ndjson", "eval", "xlsx", "xls", "ods", "parquet", "arrow", "feather", "ipc"];

#[derive(Debug, Default)]
pub struct Listing {
    pub files: Vec<PathBuf>,
    /// The names of the others in it.
    pub passed_over: Vec<String>,
}

/// XML and TOML files have many other uses, so only a report or a contract is taken from a folder.
fn is_wanted(file: &Path) -> bool {
    let start = || text_start(File::open(file)?, encoding_rs::UTF_8, START_BYTES);
    match file.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "xml" => start().is_ok_and(|start| logs::is_junit(start.as_bytes())),
        "toml" => start().is_ok_and(|start| contract::is_contract(&start)),
        "gz" => file
            .file_stem()
            .and_then(|stem| Path::new(stem).extension())
            .is_some_and(|inner| EXTENSIONS.iter().any(|known| inner.eq_ignore_ascii_case(known))),
        other => EXTENSIONS.contains(&other),
    }
}

/// A file itself, or the tables in a folder and the folders within it, in the order of their names.
pub fn files_under(path: &Path) -> Result<Listing> {
    if !path.is_dir() {
        return Ok(Listing { files: vec![path.to_owned()], passed_over: Vec::new() });
    }
    let name = path.display().to_string();
    let mut listing = Listing::default();
    // Excel leaves a `~$` file beside a workbook that is open.
    let is_hidden = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().as_encoded_bytes();
        entry.depth() > 0 && (name.starts_with(b".") || name.starts_with(b"~$"))
    };
    for entry in walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(|entry| !is_hidden(entry)) {
        let file = entry.map_err(|cause| bad_file(&name, cause))?.into_path();
        if !file.is_file() {
            continue;
        }
        if is_wanted(&file) {
            listing.files.push(file);
        } else {
            listing.passed_over.push(file.file_name().unwrap_or_default().to_string_lossy().into_owned());
        }
    }
    if listing.files.is_empty() {
        let cause = format!("no file in it ends in .{}, or is a JUnit report or a contract", EXTENSIONS.join(", ."));
        return Err(bad_file(&name, cause));
    }
    Ok(listing)
}

/// A table that is partitioned keeps some of its columns in folders named `column=value`.
pub(crate) fn partitions_of(file: &Path) -> Vec<(String, String)> {
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let partition = |folder: &Path| {
        let (column, value) = folder.file_name()?.to_str()?.split_once('=').filter(|(column, _)| !column.is_empty())?;
        Some((decoded(column), if value == "__HIVE_DEFAULT_PARTITION__" { String::new() } else { decoded(value) }))
    };
    file.ancestors().skip(1).map_while(partition).collect()
}
