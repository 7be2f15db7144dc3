//! The runs that should be there and are not.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use backsight_record::{Audience, Catalog, Labels, Name, RevisionHistory, Run, RunKey, RunRecords};

/// A blank run for each that a log planned and that is not there. Each says only when, and on what evidence.
/// `audiences` are all that the record has, since a plan may not know whose run it will be.
pub(super) fn unmet(records: &RunRecords, audiences: &BTreeSet<&Audience>) -> Vec<Run> {
    let stands = |key: &RunKey| records.runs.get(key).is_some_and(RevisionHistory::stands);
    let is_there = |key: &RunKey| {
        let for_a_client = || {
            key.round.is_some()
                && key.audience == Audience::House
                && audiences.iter().any(|&audience| stands(&RunKey { audience: audience.clone(), ..key.clone() }))
        };
        stands(key) || for_a_client()
    };
    let planned =
        records.planned.values().filter_map(RevisionHistory::current).filter(|planned| !is_there(&planned.key));
    planned
        .map(|planned| Run {
            key: planned.key.clone(),
            at: planned.at,
            labels: planned.labels.clone(),
            ..Run::default()
        })
        .collect()
}

/// Every system that ran any of a contract's suite owes all of it.
pub(super) fn by_contract<'a>(catalog: &Catalog, runs: impl Iterator<Item = &'a Run>) -> Vec<Run> {
    let mut owing: BTreeMap<(&Audience, &Name, &Name), Vec<&Run>> = BTreeMap::new();
    for run in runs {
        if let Some(contract) = catalog.contract_for(&run.key.audience, &run.key.dataset) {
            let owner = &contract.first().audience;
            owing.entry((owner, &run.key.dataset, &run.key.system)).or_default().push(run);
        }
    }
    let mut absent = Vec::new();
    for ((owner, dataset, system), runs) in owing {
        let Some(contract) = catalog.contract_for(owner, dataset).and_then(RevisionHistory::current) else { continue };
        // A shared suite is the house's to complete, unless only others ran it.
        let audiences = || runs.iter().map(|run| &run.key.audience);
        let Some(audience) = audiences().find(|audience| **audience == Audience::House).or(audiences().next()) else {
            continue;
        };
        let owed = |case: &Name, trial: String, beside: &[&Run], round: Option<&str>| Run {
            key: RunKey {
                audience: audience.clone(),
                dataset: dataset.clone(),
                system: system.clone(),
                case: case.clone(),
                trial: trial.into(),
                round: round.map(Name::from),
            },
            at: beside.iter().filter_map(|run| run.at).max_by_key(|at| at.span(catalog.zone()).first),
            labels: Labels {
                evidence: beside.iter().map(|run| run.labels.evidence).min().flatten(),
                ..Labels::default()
            },
            ..Run::default()
        };
        let mut rounds: BTreeMap<&str, Vec<&Run>> = BTreeMap::new();
        runs.iter()
            .filter_map(|run| Some((run.key.sitting()?, run)))
            .for_each(|(round, run)| rounds.entry(round).or_default().push(run));
        let (layers, mut more): (HashMap<&Name, _>, Vec<Run>) =
            (contract.cases.iter().map(|case| (&case.id, case.layer)).collect(), Vec::new());
        // Each round owes every case of the layers that it ran. Tools and agents are often tested in separate ones.
        for (round, beside) in &rounds {
            let ran: HashSet<&Name> = beside.iter().map(|run| &run.key.case).collect();
            let own_layers: BTreeSet<_> = ran.iter().filter_map(|case| layers.get(case)).collect();
            let like = owed(dataset, "1".to_owned(), beside, Some(round));
            let left_out =
                contract.cases.iter().filter(|case| own_layers.contains(&case.layer) && !ran.contains(&case.id));
            more.extend(
                left_out.map(|case| Run { key: RunKey { case: case.id.clone(), ..like.key.clone() }, ..like.clone() }),
            );
        }
        let mut by_case: HashMap<&Name, Vec<&Run>> = HashMap::new();
        runs.iter().copied().chain(&more).for_each(|run| by_case.entry(&run.key.case).or_default().push(run));
        let only_round = if rounds.len() == 1 { rounds.keys().next().copied() } else { None };
        let like = owed(dataset, String::new(), &runs, only_round);
        for case in &contract.cases {
            let own = by_case.remove(&case.id).unwrap_or_default();
            let taken: HashSet<&str> = own.iter().map(|run| &*run.key.trial).collect();
            let trials = own.iter().filter(|run| !run.cached).count().max(own.len().min(1));
            let free = (1u32..).map(|number| number.to_string()).filter(|trial| !taken.contains(trial.as_str()));
            let key = |trial: String| RunKey { case: case.id.clone(), trial: trial.into(), ..like.key.clone() };
            absent.extend(
                free.take((case.trials as usize).saturating_sub(trials))
                    .map(|trial| Run { key: key(trial), ..like.clone() }),
            );
        }
        absent.append(&mut more);
    }
    absent
}
