//! A module for each kind of answer that a forecast can give. Each grades the measures that are its own. This is the
//! one place that lists them, with the fields that they are stored in and the columns that they are exported as.

mod call;
mod estimate;
mod number;
pub(super) mod outcomes;
mod range;
mod rank;

use backsight_record::{Answer, Chances, Finite, Forecast, RangeForecast, chances_as_cell};
use backsight_view::{Exclusion, Measure, Scale};

use self::estimate::Estimated;
use self::outcomes::SeveralOutcomes;
use super::ending::Ending;
use super::join::Joined;
use crate::columns::columnar;
use crate::frame::FrameBuilder;
use crate::{ForecastRow, Grade};

columnar! {
    Answer { probability, direction, confidence, score, bullish_at, bearish_at }
    RangeForecast { estimate, low, high, level, quantiles, of_price, of_move }
    Forecast {
        key, answer, spread, chances, ordered, reference, reference_chances, conviction, note, evidence_at,
        evidence_count, knowledge_cutoff, reason, labels,
    }
}

/// These end a table of forecasts, so that a new one moves no other.
pub(super) fn columns<'a, 'r>(builder: FrameBuilder<'a, Joined<'r>>) -> FrameBuilder<'a, Joined<'r>> {
    builder
        .number("estimate", |j| j.forecast.spread.estimate.map(Finite::get))
        .text("chances", |j| as_cell(&j.forecast.chances))
        .text("ordered", |j| j.forecast.ordered.map(|is_ordered| if is_ordered { "yes" } else { "no" }))
        .text("outcome_label", |j| j.outcome.as_ref()?.outcome_label.as_ref())
        .number("reference", |j| j.forecast.reference.map(Finite::get))
        .text("reference_chances", |j| as_cell(&j.forecast.reference_chances))
}

fn as_cell(chances: &Chances) -> Option<String> {
    (!chances.is_empty()).then(|| chances_as_cell(chances))
}

/// What a forecast said that is not about yes or no.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Said {
    /// A range or quantiles, and the number that they are held against.
    pub range: Option<Box<(RangeForecast, Option<Finite>)>>,
    pub estimate: Option<Box<Estimated>>,
    pub outcomes: Option<Box<SeveralOutcomes>>,
}

columnar! { Said { range, estimate, outcomes } }

impl Said {
    pub(super) const MEASURES: [Measure; 4] =
        [Measure::Quantiles, Measure::Inside(None), Measure::Estimated, Measure::Outcomes];

    /// `is_of_event` says that the forecast also has a call or a chance.
    pub(super) fn of(forecast: &Forecast, ending: &Ending, is_of_event: bool) -> Self {
        let spread = &forecast.spread;
        Self {
            range: spread.is_given().then(|| Box::new((spread.clone(), ending.target(spread)))),
            estimate: Estimated::of(forecast, ending, is_of_event).map(Box::new),
            outcomes: SeveralOutcomes::of(forecast, ending.outcome.as_deref()).map(Box::new),
        }
    }

    /// The one that its row's status is by.
    pub(super) fn measure(&self) -> Option<Measure> {
        match &self.range {
            Some(range) if range.0.is_range() => Some(Measure::Inside(None)),
            Some(_) => Some(Measure::Quantiles),
            None if self.estimate.is_some() => Some(Measure::Estimated),
            None if self.outcomes.is_some() => Some(Measure::Outcomes),
            None => None,
        }
    }

    pub fn is_given(&self) -> bool {
        self.measure().is_some()
    }

    /// Whether a measure scores something other than a yes or no.
    pub(super) fn is_scored_by(measure: &Measure) -> bool {
        matches!(measure, Measure::Quantiles | Measure::Estimated | Measure::Outcomes | Measure::Ranked)
    }
}

impl ForecastRow {
    /// Whether it has a reference for its answer on a measure, or with `or_naive` a last value.
    pub fn has_baseline(&self, measure: &Measure, or_naive: bool) -> bool {
        match measure {
            Measure::Estimated => self
                .said
                .estimate
                .as_ref()
                .is_some_and(|own| if or_naive { own.naive.is_some() } else { own.reference.is_some() }),
            Measure::Outcomes => self.said.outcomes.as_ref().is_some_and(|own| !own.reference.is_empty()),
            Measure::Quantiles => self.interval_scores_with_reference().is_some(),
            Measure::Ranked | Measure::Event(Scale::Score) => self.reference_ranking_number().is_some(),
            _ => self.reference().is_some(),
        }
    }

    pub(super) fn work_out(&self, measure: &Measure) -> Grade {
        let hit = self
            .grade_call(measure)
            .or_else(|| self.grade_number(measure))
            .or_else(|| self.grade_range(measure))
            .or_else(|| self.grade_estimate(measure))
            .or_else(|| self.grade_outcomes(measure))
            .or_else(|| self.grade_rank(measure));
        hit.unwrap_or(Err(Exclusion::NotApplicable)).map_or_else(Grade::Out, Grade::of)
    }
}
