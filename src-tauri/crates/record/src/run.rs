//! Trials of cases: what an agent planned, what was expected of it, and the checks' results.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Audience, Changes, Dims, Finite, Labels, Moment, Name, Revisable, named_enum};

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RunKey {
    pub audience: Audience,
    pub dataset: Name,
    pub system: Name,
    pub case: Name,
    pub trial: Name,
}

/// Skills in the order that they were called. A repeated call takes up a place.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Plan(pub Vec<Name>);

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("; "))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    #[serde(flatten)]
    pub key: RunKey,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Moment>,
    /// Empty where the agent called nothing; absent where no plan was recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Finite>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<Finite>,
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
        changes.answer = !changes.fields.is_empty();
        changes.field("at", &mut self.at, &later.at);
        changes.field("cost", &mut self.cost, &later.cost);
        changes.field("latency_ms", &mut self.latency_ms, &later.latency_ms);
        self.labels.absorb(&later.labels, &mut changes);
        changes
    }
}

/// A skill that a run should have called.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    #[serde(flatten)]
    pub run: RunKey,
    pub expected: Name,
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
        changes.dims(&mut self.dims, &later.dims);
        changes
    }
}

named_enum! {
    CheckResult {
        Pass = "pass",
        Fail = "fail",
        NotApplicable = "not_applicable",
        Unproven = "unproven",
        Unresolved = "unresolved",
    }
}

/// One check's result on one run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    #[serde(flatten)]
    pub run: RunKey,
    pub check: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<CheckResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Finite>,
    #[serde(default, skip_serializing_if = "Dims::is_empty")]
    pub dims: Dims,
}

impl Revisable for Verdict {
    type Key = (RunKey, Name);

    fn key(&self) -> Self::Key {
        (self.run.clone(), self.check.clone())
    }

    fn blank(&self) -> Self {
        Self { verdict: None, score: None, dims: Dims::new(), ..self.clone() }
    }

    fn absorb(&mut self, later: &Self) -> Changes {
        let mut changes = Changes::default();
        changes.field("verdict", &mut self.verdict, &later.verdict);
        changes.field("score", &mut self.score, &later.score);
        changes.dims(&mut self.dims, &later.dims);
        changes
    }
}
