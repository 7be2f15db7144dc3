//! The systems in the record, in the order that they came, and the names that a form can offer.

use std::collections::{BTreeMap, BTreeSet};

use backsight_record::{Authored, Authorship, Behaviour, Edition, Entry, Instant, Ledger, Name};
use chrono::NaiveDate;
use serde::Serialize;
use specta::Type;

use crate::frame::natural_order;
use crate::tables::{Facts, Tables};

const MOST_OFFERED: usize = 500;

pub(crate) struct Version {
    pub system: Name,
    pub datasets: BTreeSet<Name>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct BehaviourName {
    pub id: String,
    pub promise: String,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct DatasetNames {
    pub dataset: String,
    /// Oldest first.
    pub systems: Vec<String>,
    pub checks: Vec<String>,
    pub cases: Vec<String>,
    pub behaviours: Vec<BehaviourName>,
}

impl Tables {
    /// The day of a row, or failing that the day that it was recorded.
    pub(crate) fn dated(&self, facts: &Facts) -> Option<NaiveDate> {
        facts.day.or(facts.clock.entered.map(|entered| entered.with_timezone(&self.zone).date_naive()))
    }

    /// Oldest first: by the first run, else the first forecast. A replay's dates say nothing of when it was built.
    pub(crate) fn versions(&self) -> Vec<Version> {
        type Start = (bool, Option<NaiveDate>, Option<Instant>);
        let mut found: BTreeMap<&Name, (Start, BTreeSet<&Name>)> = BTreeMap::new();
        let runs = self.runs.rows.iter().map(|row| (false, &row.key.system, &row.key.dataset, &row.facts));
        let forecasts = self.forecasts.rows.iter().map(|row| (true, &row.system, &row.dataset, &row.facts));
        for (is_forecast, system, dataset, facts) in runs.chain(forecasts).filter(|(.., facts)| !facts.retracted) {
            let start = (is_forecast, self.dated(facts), facts.clock.entered);
            let known = found.entry(system).or_insert((start, BTreeSet::new()));
            known.0 = known.0.min(start);
            known.1.insert(dataset);
        }
        let mut ordered: Vec<_> = found.into_iter().collect();
        ordered.sort_by(|(a, ((_, a_day, a_time), _)), (b, ((_, b_day, b_time), _))| {
            (a_day, a_time).cmp(&(b_day, b_time)).then_with(|| natural_order(a, b))
        });
        ordered
            .into_iter()
            .map(|(system, (_, datasets))| Version {
                system: system.clone(),
                datasets: datasets.into_iter().cloned().collect(),
            })
            .collect()
    }

    pub fn names(&self, ledger: &Ledger) -> Vec<DatasetNames> {
        let versions = self.versions();
        let contracts = ledger.contracts.iter().filter(|(_, entry)| entry.stands()).map(|((_, dataset), _)| dataset);
        let datasets: BTreeSet<&Name> =
            versions.iter().flat_map(|version| &version.datasets).chain(contracts).collect();
        let offered = |names: BTreeSet<&Name>| names.into_iter().take(MOST_OFFERED).map(Name::to_string).collect();
        let describe = |dataset: &Name| {
            let runs = || self.runs.rows.iter().filter(|row| row.key.dataset == *dataset && !row.facts.retracted);
            let contract = ledger.house_contract(dataset).unwrap_or_default();
            let checks = runs().flat_map(|row| &row.checks).map(|judged| &judged.check);
            let behaviour = |own: &Behaviour| BehaviourName { id: own.id.to_string(), promise: own.promise.clone() };
            DatasetNames {
                dataset: dataset.to_string(),
                systems: versions
                    .iter()
                    .filter(|version| version.datasets.contains(dataset))
                    .map(|version| version.system.to_string())
                    .collect(),
                checks: offered(checks.chain(contract.checks.iter().map(|check| &check.id)).collect()),
                cases: offered(
                    runs().map(|row| &row.key.case).chain(contract.cases.iter().map(|case| &case.id)).collect(),
                ),
                behaviours: contract.behaviours.iter().map(behaviour).collect(),
            }
        };
        datasets.into_iter().map(describe).collect()
    }
}

/// Who registered a plan, and who amended it.
pub(crate) fn history_of<T: Authored>(ledger: &Ledger, entry: &Entry<Edition<T>>) -> Vec<Authorship> {
    entry.live().map(|revision| ledger.authorship(&revision.stamp, revision.record.reason.as_ref())).collect()
}
