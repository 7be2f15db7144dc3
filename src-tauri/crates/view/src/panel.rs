use backsight_record::{Finite, Metric, named_enum};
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
        Estimates = "estimates",
        Ranges = "ranges",
        Ranking = "ranking",
        Routing = "routing",
        Runs = "runs",
        Reported = "reported",
        Leaderboard = "leaderboard",
        Compare = "compare",
    }
}

impl View {
    /// For `--help`.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Calibration => "Whether what it gave a chance of 70% happened 70% of the time",
            Self::Direction => "How often its calls were right",
            Self::Edge => "Accuracy that holds however often you look, and where it comes from",
            Self::Returns => "P&L, Sharpe ratio and drawdown, against buy-and-hold",
            Self::Estimates => "Numbers: how far off they were, against the reference or the last value",
            Self::Ranges => "Ranges and quantiles",
            Self::Ranking => "A daily score across names: rank correlation, and the top fifth less the bottom",
            Self::Routing => "Whether it called the skills that it should have",
            Self::Runs => "Trials of cases: passes, the floor, coverage of the contract, cost and latency",
            Self::Reported => "Figures that were published without their rows",
            Self::Leaderboard => "Every system, on the questions or cases that they share",
            Self::Compare => "Two systems, on the questions or cases that they share",
        }
    }
}

named_enum! {
    ComparedOn {
        Direction = "direction",
        Calibration = "calibration",
        Outcomes = "outcomes",
        Ranges = "ranges",
        Estimates = "estimates",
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
    Confusion,
    Corrected,
    Falls,
    Kinds,
    Leads,
    Levels,
    NeutralBands,
    Outcomes,
    Periods,
    Profiles,
    Recalibration,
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
    /// Where its chances have a fault that a slope and a shift would mend.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recalibration: Option<Recalibration>,
    /// Of a leaderboard: one for each row of its table, best first.
    #[serde(skip)]
    pub leaders: Vec<Leader>,
}

/// A forecast p is read as the chance whose log odds are `intercept` + `slope` × those of p.
#[derive(Debug, Clone, Serialize)]
pub struct Recalibration {
    pub intercept: f64,
    pub slope: f64,
    /// Each whole percent, and what to read it as.
    #[serde(skip)]
    pub table: Vec<(f64, f64)>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct Leader {
    pub dataset: String,
    pub system: String,
    /// What the systems are ranked on.
    pub on: ComparedOn,
    /// From 1. Null where it shares too little with the others, and its figure is on its own rows.
    pub rank: Option<u32>,
    /// It cannot be told from the best.
    pub among_best: bool,
    pub value: Option<Finite>,
    /// The questions or cases that it is scored on, of those that any system is.
    pub answered: u32,
    pub asked: u32,
    /// It is what the others are held against.
    pub is_reference: bool,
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
            recalibration: None,
            leaders: Vec::new(),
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
        // A reported panel leads with its latest run, and a leaderboard with its best. Those are among the slices too.
        let repeats = self.id.reported || !self.leaders.is_empty();
        self.figures.iter().chain(sliced.filter(move |figure| !repeats || !self.figures.contains(figure)))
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
