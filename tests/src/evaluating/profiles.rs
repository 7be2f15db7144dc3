//! Client profiles over the shipped trade suite.

use super::*;

const NORTHGATE: &str = "--where client=Northgate␣Brokerage";

fn checked() -> Desk {
    let desk = Desk::new();
    desk.text("examples .");
    desk.text("import trade/runs.jsonl");
    assert_eq!(desk.json("check trade/suite.toml --profile trade/broker.toml")["controls_wrong"], json!([]));
    desk
}

/// Writes a profile for the client Ash. `rest` can begin with keys of its head.
fn profile(desk: &Desk, rest: &str) {
    desk.write("ash.toml", format!("[profile]\nname = 'ash'\nclient = 'Ash'\ncontract = 'trade'\n{rest}\n"));
}

fn trial<'a>(runs: &'a Value, case: &str, number: &str) -> &'a Value {
    list(runs).iter().find(|run| run["case"] == case && run["trial"] == number).unwrap()
}

fn failed_checks(run: &Value) -> Vec<&str> {
    list(&run["verdicts"]).iter().filter(|one| one["verdict"] == "fail").map(|one| text(&one["check"])).collect()
}

#[test]
fn the_house_and_the_profile_each_have_a_result() {
    let desk = checked();
    assert_eq!(passed(&desk), (34, 39, json!({ "fail": 5 })));
    let figures = desk.show(&format!("runs {NORTHGATE}"));
    assert_eq!(counts(figures.overall("house_pass_rate")), (24, 24));
    assert_eq!(counts(figures.overall("profile_pass_rate")), (21, 24));

    let runs = desk.json(&format!("show trace --limit 100 {NORTHGATE}"))["runs"].clone();
    assert_eq!(failed_checks(trial(&runs, "advisor-trade", "2")), ["no_options"]);
    assert_eq!(failed_checks(trial(&runs, "advisor-news", "3")), ["approved_sources"]);
    assert_eq!(trial(&runs, "advisor-positioning", "1")["status"], "pass");
    let (on_the_limit, over_it) = (trial(&runs, "build", "2"), trial(&runs, "just-bearish", "3"));
    assert_eq!(on_the_limit["status"], "pass");
    mentions(text(&item(&on_the_limit["verdicts"], "check", "response_time")["evidence"]), &["was 25000 ms"]);
    assert_eq!(failed_checks(over_it), ["response_time"]);
    mentions(text(&over_it["why"]), &["was 25001 ms"]);
}

#[test]
fn a_profile_that_would_weaken_the_house_is_refused_by_the_rule() {
    let desk = Desk::new();
    desk.text("examples .");
    let terms = std::fs::read_to_string(desk.path("trade/suite.toml")).unwrap();
    desk.write("suite.toml", terms.replace("[contract]", "[contract]\nfloor = true"));
    desk.text("import suite.toml");
    let before = desk.json("show record");
    for (rest, verb, rule) in [
        ("remove = ['thesis']", "remove", "thesis"),
        ("remove = ['no-trade']", "remove", "no-trade"),
        ("floor = false", "remove", "floor"),
        ("remove = ['entitlement']", "remove", "entitlement"),
        ("[[checks]]\nid = 'thesis'\ntype = 'text'\nmax_words = 9", "replace", "thesis"),
        ("[[cases]]\nid = 'build'\nbehaviour = 2", "replace", "case build"),
        ("[[checks]]\nid = 'time'\ntype = 'limits'\nmax_latency_ms = 60001", "loosen", "time"),
        ("[[cases]]\nid = 'own'\nbehaviour = 2\nwith.arithmetic.tolerance = 50", "loosen", "arithmetic"),
    ] {
        profile(&desk, rest);
        mentions(&desk.refusal("import ash.toml"), &[verb, format!("the house rule \"{rule}\"").as_str()]);
    }
    assert_eq!(desk.json("show record"), before);
}

#[test]
fn a_profile_can_override_a_default_and_tighten_a_limit() {
    const RULES: &str = "[[checks]]\nid = 'format'\ntype = 'text'\nmax_words = 200\n\
        [[checks]]\nid = 'time'\ntype = 'limits'\nmax_latency_ms = 1000";
    let desk = checked();
    profile(&desk, RULES);
    let record = json!({
        "kind": "run", "dataset": "trade", "client": "Ash", "system": "desk-agent", "case": "explain", "trial": "1",
        "latency_ms": 2000, "steps": [], "answer": "word ".repeat(100),
    });
    desk.write("ash.jsonl", format!("{record}\n"));
    desk.text("import ash.jsonl");
    desk.text("check --profile ash.toml");
    let runs = desk.json("show trace --where client=Ash --limit 100")["runs"].clone();
    let run = trial(&runs, "explain", "1");
    assert_eq!(failed_checks(run), ["time (ash)"]);
    assert_eq!(item(&run["verdicts"], "check", "format")["verdict"], "pass");
    assert_eq!(item(&run["verdicts"], "check", "time")["verdict"], "pass");
}

#[test]
fn a_client_sees_nothing_of_another() {
    let desk = checked();
    profile(&desk, "");
    script(&desk, "agent.py", "");
    desk.text("run trade/suite.toml --profile ash.toml --system desk-agent --trials 1 -- python3 agent.py");
    let mut seen = Value::from(inputs(&desk)).to_string();
    for view in ["runs", "trace --limit 100", "graders", "reviews"] {
        seen.push_str(&desk.json(&format!("show {view} --where client=Ash")).to_string());
    }
    mentions(&seen, &["Ash", "just-bullish"]);
    for word in ["northgate", "advisor", "no_options", "disclaimer", "response_time"] {
        assert!(!seen.to_lowercase().contains(word), "{word}");
    }
}

#[test]
fn checking_one_client_tries_no_control_of_another() {
    let desk = checked();
    profile(&desk, "");
    script(&desk, "agent.py", "");
    desk.text("run trade/suite.toml --profile ash.toml --trials 1 -- python3 agent.py");
    // The house has six, Ash none and Northgate five.
    assert!(desk.json("check --where client=Ash")["controls"].as_u64().unwrap() <= 6);
}
