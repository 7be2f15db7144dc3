//! One number for an amount.

use backsight_record::Finite;
use backsight_view::{Exclusion, Measure};

use crate::ForecastRow;
use crate::columns::columnar;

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

impl ForecastRow {
    /// Whether it is a hit. Nothing for a measure of another kind of answer.
    pub(in crate::forecasts) fn grade_estimate(&self, measure: &Measure) -> Option<Result<bool, Exclusion>> {
        (*measure == Measure::Estimated).then(|| self.estimate_and_target().map(|_| true))
    }

    pub fn estimate_and_target(&self) -> Result<(f64, f64), Exclusion> {
        let said = self.estimate.as_ref().ok_or(self.without_such_answer());
        self.settled(&said)?;
        let estimate = said?;
        Ok((estimate.value.get(), estimate.target.ok_or(Exclusion::Unresolved)?.get()))
    }
}
