//! The demo's suites, graders and reported figures, read as any files are.

use backsight_api::{AnnotateRequest, Backsight, CheckRequest, ImportReport, RetractRequest};
use backsight_formats::{Assignment, Input, Mapping, ReadOptions, Reading, Spool, gather_logs, read_rows, read_source};
use backsight_record::{Action, Batch, Catalog, Contract, Error, Problems, Progress, Record, Result};
use backsight_view::Filter;

use super::{DATASET, graders, harness};
use crate::examples::{BROKER, TRADE_RUNS, TRADE_SUITE};

const TRADE: &str = "demo-trade";
/// It brings its own outcomes, so that undoing it leaves only a line in the record.
const WRONG_FILE: &str = "dataset,system,evidence,question,probability,outcome\ndemo,scratch,synthetic,a test,0.9,0\n";

fn contract_in(readings: &[Reading]) -> Result<&Contract> {
    match readings.first().and_then(|reading| reading.statements.first()?.records.first()) {
        Some(Record::Contract(contract)) => Ok(contract),
        _ => Err(Error::internal("the demo's contract was not read")),
    }
}

pub(super) fn read_text(text: &str, set: &[Assignment], spool: &Spool) -> Result<Vec<Reading>> {
    let input = Input::Bytes { bytes: text.as_bytes(), name: DATASET };
    let mut sources = [read_source(input, &ReadOptions::default(), spool, &Progress::default())?];
    gather_logs(&mut sources)?;
    let mapping = &Mapping { set: set.to_vec(), ..Mapping::default() };
    sources[0]
        .tables
        .iter()
        .map(|table| read_rows(table, mapping, &Catalog::default(), &mut Problems::default(), &Progress::default()))
        .collect()
}

pub(super) fn store_all(
    store: &Backsight,
    parts: Vec<Vec<Reading>>,
    spool: &Spool,
    progress: &Progress,
) -> Result<ImportReport> {
    store.store_readings(
        parts.into_iter().flatten().collect(),
        spool,
        Batch::new(Action::Demo, String::new()),
        progress,
    )
}

pub(super) fn add(store: &Backsight, progress: &Progress) -> Result<Vec<String>> {
    let spool = Spool::default();
    let read = |text: &str, set: &[Assignment]| read_text(text, set, &spool);
    let add = |parts: Vec<Vec<Reading>>| store_all(store, parts, &spool, progress);
    let (desk, notes) = (read(harness::CONTRACT, &[])?, read(graders::CONTRACT, &[])?);
    let runs = read(&harness::runs(&contract_in(&desk)?.cases), &[])?;
    let graded = Reading::of_records(graders::records(contract_in(&notes)?, &spool)?, DATASET);
    let mut summary = add(vec![desk, runs, notes, graded])?.summary;

    let as_demo = [Assignment { role: "dataset".to_owned(), value: TRADE.to_owned() }];
    add([TRADE_SUITE, BROKER, TRADE_RUNS].into_iter().map(|text| read(text, &as_demo)).collect::<Result<_>>()?)?;
    let filter = Filter::default().with("dataset", TRADE);
    summary.extend(
        store.check(&CheckRequest { filter, ..CheckRequest::default() }, progress)?.summary.into_iter().take(1),
    );

    if let Some(batch) = add(vec![read(WRONG_FILE, &[])?])?.batch {
        let reason = "It was the wrong file.".to_owned();
        store.retract(&RetractRequest { batch, reason, tell_clients: false }, progress)?;
    }
    if let Some(batch) = add(vec![read(harness::REPORTED, &[])?])?.batch {
        let text = "Its price feed was empty, so the calls were guesses.".to_owned();
        store.annotate(
            &AnnotateRequest { batch, text, invalid: true, run: Some("empty-feed".to_owned()), tell_clients: false },
            progress,
        )?;
    }
    Ok(summary)
}
