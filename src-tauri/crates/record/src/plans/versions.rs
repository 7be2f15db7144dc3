//! The one order of versions that every view, failure and gate follows.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A person's word on which version came before which. These systems swap places until they are in this order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct VersionOrder {
    /// Oldest first.
    pub systems: Vec<String>,
}
