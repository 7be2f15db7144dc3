use backsight_api::words::to_u32;
use backsight_api::{
    Backsight, Drill, Error, Exclusion, ExportRequest, Exported, Figure, Filter, Leader, Measure, Panel, Part,
    PictureOptions, Progress, Query, Result, RowPage, RowQuery, RowTable, RunStatus, Sort, View,
};
use serde::Serialize;
use serde_json::json;

use crate::terminal::Output;
use crate::view_flags::{Page, Subject, ViewFlags};
use crate::{export, grader_text, overview, release, run_text, sharing, text};

fn row_query(flags: &ViewFlags) -> RowQuery {
    RowQuery {
        filter: flags.filter.filter(),
        drill: None,
        search: flags.search.clone(),
        sort: flags.sort.clone().map(|column| Sort { column, descending: flags.descending }),
        offset: flags.offset,
        limit: flags.limit,
    }
}

pub fn run(store: &Backsight, subject: Subject, flags: &ViewFlags, progress: &Progress) -> Result<Output> {
    match subject {
        Subject::Dashboard(view) => dashboard(store, Query::of(view), flags, progress),
        Subject::Page(page) => show_page(store, page, flags, progress),
    }
}

fn show_page(store: &Backsight, page: Page, flags: &ViewFlags, progress: &Progress) -> Result<Output> {
    let rows = row_query(flags);
    match page {
        _ if !flags.by.is_empty() || flags.chart.is_some() || flags.rows.is_some() || flags.start_study => {
            Err(Error::usage("--by, --chart, --rows and --start-study are for dashboards."))
        }
        _ if flags.save.is_some() => {
            Err(Error::usage("--save is for dashboards.").hint("To save rows, add it to `export`."))
        }
        Page::Trace => {
            let found = store.trials(&rows.filter, &rows.search, progress)?;
            let page = found.iter().skip(rows.offset as usize).take(rows.limit as usize);
            let runs =
                page.map(|&row| store.run(&rows.filter, RowTable::Runs, row, progress)).collect::<Result<Vec<_>>>()?;
            let note = text::showing(runs.len(), to_u32(found.len()), "run");
            Output::new(
                &json!({ "runs": runs, "total": found.len() }),
                runs.iter().flat_map(run_text::run).chain([note]).collect(),
            )
        }
        Page::Graders => {
            let graders = store.graders(&rows.filter, progress)?;
            Output::new(&graders, grader_text::graders(&graders, rows.limit as usize))
        }
        Page::Reviews => {
            let queue = store.reviews(&rows.filter, rows.offset, rows.limit, progress)?;
            Output::new(&queue, grader_text::reviews(&queue))
        }
        Page::Clients => sharing::show_clients(store, &rows, progress),
        Page::Queue => {
            let queue = store.queue(&rows.filter, progress)?;
            Output::new(&queue, text::queue(&queue))
        }
        Page::Forecasts => {
            let page = store.rows(&rows, progress)?;
            Output::new(&page, text::rows(&page))
        }
        Page::History => {
            let page = store.rows(&rows, progress)?;
            let histories = page
                .rows
                .iter()
                .map(|row| store.history(&rows.filter, page.table, row.id, progress))
                .collect::<Result<Vec<_>>>()?;
            let lines = histories.iter().flat_map(text::history).chain([text::page_note(&page)]).collect();
            Output::new(&json!({ "histories": histories, "total": page.total }), lines)
        }
        _ if rows.filter != Filter::default() => Err(Error::usage("That is the house's, and takes no filter.")),
        Page::Studies | Page::Cards | Page::Failures | Page::Maturity | Page::Policies | Page::Decisions => {
            let mut output = release::show(store, page, progress)?;
            if !store.access(progress)?.house {
                output.lines = vec!["That is the house's own, and is not in a client's part of the record.".to_owned()];
            }
            Ok(output)
        }
        Page::Overview => overview::show(store, progress),
        Page::Market => {
            let market = store.market(progress)?;
            Output::new(&market, text::market(&market))
        }
        Page::Record => {
            let batches = store.batches(progress)?;
            Output::new(&json!({ "batches": batches }), text::batches(&batches))
        }
    }
}

/// A dashboard's JSON. It borrows, since the panels can hold a line for each of very many cases.
#[derive(Serialize)]
struct Shown<'a> {
    figures: Vec<&'a Figure>,
    view: View,
    empty: &'a Option<String>,
    panels: &'a [Panel],
    pages: Vec<RowPage>,
    /// Of a leaderboard.
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<Vec<&'a Leader>>,
}

/// `query` names the view, and the flags fill in the rest.
pub fn dashboard(store: &Backsight, query: Query, flags: &ViewFlags, progress: &Progress) -> Result<Output> {
    let rows = row_query(flags);
    if flags.rows.is_none() && (!rows.search.is_empty() || rows.sort.is_some()) {
        return Err(Error::usage("--search and --sort apply to rows, not to figures.")
            .hint("Narrow the figures with --where, or add --rows."));
    }
    let query = Query {
        filter: rows.filter.clone(),
        by: flags.by.clone(),
        along: flags.along.clone(),
        depth: flags.depth,
        cost_bps: flags.cost,
        ..query
    };
    let report = store.report(&query, progress)?;
    let figures: Vec<_> = report.panels.iter().flat_map(Panel::all_figures).collect();
    let mut lines = Vec::from_iter(report.empty.clone());
    let mut pages = Vec::new();
    let is_all_reported = report.panels.iter().all(|panel| panel.id.reported);
    for panel in &report.panels {
        lines.extend(if panel.leaders.is_empty() {
            text::panel(panel, flags.rows.is_none())
        } else {
            text::leaderboard(panel)
        });
        if flags.rows.is_none() {
            lines.extend(run_text::cases(&panel.cases, flags.offset as usize, flags.limit as usize));
            lines.extend(panel.coverage.iter().flat_map(run_text::coverage));
        }
        // Reported figures have no rows. That is an error only where there is nothing else to list.
        if let Some(part) = flags.rows
            && (!panel.id.reported || is_all_reported)
        {
            let selection = panel.lead().rows.clone();
            // A missing run stays in the denominator.
            let is_missing_run = part == Part::Excluded(Exclusion::Missing) && selection.measure == Measure::Passed;
            let drill =
                Some(Drill { selection, part: if is_missing_run { Part::NonPass(RunStatus::Missing) } else { part } });
            let page = store.rows(&RowQuery { drill, ..rows.clone() }, progress)?;
            lines.extend(text::rows(&page).into_iter().chain([String::new()]));
            pages.push(page);
        }
    }
    let leaders =
        (query.view == View::Leaderboard).then(|| report.panels.iter().flat_map(|panel| &panel.leaders).collect());
    let mut output = Output::new(
        &Shown { rows: leaders, figures, view: query.view, empty: &report.empty, panels: &report.panels, pages },
        lines,
    )?;
    if flags.start_study {
        let first = store.dashboard(&query, progress)?.panel.and_then(|panel| panel.figures.into_iter().next());
        let figure =
            first.ok_or_else(|| Error::usage("There is no figure under this filter to start a study from."))?;
        output.remarks.extend(store.start_study(&query.filter, &figure.rows, figure.metric, progress)?.summary);
    }
    if let Some(name) = &flags.save {
        let request =
            ExportRequest { query: Some(query.clone()), ..ExportRequest::of(Exported::Figures, query.filter.clone()) };
        output.remarks.push(export::save(store, name, request, None, None)?);
    }
    if let Some(path) = &flags.chart {
        let (width, height) = flags.size.unzip();
        let options = PictureOptions { theme: flags.theme, width, height: height.flatten(), titled: !flags.no_title };
        let charted = store.save_chart(&query, flags.plot.as_deref(), &options, path, progress)?;
        output.remarks.push(format!("Saved the chart of {} to {}.", charted.system, path.display()));
    }
    Ok(output)
}
