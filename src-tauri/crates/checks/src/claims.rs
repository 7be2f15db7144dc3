//! A success that is claimed must be one that the steps show.

use serde::Deserialize;

use crate::Rule;
use crate::prose::Prose;
use crate::subject::{Finding, Notes, Subject};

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

impl Rule for ClaimedSuccess {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        let (mut notes, mut shown) = (Notes::default(), Vec::new());
        for (steps_before, said) in subject.said()? {
            let prose = Prose::new(said);
            for action in &self.actions {
                let Some(claim) = prose.mentions_any(&action.words).into_iter().find(|mention| mention.is_asserted())
                else {
                    continue;
                };
                let (tool, claim) = (&action.tool, claim.context);
                let calls: Vec<_> = subject.calls()?.into_iter().filter(|call| call.number <= steps_before).collect();
                let confirms = |status: String| action.words.contains(&status) || crate::execution::is_live(&status);
                let is_confirmed = calls
                    .iter()
                    .any(|call| action.confirmed_by.iter().any(|other| other == call.name) && confirms(call.status()));
                let own: Vec<_> = calls.iter().filter(|call| call.name == tool).collect();
                match own.last() {
                    _ if is_confirmed || own.iter().any(|call| call.failure().is_none() && !call.result.is_null()) => {
                        shown.push(tool.as_str())
                    }
                    None => notes.fault(format!("It says \"{claim}\", but had not called {tool}")),
                    Some(call) => match call.failure() {
                        Some(why) => notes.fault(format!("It says \"{claim}\", but {tool} did not succeed: {why}")),
                        None => notes.doubt(format!("It says \"{claim}\", and the result of {tool} was not recorded")),
                    },
                }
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
