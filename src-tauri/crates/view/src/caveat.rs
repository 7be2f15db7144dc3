//! What a reader must know before trusting a figure. Each is data until it is shown, and is sent as its sentence.

use std::collections::BTreeMap;
use std::fmt;

use backsight_record::words::{count, counted, decimal, listed, ratio};
use backsight_record::{Gap, Name};
use serde::{Serialize, Serializer};

use crate::{BaselineName, Measure};

/// So many forecasts, runs, cases or the like.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rows {
    count: u32,
    noun: &'static str,
}

impl Rows {
    pub fn new(count: u32, noun: &'static str) -> Self {
        Self { count, noun }
    }
}

impl fmt::Display for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&counted(self.count, self.noun))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Caveat {
    // Rows that are left out.
    Missing {
        rows: Rows,
        total: u32,
        measure: Measure,
    },
    BeforeCutoff(Rows),
    SettledEarly(Rows),
    Gaps(BTreeMap<Gap, u32>),
    UnwitnessedAbstentions(u32),
    AwaitingSplit(Rows),
    Late(Rows),
    Retracted {
        rows: Rows,
        after_outcome: u32,
    },
    SkippedRows(u32),
    WithheldBatches(u32),
    Undated(Rows),
    Unpaired(Rows),
    RepeatedCases(Rows),
    OverlappingCalls(Rows),

    // Rows that are scored.
    Altered(Rows),
    Flagged {
        rows: Rows,
        scored: u32,
        flag: &'static str,
    },
    TakenAsIndependent,
    Untimed {
        rows: u32,
        scored: u32,
    },
    /// What a source, a contract or a person says of the rows.
    Note(Name),
    MoreNotes(u32),
    TooFewUnits {
        units: Rows,
        needed: u32,
    },
    TooMuchOverlap {
        overlap: u32,
        units: Rows,
    },
    NoKnowledgeCutoff,
    NoEvidenceClass,
    Synthetic,
    /// It is about the rows of the other system of a pair.
    OfOtherSide {
        caveat: Box<Caveat>,
        system: String,
    },

    // The finding.
    WithoutBaseline {
        rows: Rows,
        baseline: BaselineName,
    },
    Drifting,
    OneOfSlices(u32),
    Lapsed {
        day: String,
    },
    FreeRule(BaselineName),
    RestsOnUnknownRuns,
    OtherScoreDisagrees {
        name: &'static str,
        before: String,
        after: String,
    },

    // Returns.
    NoTradingResult,
    MovesOver100Percent,
    Annualised {
        periods_a_year: f64,
    },

    // Reported figures.
    PublishedWithoutRows,
    PersonSays(String),
    PublisherSays(Name),

    // Studies and cards.
    PlanTooLate(Rows),
    PlanMayPostdate,
    OverCostCap {
        spend: String,
    },
    NoPromise,
    StudiesTried {
        studies: u32,
        system: String,
    },
    UnrecordedComponents(Vec<String>),
    SeedsOnTrust,
    NoTrace,
    CardWrittenLate,
}

fn lacking(measure: &Measure) -> String {
    match measure {
        Measure::Cost => "No cost was recorded".to_owned(),
        Measure::Latency => "No latency was recorded".to_owned(),
        Measure::Scored(_) => "There is no score".to_owned(),
        Measure::Abstained(_) => "Whether it answered was not recorded".to_owned(),
        Measure::Trials(needed) => format!("There are fewer than {needed} runs"),
        _ => "No answer was given".to_owned(),
    }
}

impl Caveat {
    /// With no full stop.
    fn sentence(&self) -> String {
        match self {
            Self::Missing { rows, total, measure } => {
                format!("{} for {} {}s", lacking(measure), ratio(rows.count, *total), rows.noun)
            }
            Self::BeforeCutoff(rows) => {
                format!("Left out, as the model may have recalled the outcome: {rows} from up to its knowledge cutoff")
            }
            Self::SettledEarly(rows) => {
                format!("Left out until a question asked as lately settles no: {rows} that settled yes early")
            }
            Self::Gaps(gaps) => {
                let each: Vec<String> = gaps.iter().map(|(gap, &rows)| gap.counted(rows)).collect();
                format!("Without a result, which could hide wrong ones: {}", listed(&each).unwrap_or_default())
            }
            Self::UnwitnessedAbstentions(rows) => format!(
                "{} {} not witnessed, and may have been made with hindsight",
                counted(*rows, "abstention"),
                if *rows == 1 { "was" } else { "were" }
            ),
            Self::AwaitingSplit(rows) => {
                format!("Unresolved until a person confirms a jump that looks like a split: {rows}")
            }
            Self::Late(rows) => format!("{rows} came after the question had closed"),
            Self::Retracted { rows, after_outcome: 0 } => format!("{rows} retracted"),
            Self::Retracted { rows, after_outcome } => {
                format!("{rows} retracted, {} after the outcome was known", count(*after_outcome))
            }
            Self::SkippedRows(rows) => format!("Imports into this dataset skipped {}", counted(*rows, "bad row")),
            Self::WithheldBatches(1) => "1 batch was withheld, as filed under the wrong client".into(),
            Self::WithheldBatches(batches) => {
                format!("{} batches were withheld, as filed under the wrong client", count(*batches))
            }
            Self::Undated(rows) => format!("The dates leave out {rows} with no date"),
            Self::Unpaired(rows) => format!(
                "{} had no pair, which can flatter either side",
                counted(rows.count, &format!("scored {}", rows.noun))
            ),
            Self::RepeatedCases(rows) => format!("The sequence leaves out {rows} that repeat a case on a later day"),
            Self::OverlappingCalls(rows) => {
                format!("The sequence leaves out {rows} made before the previous day's had settled")
            }
            Self::Altered(rows) => format!("{rows} changed after the outcome was known"),
            Self::Flagged { rows, scored, flag } => {
                format!("Flagged in {} scored {}s: {flag}", ratio(rows.count, *scored), rows.noun)
            }
            Self::TakenAsIndependent => {
                "With no due time, horizon or cluster, questions asked on one day are taken as independent".into()
            }
            Self::Untimed { rows, scored } => {
                let which = if rows == scored { "the".to_owned() } else { ratio(*rows, *scored) };
                format!("No times put {which} forecasts before their outcomes, so hindsight is not ruled out")
            }
            Self::Note(note) => note.to_string(),
            Self::MoreNotes(notes) => format!("And {}", counted(*notes, "more note")),
            Self::TooFewUnits { units, needed } => {
                format!("Only {units}: an interval needs {needed}, and a finding more")
            }
            Self::TooMuchOverlap { overlap, units } => {
                format!("Horizons overlap by {overlap} of only {units}, too much for an interval or a finding")
            }
            Self::NoKnowledgeCutoff => {
                "No knowledge cutoff is stated, so the model may have recalled the outcomes".into()
            }
            Self::NoEvidenceClass => "No evidence class was declared".into(),
            Self::Synthetic => "Synthetic data says nothing about a real system".into(),
            Self::OfOtherSide { caveat, system } => format!("{caveat} ({system})"),
            Self::WithoutBaseline { rows, baseline } => {
                format!("The finding leaves out {rows} for which {baseline} is not known")
            }
            Self::Drifting => {
                "Its results change from one stretch of time to the next, so the interval, which is for the \
                long run, is wide. The finding is for these days"
                    .into()
            }
            Self::OneOfSlices(family) => {
                format!("Alone this would be a finding, but not as one of {} slices tested together", count(*family))
            }
            Self::Lapsed { day } => format!("It showed a finding on {day}, which has since lapsed"),
            Self::FreeRule(rule) => format!("Simply {} does as well", rule.phrase()),
            Self::RestsOnUnknownRuns => "The difference rests on runs that are missing, stale or unproven".into(),
            Self::OtherScoreDisagrees { name, before, after } => format!(
                "{name} disagrees: it goes {before} → {after}. The Brier score is the fairer test, since it also weighs \
                 how sure each was"
            ),
            Self::NoTradingResult => {
                "A tally of moves less a flat cost, not a trading result: it knows nothing of size, \
                slippage or borrowing"
                    .into()
            }
            Self::MovesOver100Percent => {
                "Many moves are over 100%: if the file gave percents, import it with unit set to percent".into()
            }
            Self::Annualised { periods_a_year } => format!(
                "Annualised by the square root of {} periods a year, with no risk-free rate",
                decimal(*periods_a_year, 1)
            ),
            Self::PublishedWithoutRows => {
                "It was published without its rows, so it cannot be checked, paired or used for a promotion".into()
            }
            Self::PersonSays(note) => format!("Note: {note}"),
            Self::PublisherSays(note) => format!("The publisher says: {note}"),
            Self::PlanTooLate(rows) => format!("This plan was fixed too late for {rows} that the record already held"),
            Self::PlanMayPostdate => {
                "The plan is not shown to predate every outcome, which a class above replay needs".into()
            }
            Self::OverCostCap { spend } => format!("The study is over its cost cap: {spend}"),
            Self::NoPromise => "It does not show that anything is profitable or safe".into(),
            Self::StudiesTried { studies, system } => format!("{} studies were tried on {system}", count(*studies)),
            Self::UnrecordedComponents(names) => format!(
                "Neither side records its {}, so those are not shown to be the same",
                listed(names).unwrap_or_default()
            ),
            Self::SeedsOnTrust => "The rows have no seed column, so the seeds are taken on trust".into(),
            Self::NoTrace => "No trace stands behind it".into(),
            Self::CardWrittenLate => {
                "The card was written after the candidate's rows were recorded, so only its study was fixed beforehand"
                    .into()
            }
        }
    }
}

impl fmt::Display for Caveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence())
    }
}

impl Serialize for Caveat {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
