//! Explore's table. Its cells are made by the view that the metric belongs to, and are tested as that view tests its slices.

use backsight_record::words::{count, counted, to_u32};
use backsight_record::{ColumnType, Error, Metric, MetricSource, Progress, Result};
use backsight_tables::{Graded, Table, group_order};
use backsight_view::{Figure, Filter, Finding, Grid, GridCell, GridRequest, View, system_in_words};

use crate::dashboard::{Dashboard, focused, prepared_systems};
use crate::figures::Sample;
use crate::{Analysis, calibration, direction, estimates, ranges, ranking, returns, routing, runs};

/// A person can read no more, and the window gets each one whole.
const MOST_CELLS: usize = 1_000;
/// The default dimension has no more values than this.
const FITTING_ROWS: usize = 12;

const METRICS: [(View, &[Metric]); 8] = [
    (View::Direction, &[Metric::Accuracy, Metric::Coverage]),
    (
        View::Calibration,
        &[
            Metric::Brier,
            Metric::BrierSkill,
            Metric::LogLoss,
            Metric::Auc,
            Metric::CalibrationSlope,
            Metric::CalibrationBias,
            Metric::MulticlassBrier,
            Metric::Rps,
        ],
    ),
    (View::Estimates, &[Metric::Mae, Metric::Rmse, Metric::Bias]),
    (View::Ranges, &[Metric::Wis, Metric::RangeCoverage]),
    (View::Ranking, &[Metric::RankIc, Metric::QuantileSpread]),
    (View::Returns, &[Metric::MeanReturn, Metric::Sharpe]),
    (
        View::Runs,
        &[Metric::RunPassRate, Metric::CasePassRate, Metric::MeanScore, Metric::MeanCost, Metric::MedianLatencyMs],
    ),
    (View::Routing, &[Metric::PlanInclusion, Metric::Top1, Metric::Top3]),
];

/// The first dimension with a readable number of values, else a period that fits, else the system.
fn usual_rows<R: Graded>(system: &Sample<R>, across: Option<&str>) -> Result<String> {
    let frame = &system.table.frame;
    let dimensions = frame.dimensions(&system.ids)?;
    let is_readable = |name: &str| {
        let own = dimensions.iter().find(|dimension| dimension.name == name && Some(name) != across);
        own.is_some_and(|own| own.kind != ColumnType::Time && (2..=FITTING_ROWS).contains(&(own.distinct as usize)))
    };
    let of_files = frame.listed.iter().filter_map(|column| column.strip_prefix(backsight_tables::FILE_PREFIX));
    let names = ["regime", "behaviour", "skill"].into_iter().chain(of_files).chain(["subject"]);
    let found = names.chain(frame.fitting_period(&system.ids, FITTING_ROWS)?).find(|name| is_readable(name));
    Ok(found.unwrap_or(if across == Some("system") { "dataset" } else { "system" }).to_owned())
}

fn labels(figures: &[Figure], dimension: &str, in_order_found: bool) -> Vec<String> {
    let mut labels: Vec<String> = Vec::new();
    for label in figures.iter().map(|figure| label_of(figure, dimension)) {
        if !labels.contains(&label) {
            labels.push(label);
        }
    }
    if !in_order_found {
        labels.sort_by(|a, b| group_order(a, b));
    }
    labels
}

fn label_of(figure: &Figure, dimension: &str) -> String {
    if dimension == "system" { figure.system.clone() } else { figure.group.get(dimension).cloned().unwrap_or_default() }
}

fn findings(figures: &[Figure]) -> String {
    let with = |finding: Finding| to_u32(figures.iter().filter(|figure| figure.claim.finding == finding).count());
    let cells = counted(to_u32(figures.len()), "cell");
    match (with(Finding::Better), with(Finding::Worse), with(Finding::NotEstablished)) {
        (0, 0, 0) => format!("This metric has no baseline here, so the {cells} only describe their rows."),
        (0, 0, _) => {
            format!("Of {cells}, tested as one family, none is shown to be better or worse than its baseline.")
        }
        (better, worse, _) => {
            format!("Of {cells}, tested as one family against their baselines: {better} better, and {worse} worse.")
        }
    }
}

/// With no cells where no system has such answers.
fn grid_of<D: Dashboard>(
    dashboard: &D,
    table: &Table<D::Row>,
    filter: &Filter,
    request: &GridRequest,
    metrics: &[Metric],
    progress: &Progress,
) -> Result<Grid> {
    let systems = prepared_systems(dashboard, table, filter, Some(progress))?;
    let mut grid = Grid {
        request: request.clone(),
        systems: systems.iter().map(|system| system.id.clone()).collect(),
        ..Grid::default()
    };
    let Some(focus) = focused(&systems, request.focus.as_ref()) else {
        grid.headline = "Nothing under this filter has that metric.".to_owned();
        grid.detail = D::NEEDS.to_owned();
        return Ok(grid);
    };
    let across = request.columns.clone();
    let down = request.rows.clone().map_or_else(|| usual_rows(focus, across.as_deref()), Ok)?;
    let mut by: Vec<&str> = [&down].into_iter().chain(&across).map(String::as_str).collect();
    let title = by.join(" and ");
    let has_systems = by.contains(&"system");
    by.retain(|name| *name != "system");

    let is_shown = |system: &&Sample<D::Row>| {
        if has_systems { system.id.dataset == focus.id.dataset } else { system.id == focus.id }
    };
    let shown_systems = to_u32(systems.iter().filter(is_shown).count());
    let mut parts = Vec::new();
    for system in systems.iter().filter(is_shown) {
        let whole = Sample { shown_systems, ..system.within(&system.group)? };
        parts.push((system, if by.is_empty() { vec![whole] } else { whole.breakdown(&by)? }));
    }
    let cells: usize = parts.iter().map(|(_, parts)| parts.len()).sum();
    if cells > MOST_CELLS {
        let [cells, most] = [cells, MOST_CELLS].map(|cells| count(to_u32(cells)));
        return Err(Error::usage(format!("By {title} there are {cells} cells, and a table can have at most {most}."))
            .hint("Choose a coarser dimension, or filter the rows first."));
    }
    let mut figures: Vec<Figure> = Vec::new();
    for (system, parts) in &parts {
        figures.extend(dashboard.figures(system, parts)?.into_iter().flatten());
    }
    let metric =
        request.metric.or_else(|| figures.iter().map(|figure| figure.metric).find(|metric| metrics.contains(metric)));
    figures.retain(|figure| Some(figure.metric) == metric);
    // A system with several scores has a figure of each. The first leads.
    figures.dedup_by(|later, earlier| (&later.system, &later.group) == (&earlier.system, &earlier.group));
    grid.request =
        GridRequest { metric, rows: Some(down.clone()), columns: across.clone(), focus: Some(focus.id.clone()) };
    let Some(first) = figures.first() else {
        grid.headline = format!("{} has no answers that this metric is made from.", system_in_words(&focus.id.system));
        grid.detail = "Choose another metric, or another system.".to_owned();
        return Ok(grid);
    };
    let whose = match (has_systems, first.dataset.as_str()) {
        (true, "default") => String::new(),
        (true, dataset) => format!(" in {dataset}"),
        (false, _) if first.system == "unnamed" => String::new(),
        (false, _) => format!(" of {}", first.subject()),
    };
    grid.headline = format!("{}{whose}, by {title}", first.display.label);
    grid.detail = findings(&figures);
    if has_systems {
        grid.detail += " Each system is on its own rows.";
    }
    let across = across.unwrap_or_default();
    grid.rows = labels(&figures, &down, down == "system");
    grid.columns = labels(&figures, &across, across == "system");
    let place = |labels: &[String], label: String| to_u32(labels.iter().position(|own| *own == label).unwrap_or(0));
    for figure in figures {
        let row = place(&grid.rows, label_of(&figure, &down));
        let column = place(&grid.columns, label_of(&figure, &across));
        grid.cells.push(GridCell { row, column, figure });
    }
    Ok(grid)
}

impl Analysis {
    pub fn grid(&self, filter: &Filter, request: &GridRequest, progress: &Progress) -> Result<Grid> {
        self.check_dimensions(filter, request.rows.iter().chain(&request.columns))?;
        if request.rows.is_some() && request.rows == request.columns {
            return Err(Error::usage("The rows and the columns need different dimensions."));
        }
        let views = self.views();
        let offered = || METRICS.iter().filter(|(view, _)| views.contains(view));
        let &(view, metrics) = match request.metric {
            None => offered().next().unwrap_or(&METRICS[0]),
            Some(metric) => METRICS.iter().find(|(_, metrics)| metrics.contains(&metric)).ok_or_else(|| {
                let names =
                    Vec::from_iter(METRICS.iter().flat_map(|(_, metrics)| *metrics).map(|metric| metric.name()));
                Error::usage(format!("A table cannot be of {metric}."))
                    .hint(format!("It can be of {}.", names.join(", ")))
            })?,
        };
        let forecasts = &self.forecasts;
        let grid = match view {
            View::Calibration => grid_of(&calibration::Calibration, forecasts, filter, request, metrics, progress),
            View::Estimates => grid_of(&estimates::Estimates, forecasts, filter, request, metrics, progress),
            View::Ranges => grid_of(&ranges::Ranges, forecasts, filter, request, metrics, progress),
            View::Ranking => grid_of(&ranking::Ranking, forecasts, filter, request, metrics, progress),
            View::Returns => grid_of(&returns::Returns::at_cost(None)?, forecasts, filter, request, metrics, progress),
            View::Runs => grid_of(&runs::Runs, &self.runs, filter, request, metrics, progress),
            View::Routing => grid_of(&routing::Routing, &self.routes, filter, request, metrics, progress),
            _ => grid_of(&direction::Direction, forecasts, filter, request, metrics, progress),
        }?;
        let source = match view {
            View::Runs => MetricSource::Runs,
            View::Routing => MetricSource::Routes,
            _ => MetricSource::Forecasts,
        };
        Ok(Grid {
            source: Some(source),
            metrics: offered().flat_map(|(_, metrics)| *metrics).copied().collect(),
            ..grid
        })
    }
}
