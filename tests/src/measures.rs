//! Confidence sequences, power, returns and lead time.

use serde_json::{Value, json};

use crate::support::*;

/// A call a day in a balanced market, over this horizon.
fn desk_of(days: usize, horizon: usize, is_right: impl Fn(usize) -> bool) -> Desk {
    let call = |n: usize| {
        format!(
            "q{n},{},{},{},{}",
            day(n),
            day(n + horizon),
            if n.is_multiple_of(2) == is_right(n) { "up" } else { "down" },
            1 - 2 * (n as i32 % 2)
        )
    };
    Desk::with(&table("question,made_at,due_at,direction,change", (0..days).map(call)))
}

#[test]
fn the_first_finding_of_a_sequence_is_the_one_that_a_daily_look_would_have_seen() {
    let desk = desk_of(160, 1, |n| n < 50 || (n / 2) % 4 == 0);
    let anytime = |to: &str| desk.show(&format!("edge --to {to}")).overall("anytime_accuracy").clone();
    let now = anytime(&day(999));
    let first: chrono::NaiveDate = now["claim"]["first_found"].as_str().unwrap().parse().unwrap();
    assert_eq!(
        [first.pred_opt().unwrap(), first].map(|day| finding(&anytime(&day.to_string())).to_owned()),
        ["not_established", "better"]
    );
    assert_eq!(finding(&now), "not_established");
    mentions(&limits(&now), &["has since lapsed"]);
}

#[test]
fn a_sequence_uses_only_calls_made_after_the_last_day_settled() {
    let edge = desk_of(100, 5, |_| true).show("edge");
    assert_eq!(
        (&edge.overall("anytime_accuracy")["n"], &edge.overall("anytime_accuracy")["excluded"]),
        (&json!(20), &json!({ "overlapping": 80 }))
    );
    assert_eq!(counts(edge.overall("hit_rate")), (100, 100));
}

#[test]
fn a_sequence_weighs_days_alike_and_says_so() {
    let rows = (0..9).map(|n| format!("busy{n},{},up,1", day(0))).chain([format!("quiet,{},up,-1", day(1))]);
    let desk = Desk::with(&table("question,due_at,direction,change", rows));
    close(&desk.show("edge").overall("anytime_accuracy")["value"], 0.5);
    mentions(&desk.text("show edge"), &["by call it is 9 of 10"]);
}

#[test]
fn the_calls_that_an_edge_is_said_to_need_do_establish_it() {
    let accuracy = |days: usize| desk_of(days, 1, |n| (n / 2) % 20 < 11).show("direction").overall("accuracy").clone();
    let short = accuracy(200);
    // 110 of 200: the differences from always up have mean 0.05 and a standard deviation of 0.7071, and t is 1.972.
    assert!((short["claim"]["power"]["smallest_edge"].as_f64().unwrap() - 0.0986).abs() < 1e-4);
    assert_eq!((finding(&short), &short["claim"]["power"]["more_rows"]), ("not_established", &json!(580)));
    mentions(short["claim"]["next"].as_str().unwrap(), &["9.9 points", "about 580 more"]);
    assert_eq!([720, 800].map(|days| finding(&accuracy(days)).to_owned()), ["not_established", "better"]);
    assert_eq!(
        desk_of(200, 1, |n| (n / 2) % 20 < 9).show("direction").overall("accuracy")["claim"]["power"]["more_rows"],
        Value::Null
    );
}

#[test]
fn returns_share_a_days_capital_and_pay_for_each_call() {
    let desk = Desk::with(
        "question,due_at,direction,change\na,2020-01-01,up,0.02\nb,2020-01-01,abstain,0.04\nc,2020-01-02,down,0.03\nd,2020-01-03,down,0\ne,2020-01-03,,0.5\n",
    );
    let returns = desk.show("returns --cost 10");
    // The days earn (190 + 0) / 2, −310 and −10; holding earns 300, 300 and 0.
    for (metric, value) in [
        ("mean_return", -130.0 / 4.0),
        ("cumulative_pnl", -225.0),
        ("max_drawdown", 320.0),
        ("hold_pnl", 600.0),
        ("hold_drawdown", 0.0),
    ] {
        close(&returns.overall(metric)["value"], value);
    }
    mentions(&limits(returns.overall("sharpe")), &["365.2 periods a year", "not a trading result"]);
    mentions(&desk.refusal("show returns --cost 20000"), &["10,000"]);
}

#[test]
fn lead_time_is_a_dimension_and_the_last_forecast_an_option() {
    let desk = Desk::with(
        "question,made_at,due_at,probability,outcome\na,2020-01-01,2020-01-21,0.2,1\na,2020-01-20,2020-01-21,0.8,1\na,2020-01-22,2020-01-21,1,1\n",
    );
    let by_lead = desk.show("direction --by lead");
    assert_eq!(["1 day", "15–30 days"].map(|lead| counts(by_lead.slice("accuracy", "lead", lead))), [(1, 1), (0, 1)]);
    let last = desk.show("calibration --last-only");
    assert_eq!(last.overall("brier")["total"], 1);
    close(&last.overall("brier")["value"], 0.04);
}

#[test]
fn quantiles_gather_from_their_rows_and_survive_an_export() {
    let desk = Desk::with("question,level,value,observed\na,0.75,14,15\na,0.25,10,15\na,0.5,12,15\n");
    // (0.5·3 + 0.25·(4 + 4·1)) / 1.5
    close(&desk.show("ranges").overall("wis")["value"], 3.5 / 1.5);
    assert_eq!(counts(desk.show("ranges").overall("coverage_50")), (0, 1));
    desk.text("export forecasts --out out.csv");
    assert_eq!(Desk::with(&std::fs::read_to_string(desk.path("out.csv")).unwrap()).show("ranges"), desk.show("ranges"));
    mentions(&desk.import_refusal("question,level,value\na,0.5,13\n", ""), &["quantile 0.5"]);
    mentions(&desk.import_refusal("question,low,high\nb,3,2\n", ""), &["column high"]);
}

#[test]
fn positions_that_are_open_together_share_the_capital() {
    let desk = Desk::with(&table(
        "question,made_at,due_at,direction,change",
        (0..20).map(|n| format!("q{n},{},{},up,0.02", day(n), day(n + 20))),
    ));
    close(&desk.show("returns").overall("cumulative_pnl")["value"], 200.0);
}

#[test]
fn rolling_accuracy_is_the_last_five_days_beside_their_majority_class() {
    let edge = desk_of(8, 1, |n| n < 5).show("edge");
    let rolling = edge.0["panels"][0]["plots"].as_array().unwrap().iter().find(|plot| plot["id"] == "rolling").unwrap();
    let heights = |line: usize| {
        rolling["lines"][line]["points"]
            .as_array()
            .unwrap()
            .iter()
            .map(|point| point[1].as_f64().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!([heights(0), heights(1)], [vec![1.0, 0.8, 0.6, 0.4], vec![0.6; 4]]);
    assert_eq!(counts(&rolling["spots"][3]["figure"]), (2, 5));
}
