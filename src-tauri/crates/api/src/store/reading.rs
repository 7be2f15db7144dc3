//! From a store's chains to its record, with the cache that makes a large one quick.

use std::sync::Arc;

use backsight_record::{ErrorCode, Progress, Result, Scope};
use backsight_store::{Head, VerifiedSegments};
use backsight_tables::{Cache, Records};

use crate::Backsight;
use crate::environment::cache_root;
use crate::store::access::IfAbsent;

/// Brings a record up to date. `read` is given its segments, and says how many of them it kept.
pub(crate) async fn read_on(
    records: &mut Arc<Records>,
    cache: Option<Cache>,
    read: impl AsyncFnOnce(VerifiedSegments) -> Result<(VerifiedSegments, usize)>,
) -> Result<()> {
    let mut earlier = Arc::try_unwrap(std::mem::take(records)).unwrap_or_default();
    let (segments, kept) = read(earlier.take_segments()).await?;
    *records = Arc::new(earlier.continued(segments, kept, cache)?);
    Ok(())
}

impl Backsight {
    pub(crate) fn cache(&self, scope: &Scope) -> Option<Cache> {
        let store = if self.team.is_some() { self.path.clone() } else { self.path.canonicalize().ok()? };
        let cache = Cache::of(&cache_root()?, store, scope);
        Some(if self.pin.is_some() { cache.read_only() } else { cache })
    }

    /// Brings a record up to what a scope sees, now or at the decision that the store is reopened at.
    pub(crate) fn read_into(
        &self,
        records: &mut Arc<Records>,
        scope: &Scope,
        progress: &Progress,
    ) -> Result<Vec<Head>> {
        let scope = self.confined(scope);
        self.with_store(IfAbsent::Fail, async |store| {
            let heads = match &self.pin {
                Some(pin) => pin.heads_in(&scope),
                None => store.heads(&scope).await?,
            };
            read_on(records, self.cache(&scope), async |earlier| store.read(earlier, &heads, progress).await).await?;
            Ok(heads)
        })
    }

    /// All that the reader may see, read afresh.
    pub(crate) fn records(&self, progress: &Progress) -> Result<Arc<Records>> {
        let mut records = Arc::default();
        self.read_into(&mut records, &Scope::Everything, progress)?;
        Ok(records)
    }

    /// As `records`, for a dry run, which must work before the store is made.
    pub(crate) fn records_or_empty(&self, progress: &Progress) -> Result<Arc<Records>> {
        match self.records(progress) {
            Err(error) if error.code == ErrorCode::NoStore => Ok(Arc::default()),
            records => records,
        }
    }
}
