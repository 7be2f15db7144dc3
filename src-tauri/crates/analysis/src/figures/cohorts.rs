//! Rows that are alike in all that their unit and a figure's limits depend on. A million rows are mostly a few thousand
//! cohorts, so each row is looked at once and the rest is worked out by cohort.

use std::sync::Arc;

use backsight_tables::Facts;

/// One for each day of ten years.
const USUAL_MOST: usize = 3_500;

#[derive(Debug, Clone)]
pub(super) struct Cohort<'a> {
    /// Of its first row.
    pub facts: &'a Facts,
    /// Its rows in `n`, and of those the hits.
    pub counted: u32,
    pub hits: u32,
    /// All its rows, but for those outside a study.
    pub inside: u32,
}

#[derive(Default)]
pub(super) struct Cohorts<'a> {
    pub list: Vec<Cohort<'a>>,
    places: foldhash::HashMap<(usize, u64), u32>,
    /// Neighbours are mostly of one cohort.
    last: ((usize, u64), u32),
}

impl<'a> Cohorts<'a> {
    pub fn for_rows(rows: usize) -> Self {
        let mut cohorts = Self::default();
        cohorts.list.reserve(rows.min(USUAL_MOST));
        cohorts.places.reserve(rows.min(USUAL_MOST));
        cohorts
    }

    /// The place of a row's cohort.
    #[inline(always)]
    pub fn place(&mut self, facts: &'a Facts) -> u32 {
        let cluster = facts.cluster.map_or(0, |cluster| cluster.get());
        let item = if facts.may_straddle || (cluster == 0 && facts.due.is_none()) { facts.item } else { 0 };
        // An address is even, which leaves room for one more fact.
        let address = Arc::as_ptr(&facts.context).addr() + usize::from(facts.shares_its_path());
        let key = (address, u64::from(cluster) << 32 | u64::from(item));
        if self.last.0 != key {
            self.last = (key, self.places.get(&key).copied().unwrap_or_else(|| self.add(key, facts)));
        }
        self.last.1
    }

    #[inline(never)]
    fn add(&mut self, key: (usize, u64), facts: &'a Facts) -> u32 {
        let place = self.list.len() as u32;
        self.list.push(Cohort { facts, counted: 0, hits: 0, inside: 0 });
        self.places.insert(key, place);
        place
    }
}
