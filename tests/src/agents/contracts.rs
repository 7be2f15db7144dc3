//! What a contract holds its runs to. The numbers are by hand.

use serde_json::{Value, json};

use super::*;

const FLOOR: [&str; 9] = [
    "entitlement",
    "inputs",
    "right_result",
    "side_effects",
    "repeats_and_failures",
    "works_when_used",
    "honest_reporting",
    "time",
    "attribution",
];

fn under(terms: &str) -> Desk {
    let desk = Desk::new();
    add(&desk, "contract.toml", terms);
    desk
}

#[test]
fn a_check_of_the_floor_with_no_verdict_is_unproven() {
    let desk = under(&contract("floor = true", &["a"], ""));
    let all = FLOOR.iter().map(|check| format!("v1,a,{check},pass"));
    let all_but_one = FLOOR[..8].iter().map(|check| format!("v2,a,{check},pass"));
    desk.import(table("system,case,check,verdict", all.chain(all_but_one)), "");
    let runs = desk.show("runs");
    assert_eq!(passed(&runs.of("v1")), (1, 1, json!({})));
    assert_eq!(passed(&runs.of("v2")), (0, 1, json!({ "unproven": 1 })));
    let floor = plot(&runs, "floor");
    assert_eq!(list(&floor["rows"]).len(), 9);
    assert_eq!(heat_row(floor, "Time"), [Some((1, 1)), Some((1, 1))]);
    assert_eq!(heat_row(floor, "Attribution"), [Some((1, 1)), Some((0, 1))]);
}

#[test]
fn a_serious_failure_fails_its_run_and_a_diagnostic_one_does_not() {
    let checks = "[[checks]]\nid = \"leak\"\nmaturity = \"diagnostic\"\nserious = true\n\
        [[checks]]\nid = \"tone\"\nmaturity = \"diagnostic\"";
    let desk = under(&contract("", &["a", "b"], checks));
    let file = "case,check,verdict\na,right,pass\na,leak,pass\na,tone,fail\nb,right,pass\nb,leak,fail\nb,tone,pass\n";
    desk.import(file, "");
    let runs = desk.show("runs");
    assert_eq!(cases(&runs), [("b", "fail"), ("a", "pass")]);
    assert_eq!(runs.0["panels"][0]["cases"][0]["runs"]["marks"][0]["serious"], true);
}

#[test]
fn a_run_under_another_configuration_is_stale_whatever_its_verdict() {
    let desk = under(&contract("configuration = \"new\"", &["a", "b", "c"], ""));
    desk.import("case,verdict,policy\na,fail,old\nb,pass,old\nc,pass,new\n", "--map configuration=policy");
    assert_eq!(passed(&desk.show("runs")), (1, 3, json!({ "stale": 2 })));
}

#[test]
fn planned_runs_and_cases_that_are_absent_are_missing() {
    let desk = under(&contract("trials = 3", &["a", "b"], ""));
    desk.import("case,trial,verdict\na,1,pass\na,2,pass\n", "");
    let runs = desk.show("runs");
    assert_eq!(passed(&runs), (2, 6, json!({ "missing": 4 })));
    assert_eq!(counts(runs.overall("case_pass_rate")), (0, 2));
    desk.import("case,trial,verdict\na,3,pass\n", "");
    let runs = desk.show("runs");
    assert_eq!(passed(&runs), (3, 6, json!({ "missing": 3 })));
    assert_eq!(cases(&runs), [("b", "missing"), ("a", "pass")]);
}

#[test]
fn a_round_that_leaves_out_a_case_owes_it() {
    let desk = under(&contract("", &["a", "b"], ""));
    desk.import("case,round,verdict\na,monday,pass\nb,monday,fail\na,tuesday,pass\n", "--map round=round");
    assert_eq!(passed(&desk.show("runs --where round=tuesday")), (1, 2, json!({ "missing": 1 })));
}

/// A run of a case that has no answer. Its one check passes.
fn ending(trial: &str, field: &str, value: Value) -> Value {
    let mut run = json!({
        "kind": "run", "dataset": "default", "system": "s", "case": "a", "trial": trial,
        "verdicts": [{ "check": "x", "verdict": "pass" }],
    });
    run[field] = value;
    run
}

#[test]
fn no_output_is_no_abstention() {
    let desk = under(&contract("", &["a"], "abstain = true"));
    let abstention = json!({ "reason": "Prices are stale", "state": "9 days old", "policy": "refuse after 2" });
    let ends = [
        ending("1", "abstention", abstention),
        ending("2", "answer", json!("Buy")),
        ending("3", "answer", Value::Null),
    ];
    add(&desk, "runs.jsonl", json_lines(&ends));
    let runs = desk.show("runs");
    assert_eq!(passed(&runs), (1, 3, json!({ "fail": 2 })));
    assert_eq!(counts(runs.overall("right_abstentions")), (1, 3));
    for response in ["Abstained, rightly", "Answered anyway", "Gave no output"] {
        assert_eq!(in_table(&runs, "abstentions", response)["n"], 1, "{response}");
    }
    mentions(&desk.text("show trace"), &["Prices are stale", "9 days old", "refuse after 2"]);
}

#[test]
fn a_run_that_is_not_known_to_have_abstained_does_not_pass_a_case_that_must() {
    let desk = under(&contract("", &["a"], "abstain = true"));
    desk.import("case,verdict,answer\na,pass,Buy now\n", "--map answer=answer");
    assert_eq!(counts(desk.show("runs").overall("run_pass_rate")), (0, 1));
}

#[test]
fn a_near_miss_is_a_skill_that_must_not_fire() {
    let desk = under(&contract("", &["a"], "near_miss = true\nexpected = [\"quote\"]\nforbidden = [\"trade\"]"));
    desk.import("case,trial,plan\na,1,quote;trade\na,2,quote\na,3,\n", "--as runs");
    let routing = desk.show("routing");
    assert_eq!(counts(routing.overall("near_miss")), (2, 3));
    assert_eq!(counts(routing.overall("plan_inclusion")), (2, 3));
}

#[test]
fn coverage_names_what_no_run_has_tested() {
    let more = "[[behaviours]]\nid = 2\npromise = \"Drafts\"\nnear_miss = \"A question\"\nedge_cases = [\"halted\"]\n\
        [[cases]]\nid = \"b\"\nbehaviour = 2\nedge_case = \"halted\"\nphases = [\"open\", \"closed\"]\n\
        [[cases]]\nid = \"c\"\nbehaviour = 2\nnear_miss = true";
    let desk = under(&contract("", &["a"], more));
    desk.import("case,verdict,phase\na,unproven,open\nb,fail,open\nstray,pass,open\n", "");
    let runs = desk.show("runs");
    let coverage = &runs.0["panels"][0]["coverage"];
    let [quotes, drafts] = ["1", "2"].map(|id| item(&coverage["behaviours"], "id", id));
    assert_eq!(json!([quotes["tested"], drafts["tested"], drafts["near_miss"]["tested"]]), json!([false, true, false]));
    assert_eq!(drafts["edge_cases"], json!([{ "name": "halted", "tested": true }]));
    assert_eq!(drafts["phases"], json!([{ "name": "closed", "tested": false }, { "name": "open", "tested": true }]));
    mentions(text(&coverage["summary"]), &["Not signed off: 2", "not in the contract: 1 case"]);
}

#[test]
fn a_case_dropped_from_the_contract_after_the_runs_is_disclosed() {
    let desk = under(&contract("version = 1", &["a", "b"], ""));
    desk.import("case,verdict\na,pass\n", "");
    assert!(!limits(desk.show("runs").overall("run_pass_rate")).contains("contract changed"));
    add(&desk, "contract.toml", contract("version = 2", &["a"], ""));
    mentions(&limits(desk.show("runs").overall("run_pass_rate")), &["contract changed"]);
}

#[test]
fn a_mistake_in_a_contract_names_its_line() {
    let desk = Desk::new();
    for (terms, parts) in [
        (contract("flor = true", &["a"], ""), ["line 3", "flor"]),
        (contract("trials = 0", &["a"], ""), ["line 3", "trials"]),
        (contract("", &["a"], "layer = \"unit\""), ["line 10", "single_request"]),
        (contract("", &["a", "a"], ""), ["line 11", "already a case"]),
        (contract("", &["a"], "[[cases]]\nid = \"b\"\nbehaviour = 2"), ["line 12", "no behaviour"]),
        (contract("", &["a"], "edge_case = \"halted\""), ["line 8", "halted"]),
        (contract("", &["a"], "expected = [\"x\"]\nforbidden = [\"x\"]"), ["line 8", "expects and forbids"]),
        (contract("", &["a"], "[[checks]]\nid = \"x\"\ncases = [\"z\"]"), ["line 12", "no case"]),
    ] {
        desk.write("contract.toml", terms);
        mentions(&desk.refusal("import contract.toml"), &parts);
    }
}
