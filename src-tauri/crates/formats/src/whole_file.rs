use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use backsight_record::words::cause_of;
use backsight_record::{Error, ErrorCode, Result};
use tempfile::NamedTempFile;

/// Writes a file whole or not at all: beside its place first, then moved in.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // An ordinary file, since a temporary one would keep its owner-only permissions.
    let draft = tempfile::Builder::new().make_in(folder_of(path), |draft| File::create_new(draft));
    finish(draft, path, write)
}

/// As `write_whole`, for a file that only its owner may read.
pub fn write_private(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    finish(NamedTempFile::new_in(folder_of(path)), path, write)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn finish(
    draft: io::Result<NamedTempFile>,
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let attempt = || -> io::Result<()> {
        let draft = draft?;
        let mut out = BufWriter::new(draft.as_file());
        write(&mut out)?;
        out.into_inner()?.sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    attempt()
        .map_err(|cause| Error::new(ErrorCode::Io, format!("Cannot write {}: {}.", path.display(), cause_of(&cause))))
}
