//! A filter's tests, as polars expressions.

use std::ops::RangeInclusive;

use backsight_record::{BLANK, Error, Moment, Result};
use backsight_view::{Inequality, Sign, day_named};
use chrono::NaiveDate;
use polars::prelude::{Column, Expr, NamedFrom, Series, all_horizontal, col, lit};

use super::bins::Bin;
use super::labels::{Labels, Source};
use super::{DAY, Frame, RowId, row_ids};
use crate::columns::{Columnar, OrInternal, date_literal, list_literal};

/// Tests that a row must all pass, with the columns that they read.
pub(super) struct Conditions<'a> {
    frame: &'a Frame,
    columns: Vec<Column>,
    tests: Vec<Expr>,
    /// One is known to fail in every row.
    match_nothing: bool,
}

fn compared(cell: Expr, sign: Sign, limit: Expr) -> Expr {
    match sign {
        Sign::AtLeast => cell.gt_eq(limit),
        Sign::AtMost => cell.lt_eq(limit),
        Sign::Not => cell.neq_missing(limit),
        Sign::Over => cell.gt(limit),
        Sign::Under => cell.lt(limit),
    }
}

fn number_in(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn not_a_number(dimension: &str, value: &str) -> Error {
    Error::usage(format!("{dimension} holds numbers, and \"{value}\" is not one."))
        .hint("Write it in plain digits, as in 1500 or 0.75.")
}

impl<'a> Conditions<'a> {
    pub fn on(frame: &'a Frame) -> Self {
        Self { frame, columns: Vec::new(), tests: Vec::new(), match_nothing: false }
    }

    fn cell(&mut self, column: &Column) -> Expr {
        let name = self.columns.len().to_string();
        self.columns.push(column.clone().with_name(name.as_str().into()));
        col(name)
    }

    pub fn is_true(&mut self, column: &Column) {
        let test = self.cell(column);
        self.tests.push(test);
    }

    /// A row passes if it passes any of them.
    fn any(&mut self, tests: Vec<Expr>) {
        match tests.into_iter().reduce(Expr::or) {
            Some(test) => self.tests.push(test),
            None => self.match_nothing = true,
        }
    }

    /// A cell that spells out the blank counts as one.
    fn is_listed(&mut self, column: &Column, values: &[&str]) -> Expr {
        let cell = self.cell(column);
        let is_listed = match column.try_cat32() {
            Some(categories) => {
                let codes: Vec<u32> =
                    values.iter().filter_map(|value| categories.get_mapping().get_cat(value)).collect();
                match codes.as_slice() {
                    &[only] => cell.clone().to_physical().eq(lit(only)),
                    codes => cell.clone().to_physical().is_in(list_literal(codes), false),
                }
            }
            None => cell.clone().is_in(lit(Series::new("".into(), values)).implode(false), false),
        };
        if values.contains(&BLANK) { cell.is_null().or(is_listed) } else { is_listed }
    }

    /// A value of a numeric dimension may be a bin's name.
    pub fn one_of(&mut self, dimension: &str, values: &[&str]) -> Result<()> {
        let mut tests = Vec::new();
        let bins: Vec<Bin> = values.iter().filter_map(|value| Bin::named(value)).collect();
        if !bins.is_empty()
            && let Some(numbers) = self.frame.numbers(dimension)
        {
            let cell = self.cell(&numbers);
            tests.extend(bins.iter().map(|bin| cell.clone().gt_eq(lit(bin.from)).and(cell.clone().lt(lit(bin.under)))));
        }
        if let Some(Source::Number(name)) = self.frame.source_of(dimension)
            && let Some(numbers) = self.frame.column(name)
        {
            let cell = self.cell(numbers);
            for &value in values.iter().filter(|value| Bin::named(value).is_none()) {
                tests.push(match number_in(value) {
                    Some(number) => cell.clone().eq(lit(number)),
                    None if value == BLANK => cell.clone().is_null(),
                    None => return Err(not_a_number(dimension, value)),
                });
            }
        } else {
            match self.frame.labels(dimension)? {
                Labels::Each(column) => tests.push(self.is_listed(&column, values)),
                Labels::Same(label) if values.contains(&label.as_deref().unwrap_or(BLANK)) => return Ok(()),
                Labels::Same(_) => {}
            }
        }
        self.any(tests);
        Ok(())
    }

    /// A column of times as days in the store's zone. Nothing where no row has one.
    fn days_in(&self, name: &str) -> Result<Option<Column>> {
        let times = Moment::read(name, &self.frame.data)?.into_iter();
        let days = Vec::from_iter(times.map(|time| Some(time?.day(self.frame.zone))));
        let mut columns = Vec::new();
        NaiveDate::write(name, &Vec::from_iter(days.iter().map(Option::as_ref)), &mut columns)?;
        Ok(columns.pop())
    }

    fn compare_column(&mut self, column: Option<&Column>, sign: Sign, limit: Expr) {
        match column {
            Some(column) => {
                let test = compared(self.cell(column), sign, limit);
                self.tests.push(test);
            }
            None => self.match_nothing |= sign != Sign::Not,
        }
    }

    /// A run has one date, which serves for either.
    pub fn within(&mut self, days: &RangeInclusive<NaiveDate>, by_day_made: bool) -> Result<()> {
        let column = if by_day_made && self.frame.types.contains_key("made_at") {
            self.days_in("made_at")?
        } else {
            self.frame.column(DAY).cloned()
        };
        self.compare_column(column.as_ref(), Sign::AtLeast, date_literal(*days.start()));
        self.compare_column(column.as_ref(), Sign::AtMost, date_literal(*days.end()));
        Ok(())
    }

    pub fn compare(&mut self, inequality: &Inequality) -> Result<()> {
        let Inequality { dimension, sign, value } = inequality;
        match self.frame.source_of(dimension) {
            Some(Source::Number(name)) if value != BLANK => {
                let limit = number_in(value).ok_or_else(|| not_a_number(dimension, value))?;
                self.compare_column(self.frame.column(name), *sign, lit(limit));
            }
            Some(Source::Time(name)) if value != BLANK => {
                let day = day_named(value, self.frame.today)?;
                self.compare_column(self.days_in(name)?.as_ref(), *sign, date_literal(day));
            }
            _ => self.compare_labels(inequality)?,
        }
        Ok(())
    }

    /// Each distinct value is compared once.
    fn compare_labels(&mut self, Inequality { dimension, sign, value }: &Inequality) -> Result<()> {
        let counts = self.frame.counts(&self.frame.all_rows(), dimension)?;
        let cells: Vec<&str> = counts.iter().map(|(cell, _)| cell.as_deref().unwrap_or(BLANK)).collect();
        // A period such as `2025` or `2025-Q1` is in order as text.
        let is_period = super::is_calendar(dimension) && cells.iter().any(|cell| cell.contains('-'));
        let limit = if is_period { None } else { number_in(value) };
        if *sign != Sign::Not {
            let is_unreadable =
                |cell: &&&str| number_in(cell).is_none() && cell.contains(|letter: char| letter.is_ascii_digit());
            match (limit, cells.iter().filter(is_unreadable).min()) {
                (Some(_), Some(cell)) => {
                    return Err(Error::usage(format!(
                        "{dimension} holds \"{cell}\", which is not a plain number, so it cannot be compared with {value}."
                    )));
                }
                (None, None) if cells.iter().any(|cell| number_in(cell).is_some()) => {
                    return Err(not_a_number(dimension, value));
                }
                _ => {}
            }
        }
        let passes = |cell: &&str| {
            sign.holds(match limit {
                _ if *cell == BLANK && value != BLANK => None,
                Some(limit) => number_in(cell).and_then(|number| number.partial_cmp(&limit)),
                None => Some((*cell).cmp(value)),
            })
        };
        let passing: Vec<&str> = cells.iter().copied().filter(passes).collect();
        match self.frame.labels(dimension)? {
            Labels::Each(column) if !passing.is_empty() => {
                let test = self.is_listed(&column, &passing);
                self.tests.push(test);
            }
            _ => self.match_nothing |= passing.is_empty(),
        }
        Ok(())
    }

    pub fn passing(self, rows: Vec<RowId>) -> Result<Vec<RowId>> {
        if self.match_nothing {
            return Ok(Vec::new());
        }
        if self.tests.is_empty() || rows.is_empty() {
            return Ok(rows);
        }
        row_ids(self.frame.query(&rows, self.columns)?.filter(all_horizontal(self.tests).or_internal()?))
    }
}
