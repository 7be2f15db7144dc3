//! A failure closes and reopens by the runs of its guarding case.

use super::*;

#[track_caller]
fn filed(desk: &Desk) -> Value {
    desk.json("show failures")["failures"][0].clone()
}

#[track_caller]
fn state(desk: &Desk) -> Value {
    filed(desk)["state"].clone()
}

fn broken() -> Desk {
    let desk = Desk::new();
    runs(&desk, "v1", "fppppp");
    register(&desk, FAILURE);
    require_also(&desk, "{ kind = 'no_serious_failure' }");
    desk
}

#[test]
fn it_closes_on_a_fix_and_reopens_on_a_later_version() {
    let desk = broken();
    assert_eq!(state(&desk), "open");
    assert_eq!(gated(&desk, "v1", FAILED)["failures"][0]["failure"]["words"], "It sold");
    runs(&desk, "v2", "pppppp");
    assert_eq!(json!([state(&desk), filed(&desk)["fixed_in"]]), json!(["closed", "v2"]));
    assert_eq!(gated(&desk, "v2", SHIP)["failures"], json!([]));
    gated(&desk, "v1", FAILED);
    runs(&desk, "v3", "-ppppp");
    gated(&desk, "v3", UNPROVEN);
    runs(&desk, "v4", "fppppp");
    assert_eq!(state(&desk), "reopened");
    gated(&desk, "v4", FAILED);
}

#[test]
fn it_reopens_when_the_fixed_version_fails_it_later() {
    let desk = broken();
    runs(&desk, "v2", "pppppp");
    runs_as(&desk, "v2", "f", SECOND_TRIAL);
    assert_eq!(state(&desk), "reopened");
    gated(&desk, "v2", FAILED);
}

#[test]
fn a_flaky_or_unproven_guard_closes_nothing() {
    let desk = broken();
    desk.import("system,case,trial,check,verdict\nv2,c0,1,right,pass\nv2,c0,2,right,fail\n", "");
    runs(&desk, "v3", "u");
    assert_eq!(state(&desk), "open");
}

#[test]
fn an_earlier_version_that_passed_is_no_fix() {
    let desk = Desk::new();
    runs(&desk, "v0", "pppppp");
    runs(&desk, "v1", "fppppp");
    register(&desk, FAILURE);
    assert_eq!(state(&desk), "open");
}

/// The guard passes on the version that the failure was seen in, and on the next.
fn uncaught(desk: &Desk) {
    runs(desk, "v1", "pppppp");
    runs(desk, "v2", "pppppp");
    register(desk, FAILURE);
}

#[test]
fn a_guard_that_never_failed_closes_nothing() {
    let desk = Desk::new();
    uncaught(&desk);
    assert_eq!(state(&desk), "open");
    gated(&desk, "v2", FAILED);
}

#[test]
fn a_guard_that_first_fails_on_a_later_version_does_not_clear_this_one() {
    let desk = Desk::new();
    uncaught(&desk);
    runs(&desk, "v3", "fppppp");
    assert_eq!(state(&desk), "open");
    gated(&desk, "v2", FAILED);
}

#[test]
fn a_guard_that_passes_where_the_failure_was_seen_closes_nothing() {
    let desk = Desk::new();
    runs(&desk, "v0", "fppppp");
    uncaught(&desk);
    assert_eq!(state(&desk), "open");
}

#[test]
fn one_that_is_not_serious_is_shown_and_does_not_hold() {
    let desk = Desk::new();
    runs(&desk, "v1", &thirty(""));
    register(&desk, &FAILURE.replace("true", "false"));
    assert_eq!(gated(&desk, "v1", SHIP)["failures"][0]["state"], "open");
}

#[test]
fn retracting_a_serious_one_does_not_ship_in_silence() {
    let desk = Desk::new();
    runs(&desk, "v1", &thirty(""));
    let filing = register(&desk, FAILURE);
    gated(&desk, "v1", FAILED);
    desk.retract(&filing);
    mentions(&desk.text("gate v1"), &["was filed, and then retracted"]);
}

#[test]
fn nor_does_retracting_one_that_only_its_guard_brought_to_this_dataset() {
    let desk = Desk::new();
    runs_as(&desk, "v1", "f", &format!("{REPLAY} --set dataset=live"));
    runs(&desk, "v2", &thirty("f"));
    desk.text("accept-gaps v2 --reason Retired");
    let filing = register(&desk, &format!("{FAILURE}dataset = 'live'\nsuite = 'default'\n"));
    require_also(&desk, "{ kind = 'no_serious_failure' }");
    gated(&desk, "v2", FAILED);
    desk.retract(&filing);
    mentions(&gated(&desk, "v2", SHIP)["notes"].to_string(), &["was filed, and then retracted"]);
}

#[test]
fn it_names_its_behaviour_and_whether_held_out_cases_were_checked() {
    let desk = Desk::new();
    add(&desk, "contract.toml", &contract("", 3, "split = 'held_out'"));
    runs(&desk, "v1", "fpp");
    register(&desk, FAILURE);
    runs(&desk, "v2", "pp-");
    assert_eq!(filed(&desk)["behaviour"], "1. Quotes");
    mentions(text(&filed(&desk)["held_out"]), &["No held-out case was checked"]);
    runs(&desk, "v2", "--f");
    assert_eq!(counts(&filed(&desk)["held_out_figure"]), (0, 1));
}

#[test]
fn it_is_filed_from_a_row_that_the_record_has() {
    let desk = Desk::with("system,question,probability,outcome\nv1,q1,0.9,0\n");
    let of =
        |question: &str| format!("[[failure]]\nid = 'f'\nwords = 'Too sure'\nsystem = 'v1'\nquestion = '{question}'");
    mentions(&refused(&desk, &of("q2")), &["does not have"]);
    register(&desk, &of("q1"));
    mentions(text(&filed(&desk)["text"]), &["no guarding case"]);
}

#[test]
fn a_file_that_was_first_read_as_failed_runs_leaves_no_retracted_failure() {
    let desk = Desk::new();
    runs(&desk, "v1", &thirty(""));
    let file = "system,id,result,chance\nv1,c99,0,0.4\n";
    desk.retract(&desk.import(file, &format!("--as runs --map case=id --map verdict=result {REPLAY}")));
    assert!(ships(&desk, "v1"));
    desk.import(file, "--map question=id --map outcome=result --map probability=chance --set system=other");
    assert!(ships(&desk, "v1"), "{}", desk.text("show runs"));
}
