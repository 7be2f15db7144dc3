//! Which column is what.

use serde_json::json;

use super::*;

const TABLES: &str = "cases/tables";

fn with(imports: &[&str]) -> Desk {
    desk_with(TABLES, imports)
}

#[test]
fn a_predicted_return_is_no_outcome_and_a_close_beside_calls_makes_no_prices() {
    for file in ["predicted-return.csv", "calls-with-close.csv"] {
        assert_eq!(with(&[file]).show("direction").overall("accuracy")["excluded"], json!({ "pending": 30 }), "{file}");
    }
}

#[test]
fn each_chance_is_scored_against_its_own_outcome() {
    let pairs =
        "--map probability=prob1 --map outcome=prob1_outcome --map probability=prob2 --map outcome=prob2_outcome";
    has_brier(&with(&[&format!("three-way.csv {pairs}")]).show("calibration").of("prob2"), 0.147333, 30);
    let rounds = with(&["rounds.csv"]).show("calibration");
    for (round, brier) in [("round_2", 0.056572), ("round_3", 0.035047), ("round_4", 0.020518)] {
        has_brier(&rounds.of(round), brier, 16);
    }
}

#[test]
fn paired_columns_imported_again_add_nothing() {
    let again = with(&["three-way.csv"]).json(&format!("import {}/three-way.csv", fixture(TABLES)));
    assert_eq!((&again["added"], &again["already_there"], &again["batch"]), (&json!(0), &json!(30), &json!(null)));
}

#[test]
fn resolved_says_whether_and_resolved_to_what() {
    for outcomes in ["resolution-set.json --as outcomes", "resolution-set.json"] {
        let calibration = with(&["resolution-set-forecasts.csv", outcomes]).show("calibration");
        has_brier(&calibration, 0.0175, 4);
        assert_eq!(calibration.overall("brier")["excluded"], json!({ "pending": 2 }));
    }
}

#[test]
fn the_crowd_is_scored_on_its_resolved_questions() {
    let Some(crowd) = real_data("markets/crowd.csv") else { return };
    let desk = Desk::new();
    mentions(&desk.refusal(&format!("import {crowd}")), &["1 question", "--auto --map cluster=id"]);
    desk.import_real(&crowd, "--auto --map cluster=id");
    has_brier(&desk.show("calibration"), 0.091641, 1958);
}

#[test]
fn a_forecast_is_dated_by_its_own_time_and_not_its_questions() {
    let calibration = with(&["question-created-at.csv"]).show("calibration");
    has_brier(&calibration, 0.16, 4);
    assert_eq!(calibration.overall("brier")["excluded"], json!({ "late": 4 }));
}

#[test]
fn questions_of_other_types_are_no_missing_answers() {
    for flags in ["", "--map question=question_id --map probability=probability_yes --map outcome=resolution"] {
        let calibration = with(&[&format!("mixed-question-types.csv {flags}")]).show("calibration");
        has_brier(&calibration, 0.034167, 24);
        assert_eq!(
            (finding(calibration.overall("brier")), &calibration.overall("brier")["total"]),
            ("better", &json!(24))
        );
    }
}

#[test]
fn a_bare_due_date_is_in_the_zone_of_its_rows_times() {
    let desk = with(&["evening-offsets.csv"]);
    has_brier(&desk.show("calibration"), 0.145, 6);
    let east =
        Desk::with("question,made_at,due_at,probability,outcome\na,2025-03-05T01:00:00+05:30,2025-03-04,0.6,1\n");
    assert_eq!(east.show("calibration").overall("brier")["excluded"], json!({ "late": 1 }));
}

#[test]
fn one_race_forecast_many_times_is_asked_about() {
    asks(&Desk::new(), TABLES, "repeated-race.csv", &["--auto --map cluster=state"]);
    let calibration = with(&["repeated-race.csv --auto --map cluster=state"]).show("calibration");
    assert_ne!(finding(calibration.overall("brier")), "better");
}

#[test]
fn moves_too_large_for_fractions_are_asked_about() {
    asks(&Desk::new(), TABLES, "small-percents.csv", &["--set unit=percent", "--set unit=fraction"]);
    assert_eq!(stored(&with(&["small-percents.csv --set unit=percent"]), "change")[..2], ["-0.00267", "-0.004"]);
}

#[test]
fn a_table_of_routes_or_scores_has_no_pass_rate() {
    let has_pass_rate = |desk: &Desk| desk.show("runs").all().iter().any(|figure| figure["metric"] == "run_pass_rate");
    let router = with(&["router.csv"]);
    assert_eq!(counts(router.show("routing").overall("top1")), (5, 6));
    let rag = with(&["rag-scores.csv"]);
    for (check, mean) in [("faithfulness", 0.8125), ("answer_relevancy", 0.75)] {
        let figure = of_check(&rag.show("runs"), "scores", check);
        close(&figure["value"], mean);
        assert_eq!(figure["n"], 4);
    }
    assert!(!has_pass_rate(&router) && !has_pass_rate(&rag));
    assert!(!has_pass_rate(&Desk::with("case,expected,plan\na,bill,bill\n")));
    assert_ne!(rag.command("gate").output().unwrap().status.code(), Some(0));
}

#[test]
fn calls_are_read_in_the_words_that_desks_use() {
    for (file, right, excluded) in [
        ("zero-one-calls.csv", (4, 6), json!({})),
        ("neutral-outcome.csv", (2, 3), json!({ "abstained": 1, "tie": 1 })),
        ("five-tier-rating.csv", (3, 5), json!({ "abstained": 1 })),
        ("cover.csv", (2, 3), json!({ "abstained": 2 })),
    ] {
        let direction = with(&[file]).show("direction");
        assert_eq!(
            (counts(direction.overall("accuracy")), &direction.overall("accuracy")["excluded"]),
            (right, &excluded),
            "{file}"
        );
    }
    has_brier(&with(&["zero-one-calls.csv"]).show("calibration"), 0.179583, 6);
}

#[test]
fn an_ambiguous_resolution_is_void() {
    let calibration = with(&["ambiguous.csv"]).show("calibration");
    has_brier(&calibration, 0.125, 4);
    assert_eq!(calibration.overall("brier")["excluded"], json!({ "pending": 1, "unresolved": 1 }));
}

#[test]
fn quantiles_at_0_and_1_are_read() {
    close(&with(&["levels-0-and-1.csv"]).show("ranges").overall("wis")["value"], 0.5);
}

#[test]
fn an_amount_becomes_an_outcome_by_a_threshold() {
    asks(&Desk::new(), TABLES, "amount-outcome.csv", &["--map outcome=obs --means 'outcome:"]);
    has_brier(
        &with(&["amount-outcome.csv --auto --map outcome=obs --means outcome:<=0.2=yes"]).show("calibration"),
        0.135,
        4,
    );
}

#[test]
fn a_source_that_changes_its_date_order_is_asked_about() {
    let desk = with(&["uk.csv"]);
    asks(&desk, TABLES, "us.csv", &["--set date_order=mdy", "--set date_order=dmy"]);
    desk.import("question,made_at,probability\nq4,05/06/2025,0.5\n", "");
    assert_eq!(stored(&desk, "question made_at"), ["q1 2025-04-03", "q2 2025-04-13", "q4 2025-06-05"]);
}

#[test]
fn a_hubs_files_settle_each_other() {
    for truth in ["oracle-output", "time-series-as-of-versions", "time-series-extra-column", "time-series-plain"] {
        let desk = with(&["hub/2025-01-11-team-model.csv", &format!("hub/{truth}.csv")]);
        assert_eq!(stored(&desk, "status observed"), ["scored 101"; 3], "{truth}");
    }
    assert_eq!(stored(&with(&["hub-parquet"]), "system"), ["team-model"; 3]);
    assert_eq!(stored(&with(&["hub-arrow-in-folder"]), "system")[2..4], ["team-model", "team-other"]);
}

#[test]
fn the_first_hubs_files_are_read_with_flags_or_without() {
    for flags in ["", "--map question=location --map question=target_end_date"] {
        let desk = with(&[&format!("old-hub.csv {flags}"), &format!("old-hub-truth.csv {flags}")]);
        close(&desk.show("ranges").overall("wis")["value"], 1.5);
    }
}

#[test]
fn a_case_with_only_scores_shows_them_and_no_passes() {
    let said = Desk::with("case,score\na,0.5\n").text("show runs");
    mentions(&said, &["Mean score is 0.5000 over 1 run", "default 0.500"]);
    assert!(!said.contains("No verdict") && !said.contains("passed"), "{said}");
}
