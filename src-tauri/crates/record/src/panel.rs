use serde::{Deserialize, Serialize};
use specta::Type;

use crate::plot::Plot;
use crate::{Figure, Group, named_enum};

named_enum! {
    /// The dashboards.
    View {
        Calibration = "calibration",
        Direction = "direction",
        Edge = "edge",
        Returns = "returns",
        Ranges = "ranges",
        Routing = "routing",
        Compare = "compare",
    }
}

named_enum! {
    ComparedOn {
        Direction = "direction",
        Calibration = "calibration",
        Ranges = "ranges",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Versus {
    pub baseline: String,
    pub candidate: String,
    /// By default, the first that both systems answer in.
    pub on: Option<ComparedOn>,
}

/// One system within one dataset: the widest thing that a figure covers.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
pub struct SystemId {
    pub dataset: String,
    pub system: String,
}

/// Everything that a view says about one system.
#[derive(Debug, Clone, Serialize)]
pub struct Panel {
    #[serde(flatten)]
    pub id: SystemId,
    /// The answer, in one sentence or two.
    pub headline: String,
    pub detail: String,
    /// The dimension that its over-time chart or heat map runs along.
    pub along: Option<String>,
    /// In a comparison: what was compared.
    pub versus: Option<Versus>,
    /// The overall figures. The first carries the view's finding.
    #[serde(skip)]
    pub figures: Vec<Figure>,
    /// The slices that were asked for.
    #[serde(skip)]
    pub slices: Option<FigureTable>,
    /// The view's own tables: bins, periods or skills.
    pub tables: Vec<FigureTable>,
    pub plots: Vec<Plot>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct FigureTable {
    /// "slices", "bins", "bands", "periods" or "skills".
    pub id: String,
    pub title: String,
    /// The heading of the labels' column.
    pub heading: String,
    /// Every row has the same metrics in the same order.
    pub rows: Vec<Slice>,
    pub note: Option<String>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct Slice {
    pub label: String,
    pub group: Group,
    pub figures: Vec<Figure>,
    /// For a skill: what the plans that lacked it held instead, commonest first. Each is labelled with that skill.
    pub stand_ins: Vec<Figure>,
}
