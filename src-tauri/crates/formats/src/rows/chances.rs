//! A row's chances of several outcomes, and which of them happened.

use backsight_record::words::{clipped, decimal};
use backsight_record::{Chances, Expected, Name, Probability, Resolution, is_whole, place_of_label};

use super::cursor::{Cursor, Field};
use crate::Role;
use crate::cells::{Unit, is_absent, resolution, yes_or_no};

/// The chances that odds imply add up to a little over one. Far from that, an outcome is missing, or they are no odds.
const IMPLIED_SUMS: std::ops::RangeInclusive<f64> = 0.9..=2.0;

#[derive(Default)]
pub(super) struct Several {
    pub chances: Chances,
    pub reference: Chances,
}

pub(super) enum Happened {
    Unsaid,
    Pending,
    Unresolved(Resolution),
    Label(Name),
}

pub(super) fn refuse_sum(cursor: &mut Cursor, role: Role, sum: f64) {
    cursor.refuse(role, Expected::new(format!("chances that add up to 1, and these add up to {}", decimal(sum, 3))));
}

fn check_sum(cursor: &mut Cursor, role: Role, chances: Chances) -> Chances {
    let sum: f64 = chances.iter().map(|(_, chance)| chance.get()).sum();
    if !chances.is_empty() && !is_whole(sum, chances.len()) && cursor.problems.is_empty() {
        refuse_sum(cursor, role, sum);
    }
    chances
}

/// A blank is an outcome that the question does not have.
fn by_column(cursor: &mut Cursor, role: Role) -> Chances {
    let layout = cursor.layout;
    let chance =
        |(nth, &column): (usize, &usize)| Some((layout.label_of(column), cursor.probability(Field(role, nth))?));
    let chances = layout.columns(role).iter().enumerate().filter_map(chance).collect();
    check_sum(cursor, role, chances)
}

/// The margin is divided out in proportion.
fn from_odds(cursor: &mut Cursor) -> Chances {
    let layout = cursor.layout;
    let mut implied = Vec::new();
    for (nth, &column) in layout.columns(Role::Odds).iter().enumerate() {
        match cursor.number(Field(Role::Odds, nth), Unit::Fraction) {
            Some(odds) if odds.get() >= 1.0 => implied.push((layout.label_of(column), 1.0 / odds.get())),
            Some(_) => cursor.refuse(Field(Role::Odds, nth), Expected::new("decimal odds, which are 1 or more")),
            None => {}
        }
    }
    let sum: f64 = implied.iter().map(|(_, chance)| chance).sum();
    if !implied.is_empty() && !IMPLIED_SUMS.contains(&sum) && cursor.problems.is_empty() {
        cursor.refuse(
            Role::Odds,
            Expected::new(format!(
                "decimal odds on every outcome, and the chances that these imply add up to {}",
                decimal(sum, 2)
            )),
        );
    }
    implied.into_iter().filter_map(|(label, chance)| Some((label, Probability::try_from(chance / sum).ok()?))).collect()
}

/// `home:0.5;away:0.5`, as an export writes them, or the same from JSON's pairs.
fn parse_cell(cell: &str) -> Result<Chances, Expected> {
    let chance = |text: &str| Probability::try_from(text.trim().parse::<f64>().ok()?).ok();
    let mut chances = Chances::new();
    // A label may hold either mark, so a pair ends only at a number.
    let mut pending = String::new();
    for part in cell.split(';') {
        pending += part;
        match pending.rsplit_once([':', ';']).and_then(|(label, number)| Some((label.trim(), chance(number)?))) {
            Some((label, chance)) if !label.is_empty() && chances.iter().all(|(known, _)| **known != *label) => {
                chances.push((label.into(), chance));
                pending.clear();
            }
            _ => pending.push(';'),
        }
    }
    if pending.is_empty() { Ok(chances) } else { Err(Expected::new("LABEL:CHANCE;LABEL:CHANCE, with each label once")) }
}

fn in_cell(cursor: &mut Cursor, role: Role) -> Chances {
    let chances = cursor.parsed(role, parse_cell).unwrap_or_default();
    check_sum(cursor, role, chances)
}

pub(super) fn read(cursor: &mut Cursor) -> Several {
    let layout = cursor.layout;
    let mut several =
        Several { chances: in_cell(cursor, Role::Chances), reference: in_cell(cursor, Role::ReferenceChances) };
    if layout.has(Role::ChanceOf) {
        return super::long_chances::read(cursor).unwrap_or(several);
    }
    if layout.has(Role::Chance) {
        several.chances = by_column(cursor, Role::Chance);
        if layout.has(Role::Odds) {
            several.reference = from_odds(cursor);
        } else if layout.has(Role::Reference) {
            several.reference = by_column(cursor, Role::Reference);
        }
    } else if layout.has(Role::Odds) {
        several.chances = from_odds(cursor);
    }
    several
}

fn flagged(cursor: &mut Cursor) -> Option<Name> {
    let layout = cursor.layout;
    let mut raised = Vec::new();
    for (nth, &column) in layout.columns(Role::OutcomeFlag).iter().enumerate() {
        if cursor.parsed(Field(Role::OutcomeFlag, nth), yes_or_no) == Some(true) {
            raised.push(layout.label_of(column));
        }
    }
    if raised.len() > 1 {
        cursor.refuse(Role::OutcomeFlag, Expected::new("a 1 for only one of the outcomes"));
    }
    // All noughts is how a table shows a question that is still open.
    raised.pop()
}

/// `own` are the row's chances, whose spelling of the label is the one that is kept.
pub(super) fn happened(cursor: &mut Cursor, own: &Chances) -> Happened {
    let layout = cursor.layout;
    let role = if layout.names_outcomes { Role::Outcome } else { Role::OutcomeLabel };
    let (role, word) =
        if layout.has(Role::OutcomeFlag) { (Role::OutcomeFlag, flagged(cursor)) } else { (role, cursor.label(role)) };
    let Some(word) = word else { return Happened::Unsaid };
    let is_long = layout.has(Role::ChanceOf);
    if role == Role::Outcome && cursor.formats.long.as_ref().is_some_and(|long| long.has_flags) {
        return match yes_or_no(&word) {
            Ok(true) => cursor.label(Role::ChanceOf).map_or(Happened::Unsaid, Happened::Label),
            _ => Happened::Pending,
        };
    }
    let labels: Vec<&str> = own.iter().map(|(label, _)| &**label).collect();
    if !is_long && let Some(place) = place_of_label(&labels, &word) {
        return Happened::Label(own[place].0.clone());
    }
    match resolution(&word, None, false) {
        _ if is_absent(&word) => Happened::Unsaid,
        Ok(None) => Happened::Pending,
        Ok(Some(stated)) if stated.is_unresolved() => Happened::Unresolved(stated),
        _ if labels.is_empty() || is_long || cursor.table.is_native() => Happened::Label(word),
        _ => {
            cursor.refuse(
                role,
                Expected::new(format!("one of its outcomes ({}), or void", clipped(&labels.join(", "), 200))),
            );
            Happened::Unsaid
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_of_chances_reads_back_whatever_its_labels_hold() {
        let cell = "a; b:0.5;12:30:0.25;c:0.25";
        assert_eq!(backsight_record::chances_as_cell(&parse_cell(cell).unwrap()), cell);
        assert_eq!(backsight_record::chances_as_cell(&parse_cell("1;0.5;0;0.5").unwrap()), "1:0.5;0:0.5");
        assert!(parse_cell("a:0.5;a:0.5").is_err() && parse_cell("a:0.5;b").is_err());
    }
}
