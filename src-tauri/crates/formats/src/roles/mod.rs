//! What a column can mean.

use backsight_record::{CheckKind, EvidenceClass, Judge, TableKind, named_enum};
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
        KnowledgeCutoff = "knowledge_cutoff",
        Roster = "roster",
        Reason = "reason",
        Check = "check",
        Verdict = "verdict",
        Cost = "cost",
        LatencyMs = "latency_ms",
        Zone = "zone",
        DateOrder = "date_order",
        ProbabilityUnit = "probability_unit",
        Forbidden = "forbidden",
        Error = "error",
        Answer = "answer",
        Abstention = "abstention",
        Configuration = "configuration",
        Round = "round",
        By = "by",
        Grader = "grader",
        Serious = "serious",
        PassAt = "pass_at",
        ResultKind = "result_kind",
        Metric = "metric",
        N = "n",
        Run = "run",
        Stamp = "stamp",
        DateCells = "date_cells",
        EqualRows = "equal_rows",
        Estimate = "estimate",
        Reference = "reference",
        Chance = "chance",
        Odds = "odds",
        ChanceOf = "chance_of",
        Chances = "chances",
        ReferenceChances = "reference_chances",
        Ordered = "ordered",
        OutcomeLabel = "outcome_label",
        OutcomeFlag = "outcome_flag",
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

    /// The role that a flag names, and the label that may follow it, as in `chance.home`.
    pub fn flagged(name: &str) -> Option<(Self, Option<&str>)> {
        let Some((role, label)) = name.split_once('.') else { return Some((Self::named_by(name)?, None)) };
        let role = match Self::named_by(role)? {
            Self::Outcome => Self::OutcomeFlag,
            role @ (Self::Chance | Self::Odds | Self::Reference) => role,
            _ => return None,
        };
        Some((role, Some(label.trim()))).filter(|_| !label.trim().is_empty())
    }

    pub fn applies_to(self, table: TableKind) -> bool {
        use Role::*;
        match self {
            Client | Audience | Zone | DateOrder | DateCells => true,
            _ if table == TableKind::Prices => matches!(self, Subject | At | Price | Stamp),
            _ if table == TableKind::Regimes => matches!(self, Subject | From | To | Regime),
            _ if table == TableKind::Reported => matches!(
                self,
                System | Dataset | Evidence | Regime | At | Metric | Value | N | Low | High | Run | Note | Unit
            ),
            Price | From | To | Metric | N | Run | Stamp => false,
            Forbidden | Error | Answer | Abstention | Configuration | Round | By | Grader | Serious | PassAt
            | ResultKind => table == TableKind::Runs,
            Reason => table != TableKind::Outcomes,
            System | Dataset | Evidence | Cluster | Regime | DueAt => true,
            Case | Trial | Expected | Plan | At | Check | Verdict | Cost | LatencyMs => table == TableKind::Runs,
            Score => table != TableKind::Outcomes,
            Probability | Direction | Confidence | BullishAt | BearishAt | ProbabilityUnit | Low | High | Level
            | Value | Quantiles | Conviction | Note | EvidenceAt | EvidenceCount | KnowledgeCutoff | EqualRows
            | Estimate | Reference | Chance | Odds | ChanceOf | Chances | ReferenceChances | Ordered | OutcomeFlag => {
                table == TableKind::Forecasts
            }
            _ => table != TableKind::Runs,
        }
    }

    /// The headings that price files and tables of periods or reported figures use for it, the preferred first.
    pub(crate) fn aliases(self, table: TableKind) -> &'static [&'static str] {
        match (table, self) {
            (TableKind::Prices, Self::Price) => &[
                "adj_close",
                "adjusted_close",
                "adjclose",
                "adj._close",
                "adj_close**",
                "closeadj",
                "close_adj",
                "adj_price",
                "adjusted_price",
                "price",
                // After `price`, since Backsight's own export has a yes or no under this heading.
                "adjusted",
                "close",
                "close*",
                "close/last",
                "last",
                "<close>",
                "zamkniecie",
                "zuletzt",
                "px_last",
            ],
            (TableKind::Prices, Self::At) => &[
                "at",
                "date",
                "observation_date",
                "datetime",
                "timestamp",
                "time",
                "<date>",
                "data",
                "datum",
                "dates",
                "snapped_at",
                "open_time",
            ],
            (TableKind::Prices | TableKind::Regimes, Self::Subject) => &["subject", "symbol", "ticker", "<ticker>"],
            (TableKind::Regimes, Self::From) => &["from", "start", "start_date"],
            (TableKind::Regimes, Self::To) => &["to", "end", "end_date"],
            (TableKind::Reported, Self::Metric) => &["metric"],
            (TableKind::Reported, Self::N) => &["n", "count", "n_samples"],
            (TableKind::Reported, Self::Run) => &["run", "run_id"],
            (TableKind::Reported, Self::At) => &["at", "date"],
            (TableKind::Reported, Self::Low) => &["low", "ci_low"],
            (TableKind::Reported, Self::High) => &["high", "ci_high"],
            (TableKind::Reported, Self::Note) => &["note", "notes"],
            _ => &[],
        }
    }

    /// The roles without one of which it does nothing.
    pub(crate) fn needs(self) -> &'static [Self] {
        use Role::*;
        match self {
            Value => &[Level],
            Level => &[Value, Low, High],
            Source => &[Outcome, Change, Observed],
            BullishAt | BearishAt => &[Score],
            ProbabilityUnit => &[Probability, Confidence, Chance],
            Ordered => &[Chance, Odds, ChanceOf, Chances],
            _ => &[],
        }
    }

    pub(crate) fn takes_several(self, table: TableKind) -> bool {
        use Role::*;
        matches!(self, Question | Cluster | Case | Trial)
            || (matches!(
                self,
                Probability | Direction | Score | Value | Outcome | Estimate | Chance | Odds | Reference | OutcomeFlag
            ) && table == TableKind::Forecasts)
            || (matches!(self, Score | Verdict) && table == TableKind::Runs)
    }

    /// The others need a flag, so that a column which happens to share their name stays a plain column.
    pub fn taken_by_name(self) -> bool {
        use Role::*;
        (self < Forbidden || self == OutcomeLabel)
            && !matches!(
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
                | Estimate
                | Reference
                | Chance
                | Odds
                | ChanceOf
                | OutcomeLabel
                | OutcomeFlag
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
                | Self::OutcomeLabel
                | Self::OutcomeFlag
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
                | N
                | PassAt
                | Estimate
                | Reference
                | Chance
                | Odds
        )
    }

    pub fn describe_all(table: TableKind) -> Vec<RoleInfo> {
        Self::ALL.iter().filter(|role| role.applies_to(table)).map(|role| role.describe(table)).collect()
    }

    /// The values that it takes, where they are few.
    pub(crate) fn choices(self) -> Vec<&'static str> {
        use Role::*;
        match self {
            Evidence => EvidenceClass::ALL.iter().map(|class| class.name()).collect(),
            Unit => vec!["fraction", "percent", "bps", "price"],
            ProbabilityUnit => vec!["fraction", "percent"],
            Roster => vec!["yes"],
            Ordered => vec!["yes", "no"],
            DateOrder => vec!["dmy", "mdy"],
            DateCells => vec!["kept", "swapped"],
            Stamp => vec!["start", "moment", "session"],
            EqualRows => vec!["same", "new"],
            By => Judge::ALL.iter().map(|judge| judge.name()).collect(),
            ResultKind => CheckKind::ALL.iter().map(|kind| kind.name()).collect(),
            _ => Vec::new(),
        }
    }

    fn describe(self, table: TableKind) -> RoleInfo {
        use Role::*;
        let (label, help) = self.wording();
        let choices = self.choices();
        let common = match table {
            TableKind::Forecasts => self <= Evidence || matches!(self, Horizon | KnowledgeCutoff | Reference),
            TableKind::Prices | TableKind::Regimes => matches!(self, Subject | At | Price | From | To | Regime),
            TableKind::Outcomes => matches!(self, Question | Outcome | Change | Unit | KnownAt | Dataset),
            TableKind::Runs => (self <= Evidence && !matches!(self, Score | DueAt)) || self == Verdict,
            TableKind::Reported => {
                !matches!(self, Client | Audience | Zone | DateOrder | DateCells | Note | Regime | Unit)
            }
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
                | KnowledgeCutoff
                | Exchange
                | Source
                | Zone
                | Configuration
                | Round
                | Grader
                | PassAt
                | Run
                | N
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
            Self::Value => ("Value", "A quantile, one on each row, or a reported figure."),
            Self::Quantiles => ("Quantiles", "All of them in one cell, as LEVEL:VALUE;LEVEL:VALUE."),
            Self::Conviction => ("Conviction", "A named level from the store's table, which stands for a confidence."),
            Self::Claim => ("Claim", "What was claimed, where a person must settle it and no price can."),
            Self::Note => ("Note", "What the system wrote at the time."),
            Self::Explanation => ("Explanation", "What was said once the outcome was known."),
            Self::EvidenceAt => ("Evidence dated", "The time of the newest evidence that the forecast used."),
            Self::KnowledgeCutoff => {
                ("Knowledge cutoff", "For a replay: the last day that its model was trained on, or none.")
            }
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
            Self::DueAt => ("Due at", "When the question falls due, or a run's verdict can be known."),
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
            Self::Observed => ("Observed", "The amount that was seen, for an estimate or a range."),
            Self::Source => ("Source", "Where the outcome came from."),
            Self::Horizon => {
                ("Horizon", "How many sessions ahead. With no horizon or due time, a call is for the next close.")
            }
            Self::Exchange => {
                ("Exchange", "Whose sessions apply: a city or a code such as NYSE, or CME, FX or round-the-clock.")
            }
            Self::Benchmark => ("Benchmark", "What the move is relative to."),
            Self::Reason => ("Reason", "Why a forecast was not made, or what a verdict rests on."),
            Self::Check => ("Check", "The check that the verdict is for."),
            Self::Verdict => ("Verdict", "pass, fail, not_applicable, unproven or unresolved."),
            Self::Cost => ("Cost", "What the run cost."),
            Self::LatencyMs => ("Latency", "How long the run took, in milliseconds."),
            Self::Forbidden => ("Forbidden skill", "A skill that must not fire: a near miss."),
            Self::Error => ("Error", "Why the run crashed or timed out. Blank if it finished."),
            Self::Answer => ("Answer", "What the system answered."),
            Self::Abstention => ("Abstention", "Why it chose not to answer. Blank if it did not choose that."),
            Self::Configuration => ("Configuration", "The version of the configuration that it ran under."),
            Self::Round => ("Round", "The sitting that it was run in, where trials are numbered anew in each."),
            Self::By => ("Given by", "Who gave the verdict: code, model or person."),
            Self::Grader => ("Grader", "The name of whoever gave it."),
            Self::Serious => ("Serious", "Yes if failing this check fails the run, whatever else passed."),
            Self::PassAt => ("Pass mark", "A score from here upward passes, where there is no verdict."),
            Self::ResultKind => ("Kind of result", "deterministic, model_dependent or presentation."),
            Self::Metric => ("Metric", "What was reported, such as accuracy or plan_inclusion."),
            Self::N => ("n", "How many rows the figure was made from."),
            Self::Run => ("Run", "The publisher's name for the run. One that is published twice counts once."),
            Self::Zone => ("Time zone", "For times with no offset, such as America/New_York."),
            Self::DateOrder => ("Date order", "Whether 01/02/2026 has the day (dmy) or the month (mdy) first."),
            Self::DateCells => {
                ("Date cells", "Whether a spreadsheet swapped day and month in the dates that it recognised.")
            }
            Self::Stamp => {
                ("Time stamps", "Whether a time is a bar's start, the moment of the price, or only names the session.")
            }
            Self::EqualRows => {
                ("Equal rows", "Whether unnamed rows that equal stored ones are the same forecasts, or new ones.")
            }
            Self::Estimate => ("Estimate", "One number for an amount. Several columns make one system each."),
            Self::Reference => {
                ("Reference", "What the market or the consensus said on that row. Findings are against it.")
            }
            Self::Chance => ("Chances", "A column for each of several outcomes, which its heading names."),
            Self::Odds => ("Odds", "Decimal odds, a column for each outcome. Beside chances, they are the reference."),
            Self::ChanceOf => ("Chance of", "Which of several outcomes the row's probability is of."),
            Self::Chances => ("Chances in one cell", "As LABEL:CHANCE;LABEL:CHANCE."),
            Self::ReferenceChances => {
                ("Reference's chances", "The market's, in one cell, as LABEL:CHANCE;LABEL:CHANCE.")
            }
            Self::Ordered => ("Ordered", "Whether the several outcomes lie on a scale, in the order given."),
            Self::OutcomeLabel => ("Outcome by name", "Which of several outcomes happened."),
            Self::OutcomeFlag => ("Outcome flags", "A column of 1 or 0 for each of several outcomes."),
            Self::ProbabilityUnit => ("Unit of probabilities", "Where it differs from the unit of changes."),
        }
    }
}
