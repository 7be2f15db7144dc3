//! A table with a row for each outcome of a question. Only all of a forecast's rows show whether it adds up.

use std::collections::BTreeMap;

use backsight_record::{Expected, is_whole};
use foldhash::HashMap;

use super::chances::{Several, refuse_sum};
use super::cursor::Cursor;
use super::formats::ColumnFormats;
use crate::cells::{is_absent, yes_or_no};
use crate::table::Row;
use crate::{Layout, Role, Table};

/// Rows that agree in these are one forecast.
const KEY: [Role; 10] = [
    Role::Question,
    Role::Subject,
    Role::System,
    Role::Dataset,
    Role::Client,
    Role::Audience,
    Role::MadeAt,
    Role::ClosesAt,
    Role::DueAt,
    Role::Horizon,
];

pub(super) struct LongChances {
    /// The sums of the forecasts that do not add up, by the cells of their key.
    bad_sums: HashMap<Vec<String>, f64>,
    /// Its column of outcomes says whether each row's own outcome happened.
    pub has_flags: bool,
}

fn key<'a>(layout: &Layout, row: &'a Row) -> Vec<&'a str> {
    KEY.iter().flat_map(|&role| layout.columns(role)).map(|&column| row.cell(column)).collect()
}

fn role_of_chance(layout: &Layout) -> Role {
    if layout.has(Role::Chance) { Role::Chance } else { Role::Probability }
}

impl LongChances {
    pub fn of(table: &Table, layout: &Layout, formats: &ColumnFormats) -> Self {
        let mut forecasts: HashMap<Vec<&str>, BTreeMap<&str, f64>> = HashMap::default();
        let mut first_outcomes: HashMap<Vec<&str>, &str> = HashMap::default();
        let (mut are_flags, mut varies) = (true, false);
        for row in table.good_rows() {
            let mut cursor = Cursor::new(table, layout, formats, row);
            let (label, outcome) = (cursor.text(Role::ChanceOf), cursor.text(Role::Outcome));
            if let Some(chance) = cursor.probability(role_of_chance(layout))
                && !label.is_empty()
            {
                forecasts.entry(key(layout, row)).or_default().insert(label, chance.get());
            }
            if !is_absent(outcome) {
                are_flags &= yes_or_no(outcome).is_ok();
                varies |= *first_outcomes.entry(key(layout, row)).or_insert(outcome) != outcome;
            }
        }
        // Labels may be 0 and 1 too. Then they are the same on all of a question's rows, and name one of its outcomes.
        let names_its_own =
            |(key, outcome): (&Vec<&str>, &&str)| forecasts.get(key).is_some_and(|own| own.contains_key(outcome));
        let has_flags = varies || (are_flags && !first_outcomes.iter().any(names_its_own));
        let mut bad_sums = HashMap::default();
        for (key, chances) in forecasts {
            let sum: f64 = chances.values().sum();
            if !is_whole(sum, chances.len()) {
                bad_sums.insert(key.into_iter().map(str::to_owned).collect(), sum);
            }
        }
        Self { bad_sums, has_flags }
    }
}

/// Nothing for a row of another kind of answer.
pub(super) fn read(cursor: &mut Cursor) -> Option<Several> {
    let role = role_of_chance(cursor.layout);
    let chance = cursor.probability(role);
    let Some(label) = cursor.label(Role::ChanceOf) else {
        if chance.is_some() {
            cursor.refuse(Role::ChanceOf, Expected::new("the outcome that this chance is of"));
        }
        return None;
    };
    let bad_sums = &cursor.formats.long.as_ref()?.bad_sums;
    if !bad_sums.is_empty() && cursor.problems.is_empty() {
        let key: Vec<String> = key(cursor.layout, cursor.row).into_iter().map(str::to_owned).collect();
        if let Some(&sum) = bad_sums.get(&key) {
            refuse_sum(cursor, role, sum);
        }
    }
    let reference = cursor.probability(Role::Reference);
    Some(Several {
        chances: Vec::from_iter(chance.map(|chance| (label.clone(), chance))),
        reference: Vec::from_iter(reference.map(|chance| (label, chance))),
    })
}
