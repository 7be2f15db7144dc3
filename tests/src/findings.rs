//! What a claim says when luck could explain a lead, and the figures that odd records must give. The rates are in `honesty`.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::support::*;

const CALLS: &str = "subject,made_at,due_at,direction,change";

fn call(n: usize, up: bool, rose: bool) -> String {
    format!("X,{},{},{},{}", day(n), day(n + 1), if up { "up" } else { "down" }, if rose { 0.001 } else { -0.001 })
}

fn holds(bounds: &Value, value: &Value) -> bool {
    let number = |value: &Value| value.as_f64().unwrap();
    number(&bounds["low"]) <= number(value) && number(value) <= number(&bounds["high"])
}

#[track_caller]
fn is_vetoed(figure: &Value, veto: &str, why: &str) {
    let claim = &figure["claim"];
    assert_eq!((finding(figure), text(&claim["veto"])), ("not_established", veto));
    mentions(text(&claim["text"]), &[why]);
    assert!(
        holds(&claim["difference"], &json!(0)) && holds(&figure["interval"], &claim["baseline"]["value"]),
        "{figure}"
    );
    assert!(list(&claim["others"]).iter().all(|other| holds(&other["difference"], &json!(0))));
}

#[test]
fn a_lasting_lean_is_no_finding_either_way_and_no_interval_says_that_it_is() {
    // One change of mind, as the market turns from rising four days in five to falling four in five.
    let lucky = Desk::with(&table(CALLS, (0..300).map(|n| call(n, n < 150, (n < 150) == (n % 5 != 0)))));
    is_vetoed(lucky.show("direction").overall("accuracy"), "turns", "a lasting lean can be ahead by luck");
    is_vetoed(lucky.show("returns").overall("mean_return"), "turns", "a lasting lean");
    assert!(holds(&lucky.show("returns").overall("sharpe")["interval"], &json!(0)));

    let rows = (0..400).map(|n| call(n, true, (n < 150) == (n % 5 != 0)));
    is_vetoed(
        Desk::with(&table(CALLS, rows)).show("direction").overall("accuracy"),
        "slow_dependence",
        "long stretches",
    );
}

#[test]
fn base_rates_by_subject_are_no_skill_and_the_skill_score_agrees() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let row = |n: usize| {
        format!("s{},{},{},{}", n % 2, day(n / 2), [0.1, 0.7][n % 2], u8::from(random.random_bool([0.1, 0.7][n % 2])))
    };
    let calibration = Desk::with(&table("subject,due_at,probability,outcome", (0..400).map(row))).show("calibration");
    is_vetoed(calibration.overall("brier"), "turns", "not shown to change when the outcomes do");
    assert!(holds(&calibration.overall("brier_skill")["interval"], &json!(0)));
    assert!(holds(&calibration.overall("auc")["interval"], &json!(0.5)));
}

#[test]
fn one_of_many_systems_gets_the_same_verdict_under_any_filter() {
    // Seven pairs of days, each called rightly, give the turn test its least p-value: 2⁻⁶.
    let desk = Desk::new();
    let file = table(CALLS, (0..14).map(|n| call(n, n % 2 == 0, n % 2 == 0)));
    desk.import(&file, "--set system=best");
    assert_eq!(finding(desk.show("direction").overall("accuracy")), "better");
    for other in ["a", "b", "c"] {
        desk.import(file.replace(",up,", ",down,"), &format!("--set system={other}"));
    }
    for filter in ["", "--where system=best"] {
        is_vetoed(
            desk.show(&format!("direction {filter}")).of("best").overall("accuracy"),
            "systems",
            "among the 4 systems",
        );
    }
}

#[test]
fn following_the_last_month_is_shown_beside_the_free_rule_that_it_is() {
    let (mut random, mut is_bull, mut rises) = (ChaCha8Rng::seed_from_u64(2), true, Vec::new());
    for _ in 0..1021 {
        is_bull ^= random.random_bool(1.0 / 125.0);
        rises.push(random.random_bool(if is_bull { 0.65 } else { 0.35 }));
    }
    let follow = |n: usize| call(n, rises[n - 21..n].iter().filter(|&&rose| rose).count() > 10, rises[n]);
    let direction = Desk::with(&table(CALLS, (21..1021).map(follow))).show("direction");
    let claim = &direction.overall("accuracy")["claim"];
    mentions(text(&claim["free_rule"]["baseline"]["name"]), &["the majority of the last"]);
    mentions(text(&claim["text"]), &["A free rule does as well"]);

    let foresee = |n: usize| call(n, rises[n] != n.is_multiple_of(4), rises[n]);
    let direction = Desk::with(&table(CALLS, (21..1021).map(foresee))).show("direction");
    let claim = &direction.overall("accuracy")["claim"];
    assert!(claim["free_rule"].is_object() && !text(&claim["text"]).contains("free rule"));
}

#[test]
fn one_more_call_at_another_horizon_hardly_moves_the_pnl() {
    let daily = table(CALLS, (0..250).map(|n| call(n, n % 2 == 0, n % 2 == 0)));
    let pnl = |file: &str| Desk::with(file).show("returns").overall("cumulative_pnl")["value"].clone();
    close(&pnl(&daily), 2500.0);
    close(&pnl(&format!("{daily}Y,{},{},up,0.001\n", day(100), day(105))), (250.0 * 2500.0 + 5.0 * 10.0) / 255.0);
}

#[test]
fn losers_left_open_count_against_returns_too() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let row = |n: usize| {
        let (up, rose) = (random.random_bool(0.5), random.random_bool(0.5));
        let row = call(n, up, rose);
        if up == rose || n % 4 == 3 { row } else { row.rsplit_once(',').unwrap().0.to_owned() + "," }
    };
    is_vetoed(
        Desk::with(&table(CALLS, (0..400).map(row))).show("returns").overall("mean_return"),
        "unanswered",
        "as wrong",
    );
}

#[test]
fn abstentions_made_afterwards_are_said_to_be_unwitnessed() {
    let row = |n: usize| {
        call(n, n.is_multiple_of(2), n.is_multiple_of(2))
            .replace(",up,", if n.is_multiple_of(10) { ",abstain," } else { ",up," })
    };
    let direction = Desk::with(&table(CALLS, (0..100).map(row))).show("direction");
    mentions(&limits(direction.overall("accuracy")), &["10 abstentions were not witnessed"]);
}

#[test]
fn a_blank_that_was_stored_before_the_deadline_is_an_abstention() {
    let desk = Desk::with("question,due_at,direction\nin_time,2999-01-01,\nafterwards,2020-01-01,\n");
    assert_eq!(desk.show("direction").overall("accuracy")["excluded"], json!({ "missing": 1, "pending": 1 }));
    let soon = chrono::Utc::now() + chrono::TimeDelta::days(1);
    let desk = Desk::with(&format!("question,closes_at,direction\nq,{},\n", soon.to_rfc3339()));
    desk.import("question,outcome\nq,1\n", "--as outcomes");
    assert_eq!(desk.show("direction").overall("accuracy")["excluded"], json!({ "abstained": 1 }));
}

#[test]
fn twenty_equal_right_forecasts_are_a_finding() {
    let rows = (0..20).map(|n| format!("q{n},{},{},{}", day(n), [0.4, 0.6][n % 2], n % 2));
    let calibration = Desk::with(&table("question,due_at,probability,outcome", rows)).show("calibration");
    let brier = calibration.overall("brier");
    assert_eq!((finding(brier), &brier["claim"]["difference"]["p_value"]), ("better", &json!(2f64.powi(-19))));
}

#[test]
fn yeses_that_came_too_soon_to_have_any_noes_beside_them_wait() {
    let file = "question,made_at,probability,outcome\na,2020-01-01,0.3,1\nb,2020-01-02,0.3,0\nc,2020-01-03,0.3,1\nd,2020-01-04,0.3,\n";
    let desk = Desk::with(file);
    assert_eq!(desk.show("calibration").overall("brier")["excluded"], json!({ "pending": 1, "settled_early": 1 }));
    assert_eq!(desk.json("export forecasts --out settled.csv")["rows"], 2);
    desk.import("question,outcome\nd,0\n", "--as outcomes");
    assert_eq!(desk.show("calibration").overall("brier")["n"], 4);
}
