//! Which rows stand or fall together (rule 5).

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use backsight_record::words::{counted, to_u32};
use backsight_stats::{MIN_UNITS, Units};
use backsight_tables::{Facts, Graded};
use backsight_view::{Caveat, Rows};
use chrono::{Datelike, NaiveDate};

use super::cohorts::{Cohort, Cohorts};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Label {
    Cluster(NonZeroU32),
    Day(NaiveDate),
    Item(u32),
}

/// Units go by their first due day, and then by their labels. One number sorts faster than the two would.
fn order(first: Option<NaiveDate>, label: Label) -> u128 {
    let number = |day: NaiveDate| u128::from(day.num_days_from_ce().abs_diff(i32::MIN));
    let (kind, within) = match label {
        Label::Cluster(cluster) => (0, cluster.get().into()),
        Label::Day(day) => (1, number(day)),
        Label::Item(item) => (2, item.into()),
    };
    first.map_or(0, number) << 64 | kind << 32 | within
}

#[derive(Debug, Clone)]
pub(crate) struct Dependence {
    pub units: Units,
    /// "cluster", "day", "question" or "case"; "unit" for a mixture.
    pub noun: &'static str,
    /// For a confidence sequence: the units' days, in order.
    pub sequence: Option<Vec<NaiveDate>>,
}

impl Dependence {
    pub fn of<R: Graded>(rows: &[&R]) -> Self {
        let mut cohorts = Cohorts::default();
        let of_row: Vec<u32> = rows.iter().map(|row| cohorts.place(row.facts())).collect();
        for &place in &of_row {
            cohorts.list[place as usize].counted += 1;
        }
        Self::of_cohorts::<R>(&cohorts.list, of_row)
    }

    /// `of_row` is the place of each counted row's cohort.
    pub(super) fn of_cohorts<R: Graded>(cohorts: &[Cohort], of_row: Vec<u32>) -> Self {
        let counted = || cohorts.iter().filter(|cohort| cohort.counted > 0);
        let facts: Vec<&Facts> = counted().map(|cohort| cohort.facts).collect();
        let labels = merged_labels(&facts);
        if R::OF_TRIALS {
            return Self::labelled::<R>(cohorts, &labels, of_row).0;
        }
        if labels.iter().all(|label| matches!(label, Label::Day(_))) {
            return Self::labelled::<R>(cohorts, &labels, of_row).0.in_time();
        }
        let (own, runs_throughout) = Self::labelled::<R>(cohorts, &labels, of_row.clone());
        let dated: usize =
            counted().filter(|cohort| cohort.facts.day.is_some()).map(|cohort| cohort.counted as usize).sum();
        if dated * 2 <= of_row.len() {
            return own;
        }
        let day_labels: Vec<Label> =
            facts.iter().map(|facts| facts.day.map_or(Label::Item(facts.item), Label::Day)).collect();
        let days = Self::labelled::<R>(cohorts, &day_labels, of_row).0.in_time();
        // A day's moves share the market's, whatever their clusters.
        let is_market = facts.iter().any(|facts| facts.is_amount && facts.is_move);
        let has_few_names = own.units.count() < MIN_UNITS && runs_throughout;
        if has_few_names || (is_market && !days.units.suffice()) {
            days
        } else if days.units.suffice() && (is_market || days.units.effective().round() >= MIN_UNITS as f64) {
            Self { units: own.units.crossed_with(days.units), ..own }
        } else {
            own
        }
    }

    fn in_time(self) -> Self {
        Self { units: self.units.in_time(), ..self }
    }

    /// `labels` are those of the cohorts with counted rows. Says too whether every unit has due days that run
    /// throughout, as a ticker's do.
    fn labelled<R: Graded>(cohorts: &[Cohort], labels: &[Label], of_row: Vec<u32>) -> (Self, bool) {
        let places: Vec<usize> = (0..cohorts.len()).filter(|&place| cohorts[place].counted > 0).collect();
        let facts: Vec<&Facts> = places.iter().map(|&place| cohorts[place].facts).collect();
        let all = |test: fn(&Label) -> bool| !labels.is_empty() && labels.iter().all(test);
        let mut stretches: foldhash::HashMap<Label, (NaiveDate, NaiveDate)> = Default::default();
        stretches.reserve(labels.len());
        let day_of = |facts: &Facts| if R::OF_TRIALS { None } else { facts.due.or(facts.day) };
        for (label, due) in labels.iter().zip(&facts).filter_map(|(label, facts)| Some((*label, day_of(facts)?))) {
            let (first, last) = stretches.entry(label).or_insert((due, due));
            (*first, *last) = (due.min(*first), due.max(*last));
        }
        // A cluster that is a stretch of time shares moves with its neighbours. One that runs throughout, such as a subject, does not.
        let earliest = stretches.values().map(|(first, _)| *first).min();
        let latest = stretches.values().map(|(_, last)| *last).max();
        let whole = earliest.zip(latest);
        let is_brief = |label: &Label| {
            stretches.get(label).zip(whole).is_some_and(|((first, last), (from, to))| (*last - *first) * 2 < to - from)
        };
        let mut groups = vec![None; cohorts.len()];
        let mut in_time = Vec::with_capacity(places.len());
        for (&place, label) in places.iter().zip(labels) {
            let facts = cohorts[place].facts;
            let rows = cohorts[place].counted as usize;
            groups[place] = Some((order(stretches.get(label).map(|(first, _)| *first), *label), rows));
            if facts.shares_its_path() && (matches!(label, Label::Day(_)) || (facts.is_move && is_brief(label))) {
                in_time.push((facts, rows));
            }
        }
        let units = Units::of_groups(&groups, of_row);
        let overlap = overlap(&in_time, units.count());
        let noun = if all(|label| matches!(label, Label::Day(_))) {
            "day"
        } else if all(|label| matches!(label, Label::Cluster(_))) {
            "cluster"
        } else if labels.iter().all(|label| matches!(label, Label::Item(_))) {
            R::ITEM
        } else {
            "unit"
        };
        let runs_throughout = facts.iter().all(|facts| facts.due.is_some()) && !labels.iter().any(is_brief);
        (Self { units: units.overlapping(overlap), noun, sequence: None }, runs_throughout)
    }

    /// One unit for each day, whatever the clusters. Rows with no day share one.
    pub fn by_day<R: Graded>(rows: &[&R]) -> Self {
        let facts: Vec<(&Facts, usize)> = rows.iter().map(|row| (row.facts(), 1)).collect();
        let units = Units::new(&facts.iter().map(|(facts, _)| facts.day).collect::<Vec<_>>());
        let overlap = overlap(&facts, units.count());
        Self { units: units.overlapping(overlap).in_time(), noun: "day", sequence: None }
    }

    /// The most due days whose horizons are ever open at once.
    pub fn peak_overlap<R: Graded>(rows: &[&R]) -> usize {
        let days = days_of(rows);
        let mut opens: Vec<usize> = (0..days.len()).collect();
        for facts in rows.iter().map(|row| row.facts()) {
            if let Some(Ok(place)) = facts.day.map(|day| days.binary_search(&day)) {
                let by_horizon = || (place + 1).saturating_sub(facts.horizon.unwrap_or(1) as usize);
                opens[place] = opens[place]
                    .min(facts.start.map_or_else(by_horizon, |start| days.partition_point(|day| *day <= start)));
            }
        }
        opens.sort_unstable();
        (0..days.len()).map(|place| opens.partition_point(|&open| open <= place) - place).max().unwrap_or(1)
    }

    /// For rows that a sequential rule has left.
    pub fn in_sequence<R: Graded>(rows: &[&R]) -> Self {
        if R::OF_TRIALS {
            return Self::by_arrival(rows);
        }

        let units = Units::new(&rows.iter().map(|row| row.facts().day).collect::<Vec<_>>());
        Self { units: units.in_time(), noun: "day", sequence: Some(days_of(rows)) }
    }

    /// Trials of a case agree from day to day, so their sequence is of cases, in the order that they arrived.
    fn by_arrival<R: Graded>(rows: &[&R]) -> Self {
        let facts: Vec<&Facts> = rows.iter().map(|row| row.facts()).collect();
        let labels = merged_labels(&facts);
        let mut firsts = BTreeMap::new();
        for (label, facts) in labels.iter().zip(&facts) {
            let first = firsts.entry(*label).or_insert(facts.clock.entered);
            *first = facts.clock.entered.min(*first);
        }
        let mut days: Vec<NaiveDate> = firsts.values().map(|first| first.unwrap_or_default().date_naive()).collect();
        days.sort_unstable();
        let units = Units::new(&labels.iter().map(|label| (firsts[label], *label)).collect::<Vec<_>>());
        Self { units, noun: Self::of(rows).noun, sequence: Some(days) }
    }

    /// The same kind of units, for other rows.
    pub fn for_rows<R: Graded>(&self, rows: &[&R]) -> Self {
        if self.sequence.is_some() { Self::in_sequence(rows) } else { Self::of(rows) }
    }

    /// "20 days"
    pub fn counted(&self) -> String {
        counted(to_u32(self.units.count()), self.noun)
    }

    pub fn method(&self) -> String {
        if self.sequence.is_some() {
            return format!("a confidence sequence over {}, weighted equally", self.counted());
        }
        let mut method = format!("clustered by {}, {}", self.noun, self.counted());
        if let Some(days) = self.units.crossing() {
            method += &format!(", and by day, {}", counted(to_u32(days.count()), "day"));
        }
        match self.units.groupings().map(Units::overlap).max().unwrap_or(1) {
            1 => method,
            overlap => format!("{method}, allowing for horizons that overlap by {overlap}"),
        }
    }

    /// Why there is no interval, and what would give one.
    pub fn shortfall(&self) -> Option<(Caveat, String)> {
        if self.units.suffice() || self.units.count() == 0 {
            return None;
        }
        let units = Rows::new(to_u32(self.units.count()), self.noun);
        let why = if self.units.count() < MIN_UNITS {
            Caveat::TooFewUnits { units, needed: to_u32(MIN_UNITS) }
        } else {
            Caveat::TooMuchOverlap { overlap: to_u32(self.units.overlap()), units }
        };
        let remedy = match self.noun {
            "day" => "Record more days. If questions that fall due together are independent, and are not moves of a market, import them again with a cluster column that tells them apart.".to_owned(),
            "cluster" => "Record more clusters, or choose a finer cluster column if its rows are independent.".to_owned(),
            noun => format!("Record more {noun}s. Repeats of one {noun} are a single cluster."),
        };
        Some((why, remedy))
    }
}

/// Each row's unit. Units that share a question are merged, since a question never spans units.
fn merged_labels(facts: &[&Facts]) -> Vec<Label> {
    let own = |facts: &Facts| {
        facts.cluster.map(Label::Cluster).or(facts.due.map(Label::Day)).unwrap_or(Label::Item(facts.item))
    };
    let mut merged_into: BTreeMap<Label, Label> = BTreeMap::new();
    let root = |merged_into: &BTreeMap<Label, Label>, label: Label| {
        std::iter::successors(Some(label), |label| merged_into.get(label).copied()).last().unwrap_or(label)
    };
    let mut of_item: foldhash::HashMap<u32, Label> = Default::default();
    for facts in facts.iter().filter(|facts| facts.may_straddle) {
        let label = own(facts);
        let first = *of_item.entry(facts.item).or_insert(label);
        if first != label {
            let (a, b) = (root(&merged_into, first), root(&merged_into, label));
            if a != b {
                merged_into.insert(a.max(b), a.min(b));
            }
        }
    }
    facts.iter().map(|facts| root(&merged_into, own(facts))).collect()
}

/// How many of the due days a forecast's horizon covers, on average. Where there are units that are not days, it is
/// scaled up by their number, so that they cannot make the days look less overlapped than they are.
fn overlap(groups: &[(&Facts, usize)], units: usize) -> usize {
    // A horizon of one day covers one due day, whatever the others are.
    let is_short = |facts: &Facts| match (facts.start, facts.due) {
        (Some(start), Some(due)) => start.succ_opt() >= Some(due),
        _ => facts.horizon.is_none_or(|sessions| sessions == 1),
    };
    if groups.iter().all(|(facts, _)| is_short(facts)) {
        return 1;
    }
    let mut days: Vec<NaiveDate> = groups.iter().filter_map(|(facts, _)| facts.due).collect();
    days.sort_unstable();
    days.dedup();
    let through = |day: NaiveDate| days.partition_point(|other| *other <= day);
    let covered = |facts: &Facts| match (facts.start, facts.due, facts.horizon) {
        (Some(start), Some(due), _) => through(due).saturating_sub(through(start)).max(1),
        (_, _, sessions) => sessions.unwrap_or(1) as usize,
    };
    let all_rows: usize = groups.iter().map(|(_, rows)| rows).sum();
    let all_covered: usize = groups.iter().map(|(facts, rows)| covered(facts) * rows).sum();
    match (all_covered as f64 / all_rows as f64).round() as usize {
        0 | 1 => 1,
        overlap => overlap.saturating_mul(units).div_ceil(days.len().max(1)),
    }
}

/// The distinct days of some rows, in order.
pub(crate) fn days_of<R: Graded>(rows: &[&R]) -> Vec<NaiveDate> {
    let days: BTreeSet<NaiveDate> = rows.iter().filter_map(|row| row.facts().day).collect();
    days.into_iter().collect()
}
