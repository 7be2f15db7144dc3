//! The two questions from which a first policy is written.

use backsight_record::Finite;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Figure;

/// What is asked where no policy governs a system.
#[derive(Debug, Clone, Serialize, Type)]
pub struct PolicyQuestions {
    /// The other versions in its datasets, the newest first.
    pub others: Vec<String>,
    /// The likeliest of them to be in use.
    pub in_use: Option<String>,
    /// The rate that "good enough" is asked of. Null where it has none, as with ranges.
    pub rate: Option<Figure>,
    /// The highest bar that its record already clears.
    pub shown: Option<Finite>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum GoodEnough {
    /// The rate is shown to be at least this share.
    AtLeast(Finite),
    /// It is shown to be within a small margin of the version in use.
    NoWorse,
    /// What the default policy asks: every run passes, and forecasts beat their baselines.
    Strict,
}

#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct PolicyAnswers {
    pub system: String,
    /// Null where none is in use yet.
    pub in_use: Option<String>,
    pub good_enough: GoodEnough,
}
