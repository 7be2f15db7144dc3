//! From verdicts to rates. The numbers are by hand.

use serde_json::json;

use super::*;

fn mapped(file: &str, flags: &str) -> Desk {
    let desk = Desk::new();
    desk.import(file, flags);
    desk
}

#[test]
fn eighty_passes_ten_failures_and_ten_crashes_are_eighty_of_a_hundred() {
    let ends = [("pass,", 80), ("fail,", 10), (",timed out", 10)].map(|(end, rows)| vec![end; rows]).concat();
    let file = table("case,verdict,error", ends.iter().enumerate().map(|(case, end)| format!("{case},{end}")));
    let desk = mapped(&file, "--map error=error");
    assert_eq!(passed(&desk.show("runs")), (80, 100, json!({ "fail": 10, "error": 10 })));
    assert_eq!(desk.json("show runs --rows error")["pages"][0]["total"], 10);
}

#[test]
fn a_case_that_never_passes_comes_first_in_a_rate_of_98_percent() {
    let mut passes = [10; 50];
    passes[37] = 0;
    let runs = Desk::with(&table(TRIALS, trials("s", &passes, 10))).show("runs");
    assert_eq!(passed(&runs), (490, 500, json!({ "fail": 10 })));
    assert_eq!(cases(&runs)[0], ("c37", "fail"));
}

#[test]
fn a_case_is_its_worst_run_and_pass_k_draws_without_replacement() {
    let runs = Desk::with(&table(TRIALS, trials("s", &[3, 2, 1, 0], 3))).show("runs");
    assert_eq!(counts(runs.overall("case_pass_rate")), (1, 4));
    // The mean of C(c, k) / C(3, k). The mean of (c / 3)^k would be 0.389 and 0.333.
    close(&runs.overall("pass_hat_2")["value"], (1.0 + 1.0 / 3.0) / 4.0);
    close(&runs.overall("pass_hat_3")["value"], 0.25);
    assert_eq!(counts(runs.overall("agreement")), (2, 4));
    mentions(text(&runs.0["panels"][0]["detail"]), &["3 runs 73% of the time"]);
}

#[test]
fn a_case_that_stopped_at_its_first_failure_counts_against_pass_k() {
    let rows = [trials("s", &[3, 3], 3), vec!["s,stopped,0,fail".to_owned()]].concat();
    let runs = Desk::with(&table(TRIALS, rows)).show("runs");
    // Whatever its other two runs would have been, not all three pass.
    close(&runs.overall("pass_hat_3")["value"], 2.0 / 3.0);
}

#[test]
fn thirty_of_thirty_is_no_surer_than_ten_cases() {
    let runs = Desk::with(&table(TRIALS, trials("s", &[3; 10], 3))).show("runs");
    // Wilson's lower end for 10 of 10 is 10 / (10 + 1.96²).
    let low = runs.overall("run_pass_rate")["interval"]["low"].as_f64().unwrap();
    assert!((0.5..=0.722468).contains(&low), "{low}");
}

#[test]
fn a_missing_cost_is_not_a_cost_of_nothing() {
    let runs = Desk::with("case,verdict,cost\na,pass,2\nb,pass,\nc,fail,4\n").show("runs");
    let cost = runs.overall("mean_cost");
    close(&cost["value"], 3.0);
    assert_eq!((&cost["total"], &cost["excluded"]), (&json!(3), &json!({ "missing": 1 })));
}

#[test]
fn a_mean_score_over_runs_is_no_mean_of_means() {
    let runs = Desk::with("case,trial,check,score\na,1,q,0.2\na,2,q,0.2\na,3,q,0.2\nb,1,q,0.8\n").show("runs");
    let score = in_table(&runs, "scores", "q");
    assert_eq!(score["n"], 4);
    close(&score["value"], 0.35);
}

#[test]
fn a_person_overrules_a_model_but_not_a_serious_failure_that_code_found() {
    let file = "case,check,verdict,by,serious\n\
        cleared,x,fail,model,\ncleared,x,pass,person,\n\
        caught,x,pass,model,\ncaught,x,fail,person,\n\
        leaked,x,fail,code,yes\nleaked,x,pass,person,\nleaked,y,pass,code,\n";
    let runs = mapped(file, "--map by=by --map serious=serious").show("runs");
    assert_eq!(cases(&runs), [("leaked", "fail"), ("caught", "fail"), ("cleared", "pass")]);
}

#[test]
fn kinds_of_result_are_never_added_together() {
    let file =
        "case,verdict,k\na,pass,deterministic\nb,pass,deterministic\nc,fail,model_dependent\nd,pass,presentation\n";
    let runs = mapped(file, "--map result_kind=k").show("runs");
    assert_eq!(
        ["Model-dependent", "Deterministic", "Presentation"].map(|kind| counts(in_table(&runs, "kinds", kind))),
        [(0, 1), (2, 2), (1, 1)]
    );
    assert!(runs.all().iter().all(|figure| figure["total"].as_u64().unwrap() <= 2));
}

#[test]
fn a_client_sees_only_its_own_runs_and_traces() {
    let run = |client: &str, verdict: &str| {
        json!({
            "kind": "run", "dataset": "d", "system": "s", "client": client, "case": "a", "trial": "1",
            "answer": format!("Positions of {client}"), "verdicts": [{ "check": "x", "verdict": verdict }],
        })
    };
    let desk = Desk::new();
    add(&desk, "runs.jsonl", json_lines(&[run("acme", "pass"), run("bolt", "fail")]));
    assert_eq!(passed(&desk.show("runs")), (1, 2, json!({ "fail": 1 })));
    assert_eq!(passed(&desk.show("runs --where client=acme")), (1, 1, json!({})));
    let traces = desk.json("show trace --where client=acme").to_string();
    assert!(traces.contains("Positions of acme") && !traces.contains("bolt"), "{traces}");
}

#[test]
fn a_note_stands_beside_the_figures_and_an_invalid_batch_leaves_them() {
    let desk = Desk::new();
    let (noted, invalid) = (desk.import("case,verdict\na,fail\n", ""), desk.import("case,verdict\nb,pass\n", ""));
    desk.text(&format!("annotate {} --reason cold␣cache", text(&noted["batch"])));
    assert_eq!(counts(desk.show("runs").overall("run_pass_rate")), (1, 2));
    mentions(&desk.refusal(&format!("invalidate {} --reason ␣", text(&invalid["batch"]))), &["reason"]);
    desk.text(&format!("invalidate {} --reason empty␣data", text(&invalid["batch"])));
    let runs = desk.show("runs");
    let rate = runs.overall("run_pass_rate");
    assert_eq!((counts(rate), &rate["total"]), ((0, 1), &json!(2)));
    mentions(&limits(rate), &["cold cache", "empty data"]);
    desk.text("verify");
}

#[test]
fn importing_an_invalid_batch_again_does_not_make_it_count() {
    let (desk, file) = (Desk::with("case,verdict\na,fail\n"), "case,verdict\nb,pass\n");
    let invalid = desk.import(file, "");
    desk.text(&format!("invalidate {} --reason empty␣data", text(&invalid["batch"])));
    // Either a refusal or an import that adds nothing will do.
    desk.command("import in.csv").output().unwrap();
    assert_eq!(counts(desk.show("runs").overall("run_pass_rate")), (0, 1));
}
