//! What the default gate holds among runs, what it says would change that, and that doing so does.

use super::*;

const JUDGED: &str = "system,case,check,verdict,by";
const BY_COLUMN: &str = "--map by=by --set evidence=fixture";

fn given_by(by: &str, rows: Vec<String>) -> impl Iterator<Item = String> {
    rows.into_iter().map(move |row| format!("{row},{by}"))
}

/// A hundred runs that code passes, of which a model fails some.
fn judged(failures: usize) -> Desk {
    let desk = Desk::new();
    let by_code = given_by("code", verdicts("v2", "right", &marks(100, 0)));
    let by_model = given_by("model", verdicts("v2", "tone", &marks(100 - failures, failures)));
    desk.import(table(JUDGED, by_code.chain(by_model)), BY_COLUMN);
    desk
}

/// The cases that the gate has drawn for review.
fn drawn(desk: &Desk) -> Vec<String> {
    let remedy = text(&gated(desk, "v2", UNPROVEN)["would_change"][0]).to_owned();
    let is_case = |word: &&str| word.strip_prefix('c').is_some_and(|number| number.parse::<u32>().is_ok());
    remedy.split([' ', ',', '.']).filter(is_case).map(str::to_owned).collect()
}

fn review(desk: &Desk, cases: &[String], verdict: &str) {
    desk.import(table(JUDGED, cases.iter().map(|case| format!("v2,{case},tone,{verdict},person"))), "--map by=by");
}

#[test]
fn a_models_failures_stay_in_the_denominator_and_never_fail_a_release() {
    let alone = Desk::new();
    alone.import(table(JUDGED, given_by("model", verdicts("v2", "tone", &marks(10, 90)))), BY_COLUMN);
    for desk in [judged(90), alone] {
        let readiness = gated(&desk, "v2", UNPROVEN);
        assert_eq!(counts(&readiness["results"][0]["figure"]), (10, 100));
        assert_eq!(counts(&requirement(&readiness, "gates")["figure"]), (10, 100));
        assert_eq!(requirement(&readiness, "gates")["way_out"], "review");
        for rule in ["metric = 'run_pass_rate'", "metric = 'check_pass_rate', check = 'tone'"] {
            require(&desk, &format!("{{ kind = 'threshold', {rule}, at_least = 0.8 }}"));
            gated(&desk, "v2", UNPROVEN);
        }
    }
}

#[test]
fn a_column_that_says_who_judged_is_proposed() {
    let desk = Desk::new();
    desk.import(table(JUDGED, given_by("model", verdicts("v2", "tone", &marks(10, 90)))), &format!("--auto {REPLAY}"));
    assert_eq!(requirement(&gated(&desk, "v2", UNPROVEN), "gates")["way_out"], "review");
}

#[test]
fn up_to_one_run_in_twenty_is_only_noted() {
    let readiness = gated(&judged(5), "v2", SHIP);
    assert_eq!(counts(&requirement(&readiness, "gates")["figure"]), (95, 100));
    mentions(&readiness["notes"].to_string(), &["model grader alone fails 5 runs"]);
    gated(&judged(6), "v2", UNPROVEN);
}

#[test]
fn a_grader_that_is_not_yet_trusted_holds_too_until_its_check_is_a_diagnostic() {
    let desk = judged(30);
    add(&desk, "contract.toml", &contract("", 100, "[[checks]]\nid = 'right'\n[[checks]]\nid = 'tone'"));
    gated(&desk, "v2", UNPROVEN);
    register(&desk, "[[maturity]]\ncheck = 'tone'\nreason = 'Only style'\nto = 'diagnostic'");
    gated(&desk, "v2", SHIP);
}

#[test]
fn a_random_twenty_stand_for_the_rest() {
    // Wilson's upper bound for 0 of 20 is 0.161: 2 of the 10 left, and 12 of 70.
    for (failures, status) in [(30, SHIP), (90, UNPROVEN)] {
        let desk = judged(failures);
        let sample = drawn(&desk);
        assert_eq!(sample.len(), 20);
        review(&desk, &sample, "pass");
        gated(&desk, "v2", status);
        // That leaves 88 of 100 at the least, whose lower bound is 0.802.
        require(&desk, "{ kind = 'threshold', metric = 'run_pass_rate', at_least = 0.8 }");
        gated(&desk, "v2", SHIP);
    }
}

#[test]
fn reviews_that_were_picked_stand_only_for_themselves_and_an_upheld_one_fails() {
    let desk = judged(30);
    let sample = drawn(&desk);
    let picked: Vec<String> =
        (70..100).map(|case| format!("c{case}")).filter(|case| *case != sample[0]).take(20).collect();
    review(&desk, &picked, "pass");
    gated(&desk, "v2", UNPROVEN);
    review(&desk, &sample[..1], "fail");
    gated(&desk, "v2", FAILED);
}

fn unresolved(due: &str) -> Desk {
    let row = |case: usize| format!("v2,c{case},{},{due}", if case < 40 { "pass" } else { "unresolved" });
    let desk = Desk::new();
    desk.import(table("system,case,verdict,due_at", (0..100).map(row)), REPLAY);
    desk
}

#[test]
fn unresolved_runs_are_unproven_unless_not_yet_due_or_accepted() {
    gated(&unresolved("2999-01-01"), "v2", SHIP);
    gated(&unresolved("2020-01-01"), "v2", UNPROVEN);
    let desk = unresolved("");
    let readiness = gated(&desk, "v2", UNPROVEN);
    assert_eq!(counts(&readiness["results"][0]["figure"]), (40, 100));
    assert_eq!(requirement(&readiness, "complete")["way_out"], "accept_gaps");
    mentions(&desk.text("show runs"), &["40 of 40 runs passed. Unresolved: 60 more."]);
    desk.text("accept-gaps v2 --reason Cancelled");
    mentions(&gated(&desk, "v2", SHIP)["notes"].to_string(), &["tester accepted", "60 unresolved runs", "Cancelled"]);
    desk.import("system,case,verdict\nv2,c100,unresolved\n", REPLAY);
    gated(&desk, "v2", UNPROVEN);
}

#[test]
fn size_counts_distinct_cases() {
    let desk = Desk::new();
    desk.import(table("system,case,trial,verdict", (0..50).map(|trial| format!("v2,c0,{trial},pass"))), REPLAY);
    assert_eq!(requirement(&gated(&desk, "v2", UNPROVEN), "size")["remedy"], "Record 29 more cases.");
    runs(&desk, "v2", &marks(29, 0));
    gated(&desk, "v2", UNPROVEN);
    runs(&desk, "v2", &marks(30, 0));
    gated(&desk, "v2", SHIP);
}

#[test]
fn cases_in_one_cluster_count_once() {
    let desk = Desk::new();
    desk.import(table("system,case,cluster,verdict", (0..40).map(|n| format!("v2,c{n},k{},pass", n % 2))), REPLAY);
    assert_eq!(requirement(&gated(&desk, "v2", UNPROVEN), "size")["remedy"], "Record 28 more clusters.");
}

#[test]
fn a_version_owes_the_cases_that_the_one_before_ran() {
    for (before, after) in [("v1", "v2"), ("previous", "next")] {
        let desk = Desk::new();
        runs(&desk, after, &marks(50, 0));
        runs(&desk, before, &marks(50, 50));
        let readiness = gated(&desk, after, UNPROVEN);
        assert_eq!(counts(&requirement(&readiness, "complete")["figure"]), (50, 100));
        let accepted = desk.json(&format!("accept-gaps {after} --gap left_out --reason Retired"));
        gated(&desk, after, SHIP);
        desk.retract(&accepted);
        gated(&desk, after, UNPROVEN);
    }
}

#[test]
fn a_router_must_be_mostly_right() {
    for (right, status) in [(50, FAILED), (165, UNPROVEN), (185, SHIP)] {
        let row = |case: usize| format!("router,c{case},s{},s{}", case % 20, (case + usize::from(case >= right)) % 20);
        let (desk, checked) = (Desk::new(), Desk::new());
        desk.import(table("system,case,expected,plan", (0..200).map(row)), "--as runs --set evidence=fixture");
        assert_eq!(counts(&gated(&desk, "router", status)["results"][0]["figure"]), (right as u64, 200));
        let rows = (0..200).map(|case| row(case) + ",is_json,pass");
        checked.import(table("system,case,expected,plan,check,verdict", rows), "--as runs --set evidence=fixture");
        assert_eq!(counts(&gated(&checked, "router", status)["results"][1]["figure"]), (right as u64, 200));
    }
}

#[test]
fn a_policy_that_asks_nothing_of_results_cannot_say_ship() {
    let desk = Desk::new();
    let row = |case: usize| format!("v2,c{case},{},1", if case < 10 { "pass" } else { "fail" });
    desk.import(table("system,case,verdict,cost", (0..100).map(row)), REPLAY);
    for rules in [
        "{ kind = 'no_serious_failure' }, { kind = 'size', size = 30 }",
        "{ kind = 'gates', maturity = 'diagnostic' }",
        "{ kind = 'threshold', metric = 'mean_cost', at_most = 5 }",
        "{ kind = 'non_inferior', margin = 0.1 }",
    ] {
        require(&desk, rules);
        let readiness = gated(&desk, "v2", UNPROVEN);
        assert_eq!(readiness["requirements"][0]["way_out"], "write_policy", "{rules}");
        assert_eq!(counts(&readiness["results"][0]["figure"]), (10, 100));
    }
    mentions(
        &String::from_utf8(desk.exits(UNPROVEN, "gate v2 --markdown gate.md").stdout).unwrap(),
        &["Runs passed: 10 of 100"],
    );
    mentions(&read(&desk, "gate.md"), &["## Results"]);
}
