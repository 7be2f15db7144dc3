//! Tables out, as CSV, Excel, Parquet or JSON Lines, and the whole record as JSON Lines.

mod destination;
mod figures;
mod recalibration;
mod tables;

use std::collections::BTreeMap;
use std::path::Path;

use backsight_analysis::{ExportStatus, Query};
use backsight_files::write_whole;
use backsight_formats::{Sheet, Typed, sheet_bytes};
use backsight_record::words::{capitalised, counted, to_u32};
use backsight_record::{Error, Moment, Progress, Result, named_enum};
use backsight_store::checkpoint;
use backsight_view::{Exclusion, Filter, exclusions};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Backsight;
use crate::store::access::IfAbsent;
use crate::store::snapshot::Snapshot;

const TABLE_FORMATS: [&str; 4] = ["csv", "xlsx", "parquet", "jsonl"];

named_enum! {
    Exported {
        Forecasts = "forecasts",
        Runs = "runs",
        Prices = "prices",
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
    /// With none, all of them.
    pub columns: Vec<String>,
    /// For figures: the view, and how it is sliced. Its own filter is not used. With none, every view that has data.
    pub query: Option<Query>,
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

/// Every column of a table, before any are chosen.
struct Whole<'a> {
    noun: &'static str,
    header: Vec<String>,
    rows: Vec<Vec<Typed<'a>>>,
    left_out: BTreeMap<Exclusion, u32>,
}

impl Whole<'_> {
    fn in_words(&self) -> (String, String) {
        (
            counted(to_u32(self.rows.len()), self.noun),
            exclusions(&self.left_out).map(|parts| format!(" Left out: {parts}.")).unwrap_or_default(),
        )
    }

    fn choose(&mut self, columns: &[String]) -> Result<()> {
        let place = |(nth, wanted): (usize, &String)| match self.header.iter().position(|heading| heading == wanted) {
            Some(_) if columns[..nth].contains(wanted) => {
                Err(Error::usage(format!("The column \"{wanted}\" is chosen twice.")))
            }
            found => found.ok_or_else(|| {
                Error::usage(format!("There is no column \"{wanted}\"."))
                    .hint(format!("The columns are {}.", self.header.join(", ")))
            }),
        };
        let places: Vec<usize> = columns.iter().enumerate().map(place).collect::<Result<_>>()?;
        if !places.is_empty() {
            self.rows.iter_mut().for_each(|row| *row = places.iter().map(|&place| row[place].clone()).collect());
            self.header = columns.to_vec();
        }
        Ok(())
    }
}

fn with_table<T>(
    snapshot: &Snapshot,
    request: &ExportRequest,
    progress: &Progress,
    take: impl FnOnce(Whole) -> Result<T>,
) -> Result<T> {
    match request.table {
        Exported::Forecasts => {
            take(tables::forecasts(&snapshot.tables.listing(&request.filter, request.status)?, request.status)?)
        }
        Exported::Runs => take(tables::runs(&snapshot.tables.run_listing(&request.filter)?)?),
        Exported::Prices => take(tables::prices(&tables::price_lines(&snapshot.tables.records, &request.filter)?)),
        Exported::Recalibration => {
            take(recalibration::table(&recalibration::panels(snapshot, &request.filter, progress)?))
        }
        Exported::Figures | Exported::Record => take(figures::table(&figures::lines(snapshot, request, progress)?)),
    }
}

fn about(snapshot: &Snapshot, request: &ExportRequest, table: &Whole) -> Vec<(String, String)> {
    let query = request
        .query
        .as_ref()
        .filter(|_| request.table == Exported::Figures)
        .map(|query| Query { filter: request.filter.clone(), ..query.clone() });
    let filter = query.as_ref().map_or_else(|| request.filter.clone(), Query::filter_in_force).in_words();
    let zone = snapshot.catalog().zone();
    let lines = [
        ("Rows", table.in_words().0),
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
    lines
}

fn check_whole_record(request: &ExportRequest) -> Result<()> {
    let is_whole = request.filter.conditions.iter().all(|condition| condition.client().is_some())
        && request.filter.without("client") == Filter::default();
    match is_whole && request.columns.is_empty() {
        true => Ok(()),
        false => Err(Error::usage(
            "The record is exported whole, or for one client. It takes no other filter, and no columns.",
        )),
    }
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
        with_table(&snapshot, request, progress, |table| {
            let (rows, left_out) = table.in_words();
            Ok(ExportPlan {
                rows: to_u32(table.rows.len()),
                left_out: table.left_out,
                columns: table.header,
                formats: TABLE_FORMATS.map(str::to_owned).into(),
                summary: format!("{rows}.{left_out}"),
            })
        })
    }

    /// Exactly the rows under the filter, whole or not at all.
    pub fn export(&self, request: &ExportRequest, path: &Path, progress: &Progress) -> Result<ExportReport> {
        let format =
            self.output_extension(path, if request.table == Exported::Record { &["jsonl"] } else { &TABLE_FORMATS })?;
        let snapshot = self.snapshot(&request.filter.scope()?, progress)?;
        if request.table == Exported::Record {
            return check_whole_record(request).and_then(|()| self.export_record(&snapshot, path, progress));
        }
        with_table(&snapshot, request, progress, |mut table| {
            table.choose(&request.columns)?;
            progress.step("Exporting", 0, 0)?;
            let ((rows, left_out), about, name) =
                (table.in_words(), about(&snapshot, request, &table), capitalised(request.table.name()));
            let sheet =
                Sheet { name: &name, header: table.header, rows: table.rows, about, zone: snapshot.catalog().zone() };
            let bytes = sheet_bytes(&sheet, format)?;
            write_whole(path, |out| out.write_all(&bytes))?;
            let summary = format!("Wrote {rows} to {}.{left_out}", path.display());
            Ok(ExportReport {
                path: path.display().to_string(),
                rows: to_u32(sheet.rows.len()),
                left_out: table.left_out,
                summary,
            })
        })
    }

    fn export_record(&self, snapshot: &Snapshot, path: &Path, progress: &Progress) -> Result<ExportReport> {
        let mut records = None;
        let written = write_whole(path, |out| {
            let exported = records.insert(
                self.with_store(IfAbsent::Fail, async |store| store.export(&snapshot.heads, out, progress).await),
            );
            if exported.is_ok() { Ok(()) } else { Err(std::io::ErrorKind::Other.into()) }
        });
        let rows = to_u32(records.transpose()?.unwrap_or(0));
        let summary = format!(
            "Wrote {} to {}, at the checkpoint {}.",
            counted(rows, "record"),
            path.display(),
            checkpoint(&snapshot.heads)
        );
        written.map(|()| ExportReport { path: path.display().to_string(), rows, left_out: BTreeMap::new(), summary })
    }
}
