//! The rules of a figure.

use serde_json::{Value, json};

use crate::support::*;

const CALLS: &str = "question,due_at,direction,change";

/// A call a day in a balanced market, of which `right` in each ten are right.
fn calls(days: std::ops::Range<usize>, right: usize) -> impl Iterator<Item = String> {
    days.map(move |n| {
        let rose = n % 2 == 0;
        format!(
            "q{n},{},{},{}",
            day(n),
            if rose == (n / 2 % 10 < right) { "up" } else { "down" },
            if rose { 1 } else { -1 }
        )
    })
}

fn accuracy(desk: &Desk) -> Value {
    desk.show("direction").overall("accuracy").clone()
}

#[test]
fn a_forecast_falls_under_the_first_reason_that_applies() {
    let rows = [
        ("2020-01-05,2020-01-02,,void", "missing"),
        ("2020-01-05,2020-01-02,abstain,", "late"),
        ("2020-01-02T12:00:00Z,2020-01-02T12:00:00Z,up,1", "late"),
        ("2020-01-01,2020-01-02,abstain,", "pending"),
        ("2020-01-01,2999-01-01,up,1", "pending"),
        ("2020-01-01,2020-01-02,abstain,void", "unresolved"),
        ("2020-01-01,2020-01-02,abstain,0.5", "abstained"),
        ("2020-01-01,2020-01-02,up,0.5", "tie"),
    ];
    let desk = Desk::with(&table(
        "question,made_at,due_at,direction,outcome",
        rows.iter().enumerate().map(|(n, (row, _))| format!("{n},{row}")),
    ));
    let direction = desk.show("direction --by question");
    for (n, (row, reason)) in rows.into_iter().enumerate() {
        assert_eq!(direction.slice("accuracy", "question", &n.to_string())["excluded"], json!({ reason: 1 }), "{row}");
    }
}

#[test]
fn timing_is_derived_from_the_times() {
    let rows = [
        (",2020-01-02,", "untimed"),
        ("2020-01-02,2020-01-02,", "untimed"),
        ("2020-01-02T09:00:00Z,2020-01-02,", "untimed"),
        ("2020-01-01,,", "untimed"),
        ("2020-01-01,2020-02-01,2020-01-01", "untimed"),
        ("2020-01-01,2020-01-02,", "declared"),
        ("2020-01-01,,2020-01-02", "declared"),
    ];
    let file = table(
        "question,made_at,due_at,known_at,probability,outcome,timing",
        rows.iter().enumerate().map(|(n, (row, _))| format!("{n},{row},0.7,1,witnessed")),
    );
    let direction = Desk::with(&file).show("direction --by question");
    for (n, (row, timing)) in rows.into_iter().enumerate() {
        assert_eq!(direction.slice("accuracy", "question", &n.to_string())["timing"], timing, "{row}");
    }
    assert_eq!(direction.overall("accuracy")["timing"], "untimed");
}

#[test]
fn only_a_forecast_stored_before_its_earliest_deadline_and_its_outcome_is_witnessed() {
    let desk = Desk::with(
        "question,closes_at,probability,outcome\nearly,2999-01-01,0.7,\nwith_outcome,2999-01-01,0.7,1\nmoved,2020-01-01,0.7,\n",
    );
    desk.import("question,closes_at,outcome\nearly,,1\nmoved,2999-01-01,1\n", "--correct postponed");
    let direction = desk.show("direction --by question");
    let timings =
        ["early", "with_outcome", "moved"].map(|question| &direction.slice("accuracy", "question", question)["timing"]);
    assert_eq!(timings, ["witnessed", "untimed", "untimed"]);
}

#[test]
fn a_figure_takes_its_weakest_evidence_and_systems_are_never_pooled() {
    let desk = Desk::with(
        "dataset,system,question,evidence,probability,outcome\nx,a,1,live,0.9,1\nx,a,2,paper,0.9,1\nx,b,1,,0.9,1\ny,b,1,live,0.1,1\n",
    );
    let direction = desk.show("direction");
    let accuracies = direction.all().iter().filter(|figure| figure["metric"] == "accuracy");
    let found: Vec<Value> = accuracies
        .map(|f| json!([f["dataset"], f["system"], f["n"], f["evidence_class"], f["claim"]["supports"]]))
        .collect();
    assert_eq!(
        found,
        [
            json!(["x", "a", 2, "paper", null]),
            json!(["x", "b", 1, "unstated", null]),
            json!(["y", "b", 1, "live", null])
        ]
    );
}

#[test]
fn findings_are_against_the_majority_class_not_a_coin() {
    assert_eq!(finding(&accuracy(&Desk::with(&table(CALLS, calls(0..200, 8))))), "better");
    assert_eq!(finding(&accuracy(&Desk::with(&table(CALLS, calls(0..200, 2))))), "worse");
    let always_up = accuracy(&Desk::with(&table(
        CALLS,
        (0..200).map(|n| format!("q{n},{},up,{}", day(n), if n % 5 == 0 { -1 } else { 1 })),
    )));
    assert_eq!((counts(&always_up), finding(&always_up)), ((160, 200), "not_established"));
}

#[test]
fn many_calls_on_few_days_get_no_interval() {
    let desk =
        Desk::with(&table(CALLS, calls(0..200, 10).enumerate().map(|(n, row)| row.replace(&day(n), &day(n % 4)))));
    let figure = accuracy(&desk);
    assert_eq!((counts(&figure), &figure["interval"], finding(&figure)), ((200, 200), &Value::Null, "not_established"));
    mentions(figure["claim"]["next"].as_str().unwrap(), &["cluster"]);
}

#[test]
fn a_question_never_spans_units() {
    let rows = (0..12).flat_map(|n| [0, 1].map(|made| format!("q{n},{},c{},0.7,{}", day(made), n * 2 + made, n % 2)));
    assert_eq!(
        accuracy(&Desk::with(&table("question,made_at,cluster,probability,outcome", rows)))["interval"]["units"],
        12
    );
}

#[test]
fn overlapping_horizons_are_allowed_for() {
    // Scrambled outcomes, so that only the stated horizon shows the dependence.
    let change = |n: usize| if n * n % 127 < 64 { 1 } else { -1 };
    let rows = (0..120).map(|n| format!("q{n},{},{},up,{}", day(n), day(n + 10), change(n)));
    let overlapping = table("question,made_at,due_at,direction,change", rows);
    let width =
        |figure: &Value| figure["interval"]["high"].as_f64().unwrap() - figure["interval"]["low"].as_f64().unwrap();
    let (allowed, ignored) =
        (accuracy(&Desk::with(&overlapping)), accuracy(&Desk::with(&overlapping.replace("made_at", "note"))));
    mentions(allowed["interval"]["method"].as_str().unwrap(), &["overlap by 10"]);
    assert!(width(&allowed) > 1.4 * width(&ignored));
    // From SciPy and statsmodels, by the functions in fixtures/reference.
    close(&allowed["interval"]["low"], 0.364683);
    close(&ignored["interval"]["low"], 0.412745);
    let clustered = Desk::new();
    clustered.import(&overlapping, "--map cluster=made_at");
    assert_eq!(width(&accuracy(&clustered)), width(&allowed), "clusters of days still overlap");
}

#[test]
fn slices_shown_together_are_one_family() {
    // 70 of 100 has p = 0.004 against always up: enough alone, and not as the best of sixteen.
    let regimes = (0..16).flat_map(|regime| {
        calls(regime * 100..regime * 100 + 100, if regime == 0 { 7 } else { 5 })
            .map(move |row| format!("{row},r{regime}"))
    });
    let desk = Desk::with(&table(&format!("{CALLS},regime"), regimes));
    assert_eq!(finding(desk.show("direction --where regime=r0").overall("accuracy")), "better");
    let together = desk.show("direction --by regime");
    assert_eq!(finding(together.slice("accuracy", "regime", "r0")), "not_established");
    mentions(&limits(together.slice("accuracy", "regime", "r0")), &["one of 16 slices"]);
}

#[test]
fn unanswered_rows_overturn_better_and_abstentions_do_not() {
    let with_others = |answer: &str, made_at: &str| {
        let others = (200..300).map(|n| format!("q{n},{},{answer},{},{made_at}", day(n), 1 - 2 * (n as i32 % 2)));
        accuracy(&Desk::with(&table(&format!("{CALLS},made_at"), calls(0..200, 7).map(|row| row + ",").chain(others))))
    };
    assert_eq!(finding(&with_others("abstain", "")), "better");
    for figure in [with_others("", ""), with_others("up", "2030-01-01")] {
        assert_eq!((counts(&figure), finding(&figure)), ((140, 200), "not_established"));
        let answered_only = &figure["claim"]["answered_only"];
        assert_eq!((&answered_only["finding"], &answered_only["unanswered"]), (&json!("better"), &json!(100)));
        assert!((20..60).contains(&answered_only["tipping_rows"].as_u64().unwrap()), "{answered_only}");
    }
}

#[test]
fn retracting_the_bad_calls_earns_nothing() {
    let desk = Desk::with(&table(CALLS, calls(0..100, 8)));
    let bad = table(CALLS, calls(100..200, 2));
    let held = desk.import(&bad, "--map change=");
    desk.import(&bad, "--as outcomes");
    desk.retract(&held);
    let figure = accuracy(&desk);
    assert_eq!((counts(&figure), finding(&figure)), ((80, 100), "not_established"));
    mentions(&limits(&figure), &["100 after the outcome was known"]);
}

#[test]
fn missing_probabilities_count_as_a_brier_score_of_one() {
    let rows = |blank: &'static str| {
        (0..120).map(move |n| format!("q{n},{},{}", if n >= 90 { blank } else { ["0.2", "0.8"][n % 2] }, n % 2))
    };
    let brier = |blank| {
        Desk::with(&table("question,probability,outcome", rows(blank))).show("calibration").overall("brier").clone()
    };
    assert_eq!((finding(&brier("0.5")), finding(&brier(""))), ("better", "not_established"));
}

#[test]
fn days_are_cut_in_the_stores_zone() {
    let desk = Desk::with("question,due_at,probability,outcome\na,2020-02-01T03:00:00Z,0.7,1\nb,2020-02-01,0.7,1\n");
    assert_eq!(desk.show("direction --by month").slice("accuracy", "month", "2020-02")["n"], 2);
    desk.text("zone America/New_York");
    assert_eq!(desk.show("direction --by month").slice("accuracy", "month", "2020-01")["n"], 1);
    assert_eq!(desk.show("direction --from 2020-02-01 --to 2020-02-01").overall("accuracy")["n"], 1);
    mentions(&desk.refusal("show direction --from 01/02/2020"), &["YYYY-MM-DD"]);
}

#[test]
fn setting_the_zone_does_not_make_timed_prices_new() {
    let (desk, prices) = (Desk::new(), "subject,at,price\nA,2020-02-03 16:00,10\nA,2020-02-04 16:00,11\n");
    desk.import(prices, "");
    desk.text("zone America/New_York");
    assert_eq!(desk.import(prices, "")["added"], 0);
}

#[test]
fn a_saved_chart_says_that_it_is_of_last_forecasts() {
    let desk = Desk::with("question,probability,outcome\na,0.7,1\n");
    desk.text("show calibration --last-only --chart last.svg");
    mentions(&std::fs::read_to_string(desk.path("last.svg")).unwrap(), &["last forecast"]);
}

#[test]
fn a_files_own_year_wins() {
    let desk = Desk::with("question,year,due_at,probability,outcome\na,FY19,2020-02-01,0.7,1\n");
    assert_eq!(desk.show("direction --by year").slice("accuracy", "year", "FY19")["n"], 1);
    assert_eq!(desk.show("direction --by due.year").slice("accuracy", "due.year", "2020")["n"], 1);
    mentions(&desk.refusal("show direction --by yaer"), &["no dimension", "year"]);
}

#[test]
fn an_undated_row_does_not_hide_an_overlap() {
    let rows = calls(30..90, 9).zip(0..).map(|(row, n)| format!("{row},{}", day(n)));
    let desk = Desk::with(&table(&format!("{CALLS},made_at"), rows));
    desk.import("question,direction,change\nundated,up,-1\n", "");
    assert_eq!(accuracy(&desk)["interval"], Value::Null);
}

#[test]
fn no_change_made_with_hindsight_hides_a_wrong_call() {
    let bad = table(CALLS, calls(100..200, 0));
    let all_void = table("question,outcome", (100..200).map(|n| format!("q{n},void")));
    for correction in [bad.replace("up", "abstain").replace("down", "abstain"), all_void] {
        let desk = Desk::with(&table(CALLS, calls(0..100, 9)));
        desk.import(&bad, "");
        desk.import(correction, "--correct hindsight");
        assert_eq!((counts(&accuracy(&desk)), finding(&accuracy(&desk))), ((90, 100), "not_established"));
    }
    let desk = Desk::with(&table(CALLS, calls(0..100, 9)));
    desk.import(&bad, "--map change=");
    desk.retract(&desk.import(&bad, ""));
    assert_eq!(
        (&accuracy(&desk)["excluded"], finding(&accuracy(&desk))),
        (&json!({ "pending": 100 }), "not_established")
    );
}

#[test]
fn a_file_imported_again_under_the_right_key_gets_its_finding() {
    let (desk, file) = (Desk::new(), table(CALLS, calls(0..100, 9)));
    desk.retract(&desk.import(&file, "--map question=due_at"));
    desk.import(&file, "");
    let figure = accuracy(&desk);
    assert_eq!((counts(&figure), finding(&figure), &figure["excluded"]), ((90, 100), "better", &json!({})));
}

#[test]
fn a_bare_deadline_is_a_day_in_the_rows_own_zone() {
    let file = "question,made_at,due_at,probability,outcome,zone\na,2025-01-05 21:00,2025-01-05,0.8,1,America/New_York\n\
                b,2025-01-06 08:00,2025-01-05,0.8,1,Asia/Tokyo\nc,2999-01-01,,0.8,1,\n";
    let direction = Desk::with(file).show("direction --by question");
    let excluded =
        ["a", "b", "c"].map(|question| direction.slice("accuracy", "question", question)["excluded"].clone());
    assert_eq!(excluded, [json!({}), json!({ "late": 1 }), json!({ "late": 1 })]);
}
