//! Numbers, truth values, days and instants.

use backsight_record::{Finite, Instant, Moment, Probability, Result};
use chrono::NaiveDate;
use polars::prelude::{
    BooleanChunked, Column, DataFrame, DataType, Expr, Float64Chunked, Int32Chunked, Int64Chunked, IntoColumn,
    IntoSeries, NewChunkedArray, TimeUnit, UInt32Chunked, lit,
};

use super::{Columnar, OrInternal, column_of, field_name, nulls};

pub(crate) fn numbers(name: &str, values: impl Iterator<Item = Option<f64>>) -> Column {
    Float64Chunked::from_iter_options(name.into(), values).into_column()
}

fn dates(name: &str, days: impl Iterator<Item = Option<NaiveDate>>) -> Column {
    let days = Int32Chunked::from_iter_options(name.into(), days.map(|day| day.map(|day| day.to_epoch_days())));
    days.into_date().into_series().into_column()
}

pub(crate) fn date_literal(day: NaiveDate) -> Expr {
    lit(day.to_epoch_days()).cast(DataType::Date)
}

/// For a type that is one column, with functions to that column and from it.
macro_rules! one_column {
    ($type:ty, |$name:ident, $values:ident| $write:expr, |$column:ident| $read:expr) => {
        impl Columnar for $type {
            fn write($name: &str, values: &[Option<&Self>], columns: &mut Vec<Column>) -> Result<()> {
                if values.iter().any(Option::is_some) {
                    let $values = values.iter().map(|value| value.copied());
                    columns.push($write);
                }
                Ok(())
            }

            fn read(name: &str, frame: &DataFrame) -> Result<Vec<Option<Self>>> {
                let Some($column) = column_of(frame, name) else { return Ok(nulls(frame)) };
                Ok($read.collect())
            }
        }
    };
}

one_column!(f64, |name, values| numbers(name, values), |column| column.f64().or_internal()?.iter());
one_column!(Finite, |name, values| numbers(name, values.map(|value| value.map(Finite::get))), |column| {
    column.f64().or_internal()?.iter().map(|number| Finite::new(number?))
});
one_column!(Probability, |name, values| numbers(name, values.map(|value| value.map(Probability::get))), |column| {
    column.f64().or_internal()?.iter().map(|number| Probability::try_from(number?).ok())
});
one_column!(u32, |name, values| UInt32Chunked::from_iter_options(name.into(), values).into_column(), |column| {
    column.u32().or_internal()?.iter()
});
one_column!(bool, |name, values| BooleanChunked::from_iter_options(name.into(), values).into_column(), |column| {
    column.bool().or_internal()?.iter()
});
one_column!(NaiveDate, |name, values| dates(name, values), |column| {
    column.date().or_internal()?.phys.iter().map(|day| NaiveDate::from_epoch_days(day?))
});

/// Nanoseconds reach only the years 1677 to 2262, so it is held in microseconds, with the rest in a second column.
impl Columnar for Instant {
    fn write(name: &str, values: &[Option<&Self>], columns: &mut Vec<Column>) -> Result<()> {
        if values.iter().all(Option::is_none) {
            return Ok(());
        }
        // A leap second has more than a second of nanoseconds.
        let fraction = |time: &Self| time.timestamp_subsec_micros().min(999_999);
        let micros =
            values.iter().map(|time| time.map(|time| time.timestamp() * 1_000_000 + i64::from(fraction(time))));
        let micros = Int64Chunked::from_iter_options(name.into(), micros).into_datetime(TimeUnit::Microseconds, None);
        columns.push(micros.into_series().into_column());
        let rest = |time: &Self| Some(time.timestamp_subsec_nanos() - fraction(time) * 1000).filter(|&nanos| nanos > 0);
        let rests: Vec<Option<u32>> = values.iter().map(|time| time.and_then(rest)).collect();
        u32::write(&field_name(name, "nanos"), &Vec::from_iter(rests.iter().map(Option::as_ref)), columns)
    }

    fn read(name: &str, frame: &DataFrame) -> Result<Vec<Option<Self>>> {
        let Some(column) = column_of(frame, name) else { return Ok(nulls(frame)) };
        let rests = u32::read(&field_name(name, "nanos"), frame)?;
        let instant = |(micros, rest): (Option<i64>, Option<u32>)| {
            let fraction = micros?.rem_euclid(1_000_000) as u32;
            Self::from_timestamp(micros?.div_euclid(1_000_000), fraction * 1000 + rest.unwrap_or(0))
        };
        Ok(column.datetime().or_internal()?.phys.iter().zip(rests).map(instant).collect())
    }
}

/// A day or an instant, in a column for each.
impl Columnar for Moment {
    fn write(name: &str, values: &[Option<&Self>], columns: &mut Vec<Column>) -> Result<()> {
        let (mut days, mut instants) = (vec![None; values.len()], vec![None; values.len()]);
        for (row, value) in values.iter().enumerate() {
            match value {
                Some(Self::Day(day)) => days[row] = Some(day),
                Some(Self::Instant(instant)) => instants[row] = Some(instant),
                None => {}
            }
        }
        NaiveDate::write(&field_name(name, "day"), &days, columns)?;
        Instant::write(&field_name(name, "instant"), &instants, columns)
    }

    fn read(name: &str, frame: &DataFrame) -> Result<Vec<Option<Self>>> {
        let days = NaiveDate::read(&field_name(name, "day"), frame)?;
        let instants = Instant::read(&field_name(name, "instant"), frame)?;
        Ok(days
            .into_iter()
            .zip(instants)
            .map(|(day, instant)| day.map(Self::Day).or(instant.map(Self::Instant)))
            .collect())
    }
}
