//! Headings with a word that makes a column other than it seems.

use super::*;

#[track_caller]
fn brier_of(desk: &Desk, system: &str, value: f64, n: u64) {
    has_brier(&desk.show("calibration").of(system), value, n);
}

#[test]
fn a_chance_is_scored_against_its_own_outcome_alone() {
    let desk =
        Desk::with("team,p_playoffs,p_title,made_playoffs,won_title\nA,0.9,0.3,1,0\nB,0.8,0.4,1,1\nC,0.2,0.1,0,0\n");
    // (0.01 + 0.04 + 0.04) / 3, and (0.09 + 0.36 + 0.01) / 3.
    brier_of(&desk, "p_playoffs", 0.03, 3);
    brier_of(&desk, "p_title", 0.46 / 3.0, 3);
    let desk = Desk::with("id,p_home,p_draw,p_away,home_win,draw,away_win\na,0.5,0.3,0.2,0,1,0\nb,0.2,0.2,0.6,0,0,1\n");
    // (0.25 + 0.49 + 0.04) and (0.04 + 0.04 + 0.16), over two.
    close(&desk.show("calibration").overall("multiclass_brier")["value"], 0.51);
    for file in [
        "team,p_playoffs,p_title,won_title\nA,0.9,0.3,0\nB,0.8,0.4,1\n",
        "ticker,date,p_up_20d,p_up_1d,return_1d\nA,2025-03-03,0.9,0.3,-0.01\nB,2025-03-03,0.8,0.4,0.01\n",
    ] {
        brier_of(&Desk::with(file), "unnamed", (0.09 + 0.36) / 2.0, 2);
    }
}

#[test]
fn an_outcome_that_may_be_of_something_else_is_asked_about() {
    for (chance, outcome) in
        [("prob2", "result1"), ("p_away", "home_won"), ("prob", "previous_result"), ("prob", "model_outcome")]
    {
        let file = format!("id,{chance},{outcome}\na,0.8,0\nb,0.3,1\n");
        mentions(&Desk::new().import_refusal(file, ""), &[&format!("--map outcome={outcome}")]);
    }
    for (chance, outcome) in [("p_home", "home_won"), ("model_prob", "rain_observed"), ("y_prob", "y_true")] {
        brier_of(&Desk::with(&format!("id,{chance},{outcome}\na,0.8,1\nb,0.4,0\n")), "unnamed", 0.1, 2);
    }
}

#[test]
fn a_return_is_the_move_only_if_its_heading_says_no_more() {
    let file = |heading: &str| format!("ticker,date,call,{heading}\nA,2025-03-03,buy,0.01\nB,2025-03-03,sell,0.02\n");
    for heading in ["consensus_return", "yhat_return", "spy_return", "trade_return", "realized_strategy_return"] {
        mentions(&Desk::new().import_refusal(file(heading), ""), &[&format!("--map change={heading}")]);
    }
    for heading in ["return", "return_5d", "next_day_return", "price_change", "overnight_return"] {
        assert_eq!(counts(Desk::with(&file(heading)).show("direction").overall("accuracy")), (1, 2), "{heading}");
    }
}

#[test]
fn signs_are_not_verdicts() {
    let desk = Desk::with("ticker,date,signal,actual\nX,2025-03-03,1,1\nX,2025-03-04,-1,-1\nX,2025-03-05,1,-1\n");
    assert_eq!(counts(desk.show("direction").overall("accuracy")), (2, 3));
    mentions(&Desk::new().import_refusal("case,verdict\na,1\nb,-1\n", ""), &["-1"]);
}

#[test]
fn a_chance_beside_picks_may_be_their_confidence() {
    let (desk, file) = (Desk::new(), "question,pick,prob,outcome\nq1,no,0.8,no\nq2,yes,0.8,yes\n");
    let answer = "--auto --map confidence=prob --map direction=pick --map probability=";
    mentions(&desk.import_refusal(file, ""), &[answer]);
    desk.import(file, answer);
    assert_eq!(counts(desk.show("direction").overall("accuracy")), (2, 2));
}

#[test]
fn a_later_change_rivals_the_time_of_a_forecast() {
    let file = "qid,created,updated,deadline,prob,resolution\nq1,2025-01-01,2025-03-05,2025-03-03,0.99,1\n";
    mentions(&Desk::new().import_refusal(file, ""), &["--map made_at=created", "--map made_at=updated"]);
}

#[test]
fn calls_beside_closes_are_not_lost_as_prices() {
    for (heading, up, down) in [("Prediction", "1", "0"), ("Stance", "Positive", "Negative")] {
        let file = format!("Date,Symbol,Close,{heading}\n2025-03-03,A,100,{up}\n2025-03-04,A,101,{down}\n");
        mentions(&Desk::new().import_refusal(file, ""), &["--as forecasts", "--as prices"]);
    }
}

#[test]
fn a_few_bad_cells_do_not_hide_a_column() {
    mentions(&Desk::new().import_refusal("id,p_up,result\na,#REF!,yes\nb,0.3,no\nc,0.6,no\n", ""), &["#REF!"]);
    let runs = "case,result,faithfulness\na,pass,0.5\nb,flaky,0.25\n";
    mentions(&Desk::new().import_refusal(runs, ""), &["--means verdict:flaky=pass"]);
}

#[test]
fn expected_and_called_tools_are_routes() {
    let desk = Desk::with("query,expected_tool,called_tool\na,quote,quote\nb,news,quote\nc,news,news\n");
    assert_eq!(counts(desk.show("routing").overall("top1")), (2, 3));
}

#[test]
fn scores_that_are_nearly_all_low_may_count_faults() {
    let file = |check: &str| table("case,check,score", (0..20).map(|n| format!("c{n},{check},0.0{}", n % 9 + 1)));
    mentions(&Desk::new().import_refusal(file("drift"), ""), &["--means check:drift=lower_is_better"]);
    assert_eq!(Desk::new().import(file("accuracy"), "")["rows"], 20);
}

#[test]
fn facts_of_one_file_are_not_carried_to_the_next() {
    let desk = Desk::new();
    desk.import("ticker,date,call\nA,2025-03-11,buy\n", "--set system=a --set regime=calm --set horizon=5");
    desk.import("ticker,date,call\nA,2025-06-11,buy\n", "--set system=b");
    assert_eq!(stored(&desk, "system regime"), ["a calm", "b "]);
}

#[test]
fn a_value_that_can_change_nothing_is_refused() {
    for flags in ["--set date_cells=swapped", "--set unit=bps"] {
        mentions(&Desk::new().import_refusal("question,probability\na,0.6\n", flags), &["would do nothing"]);
    }
    asks(&Desk::new(), "cases/logs", "test-run.json --set pass_at=0.85", &["would do nothing"]);
}

#[test]
fn folders_named_for_models_are_systems() {
    let desk = Desk::new();
    for model in ["a", "b"] {
        std::fs::create_dir_all(desk.path(&format!("parts/model={model}"))).unwrap();
        desk.write(&format!("parts/model={model}/part.csv"), format!("question,probability\nq{model},0.6\n"));
    }
    desk.text("import parts");
    assert_eq!(stored(&desk, "system"), ["a", "b"]);
}

#[test]
fn a_row_of_units_with_only_a_dash_is_no_forecast() {
    assert_eq!(Desk::new().import("question,probability,outcome\n,-,\na,0.6,1\n", "")["added"], 1);
}

#[test]
fn the_plain_return_has_no_rival_in_anothers() {
    let desk = Desk::with("ticker,date,call,spy_return,return\nA,2025-03-03,buy,-0.01,0.01\n");
    assert_eq!(counts(desk.show("direction").overall("accuracy")), (1, 1));
}

#[test]
fn columns_of_shares_are_forecasts_or_asked_about_and_bounds_are_neither() {
    let rows = || (0..30).map(|n| format!("q{n},0.{0}5,0.{0}1,0.{0}9,{1}", n % 7 + 1, n % 2));
    let (desk, models) = (Desk::new(), table("question,gpt4,claude,gemini,outcome", rows()));
    mentions(&desk.import_refusal(&models, ""), &["--as forecasts", "--as outcomes"]);
    assert_eq!(desk.import(&models, "--as forecasts")["added"], 90);
    assert_eq!(Desk::new().import(table("id,forecast,lower,upper,outcome", rows()), "")["added"], 30);
}
