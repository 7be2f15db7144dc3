//! Where one forecast counts.

use std::sync::Arc;

use backsight_record::{
    Answer, Audience, Direction, Finite, Gap, Name, Probability, RangeForecast, Resolution, Timing,
};
use backsight_stats::{BINS, bin_of};
use backsight_view::{Exclusion, Measure, Narrowing, Scale};

use super::answers::Said;
use crate::columns::{columnar, named_columns};
use crate::{Facts, Grade, Graded};

/// It reads as its shared answer too. Only the numbers that mostly differ from row to row are its own.
#[derive(Debug, Clone)]
pub struct ForecastRow {
    pub facts: Facts,
    pub shared_answer: Arc<SharedAnswer>,
    /// On the shared answer's scale, if it has one.
    pub(super) number: f64,
    /// NaN where there is none.
    pub(super) change: f64,
    /// The reference's chance of yes, or NaN.
    pub(super) reference: f64,
}

/// Whose a forecast is, what kind of answer it gave, and how its question stands.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct SharedAnswer {
    pub audience: Audience,
    pub dataset: Name,
    pub system: Name,
    /// It is not one that a roster says is missing.
    pub is_recorded: bool,
    /// The best scale that its answer is on.
    pub scale: Option<Scale>,
    pub call: Option<Direction>,
    pub direction: Option<Direction>,
    /// These two are blank where they are the row's own number.
    pub(super) other_confidence: Option<Probability>,
    pub(super) other_score: Option<Finite>,
    pub bullish_at: Option<Finite>,
    pub bearish_at: Option<Finite>,
    pub said: Said,
    /// The range that a system which is named as the reference gave for the same question.
    pub(super) reference_range: Option<Box<RangeForecast>>,
    /// The same, where it ranks by something other than its chance of yes.
    pub(super) reference_score: Option<Finite>,
    pub late: bool,
    /// Nothing while the question is pending.
    pub resolution: Option<Resolution>,
    /// What happened, where the forecast or its outcome was taken out of scoring once that was known.
    pub withdrawn_outcome: Option<bool>,
    /// The same, whatever kind of thing happened.
    pub(super) is_recanted: bool,
    /// How it could hide a wrong answer, if it is left out.
    pub gap: Option<Gap>,
    /// Its question says when it falls due.
    pub has_due_time: bool,
    pub settled_early: bool,
    /// It states a knowledge cutoff, or that it has none.
    pub states_cutoff: bool,
    pub is_before_cutoff: bool,
    /// It gave no answer, and the store held that before the deadline. So it abstained.
    pub is_witnessed_blank: bool,
    /// A person has accepted its gap.
    pub is_accepted: bool,
    pub(super) known: Option<Known>,
}

/// The answers that are asked for most, worked out once for a shared answer. Working them out for each row takes branches that
/// go either way by chance, which cost more than all the rest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Known {
    happened: Option<bool>,
    call: Grade,
    coverage: Grade,
    /// On its own scale.
    pub event: Grade,
}

named_columns!(Gap, Scale);

columnar! {
    SharedAnswer {
        audience, dataset, system, is_recorded, scale, call, direction, other_confidence, other_score, bullish_at,
        bearish_at, said, reference_range, reference_score, late, resolution, withdrawn_outcome, is_recanted, gap, has_due_time,
        settled_early, states_cutoff, is_before_cutoff, is_witnessed_blank, is_accepted, known,
    }
    Known { happened, call, coverage, event }
}

impl std::ops::Deref for ForecastRow {
    type Target = SharedAnswer;

    fn deref(&self) -> &SharedAnswer {
        &self.shared_answer
    }
}

/// The best scale that an answer is on, and its number there.
pub(super) fn best_number(answer: &Answer) -> Option<(Scale, f64)> {
    let probability = answer.probability.map(|number| (Scale::Probability, number.get()));
    let confidence = answer.confidence.map(|number| (Scale::Confidence, number.get()));
    probability.or(confidence).or(answer.score.map(|number| (Scale::Score, number.get())))
}

impl SharedAnswer {
    /// Whether it gave an answer of any kind.
    pub fn has_answer(&self) -> bool {
        self.call.is_some() || self.scale == Some(Scale::Score) || self.said.is_given()
    }
}

impl ForecastRow {
    /// The reference's chance of yes.
    pub fn reference(&self) -> Option<f64> {
        Some(self.reference).filter(|chance| !chance.is_nan())
    }

    /// For a row that is scored, or that rule 6 counts as wrong.
    #[inline]
    pub fn happened(&self) -> Option<bool> {
        self.known.map_or_else(
            || self.withdrawn_outcome.or(self.resolution.and_then(Resolution::happened)),
            |known| known.happened,
        )
    }

    /// What happened, or for a row whose outcome is not known, what would have made its call wrong.
    #[inline]
    pub fn worst_outcome(&self) -> bool {
        self.happened().unwrap_or(self.call != Some(Direction::Up))
    }

    /// Changes its shared answer, and works out again what follows from that.
    pub(super) fn restate(&mut self, change: impl FnOnce(&mut SharedAnswer)) {
        let shared_answer = Arc::make_mut(&mut self.shared_answer);
        change(shared_answer);
        shared_answer.known = None;
        let event = Measure::Event(self.scale.unwrap_or(Scale::Probability));
        let [call, coverage, event] = [Measure::Call, Measure::Coverage, event].map(|measure| self.grade(&measure));
        Arc::make_mut(&mut self.shared_answer).known = Some(Known { happened: self.happened(), call, coverage, event });
    }

    /// Its gap, if that keeps it out of any score.
    pub fn any_gap(&self) -> Option<Gap> {
        self.shared_answer.gap?;
        let event = Measure::Event(self.scale.unwrap_or(Scale::Probability));
        [Measure::Call, event].iter().chain(&Said::MEASURES).find_map(|measure| self.gap(measure))
    }

    pub fn change(&self) -> Option<f64> {
        Some(self.change).filter(|change| !change.is_nan())
    }

    /// Why it is not scored on the best that its answer allows. A probability of 0.5 makes no call, yet is scored.
    pub fn exclusion(&self) -> Option<Exclusion> {
        let measure = match self.scale {
            Some(Scale::Probability) => Measure::Event(Scale::Probability),
            _ if self.call.is_some() => Measure::Call,
            Some(Scale::Score) if self.said.range.is_none() => Measure::Event(Scale::Score),
            _ => self.said.measure().unwrap_or(Measure::Call),
        };
        match self.grade(&measure) {
            Grade::Out(reason) => Some(reason),
            Grade::Hit | Grade::Miss => None,
        }
    }

    pub(super) fn status_name(&self) -> &'static str {
        self.exclusion().map_or("scored", Exclusion::name)
    }

    pub(super) fn verdict_name(&self) -> Option<&'static str> {
        match self.grade(&Measure::Call) {
            Grade::Hit => Some("right"),
            Grade::Miss => Some("wrong"),
            Grade::Out(_) => None,
        }
    }

    /// What it said and how its question settled, or else the first reason that applies to leave it out (rule 1).
    #[inline]
    pub(super) fn settled<T>(&self, said: &Result<T, Exclusion>) -> Result<Resolution, Exclusion> {
        match said {
            _ if self.facts.retracted => Err(Exclusion::Retracted),
            _ if self.is_before_cutoff => Err(Exclusion::BeforeCutoff),
            Err(reason @ (Exclusion::Missing | Exclusion::NotApplicable)) => Err(*reason),
            _ if self.late => Err(Exclusion::Late),
            _ if self.settled_early => Err(Exclusion::SettledEarly),
            _ => self.resolution.ok_or(Exclusion::Pending),
        }
    }

    #[inline]
    pub(super) fn against_outcome<T>(&self, said: Result<T, Exclusion>) -> Result<(T, bool), Exclusion> {
        let resolution =
            Some(self.settled(&said)?).filter(|resolution| !resolution.is_unresolved()).ok_or(Exclusion::Unresolved)?;
        Ok((said?, resolution.happened().ok_or(Exclusion::Tie)?))
    }

    /// What it counts as on a measure of a kind of answer that it did not give.
    pub(super) fn without_such_answer(&self) -> Exclusion {
        if self.has_answer() {
            Exclusion::NotApplicable
        } else if self.is_witnessed_blank {
            Exclusion::Abstained
        } else {
            Exclusion::Missing
        }
    }
}

impl Graded for ForecastRow {
    const NOUN: &str = "forecast";
    const ITEM: &str = "question";

    #[inline]
    fn facts(&self) -> &Facts {
        &self.facts
    }

    #[inline(always)]
    fn grade(&self, measure: &Measure) -> Grade {
        match (measure, &self.known) {
            (Measure::Call, Some(known)) => known.call,
            (Measure::Coverage, Some(known)) => known.coverage,
            (Measure::Event(scale), Some(known)) if self.scale == Some(*scale) => known.event,
            _ => self.work_out(measure),
        }
    }

    #[inline]
    fn on_scale(&self, scale: Scale) -> Option<f64> {
        self.scored_on(scale).ok().map(|(value, _)| value)
    }

    #[inline]
    fn is_unanswered(&self, measure: &Measure) -> bool {
        let is_of_no_event = Said::is_scored_by(measure);
        match self.grade(measure) {
            Grade::Out(Exclusion::NotApplicable) => false,
            Grade::Out(Exclusion::Missing | Exclusion::Late) if is_of_no_event => self.resolution.is_some(),
            Grade::Out(Exclusion::Retracted) if is_of_no_event => self.is_recanted,
            Grade::Out(Exclusion::Unresolved) if *measure == Measure::Outcomes => {
                self.is_recanted || self.said.outcomes.as_ref().is_some_and(|own| own.is_unforeseen)
            }
            Grade::Out(Exclusion::Unresolved) if is_of_no_event => self.is_recanted,
            Grade::Out(Exclusion::Missing | Exclusion::Late) => self.happened().is_some(),
            Grade::Out(_) => self.withdrawn_outcome.is_some(),
            Grade::Hit | Grade::Miss => false,
        }
    }

    fn answers_within(&self, narrowing: &Narrowing) -> bool {
        match narrowing {
            Narrowing::ChanceOf { label, bin } => self
                .outcomes_and_place()
                .is_ok_and(|(own, _)| own.chance_of(label).is_some_and(|chance| bin_of(chance, BINS) == *bin as usize)),
            Narrowing::Likeliest(label) => {
                self.outcomes_and_place().is_ok_and(|(own, _)| *own.chances[own.likeliest()].0 == **label)
            }
            Narrowing::WithBaseline { measure, or_naive } => {
                self.has_baseline(measure, *or_naive) || matches!(self.grade(measure), Grade::Out(_))
            }
            _ => true,
        }
    }

    fn is_accepted(&self) -> bool {
        self.shared_answer.is_accepted
    }

    fn lacks_cutoff(&self) -> bool {
        !self.states_cutoff && self.facts.timing != Timing::Witnessed
    }

    fn pairs_with(&self, other: &Self, measure: &Measure) -> bool {
        *measure != Measure::Quantiles || self.said.range.is_none() || other.interval_score(Some(self)).is_some()
    }

    #[inline]
    fn gap(&self, measure: &Measure) -> Option<Gap> {
        let gap = self.shared_answer.gap?;
        let Grade::Out(reason) = self.grade(measure) else { return None };
        let hides = match (gap, reason) {
            _ if *measure == Measure::Coverage => false,
            (Gap::Abstained, Exclusion::Abstained) => self.happened().is_some(),
            (Gap::Abstained, Exclusion::NotApplicable) => !self.said.is_given() && self.resolution.is_some(),
            (Gap::Overdue | Gap::Undated, Exclusion::Pending)
            | (Gap::Voided | Gap::Split, Exclusion::Unresolved)
            | (Gap::Tied, Exclusion::Tie) => self.call != Some(Direction::Abstain) && !self.is_witnessed_blank,
            _ => false,
        };
        hides.then_some(gap)
    }
}
