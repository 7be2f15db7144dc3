//! A call: up, down or an abstention.

use backsight_record::Direction;
use backsight_view::{Exclusion, Measure, Scale};

use crate::ForecastRow;

impl ForecastRow {
    /// Whether it is a hit. Nothing for a measure of another kind of answer.
    pub(in crate::forecasts) fn grade_call(&self, measure: &Measure) -> Option<Result<bool, Exclusion>> {
        let call = || self.against_outcome(self.calls_up());
        Some(match measure {
            Measure::Call => call().map(|(up, rose)| up == rose),
            Measure::Always(up) => call().map(|(_, rose)| *up == rose),
            Measure::Coverage => match call() {
                Err(Exclusion::Missing | Exclusion::Late | Exclusion::Abstained) => Ok(false),
                graded => graded.map(|_| true),
            },
            Measure::CallBeyond(width) => {
                self.against_outcome(self.calls_up_beyond(width.get())).map(|(up, rose)| up == rose)
            }
            Measure::Trade(cost) => self.trade(cost.get()).map(|(earned, _)| earned > 0.0),
            _ => return None,
        })
    }

    /// What following the call earned, and what holding did, in basis points.
    pub fn trade(&self, cost: f64) -> Result<(f64, f64), Exclusion> {
        let said = self.calls_up();
        if self.settled(&said)?.is_unresolved() {
            return Err(Exclusion::Unresolved);
        }
        let moved = self.change().ok_or(Exclusion::Unresolved)? * 1e4;
        Ok((said.map_or(0.0, |up| if up { moved - cost } else { -moved - cost }), moved))
    }

    /// How far its number is from neutral, signed by the side that it is on.
    pub fn strength(&self) -> Option<f64> {
        let [probability, confidence, score] =
            [Scale::Probability, Scale::Confidence, Scale::Score].map(|scale| self.stated(scale));
        match self.direction {
            Some(Direction::Abstain) => None,
            Some(side) => {
                let sure =
                    confidence.map(|sure| sure - 0.5).or(probability.map(|p| (p - 0.5).abs()))?.max(f64::MIN_POSITIVE);
                Some(if side == Direction::Up { sure } else { -sure })
            }
            None => match (score, self.bullish_at, self.bearish_at) {
                (Some(score), Some(bullish), Some(bearish)) => Some(score - bullish.get().midpoint(bearish.get())),
                _ => probability.map(|p| p - 0.5),
            },
        }
    }

    pub(in crate::forecasts) fn calls_up_beyond(&self, width: f64) -> Result<bool, Exclusion> {
        match self.strength() {
            // The allowance keeps 0.6 from falling a hair short of 0.5 + 0.1.
            Some(strength) if strength != 0.0 && strength.abs() >= width - 1e-9 => Ok(strength > 0.0),
            None if width == 0.0 => self.calls_up(),
            _ => self.calls_up().and(Err(Exclusion::Abstained)),
        }
    }

    #[inline]
    pub(in crate::forecasts) fn calls_up(&self) -> Result<bool, Exclusion> {
        match self.call.ok_or(self.without_such_answer())? {
            Direction::Up => Ok(true),
            Direction::Down => Ok(false),
            Direction::Abstain => Err(Exclusion::Abstained),
        }
    }
}
