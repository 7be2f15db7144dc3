//! A person's word that a fall need not hold a release.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Metric;

/// It covers a fall of that metric and group that had begun by `through`. One that begins later is another fall.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AcceptedFall {
    pub dataset: String,
    pub system: String,
    pub metric: Metric,
    pub group: BTreeMap<String, String>,
    pub since: NaiveDate,
    /// The last day that had a result when it was accepted.
    pub through: NaiveDate,
    pub reason: String,
}
