//! What the Readiness and Studies views are made of, and what a report holds.

use backsight_record::{Authorship, Choice, Policy};
use serde::Serialize;
use specta::Type;

use crate::{
    CardResult, CheckMaturity, DecisionLine, FailureResult, Figure, Ladder, Readiness, Reproduction, RequirementDiff,
    StudyResult, VersionLine,
};

/// A system that can be put to the gate.
#[derive(Debug, Clone, Serialize, Type)]
pub struct Candidate {
    pub system: String,
    pub datasets: Vec<String>,
    /// The registered policy that governs it.
    pub policy: Option<String>,
    /// The last decision on it.
    pub decided: Option<Choice>,
    /// It is the version in use.
    pub shipped: bool,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct PolicyResult {
    pub policy: Policy,
    /// The first registration, then each amendment.
    pub history: Vec<Authorship>,
}

/// Everything about shipping that is not about one system.
#[derive(Debug, Clone, Serialize, Type)]
pub struct Releases {
    /// Those under a policy first, and the latest first.
    pub candidates: Vec<Candidate>,
    /// Oldest first.
    pub versions: Vec<VersionLine>,
    pub policies: Vec<PolicyResult>,
    /// Newest first.
    pub decisions: Vec<DecisionLine>,
}

#[derive(Debug, Clone, Default, Serialize, Type)]
pub struct Studies {
    /// The answer in a sentence.
    pub headline: String,
    /// Newest first.
    pub studies: Vec<StudyResult>,
    pub ladders: Vec<Ladder>,
    pub cards: Vec<CardResult>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct Failures {
    pub headline: String,
    /// Reopened, open and then closed, each with the serious first.
    pub failures: Vec<FailureResult>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct Maturities {
    pub checks: Vec<CheckMaturity>,
}

/// A decision, beside what has been learned since.
#[derive(Debug, Clone, Serialize, Type)]
pub struct DecisionDetail {
    pub decision: DecisionLine,
    pub policy: Policy,
    /// What its snapshot gives today is what it stored.
    pub reproduced: bool,
    pub reproduction: Reproduction,
    /// What has happened since, in a sentence or two.
    pub text: String,
    /// Every requirement as it was stored, beside today's result under the same policy and baseline.
    pub requirements: Vec<RequirementDiff>,
    pub now: Readiness,
}

/// A chart, drawn for a report.
#[derive(Debug, Clone)]
pub struct ReportChart {
    pub title: String,
    pub note: String,
    pub alt: String,
    pub svg: String,
}

/// What one view says of a system in one dataset.
#[derive(Debug, Clone)]
pub struct Section {
    pub title: String,
    pub headline: String,
    pub figures: Vec<Figure>,
    pub report_charts: Vec<ReportChart>,
}

/// All that a report says.
#[derive(Debug, Clone)]
pub struct ReportData {
    pub readiness: Readiness,
    pub store: String,
    /// The evaluation time, written out.
    pub at: String,
    /// The decision that it is the report of, else the last one on its system.
    pub decision: Option<DecisionLine>,
    /// What the reader must know about how the figures stand to that decision.
    pub decision_note: Option<String>,
    pub sections: Vec<Section>,
    pub studies: Studies,
}
