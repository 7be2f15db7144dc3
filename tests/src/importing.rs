use serde_json::{Value, json};

use crate::support::*;

const CLEAN: &str =
    "question,due_at,probability,outcome,city\n007,2020-01-13,0.62,1,Zürich\n008,2020-02-01,0.25,,Genève\n";

#[test]
fn files_as_people_save_them_read_like_the_clean_one() {
    let utf16: Vec<u8> =
        format!("\u{feff}{}", CLEAN.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows_1252: Vec<u8> = CLEAN.chars().map(|c| c as u8).collect();
    let texts = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', ";").replace("0.", "0,"),
        format!("{CLEAN}Total,,0.87,1,\n"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("Weekly forecasts,,,,\n\n{}", CLEAN.replace('\n', "\n,,,,\n")),
        CLEAN.replace("question,due_at,probability", " Question ,Due At,PROBABILITY").replace(',', " , "),
        CLEAN.replace("0.62,1", "62%,TRUE").replace("0.25,", ".25,N/A"),
        CLEAN.replace("2020-01-13", "1/13/2020").replace("2020-02-01", "2/1/2020"),
        CLEAN.replace("2020-01-13", "13/01/2020").replace("2020-02-01", "01/02/2020"),
        CLEAN.replace("-13", "-13 00:00:00").replace("-02-01", "-02-01 00:00:00"),
        format!(",{}", CLEAN.replace("\n00", "\n1,00")),
        r#"{"question":"007","due_at":"2020-01-13","probability":0.62,"outcome":true,"city":"Zürich"}
           {"question":"008","due_at":"2020-02-01","probability":0.25,"outcome":null,"city":"Genève"}"#
            .to_owned(),
    ];
    let expected = Desk::with(CLEAN).json("show forecasts");
    assert_eq!(expected["total"], 2);
    for file in texts.map(String::into_bytes).into_iter().chain([utf16, windows_1252]) {
        let desk = Desk::new();
        desk.import(&file, "");
        assert_eq!(desk.json("show forecasts"), expected, "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn bad_rows_stop_the_import_and_are_all_named() {
    let file = "question,made_at,p,outcome\r\na,2020-01-01,0.5,1\r\n\r\n\"b\nb\",2020-13-01,-0.01,1\r\nc,2020-01-01,62,maybe\r\nd,2020-01-01\r\n,2020-01-01,0.5,1\r\n";
    let desk = Desk::new();
    let places = [
        "4 bad rows",
        "in.csv, line 4, column made_at: found \"2020-13-01\", expected a date",
        "line 4, column p: found \"-0.01\", expected a probability from 0 to 1",
        "line 6, column p: found \"62\", expected a probability from 0 to 1, or a percent",
        "line 6, column outcome: found \"maybe\"",
        "line 7: found \"d,2020-01-01\", expected 4 cells",
        "line 8, column question",
    ];
    mentions(&desk.import_refusal(file, "--map probability=p"), &places);
    assert!(!desk.store().exists());

    let report = desk.import(file, "--map probability=p --skip-bad");
    assert_eq!((&report["added"], &report["skipped"]), (&json!(1), &json!(4)));
    assert_eq!(desk.import(file, "--map probability=p --skip-bad")["batch"], Value::Null);
    mentions(&limits(desk.show("direction").overall("accuracy")), &["skipped 4 bad rows"]);
    mentions(&desk.text("show record"), &["Skipped 4 bad rows", "in.csv"]);
}

#[test]
fn the_list_of_bad_rows_is_capped() {
    let message = Desk::new().import_refusal(table("question,probability", (0..500).map(|n| format!("q{n},x"))), "");
    mentions(&message, &["500 bad rows", "line 51,", "and 450 more"]);
}

#[test]
fn one_bad_file_stops_all_the_files() {
    let desk = Desk::with(CLEAN);
    desk.write("good.csv", "question,probability\nnew,0.5\n");
    desk.import_refusal("question,probability\nother,2\n", "good.csv");
    assert_eq!(desk.json("show forecasts")["total"], 2);
}

#[test]
fn what_cannot_be_read_one_way_is_refused_with_its_cause() {
    let cases: [(&[u8], &str, &str); 14] = [
        (b"", "", "is empty"),
        (b"PK\x03\x04abc", "", "workbook"),
        (b"a,b\n1,2\n", "", "--map probability=COLUMN"),
        (b"question,probability\na,0.5\n", "--map probability=p", "Its columns are question, probability"),
        (b"question,probability\na,0.5\n", "--map belief=probability", "no role \"belief\""),
        (b"question,probability\na,0.5\n", "--set evidence=real --skip-bad", "one of unstated, synthetic"),
        (b"question,probability,probability\na,0.5,0.6\n", "", "two columns"),
        (b"question,score\na,55\n", "", "--as forecasts"),
        (b"question,score\na,55\n", "--as forecasts", "bullish_at"),
        (b"question,score\na,55\n", "--set bullish_at=45 --set bearish_at=55", "no higher than bullish_at"),
        (b"question,due_at,probability\na,01/02/2020,0.5\n", "", "date_order"),
        (b"question,probability,note\na,0.5,\"open\nb,0.6,x\n", "--skip-bad", "quote on line 2"),
        (b"question,probability,note\n\xc3\xa9,0.5,x\nb,0.6,\xff\n", "", "line 3 is not valid UTF-8"),
        (b"{\"question\":\"a\",\"probability\":0.5}\n{\"question\":", "", "line 2"),
    ];
    for (file, flags, cause) in cases {
        mentions(&Desk::new().import_refusal(file, flags), &[cause]);
    }
    mentions(
        &Desk::new().import_refusal(format!("question,probability\n{},0.5\n", "q".repeat(2 << 20)), ""),
        &["limit of 1 MiB"],
    );
}

#[test]
fn percents_are_said_not_guessed() {
    let brier = |file: &str| {
        let desk = Desk::new();
        let warnings = desk.import(file, "--set unit=percent")["warnings"].to_string();
        (desk.show("calibration").overall("brier")["value"].clone(), warnings)
    };
    close(&brier("question,probability,outcome\na,80,1\nb,1,0\n").0, (0.04 + 0.0001) / 2.0);
    let (value, warnings) = brier("question,probability,change\na,0.8,2.5\n");
    close(&value, 0.04);
    mentions(&warnings, &["only the changes were read as percents"]);
}

#[test]
fn a_flag_takes_a_column_from_the_role_that_it_is_named_like() {
    let desk = Desk::new();
    desk.import(
        "question,confidence,outcome\na,0.2,-5.6\n",
        "--map probability=confidence --map change=outcome --set unit=fraction",
    );
    close(&desk.show("calibration").overall("brier")["value"], 0.04);
}

#[test]
fn our_own_json_lines_need_no_flags() {
    let records = r#"{"kind":"question","audience":"client:Acme","question":"q","due_at":"2020-01-02"}
{"kind":"forecast","audience":"client:Acme","question":"q","system":"s","made_at":"2020-01-01","probability":0.8,"dims":{"score":"high"}}
{"kind":"outcome","audience":"client:Acme","question":"q","outcome":"yes"}
{"kind":"run","system":"s","case":"c","trial":"1","plan":["a","b"]}
{"kind":"expectation","system":"s","case":"c","trial":"1","expected":"b"}
"#;
    let desk = Desk::with(records);
    let direction = desk.show("direction --where client=Acme --by score");
    let accuracy = direction.slice("accuracy", "score", "high");
    assert_eq!((counts(accuracy), &accuracy["timing"]), ((1, 1), &json!("declared")));
    assert_eq!(counts(desk.show("routing").overall("top3")), (1, 1));
    assert_eq!(desk.import(records, "")["batch"], Value::Null);
    mentions(&desk.import_refusal(format!("{records}{{\"kind\":\"retraction\"}}\n"), ""), &["line 6, column kind"]);
}

#[test]
fn text_from_a_file_cannot_steer_the_terminal() {
    let desk = Desk::with("system,question,regime,probability,outcome\n\u{1b}[2Js,\u{9b}q,\"a\nb\",0.7,1\n");
    let refusal = desk.import_refusal("question,probability\nq,\u{1b}[31m\n", "");
    let printed = ["show direction --by regime", "show forecasts", "show history", "show forecasts --json"]
        .map(|command| desk.text(command));
    for text in printed.iter().chain([&refusal]) {
        assert!(!text.chars().any(|c| c.is_control() && c != '\n'), "{text:?}");
    }
}

#[test]
fn likely_misreadings_are_refused_or_warned_of() {
    mentions(
        &Desk::new().import_refusal("question,direction,outcome\na,down,won\n", ""),
        &["not whether the call was right"],
    );
    mentions(
        &Desk::new().import_refusal("question,due_at,probability\na,25/01/2020,0.5\nb,01/25/2020,0.5\n", ""),
        &["same order"],
    );
    let doubts = [
        ("question,direction,outcome,change\na,down,1,-0.02\n", "outcome and change disagree"),
        ("question,direction,probability\na,down,0.8\n", "direction and probability disagree"),
        ("case,expected,plan\n1,a,\"a,b\"\n2,A,a\n", "skills in 2 rows"),
        ("question,made_at,probability\na,2020-01-01 09:00,0.5\n", "were read as UTC"),
    ];
    for (file, warning) in doubts {
        mentions(&Desk::new().import(file, "")["warnings"].to_string(), &[warning]);
    }
    let warnings =
        Desk::with("question,outcome\na,1\n").import("client,question,probability\nAcme,a,0.5\n", "")["warnings"]
            .to_string();
    mentions(&warnings, &["Only the house has the outcome"]);
}

#[test]
fn a_hubs_files_still_match_after_being_saved_again() {
    let desk = Desk::with("target_end_date,target,location,observation\n2020-01-18,wk inc,01,12\n");
    let model = "Location,Reference_Date,Target_End_Date,Target,Output_Type,Output_Type_ID,Value,\n\
                 01,1/4/2020,1/18/2020,wk\u{a0}inc,quantile,0.25,10,\n01,1/4/2020,1/18/2020,wk inc,quantile,0.75,14,\n01,1/4/2020,1/18/2020,wk inc,mean,,12,\n";
    desk.import(model, "");
    close(&desk.show("estimates").overall("mae")["value"], 0.0);
    assert_eq!(counts(desk.show("ranges").overall("coverage_50")), (1, 1));
}

#[test]
fn a_column_whose_role_would_mean_nothing_stays_a_dimension() {
    for column in ["value", "level", "source"] {
        let desk = Desk::with(&format!("question,probability,{column}\na,0.7,large\n"));
        assert_eq!(desk.show(&format!("direction --by {column}")).slice("accuracy", column, "large")["total"], 1);
    }
}

#[test]
fn an_empty_list_does_not_hide_the_rows_beside_it() {
    let desk = Desk::new();
    desk.write("in.json", r#"{"data":[],"rows":[{"question":"a","probability":0.5}]}"#);
    assert_eq!(desk.json("import in.json")["added"], 1);
}
