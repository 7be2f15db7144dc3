//! Where one forecast counts.

use backsight_record::{Answer, Direction, Exclusion, ForecastKey, Measure, Resolution, Scale, Spread};

use super::{Facts, Grade, Graded};

#[derive(Debug, Clone)]
pub(crate) struct ForecastRow {
    pub key: ForecastKey,
    pub facts: Facts,
    pub answer: Answer,
    /// A range or quantiles, and the number that they are held against.
    pub range: Option<Box<(Spread, Option<f64>)>>,
    pub change: Option<f64>,
    pub late: bool,
    /// Nothing while the question is pending.
    pub resolution: Option<Resolution>,
    /// What happened, where the forecast or its outcome was taken out of scoring once that was known.
    pub dodged: Option<bool>,
    /// The question is about a move, not about whether something happens.
    pub is_move: bool,
}

impl ForecastRow {
    /// For a row that is scored, or that rule 6 counts as wrong.
    pub fn happened(&self) -> Option<bool> {
        self.dodged.or(self.resolution.and_then(Resolution::happened))
    }

    /// The best scale that its answer is on.
    pub fn scale(&self) -> Option<Scale> {
        let Answer { probability, confidence, score, .. } = self.answer;
        let scales = [
            (Scale::Probability, probability.is_some()),
            (Scale::Confidence, confidence.is_some()),
            (Scale::Score, score.is_some()),
        ];
        scales.into_iter().find(|(_, given)| *given).map(|(scale, _)| scale)
    }

    /// Why it is not scored on the best that its answer allows. A probability of 0.5 makes no call, yet is scored.
    pub fn exclusion(&self) -> Option<Exclusion> {
        let measure = match (&self.answer, &self.range) {
            (Answer { probability: Some(_), .. }, _) => Measure::Event(Scale::Probability),
            (answer, Some(range)) if answer.call().is_none() => {
                if range.0.is_range() {
                    Measure::Inside(None)
                } else {
                    Measure::Quantiles
                }
            }
            _ => Measure::Call,
        };
        match self.grade(&measure) {
            Grade::Out(reason) => Some(reason),
            Grade::Hit | Grade::Miss => None,
        }
    }

    /// What it said and how its question settled, or else the first reason that applies to leave it out (rule 1).
    fn settled<T>(&self, said: &Result<T, Exclusion>) -> Result<Resolution, Exclusion> {
        match said {
            _ if self.facts.retracted => Err(Exclusion::Retracted),
            Err(reason @ (Exclusion::Missing | Exclusion::NotApplicable)) => Err(*reason),
            _ if self.late => Err(Exclusion::Late),
            _ => self.resolution.ok_or(Exclusion::Pending),
        }
    }

    fn against_outcome<T>(&self, said: Result<T, Exclusion>) -> Result<(T, bool), Exclusion> {
        let resolution =
            Some(self.settled(&said)?).filter(|resolution| !resolution.is_unresolved()).ok_or(Exclusion::Unresolved)?;
        Ok((said?, resolution.happened().ok_or(Exclusion::Tie)?))
    }

    /// Something read from its range or quantiles, and the number that they were for.
    pub fn against_target<T>(&self, read: impl Fn(&Spread) -> Option<T>) -> Result<(T, f64), Exclusion> {
        let absent = if self.range.is_none() && self.answer.call().is_none() {
            Exclusion::Missing
        } else {
            Exclusion::NotApplicable
        };
        let said = self.range.as_ref().and_then(|range| read(&range.0)).ok_or(absent);
        self.settled(&said)?;
        Ok((said?, self.range.as_ref().and_then(|range| range.1).ok_or(Exclusion::Unresolved)?))
    }

    /// What following the call earned, and what holding did, in basis points.
    pub fn trade(&self, cost: f64) -> Result<(f64, f64), Exclusion> {
        let said = self.calls_up();
        let settled = self.settled(&said)?;
        let moved = self.change.filter(|_| !settled.is_unresolved()).ok_or(Exclusion::Unresolved)? * 1e4;
        Ok((said.map_or(0.0, |up| if up { moved - cost } else { -moved - cost }), moved))
    }

    /// How far its number is from neutral, signed by the side that it is on.
    pub fn strength(&self) -> Option<f64> {
        let Answer { probability, direction, confidence, score, bullish_at, bearish_at } = self.answer;
        match direction {
            Some(Direction::Abstain) => None,
            Some(side) => {
                let sure = confidence
                    .map(|sure| sure.get() - 0.5)
                    .or(probability.map(|p| (p.get() - 0.5).abs()))?
                    .max(f64::MIN_POSITIVE);
                Some(if side == Direction::Up { sure } else { -sure })
            }
            None => (|| Some(score?.get() - bullish_at?.get().midpoint(bearish_at?.get())))()
                .or(probability.map(|p| p.get() - 0.5)),
        }
    }

    fn calls_up_beyond(&self, width: f64) -> Result<bool, Exclusion> {
        match self.strength() {
            // The allowance keeps 0.6 from falling a hair short of 0.5 + 0.1.
            Some(strength) if strength != 0.0 && strength.abs() >= width - 1e-9 => Ok(strength > 0.0),
            None if width == 0.0 => self.calls_up(),
            _ => self.calls_up().and(Err(Exclusion::Abstained)),
        }
    }

    fn calls_up(&self) -> Result<bool, Exclusion> {
        match self.answer.call().ok_or(if self.range.is_some() {
            Exclusion::NotApplicable
        } else {
            Exclusion::Missing
        })? {
            Direction::Up => Ok(true),
            Direction::Down => Ok(false),
            Direction::Abstain => Err(Exclusion::Abstained),
        }
    }

    /// Its number on a scale, and whether what the number speaks of happened. A call that lacks the number is
    /// missing there, or a system could give its confidence only when it was sure.
    pub fn scored_on(&self, scale: Scale) -> Result<(f64, bool), Exclusion> {
        let Answer { probability, confidence, score, .. } = self.answer;
        let with_confidence = || Ok((self.calls_up()?, confidence.ok_or(Exclusion::Missing)?.get()));
        match scale {
            Scale::Confidence => self.against_outcome(with_confidence()).map(|((up, sure), rose)| (sure, up == rose)),
            Scale::Probability => {
                // Rounded, so that 1 − 0.7 is the 0.3 that someone would have written.
                let implied =
                    || with_confidence().map(|(up, sure)| if up { sure } else { ((1.0 - sure) * 1e12).round() / 1e12 });
                self.against_outcome(probability.map_or_else(implied, |probability| Ok(probability.get())))
            }
            Scale::Score => self.against_outcome(
                score.map_or_else(|| self.calls_up().and(Err(Exclusion::Missing)), |score| Ok(score.get())),
            ),
        }
    }
}

impl Graded for ForecastRow {
    const NOUN: &str = "forecast";
    const ITEM: &str = "question";

    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn grade(&self, measure: &Measure) -> Grade {
        let call = || self.against_outcome(self.calls_up());
        let hit = match measure {
            Measure::Call => call().map(|(up, rose)| up == rose),
            Measure::Always(up) => call().map(|(_, rose)| *up == rose),
            Measure::Event(scale) => self.scored_on(*scale).map(|(_, happened)| happened),
            Measure::Coverage => match call() {
                Err(Exclusion::Missing | Exclusion::Late | Exclusion::Abstained) => Ok(false),
                graded => graded.map(|_| true),
            },
            Measure::CallBeyond(width) => {
                self.against_outcome(self.calls_up_beyond(width.get())).map(|(up, rose)| up == rose)
            }
            Measure::Trade(cost) => self.trade(cost.get()).map(|(earned, _)| earned > 0.0),
            Measure::Quantiles => self.against_target(|spread| spread.as_quantiles().first().copied()).map(|_| true),
            Measure::Inside(level) => {
                let stated = |spread: &Spread| {
                    spread.is_range().then(|| {
                        (spread.low.map_or(f64::MIN, |low| low.get()), spread.high.map_or(f64::MAX, |high| high.get()))
                    })
                };
                let bounds =
                    |spread: &Spread| level.map_or_else(|| stated(spread), |level| spread.central(level.get()));
                self.against_target(bounds).map(|((low, high), target)| (low..=high).contains(&target))
            }
            _ => Err(Exclusion::NotApplicable),
        };
        hit.map_or_else(Grade::Out, Grade::of)
    }

    fn is_move(&self) -> bool {
        self.is_move
    }

    fn on_scale(&self, scale: Scale) -> Option<f64> {
        self.scored_on(scale).ok().map(|(value, _)| value)
    }

    fn is_unanswered(&self, measure: &Measure) -> bool {
        match self.grade(measure) {
            Grade::Out(Exclusion::NotApplicable) => false,
            Grade::Out(Exclusion::Missing | Exclusion::Late) if *measure == Measure::Quantiles => {
                self.resolution.is_some()
            }
            Grade::Out(Exclusion::Missing | Exclusion::Late) => self.happened().is_some(),
            Grade::Out(_) => self.dodged.is_some(),
            Grade::Hit | Grade::Miss => false,
        }
    }
}
