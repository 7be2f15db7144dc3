//! Which columns name a question.

use std::collections::{HashMap, HashSet};

use super::clues::Clues;
use super::proposer::{Proposer, Reach};
use crate::Role;

const MOST_CANDIDATES: usize = 8;

impl Proposer<'_> {
    pub(super) fn tell_rows_apart(&self, places: &[usize]) -> bool {
        let mut seen = HashSet::new();
        self.table.good_rows().all(|row| seen.insert(row.cells_in(places)))
    }

    fn question_times(&self) -> Vec<usize> {
        self.columns_of(&[Role::ClosesAt, Role::DueAt])
    }

    /// Whether rows that agree in these columns agree in when their question closes and falls due.
    fn determine_times(&self, key: &[usize]) -> bool {
        let times = self.question_times();
        if times.is_empty() {
            return true;
        }
        let mut seen = HashMap::new();
        self.table.good_rows().all(|row| {
            let own = row.cells_in(&times);
            *seen.entry(row.cells_in(key)).or_insert_with(|| own.clone()) == own
        })
    }

    /// Whether every row has them, and no two rows of one system, made at one time, agree in them.
    fn identify(&self, key: &[usize]) -> bool {
        let beside = self.columns_of(&[Role::System, Role::MadeAt, Role::Level, Role::ChanceOf]);
        self.table.good_rows().all(|row| key.iter().any(|&place| !row.cell(place).is_empty()))
            && self.tell_rows_apart(&[key, &beside].concat())
            && self.determine_times(key)
    }

    pub(super) fn question(&mut self) {
        let named = self.columns(Role::Question);
        let has_proposed_times = self.is_proposed(Role::ClosesAt) || self.is_proposed(Role::DueAt);
        if self.is_given(Role::Question) || (!named.is_empty() && (!has_proposed_times || self.determine_times(&named)))
        {
            return;
        }
        let is_id = |column: &Clues| {
            column.says(&["question", "id", "qid", "event", "market", "title"])
                && !column.says(&["type", "forecast", "prediction", "user", "forecaster"])
                && !column.is_time()
                && !column.is_share()
        };
        let mut ids = self.free(is_id);
        // What ties a question's rounds together also names it.
        ids.extend(self.columns(Role::Cluster).into_iter().filter(|&place| is_id(&self.clues[place])));
        ids.sort_by_key(|&place| !self.clues[place].says(&["question", "qid"]));
        ids.extend(&named);
        // One id may be asked again in each round, or be used by two sources.
        let source: Vec<usize> = self.table.place_of(&["source", "platform"]).into_iter().collect();
        let beside = [Vec::new(), self.question_times(), [self.question_times(), source].concat()];
        let mut keys = beside.iter().flat_map(|beside| ids.iter().map(move |&id| [&[id][..], beside].concat()));
        if let Some(key) = keys.find(|key| self.identify(key)) {
            return self.give_anyway(Role::Question, &key, "It tells the rows apart.");
        }
        let has_subject = self.has(Role::Subject) && (self.has(Role::DueAt) || self.has(Role::MadeAt));
        if !has_subject && self.reach == Reach::All {
            let key = self.key_of_texts().unwrap_or_default();
            self.give(Role::Question, &key, "It is needed to tell the rows apart.");
        }
    }

    fn key_of_texts(&self) -> Option<Vec<usize>> {
        let day = self.columns(Role::DueAt);
        let mut texts = self.free(|column| column.is_text());
        texts.truncate(MOST_CANDIDATES);
        let pairs = texts.iter().enumerate().flat_map(|(nth, &a)| texts[nth + 1..].iter().map(move |&b| vec![a, b]));
        // Both sides of a match name it, even where one alone happens to tell these rows apart.
        let is_match =
            |pair: &Vec<usize>| pair.iter().all(|&place| self.clues[place].says(&["team", "home", "away", "player"]));
        let keys = pairs
            .clone()
            .filter(is_match)
            .chain(texts.iter().map(|&place| vec![place]))
            .chain([Vec::new()])
            .chain(pairs);
        keys.map(|key| [day.clone(), key].concat()).find(|key| !key.is_empty() && self.identify(key))
    }
}
