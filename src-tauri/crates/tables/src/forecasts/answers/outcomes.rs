//! A chance for each of several outcomes.

use backsight_record::{Chances, Forecast, Name, Outcome, Resolution, in_known_order, place_of_label};
use backsight_view::{Exclusion, Measure};

use crate::ForecastRow;
use crate::columns::columnar;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct SeveralOutcomes {
    /// Along their scale, if they have one.
    pub chances: Chances,
    pub is_ordered: bool,
    /// In the same order, or empty.
    pub reference: Chances,
    /// The place of the one that happened.
    pub happened: Option<u32>,
    /// What happened is none of them.
    pub is_unforeseen: bool,
}

columnar! { SeveralOutcomes { chances, is_ordered, reference, happened, is_unforeseen } }

impl SeveralOutcomes {
    pub(in crate::forecasts) fn of(forecast: &Forecast, outcome: Option<&Outcome>) -> Option<Self> {
        forecast.chances.first()?;
        let known = if forecast.ordered.is_none() { in_known_order(&forecast.chances) } else { None };
        let mut own = Self {
            is_ordered: forecast.ordered.unwrap_or(known.is_some()),
            chances: known.unwrap_or_else(|| forecast.chances.clone()),
            reference: Chances::new(),
            happened: None,
            is_unforeseen: false,
        };
        own.hold_against(&forecast.reference_chances);
        let decided = outcome.filter(|outcome| !outcome.outcome.is_some_and(Resolution::is_unresolved));
        if let Some(label) = decided.and_then(|outcome| outcome.outcome_label.as_ref()) {
            own.happened = own.place_of(label).map(|place| place as u32);
            own.is_unforeseen = own.happened.is_none();
        } else if let Some(stated) =
            decided.filter(|outcome| outcome.change.is_none()).and_then(|outcome| outcome.outcome)
        {
            // A table of outcomes alone reads "up" as yes and "draw" as a tie.
            let words: &[&str] = match stated {
                Resolution::Yes => &["yes", "up", "win"],
                Resolution::No => &["no", "down", "loss"],
                _ => &["flat", "draw"],
            };
            own.happened = words.iter().find_map(|word| own.place_of(word)).map(|place| place as u32);
        }
        Some(own)
    }

    pub fn labels(&self) -> impl Iterator<Item = &Name> {
        self.chances.iter().map(|(label, _)| label)
    }

    pub fn place_of(&self, word: &str) -> Option<usize> {
        let exact = self.labels().position(|label| **label == *word);
        exact.or_else(|| place_of_label(&Vec::from_iter(self.labels().map(|label| &**label)), word))
    }

    pub fn chance_of(&self, label: &str) -> Option<f64> {
        Some(self.chances[self.place_of(label)?].1.get())
    }

    /// Takes a reference's chances, if they are of the same outcomes.
    pub(in crate::forecasts) fn hold_against(&mut self, reference: &Chances) {
        let labels: Vec<&str> = reference.iter().map(|(label, _)| &**label).collect();
        let theirs = |label: &Name| Some((label.clone(), reference[place_of_label(&labels, label)?].1));
        let matched: Option<Chances> = self.labels().map(theirs).collect();
        self.reference = matched.filter(|matched| matched.len() == reference.len()).unwrap_or_default();
    }

    /// The first, where several are as likely.
    pub fn likeliest(&self) -> usize {
        let by_chance = |&a: &usize, &b: &usize| self.chances[a].1.get().total_cmp(&self.chances[b].1.get());
        (0..self.chances.len()).rev().max_by(by_chance).unwrap_or(0)
    }
}

impl ForecastRow {
    /// Whether it is a hit. Nothing for a measure of another kind of answer.
    pub(in crate::forecasts) fn grade_outcomes(&self, measure: &Measure) -> Option<Result<bool, Exclusion>> {
        match measure {
            Measure::Outcomes => Some(self.outcomes_and_place().map(|(own, place)| own.likeliest() == place)),
            Measure::Happened(label) => Some(
                self.outcomes_and_place()
                    .and_then(|(own, place)| Ok(own.place_of(label).ok_or(Exclusion::NotApplicable)? == place)),
            ),
            _ => None,
        }
    }

    /// Its chances, and the place among them of what happened.
    pub fn outcomes_and_place(&self) -> Result<(&SeveralOutcomes, usize), Exclusion> {
        let said = self.said.outcomes.as_deref().ok_or(self.without_such_answer());
        self.settled(&said)?;
        let own = said?;
        Ok((own, own.happened.ok_or(Exclusion::Unresolved)? as usize))
    }
}
