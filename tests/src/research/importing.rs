//! The shapes that several outcomes, estimates and references come in.

use serde_json::json;

use super::*;

/// (0.5² + 0.3² + 0.2² + 0.1² + 0.8² + 0.7²) / 2
const BRIER: f64 = 0.76;
const WIDE: &str = "question,p_home,p_draw,p_away,result\na,0.5,0.3,0.2,H\nb,0.1,0.2,0.7,draw\n";

fn brier(desk: &Desk) -> Value {
    desk.show("calibration").overall("multiclass_brier").clone()
}

#[test]
fn the_cases_read_with_no_flags() {
    close(&cell(&with_case("three-way.csv").show("calibration"), "outcomes", "2", 0)["value"], 0.147333);
    close(&cell(&with_case("decimal-odds.csv").show("calibration"), "outcomes", "H", 0)["value"], 0.211235);
    let shown = with_case("point-forecasts.csv").show("estimates");
    close(&shown.of("Naive").overall("mae")["value"], 1.75);
    close(&shown.of("ModelA").overall("mae")["value"], 0.75);
}

#[test]
fn wide_long_and_spelled_out_tables_give_one_score() {
    let long = |outcomes: [&str; 6], header: &str| {
        let rows = ["a,home,0.5", "a,draw,0.3", "a,away,0.2", "b,home,0.1", "b,draw,0.2", "b,away,0.7"];
        table(header, rows.iter().zip(outcomes).map(|(row, outcome)| format!("{row},{outcome}")))
    };
    let flags = ["1", "0", "0", "0", "1", "0"];
    let files = [
        (WIDE.to_owned(), ""),
        ("question,home_pct,draw_pct,away_pct,result\na,50,30,20,home\nb,10,20,70,X\n".to_owned(), ""),
        (long(flags, "question,option,probability,outcome"), ""),
        (long(flags, "question,outcome,probability,happened"), ""),
        (long(["home", "home", "home", "draw", "draw", "draw"], "event,selection,prob,winner"), ""),
        (
            "question,x,y,z,i,j,k\na,0.5,0.3,0.2,1,0,0\nb,0.1,0.2,0.7,0,1,0\n".to_owned(),
            "--map chance.home=x --map chance.draw=y --map chance.away=z --map outcome.home=i --map outcome.draw=j --map outcome.away=k",
        ),
    ];
    for (file, flags) in files {
        let desk = Desk::new();
        desk.import(&file, flags);
        assert_eq!(brier(&desk)["n"], 2, "{file}");
        close(&brier(&desk)["value"], BRIER);
        assert_eq!(desk.import(&file, flags)["batch"], json!(null), "{file}");
    }
}

#[test]
fn chances_that_do_not_add_up_are_bad_rows_and_rounding_is_not() {
    let desk = Desk::new();
    let wide = format!("{WIDE}c,0.33,0.33,0.33,A\nd,0.5,0.3,0.3,A\n");
    mentions(&desk.import_refusal(&wide, ""), &["line 5", "add up to 1.100"]);
    assert_eq!(desk.import(&wide, "--skip-bad")["skipped"], 1);
    let long = "question,option,probability\na,x,0.5\na,y,0.5\nb,x,0.4\nb,y,0.6\nc,x,0.5\nc,y,0.4\n";
    let report = Desk::new().import(long, "--skip-bad");
    assert_eq!((&report["added"], &report["skipped"]), (&json!(2), &json!(2)));
    mentions(
        &Desk::new().import_refusal(
            "question,odds_x,odds_y,odds_z\na,-110,150,300\n",
            "--map odds=odds_x --map odds=odds_y --map odds=odds_z",
        ),
        &["decimal odds"],
    );
}

#[test]
fn several_outcomes_settle_from_a_later_file_or_by_hand() {
    let open = "question,p_home,p_draw,p_away\na,0.5,0.3,0.2\nb,0.1,0.2,0.7\n";
    let desk = Desk::with(open);
    assert_eq!(brier(&desk)["excluded"], json!({ "pending": 2 }));
    desk.import("question,result\na,H\nb,D\n", "");
    close(&brier(&desk)["value"], BRIER);

    let desk = Desk::with(open);
    mentions(&desk.refusal("resolve a yes --source paper"), &["home, draw, away"]);
    desk.text("resolve a home --source paper");
    desk.text("resolve b Draw --source paper");
    close(&brier(&desk)["value"], BRIER);
}

#[test]
fn a_word_that_names_no_outcome_is_a_question() {
    let (desk, file) =
        (Desk::new(), "question,p_home,p_draw,p_away,outcome\na,0.5,0.3,0.2,hosts\nb,0.1,0.2,0.7,draw\n");
    mentions(&desk.import_refusal(file, ""), &["--means outcome:hosts=home"]);
    desk.import(file, "--means outcome:hosts=home");
    close(&brier(&desk)["value"], BRIER);
}

#[test]
fn odds_beside_chances_are_their_reference() {
    let desk = Desk::with(
        "question,p_home,p_draw,p_away,odds_home,odds_draw,odds_away,result\na,0.5,0.3,0.2,1.9,3.8,3.8,H\nb,0.1,0.2,0.7,3.8,3.8,1.9,D\n",
    );
    // Without the margin they are 0.5, 0.25 and 0.25, which score 0.375 and 0.875.
    close(&brier(&desk)["claim"]["baseline"]["value"], 0.625);
}

#[test]
fn a_markets_column_is_asked_about_once_and_an_id_headed_reference_never() {
    let (desk, file) =
        (Desk::new(), |question: &str| format!("question,probability,market_price,outcome\n{question},0.8,0.6,1\n"));
    mentions(
        &desk.import_refusal(file("a"), ""),
        &["market_price looks like a market", "--map reference=market_price"],
    );
    desk.import(file("a"), "--map reference=market_price");
    desk.import(file("b"), "");
    assert_eq!(desk.show("calibration").overall("added_information")["n"], 2);
    let ids = Desk::with("question,probability,reference,outcome\na,0.8,1041,1\nb,0.3,1042,0\n");
    assert_eq!(ids.show("calibration --by reference").slice("brier", "reference", "1041")["n"], 1);
}

#[test]
fn prices_settle_a_price_target_and_never_an_earnings_estimate() {
    let desk = Desk::with("ticker,made_at,system,eps_estimate\nACME,2024-03-04,earnings,0.45\n");
    desk.import("ticker,made_at,system,dataset,price_target\nACME,2024-03-04,target,targets,104\n", "");
    desk.import(
        "symbol,date,close\nACME,2024-03-01,99\nACME,2024-03-04,100\nACME,2024-03-05,101\nACME,2024-03-06,101\n",
        "",
    );
    desk.text("settle");
    let shown = desk.show("estimates");
    assert_eq!(shown.of("earnings").overall("mae")["excluded"], json!({ "pending": 1 }));
    close(&shown.of("target").overall("mae")["value"], 3.0);
}

#[test]
fn nixtlas_intervals_are_quantiles_of_their_model() {
    let desk = Desk::with("unique_id,ds,cutoff,y,ETS,ETS-lo-90,ETS-hi-90\ns,11,10,5,4,3,6\ns,12,10,9,4,2,7\n");
    close(&desk.show("estimates --by horizon").slice("mae", "horizon", "2")["value"], 5.0);
    assert_eq!(counts(desk.show("ranges").overall("coverage_90")), (1, 2));
}

#[test]
fn a_hubs_medians_and_chances_are_scored() {
    let desk = Desk::new();
    let rows = [
        "cases,median,,12",
        "cases,mean,,20",
        "trend,pmf,decrease,0.5",
        "trend,pmf,stable,0.3",
        "trend,pmf,increase,0.2",
    ];
    desk.write(
        "2024-01-06-team-model.csv",
        table(
            "reference_date,horizon,location,target_end_date,target,output_type,output_type_id,value",
            rows.map(|row| format!("2024-01-06,1,US,2024-01-13,{row}")),
        ),
    );
    let rows = ["cases,median,,10", "trend,pmf,decrease,1", "trend,pmf,stable,0", "trend,pmf,increase,0"];
    desk.write(
        "oracle.csv",
        table(
            "location,target_end_date,target,output_type,output_type_id,oracle_value",
            rows.map(|row| format!("US,2024-01-13,{row}")),
        ),
    );
    desk.text("import 2024-01-06-team-model.csv oracle.csv");
    close(&desk.show("estimates").overall("mae")["value"], 2.0);
    close(&brier(&desk)["value"], 0.38);
    close(&desk.show("calibration").overall("rps")["value"], 0.29);
}

#[test]
fn each_kind_of_answer_comes_back_from_its_export() {
    let cases = [
        ("outcomes", "", "calibration"),
        ("estimates", "--auto --map reference=consensus", "estimates"),
        ("market", "--auto --map reference=market_prob", "calibration"),
        ("ranking", "", "ranking"),
    ];
    for (case, flags, view) in cases {
        let (desk, _) = desk_of(case, flags);
        for format in ["csv", "parquet"] {
            desk.text(&format!("export forecasts --status all --out out.{format}"));
            let copy = Desk::new();
            copy.import_real(&desk.path(&format!("out.{format}")).display().to_string(), "");
            assert_eq!(copy.show(view).all(), desk.show(view).all(), "{case} as {format}");
        }
    }
}
