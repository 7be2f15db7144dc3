//! Records in, frames and rows out, with no store.

mod caching;
mod folding;
mod querying;

use std::sync::Arc;

use backsight_record::{Instant, Progress, Record, Stamp};
use backsight_store::VerifiedSegments;
use serde_json::{Value, json};

use crate::{Cache, Records, Tables};

fn time(text: &str) -> Instant {
    text.parse().unwrap()
}

fn stamp(batch: usize) -> Arc<Stamp> {
    let time = time("2024-01-01T00:00:00Z") + chrono::TimeDelta::minutes(batch as i64);
    Arc::new(Stamp { batch: batch.to_string().into(), author: "test".into(), time, backdated: false })
}

/// Of the house, in the dataset `d`, unless it says otherwise.
fn record(kind: &str, fields: Value) -> Record {
    let mut whole = json!({ "kind": kind, "audience": "house", "dataset": "d" });
    whole.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    Record::from_line(&whole.to_string()).unwrap()
}

fn stored(batches: Vec<Vec<Record>>, cache: Option<Cache>) -> Arc<Records> {
    let mut segments = VerifiedSegments::default();
    for (batch, records) in batches.into_iter().enumerate() {
        segments.suppose(&stamp(batch), records);
    }
    Arc::new(Records::new(segments, cache).unwrap())
}

fn tables_at(records: &Arc<Records>, at: &str) -> Tables {
    Tables::new(records.clone(), time(at), &Progress::default()).unwrap()
}

/// A question, a forecast on it and its outcome.
fn settled(question: &str, due_at: &str, dims: Value) -> [Record; 3] {
    [
        record("question", json!({ "question": question, "due_at": due_at })),
        record("forecast", json!({ "question": question, "system": "s", "probability": 0.75, "dims": dims })),
        record("outcome", json!({ "question": question, "outcome": "yes" })),
    ]
}
