//! What importing a contract or a profile involves beyond storing it.

use std::collections::{BTreeMap, BTreeSet};

use backsight_formats::{Reading, Statement};
use backsight_record::words::clipped;
use backsight_record::{Audience, Contract, Entry, Error, ErrorCode, Ledger, Name, Record, Result, Run, RunKey};

use super::stage::Weighed;
use crate::telling::is_shared;

fn contract_in(statement: &mut Statement) -> Option<&mut Contract> {
    if let Some(Record::Contract(contract)) = statement.records.first_mut() { Some(contract) } else { None }
}

/// Lays each profile over its house contract, and lays stored profiles again over a contract that has changed.
/// Returns the datasets of those whose house contract is not shared.
pub(super) fn lay_profiles(ledger: &Ledger, readings: &mut [Reading]) -> Result<BTreeSet<Name>> {
    let (mut houses, mut given): (BTreeMap<Name, Contract>, BTreeSet<(Audience, Name)>) = Default::default();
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
            .or_else(|| Some(ledger.house_contract(&own.dataset)?.into_owned()))
            .ok_or_else(|| {
                Error::usage(format!(
                    "The profile {} is for the contract {}, which is not in the store.",
                    profile.name, own.dataset
                ))
                .hint("Import the contract first, or with it.")
            })?;
        if !is_shared(ledger, &house) {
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
            let others = ledger.contracts.iter().filter(|(key, _)| key.1 == dataset && !given.contains(key));
            for stored in others.filter_map(|(_, entry)| entry.current()) {
                statement.records.extend(lay(&stored)?.map(Record::from));
            }
        }
    }
    Ok(unshared)
}

/// Warns of a new contract that governs nothing, in a store whose runs are under other names.
pub(super) fn idle(ledger: &Ledger, contracts: &Weighed<Contract>, runs: &Weighed<Run>) -> Option<String> {
    contracts.changing().next()?;
    let stored = ledger.runs.iter().filter(|(_, entry)| Entry::stands(entry)).map(|(key, _)| &key.dataset);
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
pub(super) fn ungoverned(ledger: &Ledger, contracts: &Weighed<Contract>, runs: &Weighed<Run>) -> Option<String> {
    let all: BTreeSet<(&Audience, &Name)> = ledger
        .contracts
        .keys()
        .map(|(audience, dataset)| (audience, dataset))
        .chain(contracts.changing().map(|contract| (&contract.audience, &contract.dataset)))
        .collect();
    let has = |audience: &Audience, key: &RunKey| all.contains(&(audience, &key.dataset));
    let stored = ledger.runs.keys().filter(|_| contracts.changing().next().is_some());
    let key = runs
        .changing()
        .map(|run| &run.key)
        .chain(stored)
        .find(|key| has(&Audience::House, key) && !has(&key.audience, key) && !has(&Audience::Shared, key))?;
    Some(format!(
        "The contract {} is the house's, so clients' runs do not answer to it. Import it with the audience set to shared.",
        key.dataset
    ))
}
