//! A reference is the baseline of every kind of answer. The expected values are worked by hand.

use super::*;

const NAME_IT: &str = "declare market --reference --reason traded";

#[track_caller]
fn is_against(figure: &Value, baseline: f64, expected: &str) {
    close(&figure["claim"]["baseline"]["value"], baseline);
    assert_eq!(finding(figure), expected, "{}", figure["claim"]["text"]);
}

/// Five names a day. The market has them in the right order, and the agent swaps the first two, or the first and last.
fn ranked() -> Desk {
    let row = |row: usize| {
        let (today, name) = (row / 5, row % 5);
        let place = (name + today * today + today / 3) % 5;
        let (score, change) = ([[1, 0, 2, 3, 4], [4, 1, 2, 3, 0]][today % 4 / 3][place], place as f64 / 100.0 - 0.015);
        let line = |system, score| format!("{system},q{row},n{name},{},{score},{change:.3}", day(today));
        [line("agent", score), line("market", place)]
    };
    Desk::with(&table("system,question,subject,due_at,score,change", (0..400).flat_map(row)))
}

#[test]
fn a_ranking_that_beats_a_random_order_can_trail_the_reference() {
    let desk = ranked();
    is_against(desk.show("ranking").of("agent").overall("rank_ic"), 0.0, "better");
    desk.text(NAME_IT);
    let shown = desk.show("ranking").of("agent");
    // Three days at 0.9 to one at −0.6.
    close(&shown.overall("rank_ic")["value"], 0.525);
    is_against(shown.overall("rank_ic"), 1.0, "worse");
    is_against(desk.show("calibration").of("agent").overall("auc"), 1.0, "worse");
}

#[test]
fn returns_are_held_against_taking_the_references_side_at_the_same_cost() {
    let row = |row: usize| {
        let rose = row * row % 7 < 2;
        let (change, market) = if rose { (0.01, 0.7) } else { (-0.01, 0.3) };
        format!("q{row},{},{},{market},{change}", day(row), if rose != row.is_multiple_of(4) { "up" } else { "down" })
    };
    let desk = Desk::with(&table("question,due_at,direction,reference,change", (0..200).map(row)));
    let shown = desk.show("returns --cost 5");
    close(&shown.overall("mean_return")["value"], 45.0);
    is_against(shown.overall("mean_return"), 95.0, "worse");
}

#[test]
fn ranges_are_held_against_a_named_systems_at_the_levels_that_both_give() {
    let row = |row: usize| {
        let wide = 10 + row % 2 * 10;
        let line = |system, width: usize, level| {
            format!("{system},q{row},{},{},{},{level},100", day(row), 100 - width, 100 + width)
        };
        [line("agent", 5, 0.8), line("market", wide, if row < 100 { 0.8 } else { 0.5 })]
    };
    let desk = Desk::with(&table("system,question,due_at,low,high,level,observed", (0..120).flat_map(row)));
    let own = desk.show("ranges").of("agent").overall("wis").clone();
    assert!(own["claim"]["baseline"].is_null());
    desk.text(NAME_IT);
    let shown = desk.show("ranges").of("agent");
    // Nothing falls outside, so the score grows with the width alone.
    is_against(shown.overall("wis"), 3.0 * own["value"].as_f64().unwrap(), "better");
    mentions(&shown.overall("wis")["claim"]["limits"].to_string(), &["20 forecasts"]);
    mentions(text(&desk.show("ranges --where system=agent").0["panels"][0]["headline"]), &["market", "interval score"]);
}
