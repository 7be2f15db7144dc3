//! Whether what a plan names is in the record. A slip in a name would otherwise hold a release for ever, or guard nothing.

use std::collections::BTreeSet;

use backsight_record::words::choices;
use backsight_record::{Error, Failure, MetricSource, Policy, Result, Study};
use backsight_tables::Tables;

/// A failure is filed from something in the record, against a behaviour that its contract has.
pub(crate) fn check_source(tables: &Tables, failure: &Failure) -> Result<()> {
    let is = |given: &Option<String>, own: &str| given.as_ref().is_none_or(|given| given == own);
    let catalog = tables.catalog();
    let runs = tables.runs.rows.iter().map(|row| &row.key);
    let mut runs = runs.filter(|key| *key.dataset == *failure.dataset && *key.system == *failure.system);
    let contract = catalog.house_contract(&failure.dataset.as_str().into());
    let is_owed =
        contract.iter().flat_map(|contract| &contract.cases).any(|case| failure.case.as_deref() == Some(&case.id));
    let is_run = failure.question.is_none()
        && runs.any(|key| is_owed || (is(&failure.case, &key.case) && is(&failure.trial, &key.trial)));
    let forecasts = tables.forecasts.rows.iter();
    let mut forecasts =
        forecasts.filter(|row| row.is_recorded && *row.dataset == *failure.dataset && *row.system == *failure.system);
    let is_forecast =
        failure.case.is_none() && forecasts.any(|row| is(&failure.question, tables.forecasts.question(row.facts.id)));
    if !is_run && !is_forecast {
        return Err(Error::usage(format!(
            "The failure {} is filed from a run or forecast of {} that the dataset {} does not have.",
            failure.id, failure.system, failure.dataset
        )));
    }
    let Some(id) = &failure.behaviour else { return Ok(()) };
    let suite = failure.suite();
    let of_suite = catalog.contracts.iter().filter(|(key, _)| *key.1 == *suite);
    let mut contracts = of_suite.filter_map(|(_, entry)| entry.current());
    let is_written = contracts.any(|contract| contract.behaviours.iter().any(|own| *own.id == **id));
    if !is_written && catalog.house_contract(&suite.into()).is_some() {
        return Err(Error::usage(format!("The contract {suite} has no behaviour \"{id}\"."))
            .hint("If no written behaviour covers it, add one to the contract."));
    }
    Ok(())
}

/// A guard is a case that its suite has run, plans or declares.
pub(crate) fn check_guard(tables: &Tables, failure: &Failure) -> Result<()> {
    let Some(guard) = &failure.guard else { return Ok(()) };
    let suite = failure.suite();
    let of_suite = tables.catalog().contracts.iter().filter(|((_, dataset), _)| **dataset == *suite);
    let contracts: Vec<_> = of_suite.filter_map(|(_, entry)| entry.current()).collect();
    let run = tables.runs.rows.iter().map(|row| &row.key).filter(|key| *key.dataset == *suite).map(|key| &*key.case);
    let cases: BTreeSet<&str> =
        contracts.iter().flat_map(|contract| &contract.cases).map(|case| &*case.id).chain(run).collect();
    if cases.contains(guard.as_str()) {
        return Ok(());
    }
    let known = choices(guard, "cases", &Vec::from_iter(cases));
    Err(Error::usage(format!("The dataset {suite} has no case \"{guard}\" to guard the failure {}.", failure.id))
        .hint(format!("{known} For a new case, file the failure with no guard, and name it once the suite has it.")))
}

/// A policy may come before the rows of the version in use, which it then says. A name that differs from a system's only
/// in case is a slip.
pub(crate) fn check_shipped(tables: &Tables, policy: &Policy) -> Result<Option<String>> {
    let Some(shipped) = &policy.shipped else { return Ok(None) };
    let of_runs = tables.recorded_runs().map(|row| (&row.key.dataset, &row.key.system));
    let rows = of_runs.chain(tables.forecasters());
    let is_governed =
        |dataset: &str| policy.datasets.is_empty() || policy.datasets.iter().any(|named| named == dataset);
    let systems: BTreeSet<&str> =
        rows.filter(|(dataset, _)| is_governed(dataset)).map(|(_, system)| &**system).collect();
    if systems.contains(shipped.as_str()) {
        return Ok(None);
    }
    let absent = format!(
        "The policy {} names \"{shipped}\" as the version in use, and its datasets have no such system.",
        policy.id
    );
    let is_slip = systems.iter().any(|system| system.to_lowercase() == shipped.to_lowercase());
    let known = choices(shipped, "systems", &Vec::from_iter(systems));
    if is_slip {
        return Err(Error::usage(absent).hint(known));
    }
    Ok(Some(format!("{absent} {known} Until it has rows, any comparison with it is unproven.")))
}

/// Where a study's dataset has only rows of another kind than its metric needs, a sentence that says so.
pub(crate) fn unscorable(tables: &Tables, study: &Study) -> Option<String> {
    let has_runs = tables.recorded_runs().any(|row| *row.key.dataset == *study.dataset);
    let has_forecasts = tables.forecasters().into_iter().any(|(dataset, _)| **dataset == *study.dataset);
    let (needed, held) = match study.metric_ref()?.info.source {
        MetricSource::Forecasts if has_runs && !has_forecasts => ("forecasts", "runs"),
        MetricSource::Runs | MetricSource::Routes if has_forecasts && !has_runs => ("runs", "forecasts"),
        _ => return None,
    };
    Some(format!(
        "Its metric, {}, needs {needed}, and {} has only {held}. It can score nothing there.",
        study.metric, study.dataset
    ))
}

/// A decision stands for good, so a slip in a name must not become one.
pub(crate) fn check_system(tables: &Tables, system: &str) -> Result<()> {
    let of_runs = tables.recorded_runs().map(|row| &row.key.system);
    let of_forecasts = tables.forecasters().into_iter().map(|(_, system)| system);
    let of_figures = tables.reported.rows.iter().map(|row| &row.record.key.system);
    if of_runs.chain(of_forecasts).chain(of_figures).any(|own| **own == *system) {
        Ok(())
    } else {
        Err(Error::usage(format!("There is no system \"{system}\" to decide on.")))
    }
}
