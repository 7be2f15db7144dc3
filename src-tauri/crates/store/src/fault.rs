//! The databases' errors, in words that say what to do.

use std::path::Path;

use backsight_record::words::{capitalised, cause_of};
use backsight_record::{Error, ErrorCode, Result};
use sqlx::postgres::PgDatabaseError;

// SQLite's primary result codes.
pub(crate) const BUSY: i32 = 5;
pub(crate) const READ_ONLY: i32 = 8;
const INPUT_OUTPUT: i32 = 10;
const CORRUPT: i32 = 11;
const FULL: i32 = 13;
pub(crate) const CANNOT_OPEN: i32 = 14;
const NOT_A_DATABASE: i32 = 26;

const BUSY_HINT: &str = "Another program is writing to it. Try again when that has finished.";

pub(crate) fn primary_code(error: &sqlx::Error) -> Option<i32> {
    Some(error.as_database_error()?.code()?.parse::<i32>().ok()? & 0xff)
}

pub(crate) fn not_a_store(path: &Path) -> Error {
    Error::new(ErrorCode::NotAStore, format!("{} is not a Backsight store.", path.display()))
        .hint("To read a table of forecasts or runs, import it.")
}

pub(crate) fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::Damaged, format!("{} is damaged: {cause}.", path.display()))
        .hint("Nothing was written to it. Verify it to find every fault, and restore a copy. For a slice, ask its issuer for another.")
}

pub(crate) fn disconnected(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::Disconnected, format!("The connection to {} failed or was lost: {cause}.", path.display()))
        .hint("Try again when it can be reached. A batch is stored whole or not at all, and trying again doubles nothing.")
}

pub(crate) fn forbidden(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::Forbidden, format!("{} refused: {cause}.", path.display()))
}

fn cannot_use(path: &Path, cause: &str) -> Error {
    Error::new(ErrorCode::Io, format!("Cannot use {}: {cause}.", path.display()))
}

fn insecure(path: &Path, cause: &str) -> Error {
    let error =
        Error::new(ErrorCode::Disconnected, format!("There is no secure connection to {}: {cause}.", path.display()));
    let signs = ["unable to get local issuer", "self-signed", "self signed"];
    if signs.iter().any(|sign| cause.contains(sign)) {
        return error.hint("If your own authority signed its certificate, add ?sslrootcert=FILE to the address.");
    }
    error
}

/// PostgreSQL's own, by SQLSTATE, and those of the way to it.
fn of_team(error: &sqlx::Error, path: &Path) -> Option<Error> {
    let is_tls = |cause: &str| cause.contains("certificate") || cause.contains("TLS");
    let cause = match error {
        sqlx::Error::Tls(cause) => return Some(insecure(path, &cause.to_string())),
        sqlx::Error::Io(cause) if is_tls(&cause.to_string()) => return Some(insecure(path, &cause.to_string())),
        sqlx::Error::Io(cause) if crate::Team::is_address(path) => return Some(disconnected(path, cause_of(cause))),
        other => other.as_database_error()?.try_downcast_ref::<PgDatabaseError>()?,
    };
    let message = cause.message();
    let io = cannot_use(path, message);
    Some(match cause.code() {
        code if code.starts_with("08") || code.starts_with("57P") || code == "53300" => disconnected(path, message),
        code if code.starts_with("28") => forbidden(path, message)
            .hint("Check the login. Give its password in PGPASSWORD, or in the window's Connect form."),
        "42501" if message.contains("function admit") => {
            forbidden(path, "only the store's owner grants and revokes roles")
        }
        "42501" => forbidden(path, message)
            .hint("Only the store's owner sets it up, copies into it and grants roles, and only a writer appends."),
        "3D000" => Error::new(ErrorCode::NoStore, format!("There is no store at {}: {message}.", path.display())),
        "53100" => io.hint("Free some space on the server and try again. What was stored before is safe."),
        "55P03" => io.hint(BUSY_HINT),
        "P0001" => {
            Error { hint: cause.hint().map(str::to_owned), ..Error::usage(format!("{}.", capitalised(message))) }
        }
        "42P01" | "42703" | "XX001" => damaged(path, message),
        _ => io,
    })
}

pub(crate) trait AtStore<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> AtStore<T> for sqlx::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|error| {
            if let Some(error) = of_team(&error, path) {
                return error;
            }
            let cause = error.as_database_error().map_or_else(|| error.to_string(), |cause| cause.message().to_owned());
            let io = cannot_use(path, &cause);
            match primary_code(&error) {
                Some(NOT_A_DATABASE) => not_a_store(path),
                Some(CORRUPT) => damaged(path, cause),
                Some(BUSY) => io.hint(BUSY_HINT),
                Some(FULL | INPUT_OUTPUT) => {
                    io.hint("If the disk is full, free some space and try again. What was stored before is safe.")
                }
                _ if matches!(error, sqlx::Error::ColumnDecode { .. }) || cause.starts_with("no such ") => {
                    damaged(path, cause)
                }
                _ => io,
            }
        })
    }
}
