//! Prices, and what is derived from them: settlements and regimes.

use std::collections::BTreeMap;
use std::fmt;

use chrono::{NaiveDate, TimeDelta};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Audience, Changes, Finite, ForecastKey, Instant, Moment, Name, QuestionKey, Resolution, Revisable, Zone, named_enum,
};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct PriceKey {
    pub audience: Audience,
    pub subject: Name,
    /// A bare date is that session's close.
    pub at: Moment,
}

/// A price of one subject, at a time or for a day. It serves every dataset.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Price {
    #[serde(flatten)]
    pub key: PriceKey,
    pub price: Option<Finite>,
    /// It came from a column of adjusted closes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub adjusted: bool,
    /// It is the close of a bar this long, which starts at `at`. Without one, it is the price at `at`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bar_seconds: Option<u32>,
}

impl Price {
    /// Whether it may have been taken before its session or bar ended. No session that is known ends after its UTC day.
    pub fn may_be_unfinished(&self, recorded: Instant) -> bool {
        let bar = TimeDelta::seconds(self.bar_seconds.unwrap_or(0).into());
        recorded < self.key.at.span(Zone::UTC).last + bar
    }
}

impl Revisable for Price {
    type Key = PriceKey;

    fn key(&self) -> PriceKey {
        self.key.clone()
    }

    fn blank(&self) -> Self {
        Self { key: self.key(), price: None, adjusted: false, bar_seconds: None }
    }

    fn absorb(&mut self, later: &Self) -> Changes {
        let mut changes = Changes::default();
        changes.field("price", &mut self.price, &later.price);
        changes.field("bar_seconds", &mut self.bar_seconds, &later.bar_seconds);
        self.adjusted = later.adjusted;
        changes
    }
}

/// A question as asked at one time. Two calls on one question, made on different days, are about different moves.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct CallKey {
    #[serde(flatten)]
    pub question: QuestionKey,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub made_at: Option<Moment>,
}

impl ForecastKey {
    pub fn call(&self) -> CallKey {
        CallKey { question: self.question.clone(), made_at: self.made_at }
    }
}

named_enum! {
    /// The state of the exchange when a call was made.
    Phase {
        BeforeOpen = "before_open",
        InSession = "in_session",
        AfterHours = "after_hours",
        Weekend = "weekend",
        Holiday = "holiday",
    }
}

/// One session's close.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Quote {
    pub day: NaiveDate,
    pub price: Finite,
}

impl fmt::Display for Quote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.price, self.day)
    }
}

/// What the prices say about a call. Each revision replaces the last whole.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Settlement {
    #[serde(flatten)]
    pub key: CallKey,
    /// Absent where the prices that had settled it are gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Resolution>,
    /// Less the benchmark's, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<Finite>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Quote>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<Quote>,
    /// When the move began to be seen: a call stored before this is witnessed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closes_at: Option<Moment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due_at: Option<Moment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<Phase>,
    /// The move holds a jump that looks like a split.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub split: bool,
    /// The prices that were used, or why none could be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Name>,
}

impl Revisable for Settlement {
    type Key = CallKey;

    fn key(&self) -> CallKey {
        self.key.clone()
    }

    fn blank(&self) -> Self {
        Self { key: self.key(), ..Self::default() }
    }

    fn absorb(&mut self, later: &Self) -> Changes {
        let mut changes = Changes::default();
        if let Some(old) = self.outcome
            && later.outcome.is_none()
        {
            changes.note("outcome", Some(old.to_string()), &"pending");
        }
        changes.field("outcome", &mut self.outcome, &later.outcome);
        changes.field("change", &mut self.change, &later.change);
        changes.field("source", &mut self.source, &later.source);
        *self = later.clone();
        changes
    }
}

/// A regime that held over a stretch of days, for one subject or for all.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Period {
    pub audience: Audience,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<Name>,
    pub from: NaiveDate,
    /// Included. Without it, the period lasts until the next one starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<NaiveDate>,
    pub regime: Option<Name>,
}

impl Revisable for Period {
    type Key = (Audience, Option<Name>, NaiveDate);

    fn key(&self) -> Self::Key {
        (self.audience.clone(), self.subject.clone(), self.from)
    }

    fn blank(&self) -> Self {
        Self { to: None, regime: None, ..self.clone() }
    }

    fn absorb(&mut self, later: &Self) -> Changes {
        let mut changes = Changes::default();
        changes.field("to", &mut self.to, &later.to);
        changes.field("regime", &mut self.regime, &later.regime);
        changes
    }
}

named_enum! {
    RegimeKind {
        Trend = "trend",
        Volatility = "volatility",
        Threshold = "threshold",
    }
}

/// How to derive a regime from a series. The last rule of a name holds, and is the house's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RegimeRule {
    /// The dimension that it makes.
    pub name: Name,
    pub rule: RegimeKind,
    /// By default, each call's own subject.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub series: Option<Name>,
    /// In sessions.
    pub window: u32,
    /// For a trend, the one move that counts as one; for a threshold, the levels in rising order.
    pub levels: Vec<Finite>,
    /// Its name, its words and its labels go to the clients whose calls it labels.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tell_clients: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RegimeLabel {
    pub value: Name,
    /// In words, so that a client's record explains itself.
    pub rule: Name,
    /// It is left out of the record in the call's own audience.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub house_only: bool,
}

/// The regimes that a call was made in, by dimension. Each revision replaces the last whole.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Regimes {
    #[serde(flatten)]
    pub key: CallKey,
    pub regimes: BTreeMap<Name, RegimeLabel>,
}

impl Revisable for Regimes {
    type Key = CallKey;

    fn key(&self) -> CallKey {
        self.key.clone()
    }

    fn blank(&self) -> Self {
        Self { key: self.key(), ..Self::default() }
    }

    fn absorb(&mut self, later: &Self) -> Changes {
        let mut changes = Changes::default();
        for (name, label) in &later.regimes {
            changes.field(name, &mut self.regimes.get(name).map(|old| old.value.clone()), &Some(label.value.clone()));
        }
        *self = later.clone();
        changes
    }
}
