//! Answers about an amount: an estimate, a range or a set of quantiles.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Changes, Finite, Probability};

/// Levels closer than this are the same one: 1 − 0.975 is not quite 0.025.
pub const SAME_LEVEL: f64 = 1e-9;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RangeForecast {
    /// Its best guess.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimate: Option<Finite>,
    /// One end may be open, as in "falls by 2% or more".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub low: Option<Finite>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high: Option<Finite>,
    /// How often the range is meant to hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Probability>,
    /// Level and value, by rising level.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub quantiles: Vec<(Probability, Finite)>,
    /// The numbers are prices, not moves.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub of_price: bool,
    /// The estimate is of a move in the subject's price. With neither mark, no price can settle it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub of_move: bool,
}

impl RangeForecast {
    pub fn is_range(&self) -> bool {
        self.low.is_some() || self.high.is_some()
    }

    pub fn has_amount(&self) -> bool {
        self.is_given() || self.estimate.is_some()
    }

    /// Whether it has a range or quantiles.
    pub fn is_given(&self) -> bool {
        self.is_range() || !self.quantiles.is_empty()
    }

    /// The quantiles, or else the two that a central range with a level stands for.
    pub fn as_quantiles(&self) -> Vec<(f64, f64)> {
        match (self.low, self.high, self.level) {
            (Some(low), Some(high), Some(level)) if self.quantiles.is_empty() => {
                vec![((1.0 - level.get()) / 2.0, low.get()), ((1.0 + level.get()) / 2.0, high.get())]
            }
            _ => self.quantiles.iter().map(|(level, value)| (level.get(), value.get())).collect(),
        }
    }

    /// The central interval meant to hold this share of outcomes.
    pub fn central(&self, level: f64) -> Option<(f64, f64)> {
        let quantiles = self.as_quantiles();
        let at = |wanted: f64| {
            quantiles.iter().find(|(level, _)| (level - wanted).abs() < SAME_LEVEL).map(|&(_, value)| value)
        };
        at((1.0 - level) / 2.0).zip(at((1.0 + level) / 2.0))
    }

    /// Whether, as a move, it would be over 100%: most likely a percent or a price whose unit was not given.
    pub fn lacks_unit(&self) -> bool {
        let mut bounds =
            self.quantiles.iter().map(|&(_, value)| value).chain(self.low).chain(self.high).chain(self.estimate);
        !self.of_price && bounds.any(|bound| bound.get().abs() > 1.0)
    }

    /// Whether it has an estimate of something else than a price or a move, such as earnings.
    pub fn is_unpriced(&self) -> bool {
        self.estimate.is_some() && !self.of_price && !self.of_move
    }

    pub fn crosses(&self) -> bool {
        self.quantiles.windows(2).any(|pair| pair[0].1 > pair[1].1)
    }

    pub(crate) fn absorb(&mut self, later: &Self, changes: &mut Changes) {
        let was_given = self.has_amount();
        changes.field("estimate", &mut self.estimate, &later.estimate);
        if later.estimate.is_some() && self.of_move != later.of_move {
            changes.note("of a move", was_given.then(|| self.of_move.to_string()), &later.of_move);
            self.of_move = later.of_move;
        }
        changes.field("low", &mut self.low, &later.low);
        changes.field("high", &mut self.high, &later.high);
        changes.field("level", &mut self.level, &later.level);
        for &(level, value) in &later.quantiles {
            let place = self.quantiles.partition_point(|(known, _)| *known < level);
            let mut known = self.quantiles.get(place).filter(|(known, _)| *known == level).map(|&(_, value)| value);
            let replaced = place..place + usize::from(known.is_some());
            changes.field(&format!("quantile {level}"), &mut known, &Some(value));
            self.quantiles.splice(replaced, [(level, value)]);
        }
        if later.has_amount() && self.of_price != later.of_price {
            let unit = |of_price: bool| if of_price { "price" } else { "move" };
            changes.note("unit", was_given.then(|| unit(self.of_price).to_owned()), &unit(later.of_price));
            self.of_price = later.of_price;
        }
    }
}
