//! What a run's standing owes to the other runs of its system.

use std::collections::HashMap;
use std::sync::Arc;

use backsight_record::{Instant, Name, RunStatus};

use super::join::Joined;
use super::{Judged, RunRow};

/// Of one system's runs in one dataset, with each case's together.
pub(super) fn relate(system: &mut [Joined]) {
    system.chunk_by_mut(|a, b| a.row.key.case == b.row.key.case).for_each(set_copies_aside);
    fill_unfinished(system);
    date_owed(system);
}

/// What a contract plans is owed from the start of its sitting, whenever it comes.
fn date_owed(system: &mut [Joined]) {
    let mut starts: HashMap<Option<Name>, Option<Instant>> = HashMap::new();
    let sitting = |row: &RunRow| row.key.sitting().map(Name::from);
    for Joined { row, .. } in system.iter().filter(|joined| joined.row.facts.clock.entered.is_some()) {
        let start = starts.entry(sitting(row)).or_insert(row.facts.clock.entered);
        *start = row.facts.clock.entered.min(*start);
    }
    for case in system.chunk_by_mut(|a, b| a.row.key.case == b.row.key.case) {
        let mut rows: Vec<&mut RunRow> =
            case.iter_mut().map(|joined| &mut joined.row).filter(|row| !row.facts.clock.is_planned).collect();
        rows.sort_by_key(|row| (row.facts.clock.entered.is_none(), row.facts.clock.entered));
        let mut taken: HashMap<Option<Name>, u32> = HashMap::new();
        for row in rows {
            let (start, trials) = (
                starts.get(&sitting(row)).or(starts.values().max()).copied().flatten(),
                taken.entry(sitting(row)).or_default(),
            );
            *trials += 1;
            if row.facts.clock.entered.is_none() || row.case().is_some_and(|case| *trials <= case.trials) {
                let clock = Arc::make_mut(&mut row.facts.clock);
                (clock.entered, clock.scorable, clock.is_planned) = (clock.entered.or(start), start, true);
            }
        }
    }
}

/// Of a case's cached responses, one stands if there is no fresh one. The others are no trials.
fn set_copies_aside(case: &mut [Joined]) {
    let is_live = |joined: &Joined| !matches!(joined.row.status, RunStatus::Retracted | RunStatus::Missing);
    let has_fresh = case.iter().any(|joined| is_live(joined) && !joined.run.cached);
    for copy in case.iter_mut().filter(|joined| is_live(joined) && joined.run.cached).skip(usize::from(!has_fresh)) {
        (copy.is_copy, copy.row.status, copy.row.checks) = (true, RunStatus::NotApplicable, Arc::default());
        copy.row.for_gate = None;
        copy.row.why = Some("A cached copy of another trial's response".into());
    }
}

/// A run that crashed or is missing stays in the denominator of its case's checks, or else of those that all of its
/// system's runs had. A missing run also takes the kind, columns and cluster that the others agree on, so that it
/// stays in its slices.
fn fill_unfinished(system: &mut [Joined]) {
    let is_unfinished = |joined: &Joined| matches!(joined.row.status, RunStatus::Missing | RunStatus::Error);
    if !system.iter().any(is_unfinished) {
        return;
    }
    let shared = |runs: &[Joined]| {
        let finished: Vec<&Joined> = runs
            .iter()
            .filter(|joined| !is_unfinished(joined) && !joined.row.facts.retracted && !joined.is_copy)
            .collect();
        let first = finished.first()?;
        let in_all =
            |judged: &&Judged| !judged.derived && finished.iter().all(|other| other.row.check(&judged.check).is_some());
        let checks: Vec<Judged> = first.row.checks.iter().filter(in_all).map(Judged::unreached).collect();
        let mut dims = first.dims.clone();
        dims.retain(|name, value| finished.iter().all(|other| other.dims.get(name) == Some(value)));
        let is_one_case = finished.iter().all(|other| other.row.key.case == first.row.key.case);
        let cluster = if is_one_case { first.row.facts.cluster } else { None };
        Some((checks, dims, first.row.kind, cluster))
    };
    let of_system = shared(system);
    for case in
        system.chunk_by_mut(|a, b| a.row.key.case == b.row.key.case).filter(|case| case.iter().any(is_unfinished))
    {
        let of_case = shared(case);
        let Some((checks, dims, kind, _)) = of_case.as_ref().or(of_system.as_ref()) else { continue };
        for joined in case.iter_mut().filter(|joined| is_unfinished(joined)) {
            let lacking: Vec<Judged> =
                checks.iter().filter(|judged| joined.row.check(&judged.check).is_none()).cloned().collect();
            joined.row.checks = joined.row.checks.iter().cloned().chain(lacking).collect();
            if joined.row.status == RunStatus::Missing {
                joined.dims = dims.clone().into_iter().chain(std::mem::take(&mut joined.dims)).collect();
                joined.row.kind = if joined.row.place.is_some() { joined.row.kind } else { *kind };
                joined.row.facts.cluster = joined.row.facts.cluster.or(of_case.as_ref().and_then(|shared| shared.3));
            }
        }
    }
}
