//! Everything that was said about one key, and what of it stands.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Changes, Instant, Revisable, Stamp};

/// A retraction, as the revisions that it withdrew see it.
#[derive(Debug)]
pub struct Withdrawal {
    pub stamp: Arc<Stamp>,
    pub reason: String,
    pub undoes: bool,
}

/// What one batch said about one key. It holds only what that batch's file said, so retracting a batch takes
/// exactly its own statements away.
#[derive(Debug)]
pub struct Revision<T> {
    pub stamp: Arc<Stamp>,
    pub record: T,
    pub withdrawal: Option<Arc<Withdrawal>>,
    /// Its own audience has it without the house's text.
    pub has_house_text: bool,
}

impl<T> Revision<T> {
    pub fn new(record: T, stamp: &Arc<Stamp>, withdrawal: Option<&Arc<Withdrawal>>) -> Self {
        Self { stamp: stamp.clone(), record, withdrawal: withdrawal.cloned(), has_house_text: false }
    }
}

/// One key's revisions, oldest first. Never empty.
#[derive(Debug)]
pub struct RevisionHistory<T>(pub(crate) Vec<Revision<T>>);

impl<T: Revisable> RevisionHistory<T> {
    pub fn revisions(&self) -> &[Revision<T>] {
        &self.0
    }

    /// As it was first recorded, for the parts of its key.
    pub fn first(&self) -> &T {
        &self.0[0].record
    }

    pub fn live(&self) -> impl Iterator<Item = &Revision<T>> {
        self.0.iter().filter(|revision| revision.withdrawal.is_none())
    }

    /// Whether any revision is not retracted.
    pub fn stands(&self) -> bool {
        self.live().next().is_some()
    }

    /// What stands now; nothing if every revision was retracted.
    pub fn current(&self) -> Option<Cow<'_, T>> {
        fold(self.live())
    }

    /// What stands now, else what stood before it was retracted.
    pub fn last_known(&self) -> Cow<'_, T> {
        self.current().or_else(|| fold(self.0.iter())).unwrap_or(Cow::Borrowed(&self.0[0].record))
    }

    pub fn first_recorded(&self) -> Instant {
        self.0[0].stamp.time
    }

    /// When a field was last given a value, or else when the row was first recorded.
    pub fn last_stated(&self, has_field: impl Fn(&T) -> bool) -> Instant {
        let stating = self.live().filter(|revision| has_field(&revision.record));
        stating.last().map_or_else(|| self.first_recorded(), |revision| revision.stamp.time)
    }

    pub fn last_withdrawn(&self) -> Option<Instant> {
        self.0.iter().filter_map(|revision| Some(revision.withdrawal.as_ref()?.stamp.time)).max()
    }

    /// Each revision with what it changed, retracted ones included.
    pub fn steps(&self) -> impl Iterator<Item = (&Revision<T>, Changes)> {
        steps(&self.0[0].record, self.0.iter())
    }

    /// When a value was last replaced, or an answer supplied where there had been none.
    pub fn last_altered(&self) -> Option<Instant> {
        if self.0.len() == 1 {
            return None;
        }
        let altering = self.steps().skip(1).filter(|(_, changes)| changes.answer || changes.has_conflict());
        // Retracting a correction changes the value once more.
        altering.map(|(revision, _)| revision.withdrawal.as_ref().map_or(revision.stamp.time, |by| by.stamp.time)).max()
    }

    /// When the answer that stands now was complete in the store. Nothing if a clock that ran backwards had a part in it.
    pub fn answered(&self) -> Option<Instant> {
        if let [only] = self.0.as_slice() {
            return if only.stamp.backdated { None } else { Some(only.stamp.time) };
        }
        let answering = steps(&self.0[0].record, self.live()).filter(|(_, changes)| changes.answer);
        // Choosing among answers by retracting one is answering again.
        let withdrawing = self.0.iter().filter_map(|revision| Some(&revision.withdrawal.as_ref()?.stamp));
        let stamps: Vec<&Arc<Stamp>> = answering.map(|(revision, _)| &revision.stamp).chain(withdrawing).collect();
        if stamps.iter().any(|stamp| stamp.backdated) { None } else { stamps.iter().map(|stamp| stamp.time).max() }
    }
}

fn fold<'a, T: Revisable>(mut revisions: impl Iterator<Item = &'a Revision<T>>) -> Option<Cow<'a, T>> {
    let mut state = Cow::Borrowed(&revisions.next()?.record);
    for later in revisions {
        state.to_mut().absorb(&later.record);
    }
    Some(state)
}

fn steps<'a, T: Revisable + 'a>(
    any: &T,
    revisions: impl Iterator<Item = &'a Revision<T>>,
) -> impl Iterator<Item = (&'a Revision<T>, Changes)> {
    let mut state = any.blank();
    revisions.map(move |revision| (revision, state.absorb(&revision.record)))
}

/// Ordered by key, so that nothing read from it depends on the order of import.
pub type RevisionMap<T> = BTreeMap<<T as Revisable>::Key, RevisionHistory<T>>;

/// Adds a revision after those that its key already has.
pub fn enter<T: Revisable>(map: &mut RevisionMap<T>, revision: Revision<T>) {
    map.entry(revision.record.key()).or_insert_with(|| RevisionHistory(Vec::with_capacity(1))).0.push(revision);
}

/// Puts the house's whole copy of a record in place of the one that its batch gave to another audience.
pub fn restore_text<T: Revisable>(map: &mut RevisionMap<T>, copy: Revision<T>) {
    let Some(entry) = map.get_mut(&copy.record.key()) else { return };
    if let Some(sent) = entry.0.iter_mut().find(|revision| revision.stamp.batch == copy.stamp.batch) {
        sent.record = copy.record;
        sent.has_house_text = true;
    }
}
