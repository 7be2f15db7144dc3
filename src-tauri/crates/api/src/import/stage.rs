//! One import's records of one kind: merged by key, then held against the store.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::collections::hash_map::Entry as Slot;
use std::hash::Hash;

use backsight_formats::Place;
use backsight_record::words::{clipped, to_u32};
use backsight_record::{
    Audience, Changes, Price, PriceKey, Problem, Problems, QuestionKey, Record, Revisable, RevisionMap, referred,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    New,
    Same,
    Filled,
    Corrected,
}

pub(super) struct Stage<'a, T: Revisable> {
    book: &'a RevisionMap<T>,
    /// In the order that their keys were first met.
    said: Vec<(Box<T>, Place)>,
    pub places: foldhash::HashMap<T::Key, usize>,
    /// Names a record in a message.
    describe: fn(&T) -> String,
}

/// Each record with what storing it would do.
pub(super) struct Weighed<T>(pub Vec<(Box<T>, Effect)>);

impl<'a, T: Revisable<Key: Hash>> Stage<'a, T> {
    pub fn new(book: &'a RevisionMap<T>, describe: fn(&T) -> String) -> Self {
        Self { book, said: Vec::new(), places: Default::default(), describe }
    }

    pub fn said(&self, key: &T::Key) -> Option<&T> {
        Some(&self.said[*self.places.get(key)?].0)
    }

    /// Makes room for about this many records.
    pub fn reserve(&mut self, records: usize) {
        self.said.reserve(records);
        self.places.reserve(records);
    }

    /// Returns whether the record says anything that earlier rows of this import did not.
    pub fn say(&mut self, record: T, place: &Place, contradictions: &mut Problems) -> bool {
        match self.places.entry(record.key()) {
            Slot::Vacant(slot) => {
                slot.insert(self.said.len());
                self.said.push((Box::new(record), place.clone()));
                true
            }
            Slot::Occupied(slot) => {
                let (known, first) = &mut self.said[*slot.get()];
                let mut merged = known.clone();
                let changes = merged.absorb(&record);
                if changes.has_conflict() {
                    let file = if first.file == place.file { String::new() } else { format!(" of {}", first.file) };
                    report(
                        &changes,
                        place,
                        &format!("line {}{file} has for {}", first.line, (self.describe)(&record)),
                        contradictions,
                    );
                } else {
                    *known = merged;
                }
                !changes.fields.is_empty()
            }
        }
    }

    pub fn weigh(self, conflicts: &mut Problems) -> Weighed<T> {
        let book = self.book;
        self.weigh_against(|key| book.get(key)?.current(), conflicts)
    }

    fn weigh_against(self, stored: impl Fn(&T::Key) -> Option<Cow<'a, T>>, conflicts: &mut Problems) -> Weighed<T> {
        let weigh = |(record, place): (Box<T>, Place)| {
            let known = if self.book.is_empty() { None } else { stored(&record.key()) };
            let Some(mut merged) = known.map(Cow::into_owned) else { return (record, Effect::New) };
            let changes = merged.absorb(&record);
            let effect = if changes.fields.is_empty() {
                Effect::Same
            } else if changes.has_conflict() {
                report(&changes, &place, &format!("the store has for {}", (self.describe)(&record)), conflicts);
                Effect::Corrected
            } else {
                Effect::Filled
            };
            (record, effect)
        };
        Weighed(self.said.into_iter().map(weigh).collect())
    }
}

impl Stage<'_, Price> {
    /// As `weigh`. A price that was stored before its session ended gives way to the next, with no correction.
    pub fn weigh_prices(self, conflicts: &mut Problems) -> Weighed<Price> {
        let book = self.book;
        let finished = |key: &PriceKey| {
            let entry = book.get(key)?;
            entry.current().filter(|price| !price.may_be_unfinished(entry.last_stated(|own| own.price.is_some())))
        };
        self.weigh_against(finished, conflicts)
    }
}

impl<T: Revisable<Key = QuestionKey>> Stage<'_, T> {
    /// As `weigh`, for what a forecast may find in the shared audience instead of its own.
    pub fn weigh_referred(self, conflicts: &mut Problems) -> Weighed<T> {
        let book = self.book;
        let mut weighed = self.weigh_against(|key| referred(book, key)?.current(), conflicts);
        if book.is_empty() {
            return weighed;
        }
        for (record, _) in &mut weighed.0 {
            // A record in its own audience hides the shared one, so it must hold all that the shared one said.
            if let Some(shared) = referred(book, &record.key())
                .and_then(|entry| entry.current())
                .filter(|found| found.key() != record.key())
            {
                let mut whole = record.blank();
                whole.absorb(&shared);
                whole.absorb(record);
                **record = whole;
            }
        }
        weighed
    }
}

impl<T: Revisable + Into<Record>> Weighed<T> {
    pub fn count(&self, effect: Effect) -> u32 {
        to_u32(self.0.iter().filter(|(_, other)| *other == effect).count())
    }

    pub fn changing(&self) -> impl Iterator<Item = &T> {
        self.0.iter().filter(|(_, effect)| *effect != Effect::Same).map(|(record, _)| &**record)
    }

    /// Moves what must be stored into the batch: whatever changes the store, and whatever those records lean on.
    pub fn store(self, batch: &mut Outgoing, is_leaned_on: impl Fn(&T) -> bool) {
        batch.filled += self.count(Effect::Filled);
        batch.corrected += self.count(Effect::Corrected);
        for (record, effect) in self.0 {
            if effect == Effect::Same && !is_leaned_on(&record) {
                continue;
            }
            let record: Record = (*record).into();
            if effect == Effect::Corrected {
                batch.corrected_audiences.insert(record.audience().clone());
            }
            batch.records.push(record);
        }
    }
}

#[derive(Default)]
pub(super) struct Outgoing {
    pub records: Vec<Record>,
    pub filled: u32,
    pub corrected: u32,
    pub corrected_audiences: BTreeSet<Audience>,
}

fn report(changes: &Changes, place: &Place, whose: &str, problems: &mut Problems) {
    for change in changes.conflicts() {
        problems.push(Problem {
            file: place.file.to_string(),
            line: place.line,
            column: change.name.clone(),
            value: change.new.clone(),
            expected: format!(
                "\"{}\", which {}",
                clipped(change.old.as_deref().unwrap_or_default(), 80),
                clipped(whose, 240)
            ),
        });
    }
}
