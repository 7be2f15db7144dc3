//! Where an output may be written, and in which format.

use std::io::{self, Write};
use std::path::Path;

use backsight_files::{cannot_write, write_whole};
use backsight_record::{Error, Result};

use crate::Backsight;
use crate::paths::first_bytes;

/// The endings of what other programs open, and would not read a store as.
const DOCUMENTS: [&str; 12] =
    ["html", "htm", "pdf", "csv", "tsv", "xlsx", "parquet", "json", "jsonl", "md", "txt", "docx"];

pub enum Destination<'a> {
    /// Its extension decides the format.
    File(&'a Path),
    Pipe {
        format: &'a str,
        out: &'a mut dyn Write,
    },
}

impl Destination<'_> {
    pub(super) fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Pipe { .. } => "standard output".to_owned(),
        }
    }

    /// A reader that closes the pipe early has had all that it wanted.
    pub(super) fn write(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        match self {
            Self::File(path) => write_whole(path, write),
            Self::Pipe { out, .. } => match write(out).and_then(|()| out.flush()) {
                Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                    Err(cannot_write(Path::new("standard output"), &cause))
                }
                _ => Ok(()),
            },
        }
    }
}

/// A slice, a backup or a copy is a store, and must not pass for a page or a table.
pub(crate) fn refuse_document_name(path: &Path) -> Result<()> {
    let given = path.extension().unwrap_or_default();
    match DOCUMENTS.iter().find(|known| given.eq_ignore_ascii_case(known)) {
        Some(ending) => Err(Error::usage(format!(
            "This writes a store, which only Backsight opens, so it cannot be named .{ending}."
        ))
        .hint("End the name with .backsight. A client's record as a page is a report, and a table is an export.")),
        None => Ok(()),
    }
}

impl Backsight {
    pub(super) fn format_of(&self, destination: &Destination, known: &[&'static str]) -> Result<&'static str> {
        match *destination {
            Destination::File(path) => self.output_extension(path, known),
            Destination::Pipe { format, .. } => {
                known.iter().copied().find(|known| format.eq_ignore_ascii_case(known)).ok_or_else(|| {
                    Error::usage(format!("This cannot be written as {format}."))
                        .hint(format!("It can be {}.", known.join(" or ")))
                })
            }
        }
    }

    /// The store is never an output.
    pub(crate) fn refuse_store(&self, path: &Path) -> Result<()> {
        if let (Ok(output), Ok(store)) = (path.canonicalize(), self.path.canonicalize())
            && output == store
        {
            return Err(Error::usage(format!("{} is the store itself.", path.display())));
        }
        Ok(())
    }

    /// Nor is a backup or a slice, whatever its name.
    pub(crate) fn refuse_any_store(&self, path: &Path) -> Result<()> {
        self.refuse_store(path)?;
        if crate::may_hold_password(&path.to_string_lossy()) {
            return Err(Error::usage("An output must be a file, not an address."));
        }
        if path.is_file() && first_bytes(path, 16).is_ok_and(|start| start == b"SQLite format 3\0") {
            let message = format!("{} is a store or another database, and was left as it is.", path.display());
            return Err(Error::usage(message));
        }
        Ok(())
    }

    /// The extension that decides an output's format.
    pub(crate) fn output_extension(&self, path: &Path, known: &[&'static str]) -> Result<&'static str> {
        self.refuse_any_store(path)?;
        let given = path.extension().unwrap_or_default();
        known.iter().copied().find(|known| given.eq_ignore_ascii_case(known)).ok_or_else(|| {
            Error::usage(format!("Cannot write {} in the format that its name asks for.", path.display()))
                .hint(format!("End the name with .{}.", known.join(" or .")))
        })
    }
}
