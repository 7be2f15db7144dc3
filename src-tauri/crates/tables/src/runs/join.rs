//! A row for each run, whether it was recorded or only planned.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroU32;
use std::sync::Arc;

use backsight_record::words::to_u32;
use backsight_record::{
    Audience, Catalog, CheckKind, Contract, Dims, Finite, Giver, Instant, Layer, Name, Progress, Result,
    RevisionHistory, Run, RunRecords, RunStatus, Timing, of_run,
};

use super::checks::{Judged, Terms, model_note};
use super::confirming::{Evidence, for_gate};
use super::graders::{GraderKey, assess};
use super::routes::Wanted;
use super::{RunRow, neighbours, planning};
use crate::facts::notes_on;
use crate::interner::{Interner, Numbering};
use crate::{Clock, Facts, Records, RowContext, keys_of, natural_order};

pub(super) struct Joined {
    pub row: RunRow,
    pub run: Box<Run>,
    /// Its own columns, its versions, and what its verdicts' rows agree on.
    pub dims: Dims,
    /// It repeats another trial's cached response.
    pub is_copy: bool,
    /// The skills that its own rows expected, or forbade.
    pub expectations: Vec<Wanted>,
    /// The run itself was changed or withdrawn, whatever became of its verdicts.
    pub is_altered: bool,
    /// It was retracted, and not imported again.
    pub is_withdrawn: bool,
}

/// A contract, with its cases indexed.
pub(super) struct Governing {
    pub contract: Arc<Contract>,
    places: HashMap<Name, usize>,
}

/// The contracts that stand, by audience and dataset.
pub(super) fn contracts_in(catalog: &Catalog) -> HashMap<(&Audience, &Name), Governing> {
    let mut contracts = HashMap::new();
    for ((audience, dataset), entry) in &catalog.contracts {
        if let Some(contract) = entry.current() {
            let places = contract.cases.iter().map(|case| case.id.clone()).zip(0..).collect();
            contracts.insert((audience, dataset), Governing { contract: Arc::new(contract.into_owned()), places });
        }
    }
    contracts
}

/// Each dataset and check that only ever gives a score.
fn score_only_checks(records: &Records, progress: &Progress) -> Result<HashSet<(Name, Name)>> {
    if !records.has_bare_scores(progress)? {
        return Ok(HashSet::new());
    }
    let found = records.each_run_block(progress, |block| {
        // Each with whether it is a pass or a fail.
        let mut given: HashSet<((Name, Name), bool)> = HashSet::new();
        for ((run, (check, _)), entry) in &block.verdicts {
            if let Some(verdict) =
                entry.current().filter(|verdict| verdict.verdict.is_some() || verdict.score.is_some())
            {
                given.insert(((run.dataset.clone(), check.clone()), verdict.verdict.is_some()));
            }
        }
        Ok(given)
    })?;
    let given: HashSet<((Name, Name), bool)> = found.into_iter().flatten().collect();
    let is_only_scored = |check: &&(Name, Name)| !given.contains(&((*check).clone(), true));
    Ok(given.iter().map(|(check, _)| check).filter(is_only_scored).cloned().collect())
}

/// What every run's standing owes to the record as a whole.
struct Joiner<'a> {
    catalog: &'a Catalog,
    at: Instant,
    contracts: HashMap<(&'a Audience, &'a Name), Governing>,
    scores: HashSet<(Name, Name)>,
    trusted: Vec<GraderKey>,
    /// Most runs are judged just as others are.
    check_lists: Interner<[Judged]>,
}

impl<'a> Joiner<'a> {
    fn new(records: &'a Records, at: Instant, progress: &Progress) -> Result<Self> {
        let catalog = &records.catalog;
        let mut trusted = Vec::new();
        // No grader is trusted before it has been run on controls.
        if !catalog.controlled.is_empty() {
            let reviewable = records.reviewable_runs(progress)?;
            let graders = assess(catalog, &reviewable).into_iter();
            trusted.extend(graders.filter(|(_, grader)| grader.wants().is_empty()).map(|(key, _)| key));
        }
        let scores = score_only_checks(records, progress)?;
        Ok(Self { catalog, at, contracts: contracts_in(catalog), scores, trusted, check_lists: Interner::default() })
    }

    fn recorded(&self, records: &RunRecords) -> Vec<Joined> {
        let mut joined: Vec<Joined> = records
            .runs
            .values()
            .map(|entry| self.join(records, entry.last_known().into_owned(), Some(entry)))
            .collect();
        self.check_lists.share(joined.iter_mut().map(|joined| &mut joined.row.checks));
        joined
    }

    /// Without an entry, the run is missing.
    fn join(&self, records: &RunRecords, run: Run, entry: Option<&RevisionHistory<Run>>) -> Joined {
        let (catalog, key) = (self.catalog, &run.key);
        let contract_entry = catalog.contract_for(&key.audience, &key.dataset);
        let governing = contract_entry.and_then(|entry| self.contracts.get(&(&entry.first().audience, &key.dataset)));
        let place = governing.and_then(|governing| governing.places.get(&key.case).copied());
        let contract = governing.map(|governing| governing.contract.clone());
        let case = contract.as_ref().zip(place).map(|(contract, place)| &contract.cases[place]);
        let by_layer = case
            .map(|case| if case.layer == Layer::Tool { CheckKind::Deterministic } else { CheckKind::ModelDependent });
        let is_score = |check: &Name| self.scores.contains(&(key.dataset.clone(), check.clone()));
        let is_trusted = |check: &Name, giver: Option<&Giver>| {
            self.trusted
                .iter()
                .any(|own| own.0 == key.dataset && own.1 == *check && giver.is_none_or(|giver| own.2 == *giver))
        };
        let ruled = |check: &str| catalog.ruled_maturity(&key.audience, &key.dataset, check);
        let is_lower_better = |check: &Name| {
            catalog.score_meaning(&key.audience, &key.dataset, check).is_some_and(|meaning| meaning.lower_is_better())
        };
        let terms = Terms {
            is_lower_better: &is_lower_better,
            ruled: &ruled,
            is_score: &is_score,
            is_trusted: &is_trusted,
            contract: contract.as_deref(),
            case,
            kind: by_layer.or(run.nature).unwrap_or(CheckKind::ModelDependent),
        };

        let retracted = entry.is_some_and(|entry| !entry.stands());
        let verdicts = if entry.is_some() { of_run(&records.verdicts, key) } else { Vec::new() };
        let checks = terms.checks(&key.case, entry.map(|_| &run), &verdicts, retracted);
        let (status, why) = match entry {
            None => (RunStatus::Missing, Some("It was planned, and is not in the record".into())),
            Some(_) if retracted => (RunStatus::Retracted, None),
            Some(_) => terms.status(&run, &checks),
        };

        let criteria = terms.criteria(&run, &checks).map(|both| {
            both.map(|own| if entry.is_some() || own == RunStatus::NotApplicable { own } else { RunStatus::Missing })
        });
        let mut notes = run.caveats.clone();
        if !retracted {
            notes.extend(model_note(&checks, contract.is_some()));
        }
        notes.extend(notes_on(catalog, entry, &key.audience));
        notes.extend(verdicts.iter().flat_map(|verdict| notes_on(catalog, Some(verdict), &key.audience)));
        let changed_since = |contract: &RevisionHistory<Contract>| {
            let last = contract.live().skip(1).map(|revision| revision.stamp.time).max();
            entry.is_some_and(|entry| last > Some(entry.first_recorded()))
        };
        notes.extend(
            contract_entry.is_some_and(changed_since).then(|| "The contract changed after runs were recorded".into()),
        );
        notes.sort_unstable();
        notes.dedup();
        // A run's result is known as soon as it is recorded, so every later change is disclosed.
        let is_altered = entry.is_some_and(|entry| entry.last_altered().or(entry.last_withdrawn()).is_some());
        let altered =
            is_altered || verdicts.iter().any(|verdict| verdict.last_altered().or(verdict.last_withdrawn()).is_some());
        let kind = terms.kind;

        let entered = entry
            .map(RevisionHistory::first_recorded)
            .or_else(|| records.planned.get(key).map(RevisionHistory::first_recorded));
        let knowable =
            run.at.map(|at| at.span(catalog.zone()).first).map(|at| entered.map_or(at, |entered| entered.min(at)));
        let planned = records.planned.get(key).map(RevisionHistory::first_recorded);
        let withdrawn =
            entry.filter(|entry| retracted && !catalog.is_replaced(entry)).and_then(RevisionHistory::last_withdrawn);
        let clock = Clock {
            made: None,
            entered,
            knowable,
            scorable: planned.or(entered),
            is_planned: planned.is_some(),
            withdrawn,
        };
        let classed = entry.map(|entry| entry.last_stated(|own| own.labels.evidence.is_some()));
        let context = RowContext {
            evidence: catalog.evidence_of((&key.audience, &key.dataset, &key.system), run.labels.evidence, classed),
            timing: Timing::Untimed,
            flags: Vec::new(),
            notes,
            day: run.at.map(|at| at.day(catalog.zone())),
            due: None,
            start: None,
            horizon: None,
            retracted,
            altered: altered && !retracted,
            is_move: false,
            is_amount: false,
            may_straddle: true,
        };
        let facts = Facts::unnumbered(context, clock);

        let verdict_dims: Vec<_> = verdicts.iter().filter_map(|verdict| verdict.current()).collect();
        let mut dims = verdict_dims.first().map(|first| first.dims.clone()).unwrap_or_default();
        dims.retain(|name, value| verdict_dims.iter().all(|verdict| verdict.dims.get(name) == Some(value)));
        dims.extend(run.versions.iter().map(|(part, version)| (format!("version.{part}").into(), version.clone())));
        dims.extend(run.labels.dims.clone());
        let mut row = RunRow {
            for_gate: None,
            awaits_review: false,
            falls_due: run.due_at.map(|due| due.span(catalog.zone()).last).filter(|&due| due > self.at),
            key: key.clone(),
            facts,
            status,
            why,
            kind,
            checks: checks.into(),
            criteria,
            response: run.response,
            cost: run.cost.map(Finite::get),
            latency_ms: run.latency_ms.map(Finite::get),
            contract: contract.clone(),
            place,
            has_plan: run.plan.is_some(),
            has_route: !of_run(&records.expectations, key).is_empty(),
            crashed: run.error.is_some(),
            trace: run.trace.clone(),
        };
        if entry.is_some() && !retracted {
            let house = if governing.is_none() { self.contracts.get(&(&Audience::House, &key.dataset)) } else { None };
            let house = house.map(|house| Terms {
                contract: Some(&house.contract),
                case: house.places.get(&key.case).map(|&place| &house.contract.cases[place]),
                ..terms
            });
            let has_profile = contract.as_ref().is_some_and(|contract| contract.profile.is_some());
            let profiled = if has_profile { contract_entry.map(RevisionHistory::first_recorded) } else { None };
            row.for_gate =
                for_gate(&row, &terms, house.as_ref(), Evidence { run: &run, verdicts: &verdicts, profiled });
        }
        let mut expectations = Vec::new();
        if entry.is_some() {
            expectations.extend(of_run(&records.expectations, key).into_iter().map(Wanted::recorded));
        }
        let is_withdrawn = retracted && entry.is_some_and(|entry| !catalog.is_replaced(entry));
        Joined { row, run: Box::new(run), dims, is_copy: false, expectations, is_altered, is_withdrawn }
    }
}

/// Cases and clusters are numbered in the order of the runs' keys, with the missing runs last.
fn number(joined: &mut [Joined]) {
    let mut cases = Numbering::new();
    let mut clusters = Numbering::new();
    for Joined { row, run, .. } in joined {
        row.facts.item = cases.of(row.key.case.clone());
        row.facts.strand = row.facts.item;
        row.facts.cluster = run.labels.cluster.clone().and_then(|cluster| NonZeroU32::new(clusters.of(cluster) + 1));
    }
}

pub(super) fn join(records: &Records, at: Instant, progress: &Progress) -> Result<Vec<Joined>> {
    let catalog = &records.catalog;
    let joiner = Joiner::new(records, at, progress)?;
    let audiences = catalog.audiences.values().flatten().collect();
    let blocks =
        records.each_run_block(progress, |block| Ok((joiner.recorded(&block), planning::unmet(&block, &audiences))))?;
    let mut joined: Vec<Joined> = Vec::with_capacity(blocks.iter().map(|(recorded, _)| recorded.len()).sum());
    let mut absent: Vec<Run> = Vec::new();
    for (recorded, unmet) in blocks {
        joined.extend(recorded);
        absent.extend(unmet);
    }
    joined.sort_by(|a, b| a.row.key.cmp(&b.row.key));
    absent.sort_by(|a, b| a.key.cmp(&b.key));
    let standing = joined.iter().filter(|joined| !joined.row.facts.retracted).map(|joined| &*joined.run);
    let owed = planning::by_contract(catalog, standing.chain(&absent));
    absent.extend(owed);
    let of_absent = records.runs(&keys_of(absent.iter().map(|run| &run.key.case)), progress)?;
    joined.extend(absent.into_iter().map(|run| joiner.join(&of_absent, run, None)));
    number(&mut joined);
    let time = |joined: &Joined| joined.run.at.map(|at| at.span(catalog.zone()).first);
    joined.sort_by(|a, b| {
        let at = || time(a).cmp(&time(b));
        let (day, a, b) = (a.row.facts.day.cmp(&b.row.facts.day), &a.row.key, &b.row.key);
        let system = (&a.dataset, &a.system).cmp(&(&b.dataset, &b.system));
        let natural = |a: &Name, b: &Name| if a == b { std::cmp::Ordering::Equal } else { natural_order(a, b) };
        system.then_with(|| natural(&a.case, &b.case)).then(day).then_with(|| a.sitting().cmp(&b.sitting())).then_with(
            || {
                // Trials that are numbered go by number. Others, such as traces, go by time.
                let number = |trial: &Name| trial.parse::<u32>().ok();
                number(&a.trial).cmp(&number(&b.trial)).then_with(at).then(a.trial.cmp(&b.trial))
            },
        )
    });
    joined.iter_mut().enumerate().for_each(|(place, joined)| joined.row.facts.id = to_u32(place));
    for system in
        joined.chunk_by_mut(|a, b| (&a.row.key.dataset, &a.row.key.system) == (&b.row.key.dataset, &b.row.key.system))
    {
        neighbours::relate(system);
    }
    Ok(joined)
}
