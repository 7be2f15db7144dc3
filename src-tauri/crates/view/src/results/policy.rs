//! The gate's result: each requirement, and the recommendation.

use backsight_record::{Choice, Fulfilment, Maturity, Policy, RuleKind, named_enum};
use serde::Serialize;
use specta::Type;

use crate::{DecisionLine, FailureResult, Figure, Filter, GapLine, PolicyQuestions, RequirementDiff};

named_enum! {
    /// What a person can do about a requirement, there and then.
    WayOut {
        DeclareEvidence = "declare_evidence",
        DeclareCutoff = "declare_cutoff",
        AcceptGaps = "accept_gaps",
        AcceptFall = "accept_fall",
        Review = "review",
        /// Answer the two questions, or where a policy governs, amend it.
        WritePolicy = "write_policy",
        StartStudy = "start_study",
    }
}

/// One requirement, in one dataset.
#[derive(Debug, Clone, Serialize, Type)]
pub struct RequirementResult {
    /// "Runs passed is at least 80%"
    pub name: String,
    pub kind: RuleKind,
    pub dataset: Option<String>,
    pub state: Fulfilment,
    /// Only a gate blocks.
    pub maturity: Maturity,
    pub reason: String,
    /// What would meet it.
    pub remedy: Option<String>,
    pub way_out: Option<WayOut>,
    pub figure: Option<Figure>,
    /// What the rows of its figure and its diagnostics are opened under.
    pub filter: Filter,
    /// Where it failed: the checks and cases, or the slices.
    pub diagnostics: Vec<Figure>,
}

impl RequirementResult {
    pub fn blocks(&self) -> bool {
        self.maturity == Maturity::Gate && self.state != Fulfilment::Met
    }
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct ShownResult {
    pub figure: Figure,
    /// What its rows are opened under.
    pub filter: Filter,
}

impl ShownResult {
    /// "Runs passed: 27 of 30, 90.0% (71–97%) · in desk · replay, exploratory"
    pub fn briefly(&self) -> String {
        format!("{} · in {} · {}", self.figure.with_label(), self.figure.dataset, self.figure.class_and_standing())
    }
}

/// What has changed since a decision.
#[derive(Debug, Clone, Serialize, Type)]
pub struct Since {
    pub decision: DecisionLine,
    /// "3 batches were recorded since. The policy was amended."
    pub text: String,
    /// The requirements whose state or figure is not what it was.
    pub changes: Vec<RequirementDiff>,
}

/// Ship or hold, why, and what would change it.
#[derive(Debug, Clone, Serialize, Type)]
pub struct Readiness {
    pub system: String,
    pub recommendation: Choice,
    /// It is held, and nothing has failed.
    pub lacks_evidence: bool,
    /// "Hold desk-2: 2 requirements failed."
    pub headline: String,
    pub detail: String,
    /// With its requirements written out.
    pub policy: Policy,
    /// No policy was registered for it.
    pub is_default: bool,
    /// The shipped version that it is held against.
    pub baseline: Option<String>,
    /// How it does in each of its datasets, whatever the policy asks: its pass rate, or its leading score.
    pub results: Vec<ShownResult>,
    /// The rows that could hide a wrong result.
    pub gaps: Vec<GapLine>,
    /// Present where no policy governs it.
    pub questions: Option<PolicyQuestions>,
    /// The open and reopened ones in its datasets, the serious first.
    pub failures: Vec<FailureResult>,
    /// Those that block first.
    pub requirements: Vec<RequirementResult>,
    /// What would change a hold into a ship, or a ship into a hold.
    pub would_change: Vec<String>,
    /// What was set aside, and why.
    pub notes: Vec<String>,
    /// The last decision on this system, else on any that shares a dataset with it.
    pub since: Option<Since>,
    /// Names the state of the record that this was worked out from.
    pub checkpoint: String,
}
