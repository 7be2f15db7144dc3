//! Gathers what an import's rows say, by kind and key, before any of it is compared with the store.

use std::collections::{BTreeMap, BTreeSet};

use backsight_formats::{Reading, Statement};
use backsight_record::{
    Audience, Batch, Contract, Controlled, Expectation, Forecast, ForecastKey, Name, Outcome, Period, Planned, Price,
    Problems, Progress, Question, QuestionKey, QuestionRecords, Record, Reported, Result, Run, Verdict, referred,
};

use super::counts::ImportCounts;
use super::house_outcomes::{check_claim_is_known, check_one_claim, check_subject_is_known, stored_claim};
use super::numbering::number_rows;
use super::stage::Stage;
use super::stored::Stored;

pub(super) struct Stages<'a> {
    pub questions: Stage<'a, Question>,
    pub forecasts: Stage<'a, Forecast>,
    pub outcomes: Stage<'a, Outcome>,
    pub prices: Stage<'a, Price>,
    pub periods: Stage<'a, Period>,
    pub runs: Stage<'a, Run>,
    pub expectations: Stage<'a, Expectation>,
    pub verdicts: Stage<'a, Verdict>,
    pub planned: Stage<'a, Planned>,
    pub contracts: Stage<'a, Contract>,
    pub controlled: Stage<'a, Controlled>,
    pub reported: Stage<'a, Reported>,
    /// Where rows of this import disagree with each other.
    pub contradictions: Problems,
    /// The outcomes that got text from a row that named no audience.
    pub fanned_out: BTreeSet<QuestionKey>,
}

impl<'a> Stages<'a> {
    pub fn of(
        stored: &'a Stored,
        readings: Vec<Reading>,
        note: &Batch,
        counts: &mut ImportCounts,
        progress: &Progress,
    ) -> Result<Self> {
        let known = &stored.of_questions;
        let mut stages = Self::new(stored);
        let mut for_any_audience = Vec::new();
        for mut reading in readings {
            number_rows(&mut reading.statements, known, &stages);

            let total = reading.statements.len();
            if reading.statements.first().and_then(|first| first.records.first()?.question()).is_some() {
                stages.questions.reserve(total);
                stages.forecasts.reserve(total);
                stages.outcomes.reserve(total);
            }
            for (done, statement) in reading.statements.into_iter().enumerate() {
                progress.step("Comparing with the store", done, total)?;
                if statement.for_any_audience {
                    for_any_audience.push(statement);
                } else {
                    counts.repeated += u32::from(stages.add(statement));
                }
            }
        }
        stages.add_for_forecasters(known, for_any_audience, note, counts)?;
        Ok(stages)
    }

    fn new(stored: &'a Stored) -> Self {
        let Stored { catalog, of_questions, of_cases, .. } = stored;
        Self {
            questions: Stage::new(&of_questions.questions, |question| format!("question {}", question.key.question)),
            forecasts: Stage::new(&of_questions.forecasts, |forecast| {
                format!("the forecast of {} on {}", forecast.key.system, forecast.key.question.question)
            }),
            outcomes: Stage::new(&of_questions.outcomes, |outcome| format!("the outcome of {}", outcome.key.question)),
            prices: Stage::new(&stored.prices, |price| format!("{} on {}", price.key.subject, price.key.at)),
            periods: Stage::new(&catalog.periods, |period| format!("the period from {}", period.from)),
            runs: Stage::new(&of_cases.runs, |run| run.key.to_string()),
            expectations: Stage::new(&of_cases.expectations, |expectation| expectation.run.to_string()),
            verdicts: Stage::new(&of_cases.verdicts, |verdict| format!("check {} of {}", verdict.check, verdict.run)),
            planned: Stage::new(&of_cases.planned, |planned| planned.key.to_string()),
            contracts: Stage::new(&catalog.contracts, |contract| format!("the contract {}", contract.dataset)),
            reported: Stage::new(&stored.reported, |reported| {
                format!("{} in run {}", reported.key.metric, reported.key.run)
            }),
            controlled: Stage::new(&catalog.controlled, |result| format!("the control {}", result.control)),
            contradictions: Problems::default(),
            fanned_out: BTreeSet::new(),
        }
    }

    /// Returns whether the row only repeats earlier ones.
    fn add(&mut self, Statement { place, records, .. }: Statement) -> bool {
        let mut repeats = !records.is_empty();
        let problems = &mut self.contradictions;
        for record in records {
            let is_news = match record {
                Record::Question(record) => self.questions.add(record, &place, problems),
                Record::Forecast(record) => self.forecasts.add(record, &place, problems),
                Record::Outcome(record) => self.outcomes.add(record, &place, problems),
                Record::Price(record) => self.prices.add(record, &place, problems),
                Record::Period(record) => self.periods.add(record, &place, problems),
                Record::Run(record) => self.runs.add(record, &place, problems),
                Record::Expectation(record) => self.expectations.add(record, &place, problems),
                Record::Verdict(record) => self.verdicts.add(record, &place, problems),
                Record::Planned(record) => self.planned.add(record, &place, problems),
                Record::Contract(record) => self.contracts.add(record, &place, problems),
                Record::Controlled(record) => self.controlled.add(record, &place, problems),
                Record::Reported(record) => self.reported.add(record, &place, problems),
                _ => false,
            };
            repeats &= !is_news;
        }
        repeats
    }

    /// Fails unless a row that names no audience is about one and the same claim for all of these.
    fn check_claims(
        &self,
        known: &QuestionRecords,
        statement: &Statement,
        key: &QuestionKey,
        audiences: &BTreeSet<Audience>,
    ) -> Result<()> {
        let gives_claim =
            statement.records.iter().any(|record| matches!(record, Record::Question(Question { claim: Some(_), .. })));
        if audiences.len() < 2 && !gives_claim {
            return Ok(());
        }
        let claim_of = |audience: &Audience| {
            let own = QuestionKey { audience: audience.clone(), ..key.clone() };
            let given = self.questions.get(&own).and_then(|question| question.claim.clone());
            (audience.clone(), given.or_else(|| stored_claim(known, &own)))
        };
        let claims: Vec<_> = audiences.iter().map(claim_of).collect();
        check_one_claim(&key.question, &claims, "Name the client or the audience on each row.")?;
        if gives_claim {
            check_claim_is_known(&key.question, &claims)?;
        }
        Ok(())
    }

    /// Fails if a row that names no audience would tell a client what its question is about, unless it knows.
    fn check_subjects(
        &self,
        known: &QuestionRecords,
        statement: &Statement,
        audiences: &BTreeSet<Audience>,
    ) -> Result<()> {
        for record in &statement.records {
            let Record::Question(given) = record else { continue };
            for audience in audiences.iter().filter(|&audience| *audience != Audience::House) {
                let key = QuestionKey { audience: audience.clone(), ..given.key.clone() };
                let stored = referred(&known.questions, &key).and_then(|entry| entry.current());
                check_subject_is_known(given, audience, self.questions.get(&key).into_iter().chain(stored.as_deref()))?;
            }
        }
        Ok(())
    }

    /// A record refers only to its own audience, so an outcome that names none is written for each that forecast its
    /// question. One that matches no forecast stays with the house, to wait for it.
    fn add_for_forecasters(
        &mut self,
        known: &QuestionRecords,
        statements: Vec<Statement>,
        note: &Batch,
        counts: &mut ImportCounts,
    ) -> Result<()> {
        if statements.is_empty() {
            return Ok(());
        }
        let mut audiences: BTreeMap<(Name, Name), BTreeSet<Audience>> = BTreeMap::new();
        for ForecastKey { question: key, .. } in known.forecasts.keys().chain(self.forecasts.places.keys()) {
            audiences.entry((key.dataset.clone(), key.question.clone())).or_default().insert(key.audience.clone());
        }

        for mut statement in statements {
            let asked = statement.question_keys().next().cloned();
            let found = asked.as_ref().and_then(|key| audiences.get(&(key.dataset.clone(), key.question.clone())));
            if let (Some(key), Some(found)) = (&asked, found) {
                self.check_claims(known, &statement, key, found)?;
                if !note.tell_clients {
                    self.check_subjects(known, &statement, found)?;
                }
            }
            let settles = statement.records.iter().any(|record| matches!(record, Record::Outcome(_)));
            counts.unmatched += u32::from(settles && found.is_none());
            counts.open += u32::from(statement.records.is_empty());
            let mut repeats = true;
            for audience in found.cloned().unwrap_or_else(|| [Audience::House].into()) {
                statement.question_keys().for_each(|key| key.audience = audience.clone());
                for record in &statement.records {
                    if let Record::Outcome(outcome) = record
                        && audience != Audience::House
                        && outcome.has_text()
                    {
                        self.fanned_out.insert(outcome.key.clone());
                    }
                }
                repeats &= self.add(statement.clone());
            }
            counts.repeated += u32::from(repeats);
        }
        Ok(())
    }
}
