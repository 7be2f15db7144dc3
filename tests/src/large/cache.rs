use super::*;
use crate::integrity::sql;

fn accuracy(desk: &Desk, filter: &str) -> Value {
    desk.show(&format!("direction {filter}")).of("agent").overall("accuracy").clone()
}

#[test]
fn the_cache_follows_every_kind_of_change() {
    let desk = large();
    let (k, n) = counts(&accuracy(&desk, ""));
    // `verify` holds every column of the cache against a table that is built afresh.
    let agrees = || assert_eq!(desk.json("verify")["consistent"], true);

    let new = format!("question,system,due_at,probability,outcome,desk\na,agent,{},0.9,1,rates\n", day(3));
    let added = desk.import(new, "");
    assert_eq!(counts(&accuracy(&desk, "")), (k + 1, n + 1));
    assert_eq!(counts(&accuracy(&desk, "--where desk=rates")), (1, 1));

    desk.import(format!("question,outcome\nq{SETTLED},{}\n", u8::from(probability(SETTLED) > 0.5)), "");
    desk.import("question,outcome\na,0\n", "--correct misread");
    desk.import("client,question,system,probability\nAcme,q7,rival,0.3\n", "");
    let figure = accuracy(&desk, "");
    assert_eq!(counts(&figure), (k + 1, n + 2));
    mentions(&limits(&figure), &["1 forecast changed after the outcome was known"]);
    agrees();

    desk.retract(&added);
    let figure = accuracy(&desk, "");
    // It came with its outcome, so nothing of it is left.
    assert_eq!((counts(&figure), figure["excluded"].get("retracted")), ((k + 1, n + 1), None));
    agrees();
    desk.retract(&desk.import("question,system,probability\nopen,agent,0.3\n", ""));
    assert_eq!(accuracy(&desk, "")["excluded"]["retracted"], 1);
    assert_eq!(desk.json("show calibration --by month"), uncached(&desk, "show calibration --by month"));

    // The first question of a roster makes every system's other answers matter.
    desk.import("question,outcome\nq1,\nnever,1\n", "--set roster=yes");
    assert_eq!(accuracy(&desk, "")["excluded"]["missing"], 1);
    desk.import("question,outcome\nnor,0\n", "--set roster=yes");
    assert_eq!(accuracy(&desk, "")["excluded"]["missing"], 2);
}

#[test]
fn a_damaged_cache_is_made_again_and_a_forged_one_fails_to_verify() {
    let desk = large();
    let brier = || desk.show("calibration").overall("brier")["value"].clone();
    let (right, path) = (brier(), cached(&desk, "forecasts"));
    let whole = std::fs::read(&path).unwrap();
    let mut bytes = whole.clone();
    let number = probability(0).to_le_bytes();
    let place = bytes.windows(8).position(|bytes| bytes == number).unwrap();
    bytes[place..place + 8].copy_from_slice(&0.995f64.to_le_bytes());
    for damaged in [&bytes[..], &bytes[..bytes.len() / 2]] {
        std::fs::write(&path, damaged).unwrap();
        assert_eq!(brier(), right);
    }

    // After its mark, each section follows its length and its hash.
    let length_at = |start: usize| u64::from_le_bytes(whole[start..start + 8].try_into().unwrap()) as usize;
    let mut starts = std::iter::successors(Some(16), |&start| {
        Some(start + 16 + length_at(start)).filter(|&next| next < whole.len())
    });
    let start = starts.find(|&start| place < start + 16 + length_at(start)).unwrap();
    let hash = xxhash_rust::xxh3::xxh3_64(&bytes[start + 16..][..length_at(start)]);
    bytes[start + 8..start + 16].copy_from_slice(&hash.to_le_bytes());
    std::fs::write(&path, bytes).unwrap();
    assert_ne!(brier(), right, "the forgery must be one that is read");
    mentions(&String::from_utf8_lossy(&desk.exits(1, "verify").stdout), &["cache did not agree"]);
    assert_eq!(brier(), right);
}

#[test]
fn a_cache_does_not_hide_damage_to_the_store() {
    let desk = large();
    desk.show("direction");
    let swap = "UPDATE segment SET body = (SELECT body FROM segment WHERE kind = 'outcome') WHERE kind = 'forecast'";
    sql(&desk, &format!("DROP TRIGGER segment_never_changes; {swap}")).unwrap();
    mentions(&desk.refusal("show direction"), &["does not match its hash"]);
    mentions(&desk.import_refusal("question,probability\nnew,0.5\n", ""), &["does not match its hash"]);
}

#[test]
fn a_clients_cache_holds_nothing_of_anothers() {
    let rows = (0..ROWS).map(|row| line(row) + ",Acme").chain([line(ROWS).replace("agent", "zebra") + ",Bolt"]);
    let desk = Desk::with(&table(&format!("{HEADER},client"), rows));
    // The import was the house's, and left the house's cache.
    std::fs::remove_dir_all(desk.path("cache")).unwrap();
    assert_eq!(accuracy(&desk, "--where client=Acme")["total"], ROWS);
    let files = || cached(&desk, "").read_dir().unwrap().map(|entry| std::fs::read(entry.unwrap().path()).unwrap());
    let any_holds = |word: &[u8]| files().any(|bytes| bytes.windows(word.len()).any(|bytes| bytes == word));
    assert!(any_holds(b"Acme") && !any_holds(b"zebra"));

    desk.show("direction");
    assert!(any_holds(b"zebra"));
    assert!(!desk.text("--as-client Acme show direction --json").contains("zebra"));
}

#[test]
fn a_misfiled_batch_leaves_the_clients_cache() {
    let desk = Desk::with("client,question,probability\nAcme,own,0.5\n");
    let misfiled = desk.import(table(HEADER, (0..ROWS).map(line)), "--set client=Acme");
    let tables = || {
        desk.text("--as-client Acme show direction");
        let names = cached(&desk, "").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
        names.filter(|name| name.to_string_lossy().starts_with("forecasts-")).count()
    };
    assert_eq!(tables(), 1);
    desk.text(&format!("retract {} --wrong-client --reason Bolt's", text(&misfiled["batch"])));
    assert_eq!(tables(), 0);
}

#[test]
fn a_backup_is_not_cached() {
    let desk = large();
    let checkpoint = desk.json("checkpoint")["checkpoint"].clone();
    mentions(&desk.text("backup --out spare.backsight"), &[text(&checkpoint)]);
    assert_eq!(desk.path("cache").read_dir().unwrap().count(), 1);
}
