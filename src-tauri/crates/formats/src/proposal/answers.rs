//! Which columns hold what was forecast.

use backsight_record::{Doubt, ImportOption};

use super::clues::Clues;
use super::headings::{CALLS, CHANCES, MOVES, OUTCOMES, PREDICTED, STRONG_CALLS, STRONG_CHANCES, is_count};
use super::proposer::Proposer;
use crate::Role;

/// A probability is the chance of a rise, or of yes.
fn is_of_the_other_side(column: &Clues) -> bool {
    column.says(&["down", "bearish", "no"])
}

/// A number from 0 to 1 that is something else than a chance.
pub(super) fn is_no_chance(column: &Clues) -> bool {
    let is_an_amount =
        (column.says(&MOVES) || column.says(&["eps", "revenue", "sales"])) && !column.says(&STRONG_CHANCES);
    let is_a_percentile =
        matches!(column.tokens().as_slice(), [p, level] if p == "p" && level.len() == 2 && is_count(level));
    is_of_the_other_side(column)
        || (is_a_percentile && !column.is_share())
        || is_an_amount
        || column.says(&["brier", "loss", "error"])
        || column.says(&["actual", "realized", "resolved"])
}

impl Proposer<'_> {
    pub(super) fn is_answered(&self) -> bool {
        use Role::*;
        self.has_any(&[Probability, Direction, Score, Low, Value, Estimate, Chance, Odds, Chances])
    }

    /// The columns that could be probabilities: those with such a heading, or failing any, and any call, those in range.
    pub(super) fn chances(&self, has_outcome: bool) -> (Vec<usize>, &'static str) {
        if self.is_answered() || !self.is_open(Role::Probability) {
            return (Vec::new(), "");
        }
        let named = self.free(|column| {
            let is_in_range =
                column.is_bare_percent() || column.has_number(|number| number > 0.0 && number < 1.0 && number != 0.5);
            column.says(&CHANCES)
                && !is_no_chance(column)
                && (column.is_share() || ((is_in_range || column.has_some_shares()) && column.says(&STRONG_CHANCES)))
        });
        if !named.is_empty() || !has_outcome || !self.calls().is_empty() {
            return (named, "Its heading names a chance, and its values are in range.");
        }
        (self.free(|column| column.is_share() && !is_no_chance(column)), "Its values are from 0 to 1.")
    }

    pub(super) fn calls(&self) -> Vec<usize> {
        let calls = self.free(|column| {
            let is_signs = column.says(&CALLS) && column.is_signs();
            let is_in_words = column.is_call() && (column.says(&CALLS) || !column.is_yes_or_no());
            let has_its_own_words = column.says(&STRONG_CALLS)
                && column.is_text()
                && column.distinct() <= 7
                && (column.has_call() || column.says(&["stance", "signal", "call"]));
            (is_signs || is_in_words || has_its_own_words) && (!column.says(&OUTCOMES) || column.says(&PREDICTED))
        });
        self.preferring(calls, |column| column.says(&CALLS))
    }

    /// A chance that is never under a half, beside picks of both sides, may be how sure each pick was.
    pub(super) fn ask_if_confidence(&mut self) {
        let &[chance] = self.columns(Role::Probability).as_slice() else { return };
        let column = &self.clues[chance];
        let half = if column.is_bare_percent() { 50.0 } else { 0.5 };
        if self.layout.has(Role::Probability)
            || column.says(&["yes", "up"])
            || column.has_number(|chance| chance < half)
        {
            return;
        }
        let picks = self.free(|column| {
            (column.says(&CALLS) || column.says(&["pick", "choice", "guess"])) && column.is_call() && column.has_down()
        });
        if self.is_open(Role::Confidence)
            && let Some(&pick) = picks.first()
        {
            let column = self.name(chance);
            let map = ImportOption::map;
            let choices = vec![
                vec![
                    map(Role::Confidence, &column),
                    map(Role::Direction, &self.name(pick)),
                    map(Role::Probability, ""),
                ],
                vec![map(Role::Confidence, ""), map(Role::Probability, &column)],
            ];
            self.ask(Doubt::Unlabelled { role: Role::Confidence.to_string(), column }, choices);
        }
    }

    /// Where no column of chances was found.
    pub(super) fn other_answers(&mut self, outcomes: &[usize]) {
        if !self.is_answered() {
            let calls = self.calls();
            let is_asked = calls.len() > 1 && self.is_open(Role::Direction);
            self.only(Role::Direction, &calls, "Its values are calls, such as up and down.");
            // Each column may also be a system of its own. That choice goes before the last, which is none of them.
            if is_asked && let Some(question) = self.questions.last_mut() {
                let all = question.choices[..question.choices.len() - 1].concat();
                question.choices.insert(question.choices.len() - 1, all);
            }
        }
        if !self.is_answered() {
            let scores = self.free(|column| column.is_number() && column.says(&["score"]) && !column.says(&OUTCOMES));
            self.give(Role::Score, &scores, "Its heading names a score.");
        }
        if !self.is_answered() || self.has(Role::Estimate) {
            self.estimates();
        }
        if !self.is_answered() {
            let unlabelled = self.free(|column| column.is_call() && !outcomes.contains(&column.place));
            self.ask_if(Role::Direction, &unlabelled);
        }
        if self.has(Role::Direction) {
            let confidences = self.free(|column| {
                column.says(&["confidence", "conf", "certainty"]) && (column.is_share() || column.is_bare_percent())
            });
            self.only(Role::Confidence, &confidences, "Its heading names a confidence.");
        }
    }
}

#[cfg(test)]
mod tests {
    use backsight_record::{Catalog, Doubt};

    use crate::{Assignment, Mapping, Role, Supply, csv_reader, interpret};

    #[test]
    fn calls_that_are_ruled_out_add_no_choice_to_another_question() {
        let text = "model,agent,call,signal\nalpha,red,up,down\nbeta,green,down,up\n";
        let mut table = csv_reader::read(text, "calls.csv", &mut Vec::new()).unwrap();
        let given = Mapping { map: vec![Assignment::new(Role::Direction, "")], ..Mapping::default() };
        let reading = interpret(&mut table, &given, Supply::All, &Catalog::default()).unwrap();
        let rivals = Doubt::Rivals { role: Role::System.to_string() };
        let question = reading.questions.iter().find(|question| question.doubt == rivals).unwrap();
        // One for each column, and one for neither.
        assert_eq!(question.choices.len(), 3);
    }
}
