//! What a person decided, with all that is needed to see again what they saw.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Authored, Fulfilment, Policy, Refusal, check_name, check_text};
use crate::{Instant, Maturity, named_enum};

/// Rises whenever the same record could give another figure or recommendation.
pub const METHOD_VERSION: u32 = 2;

named_enum! {
    Choice {
        Ship = "ship",
        Hold = "hold",
    }
}

/// A decision, as a person gives it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(default, deny_unknown_fields)]
pub struct DecisionRequest {
    pub system: String,
    pub choice: Choice,
    pub reason: String,
    /// By default, the one that governs the system.
    pub policy: Option<String>,
    /// By default, the shipped version.
    pub baseline: Option<String>,
    /// The checkpoint of what they were shown. If the record has moved on from it, nothing is decided.
    pub checkpoint: Option<String>,
}

impl Default for DecisionRequest {
    fn default() -> Self {
        Self {
            system: String::new(),
            choice: Choice::Hold,
            reason: String::new(),
            policy: None,
            baseline: None,
            checkpoint: None,
        }
    }
}

impl Authored for DecisionRequest {
    const NOUN: &str = "decision";
    const REQUIRED: &[&str] = &["system", "choice", "reason"];

    fn id(&self) -> &str {
        &self.system
    }

    fn check(&self) -> Result<(), Refusal> {
        check_name("system", &self.system)?;
        check_text("reason", &self.reason)
    }
}

/// The last segment of one audience's chain, when a decision was made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SeenHead {
    pub audience: String,
    pub sequence: i64,
    pub link: String,
}

/// A requirement as it stood, in words.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[schemars(rename = "Kept")]
pub struct RequirementSnapshot {
    pub name: String,
    pub dataset: Option<String>,
    pub state: Fulfilment,
    pub maturity: Maturity,
    pub reason: String,
}

/// A person's choice to ship or hold, with what the gate said on that snapshot. It is always the house's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Decision {
    pub system: String,
    pub choice: Choice,
    pub reason: String,
    pub recommendation: Choice,
    pub headline: String,
    pub policy: Policy,
    /// Whether that policy was registered, or the default.
    pub is_default: bool,
    pub baseline: Option<String>,
    pub datasets: Vec<String>,
    /// The snapshot: the heads, and the evaluation time.
    pub heads: Vec<SeenHead>,
    pub evaluated_at: Instant,
    pub checkpoint: String,
    pub method_version: u32,
    pub requirements: Vec<RequirementSnapshot>,
    /// The JSON of the requirements' figures, kept as it was so that no later method can change it.
    pub figures: Vec<serde_json::Value>,
}

impl Decision {
    /// "Shipped desk-2 against the gate."
    pub fn briefly(system: &str, choice: Choice, recommendation: Choice) -> String {
        match (choice, recommendation) {
            (Choice::Ship, Choice::Ship) => format!("Shipped {system}, as the gate recommended."),
            (Choice::Ship, Choice::Hold) => format!("Shipped {system} against the gate. That is marked for good."),
            (Choice::Hold, Choice::Hold) => format!("Held {system}, as the gate recommended."),
            (Choice::Hold, Choice::Ship) => format!("Held {system}, though the gate would ship it."),
        }
    }
}
