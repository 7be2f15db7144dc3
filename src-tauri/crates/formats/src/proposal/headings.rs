//! The words of headings. One is sure of its role only when each of its words is accounted for: a word that is left
//! over, such as `previous` or `away`, may make it a column about something else.

use super::clues::Clues;

pub(super) const STRONG_CHANCES: [&str; 6] = ["prob", "probability", "probabilities", "p", "chance", "likelihood"];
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
pub(super) const CALLS: [&str; 12] = [
    "direction",
    "call",
    "signal",
    "action",
    "rating",
    "side",
    "position",
    "recommendation",
    "stance",
    "prediction",
    "predicted",
    "pred",
];
/// Those of `CALLS` that name a call, and those that can name any forecast.
pub(super) const STRONG_CALLS: [&str; 9] =
    ["direction", "call", "signal", "action", "rating", "side", "position", "recommendation", "stance"];
pub(super) const PREDICTIONS: [&str; 3] = ["prediction", "predicted", "pred"];

pub(super) const OUTCOMES: [&str; 16] = [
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
    "true",
    "won",
    "occurred",
    "realized",
    "realised",
];
pub(super) const MOVES: [&str; 6] = ["return", "returns", "ret", "change", "chg", "move"];
/// With one of these, a heading names what was expected and not what came.
pub(super) const PREDICTED: [&str; 12] = [
    "pred",
    "predicted",
    "prediction",
    "expected",
    "exp",
    "forecast",
    "target",
    "est",
    "estimate",
    "estimated",
    "implied",
    "hat",
];
pub(super) const EARLIER: [&str; 8] = ["prev", "previous", "prior", "past", "last", "lag", "trailing", "ytd"];
pub(super) const AFTER_THE_CALL: [&str; 9] =
    ["actual", "realized", "realised", "next", "fwd", "forward", "outcome", "observed", "future"];

/// These say how a value is written, or how long it took, and not what it is of.
const FILLERS: &str = "is has did was of to the in at after value final binary flag bool code numeric ground gold class \
    event question game match status real raw pct percent bp bps price stock share asset close day days daily d week \
    weekly month period horizon t simple log total abnormal excess direction dir";
/// A chance with one of these says whose it is, or that it is of yes.
const OF_ANY_CHANCE: &str = "model agent ai llm our my market crowd community elo mean median avg calibrated win yes up \
    positive bullish proba score";
/// These say which stretch of time a move is over.
const SPANS: [&str; 9] = ["overnight", "intraday", "session", "open", "gap", "post", "earnings", "reaction", "monthly"];
/// A position earns the market's move only when it is long.
const OF_A_POSITION: [&str; 7] = ["trade", "strategy", "position", "portfolio", "pnl", "profit", "signed"];

fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|own| own == word)
}

pub(super) fn is_count(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_ascii_digit())
}

impl Clues<'_> {
    fn words_beyond(&self, known: &[&[&str]]) -> Vec<String> {
        let is_known = |word: &str| is_among(word, FILLERS) || known.iter().any(|words| words.contains(&word));
        self.tokens().into_iter().filter(|word| !is_known(word)).collect()
    }

    /// What a column of chances is the chance of: `2` for `elo_prob2`.
    pub fn marks_of_chance(&self) -> Vec<String> {
        let mut marks = self.words_beyond(&[&CHANCES, &PREDICTED, &["y"]]);
        marks.retain(|word| !is_among(word, OF_ANY_CHANCE));
        marks
    }

    /// What a column of outcomes is the outcome of: `title` for `won_title`.
    pub fn marks_of_outcome(&self) -> Vec<String> {
        self.words_beyond(&[&OUTCOMES, &["made", "win", "up", "yes", "next", "move"]])
    }

    /// It is of another time than the forecast's, or of what a forecaster said.
    pub fn is_of_something_else(&self) -> bool {
        self.says(&EARLIER) || self.says(&["model", "agent", "llm", "baseline", "consensus", "analyst"])
    }

    pub fn is_surely_the_move(&self) -> bool {
        let is_plain = self.words_beyond(&[&MOVES, &SPANS]).iter().all(|word| is_count(word));
        !self.says(&OF_A_POSITION) && (is_plain || self.says(&AFTER_THE_CALL))
    }
}
