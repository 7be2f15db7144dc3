//! The runs that should be there and are not.

use std::collections::{BTreeMap, HashSet};

use backsight_record::{Audience, Entry, Labels, Ledger, Name, Run, RunKey};

/// A blank run for each that a log or a contract planned. Each says only when, and on what evidence.
pub(super) fn absent(ledger: &Ledger) -> Vec<Run> {
    let is_there = |key: &RunKey| ledger.runs.get(key).is_some_and(Entry::stands);
    let planned = ledger.planned.values().filter_map(Entry::current).filter(|planned| !is_there(&planned.key));
    let mut absent: Vec<Run> = planned
        .map(|planned| Run {
            key: planned.key.clone(),
            at: planned.at,
            labels: planned.labels.clone(),
            ..Run::default()
        })
        .collect();
    if !ledger.contracts.is_empty() {
        let recorded: Vec<_> = ledger.runs.values().filter_map(Entry::current).collect();
        let more = by_contract(ledger, recorded.iter().map(|run| &**run).chain(&absent));
        absent.extend(more);
    }
    absent
}

/// Every system that ran any of a contract's suite owes all of it.
fn by_contract<'a>(ledger: &Ledger, runs: impl Iterator<Item = &'a Run>) -> Vec<Run> {
    let mut owing: BTreeMap<(&Audience, &Name, &Name), Vec<&Run>> = BTreeMap::new();
    for run in runs {
        if let Some(contract) = ledger.contract_for(&run.key.audience, &run.key.dataset) {
            let owner = &contract.revisions()[0].record.audience;
            owing.entry((owner, &run.key.dataset, &run.key.system)).or_default().push(run);
        }
    }
    let mut absent = Vec::new();
    for ((owner, dataset, system), runs) in owing {
        let Some(contract) = ledger.contract_for(owner, dataset).and_then(Entry::current) else { continue };
        // A shared suite is the house's to complete, unless only others ran it.
        let audiences = || runs.iter().map(|run| &run.key.audience);
        let Some(audience) = audiences().find(|audience| **audience == Audience::House).or(audiences().next()) else {
            continue;
        };
        let at = runs.iter().filter_map(|run| run.at).max_by_key(|at| at.span(ledger.zone()).first);
        let evidence = runs.iter().map(|run| run.labels.evidence).min().flatten();
        let mut trials: BTreeMap<&Name, Vec<&Name>> = BTreeMap::new();
        runs.iter().for_each(|run| trials.entry(&run.key.case).or_default().push(&run.key.trial));
        for case in &contract.cases {
            let run = trials.remove(&case.id).unwrap_or_default();
            let taken: HashSet<&str> = run.iter().map(|trial| &***trial).collect();
            let free = (1u32..).map(|number| number.to_string()).filter(|trial| !taken.contains(trial.as_str()));
            absent.extend(free.take((case.trials as usize).saturating_sub(run.len())).map(|trial| Run {
                key: RunKey {
                    audience: audience.clone(),
                    dataset: dataset.clone(),
                    system: system.clone(),
                    case: case.id.clone(),
                    trial: trial.into(),
                    round: None,
                },
                at,
                labels: Labels { evidence, ..Labels::default() },
                ..Run::default()
            }));
        }
    }
    absent
}
