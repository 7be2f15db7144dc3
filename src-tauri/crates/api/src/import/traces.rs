//! One trace can arrive in several files, of which some do not know its case or its system. It is still one run.

use std::collections::HashMap;

use backsight_formats::Reading;
use backsight_record::{Name, RunKey, RunRecords};

/// Shorter trials are numbers, not the ids of traces.
const SHORTEST_ID: usize = 16;

/// Its file named no case, so the trace's id stands for one.
fn is_bare(key: &RunKey) -> bool {
    key.case == key.trial
}

pub(super) fn is_traced(key: &RunKey) -> bool {
    key.trial.len() >= SHORTEST_ID && key.round.is_none()
}

pub(super) fn join_traces(stored: &RunRecords, readings: &mut [Reading]) {
    let statements = readings.iter_mut().flat_map(|reading| &mut reading.statements);
    let mut given: Vec<RunKey> = statements
        .filter_map(|statement| statement.run_keys().next().map(|key| &*key).filter(|key| is_traced(key)).cloned())
        .collect();
    if given.is_empty() {
        return;
    }
    given.sort_by_key(|key| (is_bare(key), &*key.system == "unnamed"));
    // The store's key comes first, since it cannot change.
    let stored =
        stored.runs.iter().filter(|(_, entry)| entry.stands()).map(|(key, _)| key).filter(|key| is_traced(key));
    let mut known: HashMap<(&Name, &Name), Vec<&RunKey>> = HashMap::new();
    for key in stored.chain(&given) {
        known.entry((&key.dataset, &key.trial)).or_default().push(key);
    }
    for key in
        readings.iter_mut().flat_map(|reading| &mut reading.statements).flat_map(|statement| statement.run_keys())
    {
        let knows_less = |a: &RunKey, b: &RunKey| {
            is_bare(a) && a.audience == b.audience && (a.system == b.system || &*a.system == "unnamed")
        };
        let first = known
            .get(&(&key.dataset, &key.trial))
            .into_iter()
            .flatten()
            .find(|other| **other == key || knows_less(key, other) || knows_less(other, key));
        if let Some(first) = first.map(|&first| first.clone()) {
            *key = first;
        }
    }
}
