//! What a person declares of a system's rows after they were recorded: their class, and what its model could have known.

use std::fmt;
use std::str::FromStr;

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Audience, EvidenceClass, Expected, Name, plain_day};

/// The last day that a model could have learned about in training.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, JsonSchema)]
#[schemars(with = "String")]
pub enum KnowledgeCutoff {
    /// Nothing in the system was trained on any of the record's outcomes.
    None,
    Day(NaiveDate),
}

impl fmt::Display for KnowledgeCutoff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("none"),
            Self::Day(day) => day.fmt(f),
        }
    }
}

impl FromStr for KnowledgeCutoff {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        if text.eq_ignore_ascii_case("none") {
            return Ok(Self::None);
        }
        plain_day(text).map(Self::Day).ok_or(Expected::new("a day as YYYY-MM-DD, or none"))
    }
}

crate::as_text!(KnowledgeCutoff);

/// It holds for the rows of one system, in one dataset and audience, that stated the field before it, and for earlier
/// rows that never did. They apply in order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Declaration {
    pub audience: Audience,
    pub dataset: Name,
    pub system: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Reclassing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub knowledge_cutoff: Option<KnowledgeCutoff>,
    /// The other systems of its dataset are held against it, whenever their rows were recorded.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reference: bool,
}

/// The rows of one class become of another.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reclassing {
    pub from: EvidenceClass,
    pub to: EvidenceClass,
}

impl Declaration {
    /// "its unstated rows are replay evidence and its knowledge cutoff is none"
    pub fn in_words(&self) -> String {
        let mut parts = Vec::new();
        if let Some(Reclassing { from, to }) = self.evidence {
            parts.push(format!("its {from} rows are {to} evidence"));
        }
        if let Some(cutoff) = self.knowledge_cutoff {
            parts.push(format!("its knowledge cutoff is {cutoff}"));
        }
        if self.reference {
            parts.push("it is the reference".to_owned());
        }
        crate::words::listed(&parts).unwrap_or_default()
    }
}
