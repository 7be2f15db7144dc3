//! Words and amounts that a person has given a meaning.

use backsight_record::{Error, Exchange, Expected, Result};

use crate::cells::{Decimals, Unit, check_result, direction, number, resolution, yes_or_no};
use crate::{Meaning, Role};

#[derive(Debug)]
enum Test {
    Word(String),
    /// Whether amounts below the limit, at it and above it pass.
    Amount {
        limit: f64,
        passes: [bool; 3],
    },
}

#[derive(Debug, Default)]
pub(crate) struct Meanings(Vec<(Role, Test, String)>);

pub(crate) struct Comparison {
    sign: &'static str,
    pub words: &'static str,
    passes: [bool; 3],
}

/// The longer signs come first, since the shorter start them.
static COMPARISONS: [Comparison; 4] = [
    Comparison { sign: "<=", words: "at most", passes: [true, true, false] },
    Comparison { sign: ">=", words: "at least", passes: [false, true, true] },
    Comparison { sign: "<", words: "under", passes: [true, false, false] },
    Comparison { sign: ">", words: "over", passes: [false, false, true] },
];

/// The comparison that a word starts with, and its limit as written.
pub(crate) fn threshold(word: &str) -> Option<(&'static Comparison, &str)> {
    COMPARISONS.iter().find_map(|comparison| Some((comparison, word.strip_prefix(comparison.sign)?.trim())))
}

fn test_of(word: &str) -> Test {
    if let Some((comparison, limit)) = threshold(word)
        && let Ok(limit) = number(limit, Decimals::Point, Unit::Fraction)
    {
        return Test::Amount { limit: limit.get(), passes: comparison.passes };
    }
    Test::Word(word.to_lowercase())
}

/// Fails unless the role reads the word. Roles that take any text read every word.
pub(crate) fn check_word(role: Role, word: &str) -> Result<(), Expected> {
    match role {
        Role::Direction => direction(word).map(drop),
        Role::Outcome => resolution(word, word.parse().ok(), false).map(drop),
        Role::Settled => yes_or_no(word).map(drop),
        Role::Verdict => check_result(word).map(drop),
        Role::Exchange => word.parse::<Exchange>().map(drop),
        _ => Ok(()),
    }
}

fn opposite(meaning: &str) -> Option<&'static str> {
    for (one, other) in [("yes", "no"), ("1", "0"), ("up", "down"), ("pass", "fail")] {
        if meaning.eq_ignore_ascii_case(one) {
            return Some(other);
        }
        if meaning.eq_ignore_ascii_case(other) {
            return Some(one);
        }
    }
    None
}

impl Meanings {
    pub fn add(&mut self, role: Role, given: &Meaning) -> Result<()> {
        let meaning = given.meaning.trim();
        if !meaning.is_empty() {
            check_word(role, meaning).map_err(|expected| {
                Error::usage(format!("As {role}, \"{}\" cannot mean \"{meaning}\": {expected}.", given.word))
            })?;
        }
        self.add_any(role, given);
        Ok(())
    }

    /// For a role that takes any text in this table.
    pub fn add_any(&mut self, role: Role, given: &Meaning) {
        self.0.push((role, test_of(given.word.trim()), given.meaning.trim().to_owned()));
    }

    /// The first meaning that fits, else the cell. One threshold alone gives the amounts beyond it the opposite meaning.
    #[inline]
    pub fn of<'a>(&'a self, role: Role, cell: &'a str, decimals: Decimals) -> &'a str {
        if self.0.is_empty() { cell } else { self.find(role, cell, decimals).unwrap_or(cell) }
    }

    fn find(&self, role: Role, cell: &str, decimals: Decimals) -> Option<&str> {
        let own = || self.0.iter().filter(move |(of, ..)| *of == role);
        // Most roles have no meanings, and their cells need not be parsed.
        own().next()?;
        let lower = cell.to_lowercase();
        let amount = number(cell, decimals, Unit::Fraction).ok().map(|amount| amount.get());
        let is_word = |test: &Test| match test {
            Test::Word(word) => *word == lower || (amount.is_some() && word.parse::<f64>().ok() == amount),
            Test::Amount { .. } => false,
        };
        if let Some((.., meaning)) = own().find(|(_, test, _)| is_word(test)) {
            return Some(meaning);
        }
        let amount = amount?;
        let mut missed = Vec::new();
        for (_, test, meaning) in own() {
            let Test::Amount { limit, passes } = test else { continue };
            if passes[usize::from(amount >= *limit) + usize::from(amount > *limit)] {
                return Some(meaning);
            }
            missed.push(meaning);
        }
        match missed.as_slice() {
            [only] => opposite(only),
            // Between two thresholds a call is none, and a bare 0 or 1 must not be read as a word.
            [_, _, ..] if role == Role::Direction => Some("abstain"),
            [_, _, ..] if role == Role::Outcome => Some("tie"),
            _ => None,
        }
    }
}
