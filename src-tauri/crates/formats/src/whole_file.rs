use std::io::{self, BufWriter, Write};
use std::path::Path;

use backsight_record::words::cause_of;
use backsight_record::{Error, ErrorCode, Result};
use tempfile::NamedTempFile;

/// Writes a file whole or not at all: beside its place first, then moved in. Only its owner can read it, since it may
/// hold any client's rows.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let attempt = || -> io::Result<()> {
        let draft = NamedTempFile::new_in(folder)?;
        let mut out = BufWriter::new(draft.as_file());
        write(&mut out)?;
        out.into_inner()?.sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    attempt()
        .map_err(|cause| Error::new(ErrorCode::Io, format!("Cannot write {}: {}.", path.display(), cause_of(&cause))))
}
