//! What the default gate holds among forecasts, and that an honest system still ships.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use super::*;

const CALLS: &str = "system,question,made_at,due_at,direction,outcome";

/// A call a day by v2, right with this chance. `written` gets its place and whether it is right, and may change its call
/// and outcome.
fn record(days: usize, skill: f64, written: impl Fn(usize, bool, [&'static str; 2]) -> [&'static str; 2]) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(14);
    let row = |n: usize| {
        let (rose, is_right) = (random.random_bool(0.5), random.random_bool(skill));
        let [call, outcome] = written(n, is_right, [rose == is_right, rose].map(|up| if up { "up" } else { "down" }));
        format!("v2,q{n},{},{},{call},{outcome}", day(n), day(n + 1))
    };
    table(CALLS, (0..days).map(row))
}

fn honest(days: usize, skill: f64) -> String {
    record(days, skill, |_, _, row| row)
}

fn desk_of(file: &str, flags: &str) -> Desk {
    let desk = Desk::new();
    desk.import(file, flags);
    desk
}

/// The kinds of requirement that hold it, for lack of evidence.
#[track_caller]
fn held_by(desk: &Desk) -> Vec<String> {
    let readiness = gated(desk, "v2", UNPROVEN);
    let unmet = list(&readiness["requirements"]).iter().filter(|line| line["state"] != "met");
    unmet.inspect(|line| assert!(line["remedy"].is_string())).map(|line| text(&line["kind"]).to_owned()).collect()
}

#[test]
fn six_forecasts_and_untimed_calls_hold() {
    assert!(held_by(&desk_of(&honest(6, 1.0), UNTRAINED_REPLAY)).contains(&"size".to_owned()));
    let untimed = honest(100, 0.9).replace("made_at,due_at", "a,b");
    assert_eq!(held_by(&desk_of(&untimed, &format!("--as forecasts {UNTRAINED_REPLAY}"))), ["timing"]);
    gated(&desk_of(&honest(100, 0.9), UNTRAINED_REPLAY), "v2", SHIP);
}

#[test]
fn twelve_calls_beside_abstentions_hold_even_once_those_are_accepted() {
    let desk = desk_of(
        &record(1000, 1.0, |n, _, [call, outcome]| [if n < 12 { call } else { "abstain" }, outcome]),
        UNTRAINED_REPLAY,
    );
    assert_eq!(held_by(&desk), ["edge", "size"]);
    desk.text("accept-gaps v2 --reason Selective");
    assert!(held_by(&desk).contains(&"size".to_owned()));
}

#[test]
fn a_replay_needs_a_knowledge_cutoff_and_is_scored_only_after_it() {
    let recalled = record(300, 0.5, |n, _, [call, outcome]| [if n < 200 { outcome } else { call }, outcome]);
    let desk = desk_of(&recalled, REPLAY);
    assert_eq!(held_by(&desk), ["knowledge_cutoff"]);
    mentions(&limits(desk.show("direction").overall("accuracy")), &["No knowledge cutoff"]);
    let too_late = desk_of(&recalled, &format!("{REPLAY} --set knowledge_cutoff={}", day(400)));
    mentions(&gated(&too_late, "v2", UNPROVEN)["would_change"].to_string(), &["after its knowledge cutoff"]);
    let declared = desk.json(&format!("declare v2 --knowledge-cutoff {} --reason Card", day(200)));
    let imported = desk_of(&recalled, &format!("{REPLAY} --set knowledge_cutoff={}", day(200)));
    for desk in [&desk, &imported] {
        assert_eq!(held_by(desk), ["edge"]);
        assert_eq!(desk.show("direction").overall("accuracy")["excluded"], json!({ "before_cutoff": 200 }));
    }
    desk.retract(&declared);
    desk.text("declare v2 --knowledge-cutoff none --reason Untrained");
    mentions(&gated(&desk, "v2", SHIP)["notes"].to_string(), &["Declared afterwards", "cutoff is none"]);
    mentions(&desk.refusal("declare v2 --knowledge-cutoff soon --reason Slip"), &["YYYY-MM-DD, or none"]);
}

#[test]
fn hidden_losers_hold_until_a_person_accepts_them() {
    type Hiding = fn([&'static str; 2]) -> [&'static str; 2];
    let ways: [(&str, Hiding); 4] = [
        ("overdue", |[call, _]| [call, ""]),
        ("voided", |[call, _]| [call, "void"]),
        ("tied", |[call, _]| [call, "tie"]),
        ("abstained", |[_, outcome]| ["abstain", outcome]),
    ];
    for (gap, hide) in ways {
        let desk = desk_of(
            &record(400, 0.5, |n, is_right, row| if is_right || n % 4 == 3 { row } else { hide(row) }),
            UNTRAINED_REPLAY,
        );
        let readiness = gated(&desk, "v2", UNPROVEN);
        assert_eq!(
            json!([readiness["gaps"][0]["gap"], requirement(&readiness, "edge")["way_out"]]),
            json!([gap, "accept_gaps"])
        );
        let shown = || finding(desk.show("direction").overall("accuracy")).to_owned();
        // No count can tell an abstention that was chosen afterwards, so the views only say that it was not witnessed.
        assert_eq!(shown(), if gap == "abstained" { "better" } else { "not_established" });
        desk.text("accept-gaps v2 --reason Checked");
        assert_eq!(shown(), "better");
        assert_eq!(gated(&desk, "v2", SHIP)["gaps"][0]["accepted"]["reason"], "Checked", "{gap}");
    }
}

#[test]
fn losers_that_fell_due_long_ago_are_overdue_though_nothing_later_has_settled() {
    for (due, status) in [(day(500), UNPROVEN), ("2999-01-01".to_owned(), SHIP)] {
        let open =
            record(400, 0.5, |n, is_right, [call, outcome]| [call, if is_right || n % 4 == 3 { outcome } else { "" }]);
        let postponed = |row: &str| {
            let mut cells: Vec<&str> = row.split(',').collect();
            if row.ends_with(',') {
                cells[3] = &due;
            }
            cells.join(",")
        };
        gated(&desk_of(&table(CALLS, open.lines().skip(1).map(postponed)), UNTRAINED_REPLAY), "v2", status);
    }
}

#[test]
fn a_study_of_a_replay_supports_nothing_until_its_cutoff_is_stated() {
    let desk = Desk::new();
    register(&desk, &study("s", "accuracy", "size = 100"));
    desk.import(honest(100, 0.9), REPLAY);
    require(&desk, "{ kind = 'study', evidence = 'replay' }");
    mentions(&gated(&desk, "v2", UNPROVEN)["would_change"].to_string(), &["trained on"]);
    desk.text("declare v2 --knowledge-cutoff none --reason Untrained");
    gated(&desk, "v2", SHIP);
}

#[test]
fn a_study_is_not_won_by_abstaining_afterwards() {
    let desk = Desk::new();
    register(&desk, &study("s", "accuracy", "size = 200"));
    let hidden = |n: usize, is_right, [call, outcome]: [&'static str; 2]| {
        [if is_right || n % 4 == 3 { call } else { "abstain" }, outcome]
    };
    desk.import(record(400, 0.5, hidden), UNTRAINED_REPLAY);
    require(&desk, "{ kind = 'study', evidence = 'replay' }");
    gated(&desk, "v2", UNPROVEN);
    desk.text("accept-gaps v2 --reason Checked");
    gated(&desk, "v2", SHIP);
}

#[test]
fn voids_count_against_it_only_when_its_own_table_gave_them() {
    let voids =
        |n: usize, _, [call, outcome]: [&'static str; 2]| [call, if n.is_multiple_of(2) { "void" } else { outcome }];
    let open = record(400, 0.8, |_, _, [call, _]| [call, ""]);
    let (separate, filled_in) = (desk_of(&open, UNTRAINED_REPLAY), desk_of(&open, UNTRAINED_REPLAY));
    let outcome = |row: &str| format!("{},{}", row.split(',').nth(1).unwrap(), row.split(',').next_back().unwrap());
    let outcomes = table("question,outcome", record(400, 0.8, voids).lines().skip(1).map(outcome));
    separate.import(&outcomes, "--as outcomes");
    assert_eq!(gated(&separate, "v2", SHIP)["gaps"], json!([]));
    filled_in.import(record(400, 0.8, voids), UNTRAINED_REPLAY);
    assert_eq!(held_by(&filled_in), ["edge"]);
    filled_in.import(&outcomes, "--as outcomes");
    filled_in.import(record(400, 0.8, voids), UNTRAINED_REPLAY);
    assert_eq!(gated(&filled_in, "v2", SHIP)["gaps"], json!([]));
}

#[test]
fn abstentions_that_follow_from_thresholds_do_not_count_against_it() {
    let scored = record(600, 0.8, |n, _, [call, outcome]| {
        [
            if n % 3 > 0 {
                "50"
            } else if call == "up" {
                "90"
            } else {
                "10"
            },
            outcome,
        ]
    });
    let desk = desk_of(
        &scored.replace("direction", "score"),
        &format!("{UNTRAINED_REPLAY} --set bullish_at=60 --set bearish_at=40"),
    );
    let readiness = gated(&desk, "v2", SHIP);
    assert_eq!(
        json!([readiness["gaps"], readiness["results"][0]["figure"]["excluded"]]),
        json!([[], { "abstained": 400 }])
    );
}

#[test]
fn a_version_owes_the_questions_that_the_one_before_answered_over_the_same_days() {
    let desk = desk_of(&honest(400, 0.5).replace("v2,", "v1,"), UNTRAINED_REPLAY);
    let chosen = record(400, 0.5, |n, is_right, row| if is_right || n % 4 == 3 { row } else { ["dropped", ""] });
    let kept = chosen.lines().filter(|row| !row.contains("dropped")).collect::<Vec<_>>().join("\n");
    desk.import(&kept, UNTRAINED_REPLAY);
    assert_eq!(held_by(&desk), ["complete"]);
    desk.import(kept.replace("v2,", "v3,"), UNTRAINED_REPLAY);
    assert_eq!(gated(&desk, "v3", UNPROVEN)["gaps"][0]["gap"], "left_out");
}

#[test]
fn a_short_record_is_told_how_many_days_it_lacks_or_to_run_a_study() {
    // Twelve days of ten calls, of which seven are right.
    let row = |n: usize| {
        let rose = n / 10 % 2 == n % 2;
        format!(
            "v2,q{n},{},{},{},{}",
            day(n / 10),
            day(n / 10 + 1),
            ["down", "up"][usize::from(rose == (n % 10 < 7))],
            u8::from(rose)
        )
    };
    let (file, rules) = (table(CALLS, (0..120).map(row)), "{ kind = 'edge' }");
    let desk = desk_of(&file, UNTRAINED_REPLAY);
    require(&desk, rules);
    let readiness = gated(&desk, "v2", UNPROVEN);
    let edge = requirement(&readiness, "edge");
    assert_eq!((finding(&edge["figure"]), text(&edge["way_out"])), ("better", "start_study"));
    mentions(text(&edge["remedy"]), &["Record about", "more days"]);

    let studied = Desk::new();
    register(&studied, &study("s", "accuracy", "size = 120"));
    studied.import(file, UNTRAINED_REPLAY);
    require(&studied, rules);
    gated(&studied, "v2", SHIP);
}

#[test]
fn a_range_that_says_nothing_fails_and_the_true_one_ships() {
    let mut random = ChaCha8Rng::seed_from_u64(14);
    let outcomes: Vec<f64> = (0..300).map(|_| random.sample(StandardNormal)).collect();
    let desk = Desk::new();
    for (system, reach) in [("sharp", 1.645), ("loose", 2.8), ("wide", 1000.0)] {
        let row = |(n, outcome): (usize, &f64)| {
            format!("{system},q{n},{},{},-{reach},{reach},0.9,{outcome}", day(n), day(n + 1))
        };
        let file =
            table("system,question,made_at,due_at,low,high,level,observed", outcomes.iter().enumerate().map(row));
        desk.import(file, &format!("{UNTRAINED_REPLAY} --set unit=price"));
    }
    gated(&desk, "sharp", SHIP);
    mentions(text(&gated(&desk, "wide", FAILED)["detail"]), &["times as wide"]);
    gated(&desk, "loose", SHIP);
    assert_eq!(requirement(&gated(&desk, "loose --baseline sharp", FAILED), "non_inferior")["state"], "failed");
}

const RANGES: &str = "system,question,made_at,due_at,low,high,level,observed";
const PRICE_REPLAY: &str = "--set evidence=replay --set knowledge_cutoff=none --set unit=price";

fn noise(draws: usize) -> Vec<f64> {
    let mut random = ChaCha8Rng::seed_from_u64(14);
    (0..draws).map(|_| random.sample(StandardNormal)).collect()
}

#[test]
fn a_trend_does_not_excuse_a_wide_range() {
    let prices: Vec<f64> = noise(310).iter().enumerate().map(|(n, noise)| 1000.0 + 20.0 * n as f64 + noise).collect();
    // Ten days ahead, a range around the last price must reach 200 either way.
    for (ahead, reach, status) in [(1, 1000.0, FAILED), (1, 25.0, SHIP), (10, 210.0, SHIP)] {
        let row = |n: usize| {
            let (low, high) = (prices[n] - reach, prices[n] + reach);
            format!("v2,q{n},{},{},{low},{high},0.9,{}", day(n), day(n + ahead), prices[n + ahead])
        };
        gated(&desk_of(&table(RANGES, (0..300).map(row)), PRICE_REPLAY), "v2", status);
    }
}

#[test]
fn ranges_are_compared_only_at_levels_that_both_give() {
    let desk = Desk::new();
    for (system, reach, level) in [("v1", 0.674, 0.5), ("v2", 3.0, 0.98)] {
        let row = |(n, outcome)| format!("{system},q{n},{},{},-{reach},{reach},{level},{outcome}", day(n), day(n + 1));
        desk.import(table(RANGES, noise(300).iter().enumerate().map(row)), PRICE_REPLAY);
    }
    let compared = Figures::new(desk.json("compare v1 v2")).of("v2");
    let score = compared.overall("wis");
    assert_eq!((&score["excluded"], finding(score)), (&json!({ "unpaired": 300 }), "not_established"));
    mentions(text(&score["claim"]["next"]), &["same levels"]);
    mentions(text(&gated(&desk, "v2 --baseline v1", UNPROVEN)["detail"]), &["same levels"]);
}

#[test]
fn good_probabilities_do_not_excuse_ranges_that_never_hold() {
    let row = |(n, change): (usize, &f64)| {
        let chance = if *change > 0.0 { 0.8 } else { 0.2 };
        format!("v2,q{n},{},{},{chance},0.5,0.6,0.9,{}", day(n), day(n + 1), change / 100.0)
    };
    let file = table(
        "system,question,made_at,due_at,probability,low,high,level,change",
        noise(300).iter().enumerate().map(row),
    );
    mentions(text(&gated(&desk_of(&file, UNTRAINED_REPLAY), "v2", FAILED)["detail"]), &["held 0 of 300"]);
}
