//! A reading is sure, or it is a question.

use serde_json::json;

use super::*;

/// Thirty rows, of which every third comes true.
fn rows(header: &str, row: impl Fn(usize, usize) -> String) -> String {
    table(header, (0..30).map(|n| row(n, usize::from(n % 3 == 0))))
}

#[track_caller]
fn is_asked(file: &str, answers: &[&str]) {
    let desk = Desk::new();
    mentions(&desk.import_refusal(file, ""), answers);
    assert!(!desk.store().exists());
}

#[test]
fn a_reading_that_is_hard_to_believe_is_asked_about() {
    let perfect = rows("id,signal,return", |n, up| format!("q{n},{},{}", ["down", "up"][up], ["-0.01", "0.01"][up]));
    is_asked(&perfect, &["right in all of 30", "--map change=return"]);
    let reversed = rows("id,prob,result,other", |n, yes| format!("q{n},0.{},{yes},{}", 9 - 7 * yes, 1 - yes));
    is_asked(&reversed, &["worse than chance", "--map outcome=other"]);
    let constant = rows("id,prob,result,hit", |n, yes| format!("q{n},0.6,1,{yes}"));
    is_asked(&constant, &["never varies", "--map outcome=hit"]);
    let late = rows("id,prob,result,created,deadline", |n, yes| format!("q{n},0.4,{yes},2020-03-01,2020-02-01"));
    is_asked(&late, &["30 of 30", "--map made_at="]);
    let unused =
        rows("id,prob,result,rival", |n, yes| format!("q{n},0.{},{yes},0.{}1", 3 + yes + n % 2, 3 + yes + n % 2));
    is_asked(&unused, &["--map probability=prob --map probability=rival"]);
}

#[test]
fn named_roles_flags_memory_and_small_files_are_not_questioned() {
    let file = |header: &str| rows(header, |n, yes| format!("q{n},0.{},{yes}", 9 - 7 * yes));
    Desk::new().import(file("question,probability,outcome"), "");
    Desk::new().import(file("id,prob,result").lines().take(20).collect::<Vec<_>>().join("\n"), "");
    let desk = Desk::new();
    desk.import(file("id,prob,result"), "--auto --map probability=prob --map outcome=result");
    assert_eq!(desk.import(file("id,prob,result").replace('q', "r"), "")["added"], 30);
}

#[test]
fn rival_columns_are_asked_about_all_at_once() {
    let file = "id,prob,result,actual,issued_at,submitted_at\na,0.6,1,0,2020-01-02,2020-01-03\nb,0.3,0,1,2020-01-02,2020-01-04\n";
    is_asked(file, &["2 questions", "--auto --map outcome=actual", "--auto --map made_at=submitted_at"]);
    let desk = Desk::new();
    desk.import(file, "--auto --map outcome=actual --map made_at=submitted_at");
    assert_eq!(stored(&desk, "question made_at outcome"), ["a 2020-01-03 0", "b 2020-01-04 1"]);
}

#[test]
fn what_a_file_cannot_show_is_never_guessed() {
    is_asked("id,prob,resolved\na,0.6,true\nb,0.3,false\n", &["--map outcome=resolved", "--map settled=resolved"]);
    is_asked(
        "id,p_home,p_draw,p_away,result\na,0.5,0.3,0.2,1\nb,0.2,0.2,0.6,0\n",
        &["--map probability=p_away --map outcome=result"],
    );
    is_asked("date,close,signal\n2020-01-02,10,buy\n2020-01-03,11,sell\n", &["--as forecasts", "--as prices"]);
    is_asked("id,score\na,0.9\nb,0.2\n", &["--as runs", "--as forecasts"]);
    is_asked("ticker,date,call,pct_change\nA,2020-01-02,up,0.012\nA,2020-01-03,up,-0.004\n", &["--set unit=fraction"]);
    is_asked(
        "subject,made_at,direction,return_5d\nA,2020-01-02,up,0.01\n",
        &["--map change=return_5d", "--map change="],
    );
    is_asked("question,made_at,closes_at,probability\na,2020-01-02 09:00,2020-01-02T10:00:00Z,0.6\n", &["--set zone="]);
}

#[test]
fn a_word_is_given_a_meaning_once() {
    let (desk, header) = (Desk::new(), "question,direction,outcome\n");
    mentions(
        &desk.import_refusal(format!("{header}a,moon,beat\n"), ""),
        &["line 2", "--means direction:moon=up", "--means outcome:beat=yes"],
    );
    desk.import(format!("{header}a,moon,beat\n"), "--means direction:moon=up --means outcome:beat=yes");
    desk.import(format!("{header}b,Moon,no\n"), "");
    assert_eq!(counts(desk.show("direction").overall("accuracy")), (1, 2));
    mentions(&desk.import_refusal(format!("{header}c,up,1\n"), "--means direction:moon=sideways"), &["cannot mean"]);
}

#[test]
fn a_pipe_is_never_asked() {
    let desk = Desk::new();
    append(&desk, "subject,direction,change\nA,up,0.5\n");
    assert_eq!(stored(&desk, "change"), ["0.5"]);
}

#[test]
fn the_reading_is_said_back() {
    let report = Desk::new().import("date,team1,team2,prob1,result1\n2020-01-02,A,B,0.6,1\n", "--dry-run");
    assert_eq!(
        report["readings"][0]["sentence"],
        "Each row is a chance, `prob1`, that `team1` wins, due on `date`, scored against `result1`."
    );
}

#[test]
fn several_columns_come_in_at_once() {
    let desk = Desk::new();
    desk.import("question,a,b,outcome\nq,up,down,1\n", "--map direction=a --map direction=b");
    assert_eq!(stored(&desk, "system verdict"), ["a right", "b wrong"]);
    let desk = Desk::new();
    desk.import("question,level,a,b\nq,0.25,1,5\nq,0.75,2,6\n", "--map value=a --map value=b");
    assert_eq!(stored(&desk, "system role.quantiles"), ["a 0.25:1;0.75:2", "b 0.25:5;0.75:6"]);
    let desk = Desk::with("case,safe,brief\nx,pass,fail\ny,pass,pass\n");
    assert_eq!((passed(&desk), counts(&of_check(&desk.show("runs"), "checks", "safe"))), ((1, 2), (2, 2)));
}

#[test]
fn no_flag_is_accepted_and_ignored() {
    let (table, record) =
        ("question,probability\na,0.6\n", "{\"kind\":\"forecast\",\"question\":\"a\",\"probability\":0.6}\n");
    for flags in [
        "--sheet one",
        "--list rows",
        "--set bullish_at=5",
        "--means outcome:beat=yes",
        "--means check:tone=one_passes",
    ] {
        Desk::new().import_refusal(table, flags);
    }
    for flags in ["--as prices", "--map subject=ticker", "--set trial=1"] {
        Desk::new().import_refusal(record, flags);
    }
    asks(&Desk::new(), "cases/tables", "parquet-uuid.parquet --encoding gbk", &["no file is text"]);
}

#[test]
fn two_unnamed_sources_are_not_pooled_unasked() {
    let (first, second) = ("id,prob,result\na,0.6,1\n", "title,chance,happened\nb,0.2,0\n");
    let desk = Desk::with(first);
    mentions(&desk.import_refusal(second, ""), &["--set dataset=in", "--set system=in", "--set system=unnamed"]);
    desk.import(second, "--set system=unnamed");
    assert_eq!(Desk::with(first).import("title,chance,happened,made_at\na,0.2,1,2020-01-01\n", "")["added"], 1);
    let desk = Desk::new();
    desk.write("one.csv", first);
    desk.write("two.csv", second);
    mentions(&desk.refusal("import one.csv two.csv"), &["two.csv", "--set dataset=two"]);
}

#[test]
fn a_new_days_row_that_equals_an_old_one_is_asked_about() {
    let (monday, tuesday) = ("probability,outcome\n0.7,1\n0.2,0\n", "probability,outcome\n0.7,1\n0.4,1\n");
    let desk = Desk::with(monday);
    mentions(&desk.import_refusal(tuesday, ""), &["--set equal_rows=new", "--set equal_rows=same"]);
    assert_eq!(desk.import(tuesday, "--set equal_rows=new")["added"], 2);
    assert_eq!(desk.import(tuesday, "--set equal_rows=new")["batch"], json!(null));
    assert_eq!(Desk::with(monday).import(format!("{monday}0.4,1\n"), "")["added"], 1);
}

#[test]
fn rows_that_came_in_by_their_headings_alone_keep_their_keys() {
    let (desk, file) = (Desk::new(), "ticker,date,probability,outcome\nA,2020-01-02,0.6,1\n");
    // A store of an earlier format remembers nothing of such a file.
    desk.import(file.replace("outcome\n", "outcome,memo\n").replace(",1\n", ",1,\n"), "--map probability=probability");
    let grown = desk.import(format!("{file}B,2020-01-03,0.3,0\n"), "");
    assert_eq!((&grown["added"], &grown["already_there"]), (&json!(1), &json!(1)));
}

#[test]
fn a_value_for_another_kind_of_table_does_not_change_the_kind() {
    let refusal = Desk::new().import_refusal("question,probability,outcome\na,0.6,1\n", "--set round=3");
    mentions(&refusal, &["forecasts has no role \"round\""]);
}

#[test]
fn a_threshold_is_said_back() {
    let desk = Desk::new();
    desk.write("in.csv", "question,probability,outcome\na,0.6,3.5\nb,0.2,0.1\n");
    mentions(&desk.text("import in.csv --means outcome:>0.2=yes"), &["where over 0.2 means yes"]);
}

#[test]
fn the_example_table_asks_everything_at_once() {
    let desk = Desk::new();
    desk.text("examples examples");
    mentions(&desk.refusal("import examples/import/tips.csv"), &["2 questions", "--set unit=percent", "wait and see"]);
    desk.text("import examples/import/tips.csv --set unit=percent --means direction:wait␣and␣see=abstain");
    assert_eq!(desk.show("direction").overall("accuracy")["excluded"], serde_json::json!({ "abstained": 3 }));
}
