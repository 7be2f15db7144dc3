//! Any ordinary file goes in. The binary samples were written by other tools: see `fixtures/ordinary/make.py`.

mod cells;
mod containers;
mod fuzz;
mod guidance;
mod prices;

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;

use crate::support::*;

const CLEAN: &str = "question,made_at,due_at,probability,outcome,city
007,2020-01-02T14:30:00Z,2020-01-13,0.7,1,Zürich
008,2020-01-03T09:00:00Z,2020-02-01,0.25,0,Genève
009,2020-01-14T16:45:00Z,2020-02-20,0.1,,Paris
";

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(repository().join("fixtures").join("ordinary").join(name)).unwrap()
}

fn gzipped(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// Some columns of an export, each row's joined by spaces, sorted.
#[track_caller]
fn exported(desk: &Desk, what: &str, columns: &str) -> Vec<String> {
    desk.text(&format!("export {what} --out out.csv"));
    let line = |row: &Value| columns.split(' ').map(|name| row[name].as_str().unwrap()).collect::<Vec<_>>().join(" ");
    let mut lines: Vec<String> = desk.read_csv("out.csv").iter().map(line).collect();
    lines.sort();
    std::fs::remove_file(desk.path("out.csv")).unwrap();
    lines
}

#[track_caller]
fn stored(desk: &Desk, columns: &str) -> Vec<String> {
    exported(desk, "forecasts --status all", columns)
}

/// The forecasts that a file gives in a new store.
#[track_caller]
fn read(file: impl AsRef<[u8]>, flags: &str, columns: &str) -> Vec<String> {
    let desk = Desk::new();
    desk.import(file, flags);
    stored(&desk, columns)
}

#[track_caller]
fn warnings(file: impl AsRef<[u8]>, flags: &str) -> String {
    Desk::new().import(file, flags)["warnings"].to_string()
}

#[track_caller]
fn reads_as_clean(file: impl AsRef<[u8]>, flags: &str, what: &str) {
    let expected: Vec<String> = CLEAN.lines().skip(1).map(|line| line.replace(',', " ")).collect();
    assert_eq!(read(file, flags, "question made_at due_at probability outcome city"), expected, "{what}");
}
