//! Cells, search and sorting, for tables of rows.

use std::cmp::Ordering;

use backsight_record::{Error, Result};
use rayon::prelude::*;

use super::{Column, Frame, RowId};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value<'a> {
    Blank,
    Number(f64),
    Text(&'a str),
}

/// What is missing comes last either way.
fn directed<T>(a: Option<T>, b: Option<T>, descending: bool, order: impl Fn(&T, &T) -> Ordering) -> Ordering {
    match (a, b) {
        (Some(a), Some(b)) if descending => order(&b, &a),
        (Some(a), Some(b)) => order(&a, &b),
        (a, b) => a.is_none().cmp(&b.is_none()),
    }
}

impl Frame {
    fn listed_column(&self, name: &str) -> Result<&Column> {
        self.listed.iter().any(|listed| listed == name).then(|| self.columns.get(name)).ok_or_else(|| {
            Error::usage(format!("There is no column \"{name}\"."))
                .hint(format!("The columns are {}.", self.listed.join(", ")))
        })
    }

    pub fn is_numeric(&self, column: &str) -> bool {
        self.columns.get(column).is_numeric
    }

    pub fn is_blank(&self, column: &str, rows: &[RowId]) -> bool {
        let column = self.columns.get(column);
        rows.iter().take(if column.is_constant() { 1 } else { usize::MAX }).all(|&row| column.is_blank(row))
    }

    /// A function from a row to its cells in these columns.
    pub fn cells<'a>(&'a self, columns: &[String]) -> Result<impl Fn(RowId) -> Vec<Value<'a>> + use<'a>> {
        let columns: Vec<&Column> = columns.iter().map(|name| self.listed_column(name)).collect::<Result<_>>()?;
        Ok(move |row: RowId| {
            let cell = |column: &&'a Column| match column.is_numeric {
                true => column.number(row).map_or(Value::Blank, Value::Number),
                false => column.text(row).map_or(Value::Blank, Value::Text),
            };
            columns.iter().map(cell).collect()
        })
    }

    /// The rows in which every word is part of some cell, whatever the case.
    pub fn search(&self, mut rows: Vec<RowId>, words: &str) -> Vec<RowId> {
        let used = self.listed.iter().filter(|column| !self.is_blank(column, &rows));
        let (numbers, texts): (Vec<&Column>, Vec<&Column>) =
            used.map(|name| self.columns.get(name)).partition(|column| column.is_numeric);
        for word in words.to_lowercase().split_whitespace() {
            let holds = |text: Option<&str>| text.is_some_and(|text| text.to_lowercase().contains(word));
            let found: Vec<Vec<bool>> = texts.par_iter().map(|column| column.by_code(holds)).collect();
            let may_be_number = word.chars().all(|letter| letter.is_ascii_digit() || "-.".contains(letter));
            let is_found = |&row: &RowId| {
                let in_number =
                    |column: &&Column| column.number(row).is_some_and(|number| number.to_string().contains(word));
                texts.iter().zip(&found).any(|(column, found)| found[column.code(row) as usize])
                    || (may_be_number && numbers.iter().any(in_number))
            };
            rows = rows.into_par_iter().filter(is_found).collect();
        }
        rows
    }

    /// Text that is a number sorts as one, and before other text. Blanks come last either way.
    pub fn sort(&self, rows: &[RowId], column: &str, descending: bool) -> Result<Vec<RowId>> {
        let column = self.listed_column(column)?;
        if column.is_numeric {
            let mut keyed: Vec<(Option<f64>, RowId)> = rows.iter().map(|&row| (column.number(row), row)).collect();
            keyed.par_sort_unstable_by(|a, b| directed(a.0, b.0, descending, f64::total_cmp).then(a.1.cmp(&b.1)));
            return Ok(keyed.into_iter().map(|(_, row)| row).collect());
        }
        let mut values: Vec<_> = column
            .by_code(|text| (text.and_then(|text| text.parse::<f64>().ok()), text))
            .into_iter()
            .zip(0..)
            .collect();
        values.par_sort_by(|(a, _), (b, _)| {
            directed(a.0, b.0, descending, f64::total_cmp).then_with(|| directed(a.1, b.1, descending, Ord::cmp))
        });
        let mut ranks = vec![0; values.len()];
        values.into_iter().zip(0u32..).for_each(|((_, code), rank): ((_, usize), _)| ranks[code] = rank);
        let mut keyed: Vec<(u32, RowId)> = rows.iter().map(|&row| (ranks[column.code(row) as usize], row)).collect();
        keyed.par_sort_unstable();
        Ok(keyed.into_iter().map(|(_, row)| row).collect())
    }
}
