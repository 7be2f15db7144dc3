//! Transfer cards. The numbers are by hand.

use super::*;

/// v1 has the model `m` and the memory `a`. It passes `fresh` on 3 of 12 cases, and v2 on all.
fn compared(plans: &str, candidate: Value) -> Desk {
    let desk = Desk::new();
    register(&desk, plans);
    add_records(&desk, &funnel_runs("v1", &json!({ "model": "m", "memory": "a" }), 3));
    add_records(&desk, &funnel_runs("v2", &candidate, 12));
    desk
}

fn isolated(cards: &str) -> Desk {
    compared(&(fresh_study("") + cards), json!({ "model": "m", "memory": "b" }))
}

#[track_caller]
fn result(desk: &Desk, id: &str) -> Value {
    list(&desk.show("cards").0["cards"]).iter().find(|result| result["card"]["id"] == id).unwrap().clone()
}

#[test]
fn one_change_with_a_study_behind_it_gives_three_lines() {
    let result = result(&isolated(&card("k", "")), "k");
    assert_eq!(json!([result["attribution"], result["supports"]]), json!(["isolated", "replay"]));
    mentions(text(&result["changed"]), &["Memory alone changed, from a to b"]);
    mentions(text(&result["measured"]), &["3 of 12 → 12 of 12, +75.0 points", "3 of 12 → 11 of 12"]);
    mentions(text(&result["reach"]), &["supports replay", "nothing above it"]);
    // Nine cases rose and none fell.
    close(&result["local"]["claim"]["difference"]["p_value"], 2.0 / 512.0);
}

#[test]
fn anything_but_the_declared_change_attributes_nothing() {
    for (candidate, attribution) in [
        (json!({ "model": "n", "memory": "b" }), "system_comparison"),
        (json!({ "model": "m", "memory": "b", "prompt": "2" }), "system_comparison"),
        (json!({ "model": "m", "memory": "a" }), "unverified"),
        (json!({ "model": "m" }), "unverified"),
    ] {
        let result = result(&compared(&(fresh_study("") + &card("k", "")), candidate), "k");
        assert_eq!(json!([result["attribution"], result["supports"]]), json!([attribution, null]));
        assert_eq!(finding(&result["local"]), "better");
    }
}

#[test]
fn a_card_supports_nothing_without_a_study_that_was_in_time() {
    let desk = compared(&card("k", ""), json!({ "model": "m", "memory": "b" }));
    mentions(text(&result(&desk, "k")["reach"]), &["supports nothing", "no study"]);
    register(&desk, &fresh_study(""));
    assert_eq!(result(&desk, "k")["supports"], Value::Null);
}

#[test]
fn each_stage_has_its_own_denominator_and_abstentions_stay() {
    let result = result(&isolated(&card("k", "")), "k");
    let figures = STAGES.map(|stage| &item(&result["funnel"], "stage", stage)["candidate"]);
    assert_eq!(figures.map(counts), [(12, 12), (12, 12), (11, 12), (9, 11), (9, 9), (9, 9), (9, 9)]);
    assert!(figures.iter().all(|figure| figure["total"] == 12));
    assert_eq!(figures[3]["excluded"], json!({ "not_reached": 1 }));
    assert_eq!(figures[6]["excluded"], json!({ "abstained": 2, "not_reached": 1 }));
}

#[test]
fn a_card_reaches_no_further_than_its_weakest_required_stage() {
    const SIMULATED: &str = "stages = [{ stage = 'settlement', evidence = 'synthetic' }]";
    let cards = [
        card("simulated", SIMULATED),
        card("short", &format!("through = 'submission'\n{SIMULATED}")),
        card("unchecked", "stages = [{ stage = 'settlement', check = 'absent' }]"),
    ];
    let desk = isolated(&cards.concat());
    let supported = ["simulated", "short", "unchecked"].map(|id| result(&desk, id)["supports"].clone());
    assert_eq!(json!(supported), json!(["synthetic", "replay", null]));
}

#[test]
fn the_traces_and_fixtures_that_a_card_names_must_be_there() {
    let desk = isolated(&card("k", ""));
    let traces = result(&desk, "k")["traces"].clone();
    // Ten runs a side have an answer.
    assert_eq!(list(&traces).len(), 20);
    let cards = [
        card("known", &format!("traces = [{}]", traces[0])),
        card("stray", &format!("traces = ['{}']", "0".repeat(64))),
        card("lacking", "fixtures = ['c1', 'c99']"),
    ];
    register(&desk, &cards.concat());
    assert_eq!(result(&desk, "known")["supports"], "replay");
    mentions(text(&result(&desk, "stray")["reach"]), &["supports nothing", "1 trace"]);
    mentions(text(&result(&desk, "lacking")["reach"]), &["supports nothing", "c99"]);
}

#[test]
fn fixtures_picked_afterwards_do_not_hide_a_worse_downstream_measure() {
    let desk = Desk::new();
    register(&desk, &study("s", "check_pass_rate", "check = 'fresh'\nbaseline = 'v1'\nsize = 30"));
    for (system, fresh, right) in [("v1", marks(0, 30), marks(30, 0)), ("v2", marks(30, 0), marks(10, 20))] {
        let rows = [verdicts(system, "fresh", &fresh), verdicts(system, "right", &right)].concat();
        desk.import(table(&format!("{VERDICTS},memory"), rows.iter().map(|row| format!("{row},{system}"))), REPLAY);
    }
    let passing: Vec<String> = (0..10).map(|case| format!("c{case}")).collect();
    for (id, fixtures) in [("all", json!([])), ("picked", json!(passing))] {
        let rest = format!("downstream_check = 'right'\nthrough = 'mandate'\nfixtures = {fixtures}");
        register(&desk, &card(id, &rest).replace("run_pass_rate", "check_pass_rate"));
        assert_eq!(result(&desk, id)["supports"], Value::Null, "{id}");
    }
}

#[test]
fn one_system_can_be_held_against_itself_in_another_regime() {
    let desk = Desk::new();
    let row = |n: usize| format!("v2,c{n},{},{}", ["calm", "wild"][n / 30], if n < 35 { "pass" } else { "fail" });
    desk.import(table("system,case,regime,verdict", (0..60).map(row)), REPLAY);
    let plan = "[[card]]\nid = 'k'\nboundary = 'regime'\nchange = 'Wild'\nbaseline = 'v2'\ncandidate = 'v2'\n\
        baseline_regime = 'calm'\ncandidate_regime = 'wild'\nlocal = 'run_pass_rate'\ndownstream = 'run_pass_rate'";
    register(&desk, plan);
    let result = result(&desk, "k");
    mentions(text(&result["changed"]), &["from calm to wild"]);
    assert_eq!([counts(&result["local"]["claim"]["baseline"]), counts(&result["local"])], [(30, 30), (5, 30)]);
    close(&result["local"]["claim"]["difference"]["value"], -25.0 / 30.0);
    assert_eq!(finding(&result["local"]), "worse");
    assert_eq!(result["supports"], Value::Null);
}

/// Registers the export of a store's one card in a store with no rows.
#[track_caller]
fn survives_a_round_trip(desk: &Desk, id: &str) {
    for name in ["cards.json", "cards.csv"] {
        desk.text(&format!("export cards --out {name}"));
        let other = Desk::new();
        other.write(name, read(desk, name));
        other.text(&format!("register {name}"));
        let arrived = result(&other, id);
        assert_eq!(arrived["card"], result(desk, id)["card"], "{name}");
        assert_eq!(arrived["supports"], Value::Null, "a result is worked out anew");
    }
}

#[test]
fn a_card_comes_back_from_json_and_csv_without_its_result() {
    let desk = isolated(&card("k", ""));
    assert_eq!(result(&desk, "k")["supports"], "replay");
    survives_a_round_trip(&desk, "k");
}

#[test]
fn awkward_text_comes_back_whole_and_is_no_formula() {
    let rest = "fixtures = ['a;b', '[c', '=d', '007']\nseeds = ['01', '1.0']\nthrough = 'policy'\nlimit = 'paper'\n\
        stages = [{ stage = 'policy', check = '-x', evidence = 'fixture' }]";
    let desk = Desk::new();
    register(&desk, &card("007", rest).replace("'Expiry'", r#""=SUM(A1), \"é\"\nline two""#));
    survives_a_round_trip(&desk, "007");
    assert_eq!(desk.read_csv("cards.csv")[0]["change"], "'=SUM(A1), \"é\"\nline two");
}

#[test]
fn a_change_written_over_several_lines_comes_back_whole() {
    let desk = Desk::new();
    register(&desk, &card("k", "").replace("'Expiry'", "'''\nEach memory\nexpires\n'''"));
    survives_a_round_trip(&desk, "k");
}
