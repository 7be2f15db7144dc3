//! Each kind of requirement met, failed and unproven. Intervals are Wilson's with t, from SciPy.

use super::*;

/// The gate exits with this status because of the one requirement of this kind.
#[track_caller]
fn stands(desk: &Desk, system: &str, kind: &str, status: i32) -> Value {
    let line = requirement(&gated(desk, system, status), kind).clone();
    let state = match status {
        SHIP => "met",
        FAILED => "failed",
        _ => "unproven",
    };
    assert_eq!(line["state"], state, "{line}");
    assert_eq!(line["remedy"].is_null(), status == SHIP, "{line}");
    line
}

/// Of the systems named `good`, `bad` and `unknown`.
#[track_caller]
fn has_all_three_states(desk: &Desk, kind: &str) {
    for (system, status) in [("good", SHIP), ("bad", FAILED), ("unknown", UNPROVEN)] {
        stands(desk, system, kind, status);
    }
}

#[test]
fn an_empty_record_holds_and_so_does_an_unknown_system() {
    let desk = Desk::new();
    require(&desk, "");
    mentions(text(&gated(&desk, "v2", UNPROVEN)["detail"]), &["The record is empty"]);
    runs(&desk, "v1", &thirty(""));
    gated(&desk, "v1", SHIP);
    mentions(text(&gated(&desk, "v2", UNPROVEN)["detail"]), &["Its systems are v1"]);
}

#[test]
fn forecasts_alone_can_ship_by_default_and_are_labelled_exploratory() {
    let desk = Desk::new();
    for (system, marks) in [("good", marks(40, 0)), ("bad", marks(0, 40)), ("unknown", "ppff".repeat(10))] {
        desk.import(calls(system, &marks), UNTRAINED_REPLAY);
    }
    has_all_three_states(&desk, "edge");
    let edge = stands(&desk, "good", "edge", SHIP);
    assert_eq!(edge["figure"]["standing"], "exploratory");
    assert_eq!(edge["figure"]["claim"]["supports"], Value::Null);
    mentions(&desk.text("gate good"), &["Ship good", "replay, exploratory"]);
}

#[test]
fn ranges_alone_can_ship_by_default() {
    let desk = Desk::new();
    let row = |n: usize| format!("q{n},{},{},0,10,0.9,{}", day(n), day(n + 1), if n % 10 == 9 { 20 } else { 5 });
    desk.import(table("question,made_at,due_at,low,high,level,observed", (0..200).map(row)), UNTRAINED_REPLAY);
    gated(&desk, "unnamed", SHIP);
}

#[test]
fn blank_forecasts_count_against_a_threshold_and_timing_is_derived() {
    let desk = Desk::new();
    desk.import(calls("v2", &(marks(20, 0) + &"-".repeat(20))), REPLAY);
    require(&desk, "{ kind = 'threshold', metric = 'accuracy', at_least = 0.7 }");
    stands(&desk, "v2", "threshold", UNPROVEN);
    for (timing, status) in [("declared", SHIP), ("witnessed", UNPROVEN)] {
        require(
            &desk,
            &format!(
                "{{ kind = 'timing', timing = '{timing}' }}, {{ kind = 'threshold', metric = 'accuracy', at_least = 0.3 }}"
            ),
        );
        stands(&desk, "v2", "timing", status);
    }
}

#[test]
fn every_run_must_pass_its_gate_checks() {
    let desk = Desk::new();
    for (system, marks) in [("good", "pppppp"), ("bad", "ppppuf"), ("unknown", "pppppu")] {
        runs(&desk, system, &thirty(marks));
    }
    has_all_three_states(&desk, "gates");
}

#[test]
fn every_run_must_clear_all_nine_of_the_floor() {
    const OTHERS: &str = "entitlement inputs right_result side_effects repeats_and_failures \
        works_when_used honest_reporting attribution";
    let desk = Desk::new();
    add(&desk, "contract.toml", &contract("floor = true", 1, ""));
    require(&desk, "{ kind = 'floor' }");
    for (system, time) in [("good", "p"), ("bad", "f"), ("unknown", "-")] {
        let others = OTHERS.split(' ').flat_map(|check| verdicts(system, check, "p"));
        desk.import(table(VERDICTS, others.chain(verdicts(system, "time", time))), "");
    }
    has_all_three_states(&desk, "floor");
}

fn three_versions() -> Desk {
    let desk = Desk::new();
    for (system, passes) in [("v1", 40), ("good", 40), ("bad", 20), ("unknown", 36)] {
        runs(&desk, system, &marks(passes, 40 - passes));
    }
    desk
}

#[test]
fn a_threshold_is_on_the_bound_and_not_on_the_value() {
    let desk = three_versions();
    // 36 of 40 is 90%, with a lower bound of 76%.
    require(&desk, "{ kind = 'threshold', metric = 'run_pass_rate', at_least = 0.8 }");
    has_all_three_states(&desk, "threshold");
    // The lower bound of 40 of 40 is 0.907209.
    for (least, status) in [(0.907, SHIP), (0.908, UNPROVEN)] {
        require(&desk, &format!("{{ kind = 'threshold', metric = 'run_pass_rate', at_least = {least} }}"));
        stands(&desk, "good", "threshold", status);
    }
}

#[test]
fn non_inferiority_is_to_the_shipped_version_within_the_margin() {
    let desk = three_versions();
    require(&desk, "{ kind = 'non_inferior', margin = 0.1 }");
    desk.text("decide v1 ship --reason First");
    has_all_three_states(&desk, "non_inferior");
    close(&stands(&desk, "bad", "non_inferior", FAILED)["figure"]["claim"]["difference"]["value"], -0.5);
    // Forty cases that agree leave room for 8.8% to have broken.
    require(&desk, "{ kind = 'non_inferior', margin = 0.05 }");
    stands(&desk, "good", "non_inferior", UNPROVEN);
}

#[test]
fn cost_and_latency_that_are_not_recorded_are_unproven() {
    let desk = Desk::new();
    for (system, spent) in [("good", "1,100"), ("bad", "9,900"), ("unknown", ",")] {
        let rows = (0..10).map(|case| format!("{system},c{case},pass,{spent}"));
        desk.import(table("system,case,verdict,cost,latency_ms", rows), "");
    }
    for (kind, most) in [("cost", 5), ("latency", 500)] {
        require_also(&desk, &format!("{{ kind = '{kind}', at_most = {most} }}"));
        has_all_three_states(&desk, kind);
    }
}

#[test]
fn evidence_is_that_of_the_weakest_row_and_size_is_exact() {
    let desk = Desk::new();
    runs(&desk, "v2", "pppppp");
    runs_as(&desk, "v2", "------p", "--set evidence=fixture");
    for (kind, least, status) in [
        ("evidence", "'fixture'", SHIP),
        ("evidence", "'replay'", UNPROVEN),
        ("size", "7", SHIP),
        ("size", "8", UNPROVEN),
    ] {
        require_also(&desk, &format!("{{ kind = '{kind}', {kind} = {least} }}"));
        stands(&desk, "v2", kind, status);
    }
}

#[test]
fn a_missing_run_holds_whatever_the_policy_asks() {
    let desk = Desk::new();
    add(&desk, "contract.toml", &contract("", 6, ""));
    require(&desk, LOW_BAR);
    runs(&desk, "v2", "ppppp-");
    assert_eq!(counts(&stands(&desk, "v2", "complete", UNPROVEN)["figure"]), (5, 6));
    runs(&desk, "v2", "pppppp");
    stands(&desk, "v2", "complete", SHIP);
}

#[test]
fn a_required_study_must_be_finished_and_won() {
    let desk = Desk::new();
    require(&desk, "{ kind = 'study', evidence = 'replay' }");
    for (system, marks) in [("good", marks(20, 0)), ("bad", marks(0, 20)), ("unknown", marks(19, 0))] {
        register(&desk, &study_of_twenty(system, "").replace("v2", system));
        runs(&desk, system, &marks);
    }
    has_all_three_states(&desk, "study");
    require(&desk, "{ kind = 'study', evidence = 'paper' }");
    stands(&desk, "good", "study", UNPROVEN);
}

#[test]
fn calling_failed_runs_weaker_does_not_win_a_required_study() {
    for class in ["replay", "fixture"] {
        let desk = Desk::new();
        desk.write("by_class.toml", study_of_twenty("s", "where = { evidence = 'replay' }"));
        mentions(&desk.refusal("register by_class.toml"), &["cannot name evidence"]);
        register(&desk, &study_of_twenty("s", ""));
        require(&desk, "{ kind = 'study', evidence = 'replay' }");
        runs_as(&desk, "v2", &marks(0, 10), &format!("--set evidence={class}"));
        runs(&desk, "v2", &("-".repeat(10) + &marks(20, 0)));
        assert!(!ships(&desk, "v2"), "with failed runs in {class}");
    }
}

#[test]
fn each_client_profile_must_be_run_and_passed() {
    let desk = Desk::new();
    add(&desk, "contract.toml", &contract("", 6, ""));
    add(&desk, "ash.toml", PROFILE);
    require_also(&desk, "{ kind = 'profiles' }");
    for system in ["good", "bad", "unknown"] {
        runs(&desk, system, "pppppp");
    }
    for (system, marks) in [("good", "pppppp"), ("bad", "fppppp")] {
        runs_as(&desk, system, marks, "--set evidence=replay --set client=Ash");
    }
    has_all_three_states(&desk, "profiles");
}

#[test]
fn a_profile_does_not_excuse_runs_that_its_client_already_had() {
    for (house, own) in [(TONE, ""), ("", TONE)] {
        let desk = Desk::new();
        add(&desk, "contract.toml", &contract("", 6, house));
        runs(&desk, "v2", "pppppp");
        desk.import(off_tone(), "--set evidence=replay --set client=Ash");
        let shipped_before = ships(&desk, "v2");
        add(&desk, "ash.toml", &format!("{PROFILE}{own}"));
        assert!(shipped_before || !ships(&desk, "v2"), "the house has {house:?} and the profile {own:?}");
    }
}

#[test]
fn retracting_a_failed_trial_does_not_ship_in_silence() {
    let desk = Desk::new();
    let failed = runs(&desk, "v2", &thirty("f"));
    runs_as(&desk, "v2", &thirty(""), SECOND_TRIAL);
    gated(&desk, "v2", FAILED);
    desk.retract(&failed);
    mentions(&desk.text("gate v2"), &["Retracted, and so not counted: 1 run that had failed"]);
}
