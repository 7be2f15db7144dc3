//! The whole record as JSON Lines, its schema, and the manual's logger.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

const FILE: &str = "question,probability,outcome\na,0.375,1\nb,0.8,1\n";

fn record_of(desk: &Desk) -> String {
    desk.text("export record --out record.jsonl");
    std::fs::read_to_string(desk.path("record.jsonl")).unwrap()
}

fn manual(page: &str) -> String {
    std::fs::read_to_string(repository().join("docs").join(page)).unwrap().replace("\r\n", "\n")
}

#[test]
fn every_record_of_the_demo_comes_back_with_the_same_checkpoint() {
    let (desk, other) = (Desk::with_demo(), Desk::new());
    let record = record_of(&desk);
    other.write("in.jsonl", &record);
    other.text("import in.jsonl");
    let checkpoint = desk.text("checkpoint");
    assert_eq!(other.text("checkpoint"), checkpoint);
    assert_eq!(other.json(&format!("verify --checkpoint {checkpoint}"))["answer"], "matches");
    assert!(record_of(&other) == record, "it exports again byte for byte");
    mentions(&record, &["\"kind\":\"trace\"", "\"kind\":\"retraction\"", "\"kind\":\"decision\""]);
}

#[test]
fn a_record_brings_its_earlier_state_up_to_date_and_joins_no_other() {
    let (desk, copy, stranger) = (Desk::with(FILE), Desk::new(), Desk::with(FILE));
    copy.import(record_of(&desk), "");
    desk.import("question,probability\nc,0.6\n", "");
    copy.import(record_of(&desk).replace('\n', "\r\n"), "");
    assert_eq!(copy.text("checkpoint"), desk.text("checkpoint"));
    let before = stranger.text("checkpoint");
    mentions(&stranger.import_refusal(record_of(&desk), ""), &["left as it is"]);
    assert_eq!(stranger.text("checkpoint"), before);
}

#[test]
fn a_record_that_was_edited_or_cut_short_makes_no_store() {
    let (record, other) = (record_of(&Desk::with(FILE)), Desk::new());
    mentions(&other.import_refusal(record.replace("0.375", "0.875"), ""), &["changed after it was exported"]);
    let short = &record[..record.rfind("{\"kind\":\"segment\"").unwrap()];
    mentions(&other.import_refusal(short, ""), &["ends before the record does"]);
    assert!(!other.store().exists());
}

#[test]
fn a_record_in_a_pipe_is_not_taken_for_a_table() {
    let (desk, other) = (Desk::with(FILE), Desk::new());
    record_of(&desk);
    let file = std::fs::File::open(desk.path("record.jsonl")).unwrap();
    let ended = other.command("import - --skip-bad").stdin(file).output().unwrap();
    assert_eq!(ended.status.code(), Some(2));
    mentions(&String::from_utf8(ended.stderr).unwrap(), &["whole record"]);
}

#[test]
fn the_published_schema_is_the_generated_one() {
    let published: Value = serde_json::from_str(&manual("record.schema.json")).unwrap();
    let generated: Value = serde_json::from_str(&Desk::new().text("schema")).unwrap();
    assert!(published == generated, "run: backsight schema > docs/record.schema.json");
}

#[test]
fn the_manuals_logger_writes_what_an_import_reads() {
    let (desk, page) = (Desk::new(), manual("record-format.md"));
    let (_, section) = page.split_once("## A logger in ten lines").unwrap();
    let (logger, _) = section.split_once("```python file=log.py\n").unwrap().1.split_once("```").unwrap();
    assert_eq!(logger.lines().count(), 10);
    desk.write("logger.py", logger);
    assert!(Command::new("python3").arg("logger.py").current_dir(&desk.0).status().unwrap().success());
    let import = desk.json("import agent.jsonl");
    assert_eq!(
        ["rows", "added", "outcomes_added", "warnings"].map(|field| import[field].clone()),
        [json!(3), json!(1), json!(1), json!([])]
    );
    close(&desk.show("calibration").overall("brier")["value"], 0.38 * 0.38);
    assert!(desk.json("import agent.jsonl")["batch"].is_null());
}
