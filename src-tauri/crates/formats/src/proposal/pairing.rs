//! Which chance each outcome belongs to.

use backsight_record::{Doubt, ImportOption};

use super::clues::Clues;
use super::headings::{PREDICTED, is_count};
use super::proposer::Proposer;
use crate::Role;

const WHY: &str = "Its heading names a result, and its values are yes or no.";

impl Proposer<'_> {
    /// The outcome whose heading, less its word for an outcome, is part of the chance's: `result1` for `elo_prob1`.
    fn own_outcome(&self, chance: usize, outcomes: &[usize]) -> Option<usize> {
        let is_own = |&&outcome: &&usize| {
            let marks = self.clues[outcome].marks_of_outcome();
            let words = self.clues[chance].tokens();
            !marks.is_empty() && marks.iter().all(|mark| words.contains(mark))
        };
        match *outcomes.iter().filter(is_own).collect::<Vec<_>>() {
            [&only] => Some(only),
            _ => None,
        }
    }

    fn own_outcomes(&self, chances: &[usize], outcomes: &[usize]) -> (Vec<usize>, Vec<usize>) {
        chances.iter().filter_map(|&chance| Some((chance, self.own_outcome(chance, outcomes)?))).unzip()
    }

    /// Any column of yes and no will do, where each of several chances has its own: `home_win` for `p_home`.
    fn flags_of_each(&self, chances: &[usize]) -> Option<Vec<usize>> {
        let flags =
            self.free(|column| column.is_outcome() && !column.says(&PREDICTED) && !column.is_of_something_else());
        let (paired, own) = self.own_outcomes(chances, &flags);
        let are_apart = own.iter().enumerate().all(|(nth, outcome)| !own[..nth].contains(outcome));
        (chances.len() > 1 && paired.len() == chances.len() && are_apart).then_some(own)
    }

    /// Of chances over several horizons, those over the move's.
    fn over_the_moves_horizon(&self, chances: &[usize]) -> Vec<usize> {
        let counts = |place: usize| -> Vec<String> {
            self.clues[place].tokens().into_iter().filter(|word| is_count(word)).collect()
        };
        match self.columns(Role::Change).first().map(|&change| counts(change)).filter(|own| !own.is_empty()) {
            Some(horizon) => self.preferring(chances.to_vec(), |column| counts(column.place) == horizon),
            None => chances.to_vec(),
        }
    }

    /// Its heading and the chances' each name something, and not the same thing.
    fn may_be_anothers(&self, outcome: usize) -> bool {
        let column = &self.clues[outcome];
        let is_marked = |&chance: &usize| !self.clues[chance].marks_of_chance().is_empty();
        let chances = self.columns(Role::Probability);
        let is_unmatched =
            !column.marks_of_outcome().is_empty() && !chances.is_empty() && chances.iter().all(is_marked);
        is_unmatched || column.is_of_something_else()
    }

    /// Several chances are rival forecasts of one outcome, or each has an outcome of its own.
    pub(super) fn pair(&mut self, proposed: &[usize], outcomes: &[usize], why: &str) {
        let proposed = &self.over_the_moves_horizon(proposed)[..];
        let chances = if proposed.is_empty() { self.columns(Role::Probability) } else { proposed.to_vec() };
        let wants_outcomes = self.is_open(Role::Outcome) && !self.has(Role::Change);
        let (paired, own) = if wants_outcomes && let Some(flags) = self.flags_of_each(&chances) {
            (chances.clone(), flags)
        } else {
            self.own_outcomes(&chances, outcomes)
        };
        let are_alternatives = Clues::sum_to_one(&chances.iter().map(|&place| &self.clues[place]).collect::<Vec<_>>());
        // `p_playoffs` is no rival of `p_title`, though `market_prob` may be.
        let is_of_another =
            |chance: &usize| paired.contains(chance) || !self.clues[*chance].marks_of_chance().is_empty();
        let are_others_apart = are_alternatives || outcomes.len() > 1 || chances.iter().all(is_of_another);
        let is_whole = paired.len() == chances.len() || (!proposed.is_empty() && are_others_apart);
        if !paired.is_empty() && is_whole {
            let is_shared = own.iter().all(|&outcome| outcome == own[0]);
            self.give(Role::Probability, &paired, why);
            self.give(Role::Outcome, if is_shared { &own[..1] } else { &own }, WHY);
            return;
        }
        let known = self.columns(Role::Outcome);
        if are_alternatives && !proposed.is_empty() && (!outcomes.is_empty() || !known.is_empty()) {
            let of_yes = self.preferring(chances.clone(), |column| column.says(&["yes", "up"]));
            if of_yes.len() > 1 {
                let outcome = outcomes.first().or(known.first()).map(|&place| self.name(place)).unwrap_or_default();
                let choice = |&chance: &usize| {
                    vec![
                        ImportOption::map(Role::Probability, &self.name(chance)),
                        ImportOption::map(Role::Outcome, &outcome),
                    ]
                };
                self.ask(Doubt::Unpaired, chances.iter().map(choice).collect());
            }
            self.give(Role::Probability, &of_yes[..1], why);
        } else {
            // The chance of the other side is no second forecast.
            let is_mirror = |&place: &usize| {
                place != proposed[0] && Clues::sum_to_one(&[&self.clues[proposed[0]], &self.clues[place]])
            };
            let rivals: Vec<usize> = proposed.iter().copied().filter(|place| !is_mirror(place)).collect();
            self.give(Role::Probability, &rivals, why);
        }
        match *outcomes {
            [only]
                if self.clues[only].says_only(&["is", "has", "resolved"])
                    && !self.clues[only].has_word(&["yes", "no"])
                    && self.is_open(Role::Outcome) =>
            {
                let column = self.name(only);
                let whether = vec![ImportOption::map(Role::Settled, &column), ImportOption::map(Role::Outcome, "")];
                self.ask(
                    Doubt::WhetherOrWhat { column: column.clone() },
                    vec![vec![ImportOption::map(Role::Outcome, &column)], whether],
                );
                self.give(Role::Outcome, outcomes, "");
            }
            [only] if paired.is_empty() && !are_alternatives && self.may_be_anothers(only) => {
                self.ask_if(Role::Outcome, outcomes);
            }
            _ => self.only(Role::Outcome, outcomes, WHY),
        }
    }
}
