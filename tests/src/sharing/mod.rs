//! The record in the right hands: slices, withheld batches, verifying, and backups.

mod backups;
mod client_record;
mod clocks;
mod fields;
mod house_text;
mod isolation;
mod names;
#[cfg(unix)]
mod read_only;
mod salts;
mod slices;
mod stores;
mod surface;
mod tampering;
mod withheld;

use std::path::Path;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection};

use crate::support::*;

/// In lower case, since names of columns and dimensions are folded to it.
const MARKER: &str = "zqmarkerzq";
const STORE: &str = "test.backsight";
const SLICE: &str = "acme.backsight";
const IN_SLICE: &str = "--store acme.backsight";
const IN_PREVIEW: &str = "--as-client Acme";

/// Imports a file, and gives its batch.
#[track_caller]
fn add(desk: &Desk, name: &str, content: &str, flags: &str) -> String {
    desk.write(name, content);
    text(&desk.json(&format!("import {name} {flags}"))["batch"]).to_owned()
}

/// A forecast of 90% on each question.
#[track_caller]
fn forecast(desk: &Desk, client: &str, questions: &[&str]) -> String {
    let rows = questions.iter().map(|question| format!("{client},{question},0.9"));
    add(desk, "in.csv", &table("client,question,probability", rows), "")
}

/// A run of the case `quote` with its transcript, and a model's verdict that waits for review.
fn run_of(client: &str, dataset: &str, system: &str, answer: &str) -> String {
    let run = json!({
        "kind": "run", "client": client, "dataset": dataset, "system": system, "at": "2026-01-05",
        "evidence": "replay", "case": "quote", "trial": 1, "answer": answer, "latency_ms": 500,
        "steps": [{ "kind": "tool", "name": "get_price", "text": answer }],
        "verdicts": [{ "check": "tone", "verdict": "pass", "by": "model", "grader": "judge" }],
    });
    run.to_string() + "\n"
}

fn fixture(name: &str) -> String {
    std::fs::read_to_string(repository().join("fixtures/stores/v2").join(name)).unwrap()
}

/// A desk with the files of `fixtures/clients` on it.
fn with_client_files() -> Desk {
    let desk = Desk::new();
    for entry in std::fs::read_dir(repository().join("fixtures/clients")).unwrap() {
        let entry = entry.unwrap();
        std::fs::copy(entry.path(), desk.0.path().join(entry.file_name())).unwrap();
    }
    desk
}

/// Runs a command that stores a batch, and gives the batch.
#[track_caller]
fn batch_of(desk: &Desk, arguments: &str) -> String {
    text(&desk.json(arguments)["batch"]).to_owned()
}

/// All that Acme's next slice holds, decoded. It must verify.
#[track_caller]
fn sent_to_acme(desk: &Desk) -> String {
    issue(desk, SLICE);
    desk.text(&format!("{IN_SLICE} verify"));
    desk.text(&format!("{IN_SLICE} export record --out sent.jsonl"));
    String::from_utf8(bytes(desk, "sent.jsonl")).unwrap()
}

/// In any case.
#[track_caller]
fn assert_not_sent(desk: &Desk, words: &[&str]) {
    for line in sent_to_acme(desk).lines() {
        for word in words {
            assert!(!line.to_lowercase().contains(&word.to_lowercase()), "Acme is sent {word}: {line}");
        }
    }
}

fn bytes(desk: &Desk, name: &str) -> Vec<u8> {
    std::fs::read(desk.path(name)).unwrap()
}

fn duplicate(desk: &Desk, from: &str, to: &str) {
    desk.write(to, bytes(desk, from));
}

#[track_caller]
fn issue(desk: &Desk, name: &str) -> Value {
    desk.json(&format!("slice Acme --out {name} --issuer House"))
}

#[track_caller]
fn checkpoint(desk: &Desk, flags: &str) -> String {
    desk.text(&format!("checkpoint {flags}")).trim().to_owned()
}

/// The faults that a `verify` which must fail has found.
#[track_caller]
fn faults(desk: &Desk, flags: &str) -> String {
    let found: Value = serde_json::from_slice(&desk.exits(1, &format!("verify {flags} --json")).stdout).unwrap();
    assert_eq!((&found["answer"], &found["consistent"]), (&json!("failed"), &json!(false)));
    found["faults"].to_string()
}

/// Runs SQL on a file as any SQLite tool could, with the guards against change taken off.
fn sql(path: &Path, statements: &str) {
    let unguard =
        ["appends", "never_changes", "never_leaves"].map(|name| format!("DROP TRIGGER IF EXISTS segment_{name};"));
    let all = format!("PRAGMA synchronous = OFF; {} {statements}", unguard.concat());
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let mut connection = SqliteConnectOptions::new().filename(path).connect().await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(all.as_str())).execute(&mut connection).await.unwrap();
        connection.close().await.unwrap();
    });
}

#[derive(Clone, PartialEq, sqlx::FromRow)]
struct Segment {
    audience: String,
    sequence: i64,
    header_version: i64,
    origin: String,
    previous: Vec<u8>,
    kind: String,
    batch: String,
    body_hash: Vec<u8>,
    author: String,
    time_us: i64,
    link: Vec<u8>,
    body: Vec<u8>,
}

impl Segment {
    /// Empty where the body is withheld.
    fn lines(&self) -> String {
        if self.body.is_empty() {
            return String::new();
        }
        String::from_utf8(zstd::decode_all(self.body.as_slice()).unwrap()).unwrap()
    }

    fn set_lines(&mut self, lines: &str) {
        self.body = zstd::encode_all(lines.as_bytes(), 0).unwrap();
    }

    fn place(&self) -> String {
        format!("segment {} of {}", self.sequence, self.audience)
    }
}

/// In the order in which they were written.
fn segments(path: &Path) -> Vec<Segment> {
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let mut connection = SqliteConnectOptions::new().filename(path).connect().await.unwrap();
        let all: Vec<Segment> =
            sqlx::query_as("SELECT * FROM segment ORDER BY rowid").fetch_all(&mut connection).await.unwrap();
        connection.close().await.unwrap();
        all
    })
}

/// Puts these in place of all of a file's segments.
fn rewrite(path: &Path, segments: &[Segment]) {
    let insert = |segment: &Segment| {
        let Segment { audience, sequence, header_version, origin, kind, batch, author, time_us, .. } = segment;
        let [previous, body_hash, link, body] =
            [&segment.previous, &segment.body_hash, &segment.link, &segment.body].map(hex::encode);
        format!(
            "INSERT INTO segment VALUES ('{audience}', {sequence}, {header_version}, '{origin}', x'{previous}', \
            '{kind}', '{batch}', x'{body_hash}', '{author}', {time_us}, x'{link}', x'{body}');"
        )
    };
    sql(path, &format!("BEGIN; DELETE FROM segment; {} COMMIT;", segments.iter().map(insert).collect::<String>()));
}

/// Makes every hash and link anew, as the owner of a file could from `docs/record-format.md`.
fn relink(segments: &mut [Segment]) {
    let mut heads = std::collections::HashMap::<String, Vec<u8>>::new();
    for segment in segments {
        segment.previous = heads.get(&segment.audience).cloned().unwrap_or_else(|| vec![0; 32]);
        segment.body_hash = Sha256::digest(segment.lines().as_bytes()).to_vec();
        let [version, sequence, time] =
            [segment.header_version, segment.sequence, segment.time_us].map(i64::to_be_bytes);
        let fields: [&[u8]; 11] = [
            b"backsight-segment",
            &version,
            segment.origin.as_bytes(),
            segment.audience.as_bytes(),
            &sequence,
            &segment.previous,
            segment.kind.as_bytes(),
            segment.batch.as_bytes(),
            &segment.body_hash,
            segment.author.as_bytes(),
            &time,
        ];
        let mut hasher = Sha256::new();
        for field in fields {
            hasher.update((field.len() as u64).to_be_bytes());
            hasher.update(field);
        }
        segment.link = hasher.finalize().to_vec();
        heads.insert(segment.audience.clone(), segment.link.clone());
    }
}

/// Where a file holds some text: "bytes" for the file as it is, and the kind of each segment that decodes to it.
fn places_of(desk: &Desk, name: &str, wanted: &str) -> Vec<String> {
    let holding = segments(&desk.path(name)).into_iter().filter(|segment| segment.lines().contains(wanted));
    let mut places: Vec<String> = holding.map(|segment| segment.kind).collect();
    if bytes(desk, name).windows(wanted.len()).any(|window| window == wanted.as_bytes()) {
        places.push("bytes".to_owned());
    }
    places
}

#[track_caller]
fn assert_nowhere(desk: &Desk, name: &str, wanted: &str) {
    let places = places_of(desk, name, wanted);
    assert!(places.is_empty(), "{name} has {wanted} in {places:?}");
}
