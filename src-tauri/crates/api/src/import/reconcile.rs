//! Decides what an import adds to the ledger.

use std::collections::{BTreeMap, BTreeSet};

use backsight_formats::{Reading, Statement};
use backsight_record::words::{counted, tally};
use backsight_record::{
    Audience, Contract, Controlled, Correction, Error, ErrorCode, Expectation, Forecast, ForecastKey, Ledger, Name,
    Outcome, Period, Planned, Price, Problems, Progress, Question, QuestionKey, Record, Reported, Result, Run, RunKey,
    Verdict, referred,
};

use super::ImportReport;
use super::contracts::{idle, lay_profiles, ungoverned};
use super::numbering::number_rows;
use super::stage::{Effect, Outgoing, Stage, Weighed};
use super::traces::join_traces;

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
}

impl<'a> Stages<'a> {
    fn new(ledger: &'a Ledger) -> Self {
        Self {
            questions: Stage::new(&ledger.questions, |question| format!("question {}", question.key.question)),
            forecasts: Stage::new(&ledger.forecasts, |forecast| {
                format!("the forecast of {} on {}", forecast.key.system, forecast.key.question.question)
            }),
            outcomes: Stage::new(&ledger.outcomes, |outcome| format!("the outcome of {}", outcome.key.question)),
            prices: Stage::new(&ledger.prices, |price| format!("{} on {}", price.key.subject, price.key.at)),
            periods: Stage::new(&ledger.periods, |period| format!("the period from {}", period.from)),
            runs: Stage::new(&ledger.runs, |run| run.key.to_string()),
            expectations: Stage::new(&ledger.expectations, |expectation| expectation.run.to_string()),
            verdicts: Stage::new(&ledger.verdicts, |verdict| format!("check {} of {}", verdict.check, verdict.run)),
            planned: Stage::new(&ledger.planned, |planned| planned.key.to_string()),
            contracts: Stage::new(&ledger.contracts, |contract| format!("the contract {}", contract.dataset)),
            reported: Stage::new(&ledger.reported, |reported| {
                format!("{} in run {}", reported.key.metric, reported.key.run)
            }),
            controlled: Stage::new(&ledger.controlled, |result| format!("the control {}", result.control)),
            contradictions: Problems::default(),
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

    /// A record refers only to its own audience, so an outcome that names none is written for each that forecast its
    /// question. One that matches no forecast stays with the house, to wait for it.
    fn say_to_forecasters(&mut self, ledger: &Ledger, statements: Vec<Statement>, report: &mut ImportReport) {
        if statements.is_empty() {
            return;
        }
        let mut audiences: BTreeMap<(Name, Name), BTreeSet<Audience>> = BTreeMap::new();
        for ForecastKey { question: key, .. } in ledger.forecasts.keys().chain(self.forecasts.said.keys()) {
            audiences.entry((key.dataset.clone(), key.question.clone())).or_default().insert(key.audience.clone());
        }
        let (mut unmatched, mut open) = (0, 0);
        for mut statement in statements {
            let found = statement
                .question_keys()
                .next()
                .and_then(|key| audiences.get(&(key.dataset.clone(), key.question.clone())));
            let settles = statement.records.iter().any(|record| matches!(record, Record::Outcome(_)));
            unmatched += u32::from(settles && found.is_none());
            open += u32::from(statement.records.is_empty());
            let mut repeats = true;
            for audience in found.cloned().unwrap_or_else(|| [Audience::House].into()) {
                statement.question_keys().for_each(|key| key.audience = audience.clone());
                repeats &= self.say(statement.clone());
            }
            report.repeated += u32::from(repeats);
        }
        let warnings = [
            (
                unmatched,
                "No forecast matches {}, kept for when one does. Check the question and the dataset.",
                "outcome",
            ),
            (open, "There is no outcome yet in {}.", "row"),
        ];
        report.warnings.extend(
            warnings.iter().filter(|(n, ..)| *n > 0).map(|&(n, text, noun)| text.replace("{}", &counted(n, noun))),
        );
    }
}

/// The records to append, and the report completed. Conflicts fail it unless there is a `correction`.
pub(super) fn reconcile(
    ledger: &Ledger,
    mut readings: Vec<Reading>,
    correction: Option<&str>,
    mut report: ImportReport,
    progress: &Progress,
) -> Result<(Vec<Record>, ImportReport)> {
    set_aside_invalid(ledger, &mut readings, &mut report);
    join_traces(ledger, &mut readings);
    lay_profiles(ledger, &mut readings)?;
    let mut stages = Stages::new(ledger);
    let (mut for_any_audience, mut skipped) = (Vec::new(), BTreeSet::new());
    for mut reading in readings {
        number_rows(&mut reading.statements, ledger, &stages);
        report.warnings.append(&mut reading.warnings);
        skipped.extend(reading.skipped);
        let total = reading.statements.len();
        for (done, statement) in reading.statements.into_iter().enumerate() {
            progress.step("Comparing with the store", done, total)?;
            match statement.for_any_audience {
                true => for_any_audience.push(statement),
                false => report.repeated += u32::from(stages.say(statement)),
            }
        }
    }
    stages.say_to_forecasters(ledger, for_any_audience, &mut report);
    if stages.contradictions.total > 0 {
        return Err(Error::new(ErrorCode::BadFile, "Rows with the same key disagree, so nothing was stored.")
            .hint("If they are different things, tell them apart: give the question, made_at, system or trial role to the columns in which they differ.")
            .problems(stages.contradictions));
    }

    let mut conflicts = Problems::default();
    let (questions, outcomes) =
        (stages.questions.weigh_referred(&mut conflicts), stages.outcomes.weigh_referred(&mut conflicts));
    let (forecasts, runs) = (stages.forecasts.weigh(&mut conflicts), stages.runs.weigh(&mut conflicts));
    let (expectations, verdicts) = (stages.expectations.weigh(&mut conflicts), stages.verdicts.weigh(&mut conflicts));
    let (prices, periods) = (stages.prices.weigh(&mut conflicts), stages.periods.weigh(&mut conflicts));
    let (planned, contracts) = (stages.planned.weigh(&mut conflicts), stages.contracts.weigh(&mut conflicts));
    let (reported, controlled) = (stages.reported.weigh(&mut conflicts), stages.controlled.weigh(&mut conflicts));
    if conflicts.total > 0 && correction.is_none() {
        return Err(Error::new(ErrorCode::Conflict, format!("Found {} with the store, so nothing was stored.", counted(conflicts.total, "conflict")))
            .hint("If the file is right, correct the store, with a reason (--correct REASON): the old values stay visible. If these are other rows, give them their own dataset or system.")
            .problems(conflicts));
    }
    let counts = |effect| {
        [
            (forecasts.count(effect), "forecast"),
            (runs.count(effect), "run"),
            (outcomes.count(effect), "outcome"),
            (prices.count(effect), "price"),
            (periods.count(effect), "period"),
            (contracts.count(effect), "contract"),
            (reported.count(effect), "reported figure"),
        ]
    };
    let details = [
        (expectations.count(Effect::New), "expected skill"),
        (verdicts.count(Effect::New), "verdict"),
        (planned.count(Effect::New), "missing run"),
        (questions.count(Effect::New), "question"),
    ];
    let (added, known) = (counts(Effect::New), counts(Effect::Same));
    (report.added, report.outcomes_added) =
        (added[0].0 + added[1].0 + added[3..].iter().map(|(rows, _)| rows).sum::<u32>(), added[2].0);
    report.already_there = match tally(
        forecasts.0.len() + runs.0.len() + prices.0.len() + periods.0.len() + contracts.0.len() + reported.0.len(),
    ) {
        0 => known[2].0,
        said => said - report.added,
    };
    report.settled = settled(ledger, &outcomes);
    report.warnings.extend(out_of_reach(ledger, &forecasts, &outcomes));
    report.warnings.extend(ungoverned(ledger, &contracts, &runs));
    report.warnings.extend(idle(ledger, &contracts, &runs));
    let revised = contracts.count(Effect::Filled);

    // A batch restates what its new rows lean on, so that retracting an earlier batch cannot take it from them.
    let asked: BTreeSet<QuestionKey> = forecasts.changing().map(|forecast| forecast.key.question.clone()).collect();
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
    batch.records.reserve(bulk.iter().sum::<usize>() + skipped.len() + 1024);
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
    let Outgoing { mut records, filled, corrected, corrected_audiences } = batch;
    let reason = correction.unwrap_or_default();
    records.extend(
        corrected_audiences.into_iter().map(|audience| Correction { audience, reason: reason.to_owned() }.into()),
    );
    records.extend(
        skipped
            .into_iter()
            .filter(|row| ledger.skipped.get(row).and_then(|entry| entry.current()).is_none())
            .map(Record::from),
    );

    (report.filled, report.corrected) = (filled - revised, corrected);
    // Questions come with their forecasts, and are worth a word only on their own.
    report.summarise(
        &[
            &added[..],
            &[(revised, "new contract version")],
            &details[..if asked.is_empty() && report.outcomes_added == 0 { 4 } else { 3 }],
        ]
        .concat(),
        &known,
    );
    Ok((records, report))
}

/// How many stored forecasts get their first outcome.
fn settled(ledger: &Ledger, outcomes: &Weighed<Outcome>) -> u32 {
    let new: BTreeSet<&QuestionKey> =
        outcomes.0.iter().filter(|(_, effect)| *effect == Effect::New).map(|(outcome, _)| &outcome.key).collect();
    let is_settled = |key: &QuestionKey| {
        (new.contains(key) || new.contains(&QuestionKey { audience: Audience::Shared, ..key.clone() }))
            && referred(&ledger.outcomes, key).and_then(|entry| entry.current()).is_none()
    };
    tally(ledger.forecasts.iter().filter(|(key, entry)| is_settled(&key.question) && entry.stands()).count())
}

/// Warns where a client's new forecast stays pending only because the outcome is the house's.
fn out_of_reach(ledger: &Ledger, forecasts: &Weighed<Forecast>, outcomes: &Weighed<Outcome>) -> Option<String> {
    let given: BTreeSet<&QuestionKey> = outcomes.0.iter().map(|(outcome, _)| &outcome.key).collect();
    let waits = |key: &&QuestionKey| {
        !given.contains(key)
            && referred(&ledger.outcomes, key).is_none()
            && ledger.outcomes.contains_key(&QuestionKey { audience: Audience::House, ..(*key).clone() })
    };
    let waiting = tally(forecasts.changing().map(|forecast| &forecast.key.question).filter(waits).count());
    (waiting > 0).then(|| {
        format!(
            "Only the house has the outcome of {}. Import the outcomes again to settle them for their own audience.",
            counted(waiting, "new forecast")
        )
    })
}

/// A file that was invalidated stays so, however often it is imported.
fn set_aside_invalid(ledger: &Ledger, readings: &mut Vec<Reading>, report: &mut ImportReport) {
    let reason = |batch: &Name| {
        ledger
            .annotations
            .get(batch)?
            .iter()
            .find(|(_, note)| note.invalid && note.run.is_none())
            .map(|(_, note)| &note.text)
    };
    let invalid: BTreeMap<&String, &String> = ledger
        .batches
        .iter()
        .filter_map(|(stamp, batch)| Some((batch, reason(&stamp.batch)?)))
        .flat_map(|(batch, reason)| batch.files.iter().map(move |file| (&file.sha256, reason)))
        .collect();
    readings.retain(|reading| {
        let Some((file, reason)) = reading.file.as_ref().and_then(|file| Some((file, invalid.get(&file.sha256)?)))
        else {
            return true;
        };
        report.warnings.push(format!(
            "{} was left out, as it was invalidated: {reason}. To use it, retract that invalidation.",
            file.name
        ));
        false
    });
}
