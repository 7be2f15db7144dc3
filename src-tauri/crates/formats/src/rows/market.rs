//! A row of prices, or of regimes by dated period.

use backsight_record::{Expected, Moment, Period, Price, PriceKey, Record};
use chrono::NaiveTime;

use super::Statement;
use super::cursor::Cursor;
use crate::Role;
use crate::cells::{Unit, written_day};

fn statement(cursor: &Cursor, record: Option<Record>) -> Statement {
    Statement { place: cursor.place(), records: Vec::from_iter(record), hashed: false, for_any_audience: false }
}

fn required<T>(cursor: &mut Cursor, role: Role, value: Option<T>, what: &'static str) -> Option<T> {
    if value.is_none() && cursor.problems.is_empty() {
        cursor.refuse(role, Expected::new(what));
    }
    value
}

pub(super) fn price(cursor: &mut Cursor) -> Statement {
    // Some libraries write a session as its midnight with the exchange's offset, which is no time of day.
    let session = written_day(cursor.text(Role::At)).filter(|_| !cursor.formats.stamps.midnight_is_a_time);
    let at = match session {
        Some(day) => Some(Moment::Day(day)),
        None if cursor.formats.stamps.is_by_session => cursor.day(Role::At).map(Moment::Day),
        None => cursor.time(Role::At),
    };
    let (at, bar_seconds) = match at {
        Some(Moment::Instant(_)) => {
            (at, cursor.cell_under("bar_seconds").parse().ok().or(cursor.formats.stamps.bar_seconds))
        }
        Some(Moment::Day(day)) => match cursor.formats.stamps.period.and_then(|period| period.seconds_from(day)) {
            Some(seconds) => (Some(Moment::Instant(day.and_time(NaiveTime::MIN).and_utc())), Some(seconds)),
            None => (at, None),
        },
        None => (None, None),
    };
    let (at, subject) = (required(cursor, Role::At, at, "the price's date"), cursor.label(Role::Subject));
    let (subject, price) =
        (required(cursor, Role::Subject, subject, "the subject's name"), cursor.number(Role::Price, Unit::Fraction));
    let adjusted = cursor
        .layout
        .columns(Role::Price)
        .iter()
        .any(|&column| cursor.table.columns[column].name.to_lowercase().contains("adj"));
    // Backsight's own export and records say so in a column.
    let stated = cursor.table.columns.iter().position(|column| &*column.name == "adjusted");
    let adjusted = adjusted || stated.is_some_and(|column| matches!(cursor.row.cell(column), "yes" | "true"));
    let audience = cursor.audience().unwrap_or_default();
    let key = subject.zip(at).filter(|_| price.is_some()).map(|(subject, at)| PriceKey { audience, subject, at });
    statement(cursor, key.map(|key| Price { key, price, adjusted, bar_seconds }.into()))
}

pub(super) fn period(cursor: &mut Cursor) -> Statement {
    let [from, to] = [Role::From, Role::To].map(|role| match cursor.time(role)? {
        Moment::Day(day) => Some(day),
        Moment::Instant(_) => written_day(cursor.text(role))
            .ok_or_else(|| cursor.refuse(role, Expected::new("a date with no time: a period is whole days")))
            .ok(),
    });
    let (from, regime) = (required(cursor, Role::From, from, "the period's first day"), cursor.label(Role::Regime));
    let regime = required(cursor, Role::Regime, regime, "the regime's name");
    if let Some(from) = from.filter(|&from| to.is_some_and(|to| to < from)) {
        cursor.refuse(Role::To, Expected::new(format!("a day no earlier than {from}")));
    }
    let (audience, subject) = (cursor.audience().unwrap_or_default(), cursor.label(Role::Subject));
    statement(cursor, from.map(|from| Period { audience, subject, from, to, regime }.into()))
}
