//! The log: what went wrong, for whoever is asked to help. It stays on this machine, and only its owner can read it.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use backsight_files::create_private;
use backsight_record::words::cause_of;
use backsight_record::{Error, ErrorCode, Result};
use serde::Serialize;
use specta::Type;

use crate::environment::in_data_folder;
use crate::paths::create_parent;

const FILE: &str = "backsight.log";
/// Past this, the file takes the place of the one before it, and a new one begins.
const MOST_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone, Serialize, Type)]
pub struct Log {
    pub path: String,
    pub text: String,
}

/// The file is opened for each entry, so that a program with nothing to log makes none.
struct LogFile(PathBuf);

fn append(path: &Path, entry: &[u8], most_bytes: u64) -> io::Result<()> {
    if path.metadata().is_ok_and(|about| about.len() > most_bytes) {
        std::fs::rename(path, path.with_extension("old.log"))?;
    }
    if !path.exists() {
        create_parent(path)?;
        create_private(path)?;
    }
    File::options().append(true).open(path)?.write_all(entry)
}

impl Write for LogFile {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        append(&self.0, entry, MOST_BYTES).map(|()| entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Sends warnings, errors and panics to the log. Every panic is caught and told as an error too, so none is printed.
pub fn start_log() {
    std::panic::set_hook(Box::new(|panic| tracing::error!("Backsight {} {panic}", env!("CARGO_PKG_VERSION"))));
    if let Ok(path) = in_data_folder(FILE) {
        let log = tracing_subscriber::fmt().with_max_level(tracing::Level::WARN).log_internal_errors(false);
        log.with_writer(move || LogFile(path.clone())).try_init().ok();
    }
}

pub fn read_log() -> Result<Log> {
    let path = in_data_folder(FILE)?;
    let text = match std::fs::read(&path) {
        Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
        Err(cause) => {
            return Err(Error::new(ErrorCode::Io, format!("Cannot read {}: {}.", path.display(), cause_of(&cause))));
        }
    };
    Ok(Log { path: path.display().to_string(), text })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_log_is_set_aside_and_only_the_last_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/backsight.log");
        for entry in ["aa", "bb", "cc", "dd", "ee"] {
            append(&path, entry.as_bytes(), 3).unwrap();
        }
        let read = |name: &str| std::fs::read_to_string(path.with_file_name(name)).unwrap();
        assert_eq!([read("backsight.old.log"), read("backsight.log")], ["ccdd", "ee"]);
        assert_eq!(path.parent().unwrap().read_dir().unwrap().count(), 2);
    }
}
