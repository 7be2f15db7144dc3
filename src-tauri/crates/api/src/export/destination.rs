//! Where an output may be written, and in which format.

use std::io::Read;
use std::path::Path;

use backsight_record::{Error, Result};

use crate::Backsight;

impl Backsight {
    /// The store is never an output.
    pub(crate) fn refuse_store(&self, path: &Path) -> Result<()> {
        match path.canonicalize().is_ok_and(|path| self.path.canonicalize().is_ok_and(|store| store == path)) {
            true => Err(Error::usage(format!("{} is the store itself.", path.display()))),
            false => Ok(()),
        }
    }

    /// Nor is a backup or a slice, whatever its name.
    pub(crate) fn refuse_any_store(&self, path: &Path) -> Result<()> {
        self.refuse_store(path)?;
        if crate::may_hold_password(&path.to_string_lossy()) {
            return Err(Error::usage("An output must be a file, not an address."));
        }
        let mut start = [0; 16];
        let is_read =
            path.is_file() && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
        match is_read && start == *b"SQLite format 3\0" {
            true => {
                Err(Error::usage(format!("{} is a store or another database, and was left as it is.", path.display())))
            }
            false => Ok(()),
        }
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
