//! What a chart shows, before any drawing. Every mark carries its figure.

use backsight_record::{Result, named_enum};
use serde::Serialize;

use crate::Figure;

/// x, with the lower and the upper edge there.
pub type Band = Vec<(f64, f64, f64)>;

named_enum! {
    /// Unique within a panel.
    ChartId {
        Bands = "bands",
        Binned = "binned",
        Cost = "cost",
        Coverage = "coverage",
        Fifths = "fifths",
        Floor = "floor",
        HeatMap = "heat_map",
        Intervals = "intervals",
        Lead = "lead",
        Nominal = "nominal",
        Outcomes = "outcomes",
        Periods = "periods",
        Pnl = "pnl",
        Quantiles = "quantiles",
        Reliability = "reliability",
        Rolling = "rolling",
        Scatter = "scatter",
        Sequence = "sequence",
        Systems = "systems",
        Timeline = "timeline",
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Plot {
    /// Unique within a panel.
    pub id: ChartId,
    pub title: String,
    /// How to read it, and anything that it leaves out.
    pub note: String,
    #[serde(flatten)]
    pub shape: Shape,
}

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "shape", rename_all = "snake_case")]
pub enum Shape {
    Reliability(Reliability),
    Binned(Binned),
    Intervals(Intervals),
    Timeline(Intervals),
    HeatMap(HeatMap),
    Lines(Lines),
    Overlay(Overlay),
    Scatter(Scatter),
}

/// Several reliability curves on one square, each labelled at its end.
#[derive(Debug, Clone, Serialize)]
pub struct Overlay {
    pub axes: Axes,
    pub curves: Vec<Curve>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Curve {
    pub name: String,
    pub bins: Vec<Stretch>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Scatter {
    pub axes: Axes,
    pub y_units: Units,
    /// The two axes are one scale, and the line where they are equal has this name.
    pub diagonal: Option<&'static str>,
    /// Rows, or an even sample of them.
    #[serde(skip)]
    pub cloud: Vec<(f64, f64)>,
    /// The figure of all the rows that the cloud is of.
    #[serde(skip)]
    pub of_cloud: Option<Box<Figure>>,
    /// Each is at its figure's value.
    pub spots: Vec<Spot>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Axes {
    pub x: &'static str,
    pub y: &'static str,
}

/// The forecasts from `low` to `high`, and how often what they spoke of happened.
#[derive(Debug, Clone, Serialize)]
pub struct Stretch {
    pub label: String,
    pub low: f64,
    pub high: f64,
    pub mean: f64,
    #[serde(serialize_with = "briefly")]
    pub figure: Figure,
}

#[derive(Debug, Clone, Serialize)]
pub struct Reliability {
    pub axes: Axes,
    /// The level stretches of the isotonic fit.
    pub curve: Vec<Stretch>,
    /// Where a question has several forecasts: the fit to each one's last, which the band is for.
    pub last_curve: Vec<(f64, f64)>,
    pub band: Band,
    pub histogram: Vec<Stretch>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Binned {
    pub axes: Axes,
    pub bins: Vec<Stretch>,
}

/// Rates with their intervals, each against its baseline.
#[derive(Debug, Clone, Serialize)]
pub struct Intervals {
    pub rate_name: &'static str,
    pub baseline_name: Option<&'static str>,
    pub coin: bool,
    pub points: Vec<Point>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Point {
    pub label: String,
    /// True for the overall figure among its slices.
    pub overall: bool,
    #[serde(serialize_with = "briefly")]
    pub figure: Figure,
    /// The baseline as a figure of its own, where it has rows to open.
    #[serde(skip)]
    pub baseline: Option<Figure>,
}

#[derive(Debug, Clone, Serialize)]
pub struct HeatMap {
    pub rate_name: String,
    pub rows: Vec<String>,
    pub columns: Vec<HeatColumn>,
    pub cells: Vec<HeatCell>,
}

#[derive(Debug, Clone, Serialize)]
pub struct HeatColumn {
    pub label: String,
    /// The version that starts here.
    pub version: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct HeatCell {
    pub row: usize,
    pub column: usize,
    #[serde(serialize_with = "briefly")]
    pub figure: Figure,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Units {
    Share,
    /// A difference of shares.
    Points,
    BasisPoints,
    Plain,
}

/// Lines over days or over shares.
#[derive(Debug, Clone, Serialize)]
pub struct Lines {
    /// With none, x is in days from the start of the common era.
    pub share_axis: Option<&'static str>,
    pub units: Units,
    /// The system's, then perhaps its baseline's.
    pub lines: Vec<Line>,
    pub band: Option<(&'static str, Band)>,
    /// A dashed line: its name and its two ends' heights.
    pub reference: Option<(&'static str, f64, f64)>,
    pub spots: Vec<Spot>,
    /// Two such charts sit side by side.
    pub half: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct Line {
    pub name: String,
    pub points: Vec<(f64, f64)>,
}

/// A place on the first line that carries a figure.
#[derive(Debug, Clone, Serialize)]
pub struct Spot {
    pub x: f64,
    pub label: String,
    #[serde(serialize_with = "briefly")]
    pub figure: Figure,
}

impl Plot {
    pub fn is_half(&self) -> bool {
        matches!(
            self.shape,
            Shape::Reliability(_)
                | Shape::Binned(_)
                | Shape::Overlay(_)
                | Shape::Scatter(_)
                | Shape::Lines(Lines { half: true, .. })
        )
    }
}

/// A plot can have thousands of marks, so its JSON gives each one's numbers without the prose.
fn briefly<S: serde::Serializer>(figure: &Figure, serializer: S) -> Result<S::Ok, S::Error> {
    let Figure { metric, system, value, k, n, total, excluded, evidence_class, .. } = figure;
    serde_json::json!({
        "metric": metric, "system": system, "value": value, "k": k, "n": n, "total": total,
        "excluded": excluded, "evidence_class": evidence_class,
    })
    .serialize(serializer)
}
