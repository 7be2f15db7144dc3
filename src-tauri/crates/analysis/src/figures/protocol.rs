//! The rules of a study: where it starts, and where it ends.

use std::collections::HashMap;

use backsight_record::{Instant, Result, RunStatus};
use backsight_tables::{Facts, Graded};
use backsight_view::{Exclusion, Measure, Part, RowRule};
use chrono::TimeDelta;

use super::Sample;
use super::row_rule::ExcludedRows;

impl<'a, R: Graded> Sample<'a, R> {
    pub fn is_outside_study(&self, facts: &Facts) -> bool {
        matches!(self.excluded_rows.out.get(&facts.id), Some(Exclusion::BeforeStudy | Exclusion::BeyondSize))
    }

    /// The rows in `n` that are really there. A missing run counts against a study, but does not bring it to its size.
    pub fn arrived(&self, measure: &Measure) -> impl Iterator<Item = &'a R> {
        self.rows().filter(|row| {
            self.grade(row, measure).is_in(Part::Counted) && self.status(row, measure) != Some(RunStatus::Missing)
        })
    }

    pub(super) fn keep_after(&self, time_us: &str, outcomes: bool, excluded_rows: &mut ExcludedRows) {
        let start = time_us.parse().ok().and_then(Instant::from_timestamp_micros);
        let is_earlier = |time: Option<Instant>| time.is_some() && time <= start;
        let was_there = |row: &&R| {
            let clock = &row.facts().clock;
            is_earlier(clock.entered) || (outcomes && is_earlier(clock.knowable))
        };
        excluded_rows.leave_out(self.rows().filter(was_there), Exclusion::BeforeStudy);
    }

    /// For trials held against another system: when that first had a result on each case.
    fn baseline_arrivals(&self, measure: &Measure) -> Result<Option<HashMap<u32, Option<Instant>>>> {
        let other = self.excluded_rows.rules.iter().find_map(|row_rule| {
            if let RowRule::Matched(other) | RowRule::ScoredWith { other, .. } = row_rule { Some(other) } else { None }
        });
        let Some(other) = other else { return Ok(None) };
        let theirs = self.peer(other)?.with_rule(RowRule::Known(measure.clone()))?;
        let mut firsts = HashMap::new();
        for facts in theirs.arrived(measure).map(R::facts) {
            let first = firsts.entry(facts.item).or_insert(facts.clock.entered);
            *first = facts.clock.entered.min(*first);
        }
        Ok(Some(firsts))
    }

    /// The order is the record's own, so that nothing which comes later can change which rows they are. A planned run
    /// holds its place while it is missing, and a pair takes its place when its later side comes.
    pub(super) fn keep_first(&self, size: usize, measure: &Measure, excluded_rows: &mut ExcludedRows) -> Result<()> {
        let baseline_arrivals = self.baseline_arrivals(measure)?;
        let is_borrowed = |row: &R| self.excluded_rows.borrowed.contains(&row.facts().id);
        let is_alone =
            |row: &R| baseline_arrivals.as_ref().is_some_and(|arrivals| !arrivals.contains_key(&row.facts().item));
        excluded_rows.leave_out(self.rows().filter(|row| is_alone(row)), Exclusion::Unpaired);
        let theirs = |row: &R| {
            self.partner(row)
                .and_then(|other| other.facts().clock.scorable)
                .or_else(|| *baseline_arrivals.as_ref()?.get(&row.facts().item)?)
        };
        let place = |row: &R| {
            let Facts { clock, context, id, .. } = row.facts();
            let day = if clock.is_planned { None } else { context.day };
            (clock.scorable.max(theirs(row)), day, *id)
        };
        let mut placed: Vec<&R> = self
            .rows()
            .filter(|row| self.grade(row, measure).is_in(Part::Counted) && !is_alone(row) && !is_borrowed(row))
            .collect();
        placed.sort_by_cached_key(|row| place(row));
        if let Some(kept) = placed.get(..size) {
            let last = kept.last().map(|row| place(row));
            excluded_rows.cutoff = kept.iter().map(|row| row.facts().clock.entered.max(theirs(row))).max().flatten();
            excluded_rows.leave_out(
                self.rows().filter(|row| is_borrowed(row) || Some(place(row)) > last),
                Exclusion::BeyondSize,
            );
        }
        Ok(())
    }

    /// A case counts once in a confidence sequence, so running it again cannot be another look at it.
    pub(super) fn keep_first_sittings(&self, measure: &Measure, excluded_rows: &mut ExcludedRows) {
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
        excluded_rows.leave_out(self.rows().filter(is_repeat), Exclusion::Overlapping);
    }
}
