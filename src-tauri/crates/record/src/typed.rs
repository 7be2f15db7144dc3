//! Cells and columns on their way out, to a list, a file or a query.

use crate::{Moment, cell_number, named_enum, plain_day};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Typed<'a> {
    Blank,
    Number(f64),
    Text(&'a str),
    Time(Moment),
}

named_enum! {
    ColumnType {
        Text = "text",
        Number = "number",
        Day = "date",
        Time = "time",
    }
}

#[derive(Debug, Clone)]
pub struct TypedColumn<'a> {
    pub name: String,
    /// Its type where no cell says otherwise.
    pub declared: ColumnType,
    /// Rows past the last of these are blank, so an empty column takes no room.
    pub cells: Vec<Typed<'a>>,
}

impl<'a> Typed<'a> {
    pub fn text(text: Option<&'a str>) -> Self {
        text.map_or(Self::Blank, Self::Text)
    }

    pub fn number(number: Option<f64>) -> Self {
        number.map_or(Self::Blank, Self::Number)
    }

    /// As a file of text has it.
    pub fn written(self) -> Option<String> {
        match self {
            Self::Blank => None,
            Self::Number(number) => Some(number.to_string()),
            Self::Text(text) => Some(text.to_owned()),
            Self::Time(time) => Some(time.to_string()),
        }
    }

    pub fn to_json(self) -> serde_json::Value {
        match self {
            Self::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
            Self::Number(number) => number.into(),
            other => other.written().into(),
        }
    }
}

impl<'a> TypedColumn<'a> {
    pub fn new(name: &str, declared: ColumnType, cells: impl IntoIterator<Item = Typed<'a>>) -> Self {
        Self { name: name.to_owned(), declared, cells: cells.into_iter().collect() }
    }

    pub fn cell(&self, row: usize) -> Typed<'a> {
        self.cells.get(row).copied().unwrap_or(Typed::Blank)
    }

    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| *cell == Typed::Blank)
    }

    /// The type of all its cells. Dates among times make it one of times, and any other mixture is text.
    pub fn kind(&self) -> ColumnType {
        let kind = |cell: &Typed| match cell {
            Typed::Blank => None,
            Typed::Number(_) => Some(ColumnType::Number),
            Typed::Text(_) => Some(ColumnType::Text),
            Typed::Time(Moment::Day(_)) => Some(ColumnType::Day),
            Typed::Time(Moment::Instant(_)) => Some(ColumnType::Time),
        };
        let common = |one: ColumnType, other: ColumnType| match (one, other) {
            _ if one == other => one,
            (ColumnType::Day, ColumnType::Time) | (ColumnType::Time, ColumnType::Day) => ColumnType::Time,
            _ => ColumnType::Text,
        };
        self.cells.iter().filter_map(kind).reduce(common).unwrap_or(self.declared)
    }

    /// A file's own column is stored as text. It goes out as numbers or dates where every value in it is one.
    pub fn retyped(mut self) -> Self {
        let mut known = std::collections::HashMap::new();
        let mut read = |cell: &Typed<'a>| match *cell {
            Typed::Text(text) => *known.entry(text).or_insert_with(|| {
                cell_number(text).map(Typed::Number).or_else(|| Some(Typed::Time(Moment::Day(plain_day(text)?))))
            }),
            other => Some(other),
        };
        if let Some(cells) = self.cells.iter().map(&mut read).collect() {
            let texts = std::mem::replace(&mut self.cells, cells);
            if self.kind() == ColumnType::Text {
                self.cells = texts;
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_files_column_has_a_type_only_where_all_its_values_do() {
        let kind = |texts: [&str; 2]| TypedColumn::new("", ColumnType::Text, texts.map(Typed::Text)).retyped().kind();
        assert_eq!(kind(["27.0", "-3"]), ColumnType::Number);
        assert_eq!(kind(["2024-02-29", "2024-03-01"]), ColumnType::Day);
        assert_eq!([["007", "8"], ["2024-02-29", "3"], ["3", "many"]].map(kind), [ColumnType::Text; 3]);
    }
}
