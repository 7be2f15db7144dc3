//! A row for each skill that a run was to call or not to call, and one for each plan of which nothing was expected.

use std::collections::HashSet;

use backsight_record::words::to_u32;
use backsight_record::{Dims, Expectation, Name, Plan, Result, RevisionHistory, RunKey, RunStatus};
use backsight_view::{Depth, Exclusion, Measure};
use polars::prelude::DataFrame;

use super::columns::described;
use super::join::Joined;
use crate::frame::{FrameBuilder, Layout, RowId};
use crate::interner::Numbering;
use crate::{Facts, Grade, Graded};

#[derive(Debug, Clone)]
pub struct RouteRow {
    pub key: RunKey,
    pub facts: Facts,
    pub expected: Option<Name>,
    /// A near miss: the skill that must not fire.
    pub forbidden: Option<Name>,
    /// Its run's row.
    pub run: RowId,
    /// Why its run says nothing of what the system would have called.
    pub(super) unknown: Option<RunStatus>,
    /// Empty too where none was recorded, which stays in `n` as a miss.
    pub plan: Vec<Name>,
    /// The skills in the plan that the run did not expect, each once.
    pub unexpected: Vec<Name>,
    /// The whole run was retracted, and not imported again.
    pub is_withdrawn: bool,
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
    const OF_TRIALS: bool = true;

    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn status(&self, measure: &Measure) -> Option<RunStatus> {
        let status = self.unknown?;
        if self.grade(measure) == Grade::Miss { Some(status) } else { None }
    }

    fn grade(&self, measure: &Measure) -> Grade {
        match (measure, &self.expected) {
            _ if self.facts.retracted => Grade::Out(Exclusion::Retracted),
            (Measure::Quiet, _) => self.forbidden.as_ref().map_or(Grade::Out(Exclusion::NotApplicable), |skill| {
                Grade::of(self.unknown.is_none() && !self.plan.contains(skill))
            }),
            (Measure::Routed(depth), Some(expected)) => Grade::of(self.places(*depth).contains(expected)),
            (Measure::StandIn(skill), Some(_)) => Grade::of(self.unexpected.iter().any(|other| **other == **skill)),
            _ => Grade::Out(Exclusion::NotApplicable),
        }
    }

    fn is_unanswered(&self, _: &Measure) -> bool {
        self.is_withdrawn && self.expected.is_some()
    }
}

pub(super) struct Route<'a> {
    pub row: RouteRow,
    of: &'a Joined,
    dims: Dims,
}

/// A skill that was to fire, or not to.
#[derive(Clone, Default)]
pub(super) struct Wanted {
    skill: Option<Name>,
    forbidden: bool,
    dims: Dims,
    retracted: bool,
    altered: bool,
}

impl Wanted {
    pub fn recorded(entry: &RevisionHistory<Expectation>) -> Self {
        let expectation = entry.last_known().into_owned();
        Self {
            skill: Some(expectation.expected),
            forbidden: expectation.forbidden,
            dims: expectation.dims,
            retracted: !entry.stands(),
            altered: entry.last_altered().is_some(),
        }
    }
}

/// What the run's own rows expected, and then what its contract adds.
fn wanted(Joined { row, run, expectations, .. }: &Joined, shows_calls: bool) -> Vec<Wanted> {
    let mut wanted = expectations.clone();
    if shows_calls && let Some(case) = row.case() {
        for (skills, forbidden) in [(&case.expected, false), (&case.forbidden, true)] {
            for skill in skills {
                if !wanted
                    .iter()
                    .any(|own| own.skill.as_ref() == Some(skill) && (!own.retracted || row.facts.retracted))
                {
                    wanted.push(Wanted { skill: Some(skill.clone()), forbidden, ..Wanted::default() });
                }
            }
        }
    }
    if wanted.is_empty() && run.plan.is_some() {
        wanted.push(Wanted::default());
    }
    wanted
}

pub(super) fn of_runs(runs: &[Joined]) -> Vec<Route<'_>> {
    let (mut routes, mut strands) = (Vec::new(), Numbering::new());
    // A system whose runs record no tool calls says nothing of routing.
    let with_calls: HashSet<_> =
        runs.iter().filter(|of| of.run.plan.is_some()).map(|of| (&of.row.key.dataset, &of.row.key.system)).collect();
    for of in runs.iter().filter(|of| !of.is_copy) {
        let (run, wanted) = (&of.row, wanted(of, with_calls.contains(&(&of.row.key.dataset, &of.row.key.system))));
        let plan = of.run.plan.clone().unwrap_or_default().0;
        let is_expected = |skill: &Name| {
            wanted.iter().any(|own| !own.retracted && !own.forbidden && own.skill.as_ref() == Some(skill))
        };
        let mut unexpected: Vec<Name> = plan.iter().filter(|skill| !is_expected(skill)).cloned().collect();
        unexpected.sort_unstable();
        unexpected.dedup();
        let unknown = match run.status {
            RunStatus::Missing | RunStatus::Error => run.status,
            _ => RunStatus::Unproven,
        };
        for wanted in wanted {
            let retracted = run.facts.retracted || wanted.retracted;
            let strand = strands.of((run.facts.item, wanted.skill.clone()));
            let mut facts = Facts { id: to_u32(routes.len()), strand, ..run.facts.clone() };
            facts.retracted = retracted;
            facts.altered = (of.is_altered || wanted.altered) && !retracted;
            let (expected, forbidden) = if wanted.forbidden { (None, wanted.skill) } else { (wanted.skill, None) };
            let row = RouteRow {
                key: run.key.clone(),
                facts,
                expected,
                forbidden,
                run: run.facts.id,
                unknown: of.run.plan.is_none().then_some(unknown),
                plan: plan.clone(),
                unexpected: unexpected.clone(),
                is_withdrawn: of.is_withdrawn,
            };
            routes.push(Route { row, of, dims: wanted.dims });
        }
    }

    routes
}

pub(super) fn columns(routes: &[Route]) -> Result<(DataFrame, Layout)> {
    let skill = |route: &'_ Route| route.row.expected.clone().or(route.row.forbidden.clone());
    let frame = FrameBuilder::new(routes)
        .dimension("dataset", |j| Some(&j.row.key.dataset))
        .dimension("system", |j| Some(&j.row.key.system))
        .dimension("case", |j| Some(&j.row.key.case))
        .dimension("trial", |j| Some(&j.row.key.trial))
        .text("status", |j| match j.row.grade(&Measure::Routed(Depth::Anywhere)) {
            Grade::Out(Exclusion::NotApplicable) if j.row.forbidden.is_some() => Some("must not fire"),
            Grade::Out(reason) => Some(reason.name()),
            Grade::Miss if j.row.unknown == Some(RunStatus::Missing) => Some("missing"),
            Grade::Hit => Some("called"),
            Grade::Miss => Some("not called"),
        })
        .dimension("skill", skill)
        .number("place", |j| {
            skill(j)
                .and_then(|skill| j.row.plan.iter().position(|called| *called == skill))
                .map(|place| place as f64 + 1.0)
        })
        .text("plan", |j| j.of.run.plan.as_ref().map(Plan::to_string));
    described(frame, |j| j.of).finish(|j| [Some(&j.dims), Some(&j.of.dims)], |j| j.row.facts.day)
}
