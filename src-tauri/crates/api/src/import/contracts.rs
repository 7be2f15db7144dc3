//! What importing a contract or a profile involves beyond storing it.

use std::collections::{BTreeMap, BTreeSet};

use backsight_formats::{Reading, Statement};
use backsight_record::words::clipped;
use backsight_record::{Audience, Catalog, Contract, Error, ErrorCode, Name, Record, Result, Run};

use super::stage::Compared;
use super::stored::Stored;
use crate::telling::is_shared;

fn contract_in(statement: &mut Statement) -> Option<&mut Contract> {
    if let Some(Record::Contract(contract)) = statement.records.first_mut() { Some(contract) } else { None }
}

/// Lays each profile over its house contract, and lays stored profiles again over a contract that has changed.
/// Returns the datasets of those whose house contract is not shared.
pub(super) fn lay_profiles(catalog: &Catalog, readings: &mut [Reading]) -> Result<BTreeSet<Name>> {
    let mut houses: BTreeMap<Name, Contract> = BTreeMap::new();
    let mut given: BTreeSet<(Audience, Name)> = BTreeSet::new();
    for contract in readings.iter_mut().flat_map(|reading| &mut reading.statements).filter_map(contract_in) {
        given.insert((contract.audience.clone(), contract.dataset.clone()));
        if contract.profile.is_none() && contract.audience.client().is_none() {
            houses.insert(contract.dataset.clone(), contract.clone());
        }
    }
    let mut unshared = BTreeSet::new();
    let mut lay = |own: &Contract| -> Result<Option<Contract>> {
        let Some(profile) = &own.profile else { return Ok(None) };
        let house = houses
            .get(&own.dataset)
            .cloned()
            .or_else(|| Some(catalog.house_contract(&own.dataset)?.into_owned()))
            .ok_or_else(|| {
                Error::usage(format!(
                    "The profile {} is for the contract {}, which is not in the store.",
                    profile.name, own.dataset
                ))
                .hint("Import the contract first, or with it.")
            })?;
        if !is_shared(catalog, &house) {
            unshared.insert(own.dataset.clone());
        }
        profile
            .over(&house, &own.audience)
            .map(|whole| Some(whole.redacted()))
            .map_err(|refusal| Error::new(ErrorCode::BadFile, refusal))
    };
    for statement in readings.iter_mut().flat_map(|reading| &mut reading.statements) {
        let Some(contract) = contract_in(statement) else { continue };
        if let Some(laid) = lay(contract)? {
            *contract = laid;
        } else if houses.get(&contract.dataset) == Some(contract) {
            let dataset = contract.dataset.clone();
            let others = catalog.contracts.iter().filter(|(key, _)| key.1 == dataset && !given.contains(key));
            for stored in others.filter_map(|(_, entry)| entry.current()) {
                statement.records.extend(lay(&stored)?.map(Record::from));
            }
        }
    }
    Ok(unshared)
}

/// Warns of a new contract that governs nothing, in a store whose runs are under other names.
pub(super) fn idle(stored: &Stored, contracts: &Compared<Contract>, runs: &Compared<Run>) -> Option<String> {
    contracts.changing().next()?;
    let stored = stored.run_owners.iter().map(|(_, dataset)| dataset);
    let datasets: BTreeSet<&str> =
        stored.chain(runs.changing().map(|run| &run.key.dataset)).map(|name| &**name).collect();
    let contract =
        contracts.changing().find(|contract| !datasets.is_empty() && !datasets.contains(&*contract.dataset))?;
    let datasets = clipped(&datasets.into_iter().collect::<Vec<_>>().join(", "), 200);
    Some(format!(
        "The contract {0} governs the dataset {0}, which has no runs yet. The store's runs are in {datasets}.",
        contract.dataset
    ))
}

/// Warns where a client's runs answer to no contract only because the contract is the house's.
pub(super) fn ungoverned(stored: &Stored, contracts: &Compared<Contract>, runs: &Compared<Run>) -> Option<String> {
    let all: BTreeSet<(&Audience, &Name)> = stored
        .catalog
        .contracts
        .keys()
        .map(|(audience, dataset)| (audience, dataset))
        .chain(contracts.changing().map(|contract| (&contract.audience, &contract.dataset)))
        .collect();
    let has = |audience: &Audience, dataset: &Name| all.contains(&(audience, dataset));
    let mut owners: Vec<(&Audience, &Name)> =
        runs.changing().map(|run| (&run.key.audience, &run.key.dataset)).collect();
    if contracts.changing().next().is_some() {
        owners.extend(stored.run_owners.iter().map(|(audience, dataset)| (audience, dataset)));
    }
    let (_, dataset) = owners.into_iter().find(|(audience, dataset)| {
        has(&Audience::House, dataset) && !has(audience, dataset) && !has(&Audience::Shared, dataset)
    })?;
    Some(format!(
        "The contract {} is the house's, so clients' runs do not answer to it. Import it with the audience set to shared.",
        dataset
    ))
}
