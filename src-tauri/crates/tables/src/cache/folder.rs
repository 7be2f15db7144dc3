//! The cache's folder and its files. A file is a mark of its version and then sections, each after its length and hash.

use std::fs::{DirBuilder, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use backsight_files::PendingFile;
use backsight_record::METHOD_VERSION;
use xxhash_rust::xxh3::xxh3_64;

use super::VERSION;

/// In each store's folder, and holds the store's path. A folder without one is not ours to remove.
const LABEL: &str = "backsight-store.txt";

const KEPT_UNWRITTEN: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// One store's cached files.
#[derive(Clone)]
pub(super) struct Folder {
    path: PathBuf,
    store: PathBuf,
}

/// An open file, with where each section starts, its length and its hash.
pub(super) struct Sections {
    file: File,
    places: Vec<[u64; 3]>,
}

/// A file with another is never read, and so never migrated.
fn mark() -> [u8; 16] {
    let versions = format!("{VERSION} {METHOD_VERSION} {}", env!("CARGO_PKG_VERSION"));
    let mut mark = *b"backsigh        ";
    mark[8..].copy_from_slice(&xxh3_64(versions.as_bytes()).to_le_bytes());
    mark
}

fn read_number(file: &mut File) -> Option<u64> {
    let mut bytes = [0; 8];
    file.read_exact(&mut bytes).ok()?;
    Some(u64::from_le_bytes(bytes))
}

impl Sections {
    /// Nothing unless it matches its hash.
    pub fn read(&mut self, place: usize) -> Option<Vec<u8>> {
        let &[start, length, hash] = self.places.get(place)?;
        self.file.seek(SeekFrom::Start(start)).ok()?;
        let mut bytes = Vec::with_capacity(usize::try_from(length).ok()?);
        (&self.file).take(length).read_to_end(&mut bytes).ok()?;
        (xxh3_64(&bytes) == hash).then_some(bytes)
    }
}

/// Removes the folders of stores that are gone, or that nothing has been written to for a month.
fn prune(root: &Path) {
    for folder in root.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        let Ok(store) = std::fs::read_to_string(folder.join(LABEL)).map(PathBuf::from) else { continue };
        let age = folder.metadata().and_then(|about| about.modified()).ok().and_then(|time| time.elapsed().ok());
        if (store.is_absolute() && !store.exists()) || age > Some(KEPT_UNWRITTEN) {
            std::fs::remove_dir_all(folder).ok();
        }
    }
}

impl Folder {
    pub fn of(root: &Path, store: PathBuf) -> Self {
        Self { path: root.join(format!("{:016x}", xxh3_64(store.as_os_str().as_encoded_bytes()))), store }
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    pub fn open(&self, name: &str) -> Option<Sections> {
        let mut file = File::open(self.path.join(name)).ok()?;
        let size = file.metadata().ok()?.len();
        let mut found = [0; 16];
        file.read_exact(&mut found).ok()?;
        if found != mark() {
            return None;
        }
        let mut places = Vec::new();
        let mut end = found.len() as u64;
        while end < size {
            let (length, hash) = (read_number(&mut file)?, read_number(&mut file)?);
            places.push([end + 16, length, hash]);
            end = length.checked_add(end + 16).filter(|&end| end <= size)?;
            file.seek(SeekFrom::Start(end)).ok()?;
        }
        Some(Sections { file, places })
    }

    /// `fill` is given a function that adds a section.
    pub fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn FnMut(&[u8]) -> io::Result<()>) -> io::Result<()>,
    ) -> io::Result<()> {
        self.path.parent().into_iter().for_each(prune);
        let mut folder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.path)?;
        std::fs::write(self.path.join(LABEL), self.store.to_string_lossy().as_bytes())?;
        // It is not synced: a section that a crash cuts short fails its hash, and is made again.
        let (pending, mut file) = PendingFile::beside(&self.path.join(name))?;
        file.write_all(&mark())?;
        fill(&mut |bytes| {
            file.write_all(&[(bytes.len() as u64).to_le_bytes(), xxh3_64(bytes).to_le_bytes()].concat())?;
            file.write_all(bytes)
        })?;
        drop(file);
        pending.replace().map_err(io::Error::other)
    }

    pub fn remove(&self, name: &str) {
        std::fs::remove_file(self.path.join(name)).ok();
    }

    /// In order.
    pub fn file_names(&self) -> Vec<String> {
        let entries = self.path.read_dir().into_iter().flatten().flatten();
        let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.retain(|name| name != LABEL);
        names.sort_unstable();
        names
    }
}
