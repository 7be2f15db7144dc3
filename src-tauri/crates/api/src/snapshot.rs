//! Every read works on a snapshot: the visible heads, and an evaluation time.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

use backsight_analysis::{Query, Report, Tables, settled_by_hand};
use backsight_record::{Instant, Ledger, Progress, Result, Scope};
use backsight_store::{Head, Holding, Index, Topic, Verification};
use foldhash::HashSet;

use crate::Backsight;
use crate::access::{IfAbsent, lock, now};
use crate::cache::Forecasts;
use crate::reach::{Reach, ledger_of, topics_of};

pub(crate) struct Snapshot {
    pub heads: Vec<Head>,
    pub at: Instant,
    /// The ledger without its records about questions. The tables hold what most reads need of those.
    pub outline: Ledger,
    holding: Holding,
    whole: Slot<Ledger>,
    queued: Slot<Ledger>,
    index: Slot<Index>,
    pub tables: Tables,
    /// The window has looked for calls to settle in it.
    pub looked_over: AtomicBool,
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
    /// Every record at once, which takes some 2 GB for each million forecasts.
    pub fn whole(&self, progress: &Progress) -> Result<Arc<Ledger>> {
        filled(&self.whole, || ledger_of(&self.holding, Reach::Whole, &Index::default(), progress))
    }
}

impl Backsight {
    fn ledger_of_topics(&self, snapshot: &Snapshot, topics: &HashSet<Topic>, progress: &Progress) -> Result<Ledger> {
        let index = filled(&snapshot.index, || self.index(&snapshot.holding, progress))?;
        ledger_of(&snapshot.holding, Reach::Topics(topics), &index, progress)
    }

    /// A snapshot's records about the questions of one name.
    pub(crate) fn ledger_about(&self, snapshot: &Snapshot, question: &str, progress: &Progress) -> Result<Ledger> {
        self.ledger_of_topics(snapshot, &topics_of([question]), progress)
    }

    /// Those about the questions that the queue could list.
    pub(crate) fn ledger_of_queue(&self, snapshot: &Snapshot, progress: &Progress) -> Result<Arc<Ledger>> {
        filled(&snapshot.queued, || {
            let (mut topics, by_hand) =
                (topics_of(snapshot.tables.queued_questions()), settled_by_hand(&snapshot.outline));
            topics.extend(snapshot.holding.topics_of_batches(|batch| by_hand.contains(batch))?);
            self.ledger_of_topics(snapshot, &topics, progress)
        })
    }

    /// The chains that a scope sees, now or at the decision that the store is reopened at.
    pub(crate) fn hold(&self, scope: &Scope, progress: &Progress) -> Result<(Vec<Head>, Holding)> {
        self.with_store(IfAbsent::Fail, async |store| {
            let heads = match &self.pin {
                Some(pin) => pin.heads_in(scope),
                None => store.heads(scope).await?,
            };
            let holding = store.hold(&heads, progress).await?;
            Ok((heads, holding))
        })
    }

    pub(crate) fn evaluation_time(&self) -> Instant {
        self.pin.as_ref().map_or_else(now, |pin| pin.decision.evaluated_at)
    }

    /// The outline and the tables.
    pub(crate) fn tables_of(
        &self,
        holding: &Holding,
        cached: Option<Forecasts>,
        keep_for: Option<&Scope>,
        at: Instant,
        progress: &Progress,
    ) -> Result<(Ledger, Tables)> {
        let columns = self.forecast_columns(holding, cached, keep_for, at, progress)?;
        let outline = ledger_of(holding, Reach::Outline, &Index::default(), progress)?;
        progress.step("Preparing the tables", 0, 0)?;
        let tables = Tables::with_forecasts(&outline, columns, at)?;
        Ok((outline, tables))
    }

    fn read(&self, scope: &Scope, progress: &Progress) -> Result<Arc<Snapshot>> {
        let scope = &self.confined(scope);
        let (held, cached) = std::thread::scope(|threads| {
            let cached = threads.spawn(|| self.cached_forecasts(scope));
            (self.hold(scope, progress), cached.join().ok().flatten())
        });
        let ((heads, holding), at) = (held?, self.evaluation_time());
        let (outline, tables) = self.tables_of(&holding, cached, self.pin.is_none().then_some(scope), at, progress)?;
        let (whole, queued, index, looked_over, verification) = Default::default();
        Ok(Arc::new(Snapshot { heads, at, outline, holding, whole, queued, index, tables, looked_over, verification }))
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

    /// Of all that the reader may see, as it is now.
    pub(crate) fn heads(&self) -> Result<Vec<Head>> {
        self.with_store(IfAbsent::Fail, async |store| store.heads(&self.confined(&Scope::Everything)).await)
    }

    /// Moves on to a new snapshot if records were added or a question fell due.
    pub(crate) fn refresh(&self, progress: &Progress) -> Result<Arc<Snapshot>> {
        if self.pin.is_some() {
            return self.snapshot(&Scope::Everything, progress);
        }
        let heads = self.heads()?;
        let cached = lock(&self.snapshots).whole.clone();
        if let Some(current) =
            cached.filter(|snapshot| snapshot.heads == heads && snapshot.tables.expires.is_none_or(|due| due > now()))
        {
            return Ok(current);
        }
        // Readers go on with the old snapshot meanwhile.
        let snapshot = self.read(&Scope::Everything, progress)?;
        *lock(&self.snapshots) = Snapshots { whole: Some(snapshot.clone()), ..Snapshots::default() };
        Ok(snapshot)
    }
}
