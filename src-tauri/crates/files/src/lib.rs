//! The one way to write a file: beside its place first, and moved in once it is whole. Only its owner can read it,
//! since it may hold any client's rows.

mod private;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use backsight_record::words::cause_of;
use backsight_record::{Error, ErrorCode, Result};
use tempfile::TempPath;

pub use self::private::{create_private, make_private};

/// A file that is not in its place yet. Dropping it removes it.
pub struct PendingFile {
    temporary: TempPath,
    place: PathBuf,
}

pub fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    Error::new(ErrorCode::Io, format!("Cannot write {}: {}.", path.display(), cause_of(cause)))
}

impl PendingFile {
    pub fn beside(place: &Path) -> io::Result<(Self, File)> {
        let folder = match place.parent() {
            Some(folder) if !folder.as_os_str().is_empty() => folder,
            _ => Path::new("."),
        };
        let (file, temporary) = tempfile::Builder::new().make_in(folder, create_private)?.into_parts();
        Ok((Self { temporary, place: place.to_owned() }, file))
    }

    /// With its contents safe on the disk.
    pub fn written(place: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Self> {
        let (pending, file) = Self::beside(place)?;
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.into_inner()?.sync_all()?;
        Ok(pending)
    }

    /// Where it is for now.
    pub fn path(&self) -> &Path {
        &self.temporary
    }

    /// Moves it in, over any file that is there.
    pub fn replace(self) -> Result<()> {
        self.temporary.persist(&self.place).map_err(|failure| cannot_write(&self.place, &failure.error))
    }

    /// Moves it in, and fails if a file is there.
    pub fn add(self) -> Result<()> {
        self.temporary.persist_noclobber(&self.place).map_err(|failure| cannot_write(&self.place, &failure.error))
    }
}

/// Writes a file whole or not at all.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    PendingFile::written(path, write).map_err(|cause| cannot_write(path, &cause))?.replace()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_earlier_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.csv");
        write_whole(&path, |out| out.write_all(b"first")).unwrap();
        let failed = write_whole(&path, |out| out.write_all(b"half").and(Err(io::ErrorKind::StorageFull.into())));
        assert_eq!(failed.unwrap_err().code, ErrorCode::Io);
        assert_eq!(std::fs::read(&path).unwrap(), b"first");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn adding_never_replaces() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("key");
        let add = |text: &[u8]| PendingFile::written(&path, |out| out.write_all(text)).unwrap().add();
        assert!(add(b"first").is_ok() && add(b"second").is_err());
        assert_eq!(std::fs::read(&path).unwrap(), b"first");
    }
}
