//! The roles proposed so far, what is left open, and the columns that are still free to take a role.

use backsight_record::{Doubt, ImportOption, ImportQuestion, Result, TableKind};

use super::clues::Clues;
use super::{Interpretation, Proposed, clues_of};
use crate::{Layout, Mapping, Role, Table};

/// Which roles may be proposed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    All,
    /// The headings can read the table. The rest is proposed only if that would leave it unscored, or its rows unnamed.
    BeyondHeadings,
    /// The rest is remembered. A column of outcomes may have been blank until now.
    Outcomes,
}

pub(super) struct Proposer<'a> {
    pub table: &'a Table,
    pub layout: Layout,
    pub reach: Reach,
    given: Mapping,
    pub clues: Vec<Clues<'a>>,
    /// With the place of each one's column.
    pub roles: Vec<(Role, Option<usize>, Proposed)>,
    pub questions: Vec<ImportQuestion>,
}

impl<'a> Proposer<'a> {
    pub fn new(table: &'a Table, given: &Mapping, reach: Reach) -> Result<Self> {
        let layout = Layout::new(table, given)?;
        let given = given.clone();
        Ok(Self { table, layout, reach, given, clues: clues_of(table), roles: Vec::new(), questions: Vec::new() })
    }

    /// Each step reads what those before it gave.
    pub fn propose(mut self, reading: &mut Interpretation) {
        match (self.layout.kind, self.reach) {
            (TableKind::Forecasts | TableKind::Outcomes, Reach::Outcomes) => self.answers_and_outcomes(),
            (TableKind::Forecasts | TableKind::Outcomes, _) => {
                self.names();
                self.answers_and_outcomes();
                self.times();
                self.long_outcomes();
                self.question();
                self.ask_if_runs();
            }
            (TableKind::Runs, Reach::All | Reach::BeyondHeadings) => {
                self.names();
                self.runs();
            }
            _ => {}
        }
        if self.reach == Reach::BeyondHeadings && !self.do_headings_fall_short() {
            // The headings read it, but whether a column is the market's still decides every finding.
            self.roles.retain(|(role, ..)| *role == Role::Reference);
            self.questions.retain(|question| matches!(question.doubt, Doubt::Reference { .. }));
        }
        if !self.roles.is_empty() {
            reading.mapping.table = Some(self.layout.kind);
        }
        for (.., proposed) in self.roles {
            reading.supply(proposed);
        }
        reading.questions.extend(self.questions);
    }

    fn do_headings_fall_short(&self) -> bool {
        use Role::*;
        let named = &self.layout;
        let has_key =
            named.has_any(&[Question, Case]) || (named.has(Subject) && named.has_any(&[MadeAt, DueAt, ClosesAt]));
        let scoring = [Outcome, Change, Probability, Direction, Chance, Odds, Estimate, ChanceOf, OutcomeLabel];
        let naming = [Question, Case, Trial, Check, Level, Subject, MadeAt, DueAt, At, Dataset, Client];
        !has_key
            || scoring.into_iter().any(|role| self.is_proposed(role))
            || (self.is_proposed(System) && !self.tell_rows_apart(&named.columns_of(&naming)))
    }

    pub fn has(&self, role: Role) -> bool {
        self.layout.has(role) || self.is_proposed(role)
    }

    pub fn has_any(&self, roles: &[Role]) -> bool {
        roles.iter().any(|&role| self.has(role))
    }

    pub fn is_proposed(&self, role: Role) -> bool {
        self.roles.iter().any(|(own, ..)| *own == role)
    }

    pub fn is_given(&self, role: Role) -> bool {
        self.given.speaks_of(role)
    }

    pub fn is_kind_given(&self) -> bool {
        self.given.table.is_some()
    }

    pub fn is_open(&self, role: Role) -> bool {
        !self.has(role) && role.applies_to(self.layout.kind) && !self.is_given(role)
    }

    pub fn columns(&self, role: Role) -> Vec<usize> {
        let proposed = self.roles.iter().filter(|(own, ..)| *own == role).filter_map(|(_, place, _)| *place);
        self.layout.columns(role).iter().copied().chain(proposed).collect()
    }

    pub fn columns_of(&self, roles: &[Role]) -> Vec<usize> {
        roles.iter().flat_map(|&role| self.columns(role)).collect()
    }

    /// The role's columns, unless it was given: those that took it by their headings or by a proposal may yet lose it.
    pub fn guessed(&self, role: Role) -> Vec<usize> {
        if self.is_given(role) { Vec::new() } else { self.columns(role) }
    }

    /// The places of the columns with no role yet that pass a test.
    pub fn free(&self, test: impl Fn(&Clues) -> bool) -> Vec<usize> {
        let is_free =
            |place: usize| self.layout.is_free(place) && self.roles.iter().all(|(_, own, _)| *own != Some(place));
        self.clues.iter().filter(|column| is_free(column.place) && test(column)).map(|column| column.place).collect()
    }

    /// Those of some columns that pass a test, or all of them if none does.
    pub fn preferring(&self, places: Vec<usize>, test: impl Fn(&Clues) -> bool) -> Vec<usize> {
        let preferred: Vec<usize> = places.iter().copied().filter(|&place| test(&self.clues[place])).collect();
        if preferred.is_empty() { places } else { preferred }
    }

    pub fn give(&mut self, role: Role, places: &[usize], why: &str) {
        if self.is_open(role) {
            self.give_anyway(role, places, why);
        }
    }

    pub fn give_anyway(&mut self, role: Role, places: &[usize], why: &str) {
        for &place in places {
            let proposed = Proposed::column(role.name(), self.clues[place].name, why);
            self.roles.push((role, Some(place), proposed));
        }
    }

    /// Takes back what was proposed, and asked, of a role.
    pub fn withdraw(&mut self, role: Role) {
        self.roles.retain(|(own, ..)| *own != role);
        let is_of_it =
            |option: &ImportOption| matches!(option, ImportOption::Map { role: own, .. } if own == role.name());
        self.questions.retain(|question| !question.choices.iter().flatten().any(is_of_it));
    }

    /// For roles that change no figure, where any of several columns will do.
    pub fn first(&mut self, role: Role, why: &str, test: impl Fn(&Clues) -> bool) {
        let places = self.free(test);
        self.give(role, &places[..places.len().min(1)], why);
    }

    /// Sure if one column fits, and a question if several do.
    pub fn only(&mut self, role: Role, places: &[usize], why: &str) {
        if places.len() > 1 {
            self.ask_which(role, places, Doubt::Rivals { role: role.to_string() });
        } else {
            self.give(role, places, why);
        }
    }

    /// The first column stands in for the answer, so that the questions that follow from it are asked with it.
    pub fn ask_which(&mut self, role: Role, places: &[usize], doubt: Doubt) {
        if self.is_open(role) {
            let columns = places.iter().map(|&place| self.clues[place].name).chain([""]);
            self.questions.push(ImportQuestion::one_of(
                &self.table.file,
                doubt,
                columns.map(|column| ImportOption::map(role, column)),
            ));
            self.give(role, &places[..1], "");
        }
    }

    /// For columns whose values fit a role that their headings do not settle.
    pub fn ask_if(&mut self, role: Role, places: &[usize]) {
        if let Some(&first) = places.first() {
            self.ask_which(role, places, Doubt::Unlabelled { role: role.to_string(), column: self.name(first) });
        }
    }

    pub fn ask(&mut self, doubt: Doubt, choices: Vec<Vec<ImportOption>>) {
        self.questions.push(ImportQuestion::new(&self.table.file, doubt, choices));
    }

    pub fn fix(&mut self, role: Role, value: &str, why: &str) {
        if self.is_open(role) {
            self.roles.push((role, None, Proposed::fixed(role.name(), value, why)));
        }
    }

    pub fn name(&self, place: usize) -> String {
        self.clues[place].name.to_owned()
    }

    /// Whose rows they are, and what they are about. Any kind of table may say.
    fn names(&mut self) {
        let systems = self.free(|column| {
            column.is_text()
                && column.distinct() <= 100
                && column.says(&["model", "forecaster", "agent", "version"])
                && !column.says(&["status", "reason", "note", "output", "answer", "response", "judge", "grader"])
                && !column.is_call()
                && !column.is_verdict()
        });
        let mut varying = self.preferring(systems, |column| column.distinct() > 1);
        if varying.iter().all(|&place| self.clues[place].distinct() == 1) {
            varying.truncate(1);
        }
        self.only(Role::System, &varying, "Its heading names who answered.");
        let subjects = self.free(|column| {
            column.is_text()
                && column.says(&["ticker", "symbol", "asset", "instrument"])
                && !column.says(&["class", "type", "benchmark"])
        });
        let subjects = self.preferring(subjects, |column| column.says(&["ticker", "symbol"]));
        self.only(Role::Subject, &subjects, "Its heading names what the rows are about.");
    }
}
