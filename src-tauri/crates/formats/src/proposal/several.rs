//! Which columns hold the chances of several outcomes, and which says what happened.

use std::collections::{BTreeMap, HashMap, HashSet};

use backsight_record::{Doubt, ImportOption, Name, are_on_a_scale, place_of_label};

use super::clues::Clues;
use super::headings::{CALLS, CHANCES, OUTCOMES, PREDICTED};
use super::proposer::Proposer;
use super::references::is_a_markets;
use crate::Role;
use crate::cells::{is_absent, lone_number};
use crate::outcome_labels::labels_in;
use crate::table::Row;

const MOST_SAMPLED: usize = 300;
const MOST_OUTCOMES: usize = 50;
/// Two chances that add up to one are a question of yes or no.
const LEAST_OUTCOMES: usize = 3;
const RESULTS: [&str; 5] = ["ftr", "res", "winner", "answer", "correct"];
const LABELS: [&str; 10] =
    ["outcome", "label", "option", "choice", "class", "category", "answer", "selection", "candidate", "scenario"];

fn is_one(sum: f64) -> bool {
    [1.0, 100.0].iter().any(|whole| (sum / whole - 1.0).abs() < 0.025)
}

/// Some rows may be bad, and are then shown as that.
fn mostly(sums: impl Iterator<Item = f64>, test: impl Fn(f64) -> bool) -> bool {
    let sums: Vec<f64> = sums.filter(|&sum| sum != 0.0).collect();
    !sums.is_empty() && sums.iter().filter(|&&sum| test(sum)).count() * 3 >= sums.len() * 2
}

impl Proposer<'_> {
    fn sums<'s>(&'s self, columns: &'s [usize], part: fn(f64) -> f64) -> impl Iterator<Item = f64> + 's {
        let sum = move |row: &Row| columns.iter().filter_map(|&column| lone_number(row.cell(column))).map(part).sum();
        self.table.good_rows().take(MOST_SAMPLED).map(sum)
    }

    fn labels_of(&self, columns: &[usize]) -> Vec<Name> {
        labels_in(&Vec::from_iter(columns.iter().map(|&place| self.clues[place].name)))
    }

    /// The stretches of some columns, in their order, that `is_whole` takes for one forecast's.
    fn stretches(&self, columns: &[usize], is_whole: impl Fn(&[usize]) -> bool) -> Vec<Vec<usize>> {
        let mut found = Vec::new();
        let mut rest = &columns[..columns.len().min(2 * MOST_OUTCOMES)];
        while !rest.is_empty() {
            let length = (2..=rest.len().min(MOST_OUTCOMES)).find(|&length| is_whole(&rest[..length]));
            if let Some(length) = length.filter(|&length| length >= LEAST_OUTCOMES) {
                found.push(rest[..length].to_vec());
            }
            rest = &rest[length.unwrap_or(1)..];
        }
        found
    }

    fn sets_of_chances(&self) -> Vec<Vec<usize>> {
        let columns = self.free(|column| (column.is_share() || column.is_bare_percent()) && !column.is_time());
        let named = Vec::from_iter(columns.iter().copied().filter(|&place| self.clues[place].says(&CHANCES)));
        // An option that few questions have leaves the others adding up on most rows.
        let is_all = |set: &[usize]| self.sums(set, |chance| chance).all(is_one);
        if named.len() >= LEAST_OUTCOMES && named.len() <= MOST_OUTCOMES && is_all(&named) {
            return vec![named];
        }
        self.stretches(&columns, |set| mostly(self.sums(set, |chance| chance), is_one))
    }

    fn sets_of_odds(&self) -> Vec<Vec<usize>> {
        let columns = self.free(|column| column.numbers_are(|odds| odds > 1.0) && !column.is_time());
        self.stretches(&columns, |set| {
            let labels = self.labels_of(set);
            let is_named = set.iter().all(|&place| self.clues[place].says(&["odds", "odd"]))
                || are_on_a_scale(&Vec::from_iter(labels.iter().map(|label| &**label)));
            is_named && mostly(self.sums(set, f64::recip), |sum| (0.97..1.3).contains(&sum))
        })
    }

    /// The columns whose values name one of these outcomes.
    fn naming(&self, labels: &[Name]) -> Vec<usize> {
        let labels: Vec<&str> = labels.iter().map(|label| &**label).collect();
        let names_one = |column: &Clues| {
            column.mostly(|cell| place_of_label(&labels, cell).is_some())
                && !(column.is_number() && column.is_outcome())
        };
        let is_said = |column: &Clues| {
            (column.says(&PREDICTED) || column.says(&CALLS) || column.says(&["pick", "choice"]))
                && !column.says(&OUTCOMES)
        };
        self.free(|column| names_one(column) && !is_said(column) && (!column.is_number() || column.says(&OUTCOMES)))
    }

    /// A column of 1 and 0 for each outcome.
    fn flags(&self, chances: &[usize]) -> Vec<usize> {
        let flags = self.free(|column| column.is_yes_or_no() && !column.says(&PREDICTED));
        let own = self.labels_of(chances);
        let own: Vec<&str> = own.iter().map(|label| &**label).collect();
        let fits = |set: &&[usize]| {
            let places: HashSet<Option<usize>> =
                self.labels_of(set).iter().map(|label| place_of_label(&own, label)).collect();
            places.len() == own.len() && !places.contains(&None)
        };
        flags.windows(own.len()).find(fits).map(<[usize]>::to_vec).unwrap_or_default()
    }

    fn give_one_set(&mut self, role: Role, sets: &[Vec<usize>], why: &str) {
        if sets.len() > 1 {
            let choice =
                |set: &Vec<usize>| set.iter().map(|&place| ImportOption::map(role, self.clues[place].name)).collect();
            let choices = sets.iter().take(8).map(choice).collect();
            self.ask(Doubt::Rivals { role: role.to_string() }, choices);
        }
        self.give(role, sets.first().map_or(&[], Vec::as_slice), why);
    }

    /// Whether it is a table of several outcomes, with a column for each.
    pub(super) fn several_outcomes(&mut self) -> bool {
        let is_given = self.has_any(&[Role::Chance, Role::Odds, Role::Chances]);
        if self.is_answered() && !is_given {
            return false;
        }
        let mut chances = if self.is_open(Role::Chance) { self.sets_of_chances() } else { Vec::new() };
        let odds = if self.is_open(Role::Odds) { self.sets_of_odds() } else { Vec::new() };
        let given = [self.columns(Role::Chance), self.columns(Role::Odds)];
        let Some(first) = given.iter().chain(&chances).chain(&odds).find(|set| !set.is_empty()).cloned() else {
            return is_given;
        };
        let labels = if is_given {
            first.iter().map(|&place| self.layout.label_of(place)).collect()
        } else {
            self.labels_of(&first)
        };
        let naming = self.naming(&labels);
        let flags = self.flags(&first);
        // With a yes or a no for only one of them, the others cannot be scored.
        let is_of_one = |column: &Clues| column.is_outcome() && column.is_yes_or_no() && column.says(&OUTCOMES);
        let has_one = !self.free(is_of_one).is_empty()
            || self.has(Role::Change)
            || self.columns(Role::Outcome).iter().any(|&place| is_of_one(&self.clues[place]));
        if !is_given && naming.is_empty() && flags.is_empty() && has_one {
            return false;
        }

        let markets = chances.iter().position(|set| set.iter().all(|&place| is_a_markets(&self.clues[place])));
        if let Some(place) = markets
            && (chances.len() > 1 || self.has(Role::Chance))
        {
            self.give(Role::Reference, &chances.remove(place), "Their headings name a market, and they add up to one.");
        }
        self.give_one_set(Role::Chance, &chances, "They add up to one, so they are the chances of several outcomes.");
        self.give_one_set(Role::Odds, &odds, "They are decimal odds on each of several outcomes.");
        if self.has_any(&[Role::Outcome, Role::OutcomeLabel, Role::OutcomeFlag]) {
            return true;
        }
        let is_result = |column: &Clues| column.says(&OUTCOMES) || column.says(&RESULTS);
        let naming = self.preferring(naming, is_result);
        match naming.first() {
            Some(&place) if is_result(&self.clues[place]) => {
                self.only(Role::Outcome, &naming, "Its values name the outcomes.")
            }
            _ if !flags.is_empty() => {
                self.give(Role::OutcomeFlag, &flags, "Each says whether its own outcome happened.")
            }
            Some(_) => self.ask_if(Role::Outcome, &naming),
            None => self.ask_if(Role::Outcome, &self.free(|column| column.is_text() && is_result(column))),
        }
        true
    }

    /// Whether the rows that agree in `key` each have a label of their own, and chances that add up to one.
    fn add_up(&self, key: &[usize], label: usize, chance: usize) -> bool {
        let mut groups: HashMap<Vec<&str>, BTreeMap<&str, f64>> = HashMap::new();
        for row in self.table.good_rows().filter(|row| !is_absent(row.cell(chance))).take(10 * MOST_SAMPLED) {
            let group = groups.entry(row.cells_in(key)).or_default();
            if group.insert(row.cell(label), lone_number(row.cell(chance)).unwrap_or_default()).is_some() {
                return false;
            }
        }
        let sum = |group: &BTreeMap<&str, f64>| if group.len() > 1 { group.values().sum() } else { -1.0 };
        mostly(groups.values().map(sum), is_one)
    }

    /// A table with a row for each outcome of a question.
    pub(super) fn long_outcomes(&mut self) {
        let &[chance] = self.columns(Role::Probability).as_slice() else { return };
        if !self.is_open(Role::ChanceOf) {
            return;
        }
        let is_label = |column: &Clues| column.says(&LABELS) && !column.is_yes_or_no() && !column.is_share();
        let mut labels = self.free(is_label);
        labels.extend(self.guessed(Role::Outcome).into_iter().filter(|&place| is_label(&self.clues[place])));
        let beside = self.columns_of(&[
            Role::Question,
            Role::Subject,
            Role::System,
            Role::Dataset,
            Role::Client,
            Role::MadeAt,
            Role::DueAt,
        ]);
        let ids: Vec<Option<usize>> = if self.has(Role::Question) || self.has(Role::Subject) {
            vec![None]
        } else {
            self.free(|column| column.says(&["question", "id", "event", "match", "game", "race"]))
                .into_iter()
                .map(Some)
                .collect()
        };
        let mut pairs = labels.iter().flat_map(|&label| ids.iter().map(move |&id| (label, id)));
        let Some((label, id)) =
            pairs.find(|&(label, id)| self.add_up(&[&beside[..], id.as_slice()].concat(), label, chance))
        else {
            return;
        };
        self.withdraw(Role::Outcome);
        self.give(Role::ChanceOf, &[label], "A question's rows each have their own, and their chances add up to one.");
        self.give(Role::Question, id.as_slice(), "It ties a question's rows together.");
        if self.layout.columns(Role::Outcome).iter().all(|&place| place == label) && !self.is_given(Role::Outcome) {
            let results = self.free(|column| {
                (column.says(&OUTCOMES) || column.says(&RESULTS))
                    && !column.is_time()
                    && (column.is_text() || column.is_outcome())
            });
            self.give_anyway(Role::Outcome, &results[..results.len().min(1)], "Its heading names a result.");
        }
    }

    /// In a table of outcomes alone, H, D and A are no words for yes and no.
    pub(super) fn outcomes_by_name(&mut self) {
        let mut columns = self.free(|column| column.says(&OUTCOMES) || column.says(&["ftr", "res", "winner"]));
        columns.extend(self.guessed(Role::Outcome));
        columns.retain(|&place| self.clues[place].is_of_labels());
        self.only(Role::OutcomeLabel, &columns, "Its values name one of several outcomes.");
    }
}
