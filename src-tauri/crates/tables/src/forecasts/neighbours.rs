//! What a forecast's standing owes to the other questions of its dataset. The columns are built in blocks that each hold
//! only some questions, so this is worked out once they are together.

use std::sync::Arc;

use backsight_record::{Gap, Instant, Resolution};
use chrono::{Days, NaiveDate, NaiveTime};
use foldhash::HashMap;

use super::ForecastRow;
use super::row::SharedAnswer;

/// Outcomes take time to come in. One that is still lacking this long after its day began is overdue.
const PATIENCE: Days = Days::new(8);

/// What one subject's questions have in common.
struct Subject {
    first_question: u32,
    has_several: bool,
    has_due_times: bool,
    /// Whether any settled no, and whether any settled yes.
    outcomes: [bool; 2],
}

/// With no due times, a subject whose outcome never varies is one question, however often it was asked.
pub fn relate_by_subject(rows: &mut [ForecastRow], datasets: &[u32]) {
    let key = |row: &ForecastRow| (datasets[row.facts.id as usize], row.facts.subject);
    let is_event = |row: &ForecastRow| row.facts.subject != 0 && !row.facts.is_amount && !row.facts.retracted;
    let mut subjects: HashMap<(u32, u32), Subject> = HashMap::default();
    for row in rows.iter().filter(|row| is_event(row)) {
        let first =
            Subject { first_question: row.facts.item, has_several: false, has_due_times: false, outcomes: [false; 2] };
        let subject = subjects.entry(key(row)).or_insert(first);
        subject.has_several |= subject.first_question != row.facts.item;
        subject.has_due_times |= row.facts.due.is_some();
        if let Some(happened) = row.happened() {
            subject.outcomes[usize::from(happened)] = true;
        }
    }
    for row in rows.iter_mut().filter(|row| is_event(row)) {
        let subject = &subjects[&key(row)];
        row.facts.shares_subject = subject.has_several;
        if !subject.has_due_times && subject.outcomes[0] != subject.outcomes[1] {
            row.facts.item = subject.first_question;
        }
    }
}

/// How far one dataset has settled.
#[derive(Default)]
struct Frontier {
    last_day: Option<NaiveDate>,
    /// For each horizon: when the newest settled call was made.
    last_made: HashMap<Option<u32>, Option<Instant>>,
    /// Of its questions with no due time: when each was first asked, and the newest that settled no or is open.
    asked: HashMap<u32, Instant>,
    newest_no: Option<Instant>,
    newest_open: Option<Instant>,
}

/// A question that could settle yes at any time, and no only once time has run out.
fn is_open_ended(row: &ForecastRow) -> bool {
    !row.has_due_time && row.facts.horizon.is_none() && !row.facts.is_move && !row.facts.is_amount
}

fn overdue_from(row: &ForecastRow) -> Option<Instant> {
    if !row.has_due_time || row.resolution.is_some() {
        return None;
    }
    Some(row.facts.due?.checked_add_days(PATIENCE)?.and_time(NaiveTime::MIN).and_utc())
}

/// When an open forecast next becomes overdue by waiting alone.
pub fn next_overdue(rows: &[ForecastRow], at: Instant) -> Option<Instant> {
    rows.iter().filter_map(overdue_from).filter(|&time| time > at).min()
}

impl Frontier {
    fn gap_of_open(&self, row: &ForecastRow, at: Instant) -> Option<Gap> {
        if row.has_due_time {
            let is_overdue = row.facts.day < self.last_day || overdue_from(row).is_some_and(|time| time <= at);
            return is_overdue.then_some(Gap::Overdue);
        }
        let last_made = *self.last_made.get(&row.facts.horizon)?;
        let made = row.facts.clock.made;
        let is_call = row.facts.is_move || row.facts.horizon.is_some();
        match made.zip(last_made) {
            Some((made, last)) if is_call => (made.date_naive() < last.date_naive()).then_some(Gap::Overdue),
            Some((made, last)) => (made <= last).then_some(Gap::Undated),
            None => Some(Gap::Undated),
        }
    }

    /// Among the questions asked since the newest no, only the yeses have had time to settle.
    fn is_early(&self, row: &ForecastRow) -> bool {
        let asked = self.asked.get(&row.facts.item).copied();
        is_open_ended(row)
            && row.resolution == Some(Resolution::Yes)
            && self.newest_open > self.newest_no
            && asked > self.newest_no
    }
}

/// Nothing settles too soon to be scored unless a question with no due time is open.
pub(super) fn may_have_early(answers: &[Arc<SharedAnswer>]) -> bool {
    answers.iter().any(|answer| answer.resolution.is_none() && !answer.has_due_time)
}

/// Marks the open forecasts that should have settled, and the settled ones that came too soon to be scored. Says whether
/// there were any of the second kind.
pub fn weigh_open_questions(rows: &mut [ForecastRow], datasets: &[u32], at: Instant) -> bool {
    if rows.iter().all(|row| row.resolution.is_some()) {
        return false;
    }
    let count = datasets.iter().max().map_or(0, |&last| last as usize + 1);
    let mut frontiers: Vec<Frontier> = std::iter::repeat_with(Frontier::default).take(count).collect();
    let place = |row: &ForecastRow| datasets[row.facts.id as usize] as usize;
    let live = || rows.iter().filter(|row| !row.facts.retracted);
    for row in live() {
        let (frontier, made) = (&mut frontiers[place(row)], row.facts.clock.made);
        if row.resolution.is_some() {
            frontier.last_day = frontier.last_day.max(row.facts.day);
            let last_made = frontier.last_made.entry(row.facts.horizon).or_default();
            *last_made = made.max(*last_made);
        }
        if is_open_ended(row)
            && let Some(made) = made
        {
            let asked = frontier.asked.entry(row.facts.item).or_insert(made);
            *asked = made.min(*asked);
        }
    }
    for row in live().filter(|row| is_open_ended(row)) {
        let frontier = &mut frontiers[place(row)];
        let asked = frontier.asked.get(&row.facts.item).copied();
        match row.resolution {
            Some(Resolution::No) => frontier.newest_no = frontier.newest_no.max(asked),
            None => frontier.newest_open = frontier.newest_open.max(asked),
            Some(_) => {}
        }
    }
    let mut has_early = false;
    for row in rows.iter_mut().filter(|row| !row.facts.retracted && row.withdrawn_outcome.is_none()) {
        let frontier = &frontiers[place(row)];
        if row.resolution.is_none() {
            if let Some(gap) = frontier.gap_of_open(row, at) {
                row.restate(|shared_answer| shared_answer.gap = Some(gap));
            }
        } else if frontier.is_early(row) {
            row.restate(|shared_answer| shared_answer.settled_early = true);
            has_early = true;
        }
    }
    has_early
}
