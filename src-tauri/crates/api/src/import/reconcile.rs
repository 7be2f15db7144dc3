//! Decides what an import adds to the record.

use std::collections::BTreeSet;

use backsight_formats::Reading;
use backsight_record::{
    Audience, Batch, Forecast, ForecastKey, Name, Outcome, Problems, Progress, QuestionKey, QuestionRecords, Record,
    Result, Return, RunKey, referred, words,
};

use super::contracts::{idle, lay_profiles, ungoverned};
use super::counts::ImportCounts;
use super::house_outcomes::with_house_text;
use super::stage::{Additions, Compared, Effect};
use super::stages::Stages;
use super::stored::Stored;
use super::traces::join_traces;
use crate::telling::keeping_in_house;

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
    let stages = Stages::of(stored, readings, note, counts, progress)?;
    counts.contradictions.merge(stages.contradictions);

    let mut conflicts = Problems::default();
    let questions = stages.questions.compare_referred(&mut conflicts);
    let mut outcomes = stages.outcomes.compare_referred(&mut conflicts);
    let kept_outcomes = with_house_text(known, &mut outcomes, &stages.fanned_out, note, counts);
    let forecasts = stages.forecasts.compare(&mut conflicts);
    let runs = stages.runs.compare(&mut conflicts);
    let expectations = stages.expectations.compare(&mut conflicts);
    let verdicts = stages.verdicts.compare(&mut conflicts);
    let prices = stages.prices.compare_prices(&mut conflicts);
    let periods = stages.periods.compare(&mut conflicts);
    let planned = stages.planned.compare(&mut conflicts);
    let contracts = stages.contracts.compare(&mut conflicts);
    let reported = stages.reported.compare(&mut conflicts);
    let controlled = stages.controlled.compare(&mut conflicts);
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
    let mut asked: BTreeSet<QuestionKey> = BTreeSet::new();
    if is_any_known {
        asked = forecasts.changing().map(|forecast| forecast.key.question.clone()).collect();
    }
    let tried: BTreeSet<RunKey> = expectations
        .changing()
        .map(|one| one.run.clone())
        .chain(verdicts.changing().map(|one| one.run.clone()))
        .collect();
    let mut batch = Additions::default();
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
    let Additions { records, filled, corrected, corrected_audiences } = batch;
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
fn returns(known: &QuestionRecords, forecasts: &Compared<Forecast>) -> BTreeSet<Return> {
    let mut returns = BTreeSet::new();
    if known.undone.is_empty() {
        return returns;
    }
    for ForecastKey { question, system, .. } in forecasts.changing().map(|forecast| &forecast.key) {
        for batch in known.undone.get(&(question.clone(), system.clone())).into_iter().flatten() {
            let audience = question.audience.clone();
            let dataset = question.dataset.clone();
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
fn settled(known: &QuestionRecords, outcomes: &Compared<Outcome>) -> u32 {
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
fn out_of_reach(known: &QuestionRecords, forecasts: &Compared<Forecast>, outcomes: &Compared<Outcome>) -> u32 {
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
