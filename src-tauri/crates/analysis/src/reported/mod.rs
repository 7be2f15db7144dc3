//! Figures that were published without their rows. They have panels of their own, and no findings.

mod figure;
mod skill_map;

use std::collections::{BTreeMap, HashMap};

use backsight_record::words::{counted, to_u32};
use backsight_record::{Metric, Result};
use backsight_tables::{ReportedRow, natural_order};
use backsight_view::plot::{Intervals, Plot, Point, Shape};
use backsight_view::{ChartId, Figure, Panel, Slice, SystemId, TableId, View};

use crate::Analysis;
use crate::figures::figure_table;
use crate::headlines::{MOST_PLOTTED, cut_note};
use crate::query::{Extent, Query, Report};

pub(crate) const NEEDS: &str = "Reported needs published summaries, or a table with metric, value and n columns.";

/// A run's figures are all shown, but only this many lead its panel.
const MOST_LEADING: usize = 8;

type Rows<'a> = Vec<&'a ReportedRow>;

/// The rows of each run, in the order that the runs first appear.
fn runs_of<'a>(rows: &[&'a ReportedRow]) -> Vec<Rows<'a>> {
    let mut runs: Vec<Rows> = Vec::new();
    let mut places: HashMap<_, usize> = HashMap::new();
    for row in rows {
        let key = &row.record.key;
        let place = *places.entry((&key.audience, &key.system, &key.run)).or_insert(runs.len());
        if place == runs.len() {
            runs.push(Vec::new());
        }
        runs[place].push(row);
    }
    runs
}

/// The least sliced of some rows: those of the whole run, unless a filter has left only slices.
fn overall<'a>(rows: &[&'a ReportedRow]) -> Rows<'a> {
    let least = rows.iter().map(|row| row.record.key.group.len()).min();
    let mut overall: Rows = rows.iter().copied().filter(|row| Some(row.record.key.group.len()) == least).collect();
    // What a publisher gives an interval for is what it cares about most.
    // After that come shares, the lowest first.
    let share = |row: &ReportedRow| {
        row.record
            .value
            .map(|value| value.get())
            .filter(|value| (0.0..=1.0).contains(value))
            .map_or(u32::MAX, |share| (share * 1e6) as u32)
    };
    overall.sort_by_key(|row| (row.metric, row.record.low.is_none(), row.record.n.is_none(), share(row)));
    overall
}

fn slice_name(row: &ReportedRow) -> String {
    row.record.key.group.values().map(|value| &**value).collect::<Vec<_>>().join(" · ")
}

/// One system's reported runs, oldest first.
struct Publication<'a> {
    id: SystemId,
    runs: Vec<Rows<'a>>,
    view: View,
}

impl<'a> Publication<'a> {
    /// The last run that stands, or failing any, the last.
    fn latest(&self) -> &[&'a ReportedRow] {
        let stands = self.runs.iter().rev().find(|run| run[0].invalid.is_none());
        stands.or(self.runs.last()).map_or(&[], Vec::as_slice)
    }

    fn leading(&self) -> Vec<Figure> {
        overall(self.latest()).iter().take(MOST_LEADING).map(|row| figure::of(row, self.runs.len() > 1)).collect()
    }

    /// A line for each run and slice, with a column for each metric. The Reported view, whose metrics are too various
    /// for columns, has a line for each figure.
    fn lines(&self, rows: &[&ReportedRow], with_run: bool) -> Vec<Slice> {
        let several = self.runs.len() > 1;
        let mut metrics: Vec<Metric> = rows.iter().map(|row| row.metric).collect();
        metrics.sort_unstable();
        metrics.dedup();
        let mut lines = Vec::new();
        for run in runs_of(rows) {
            let mut slices: BTreeMap<String, Rows> = BTreeMap::new();
            for row in run {
                let metric = (self.view == View::Reported).then(|| row.record.key.metric.to_string());
                let parts = [with_run.then(|| row.name.clone()), metric, Some(slice_name(row))];
                let label = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ");
                slices.entry(label).or_default().push(row);
            }
            let mut slices: Vec<_> = slices.into_iter().collect();
            slices.sort_by(|a, b| natural_order(&a.0, &b.0));
            for (label, rows) in slices {
                let cell = |&metric: &Metric| match rows.iter().find(|row| row.metric == metric) {
                    Some(row) => figure::of(row, several),
                    None => figure::absent(rows[0], metric, several),
                };
                let figures: Vec<Figure> = match self.view {
                    View::Reported => vec![figure::of(rows[0], several)],
                    _ => metrics.iter().map(cell).collect(),
                };
                let flag = rows[0]
                    .invalid
                    .as_ref()
                    .map(|reason| format!("Invalidated: {reason}"))
                    .or(rows[0].notes.first().cloned());
                lines.push(Slice { label, group: figures[0].group.clone(), figures, stand_ins: Vec::new(), flag });
            }
        }
        lines
    }

    fn panel(&self, query: &Query, extent: Extent) -> Panel {
        let mut panel = Panel::new(self.id.clone(), self.leading());
        let is_asked_for = |row: &&ReportedRow| {
            let group = &row.record.key.group;
            !group.is_empty() && group.keys().all(|name| query.by.iter().any(|by| by.eq_ignore_ascii_case(name)))
        };
        let asked: Rows = self.runs.iter().flatten().copied().filter(is_asked_for).collect();
        let heading = if asked.is_empty() { "run".to_owned() } else { query.by.join(" and ") };
        let lines = if asked.is_empty() {
            self.lines(&self.runs.iter().flat_map(|run| overall(run)).collect::<Rows>(), true)
        } else {
            self.lines(&asked, self.runs.len() > 1)
        };
        let mut table = figure_table(TableId::Slices, format!("By {heading}"), &heading, lines);
        if asked.is_empty() && !query.by.is_empty() && query.by != ["run"] {
            table.note =
                Some(format!("Nothing was reported by {}, and it cannot be worked out.", query.by.join(" and ")));
        }
        panel.slices = Some(table);
        if extent == Extent::Figures {
            return panel;
        }

        let mut by_dimension: BTreeMap<String, Rows> = BTreeMap::new();
        for row in self.latest().iter().filter(|row| !row.record.key.group.is_empty() && !is_asked_for(row)) {
            let names: Vec<&str> = row.record.key.group.keys().map(|name| &**name).collect();
            by_dimension.entry(names.join(" and ")).or_default().push(row);
        }
        for (name, rows) in by_dimension {
            panel.tables.push(figure_table(
                TableId::Published(format!("by {name}")),
                format!("By {name}, in the latest run"),
                &name,
                self.lines(&rows, false),
            ));
        }
        if self.view == View::Direction {
            let lines = panel.slices.iter().chain(&panel.tables).flat_map(|table| &table.rows);
            let mut points: Vec<Point> = lines.filter(|line| line.lead().value.is_some()).map(Slice::point).collect();
            let note = format!(
                "Reported, not recomputed. The intervals take the rows as independent.{}",
                cut_note("first", MOST_PLOTTED, points.len(), "figures")
            );
            points.truncate(MOST_PLOTTED);
            let shape = Shape::Intervals(Intervals { rate_name: "accuracy", baseline_name: None, coin: true, points });
            panel.plots.push(Plot { id: ChartId::Intervals, title: "Reported accuracy".to_owned(), note, shape });
        }
        if let (Some(first), Some(row)) = (panel.figures.first(), self.latest().first()) {
            panel.headline = match &row.invalid {
                Some(reason) => format!("Invalidated: {reason}"),
                None if self.view == View::Reported => {
                    format!("{} reported, and not recomputed.", counted(to_u32(self.latest().len()), "figure"))
                }
                None => first.claim.text.clone(),
            };
            let which = if self.runs.len() > 1 {
                format!("The latest of {} is", counted(to_u32(self.runs.len()), "run"))
            } else {
                "It is from run".to_owned()
            };
            panel.detail =
                format!("{which} {}. Without the rows there is no drill-down, no test and no promotion.", row.name);
        }
        panel
    }
}

impl Analysis {
    /// Adds the view's reported systems after its recomputed ones.
    pub(crate) fn with_reported(&self, mut report: Report, query: &Query, extent: Extent) -> Result<Report> {
        let belongs = |row: &&ReportedRow| match query.view {
            View::Direction => row.metric == Metric::Accuracy,
            View::Routing => matches!(row.metric, Metric::PlanInclusion | Metric::Top1 | Metric::Top3),
            _ => true,
        };
        let selected = self.reported.frame.select(&query.filter)?;
        let rows: Rows = selected.into_iter().map(|id| self.reported.row(id)).filter(belongs).collect();
        let mut systems: Vec<Publication> = Vec::new();
        for run in runs_of_datasets(&rows) {
            let key = &run[0].record.key;
            let id = SystemId { dataset: key.dataset.to_string(), system: key.system.to_string(), reported: true };
            match systems.iter_mut().find(|system| system.id == id) {
                Some(system) => system.runs.push(run),
                None => systems.push(Publication { id, runs: vec![run], view: query.view }),
            }
        }
        let recency = |system: &&Publication| system.latest().first().map(|row| (row.invalid.is_none(), row.day));
        let mut focus = systems.iter().map(|system| &system.id).find(|&id| Some(id) == query.focus.as_ref());
        if focus.is_none() && report.panels.is_empty() {
            focus = systems.iter().max_by_key(recency).map(|system| &system.id);
        }
        if focus.is_some() && extent == Extent::Focus {
            report.panels.clear();
        }
        for system in &systems {
            report.systems.extend(system.leading().into_iter().take(1));
            report.empty = None;
            if extent == Extent::Focus && focus != Some(&system.id) {
                continue;
            }
            let mut panel = system.panel(query, extent);
            let peers = systems.iter().filter(|peer| peer.id.dataset == system.id.dataset);
            let leader = focus
                .filter(|focus| focus.dataset == system.id.dataset)
                .or(peers.max_by_key(recency).map(|peer| &peer.id));
            if query.view == View::Routing && extent != Extent::Figures && leader == Some(&system.id) {
                let dataset: Rows =
                    rows.iter().copied().filter(|row| *row.record.key.dataset == *system.id.dataset).collect();
                panel.plots.extend(skill_map::plot(&dataset, query.depth));
            }
            report.panels.push(panel);
        }
        Ok(report)
    }
}

/// Dataset by dataset, and oldest first.
fn runs_of_datasets<'a>(rows: &[&'a ReportedRow]) -> Vec<Rows<'a>> {
    let mut sorted = rows.to_vec();
    sorted.sort_by_key(|row| &row.record.key.dataset);
    sorted.chunk_by(|a, b| a.record.key.dataset == b.record.key.dataset).flat_map(runs_of).collect()
}
