//! Whether a forecast is set aside in a way that could hide a wrong answer (rule 6), and whether that is accepted.

use backsight_record::{
    Answer, Catalog, Direction, Forecast, Gap, Outcome, QuestionRecords, Resolution, RevisionHistory, Timing, referred,
};

use super::ForecastRow;
use super::ending::Ending;

/// Whether the table that gave the forecast also set its question aside. Before format 4 only the batch shows that.
fn is_beside(records: &QuestionRecords, entry: &RevisionHistory<Forecast>, outcome: &Outcome) -> bool {
    let stating = |outcomes: &RevisionHistory<Outcome>| {
        let last = outcomes.live().filter(|revision| revision.record.outcome.is_some()).last();
        last.is_some_and(|last| entry.revisions().iter().any(|own| own.stamp.batch == last.stamp.batch))
    };
    outcome
        .beside_forecast
        .unwrap_or_else(|| referred(&records.outcomes, &entry.first().key.question).is_some_and(stating))
}

pub fn of(
    records: &QuestionRecords,
    entry: &RevisionHistory<Forecast>,
    answer: &Answer,
    ending: &Ending,
    timing: Timing,
) -> Option<Gap> {
    if answer.direction == Some(Direction::Abstain) {
        let is_explained = timing == Timing::Witnessed || answer.call_by_numbers() == Some(Direction::Abstain);
        return (!is_explained).then_some(Gap::Abstained);
    }
    if let Some(settlement) = &ending.settlement {
        let won = match answer.call() {
            Some(Direction::Up) => settlement.outcome == Some(Resolution::Yes),
            Some(Direction::Down) => settlement.outcome == Some(Resolution::No),
            _ => false,
        };
        return (ending.awaits_confirming && !won).then_some(Gap::Split);
    }
    let outcome = ending.outcome.as_deref()?;
    let gap = match outcome.outcome? {
        Resolution::Void | Resolution::Unknowable => Gap::Voided,
        Resolution::Tie if outcome.change.is_none_or(|change| change.get() != 0.0) => Gap::Tied,
        _ => return None,
    };
    is_beside(records, entry, outcome).then_some(gap)
}

/// An acceptance covers a system's gaps of one kind while there are no more of them than it names.
pub fn mark_accepted(rows: &mut [ForecastRow], catalog: &Catalog) {
    for (_, accepted) in &catalog.acceptances {
        let is_named = |row: &&mut ForecastRow| {
            row.any_gap() == Some(accepted.gap) && *row.system == *accepted.system && *row.dataset == *accepted.dataset
        };
        let named: Vec<&mut ForecastRow> = rows.iter_mut().filter(is_named).collect();
        if named.len() <= accepted.rows as usize {
            named.into_iter().for_each(|row| row.restate(|shared_answer| shared_answer.is_accepted = true));
        }
    }
}
