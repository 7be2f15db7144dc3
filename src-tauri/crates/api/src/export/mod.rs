//! Tables out, as CSV, Excel, Parquet or JSON Lines, and the whole record as JSON Lines.

mod destination;
mod figures;
mod prices;
mod recalibration;
mod runs;
mod tables;
mod timeline;
mod whole;

use std::collections::BTreeMap;

use backsight_analysis::{ExportStatus, Query};
use backsight_formats::{Sheet, sheet_bytes};
use backsight_record::words::{capitalised, counted, to_u32};
use backsight_record::{Error, Moment, Progress, Result, named_enum};
use backsight_store::checkpoint;
use backsight_view::{Exclusion, Filter, GridRequest, exclusions};
use serde::{Deserialize, Serialize};
use specta::Type;

pub use self::destination::Destination;
pub(crate) use self::destination::refuse_document_name;
pub(crate) use self::runs::TRANSCRIPT_COLUMNS;
pub(crate) use self::tables::{column, heading};
use self::whole::ExportTable;
pub(crate) use self::whole::Wanted;
use crate::Backsight;
use crate::sql::Sql;
use crate::store::access::IfAbsent;
use crate::store::snapshot::Snapshot;

const TABLE_FORMATS: [&str; 4] = ["csv", "xlsx", "parquet", "jsonl"];

named_enum! {
    Exported {
        Forecasts = "forecasts",
        Runs = "runs",
        Verdicts = "verdicts",
        Routes = "routes",
        Prices = "prices",
        Timeline = "timeline",
        Query = "query",
        Figures = "figures",
        Recalibration = "recalibration",
        Record = "record",
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct ExportRequest {
    pub table: Exported,
    pub filter: Filter,
    /// For forecasts.
    pub status: ExportStatus,
    /// With none, all of them, but for the empty ones of a Parquet file of rows. `all` alone keeps those too.
    pub columns: Vec<String>,
    /// For figures: the view, and how it is sliced. Its own filter is not used. With none, every view that has data.
    pub query: Option<Query>,
    /// For figures, in place of a view: the cells of this table.
    #[serde(default)]
    #[specta(optional)]
    pub grid: Option<GridRequest>,
    #[serde(default)]
    #[specta(optional)]
    pub sql: Option<Sql>,
    /// For a timeline.
    #[serde(default)]
    #[specta(optional)]
    pub search: String,
}

impl ExportRequest {
    /// Every row under the filter.
    pub fn of(table: Exported, filter: Filter) -> Self {
        Self {
            table,
            filter,
            status: ExportStatus::All,
            columns: Vec::new(),
            query: None,
            grid: None,
            sql: None,
            search: String::new(),
        }
    }
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct ExportReport {
    pub path: String,
    pub rows: u32,
    pub left_out: BTreeMap<Exclusion, u32>,
    pub summary: String,
}

/// What an export would hold.
#[derive(Debug, Clone, Serialize, Type)]
pub struct ExportPlan {
    pub rows: u32,
    pub left_out: BTreeMap<Exclusion, u32>,
    /// All that can be chosen.
    pub columns: Vec<String>,
    /// The extensions that it can be saved with.
    pub formats: Vec<String>,
    /// "214 settled forecasts. Left out: 40 missing."
    pub summary: String,
}

fn about(snapshot: &Snapshot, request: &ExportRequest, table: &ExportTable) -> Vec<(String, String)> {
    let query = match (request.table, &request.query) {
        (Exported::Figures, Some(query)) => Some(Query { filter: request.filter.clone(), ..query.clone() }),
        _ => None,
    };
    let filter = query.as_ref().map_or_else(|| request.filter.clone(), Query::filter_in_force).in_words();
    let zone = snapshot.catalog().zone();
    let lines = [
        ("Rows", table.counted()),
        ("Filter", if filter.is_empty() { "none".to_owned() } else { filter.join("; ") }),
        ("Left out", exclusions(&table.left_out).unwrap_or_else(|| "nothing".to_owned())),
        ("Time zone", zone.to_string()),
        ("As of", Moment::to_the_second(snapshot.at).written_in(zone)),
        ("Checkpoint", checkpoint(&snapshot.heads)),
    ];
    let mut lines: Vec<(String, String)> = lines.map(|(label, value)| (label.to_owned(), value)).into();
    if let Some(query) = query {
        lines.push(("View".to_owned(), [vec![query.view.to_string()], query.settings_in_words()].concat().join("; ")));
    }
    if request.table == Exported::Query
        && let Some(sql) = &request.sql
    {
        lines.push(("Query".to_owned(), sql.text.clone()));
        lines.push(("Claim".to_owned(), crate::sql::NO_CLAIM.to_owned()));
    }
    if !request.search.is_empty() {
        lines.push(("Search".to_owned(), request.search.clone()));
    }
    lines
}

fn check_whole_record(request: &ExportRequest) -> Result<()> {
    if request.filter.is_scope_alone() && request.columns.is_empty() {
        return Ok(());
    }
    Err(Error::usage("The record is exported whole, or for one client. It takes no other filter, and no columns."))
}

impl Backsight {
    pub fn plan_export(&self, request: &ExportRequest, progress: &Progress) -> Result<ExportPlan> {
        let snapshot = self.snapshot(&request.filter.scope()?, progress)?;
        if request.table == Exported::Record {
            check_whole_record(request)?;
            let summary = "Every record, with its revisions, its author and its time.".to_owned();
            return Ok(ExportPlan {
                rows: 0,
                left_out: BTreeMap::new(),
                columns: Vec::new(),
                formats: vec!["jsonl".to_owned()],
                summary,
            });
        }
        self.with_table(&snapshot, request, &|_| false, progress, |table| {
            Ok(ExportPlan {
                rows: to_u32(table.height),
                columns: table.header(),
                formats: TABLE_FORMATS.map(str::to_owned).into(),
                summary: format!("{}.{}", table.counted(), table.left_out_in_words()),
                left_out: table.left_out,
            })
        })
    }

    /// Exactly the rows under the filter. A file is written whole or not at all.
    pub fn export(&self, request: &ExportRequest, to: Destination, progress: &Progress) -> Result<ExportReport> {
        let format =
            self.format_of(&to, if request.table == Exported::Record { &["jsonl"] } else { &TABLE_FORMATS })?;
        let snapshot = self.snapshot(&request.filter.scope()?, progress)?;
        if request.table == Exported::Record {
            check_whole_record(request)?;
            return self.export_record(&snapshot, to, progress);
        }
        let is_every = request.columns.is_empty() || request.columns == ["all"];
        let wanted = |name: &str| is_every || request.columns.iter().any(|chosen| chosen == name);
        self.with_table(&snapshot, request, &wanted, progress, |mut table| {
            let is_of_rows = matches!(request.table, Exported::Forecasts | Exported::Runs | Exported::Routes);
            if !is_every || request.columns.first().is_some_and(|only| table.header().contains(only)) {
                table.choose(&request.columns)?;
            } else if request.columns.is_empty() && format == "parquet" && is_of_rows && table.height > 0 {
                table.columns.retain(|column| !column.is_blank());
            }
            progress.step("Exporting", 0, 0)?;
            let path = to.name();
            let summary = format!("Wrote {} to {path}.{}", table.counted(), table.left_out_in_words());
            let sheet = Sheet {
                name: &capitalised(request.table.name()),
                about: about(&snapshot, request, &table),
                columns: table.columns,
                height: table.height,
                zone: snapshot.catalog().zone(),
            };
            let bytes = sheet_bytes(&sheet, format)?;
            // The byte-order mark is for Excel. In a pipe it would become part of the first heading.
            let mark = if matches!(to, Destination::Pipe { .. }) { "\u{feff}" } else { "" };
            to.write(|out| out.write_all(bytes.strip_prefix(mark.as_bytes()).unwrap_or(&bytes)))?;
            Ok(ExportReport { path, rows: to_u32(sheet.height), left_out: table.left_out, summary })
        })
    }

    fn export_record(&self, snapshot: &Snapshot, to: Destination, progress: &Progress) -> Result<ExportReport> {
        let path = to.name();
        // The store's own error says more than the writer's, so it is carried out beside that.
        let mut records = None;
        let written = to.write(|out| {
            let exported = records.insert(
                self.with_store(IfAbsent::Fail, async |store| store.export(&snapshot.heads, out, progress).await),
            );
            if exported.is_ok() { Ok(()) } else { Err(std::io::ErrorKind::Other.into()) }
        });
        let rows = to_u32(records.transpose()?.unwrap_or(0));
        let summary =
            format!("Wrote {} to {path}, at the checkpoint {}.", counted(rows, "record"), checkpoint(&snapshot.heads));
        written.map(|()| ExportReport { path, rows, left_out: BTreeMap::new(), summary })
    }
}
