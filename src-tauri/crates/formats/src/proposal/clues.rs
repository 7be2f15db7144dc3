//! What a column's heading and values suggest.

use std::cell::OnceCell;
use std::collections::HashSet;

use backsight_record::{Direction, are_on_a_scale};

use crate::cells::{
    DateOrder, Decimals, Unit, check_result, direction, is_absent, lone_number, number, resolution, written_time,
    yes_or_no,
};
use crate::meanings::check_word;
use crate::table::spaced_at_capitals;
use crate::{Role, Table};

const MOST_SAMPLED: usize = 2000;

pub(super) struct Clues<'a> {
    pub place: usize,
    pub name: &'a str,
    /// Its heading's words, without any number at the end of each.
    words: Vec<String>,
    spaced: String,
    values: Vec<&'a str>,
    /// Set where nearly all its values are numbers.
    numbers: Option<Vec<f64>>,
    /// Kept, since it is often asked and tries every way to write a date on every value.
    is_time: OnceCell<bool>,
}

impl<'a> Clues<'a> {
    pub fn of(table: &'a Table, place: usize) -> Self {
        let name = &*table.columns[place].name;
        let spaced = spaced_at_capitals(&name.replace('%', " pct"));
        let rows = table
            .rows
            .iter()
            .step_by(table.row_count().div_ceil(MOST_SAMPLED).max(1))
            .filter(|row| row.fault.is_none());
        let mut values: Vec<&str> = rows.map(|row| row.cell(place)).filter(|cell| !is_absent(cell)).collect();
        if values.is_empty() {
            values = table.values(place).filter(|cell| !is_absent(cell)).take(MOST_SAMPLED).collect();
        }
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
            words: spaced.split(|letter: char| !letter.is_alphanumeric()).map(stem).collect(),
            spaced,
            numbers: is_most(numbers.len(), values.len()).then_some(numbers),
            values,
            is_time: OnceCell::new(),
        }
    }

    pub fn says(&self, words: &[&str]) -> bool {
        self.words.iter().any(|word| words.contains(&word.as_str()))
    }

    /// Whether its heading has no word, and no number, but these.
    pub fn says_only(&self, words: &[&str]) -> bool {
        let tokens = self.tokens();
        !tokens.is_empty() && tokens.iter().all(|token| words.contains(&token.as_str()))
    }

    /// Its heading's words and numbers, each apart: `prob1` is `prob` and `1`.
    pub fn tokens(&self) -> Vec<String> {
        let mut tokens = Vec::new();
        for word in self.spaced.to_lowercase().split(|letter: char| !letter.is_alphanumeric()) {
            let (letters, digits) = word.split_at(word.trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
            tokens.extend([letters, digits].into_iter().filter(|part| !part.is_empty()).map(str::to_owned));
        }
        tokens
    }

    pub fn has_word(&self, words: &[&str]) -> bool {
        self.values.iter().any(|cell| words.iter().any(|word| cell.eq_ignore_ascii_case(word)))
    }

    pub fn shares_values_with(&self, other: &Self) -> bool {
        let theirs: HashSet<&str> = other.values.iter().flat_map(|cell| cell.split(';')).map(str::trim).collect();
        let shared = self.values.iter().filter(|cell| cell.split(';').any(|part| theirs.contains(part.trim()))).count();
        shared > 0 && shared * 2 >= self.values.len()
    }

    /// Of the numbers other than 0, without their signs.
    pub fn median_size(&self) -> Option<f64> {
        let mut sizes: Vec<f64> =
            self.numbers.as_ref()?.iter().map(|number| number.abs()).filter(|&size| size > 0.0).collect();
        sizes.sort_by(f64::total_cmp);
        sizes.get(sizes.len().saturating_sub(1) / 2).copied()
    }

    /// The number furthest from 0, as an example.
    pub fn largest(&self) -> String {
        self.numbers.iter().flatten().max_by(|a, b| a.abs().total_cmp(&b.abs())).map(f64::to_string).unwrap_or_default()
    }

    /// A few cells may be bad, and are then shown as that.
    pub fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        let all = self.values.len();
        let mut failed = 0;
        for cell in &self.values {
            failed += usize::from(!test(cell));
            if !is_most(all - failed, all) {
                return false;
            }
        }
        all > 0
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

    pub fn has_unit_signs(&self) -> bool {
        self.mostly(|cell| cell.trim_end_matches(')').ends_with(['%', 'p', 's']))
    }

    pub fn is_share(&self) -> bool {
        self.numbers_are(|number| (0.0..=1.0).contains(&number)) && !self.is_outcome()
    }

    /// Too many cells are bad for it to count as numbers, but half of them are from 0 to 1.
    pub fn has_some_shares(&self) -> bool {
        let numbers = self.values.iter().filter_map(|cell| lone_number(cell));
        self.is_text() && numbers.filter(|number| (0.0..=1.0).contains(number)).count() * 2 >= self.values.len()
    }

    pub fn is_signs(&self) -> bool {
        self.numbers_are(|number| [-1.0, 0.0, 1.0].contains(&number))
    }

    pub fn has_down(&self) -> bool {
        self.values.iter().any(|cell| direction(cell) == Ok(Direction::Down))
    }

    pub fn has_verdict(&self) -> bool {
        self.values.iter().any(|cell| check_result(cell).is_ok())
    }

    /// From 0 to 100, with no sign to say so.
    pub fn is_bare_percent(&self) -> bool {
        !self.is_share()
            && !self.has_unit_signs()
            && self.numbers_are(|number| (0.0..=100.0).contains(&number))
            && self.has_number(|number| number > 1.0)
    }

    pub fn is_outcome(&self) -> bool {
        self.numbers_are(|number| [0.0, 0.5, 1.0].contains(&number))
            || (!self.is_number() && self.mostly(|cell| resolution(cell, None, false).is_ok()))
    }

    /// Its words are steps of a known scale, and not all of them words for yes, no or a tie.
    pub fn is_of_labels(&self) -> bool {
        let words: HashSet<&str> = self.values.iter().copied().filter(|&cell| cell != "void").collect();
        let are_resolutions = words.iter().all(|word| check_word(Role::Outcome, word).is_ok());
        words.len() > 1 && !are_resolutions && self.is_text() && are_on_a_scale(&Vec::from_iter(words))
    }

    pub fn is_call(&self) -> bool {
        !self.is_number() && self.mostly(|cell| direction(cell).is_ok())
    }

    pub fn has_call(&self) -> bool {
        !self.is_yes_or_no() && self.values.iter().any(|cell| check_word(Role::Direction, cell).is_ok())
    }

    pub fn is_yes_or_no(&self) -> bool {
        self.mostly(|cell| yes_or_no(cell).is_ok())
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

    pub fn is_time(&self) -> bool {
        *self.is_time.get_or_init(|| self.reads_as_times())
    }

    /// A number is a time only under a heading that says so.
    fn reads_as_times(&self) -> bool {
        let reads = |cell: &str| {
            [DateOrder::DayFirst, DateOrder::MonthFirst].iter().any(|&order| written_time(cell, Some(order)).is_ok())
        };
        let is_a_serial_day = self.says(&["saved", "made", "created", "issued", "submitted", "due", "deadline"])
            && self.numbers_are(|number| number > 20_000.0);
        (!self.is_number()
            || is_a_serial_day
            || self.says(&["date", "time", "timestamp", "at", "day", "ts", "datetime"]))
            && self.mostly(reads)
    }

    pub fn distinct(&self) -> usize {
        self.values.iter().collect::<HashSet<_>>().len()
    }

    /// Whether they are the chances of one question's several outcomes, within rounding.
    pub fn sum_to_one(columns: &[&Self]) -> bool {
        let numbers: Vec<&Vec<f64>> = columns.iter().filter_map(|column| column.numbers.as_ref()).collect();
        let [first, _, ..] = numbers.as_slice() else { return false };
        let is_whole = |row: &usize| {
            let sum: f64 = numbers.iter().map(|column| column[*row]).sum();
            [1.0, 100.0].iter().any(|whole| (sum / whole - 1.0).abs() < 0.006 * numbers.len() as f64)
        };
        numbers.len() == columns.len()
            && numbers.iter().all(|column| column.len() == first.len())
            && (0..first.len()).all(|row| is_whole(&row))
    }

    /// Whether another column rises and falls with it, at about its level, as a rival forecast would.
    pub fn runs_with(&self, other: &Self, table: &Table) -> bool {
        let pairs = table
            .good_rows()
            .filter_map(|row| lone_number(row.cell(self.place)).zip(lone_number(row.cell(other.place))));
        let pairs: Vec<(f64, f64)> = pairs.take(MOST_SAMPLED).collect();
        let mean =
            |of: &dyn Fn(f64, f64) -> f64| pairs.iter().map(|&(x, y)| of(x, y)).sum::<f64>() / pairs.len() as f64;
        let (ours, theirs) = (mean(&|x, _| x), mean(&|_, y| y));
        let spreads = mean(&|x, _| (x - ours).powi(2)) * mean(&|_, y| (y - theirs).powi(2));
        let correlation = mean(&|x, y| (x - ours) * (y - theirs)) / spreads.sqrt();
        correlation > 0.5 && (ours - theirs).abs() < 0.15
    }
}

/// A heading's word without the number at its end. `probability`, `probs` and `probtie` are all `prob`.
fn stem(word: &str) -> String {
    let word = word.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_lowercase();
    let is_chance = word.starts_with("prob") && !word.starts_with("proble") && !word.starts_with("probe");
    if is_chance { "prob".to_owned() } else { word }
}

fn is_most(some: usize, all: usize) -> bool {
    some > 0 && some * 5 >= all * 4
}
