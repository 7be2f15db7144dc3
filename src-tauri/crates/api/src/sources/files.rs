//! Whether a source's file is fit to be read with nobody watching.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::Duration;

use backsight_formats::{Source, Table, shape_of};
use backsight_record::{Error, Result};

use super::kept::FileStamp;

/// A file that was written more lately than this may have more coming.
const SETTLING: Duration = Duration::from_secs(1);

/// A line that is cut short can still be read, as 0.6 for 0.65. Other formats show by themselves that they are cut.
pub(super) fn lacks_line_end(path: &Path) -> bool {
    let is_of_lines = path.extension().is_some_and(|own| {
        ["csv", "tsv", "txt", "jsonl", "ndjson"].iter().any(|known| own.eq_ignore_ascii_case(known))
    });
    let ends_a_line = || {
        let mut file = File::open(path)?;
        let mut end = [0; 2];
        file.seek(SeekFrom::End(-2))?;
        // In UTF-16 the line end may be the last byte but one.
        file.read_exact(&mut end).map(|()| matches!(end, [_, b'\n' | b'\r'] | [b'\n', 0]))
    };
    is_of_lines && !ends_a_line().unwrap_or(false)
}

/// Waits until none of them was written in the last moment.
pub(super) fn let_settle<'a>(stamps: impl Iterator<Item = &'a FileStamp>) {
    let youngest = stamps.filter_map(|stamp| stamp.modified.elapsed().ok()).min();
    std::thread::sleep(youngest.map_or(Duration::ZERO, |age| SETTLING.saturating_sub(age)));
}

/// A known format says what its fields are, so only a plain table's headings must stay the same.
pub(super) fn shapes_of(source: &Source) -> BTreeSet<String> {
    let shape = |table| {
        if Table::is_native(table) {
            source.format.unwrap_or("records").to_owned()
        } else {
            shape_of(table).to_string()
        }
    };
    let shapes: BTreeSet<String> = source.tables.iter().map(shape).collect();
    if shapes.is_empty() { source.format.map(str::to_owned).into_iter().collect() } else { shapes }
}

pub(super) fn check_shape(source: &Source, kept: &BTreeSet<String>) -> Result<()> {
    if shapes_of(source).is_subset(kept) {
        return Ok(());
    }
    Err(Error::usage(format!(
        "{} has other columns, or another format, than the files that were kept.",
        source.file.name
    ))
    .hint("Import it, check how it is read, and keep the source again."))
}
