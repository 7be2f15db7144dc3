//! The one table of roles: each one's name, the kinds of table that it is in, its traits, its label and its help.

use backsight_record::TableKind::{self, Forecasts, Outcomes, Prices, Regimes, Reported, Runs};
use backsight_record::named_enum;

use self::Trait::{Answer, Label, NeedsFlag, Number, OfOutcome, Settable, Time, Value};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trait {
    /// It is a whole answer, and only a table of forecasts has it.
    Answer,
    /// It gives a name, and its column is still a dimension under its own heading.
    Label,
    /// What was said or what happened. A column can be only one such thing.
    Value,
    OfOutcome,
    Time,
    Number,
    /// One value of it may be given for every row.
    Settable,
    /// A column that happens to share its name stays a plain column.
    NeedsFlag,
}

pub(super) struct RoleEntry {
    pub tables: &'static [TableKind],
    pub traits: &'static [Trait],
    pub label: &'static str,
    pub help: &'static str,
}

macro_rules! roles {
    ($($role:ident = $name:literal in $tables:expr, $traits:expr, $label:literal, $help:literal;)+) => {
        named_enum! { Role { $($role = $name),+ } }

        impl Role {
            pub(super) fn entry(self) -> &'static RoleEntry {
                match self {
                    $(Self::$role => &RoleEntry { tables: $tables, traits: $traits, label: $label, help: $help }),+
                }
            }
        }
    };
}

// In the order that the import dialog offers them.
roles! {
    Probability = "probability" in &[Forecasts], &[Answer, Value, Number],
        "Probability", "The chance of yes, or of a rise. Several columns make one system each.";
    Direction = "direction" in &[Forecasts], &[Answer, Value],
        "Direction", "Up, down or abstain.";
    Confidence = "confidence" in &[Forecasts], &[Value, Number],
        "Confidence", "The chance that the call is right.";
    Score = "score" in &[Forecasts, Runs], &[Value, Number],
        "Score", "A number that ranks, and is not a probability.";
    BullishAt = "bullish_at" in &[Forecasts], &[Number, Settable],
        "Bullish at", "A score from here upward calls up.";
    BearishAt = "bearish_at" in &[Forecasts], &[Number, Settable],
        "Bearish at", "A score from here downward calls down.";
    Case = "case" in &[Runs], &[Label],
        "Case", "The task that was tried.";
    Trial = "trial" in &[Runs], &[Label],
        "Trial", "Which try of the case. Rows that share case and trial are one run.";
    Expected = "expected" in &[Runs], &[],
        "Expected skill", "A skill that the run should have called.";
    Plan = "plan" in &[Runs], &[],
        "Plan", "The skills that it called, in order, with ; between them.";
    At = "at" in &[Runs, Prices, Reported], &[Time],
        "Time", "When the run happened, or the price's date.";
    Price = "price" in &[Prices], &[Number],
        "Price", "The close. An adjusted one is preferred.";
    From = "from" in &[Regimes], &[Time],
        "From", "The period's first day.";
    To = "to" in &[Regimes], &[Time],
        "To", "Its last day. Without one, it lasts until the next period.";
    Outcome = "outcome" in &[Forecasts, Outcomes], &[Value, OfOutcome, Number],
        "Outcome", "Yes or no, 1 or 0. 0.5 is a tie.";
    Change = "change" in &[Forecasts, Outcomes], &[Value, OfOutcome, Number],
        "Change", "The signed move that followed.";
    Unit = "unit" in &[Forecasts, Outcomes, Reported], &[],
        "Unit", "Whether probabilities, changes and ranges are fractions or percents, or ranges are prices.";
    Question = "question" in &[Forecasts, Outcomes], &[Label],
        "Question", "What identifies the thing forecast. Several columns make one key.";
    Subject = "subject" in &[Forecasts, Outcomes, Prices, Regimes], &[Label, Settable],
        "Subject", "What it is about, such as a ticker.";
    MadeAt = "made_at" in &[Forecasts, Outcomes], &[Time],
        "Made at", "When the forecast was saved.";
    DueAt = "due_at" in &[Forecasts, Outcomes, Runs], &[Time],
        "Due at", "When the question falls due, or a run's verdict can be known.";
    System = "system" in &[Forecasts, Outcomes, Runs, Reported], &[Label, Settable],
        "System", "The agent and its version.";
    Dataset = "dataset" in &[Forecasts, Outcomes, Runs, Reported], &[Label, Settable],
        "Dataset", "Keeps unrelated records apart.";
    Evidence = "evidence" in &[Forecasts, Outcomes, Runs, Reported], &[],
        "Evidence class", "How close to real use the rows were made.";
    ClosesAt = "closes_at" in &[Forecasts, Outcomes], &[Time],
        "Closes at", "A forecast must come before this. It defaults to the due time.";
    Settled = "settled" in &[Forecasts, Outcomes], &[Value, OfOutcome],
        "Settled", "No means pending, whatever else the row holds.";
    KnownAt = "known_at" in &[Forecasts, Outcomes], &[OfOutcome, Time],
        "Known at", "When the outcome became known.";
    Cluster = "cluster" in &[Forecasts, Outcomes, Runs], &[Label],
        "Cluster", "Rows that stand or fall together, such as one race. Several columns make one key.";
    Regime = "regime" in &[Forecasts, Outcomes, Runs, Regimes, Reported], &[Label],
        "Regime", "The state of the market.";
    Client = "client" in TableKind::ALL, &[Settable],
        "Client", "Whose record it is. Blank is the house's.";
    Audience = "audience" in TableKind::ALL, &[Settable],
        "Audience", "house, shared or client:NAME.";
    Observed = "observed" in &[Forecasts, Outcomes], &[Value, OfOutcome, Number],
        "Observed", "The amount that was seen, for an estimate or a range.";
    Source = "source" in &[Forecasts, Outcomes], &[OfOutcome, Settable],
        "Source", "Where the outcome came from.";
    Horizon = "horizon" in &[Forecasts, Outcomes], &[Settable],
        "Horizon", "How many sessions ahead. With no horizon or due time, a call is for the next close.";
    Exchange = "exchange" in &[Forecasts, Outcomes], &[Settable],
        "Exchange", "Whose sessions apply: a city or a code such as NYSE, or CME, FX or round-the-clock.";
    Benchmark = "benchmark" in &[Forecasts, Outcomes], &[Settable],
        "Benchmark", "What the move is relative to.";
    Low = "low" in &[Forecasts, Reported], &[Value, Number],
        "Low", "The bottom of a range.";
    High = "high" in &[Forecasts, Reported], &[Value, Number],
        "High", "The top of a range.";
    Level = "level" in &[Forecasts], &[Number, Settable],
        "Level", "How often the range should hold, or the level of a quantile.";
    Value = "value" in &[Forecasts, Reported], &[Value, Number],
        "Value", "A quantile, one on each row, or a reported figure.";
    Quantiles = "quantiles" in &[Forecasts], &[NeedsFlag],
        "Quantiles", "All of them in one cell, as LEVEL:VALUE;LEVEL:VALUE.";
    Conviction = "conviction" in &[Forecasts], &[Value, NeedsFlag],
        "Conviction", "A named level from the store's table, which stands for a confidence.";
    Claim = "claim" in &[Forecasts, Outcomes], &[NeedsFlag],
        "Claim", "What was claimed, where a person must settle it and no price can.";
    Note = "note" in &[Forecasts, Reported], &[NeedsFlag],
        "Note", "What the system wrote at the time.";
    Explanation = "explanation" in &[Forecasts, Outcomes], &[OfOutcome, NeedsFlag],
        "Explanation", "What was said once the outcome was known.";
    EvidenceAt = "evidence_at" in &[Forecasts], &[Time, NeedsFlag],
        "Evidence dated", "The time of the newest evidence that the forecast used.";
    EvidenceCount = "evidence_count" in &[Forecasts], &[NeedsFlag],
        "Evidence count", "How many pieces of evidence it had. 0 is flagged.";
    KnowledgeCutoff = "knowledge_cutoff" in &[Forecasts], &[Settable],
        "Knowledge cutoff", "For a replay: the last day that its model was trained on, or none.";
    Roster = "roster" in &[Forecasts, Outcomes], &[NeedsFlag],
        "Roster", "Every system was asked these questions, so one with no forecast is missing.";
    Reason = "reason" in &[Forecasts, Runs], &[NeedsFlag],
        "Reason", "Why a forecast was not made, or what a verdict rests on.";
    Check = "check" in &[Runs], &[],
        "Check", "The check that the verdict is for.";
    Verdict = "verdict" in &[Runs], &[Value],
        "Verdict", "pass, fail, not_applicable, unproven or unresolved.";
    Cost = "cost" in &[Runs], &[Number],
        "Cost", "What the run cost.";
    LatencyMs = "latency_ms" in &[Runs], &[Number],
        "Latency", "How long the run took, in milliseconds.";
    Zone = "zone" in TableKind::ALL, &[Settable],
        "Time zone", "For times with no offset, such as America/New_York.";
    DateOrder = "date_order" in TableKind::ALL, &[NeedsFlag],
        "Date order", "Whether 01/02/2026 has the day (dmy) or the month (mdy) first.";
    ProbabilityUnit = "probability_unit" in &[Forecasts], &[NeedsFlag],
        "Unit of probabilities", "Where it differs from the unit of changes.";
    Forbidden = "forbidden" in &[Runs], &[NeedsFlag],
        "Forbidden skill", "A skill that must not fire: a near miss.";
    Error = "error" in &[Runs], &[NeedsFlag],
        "Error", "Why the run crashed or timed out. Blank if it finished.";
    Answer = "answer" in &[Runs], &[NeedsFlag],
        "Answer", "What the system answered.";
    Abstention = "abstention" in &[Runs], &[NeedsFlag],
        "Abstention", "Why it chose not to answer. Blank if it did not choose that.";
    Configuration = "configuration" in &[Runs], &[Settable, NeedsFlag],
        "Configuration", "The version of the configuration that it ran under.";
    Round = "round" in &[Runs], &[Settable, NeedsFlag],
        "Round", "The sitting that it was run in, where trials are numbered anew in each.";
    By = "by" in &[Runs], &[NeedsFlag],
        "Given by", "Who gave the verdict: code, model or person.";
    Grader = "grader" in &[Runs], &[Settable, NeedsFlag],
        "Grader", "The name of whoever gave it.";
    Serious = "serious" in &[Runs], &[NeedsFlag],
        "Serious", "Yes if failing this check fails the run, whatever else passed.";
    PassAt = "pass_at" in &[Runs], &[Number, Settable, NeedsFlag],
        "Pass mark", "A score from here upward passes, where there is no verdict.";
    ResultKind = "result_kind" in &[Runs], &[NeedsFlag],
        "Kind of result", "deterministic, model_dependent or presentation.";
    Metric = "metric" in &[Reported], &[NeedsFlag],
        "Metric", "What was reported, such as accuracy or plan_inclusion.";
    N = "n" in &[Reported], &[Number, Settable, NeedsFlag],
        "n", "How many rows the figure was made from.";
    Run = "run" in &[Reported], &[Settable, NeedsFlag],
        "Run", "The publisher's name for the run. One that is published twice counts once.";
    Stamp = "stamp" in &[Prices], &[NeedsFlag],
        "Time stamps", "Whether a time is a bar's start, the moment of the price, or only names the session.";
    DateCells = "date_cells" in TableKind::ALL, &[NeedsFlag],
        "Date cells", "Whether a spreadsheet swapped day and month in the dates that it recognised.";
    EqualRows = "equal_rows" in &[Forecasts], &[NeedsFlag],
        "Equal rows", "Whether unnamed rows that equal stored ones are the same forecasts, or new ones.";
    Estimate = "estimate" in &[Forecasts], &[Answer, Value, Number, NeedsFlag],
        "Estimate", "One number for an amount. Several columns make one system each.";
    Reference = "reference" in &[Forecasts], &[Value, Number, NeedsFlag],
        "Reference", "What the market or the consensus said on that row. Findings are against it.";
    Chance = "chance" in &[Forecasts], &[Answer, Value, Number, NeedsFlag],
        "Chances", "A column for each of several outcomes, which its heading names.";
    Odds = "odds" in &[Forecasts], &[Answer, Value, Number, NeedsFlag],
        "Odds", "Decimal odds, a column for each outcome. Beside chances, they are the reference.";
    ChanceOf = "chance_of" in &[Forecasts], &[Value, NeedsFlag],
        "Chance of", "Which of several outcomes the row's probability is of.";
    Chances = "chances" in &[Forecasts], &[Answer, NeedsFlag],
        "Chances in one cell", "As LABEL:CHANCE;LABEL:CHANCE.";
    ReferenceChances = "reference_chances" in &[Forecasts], &[NeedsFlag],
        "Reference's chances", "The market's, in one cell, as LABEL:CHANCE;LABEL:CHANCE.";
    Ordered = "ordered" in &[Forecasts], &[NeedsFlag],
        "Ordered", "Whether the several outcomes lie on a scale, in the order given.";
    OutcomeLabel = "outcome_label" in &[Forecasts, Outcomes], &[Value, OfOutcome],
        "Outcome by name", "Which of several outcomes happened.";
    OutcomeFlag = "outcome_flag" in &[Forecasts], &[Value, OfOutcome, NeedsFlag],
        "Outcome flags", "A column of 1 or 0 for each of several outcomes.";
}
