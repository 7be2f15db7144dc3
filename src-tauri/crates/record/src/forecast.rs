//! Questions, the forecasts that answer them and the outcomes that settle them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Audience, Chances, Changes, Dims, EvidenceClass, Finite, KnowledgeCutoff, Moment, Name, Probability, RangeForecast,
    Revisable, Zone, named_enum,
};

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct QuestionKey {
    pub audience: Audience,
    pub dataset: Name,
    pub question: Name,
}

/// What is forecast, and when it closes and falls due.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Question {
    #[serde(flatten)]
    pub key: QuestionKey,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closes_at: Option<Moment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due_at: Option<Moment>,
    /// Whose days its bare dates are, if not the store's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub zone: Option<Zone>,
    /// In sessions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub horizon: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exchange: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub benchmark: Option<Name>,
    /// What was claimed, where no price can settle it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim: Option<Name>,
    /// It was put to every system that answered any of its dataset's roster, so one with no forecast is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster: Option<bool>,
}

impl Question {
    /// A forecast must come before this.
    pub fn deadline(&self) -> Option<Moment> {
        self.closes_at.or(self.due_at)
    }
}

impl Revisable for Question {
    type Key = QuestionKey;

    fn key(&self) -> QuestionKey {
        self.key.clone()
    }

    fn blank(&self) -> Self {
        Self { key: self.key(), ..Self::default() }
    }

    fn absorb(&mut self, later: &Self) -> Changes {
        let mut changes = Changes::default();
        changes.field("subject", &mut self.subject, &later.subject);
        changes.field("closes_at", &mut self.closes_at, &later.closes_at);
        changes.field("due_at", &mut self.due_at, &later.due_at);
        changes.field("zone", &mut self.zone, &later.zone);
        changes.field("horizon", &mut self.horizon, &later.horizon);
        changes.field("exchange", &mut self.exchange, &later.exchange);
        changes.field("benchmark", &mut self.benchmark, &later.benchmark);
        changes.field("claim", &mut self.claim, &later.claim);
        changes.field("roster", &mut self.roster, &later.roster);
        changes
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct ForecastKey {
    #[serde(flatten)]
    pub question: QuestionKey,
    pub system: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub made_at: Option<Moment>,
}

named_enum! {
    Direction {
        Up = "up",
        Down = "down",
        Abstain = "abstain",
    }
}

/// What a system said. With no probability, direction, score, spread or chances, the forecast is missing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    /// Of yes, or of a rise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<Probability>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub direction: Option<Direction>,
    /// That the call is right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<Probability>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Finite>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bullish_at: Option<Finite>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bearish_at: Option<Finite>,
}

impl Answer {
    /// The call that this makes: its direction, else its score against the thresholds, else its likelier side.
    #[inline]
    pub fn call(&self) -> Option<Direction> {
        self.direction.or_else(|| self.call_by_numbers())
    }

    /// The call that follows from its numbers alone.
    #[inline]
    pub fn call_by_numbers(&self) -> Option<Direction> {
        let side = |up: bool, down: bool| match (up, down) {
            (true, false) => Direction::Up,
            (false, true) => Direction::Down,
            _ => Direction::Abstain,
        };
        let by_score = || Some(side(self.score? >= self.bullish_at?, self.score? <= self.bearish_at?));
        let by_probability = || self.probability.map(|p| side(p.get() > 0.5, p.get() < 0.5));
        by_score().or_else(by_probability)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Forecast {
    #[serde(flatten)]
    pub key: ForecastKey,
    #[serde(flatten)]
    pub answer: Answer,
    #[serde(flatten)]
    pub spread: RangeForecast,
    /// Of several outcomes, of which one will happen.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chances: Chances,
    /// Those outcomes lie on a scale, in the order given. By default their labels tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ordered: Option<bool>,
    /// What the market or the consensus said then: a number beside an estimate, and otherwise the chance of yes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<Finite>,
    /// The same, for several outcomes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reference_chances: Chances,
    /// The name of a conviction level, which stands for a confidence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conviction: Option<Name>,
    /// What the system wrote at the time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<Name>,
    /// The time of the newest evidence that it used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence_at: Option<Moment>,
    /// How many pieces of evidence it had.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence_count: Option<u32>,
    /// Outcomes up to this day may have been in its model's training data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub knowledge_cutoff: Option<KnowledgeCutoff>,
    /// Why the system abstained, or why its answer is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Name>,
    #[serde(flatten)]
    pub labels: Labels,
}

/// What is said about a forecast or a run, rather than by it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Labels {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<EvidenceClass>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regime: Option<Name>,
    #[serde(default, skip_serializing_if = "Dims::is_empty")]
    pub dims: Dims,
}

impl Labels {
    pub(crate) fn absorb(&mut self, later: &Self, changes: &mut Changes) {
        changes.field("evidence", &mut self.evidence, &later.evidence);
        changes.field("cluster", &mut self.cluster, &later.cluster);
        changes.field("regime", &mut self.regime, &later.regime);
        changes.dims(&mut self.dims, &later.dims);
    }
}

impl Revisable for Forecast {
    type Key = ForecastKey;

    fn key(&self) -> ForecastKey {
        self.key.clone()
    }

    fn blank(&self) -> Self {
        Self { key: self.key(), ..Self::default() }
    }

    fn absorb(&mut self, later: &Self) -> Changes {
        let mut changes = Changes::default();
        let (known, stated) = (&mut self.answer, &later.answer);
        let call_before = known.call();
        changes.field("probability", &mut known.probability, &stated.probability);
        changes.field("direction", &mut known.direction, &stated.direction);
        changes.field("confidence", &mut known.confidence, &stated.confidence);
        changes.field("score", &mut known.score, &stated.score);
        changes.field("bullish_at", &mut known.bullish_at, &stated.bullish_at);
        changes.field("bearish_at", &mut known.bearish_at, &stated.bearish_at);
        changes.field("conviction", &mut self.conviction, &later.conviction);
        self.spread.absorb(&later.spread, &mut changes);
        crate::chances::absorb("chance", &mut self.chances, &later.chances, &mut changes);
        changes.answer = !changes.fields.is_empty();
        // Adding a direction to a probability fills a blank, yet can reverse the call.
        if let (Some(before), Some(after)) = (call_before, known.call())
            && before != after
            && !changes.has_conflict()
        {
            changes.note("call", Some(before.to_string()), &after);
        }
        changes.field("ordered", &mut self.ordered, &later.ordered);
        changes.field("reference", &mut self.reference, &later.reference);
        crate::chances::absorb("reference chance", &mut self.reference_chances, &later.reference_chances, &mut changes);
        changes.field("note", &mut self.note, &later.note);
        changes.field("evidence_at", &mut self.evidence_at, &later.evidence_at);
        changes.field("evidence_count", &mut self.evidence_count, &later.evidence_count);
        changes.field("knowledge_cutoff", &mut self.knowledge_cutoff, &later.knowledge_cutoff);
        changes.field("reason", &mut self.reason, &later.reason);
        self.labels.absorb(&later.labels, &mut changes);
        changes
    }
}

named_enum! {
    /// How a question settled. Yes is also a rise.
    Resolution {
        Yes = "yes",
        No = "no",
        Tie = "tie",
        Void = "void",
        /// It happened or it did not, but nobody will ever be able to tell.
        Unknowable = "unknowable",
    }
}

impl Resolution {
    #[inline]
    pub fn happened(self) -> Option<bool> {
        match self {
            Self::Yes => Some(true),
            Self::No => Some(false),
            Self::Tie | Self::Void | Self::Unknowable => None,
        }
    }

    #[inline]
    pub fn is_unresolved(self) -> bool {
        matches!(self, Self::Void | Self::Unknowable)
    }

    pub fn of_change(change: Finite) -> Self {
        match change.get() {
            rise if rise > 0.0 => Self::Yes,
            fall if fall < 0.0 => Self::No,
            _ => Self::Tie,
        }
    }
}

/// What came of a question.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Outcome {
    #[serde(flatten)]
    pub key: QuestionKey,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Resolution>,
    /// A signed move; a fraction where the file gave a percent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<Finite>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed: Option<Finite>,
    /// Which of several outcomes happened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome_label: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known_at: Option<Moment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Name>,
    /// Given afterwards, by whoever settled it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Name>,
    /// For an imported outcome that is neither yes nor no: whether it came from a table of forecasts, whose author could
    /// have chosen which to set aside. Where it is absent, it is true if one batch gave both. The same outcome from
    /// a table of its own, or from a person, makes it false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beside_forecast: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regime: Option<Name>,
    #[serde(default, skip_serializing_if = "Dims::is_empty")]
    pub dims: Dims,
}

impl Outcome {
    /// The stated outcome, else the sign of the move. With neither there is nothing to grade a call on.
    pub fn resolution(&self) -> Resolution {
        self.outcome.or(self.change.map(Resolution::of_change)).unwrap_or(Resolution::Void)
    }
}

impl Revisable for Outcome {
    type Key = QuestionKey;

    fn key(&self) -> QuestionKey {
        self.key.clone()
    }

    fn blank(&self) -> Self {
        Self { key: self.key(), ..Self::default() }
    }

    fn absorb(&mut self, later: &Self) -> Changes {
        let mut changes = Changes::default();
        let before = (self.outcome.is_some() || self.change.is_some()).then(|| self.resolution());
        let restates_move = self.change.is_some() && self.change.map(Resolution::of_change) == before;
        if restates_move && later.outcome.is_none() && self.outcome.is_some() {
            // An outcome that only spelled out the move follows it when it is corrected.
            changes.field("outcome", &mut self.outcome, &later.change.map(Resolution::of_change));
        } else if later.outcome != before || later.change.is_some_and(|change| self.change != Some(change)) {
            changes.field("outcome", &mut self.outcome, &later.outcome);
        }
        changes.field("change", &mut self.change, &later.change);
        // Adding an outcome to a move fills a blank, yet can reverse the result.
        if let Some(before) = before
            && before != self.resolution()
            && !changes.has_conflict()
        {
            changes.note("result", Some(before.to_string()), &self.resolution());
        }
        if later.outcome.is_some() && before != Some(self.resolution()) {
            self.beside_forecast = later.beside_forecast;
        } else if later.outcome.is_some() && self.beside_forecast == Some(true) && later.beside_forecast != Some(true) {
            // The same outcome from another source is news, since the forecaster's own table could not vouch for it.
            self.beside_forecast = Some(false);
            changes.note("confirmed", None, &self.resolution());
        }
        changes.field("observed", &mut self.observed, &later.observed);
        changes.field("outcome_label", &mut self.outcome_label, &later.outcome_label);
        changes.field("known_at", &mut self.known_at, &later.known_at);
        changes.field("source", &mut self.source, &later.source);
        changes.field("explanation", &mut self.explanation, &later.explanation);
        changes.field("regime", &mut self.regime, &later.regime);
        changes.dims(&mut self.dims, &later.dims);
        changes
    }
}
