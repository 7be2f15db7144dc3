//! Roles for a table of forecasts or outcomes.

use std::collections::HashSet;

use super::clues::Clues;
use super::proposer::Proposer;
use crate::Role;

pub(super) const OUTCOMES: [&str; 14] = [
    "outcome",
    "result",
    "obs",
    "observed",
    "actual",
    "happened",
    "resolved",
    "resolution",
    "label",
    "y",
    "truth",
    "won",
    "occurred",
    "realized",
];
pub(super) const CHANCES: [&str; 12] = [
    "prob",
    "probability",
    "probabilities",
    "p",
    "chance",
    "likelihood",
    "forecast",
    "prediction",
    "predicted",
    "pred",
    "estimate",
    "pct",
];
const MOST_KEY_CANDIDATES: usize = 8;

impl Proposer<'_> {
    /// Each step reads what those before it gave.
    pub(super) fn forecasts(&mut self) {
        self.outcomes();
        self.answers();
        self.units();
        self.times();
        self.question();
    }

    fn outcomes(&mut self) {
        let is_move = |column: &Clues| {
            column.is_number()
                && column.says(&["return", "ret", "change", "chg", "move"])
                && !column.says(&["market", "benchmark", "index", "expected", "predicted", "forecast"])
        };
        self.first(Role::Change, "Its heading names a move, and its values are numbers.", is_move);
        self.first(Role::Settled, "Its values say settled or pending.", |column| column.is_settled_or_pending());
        // Beside calls, a result may say whether the call was right, which is not what happened.
        let has_calls =
            !self.free(|column| column.is_call() && !column.says(&OUTCOMES)).is_empty() || self.has(Role::Direction);
        let is_what_happened = |column: &Clues| {
            column.is_outcome()
                && column.says(&OUTCOMES)
                && !(has_calls && !column.is_call() && column.says(&["result", "won"]))
        };
        if !self.has(Role::Change) {
            self.first(Role::Outcome, "Its heading names a result, and its values are yes or no.", is_what_happened);
        }
    }

    fn answers(&mut self) {
        let is_answered = |this: &Self| {
            [Role::Probability, Role::Direction, Role::Score, Role::Low, Role::Value]
                .into_iter()
                .any(|role| this.has(role))
        };
        // A probability is the chance of a rise.
        let is_of_a_fall = |column: &Clues| column.says(&["down", "bearish"]);
        if !is_answered(self) {
            let mut named = self.free(|column| {
                column.says(&CHANCES)
                    && !is_of_a_fall(column)
                    && (column.is_share()
                        || ((column.is_bare_percent()
                            || column.has_number(|number| number > 0.0 && number < 1.0 && number != 0.5))
                            && column.says(&CHANCES[..6])))
            });
            let first = named.first().copied();
            named.retain(|&place| {
                first.is_none_or(|first| first == place || !self.clues[place].complements(&self.clues[first]))
            });
            self.give(Role::Probability, &named, "Its heading names a chance, and its values are in range.");
        }
        if !is_answered(self) {
            self.first(Role::Direction, "Its values are calls, such as up and down.", |column| {
                column.is_call() && !column.says(&OUTCOMES)
            });
        }
        if self.has(Role::Direction) {
            self.first(Role::Confidence, "Its heading names a confidence.", |column| {
                column.says(&["confidence", "conf", "certainty"]) && (column.is_share() || column.is_bare_percent())
            });
        }
        if !is_answered(self) {
            let shares = self.free(|column| column.is_share() && !is_of_a_fall(column));
            let binary = self.free(|column| column.is_outcome());
            if self.has(Role::Outcome) || self.has(Role::Change) || binary.len() == 1 {
                self.give(Role::Probability, &shares, "Its values are from 0 to 1.");
            }
        }
        if !is_answered(self) {
            self.give(
                Role::Score,
                &self.free(|column| column.is_number() && column.says(&["score"]) && !column.says(&OUTCOMES)),
                "Its heading names a score.",
            );
        }
        if let ([only], true) =
            (self.free(|column| column.is_outcome()).as_slice(), self.has(Role::Probability) && !self.has(Role::Change))
        {
            self.give(Role::Outcome, &[*only], "It is the only column of yes and no.");
            // It could as well say who played at home.
            self.roles
                .iter_mut()
                .filter(|(role, place, _)| *role == Role::Outcome && *place == Some(*only))
                .for_each(|(.., proposed)| proposed.doubtful = true);
        }
    }

    fn units(&mut self) {
        if self.any_of(Role::Change, |column| column.says(&["pct", "percent"]) && !column.has_percent_signs()) {
            self.fix(Role::Unit, "percent", "The heading of the moves says percent.", false);
        } else if self.any_of(Role::Change, |column| {
            !column.has_percent_signs() && column.has_number(|number| number.abs() > 1.0)
        }) {
            self.fix(
                Role::Unit,
                "percent",
                "Some moves are above 1, so they may be percents. The file does not say.",
                true,
            );
        }
        if [Role::Probability, Role::Confidence]
            .into_iter()
            .any(|role| self.any_of(role, |column| column.is_bare_percent()))
            && !self.layout.has(Role::Unit)
        {
            let is_said = [Role::Probability, Role::Confidence]
                .into_iter()
                .any(|role| self.any_of(role, |column| column.says(&["pct", "percent"])));
            self.fix(Role::ProbabilityUnit, "percent", "Its chances run above 1, as percents do.", !is_said);
        }
        if self.has(Role::Score) && !self.has(Role::Probability) && !self.has(Role::Direction) {
            let is_signed = self.any_of(Role::Score, |column| column.has_number(|score| score < 0.0));
            for (role, level) in [
                (Role::BullishAt, if is_signed { "0.1" } else { "55" }),
                (Role::BearishAt, if is_signed { "-0.1" } else { "45" }),
            ] {
                self.fix(
                    role,
                    level,
                    "A score calls up or down only beyond a level, which the file does not give.",
                    true,
                );
            }
        }
    }

    fn times(&mut self) {
        let named: [(Role, &[&str]); 4] = [
            (Role::KnownAt, &["known", "resolved", "settled"]),
            (Role::ClosesAt, &["close", "closes", "closing", "deadline", "cutoff"]),
            (
                Role::DueAt,
                &[
                    "due",
                    "end",
                    "resolve",
                    "resolves",
                    "resolution",
                    "target",
                    "expiry",
                    "expires",
                    "event",
                    "game",
                    "match",
                ],
            ),
            (
                Role::MadeAt,
                &[
                    "made",
                    "created",
                    "forecast",
                    "predicted",
                    "prediction",
                    "timestamp",
                    "issued",
                    "saved",
                    "logged",
                    "asof",
                    "submitted",
                ],
            ),
        ];
        for (role, words) in named {
            self.first(role, "Its heading says which time it is.", |column| column.is_time() && column.says(words));
        }
        // A call with no outcome beside it waits for prices, which need to know when it was made.
        let role = if self.has(Role::Outcome) || self.has(Role::Change) { Role::DueAt } else { Role::MadeAt };
        self.first(role, "It holds the file's dates.", |column| {
            column.is_time() && column.says(&["date", "day", "time", "datetime"])
        });
    }

    /// Whether no two rows of one system, made at one time, agree in all these columns.
    fn identifies(&self, places: &[usize]) -> bool {
        let all = [places, &self.columns(Role::System), &self.columns(Role::MadeAt)].concat();
        let mut seen = HashSet::new();
        self.table.rows.iter().filter(|row| row.fault.is_none()).all(|row| {
            places.iter().any(|&place| !row.cell(place).is_empty())
                && seen.insert(all.iter().map(|&place| row.cell(place)).collect::<Vec<_>>())
        })
    }

    fn question(&mut self) {
        let ids = self.free(|column| {
            column.says(&["question", "id", "qid", "event", "market", "title"])
                && !column.is_time()
                && !column.is_share()
        });
        if let Some(id) = ids.into_iter().find(|&place| self.identifies(&[place])) {
            return self.give(Role::Question, &[id], "It tells the rows apart.");
        }
        if self.has(Role::Subject) && (self.has(Role::DueAt) || self.has(Role::MadeAt)) {
            return;
        }
        let (day, mut texts) = (self.columns(Role::DueAt), self.free(|column| column.is_text()));
        texts.truncate(MOST_KEY_CANDIDATES);
        let pairs = texts.iter().enumerate().flat_map(|(nth, &a)| texts[nth + 1..].iter().map(move |&b| vec![a, b]));
        // Both sides of a match name it, even where one alone happens to tell these rows apart.
        let is_match =
            |pair: &Vec<usize>| pair.iter().all(|&place| self.clues[place].says(&["team", "home", "away", "player"]));
        let keys = pairs
            .clone()
            .filter(is_match)
            .chain(texts.iter().map(|&place| vec![place]))
            .chain([Vec::new()])
            .chain(pairs);
        let key = keys.map(|key| [day.clone(), key].concat()).find(|key| !key.is_empty() && self.identifies(key));
        self.give(Role::Question, &key.unwrap_or_default(), "It is needed to tell the rows apart.");
    }
}
