//! The one order of versions. It owes nothing to when each was imported.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use backsight_record::{Catalog, EvidenceClass, Instant, Name, PlacedBy};
use chrono::NaiveDate;

use crate::frame::natural_order;
use crate::{ForecastRow, RunRow};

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

#[derive(Default)]
struct Seen<'a> {
    with_runs: BTreeSet<&'a Name>,
    with_forecasts: BTreeSet<&'a Name>,
    with_calls: BTreeSet<&'a Name>,
    first_run: Option<(NaiveDate, Option<Instant>)>,
    first_forecast: Option<NaiveDate>,
}

fn earlier<T: Ord>(known: Option<T>, other: Option<T>) -> Option<T> {
    known.into_iter().chain(other).min()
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
    pub fn of(catalog: &Catalog, runs: &[RunRow], forecasts: &[ForecastRow]) -> Self {
        let mut seen: BTreeMap<&Name, Seen> = BTreeMap::new();
        for row in runs.iter().filter(|row| !row.facts.retracted) {
            let own = seen.entry(&row.key.system).or_default();
            own.with_runs.insert(&row.key.dataset);
            own.first_run = earlier(own.first_run, row.facts.day.map(|day| (day, row.facts.clock.knowable)));
        }
        // Rows share their stances, and looking one up by its address is far quicker than by its names.
        let mut stances: foldhash::HashMap<usize, (&ForecastRow, Option<NaiveDate>)> = Default::default();
        for row in forecasts.iter().filter(|row| !row.facts.retracted) {
            let (_, first) = stances.entry(std::sync::Arc::as_ptr(&row.stance).addr()).or_insert((row, None));
            // A replay's dates say nothing of when it was built.
            if row.facts.evidence != EvidenceClass::Replay {
                *first = earlier(*first, row.facts.day);
            }
        }
        for (row, first) in stances.into_values() {
            let own = seen.entry(&row.system).or_default();
            own.with_forecasts.insert(&row.dataset);
            if row.call.is_some() {
                own.with_calls.insert(&row.dataset);
            }
            own.first_forecast = earlier(own.first_forecast, first);
        }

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
