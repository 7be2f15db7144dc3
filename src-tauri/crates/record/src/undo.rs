//! An import that brought its own outcomes and was then undone leaves no rows. Nobody could have chosen them by their
//! results while they were in the store, since they came with those. What the store held beforehand stays.

use std::collections::{HashMap, HashSet};

use crate::{
    Catalog, Forecast, Instant, Name, QuestionKey, QuestionRecords, Revisable, Revision, RevisionHistory, RevisionMap,
    Run, RunKey, RunRecords, Zone, referred,
};

fn is_undone<T>(revision: &Revision<T>) -> bool {
    revision.withdrawal.as_ref().is_some_and(|by| by.undoes)
}

fn is_wholly_undone<T: Revisable>(entry: &RevisionHistory<T>) -> bool {
    entry.revisions().iter().all(is_undone)
}

/// Takes out the undone revisions that an entry starts with. Later ones changed what was already there, and stay in
/// its history.
fn forget<T: Revisable>(map: &mut RevisionMap<T>, stays: impl Fn(&T::Key, &RevisionHistory<T>) -> bool) {
    map.retain(|key, entry| {
        let undone = entry.revisions().iter().take_while(|revision| is_undone(revision)).count();
        if undone > 0 && !stays(key, entry) {
            entry.0.drain(..undone);
        }
        !entry.0.is_empty()
    });
}

impl QuestionRecords {
    /// Whether its outcome came, or fell due, while it was in the store.
    fn awaited_its_outcome(&self, entry: &RevisionHistory<Forecast>, zone: Zone) -> bool {
        let first = &entry.revisions()[0];
        let key = &first.record.key;
        let entered = first.stamp.time;
        let withdrawn = first.withdrawal.as_ref().map(|by| by.stamp.time);
        let imported = referred(&self.outcomes, &key.question).map(RevisionHistory::first_recorded);
        let settled = self.settlements.get(&key.call()).map(RevisionHistory::first_recorded);
        let recorded = imported.into_iter().chain(settled).min();
        let question = referred(&self.questions, &key.question).map(RevisionHistory::last_known);
        let due = question.and_then(|question| question.due_at).map(|due| due.span(zone).last);
        let was_held = |time: Option<Instant>| time > Some(entered) && time <= withdrawn;
        recorded.is_none_or(|recorded| recorded > entered) && (was_held(recorded) || was_held(due))
    }

    pub fn forget_undone(&mut self, catalog: &Catalog) {
        let mut staying = HashSet::new();
        for (key, entry) in self.forecasts.iter().filter(|(_, entry)| is_undone(&entry.revisions()[0])) {
            let batch = &entry.revisions()[0].stamp.batch;
            let back = catalog.returns.get(&(batch.clone(), key.question.dataset.clone(), key.system.clone()));
            let is_under_study = back == Some(&true);
            let is_left_out = back.is_some() && is_wholly_undone(entry) && !catalog.is_replaced(entry);
            if is_left_out || is_under_study || self.awaited_its_outcome(entry, catalog.zone()) {
                staying.insert(key.clone());
            } else if is_wholly_undone(entry) {
                let batches = self.undone.entry((key.question.clone(), key.system.clone())).or_default();
                batches.extend(entry.revisions().iter().map(|revision| revision.stamp.batch.clone()));
            }
        }
        forget(&mut self.forecasts, |key, _| staying.contains(key));

        // An undone outcome stays for the rows that it came with, and for those that were waiting for it.
        let mut needed_from: HashMap<(&Name, &Name), Instant> = HashMap::new();
        for (key, entry) in &self.forecasts {
            let earliest =
                needed_from.entry((&key.question.dataset, &key.question.question)).or_insert(entry.first_recorded());
            *earliest = entry.first_recorded().min(*earliest);
        }
        let is_needed = |key: &QuestionKey, recorded: Instant| {
            needed_from.get(&(&key.dataset, &key.question)).is_some_and(|&from| from <= recorded)
        };
        forget(&mut self.outcomes, |key, entry| is_needed(key, entry.first_recorded()));
        forget(&mut self.questions, |key, entry| is_needed(key, entry.first_recorded()));
    }
}

/// Undone batches, each with a dataset and a system that has since run one of its cases again.
pub type Returned = HashSet<(Name, Name, Name)>;

fn origin_of(key: &RunKey, entry: &RevisionHistory<Run>) -> (Name, Name, Name) {
    (entry.revisions()[0].stamp.batch.clone(), key.dataset.clone(), key.system.clone())
}

/// Where the same system has other runs of any of those cases, the undone ones could have been picked out from them.
pub fn returned_runs(runs: &RevisionMap<Run>) -> Returned {
    let standing = runs.iter().filter(|(_, entry)| entry.stands());
    let standing: HashSet<_> = standing.map(|(key, _)| (&key.dataset, &key.system, &key.case)).collect();
    let undone = runs.iter().filter(|(_, entry)| is_undone(&entry.revisions()[0]));
    let back = undone.filter(|(key, _)| standing.contains(&(&key.dataset, &key.system, &key.case)));
    back.map(|(key, entry)| origin_of(key, entry)).collect()
}

impl RunRecords {
    /// `returned` is of the whole record.
    pub fn forget_undone(&mut self, catalog: &Catalog, returned: &Returned) {
        let mut staying = HashSet::new();
        for (key, entry) in self.runs.iter().filter(|(_, entry)| is_undone(&entry.revisions()[0])) {
            let was_awaited = self
                .planned
                .get(key)
                .is_some_and(|planned| planned.first_recorded() < entry.first_recorded() && planned.stands());
            // A run that comes back under a study was seen before it.
            let came_back = entry.revisions().iter().find(|revision| !is_undone(revision));
            let is_under_study = came_back
                .is_some_and(|back| catalog.studies_of(&key.dataset).any(|registered| registered <= back.stamp.time));
            let is_left_out =
                is_wholly_undone(entry) && !catalog.is_replaced(entry) && returned.contains(&origin_of(key, entry));
            if was_awaited || is_under_study || is_left_out {
                staying.insert(key.clone());
            }
        }
        forget(&mut self.runs, |key, _| staying.contains(key));
        let runs = &self.runs;
        let is_older =
            |key: &RunKey, recorded: Instant| runs.get(key).is_some_and(|run| run.first_recorded() <= recorded);
        forget(&mut self.verdicts, |(key, _), entry| is_older(key, entry.first_recorded()));
        forget(&mut self.expectations, |(key, _), entry| is_older(key, entry.first_recorded()));
    }
}
