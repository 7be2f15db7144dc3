//! What a column's heading and values suggest.

use std::collections::HashSet;

use crate::Table;
use crate::cells::{
    DateOrder, Decimals, Unit, check_result, direction, is_absent, number, resolution, written_time, yes_or_no,
};

const MOST_SAMPLED: usize = 2000;

pub(super) struct Clues<'a> {
    pub place: usize,
    pub name: &'a str,
    /// Its heading's words, without any number at the end of each.
    words: Vec<String>,
    values: Vec<&'a str>,
    /// Set where nearly all its values are numbers.
    numbers: Option<Vec<f64>>,
}

impl<'a> Clues<'a> {
    pub fn of(table: &'a Table, place: usize) -> Self {
        let name = &*table.columns[place].name;
        let mut spaced = String::new();
        for letter in name.replace('%', " pct").chars() {
            spaced.extend((letter.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' '));
            spaced.push(letter);
        }
        let word = |word: &str| word.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_lowercase();
        let step = table.row_count().div_ceil(MOST_SAMPLED).max(1);
        let values: Vec<&str> = table.values(place).step_by(step).filter(|cell| !is_absent(cell)).collect();
        let decimals = if values.iter().any(|cell| Decimals::shown_by(cell) == Decimals::Comma) {
            Decimals::Comma
        } else {
            Decimals::Point
        };
        let numbers: Vec<f64> =
            values.iter().filter_map(|cell| Some(number(cell, decimals, Unit::Fraction).ok()?.get())).collect();
        Self {
            place,
            name,
            words: spaced.split(|letter: char| !letter.is_alphanumeric()).map(word).collect(),
            numbers: Some(numbers).filter(|numbers| is_most(numbers.len(), values.len())),
            values,
        }
    }

    pub fn says(&self, words: &[&str]) -> bool {
        self.words.iter().any(|word| words.contains(&word.as_str()))
    }

    /// A few cells may be bad, and are then shown as that.
    fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        is_most(self.values.iter().filter(|cell| test(cell)).count(), self.values.len())
    }

    pub fn numbers_are(&self, test: impl Fn(f64) -> bool) -> bool {
        self.numbers
            .as_ref()
            .is_some_and(|numbers| is_most(numbers.iter().filter(|&&number| test(number)).count(), numbers.len()))
    }

    pub fn has_number(&self, test: impl Fn(f64) -> bool) -> bool {
        self.numbers.iter().flatten().any(|&number| test(number))
    }

    pub fn is_number(&self) -> bool {
        self.numbers.is_some()
    }

    pub fn is_text(&self) -> bool {
        !self.values.is_empty() && !self.is_number() && !self.is_time()
    }

    pub fn has_percent_signs(&self) -> bool {
        self.mostly(|cell| cell.ends_with('%'))
    }

    pub fn is_share(&self) -> bool {
        self.numbers_are(|number| (0.0..=1.0).contains(&number)) && !self.is_outcome()
    }

    /// From 0 to 100, with no sign to say so.
    pub fn is_bare_percent(&self) -> bool {
        !self.is_share()
            && !self.has_percent_signs()
            && self.numbers_are(|number| (0.0..=100.0).contains(&number))
            && self.has_number(|number| number > 1.0)
    }

    pub fn is_outcome(&self) -> bool {
        self.numbers_are(|number| [0.0, 0.5, 1.0].contains(&number))
            || (!self.is_number() && self.mostly(|cell| resolution(cell, None, false).is_ok()))
    }

    pub fn is_call(&self) -> bool {
        !self.is_number() && self.mostly(|cell| direction(cell).is_ok())
    }

    pub fn is_verdict(&self) -> bool {
        self.mostly(|cell| check_result(cell).is_ok())
    }

    pub fn names_judges(&self) -> bool {
        !self.values.is_empty() && self.values.iter().all(|cell| crate::rows::judge(cell).is_ok())
    }

    pub fn is_settled_or_pending(&self) -> bool {
        !self.values.is_empty()
            && self.values.iter().all(|cell| {
                cell.len() > 3 && yes_or_no(cell).is_ok() && resolution(cell, None, false).ok().flatten().is_none()
            })
    }

    /// A number is a time only under a heading that says so.
    pub fn is_time(&self) -> bool {
        let reads = |cell: &str| {
            [DateOrder::DayFirst, DateOrder::MonthFirst].iter().any(|&order| written_time(cell, Some(order)).is_ok())
        };
        (!self.is_number() || self.says(&["date", "time", "timestamp", "at", "day", "ts", "datetime"]))
            && self.mostly(reads)
    }

    pub fn distinct(&self) -> usize {
        self.values.iter().collect::<HashSet<_>>().len()
    }

    /// Whether each row's value is 1 less the other's, as the chances of two teams are.
    pub fn complements(&self, other: &Self) -> bool {
        let both =
            self.numbers.as_ref().zip(other.numbers.as_ref()).filter(|(ours, theirs)| ours.len() == theirs.len());
        both.is_some_and(|(ours, theirs)| ours.iter().zip(theirs).all(|(a, b)| (a + b - 1.0).abs() < 0.011))
    }
}

fn is_most(some: usize, all: usize) -> bool {
    some > 0 && some * 5 >= all * 4
}
