//! Trials of cases: what was planned, what the agent did, and what was expected of it.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Audience, Changes, Dims, Finite, Labels, Moment, Name, Revisable, named_enum};

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct RunKey {
    pub audience: Audience,
    pub dataset: Name,
    pub system: Name,
    pub case: Name,
    pub trial: Name,
    /// The sitting in which it was run, where a log names one, so that a suite run twice gives twice the trials.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<Name>,
}

impl RunKey {
    /// The round, less what follows a `#`. That sets a crashed attempt apart from its retry.
    pub fn sitting(&self) -> Option<&str> {
        self.round.as_deref()?.split('#').next()
    }
}

impl fmt::Display for RunKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "case {}, trial {}", self.case, self.trial)
    }
}

named_enum! {
    /// What a result is a claim about. Results of different kinds are never pooled.
    CheckKind {
        /// Software that gives the same result every time.
        Deterministic = "deterministic",
        /// What a model chose to do.
        ModelDependent = "model_dependent",
        /// How an answer reads.
        Presentation = "presentation",
    }
}

impl CheckKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Deterministic => "Deterministic",
            Self::ModelDependent => "Model-dependent",
            Self::Presentation => "Presentation",
        }
    }
}

named_enum! {
    /// Known only where the source can tell an abstention from an answer.
    Response {
        Answered = "answered",
        Abstained = "abstained",
        NoOutput = "no_output",
    }
}

named_enum! {
    /// How a run stands, from the least telling to the worst. A case stands as its worst run does.
    RunStatus {
        Retracted = "retracted",
        NotApplicable = "not_applicable",
        Pass = "pass",
        Unresolved = "unresolved",
        /// Run under another configuration than its case assumes.
        Stale = "stale",
        /// Planned, and absent.
        Missing = "missing",
        Unproven = "unproven",
        /// It crashed or timed out.
        Error = "error",
        Fail = "fail",
    }
}

impl RunStatus {
    /// It failed a check, or crashed.
    pub fn has_failed(self) -> bool {
        matches!(self, Self::Fail | Self::Error)
    }

    /// It is no pass, yet says nothing of what the system would have done.
    pub fn is_unknown(self) -> bool {
        matches!(self, Self::Stale | Self::Missing | Self::Unproven)
    }
}

/// A decision not to answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
pub struct Abstention {
    pub reason: String,
    /// What it saw when it decided.
    #[serde(default)]
    pub state: Option<String>,
    /// What the policy said.
    #[serde(default)]
    pub policy: Option<String>,
}

impl fmt::Display for Abstention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)?;
        for part in [&self.state, &self.policy].into_iter().flatten() {
            write!(f, "; {part}")?;
        }
        Ok(())
    }
}

/// Skills in the order that they were called. A repeated call takes up a place.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Plan(pub Vec<Name>);

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("; "))
    }
}

/// One trial of a case by a system.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Run {
    #[serde(flatten)]
    pub key: RunKey,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Moment>,
    /// When its verdict can first be known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due_at: Option<Moment>,
    /// Empty where the agent called nothing; absent where no plan was recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Finite>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<Finite>,
    /// Why it did not finish.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub response: Option<Response>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub abstention: Option<Box<Abstention>>,
    /// The version of the configuration that it ran under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub configuration: Option<Name>,
    /// Each component's version: model, tools, policy and so on.
    #[serde(default, skip_serializing_if = "Dims::is_empty")]
    pub versions: Dims,
    /// Where its source says so. Otherwise its case's layer decides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nature: Option<CheckKind>,
    /// The id of its trace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Name>,
    /// Its response came from a cache, so it is a trial only where no other is.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cached: bool,
    /// What its source gives reason to say beside any figure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caveats: Vec<Name>,
    #[serde(flatten)]
    pub labels: Labels,
}

impl Revisable for Run {
    type Key = RunKey;

    fn key(&self) -> RunKey {
        self.key.clone()
    }

    fn blank(&self) -> Self {
        Self { key: self.key(), ..Self::default() }
    }

    fn absorb(&mut self, later: &Self) -> Changes {
        let mut changes = Changes::default();
        // An empty plan comes from a blank cell, so it neither erases a plan nor conflicts with one.
        let empty = Some(Plan::default());
        if self.plan == empty && later.plan.is_some() && later.plan != empty {
            self.plan = None;
        }
        if self.plan.is_none() || later.plan != empty {
            changes.field("plan", &mut self.plan, &later.plan);
        }
        changes.field("error", &mut self.error, &later.error);
        changes.field("response", &mut self.response, &later.response);
        changes.field("abstention", &mut self.abstention, &later.abstention);
        changes.answer = !changes.fields.is_empty();
        changes.field("configuration", &mut self.configuration, &later.configuration);
        changes.dims(&mut self.versions, &later.versions);
        changes.field("nature", &mut self.nature, &later.nature);
        changes.field("trace", &mut self.trace, &later.trace);
        self.cached |= later.cached;
        // They describe a file, which may have grown since, so they never conflict.
        if !later.caveats.is_empty() {
            self.caveats.clone_from(&later.caveats);
        }
        changes.field("at", &mut self.at, &later.at);
        changes.field("due_at", &mut self.due_at, &later.due_at);
        changes.field("cost", &mut self.cost, &later.cost);
        changes.field("latency_ms", &mut self.latency_ms, &later.latency_ms);
        self.labels.absorb(&later.labels, &mut changes);
        changes
    }
}

/// A run that was meant to happen. Until it has, it is missing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Planned {
    #[serde(flatten)]
    pub key: RunKey,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Moment>,
    #[serde(flatten)]
    pub labels: Labels,
}

impl Revisable for Planned {
    type Key = RunKey;

    fn key(&self) -> RunKey {
        self.key.clone()
    }

    fn blank(&self) -> Self {
        Self { key: self.key(), ..Self::default() }
    }

    fn absorb(&mut self, later: &Self) -> Changes {
        let mut changes = Changes::default();
        self.at = self.at.or(later.at);
        self.labels.absorb(&later.labels, &mut changes);
        changes
    }
}

/// A skill that a run should have called, or should not have.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Expectation {
    #[serde(flatten)]
    pub run: RunKey,
    pub expected: Name,
    /// A near miss: the skill must not fire.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forbidden: bool,
    #[serde(default, skip_serializing_if = "Dims::is_empty")]
    pub dims: Dims,
}

impl Revisable for Expectation {
    type Key = (RunKey, Name);

    fn key(&self) -> Self::Key {
        (self.run.clone(), self.expected.clone())
    }

    fn blank(&self) -> Self {
        Self { dims: Dims::new(), ..self.clone() }
    }

    fn absorb(&mut self, later: &Self) -> Changes {
        let mut changes = Changes::default();
        if self.forbidden != later.forbidden {
            let word = |forbidden: bool| if forbidden { "forbidden" } else { "expected" };
            changes.note(&self.expected, Some(word(self.forbidden).to_owned()), &word(later.forbidden));
            self.forbidden = later.forbidden;
        }
        changes.dims(&mut self.dims, &later.dims);
        changes
    }
}
