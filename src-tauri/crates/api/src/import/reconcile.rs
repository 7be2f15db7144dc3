//! Decides what an import adds to the catalog.

use std::collections::{BTreeMap, BTreeSet};

use backsight_formats::{Reading, Statement};
use backsight_record::{
    Audience, Batch, Contract, Controlled, Expectation, Forecast, ForecastKey, Name, Outcome, Period, Planned, Price,
    Problems, Progress, Question, QuestionKey, QuestionRecords, Record, Reported, Result, Return, Run, RunKey, Verdict,
    referred, words,
};

use super::contracts::{idle, lay_profiles, ungoverned};
use super::counts::ImportCounts;
use super::house_outcomes::{
    check_claim_is_known, check_one_claim, check_subject_is_known, stored_claim, with_house_text,
};
use super::numbering::number_rows;
use super::stage::{Effect, Outgoing, Stage, Weighed};
use super::stored::Stored;
use super::traces::join_traces;
use crate::telling::keeping_in_house;

pub(super) struct Stages<'a> {
    pub questions: Stage<'a, Question>,
    pub forecasts: Stage<'a, Forecast>,
    pub outcomes: Stage<'a, Outcome>,
    prices: Stage<'a, Price>,
    periods: Stage<'a, Period>,
    runs: Stage<'a, Run>,
    expectations: Stage<'a, Expectation>,
    verdicts: Stage<'a, Verdict>,
    planned: Stage<'a, Planned>,
    contracts: Stage<'a, Contract>,
    controlled: Stage<'a, Controlled>,
    reported: Stage<'a, Reported>,
    /// Where rows of this import disagree with each other.
    contradictions: Problems,
    /// The outcomes that got text from a row that named no audience.
    fanned_out: BTreeSet<QuestionKey>,
}

impl<'a> Stages<'a> {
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
    fn say(&mut self, Statement { place, records, .. }: Statement) -> bool {
        let (mut repeats, problems) = (!records.is_empty(), &mut self.contradictions);
        for record in records {
            repeats &= !match record {
                Record::Question(record) => self.questions.say(record, &place, problems),
                Record::Forecast(record) => self.forecasts.say(record, &place, problems),
                Record::Outcome(record) => self.outcomes.say(record, &place, problems),
                Record::Price(record) => self.prices.say(record, &place, problems),
                Record::Period(record) => self.periods.say(record, &place, problems),
                Record::Run(record) => self.runs.say(record, &place, problems),
                Record::Expectation(record) => self.expectations.say(record, &place, problems),
                Record::Verdict(record) => self.verdicts.say(record, &place, problems),
                Record::Planned(record) => self.planned.say(record, &place, problems),
                Record::Contract(record) => self.contracts.say(record, &place, problems),
                Record::Controlled(record) => self.controlled.say(record, &place, problems),
                Record::Reported(record) => self.reported.say(record, &place, problems),
                _ => false,
            };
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
            let given = self.questions.said(&own).and_then(|question| question.claim.clone());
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
                check_subject_is_known(
                    given,
                    audience,
                    self.questions.said(&key).into_iter().chain(stored.as_deref()),
                )?;
            }
        }
        Ok(())
    }

    /// A record refers only to its own audience, so an outcome that names none is written for each that forecast its
    /// question. One that matches no forecast stays with the house, to wait for it.
    fn say_to_forecasters(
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
                repeats &= self.say(statement.clone());
            }
            counts.repeated += u32::from(repeats);
        }
        Ok(())
    }
}

/// The records to append for some rows, which are all that the import says of their questions and runs. `stored` must
/// hold all that the store does of those. Nothing may be stored unless `counts` concludes well.
pub(super) fn reconcile(
    stored: &Stored,
    mut readings: Vec<Reading>,
    note: &Batch,
    counts: &mut ImportCounts,
    progress: &Progress,
) -> Result<Vec<Record>> {
    let known = &stored.of_questions;
    join_traces(&stored.of_cases, &mut readings);
    let unshared = lay_profiles(stored.catalog, &mut readings)?;
    let mut stages = Stages::new(stored);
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
            match statement.for_any_audience {
                true => for_any_audience.push(statement),
                false => counts.repeated += u32::from(stages.say(statement)),
            }
        }
    }
    stages.say_to_forecasters(known, for_any_audience, note, counts)?;
    counts.contradictions.merge(stages.contradictions);

    let mut conflicts = Problems::default();
    let questions = stages.questions.weigh_referred(&mut conflicts);
    let mut outcomes = stages.outcomes.weigh_referred(&mut conflicts);
    let kept_outcomes = with_house_text(known, &mut outcomes, &stages.fanned_out, note, counts);
    let (forecasts, runs) = (stages.forecasts.weigh(&mut conflicts), stages.runs.weigh(&mut conflicts));
    let (expectations, verdicts) = (stages.expectations.weigh(&mut conflicts), stages.verdicts.weigh(&mut conflicts));
    let (prices, periods) = (stages.prices.weigh_prices(&mut conflicts), stages.periods.weigh(&mut conflicts));
    let (planned, contracts) = (stages.planned.weigh(&mut conflicts), stages.contracts.weigh(&mut conflicts));
    let (reported, controlled) = (stages.reported.weigh(&mut conflicts), stages.controlled.weigh(&mut conflicts));
    counts.conflicts.merge(conflicts);

    let rows_with = |effect| {
        [
            forecasts.count(effect),
            runs.count(effect),
            outcomes.count(effect),
            prices.count(effect),
            periods.count(effect),
            contracts.count(effect),
            reported.count(effect),
        ]
    };
    let new = Effect::New;
    counts.absorb(ImportCounts {
        added: rows_with(new),
        known: rows_with(Effect::Same),
        details: [expectations.count(new), verdicts.count(new), planned.count(new), questions.count(new)],
        said: words::to_u32(
            forecasts.0.len() + runs.0.len() + prices.0.len() + periods.0.len() + contracts.0.len() + reported.0.len(),
        ),
        revised: contracts.count(Effect::Filled),
        has_forecasts: forecasts.changing().next().is_some(),
        settled: settled(known, &outcomes),
        returns: returns(known, &forecasts),
        out_of_reach: out_of_reach(known, &forecasts, &outcomes),
        warnings: ungoverned(stored, &contracts, &runs).into_iter().chain(idle(stored, &contracts, &runs)).collect(),
        ..ImportCounts::default()
    });

    // A batch restates what its new rows lean on, so that retracting an earlier batch cannot take it from them.
    let is_any_known = questions.count(Effect::Same) + outcomes.count(Effect::Same) > 0;
    let asked: BTreeSet<QuestionKey> =
        forecasts.changing().filter(|_| is_any_known).map(|forecast| forecast.key.question.clone()).collect();
    let tried: BTreeSet<RunKey> = expectations
        .changing()
        .map(|one| one.run.clone())
        .chain(verdicts.changing().map(|one| one.run.clone()))
        .collect();
    let mut batch = Outgoing::default();
    // A list that grows is held twice for a moment, and that would be the peak of a large import.
    let bulk = [
        questions.0.len(),
        outcomes.0.len(),
        forecasts.0.len(),
        prices.0.len(),
        runs.0.len(),
        expectations.0.len(),
        verdicts.0.len(),
        planned.0.len(),
    ];
    batch.records.reserve(bulk.iter().sum::<usize>() + 64);
    questions.store(&mut batch, |question| asked.contains(&question.key));
    outcomes.store(&mut batch, |outcome| asked.contains(&outcome.key));
    runs.store(&mut batch, |run| tried.contains(&run.key));
    prices.store(&mut batch, |_| false);
    periods.store(&mut batch, |_| false);
    forecasts.store(&mut batch, |_| false);
    expectations.store(&mut batch, |_| false);
    verdicts.store(&mut batch, |_| false);
    planned.store(&mut batch, |_| false);
    contracts.store(&mut batch, |_| false);
    reported.store(&mut batch, |_| false);
    controlled.store(&mut batch, |_| false);
    let Outgoing { records, filled, corrected, corrected_audiences } = batch;
    counts.absorb(ImportCounts {
        filled,
        corrected,
        corrected_audiences,
        records: records.len(),
        ..ImportCounts::default()
    });
    Ok(keep_house_text(records, &kept_outcomes, &unshared))
}

/// Of these outcomes, and of the profiles in these datasets.
fn keep_house_text(records: Vec<Record>, outcomes: &BTreeSet<QuestionKey>, datasets: &BTreeSet<Name>) -> Vec<Record> {
    if outcomes.is_empty() && datasets.is_empty() {
        return records;
    }
    keeping_in_house(records, |record| match record {
        Record::Outcome(outcome) => outcomes.contains(&outcome.key),
        Record::Contract(contract) => contract.profile.is_some() && datasets.contains(&contract.dataset),
        _ => false,
    })
}

/// The undone batches of which these forecasts bring some back.
fn returns(known: &QuestionRecords, forecasts: &Weighed<Forecast>) -> BTreeSet<Return> {
    let mut returns = BTreeSet::new();
    for ForecastKey { question, system, .. } in
        forecasts.changing().map(|forecast| &forecast.key).take_while(|_| !known.undone.is_empty())
    {
        for batch in known.undone.get(&(question.clone(), system.clone())).into_iter().flatten() {
            let (audience, dataset) = (question.audience.clone(), question.dataset.clone());
            returns.insert(Return {
                audience,
                batch: batch.clone(),
                dataset,
                system: system.clone(),
                under_study: false,
            });
        }
    }
    returns
}

/// How many stored forecasts get their first outcome.
fn settled(known: &QuestionRecords, outcomes: &Weighed<Outcome>) -> u32 {
    if known.forecasts.is_empty() {
        return 0;
    }
    let new: BTreeSet<&QuestionKey> =
        outcomes.0.iter().filter(|(_, effect)| *effect == Effect::New).map(|(outcome, _)| &outcome.key).collect();
    let is_settled = |key: &QuestionKey| {
        (new.contains(key) || new.contains(&QuestionKey { audience: Audience::Shared, ..key.clone() }))
            && referred(&known.outcomes, key).and_then(|entry| entry.current()).is_none()
    };
    words::to_u32(known.forecasts.iter().filter(|(key, entry)| is_settled(&key.question) && entry.stands()).count())
}

/// How many new forecasts of clients stay pending only because the outcome is the house's.
fn out_of_reach(known: &QuestionRecords, forecasts: &Weighed<Forecast>, outcomes: &Weighed<Outcome>) -> u32 {
    if known.outcomes.is_empty() {
        return 0;
    }
    let given: BTreeSet<&QuestionKey> = outcomes.0.iter().map(|(outcome, _)| &outcome.key).collect();
    let waits = |key: &&QuestionKey| {
        !given.contains(key)
            && referred(&known.outcomes, key).is_none()
            && known.outcomes.contains_key(&QuestionKey { audience: Audience::House, ..(*key).clone() })
    };
    words::to_u32(forecasts.changing().map(|forecast| &forecast.key.question).filter(waits).count())
}
