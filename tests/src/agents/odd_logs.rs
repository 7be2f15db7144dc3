//! Small logs written by hand, for what the fixtures do not hold. The counts are by hand.

use serde_json::{Value, json};

use super::*;

fn inspect_header() -> Value {
    json!({ "status": "success", "eval": { "task": "t", "model": "m", "task_id": "x", "dataset": { "sample_ids": [1, 2] } } })
}

fn inspect_log(samples: Value) -> String {
    let mut log = inspect_header();
    log["samples"] = samples;
    log.to_string()
}

fn sample(id: u32, grade: &str) -> Value {
    json!({ "id": id, "epoch": 1, "scores": { "right": { "value": grade } } })
}

fn crc32(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _: u8| (crc >> 1) ^ (0xEDB8_8320 * (crc & 1));
    !bytes.iter().fold(u32::MAX, |crc, &byte| (0..8u8).fold(crc ^ u32::from(byte), shift))
}

/// A Zstandard frame of one uncompressed block, for under 256 bytes.
fn frame(bytes: &[u8]) -> Vec<u8> {
    let mut frame: Vec<u8> = vec![0x28, 0xB5, 0x2F, 0xFD, 0x20, bytes.len() as u8];
    frame.extend_from_slice(&(bytes.len() as u32 * 8 + 1).to_le_bytes()[..3]);
    frame.extend_from_slice(bytes);
    frame
}

/// Each field is a value and its width in bytes.
fn little_endian(fields: &[(usize, usize)]) -> Vec<u8> {
    fields.iter().flat_map(|&(value, width)| (value as u64).to_le_bytes().into_iter().take(width)).collect()
}

/// By hand, since ZIP writers refuse a name twice and never split a member into frames.
fn archive(members: &[(&str, Value)]) -> Vec<u8> {
    let (mut body, mut directory): (Vec<u8>, Vec<u8>) = (Vec::new(), Vec::new());
    for (name, content) in members {
        let plain = content.to_string().into_bytes();
        let packed: Vec<u8> = plain.chunks(20).flat_map(frame).collect();
        // Version, flags, method, time and date; then checksum and lengths.
        let mut header = little_endian(&[(63, 2), (0, 2), (93, 2), (0, 2), (33, 2), (crc32(&plain) as usize, 4)]);
        header.extend(little_endian(&[(packed.len(), 4), (plain.len(), 4), (name.len(), 2), (0, 2)]));
        directory.extend(little_endian(&[(0x0201_4B50, 4), (63, 2)]));
        directory.extend_from_slice(&header);
        directory.extend(little_endian(&[(0, 6), (0, 4), (body.len(), 4)]));
        directory.extend_from_slice(name.as_bytes());
        body.extend(little_endian(&[(0x0403_4B50, 4)]));
        body.extend(header);
        body.extend_from_slice(name.as_bytes());
        body.extend(packed);
    }
    let (count, size, start) = (members.len(), directory.len(), body.len());
    let end = little_endian(&[(0x0605_4B50, 4), (0, 4), (count, 2), (count, 2), (size, 4), (start, 4), (0, 2)]);
    [body, directory, end].concat()
}

#[test]
fn the_last_of_two_members_wins_and_every_frame_is_read() {
    let members = [
        ("samples/1_epoch_1.json", sample(1, "C")),
        ("samples/2_epoch_1.json", sample(2, "C")),
        ("samples/1_epoch_1.json", sample(1, "I")),
        ("header.json", inspect_header()),
    ];
    let desk = Desk::new();
    add(&desk, "log.eval", archive(&members));
    let runs = desk.show("runs");
    assert_eq!(passed(&runs), (1, 2, json!({ "fail": 1 })));
    assert_eq!(cases(&runs), [("1", "fail"), ("2", "pass")]);
}

#[test]
fn a_sample_that_one_of_the_scorers_never_reached_is_unproven() {
    let mut both = sample(1, "C");
    both["scores"]["safe"] = json!({ "value": "C" });
    let mut log = inspect_header();
    log["eval"]["scorers"] = json!([{ "name": "right" }, { "name": "safe" }]);
    log["samples"] = json!([both, sample(2, "C")]);
    let desk = Desk::new();
    add(&desk, "log.json", log.to_string());
    assert_eq!(passed(&desk.show("runs")), (1, 2, json!({ "unproven": 1 })));
}

#[test]
fn a_planned_run_that_arrives_for_a_client_is_no_longer_missing() {
    let [first, second] = [1, 2].map(|id| {
        let mut sample = sample(id, "C");
        sample["metadata"] = json!({ "client": "acme" });
        sample
    });
    let desk = Desk::new();
    add(&desk, "part.json", inspect_log(json!([first])));
    assert_eq!(passed(&desk.show("runs")), (1, 2, json!({ "missing": 1 })));
    add(&desk, "whole.json", inspect_log(json!([first, second])));
    assert_eq!(passed(&desk.show("runs")), (2, 2, json!({})));
}

#[test]
fn a_surefire_flake_is_a_failed_trial() {
    let report = r#"<testsuites><testsuite name="outer"><testsuite name="s">
        <testcase name="flaky"><flakyFailure message="once"><stackTrace>at x</stackTrace></flakyFailure></testcase>
        <testcase name="broken"><failure message="one"/><failure message="two"/><rerunFailure/></testcase>
        <testcase name="steady"/>
        </testsuite></testsuite></testsuites>"#;
    let desk = Desk::new();
    add(&desk, "report.xml", report);
    let runs = desk.show("runs");
    assert_eq!(passed(&runs), (2, 5, json!({ "fail": 3 })));
    assert_eq!(cases(&runs), [("s.broken", "fail"), ("s.flaky", "fail"), ("s.steady", "pass")]);
}

#[test]
fn a_suite_that_could_not_load_is_not_dropped() {
    let report = r#"<testsuites>
        <testsuite name="fine" tests="1"><testcase name="a"/></testsuite>
        <testsuite name="broken" tests="0" errors="1"><error message="could not load"/></testsuite>
        </testsuites>"#;
    let desk = Desk::new();
    add(&desk, "report.xml", report);
    assert_eq!(passed(&desk.show("runs")), (1, 2, json!({ "error": 1 })));
}

#[test]
fn empty_logs_and_dtds_are_refused() {
    let desk = Desk::new();
    for (name, content, cause) in [
        ("empty.xml", r#"<testsuites tests="5"/>"#, "no runs"),
        ("empty.json", r#"{"resourceSpans":[]}"#, "no runs"),
        ("page.xml", "<html/>", "JUnit"),
        ("dtd.xml", r#"<!DOCTYPE x [<!ENTITY a "b">]><testsuite><testcase name="&a;"/></testsuite>"#, "DOCTYPE"),
    ] {
        desk.write(name, content);
        mentions(&desk.refusal(&format!("import {name}")), &[name, cause]);
    }
}

fn promptfoo_row(number: u32, cached: bool) -> Value {
    json!({
        "id": number.to_string(), "testIdx": number, "provider": { "id": "p" }, "testCase": { "description": "a" },
        "success": true, "failureReason": 0, "response": { "output": "x", "cached": cached },
        "gradingResult": { "pass": true, "componentResults": [{ "pass": true, "assertion": { "type": "contains" } }] },
    })
}

#[test]
fn a_cached_response_is_no_second_trial() {
    let desk = Desk::new();
    add(&desk, "results.jsonl", json_lines(&[promptfoo_row(0, false), promptfoo_row(1, true)]));
    assert_eq!(counts(desk.show("runs").overall("run_pass_rate")), (1, 1));
}

#[test]
fn a_later_evaluation_served_from_the_cache_is_no_second_trial() {
    let desk = Desk::new();
    add(&desk, "monday.jsonl", json_lines(&[promptfoo_row(0, false)]));
    add(&desk, "tuesday.jsonl", json_lines(&[promptfoo_row(1, true)]));
    assert_eq!(counts(desk.show("runs").overall("run_pass_rate")), (1, 1));
}

#[test]
fn cached_copies_do_not_make_up_the_trials_that_a_contract_asks_for() {
    let desk = Desk::new();
    add(&desk, "contract.toml", contract("trials = 3", &["a"], ""));
    add(&desk, "results.jsonl", json_lines(&[promptfoo_row(0, false), promptfoo_row(1, true), promptfoo_row(2, true)]));
    assert_eq!(counts(desk.show("runs").overall("case_pass_rate")), (0, 1));
}

#[test]
fn spans_and_log_records_in_two_files_of_one_folder_are_joined() {
    let (desk, whole) = (Desk::new(), std::fs::read_to_string(fixture("otel/traces-and-logs.jsonl")).unwrap());
    std::fs::create_dir(desk.path("collector")).unwrap();
    for signal in ["resourceSpans", "resourceLogs"] {
        let lines: Vec<&str> = whole.lines().filter(|line| line.contains(signal)).collect();
        desk.write(&format!("collector/{signal}.jsonl"), lines.join("\n"));
    }
    desk.json("import collector");
    // As in the one file: see the fixtures' README.
    assert_eq!(passed(&desk.show("runs")), (4, 9, json!({ "fail": 2, "error": 1, "unproven": 2 })));
}
