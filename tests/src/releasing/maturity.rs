//! Only gates block, and a check becomes one against a criterion.

use super::*;

fn ruling(rest: &str) -> String {
    format!("[[maturity]]\ncheck = 'tone'\nreason = 'Steady'\n{rest}")
}

fn diagnostic() -> Desk {
    let desk = Desk::new();
    add(&desk, "contract.toml", &contract("", 6, TONE));
    desk.import(off_tone(), "--set evidence=replay --set at=2020-01-01");
    desk
}

#[track_caller]
fn tone(desk: &Desk) -> Value {
    item(&desk.json("show maturity")["checks"], "check", "tone").clone()
}

#[test]
fn a_criterion_is_held_against_the_record_as_it_grows() {
    let desk = Desk::new();
    let rows = verdicts("v2", "tone", "ffpppp").into_iter().enumerate();
    desk.import(
        table(&format!("{VERDICTS},model,at"), rows.map(|(n, row)| format!("{row},m{},{}", n % 2, day(n % 3)))),
        "",
    );
    register(&desk, &ruling("runs = 6\ndays = 3\nmodels = 3\nfalse_positives = 0"));
    let parts =
        |field: &str| list(&tone(&desk)["criterion"]).iter().map(|part| part[field].clone()).collect::<Vec<_>>();
    assert_eq!(parts("found")[..3], ["6 runs", "3 days", "2 models"]);
    assert_eq!(parts("state"), ["met", "met", "unproven", "unproven"]);
    desk.import("system,case,check,verdict,by,at\nv2,c0,tone,pass,person,2020-01-01\n", "--map by=by");
    assert_eq!(parts("state")[3], "failed");
}

#[test]
fn a_promotion_that_misses_its_criterion_is_refused() {
    let desk = diagnostic();
    let before = desk.text("checkpoint");
    for (criterion, asked) in [
        ("runs = 7", "7 runs"),
        ("days = 2", "2 days"),
        ("models = 1", "1 model"),
        ("false_positives = 1", "1 false positive"),
        ("runs = 0", "one that can fail"),
    ] {
        mentions(&refused(&desk, &ruling(&format!("to = 'gate'\n{criterion}"))), &[asked]);
    }
    assert_eq!(desk.text("checkpoint"), before);
}

#[test]
fn promotion_and_demotion_change_the_gate_and_both_are_kept() {
    let desk = diagnostic();
    require(&desk, "{ kind = 'gates' }");
    gated(&desk, "v2", SHIP);
    register(&desk, &ruling("to = 'gate'\nruns = 6"));
    assert_eq!(counts(&requirement(&gated(&desk, "v2", FAILED), "gates")["figure"]), (4, 6));
    register(&desk, &ruling("to = 'experimental'\nruns = 100"));
    gated(&desk, "v2", SHIP);
    let check = tone(&desk);
    assert_eq!(check["maturity"], "experimental");
    mentions(text(&check["rulings"][0]["text"]), &["Promoted from diagnostic to gate"]);
    mentions(text(&check["rulings"][1]["text"]), &["Demoted from gate to experimental"]);
}

#[test]
fn a_failed_gate_names_the_check_and_the_cases() {
    let desk = Desk::new();
    desk.import(off_tone(), REPLAY);
    let readiness = gated(&desk, "v2", FAILED);
    let found = list(&requirement(&readiness, "gates")["diagnostics"]);
    let found: Vec<_> = found.iter().map(|figure| (text(&figure["display"]["label"]), counts(figure))).collect();
    assert_eq!(found, [("Check tone", (4, 6)), ("Case c0", (0, 1)), ("Case c1", (0, 1))]);
}

#[test]
fn where_a_lower_score_is_better_the_highest_are_the_weakest() {
    let desk = Desk::new();
    add(&desk, "contract.toml", &contract("", 8, "[[checks]]\nid = 'error'\npass_at = 100\nlower_is_better = true"));
    let rows = (0..8).map(|case| format!("v2,c{case},error,{}", 10 + case));
    desk.import(table("system,case,check,score", rows), &format!("--as runs {REPLAY}"));
    require(&desk, "{ kind = 'threshold', metric = 'mean_score', check = 'error', at_most = 5 }");
    let readiness = gated(&desk, "v2", FAILED);
    let found = list(&requirement(&readiness, "threshold")["diagnostics"]);
    let cases: Vec<&str> = found.iter().map(|figure| text(&figure["group"]["case"])).collect();
    assert_eq!(cases, ["c7", "c6", "c5", "c4"]);
}

#[test]
fn a_requirement_that_is_no_gate_is_shown_and_does_not_block() {
    let desk = Desk::new();
    runs(&desk, "v2", "pppppf");
    for (maturity, status) in [("gate", FAILED), ("diagnostic", SHIP), ("experimental", SHIP)] {
        require_also(&desk, &format!("{{ kind = 'gates', maturity = '{maturity}' }}"));
        assert_eq!(requirement(&gated(&desk, "v2", status), "gates")["state"], "failed");
    }
}
