//! How a filed failure stands.

use backsight_record::{Authorship, Failure, RunStatus, named_enum};
use serde::Serialize;
use specta::Type;

use crate::Figure;

named_enum! {
    FailureState {
        /// It was closed, and its case has failed again.
        Reopened = "reopened",
        Open = "open",
        Closed = "closed",
    }
}

/// One version's runs of a guarding case.
#[derive(Debug, Clone, Serialize, Type)]
pub struct GuardRuns {
    pub system: String,
    /// Its worst run's.
    pub status: RunStatus,
    pub figure: Figure,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct FailureResult {
    pub failure: Failure,
    /// The filing, then each amendment.
    pub history: Vec<Authorship>,
    pub state: FailureState,
    /// Why it stands so, and what would close it.
    pub text: String,
    /// The number and promise of the behaviour that it broke.
    pub behaviour: Option<String>,
    /// The version that closed it.
    pub fixed_in: Option<String>,
    /// Oldest first.
    pub guard: Vec<GuardRuns>,
    /// Whether that version's held-out cases were run, in a sentence. Null while it is open.
    pub held_out: Option<String>,
    pub held_out_figure: Option<Figure>,
}

impl FailureResult {
    /// In a line.
    pub fn briefly(&self) -> String {
        let serious = if self.failure.serious { ", serious" } else { "" };
        format!("{} ({}{serious}): “{}” {}", self.failure.id, self.state, self.failure.words.trim(), self.text)
    }
}
