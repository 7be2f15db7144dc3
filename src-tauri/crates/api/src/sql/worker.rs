//! Polars cannot be interrupted, and running out of memory ends its process. So each query runs in a second copy of this
//! program, which has only the tables that it is sent, and which is ended at a limit or on Cancel.

use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio, exit};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use backsight_record::words::{count, counted};
use backsight_record::{Error, ErrorCode, Progress, Result};
use backsight_tables::sql::answer;
use serde::{Deserialize, Serialize};

use super::Sql;
use super::tables::NamedTables;

const FLAG: &str = "--answer-one-query";
const USUAL_SECONDS: u32 = 60;
const USUAL_MEGABYTES: u32 = 4_000;
/// How often the limits and Cancel are looked at.
const TICK: Duration = Duration::from_millis(4);

// The worker's exit statuses. With `REFUSED`, its output is the reason.
const REFUSED: i32 = 10;
const TOO_SLOW: i32 = 11;
const TOO_LARGE: i32 = 12;

static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// One line of JSON, which the tables' bytes follow.
#[derive(Serialize, Deserialize)]
struct Job {
    sql: String,
    seconds: u32,
    megabytes: u32,
    most_rows: usize,
    /// Each name, with the lengths of its parts.
    tables: Vec<(String, Vec<usize>)>,
}

/// Names a program whose `main` starts with [`serve_queries`].
pub fn run_queries_in(program: PathBuf) {
    PROGRAM.get_or_init(|| program);
}

/// For the start of `main`. In a copy that was started to answer a query, it does so and never returns.
pub fn serve_queries() {
    if std::env::args_os().nth(1).is_some_and(|first| first == FLAG) {
        exit(serve().unwrap_or(1));
    }
    if let Ok(program) = std::env::current_exe() {
        run_queries_in(program);
    }
}

/// The worker holds itself to its limits, so that they hold even if whoever asked has gone.
fn watch(seconds: u32, megabytes: u32) {
    let start = Instant::now();
    loop {
        if start.elapsed().as_secs() >= u64::from(seconds) {
            exit(TOO_SLOW);
        }
        if memory_stats::memory_stats().is_some_and(|used| used.physical_mem / 1_000_000 >= megabytes as usize) {
            exit(TOO_LARGE);
        }
        std::thread::sleep(TICK * 5);
    }
}

fn serve() -> io::Result<i32> {
    let mut input = io::stdin().lock();
    let mut line = String::new();
    input.read_line(&mut line)?;
    let Job { sql, seconds, megabytes, most_rows, tables: lengths } = serde_json::from_str(&line)?;
    std::thread::Builder::new().spawn(move || watch(seconds, megabytes))?;
    let mut tables = Vec::new();
    for (name, lengths) in lengths {
        let mut parts: Vec<Vec<u8>> = lengths.into_iter().map(|length| vec![0; length]).collect();
        parts.iter_mut().try_for_each(|part| input.read_exact(part))?;
        tables.push((name, parts));
    }
    let answered = std::panic::catch_unwind(|| answer(&sql, tables, most_rows));
    let (status, parts) = match answered.unwrap_or_else(|_| Err("polars cannot run it as it is written".to_owned())) {
        Ok((total, bytes)) => (0, [bytes, (total as u64).to_le_bytes().into()]),
        Err(why) => (REFUSED, [why.into_bytes(), Vec::new()]),
    };
    let mut out = io::stdout().lock();
    parts.iter().try_for_each(|part| out.write_all(part))?;
    out.flush().map(|()| status)
}

/// Its exit status, if it had one, and its output.
fn run(job: &Job, tables: &NamedTables, progress: &Progress) -> io::Result<(Option<i32>, Vec<u8>)> {
    let program = PROGRAM.get().ok_or(io::ErrorKind::NotFound)?;
    let mut child =
        Command::new(program).arg(FLAG).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let (mut input, mut output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    let line = serde_json::to_string(job)?;
    std::thread::scope(|scope| {
        let exchange = scope.spawn(move || {
            // A worker that stops reading has met a limit, which its status tells.
            writeln!(input, "{line}")
                .and_then(|()| tables.iter().flat_map(|(_, parts)| parts).try_for_each(|part| input.write_all(part)))
                .ok();
            drop(input);
            let mut bytes = Vec::new();
            output.read_to_end(&mut bytes).map(|_| bytes)
        });
        while !exchange.is_finished() {
            if progress.is_cancelled() {
                child.kill()?;
            }
            std::thread::sleep(TICK);
        }
        Ok((child.wait()?.code(), exchange.join().map_err(|_| io::ErrorKind::Other)??))
    })
}

/// How many rows the result has, and the first of them.
pub(super) fn ask(sql: &Sql, tables: &NamedTables, most_rows: usize, progress: &Progress) -> Result<(usize, Vec<u8>)> {
    let job = Job {
        sql: sql.text.clone(),
        seconds: sql.seconds.unwrap_or(USUAL_SECONDS),
        megabytes: sql.megabytes.unwrap_or(USUAL_MEGABYTES),
        most_rows,
        tables: tables.iter().map(|(name, parts)| (name.clone(), parts.iter().map(Vec::len).collect())).collect(),
    };
    let (status, mut bytes) = run(&job, tables, progress).map_err(|cause| {
        Error::new(ErrorCode::Io, format!("Cannot start the process that runs a query: {cause}."))
            .hint("If Backsight has just been upgraded, start it again.")
    })?;
    progress.check()?;
    let stopped = |why: String| {
        Err(Error::usage(format!("The query was stopped {why}."))
            .hint("Narrow it, or look for a join that multiplies its rows."))
    };
    match (status, bytes.split_last_chunk().map(|(rows, total)| (rows.len(), u64::from_le_bytes(*total)))) {
        (Some(0), Some((length, total))) => {
            bytes.truncate(length);
            Ok((total as usize, bytes))
        }
        (Some(REFUSED), _) => Err(Error::usage(format!("The query cannot run: {}.", String::from_utf8_lossy(&bytes)))
            .hint("The tables are forecasts, runs, verdicts, routes and prices. Put a name such as \"case\" or \"role.note\" in double quotes.")),
        (Some(TOO_SLOW), _) => stopped(format!("at its limit of {}", counted(job.seconds, "second"))),
        (Some(TOO_LARGE), _) => stopped(format!("at its limit of {} MB of memory", count(job.megabytes))),
        _ => stopped("because it needs more memory than there is, or is nested too deeply".to_owned()),
    }
}
