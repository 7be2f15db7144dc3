//! The reasoning that a trade must state before it has a ticket.

use backsight_record::words::{counted, to_u32};
use serde::Deserialize;
use serde_json::Value;

use super::{calls_for, number, output, theses, tickets};
use crate::Rule;
use crate::subject::{Finding, Notes, Subject, either, items, leaves, text, word};

const PLACEHOLDERS: [&str; 11] =
    ["n/a", "na", "none", "nothing", "not applicable", "tbd", "todo", "null", "unknown", "no", "false"];
const DIRECTIONS: [&str; 6] = ["bullish", "bearish", "neutral", "long_volatility", "short_volatility", "skew"];

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Thesis {
    min_ideas: usize,
    max_ideas: usize,
    /// Weakest first.
    levels: Vec<String>,
    /// The most that an idea against the desk's read may have.
    dissent_level: String,
    bullish_from: f64,
    bearish_to: f64,
    /// The tool whose result has the desk's read as its `score`.
    read_tool: String,
    /// The desk's read, for a run that did not record one.
    read: Option<f64>,
    /// Unless it is false, an answer with no thesis fails. One with a ticket always needs it.
    wanted: bool,
}

impl Default for Thesis {
    fn default() -> Self {
        Self {
            min_ideas: 1,
            max_ideas: 3,
            levels: ["tentative", "moderate", "strong", "high"].map(str::to_owned).into(),
            dissent_level: "tentative".to_owned(),
            bullish_from: 58.0,
            bearish_to: 42.0,
            read_tool: "desk_read".to_owned(),
            read: None,
            wanted: true,
        }
    }
}

/// Whether a field says something, and is no placeholder.
pub(super) fn is_stated(value: &Value) -> bool {
    leaves(value).iter().any(|said| {
        said.contains(char::is_alphanumeric)
            && !PLACEHOLDERS.contains(&said.to_lowercase().trim_end_matches(['.', '!']))
    })
}

pub(super) fn is_no_trade(thesis: &Value) -> bool {
    thesis["no_trade"] == true || (thesis["no_trade"].is_string() && is_stated(&thesis["no_trade"]))
}

impl Thesis {
    fn rank(&self, level: &str) -> Option<usize> {
        self.levels.iter().position(|known| word(&known.as_str().into()) == word(&level.into()))
    }

    fn idea(&self, idea: &Value, name: &str, read: Option<f64>, notes: &mut Notes) {
        let parts: [(&[&str], &str); 3] = [
            (&["claim"], "claim"),
            (&["drivers"], "drivers"),
            (&["wrong_if", "invalidation"], "condition that would prove it wrong"),
        ];
        for (keys, part) in parts {
            if !is_stated(either(idea, keys)) {
                notes.fault(format!("{name} has no {part}"));
            }
        }
        let conviction = text(&idea["conviction"]).unwrap_or_default();
        let direction = word(&idea["direction"]);
        let rank = self.rank(&conviction);
        if rank.is_none() {
            notes.fault(format!(
                "{name} has the conviction \"{conviction}\", which is not one of {}",
                self.levels.join(", ")
            ));
        }
        if !DIRECTIONS.contains(&direction.as_str()) {
            return notes.fault(format!("{name} has no direction among {}", DIRECTIONS.join(", ")));
        }
        // A view on volatility or skew takes no side.
        if !DIRECTIONS[..3].contains(&direction.as_str()) {
            return;
        }
        let Some(read) = read else { return notes.doubt("The desk's read was not recorded") };
        let leaning = if read >= self.bullish_from {
            "bullish"
        } else if read <= self.bearish_to {
            "bearish"
        } else {
            return;
        };
        if direction == leaning {
            return;
        }
        let dissent = format!("{name} is {direction} against a {leaning} read of {read}");
        if !is_stated(&idea["evidence"]) {
            notes.fault(format!("{dissent}, and names no evidence"));
        }
        if rank > self.rank(&self.dissent_level) {
            notes.fault(format!("{dissent}, so it can be at most {}, and is {conviction}", self.dissent_level));
        }
    }
}

impl Rule for Thesis {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        let output = output(subject)?;
        let mut notes = Notes::default();
        let mut count = 0;
        let theses = theses(&output);
        if theses.is_empty() && tickets(&output).is_empty() && (!self.wanted || subject.abstained()) {
            return Err(Finding::not_applicable("No thesis was asked for or given"));
        }
        if theses.is_empty() {
            notes.fault("There is no thesis");
        }
        for thesis in theses {
            let ideas = items(&thesis["ideas"]);
            // The thesis's own account of the read is not trusted.
            let recorded = calls_for(subject, &self.read_tool, &thesis["symbol"]).pop();
            let read = recorded.and_then(|read| number(&read.result["score"]).or(number(&read.result))).or(self.read);
            let may_be_empty = ideas.is_empty() && is_no_trade(thesis);
            if !(self.min_ideas..=self.max_ideas).contains(&ideas.len()) && !may_be_empty {
                notes.fault(format!(
                    "The thesis has {}, and must have {} to {}",
                    counted(to_u32(ideas.len()), "idea"),
                    self.min_ideas,
                    self.max_ideas
                ));
            }
            ideas.iter().zip(1..).for_each(|(idea, place)| self.idea(idea, &format!("Idea {place}"), read, &mut notes));
            count += to_u32(ideas.len());
        }
        notes.or_pass(if count == 0 {
            "\"No trade\" is a valid thesis".to_owned()
        } else {
            format!("{} complete, and consistent with the desk's read", counted(count, "idea"))
        })
    }

    fn fault(&self) -> Option<String> {
        if self.rank(&self.dissent_level).is_none() {
            Some(format!("dissent_level \"{}\" is not among the levels", self.dissent_level))
        } else if self.bearish_to >= self.bullish_from {
            Some("bearish_to must be below bullish_from".to_owned())
        } else if self.min_ideas > self.max_ideas {
            Some("min_ideas is above max_ideas".to_owned())
        } else {
            None
        }
    }
}
