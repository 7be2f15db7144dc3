//! How far a check is trusted, as a decision against a criterion.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Authored, Fulfilment, Refusal, check_name, check_text, insist};
use crate::{Audience, Maturity, Name};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(default, deny_unknown_fields)]
pub struct Ruling {
    pub dataset: String,
    pub check: String,
    /// With none it stays as it is, and only the criterion is recorded.
    pub to: Option<Maturity>,
    pub reason: String,
    /// The criterion: at least so many runs judged, days and models, and at most so many false positives.
    pub runs: Option<u32>,
    pub days: Option<u32>,
    pub models: Option<u32>,
    pub false_positives: Option<u32>,
}

impl Default for Ruling {
    fn default() -> Self {
        Self {
            dataset: "default".to_owned(),
            check: String::new(),
            to: None,
            reason: String::new(),
            runs: None,
            days: None,
            models: None,
            false_positives: None,
        }
    }
}

impl Authored for Ruling {
    const NOUN: &str = "maturity";
    const REQUIRED: &[&str] = &["check", "reason"];

    fn id(&self) -> &str {
        &self.check
    }

    fn check(&self) -> Result<(), Refusal> {
        check_name("dataset", &self.dataset)?;
        check_name("check", &self.check)?;
        check_text("reason", &self.reason)?;
        let asks =
            [self.runs, self.days, self.models].iter().any(|least| *least > Some(0)) || self.false_positives.is_some();
        let may_demote = self.to > Some(Maturity::Gate);
        insist(
            asks || may_demote,
            "runs",
            "or days, models or false_positives is needed: the criterion must be one that can fail",
        )
    }
}

/// One part of a criterion, against the record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
pub struct CriterionPart {
    /// "At least 100 runs"
    pub name: String,
    pub state: Fulfilment,
    /// "120 runs judged"
    pub found: String,
}

/// A ruling, with how its criterion stood when it was made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ruled {
    pub ruling: Ruling,
    pub from: Maturity,
    pub criterion: Vec<CriterionPart>,
}

impl Ruled {
    /// "Promoted from diagnostic to gate. The criterion was met."
    pub fn briefly(&self) -> String {
        let from = self.from;
        let step = match self.ruling.to.filter(|&to| to != from) {
            Some(to) if to < from => format!("Promoted from {from} to {to}"),
            Some(to) => return format!("Demoted from {from} to {to}."),
            None => format!("Kept as {from}"),
        };
        let is_met = self.criterion.iter().all(|part| part.state == Fulfilment::Met);
        format!("{step}. The criterion was {}.", if is_met { "met" } else { "not met" })
    }
}

/// What a ruling changed, in each audience whose runs it governs. The last holds, over the contract.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Matured {
    pub audience: Audience,
    pub dataset: Name,
    pub check: Name,
    pub maturity: Maturity,
}
