//! One metric, by one dimension down and another across.

use backsight_record::{Metric, MetricSource};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Figure, SystemId};

/// What is not chosen gets a default that fits the rows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct GridRequest {
    pub metric: Option<Metric>,
    pub rows: Option<String>,
    pub columns: Option<String>,
    /// With `system` down or across, only its dataset matters.
    pub focus: Option<SystemId>,
}

#[derive(Debug, Clone, Default, Serialize, Type)]
pub struct Grid {
    /// With its defaults filled in.
    pub request: GridRequest,
    /// The rows that its metric is made from.
    pub source: Option<MetricSource>,
    /// Those that the store has rows for.
    pub metrics: Vec<Metric>,
    /// Those that have this metric's kind of answer under the filter.
    pub systems: Vec<SystemId>,
    pub headline: String,
    pub detail: String,
    pub rows: Vec<String>,
    /// With nothing across, there is one, and it is blank.
    pub columns: Vec<String>,
    /// Only where there are rows.
    pub cells: Vec<GridCell>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct GridCell {
    pub row: u32,
    pub column: u32,
    pub figure: Figure,
}
