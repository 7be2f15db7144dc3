//! A row's range or quantiles.

use backsight_record::{Expected, Finite, Probability, RangeForecast, Record};

use super::Statement;
use super::cursor::{Cursor, Field};
use crate::Role;
use crate::cells::Unit;

pub(super) fn read(cursor: &mut Cursor, value: Option<Field>, estimate: Option<Field>) -> RangeForecast {
    if !cursor.layout.has_any(&[Role::Low, Role::High, Role::Value, Role::Quantiles, Role::Estimate]) {
        return RangeForecast::default();
    }
    let unit = cursor.unit();
    let [low, high] = [Role::Low, Role::High].map(|role| cursor.number(role, unit));
    let value = value.and_then(|field| cursor.number(field, unit));
    if let (Some(low), Some(high)) = (low, high)
        && high < low
    {
        let low = if unit == Unit::Percent { cursor.text(Role::Low).to_owned() } else { low.to_string() };
        cursor.refuse(Role::High, Expected::new(format!("a number no lower than low, which is {low}")));
    }
    let mut spread = RangeForecast {
        estimate: estimate.and_then(|field| cursor.number(field, unit)),
        low,
        high,
        quantiles: cursor.parsed(Role::Quantiles, quantiles).unwrap_or_default(),
        ..RangeForecast::default()
    };
    let level = if spread.is_range() || value.is_some() { level(cursor, value.is_some()) } else { None };
    match (value, level) {
        (Some(value), Some(level)) => spread.quantiles = vec![(level, value)],
        (Some(_), None) if cursor.problems.is_empty() => {
            cursor.refuse(Role::Level, Expected::new("the level of this quantile"))
        }
        _ => spread.level = level,
    }
    let of_move = spread.estimate.is_some() && unit != Unit::Price && is_of_moves(cursor);
    RangeForecast { of_price: unit == Unit::Price && spread.has_amount(), of_move, ..spread }
}

/// An estimate may be of anything, so it is of a move only beside moves, or with a unit and nothing else to meet.
fn is_of_moves(cursor: &Cursor) -> bool {
    let has_unit = !cursor.text(Role::Unit).is_empty();
    if cursor.table.is_native() {
        return has_unit;
    }
    !cursor.layout.has(Role::Observed) && (has_unit || cursor.layout.has(Role::Change))
}

/// 0.9, 90% and 90 are all the same level. Only a quantile's can be 0 or 1.
fn level(cursor: &mut Cursor, is_quantile: bool) -> Option<Probability> {
    let written = cursor.number(Role::Level, Unit::Fraction)?;
    let share = if written.get() > 1.0 { cursor.number(Role::Level, Unit::Percent)? } else { written };
    let level =
        Probability::try_from(share.get()).ok().filter(|level| is_quantile || (level.get() > 0.0 && level.get() < 1.0));
    if level.is_none() {
        cursor.refuse(Role::Level, Expected::new("a level between 0 and 1"));
    }
    level
}

/// `0.05:12;0.5:20`, as an export writes them, or the same numbers from JSON's pairs.
fn quantiles(cell: &str) -> Result<Vec<(Probability, Finite)>, Expected> {
    let numbers: Option<Vec<f64>> = cell.split([';', ':']).map(|number| number.trim().parse().ok()).collect();
    let pair = |pair: &[f64]| Some((Probability::try_from(pair[0]).ok()?, Finite::new(*pair.get(1)?)?));
    let pairs: Option<Vec<_>> = numbers.and_then(|numbers| numbers.chunks(2).map(pair).collect());
    pairs
        .filter(|pairs| pairs.windows(2).all(|two| two[0].0 < two[1].0))
        .ok_or(Expected::new("LEVEL:VALUE;LEVEL:VALUE, by rising level"))
}

/// For each range in a row, whether its numbers are too large to be fractions of a move.
pub(super) fn sizes(statement: &Statement) -> impl Iterator<Item = bool> {
    statement.records.iter().filter_map(|record| match record {
        Record::Forecast(forecast) if forecast.spread.is_given() => Some(forecast.spread.lacks_unit()),
        _ => None,
    })
}
