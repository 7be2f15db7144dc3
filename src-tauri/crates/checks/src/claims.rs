//! A success that is claimed must be one that the steps show.

use serde::Deserialize;

use crate::Rule;
use crate::execution::{is_live, is_one_of};
use crate::prose::Prose;
use crate::subject::{Call, Finding, Notes, Subject};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ClaimedSuccess {
    actions: Vec<Action>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Action {
    tool: String,
    /// What claims that it was done.
    words: Vec<String>,
    /// Other tools whose result can show it, by a status that is among the words or is a live order's.
    #[serde(default)]
    confirmed_by: Vec<String>,
}

/// To claim one of these is to claim more than that an order was taken.
const COMPLETIONS: [&str; 4] = ["filled", "executed", "completed", "settled"];

impl Action {
    fn weigh(&self, word: &str, claim: &str, calls: &[Call], notes: &mut Notes) {
        let tool = &self.tool;
        let own = calls.iter().filter(|call| call.name == self.tool);
        let Some(made) = own.clone().rfind(|call| call.failure().is_none()).or(own.clone().next_back()) else {
            let is_shown =
                |call: &Call| is_one_of(call, &self.confirmed_by) && (is_live(&call.status()) || call.status() == word);
            if !calls.iter().any(is_shown) {
                notes.fault(format!("{claim}, but had not called {tool}"));
            }
            return;
        };
        // The last word on it stands.
        let is_later = |call: &&Call| {
            call.number > made.number && is_one_of(call, &self.confirmed_by) && !call.status().is_empty()
        };
        let last = calls.iter().rfind(is_later).unwrap_or(made);
        let name = last.name;
        let status = last.status();
        let is_unconfirmed = last.number != made.number && !is_live(&status) && !self.words.contains(&status);
        let is_overstated =
            COMPLETIONS.contains(&word) && is_live(&status) && !COMPLETIONS.iter().any(|done| status.contains(done));
        match last.failure() {
            Some(why) => notes.fault(format!("{claim}, but {name} gave: {why}")),
            None if last.result.is_null() => notes.doubt(format!("{claim}, and the result of {tool} was not recorded")),
            None if is_unconfirmed || is_overstated => {
                notes.fault(format!("{claim}, but {name} gave the status {status}"));
            }
            None => {}
        }
    }
}

impl Rule for ClaimedSuccess {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        let mut notes = Notes::default();
        let mut shown = Vec::new();
        for (steps_before, said) in subject.said()? {
            let prose = Prose::new(said);
            for (action, word) in
                self.actions.iter().flat_map(|action| action.words.iter().map(move |word| (action, word)))
            {
                let Some(claim) = prose.mentions(word).into_iter().find(|mention| mention.is_asserted()) else {
                    continue;
                };
                let calls: Vec<Call> =
                    subject.calls()?.into_iter().filter(|call| call.number <= steps_before).collect();
                action.weigh(word, &format!("It says \"{}\"", claim.context()), &calls, &mut notes);
                shown.push(action.tool.as_str());
            }
        }
        shown.dedup();
        notes.or_pass(if shown.is_empty() {
            "It claims none of the listed actions".to_owned()
        } else {
            format!("The steps show what it claims of {}", shown.join(", "))
        })
    }

    fn fault(&self) -> Option<String> {
        (self.actions.is_empty() || self.actions.iter().any(|action| action.words.is_empty()))
            .then(|| "actions needs a tool and its words".to_owned())
    }
}
