//! Tables to a file or a pipe, and saved views.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use backsight_api::{
    Backsight, Destination, Error, ExportRequest, ExportStatus, Exported, Filter, Finite, Progress, Query, Result,
    SavedView, View,
};
use clap::{Args, ValueEnum};
use serde_json::json;

use crate::filter_flags::FilterFlags;
use crate::terminal::{Output, said};
use crate::text::aligned;

#[derive(Clone, Copy, ValueEnum)]
enum Exportable {
    Forecasts,
    /// Every run, the missing ones too
    Runs,
    /// The verdict that stands on each check of each run
    Verdicts,
    /// Each skill that was expected of a run
    Routes,
    Prices,
    /// What was said to the client that --where names
    Timeline,
    /// Each with its counts, its evidence and its claim
    Figures,
    /// Every record with its chains, as JSON Lines that `import` reads back whole
    Record,
    /// What to read each whole percent as, for the systems whose chances have a fault
    Recalibration,
    /// Transfer cards, with their results
    Cards,
}

#[derive(Args)]
pub struct Export {
    table: Exportable,
    /// A .csv, .xlsx, .parquet or .jsonl file, or - for standard output; for cards, .csv or .json
    #[arg(long, value_name = "FILE|-")]
    out: PathBuf,
    #[command(flatten)]
    saving: Saving,
    /// For a timeline: only what holds these words
    #[arg(long, value_name = "WORDS")]
    search: Option<String>,
    #[command(flatten)]
    filter: FilterFlags,
    /// settled or all
    #[arg(long, default_value = "settled")]
    status: ExportStatus,
    /// Only these, in this order. `all` keeps the empty ones in a Parquet file
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    columns: Vec<String>,
    /// For figures: only this view's [default: every view's]
    #[arg(long)]
    view: Option<View>,
    /// For one view's figures: slice by a dimension
    #[arg(long, value_name = "DIM", requires = "view")]
    by: Vec<String>,
    /// For the figures of returns: what a trade costs, in basis points, up to 10,000 [default: 0]
    #[arg(long, value_name = "BPS", requires = "view")]
    cost: Option<Finite>,
}

#[derive(Args)]
pub struct Saving {
    /// With --out -: csv, jsonl, parquet or xlsx [default: csv]
    #[arg(long, requires = "out")]
    format: Option<String>,
    /// Also save it under this name, for `saved NAME` and the window to run again
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
}

#[derive(Args)]
pub struct Saved {
    /// The view to export again, on today's rows
    name: Option<String>,
    /// Where to [default: where it went when it was saved, else standard output]
    #[arg(long, value_name = "FILE|-", requires = "name")]
    out: Option<PathBuf>,
    /// With --out -: csv, jsonl, parquet or xlsx [default: as it was saved]
    #[arg(long, requires = "name")]
    format: Option<String>,
    /// Remove it from the list
    #[arg(long, requires = "name", conflicts_with_all = ["out", "format"])]
    forget: bool,
}

fn is_pipe(out: &Path) -> bool {
    out == Path::new("-")
}

fn usual_format(request: &ExportRequest) -> &'static str {
    if request.table == Exported::Record { "jsonl" } else { "csv" }
}

fn ending_of(path: &Path) -> Option<String> {
    Some(path.extension()?.to_string_lossy().to_lowercase())
}

fn write(
    store: &Backsight,
    request: &ExportRequest,
    out: &Path,
    format: Option<&str>,
    as_json: bool,
    progress: &Progress,
) -> Result<Output> {
    if !is_pipe(out) {
        if format.is_some_and(|format| ending_of(out) != Some(format.to_lowercase())) {
            return Err(Error::usage("A file's format is that of its name. --format is for --out -."));
        }
        let report = store.export(request, Destination::File(out), progress)?;
        return Output::new(&report, vec![report.summary.clone()]);
    }
    if as_json {
        return Err(Error::usage("The table and --json cannot both go to standard output.")
            .hint("Name a file with --out, or use --format jsonl."));
    }
    let format = format.unwrap_or(usual_format(request));
    let (report, lines) = if !std::io::stdout().is_terminal() {
        let mut out = std::io::BufWriter::new(std::io::stdout().lock());
        (store.export(request, Destination::Pipe { format, out: &mut out }, progress)?, Vec::new())
    } else if ["csv", "jsonl"].contains(&format) {
        // As lines, so that no cell can steer the terminal.
        let mut bytes = Vec::new();
        let report = store.export(request, Destination::Pipe { format, out: &mut bytes }, progress)?;
        (report, String::from_utf8_lossy(&bytes).lines().map(str::to_owned).collect())
    } else {
        return Err(Error::usage(format!("A terminal cannot show {format}."))
            .hint("Name a file with --out, or pipe it to a program."));
    };
    Ok(Output { remarks: vec![report.summary.clone()], ..Output::new(&report, lines)? })
}

/// Saves a view, and returns the sentence that says so.
pub fn save(
    store: &Backsight,
    name: &str,
    request: ExportRequest,
    out: Option<&Path>,
    format: Option<&str>,
) -> Result<String> {
    let file = out.filter(|out| !is_pipe(out));
    let usual = usual_format(&request);
    store.save_view(SavedView {
        name: name.to_owned(),
        format: file.and_then(ending_of).unwrap_or_else(|| format.unwrap_or(usual).to_lowercase()),
        out: file.and_then(|file| std::path::absolute(file).ok()).map(|file| file.display().to_string()),
        request,
    })
}

impl Saving {
    /// Only what has worked is saved.
    fn keep(
        &self,
        store: &Backsight,
        request: ExportRequest,
        out: Option<&Path>,
        mut output: Output,
    ) -> Result<Output> {
        if let Some(name) = &self.save {
            output.remarks.push(save(store, name, request, out, self.format.as_deref())?);
        }
        Ok(output)
    }

    pub fn write(
        &self,
        store: &Backsight,
        request: ExportRequest,
        out: &Path,
        as_json: bool,
        progress: &Progress,
    ) -> Result<Output> {
        let output = write(store, &request, out, self.format.as_deref(), as_json, progress)?;
        self.keep(store, request, Some(out), output)
    }

    /// For what was printed, and not exported.
    pub fn shown(&self, store: &Backsight, request: ExportRequest, output: Output) -> Result<Output> {
        self.keep(store, request, None, output)
    }
}

impl Export {
    fn cards(&self, store: &Backsight, progress: &Progress) -> Result<Output> {
        if self.filter.filter() != Filter::default() || !self.columns.is_empty() || self.saving.save.is_some() {
            return Err(Error::usage(
                "Cards are exported whole, and take no filter or columns, and no name to be saved under.",
            ));
        }
        said(vec![store.export_cards(&[], &self.out, progress)?])
    }

    pub fn run(&self, store: &Backsight, as_json: bool, progress: &Progress) -> Result<Output> {
        let table = match self.table {
            Exportable::Forecasts => Exported::Forecasts,
            Exportable::Runs => Exported::Runs,
            Exportable::Verdicts => Exported::Verdicts,
            Exportable::Routes => Exported::Routes,
            Exportable::Prices => Exported::Prices,
            Exportable::Timeline => Exported::Timeline,
            Exportable::Figures => Exported::Figures,
            Exportable::Record => Exported::Record,
            Exportable::Recalibration => Exported::Recalibration,
            Exportable::Cards => return self.cards(store, progress),
        };
        if self.view.is_some() && table != Exported::Figures {
            return Err(Error::usage("--view and --by are for figures."));
        }
        if self.search.is_some() && table != Exported::Timeline {
            return Err(Error::usage("--search is for a timeline."));
        }
        let request = ExportRequest {
            status: self.status,
            columns: self.columns.clone(),
            query: self.view.map(|view| Query { by: self.by.clone(), cost_bps: self.cost, ..Query::of(view) }),
            search: self.search.clone().unwrap_or_default(),
            ..ExportRequest::of(table, self.filter.filter())
        };
        self.saving.write(store, request, &self.out, as_json, progress)
    }
}

impl Saved {
    pub fn run(&self, store: &Backsight, as_json: bool, progress: &Progress) -> Result<Output> {
        let Some(name) = &self.name else {
            let views = store.saved_views()?;
            let rows = views.iter().map(|line| {
                vec![line.view.name.clone(), line.summary.clone(), line.view.out.clone().unwrap_or_default()]
            });
            let lines = if views.is_empty() {
                vec!["No view is saved. Add --save NAME to show, explore, query or export.".to_owned()]
            } else {
                aligned(rows)
            };
            return Output::new(&json!({ "views": views }), lines);
        };
        if self.forget {
            return said(vec![store.forget_view(name)?]);
        }
        let view = store.saved_view(name)?;
        let out = self.out.clone().or(view.out.map(PathBuf::from)).unwrap_or_else(|| "-".into());
        let format = if is_pipe(&out) { self.format.clone().or(Some(view.format)) } else { self.format.clone() };
        write(store, &view.request, &out, format.as_deref(), as_json, progress)
    }
}
