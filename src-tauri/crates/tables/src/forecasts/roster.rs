//! A roster's questions were put to every system that answered any of them, so one with no forecast is missing.

use std::collections::BTreeMap;

use backsight_record::{
    Audience, EvidenceClass, Forecast, ForecastKey, Labels, Name, Progress, Question, QuestionKey, QuestionRecords,
    Result, RevisionHistory, referred,
};

use crate::QuestionBlocks;

/// By audience, dataset and system: its last forecast on a roster, and that one's class.
#[derive(Default)]
pub(super) struct Roster(BTreeMap<(Audience, Name, Name), (ForecastKey, Option<EvidenceClass>)>);

fn is_on_roster(entry: &RevisionHistory<Question>) -> bool {
    entry.current().is_some_and(|question| question.roster == Some(true))
}

impl Roster {
    /// The blocks must hold every question.
    pub fn of(blocks: &QuestionBlocks, progress: &Progress) -> Result<Self> {
        let mut roster = Self::default();
        if blocks.mentions_roster() {
            for block in blocks.each(progress, |records| Ok(Self::within(&records)))? {
                block.0.into_values().for_each(|(key, evidence)| roster.add(&key, evidence));
            }
        }
        Ok(roster)
    }

    fn within(records: &QuestionRecords) -> Self {
        let mut roster = Self::default();
        for (key, entry) in &records.forecasts {
            if referred(&records.questions, &key.question).is_some_and(is_on_roster)
                && let Some(forecast) = entry.current()
            {
                roster.add(key, forecast.labels.evidence);
            }
        }
        roster
    }

    fn add(&mut self, key: &ForecastKey, evidence: Option<EvidenceClass>) {
        let whose = (key.question.audience.clone(), key.question.dataset.clone(), key.system.clone());
        if self.0.get(&whose).is_none_or(|(last, _)| last < key) {
            self.0.insert(whose, (key.clone(), evidence));
        }
    }

    /// A blank forecast for each of these questions that a system was asked and has none on, in the order of their keys.
    pub fn absent_from(&self, records: &QuestionRecords) -> Vec<Forecast> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let on_roster = records.questions.iter().filter(|(_, entry)| is_on_roster(entry));
        let questions: Vec<&QuestionKey> = on_roster.map(|(key, _)| key).collect();
        let mut absent = BTreeMap::new();
        for ((audience, dataset, system), &(_, evidence)) in &self.0 {
            let is_asked =
                |key: &&&QuestionKey| key.dataset == *dataset && [audience, &Audience::Shared].contains(&&key.audience);
            for &question in questions.iter().filter(is_asked) {
                let question = QuestionKey { audience: audience.clone(), ..question.clone() };
                let key = ForecastKey { question, system: system.clone(), made_at: None };
                let next = records.forecasts.range(&key..).next();
                if !next.is_some_and(|(next, _)| next.question == key.question && next.system == key.system) {
                    let labels = Labels { evidence, ..Labels::default() };
                    absent.insert(key.clone(), Forecast { key, labels, ..Forecast::default() });
                }
            }
        }
        absent.into_values().collect()
    }
}
