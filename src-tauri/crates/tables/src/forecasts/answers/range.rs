//! A range, or a set of quantiles.

use backsight_record::{Finite, RangeForecast, SAME_LEVEL};
use backsight_stats::weighted_interval_score;
use backsight_view::{Exclusion, Measure};

use crate::ForecastRow;

impl ForecastRow {
    /// Whether it is a hit. Nothing for a measure of another kind of answer.
    pub(in crate::forecasts) fn grade_range(&self, measure: &Measure) -> Option<Result<bool, Exclusion>> {
        match measure {
            Measure::Quantiles => {
                Some(self.against_target(|spread| spread.as_quantiles().first().copied()).map(|_| true))
            }
            Measure::Inside(level) => {
                let bounds = |spread: &RangeForecast| match level {
                    Some(level) => spread.central(level.get()),
                    None if spread.is_range() => {
                        Some((spread.low.map_or(f64::MIN, Finite::get), spread.high.map_or(f64::MAX, Finite::get)))
                    }
                    None => None,
                };
                Some(self.against_target(bounds).map(|((low, high), target)| (low..=high).contains(&target)))
            }
            Measure::Below(level) => {
                let at_level = |spread: &RangeForecast| {
                    spread.as_quantiles().into_iter().find(|(own, _)| (own - level.get()).abs() < SAME_LEVEL)
                };
                Some(self.against_target(at_level).map(|((_, quantile), target)| target <= quantile))
            }
            _ => None,
        }
    }

    /// Something read from its range or quantiles, and the number that they were for.
    pub fn against_target<T>(&self, read: impl Fn(&RangeForecast) -> Option<T>) -> Result<(T, f64), Exclusion> {
        let said = self.said.range.as_ref().and_then(|range| read(&range.0)).ok_or(self.without_such_answer());
        self.settled(&said)?;
        Ok((said?, self.said.range.as_ref().and_then(|range| range.1).ok_or(Exclusion::Unresolved)?.get()))
    }

    /// Beside another system's answer, only on the levels that both give: a score at one level says nothing of another.
    pub fn interval_score(&self, beside: Option<&Self>) -> Option<f64> {
        let (own, observed) = self.against_target(|spread| Some(spread.as_quantiles())).ok()?;
        let theirs = beside.and_then(|other| other.said.range.as_ref()).map(|range| range.0.as_quantiles());
        weighted_interval_score(&at_levels_of(&own, theirs.as_ref().unwrap_or(&own)), observed)
    }

    /// Its own and the reference's, on the levels that both give.
    pub fn interval_scores_with_reference(&self) -> Option<(f64, f64)> {
        let theirs = self.reference_range.as_ref()?.as_quantiles();
        let (own, observed) = self.against_target(|spread| Some(spread.as_quantiles())).ok()?;
        weighted_interval_score(&at_levels_of(&own, &theirs), observed)
            .zip(weighted_interval_score(&at_levels_of(&theirs, &own), observed))
    }
}

fn at_levels_of(quantiles: &[(f64, f64)], others: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let is_shared = |(level, _): &(f64, f64)| others.iter().any(|(other, _)| (level - other).abs() < SAME_LEVEL);
    quantiles.iter().copied().filter(is_shared).collect()
}
