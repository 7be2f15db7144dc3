//! How plans stand: the results of studies, cards, failures, rulings, policies and decisions.

mod card;
mod decision;
mod failure;
mod first_policy;
mod gap;
mod overview;
mod policy;
mod reproduction;
mod ruling;
mod study;
mod versions;

pub use self::card::{Attribution, CardResult, ComponentPair, FunnelStage};
pub use self::decision::{DecisionLine, RequirementDiff};
pub use self::failure::{FailureResult, FailureState, GuardRuns};
pub use self::first_policy::{GoodEnough, PolicyAnswers, PolicyQuestions};
pub use self::gap::GapLine;
pub use self::overview::{Alert, AlertKind, Attention, Digest, DigestLine, News, Trend};
pub use self::policy::{Readiness, RequirementResult, ShownResult, Since, WayOut};
pub use self::reproduction::Reproduction;
pub use self::ruling::{CheckMaturity, RulingLine};
pub use self::study::{Course, Footing, Ladder, Protocol, Rung, StudyResult};
pub use self::versions::{PlacedBy, VersionLine};
