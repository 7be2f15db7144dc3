//! Each new figure, against another library's.

use serde_json::json;

use super::*;

#[track_caller]
fn has_values(shown: &Figures, case: &Value) {
    for (metric, expected) in case["values"].as_object().unwrap() {
        close(&shown.overall(metric)["value"], expected.as_f64().unwrap());
    }
}

#[test]
fn an_overconfident_agent_is_called_that_with_the_counts_that_show_it() {
    let (desk, case) = desk_of("overconfident", "");
    let shown = desk.show("calibration");
    has_values(&shown, &case);
    assert_eq!(shown.overall("calibration_slope")["claim"]["diagnosis"], "overconfident");
    let counted = format!("When it said 90% or more, it happened {} of {} times", case["happened"], case["said"]);
    mentions(text(&shown.0["panels"][0]["headline"]), &["is overconfident", &counted]);
    assert_eq!(
        (finding(shown.overall("recalibrated_brier")), &shown.overall("recalibrated_brier")["n"]),
        ("better", &json!(480))
    );

    desk.text("export recalibration --out read.csv");
    let rows = desk.read_csv("read.csv");
    assert_eq!((rows.len(), text(&rows[90]["said"])), (101, "0.9"));
    close(&text(&rows[90]["read_as"]).parse().unwrap(), case["ninety_reads_as"].as_f64().unwrap());
}

#[test]
fn a_reference_column_is_the_baseline_in_every_view() {
    let (desk, case) = desk_of("market", "--map reference=market_prob --auto");
    let shown = desk.show("calibration");
    has_values(&shown, &case);
    let brier = shown.overall("brier");
    close(&brier["claim"]["baseline"]["value"], case["market_brier"].as_f64().unwrap());

    assert_eq!(finding(brier), "worse");
    close(
        &shown.overall("brier_skill")["value"],
        1.0 - case["values"]["brier"].as_f64().unwrap() / case["market_brier"].as_f64().unwrap(),
    );
    let accuracy = desk.show("direction");
    close(&accuracy.overall("accuracy")["claim"]["baseline"]["value"], case["market_accuracy"].as_f64().unwrap());
}

#[test]
fn a_system_named_as_the_reference_gives_what_its_column_would() {
    let (desk, case) = desk_of("market", "--auto --map reference=");
    let baseline = || desk.show("calibration").of("agent_prob").overall("brier")["claim"]["baseline"]["value"].clone();
    let before = baseline();
    let declared = desk.json("declare market_prob --reference --reason traded");
    close(&baseline(), case["market_brier"].as_f64().unwrap());
    assert_eq!(desk.show("calibration").of("market_prob").overall("brier")["claim"]["baseline"]["value"], before);
    desk.retract(&declared);
    assert_eq!(baseline(), before);
}

#[test]
fn several_outcomes_get_their_scores_and_a_confusion_matrix() {
    let (desk, case) = desk_of("outcomes", "");
    let shown = desk.show("calibration");
    has_values(&shown, &case);
    for (said, row) in ["down", "flat", "up"].into_iter().zip(list(&case["confusion"])) {
        assert_eq!(json!([0, 1, 2].map(|came| counts(cell(&shown, "confusion", said, came)).0)), *row);
    }
}

#[test]
fn estimates_are_held_against_the_last_value_or_the_reference() {
    let (desk, case) = desk_of("estimates", "--auto --map reference=");
    has_values(&desk.show("estimates"), &case);
    let (desk, _) = desk_of("estimates", "--auto --map reference=consensus");
    close(&desk.show("estimates").overall("relative_mae")["value"], case["against_consensus"].as_f64().unwrap());
}

#[test]
fn a_daily_score_is_ranked_with_no_levels() {
    let (desk, case) = desk_of("ranking", "");
    let shown = desk.show("ranking");
    has_values(&shown, &case);
    assert_eq!(finding(shown.overall("rank_ic")), "better");
}

#[test]
fn a_graders_pass_rate_is_corrected_by_peoples_reviews() {
    let (desk, case) = desk_of("judged", "--map by=by --map grader=grader");
    let shown = desk.show("runs");
    assert_eq!(json!(counts(cell(&shown, "corrected", "sound", 0))), case["raw"]);
    close(&cell(&shown, "corrected", "sound", 1)["value"], case["corrected"].as_f64().unwrap());
}

#[test]
fn outcomes_are_counted_among_the_quantiles() {
    let rows = (0..20).map(|n| format!("q{n},{},0.25:5;0.5:10;0.75:15,{}", day(n), n as f64 * 2.0 + 0.5));
    let desk = Desk::new();
    desk.import(table("question,due_at,quantiles,observed", rows), "--map quantiles=quantiles");
    let shown = desk.show("ranges");
    let spots = list(&item(&shown.0["panels"][0]["plots"], "id", "quantiles")["spots"]);
    assert_eq!(Vec::from_iter(spots.iter().map(|spot| counts(&spot["figure"]))), [(3, 20), (5, 20), (8, 20)]);
}
