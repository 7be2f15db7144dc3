//! What a column can mean.

use backsight_record::{EvidenceClass, TableKind, named_enum};
use serde::Serialize;
use specta::Type;

use crate::table::plain_name;

named_enum! {
    Role {
        Probability = "probability",
        Direction = "direction",
        Confidence = "confidence",
        Score = "score",
        BullishAt = "bullish_at",
        BearishAt = "bearish_at",
        Case = "case",
        Trial = "trial",
        Expected = "expected",
        Plan = "plan",
        At = "at",
        Price = "price",
        From = "from",
        To = "to",
        Outcome = "outcome",
        Change = "change",
        Unit = "unit",
        Question = "question",
        Subject = "subject",
        MadeAt = "made_at",
        DueAt = "due_at",
        System = "system",
        Dataset = "dataset",
        Evidence = "evidence",
        ClosesAt = "closes_at",
        Settled = "settled",
        KnownAt = "known_at",
        Cluster = "cluster",
        Regime = "regime",
        Client = "client",
        Audience = "audience",
        Observed = "observed",
        Source = "source",
        Horizon = "horizon",
        Exchange = "exchange",
        Benchmark = "benchmark",
        Low = "low",
        High = "high",
        Level = "level",
        Value = "value",
        Quantiles = "quantiles",
        Conviction = "conviction",
        Claim = "claim",
        Note = "note",
        Explanation = "explanation",
        EvidenceAt = "evidence_at",
        EvidenceCount = "evidence_count",
        Roster = "roster",
        Reason = "reason",
        Check = "check",
        Verdict = "verdict",
        Cost = "cost",
        LatencyMs = "latency_ms",
        Zone = "zone",
        DateOrder = "date_order",
        ProbabilityUnit = "probability_unit",
    }
}

/// A role, described for the import dialog and for `--help`.
#[derive(Debug, Clone, Serialize, Type)]
pub struct RoleInfo {
    pub role: String,
    pub label: String,
    pub help: String,
    /// Several columns may take it.
    pub several: bool,
    /// Most files need it.
    pub common: bool,
    /// It makes sense to give it one value for every row.
    pub settable: bool,
    pub choices: Vec<String>,
}

impl Role {
    /// Starts an exported column whose role needs a flag, so that a file's own `note` keeps its name.
    pub const PREFIX: &str = "role.";

    pub fn named_by(heading: &str) -> Option<Self> {
        plain_name(heading).parse().ok()
    }

    pub fn applies_to(self, table: TableKind) -> bool {
        use Role::*;
        match self {
            Client | Audience | Zone | DateOrder => true,
            _ if table == TableKind::Prices => matches!(self, Subject | At | Price),
            _ if table == TableKind::Regimes => matches!(self, Subject | From | To | Regime),
            Price | From | To => false,
            System | Dataset | Evidence | Cluster | Regime => true,
            Case | Trial | Expected | Plan | At | Check | Verdict | Cost | LatencyMs => table == TableKind::Runs,
            Score => table != TableKind::Outcomes,
            Probability | Direction | Confidence | BullishAt | BearishAt | Reason | ProbabilityUnit | Low | High
            | Level | Value | Quantiles | Conviction | Note | EvidenceAt | EvidenceCount => {
                table == TableKind::Forecasts
            }
            _ => table != TableKind::Runs,
        }
    }

    /// The headings that price files and tables of periods use for it, the preferred first.
    pub(crate) fn aliases(self, table: TableKind) -> &'static [&'static str] {
        match (table, self) {
            (TableKind::Prices, Self::Price) => {
                &["adj_close", "adjusted_close", "adjclose", "adj._close", "price", "close", "close/last", "last"]
            }
            (TableKind::Prices, Self::At) => &["at", "date", "observation_date", "datetime", "timestamp", "time"],
            (TableKind::Prices | TableKind::Regimes, Self::Subject) => &["subject", "symbol", "ticker"],
            (TableKind::Regimes, Self::From) => &["from", "start", "start_date"],
            (TableKind::Regimes, Self::To) => &["to", "end", "end_date"],
            _ => &[],
        }
    }

    pub(crate) fn takes_several(self, table: TableKind) -> bool {
        use Role::*;
        matches!(self, Question | Cluster | Case | Trial)
            || (matches!(self, Probability | Score) && table == TableKind::Forecasts)
    }

    /// The others need a flag, so that a column which happens to share their name stays a plain column.
    pub fn taken_by_name(self) -> bool {
        use Role::*;
        !matches!(
            self,
            Reason
                | DateOrder
                | ProbabilityUnit
                | Quantiles
                | Conviction
                | Claim
                | Note
                | Explanation
                | EvidenceAt
                | EvidenceCount
                | Roster
        )
    }

    /// A column that gives a name is still a dimension under its own heading.
    pub(crate) fn is_label(self) -> bool {
        use Role::*;
        matches!(self, Question | Subject | System | Dataset | Cluster | Regime | Case | Trial)
    }

    /// What was said or what happened. A column can be only one such thing.
    pub(crate) fn is_value(self) -> bool {
        use Role::*;
        matches!(
            self,
            Probability
                | Direction
                | Confidence
                | Score
                | Outcome
                | Change
                | Observed
                | Settled
                | Verdict
                | Low
                | High
                | Value
                | Conviction
        )
    }

    pub(crate) fn is_outcome(self) -> bool {
        matches!(
            self,
            Self::Outcome
                | Self::Change
                | Self::Observed
                | Self::Settled
                | Self::KnownAt
                | Self::Source
                | Self::Explanation
        )
    }

    pub(crate) fn is_time(self) -> bool {
        matches!(
            self,
            Self::MadeAt
                | Self::ClosesAt
                | Self::DueAt
                | Self::KnownAt
                | Self::At
                | Self::EvidenceAt
                | Self::From
                | Self::To
        )
    }

    pub(crate) fn is_number(self) -> bool {
        use Role::*;
        matches!(
            self,
            Probability
                | Confidence
                | Score
                | BullishAt
                | BearishAt
                | Outcome
                | Change
                | Observed
                | Cost
                | LatencyMs
                | Price
                | Low
                | High
                | Level
                | Value
        )
    }

    pub fn describe_all(table: TableKind) -> Vec<RoleInfo> {
        Self::ALL.iter().filter(|role| role.applies_to(table)).map(|role| role.describe(table)).collect()
    }

    fn describe(self, table: TableKind) -> RoleInfo {
        use Role::*;
        let (label, help) = self.wording();
        let choices: Vec<&str> = match self {
            Evidence => EvidenceClass::ALL.iter().map(|class| class.name()).collect(),
            Unit => vec!["fraction", "percent", "price"],
            ProbabilityUnit => vec!["fraction", "percent"],
            Roster => vec!["yes"],
            DateOrder => vec!["dmy", "mdy"],
            _ => Vec::new(),
        };
        let common = match table {
            TableKind::Forecasts => self <= Evidence || self == Horizon,
            TableKind::Prices | TableKind::Regimes => matches!(self, Subject | At | Price | From | To | Regime),
            TableKind::Outcomes => matches!(self, Question | Outcome | Change | Unit | KnownAt | Dataset),
            TableKind::Runs => self <= Evidence && self != Score,
        };
        let fixed = matches!(
            self,
            BullishAt
                | BearishAt
                | Subject
                | Level
                | Benchmark
                | System
                | Dataset
                | Client
                | Audience
                | Horizon
                | Exchange
                | Source
                | Zone
        );
        RoleInfo {
            role: self.name().to_owned(),
            label: label.to_owned(),
            help: help.to_owned(),
            several: self.takes_several(table),
            common,
            settable: fixed || !choices.is_empty(),
            choices: choices.into_iter().map(str::to_owned).collect(),
        }
    }

    fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::Probability => {
                ("Probability", "The chance of yes, or of a rise. Several columns make one system each.")
            }
            Self::Direction => ("Direction", "Up, down or abstain."),
            Self::Confidence => ("Confidence", "The chance that the call is right."),
            Self::Score => ("Score", "A number that ranks, and is not a probability."),
            Self::BullishAt => ("Bullish at", "A score from here upward calls up."),
            Self::BearishAt => ("Bearish at", "A score from here downward calls down."),
            Self::Case => ("Case", "The task that was tried."),
            Self::Trial => ("Trial", "Which try of the case. Rows that share case and trial are one run."),
            Self::Expected => ("Expected skill", "A skill that the run should have called."),
            Self::Plan => ("Plan", "The skills that it called, in order, with ; between them."),
            Self::At => ("Time", "When the run happened, or the price's date."),
            Self::Price => ("Price", "The close. An adjusted one is preferred."),
            Self::From => ("From", "The period's first day."),
            Self::To => ("To", "Its last day. Without one, it lasts until the next period."),
            Self::Low => ("Low", "The bottom of a range."),
            Self::High => ("High", "The top of a range."),
            Self::Level => ("Level", "How often the range should hold, or the level of a quantile."),
            Self::Value => ("Value", "A quantile, one on each row."),
            Self::Quantiles => ("Quantiles", "All of them in one cell, as LEVEL:VALUE;LEVEL:VALUE."),
            Self::Conviction => ("Conviction", "A named level from the store's table, which stands for a confidence."),
            Self::Claim => ("Claim", "What was claimed, where a person must settle it and no price can."),
            Self::Note => ("Note", "What the system wrote at the time."),
            Self::Explanation => ("Explanation", "What was said once the outcome was known."),
            Self::EvidenceAt => ("Evidence dated", "The time of the newest evidence that the forecast used."),
            Self::EvidenceCount => ("Evidence count", "How many pieces of evidence it had. 0 is flagged."),
            Self::Roster => ("Roster", "Every system was asked these questions, so one with no forecast is missing."),
            Self::Outcome => ("Outcome", "Yes or no, 1 or 0. 0.5 is a tie."),
            Self::Change => ("Change", "The signed move that followed."),
            Self::Unit => {
                ("Unit", "Whether probabilities, changes and ranges are fractions or percents, or ranges are prices.")
            }
            Self::Question => ("Question", "What identifies the thing forecast. Several columns make one key."),
            Self::Subject => ("Subject", "What it is about, such as a ticker."),
            Self::MadeAt => ("Made at", "When the forecast was saved."),
            Self::DueAt => ("Due at", "When the question falls due."),
            Self::System => ("System", "The agent and its version."),
            Self::Dataset => ("Dataset", "Keeps unrelated records apart."),
            Self::Evidence => ("Evidence class", "How close to real use the rows were made."),
            Self::ClosesAt => ("Closes at", "A forecast must come before this. It defaults to the due time."),
            Self::Settled => ("Settled", "No means pending, whatever else the row holds."),
            Self::KnownAt => ("Known at", "When the outcome became known."),
            Self::Cluster => {
                ("Cluster", "Rows that stand or fall together, such as one race. Several columns make one key.")
            }
            Self::Regime => ("Regime", "The state of the market."),
            Self::Client => ("Client", "Whose record it is. Blank is the house's."),
            Self::Audience => ("Audience", "house, shared or client:NAME."),
            Self::Observed => ("Observed", "The value that was seen."),
            Self::Source => ("Source", "Where the outcome came from."),
            Self::Horizon => {
                ("Horizon", "How many sessions ahead. With no horizon or due time, a call is for the next close.")
            }
            Self::Exchange => ("Exchange", "New York, London, Frankfurt, Tokyo or round-the-clock."),
            Self::Benchmark => ("Benchmark", "What the move is relative to."),
            Self::Reason => ("Reason", "Why the system abstained or gave no answer."),
            Self::Check => ("Check", "The check that the verdict is for."),
            Self::Verdict => ("Verdict", "pass, fail, not_applicable, unproven or unresolved."),
            Self::Cost => ("Cost", "What the run cost."),
            Self::LatencyMs => ("Latency", "How long the run took, in milliseconds."),
            Self::Zone => ("Time zone", "For times with no offset, such as America/New_York."),
            Self::DateOrder => ("Date order", "Whether 01/02/2026 has the day (dmy) or the month (mdy) first."),
            Self::ProbabilityUnit => ("Unit of probabilities", "Where it differs from the unit of changes."),
        }
    }
}
