//! Every read works on a snapshot: the visible heads, and an evaluation time.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use backsight_analysis::{Query, Report, Tables};
use backsight_record::{Instant, Ledger, Progress, Result, Scope};
use backsight_store::{Head, Verification};

use crate::Backsight;
use crate::access::{IfAbsent, lock, now};

pub(crate) struct Snapshot {
    pub heads: Vec<Head>,
    pub at: Instant,
    pub ledger: Ledger,
    pub tables: Tables,
    /// The window has looked for calls to settle in it.
    pub looked_over: AtomicBool,
    /// For a slice: what verifying all of it found.
    pub verification: OnceLock<Verification>,
}

/// Reads keep their snapshot until a refresh, so that a count and the rows that it opens agree.
#[derive(Default)]
pub(crate) struct Cache {
    whole: Option<Arc<Snapshot>>,
    client: Option<(Scope, Arc<Snapshot>)>,
    /// The last dashboard, which its charts are drawn from.
    pub report: Option<(Query, Arc<Snapshot>, Arc<Report>)>,
}

impl Backsight {
    fn read(&self, scope: &Scope, progress: &Progress) -> Result<Arc<Snapshot>> {
        let scope = &self.confined(scope);
        let (heads, segments) = self.with_store(IfAbsent::Fail, async |store| {
            let heads = match &self.pin {
                Some(pin) => pin.heads_in(scope),
                None => store.heads(scope).await?,
            };
            let segments = store.read(&heads, progress).await?;
            Ok((heads, segments))
        })?;
        progress.step("Preparing the tables", 0, 0)?;
        let (ledger, at) = (Ledger::new(segments), self.pin.as_ref().map_or_else(now, |pin| pin.decision.evaluated_at));
        Ok(Arc::new(Snapshot {
            heads,
            at,
            tables: Tables::new(&ledger, at)?,
            ledger,
            looked_over: AtomicBool::new(false),
            verification: OnceLock::new(),
        }))
    }

    pub(crate) fn snapshot(&self, scope: &Scope, progress: &Progress) -> Result<Arc<Snapshot>> {
        let mut cache = lock(&self.snapshots);
        match (scope, &cache.whole, &cache.client) {
            (Scope::Everything, Some(snapshot), _) => Ok(snapshot.clone()),
            (_, _, Some((cached, snapshot))) if cached == scope => Ok(snapshot.clone()),
            (Scope::Everything, ..) => Ok(cache.whole.insert(self.read(scope, progress)?).clone()),
            (Scope::Client(_), ..) => Ok(cache.client.insert((scope.clone(), self.read(scope, progress)?)).1.clone()),
        }
    }

    /// Moves on to a new snapshot if records were added or a question fell due.
    pub(crate) fn refresh(&self, progress: &Progress) -> Result<Arc<Snapshot>> {
        if self.pin.is_some() {
            return self.snapshot(&Scope::Everything, progress);
        }
        let heads =
            self.with_store(IfAbsent::Fail, async |store| store.heads(&self.confined(&Scope::Everything)).await)?;
        let cached = lock(&self.snapshots).whole.clone();
        if let Some(current) =
            cached.filter(|snapshot| snapshot.heads == heads && snapshot.tables.expires.is_none_or(|due| due > now()))
        {
            return Ok(current);
        }
        // Readers go on with the old snapshot meanwhile.
        let snapshot = self.read(&Scope::Everything, progress)?;
        *lock(&self.snapshots) = Cache { whole: Some(snapshot.clone()), ..Cache::default() };
        Ok(snapshot)
    }
}
