//! The systems in the record, in their order, and the names that a form can offer.

use std::collections::{BTreeMap, BTreeSet};

use backsight_record::words::choices;
use backsight_record::{
    Audience, Authored, Authorship, Behaviour, Catalog, Edition, Error, EvidenceClass, Metric, Name, Result,
    RevisionHistory,
};
use backsight_tables::{Facts, Version};
use backsight_view::VersionLine;
use chrono::NaiveDate;
use serde::Serialize;
use specta::Type;

use crate::Analysis;

const MOST_OFFERED: usize = 500;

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
    /// Those that lead its newest system's rows, and so that a study of it can score.
    pub metrics: Vec<Metric>,
    pub checks: Vec<String>,
    pub cases: Vec<String>,
    pub behaviours: Vec<BehaviourName>,
}

/// What a system's rows in one audience and dataset are.
#[derive(Debug, Clone, Default)]
pub struct RowClasses {
    pub classes: BTreeSet<EvidenceClass>,
    pub has_forecasts: bool,
}

impl Analysis {
    /// Of its rows that stand, by audience and dataset.
    pub fn classes_of(&self, system: &str, dataset: Option<&str>) -> Result<BTreeMap<(Audience, Name), RowClasses>> {
        let datasets = &self.known_version(system)?.datasets;
        if let Some(dataset) = dataset.filter(|dataset| !datasets.contains(*dataset)) {
            let names: Vec<&str> = datasets.iter().map(|name| &**name).collect();
            return Err(
                Error::usage(format!("{system} has no rows in {dataset}.")).hint(choices(dataset, "datasets", &names))
            );
        }
        let runs =
            self.runs.rows.iter().map(|row| (&row.key.system, &row.key.audience, &row.key.dataset, &row.facts, false));
        let forecasts =
            self.forecasts.rows.iter().map(|row| (&row.system, &row.audience, &row.dataset, &row.facts, true));
        let mut groups: BTreeMap<(Audience, Name), RowClasses> = BTreeMap::new();
        for (own, audience, own_dataset, facts, is_forecast) in runs.chain(forecasts) {
            if **own == *system && !facts.retracted && dataset.is_none_or(|dataset| *dataset == **own_dataset) {
                let group = groups.entry((audience.clone(), own_dataset.clone())).or_default();
                group.classes.insert(facts.evidence);
                group.has_forecasts |= is_forecast;
            }
        }
        Ok(groups)
    }

    /// The day of a row, or failing that the day that it was recorded.
    pub(crate) fn dated(&self, facts: &Facts) -> Option<NaiveDate> {
        facts.day.or(facts.clock.entered.map(|entered| entered.with_timezone(&self.zone).date_naive()))
    }

    /// A slip in a name is refused, with the name that was likely meant.
    pub(crate) fn known_version(&self, system: &str) -> Result<&Version> {
        let versions = self.versions();
        versions.named(system).ok_or_else(|| {
            let names: Vec<&str> = versions.list.iter().map(|version| &*version.system).collect();
            Error::usage(format!("There is no system \"{system}\".")).hint(choices(system, "systems", &names))
        })
    }

    pub fn check_system(&self, system: &str) -> Result<()> {
        self.known_version(system).map(drop)
    }

    /// Oldest first.
    pub(crate) fn version_lines(&self) -> Vec<VersionLine> {
        let line = |version: &Version| VersionLine {
            system: version.system.to_string(),
            datasets: version.datasets.iter().map(Name::to_string).collect(),
            since: version.since.map(|(day, _)| day.to_string()),
            placed_by: version.placed_by,
        };
        self.versions().list.iter().map(line).collect()
    }

    pub fn names(&self, catalog: &Catalog) -> Result<Vec<DatasetNames>> {
        let versions = &self.versions().list;
        let contracts = catalog.contracts.iter().filter(|(_, entry)| entry.stands()).map(|((_, dataset), _)| dataset);
        let datasets: BTreeSet<&Name> =
            versions.iter().flat_map(|version| &version.datasets).chain(contracts).collect();
        let offered = |names: BTreeSet<&Name>| names.into_iter().take(MOST_OFFERED).map(Name::to_string).collect();
        let describe = |dataset: &Name| {
            let runs = || self.runs.rows.iter().filter(|row| row.key.dataset == *dataset && !row.facts.retracted);
            let contract = catalog.house_contract(dataset).unwrap_or_default();
            let checks = runs().flat_map(|row| row.checks.iter()).map(|judged| &judged.check);
            let behaviour = |own: &Behaviour| BehaviourName { id: own.id.to_string(), promise: own.promise.clone() };
            let newest = versions.iter().rfind(|version| version.datasets.contains(dataset));
            let leads = newest.map(|version| self.leading_metrics(dataset, &version.system)).transpose()?;
            Ok(DatasetNames {
                metrics: leads.into_iter().flatten().map(|metric_ref| metric_ref.info.metric).collect(),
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
            })
        };
        datasets.into_iter().map(describe).collect()
    }
}

/// Who registered a plan, and who amended it.
pub(crate) fn history_of<T: Authored>(catalog: &Catalog, entry: &RevisionHistory<Edition<T>>) -> Vec<Authorship> {
    entry.live().map(|revision| catalog.authorship(&revision.stamp, revision.record.reason.as_ref())).collect()
}
