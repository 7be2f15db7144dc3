//! Rows with no name are known by a hash of their cells other than the outcome, and identical ones are numbered.
//! The numbers must not follow the rows' order, or a shuffled file would disagree with itself about which `0.7`
//! came true. So each row takes the number that the store already has for a row like it.

use std::collections::{BTreeMap, VecDeque};

use backsight_formats::Statement;
use backsight_record::{ForecastKey, Name, Outcome, QuestionKey, QuestionRecords, Record};

use super::stages::Stages;

/// What tells identical rows apart: their outcome, if they have one yet.
type Ending = Option<String>;

fn ending(outcome: &Outcome) -> String {
    format!("{} {:?}", outcome.resolution(), outcome.change)
}

fn numbered(hash: &str, number: usize) -> Name {
    if number == 1 { hash.into() } else { format!("{hash}#{number}").into() }
}

pub(super) fn number_rows(statements: &mut [Statement], records: &QuestionRecords, stages: &Stages) {
    let mut alike: BTreeMap<ForecastKey, Vec<(Ending, usize)>> = BTreeMap::new();
    let mut runs_seen: BTreeMap<_, usize> = BTreeMap::new();
    for (place, statement) in statements.iter_mut().enumerate().filter(|(_, statement)| statement.hashed) {
        let forecast_key = statement.records.iter().find_map(|record| match record {
            Record::Forecast(forecast) => Some(forecast.key.clone()),
            _ => None,
        });
        if let Some(key) = forecast_key {
            let ending = statement.records.iter().find_map(|record| match record {
                Record::Outcome(outcome) => Some(ending(outcome)),
                _ => None,
            });
            alike.entry(key).or_default().push((ending, place));
        }
        // A run's hash covers all of its cells, so which of its twins gets which number makes no difference.
        let run = statement.run_keys().next().cloned();
        if let Some(run) = run {
            let number = runs_seen.entry(run).and_modify(|seen| *seen += 1).or_insert(1);
            statement.run_keys().for_each(|key| key.case = numbered(&key.case, *number));
        }
    }
    for (key, rows) in alike {
        for (place, number) in assign(rows, &taken(&key, records, stages)) {
            statements[place].question_keys().for_each(|key| key.question = numbered(&key.question, number));
        }
    }
}

/// For each number in use, from 1: whether this system has a forecast under it, and its ending.
fn taken(key: &ForecastKey, records: &QuestionRecords, stages: &Stages) -> Vec<(bool, Ending)> {
    let describe = |number: usize| {
        let question = QuestionKey { question: numbered(&key.question.question, number), ..key.question.clone() };
        let own = ForecastKey { question: question.clone(), ..key.clone() };
        let is_own = records.forecasts.contains_key(&own) || stages.forecasts.get(&own).is_some();
        let said = stages.outcomes.get(&question).map(ending);
        let stored = records.outcomes.get(&question);
        let from = ForecastKey { question: question.clone(), ..ForecastKey::default() };
        let in_use = is_own
            || said.is_some()
            || records.forecasts.range(from..).next().is_some_and(|(next, _)| next.question == question);
        if !in_use {
            return None;
        }
        Some((is_own, said.or_else(|| stored?.current().map(|outcome| ending(&outcome)))))
    };
    (1..).map_while(describe).collect()
}

/// Gives each row a number: the best free match among those taken, else a new one.
fn assign(mut rows: Vec<(Ending, usize)>, taken: &[(bool, Ending)]) -> Vec<(usize, usize)> {
    let mut free: BTreeMap<&(bool, Ending), VecDeque<usize>> = BTreeMap::new();
    for (state, number) in taken.iter().zip(1..) {
        free.entry(state).or_default().push_back(number);
    }
    // Rows with an outcome choose first, since the others fit anywhere.
    rows.sort_by(|a, b| b.0.cmp(&a.0));
    #[derive(Clone, Copy)]
    enum Fit {
        Equal,
        Unsettled,
        Any,
    }
    // Among this system's own rows even a different outcome is a match, so that it shows as a conflict.
    let passes = [
        (true, Fit::Equal),
        (true, Fit::Unsettled),
        (true, Fit::Any),
        (false, Fit::Equal),
        (false, Fit::Unsettled),
        (false, Fit::Any),
    ];
    let mut assigned = Vec::new();
    for (own, fit) in passes {
        rows.retain(|(ending, place)| {
            let state = match fit {
                Fit::Equal if ending.is_none() => None,
                Fit::Equal => Some((own, ending.clone())),
                Fit::Unsettled => Some((own, None)),
                Fit::Any => free
                    .keys()
                    .find(|(is_own, _)| *is_own == own && (own || ending.is_none()))
                    .map(|&state| state.clone()),
            };
            let Some((state, mut numbers)) = state.and_then(|state| free.remove_entry(&state)) else { return true };
            assigned.extend(numbers.pop_front().map(|number| (*place, number)));
            if !numbers.is_empty() {
                free.insert(state, numbers);
            }
            false
        });
    }
    assigned.extend(rows.into_iter().map(|(_, place)| place).zip(taken.len() + 1..));
    assigned
}
