//! What a transfer card shows.

use backsight_record::{Authorship, Card, EvidenceClass, Stage, named_enum};
use serde::Serialize;
use specta::Type;

use crate::{Caveat, Figure, Filter};

named_enum! {
    Attribution {
        /// Of all that is recorded, only the declared component differs.
        Isolated = "isolated",
        /// More differs than was declared.
        SystemComparison = "system_comparison",
        /// The record does not show the declared change.
        Unverified = "unverified",
    }
}

/// One component, as each side's rows record it.
#[derive(Debug, Clone, Serialize, Type)]
pub struct ComponentPair {
    pub name: String,
    /// Null where it is not recorded.
    pub baseline: Option<String>,
    pub candidate: Option<String>,
    pub differs: bool,
    pub declared: bool,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct FunnelStage {
    pub stage: Stage,
    pub required: bool,
    /// Of the runs that reached it, those that got through.
    pub baseline: Figure,
    pub candidate: Figure,
    /// The weaker side's class. Null where no run reached it, or one has no verdict on it.
    pub evidence: Option<EvidenceClass>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct CardResult {
    pub card: Card,
    /// The first registration, then each amendment.
    pub history: Vec<Authorship>,
    pub attribution: Attribution,
    /// The three lines.
    pub changed: String,
    pub measured: String,
    pub reach: String,
    pub supports: Option<EvidenceClass>,
    /// The registered study whose primary metric is the local measure.
    pub study: Option<String>,
    pub components: Vec<ComponentPair>,
    /// The candidate's, each held against the baseline. Null where a side has no rows.
    pub local: Option<Figure>,
    pub downstream: Option<Figure>,
    /// Empty where there are no runs.
    pub funnel: Vec<FunnelStage>,
    /// What the figures' rows are opened under.
    pub filter: Filter,
    /// The hashes of the traces of both sides' runs.
    pub traces: Vec<String>,
    #[specta(type = Vec<String>)]
    pub limits: Vec<Caveat>,
}
