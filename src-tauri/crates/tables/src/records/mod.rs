//! A scope's whole record: the small kinds in a catalog, and every revision of the bulk kinds in frames. Those are
//! decoded when they are first needed, and folded only for the keys that are asked for.

mod fold;
mod kinds;
mod lookups;
mod packing;
mod piece;
mod pieces;

use std::collections::HashSet;
use std::sync::{Mutex, OnceLock};

use backsight_record::{Catalog, Name, Record, Result, Returned};
use backsight_store::{StoredSegment, VerifiedSegments};

pub use self::fold::QuestionBlocks;
pub(crate) use self::kinds::KEY;
pub use self::kinds::{Key, Keys, key_of, keys_of};
pub use self::packing::{NewRecords, PackedRecords, UnsavedColumns};
use self::pieces::Pieces;
use crate::cache::LARGE_BYTES;
use crate::{Cache, parallel};

#[derive(Default)]
pub struct Records {
    pub catalog: Catalog,
    segments: VerifiedSegments,
    /// Of the bulk kinds, as JSON Lines.
    bytes: usize,
    cache: Option<Cache>,
    pieces: Mutex<Pieces>,
    returned: OnceLock<Returned>,
}

impl Records {
    pub fn new(segments: VerifiedSegments, cache: Option<Cache>) -> Result<Self> {
        Self::default().continued(segments, 0, cache)
    }

    /// Gives up its segments, for the store to read on from. `continued` takes them back.
    pub fn take_segments(&mut self) -> VerifiedSegments {
        std::mem::take(&mut self.segments)
    }

    /// The record of some segments, of which the first `kept` are those that this one had. It costs what the others do.
    pub fn continued(mut self, segments: VerifiedSegments, kept: usize, cache: Option<Cache>) -> Result<Self> {
        if kept == 0 {
            self = Self::default();
        }
        let later = &segments.list()[kept..];
        self.bytes +=
            later.iter().filter(|segment| Record::is_bulk(segment.kind)).map(|segment| segment.bytes).sum::<usize>();
        let goes_on = kept > 0 && later.iter().all(|segment| Catalog::can_extend_with(segment.kind));
        let unread = if goes_on { later } else { segments.list() };
        let small = parallel::each(unread.len(), &of_the_catalog(unread), |segment| segments.open(segment));
        let small = small.into_iter().collect::<Result<_>>()?;
        if goes_on {
            self.catalog.extend(small);
        } else {
            self.catalog = Catalog::new(small);
        }
        for segment in unread.iter().filter(|segment| Record::is_bulk(segment.kind)) {
            if let Some(audience) = &segment.audience {
                self.catalog.note(&segment.stamp, audience.clone(), segment.kind);
            }
        }
        Ok(Self { segments, cache, returned: OnceLock::new(), ..self })
    }

    pub fn segments(&self) -> &VerifiedSegments {
        &self.segments
    }

    /// Whether its frames are worth keeping in the cache.
    pub fn is_large(&self) -> bool {
        self.bytes >= LARGE_BYTES
    }

    #[cfg(test)]
    pub(crate) fn taken_as_large(self) -> Self {
        Self { bytes: LARGE_BYTES, ..self }
    }

    pub(crate) fn cache(&self) -> Option<&Cache> {
        self.cache.as_ref()
    }
}

/// The small kinds, and the house's copies where they may be of one.
fn of_the_catalog(segments: &[StoredSegment]) -> Vec<&StoredSegment> {
    let with_text = segments.iter().filter(|segment| ["contract", "controlled"].contains(&segment.kind));
    let with_text: HashSet<&Name> = with_text.map(|segment| &segment.stamp.batch).collect();
    let is_needed = |segment: &&StoredSegment| {
        !Record::is_bulk(segment.kind) || (segment.kind == "house_text" && with_text.contains(&segment.stamp.batch))
    };
    segments.iter().filter(is_needed).collect()
}
