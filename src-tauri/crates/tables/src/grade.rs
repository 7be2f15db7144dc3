//! Where a row counts: as a hit, as a miss, or left out for a reason. The counts and the rows that they open both come
//! from here.

use backsight_record::{CheckKind, Gap, Result, RunStatus};
use backsight_view::{Exclusion, Measure, Narrowing, Part, Scale};
use chrono::Datelike;
use polars::prelude::{Column, DataFrame};

use crate::Facts;
use crate::columns::{Columnar, named_columns};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Grade {
    Hit,
    Miss,
    Out(Exclusion),
}

impl Grade {
    pub fn of(hit: bool) -> Self {
        if hit { Self::Hit } else { Self::Miss }
    }

    pub fn is_in(self, part: Part) -> bool {
        match part {
            Part::Total => true,
            Part::Counted => !matches!(self, Self::Out(_)),
            Part::Hits => self == Self::Hit,
            Part::Misses | Part::NonPass(_) => self == Self::Miss,
            Part::Excluded(reason) => self == Self::Out(reason),
        }
    }
}

pub trait Graded: Send + Sync {
    /// What a row is called, and what its question or case is.
    const NOUN: &str;
    const ITEM: &str;
    /// Its rows are trials of cases, and not forecasts.
    const OF_TRIALS: bool = false;

    fn facts(&self) -> &Facts;

    /// The one place that decides where a row counts.
    fn grade(&self, measure: &Measure) -> Grade;

    /// Of runs: how it stands on a measure that tells kinds of non-pass apart.
    fn status(&self, _measure: &Measure) -> Option<RunStatus> {
        None
    }

    fn is_serious(&self) -> bool {
        false
    }

    /// The row as the gate reads it.
    fn confirmed(&self) -> &Self {
        self
    }

    fn kind(&self) -> Option<CheckKind> {
        None
    }

    /// Its number on a scale, if it is scored there.
    fn on_scale(&self, _scale: Scale) -> Option<f64> {
        None
    }

    /// Whether it is left out in a way that could hide a wrong answer: rule 6 counts it as one.
    fn is_unanswered(&self, measure: &Measure) -> bool;

    /// How it is left out, where that could hide a wrong result and a person can vouch that it does not.
    fn gap(&self, _measure: &Measure) -> Option<Gap> {
        None
    }

    /// Whether a person has vouched so.
    fn is_accepted(&self) -> bool {
        false
    }

    /// Whether nothing says what its model could have recalled.
    fn lacks_cutoff(&self) -> bool {
        false
    }

    /// Whether its result can be held against another system's on the same question.
    fn pairs_with(&self, _other: &Self, _measure: &Measure) -> bool {
        true
    }

    /// Whether it avoids a failure of another system's on the same case only for want of a verdict.
    fn escapes(&self, _failed: &Self) -> bool {
        false
    }

    /// Whether it is within a narrowing by what a forecast said.
    fn answers_within(&self, _narrowing: &Narrowing) -> bool {
        false
    }

    fn is_within(&self, narrowing: &Narrowing) -> bool {
        match narrowing {
            Narrowing::Between { scale, low, high } => {
                self.on_scale(*scale).is_some_and(|value| (low.get()..=high.get()).contains(&value))
            }
            Narrowing::Days { from, to } => {
                self.facts().day.is_some_and(|day| (*from..=*to).contains(&day.num_days_from_ce()))
            }
            Narrowing::Graded { measure, hit } => self.grade(measure) == Grade::of(*hit),
            // That depends on the other rows.
            Narrowing::Cases | Narrowing::Outside(_) => true,
            Narrowing::ChanceOf { .. } | Narrowing::Likeliest(_) | Narrowing::WithBaseline { .. } => {
                self.answers_within(narrowing)
            }
        }
    }
}

named_columns!(Exclusion);

/// Whether it is a hit, or else why it is left out.
impl Columnar for Grade {
    fn write(name: &str, values: &[Option<&Self>], columns: &mut Vec<Column>) -> Result<()> {
        let split = |grade: &Self| match *grade {
            Self::Out(reason) => (false, Some(reason)),
            grade => (grade == Self::Hit, None),
        };
        let pairs: Vec<Option<(bool, Option<Exclusion>)>> = values.iter().map(|grade| grade.map(split)).collect();
        Columnar::write(name, &Vec::from_iter(pairs.iter().map(Option::as_ref)), columns)
    }

    fn read(name: &str, frame: &DataFrame) -> Result<Vec<Option<Self>>> {
        let pairs = <(bool, Option<Exclusion>)>::read(name, frame)?;
        Ok(pairs
            .into_iter()
            .map(|pair| pair.map(|(is_hit, reason)| reason.map_or(Self::of(is_hit), Self::Out)))
            .collect())
    }
}
