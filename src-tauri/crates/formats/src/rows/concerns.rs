//! Signs that a row was read otherwise than it was meant, and the warnings that they give.

use backsight_record::{Direction, Forecast, Moment, Outcome, Record, Resolution, TableKind, Zone};
use chrono::TimeDelta;

use super::Statement;
use super::cursor::Cursor;
use crate::Role;

/// What a row can be warned of.
#[derive(Clone, Copy)]
pub(super) enum Concern {
    Unnamed,
    Zoneless,
    Midnight,
    ZoneDecides,
    ContradictsItself,
    OpposesChange,
    Priceless,
    UnknownLevel,
    Skills,
}

impl Concern {
    /// In the order that the warnings come.
    pub const ALL: [Self; 9] = [
        Self::Unnamed,
        Self::Zoneless,
        Self::Midnight,
        Self::ZoneDecides,
        Self::ContradictsItself,
        Self::OpposesChange,
        Self::Priceless,
        Self::UnknownLevel,
        Self::Skills,
    ];

    /// `rows` is their count in words, such as "3 rows".
    pub fn warning(self, rows: &str, kind: TableKind, zone: Zone) -> Option<String> {
        let key = if kind == TableKind::Runs { "case" } else { "question" };
        Some(match self {
            Self::Unnamed => format!(
                "nothing names the {key} of {rows}, so each is known by its cells, and an edited row will count as a new one. Give the {key} role to a column."
            ),
            Self::Zoneless => {
                format!("times with no offset, in {rows}, were read as {zone}. Name their zone if that is wrong.")
            }
            Self::Midnight => format!(
                "a deadline of 00:00 with no offset was read as that whole day, which decides whether the forecast was late in {rows}. If it means midnight, write it with its offset."
            ),
            Self::ZoneDecides => {
                format!(
                    "the zone decides whether the forecast was late in {rows}. Name the zone that its times are in."
                )
            }
            Self::ContradictsItself => format!(
                "direction and probability disagree in {rows}. A probability is the chance of a rise; the chance that the call is right is the confidence role."
            ),
            Self::OpposesChange => format!(
                "outcome and change disagree in {rows}, and the outcome decides. It must say what happened, not whether the call was right."
            ),
            Self::Priceless => format!("there is no price in {rows}, so those days are not sessions."),
            // Such a row is refused, and its problem says why.
            Self::UnknownLevel => return None,
            Self::Skills => format!(
                "skills in {rows} hold a comma, a bar or a bracket, or differ from others only in case. Skills are split at ; and matched exactly."
            ),
        })
    }
}

/// A call of down with a probability above a half: the sign that the probability is really a confidence.
pub(super) fn contradicts_itself(statement: &Statement) -> bool {
    statement.records.iter().any(|record| match record {
        Record::Forecast(Forecast { answer, .. }) => {
            answer.direction == Some(Direction::Down) && answer.probability.is_some_and(|chance| chance.get() > 0.5)
        }
        _ => false,
    })
}

/// Yes beside a fall, or no beside a rise: the sign that the outcome column says whether the call was right.
pub(super) fn outcome_opposes_change(statement: &Statement) -> bool {
    statement.records.iter().any(|record| match record {
        Record::Outcome(Outcome { outcome: Some(outcome), change: Some(change), .. }) => {
            outcome.happened().zip(Resolution::of_change(*change).happened()).is_some_and(|(yes, rose)| yes != rose)
        }
        _ => false,
    })
}

/// When a row's forecast was made, its deadline, and the role that gave the deadline.
fn timing(statement: &Statement) -> Option<(Moment, Moment, Role)> {
    let [Record::Question(question), Record::Forecast(forecast), ..] = statement.records.as_slice() else {
        return None;
    };
    let limit = if question.closes_at.is_some() { Role::ClosesAt } else { Role::DueAt };
    Some((forecast.key.made_at?, question.deadline()?, limit))
}

/// Whether one of a forecast's time and its deadline had no zone, and another zone would put them the other way round.
pub(super) fn zone_decides(statement: &Statement, zoneless: &[Role], zone: Zone) -> bool {
    const WIDEST_OFFSET: TimeDelta = TimeDelta::hours(14);
    let Some((made, deadline @ Moment::Instant(_), limit)) = timing(statement) else { return false };
    zoneless.contains(&Role::MadeAt) != zoneless.contains(&limit)
        && (made.span(zone).first - deadline.span(zone).first).abs() <= WIDEST_OFFSET
}

/// Whether a forecast was made on the day of a deadline that was written as midnight, and read as the whole day.
pub(super) fn midnight_decides(statement: &Statement, cursor: &Cursor, zone: Zone) -> bool {
    let Some((Moment::Instant(made), Moment::Day(day), limit)) = timing(statement) else { return false };
    made.with_timezone(&zone).date_naive() == day && cursor.text(limit).contains(':')
}
