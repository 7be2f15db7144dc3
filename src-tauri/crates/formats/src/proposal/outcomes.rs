//! Which columns say what happened.

use backsight_record::{Doubt, ImportOption, TableKind};

use super::clues::Clues;
use super::headings::{AFTER_THE_CALL, EARLIER, MOVES, OUTCOMES, PREDICTED};
use super::proposer::{Proposer, Reach};
use crate::Role;
use crate::cells::{is_absent, yes_or_no};
use crate::meanings::check_word;

impl Proposer<'_> {
    pub(super) fn answers_and_outcomes(&mut self) {
        let is_scored =
            self.layout.has_any(&[Role::Outcome, Role::OutcomeLabel, Role::OutcomeFlag, Role::Change, Role::Observed]);
        if is_scored && self.reach == Reach::Outcomes {
            return;
        }
        if !is_scored || self.reach == Reach::All {
            self.change();
        }
        if self.layout.kind == TableKind::Outcomes {
            self.outcomes_by_name();
        }
        if (self.has(Role::OutcomeLabel) && self.layout.kind == TableKind::Outcomes) || self.several_outcomes() {
            return;
        }
        self.reference_for_chances();
        let outcomes = self.outcome_columns();
        let flags = self.free(|column| column.is_outcome());
        let has_outcome = !outcomes.is_empty() || self.has(Role::Outcome) || self.has(Role::Change) || flags.len() == 1;
        let (chances, why) = self.chances(has_outcome);
        self.pair(&chances, &outcomes, why);
        if self.layout.kind == TableKind::Forecasts {
            self.other_answers(&outcomes);
            self.ask_if_confidence();
        }
        if self.reach == Reach::All && !self.has(Role::Change) && !self.has(Role::Observed) {
            self.ask_of_unsure_outcomes();
        }
    }

    fn change(&mut self) {
        let moves = self.free(|column| {
            column.is_number()
                && column.says(&MOVES)
                && !column.says(&PREDICTED)
                && !column.says(&EARLIER)
                && !column.says(&["market", "benchmark", "index", "volume"])
                && !column.says(&["prob", "probability", "p"])
        });
        let moves = self.preferring(moves, |column| column.is_surely_the_move());
        let moves = self.preferring(moves, |column| column.says(&AFTER_THE_CALL));
        // Beside roles that are all named, `return_5d` may well be something that the forecast was made from.
        let plain_words = [&MOVES[..], &["pct", "percent", "bps", "raw", "price"]].concat();
        let is_sure = |column: &Clues| {
            let is_plain = self.reach == Reach::All || column.says(&AFTER_THE_CALL) || column.says_only(&plain_words);
            is_plain && column.is_surely_the_move()
        };
        match *moves.as_slice() {
            [only] if !is_sure(&self.clues[only]) => self.ask_if(Role::Change, &moves),
            _ => self.only(Role::Change, &moves, "Its heading names a move, and its values are numbers."),
        }
    }

    /// Gives the role of saying whether a question is settled, and returns the columns that could say how.
    fn outcome_columns(&mut self) -> Vec<usize> {
        self.first(Role::Settled, "Its values say settled or pending.", |column| column.is_settled_or_pending());
        let whether = self
            .free(|column| column.says_only(&["is", "has", "resolved", "settled", "closed"]) && column.is_yes_or_no());
        if let Some(&whether) = self.columns(Role::Settled).first().or(whether.first()) {
            let rows = self.table.good_rows().filter(|row| yes_or_no(row.cell(whether)) == Ok(true));
            let what = self.free(|column| {
                let cells: Vec<&str> =
                    rows.clone().map(|row| row.cell(column.place)).filter(|cell| !is_absent(cell)).take(2000).collect();
                let read = cells.iter().filter(|cell| check_word(Role::Outcome, cell).is_ok()).count();
                let is_result = if cells.is_empty() { column.is_number() } else { read * 5 >= cells.len() * 4 };
                column.place != whether && column.says(&OUTCOMES) && !column.says(&PREDICTED) && is_result
            });
            if !what.is_empty() || self.has(Role::Outcome) || self.has(Role::Change) {
                self.give(
                    Role::Settled,
                    &[whether],
                    "It says whether a question is resolved, and another column says how.",
                );
                return if self.has(Role::Change) { Vec::new() } else { what };
            }
        }
        if self.has(Role::Change) || !self.is_open(Role::Outcome) {
            return Vec::new();
        }
        // Beside calls, a result may say whether the call was right, which is not what happened.
        let has_calls = !self.calls().is_empty() || self.has(Role::Direction);
        self.free(|column| {
            let may_grade =
                has_calls && column.says(&["result", "won"]) && (!column.is_call() || column.is_yes_or_no());
            let is_signs = has_calls && column.is_signs();
            (column.is_outcome() || is_signs) && column.says(&OUTCOMES) && !column.says(&PREDICTED) && !may_grade
        })
    }

    /// With no outcome found, a column that may be one is offered and never taken.
    fn ask_of_unsure_outcomes(&mut self) {
        if !self.is_open(Role::Outcome) || !self.has(Role::Probability) {
            return;
        }
        let is_named = |column: &Clues| {
            column.says(&["outcome", "result", "resolution", "obs", "observed", "actual"]) && !column.says(&PREDICTED)
        };
        let in_words = self.free(|column| is_named(column) && column.is_text() && column.distinct() <= 6);
        let amounts = self.free(|column| is_named(column) && column.is_number());
        let flags = self.free(|column| column.is_outcome() && column.distinct() > 1 && !column.says(&PREDICTED));
        if !in_words.is_empty() {
            self.ask_which(Role::Outcome, &in_words, Doubt::Rivals { role: Role::Outcome.to_string() });
        } else if let Some(&amount) = amounts.first() {
            let column = self.name(amount);
            let mut choices = amount_choices();
            for choice in &mut choices {
                choice.insert(0, ImportOption::map(Role::Outcome, &column));
            }
            choices.push(vec![ImportOption::map(Role::Outcome, "")]);
            self.ask(Doubt::Amount { column }, choices);
        } else {
            // It could as well say who played at home.
            let chance =
                self.columns(Role::Probability).first().map(|&chance| self.clues[chance].tokens()).unwrap_or_default();
            let likely = self.preferring(flags.clone(), |column| {
                column.says(&["answer", "target", "hit", "event", "success", "win"])
                    || column.marks_of_outcome().iter().any(|mark| chance.contains(mark))
            });
            if flags.len() == 1 || likely.len() < flags.len() {
                self.ask_if(Role::Outcome, &likely);
            }
        }
    }
}

pub(super) fn amount_choices() -> Vec<Vec<ImportOption>> {
    [">0", "<=0"].map(|test| vec![ImportOption::means(Role::Outcome, test, "yes")]).into()
}
