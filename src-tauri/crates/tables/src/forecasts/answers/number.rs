//! A number on a scale: a probability, a confidence or a score.

use backsight_record::{Finite, Probability};
use backsight_view::{Exclusion, Measure, Scale};

use crate::{ForecastRow, Grade};

impl ForecastRow {
    /// Whether it is a hit. Nothing for a measure of another kind of answer.
    pub(in crate::forecasts) fn grade_number(&self, measure: &Measure) -> Option<Result<bool, Exclusion>> {
        let Measure::Event(scale) = measure else { return None };
        Some(self.scored_on(*scale).map(|(_, happened)| happened))
    }

    /// The number that it gave on a scale.
    #[inline]
    pub fn stated(&self, scale: Scale) -> Option<f64> {
        match scale {
            _ if self.scale == Some(scale) => Some(self.number),
            Scale::Probability => None,
            Scale::Confidence => self.other_confidence.map(Probability::get),
            Scale::Score => self.other_score.map(Finite::get),
        }
    }

    /// Its number on a scale, and whether what the number speaks of happened. A call that lacks the number is
    /// missing there, or a system could give its confidence only when it was sure.
    #[inline]
    pub fn scored_on(&self, scale: Scale) -> Result<(f64, bool), Exclusion> {
        match self.known {
            Some(known) if self.scale == Some(scale) => match known.event {
                Grade::Out(reason) => Err(reason),
                grade => Ok((self.number, grade == Grade::Hit)),
            },
            _ => self.score_on(scale),
        }
    }

    /// The number that it gave on a scale, or that its call and confidence imply there.
    pub fn said_on(&self, scale: Scale) -> Result<f64, Exclusion> {
        if scale != Scale::Confidence
            && let Some(number) = self.stated(scale)
        {
            return Ok(number);
        }
        let up = self.calls_up()?;
        if scale == Scale::Score {
            return Err(Exclusion::Missing);
        }
        let sure = self.stated(Scale::Confidence).ok_or(Exclusion::Missing)?;
        // Rounded, so that 1 − 0.7 is the 0.3 that someone would have written.
        Ok(if up || scale == Scale::Confidence { sure } else { ((1.0 - sure) * 1e12).round() / 1e12 })
    }

    fn score_on(&self, scale: Scale) -> Result<(f64, bool), Exclusion> {
        let (number, rose) = self.against_outcome(self.said_on(scale))?;
        Ok((number, if scale == Scale::Confidence { self.calls_up()? == rose } else { rose }))
    }
}
