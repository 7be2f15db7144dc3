//! How a table is to be read. Each part of a reading is sure, or it is a question for a person.

mod answers;
mod clues;
mod estimates;
mod headings;
mod keys;
mod kind;
mod memory;
mod outcomes;
mod pairing;
mod plausibility;
mod proposer;
mod references;
mod runs;
mod sentence;
mod several;
mod spelling;
mod times;

use backsight_record::{Catalog, ImportOption, ImportQuestion, Result, SavedMapping};
use serde::Serialize;
use specta::Type;

use self::clues::Clues;
pub use self::memory::are_other_columns;
use self::proposer::{Proposer, Reach};
pub use self::sentence::Phrase;
use crate::{Assignment, Layout, Mapping, Role, Table, shape_of};

/// A role that nobody gave, with its reason, so that none is taken in silence.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Proposed {
    pub role: String,
    /// A column, or with `fixed` one value for every row.
    pub value: String,
    pub fixed: bool,
    /// "Its values are from 0 to 1."
    pub why: String,
}

impl Proposed {
    fn column(role: &str, heading: &str, why: &str) -> Self {
        Self { role: role.to_owned(), value: heading.to_owned(), fixed: false, why: why.to_owned() }
    }

    fn fixed(role: &str, value: &str, why: &str) -> Self {
        Self { fixed: true, ..Self::column(role, value, why) }
    }
}

/// How much is supplied beyond what is given.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Supply {
    /// For one line of a pipe, whose values show too little to ask about: roles only where it cannot be read without
    /// them, unless `auto`.
    Least {
        auto: bool,
    },
    /// Roles where its headings leave it unreadable, unscored or with nothing to name its rows.
    Needed,
    All,
}

#[derive(Debug, Default)]
pub struct Interpretation {
    /// What was given and what was supplied. The roles under question have their likeliest answers.
    pub mapping: Mapping,
    pub proposed: Vec<Proposed>,
    /// Some of it is as it was for the last file with these columns.
    pub is_remembered: bool,
    /// Values that the last such file was given, and that are never carried over.
    pub last_time: Vec<Assignment>,
    pub questions: Vec<ImportQuestion>,
    /// The headings alone could have read it, under other keys.
    pub replaces_headings: bool,
    pub warnings: Vec<String>,
}

impl Interpretation {
    fn supply(&mut self, proposed: Proposed) {
        let assignment = Assignment { role: proposed.role.clone(), value: proposed.value.clone() };
        if proposed.fixed {
            self.mapping.set.push(assignment)
        } else {
            self.mapping.map.push(assignment)
        }
        self.proposed.push(proposed);
    }

    /// "Each row is a chance, made on a day, scored against an outcome." Nothing for a format that says what it holds.
    pub fn sentence(&self, table: &Table) -> Vec<Phrase> {
        match Layout::new(table, &self.mapping) {
            Ok(layout) if !table.is_native() && layout.check(table).is_ok() => {
                sentence::of(table, &layout, &self.mapping.means)
            }
            _ => Vec::new(),
        }
    }

    /// For the next file with the same columns.
    pub fn to_remember(&self, table: &Table, notes: &Catalog) -> Option<SavedMapping> {
        if table.is_native() {
            return None;
        }
        let layout = Layout::new(table, &self.mapping).ok()?;
        let known = notes.mappings.get(&shape_of(table));
        let own = memory::of(table, &layout, &self.mapping, known);
        let has_options = !own.map.is_empty() || !own.set.is_empty() || !own.means.is_empty();
        let has_formats = own.date_order.is_some() || !own.unnamed.is_empty() || own.anonymous_rows.is_some();
        (has_options || has_formats).then_some(own)
    }
}

/// `notes` gives the store's settings, and how it read earlier files. Rows that are not of this table's kind are taken out.
pub fn interpret(table: &mut Table, given: &Mapping, supply: Supply, notes: &Catalog) -> Result<Interpretation> {
    let mut reading = Interpretation { mapping: given.clone(), ..Interpretation::default() };
    let by_headings = Layout::new(table, given)?;
    if table.is_native() {
        return Ok(reading);
    }
    let is_auto = matches!(supply, Supply::All | Supply::Least { auto: true });
    let is_piped = matches!(supply, Supply::Least { .. });
    let is_readable = by_headings.check(table).is_ok();
    // Whoever maps a table that can then be read has said all that there is to say of its roles.
    let is_spelled_out = is_readable && !is_auto && !given.map.is_empty();
    let known = notes.mappings.get(&shape_of(table)).filter(|known| given.table.is_none_or(|kind| kind == known.table));
    if !is_spelled_out && let Some(known) = known {
        memory::recall(table, known, is_readable, &mut reading);
    }
    let needs_no_roles = is_spelled_out || (is_readable && is_piped && !is_auto);
    let reach = if needs_no_roles { None } else { Some(reach_of(table, &reading.mapping, known, is_auto)?) };
    if matches!(reach, Some(Reach::All | Reach::BeyondHeadings)) {
        kind::decide(table, &mut reading)?;
    }
    kind::drop_other_question_types(table, &mut reading)?;
    let mut proposed_roles = Vec::new();
    if let Some(reach) = reach {
        let before = reading.proposed.len();
        Proposer::new(table, &reading.mapping, reach)?.propose(&mut reading);
        proposed_roles = reading.proposed[before..].iter().filter_map(|one| Role::named_by(&one.role)).collect();
        reading.replaces_headings =
            reach == Reach::BeyondHeadings && proposed_roles.iter().any(|&role| role != Role::Reference);
    }
    let are_roles_sure = reading.questions.is_empty();
    spelling::settle(table, &mut reading, &proposed_roles, known)?;
    if is_piped {
        reading.questions.retain(|question| !is_readable && !question.skippable);
    } else if are_roles_sure {
        reading.questions.extend(plausibility::questions(table, &reading.mapping, &proposed_roles, notes));
    }
    if reach.is_some() {
        complete_choices(table, given, is_auto, &mut reading)?;
    }
    Ok(reading)
}

/// `mapping` already holds what was remembered.
fn reach_of(table: &Table, mapping: &Mapping, known: Option<&SavedMapping>, is_auto: bool) -> Result<Reach> {
    let is_readable = Layout::new(table, mapping)?.check(table).is_ok();
    Ok(match known {
        Some(known) if !known.map.is_empty() => Reach::Outcomes,
        _ if is_auto || !is_readable => Reach::All,
        Some(_) => Reach::Outcomes,
        None => Reach::BeyondHeadings,
    })
}

/// An answer that maps a column must not be taken for the whole mapping, or make it another kind of table.
fn complete_choices(table: &Table, given: &Mapping, is_auto: bool, reading: &mut Interpretation) -> Result<()> {
    let kind = Layout::new(table, &reading.mapping)?.kind;
    for choice in reading.questions.iter_mut().flat_map(|question| &mut question.choices) {
        let mut answered = Interpretation { mapping: given.clone(), ..Interpretation::default() };
        for option in choice.iter() {
            if let ImportOption::Map { role, column } = option {
                answered.mapping.map.push(Assignment { role: role.clone(), value: column.clone() });
            }
        }
        if answered.mapping == *given {
            continue;
        }
        let read_as = kind::decide(table, &mut answered).and_then(|()| Layout::new(table, &answered.mapping));
        if read_as.is_ok_and(|layout| layout.kind != kind) {
            choice.insert(0, ImportOption::Table { table: kind });
        }
        if !is_auto {
            choice.insert(0, ImportOption::Auto);
        }
    }
    Ok(())
}

fn clues_of(table: &Table) -> Vec<Clues<'_>> {
    (0..table.columns.len()).map(|place| Clues::of(table, place)).collect()
}
