//! Answers whose right verdict is known, to test a check or a grader with.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Audience, Changes, CheckResult, Giver, Name, Revisable, Run, Settings, Transcript, named_enum};

named_enum! {
    ControlKind {
        KnownGood = "known_good",
        KnownBad = "known_bad",
        BuiltToFool = "built_to_fool",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Control {
    pub id: Name,
    pub check: Name,
    pub kind: ControlKind,
    /// The right verdict.
    pub should: CheckResult,
    /// The case that it answers, if it is one of the contract's.
    pub case: Option<Name>,
    /// Settings for the check, over its own and the case's.
    pub with: Settings,
    pub run: Run,
    pub transcript: Transcript,
    pub of_profile: bool,
}

/// What one version of a grader said about one control. Its key is its audience, dataset, check, judge
/// and control.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Controlled {
    pub audience: Audience,
    pub dataset: Name,
    pub check: Name,
    #[serde(flatten)]
    pub giver: Giver,
    pub control: Name,
    /// A hash of the control, so that a result does not outlive a change to it.
    pub digest: Name,
    pub verdict: Option<CheckResult>,
    pub reason: Option<Name>,
}

impl Revisable for Controlled {
    type Key = (Audience, Name, Name, Giver, Name);

    fn key(&self) -> Self::Key {
        (self.audience.clone(), self.dataset.clone(), self.check.clone(), self.giver.clone(), self.control.clone())
    }

    fn blank(&self) -> Self {
        Self { verdict: None, reason: None, ..self.clone() }
    }

    fn absorb(&mut self, later: &Self) -> Changes {
        let mut changes = Changes::default();
        changes.field("verdict", &mut self.verdict, &later.verdict);
        *self = later.clone();
        changes
    }
}

impl Control {
    pub fn digest(&self) -> Name {
        crate::digest(self)
    }
}
