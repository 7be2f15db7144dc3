//! What the Runs and Compare views say about cases, beside their figures.

use backsight_record::{CheckKind, RunStatus, named_enum};
use serde::Serialize;
use specta::Type;

use crate::Figure;

/// One run, as a mark in its case's strip.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct TrialMark {
    /// Its row in the table of trials.
    pub row: u32,
    pub trial: String,
    pub status: RunStatus,
    pub serious: bool,
}

/// One system's runs of one case.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Strip {
    /// Its worst run's.
    pub status: RunStatus,
    /// "2 of 3"
    pub counts: String,
    /// In order. Where there are too many, the worst are kept.
    pub marks: Vec<TrialMark>,
    /// How many runs have no mark.
    pub more: u32,
    /// The row of its worst run. Null where the system never ran the case.
    pub worst: Option<u32>,
    /// Why that run did not pass.
    pub why: Option<String>,
}

named_enum! {
    /// How a case moved from the baseline to the candidate, the most pressing first.
    Shift {
        Regressed = "regressed",
        /// One side has no result to compare.
        Incomplete = "incomplete",
        Improved = "improved",
        /// Its share of passes moved by too little to tell from chance.
        Varied = "varied",
        Unchanged = "unchanged",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct CaseLine {
    pub case: String,
    /// The number and promise of the behaviour that it tests.
    pub behaviour: Option<String>,
    pub kind: CheckKind,
    /// In a comparison, the candidate's.
    pub runs: Strip,
    pub baseline: Option<Strip>,
    pub shift: Option<Shift>,
}

/// A near miss, an edge case or a market phase that a behaviour must be tested in.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Requirement {
    pub name: String,
    /// A run of it reached a pass or a fail.
    pub tested: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct BehaviourCoverage {
    pub id: String,
    pub promise: String,
    /// Who signed it off, and when.
    pub signed_off: Option<String>,
    pub tested: bool,
    /// Its cases that passed. Null where it has none.
    pub figure: Option<Figure>,
    pub near_miss: Option<Requirement>,
    pub edge_cases: Vec<Requirement>,
    pub phases: Vec<Requirement>,
}

/// How much of a contract one system's runs have tested.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ContractCoverage {
    /// Its name, version and what it is for.
    pub title: String,
    /// The gaps, in a sentence.
    pub summary: String,
    /// Those with gaps first.
    pub behaviours: Vec<BehaviourCoverage>,
}
