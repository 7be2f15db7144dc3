//! A decision as it is listed, and how its requirements have moved since.

use backsight_record::{Authorship, Choice, Decision, RequirementSnapshot};
use serde::Serialize;
use specta::Type;

#[derive(Debug, Clone, Serialize, Type)]
pub struct DecisionLine {
    /// Its batch's id.
    pub id: String,
    pub system: String,
    pub choice: Choice,
    pub recommendation: Choice,
    /// It shipped what the gate held.
    pub against_gate: bool,
    pub authorship: Authorship,
    /// What the gate said.
    pub headline: String,
    pub policy: String,
    pub checkpoint: String,
    pub method_version: u32,
}

impl DecisionLine {
    pub fn briefly(&self) -> String {
        Decision::briefly(&self.system, self.choice, self.recommendation)
    }
}

/// One requirement then and now. A side is null where it was not asked.
#[derive(Debug, Clone, Serialize, Type)]
pub struct RequirementDiff {
    pub name: String,
    pub dataset: Option<String>,
    pub then: Option<RequirementSnapshot>,
    pub now: Option<RequirementSnapshot>,
    pub changed: bool,
}
