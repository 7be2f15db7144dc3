//! Backups and restores never replace or lose a record, whatever else is going on.

use super::*;

const BACKUP: &str = "backup.backsight";
const IN_BACKUP: &str = "--store backup.backsight";

/// Fifty forecasts in one batch, shared between two clients and the house.
fn fifty(file: usize) -> String {
    table("client,question,probability", (0..50).map(|n| format!("{},f{file}q{n},0.7", ["Acme", "Bolt", ""][n % 3])))
}

#[track_caller]
fn forecasts(desk: &Desk, flags: &str) -> u64 {
    desk.show(&format!("direction {flags}")).overall("accuracy")["total"].as_u64().unwrap()
}

fn in_chains(desk: &Desk, name: &str) -> Vec<Segment> {
    let mut all = segments(&desk.path(name));
    all.sort_by_key(|segment| (segment.audience.clone(), segment.sequence));
    all
}

#[test]
fn a_lost_store_is_restored_to_the_byte_with_transcripts_and_withheld_batches() {
    let desk = Desk::with(&fifty(0));
    mentions(&desk.text(&format!("backup --out {BACKUP}")), &["Backed up 5 segments", &checkpoint(&desk, "")]);
    add(&desk, "run.jsonl", &run_of("Acme", "desk", "own", "It is 7"), "");
    let misfiled = forecast(&desk, "Acme", &[MARKER]);
    desk.text(&format!("retract {misfiled} --wrong-client --reason Slip"));
    desk.text(&format!("backup --out {BACKUP}"));
    mentions(&desk.text(&format!("backup --out {BACKUP}")), &["Backed up 0 segments"]);

    let (before, line) = (in_chains(&desk, STORE), checkpoint(&desk, ""));
    std::fs::remove_file(desk.store()).unwrap();
    mentions(&desk.text(&format!("restore {BACKUP}")), &[&line]);
    desk.text("copy --to copy.backsight");
    assert!(in_chains(&desk, STORE) == before && in_chains(&desk, "copy.backsight") == before);

    forecast(&desk, "Acme", &["later"]);
    assert_eq!(desk.json(&format!("verify --checkpoint {line}"))["newer"], 2);
    issue(&desk, SLICE);
    assert_nowhere(&desk, SLICE, MARKER);
}

#[test]
fn hundreds_of_small_batches_reach_a_backup_and_come_back_from_a_record() {
    let desk = Desk::new();
    desk.write("in.csv", table("question,probability", (0..210).map(|n| format!("q{n},0.7"))));
    let piped = std::fs::File::open(desk.path("in.csv")).unwrap();
    assert!(desk.command("append").stdin(piped).output().unwrap().status.success());
    let before = in_chains(&desk, STORE);
    assert!(before.len() > 400, "they are stored 200 at a time, so this takes full loads and a last one");

    desk.text(&format!("backup --out {BACKUP}"));
    assert!(in_chains(&desk, BACKUP) == before);
    desk.text("export record --out record.jsonl");
    desk.text("--store again.backsight import record.jsonl");
    assert_eq!(checkpoint(&desk, "--store again.backsight"), checkpoint(&desk, ""));
    assert_eq!(forecasts(&desk, "--store again.backsight"), 210);
}

#[test]
fn neither_side_ever_loses_a_record() {
    let (desk, other) = (Desk::with(&fifty(0)), Desk::with(&fifty(0)));
    desk.write("foreign.backsight", bytes(&other, STORE));
    desk.text("backup --out older.backsight");
    duplicate(&desk, "older.backsight", "forked.backsight");
    desk.import(fifty(1), "--store forked.backsight");
    desk.import(fifty(2), "");
    issue(&desk, SLICE);
    duplicate(&desk, STORE, "newer.backsight");
    sql(&desk.path("newer.backsight"), "PRAGMA user_version = 99");

    for (command, name, why) in [
        ("restore", "older.backsight", "left as it is"),
        ("restore", "forked.backsight", "left as it is"),
        ("restore", "foreign.backsight", "left as it is"),
        ("restore", "newer.backsight", "format version 99"),
        ("restore", SLICE, "only a part of a store"),
        ("backup --out", "forked.backsight", "left as it is"),
        ("backup --out", "foreign.backsight", "left as it is"),
        ("backup --out", "newer.backsight", "format version 99"),
        ("backup --out", "in.csv", "not a Backsight store"),
        ("backup --out", STORE, "the store itself"),
        ("copy --to", "older.backsight", "already holds records"),
    ] {
        let before = (bytes(&desk, STORE), bytes(&desk, name));
        mentions(&desk.refusal(&format!("{command} {name}")), &[why]);
        assert!((bytes(&desk, STORE), bytes(&desk, name)) == before, "{command} {name}");
    }
}

#[test]
fn no_output_replaces_another_store() {
    let desk = Desk::with(&fifty(0));
    desk.text(&format!("backup --out {BACKUP}"));
    let before = bytes(&desk, BACKUP);
    for flag in ["--markdown", "--junit"] {
        desk.exits(2, &format!("gate unnamed {flag} {BACKUP}"));
        assert!(bytes(&desk, BACKUP) == before);
    }
}

#[test]
fn damage_on_either_side_stops_a_backup_and_a_restore() {
    for kind in ["run", "trace"] {
        let desk = Desk::new();
        add(&desk, "run.jsonl", &run_of("Acme", "desk", "own", "It is 7"), "");
        desk.text(&format!("backup --out {BACKUP}"));
        forecast(&desk, "Acme", &["later"]);
        sql(&desk.path(BACKUP), &format!("UPDATE segment SET body = x'00' WHERE kind = '{kind}'"));
        let before = bytes(&desk, BACKUP);
        for command in [
            format!("--store new.backsight restore {BACKUP}"),
            format!("{IN_BACKUP} backup --out new.backsight"),
            format!("backup --out {BACKUP}"),
        ] {
            mentions(&desk.refusal(&command), &["backup.backsight is damaged"]);
        }
        assert!(bytes(&desk, BACKUP) == before && !desk.path("new.backsight").exists());
    }
}

#[test]
fn a_backup_made_during_imports_holds_whole_batches_of_the_same_history() {
    let desk = Desk::with(&fifty(0));
    let mut names = Vec::new();
    std::thread::scope(|scope| {
        let importing = scope.spawn(|| {
            for file in 1..=12 {
                desk.import(fifty(file), "");
            }
        });
        while names.is_empty() || !importing.is_finished() {
            let name = format!("{}.backsight", names.len());
            desk.text(&format!("backup --out {name}"));
            desk.text(&format!("backup --out {BACKUP}"));
            names.push(name);
        }
    });
    for name in names.iter().map(String::as_str).chain([BACKUP]) {
        let place = format!("--store {name}");
        let (rows, line) = (forecasts(&desk, &place), checkpoint(&desk, &place));
        assert!(rows.is_multiple_of(50), "{rows}");
        assert_eq!(desk.json(&format!("verify --checkpoint {line}"))["newer"], 4 * (13 - rows / 50));
    }
    desk.text(&format!("backup --out {BACKUP}"));
    assert_eq!((forecasts(&desk, ""), forecasts(&desk, IN_BACKUP)), (650, 650));
}

#[test]
fn a_restore_that_races_an_import_is_whole_or_refused_and_the_import_stays() {
    let desk = Desk::with(&fifty(0));
    let earlier = bytes(&desk, STORE);
    desk.import(fifty(1), "");
    desk.text(&format!("backup --out {BACKUP}"));
    for _ in 0..5 {
        desk.write(STORE, &earlier);
        let restored = std::thread::scope(|scope| {
            scope.spawn(|| desk.import(fifty(2), ""));
            desk.command(&format!("restore {BACKUP}")).output().unwrap()
        });
        if !restored.status.success() {
            mentions(&String::from_utf8_lossy(&restored.stderr), &["left as it is"]);
        }
        assert_eq!(forecasts(&desk, ""), if restored.status.success() { 150 } else { 100 });
        desk.text("verify");
    }
}
