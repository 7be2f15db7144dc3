//! What a system is held against.

use std::fmt;

use backsight_record::Name;
use serde::{Serialize, Serializer};

use crate::Depth;

/// It is sent as its name.
#[derive(Debug, Clone, PartialEq)]
pub enum BaselineName {
    /// Always calling this side: up, down, yes or no.
    Always(&'static str),
    Coin,
    BaseRate,
    Chance,
    /// As many skills as the plan has, picked at random.
    ChancePlan,
    CommonestSkills(Depth),
    BuyAndHold,
    StayingOut,
    /// Repeating the majority of so many of the latest outcomes.
    LatestOutcomes(u32),
    Threshold,
    /// The market or the consensus, with its name where it is a system.
    Reference(Option<Name>),
    /// Repeating what was last observed of the subject.
    LastValue,
    /// Forecasting a move of zero.
    NoChange,
    RandomOrder,
    /// Always giving each outcome its share of these rows.
    OutcomeShares,
    /// The same forecasts before they were recalibrated.
    AsForecast,
    /// Another system, or the same one in another regime.
    Other(String),
}

impl BaselineName {
    /// Every system of a dataset is held against it, so the best of many can beat it by luck.
    pub fn is_common(&self) -> bool {
        matches!(self, Self::Reference(_) | Self::LastValue | Self::NoChange | Self::RandomOrder | Self::OutcomeShares)
    }

    /// As it follows "beats".
    pub fn phrase(&self) -> String {
        match self {
            Self::Always(side) => format!("always calling {side}"),
            Self::BaseRate => "always forecasting the base rate".to_owned(),
            Self::ChancePlan => "chance for plans of that length".to_owned(),
            Self::CommonestSkills(Depth::Anywhere) => "filling the plan with the commonest skills".to_owned(),
            Self::CommonestSkills(Depth::First) => "always naming the commonest skill".to_owned(),
            Self::CommonestSkills(Depth::FirstThree) => "always naming the three commonest skills".to_owned(),
            Self::LatestOutcomes(_) | Self::LastValue => format!("repeating {self}"),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for BaselineName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Always(side) => write!(f, "always {side}"),
            Self::Coin => f.write_str("a coin"),
            Self::BaseRate => f.write_str("base rate"),
            Self::Chance | Self::ChancePlan => f.write_str("chance"),
            Self::CommonestSkills(Depth::Anywhere) => f.write_str("commonest skills"),
            Self::CommonestSkills(Depth::First) => f.write_str("commonest skill"),
            Self::CommonestSkills(Depth::FirstThree) => f.write_str("commonest three skills"),
            Self::BuyAndHold => f.write_str("buy-and-hold"),
            Self::StayingOut => f.write_str("staying out"),
            Self::LatestOutcomes(1) => f.write_str("the last outcome"),
            Self::LatestOutcomes(window) => write!(f, "the majority of the last {window} outcomes"),
            Self::Threshold => f.write_str("the threshold"),
            Self::Reference(name) => f.write_str(name.as_deref().unwrap_or("the reference")),
            Self::LastValue => f.write_str("the last value"),
            Self::NoChange => f.write_str("no change"),
            Self::RandomOrder => f.write_str("a random order"),
            Self::OutcomeShares => f.write_str("the base rates"),
            Self::AsForecast => f.write_str("the forecasts as they are"),
            Self::Other(name) => f.write_str(name),
        }
    }
}

impl Serialize for BaselineName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
