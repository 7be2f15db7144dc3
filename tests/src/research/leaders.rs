//! Which is best.

use serde_json::json;

use super::*;

/// `chance` is what a system gives to what then happens, on a question by its number.
fn forecasts(system: &str, questions: std::ops::Range<usize>, chance: impl Fn(usize) -> f64) -> Vec<String> {
    let row = |n: usize| {
        let happened = n * 7 % 11 < 5;
        format!(
            "q{n},{},{system},{:.2},{}",
            day(n),
            if happened { chance(n) } else { 1.0 - chance(n) },
            u8::from(happened)
        )
    };
    questions.map(row).collect()
}

fn board(rows: &[Vec<String>]) -> Value {
    Desk::with(&table("question,due_at,system,probability,outcome", rows.concat())).json("show leaderboard")
}

fn column(board: &Value, field: &str) -> Value {
    list(&board["rows"]).iter().map(|row| row[field].clone()).collect()
}

#[test]
fn those_that_cannot_be_told_from_the_best_are_marked() {
    let board = board(&[
        forecasts("weak", 0..100, |n| [0.5, 0.6][n % 2]),
        forecasts("close", 0..100, |n| [0.59, 0.9][n % 2]),
        forecasts("best", 0..100, |n| [0.9, 0.6][n % 2]),
    ]);
    assert_eq!(column(&board, "system"), json!(["best", "close", "weak"]));
    assert_eq!(column(&board, "among_best"), json!([true, true, false]));
    close(&board["rows"][0]["value"], 0.085);
}

#[test]
fn easy_questions_of_its_own_do_not_lift_a_system() {
    let board = board(&[
        forecasts("steady", 0..60, |_| 0.7),
        forecasts("picker", 0..200, |n| if n < 60 { 0.6 } else { 0.99 }),
        forecasts("elsewhere", 300..340, |_| 0.99),
    ]);
    assert_eq!(column(&board, "system"), json!(["steady", "picker", "elsewhere"]));
    assert_eq!((column(&board, "rank"), column(&board, "answered")), (json!([1, 2, null]), json!([60, 200, 40])));
    close(&board["rows"][1]["value"], 0.16);
    mentions(text(&board["panels"][0]["detail"]), &["cannot be compared"]);
}

#[test]
fn runs_are_ranked_with_their_cost() {
    let run = |system: &'static str, fails: usize, cost: f64| {
        (0..40).map(move |case| format!("c{case},{system},{},{cost}", if case < fails { "fail" } else { "pass" }))
    };
    let desk = Desk::with(&table("case,system,verdict,cost", run("cheap", 20, 0.01).chain(run("dear", 2, 0.3))));
    let board = desk.json("show leaderboard");
    assert_eq!((column(&board, "value"), column(&board, "among_best")), (json!([0.95, 0.5]), json!([true, false])));
    let spots = list(&item(&board["panels"][0]["plots"], "id", "cost")["spots"]);
    close(&spots[0]["x"], 0.3);
}

#[test]
fn niamey_gives_a_leaderboard_and_an_overlay() {
    let Some(file) = real_data("niamey/precip_Niamey_2016.csv") else { return };
    let desk = Desk::new();
    desk.import_real(&file, "");
    let board = desk.json("show leaderboard --chart overlay.svg --plot systems");
    // The Brier scores of Dimitriadis, Gneiting and Jordan (2021), table 1.
    assert_eq!(column(&board, "system"), json!(["Logistic", "EMOS", "EPC", "ENS"]));
    let rounded = list(&board["rows"]).iter().map(|row| format!("{:.3}", row["value"].as_f64().unwrap()));
    assert_eq!(Vec::from_iter(rounded), ["0.206", "0.232", "0.234", "0.266"]);
    mentions(
        &std::fs::read_to_string(desk.path("overlay.svg")).unwrap(),
        &["\nLogistic\n", "\nEMOS\n", "\nEPC\n", "\nENS\n", "4 systems"],
    );
}
