//! A reading, said back in one sentence.

use backsight_record::TableKind;
use serde::Serialize;
use specta::Type;

use crate::meanings::threshold;
use crate::{Layout, Meaning, Role, Table};

/// A heading is the file's own text, so it is kept apart from the words around it.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Phrase {
    pub text: String,
    pub is_column: bool,
}

struct Sentence<'a> {
    table: &'a Table,
    layout: &'a Layout,
    phrases: Vec<Phrase>,
}

impl Sentence<'_> {
    fn say(&mut self, text: &str) {
        self.phrases.push(Phrase { text: text.to_owned(), is_column: false });
    }

    fn list(&mut self, columns: &[usize]) {
        for (nth, &column) in columns.iter().enumerate() {
            match nth {
                0 => {}
                _ if nth + 1 == columns.len() => self.say(" and "),
                _ => self.say(", "),
            }
            self.phrases.push(Phrase { text: self.table.columns[column].name.to_string(), is_column: true });
        }
    }

    /// The opening and the role's columns, if it has any.
    fn clause(&mut self, opening: &str, role: Role) -> bool {
        let columns = self.layout.columns(role);
        if !columns.is_empty() {
            self.say(opening);
            self.list(columns);
        }
        !columns.is_empty()
    }

    /// The side of a match whose number the chance's heading ends in, as `team1` for `elo_prob1`.
    fn winner(&self) -> Option<usize> {
        let &[chance] = self.layout.columns(Role::Probability) else { return None };
        let number = self.table.columns[chance].name.chars().last().filter(char::is_ascii_digit)?;
        let is_side = |&column: &usize| {
            let name = self.table.columns[column].name.to_lowercase();
            name.ends_with(number) && ["team", "player"].iter().any(|side| name.starts_with(side))
        };
        (0..self.table.columns.len()).find(is_side)
    }

    fn thresholds(&mut self, means: &[Meaning]) {
        let in_words = |one: &Meaning| {
            let (comparison, limit) = threshold(&one.word)?;
            Some(format!("{} {limit} means {}", comparison.words, one.meaning))
        };
        let thresholds: Vec<String> = means.iter().filter_map(in_words).collect();
        if !thresholds.is_empty() {
            self.say(&format!(", where {}", thresholds.join(" and ")));
        }
    }

    fn forecasts(&mut self) {
        use Role::*;
        let is_several = |role: Role| self.layout.columns(role).len() > 1;
        let answers = [
            (
                Probability,
                if is_several(Probability) { "Each row holds the chances " } else { "Each row is a chance, " },
            ),
            (Direction, if is_several(Direction) { "Each row holds the calls " } else { "Each row is a call, " }),
            (Score, if is_several(Score) { "Each row holds the scores " } else { "Each row is a score, " }),
            (Chance, "Each row holds the chances of several outcomes, "),
            (Odds, "Each row holds the odds on several outcomes, "),
            (Chances, "Each row holds the chances of several outcomes, "),
            (
                Estimate,
                if is_several(Estimate) { "Each row holds the estimates " } else { "Each row is an estimate, " },
            ),
            (Value, "Each row is a quantile, "),
            (Quantiles, "Each row holds the quantiles "),
            (Low, "Each row is a range from "),
            (High, "Each row is a range up to "),
            (Claim, "Each row is a claim, "),
        ];
        if !answers.into_iter().any(|(role, opening)| self.clause(opening, role)) {
            self.say("Each row is a forecast");
        }
        self.clause(", of the outcome named by ", ChanceOf);
        if self.layout.has(Low) {
            self.clause(" to ", High);
        }
        if let Some(side) = self.winner() {
            self.say(", that ");
            self.list(&[side]);
            self.say(" wins");
        } else if !self.clause(", about ", Subject) {
            self.clause(", on the question named by ", Question);
        }
        self.clause(", by ", System);
        self.clause(", made on ", MadeAt);
        self.clause(", due on ", DueAt);
        let opening =
            if self.layout.columns(Outcome).len() > 1 { ", scored in turn against " } else { ", scored against " };
        if [Outcome, OutcomeLabel, OutcomeFlag, Change, Observed].into_iter().any(|role| self.clause(opening, role)) {
            self.clause(" once settled by ", Settled);
        } else {
            self.say(", with no outcome yet");
        }
        self.clause(
            ", and held against ",
            if self.layout.has(Chance) && self.layout.has(Odds) { Odds } else { Reference },
        );
    }
}

pub(super) fn of(table: &Table, layout: &Layout, means: &[Meaning]) -> Vec<Phrase> {
    use Role::*;
    let mut sentence = Sentence { table, layout, phrases: Vec::new() };
    let (opening, clauses): (&str, &[(&str, Role)]) = match layout.kind {
        TableKind::Forecasts => ("", &[]),
        TableKind::Outcomes => (
            "Each row says what happened",
            &[
                (", in ", Outcome),
                (", in ", OutcomeLabel),
                (", as the move ", Change),
                (", as the value ", Observed),
                (", to the question named by ", Question),
                (", for ", Subject),
                (", once settled by ", Settled),
            ],
        ),
        TableKind::Runs => (
            "Each row is a run",
            &[
                (" of the case ", Case),
                (", by ", System),
                (", that called ", Plan),
                (" and should call ", Expected),
                (", judged in ", Verdict),
                (", scored in ", Score),
            ],
        ),
        TableKind::Prices => ("Each row is a price", &[(", ", Price), (", of ", Subject), (", at ", At)]),
        TableKind::Regimes => ("Each row is a period", &[(" of the regime ", Regime), (", from ", From), (" to ", To)]),
        TableKind::Reported => {
            ("Each row is a reported figure", &[(", ", Value), (", of the metric ", Metric), (", over ", N)])
        }
    };
    if layout.kind == TableKind::Forecasts {
        sentence.forecasts();
    } else {
        sentence.say(opening);
    }
    for &(opening, role) in clauses {
        sentence.clause(opening, role);
    }
    sentence.thresholds(means);
    sentence.say(".");
    sentence.phrases
}
