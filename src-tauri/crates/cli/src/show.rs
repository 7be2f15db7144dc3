use backsight_api::{Backsight, Drill, Error, Filter, Progress, Query, Result, RowQuery, Sort, View};
use serde_json::json;

use crate::arguments::{Subject, ViewFlags};
use crate::terminal::Output;
use crate::text;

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
    let (rows, view) = (row_query(flags), |view| dashboard(store, Query::of(view), flags, progress));
    match subject {
        Subject::Calibration => view(View::Calibration),
        Subject::Direction => view(View::Direction),
        Subject::Edge => view(View::Edge),
        Subject::Returns => view(View::Returns),
        Subject::Ranges => view(View::Ranges),
        Subject::Routing => view(View::Routing),
        _ if !flags.by.is_empty() || flags.chart.is_some() || flags.rows.is_some() => {
            Err(Error::usage("--by, --chart and --rows are for dashboards."))
        }
        Subject::Queue => {
            let queue = store.queue(&rows.filter, progress)?;
            Output::new(&queue, text::queue(&queue))
        }
        Subject::Forecasts => {
            let page = store.rows(&rows, progress)?;
            Output::new(&page, text::rows(&page))
        }
        Subject::History => {
            let page = store.rows(&rows, progress)?;
            let histories = page
                .rows
                .iter()
                .map(|row| store.history(&rows.filter, page.table, row.id, progress))
                .collect::<Result<Vec<_>>>()?;
            let lines = histories.iter().flat_map(text::history).chain([text::page_note(&page)]).collect();
            Output::new(&json!({ "histories": histories, "total": page.total }), lines)
        }
        Subject::Record | Subject::Market if rows.filter != Filter::default() => {
            Err(Error::usage("That is the house's, and takes no filter."))
        }
        Subject::Market => {
            let market = store.market(progress)?;
            Output::new(&market, text::market(&market))
        }
        Subject::Record => {
            let batches = store.batches(progress)?;
            Output::new(&json!({ "batches": batches }), text::batches(&batches))
        }
    }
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
    let overall = report.panels.iter().flat_map(|panel| &panel.figures);
    let sliced = report
        .panels
        .iter()
        .flat_map(|panel| &panel.slices)
        .flat_map(|table| &table.rows)
        .flat_map(|slice| &slice.figures);
    let figures: Vec<_> = overall.chain(sliced).collect();

    let (mut lines, mut pages) = (Vec::from_iter(report.empty.clone()), Vec::new());
    for panel in &report.panels {
        lines.extend(text::panel(panel, flags.rows.is_none()));
        if let Some(part) = flags.rows {
            let drill = Some(Drill { selection: panel.figures[0].rows.clone(), part });
            let page = store.rows(&RowQuery { drill, ..rows.clone() }, progress)?;
            lines.extend(text::rows(&page).into_iter().chain([String::new()]));
            pages.push(page);
        }
    }
    let mut output = Output::new(
        &json!({ "figures": figures, "view": query.view, "empty": report.empty, "panels": report.panels, "pages": pages }),
        lines,
    )?;
    if let Some(path) = &flags.chart {
        let charted = store.save_chart(&query, flags.plot.as_deref(), flags.theme, path, progress)?;
        output.remarks.push(format!("Saved the chart of {} to {}.", charted.system, path.display()));
    }
    Ok(output)
}
