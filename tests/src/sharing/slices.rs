//! Issuing a slice, reading it, and holding it to its issuer and to an earlier one.

use super::stores::{priced, rich};
use super::*;

const LATER: &str = "--store later.backsight";

/// Acme's chain has four segments, a transcript among them, and the shared chain has one.
fn small() -> Desk {
    let desk = Desk::new();
    desk.text("zone Europe/London");
    add(&desk, "in.csv", "client,question,probability\nAcme,a,0.9\nBolt,b,0.2\n,c,0.4\n", "");
    let run = json!({ "kind": "run", "client": "Acme", "case": "c", "trial": 1, "answer": "Seven", "steps": [] });
    add(&desk, "run.jsonl", &format!("{run}\n"), "");
    desk
}

#[track_caller]
fn banner(desk: &Desk, flags: &str) -> String {
    String::from_utf8(desk.exits(0, &format!("{flags} show direction")).stderr).unwrap()
}

#[test]
fn a_slice_and_a_preview_give_what_the_house_sees_for_that_client() {
    let desk = rich();
    issue(&desk, SLICE);
    let views = "calibration direction edge returns estimates ranges ranking \
         routing runs trace reported graders reviews queue forecasts history";
    let others = ["show direction --by height", "show forecasts --search q7", "compare v1 v2"].map(str::to_owned);
    for command in views.split(' ').map(|view| format!("show {view}")).chain(others) {
        let of_house = desk.json(&format!("{command} --where client=Acme"));
        for place in [IN_SLICE, IN_PREVIEW] {
            assert!(desk.json(&format!("{place} {command}")) == of_house, "{place} {command}");
        }
    }
    assert_eq!(counts(desk.show(&format!("direction {IN_SLICE}")).of("v1").overall("accuracy")), (6, 11));

    desk.text("export forecasts --status all --out house.csv --where client=Acme");
    desk.text(&format!("{IN_SLICE} export forecasts --status all --out slice.csv"));
    assert_eq!(desk.read_csv("slice.csv"), desk.read_csv("house.csv"));
    assert_eq!(
        desk.read_csv("slice.csv").len(),
        24 + 3 + 1 + 1 + 15 + 1,
        "its calls, those priced, a claim, an estimate, its scores and one shared"
    );

    let page = desk.json(&format!("{IN_SLICE} show clients --where client=Acme --limit 100"));
    assert_eq!(page, desk.json("show clients --where client=Acme --limit 100"));
    let beta = item(&page["results"], "system", "beta");
    assert_eq!((text(&beta["profile"]), counts(&beta["house"]), counts(&beta["own"])), ("quick", (1, 4), (0, 4)));
    let slow = item(&page["timeline"], "said", "101.35");
    assert_eq!((text(&slow["verdict"]), &slow["grounds"]), ("fail", &json!(["Called get_price"])));
}

#[test]
fn a_slice_does_not_call_its_settled_calls_unsettled() {
    let desk = Desk::new();
    priced(&desk, "Acme", "G");
    desk.text("settle");
    issue(&desk, SLICE);
    assert_eq!(counts(desk.show(&format!("direction {IN_SLICE}")).of("priced").overall("accuracy")), (1, 2));
    let market = desk.text(&format!("{IN_SLICE} show market"));
    assert!(!market.contains("Cannot settle"), "{market}");
}

#[test]
fn a_slice_is_only_ever_read() {
    let desk = small();
    issue(&desk, SLICE);
    let (before, files) = (bytes(&desk, SLICE), || std::fs::read_dir(desk.0.path()).unwrap().count());
    let files_before = files();
    for command in ["show direction", "show trace", "show record", "verify", "checkpoint"] {
        desk.text(&format!("{IN_SLICE} {command}"));
    }
    for command in ["import in.csv", "settle", "zone UTC", "demo", "restore test.backsight", "slice Acme --out x"] {
        mentions(&desk.refusal(&format!("{IN_SLICE} {command}")), &["only ever read"]);
    }
    mentions(&desk.refusal(&format!("backup --out {SLICE}")), &["only ever read"]);
    assert!(bytes(&desk, SLICE) == before);
    assert_eq!(files(), files_before);
}

#[test]
fn the_issuer_is_unconfirmed_until_this_reader_accepts_its_fingerprint() {
    let (house, reader, stranger) = (small(), Desk::new(), Desk::new());
    let fingerprint = text(&issue(&house, SLICE)["fingerprint"]).to_owned();
    mentions(&house.text("fingerprint"), &[&fingerprint]);
    for desk in [&reader, &stranger] {
        desk.write(SLICE, bytes(&house, SLICE));
    }
    let is_accepted = |desk: &Desk| desk.json(&format!("{IN_SLICE} verify"))["slice"]["accepted"].as_bool().unwrap();
    mentions(
        &banner(&reader, IN_SLICE),
        &["The slice of Acme, from House, as of 2", "It verifies", "unconfirmed", &fingerprint],
    );
    for wrong in ["0000-0000-0000-0000-0000-0000-0000-0000", &fingerprint[..19]] {
        mentions(&reader.refusal(&format!("{IN_SLICE} accept {wrong}")), &["nothing was accepted"]);
    }
    assert!(!is_accepted(&reader));

    reader.text(&format!("{IN_SLICE} accept {}", fingerprint.to_uppercase()));
    assert!(is_accepted(&reader) && !is_accepted(&stranger));
    assert!(!banner(&reader, IN_SLICE).contains("unconfirmed"));
    assert!(bytes(&reader, SLICE) == bytes(&house, SLICE));

    // The same record under the same name, from someone with another key.
    stranger.write(STORE, bytes(&house, STORE));
    issue(&stranger, SLICE);
    reader.write(SLICE, bytes(&stranger, SLICE));
    mentions(&faults(&reader, IN_SLICE), &["another key"]);
}

#[test]
fn a_preview_says_that_it_is_one() {
    let desk = small();
    mentions(&banner(&desk, IN_PREVIEW), &["A preview of what Acme sees"]);
    assert_eq!(banner(&desk, ""), "");
}

#[test]
fn a_dry_run_says_what_it_would_hold_and_only_issuing_is_recorded() {
    let desk = small();
    let before = bytes(&desk, STORE);
    let plan = desk.json(&format!("slice Acme --out {SLICE} --dry-run"));
    assert_eq!(plan["own"], json!(["1 forecast", "1 run", "the runs' transcripts"]));
    assert_eq!((&plan["shared"], &plan["authors"]), (&json!(["1 setting"]), &json!(["tester"])));
    assert!(!desk.path(SLICE).exists() && bytes(&desk, STORE) == before);

    let fingerprint = issue(&desk, SLICE)["fingerprint"].clone();
    let line = checkpoint(&desk, IN_SLICE);
    assert_eq!(plan["checkpoint"], line.as_str());
    mentions(text(&item(&desk.json("show record")["batches"], "action", "slice")["summary"]), &["Acme", &line]);
    let clients = desk.json("show clients");
    let [acme, bolt] = ["Acme", "Bolt"].map(|client| list(&item(&clients["clients"], "client", client)["slices"]));
    assert_eq!((acme.len(), bolt.len(), &acme[0]["fingerprint"]), (1, 0, &fingerprint));
}

#[test]
fn an_unknown_client_gets_nothing_and_a_hidden_one_is_as_unknown() {
    let desk = small();
    for name in ["Nobody", "Acm", "house", "shared"] {
        for command in [format!("slice {name} --out {SLICE}"), format!("--as-client {name} show direction")] {
            mentions(&desk.refusal(&command), &["There is no client"]);
        }
    }
    assert!(!desk.path(SLICE).exists());
    issue(&desk, SLICE);
    for place in [IN_SLICE, IN_PREVIEW] {
        for command in ["show clients --where client=WHO", "show forecasts --where client=WHO"] {
            let [hidden, absent] = ["Bolt", "Nobody"].map(|name| {
                let output = desk.command(&format!("{place} {}", command.replace("WHO", name))).output().unwrap();
                (
                    output.status.code(),
                    String::from_utf8([output.stdout, output.stderr].concat()).unwrap().replace(name, ""),
                )
            });
            assert_eq!(hidden, absent);
        }
    }
}

#[test]
fn a_slice_replaces_only_an_earlier_one_of_the_same_client() {
    let desk = small();
    issue(&desk, SLICE);
    issue(&desk, SLICE);
    desk.text("backup --out backup.backsight");
    desk.text("slice Bolt --out bolt.backsight");
    for name in [STORE, "backup.backsight", "in.csv", "bolt.backsight"] {
        let before = bytes(&desk, name);
        desk.refusal(&format!("slice Acme --out {name} --json"));
        assert!(bytes(&desk, name) == before, "{name}");
    }
}

#[test]
fn a_later_slice_extends_an_earlier_one_and_no_other_does() {
    let desk = small();
    issue(&desk, SLICE);
    forecast(&desk, "Acme", &["d"]);
    forecast(&desk, "Bolt", &["e"]);
    desk.text("zone UTC");
    issue(&desk, "later.backsight");
    let extends = format!("{LATER} --extends {SLICE}");
    for against in [extends.clone(), format!("{LATER} --checkpoint {}", checkpoint(&desk, IN_SLICE))] {
        let found = desk.json(&format!("verify {against}"));
        assert_eq!((text(&found["answer"]), &found["newer"]), ("matches", &json!(2)));
    }
    mentions(&faults(&desk, &format!("{IN_SLICE} --extends later.backsight")), &["stops short"]);
    desk.text("slice Bolt --out bolt.backsight");
    mentions(&faults(&desk, &format!("{LATER} --extends bolt.backsight")), &["that of Bolt"]);

    let stranger = Desk::new();
    stranger.write(STORE, bytes(&desk, STORE));
    issue(&stranger, SLICE);
    desk.write("later.backsight", bytes(&stranger, SLICE));
    mentions(&faults(&desk, &extends), &["another key"]);

    let mut all = segments(&desk.store());
    let first = all.iter_mut().find(|segment| segment.audience == "client:Acme").unwrap();
    let lines = first.lines().replace("0.9", "0.1");
    first.set_lines(&lines);
    relink(&mut all);
    rewrite(&desk.store(), &all);
    issue(&desk, "later.backsight");
    assert_eq!(desk.json(&format!("{LATER} verify"))["answer"], "unanchored");
    mentions(&faults(&desk, &extends), &["segment 1 of client:Acme is not what the earlier slice has"]);
}

#[test]
fn each_change_to_a_slice_fails() {
    let desk = small();
    issue(&desk, "good.backsight");
    let (good, path) = (segments(&desk.path("good.backsight")), desk.path(SLICE));
    assert_eq!(good.len(), 5);
    let fails = |change: &dyn Fn()| {
        duplicate(&desk, "good.backsight", SLICE);
        change();
        faults(&desk, IN_SLICE)
    };
    for place in 0..good.len() {
        let (mut fewer, mut blanked, mut rebuilt) = (good.clone(), good.clone(), good.clone());
        fewer.remove(place);
        fails(&|| rewrite(&path, &fewer));
        blanked[place].body.clear();
        mentions(&fails(&|| rewrite(&path, &blanked)), &[&good[place].place()]);
        rebuilt[place].author = "another".to_owned();
        relink(&mut rebuilt);
        mentions(&fails(&|| rewrite(&path, &rebuilt)), &["does not end where its issuer signed it"]);
    }
    for audience in ["client:Bolt", "house"] {
        let added = segments(&desk.store()).into_iter().filter(|segment| segment.audience == audience);
        let more: Vec<Segment> = good.iter().cloned().chain(added).collect();
        mentions(&fails(&|| rewrite(&path, &more)), &[audience]);
    }
    for (statement, fault) in [
        ("UPDATE slice SET manifest = replace(manifest, 'House', 'Other')", "signature"),
        ("UPDATE slice SET manifest = replace(manifest, 'issued_at\":\"2', 'issued_at\":\"3')", "signature"),
        ("UPDATE slice SET signature = zeroblob(64)", "signature"),
        ("UPDATE slice SET public_key = zeroblob(32)", "signature"),
        ("UPDATE slice SET manifest = ''", "manifest cannot be read"),
        ("UPDATE store SET id = 'another'", "another store"),
        ("DELETE FROM slice", "house chain is gone"),
        ("PRAGMA user_version = 2", "house chain is gone"),
    ] {
        mentions(&fails(&|| sql(&path, statement)), &[fault]);
        mentions(&desk.refusal(&format!("{IN_SLICE} show direction")), &["damaged"]);
    }
    fails(&|| sql(&path, "UPDATE segment SET body = x'00' WHERE kind = 'trace'"));
    mentions(&banner(&desk, IN_SLICE), &["It does not verify"]);
}

#[test]
fn the_timelines_search_finds_what_was_said() {
    let desk = small();
    issue(&desk, SLICE);
    let slice = backsight_api::Backsight::at(&desk.path(SLICE)).unwrap();
    let found =
        |search: &str| slice.client_page(&Default::default(), search, 0, 10, &Default::default()).unwrap().total;
    assert_eq!(["", "seven", "90% likely", "eight"].map(found), [2, 1, 1, 0]);
}
