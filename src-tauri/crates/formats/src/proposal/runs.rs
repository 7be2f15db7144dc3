//! Roles for a table of runs.

use super::clues::Clues;
use super::proposer::Proposer;
use crate::Role;

pub(super) fn is_verdict(column: &Clues) -> bool {
    column.is_verdict() && (!column.is_outcome() || column.says(&["pass", "passed", "success"]))
}

impl Proposer<'_> {
    pub(super) fn runs(&mut self) {
        self.first(Role::Verdict, "Its values are passes and failures.", is_verdict);
        self.first(Role::By, "Its values say whether code, a model or a person judged.", |column| {
            column.names_judges()
        });
        self.first(Role::Case, "Its heading names a test.", |column| {
            column.says(&["case", "test", "task", "scenario", "testcase"]) && !column.is_verdict()
        });
        self.first(Role::Case, "Its heading names the row.", |column| {
            column.says(&["id", "name", "question", "prompt"])
        });
        self.first(Role::Trial, "Its heading names a repeat.", |column| {
            column.says(&["attempt", "epoch", "repeat", "try", "run"]) && !column.is_time()
        });
        self.first(Role::At, "It holds the file's dates.", |column| column.is_time());
        self.first(Role::Cost, "Its heading names a cost.", |column| {
            column.is_number() && column.says(&["cost", "usd"])
        });
        self.first(Role::LatencyMs, "Its heading names milliseconds.", |column| {
            column.is_number() && column.says(&["ms"])
        });
    }
}
