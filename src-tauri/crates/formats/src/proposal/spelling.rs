//! How the columns that have roles write their values: units, words, dates and stamps.

use std::collections::BTreeMap;

use backsight_record::words::to_u32;
use backsight_record::{
    Doubt, ImportOption, ImportQuestion, Resolution, Result, SavedMapping, TableKind, place_of_label,
};

use super::clues::Clues;
use super::outcomes::amount_choices;
use super::{Interpretation, Proposed, memory};
use crate::cells::{DateOrder, Decimals, is_absent, resolution, yes_or_no};
use crate::meanings::check_word;
use crate::rows::{doubtful_midnight, is_month_first, swapped_dates};
use crate::{Layout, Meaning, Role, Table};

/// More words than this with no meaning are a wrong column, or free text.
const MOST_WORDS: usize = 8;
/// Fewer names have no top and bottom fifth.
const LEAST_NAMES: usize = 5;
/// Few things move by a fifth as a rule, so a median beyond it may be in percent.
const LARGE_MOVE: f64 = 0.2;
/// As a percent, a median under this is hardly a move.
const TINY_PERCENT: f64 = 0.05;

struct Speller<'a> {
    table: &'a Table,
    layout: Layout,
    reading: &'a mut Interpretation,
    known: Option<&'a SavedMapping>,
}

/// Supplies what the file shows or the store remembers, and asks the rest.
pub(super) fn settle(
    table: &Table,
    reading: &mut Interpretation,
    proposed: &[Role],
    known: Option<&SavedMapping>,
) -> Result<()> {
    let mut speller = Speller { table, layout: Layout::new(table, &reading.mapping)?, reading, known };
    speller.unit_of_moves(proposed.contains(&Role::Change));
    speller.unit_of_chances();
    speller.levels();
    speller.signs();
    speller.layout = Layout::new(table, &speller.reading.mapping)?;
    for role in [Role::Direction, Role::Outcome, Role::Settled, Role::Verdict] {
        speller.words(role);
    }
    speller.exchanges();
    speller.dates();
    Ok(())
}

impl<'a> Speller<'a> {
    fn has(&self, role: Role) -> bool {
        self.layout.has(role) || self.reading.mapping.speaks_of(role)
    }

    fn clues(&self, role: Role) -> Vec<Clues<'a>> {
        self.layout.columns(role).iter().map(|&column| Clues::of(self.table, column)).collect()
    }

    fn fix(&mut self, role: Role, value: &str, why: &str) {
        self.reading.supply(Proposed::fixed(role.name(), value, why));
    }

    fn ask(&mut self, doubt: Doubt, choices: Vec<Vec<ImportOption>>, skippable: bool) {
        let question = ImportQuestion { skippable, ..ImportQuestion::new(&self.table.file, doubt, choices) };
        if !self.known.is_some_and(|known| memory::answer(&question, known, self.reading)) {
            self.reading.questions.push(question);
        }
    }

    fn ask_value(&mut self, doubt: Doubt, role: Role, values: &[&str], skippable: bool) {
        self.ask(doubt, values.iter().map(|value| vec![ImportOption::set(role, value)]).collect(), skippable);
    }

    fn unit_of_moves(&mut self, is_proposed: bool) {
        let Some(moves) = self.clues(Role::Change).pop() else { return };
        if self.has(Role::Unit) || moves.has_unit_signs() {
            return;
        }
        let Some(median) = moves.median_size() else { return };
        // A column of signs has no unit to get wrong.
        if !moves.has_number(|change| change != 0.0 && change.abs() != 1.0) {
            return;
        }
        let says_percent = moves.says(&["pct", "percent"]);
        let is_large = median > LARGE_MOVE
            || moves.has_number(|change| change < -1.0 || (change > 1.0 && (is_proposed || median > LARGE_MOVE / 2.0)));
        let doubt =
            Doubt::Unit { role: Role::Unit.to_string(), column: moves.name.to_owned(), example: moves.largest() };
        if moves.says(&["bp", "bps"]) {
            self.fix(Role::Unit, "bps", "The heading of the moves says basis points.");
        } else if says_percent && (median >= TINY_PERCENT || is_large) {
            self.fix(Role::Unit, "percent", "The heading of the moves says percent.");
        } else if says_percent && is_proposed {
            self.ask_value(doubt, Role::Unit, &["fraction", "percent"], false);
        } else if is_large {
            self.ask_value(doubt, Role::Unit, &["percent", "fraction", "bps"], false);
        }
    }

    fn unit_of_chances(&mut self) {
        let chances = [Role::Probability, Role::Confidence, Role::Chance]
            .into_iter()
            .flat_map(|role| self.clues(role))
            .find(Clues::is_bare_percent);
        let is_all_percent = self
            .reading
            .mapping
            .set
            .iter()
            .any(|one| one.is_of(Role::Unit) && one.value.eq_ignore_ascii_case("percent"));
        let has_unit = self.has(Role::ProbabilityUnit) || is_all_percent || !self.layout.columns(Role::Unit).is_empty();
        if has_unit {
            return;
        }
        let Some(chances) = chances else { return };
        if chances.says(&["pct", "percent"]) {
            return self.fix(Role::ProbabilityUnit, "percent", "The heading of the chances says percent.");
        }
        let doubt = Doubt::Unit {
            role: Role::ProbabilityUnit.to_string(),
            column: chances.name.to_owned(),
            example: chances.largest(),
        };
        // Where most are fractions, the others are more likely slips.
        let are_slips = chances.distinct() < 3 || chances.median_size().is_some_and(|median| median <= 1.0);
        self.ask_value(doubt, Role::ProbabilityUnit, &["percent"], are_slips);
    }

    fn levels(&mut self) {
        let is_only_answer =
            self.layout.kind == TableKind::Forecasts && !self.has(Role::Probability) && !self.has(Role::Direction);
        let is_kind_open = self.reading.questions.iter().any(|question| question.doubt == Doubt::TableKind);
        let Some(scores) = self.clues(Role::Score).into_iter().next() else { return };
        // A score that is given again and again to many names is a ranking, which needs no levels.
        let names = self.clues(Role::Subject).first().map_or(0, Clues::distinct);
        let ranks = names >= LEAST_NAMES && self.table.row_count() >= 3 * names;
        if is_only_answer && !ranks && !is_kind_open && !self.has(Role::BullishAt) && !self.has(Role::BearishAt) {
            let [up, down] = match scores.median_size() {
                _ if scores.has_number(|score| score < 0.0) => ["0.1", "-0.1"],
                Some(median) if median <= 1.0 => ["0.55", "0.45"],
                _ => ["55", "45"],
            };
            let levels = vec![ImportOption::set(Role::BullishAt, up), ImportOption::set(Role::BearishAt, down)];
            let mut choices = vec![levels];
            if names >= LEAST_NAMES {
                choices.push(vec![ImportOption::map(Role::BullishAt, "")]);
            }
            self.ask(Doubt::Levels { column: scores.name.to_owned() }, choices, false);
        }
    }

    /// A 0 is no call where -1 is down, and is down where the outcomes are 0 and 1 too.
    fn signs(&mut self) {
        if !self.layout.has(Role::Direction) {
            return;
        }
        let are_all = |role: Role, signs: &[f64]| {
            let mut cells = self
                .layout
                .columns(role)
                .iter()
                .flat_map(|&column| self.table.values(column))
                .filter(|cell| !is_absent(cell))
                .peekable();
            cells.peek().is_some() && cells.all(|cell| cell.parse().is_ok_and(|sign| signs.contains(&sign)))
        };
        let has_minus = |role: Role| are_all(role, &[-1.0, 0.0, 1.0]) && !are_all(role, &[0.0, 1.0]);
        let mut shown = Vec::new();
        if has_minus(Role::Direction) {
            shown.push((Role::Direction, "0", "abstain"));
        } else if are_all(Role::Direction, &[0.0, 1.0])
            && are_all(Role::Outcome, &[0.0, 1.0])
            && !are_all(Role::Direction, &[1.0])
        {
            shown.push((Role::Direction, "0", "down"));
        }
        if has_minus(Role::Outcome) {
            shown.extend([(Role::Outcome, "-1", "no"), (Role::Outcome, "0", "tie")]);
        }
        for (role, word, meaning) in shown {
            if !self.reading.mapping.gives_meaning(role, word) {
                self.reading.mapping.means.push(Meaning {
                    role: role.to_string(),
                    word: word.to_owned(),
                    meaning: meaning.to_owned(),
                });
            }
        }
    }

    fn words(&mut self, role: Role) {
        if role == Role::Outcome && self.layout.names_outcomes {
            return self.labels();
        }
        let meanings: &[&str] = match role {
            Role::Direction => &["up", "down", "abstain"],
            Role::Outcome => &["yes", "no", "tie", "void", "pending"],
            Role::Verdict => &["pass", "fail", "not_applicable", "unproven"],
            _ => &["yes", "no"],
        };
        let settled = if role == Role::Outcome { self.layout.columns(Role::Settled).first().copied() } else { None };
        let has_calls = self.layout.has(Role::Direction) || self.layout.has(Role::Score);
        for column in self.layout.columns(role).to_vec() {
            let mut counts = foldhash::HashMap::<&str, u32>::default();
            for row in self.table.good_rows().filter(|row| yes_or_no(row.cell_if(settled)) != Ok(false)) {
                *counts.entry(row.cell(column)).or_default() += 1;
            }
            let mut unknown = BTreeMap::<String, u32>::new();
            for (cell, rows) in counts {
                let meant = self.layout.meanings.of(role, cell, Decimals::shown_by(cell)).replace(',', ".");
                // Whether a call won is not what happened, so no one meaning fits such a word.
                let grades_a_call = role == Role::Outcome && has_calls && resolution(&meant, None, false).is_ok();
                if !is_absent(&meant) && check_word(role, &meant).is_err() && !grades_a_call {
                    *unknown.entry(cell.to_lowercase()).or_default() += rows;
                }
            }
            let amounts = unknown.keys().filter(|word| word.replace(',', ".").parse::<f64>().is_ok()).count();
            if role == Role::Outcome && amounts > 1 {
                self.ask(Doubt::Amount { column: self.table.columns[column].name.to_string() }, amount_choices(), true);
            } else {
                self.ask_of_words(role, column, unknown, meanings);
            }
        }
    }

    /// The words in a column of outcomes that name none of the columns of chances.
    fn labels(&mut self) {
        let role = Role::Outcome;
        let labels = self.layout.labels(if self.layout.has(Role::Chance) { Role::Chance } else { Role::Odds });
        if labels.len() < 2 {
            return;
        }
        let Some(&column) = self.layout.columns(role).first() else { return };
        let mut unknown = BTreeMap::<String, u32>::new();
        for cell in self.table.values(column) {
            let meant = self.layout.meanings.of(role, cell, Decimals::Point);
            let has_no_result =
                resolution(meant, None, false).is_ok_and(|stated| stated.is_none_or(Resolution::is_unresolved));
            if place_of_label(&labels, meant).is_none() && !is_absent(meant) && !has_no_result {
                *unknown.entry(cell.to_lowercase()).or_default() += 1;
            }
        }
        let meanings: Vec<String> = labels.into_iter().chain(["void"]).map(str::to_owned).collect();
        self.ask_of_words(role, column, unknown, &meanings);
    }

    /// `unknown` gives how many rows hold each word.
    fn ask_of_words(
        &mut self,
        role: Role,
        column: usize,
        unknown: BTreeMap<String, u32>,
        meanings: &[impl AsRef<str>],
    ) {
        if unknown.len() > MOST_WORDS {
            return;
        }
        for (word, rows) in unknown {
            let choices =
                meanings.iter().map(|meaning| vec![ImportOption::means(role, &word, meaning.as_ref())]).collect();
            let column = self.table.columns[column].name.to_string();
            self.ask(Doubt::Word { role: role.to_string(), column, word, rows }, choices, true);
        }
    }

    /// Tokyo and Toronto both go by TSE.
    fn exchanges(&mut self) {
        let (role, word) = (Role::Exchange, "TSE");
        if self.reading.mapping.gives_meaning(role, word) {
            return;
        }
        let Some(&column) = self.layout.columns(role).first() else { return };
        let rows = to_u32(self.table.values(column).filter(|cell| cell.eq_ignore_ascii_case(word)).count());
        if rows > 0 {
            let doubt = Doubt::Word {
                role: role.to_string(),
                column: self.table.columns[column].name.to_string(),
                word: word.to_owned(),
                rows,
            };
            self.ask(doubt, ["Tokyo", "Toronto"].map(|city| vec![ImportOption::means(role, word, city)]).into(), false);
        }
    }

    fn dates(&mut self) {
        let table = self.table;
        let columns = self.layout.time_columns();
        if !self.has(Role::Stamp)
            && let Some(example) = doubtful_midnight(table, &self.layout)
        {
            self.ask_value(
                Doubt::MidnightPrices { example: example.to_owned() },
                Role::Stamp,
                &["moment", "session"],
                false,
            );
        }
        if !self.has(Role::DateCells)
            && let Some((column, [cell, text])) =
                columns.iter().find_map(|&column| Some((column, swapped_dates(table, column)?)))
        {
            let doubt = Doubt::SwappedDates {
                column: table.columns[column].name.to_string(),
                cell: cell.to_owned(),
                text: text.to_owned(),
            };
            self.ask_value(doubt, Role::DateCells, &["swapped", "kept"], false);
        }
        if self.has(Role::DateOrder) || is_month_first(table) {
            return;
        }
        let example = columns.iter().find_map(|&column| table.values(column).find(|cell| DateOrder::matters_to(cell)));
        let Some(example) = example.map(str::to_owned) else { return };
        let last = self.known.and_then(|known| memory::last_value(known, Role::DateOrder)?.parse::<DateOrder>().ok());
        match (memory::shown_order(table, &self.layout), last) {
            (None, _) => self.ask_value(Doubt::DateOrder { example }, Role::DateOrder, &["dmy", "mdy"], true),
            (Some(shown), Some(last)) if shown != last => {
                let doubt = Doubt::DateOrderChanged { example, was_day_first: last == DateOrder::DayFirst };
                let choices = [shown, last].map(|order| ImportOption::set(Role::DateOrder, order.name()));
                self.reading.questions.push(ImportQuestion::one_of(&table.file, doubt, choices));
            }
            _ => {}
        }
    }
}
