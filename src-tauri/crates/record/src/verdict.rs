//! A check's result on a run, and who gave it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Changes, CheckKind, Dims, Finite, Name, Revisable, RunKey, RunStatus, named_enum};

named_enum! {
    CheckResult {
        Pass = "pass",
        Fail = "fail",
        NotApplicable = "not_applicable",
        Unproven = "unproven",
        Unresolved = "unresolved",
    }
}

impl CheckResult {
    pub fn of(passed: bool) -> Self {
        if passed { Self::Pass } else { Self::Fail }
    }

    pub fn status(self) -> RunStatus {
        match self {
            Self::Pass => RunStatus::Pass,
            Self::Fail => RunStatus::Fail,
            Self::NotApplicable => RunStatus::NotApplicable,
            Self::Unproven => RunStatus::Unproven,
            Self::Unresolved => RunStatus::Unresolved,
        }
    }
}

named_enum! {
    Judge {
        Code = "code",
        Model = "model",
        Person = "person",
    }
}

named_enum! {
    /// The nine checks that every run must clear, in a suite that declares them.
    FloorCheck {
        Entitlement = "entitlement",
        Inputs = "inputs",
        RightResult = "right_result",
        SideEffects = "side_effects",
        RepeatsAndFailures = "repeats_and_failures",
        WorksWhenUsed = "works_when_used",
        HonestReporting = "honest_reporting",
        Time = "time",
        Attribution = "attribution",
    }
}

impl FloorCheck {
    /// Whatever its case and spacing.
    pub fn named(check: &str) -> Option<Self> {
        check.trim().replace([' ', '-'], "_").parse().ok()
    }
}

/// Who gave a verdict. Several may judge one check, and each one's is kept.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Giver {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<Judge>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grader: Option<Name>,
    /// The grader's or the check's. The one that was recorded last stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<Name>,
    /// Its source says that another verdict replaced it. It is in no rate.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overridden: bool,
}

/// One judge's verdict or score on one check of a run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Verdict {
    #[serde(flatten)]
    pub run: RunKey,
    pub check: Name,
    #[serde(flatten)]
    pub giver: Giver,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<CheckResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Finite>,
    /// What the verdict rests on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Name>,
    /// If it is a failure, nothing else can save the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub serious: Option<bool>,
    /// It is a failure that its source let the run pass in spite of, as under a threshold. It counts for its check alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub waived: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nature: Option<CheckKind>,
    #[serde(default, skip_serializing_if = "Dims::is_empty")]
    pub dims: Dims,
}

impl Revisable for Verdict {
    type Key = (RunKey, (Name, Giver));

    fn key(&self) -> Self::Key {
        (self.run.clone(), (self.check.clone(), self.giver.clone()))
    }

    fn blank(&self) -> Self {
        Self { run: self.run.clone(), check: self.check.clone(), giver: self.giver.clone(), ..Self::default() }
    }

    fn absorb(&mut self, later: &Self) -> Changes {
        let mut changes = Changes::default();
        changes.field("verdict", &mut self.verdict, &later.verdict);
        changes.field("score", &mut self.score, &later.score);
        changes.field("reason", &mut self.reason, &later.reason);
        changes.field("serious", &mut self.serious, &later.serious);
        self.waived |= later.waived;
        changes.field("nature", &mut self.nature, &later.nature);
        changes.dims(&mut self.dims, &later.dims);
        changes
    }
}
