//! Everything that happened in a run. Traces are large, so they have segments of their own, read when a run is opened.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Audience, Finite, Name, Plan, named_enum};

named_enum! {
    StepKind {
        System = "system",
        User = "user",
        Assistant = "assistant",
        Tool = "tool",
        /// Anything else that the source recorded, such as a test's output.
        Note = "note",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
pub struct Step {
    pub kind: StepKind,
    /// The tool, or what a note is.
    pub name: Option<String>,
    /// A tool's, mostly as JSON.
    pub arguments: Option<String>,
    /// What was said, or what the tool returned.
    pub text: Option<String>,
    pub error: Option<String>,
    pub at: Option<String>,
    pub duration_ms: Option<Finite>,
}

impl Step {
    pub fn new(kind: StepKind, name: Option<String>, text: Option<String>) -> Self {
        Self { kind, name, arguments: None, text, error: None, at: None, duration_ms: None }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
pub struct Citation {
    pub document: String,
    pub revision: Option<String>,
    /// The words in it that are said to support the claim.
    pub quote: Option<String>,
    pub claim: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
pub struct Transcript {
    pub steps: Vec<Step>,
    pub answer: Option<String>,
    /// A structured result, as JSON.
    pub output: Option<String>,
    pub citations: Vec<Citation>,
}

impl Transcript {
    pub fn calls(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.kind == StepKind::Tool)
    }

    /// The tools that it called, in order.
    pub fn plan(&self) -> Plan {
        Plan(self.calls().filter_map(|step| step.name.as_deref()).map(Name::from).collect())
    }
}

/// A run's transcript. It has segments of its own, so that figures are made without reading any.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Trace {
    pub audience: Audience,
    /// The SHA-256 of the transcript's JSON as it was first written.
    pub id: Name,
    pub transcript: Transcript,
}

/// Which traces a segment holds, so that opening a run reads one segment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TraceIndex {
    pub audience: Audience,
    pub sequence: i64,
    pub traces: Vec<Name>,
}
