//! Rows that count only in company: those that every system of a leaderboard has, and those of a day's cross-section.

use std::sync::Arc;

use backsight_tables::{Facts, Graded, LEAST_NAMES, RowId};
use backsight_view::{Exclusion, Measure, Part, RowRule};
use chrono::NaiveDate;

use super::Sample;
use super::row_rule::ExcludedRows;

/// For each question or case, by its strand: the last row of one system that is scored on it.
pub(crate) type LastScored = foldhash::HashMap<u32, RowId>;

/// Names are ranked against those whose moves cover the same days.
pub(crate) fn cross_section(facts: &Facts) -> (Option<NaiveDate>, Option<NaiveDate>, Option<u32>) {
    (facts.day, facts.start, facts.horizon)
}

impl<'a, R: Graded> Sample<'a, R> {
    fn scored(&self, measure: &Measure) -> impl Iterator<Item = &'a R> {
        self.rows().filter(move |row| row.grade(measure).is_in(Part::Counted))
    }

    pub fn last_scored(&self, measure: &Measure) -> LastScored {
        let mut last = LastScored::default();
        for facts in self.scored(measure).map(R::facts) {
            let known = last.entry(facts.strand).or_insert(facts.id);
            if facts.clock.made >= self.table.row(*known).facts().clock.made {
                *known = facts.id;
            }
        }
        last
    }

    /// Every trial of a shared case stays. So do unscored rows, which still count against a finding.
    pub(super) fn keep_shared(&self, shared: &LastScored, measure: &Measure, excluded_rows: &mut ExcludedRows) {
        let stays = |facts: &Facts| shared.get(&facts.strand).is_some_and(|&last| R::OF_TRIALS || last == facts.id);
        excluded_rows.leave_out(self.scored(measure).filter(|row| !stays(row.facts())), Exclusion::Unpaired);
    }

    /// What [`RowRule::Shared`] gives, for a caller that already knows what is shared.
    pub fn sharing(&self, shared: &LastScored, others: Vec<String>, measure: Measure) -> Self {
        let mut excluded_rows = ExcludedRows::clone(&self.excluded_rows);
        self.keep_shared(shared, &measure, &mut excluded_rows);
        excluded_rows.rules.push(RowRule::Shared { others, measure });
        Self { excluded_rows: Arc::new(excluded_rows), ..self.part(self.label.clone(), self.ids.clone()) }
    }

    pub(super) fn keep_cross_sections(&self, excluded_rows: &mut ExcludedRows) {
        let mut names: foldhash::HashMap<_, foldhash::HashSet<u32>> = Default::default();
        for facts in self.scored(&Measure::Ranked).map(R::facts).filter(|facts| facts.day.is_some()) {
            let own = names.entry(cross_section(facts)).or_default();
            if own.len() < LEAST_NAMES {
                own.insert(facts.item);
            }
        }
        let is_thin = |row: &&R| names.get(&cross_section(row.facts())).is_none_or(|own| own.len() < LEAST_NAMES);
        excluded_rows.leave_out(self.scored(&Measure::Ranked).filter(is_thin), Exclusion::NotApplicable);
    }
}
