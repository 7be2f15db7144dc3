//! The cache's folder and its files. Nothing here is ever an error: what cannot be read or written is made again.

use std::fs::{DirBuilder, File};
use std::io::{BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

const MAKER: &[u8] = env!("BACKSIGHT_CACHE_MAKER").as_bytes();

/// In each store's folder, and holds the store's path. A folder without one is not ours to remove.
const LABEL: &str = "backsight-store.txt";

const KEPT_UNWRITTEN: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// One store's cached files.
pub(crate) struct Folder {
    path: PathBuf,
    store: PathBuf,
}

/// `BACKSIGHT_CACHE`, else the user's cache folder. Nothing where it is `off`.
fn root() -> Option<PathBuf> {
    match std::env::var_os("BACKSIGHT_CACHE").filter(|named| !named.is_empty()) {
        Some(named) => (named != "off").then(|| named.into()),
        None => Some(directories::ProjectDirs::from("", "", "Backsight")?.cache_dir().join("stores")),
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
    /// `store` is a file's full path, or a team store's address.
    pub fn of(store: PathBuf) -> Option<Self> {
        Some(Self { path: root()?.join(format!("{:016x}", xxh3_64(store.as_os_str().as_encoded_bytes()))), store })
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    /// The maker, each blob after its length, and a hash of all that.
    pub fn read(&self, name: &str) -> Option<Vec<Vec<u8>>> {
        let file = File::open(self.path.join(name)).ok()?;
        let (mut left, mut file) = (file.metadata().ok()?.len(), BufReader::new(file));
        let mut take = |length: u64| {
            left = left.checked_sub(length)?;
            let mut bytes = Vec::with_capacity(usize::try_from(length).ok()?);
            (file.by_ref().take(length).read_to_end(&mut bytes).ok()? as u64 == length).then_some((bytes, left))
        };
        take(MAKER.len() as u64).filter(|(maker, _)| maker == MAKER)?;
        let (mut blobs, mut hasher) = (Vec::new(), Xxh3::new());
        loop {
            let (word, left) = take(8)?;
            let number = u64::from_le_bytes(word.as_slice().try_into().ok()?);
            if left == 0 {
                return (number == hasher.digest()).then_some(blobs);
            }
            let (blob, _) = take(number)?;
            [&word, &blob].into_iter().for_each(|bytes| hasher.update(bytes));
            blobs.push(blob);
        }
    }

    pub fn write<'a>(&self, name: &str, blobs: impl Iterator<Item = &'a Vec<u8>>) {
        let write = || -> std::io::Result<()> {
            let mut folder = DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
            folder.recursive(true).create(&self.path)?;
            std::fs::write(self.path.join(LABEL), self.store.to_string_lossy().as_bytes())?;

            // Written aside and then moved, so that another program never reads half of it.
            let (mut file, mut hasher) = (BufWriter::new(tempfile::NamedTempFile::new_in(&self.path)?), Xxh3::new());
            file.write_all(MAKER)?;
            for blob in blobs {
                for bytes in [&(blob.len() as u64).to_le_bytes(), blob.as_slice()] {
                    hasher.update(bytes);
                    file.write_all(bytes)?;
                }
            }
            file.write_all(&hasher.digest().to_le_bytes())?;
            Ok(file.into_inner()?.persist(self.path.join(name)).map(drop)?)
        };
        self.path.parent().into_iter().for_each(prune);
        write().ok();
    }

    pub fn remove(&self, name: &str) {
        std::fs::remove_file(self.path.join(name)).ok();
    }

    /// Removes every file but these.
    pub fn keep_only(&self, names: &[&str]) {
        for entry in self.path.read_dir().into_iter().flatten().flatten() {
            if entry.file_name() != LABEL && names.iter().all(|name| entry.file_name() != *name) {
                std::fs::remove_file(entry.path()).ok();
            }
        }
    }
}
