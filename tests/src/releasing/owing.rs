//! A version cannot look better by leaving out what an earlier one was given.

use super::*;

#[test]
fn one_more_version_does_not_clear_a_debt_but_an_acceptance_does() {
    let desk = Desk::new();
    runs(&desk, "v1", &marks(40, 60));
    for system in ["v2", "v3"] {
        runs(&desk, system, &marks(40, 0));
        assert_eq!(gated(&desk, system, UNPROVEN)["gaps"][0]["rows"], 60);
    }
    desk.text("accept-gaps v2 --reason Retired");
    gated(&desk, "v3", SHIP);
}

#[test]
fn new_cases_do_not_stand_in_for_dropped_ones() {
    for kept in [20, 0] {
        let desk = Desk::new();
        runs(&desk, "v1", &marks(20, 80));
        runs(&desk, "v2", &(marks(kept, 0) + &"-".repeat(100 - kept) + &marks(50, 0)));
        assert_eq!(gated(&desk, "v2", UNPROVEN)["gaps"][0]["rows"], 100 - kept);
    }
}

#[test]
fn another_dataset_does_not_stand_in_for_a_dropped_one() {
    for earlier in ["system,case,verdict\nv1,c,fail\n", "system,question,probability,outcome\nv1,q,0.9,0\n"] {
        let desk = Desk::new();
        desk.import(earlier, "--set dataset=hard");
        runs(&desk, "v2", &marks(100, 0));
        assert_eq!(gated(&desk, "v2", UNPROVEN)["gaps"][0]["dataset"], "hard");
    }
}

#[test]
fn a_failure_is_not_mended_by_dropping_its_verdict() {
    let earlier = [verdicts("v1", "json", &marks(100, 0)), verdicts("v1", "right", &marks(50, 50))].concat();
    let set_aside =
        verdicts("v2", "right", &marks(50, 50)).into_iter().map(|row| row.replace("fail", "not_applicable"));
    let (only_json, set_aside) = (verdicts("v2", "json", &marks(100, 0)), Vec::from_iter(set_aside));
    for later in [only_json.clone(), set_aside.clone(), [only_json, set_aside].concat()] {
        let desk = Desk::new();
        desk.import(table(VERDICTS, [earlier.clone(), later].concat()), REPLAY);
        let readiness = gated(&desk, "v2", UNPROVEN);
        assert_eq!(counts(&requirement(&readiness, "complete")["figure"]), (50, 100));
        mentions(text(&readiness["detail"]), &["such as “right”"]);
        let compared = Figures::new(desk.json("compare v1 v2")).of("v2");
        let passed = compared.overall("run_pass_rate");
        assert_eq!((counts(passed), finding(passed)), ((50, 100), "not_established"));
        mentions(&desk.text("compare v1 v2"), &["0 improved and 50 had no result on one side"]);
        desk.text("accept-gaps v2 --reason Retired");
        gated(&desk, "v2", SHIP);
    }
}

#[test]
fn a_suite_that_was_dropped_holds_under_any_policy() {
    let desk = Desk::new();
    runs_as(&desk, "v1", &marks(10, 90), "--set evidence=replay --set dataset=hard");
    for system in ["v1", "v2", "v3"] {
        runs(&desk, system, &marks(100, 0));
    }
    assert_eq!(gated(&desk, "v3", UNPROVEN)["gaps"][0]["dataset"], "hard");
    desk.text("policy v2 --in-use v1 --good-enough 80%");
    mentions(text(&gated(&desk, "v2", UNPROVEN)["detail"]), &["100 results in hard"]);
    desk.text("accept-gaps v2 --reason Retired");
    for system in ["v2", "v3"] {
        gated(&desk, system, SHIP);
    }
}

#[test]
fn a_suite_that_was_added_holds_until_a_policy_asks_of_it() {
    let desk = Desk::new();
    runs(&desk, "v1", &marks(100, 0));
    desk.text("policy v1 --good-enough 80%");
    runs(&desk, "v2", &marks(100, 0));
    runs_as(&desk, "v2", &marks(10, 90), "--set evidence=replay --set dataset=hard");
    assert_eq!(gated(&desk, "v2", UNPROVEN)["requirements"][0]["way_out"], "write_policy");
    desk.text("policy v2 --good-enough 80% --amend Widened");
    gated(&desk, "v2", FAILED);
}

#[test]
fn clearing_the_bar_does_not_excuse_a_plain_regression() {
    for (passes, status) in [(170, FAILED), (194, SHIP)] {
        let desk = Desk::new();
        runs(&desk, "v1", &marks(200, 0));
        runs(&desk, "v2", &marks(passes, 200 - passes));
        desk.text("policy v2 --in-use v1 --good-enough 75%");
        assert_eq!(requirement(&gated(&desk, "v2", status), "threshold")["state"], "met");
    }
}
