//! A number that was published without its rows.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Audience, Changes, Dims, Finite, Labels, Moment, Name, Revisable};

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct ReportedKey {
    pub audience: Audience,
    pub dataset: Name,
    pub system: Name,
    /// The publisher's name for the run, so that one published twice counts once.
    pub run: Name,
    pub metric: Name,
    /// The slice that it is for.
    #[serde(default, skip_serializing_if = "Dims::is_empty")]
    pub group: Dims,
}

/// A figure that was published without its rows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reported {
    #[serde(flatten)]
    pub key: ReportedKey,
    pub value: Option<Finite>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub n: Option<u32>,
    /// The publisher's own interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub low: Option<Finite>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high: Option<Finite>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Moment>,
    /// What the publisher said of it. A run published again may say more.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Name>,
    #[serde(flatten)]
    pub labels: Labels,
}

impl Revisable for Reported {
    type Key = ReportedKey;

    fn key(&self) -> ReportedKey {
        self.key.clone()
    }

    fn blank(&self) -> Self {
        Self { key: self.key(), ..Self::default() }
    }

    fn absorb(&mut self, later: &Self) -> Changes {
        let mut changes = Changes::default();
        changes.field("value", &mut self.value, &later.value);
        changes.field("n", &mut self.n, &later.n);
        changes.field("low", &mut self.low, &later.low);
        changes.field("high", &mut self.high, &later.high);
        changes.field("at", &mut self.at, &later.at);
        for note in &later.notes {
            if let Err(place) = self.notes.binary_search(note) {
                changes.note("note", None, note);
                self.notes.insert(place, note.clone());
            }
        }
        self.labels.absorb(&later.labels, &mut changes);
        changes
    }
}
