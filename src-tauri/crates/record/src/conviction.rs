use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Changes, Name, Probability, Revisable};

/// What a named conviction level means as a confidence. Forecasts keep the name, so it means the same in all of them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Level {
    /// In lower case.
    pub name: Name,
    pub confidence: Option<Probability>,
}

impl Revisable for Level {
    type Key = Name;

    fn key(&self) -> Name {
        self.name.clone()
    }

    fn blank(&self) -> Self {
        Self { name: self.key(), confidence: None }
    }

    fn absorb(&mut self, later: &Self) -> Changes {
        let mut changes = Changes::default();
        changes.field("confidence", &mut self.confidence, &later.confidence);
        changes
    }
}
