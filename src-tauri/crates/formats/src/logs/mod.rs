//! The logs of evaluation tools, recognised by their content and read as a stream.

mod chat;
mod gather;
mod inspect;
pub(crate) mod json;
mod junit;
mod langfuse;
mod lenient;
mod mlflow;
mod otel;
mod promptfoo;
mod summaries;
mod transcripts;
mod trial;
mod walk;

use std::io::{BufRead, BufReader, Read, Seek};

use backsight_record::{Error, Progress, Result};
use quick_xml::events::Event;
use serde_json::Value;

use self::gather::Log;
pub(crate) use self::langfuse::is_export as is_langfuse_export;
use self::lenient::MOST_ITEM_BYTES;
pub(crate) use self::lenient::nan_as_null;
use self::walk::{Outline, Route, Stopped, walk};
use crate::text::{bad_file, decoding};
use crate::{Spool, Table};

/// How much of a file is looked at to recognise it.
pub(crate) const START_BYTES: u64 = 4 << 20;

/// One tool's JSON.
trait Reader {
    fn route(&self) -> Route;
    fn take(&mut self, path: &str, piece: Value, line: u32, log: &mut Log) -> Result<()>;
    fn finish(&mut self, log: &mut Log) -> Result<()>;
}

pub(crate) struct Recognised {
    /// Its name, for a person.
    pub format: &'static str,
    pub tables: Vec<Table>,
    pub warnings: Vec<String>,
}

fn broken(file: &str, stopped: Stopped) -> Error {
    match stopped {
        Stopped::Broken { line, cause } => bad_file(file, format!("on line {line}, {cause}")),
        Stopped::Refused(error) => error,
    }
}

fn recognise(outline: &Outline) -> Option<(&'static str, Box<dyn Reader>)> {
    let anywhere = |holders: &[&str], paths: &[&str]| holders.iter().any(|holder| outline.has_under(holder, paths));
    let is_scores =
        |paths: &[&str]| anywhere(&["", "[]", "data[]"], &[paths, &["id", "name", "source", "timestamp"]].concat());
    let is_trace = |id: &str| anywhere(&["", "[]"], &[&format!("info.{id}")]);
    let spans = [
        "resourceSpans",
        "resourceLogs",
        "batches[].resource",
        "batches[].scopeSpans",
        "batches[].instrumentationLibrarySpans",
    ];
    Some(if outline.has(&["eval.task", "eval.model"]) {
        ("Inspect AI log", Box::new(inspect::Inspect::default()))
    } else if outline.has(&["results.results"])
        || outline.has(&["evalId", "results"])
        || outline.has(&["provider.id", "testCase", "success"])
    {
        ("promptfoo results", Box::new(promptfoo::Promptfoo::default()))
    } else if spans.iter().any(|path| outline.has(&[path])) {
        ("OpenTelemetry traces", Box::new(otel::Otel::default()))
    } else if is_trace("trace_id") || is_trace("request_id") || outline.has(&["traces[].info"]) {
        ("MLflow traces", Box::new(mlflow::Mlflow))
    } else if is_scores(&["dataType"]) || is_scores(&["data_type"]) {
        ("Langfuse scores", Box::new(langfuse::Langfuse::default()))
    } else if anywhere(&["", "[]"], &["task_id", "traj"]) {
        ("Chat transcripts", Box::new(transcripts::Transcripts::default()))
    } else if outline.has(&["benchmark_id", "metrics.primary"]) || outline.has(&["record_count", "metrics", "run_id"]) {
        ("Published summary", Box::new(summaries::Summaries))
    } else {
        return None;
    })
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
        match text
            .by_ref()
            .take(MOST_ITEM_BYTES as u64 + 1)
            .read_until(b'\n', &mut line)
            .map_err(|cause| bad_file(file, cause))?
        {
            0 => break,
            length if length > MOST_ITEM_BYTES => {
                return Err(bad_file(file, format!("line {number} is past the limit of 64 MiB")));
            }
            _ => {}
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

fn finished(format: &'static str, log: Log) -> Result<Recognised> {
    let file = log.file.clone();
    match log.into_tables() {
        (tables, _) if tables.is_empty() => {
            Err(bad_file(&file, format!("it holds no runs (it was read as: {format})")))
        }
        (tables, warnings) => Ok(Recognised { format, tables, warnings }),
    }
}

/// Nothing if the file is no log that is known.
pub(crate) fn read(
    mut source: impl Read + Seek,
    file: &str,
    spool: &Spool,
    progress: &Progress,
) -> Result<Option<Recognised>> {
    let unreadable = |cause| bad_file(file, cause);
    let (mut raw, mut start, mut log) = (Vec::new(), Vec::new(), Log::new(file, spool));
    source.by_ref().take(START_BYTES).read_to_end(&mut raw).and_then(|_| source.rewind()).map_err(unreadable)?;
    if raw.starts_with(b"PK\x03\x04") {
        let is_log = inspect::read_archive(BufReader::new(source), &mut log, progress)?;
        return is_log.then(|| finished("Inspect AI log", log)).transpose();
    }
    decoding(&raw, raw.as_slice()).read_to_end(&mut start).map_err(unreadable)?;
    let (start, text) = (start.trim_ascii_start(), BufReader::new(decoding(&raw, source)));
    if start.starts_with(b"<") && is_junit(start) {
        junit::read(text, &mut log, progress)?;
        return finished("JUnit XML", log).map(Some);
    }
    if !start.starts_with(b"{") && !start.starts_with(b"[") {
        return Ok(None);
    }
    let (first, rest) = start.split_at(start.iter().position(|&byte| byte == b'\n').unwrap_or(start.len()));
    let is_lines = Outline::of(first).1 && !rest.trim_ascii().is_empty();
    let Some((format, mut reader)) = recognise(&Outline::of(start).0) else { return Ok(None) };
    let (route, mut done) = (reader.route(), 0);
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
        read_lines(text, route, take, file)?;
    } else {
        walk(text, route, &mut |path, piece, line| take(Ok((path, piece)), line))
            .map_err(|stopped| broken(file, stopped))?;
    }
    reader.finish(&mut log)?;
    finished(format, log).map(Some)
}

/// Langfuse's CSV export, read as its JSON is.
pub(crate) fn read_langfuse(table: Table, spool: &Spool) -> Result<Recognised> {
    let (mut reader, mut log) = (langfuse::Langfuse::default(), Log::new(&table.file, spool));
    for row in &table.rows {
        let fields = table.columns.iter().enumerate().map(|(place, column)| (&*column.name, row.cell(place)));
        match &row.fault {
            Some(fault) => log.fault(row.line, &fault.column, &fault.value, &fault.expected),
            None => reader.take("[]", fields.filter(|(_, cell)| !cell.is_empty()).collect(), row.line, &mut log)?,
        }
    }
    reader.finish(&mut log)?;
    finished("Langfuse scores", log)
}
