//! Everything that is printed passes through here, so that no record's text can steer the terminal.

use std::io::{BufRead, ErrorKind, IsTerminal, Read, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use backsight_api::words::{count, to_u32, visible};
use backsight_api::{Error, ErrorCode, Problems, Progress, Result, catch_panic};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde_json::Value;

use crate::question_text;

/// The exit statuses are a contract.
#[derive(Clone, Copy)]
pub enum Status {
    /// Done, or ship.
    Done = 0,
    /// Hold, or verification failed.
    Failed = 1,
    BadUsageOrInput = 2,
    /// Hold, only for lack of evidence.
    Unproven = 3,
}

/// What a shell reports for a program that an interrupt ended.
const INTERRUPTED: i32 = 130;

/// A command's result, in both of the forms that it can be printed in.
pub struct Output {
    pub json: Value,
    pub lines: Vec<String>,
    /// For standard error.
    pub remarks: Vec<String>,
    pub status: Status,
}

impl Output {
    pub fn new(json: &impl Serialize, lines: Vec<String>) -> Result<Self> {
        let mut json = serde_json::to_value(json).map_err(Error::internal)?;
        if let Value::Object(fields) = &mut json {
            fields.entry("figures").or_insert(Value::Array(Vec::new()));
        }
        Ok(Self { json, lines, remarks: Vec::new(), status: Status::Done })
    }

    pub fn print(self, as_json: bool) -> Result<Status> {
        write_lines(&mut std::io::stderr(), &self.remarks).ok();
        let mut out = std::io::BufWriter::new(std::io::stdout().lock());
        let written = if as_json {
            writeln!(out, "{}", escaped(&self.json.to_string()))
        } else {
            write_lines(&mut out, &self.lines)
        };
        match written.and_then(|()| out.flush()) {
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(Error::new(ErrorCode::Io, format!("Cannot print: {cause}.")))
            }
            _ => Ok(self.status),
        }
    }
}

fn write_lines(out: &mut impl Write, lines: &[String]) -> std::io::Result<()> {
    lines.iter().try_for_each(|line| writeln!(out, "{}", visible(line).trim_end()))
}

/// JSON escapes only the first 32 control characters, and terminals obey the others too.
fn escaped(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        if c.is_control() { safe.push_str(&format!("\\u{:04x}", u32::from(c))) } else { safe.push(c) }
    }
    safe
}

/// The next line of standard input, with its end.
pub fn read_line() -> Result<Option<Vec<u8>>> {
    const MOST_BYTES: u64 = 2 << 20;
    let mut line = Vec::new();
    match std::io::stdin().lock().take(MOST_BYTES).read_until(b'\n', &mut line) {
        Ok(0) => Ok(None),
        Ok(bytes) if bytes as u64 == MOST_BYTES => {
            Err(Error::new(ErrorCode::BadFile, "A line of standard input is past the limit of 1 MiB."))
        }
        Ok(_) => Ok(Some(line)),
        Err(cause) => Err(Error::new(ErrorCode::BadFile, format!("Cannot read standard input: {cause}."))),
    }
}

pub fn problem_lines(problems: &Problems) -> Vec<String> {
    let more = problems.total - to_u32(problems.listed.len());
    let mut lines: Vec<String> = problems.listed.iter().map(ToString::to_string).collect();
    if more > 0 {
        lines.push(format!("and {} more", count(more)));
    }
    lines
}

pub fn print_error(error: &Error) {
    let problems = problem_lines(&error.problems).into_iter().map(|problem| format!("  {problem}"));
    let questions = error.questions.iter().flat_map(question_text::question);
    let lines: Vec<String> = std::iter::once(format!("error: {error}"))
        .chain(problems)
        .chain(questions)
        .chain(error.hint.clone())
        .chain(question_text::remedies(&error.remedies))
        .collect();
    write_lines(&mut std::io::stderr(), &lines).ok();
}

/// Shows a bar on a terminal once the work has lasted long enough to need one.
pub fn with_progress<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !std::io::stderr().is_terminal() {
        return work(progress);
    }
    let (running, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style =
                ProgressStyle::with_template("{msg} {wide_bar}").unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::no_length().with_style(style);
            while finished.recv_timeout(Duration::from_millis(250)) == Err(RecvTimeoutError::Timeout) {
                if let Some(info) = progress.info() {
                    bar.set_message(info.stage);
                    bar.set_length(u64::from(info.total.max(info.done + 1)));
                    bar.set_position(u64::from(info.done));
                }
            }
            bar.finish_and_clear();
        });
        let _running = running;
        work(progress)
    })
}

#[derive(PartialEq)]
enum Event {
    Interrupted,
    Finished,
}

/// An interrupt stops the work in good order. With `patience`, work that is still waiting after that long, as for another
/// writer, is ended where it is, unless it has stored something.
pub fn interruptible<T>(
    progress: &Progress,
    patience: Option<Duration>,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let (sender, events) = mpsc::channel();
    let on_signal = sender.clone();
    let handler = move || on_signal.send(Event::Interrupted).unwrap_or_default();
    match patience {
        // It is refused under `nohup`, where a hang-up must stay ignored. A signal that ends the work still stores nothing.
        Some(_) => drop(ctrlc::try_set_handler(handler)),
        None => ctrlc::set_handler(handler).map_err(Error::internal)?,
    }
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if events.recv() != Ok(Event::Interrupted) {
                return;
            }
            progress.cancel();
            if let Some(patience) = patience
                && events.recv_timeout(patience) != Ok(Event::Finished)
                && !progress.has_stored()
            {
                std::process::exit(INTERRUPTED);
            }
        });
        // The handler keeps a sender for good, so the thread ends only when it is told to.
        let done = catch_panic(work);
        sender.send(Event::Finished).ok();
        done
    })
}

pub fn said(summary: Vec<String>) -> Result<Output> {
    Output::new(&serde_json::json!({ "summary": summary }), summary)
}
