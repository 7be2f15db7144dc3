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
    let session = if cursor.formats.stamps.midnight_is_a_time { None } else { written_day(cursor.text(Role::At)) };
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
    let at = required(cursor, Role::At, at, "the price's date");
    let subject = cursor.label(Role::Subject);
    let subject = required(cursor, Role::Subject, subject, "the subject's name");
    let price = cursor.number(Role::Price, Unit::Fraction);
    let adjusted = cursor
        .layout
        .columns(Role::Price)
        .iter()
        .any(|&column| cursor.table.columns[column].name.to_lowercase().contains("adj"));
    // Backsight's own export and records say so in a column.
    let adjusted = adjusted || matches!(cursor.cell_under("adjusted"), "yes" | "true");
    let audience = cursor.audience().unwrap_or_default();
    let (Some(subject), Some(at), Some(_)) = (subject, at, price) else { return statement(cursor, None) };
    let key = PriceKey { audience, subject, at };
    statement(cursor, Some(Price { key, price, adjusted, bar_seconds }.into()))
}

pub(super) fn period(cursor: &mut Cursor) -> Statement {
    let [from, to] = [Role::From, Role::To].map(|role| match cursor.time(role)? {
        Moment::Day(day) => Some(day),
        Moment::Instant(_) => written_day(cursor.text(role))
            .ok_or_else(|| cursor.refuse(role, Expected::new("a date with no time: a period is whole days")))
            .ok(),
    });
    let from = required(cursor, Role::From, from, "the period's first day");
    let regime = cursor.label(Role::Regime);
    let regime = required(cursor, Role::Regime, regime, "the regime's name");
    if let (Some(from), Some(to)) = (from, to)
        && to < from
    {
        cursor.refuse(Role::To, Expected::new(format!("a day no earlier than {from}")));
    }
    let audience = cursor.audience().unwrap_or_default();
    let subject = cursor.label(Role::Subject);
    statement(cursor, from.map(|from| Period { audience, subject, from, to, regime }.into()))
}
