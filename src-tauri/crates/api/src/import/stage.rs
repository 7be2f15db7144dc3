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
    histories: &'a RevisionMap<T>,
    /// In the order that their keys were first met.
    records: Vec<(Box<T>, Place)>,
    pub places: foldhash::HashMap<T::Key, usize>,
    /// Names a record in a message.
    describe: fn(&T) -> String,
}

/// Each record with what storing it would do.
pub(super) struct Compared<T>(pub Vec<(Box<T>, Effect)>);

impl<'a, T: Revisable<Key: Hash>> Stage<'a, T> {
    pub fn new(histories: &'a RevisionMap<T>, describe: fn(&T) -> String) -> Self {
        Self { histories, records: Vec::new(), places: Default::default(), describe }
    }

    pub fn get(&self, key: &T::Key) -> Option<&T> {
        Some(&self.records[*self.places.get(key)?].0)
    }

    /// Makes room for about this many records.
    pub fn reserve(&mut self, records: usize) {
        self.records.reserve(records);
        self.places.reserve(records);
    }

    /// Returns whether the record says anything that earlier rows of this import did not.
    pub fn add(&mut self, record: T, place: &Place, contradictions: &mut Problems) -> bool {
        match self.places.entry(record.key()) {
            Slot::Vacant(slot) => {
                slot.insert(self.records.len());
                self.records.push((Box::new(record), place.clone()));
                true
            }
            Slot::Occupied(slot) => {
                let (known, first) = &mut self.records[*slot.get()];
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

    pub fn compare(self, conflicts: &mut Problems) -> Compared<T> {
        let histories = self.histories;
        self.compare_against(|key| histories.get(key)?.current(), conflicts)
    }

    fn compare_against(self, stored: impl Fn(&T::Key) -> Option<Cow<'a, T>>, conflicts: &mut Problems) -> Compared<T> {
        let compare = |(record, place): (Box<T>, Place)| {
            let known = if self.histories.is_empty() { None } else { stored(&record.key()) };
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
        Compared(self.records.into_iter().map(compare).collect())
    }
}

impl Stage<'_, Price> {
    /// As `compare`. A price that was stored before its session ended gives way to the next, with no correction.
    pub fn compare_prices(self, conflicts: &mut Problems) -> Compared<Price> {
        let histories = self.histories;
        let finished = |key: &PriceKey| {
            let entry = histories.get(key)?;
            entry.current().filter(|price| !price.may_be_unfinished(entry.last_stated(|own| own.price.is_some())))
        };
        self.compare_against(finished, conflicts)
    }
}

impl<T: Revisable<Key = QuestionKey>> Stage<'_, T> {
    /// As `compare`, for what a forecast may find in the shared audience instead of its own.
    pub fn compare_referred(self, conflicts: &mut Problems) -> Compared<T> {
        let histories = self.histories;
        let mut compared = self.compare_against(|key| referred(histories, key)?.current(), conflicts);
        if histories.is_empty() {
            return compared;
        }
        for (record, _) in &mut compared.0 {
            // A record in its own audience hides the shared one, so it must hold all that the shared one said.
            if let Some(shared) = referred(histories, &record.key())
                .and_then(|entry| entry.current())
                .filter(|found| found.key() != record.key())
            {
                let mut whole = record.blank();
                whole.absorb(&shared);
                whole.absorb(record);
                **record = whole;
            }
        }
        compared
    }
}

impl<T: Revisable + Into<Record>> Compared<T> {
    pub fn count(&self, effect: Effect) -> u32 {
        to_u32(self.0.iter().filter(|(_, other)| *other == effect).count())
    }

    pub fn changing(&self) -> impl Iterator<Item = &T> {
        self.0.iter().filter(|(_, effect)| *effect != Effect::Same).map(|(record, _)| &**record)
    }

    /// Moves what must be stored into the batch: whatever changes the store, and whatever those records lean on.
    pub fn store(self, batch: &mut Additions, is_leaned_on: impl Fn(&T) -> bool) {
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
pub(super) struct Additions {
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
