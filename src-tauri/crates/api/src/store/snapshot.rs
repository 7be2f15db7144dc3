//! Every read works on a snapshot: the visible heads, and an evaluation time.

use std::sync::{Arc, Mutex, OnceLock};

use backsight_analysis::{Analysis, Query, Report};
use backsight_record::{Catalog, Instant, Progress, Result, Scope};
use backsight_store::{Head, Verification};
use backsight_tables::Tables;

use crate::Backsight;
use crate::environment::now;
use crate::store::access::{IfAbsent, lock};

pub(crate) struct Snapshot {
    pub heads: Vec<Head>,
    pub at: Instant,
    pub tables: Analysis,
    /// Whether settling would store anything.
    pub is_unsettled: Slot<bool>,
    /// For a slice: what verifying all of it found.
    pub verification: OnceLock<Verification>,
}

/// Reads keep their snapshot until a refresh, so that a count and the rows that it opens agree.
#[derive(Default)]
pub(crate) struct Snapshots {
    whole: Option<Arc<Snapshot>>,
    client: Option<(Scope, Arc<Snapshot>)>,
    /// The last dashboard, which its charts are drawn from.
    pub report: Option<(Query, Arc<Snapshot>, Arc<Slot<Report>>)>,
}

impl Snapshots {
    fn of(&self, scope: &Scope) -> Option<Arc<Snapshot>> {
        match (scope, &self.client) {
            (Scope::Everything, _) => self.whole.clone(),
            (_, Some((held, snapshot))) if held == scope => Some(snapshot.clone()),
            _ => None,
        }
    }
}

pub(crate) type Slot<T> = Mutex<Option<Arc<T>>>;

/// What is in the slot, after filling it if it was empty. Whoever asks meanwhile waits, and does not do the work again.
pub(crate) fn filled<T>(slot: &Slot<T>, fill: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
    let mut slot = lock(slot);
    match &*slot {
        Some(value) => Ok(value.clone()),
        None => Ok(slot.insert(Arc::new(fill()?)).clone()),
    }
}

impl Snapshot {
    fn is_current(&self, heads: &[Head]) -> bool {
        // A relative date counts back from the snapshot's own day.
        let is_today = self.tables.today() == now().with_timezone(&self.tables.zone).date_naive();
        self.heads == heads && is_today && self.tables.expires.is_none_or(|due| due > now())
    }

    pub fn catalog(&self) -> &Catalog {
        self.tables.catalog()
    }
}

impl Backsight {
    pub(crate) fn evaluation_time(&self) -> Instant {
        self.pin.as_ref().map_or_else(now, |pin| pin.decision.evaluated_at)
    }

    fn read(&self, scope: &Scope, progress: &Progress) -> Result<Arc<Snapshot>> {
        let mut records = Arc::default();
        let heads = self.read_into(&mut records, scope, progress)?;
        let at = self.evaluation_time();
        let tables = Tables::new(records, at, progress)?.into();
        Ok(Arc::new(Snapshot { heads, at, tables, is_unsettled: Slot::default(), verification: OnceLock::new() }))
    }

    pub(crate) fn held_snapshot(&self, scope: &Scope) -> Option<Arc<Snapshot>> {
        lock(&self.snapshots).of(scope)
    }

    pub(crate) fn snapshot(&self, scope: &Scope, progress: &Progress) -> Result<Arc<Snapshot>> {
        let mut held = lock(&self.snapshots);
        if let Some(snapshot) = held.of(scope) {
            return Ok(snapshot);
        }
        let snapshot = self.read(scope, progress)?;
        match scope {
            Scope::Everything => held.whole = Some(snapshot.clone()),
            Scope::Client(_) => held.client = Some((scope.clone(), snapshot.clone())),
        }
        Ok(snapshot)
    }

    /// Whether a dataset has a contract now, for any audience.
    pub fn has_contract(&self, dataset: &str, progress: &Progress) -> Result<bool> {
        Ok(self.refresh(progress)?.catalog().contracts.keys().any(|(_, own)| &**own == dataset))
    }

    /// Of all that the reader may see, as it is now.
    pub(crate) fn heads(&self) -> Result<Vec<Head>> {
        self.with_store(IfAbsent::Fail, async |store| store.heads(&self.confined(&Scope::Everything)).await)
    }

    /// As `refresh`, for work that reads a client's scope alone.
    pub(crate) fn forget_if_stale(&self) -> Result<()> {
        let heads = self.heads()?;
        let mut snapshots = lock(&self.snapshots);
        if !snapshots.whole.as_ref().is_some_and(|whole| whole.is_current(&heads)) {
            *snapshots = Snapshots::default();
        }
        Ok(())
    }

    /// Moves on to a new snapshot if records were added or a question fell due.
    pub(crate) fn refresh(&self, progress: &Progress) -> Result<Arc<Snapshot>> {
        if self.pin.is_some() {
            return self.snapshot(&Scope::Everything, progress);
        }
        let heads = self.heads()?;
        let cached = lock(&self.snapshots).whole.clone();
        if let Some(current) = cached.filter(|snapshot| snapshot.is_current(&heads)) {
            return Ok(current);
        }
        // Readers go on with the old snapshot meanwhile.
        let snapshot = self.read(&Scope::Everything, progress)?;
        *lock(&self.snapshots) = Snapshots { whole: Some(snapshot.clone()), ..Snapshots::default() };
        Ok(snapshot)
    }
}
