//! Backups, restores, and copies between a file and a team store. Each is safe while either side is in use.

use std::path::Path;

use backsight_record::words::{counted, to_u32};
use backsight_record::{Error, Progress, Result};
use backsight_store::checkpoint;

use crate::Backsight;
use crate::store::access::IfAbsent;

impl Backsight {
    /// With `onward`, the other may be an earlier state of this one, and is brought up to it. Says how many segments went.
    fn send_to(&self, other: &Self, onward: bool, progress: &Progress) -> Result<String> {
        self.check_whole()?;
        other.check_whole()?;
        if other.team.is_none() {
            self.refuse_store(&other.path)?;
            if !other.exists() {
                crate::export::refuse_document_name(&other.path)?;
            }
        } else if other.path == self.path {
            return Err(Error::usage("That is the store itself."));
        }
        let copied = self.with_store(IfAbsent::Fail, async |store| {
            if !other.exists() {
                return store.copy_to_new(&other.path, progress).await;
            }
            let mut copy = other.open(IfAbsent::Create).await?;
            let copied = store.copy_to(&mut copy, onward, progress).await;
            copy.close().await.and(copied)
        })?;
        Ok(counted(to_u32(copied as usize), "segment"))
    }

    /// Into a new file, or into an earlier backup, which gets only what it lacks.
    pub fn backup(&self, to: &Path, progress: &Progress) -> Result<String> {
        let backup = Self::at(to)?;
        let segments = self.send_to(&backup, true, progress)?;
        Ok(format!(
            "Backed up {segments} to {}. Its checkpoint is {}.",
            backup.path.display(),
            checkpoint(&backup.heads()?)
        ))
    }

    /// Gives this store what a backup has and it lacks. It is made if it is not there, and never loses a record.
    pub fn restore(&self, from: &Path, progress: &Progress) -> Result<String> {
        self.check_whole()?;
        let segments = Self::existing(from)?.send_to(self, true, progress)?;
        Ok(format!("Restored {segments} to {}. Its checkpoint is {}.", self.path.display(), checkpoint(&self.heads()?)))
    }

    /// Into an empty store of either kind, with every chain as it is.
    pub fn copy_to(&self, to: &Path, progress: &Progress) -> Result<String> {
        self.copy_into(&Self::at(to)?, progress)
    }

    pub(crate) fn copy_into(&self, copy: &Self, progress: &Progress) -> Result<String> {
        let segments = self.send_to(copy, false, progress)?;
        Ok(format!("Copied {segments} to {}. Its checkpoint is {}.", copy.path.display(), checkpoint(&copy.heads()?)))
    }
}
