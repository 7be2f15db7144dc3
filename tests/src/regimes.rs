use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::settling::settled;
use crate::support::*;

fn column(rows: &[Value], name: &str) -> Vec<String> {
    rows.iter().map(|row| row[name].as_str().unwrap().to_owned()).collect()
}

#[test]
fn changing_prices_after_a_date_changes_no_regime_before_it() {
    let regimes = |later_swing: f64| {
        let (mut early, mut late, mut price) = (ChaCha8Rng::seed_from_u64(1), ChaCha8Rng::seed_from_u64(2), 100.0);
        let close = |n: usize| {
            price *= if n <= 80 {
                early.random_range(0.97..1.03)
            } else {
                1.0 + late.random_range(-later_swing..later_swing)
            };
            format!("X,{},{price}", day(n))
        };
        let desk = Desk::with(&table("subject,date,close", (0..120).map(close)));
        // The last of the early calls is made during day 81, before its close.
        let times = (0..=80).map(day).chain([format!("{}T12:00:00Z", day(81))]).chain((82..119).map(day));
        desk.import(
            table(
                "question,subject,made_at,direction",
                times.enumerate().map(|(n, made)| format!("q{n:03},X,{made},up")),
            ),
            "",
        );
        for rule in ["trend --window 5", "volatility --window 10", "threshold --series X --at 95,105 --name band"] {
            desk.text(&format!("regime {rule}"));
        }
        let rows = settled(&desk);
        ["regime.trend", "regime.volatility", "regime.band"].map(|name| column(&rows, name))
    };
    for (one, other) in regimes(0.001).into_iter().zip(regimes(0.2)) {
        assert_eq!(one[..82], other[..82]);
        assert_ne!(one[82..], other[82..]);
        assert!(!one[81].is_empty());
    }
}

#[test]
fn a_call_in_tokyo_does_not_know_that_days_close_in_new_york() {
    let desk = Desk::with("subject,date,close\nVIX,2025-03-03,15\nVIX,2025-03-04,35\n");
    desk.import("question,subject,exchange,made_at,direction\na,X,Tokyo,2025-03-04,up\nb,Y,NYSE,2025-03-04,up\nc,Y,NYSE,2025-04-04,up\n", "");
    desk.text("regime threshold --series VIX --at 20,30");
    assert_eq!(column(&settled(&desk), "regime.vix"), ["below 20", "30 and above", ""]);
    desk.text("show direction --by vix --chart out.svg");
    mentions(&std::fs::read_to_string(desk.path("out.svg")).unwrap(), &["the last close of VIX, cut at 20, 30"]);
    mentions(&desk.refusal("regime threshold --series VXX --at 20"), &["no prices for VXX"]);
    mentions(&desk.refusal("regime trend --name system"), &["cannot be named"]);
}

#[test]
fn dated_periods_give_regimes_in_either_order_and_a_column_wins() {
    let periods = "regime,start,end\ncalm,2025-01-01,2025-01-31\nstorm,2025-03-01,\nafter,2025-05-01,\n";
    let calls = "client,question,made_at,direction,regime\nAcme,a,2025-01-31,up,\nAcme,b,2025-02-01,up,\nAcme,c,2025-04-30,up,\nAcme,d,2025-06-01,up,\nAcme,e,2025-01-02,up,own\n";
    for [first, second] in [[periods, calls], [calls, periods]] {
        let desk = Desk::with(first);
        desk.import(second, "");
        desk.text("export forecasts --status all --out out.csv");
        assert_eq!(column(&desk.read_csv("out.csv"), "regime"), ["calm", "", "storm", "after", "own"]);
        // The house's periods reach a client only once they are shared.
        desk.text("export forecasts --status all --out out.csv --where client=Acme");
        assert_eq!(column(&desk.read_csv("out.csv"), "regime"), ["", "", "", "", "own"]);
        desk.import(periods, "--set audience=shared");
        desk.text("export forecasts --status all --out out.csv --where client=Acme");
        assert_eq!(column(&desk.read_csv("out.csv"), "regime"), ["calm", "", "storm", "after", "own"]);
    }
    let desk = Desk::with(calls);
    desk.retract(&desk.import(periods, "--as regimes"));
    assert_eq!(desk.show("direction --by regime").slice("accuracy", "regime", "(none)")["total"], 4);
    mentions(&desk.import_refusal("regime,from,to\nx,2025-02-01,2025-01-01\n", ""), &["column to"]);
}
