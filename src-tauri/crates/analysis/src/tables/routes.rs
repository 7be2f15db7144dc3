//! A row for each skill that a run was expected to call, and one for each run that was expected to call none.

use std::borrow::Cow;
use std::collections::BTreeMap;

use backsight_record::words::tally;
use backsight_record::{
    Depth, Entry, EvidenceClass, Exclusion, Expectation, Finite, Ledger, Measure, Name, Plan, Result, Run, RunKey,
    TableKind, Timing,
};

use super::{Facts, Grade, Graded, Numbering, Table, skipped_by_dataset};
use crate::frame::FrameBuilder;

#[derive(Debug, Clone)]
pub(crate) struct RouteRow {
    pub key: RunKey,
    pub facts: Facts,
    pub expected: Option<Name>,
    /// Empty too where none was recorded, which stays in `n` as a miss.
    pub plan: Vec<Name>,
    /// The skills in the plan that the run did not expect, each once.
    pub unexpected: Vec<Name>,
    /// The whole run was retracted, and not imported again.
    pub dodged: bool,
}

impl RouteRow {
    pub fn places(&self, depth: Depth) -> &[Name] {
        let most = match depth {
            Depth::Anywhere => usize::MAX,
            Depth::First => 1,
            Depth::FirstThree => 3,
        };
        &self.plan[..most.min(self.plan.len())]
    }
}

impl Graded for RouteRow {
    const NOUN: &str = "expected skill";
    const ITEM: &str = "case";

    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn grade(&self, measure: &Measure) -> Grade {
        match (measure, &self.expected) {
            _ if self.facts.retracted => Grade::Out(Exclusion::Retracted),
            (Measure::Routed(depth), Some(expected)) => Grade::of(self.places(*depth).contains(expected)),
            (Measure::StandIn(skill), Some(_)) => Grade::of(self.unexpected.iter().any(|other| **other == **skill)),
            _ => Grade::Out(Exclusion::NotApplicable),
        }
    }

    fn is_unanswered(&self, _: &Measure) -> bool {
        self.dodged && self.expected.is_some()
    }
}

struct Joined<'a> {
    row: RouteRow,
    run: Cow<'a, Run>,
    expectation: Option<Cow<'a, Expectation>>,
}

pub(super) fn build(ledger: &Ledger) -> Result<Table<RouteRow>> {
    let zone = ledger.zone();
    let mut expectations: BTreeMap<&RunKey, Vec<&Entry<Expectation>>> = BTreeMap::new();
    for ((run, _), entry) in &ledger.expectations {
        expectations.entry(run).or_default().push(entry);
    }
    let (mut cases, mut clusters) = (Numbering::new(), Numbering::new());
    let mut joined = Vec::new();
    for (key, entry) in &ledger.runs {
        let (run, run_retracted) = (entry.last_known(), !entry.stands());
        let of_run: Vec<Option<&Entry<Expectation>>> = match expectations.get(key) {
            Some(entries) => entries.iter().copied().map(Some).collect(),
            None if run.plan.is_some() => vec![None],
            None => continue,
        };
        let plan = run.plan.clone().unwrap_or_default().0;
        let is_expected = |skill: &Name| {
            of_run.iter().flatten().filter_map(|entry| entry.current()).any(|live| live.expected == *skill)
        };
        let mut unexpected: Vec<Name> = plan.iter().filter(|skill| !is_expected(skill)).cloned().collect();
        unexpected.sort_unstable();
        unexpected.dedup();
        for expectation_entry in of_run {
            let retracted = run_retracted || expectation_entry.is_some_and(|entry| !entry.stands());
            // A run's result is known as soon as it is recorded, so every later change is disclosed.
            let altered = entry
                .last_altered()
                .or(entry.last_withdrawn())
                .or(expectation_entry.and_then(Entry::last_altered))
                .is_some();
            let facts = Facts {
                evidence: run.labels.evidence.unwrap_or(EvidenceClass::Unstated),
                timing: Timing::Untimed,
                id: tally(joined.len()),
                item: cases.of(&key.case),
                strand: tally(joined.len()),
                made: None,
                flags: Vec::new(),
                cluster: run.labels.cluster.clone().map(|cluster| clusters.of(cluster)),
                day: run.at.map(|at| at.day(zone)),
                due: None,
                start: None,
                horizon: None,
                retracted,
                altered: altered && !retracted,
            };
            let expectation = expectation_entry.map(Entry::last_known);
            let expected = expectation.as_ref().map(|expectation| expectation.expected.clone());
            let row = RouteRow {
                key: key.clone(),
                facts,
                expected,
                plan: plan.clone(),
                unexpected: unexpected.clone(),
                dodged: run_retracted && !ledger.is_replaced(entry),
            };
            joined.push(Joined { row, run: run.clone(), expectation });
        }
    }
    let frame = FrameBuilder::new(&joined)
        .dimension("dataset", |j| Some(&j.row.key.dataset))
        .dimension("system", |j| Some(&j.row.key.system))
        .dimension("case", |j| Some(&j.row.key.case))
        .dimension("trial", |j| Some(&j.row.key.trial))
        .text("status", |j| match j.row.grade(&Measure::Routed(Depth::Anywhere)) {
            Grade::Out(reason) => Some(reason.name()),
            Grade::Hit | Grade::Miss => Some("scored"),
        })
        .dimension("skill", |j| j.row.expected.as_ref())
        .number("place", |j| {
            j.row.plan.iter().position(|skill| Some(skill) == j.row.expected.as_ref()).map(|place| place as f64 + 1.0)
        })
        .text("plan", |j| j.run.plan.as_ref().map(Plan::to_string))
        .text("at", |j| j.run.at.map(|at| at.to_string()))
        .dimension("regime", |j| j.run.labels.regime.as_ref())
        .dimension("evidence", |j| Some(j.row.facts.evidence.name()))
        .dimension("client", |j| j.row.key.audience.client())
        .dimension("audience", |j| Some(j.row.key.audience.to_string()))
        .dimension("cluster", |j| j.run.labels.cluster.as_ref())
        .number("cost", |j| j.run.cost.map(Finite::get))
        .number("latency_ms", |j| j.run.latency_ms.map(Finite::get))
        .last(|_| true)
        .finish(
            |j| [j.expectation.as_ref().map(|expectation| &expectation.dims), Some(&j.run.labels.dims)],
            |j| &j.row.key.dataset,
            |j| j.row.facts.day,
        )?;
    let rows = joined.into_iter().map(|joined| joined.row).collect();
    Ok(Table {
        rows,
        frame,
        rules: BTreeMap::new(),
        skipped: skipped_by_dataset(ledger, |table| table == TableKind::Runs),
    })
}
