//! Copying chains as they are: backups, restores, and moves between a file and a team store.

use std::path::Path;

use backsight_files::{PendingFile, cannot_write};
use backsight_record::{Error, ErrorCode, Progress, Result, Scope};

use crate::chain::{Sight, Walk};
use crate::fault::damaged;
use crate::load::Load;
use crate::open::Making;
use crate::{Head, Store};

impl Store {
    /// A new store's file, to be moved in once it is whole.
    pub(crate) async fn begin(path: &Path, making: Making) -> Result<(PendingFile, Self)> {
        let (pending, _) = PendingFile::beside(path).map_err(|cause| cannot_write(path, &cause))?;
        let store = Self::open_file(pending.path(), making).await?;
        Ok((pending, Self { path: path.to_owned(), ..store }))
    }

    /// Appends to another store one chain's segments after a place. For a client, withheld bodies stay behind.
    pub(crate) async fn send(
        &mut self,
        to: &mut Self,
        head: &Head,
        after: i64,
        sight: Sight,
        progress: &Progress,
    ) -> Result<()> {
        let chain = self.segments(head, 0).await?;
        let mut walk = Walk::over(&chain, sight, &self.origin().await?);
        let mut load = Load::default();
        for mut segment in chain {
            progress.step("Copying", segment.sequence as usize, head.sequence as usize)?;
            self.fetch_trace_body(&mut segment, &walk).await?;
            if walk.may_lack(&segment) {
                segment.body.clear();
            }
            walk.open(&segment, true).map_err(|fault| damaged(&self.path, fault))?;
            if segment.sequence > after {
                load.add(segment, to).await?;
            }
        }
        load.finish(to).await?;
        for &sequence in walk.withheld.keys() {
            to.withhold(&head.audience, sequence).await?;
        }
        Ok(())
    }

    /// Gives another store all that this has and it lacks, in one transaction, and says how many segments that was. It
    /// must be empty, or with `onward` an earlier state of this one. Either may be in use meanwhile.
    pub async fn copy_to(&mut self, other: &mut Self, onward: bool, progress: &Progress) -> Result<i64> {
        if !self.sees_house() {
            return Err(Error::new(
                ErrorCode::Forbidden,
                format!("{} is only a part of a store, so it cannot be copied as one.", self.path.display()),
            ));
        }
        let heads = self.heads(&Scope::Everything).await?;
        let origin = self.origin().await?;
        // Each body is checked as it is sent.
        self.read(Default::default(), &heads, progress).await?;
        let mut writer = other.write().await?;
        writer.read(Default::default(), progress).await?;
        let theirs = writer.store.all_heads().await?;
        let name = writer.store.path.display().to_string();
        let is_team = writer.store.member().is_some();
        if let Some(fault) = writer.store.verify(progress).await?.faults.first() {
            return Err(damaged(&writer.store.path, fault));
        }
        // The answer to an earlier try may have been lost after the server had stored it.
        if is_team && theirs == heads {
            return Ok(0);
        }
        if !theirs.is_empty() && (!onward || is_team) {
            return Err(Error::usage(format!("{name} already holds records, and was left as it is."))
                .hint("Name an empty store."));
        }
        for head in &theirs {
            let is_reached = heads.iter().any(|own| own.audience == head.audience && own.sequence >= head.sequence);
            if !is_reached || hex::encode(self.segment(&head.audience, head.sequence).await?.link) != head.link {
                let message =
                    format!("{name} holds records that {} does not, and was left as it is.", self.path.display());
                return Err(Error::usage(message).hint("Nothing stored is ever replaced. Name a new file."));
            }
        }
        writer.upgrade().await?;
        writer.store.set_origin(&origin).await?;
        let mut copied = 0;
        for head in &heads {
            let after = theirs.iter().find(|other| other.audience == head.audience).map_or(0, |other| other.sequence);
            self.send(writer.store, head, after, Sight::House, progress).await?;
            copied += head.sequence - after;
        }
        if is_team && copied > 0 {
            writer.store.execute("UPDATE store SET begun = true").await?;
        }
        writer.store.commit().await?;
        Ok(copied)
    }

    /// As `copy_to`, into a file that is not there yet. It appears whole or not at all.
    pub async fn copy_to_new(&mut self, path: &Path, progress: &Progress) -> Result<i64> {
        let (draft, mut copy) = Store::begin(path, Making::Store).await?;
        let copied = self.copy_to(&mut copy, false, progress).await;
        let closed = copy.close().await;
        let copied = copied?;
        closed?;
        draft.add()?;
        Ok(copied)
    }
}
