//! A decision stands for good, and the record can be seen again as it stood then.

use backsight_api::Backsight;

use super::properties::plans_open_their_rows;
use super::*;

/// Ships v1 whatever the gate says. Returns the decision's id.
#[track_caller]
fn overrule(desk: &Desk) -> String {
    text(&desk.json("decide v1 ship --reason Deadline")["id"]).to_owned()
}

fn held() -> Desk {
    let desk = Desk::new();
    runs(&desk, "v1", "fppppp");
    desk
}

#[test]
fn shipping_against_the_gate_is_marked_for_good() {
    let desk = held();
    let id = overrule(&desk);
    mentions(&desk.refusal(&format!("retract {id} --reason Regret")), &["stands for good"]);
    require(&desk, LOW_BAR);
    desk.text("decide v1 ship --reason Again");
    desk.text("decide v1 hold --reason Regret");
    let all = desk.json("show decisions");
    let brief = |one: &Value| json!([one["choice"], one["recommendation"], one["against_gate"]]);
    let newest_first: Vec<Value> = list(&all["decisions"]).iter().map(brief).collect();
    assert_eq!(json!(newest_first), json!([["hold", "ship", false], ["ship", "ship", false], ["ship", "hold", true]]));
    let first = &item(&all["decisions"], "id", &id)["authorship"];
    assert_eq!(json!([first["author"], first["reason"]]), json!(["tester", "Deadline"]));
}

#[test]
fn a_decision_needs_a_system_a_reason_and_the_record_that_was_seen() {
    let desk = held();
    let seen = text(&gated(&desk, "v1", FAILED)["checkpoint"]).to_owned();
    mentions(&desk.refusal("decide v9 hold --reason Slip"), &["no system \"v9\""]);
    mentions(&desk.refusal("decide v1 hold --reason ␣"), &["reason"]);
    desk.text(&format!("decide v1 hold --reason Broken --checkpoint {seen}"));
    runs_as(&desk, "v1", "p", SECOND_TRIAL);
    mentions(&desk.refusal(&format!("decide v1 ship --reason Late --checkpoint {seen}")), &["record has changed"]);
    assert_eq!(list(&desk.json("show decisions")["decisions"]).len(), 1);
}

#[test]
fn a_decision_against_another_baseline_is_another_decision() {
    let desk = held();
    for baseline in ["a", "b"] {
        runs(&desk, baseline, "pppppp");
    }
    let against =
        |baseline: &str| desk.json(&format!("decide v1 hold --reason Broken --baseline {baseline}"))["id"].clone();
    let first = against("a");
    assert_eq!(against("a"), first);
    assert_ne!(against("b"), first);
}

#[test]
fn every_view_reopens_exactly_as_it_stood() {
    const VIEWS: [&str; 10] = [
        "gate v1",
        "show runs",
        "show direction",
        "show trace",
        "show studies",
        "show failures",
        "show maturity",
        "show policies",
        "show record",
        "checkpoint",
    ];
    let desk = held();
    let forecasts = desk.import(calls("v1", &marks(30, 10)), "--set evidence=replay --set dataset=calls");
    register(&desk, &(study_of_twenty("s", "").replace("v2", "v1") + FAILURE));
    let seen = |flags: &str| {
        VIEWS.map(|view| {
            let output = desk.command(&format!("{flags} {view} --json")).output().unwrap();
            assert!(!output.stdout.is_empty(), "{view}: {}", String::from_utf8_lossy(&output.stderr));
            (output.status.code(), String::from_utf8(output.stdout).unwrap())
        })
    };
    let (before, id) = (seen(""), overrule(&desk));

    runs_as(&desk, "v1", "ffffff", SECOND_TRIAL);
    runs(&desk, "v2", "pppppp");
    desk.retract(&forecasts);
    require(&desk, "{ kind = 'size', size = 1 }");
    register(&desk, "[[maturity]]\ncheck = 'right'\nreason = 'Noisy'\nto = 'diagnostic'\nruns = 1");
    let (reopened, today) = (seen(&format!("--as-of {id}")), seen(""));
    for (place, view) in VIEWS.iter().enumerate() {
        assert_eq!(reopened[place], before[place], "{view}");
        assert_ne!(today[place], before[place], "{view}");
    }
}

#[test]
fn a_reopened_decision_stands_beside_what_was_learned_since() {
    let desk = Desk::new();
    runs(&desk, "v1", "pppppp");
    let decision = desk.json("decide v1 ship --reason Ready");
    runs_as(&desk, "v1", "f", SECOND_TRIAL);
    let detail = desk.json(&format!("--as-of {} show decisions", text(&decision["id"])));
    assert_eq!(detail["reproduced"], true);
    let gates = item(&detail["requirements"], "name", "Every run passes its gate checks");
    assert_eq!(json!([gates["then"]["state"], gates["now"]["state"]]), json!(["met", "failed"]));
    let today = gated(&desk, "v1", FAILED);
    assert_eq!(today["since"]["decision"]["id"], decision["id"]);
    assert_eq!(today["since"]["changes"][0]["name"], gates["name"]);
}

#[test]
fn a_reopened_store_takes_nothing() {
    let desk = held();
    let id = overrule(&desk);
    desk.write("plans.toml", FAILURE);
    desk.write("in.csv", table(VERDICTS, verdicts("v2", "right", "p")));
    let before = desk.text("checkpoint");
    for command in ["decide v1 hold --reason Regret", "register plans.toml", "import in.csv"] {
        mentions(&desk.refusal(&format!("--as-of {id} {command}")), &["can only be read"]);
    }
    assert_eq!(desk.text("checkpoint"), before);
    mentions(&desk.refusal("--as-of zz show runs"), &["no decision \"zz\""]);
}

#[test]
fn the_demo_has_a_regression_a_gap_and_a_version_to_ship() {
    let desk = Desk::with_demo();
    for (system, status, kind, state) in [
        ("desk-1.1", FAILED, "non_inferior", "failed"),
        ("desk-1.2", UNPROVEN, "complete", "unproven"),
        ("desk-1.3", SHIP, "non_inferior", "met"),
    ] {
        let readiness = gated(&desk, system, status);
        assert_eq!(readiness["baseline"], "desk-1.0");
        assert_eq!(requirement(&readiness, kind)["state"], state);
    }
    let decision = desk.json("decide desk-1.3 ship --reason Ready");
    assert_eq!(decision["against_gate"], false);
    desk.text("report --out report.html");
    mentions(&read(&desk, "report.html"), &["<h1>desk-1.3</h1>", text(&decision["id"]), "synthetic", "<svg"]);
    assert!(plans_open_their_rows(&Backsight::at(&desk.store()).unwrap(), &["desk-1.1", "desk-1.2"]) > 40);
}
