//! What a tool, skill, agent, harness or workflow promises, and the cases that test each promise.

use serde::{Deserialize, Serialize};

use crate::{Audience, Changes, CheckKind, Finite, FloorCheck, Name, Revisable, named_enum};

named_enum! {
    Component {
        Tool = "tool",
        Skill = "skill",
        Agent = "agent",
        Harness = "harness",
        Workflow = "workflow",
    }
}

named_enum! {
    Layer {
        Tool = "tool",
        SingleRequest = "single_request",
        Conversation = "conversation",
    }
}

named_enum! {
    Split {
        Development = "development",
        HeldOut = "held_out",
    }
}

named_enum! {
    Origin {
        Generated = "generated",
        RealQuestion = "real_question",
        PastFailure = "past_failure",
        BuiltToMislead = "built_to_mislead",
    }
}

named_enum! {
    /// How far a check is trusted. Only a gate decides a run.
    Maturity {
        Gate = "gate",
        Diagnostic = "diagnostic",
        Experimental = "experimental",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SignOff {
    pub by: String,
    pub on: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Behaviour {
    /// Its number, such as `3` or `3.1`.
    pub id: Name,
    pub promise: String,
    pub edge_cases: Vec<String>,
    /// A request that looks alike, and must not trigger it.
    pub near_miss: Option<String>,
    pub signed_off: Option<SignOff>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub id: Name,
    pub behaviour: Name,
    pub layer: Layer,
    pub phases: Vec<Name>,
    pub split: Split,
    pub origin: Option<Origin>,
    /// The version of the configuration that it assumes.
    pub configuration: Option<Name>,
    pub trials: u32,
    /// It tests its behaviour's near miss.
    pub near_miss: bool,
    /// Which of its behaviour's edge cases it tests.
    pub edge_case: Option<String>,
    pub request: Option<String>,
    pub follow_ups: Vec<String>,
    /// Skills that must fire, and skills that must not.
    pub expected: Vec<Name>,
    pub forbidden: Vec<Name>,
    /// There is no answer to be had, so abstaining is right.
    pub abstain: bool,
}

/// What a contract says about a check. A run that it applies to and has no verdict on is unproven.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub id: Name,
    pub kind: Option<CheckKind>,
    pub maturity: Maturity,
    /// The floor check that it answers for.
    pub floor: Option<FloorCheck>,
    pub serious: bool,
    /// The score that passes, where a verdict has only a score.
    pub pass_at: Option<Finite>,
    pub lower_is_better: bool,
    /// With neither, it applies to every case.
    pub behaviours: Vec<Name>,
    pub cases: Vec<Name>,
}

impl Check {
    pub fn applies_to(&self, case: &str, behaviour: Option<&Name>) -> bool {
        (self.behaviours.is_empty() && self.cases.is_empty())
            || self.cases.iter().any(|own| **own == *case)
            || behaviour.is_some_and(|behaviour| self.behaviours.contains(behaviour))
    }
}

/// Each revision replaces the last whole.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Contract {
    pub audience: Audience,
    /// The dataset whose runs it governs.
    pub dataset: Name,
    pub version: Option<Name>,
    pub title: Option<String>,
    pub component: Option<Component>,
    /// Every run must clear the nine checks.
    pub floor: bool,
    pub behaviours: Vec<Behaviour>,
    pub cases: Vec<Case>,
    pub checks: Vec<Check>,
}

impl Revisable for Contract {
    type Key = (Audience, Name);

    fn key(&self) -> Self::Key {
        (self.audience.clone(), self.dataset.clone())
    }

    fn blank(&self) -> Self {
        Self { audience: self.audience.clone(), dataset: self.dataset.clone(), ..Self::default() }
    }

    /// A new version is no conflict. Other words under the same version are.
    fn absorb(&mut self, later: &Self) -> Changes {
        let mut changes = Changes::default();
        let version = later.version.as_deref().unwrap_or_default();
        if self.version != later.version {
            changes.note("version", None, &version);
        } else if self != later {
            changes.note("version", Some(format!("a new version, or the text of {version}")), &version);
        }
        *self = later.clone();
        changes
    }
}
