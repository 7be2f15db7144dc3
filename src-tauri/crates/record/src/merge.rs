//! How a later statement about a key combines with what is already known.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use serde::Serialize;
use specta::Type;

/// Text that many records repeat, and that keys copy.
pub type Name = Arc<str>;

/// The columns of a row that have no role.
pub type Dims = BTreeMap<Name, Name>;

/// How a blank value of a dimension is shown and asked for.
pub const BLANK: &str = "(none)";

/// One field that a statement sets. With an `old` value it is a conflict; without, it fills a blank.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Change {
    pub name: String,
    pub old: Option<String>,
    pub new: String,
}

#[derive(Debug, Clone, Default)]
pub struct Changes {
    pub fields: Vec<Change>,
    /// Whether what the system said is among them.
    pub answer: bool,
}

impl Changes {
    pub fn conflicts(&self) -> impl Iterator<Item = &Change> {
        self.fields.iter().filter(|change| change.old.is_some())
    }

    pub fn has_conflict(&self) -> bool {
        self.conflicts().next().is_some()
    }

    pub(crate) fn note(&mut self, name: &str, old: Option<String>, new: &impl Display) {
        self.fields.push(Change { name: name.to_owned(), old, new: new.to_string() });
    }

    /// A blank never erases a value.
    pub(crate) fn field<T: PartialEq + Clone + Display>(
        &mut self,
        name: &str,
        known: &mut Option<T>,
        stated: &Option<T>,
    ) {
        if let Some(new) = stated
            && known != stated
        {
            self.note(name, known.as_ref().map(T::to_string), new);
            *known = Some(new.clone());
        }
    }

    pub(crate) fn dims(&mut self, known: &mut Dims, stated: &Dims) {
        for (name, new) in stated {
            let old = known.get(name);
            if !old.is_some_and(|old| same_cell(old, new)) {
                self.note(name, old.map(Name::to_string), new);
                known.insert(name.clone(), new.clone());
            }
        }
    }
}

/// A cell without the differences that saving it again makes: `1300.0` and `1300`, `.5` and `0.50`, `TRUE` and `true`.
pub fn plain_cell(cell: &str) -> std::borrow::Cow<'_, str> {
    if let Some(word) = ["true", "false"].into_iter().find(|word| cell.eq_ignore_ascii_case(word)) {
        return word.into();
    }
    let digits = cell.strip_prefix('-').unwrap_or(cell);
    let is_decimal = digits.split_once('.').is_some_and(|(whole, part)| {
        !part.is_empty() && whole.bytes().chain(part.bytes()).all(|byte| byte.is_ascii_digit())
    });
    match cell.parse::<f64>() {
        // Spreadsheets keep 15 significant digits.
        Ok(number) if is_decimal => format!("{number:.14e}").parse::<f64>().unwrap_or(number).to_string().into(),
        _ => cell.into(),
    }
}

/// The number in a cell of a file's own column. `27.0` is one. `007`, `+44` and `12E3` are codes, and so is a run of
/// digits too long to be held exactly.
pub fn cell_number(cell: &str) -> Option<f64> {
    let number: f64 = cell.parse().ok()?;
    let is_small = cell.contains("e-") || cell.contains("E-");
    let is_plain = number.to_string() == cell || plain_cell(&number.to_string()) == plain_cell(cell);
    let digits = cell.trim_start_matches('-').as_bytes();
    let is_padded = matches!(digits, [b'0', b'0'..=b'9', ..]);
    (number.abs() < 1e15 && (is_small || is_plain) && !is_padded).then_some(number)
}

pub(crate) fn same_cell(a: &str, b: &str) -> bool {
    a == b || plain_cell(a) == plain_cell(b) || cell_number(a).is_some_and(|a| Some(a) == cell_number(b))
}

/// A record that has a key, and that later records with that key revise.
pub trait Revisable: Clone {
    type Key: Ord + Clone;

    fn key(&self) -> Self::Key;

    /// This record's key, with every other field blank.
    fn blank(&self) -> Self;

    /// Takes in a later statement, and says what it changed.
    fn absorb(&mut self, later: &Self) -> Changes;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_measurement_is_a_number_and_a_code_is_text() {
        let numbers = [("27.0", 27.0), ("27", 27.0), ("-0.50", -0.5), (".5", 0.5), ("1e-05", 0.000_01), ("0", 0.0)];
        for (cell, number) in numbers {
            assert_eq!(cell_number(cell), Some(number), "{cell}");
        }
        for code in ["007", "01.5", "+44", "12E3", "1234567890123456789", "NaN", "inf", "1,5", " 1", ""] {
            assert_eq!(cell_number(code), None, "{code}");
        }
    }
}
