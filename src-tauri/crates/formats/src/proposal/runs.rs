//! Roles for a table of runs.

use super::clues::Clues;
use super::proposer::Proposer;
use crate::Role;
use crate::known::ragas_metrics;

pub(super) fn is_verdict(column: &Clues) -> bool {
    column.is_verdict() && (!column.is_outcome() || column.says(&["pass", "passed", "success"]))
}

/// A few of its words have no meaning yet, and are asked about.
fn is_partly_verdicts(column: &Clues) -> bool {
    column.says(&["result", "verdict", "passed", "grade"])
        && column.is_text()
        && column.distinct() <= 8
        && column.has_verdict()
}

const CHOSEN: [&str; 10] =
    ["predicted", "prediction", "pred", "actual", "chosen", "selected", "routed", "route", "called", "output"];

/// The column of skills that should be called, where another holds those that were.
pub(super) fn routes(clues: &[Clues]) -> Option<usize> {
    let names_skills = |column: &&Clues| {
        column.is_text() && column.says(&["tool", "skill", "intent", "route", "function", "tools", "skills"])
    };
    let expected =
        clues.iter().filter(names_skills).find(|column| column.says(&["expected", "gold", "true", "target"]))?;
    let is_plan =
        |column: &Clues| column.place != expected.place && column.says(&CHOSEN) && column.shares_values_with(expected);
    clues.iter().any(is_plan).then_some(expected.place)
}

impl Proposer<'_> {
    /// Several columns are a check each, under their headings, and so is one.
    fn scores(&mut self, places: &[usize], why: &str) {
        if self.is_open(Role::Score)
            && let [only] = places
        {
            self.fix(Role::Check, &self.name(*only), "It is the heading of the scores.");
        }
        self.give(Role::Score, places, why);
    }

    pub(super) fn runs(&mut self) {
        if !self.has(Role::Verdict)
            && let Some((prompt, answer, metrics)) = ragas_metrics(self.table)
        {
            const WHY: &str = "So Ragas writes its results.";
            // Rows that share a case are one run, so a prompt that comes twice cannot name its row.
            if self.tell_rows_apart(&[&[prompt][..], &self.columns(Role::System)].concat()) {
                self.give(Role::Case, &[prompt], WHY);
            }
            self.give(Role::Answer, answer.as_slice(), WHY);
            self.scores(&metrics, WHY);
        }
        let mut in_words = self.guessed(Role::Score);
        in_words.retain(|&place| is_verdict(&self.clues[place]));
        self.give(Role::Verdict, &in_words, "Its values are passes and failures.");
        let verdicts = self.free(|column| is_verdict(column) || is_partly_verdicts(column));
        self.give(Role::Verdict, &verdicts, "Its values are passes and failures.");
        self.give(Role::Expected, routes(&self.clues).as_slice(), "Its heading names the skill that should be called.");
        if let Some(&expected) = self.columns(Role::Expected).first() {
            let plans = self.free(|column| column.is_text() && column.shares_values_with(&self.clues[expected]));
            let plans = self.preferring(plans, |column| column.says(&CHOSEN));
            self.only(Role::Plan, &plans, "Its values are those that are expected.");
        }
        if !self.has(Role::Verdict) && !self.has(Role::Plan) {
            let scores = self.free(|column| {
                (column.is_share() || (column.is_number() && column.says(&["score"])))
                    && !column.says(&["cost", "usd", "latency", "time", "temperature"])
            });
            self.scores(&scores, "Its values are scores.");
        }
        self.first(Role::By, "Its values say whether code, a model or a person judged.", |column| {
            column.names_judges()
        });
        self.first(Role::Case, "Its heading names a test.", |column| {
            column.says(&["case", "test", "task", "scenario", "testcase"])
                && !column.is_verdict()
                && !column.says(&["type", "category"])
        });
        self.first(Role::Trial, "Its heading names a repeat.", |column| {
            column.says(&["attempt", "epoch", "repeat", "try", "run"]) && !column.is_time()
        });
        self.first(Role::At, "It holds the file's dates.", |column| column.is_time());
        let beside = self.columns_of(&[Role::System, Role::Trial, Role::At, Role::Check, Role::Expected]);
        let mut names =
            self.free(|column| column.says(&["id", "name", "question", "prompt", "input", "query", "utterance"]));
        names.retain(|&place| self.tell_rows_apart(&[&[place][..], &beside].concat()));
        self.give(Role::Case, &names[..names.len().min(1)], "Its heading names the row.");
        self.first(Role::Cost, "Its heading names a cost.", |column| {
            column.is_number() && column.says(&["cost", "usd"])
        });
        self.first(Role::LatencyMs, "Its heading names milliseconds.", |column| {
            column.is_number() && column.says(&["ms"])
        });
    }
}
