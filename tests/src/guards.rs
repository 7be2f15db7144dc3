//! Defaults that keep a reader safe: whose key a slice has, who can read a file, and what a panic does.

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};
use std::sync::Arc;

use backsight_api::{ErrorCode, Result, Session};
use serde_json::{Value, json};

use crate::support::*;

const CALLS: &str = "client,question,probability\nAcme,a,0.9\n";

/// Issues a slice with a key of this name, and gives its fingerprint.
fn issue(desk: &Desk, key: &str, issuer: &str, file: &str) -> String {
    let mut command = desk.command(&format!("slice Acme --json --out {file} --issuer"));
    let output = command.arg(issuer).env("BACKSIGHT_KEY", desk.path(key)).output().unwrap();
    text(&serde_json::from_slice::<Value>(&output.stdout).unwrap()["fingerprint"]).to_owned()
}

/// A desk that has accepted the issuer of `first.slice`.
fn trusting() -> Desk {
    let desk = Desk::with(CALLS);
    let fingerprint = issue(&desk, "first.key", "Café Desk", "first.slice");
    desk.text(&format!("--store first.slice accept {fingerprint}"));
    desk
}

#[test]
fn a_slice_with_an_accepted_name_and_another_key_does_not_verify() {
    let desk = trusting();
    let line = desk.text("--store first.slice checkpoint");
    for name in ["Café Desk", "CAFÉ  desk", "Cafe\u{301}\u{a0}Desk", "Ｃafé\u{200b}Desk."] {
        issue(&desk, "other.key", name, "other.slice");
        for flags in ["", "--extends other.slice", &format!("--checkpoint {line}")] {
            let output = desk.exits(1, &format!("--store other.slice verify --json {flags}"));
            let found: Value = serde_json::from_slice(&output.stdout).unwrap();
            mentions(&found["faults"].to_string(), &["another key"]);
            assert_eq!((&found["slice"]["other_key"], &found["slice"]["verifies"]), (&json!(true), &json!(false)));
        }
    }
    let banner = desk.exits(0, "--store other.slice show record").stderr;
    mentions(&String::from_utf8(banner).unwrap(), &["does not verify", "another key"]);

    issue(&desk, "other.key", "Another Desk", "other.slice");
    assert_eq!(desk.json("--store other.slice verify")["slice"]["accepted"], false);
}

#[test]
fn an_issuers_new_key_is_accepted_only_as_a_new_key() {
    let desk = trusting();
    let fingerprint = issue(&desk, "second.key", "Café Desk", "second.slice");
    mentions(&desk.refusal(&format!("--store second.slice accept {fingerprint}")), &["--new-key"]);
    desk.refusal("--store second.slice accept 0000 --new-key");
    desk.exits(1, "--store second.slice verify");
    desk.text(&format!("--store second.slice accept {fingerprint} --new-key"));
    for slice in ["first.slice", "second.slice"] {
        assert_eq!(desk.json(&format!("--store {slice} verify"))["slice"]["accepted"], true);
    }
}

/// Runs a command from a shell that has first run `before`.
fn after(desk: &Desk, before: &str, arguments: &str) -> Output {
    let command = desk.command(arguments);
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{before}; exec \"$@\""), "sh"]).arg(command.get_program()).args(command.get_args());
    shell.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.current_dir(desk.0.path()).output().unwrap()
}

fn mode(desk: &Desk, name: &str) -> u32 {
    desk.path(name).metadata().unwrap().permissions().mode() & 0o777
}

#[test]
fn every_copy_of_the_record_is_readable_by_its_owner_alone() {
    let desk = Desk::new();
    desk.write("in.csv", CALLS);
    for (arguments, file) in [
        ("import in.csv", "test.backsight"),
        ("--store empty import in.csv", "empty"),
        ("slice Acme --out slice", "slice"),
        ("backup --out backup", "backup"),
        ("copy --to copy", "copy"),
        ("--store restored restore backup", "restored"),
        ("export record --out record.jsonl", "record.jsonl"),
        ("--store read-back import record.jsonl", "read-back"),
        ("export forecasts --out forecasts.csv", "forecasts.csv"),
        ("report --out report.html", "report.html"),
    ] {
        assert!(after(&desk, "umask 0; touch empty", arguments).status.success(), "{arguments}");
        assert_eq!(mode(&desk, file), 0o600, "{arguments}");
    }
}

#[test]
fn an_earlier_store_becomes_private_when_it_is_upgraded() {
    let desk = Desk::new();
    desk.write("in.csv", CALLS);
    desk.write("test.backsight", std::fs::read(repository().join("fixtures/stores/v3/store.backsight")).unwrap());
    assert!(after(&desk, "chmod 644 test.backsight", "import in.csv --set dataset=later").status.success());
    assert_eq!(mode(&desk, "test.backsight"), 0o600);
}

#[tokio::test]
async fn a_stores_log_is_as_private_as_the_store() {
    use sqlx::ConnectOptions;

    let desk = Desk::with(CALLS);
    let mut connection = sqlx::sqlite::SqliteConnectOptions::new().filename(desk.store()).connect().await.unwrap();
    sqlx::query("SELECT id FROM store").execute(&mut connection).await.unwrap();
    assert_eq!(["test.backsight-wal", "test.backsight-shm"].map(|name| mode(&desk, name)), [0o600; 2]);
}

#[test]
fn a_workbook_with_no_room_for_its_rows_is_an_ordinary_error() {
    let desk = Desk::with(&table("question,probability,outcome", (0..3000).map(|n| format!("q{n},0.5,1"))));
    // A write past this limit fails as one to a full disk does. SQLite's own files are smaller.
    for before in ["trap '' XFSZ; ulimit -f 128", "export TMPDIR=absent"] {
        let output = after(&desk, before, "export forecasts --out rows.xlsx");
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{said}");
        mentions(&said, &["temporary folder"]);
        assert!(!said.contains("panicked") && !desk.path("rows.xlsx").exists(), "{said}");
    }
}

#[test]
fn a_panic_in_the_windows_work_is_an_error_and_the_window_goes_on() {
    let (desk, session) = (Desk::with(CALLS), Arc::new(Session::default()));
    session.open(&desk.store()).unwrap();
    let ended: Result<()> = session.read(|_, progress| {
        progress.report("Doomed", 1, 2)?;
        panic!("on purpose")
    });
    assert_eq!(ended.unwrap_err().code, ErrorCode::Internal);
    let status = session.status();
    assert!(status.progress.is_none_or(|progress| progress.stage != "Doomed"));
    assert_eq!(status.store.unwrap().forecasts, 1);
}

#[test]
fn a_version_3_store_is_upgraded_only_by_a_write_and_a_slice_never() {
    let desk = Desk::new();
    // SQLite keeps it at this place in the file.
    let version = |name: &str| std::fs::read(desk.path(name)).unwrap()[63];
    for name in ["store.backsight", "slice.backsight"] {
        desk.write(name, std::fs::read(repository().join("fixtures/stores/v3").join(name)).unwrap());
        desk.text(&format!("--store {name} verify"));
    }
    desk.write("in.csv", CALLS);
    desk.refusal("--store slice.backsight import in.csv");
    assert_eq!([version("store.backsight"), version("slice.backsight")], [3, 3]);

    desk.text("--store store.backsight export record --out record.jsonl");
    let record = std::fs::read_to_string(desk.path("record.jsonl")).unwrap();
    mentions(&record, &["\"format_version\":4"]);
    desk.import(record.replacen("\"format_version\":4", "\"format_version\":3", 1), "");
    let line = desk.text("checkpoint");

    desk.import("question,probability\nnew,0.9\n", "--store store.backsight");
    assert_eq!(version("store.backsight"), 4);
    assert_eq!(desk.json(&format!("--store store.backsight verify --checkpoint {line}"))["answer"], "matches");
}
