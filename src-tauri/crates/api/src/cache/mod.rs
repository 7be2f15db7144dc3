//! What makes a large store quick: its table of forecasts as columns, and an index of its segments. Both are outside the
//! format, made again whenever they are missing or stale, and used only for the very bytes that they were made from.

mod files;
mod forecasts;

use backsight_analysis::ForecastColumns;
use backsight_record::{Instant, Progress, Result, Scope, digest};
use backsight_store::{Holding, Index};

use self::files::Folder;
pub(crate) use self::forecasts::Forecasts;
use crate::Backsight;

/// Below this many bytes of JSON Lines, some 20,000 forecasts, reading the record is quick enough.
pub(crate) const LARGE_BYTES: usize = 8 << 20;

const INDEX: &str = "index";

/// Each scope has its own, so none is ever wider than its reader's.
fn name_of(scope: &Scope) -> String {
    match scope {
        Scope::Everything => "forecasts".to_owned(),
        Scope::Client(client) => format!("forecasts-{}", digest(client)),
    }
}

impl Backsight {
    fn cache(&self) -> Option<Folder> {
        Folder::of(if self.team.is_some() { self.path.clone() } else { self.path.canonicalize().ok()? })
    }

    pub(crate) fn cached_forecasts(&self, scope: &Scope) -> Option<Forecasts> {
        Forecasts::from_blobs(self.cache()?.read(&name_of(scope))?)
    }

    fn cached_index(&self) -> Index {
        self.cache().and_then(|cache| cache.read(INDEX)).map(Index::from_blobs).unwrap_or_default()
    }

    pub(crate) fn keep_index(&self, index: Index) -> Index {
        let blobs = index.into_blobs();
        self.cache().inspect(|cache| cache.write(INDEX, blobs.iter()));
        Index::from_blobs(blobs)
    }

    /// Getting it shows that every body in the holding matches its hash.
    pub(crate) fn index(&self, holding: &Holding, progress: &Progress) -> Result<Index> {
        let mut index = self.cached_index();
        // A few new segments are quicker to check again than the index is to write.
        Ok(if holding.complete(&mut index, progress)? >= LARGE_BYTES { self.keep_index(index) } else { index })
    }

    /// From what was `cached`, where that helps. With a scope, they are kept for the next reader of it.
    pub(crate) fn forecast_columns(
        &self,
        holding: &Holding,
        cached: Option<Forecasts>,
        keep_for: Option<&Scope>,
        at: Instant,
        progress: &Progress,
    ) -> Result<ForecastColumns> {
        let (forecasts, is_new) = match cached {
            Some(cached) => cached.update(holding, || self.index(holding, progress), at, progress)?,
            None => (Forecasts::build(holding, at, progress)?, true),
        };
        match keep_for.filter(|_| is_new).zip(self.cache()) {
            Some((scope, cache)) if holding.bulk() >= LARGE_BYTES => {
                forecasts.write(|blobs| cache.write(&name_of(scope), blobs))?
            }
            // A store shrinks when a batch is withheld, and its rows must not stay behind here.
            Some((scope, cache)) => cache.remove(&name_of(scope)),
            None => {}
        }
        Ok(forecasts.columns)
    }

    /// Whether there is anything for `cache_agrees` to check.
    pub(crate) fn has_cache(&self) -> bool {
        self.cache().is_some_and(|cache| cache.exists())
    }

    /// Whether the cache gives what the record does. What is wrong is removed, and so is what other scopes keep.
    pub(crate) fn cache_agrees(
        &self,
        holding: &Holding,
        scope: &Scope,
        at: Instant,
        progress: &Progress,
    ) -> Result<bool> {
        let mut index = Index::default();
        holding.complete(&mut index, progress)?;
        let mut agrees = !self.cached_index().contradicts(&index);
        if let Some(cached) = self.cached_forecasts(scope).filter(|_| agrees) {
            agrees = cached.update(holding, || Ok(index), at, progress)?.0 == Forecasts::build(holding, at, progress)?;
        }
        let name = name_of(scope);
        self.cache().inspect(|cache| cache.keep_only(&[INDEX, &name][..if agrees { 2 } else { 0 }]));
        Ok(agrees)
    }
}
