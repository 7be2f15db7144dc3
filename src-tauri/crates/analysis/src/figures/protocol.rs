//! The sieves of a study: where it starts, and where it ends.

use std::collections::HashMap;

use backsight_record::{Exclusion, Instant, Measure, Part, RunStatus};
use chrono::TimeDelta;

use super::Sample;
use super::sieve::Sifting;
use crate::tables::{Facts, Graded};

impl<'a, R: Graded> Sample<'a, R> {
    pub fn is_outside_study(&self, facts: &Facts) -> bool {
        matches!(self.sifting.out.get(&facts.id), Some(Exclusion::BeforeStudy | Exclusion::BeyondSize))
    }

    /// The rows in `n` that are really there. A missing run counts against a study, but does not bring it to its size.
    pub fn arrived(&self, measure: &Measure) -> impl Iterator<Item = &'a R> {
        self.rows().filter(|row| {
            self.grade(row, measure).is_in(Part::Counted) && self.status(row, measure) != Some(RunStatus::Missing)
        })
    }

    pub(super) fn keep_after(&self, time_us: &str, outcomes: bool, sifting: &mut Sifting) {
        let start = time_us.parse().ok().and_then(Instant::from_timestamp_micros);
        let is_earlier = |time: Option<Instant>| time.is_some() && time <= start;
        let was_there = |row: &&R| {
            let clock = row.facts().clock;
            is_earlier(clock.entered) || (outcomes && is_earlier(clock.knowable))
        };
        sifting.leave_out(self.rows().filter(was_there), Exclusion::BeforeStudy);
    }

    /// The order is the record's own, so that nothing which comes later can change which rows they are.
    pub(super) fn keep_first(&self, size: usize, measure: &Measure, sifting: &mut Sifting) {
        let place = |row: &R| (row.facts().clock.scorable, row.facts().day, row.facts().id);
        let mut arrived: Vec<_> = self.arrived(measure).map(place).collect();
        arrived.sort_unstable();
        let Some(&last) = size.checked_sub(1).and_then(|last| arrived.get(last)) else { return };
        let is_later = |row: &&R| match self.status(row, measure) {
            Some(RunStatus::Missing) => {
                row.facts().clock.entered > last.0 && !self.sifting.borrowed.contains(&row.facts().id)
            }
            _ => place(row) > last,
        };
        sifting.leave_out(self.rows().filter(is_later), Exclusion::BeyondSize);
    }

    /// A case counts once in a confidence sequence, so running it again cannot be another look at it.
    pub(super) fn keep_first_sittings(&self, measure: &Measure, sifting: &mut Sifting) {
        let mut firsts: HashMap<u32, Instant> = HashMap::new();
        for facts in self.arrived(measure).map(R::facts) {
            if let Some(entered) = facts.clock.entered {
                firsts.entry(facts.item).and_modify(|first| *first = entered.min(*first)).or_insert(entered);
            }
        }
        let is_repeat = |row: &&R| {
            let (first, entered) = (firsts.get(&row.facts().item), row.facts().clock.entered);
            first.zip(entered).is_some_and(|(&first, entered)| entered - first > TimeDelta::days(1))
        };
        sifting.leave_out(self.rows().filter(is_repeat), Exclusion::Overlapping);
    }
}
