//! The logs of evaluation tools, recognised by their content and read as a stream.

mod bfcl;
mod chat;
mod check_names;
mod deepeval;
mod gather;
mod inspect;
mod joining;
pub(crate) mod json;
mod junit;
mod junit_rounds;
mod langfuse;
mod lenient;
mod lm_eval;
mod mlflow;
mod otel;
mod otel_spans;
mod promptfoo;
mod summaries;
mod swe_bench;
mod tau2;
mod transcripts;
mod trial;
mod walk;

use std::io::{BufRead, BufReader, Read, Seek};

use backsight_record::{Error, Progress, Result};
use quick_xml::events::Event;
use serde_json::Value;

pub use self::check_names::{counts_faults, counts_merits};
pub use self::gather::Log;
pub use self::joining::gather_logs;
use self::lenient::MOST_ITEM_BYTES;
pub(crate) use self::lenient::nan_as_null;
pub(crate) use self::walk::Outline;
use self::walk::{Route, Stopped, walk};
use crate::Table;
use crate::text::bad_file;

/// One tool's JSON.
trait Reader {
    fn route(&self) -> Route;
    fn take(&mut self, path: &str, piece: Value, line: u32, log: &mut Log) -> Result<()>;

    fn finish(&mut self, _: &mut Log) -> Result<()> {
        Ok(())
    }
}

pub(crate) struct LogFormat {
    /// For a person.
    name: &'static str,
    reader: Box<dyn Reader>,
    /// Each line is a document.
    is_lines: bool,
}

/// A file that a tool keeps beside its results, with why it is not read.
struct Companion(&'static str);

impl Reader for Companion {
    fn route(&self) -> Route {
        Route { pieces: &["[]"], skipped: &[] }
    }

    fn take(&mut self, _: &str, _: Value, _: u32, _: &mut Log) -> Result<()> {
        Ok(())
    }

    fn finish(&mut self, log: &mut Log) -> Result<()> {
        log.passed_over = Some(self.0);
        Ok(())
    }
}

fn broken(file: &str, stopped: Stopped) -> Error {
    match stopped {
        Stopped::Broken { line, cause } => bad_file(file, format!("on line {line}, {cause}")),
        Stopped::Refused(error) => error,
    }
}

fn reader_of(outline: &Outline, start: &str) -> Option<(&'static str, Box<dyn Reader>)> {
    let anywhere = |holders: &[&str], paths: &[&str]| holders.iter().any(|holder| outline.has_under(holder, paths));
    let is_scores =
        |paths: &[&str]| anywhere(&["", "[]", "data[]"], &[paths, &["id", "name", "source", "timestamp"]].concat());
    let is_trace = |id: &str| anywhere(&["", "[]"], &[&format!("info.{id}")]);
    let spans = [
        "resourceSpans",
        "resourceLogs",
        "resourceMetrics",
        "batches[].resource",
        "batches[].scopeSpans",
        "batches[].instrumentationLibrarySpans",
    ];
    let has_spans = spans.iter().any(|path| outline.has(&[path]));
    Some(if outline.has(&["eval.task", "eval.model"]) {
        (inspect::FORMAT, Box::new(inspect::Inspect::default()))
    } else if outline.has(&["eval_set_id", "tasks"]) || outline.has_under_some_key(&["eval.task", "eval.model"]) {
        (inspect::FORMAT, Box::new(Companion("it only lists Inspect's logs, which hold the runs")))
    } else if outline.has(&["results.results"])
        || outline.has(&["evalId", "results"])
        || outline.has(&["provider.id", "testCase", "success"])
    {
        ("promptfoo results", Box::new(promptfoo::Promptfoo::default()))
    } else if has_spans {
        ("OpenTelemetry traces", Box::new(otel::Otel::default()))
    } else if is_trace("trace_id") || is_trace("request_id") || outline.has(&["traces[].info"]) {
        (mlflow::FORMAT, Box::new(mlflow::Mlflow::default()))
    } else if is_scores(&["dataType"]) || is_scores(&["data_type"]) {
        (langfuse::FORMAT, Box::new(langfuse::Langfuse::default()))
    } else if anywhere(&["", "[]"], &["task_id", "traj"]) {
        ("Chat transcripts", Box::new(transcripts::Transcripts::default()))
    } else if outline.has(&["info.agent_info"]) && ["tasks", "simulations"].iter().any(|list| outline.has(&[list])) {
        (tau2::FORMAT, Box::new(tau2::Tau2::default()))
    } else if outline.has(&["task_id", "termination_reason", "reward_info"]) {
        (tau2::FORMAT, Box::new(Companion("it is one simulation, which its run's results.json lists")))
    } else if outline.has(&["doc_id", "doc", "resps"]) {
        (lm_eval::FORMAT, Box::new(lm_eval::Samples::default()))
    } else if outline.has(&["results", "configs", "n-shot"]) {
        (lm_eval::FORMAT, Box::new(lm_eval::Results))
    } else if anywhere(&["", "testRunData"], &["testCases"]) && start.contains("\"metricsData\"") {
        ("DeepEval test run", Box::new(deepeval::DeepEval::default()))
    } else if outline.has(&["accuracy", "correct_count", "total_count"]) {
        (bfcl::FORMAT, Box::new(bfcl::Bfcl::default()))
    } else if outline.has(&["id", "result", "input_token_count"]) || outline.has(&["id", "result", "traceback"]) {
        (bfcl::FORMAT, Box::new(Companion("it holds BFCL's answers, and the score file their verdicts")))
    } else if outline.has(&["total_instances", "resolved_ids"]) {
        (swe_bench::FORMAT, Box::new(swe_bench::SweBench))
    } else if outline.has_under_some_key(&["patch_exists", "resolved"]) {
        (
            swe_bench::FORMAT,
            Box::new(Companion("it is one instance, and only the run's final report counts those that broke")),
        )
    } else if outline.has(&["benchmark_id", "metrics.primary"]) || outline.has(&["record_count", "metrics", "run_id"]) {
        ("Published summary", Box::new(summaries::Summaries))
    } else {
        return None;
    })
}

/// From the start of some JSON, and its outline.
pub(crate) fn recognise(outline: &Outline, start: &str) -> Option<LogFormat> {
    let (name, reader) = reader_of(outline, start)?;
    let (first, rest) = start.split_once('\n').unwrap_or((start, ""));
    let (_, is_first_line_whole) = Outline::of(first.as_bytes());
    Some(LogFormat { name, reader, is_lines: is_first_line_whole && !rest.trim().is_empty() })
}

pub(crate) fn recognise_table(table: &Table) -> Option<LogFormat> {
    let (name, reader): (_, Box<dyn Reader>) = if langfuse::is_export(table) {
        (langfuse::FORMAT, Box::new(langfuse::Langfuse::default()))
    } else if table.has_all(&["trace_id", "trace", "assessments"]) {
        (mlflow::FORMAT, Box::new(mlflow::Mlflow::default()))
    } else {
        return None;
    };
    Some(LogFormat { name, reader, is_lines: true })
}

pub(crate) fn is_junit(start: &[u8]) -> bool {
    let mut reader = quick_xml::Reader::from_reader(start);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                return matches!(tag.local_name().as_ref(), "testsuites" | "testsuite");
            }
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

/// Each line is a document, and one that is broken is a bad row.
fn read_lines(
    mut text: impl BufRead,
    route: Route,
    mut take: impl FnMut(Result<(&str, Value), String>, u32) -> Result<()>,
    file: &str,
) -> Result<()> {
    let mut line = Vec::new();
    for number in 1..=u32::MAX {
        line.clear();
        let mut limited = text.by_ref().take(MOST_ITEM_BYTES as u64 + 1);
        let length = limited.read_until(b'\n', &mut line).map_err(|cause| bad_file(file, cause))?;
        if length == 0 {
            break;
        }
        if length > MOST_ITEM_BYTES {
            return Err(bad_file(file, format!("line {number} is past the limit of 64 MiB")));
        }
        // Nothing of a line is taken until all of it has been read.
        let mut pieces = Vec::new();
        let mut keep = |path: &str, piece: Value, _| {
            pieces.push((path.to_owned(), piece));
            Ok(())
        };
        match walk(line.as_slice(), route, &mut keep) {
            Ok(()) => pieces.into_iter().try_for_each(|(path, piece)| take(Ok((&path, piece)), number))?,
            Err(_) => take(Err(String::from_utf8_lossy(&line).trim().to_owned()), number)?,
        }
    }
    Ok(())
}

pub(crate) fn read_archive(source: impl Read + Seek, mut log: Log, progress: &Progress) -> Result<Log> {
    log.format = inspect::FORMAT;
    if inspect::read_archive(BufReader::new(source), &mut log, progress)? {
        return Ok(log);
    }
    Err(bad_file(&log.file, "it is a ZIP archive that is no workbook")
        .hint("Save the table as CSV, Excel, Parquet or JSON."))
}

pub(crate) fn read_junit(text: impl Read, mut log: Log, progress: &Progress) -> Result<Log> {
    log.format = junit::FORMAT;
    junit::read(BufReader::new(text), &mut log, progress)?;
    Ok(log)
}

pub(crate) fn read_json(text: impl Read, format: LogFormat, mut log: Log, progress: &Progress) -> Result<Log> {
    let LogFormat { name, mut reader, is_lines } = format;
    let file = log.file.clone();
    let text = BufReader::new(text);
    let route = reader.route();
    let mut done = 0;
    log.format = name;
    let mut take = |piece: Result<(&str, Value), String>, line: u32| {
        progress.step("Reading the file", done, 0)?;
        done += 1;
        match piece {
            Ok((path, piece)) => return reader.take(path, piece, line, &mut log),
            Err(text) => log.fault(line, "", &text, "a whole JSON object"),
        }
        Ok(())
    };
    if is_lines {
        read_lines(text, route, take, &file)?;
    } else {
        walk(text, route, &mut |path, piece, line| take(Ok((path, piece)), line))
            .map_err(|stopped| broken(&file, stopped))?;
    }
    reader.finish(&mut log)?;
    Ok(log)
}

/// A tool's export as a table, read as its JSON is.
pub(crate) fn read_table(table: &Table, LogFormat { name, mut reader, .. }: LogFormat, mut log: Log) -> Result<Log> {
    log.format = name;
    for row in &table.rows {
        let fields = table.columns.iter().enumerate().map(|(place, column)| (&*column.name, row.cell(place)));
        match &row.fault {
            Some(fault) => log.fault(row.line, &fault.column, &fault.value, &fault.expected),
            None => reader.take("[]", fields.filter(|(_, cell)| !cell.is_empty()).collect(), row.line, &mut log)?,
        }
    }
    reader.finish(&mut log)?;
    Ok(log)
}
