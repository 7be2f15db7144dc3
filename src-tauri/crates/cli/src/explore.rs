//! A table of figures by any two dimensions, and SQL.

use std::path::PathBuf;

use backsight_api::words::{clipped, counted};
use backsight_api::{
    Backsight, ExportRequest, Exported, Figure, Finding, Grid, GridRequest, Metric, Progress, Result, Sql, SqlPage,
};
use clap::Args;
use serde_json::json;

use crate::export::Saving;
use crate::filter_flags::FilterFlags;
use crate::terminal::Output;
use crate::text::{aligned, showing};

const LONGEST_CELL: usize = 80;

#[derive(Args)]
pub struct Explore {
    /// The dimension that runs down [default: one with a few values]
    #[arg(long, value_name = "DIM")]
    rows: Option<String>,
    /// The dimension that runs across. Either may be `system`; otherwise it is of the latest system under the filter
    #[arg(long, value_name = "DIM")]
    columns: Option<String>,
    /// Such as accuracy, brier, mae or run_pass_rate [default: the first that the store has rows for]
    #[arg(long)]
    metric: Option<Metric>,
    #[command(flatten)]
    filter: FilterFlags,
    /// Write its cells as a table of figures
    #[arg(long, value_name = "FILE|-")]
    out: Option<PathBuf>,
    #[command(flatten)]
    saving: Saving,
}

#[derive(Args)]
pub struct SqlQuery {
    /// One SELECT. With none, it lists the tables and their columns
    #[arg(value_name = "SQL")]
    text: Option<String>,
    /// Write every row to a .csv, .xlsx, .parquet or .jsonl file, or to standard output
    #[arg(long, value_name = "FILE|-", requires = "text")]
    out: Option<PathBuf>,
    #[command(flatten)]
    filter: FilterFlags,
    /// Stop it after this long [default: 60]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: Option<u32>,
    /// Stop it if it takes this much memory [default: 4000]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    megabytes: Option<u32>,
    #[command(flatten)]
    saving: Saving,
}

fn cell(figure: &Figure) -> String {
    let finding = match figure.claim.finding {
        Finding::Better => ", better",
        Finding::Worse => ", worse",
        Finding::NotEstablished | Finding::Descriptive => "",
    };
    format!("{}{finding}", figure.briefly())
}

fn grid_lines(grid: &Grid) -> Vec<String> {
    let mut lines = vec![grid.headline.clone(), grid.detail.clone()];
    let Some(weakest) = grid.cells.iter().map(|cell| cell.figure.evidence_class).min() else { return lines };
    let line = |label: &String| [vec![label.clone()], vec!["–".to_owned(); grid.columns.len()]].concat();
    let mut rows: Vec<Vec<String>> = grid.rows.iter().map(line).collect();
    for one in &grid.cells {
        rows[one.row as usize][one.column as usize + 1] = cell(&one.figure);
    }
    if let Some(across) = &grid.request.columns {
        rows.insert(0, [vec![format!("{across}:")], grid.columns.clone()].concat());
    }
    lines.extend(aligned(rows));
    lines.push(format!("The weakest evidence in any cell: {weakest}."));
    lines
}

impl Explore {
    pub fn run(&self, store: &Backsight, as_json: bool, progress: &Progress) -> Result<Output> {
        let asked =
            GridRequest { metric: self.metric, rows: self.rows.clone(), columns: self.columns.clone(), focus: None };
        let filter = self.filter.filter();
        let grid = store.grid(&filter, &asked, progress)?;
        // With no system named, a saved table follows the latest.
        let request = ExportRequest {
            grid: Some(GridRequest { focus: None, ..grid.request.clone() }),
            ..ExportRequest::of(Exported::Figures, filter)
        };
        if let Some(out) = &self.out {
            return self.saving.write(store, request, out, as_json, progress);
        }
        let figures: Vec<&Figure> = grid.cells.iter().map(|cell| &cell.figure).collect();
        let json = json!({ "figures": figures, "headline": grid.headline, "detail": grid.detail, "rows": grid.rows, "columns": grid.columns });
        self.saving.shown(store, request, Output::new(&json, grid_lines(&grid))?)
    }
}

fn page_lines(page: &SqlPage) -> Vec<String> {
    let header = page.columns.iter().map(|column| column.name.clone()).collect();
    let line = |row: &Vec<Option<String>>| {
        row.iter().map(|cell| clipped(cell.as_deref().unwrap_or_default(), LONGEST_CELL)).collect()
    };
    let mut lines = aligned(std::iter::once(header).chain(page.rows.iter().map(line)));
    lines.push(format!("{} {}", showing(page.rows.len(), page.total, "row"), page.note));
    lines
}

impl SqlQuery {
    pub fn run(&self, store: &Backsight, as_json: bool, progress: &Progress) -> Result<Output> {
        let filter = self.filter.filter();
        let Some(text) = self.text.clone() else {
            let tables = store.query_tables(&filter, progress)?;
            let mut lines = Vec::new();
            for table in &tables {
                lines.push(format!("{}, {}", table.name, counted(table.rows, "row")));
                lines.extend(aligned(
                    table.columns.iter().map(|column| vec![column.name.clone(), column.kind.to_string()]),
                ));
            }
            return Output::new(&json!({ "tables": tables }), lines);
        };
        let sql = Sql { text, seconds: self.seconds, megabytes: self.megabytes };
        let request = ExportRequest { sql: Some(sql.clone()), ..ExportRequest::of(Exported::Query, filter.clone()) };
        if let Some(out) = &self.out {
            return self.saving.write(store, request, out, as_json, progress);
        }
        let page = store.query(&filter, &sql, as_json, progress)?;
        let names: Vec<&String> = page.columns.iter().map(|column| &column.name).collect();
        let mut output =
            Output::new(&json!({ "columns": names, "total": page.total, "note": page.note }), page_lines(&page))?;
        output.json["rows"] = page.values.into();
        self.saving.shown(store, request, output)
    }
}
