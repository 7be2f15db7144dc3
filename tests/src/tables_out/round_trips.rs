//! An exported table, imported into another store, is the same table.

use super::FORMATS;
use crate::support::*;

/// The new store is in UTC, whatever the first is in.
#[track_caller]
fn comes_back(desk: &Desk, table: &str) {
    let as_csv = |desk: &Desk| {
        desk.text(&format!("export {table} --out all.csv"));
        desk.read_csv("all.csv")
    };
    for format in FORMATS {
        let (name, other) = (format!("out.{format}"), Desk::new());
        desk.text(&format!("export {table} --out {name}"));
        assert!(desk.json(&format!("import {name}"))["batch"].is_null(), "{name} adds nothing to its own store");
        std::fs::copy(desk.path(&name), other.path(&name)).unwrap();
        other.text(&format!("import {name}"));
        assert_eq!(as_csv(&other), as_csv(desk), "{name}");
    }
}

#[test]
fn forecasts_keep_their_numbers_and_their_text() {
    let file = "question,made_at,due_at,probability,change,zip,memo
007,2020-01-01T14:30:00Z,2020-01-02,0.1234567890123456,-0.015,02134,=1+1
008,2020-01-02,2020-01-03,0.6,0.00000002,10001,\"é \"\"q\"\",\nline\"
009,2020-01-02,2999-01-01,0.6,,10002,'=quoted
";
    comes_back(&Desk::with(file), "forecasts --status all");
}

#[test]
fn a_time_is_not_moved_into_its_exchanges_zone() {
    let file = "question,exchange,made_at,due_at,direction,change\na,Tokyo,2020-01-06T12:00:00Z,2020-01-08,up,0.01\n";
    comes_back(&Desk::with(file), "forecasts");
}

#[test]
fn midnight_and_an_hour_that_the_clocks_repeat_are_kept() {
    let desk = Desk::new();
    desk.text("zone America/New_York");
    let times = ["2020-11-01T05:30:00Z", "2020-11-01T06:30:00Z", "2020-11-02T05:00:00Z", "2020-11-02T14:30:00.250Z"];
    desk.import(table("question,made_at,probability,outcome", times.map(|time| format!("a,{time},0.7,1"))), "");
    comes_back(&desk, "forecasts");
}

#[test]
fn prices_keep_their_subjects_and_stay_adjusted() {
    let desk = Desk::with("subject,date,Adj Close\n0700,2020-01-02,10.5\n@ES,2020-01-02,3250\n");
    desk.import("subject,at,price\nCL,2020-04-20T18:30:00Z,-37.63\n", "");
    comes_back(&desk, "prices");
}
