//! What needs attention in a whole store.

use backsight_record::{Authorship, Finite, named_enum};
use serde::Serialize;
use specta::Type;

use crate::{Figure, Filter, Group, Readiness, View};

named_enum! {
    /// The worst first.
    AlertKind {
        Fell = "fell",
        /// A kept source has a file that could not be read.
        SourceFault = "source_fault",
        SourceQuiet = "source_quiet",
        WeakSpot = "weak_spot",
        Overdue = "overdue",
    }
}

impl AlertKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Fell => "Fell",
            Self::SourceFault => "Not read",
            Self::SourceQuiet => "Quiet",
            Self::WeakSpot => "Weak spot",
            Self::Overdue => "Overdue",
        }
    }
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct Alert {
    pub kind: AlertKind,
    pub label: &'static str,
    /// Null for a source.
    pub dataset: Option<String>,
    pub system: Option<String>,
    pub group: Group,
    /// As YYYY-MM-DD.
    pub since: Option<String>,
    /// "v2 has been worse since 2025-12-18"
    pub text: String,
    /// "Accuracy is 72 of 200, after 4,224 of 6,600"
    pub detail: String,
    /// The rows that it is about. They open under `filter`, and `view` shows them there.
    pub figure: Option<Figure>,
    pub filter: Filter,
    pub view: Option<View>,
    /// The earlier rows, or the rest of the system's. They open under no filter.
    pub against: Option<Figure>,
    pub trend: Option<Trend>,
    /// An accepted fall is listed last, and holds no release.
    pub accepted: Option<Authorship>,
}

/// A mean for each of the last days. Higher is better, whatever the metric.
#[derive(Debug, Clone, Serialize, Type)]
pub struct Trend {
    pub before: Vec<Finite>,
    pub after: Vec<Finite>,
}

impl Alert {
    pub fn new(kind: AlertKind, text: String, detail: String) -> Self {
        Self {
            kind,
            label: kind.label(),
            dataset: None,
            system: None,
            group: Group::new(),
            since: None,
            text,
            detail,
            figure: None,
            filter: Filter::default(),
            view: None,
            against: None,
            trend: None,
            accepted: None,
        }
    }
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct Attention {
    pub headline: String,
    /// What was looked at, in sentences.
    pub watched: String,
    pub alerts: Vec<Alert>,
}

/// What the store has gained since some time.
#[derive(Debug, Clone, Serialize, Type)]
pub struct News {
    pub since: String,
    pub forecasts: u32,
    /// Forecasts that could first be scored.
    pub settled: u32,
    pub runs: u32,
    pub text: String,
}

/// One period against the one before.
#[derive(Debug, Clone, Serialize)]
pub struct Digest {
    pub store: String,
    pub from: String,
    pub to: String,
    /// "2025-12-18 to 2025-12-24"
    pub before: String,
    pub lines: Vec<DigestLine>,
    pub attention: Attention,
    pub gate: Option<Readiness>,
    pub checkpoint: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct DigestLine {
    pub figure: Figure,
    pub before: Figure,
}
