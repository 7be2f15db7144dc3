//! A view as the window shows it, and its charts.

use std::path::Path;
use std::sync::Arc;

use backsight_analysis::{Extent, Query, Report};
use backsight_charts::{Chart, PictureOptions, Theme};
use backsight_files::write_whole;
use backsight_record::words::{count, to_u32};
use backsight_record::{Error, Progress, Result};
use backsight_view::plot::Plot;
use backsight_view::{
    ChartId, ContractCoverage, Figure, FigureTable, Filter, Grid, GridRequest, Leader, Panel, SystemId, Versus,
};
use serde::Serialize;
use specta::Type;

use crate::Backsight;
use crate::store::access::lock;
use crate::store::snapshot::filled;

/// The window gets no more rows of a table of figures than this. All of them are still tested as one family.
const MOST_TABLE_ROWS: usize = 200;

/// A view as the window shows it: every system's first figure, and the whole panel of one.
#[derive(Debug, Clone, Serialize, Type)]
pub struct Dashboard {
    pub systems: Vec<Figure>,
    pub panel: Option<PanelView>,
    /// With no panel: what the view needs.
    pub empty: Option<String>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct PanelView {
    pub id: SystemId,
    pub headline: String,
    pub detail: String,
    pub figures: Vec<Figure>,
    pub charts: Vec<ChartInfo>,
    pub tables: Vec<FigureTable>,
    pub along: Option<String>,
    pub versus: Option<Versus>,
    /// How many cases [`Backsight::cases`] lists.
    pub cases: u32,
    pub coverage: Option<ContractCoverage>,
    /// Of a leaderboard: one for each row of its table.
    pub leaders: Vec<Leader>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct ChartInfo {
    pub id: ChartId,
    pub title: String,
    pub note: String,
    /// Two such charts sit side by side.
    pub half: bool,
}

impl PanelView {
    fn of(panel: &Panel) -> Self {
        let info = |plot: &Plot| ChartInfo {
            id: plot.id,
            title: plot.title.clone(),
            note: plot.note.clone(),
            half: plot.is_half(),
        };
        let capped = |FigureTable { id, title, heading, rows, note }: &FigureTable| {
            let cut =
                format!("The first {MOST_TABLE_ROWS} of {}. Filter to reach the others.", count(to_u32(rows.len())));
            FigureTable {
                id: id.clone(),
                title: title.clone(),
                heading: heading.clone(),
                rows: rows.iter().take(MOST_TABLE_ROWS).cloned().collect(),
                note: if rows.len() > MOST_TABLE_ROWS { Some(cut) } else { note.clone() },
            }
        };
        Self {
            id: panel.id.clone(),
            headline: panel.headline.clone(),
            detail: panel.detail.clone(),
            figures: panel.figures.clone(),
            charts: panel.plots.iter().map(info).collect(),
            tables: panel.slices.iter().chain(&panel.tables).map(capped).collect(),
            along: panel.along.clone(),
            versus: panel.versus.clone(),
            cases: to_u32(panel.cases.len()),
            coverage: panel.coverage.clone(),
            leaders: panel.leaders.iter().take(MOST_TABLE_ROWS).cloned().collect(),
        }
    }
}

impl Backsight {
    /// A view with a panel for every system.
    pub fn report(&self, query: &Query, progress: &Progress) -> Result<Report> {
        let snapshot = self.snapshot(&query.filter.scope()?, progress)?;
        let report = snapshot.tables.report(query, Extent::All, progress)?;
        // With one system it is the focused report too, so a chart of it is not worked out again.
        if report.panels.len() == 1 {
            lock(&self.snapshots).report =
                Some((query.clone(), snapshot, Arc::new(Some(Arc::new(report.clone())).into())));
        }
        Ok(report)
    }

    pub(crate) fn focused_report(&self, query: &Query, progress: &Progress) -> Result<Arc<Report>> {
        let snapshot = self.snapshot(&query.filter.scope()?, progress)?;
        let slot = {
            let last = &mut lock(&self.snapshots).report;
            last.take_if(|(asked, of, _)| asked != query || !Arc::ptr_eq(of, &snapshot));
            last.get_or_insert_with(|| (query.clone(), snapshot.clone(), Arc::default())).2.clone()
        };
        filled(&slot, || snapshot.tables.report(query, Extent::Focus, progress))
    }

    pub fn usual_slices(
        &self,
        filter: &Filter,
        focus: Option<&SystemId>,
        progress: &Progress,
    ) -> Result<Option<String>> {
        Ok(self.snapshot(&filter.scope()?, progress)?.tables.usual_slices(filter, focus)?.map(str::to_owned))
    }

    pub fn grid(&self, filter: &Filter, request: &GridRequest, progress: &Progress) -> Result<Grid> {
        self.snapshot(&filter.scope()?, progress)?.tables.grid(filter, request, progress)
    }

    pub fn dashboard(&self, query: &Query, progress: &Progress) -> Result<Dashboard> {
        let report = self.focused_report(query, progress)?;
        Ok(Dashboard {
            systems: report.systems.clone(),
            panel: report.panels.first().map(PanelView::of),
            empty: report.empty.clone(),
        })
    }

    pub fn chart(
        &self,
        query: &Query,
        id: &str,
        (width, most_height): (u32, Option<u32>),
        theme: Theme,
        progress: &Progress,
    ) -> Result<Chart> {
        backsight_charts::chart(
            find_plot(&*self.focused_report(query, progress)?, Some(id))?.1,
            width,
            most_height,
            theme,
        )
    }

    /// Saves a chart of the system in focus, as SVG, PNG or PDF by the extension, and says whose it is. With no `id`, the view's first.
    pub fn save_chart(
        &self,
        query: &Query,
        id: Option<&str>,
        options: &PictureOptions,
        path: &Path,
        progress: &Progress,
    ) -> Result<SystemId> {
        let extension = self.output_extension(path, &["svg", "png", "pdf"])?;
        let report = self.focused_report(query, progress)?;
        let (panel, plot) = find_plot(&report, id)?;
        let used = Query { versus: panel.versus.clone(), ..query.clone() };
        let made_by = [used.filter_in_force().in_words(), used.settings_in_words()].concat();
        let svg = backsight_charts::picture(plot, panel.lead(), &made_by, options)?;
        let bytes = match extension {
            "png" => backsight_charts::to_png(&svg)?,
            "pdf" => backsight_charts::to_pdf(&svg)?,
            _ => svg.into_bytes(),
        };
        write_whole(path, |out| out.write_all(&bytes))?;
        Ok(panel.id.clone())
    }
}

fn find_plot<'a>(report: &'a Report, id: Option<&str>) -> Result<(&'a Panel, &'a Plot)> {
    let nothing = || Error::usage("There is nothing to chart: no row is scored under this filter.");
    let panel = report.panels.first().ok_or_else(nothing)?;
    if panel.plots.is_empty() {
        let reported = Error::usage("These reported figures have no chart.")
            .hint("`show direction` charts reported accuracy, and `show routing` reported routing by skill.");
        return Err(if panel.id.reported { reported } else { nothing() });
    }
    let plot = panel.plots.iter().find(|plot| id.is_none_or(|id| id == plot.id.name())).ok_or_else(|| {
        let ids: Vec<&str> = panel.plots.iter().map(|plot| plot.id.name()).collect();
        Error::usage(format!("This view has no chart \"{}\".", id.unwrap_or_default()))
            .hint(format!("It has {}.", ids.join(", ")))
    })?;
    Ok((panel, plot))
}
