//! How the last file with the same columns was read.

use backsight_record::words::to_u32;
use backsight_record::{ImportOption, ImportQuestion, SavedMapping, TableKind};

use super::clues::Clues;
use super::{Interpretation, Proposed};
use crate::cells::DateOrder;
use crate::meanings::threshold;
use crate::table::plain_name;
use crate::{Assignment, Layout, Mapping, Meaning, Role, Table, shape_of};

const WHY: &str = "So it was for the last file with these columns.";

/// These say whose rows they are, of when, and how far to trust them, which the next file need not share.
const NEVER_CARRIED: [Role; 17] = [
    Role::System,
    Role::Dataset,
    Role::Evidence,
    Role::Client,
    Role::Audience,
    Role::Subject,
    Role::Round,
    Role::Run,
    Role::MadeAt,
    Role::DueAt,
    Role::ClosesAt,
    Role::KnownAt,
    Role::At,
    Role::KnowledgeCutoff,
    Role::Regime,
    Role::Trial,
    Role::Configuration,
];
/// These say how a source writes its values, which holds for its next file too.
const OF_THE_SOURCE: [Role; 5] = [Role::Unit, Role::ProbabilityUnit, Role::Zone, Role::Stamp, Role::EqualRows];
const ANSWERS: [Role; 8] = [
    Role::Probability,
    Role::Direction,
    Role::Score,
    Role::Low,
    Role::Value,
    Role::Estimate,
    Role::Verdict,
    Role::Plan,
];

/// The order that the dates of a table show.
pub(super) fn shown_order(table: &Table, layout: &Layout) -> Option<DateOrder> {
    layout.time_columns().into_iter().find_map(|column| table.values(column).find_map(DateOrder::shown_by))
}

/// Where nothing names a table's system or dataset: the roles of its answers and outcomes, each with its heading.
fn unnamed_columns(table: &Table, layout: &Layout) -> Vec<(String, String)> {
    // Several columns of forecasts are each a system, which its heading names.
    let has_rivals = layout.kind != TableKind::Runs && ANSWERS.iter().any(|&role| layout.columns(role).len() > 1);
    if layout.kind == TableKind::Outcomes || layout.has_any(&[Role::System, Role::Dataset]) || has_rivals {
        return Vec::new();
    }
    let with_heading = |role: Role| {
        let &column = layout.columns(role).first()?;
        Some((role.to_string(), plain_name(&table.columns[column].name)))
    };
    ANSWERS.into_iter().chain([Role::Outcome, Role::Change]).filter_map(with_heading).collect()
}

pub(super) fn of(table: &Table, layout: &Layout, mapping: &Mapping, known: Option<&SavedMapping>) -> SavedMapping {
    let pair = |one: &Assignment| (one.role.clone(), one.value.clone());
    let is_lasting =
        |one: &&Assignment| !(one.is_of(Role::MadeAt) || (one.is_of(Role::EqualRows) && one.value == "new"));
    let has_dates = || (0..table.columns.len()).any(|place| Clues::of(table, place).is_time());
    let is_anonymous =
        layout.kind == TableKind::Forecasts && !layout.has(Role::Question) && !layout.has(Role::MadeAt) && !has_dates();
    SavedMapping {
        shape: shape_of(table),
        table: layout.kind,
        map: mapping.map.iter().map(pair).collect(),
        set: mapping.set.iter().filter(is_lasting).map(pair).collect(),
        means: mapping
            .means
            .iter()
            .filter(|one| !one.is_of(Role::Check))
            .map(|one| (one.role.clone(), one.word.clone(), one.meaning.clone()))
            .collect(),
        date_order: shown_order(table, layout)
            .map(|order| order.name().to_owned())
            .or_else(|| known?.date_order.clone()),
        unnamed: unnamed_columns(table, layout),
        anonymous_rows: is_anonymous.then(|| to_u32(table.row_count())),
    }
}

/// Whether two files that name no system look like two sources, and not one.
pub fn are_other_columns(one: &SavedMapping, other: &SavedMapping) -> bool {
    let has_its_own = |one: &[(String, String)], other: &[(String, String)]| {
        one.iter().any(|pair @ (role, column)| {
            let is_compared = Role::named_by(role).is_some_and(|role| ANSWERS.contains(&role))
                || other.iter().any(|(own, _)| own == role);
            role != column && is_compared && !other.contains(pair)
        })
    };
    let are_both_unnamed = one.table == other.table && !one.unnamed.is_empty() && !other.unnamed.is_empty();
    are_both_unnamed && (has_its_own(&one.unnamed, &other.unnamed) || has_its_own(&other.unnamed, &one.unnamed))
}

/// Adds what was remembered, less the roles that are given now. A table that its headings can read keeps the
/// roles that they give, and takes only the values that describe its source.
pub(super) fn recall(table: &Table, known: &SavedMapping, is_readable: bool, reading: &mut Interpretation) {
    let given = reading.mapping.clone();
    reading.mapping.table = Some(known.table);
    let is_open = |role: &str| Role::flagged(role).map(|(role, _)| role).filter(|&role| !given.speaks_of(role));
    let by_headings = if is_readable { Layout::new(table, &given).ok() } else { None };
    let is_unnamed = |role: Role| by_headings.as_ref().is_none_or(|layout| !layout.has(role));
    for (role, column) in known.map.iter().filter(|(role, _)| is_open(role).is_some_and(is_unnamed)) {
        reading.supply(Proposed::column(role, column, WHY));
    }
    let Ok(layout) = Layout::new(table, &reading.mapping) else {
        // What is given now does not go with it.
        *reading = Interpretation { mapping: given, ..Interpretation::default() };
        return;
    };
    let chances = layout.columns_of(&[Role::Probability, Role::Confidence, Role::Chance]);
    let has_percents = chances.iter().any(|&column| Clues::of(table, column).is_bare_percent());
    let has_amounts =
        layout.has_any(&[Role::Change, Role::Low, Role::High, Role::Value, Role::Estimate, Role::Observed]);
    for (name, value) in &known.set {
        let Some(role) = is_open(name) else { continue };
        // Chances that are all under 1 may be fractions this time, whatever the last file had.
        let scales_chances =
            value == "percent" && (role == Role::ProbabilityUnit || (role == Role::Unit && !has_amounts));
        let waits_to_be_asked = matches!(role, Role::DateOrder | Role::DateCells) || (scales_chances && !has_percents);
        if NEVER_CARRIED.contains(&role) {
            reading.last_time.push(Assignment::new(role, value));
        } else if !waits_to_be_asked && (!is_readable || OF_THE_SOURCE.contains(&role)) {
            reading.supply(Proposed::fixed(name, value, WHY));
        }
    }
    for (role, word, meaning) in &known.means {
        let is_given = Role::named_by(role)
            .is_none_or(|role| given.gives_meaning(role, word) || (is_threshold(word) && has_threshold(&given, role)));
        if !is_given {
            reading.mapping.means.push(Meaning { role: role.clone(), word: word.clone(), meaning: meaning.clone() });
        }
    }
    reading.is_remembered = !reading.proposed.is_empty() || reading.mapping.means.len() > given.means.len();
}

fn is_threshold(word: &str) -> bool {
    threshold(word).is_some()
}

fn has_threshold(mapping: &Mapping, role: Role) -> bool {
    mapping.means.iter().any(|one| one.is_of(role) && is_threshold(&one.word))
}

/// The value that the last file was given for a role, or the order of dates that it showed by itself.
pub(super) fn last_value(known: &SavedMapping, role: Role) -> Option<&str> {
    match known.set.iter().find(|(name, _)| Role::named_by(name) == Some(role)) {
        Some((_, value)) => Some(value.as_str()),
        None if role == Role::DateOrder => known.date_order.as_deref(),
        None => None,
    }
}

/// Gives a question the answer that it had last time, if it had one.
pub(super) fn answer(question: &ImportQuestion, known: &SavedMapping, reading: &mut Interpretation) -> bool {
    let mut is_answered = false;
    for option in question.choices.first().into_iter().flatten() {
        match option {
            ImportOption::Set { role, .. } => {
                if let Some(value) = Role::named_by(role).and_then(|role| last_value(known, role)) {
                    reading.supply(Proposed::fixed(role, value, WHY));
                    is_answered = true;
                }
            }
            ImportOption::Means { role, word, .. } => {
                let is_its = |own: &str| own.eq_ignore_ascii_case(word) || (is_threshold(own) && is_threshold(word));
                for (role, word, meaning) in
                    known.means.iter().filter(|(own_role, own, _)| own_role == role && is_its(own)).cloned()
                {
                    reading.mapping.means.push(Meaning { role, word, meaning });
                    is_answered = true;
                }
            }
            _ => {}
        }
    }
    reading.is_remembered |= is_answered;
    is_answered
}
