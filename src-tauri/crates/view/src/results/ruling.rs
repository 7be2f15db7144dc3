//! A check's maturity and its rulings.

use backsight_record::{Authorship, CriterionPart, Maturity, Ruling};
use serde::Serialize;
use specta::Type;

#[derive(Debug, Clone, Serialize, Type)]
pub struct RulingLine {
    pub ruling: Ruling,
    pub authorship: Authorship,
    /// "Promoted from diagnostic to gate. The criterion was met."
    pub text: String,
    /// As it stood then.
    pub criterion: Vec<CriterionPart>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct CheckMaturity {
    pub dataset: String,
    pub check: String,
    pub maturity: Maturity,
    /// What it has been through: "120 runs on 4 days and 2 models. Of 6 failures, …"
    pub record: String,
    /// The last ruling's criterion, as it stands now.
    pub criterion: Vec<CriterionPart>,
    /// Oldest first.
    pub rulings: Vec<RulingLine>,
}
