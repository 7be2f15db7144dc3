//! The one order of versions. It owes nothing to when each was imported.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use backsight_record::{Catalog, Instant, Name};
use backsight_view::PlacedBy;
use chrono::NaiveDate;

use crate::frame::natural_order;

#[derive(Clone)]
pub struct Version {
    pub system: Name,
    pub datasets: BTreeSet<Name>,
    /// The day of its first run, or else of its first forecast, and for a run its time.
    pub since: Option<(NaiveDate, Option<Instant>)>,
    pub placed_by: PlacedBy,
}

/// The systems that have rows which stand.
#[derive(Default)]
pub struct Versions {
    /// Oldest first.
    pub list: Vec<Version>,
    places: HashMap<Name, usize>,
    /// How many systems make calls in each dataset.
    forecasters: HashMap<Name, u32>,
}

/// Where a system has rows that stand, and since when.
#[derive(Default)]
pub(crate) struct Seen<'a> {
    pub with_runs: BTreeSet<&'a Name>,
    pub with_forecasts: BTreeSet<&'a Name>,
    pub with_calls: BTreeSet<&'a Name>,
    pub first_run: Option<(NaiveDate, Option<Instant>)>,
    pub first_forecast: Option<NaiveDate>,
}

/// A name as a release, and what marks it as coming before that: "2.0.0" and "-rc1".
fn release_of(name: &str) -> (&str, &str) {
    let marks = ["-alpha", "-beta", "-dev", "-pre", "-rc"];
    let follows_a_number = |&place: &usize| name[..place].ends_with(|letter: char| letter.is_ascii_digit());
    let place = marks.iter().filter_map(|mark| name.rfind(mark)).filter(follows_a_number).min();
    name.split_at(place.unwrap_or(name.len()))
}

fn by_name(a: &Version, b: &Version) -> Ordering {
    let ((a, a_mark), (b, b_mark)) = (release_of(&a.system), release_of(&b.system));
    natural_order(a, b).then(a_mark.is_empty().cmp(&b_mark.is_empty())).then_with(|| natural_order(a_mark, b_mark))
}

/// What names share when only their numbers differ.
pub fn stem(name: &str) -> String {
    release_of(name).0.replace(|letter: char| letter.is_numeric() || letter == '.', "").to_lowercase()
}

/// v1 comes before v2 even where it was first run later, as a baseline often is.
fn follow_numbers(list: &mut [Version]) {
    let mut families: HashMap<String, Vec<usize>> = HashMap::new();
    for (place, version) in list.iter().enumerate() {
        families.entry(stem(&version.system)).or_default().push(place);
    }
    for places in families.into_values() {
        let mut moved: Vec<Version> = places.iter().map(|&place| list[place].clone()).collect();
        moved.sort_by(by_name);
        for (place, version) in places.into_iter().zip(moved) {
            if list[place].system != version.system {
                list[place] = Version { placed_by: PlacedBy::Name, ..version };
            }
        }
    }
}

/// Sorts the versions that have a key among the places that they hold. The others stay where they are.
fn rearrange<K: Ord>(list: &mut [Version], by: PlacedBy, key: impl Fn(&Version) -> Option<K>) {
    let places: Vec<usize> = (0..list.len()).filter(|&place| key(&list[place]).is_some()).collect();
    let mut moved: Vec<Version> = places.iter().map(|&place| list[place].clone()).collect();
    moved.sort_by_key(&key);
    for (place, version) in places.into_iter().zip(moved) {
        list[place] = Version { placed_by: by, ..version };
    }
}

impl Versions {
    /// By name; then those with dates by date, unless their names number them; then as people have said.
    pub(crate) fn of(catalog: &Catalog, seen: BTreeMap<&Name, Seen>) -> Self {
        let mut forecasters = HashMap::new();
        for &dataset in seen.values().flat_map(|own| &own.with_calls) {
            *forecasters.entry(dataset.clone()).or_default() += 1;
        }
        let version = |(system, own): (&Name, Seen)| Version {
            system: system.clone(),
            datasets: own.with_runs.union(&own.with_forecasts).map(|&dataset| dataset.clone()).collect(),
            since: own.first_run.or(own.first_forecast.map(|day| (day, None))),
            placed_by: PlacedBy::Name,
        };
        let mut list: Vec<Version> = seen.into_iter().map(version).collect();
        list.sort_by(by_name);
        rearrange(&mut list, PlacedBy::Date, |version| version.since);
        follow_numbers(&mut list);
        for order in &catalog.version_orders {
            let places: HashMap<&str, usize> = order.systems.iter().map(String::as_str).zip(0..).collect();
            rearrange(&mut list, PlacedBy::Person, |version| places.get(&*version.system).copied());
        }
        let places = list.iter().map(|version| version.system.clone()).zip(0..).collect();
        Self { list, places, forecasters }
    }

    /// Nothing for a system with no row that stands, which so comes before all.
    pub fn place(&self, system: &str) -> Option<usize> {
        self.places.get(system).copied()
    }

    pub fn named(&self, system: &str) -> Option<&Version> {
        Some(&self.list[self.place(system)?])
    }

    /// Those before a system that have rows in a dataset, the nearest first.
    pub fn before(&self, system: &str, dataset: &str) -> impl Iterator<Item = &Version> {
        let earlier = &self.list[..self.place(system).unwrap_or(0)];
        earlier.iter().rev().filter(move |version| version.datasets.contains(dataset))
    }

    pub fn forecasters_in(&self, dataset: &str) -> u32 {
        self.forecasters.get(dataset).copied().unwrap_or(1)
    }
}
