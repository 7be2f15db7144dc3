//! Names for sets of rows. A figure's counts and its drill-down both come from one of these, so they cannot disagree.

use std::collections::BTreeMap;

use backsight_record::words::count;
use backsight_record::{Finite, FloorCheck, Gap, RunStatus, named_enum};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Filter;

/// The value of each dimension that defines a slice.
pub type Group = BTreeMap<String, String>;

named_enum! {
    /// Why a row is not in a figure's `n`. A forecast falls under the first that applies.
    Exclusion {
        Retracted = "retracted",
        /// Its outcome is from no later than its model's knowledge cutoff, so it may have been recalled.
        BeforeCutoff = "before_cutoff",
        Missing = "missing",
        Late = "late",
        Pending = "pending",
        /// With no due time, it settled yes while others asked as lately are still open.
        SettledEarly = "settled_early",
        Unresolved = "unresolved",
        Abstained = "abstained",
        Tie = "tie",
        NotApplicable = "not_applicable",
        /// In a comparison: outside the days that both systems cover.
        OutsidePeriod = "outside_period",
        /// In a comparison: the other system has nothing scored to hold it against, or a later forecast stands for it.
        Unpaired = "unpaired",
        /// In a confidence sequence: made before the previous day's questions had settled.
        Overlapping = "overlapping",
        /// In a study that starts at its registration: there before it.
        BeforeStudy = "before_study",
        /// In a study of a fixed size: scored after that size was reached.
        BeyondSize = "beyond_size",
        /// In a funnel: stopped at an earlier stage.
        NotReached = "not_reached",
    }
}

named_enum! {
    /// The number on which a forecast is checked for calibration.
    Scale {
        Probability = "probability",
        Confidence = "confidence",
        Score = "score",
    }
}

named_enum! {
    /// How far down a plan the expected skill may be.
    Depth {
        Anywhere = "plan_inclusion",
        First = "top1",
        FirstThree = "top3",
    }
}

/// The rule that sorts rows into hits, misses and exclusions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// The call was right.
    Call,
    /// A call was made and graded.
    Coverage,
    /// The constant call, up if true, was right where the system made a call.
    Always(bool),
    /// What the number speaks of happened.
    Event(Scale),
    /// The call was right, where anything nearer to neutral than this abstains.
    CallBeyond(Finite),
    /// Following the call gained, at this cost in basis points. An abstention stays flat, and so is in `n`.
    Trade(Finite),
    /// The outcome was in the central interval of this level, or with none in the stated range.
    Inside(Option<Finite>),
    /// It has quantiles to score. Every such row is a hit.
    Quantiles,
    /// The outcome was at or below the quantile of this level.
    Below(Finite),
    /// It has an estimate to score. Every such row is a hit.
    Estimated,
    /// The likeliest of its several outcomes happened.
    Outcomes,
    /// Of its several outcomes, the one with this label happened.
    Happened(String),
    /// It has a number to rank by, and a move. Every such row is a hit.
    Ranked,
    /// A model grader passed it on this check, whatever a person then said.
    ByModel(String),
    /// The expected skill was in the plan.
    Routed(Depth),
    /// This skill, which the run did not expect, was in the plan.
    StandIn(String),
    /// The skill that must not fire did not.
    Quiet,
    /// The run passed.
    Passed,
    /// Under a profile, it passed the profile's own checks (true), or the house's.
    Criteria(bool),
    /// This check passed.
    Check(String),
    /// Every check that answers for this one of the nine passed.
    Floor(FloorCheck),
    /// This check gave a score. Every such row is a hit.
    Scored(String),
    /// The case's runs all passed, or none did.
    Agreed,
    /// The case has at least this many runs, or has failed one. Every such row is a hit.
    Trials(u32),
    /// It abstained, among runs where that was right (true) or was not.
    Abstained(bool),
    /// It has a cost. Every such row is a hit.
    Cost,
    /// Likewise, a latency.
    Latency,
    /// A reported figure has no rows.
    Nothing,
    /// The run is there, and every check that decides it has a verdict. With true, a recorded plan is enough.
    Evidenced(bool),
    /// It cleared all nine checks of the floor.
    Cleared,
    /// It has a serious failure.
    Grave,
    /// It got through the last of these stages, each named by its check, having reached it.
    Stage(Vec<String>),
}

impl Measure {
    /// What a hit and a miss are called.
    pub fn hit_and_miss(&self) -> [&'static str; 2] {
        match self {
            Self::Call | Self::CallBeyond(_) | Self::Always(_) | Self::Event(Scale::Confidence) => ["right", "wrong"],
            Self::Coverage => ["called", "not called"],
            Self::Below(_) => ["at or below", "above"],
            Self::Outcomes => ["as expected", "otherwise"],
            Self::Event(Scale::Probability) | Self::Happened(_) => ["happened", "did not"],
            Self::Event(Scale::Score) => ["up", "down"],
            Self::Trade(_) => ["gained", "did not"],
            Self::Inside(_) | Self::Quantiles => ["inside", "outside"],
            Self::Routed(_) => ["routed", "missed"],
            Self::StandIn(_) => ["with it", "without"],
            Self::Quiet => ["stayed quiet", "did not"],
            Self::Evidenced(_) => ["with a result", "without"],
            Self::Grave => ["serious", "not"],
            Self::Stage(_) => ["got through", "did not"],
            Self::Agreed => ["agree", "differ"],
            Self::Abstained(_) => ["abstained", "did not"],
            Self::Passed | Self::Cleared | Self::Criteria(_) | Self::Check(_) | Self::ByModel(_) | Self::Floor(_) => {
                ["passed", "failed"]
            }
            Self::Estimated
            | Self::Ranked
            | Self::Trials(_)
            | Self::Scored(_)
            | Self::Cost
            | Self::Latency
            | Self::Nothing => ["scored", "not scored"],
        }
    }

    pub fn is_of_routes(&self) -> bool {
        matches!(self, Self::Routed(_) | Self::StandIn(_) | Self::Quiet)
    }

    pub fn is_of_runs(&self) -> bool {
        use Measure::*;
        matches!(
            self,
            Passed
                | Criteria(_)
                | Check(_)
                | ByModel(_)
                | Floor(_)
                | Scored(_)
                | Agreed
                | Trials(_)
                | Abstained(_)
                | Cost
                | Latency
                | Evidenced(_)
                | Cleared
                | Grave
                | Stage(_)
        )
    }
}

/// A part of a slice that no dimension names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Narrowing {
    /// Rows scored on this scale with a value in the closed range.
    Between { scale: Scale, low: Finite, high: Finite },
    /// Rows whose day is in the closed range, as days from the start of the common era.
    Days { from: i32, to: i32 },
    /// The hits (true) or the misses (false) of a measure.
    Graded { measure: Measure, hit: bool },
    /// Rows that gave this outcome a chance in this one of ten even bins.
    ChanceOf { label: String, bin: u32 },
    /// Rows whose likeliest outcome has this label.
    Likeliest(String),
    /// Without the rows that this measure scores and that have no reference, or with `or_naive` no last value either.
    WithBaseline { measure: Measure, or_naive: bool },
    /// Rows that are not under this filter.
    Outside(Box<Filter>),
    /// Each case's worst run, which stands for it.
    Cases,
}

/// Leaves rows out because of other rows. It is applied to a whole system, before any slicing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum RowRule {
    /// Keeps each question's last scored forecast, where this other system has one too.
    Paired { other: String, measure: Measure },
    /// Of those pairs, keeps the ones in which only one side was right.
    Differing,
    /// Of those pairs, keeps the ones whose other side is in this slice.
    Beside(Group),
    /// Keeps what was made after the previous day kept had settled.
    Sequential(Measure),
    /// Adds, as missing, this other system's runs of the cases that this one never ran.
    Matched(String),
    /// Keeps the cases that this other system has a score on too.
    ScoredWith { other: String, check: String },
    /// Keeps the questions or cases that all of these other systems are scored on too, and of a question its last forecast.
    Shared { others: Vec<String>, measure: Measure },
    /// Keeps the days on which enough names are ranked.
    CrossSections,
    /// Keeps what entered the record after a time, given in microseconds. With `outcomes`, it must also have been unsettled then.
    After { time_us: String, outcomes: bool },
    /// Keeps the first rows to be scored, up to a study's size.
    First { size: u32, measure: Measure },
    /// Reads runs as the gate does: one that only a model grader fails is unproven.
    Confirmed,
    /// Counts the rows with these gaps against the system, and no others.
    Gaps(Vec<Gap>),
    /// Leaves out the runs that are missing, stale or unproven.
    Known(Measure),
}

/// All the rows behind one figure, within the filter that it was made under.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Selection {
    pub dataset: String,
    pub system: String,
    pub group: Group,
    pub narrowing: Option<Narrowing>,
    #[serde(rename = "sieves")]
    pub rules: Vec<RowRule>,
    pub measure: Measure,
}

/// Which of a figure's rows a count stands for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// `total`
    Total,
    /// `n`
    Counted,
    /// `k`
    Hits,
    /// `n - k`
    Misses,
    Excluded(Exclusion),
    /// The misses that stand so.
    NonPass(RunStatus),
}

/// "40 missing, 3 not applicable". Nothing where no row is excluded.
pub fn exclusions(excluded: &BTreeMap<Exclusion, u32>) -> Option<String> {
    let parts: Vec<String> =
        excluded.iter().map(|(reason, &rows)| format!("{} {}", count(rows), reason.name().replace('_', " "))).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exclusions_are_listed_in_their_own_order() {
        let excluded = BTreeMap::from([(Exclusion::NotApplicable, 3), (Exclusion::Missing, 1200)]);
        assert_eq!(exclusions(&excluded).as_deref(), Some("1,200 missing, 3 not applicable"));
    }
}
