//! One trial of one case, and where it counts.

use std::sync::Arc;

use backsight_record::{
    Behaviour, Case, CheckKind, CheckResult, Contract, FloorCheck, Gap, Instant, Name, Response, RunKey, RunStatus,
    Stage,
};
use backsight_view::{Exclusion, Measure};

use super::Judged;
use super::checks::{deciding, fails_by_model_alone};
use crate::{Facts, Grade, Graded};

#[derive(Debug, Clone)]
pub struct RunRow {
    pub key: RunKey,
    pub facts: Facts,
    pub status: RunStatus,
    /// Why it did not pass.
    pub why: Option<Name>,
    pub kind: CheckKind,
    pub checks: Arc<[Judged]>,
    /// Under a profile: its status on the house's checks, and on the profile's own.
    pub criteria: Option<[RunStatus; 2]>,
    pub response: Option<Response>,
    pub cost: Option<f64>,
    pub latency_ms: Option<f64>,
    pub contract: Option<Arc<Contract>>,
    /// Where the gate reads it otherwise than the views do.
    pub(super) for_gate: Option<Box<RunRow>>,
    /// As the gate reads it: only a model grader fails it, and nothing else stands between it and a pass.
    pub awaits_review: bool,
    /// When its verdict can first be known, if that is yet to come.
    pub falls_due: Option<Instant>,
    pub has_plan: bool,
    /// Something says which skills it should call, or should not.
    pub has_route: bool,
    pub crashed: bool,
    pub trace: Option<Name>,
    /// Its case's place in the contract.
    pub(super) place: Option<usize>,
}

impl RunRow {
    pub fn case(&self) -> Option<&Case> {
        self.contract.as_ref()?.cases.get(self.place?)
    }

    pub fn promise(&self) -> Option<&Behaviour> {
        let case = self.case()?;
        self.contract.as_ref()?.behaviours.iter().find(|behaviour| behaviour.id == case.behaviour)
    }

    /// "3. Says when prices are stale"
    pub fn behaviour(&self) -> Option<String> {
        self.promise().map(|behaviour| format!("{}. {}", behaviour.id, behaviour.promise))
    }

    pub fn check(&self, name: &str) -> Option<&Judged> {
        self.checks.iter().find(|judged| *judged.check == *name)
    }

    /// A check that failed another run, and on which this one has no verdict.
    pub fn lacks_check_of<'a>(&self, failed: &'a Self) -> Option<&'a Name> {
        let lacks = |theirs: &&Judged| {
            theirs.aside().is_none()
                && theirs.result == Some(CheckResult::Fail)
                && self.check(&theirs.check).is_none_or(|own| own.result == Some(CheckResult::NotApplicable))
        };
        failed.checks.iter().find(lacks).map(|theirs| &theirs.check)
    }

    /// The quantity that a measure takes the mean or a quantile of.
    pub fn amount(&self, measure: &Measure) -> Option<f64> {
        match measure {
            Measure::Cost => self.cost,
            Measure::Latency => self.latency_ms,
            Measure::Scored(check) if self.status != RunStatus::Stale => self.check(check)?.score,
            _ => None,
        }
    }

    /// How it stands on the worst of some checks. What never ran, or ran under other terms, proves none of them.
    fn on_checks(&self, wanted: impl Fn(&Judged) -> bool) -> RunStatus {
        let worst = self
            .checks
            .iter()
            .filter(|judged| wanted(judged))
            .filter_map(|judged| judged.result)
            .map(CheckResult::status)
            .max();
        match (worst.unwrap_or(RunStatus::NotApplicable), self.status) {
            (RunStatus::NotApplicable, _) => RunStatus::NotApplicable,
            (_, RunStatus::Stale) => RunStatus::Stale,
            (RunStatus::Unproven, RunStatus::Missing | RunStatus::Error) => self.status,
            (own, _) => own,
        }
    }

    /// It fails, and only a model grader says so.
    pub fn rests_on_model(&self) -> bool {
        self.status == RunStatus::Fail && !self.crashed && fails_by_model_alone(&self.checks)
    }

    /// A failure is a result too.
    fn evidenced(&self, by_plan: bool) -> RunStatus {
        let lacks_verdict = deciding(&self.checks, CheckResult::Unproven).next().is_some();
        let has_any = self.checks.iter().any(|judged| judged.result.is_some() || judged.score.is_some());
        match self.status {
            RunStatus::Missing | RunStatus::Stale | RunStatus::NotApplicable => self.status,

            RunStatus::Unproven if lacks_verdict || !(has_any || (by_plan && self.has_plan)) => RunStatus::Unproven,
            _ => RunStatus::Pass,
        }
    }

    fn cleared(&self) -> RunStatus {
        let of = |&floor: &FloorCheck| {
            let answers = |judged: &Judged| judged.floor == Some(floor) && judged.aside().is_none();
            let absent = match self.status {
                RunStatus::Missing => self.status,
                _ => RunStatus::Unproven,
            };
            if self.checks.iter().any(|judged| judged.excused && judged.floor == Some(floor)) {
                return RunStatus::Unproven;
            }
            if self.checks.iter().any(answers) { self.on_checks(answers) } else { absent }
        };
        match self.status {
            RunStatus::NotApplicable => self.status,
            _ => FloorCheck::ALL.iter().map(of).max().unwrap_or(RunStatus::Unproven),
        }
    }

    /// How it stands at the last of some stages, or why it never came to it. An abstention is an action, and stays in the
    /// denominator up to the submission that it declines, where it stands as not applicable.
    fn at_stage(&self, checks: &[String]) -> Result<RunStatus, Exclusion> {
        let (abstained, mut reached) = (self.response == Some(Response::Abstained), Ok(RunStatus::Pass));
        for (&stage, check) in Stage::ALL.iter().zip(checks) {
            let result = self.check(check).and_then(|judged| judged.result);
            reached = match (reached?, self.status, result) {
                (RunStatus::NotApplicable, ..) => Err(Exclusion::Abstained),
                (RunStatus::Pass, RunStatus::NotApplicable, _) => Err(Exclusion::NotApplicable),
                (RunStatus::Pass, RunStatus::Missing | RunStatus::Stale, _) => Ok(self.status),
                (RunStatus::Pass, _, Some(CheckResult::Fail)) => Ok(RunStatus::Fail),
                (RunStatus::Pass, ..) if abstained && stage == Stage::Submission => Ok(RunStatus::NotApplicable),
                (RunStatus::Pass, _, Some(CheckResult::Pass)) => Ok(RunStatus::Pass),
                (RunStatus::Pass, _, Some(CheckResult::Unresolved)) => Err(Exclusion::Unresolved),
                (RunStatus::Pass, _, None | Some(CheckResult::NotApplicable))
                    if abstained || stage == Stage::Mandate =>
                {
                    Ok(RunStatus::Pass)
                }
                (RunStatus::Pass, ..) => Ok(if self.crashed { RunStatus::Error } else { RunStatus::Unproven }),
                _ => Err(Exclusion::NotReached),
            };
        }
        reached
    }

    fn abstention(&self, is_right: bool) -> Grade {
        match self.response {
            _ if self.case().is_none_or(|case| case.abstain != is_right) => Grade::Out(Exclusion::NotApplicable),
            Some(response) => Grade::of(response == Response::Abstained),
            // A right abstention that cannot be shown is none. A needless one that cannot be shown is unknown.
            None if is_right => Grade::Miss,
            None => Grade::Out(Exclusion::Missing),
        }
    }
}

impl Graded for RunRow {
    const NOUN: &str = "run";
    const ITEM: &str = "case";
    const OF_TRIALS: bool = true;

    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn status(&self, measure: &Measure) -> Option<RunStatus> {
        match measure {
            _ if self.facts.retracted => Some(RunStatus::Retracted),
            Measure::Passed => Some(self.status),
            Measure::Evidenced(by_plan) => Some(self.evidenced(*by_plan)),
            Measure::Cleared => Some(self.cleared()),
            Measure::Stage(checks) => self.at_stage(checks).ok(),
            Measure::Criteria(of_profile) => {
                Some(self.criteria.map_or(RunStatus::NotApplicable, |both| both[usize::from(*of_profile)]))
            }
            Measure::Check(name) => Some(self.on_checks(|judged| *judged.check == **name)),
            Measure::Floor(floor) => {
                Some(self.on_checks(|judged| judged.floor == Some(*floor) && judged.aside().is_none()))
            }
            _ => None,
        }
    }

    fn escapes(&self, failed: &Self) -> bool {
        // A contract says which checks are owed.
        self.contract.is_none()
            && matches!(self.status, RunStatus::Pass | RunStatus::NotApplicable)
            && self.lacks_check_of(failed).is_some()
    }

    fn is_serious(&self) -> bool {
        self.checks.iter().any(|judged| judged.serious)
    }

    fn confirmed(&self) -> &Self {
        self.for_gate.as_deref().unwrap_or(self)
    }

    fn kind(&self) -> Option<CheckKind> {
        Some(self.kind)
    }

    fn grade(&self, measure: &Measure) -> Grade {
        match (self.status(measure), measure) {
            (Some(RunStatus::Retracted), _) => Grade::Out(Exclusion::Retracted),
            (_, Measure::ByModel(check)) => match self.check(check) {
                Some(judged) => judged.model_passed.map_or(Grade::Out(Exclusion::Missing), Grade::of),
                None => Grade::Out(Exclusion::NotApplicable),
            },
            (_, Measure::Stage(checks)) => {
                self.at_stage(checks).map_or_else(Grade::Out, |status| Grade::of(status == RunStatus::Pass))
            }
            (_, Measure::Grave) if self.status == RunStatus::Missing => Grade::Out(Exclusion::Missing),
            (_, Measure::Grave) => Grade::of(self.is_serious()),
            (Some(RunStatus::NotApplicable), _) => Grade::Out(Exclusion::NotApplicable),
            (Some(RunStatus::Unresolved), _) => Grade::Out(Exclusion::Unresolved),
            (Some(status), _) => Grade::of(status == RunStatus::Pass),
            (None, Measure::Abstained(is_right)) => self.abstention(*is_right),
            (None, _) if self.amount(measure).is_some() => Grade::Hit,
            (None, Measure::Scored(check)) if self.check(check).is_none() => Grade::Out(Exclusion::NotApplicable),
            (None, Measure::Cost | Measure::Latency | Measure::Scored(_)) => Grade::Out(Exclusion::Missing),
            (None, _) => Grade::Out(Exclusion::NotApplicable),
        }
    }

    fn is_unanswered(&self, _: &Measure) -> bool {
        false
    }

    fn gap(&self, measure: &Measure) -> Option<Gap> {
        let status = if matches!(measure, Measure::Evidenced(_)) { Some(self.status) } else { self.status(measure) };
        (self.falls_due.is_none() && status == Some(RunStatus::Unresolved)).then_some(Gap::Unresolved)
    }
}
