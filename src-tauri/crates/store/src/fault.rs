//! SQLite's errors, in words that say what to do.

use std::path::Path;

use backsight_record::{Error, ErrorCode, Result};

pub(crate) const BUSY: i32 = 5;
const CORRUPT: i32 = 11;
const FULL: i32 = 13;
const NOT_A_DATABASE: i32 = 26;

pub(crate) fn primary_code(error: &sqlx::Error) -> Option<i32> {
    Some(error.as_database_error()?.code()?.parse::<i32>().ok()? & 0xff)
}

pub(crate) fn not_a_store(path: &Path) -> Error {
    Error::new(ErrorCode::NotAStore, format!("{} is not a Backsight store.", path.display()))
        .hint("To read a table of forecasts or runs, import it.")
}

pub(crate) fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::Damaged, format!("{} is damaged: {cause}.", path.display()))
        .hint("Nothing was written to it. Verify it to find every fault, and restore a copy.")
}

pub(crate) trait AtStore<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> AtStore<T> for sqlx::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|error| {
            let cause = error.as_database_error().map_or_else(|| error.to_string(), |cause| cause.message().to_owned());
            let io = Error::new(ErrorCode::Io, format!("Cannot use {}: {cause}.", path.display()));
            match primary_code(&error) {
                Some(NOT_A_DATABASE) => not_a_store(path),
                Some(CORRUPT) => damaged(path, cause),
                Some(BUSY) => io.hint("Another program is writing to it. Try again when that has finished."),
                Some(FULL) => io.hint("Free some disk space and try again. What was stored before is safe."),
                _ if matches!(error, sqlx::Error::ColumnDecode { .. }) || cause.starts_with("no such ") => {
                    damaged(path, cause)
                }
                _ => io,
            }
        })
    }
}
