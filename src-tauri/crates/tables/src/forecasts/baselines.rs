//! What a forecast is held against, where that comes from other rows than its own.

use std::collections::BTreeMap;

use backsight_record::{Direction, Finite, Name};
use backsight_view::Scale;
use chrono::NaiveDate;
use foldhash::HashMap;

use super::ForecastRow;

/// Gives each estimate the latest value of its subject that had fallen due by the day that it was made. With no such
/// day, that is the value due before its own.
pub fn add_last_values(rows: &mut [ForecastRow], datasets: &[u32]) {
    let series_of = |row: &ForecastRow| (datasets[row.facts.id as usize], row.audience.clone(), row.facts.subject);
    let mut series: HashMap<_, BTreeMap<NaiveDate, Option<Finite>>> = HashMap::default();
    for row in rows.iter().filter(|row| row.facts.subject != 0 && !row.facts.retracted) {
        if let Some((target, due)) = row.said.estimate.as_ref().and_then(|own| own.target).zip(row.facts.due) {
            // Two values on one day leave no way to tell which was the last.
            let known = series.entry(series_of(row)).or_default().entry(due).or_insert(Some(target));
            *known = known.filter(|&known| known == target);
        }
    }
    for row in rows.iter_mut().filter(|row| row.said.estimate.as_ref().is_some_and(|own| own.naive.is_none())) {
        let before_due = row.facts.due.and_then(|due| due.pred_opt());
        let known_by = row.facts.start.or(before_due).min(before_due);
        let last = known_by.and_then(|day| *series.get(&series_of(row))?.range(..=day).next_back()?.1);
        if last.is_some() {
            row.restate(|shared_answer| shared_answer.said.estimate.iter_mut().for_each(|own| own.naive = last));
        }
    }
}

fn chance_of_yes(row: &ForecastRow) -> Option<f64> {
    let certain = match row.call {
        Some(Direction::Up) => Some(1.0),
        Some(Direction::Down) => Some(0.0),
        _ => None,
    };
    row.said_on(Scale::Probability).ok().or(certain)
}

/// Holds each forecast against the last that its dataset's reference had made on the question by then, or else its first.
pub fn add_references(rows: &mut [ForecastRow], references: &BTreeMap<Name, Name>) {
    if references.is_empty() {
        return;
    }
    let is_reference = |row: &ForecastRow| references.get(&row.dataset) == Some(&row.system);
    let mut by_question: HashMap<u32, Vec<ForecastRow>> = HashMap::default();
    for row in rows.iter().filter(|row| is_reference(row) && row.has_answer() && !row.facts.retracted && !row.late) {
        by_question.entry(row.facts.strand).or_default().push(row.clone());
    }
    for theirs in by_question.values_mut() {
        theirs.sort_by_key(|row| row.facts.clock.made);
    }
    for row in rows.iter_mut().filter(|row| references.contains_key(&row.dataset)) {
        let theirs = if is_reference(row) { None } else { by_question.get(&row.facts.strand) };
        let theirs = theirs.map(|theirs| {
            let made = row.facts.clock.made;
            let earlier = theirs.partition_point(|other| made.is_none() || other.facts.clock.made <= made);
            &theirs[earlier.saturating_sub(1)]
        });
        // A system that is named takes the place of any column, so that one dataset has one reference.
        row.reference = theirs.and_then(chance_of_yes).unwrap_or(f64::NAN);
        let score = theirs.and_then(ForecastRow::ranking_number).filter(|&score| score != row.reference);
        if row.said.is_given() || score.is_some() {
            row.restate(|shared_answer| {
                shared_answer.reference_score = score.and_then(Finite::new);
                shared_answer.reference_range =
                    theirs.and_then(|theirs| Some(Box::new(theirs.said.range.as_ref()?.0.clone())));
                if let Some(own) = &mut shared_answer.said.estimate {
                    own.reference = theirs.and_then(|theirs| Some(theirs.said.estimate.as_ref()?.value));
                }
                if let Some(own) = &mut shared_answer.said.outcomes {
                    let chances = theirs.and_then(|theirs| theirs.said.outcomes.as_ref()).map(|theirs| &theirs.chances);
                    own.hold_against(chances.unwrap_or(&Vec::new()));
                }
            });
        }
    }
}
