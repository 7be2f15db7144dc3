//! From a table of two versions to a decision, with no plan written by hand.

use backsight_api::{Backsight, Progress, Query, View};

use super::*;

fn two_versions() -> Desk {
    let desk = Desk::new();
    desk.import_real(&repository().join("fixtures/logs/two-versions.csv").display().to_string(), "");
    desk
}

fn order(desk: &Desk) -> Vec<String> {
    list(&desk.json("versions")["versions"]).iter().map(|version| text(&version["system"]).to_owned()).collect()
}

#[test]
fn two_answers_and_a_class_lead_to_ship() {
    let desk = two_versions();
    let readiness = gated(&desk, "v2", FAILED);
    assert_eq!(counts(&readiness["results"][0]["figure"]), (85, 100));
    // The lower bound of 85 of 100 is 0.766.
    assert_eq!(json!([readiness["questions"]["in_use"], readiness["questions"]["shown"]]), json!(["v1", 0.76]));
    let ways = ["gates", "evidence"].map(|kind| text(&requirement(&readiness, kind)["way_out"]));
    assert_eq!(ways, ["write_policy", "declare_evidence"]);

    desk.text("policy v2 --in-use v1 --good-enough 75%");
    desk.text("declare v2 --evidence fixture --reason Scripted");
    let readiness = gated(&desk, "v2", SHIP);
    assert_eq!(json!([readiness["baseline"], readiness["questions"]]), json!(["v1", null]));
    mentions(&desk.refusal("policy v2 --in-use v1 --good-enough 80"), &["--amend"]);
    for (bar, status) in [("0.8", UNPROVEN), ("80", UNPROVEN), ("no-worse", SHIP), ("strict", FAILED)] {
        desk.text(&format!("policy v2 --in-use v1 --good-enough {bar} --amend Reconsidered"));
        gated(&desk, "v2", status);
    }
}

#[test]
fn the_baseline_of_a_decision_lasts() {
    let desk = two_versions();
    require(&desk, "{ kind = 'non_inferior', margin = 0.05 }");
    gated(&desk, "v2", UNPROVEN);
    let decision = desk.json("decide v2 ship --baseline v1 --reason Better");
    assert_eq!(decision["recommendation"], "ship");
    assert_eq!(gated(&desk, "v2", SHIP)["baseline"], "v1");
    desk.text("report --out now.html");
    desk.text(&format!("--as-of {} report --out then.html", text(&decision["id"])));
    for report in ["now.html", "then.html"] {
        mentions(&read(&desk, report), &["Ship v2", "Held against v1"]);
    }
    runs(&desk, "v3", "p");
    assert_eq!(gated(&desk, "v3", UNPROVEN)["baseline"], "v2");
}

#[test]
fn every_view_takes_the_same_version_as_the_newest() {
    let desk = two_versions();
    let newest = |desk: &Desk| {
        let (store, progress) = (Backsight::at(&desk.store()).unwrap(), &Progress::default());
        let focus = |view| store.dashboard(&Query::of(view), progress).unwrap().panel.unwrap().id.system;
        [
            focus(View::Compare),
            focus(View::Runs),
            store.readiness(&Default::default(), progress).unwrap().unwrap().system,
        ]
    };
    assert_eq!(newest(&desk), ["v2"; 3]);
    desk.text("versions v2 v1");
    assert_eq!(newest(&desk), ["v1"; 3]);
}

#[test]
fn an_older_version_that_is_imported_later_fixes_nothing() {
    let desk = Desk::new();
    runs(&desk, "v10", "fppppp");
    register(&desk, &FAILURE.replace("v1", "v10"));
    runs(&desk, "v9", "pppppp");
    let state = || desk.json("show failures")["failures"][0]["state"].clone();
    assert_eq!((order(&desk), state()), (vec!["v9".to_owned(), "v10".to_owned()], json!("open")));
    let corrected = desk.json("versions v10 v9");
    assert_eq!((&corrected["versions"][0]["placed_by"], state()), (&json!("person"), json!("closed")));
    desk.retract(&corrected);
    assert_eq!(state(), "open");
    mentions(&desk.refusal("versions V9 v10"), &["Did you mean \"v9\""]);
}

#[test]
fn numbers_order_versions_that_share_a_name_whenever_they_were_run() {
    let names = ["2.0.0", "1.10", "2.0.0-rc1", "1.9"];
    let rows = names.iter().enumerate().map(|(n, name)| format!("app-{name},c,{},pass", day(n)));
    let desk = Desk::with(&table("system,case,at,verdict", rows));
    assert_eq!(order(&desk), ["app-1.9", "app-1.10", "app-2.0.0-rc1", "app-2.0.0"]);
}

#[test]
fn dates_order_other_versions() {
    let desk = Desk::with("system,case,at,verdict\nafter,c,2020-02-01,pass\nbefore,c,2020-01-01,pass\n");
    assert_eq!(order(&desk), ["before", "after"]);
}

#[test]
fn a_declared_class_can_be_corrected_and_covers_only_earlier_rows() {
    let desk = Desk::new();
    runs_as(&desk, "v2", &thirty(""), "--set evidence=live --set client=Ash");
    let class = |flags: &str| desk.show(&format!("runs {flags}")).overall("run_pass_rate")["evidence_class"].clone();
    let declared = desk.json("declare v2 --evidence synthetic --reason Invented");
    assert_eq!([class(""), class("--as-client Ash")], ["synthetic", "synthetic"]);
    mentions(&desk.text("show record"), &["its live rows are synthetic evidence", "Invented"]);
    desk.retract(&declared);
    assert_eq!(class(""), "live");

    desk.text("declare v2 --evidence shadow --reason Unused");
    runs_as(&desk, "v2", "p", "--set evidence=live --set client=Ash --set trial=2");
    assert_eq!([class("--where trial=1"), class("--where trial=2")], ["shadow", "live"]);
    mentions(&desk.refusal("declare v2 --evidence replay --reason Slip"), &["several classes", "--was"]);
}

#[test]
fn slips_in_a_plan_are_not_taken_in_silence() {
    let desk = two_versions();
    let policy =
        |shipped: &str, rule: &str| format!("[policy]\nid = 'p'\nshipped = '{shipped}'\nrequirements = [{rule}]");
    mentions(&refused(&desk, &policy("V1", "")), &["Did you mean \"v1\""]);
    mentions(&desk.refusal("policy v2 --in-use V1 --good-enough 80%"), &["Did you mean \"v1\""]);
    mentions(&desk.refusal("policy v2 --good-enough 0.8%"), &["0.8%", "did you mean 80%"]);
    let tiny = "{ kind = 'threshold', metric = 'run_pass_rate', at_least = 0.008 }";
    mentions(&refused(&desk, &policy("v1", tiny)), &["did you mean 80%"]);
    let failure = FAILURE.replace("case = 'c0'", "case = 'case-003'");
    mentions(&refused(&desk, &failure), &["no case \"c0\"", "case-001"]);
    mentions(&register(&desk, &study("s", "accuracy", ""))["summary"].to_string(), &["needs forecasts", "only runs"]);

    mentions(
        &register(&desk, &policy("v0", "{ kind = 'non_inferior', margin = 0.1 }"))["summary"].to_string(),
        &["no such system"],
    );
    let readiness = gated(&desk, "v2", UNPROVEN);
    mentions(text(&requirement(&readiness, "non_inferior")["reason"]), &["The version in use, v0, has no rows"]);
}
