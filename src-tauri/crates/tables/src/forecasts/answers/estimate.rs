//! One number for an amount.

use backsight_record::{Finite, Forecast};
use backsight_view::{Exclusion, Measure};

use crate::ForecastRow;
use crate::columns::columnar;
use crate::forecasts::ending::Ending;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Estimated {
    pub value: Finite,
    /// What it turned out to be.
    pub target: Option<Finite>,
    pub reference: Option<Finite>,
    /// What repeating the last value would have said. For a move, that is zero.
    pub naive: Option<Finite>,
    /// It is of a move, and not of a level.
    pub is_of_move: bool,
}

columnar! { Estimated { value, target, reference, naive, is_of_move } }

impl Estimated {
    pub(super) fn of(forecast: &Forecast, ending: &Ending, is_of_event: bool) -> Option<Self> {
        let value = forecast.spread.estimate?;
        let is_of_move = !forecast.spread.of_price
            && ending.outcome.as_ref().is_some_and(|outcome| outcome.observed.is_none() && outcome.change.is_some());
        let last_price = ending.settlement.as_ref().and_then(|settlement| settlement.start).map(|start| start.price);
        Some(Self {
            value,
            target: ending.target(&forecast.spread),
            reference: if is_of_event { None } else { forecast.reference },
            naive: if is_of_move { Finite::new(0.0) } else { last_price },
            is_of_move,
        })
    }
}

impl ForecastRow {
    /// Whether it is a hit. Nothing for a measure of another kind of answer.
    pub(in crate::forecasts) fn grade_estimate(&self, measure: &Measure) -> Option<Result<bool, Exclusion>> {
        (*measure == Measure::Estimated).then(|| self.estimate_and_target().map(|_| true))
    }

    pub fn estimate_and_target(&self) -> Result<(f64, f64), Exclusion> {
        let said = self.said.estimate.as_ref().ok_or(self.without_such_answer());
        self.settled(&said)?;
        let estimate = said?;
        Ok((estimate.value.get(), estimate.target.ok_or(Exclusion::Unresolved)?.get()))
    }
}
