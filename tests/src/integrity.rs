//! The store's file: writers at once, damage, other versions, and what must open for ever.

use serde_json::json;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection};

use crate::support::*;

/// Runs SQL on the store as any SQLite tool could.
pub(crate) fn sql(desk: &Desk, statements: &str) -> Result<(), String> {
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let mut connection =
            SqliteConnectOptions::new().filename(desk.store()).create_if_missing(true).connect().await.unwrap();
        let result = sqlx::raw_sql(AssertSqlSafe(statements)).execute(&mut connection).await;
        connection.close().await.unwrap();
        result.map(drop).map_err(|error| error.to_string())
    })
}

fn two_batches() -> Desk {
    let desk = Desk::with("client,question,probability,outcome\n,a,0.9,1\nAcme,b,0.2,0\n");
    desk.import("client,question,probability,outcome\nAcme,c,0.6,1\n", "");
    desk
}

#[test]
fn writers_at_once_lose_nothing_and_double_nothing() {
    let desk = Desk::new();
    // Each file shares half of its rows with the next, and there is no store yet.
    let start = |writer: usize| {
        desk.write(
            &format!("{writer}.csv"),
            table("question,probability,outcome", (writer * 100..writer * 100 + 200).map(|n| format!("q{n},0.7,1"))),
        );
        desk.command(&format!("import {writer}.csv --json")).stdout(std::process::Stdio::piped()).spawn().unwrap()
    };
    let writers: Vec<_> = (0..4).map(start).collect();
    let added = writers.into_iter().map(|writer| {
        let output = writer.wait_with_output().unwrap();
        assert!(output.status.success());
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["added"].as_u64().unwrap()
    });
    assert_eq!(added.sum::<u64>(), 500);
    assert_eq!(counts(desk.show("direction").overall("accuracy")), (500, 500));
    assert_eq!(desk.json("verify")["consistent"], true);
    assert!(!desk.path("test.backsight-wal").exists(), "a store is one file when nobody is using it");
}

#[test]
fn the_database_itself_refuses_to_change_a_segment() {
    let desk = two_batches();
    for statement in [
        "UPDATE segment SET author = 'x'",
        "DELETE FROM segment",
        "INSERT OR REPLACE INTO segment SELECT * FROM segment",
    ] {
        mentions(&sql(&desk, statement).unwrap_err(), &["the record only grows"]);
    }
    desk.text("verify");
}

#[test]
fn verify_names_the_place_of_each_kind_of_damage() {
    let acme = "WHERE audience = 'client:Acme' AND sequence";
    let damage = [
        (format!("UPDATE segment SET author = 'x' {acme} = 1"), "segment 1 of client:Acme has a header"),
        (
            format!("UPDATE segment SET body = (SELECT body FROM segment {acme} = 3) {acme} = 1"),
            "segment 1 of client:Acme has a body",
        ),
        (format!("UPDATE segment SET body = x'00' {acme} = 2"), "segment 2 of client:Acme cannot be decompressed"),
        (format!("DELETE FROM segment {acme} = 2"), "segment 3 of client:Acme does not follow"),
        (format!("DELETE FROM segment {acme} = 4"), "has 1 of its 2 segments"),
        ("DELETE FROM segment WHERE audience = 'house' AND sequence = 5".to_owned(), "has lost its note"),
        ("DROP TABLE segment".to_owned(), "is damaged"),
    ];
    for (statement, fault) in damage {
        let desk = two_batches();
        sql(&desk, &format!("DROP TRIGGER segment_never_changes; DROP TRIGGER segment_never_leaves; {statement}"))
            .unwrap();
        mentions(&String::from_utf8(desk.exits(1, "verify").stdout).unwrap(), &[fault]);
        let before = std::fs::read(desk.store()).unwrap();
        mentions(&desk.refusal("show direction"), &["damaged"]);
        desk.import_refusal("question,probability\nz,0.5\n", "");
        assert!(std::fs::read(desk.store()).unwrap() == before, "{statement}");
    }
}

#[test]
fn what_is_not_a_store_of_this_version_is_refused_untouched() {
    let (newer, foreign, text) = (two_batches(), Desk::new(), Desk::new());
    sql(&newer, "PRAGMA user_version = 99").unwrap();
    sql(&foreign, "CREATE TABLE notes (text)").unwrap();
    text.write("test.backsight", "question,probability\n".repeat(50));
    for (desk, cause) in
        [(newer, "format version 99"), (foreign, "not a Backsight store"), (text, "not a Backsight store")]
    {
        let before = std::fs::read(desk.store()).unwrap();
        mentions(&desk.import_refusal("question,probability\nz,0.5\n", ""), &[cause]);
        mentions(&desk.refusal("show direction"), &[cause]);
        assert!(std::fs::read(desk.store()).unwrap() == before);
    }
}

#[test]
fn reading_makes_no_store() {
    let desk = Desk::new();
    mentions(&desk.refusal("show direction"), &["no store"]);
    desk.import("question,probability\na,0.5\n", "--dry-run");
    assert!(!desk.store().exists());
}

/// The store was written once from the files beside it, by the commands in its `make.sh`. The figures
/// below were worked out by hand from those files. Neither may ever change.
#[test]
fn the_frozen_version_1_store_opens_whole() {
    let desk = Desk::new();
    std::fs::copy(repository().join("fixtures/stores/v1/store.backsight"), desk.store()).unwrap();
    assert_eq!(desk.json("verify")["consistent"], true);
    assert_eq!(desk.text("zone").trim(), "America/New_York");
    assert_eq!(desk.json("show record")["batches"].as_array().unwrap().len(), 19);

    let direction = desk.show("direction --by due.day");
    let alpha = direction.of("alpha");
    let excluded =
        json!({ "retracted": 1, "missing": 1, "late": 1, "pending": 1, "unresolved": 1, "abstained": 1, "tie": 1 });
    assert_eq!((counts(alpha.overall("accuracy")), &alpha.overall("accuracy")["excluded"]), ((3, 4), &excluded));
    assert_eq!(
        counts(alpha.slice("accuracy", "due.day", "2025-03-03")),
        (1, 1),
        "01:00 UTC is the evening before in New York"
    );
    mentions(&limits(alpha.overall("accuracy")), &["1 forecast changed", "skipped 1 bad row"]);
    assert_eq!(counts(direction.of("beta").overall("accuracy")), (1, 1));
    close(&desk.show("calibration").of("alpha").overall("brier")["value"], (0.04 + 0.09 + 0.36 + 0.01) / 4.0);
    assert_eq!(counts(desk.show("direction --where client=Acme").of("alpha").overall("accuracy")), (1, 2));
    let routing = desk.show("routing");
    assert_eq!((counts(routing.overall("plan_inclusion")), counts(routing.overall("top1"))), ((2, 3), (1, 3)));
    mentions(
        &desk.text("show history --where question=q2"),
        &["change: 0.02 → -0.02", "reason: Restated", "sector: métaux"],
    );

    let priced = desk.show("direction --where client=Acme --by regime").of("gamma");
    assert_eq!(counts(priced.slice("accuracy", "regime", "spring")), (1, 2));
    assert_eq!(
        counts(desk.show("direction --by level_of_g").of("gamma").slice("accuracy", "level_of_g", "101 and above")),
        (0, 1)
    );
    close(&desk.show("calibration --where dataset=desk").overall("brier")["value"], (0.01 + 0.81) / 2.0);
    close(&desk.show("ranges").of("delta").overall("wis")["value"], 0.01);
    assert_eq!(counts(desk.show("ranges").of("epsilon").overall("range_coverage")), (1, 1));
    mentions(
        &desk.text("show queue --where dataset=claims"),
        &["It merges", "A rumour", "Never knowable", "No filing"],
    );
    assert_eq!(desk.json("settle")["batch"], json!(null), "settlements and regimes are derived as they were");

    for (file, flags) in
        [("forecasts.csv", "--skip-bad --correct again"), ("unnamed.csv", "--set system=beta"), ("runs.csv", "")]
    {
        let content = std::fs::read(repository().join("fixtures/stores/v1").join(file)).unwrap();
        assert_eq!(desk.import(content, flags)["added"], 0, "the keys of {file} are made as they were");
    }
    assert_eq!(desk.json("verify")["consistent"], true);
}

#[test]
fn the_frozen_version_2_store_opens_whole() {
    let (desk, folder) = (Desk::new(), repository().join("fixtures/stores/v2"));
    std::fs::copy(folder.join("store.backsight"), desk.store()).unwrap();
    assert_eq!(desk.json("verify")["consistent"], true);
    assert_eq!(desk.json("show record")["batches"].as_array().unwrap().len(), 5);

    let runs = desk.show("runs");
    let alpha = runs.of("alpha");
    let passed = alpha.overall("run_pass_rate");
    assert_eq!((counts(passed), &passed["non_passes"]), ((2, 4), &json!({ "fail": 1, "missing": 1 })));
    mentions(&limits(passed), &["Run on a quiet day"]);
    close(&alpha.overall("mean_cost")["value"], 0.03);
    assert_eq!(counts(runs.of("gamma").overall("run_pass_rate")), (0, 1));
    let client = desk.show("runs --where client=Acme").of("beta");
    assert_eq!(["house_pass_rate", "profile_pass_rate"].map(|metric| counts(client.overall(metric))), [(1, 4), (0, 4)]);
    assert_eq!(counts(desk.show("routing").of("alpha").overall("near_miss")), (2, 2));
    mentions(
        &desk.text("show trace --where system=alpha"),
        &["métaux", "tape · 7", "No such symbol; empty; refuse", "\"110\" is in no"],
    );
    mentions(&desk.text("show graders"), &["1 of 1 controls right", "agrees with people on 1 of 1"]);
    mentions(&desk.text("show direction"), &["22 of 40", "Invalidated: Empty feed"]);

    for file in ["suite.toml", "profile.toml", "runs.jsonl"] {
        let again = desk.import_real(&folder.join(file).display().to_string(), "");
        assert_eq!(again["batch"], json!(null), "the keys and traces of {file} are made as they were");
    }
}

#[test]
fn the_frozen_version_3_store_and_its_slice_open_whole() {
    let (desk, folder) = (Desk::new(), repository().join("fixtures/stores/v3"));
    std::fs::copy(folder.join("store.backsight"), desk.store()).unwrap();
    std::fs::copy(folder.join("slice.backsight"), desk.path("slice.backsight")).unwrap();
    assert_eq!(desk.json("verify --checkpoint bs1-27-272d0530281617ede672b71cbf1df252")["newer"], 0);
    for (subject, words) in [
        ("studies", "The next version passes more runs."),
        ("cards", "longer-memory"),
        ("failures", "The ticket had the wrong size."),
        ("maturity", "Too few runs so far."),
        ("policies", "at_least = 0.9"),
        ("decisions", "Shipped new against the gate"),
    ] {
        mentions(&desk.text(&format!("show {subject}")), &[words]);
    }
    let acme = &desk.json("show clients")["clients"][0];
    assert_eq!((&acme["withheld"], acme["slices"].as_array().unwrap().len()), (&json!(1), 1));
    let again = desk.import_real(&folder.join("odd.csv").display().to_string(), "--set dataset=rain");
    assert_eq!(again["batch"], json!(null));
    mentions(&again["warnings"].to_string(), &["remembered"]);

    let slice = &desk.json("--store slice.backsight verify")["slice"];
    assert_eq!((&slice["verifies"], &slice["issuer"]), (&json!(true), &json!("House")));
    for place in ["--store slice.backsight", "--where client=Acme"] {
        assert_eq!(counts(desk.show(&format!("direction {place}")).overall("accuracy")), (1, 2));
    }
}

#[test]
fn the_frozen_version_4_store_and_its_slice_open_whole() {
    let (desk, folder) = (Desk::new(), repository().join("fixtures/stores/v4"));
    std::fs::copy(folder.join("store.backsight"), desk.store()).unwrap();
    std::fs::copy(folder.join("slice.backsight"), desk.path("slice.backsight")).unwrap();
    assert_eq!(desk.json("verify --checkpoint bs1-45-860913d7fbdb114dbcd1f7990e563d13")["newer"], 0);
    let calls = desk.show("direction --where dataset=calls");
    assert_eq!(
        (counts(calls.overall("accuracy")), text(&calls.overall("accuracy")["evidence_class"])),
        ((14 * 7, 17 * 8), "synthetic")
    );
    close(&desk.show("estimates").overall("mae")["value"], (0.5 + 1.5) / 2.0);
    assert_eq!(counts(desk.show("runs").overall("run_pass_rate")), (1, 2));
    mentions(&desk.json("show overview")["alerts"].to_string(), &["A feed was down"]);
    mentions(
        &desk.command("gate v2").output().map(|gate| String::from_utf8(gate.stdout).unwrap()).unwrap(),
        &["The listing was called off"],
    );
    mentions(&desk.text("show decisions"), &["One run is toxic"]);
    assert_eq!(desk.json("versions")["versions"][0]["system"], "v2");
    mentions(&desk.text("show queue"), &["own filing"]);

    assert_eq!(desk.json("--store slice.backsight verify")["slice"]["verifies"], true);
    assert!(!desk.text("--store slice.backsight show queue").contains("own filing"));
    for place in ["--store slice.backsight", "--where client=Acme"] {
        let matches = desk.show(&format!("calibration --where dataset=matches {place}"));
        close(&matches.overall("multiclass_brier")["value"], (0.38 + 0.78) / 2.0);
    }
}
