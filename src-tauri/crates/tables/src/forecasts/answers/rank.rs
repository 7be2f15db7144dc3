//! A number that orders a day's names.

use backsight_record::Finite;
use backsight_view::{Exclusion, Measure, Scale};

use crate::ForecastRow;

impl ForecastRow {
    /// Whether it is a hit. Nothing for a measure of another kind of answer.
    pub(in crate::forecasts) fn grade_rank(&self, measure: &Measure) -> Option<Result<bool, Exclusion>> {
        (*measure == Measure::Ranked).then(|| self.score_and_move().map(|_| true))
    }

    /// Its score, or else its chance of a rise or the move that it expects.
    pub fn ranking_number(&self) -> Option<f64> {
        let expected = || Some(self.said.estimate.as_ref().filter(|estimate| estimate.is_of_move)?.value.get());
        self.stated(Scale::Score).or_else(|| self.stated(Scale::Probability)).or_else(expected)
    }

    pub fn reference_ranking_number(&self) -> Option<f64> {
        let expected = || self.said.estimate.as_ref().filter(|estimate| estimate.is_of_move)?.reference;
        self.reference_score.or_else(expected).map(Finite::get).or(self.reference())
    }

    pub fn score_and_move(&self) -> Result<(f64, f64), Exclusion> {
        let said = self.ranking_number().ok_or(self.without_such_answer());
        if self.settled(&said)?.is_unresolved() {
            return said.and(Err(Exclusion::Unresolved));
        }
        Ok((said?, self.change().ok_or(Exclusion::Unresolved)?))
    }
}
