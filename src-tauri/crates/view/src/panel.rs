use backsight_record::{Metric, named_enum};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::plot::{Plot, Point};
use crate::{CaseLine, ContractCoverage, Figure, Group};

named_enum! {
    /// The dashboards.
    View {
        Calibration = "calibration",
        Direction = "direction",
        Edge = "edge",
        Returns = "returns",
        Ranges = "ranges",
        Routing = "routing",
        Runs = "runs",
        Reported = "reported",
        Compare = "compare",
    }
}

named_enum! {
    ComparedOn {
        Direction = "direction",
        Calibration = "calibration",
        Ranges = "ranges",
        Runs = "runs",
        Routing = "routing",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Versus {
    pub baseline: String,
    pub candidate: String,
    /// By default, the first that both systems answer in.
    pub on: Option<ComparedOn>,
}

/// Unique within a panel.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TableId {
    Abstentions,
    Bands,
    Bins,
    Checks,
    Falls,
    Kinds,
    Leads,
    Levels,
    NeutralBands,
    Profiles,
    Scores,
    Skills,
    /// The groups that were asked for.
    Slices,
    /// A breakdown that a publisher chose, such as "by regime".
    #[serde(untagged)]
    Published(String),
}

/// One system within one dataset: the widest thing that a figure covers.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
pub struct SystemId {
    pub dataset: String,
    pub system: String,
    /// Its reported figures, which are kept apart from its recomputed ones.
    #[serde(default)]
    pub reported: bool,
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
    /// Of runs: failures first, or in a comparison regressions first.
    pub cases: Vec<CaseLine>,
    pub coverage: Option<ContractCoverage>,
}

impl Panel {
    pub fn new(id: SystemId, figures: Vec<Figure>) -> Self {
        Self {
            id,
            headline: String::new(),
            detail: String::new(),
            along: None,
            versus: None,
            figures,
            slices: None,
            tables: Vec::new(),
            plots: Vec::new(),
            cases: Vec::new(),
            coverage: None,
        }
    }

    /// The figure that carries the view's finding.
    pub fn lead(&self) -> &Figure {
        &self.figures[0]
    }

    pub fn lead_mut(&mut self) -> &mut Figure {
        &mut self.figures[0]
    }

    /// In a comparison: the candidate's leading figure, and the baseline's.
    pub fn sides(&self) -> (&Figure, &Figure) {
        (&self.figures[0], &self.figures[1])
    }

    /// In a comparison, the candidate's comes before the baseline's.
    pub fn figures_of(&self, metric: Metric) -> impl Iterator<Item = &Figure> {
        self.figures.iter().filter(move |figure| figure.metric == metric)
    }

    /// The overall figures, then those of the slices.
    pub fn all_figures(&self) -> impl Iterator<Item = &Figure> {
        let sliced = self.slices.iter().flat_map(|table| &table.rows).flat_map(|slice| &slice.figures);
        // A reported panel leads with its latest run, which is among its slices too.
        self.figures.iter().chain(sliced.filter(|figure| !self.id.reported || !self.figures.contains(figure)))
    }
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct FigureTable {
    #[specta(type = String)]
    pub id: TableId,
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
    /// What must be read beside it, such as that it fell between versions or was invalidated.
    pub flag: Option<String>,
}

impl Slice {
    /// Its first figure, with no baseline.
    pub fn point(&self) -> Point {
        Point { label: self.label.clone(), overall: false, figure: self.lead().clone(), baseline: None }
    }

    /// The figure that carries its finding.
    pub fn lead(&self) -> &Figure {
        &self.figures[0]
    }

    /// In a comparison: the candidate's leading figure, and the baseline's.
    pub fn sides(&self) -> (&Figure, &Figure) {
        (&self.figures[0], &self.figures[1])
    }
}
