//! All that was ever recorded about some questions, or about some cases, folded by key.

use std::collections::{BTreeSet, HashMap};

use crate::{
    Audience, Catalog, Expectation, Forecast, Name, Outcome, Planned, Question, QuestionKey, Regimes, Revisable,
    Revision, RevisionHistory, RevisionMap, Run, RunKey, Settlement, Verdict,
};

/// A question's name is there for every audience and dataset, or for none.
#[derive(Debug, Default)]
pub struct QuestionRecords {
    pub questions: RevisionMap<Question>,
    pub forecasts: RevisionMap<Forecast>,
    pub outcomes: RevisionMap<Outcome>,
    pub settlements: RevisionMap<Settlement>,
    pub regimes: RevisionMap<Regimes>,
    /// By question and system: the undone batches that had a forecast, of which nothing else is left.
    pub undone: HashMap<(QuestionKey, Name), BTreeSet<Name>>,
}

/// A case's name is there for every audience, dataset and system, or for none.
#[derive(Debug, Default)]
pub struct RunRecords {
    pub runs: RevisionMap<Run>,
    pub planned: RevisionMap<Planned>,
    pub expectations: RevisionMap<Expectation>,
    pub verdicts: RevisionMap<Verdict>,
}

impl RunRecords {
    /// Gives each bare score the verdict that its check's meaning makes of it.
    pub fn judge_scores(&mut self, catalog: &Catalog) {
        if catalog.check_meanings.is_empty() {
            return;
        }
        for ((run, (check, _)), entry) in &mut self.verdicts {
            if entry.live().any(|revision| revision.record.verdict.is_some()) {
                continue;
            }
            let meaning = catalog.score_meaning(&run.audience, &run.dataset, check);
            let Some(meaning) = meaning.filter(|meaning| meaning.is_pass_or_fail()) else { continue };
            for Revision { record, .. } in &mut entry.0 {
                record.verdict = record.verdict.or(record.score.and_then(|score| meaning.result(score)));
            }
        }
    }
}

/// What a record means by a question's key: the entry in its own audience, else the shared one.
pub fn referred<'a, T: Revisable<Key = QuestionKey>>(
    map: &'a RevisionMap<T>,
    key: &QuestionKey,
) -> Option<&'a RevisionHistory<T>> {
    let own = map.get(key);
    if own.is_some_and(|entry| entry.stands()) || map.is_empty() {
        return own;
    }
    let shared = map.get(&QuestionKey { audience: Audience::Shared, ..key.clone() });
    shared.filter(|entry| entry.stands()).or(own).or(shared)
}

/// A run's verdicts, or the skills expected of it.
pub fn of_run<'a, K: Ord + Default, T: Revisable<Key = (RunKey, K)>>(
    map: &'a RevisionMap<T>,
    run: &RunKey,
) -> Vec<&'a RevisionHistory<T>> {
    let from = map.range((run.clone(), K::default())..);
    from.take_while(|((key, _), _)| key == run).map(|(_, entry)| entry).collect()
}
