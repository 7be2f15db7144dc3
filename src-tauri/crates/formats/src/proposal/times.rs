//! Which column holds which of a forecast's times.

use backsight_record::Doubt;

use super::clues::Clues;
use super::proposer::Proposer;
use crate::Role;

const DUE: [&str; 13] = [
    "ds",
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
    "election",
];
const MADE: [&str; 9] =
    ["made", "forecast", "predicted", "prediction", "issued", "saved", "asof", "submitted", "freeze"];
/// These may date the forecast, or anything else on its row.
const RECORDED: [&str; 3] = ["created", "timestamp", "logged"];
/// With one of these, a time is the question's own.
const OF_THE_QUESTION: [&str; 7] = ["question", "market", "post", "open", "opened", "published", "start"];

impl Proposer<'_> {
    fn time(&mut self, role: Role, test: impl Fn(&Clues) -> bool) {
        let places = self.free(|column| column.is_time() && test(column));
        let places = self.preferring(places, |column| column.says(&["scheduled"]) || column.says_only(&["date"]));
        self.only(role, &places, "Its heading says which time it is.");
    }

    pub(super) fn times(&mut self) {
        // Where a column says whether a question is resolved, this date is not known beforehand.
        let may_be_open = self.has(Role::Settled);
        self.time(Role::KnownAt, |column| {
            column.says(&["known", "resolved", "settled"]) || (may_be_open && column.says(&["resolution"]))
        });
        self.time(Role::ClosesAt, |column| {
            column.says(&["close", "closes", "closing", "deadline", "cutoff"])
                || (column.says(&["due"]) && column.says(&["forecast", "submission"]))
        });
        self.time(Role::DueAt, |column| column.says(&DUE) && !column.says(&["created"]));
        self.time(Role::MadeAt, |column| column.says(&MADE) && !column.says(&DUE));
        let is_recorded =
            |column: &Clues| column.says(&RECORDED) && !column.says(&OF_THE_QUESTION) && !column.says(&DUE);
        // A forecast that was changed dates from then, unless only its row was.
        let has_record = !self.free(|column| column.is_time() && is_recorded(column)).is_empty();
        self.time(Role::MadeAt, |column| {
            is_recorded(column) || (has_record && column.says(&["updated", "modified", "edited"]))
        });
        // A call with no outcome beside it waits for prices, which need to know when it was made.
        let awaits_threshold = self.questions.iter().any(|question| matches!(question.doubt, Doubt::Amount { .. }));
        let is_scored = self.has_any(&[Role::Outcome, Role::OutcomeFlag, Role::OutcomeLabel, Role::Change])
            || (self.has(Role::Estimate) && self.has(Role::Observed));
        let is_of_several = self.has_any(&[Role::Chance, Role::Odds]);
        let role = if is_scored || is_of_several || awaits_threshold { Role::DueAt } else { Role::MadeAt };
        self.time(role, |column| {
            column.says(&["date", "day", "time", "datetime"])
                && !column.says(&OF_THE_QUESTION)
                && !column.says(&RECORDED)
                && !column.says(&["close", "updated"])
        });
    }
}
