use serde_json::{Value, json};

use crate::support::*;

const FILE: &str = "question,made_at,due_at,probability,change,status,note
right,2020-01-01,2020-01-02,0.3,-0.015,done,\"=cmd(\"\"x\"\"),é\"
tie,2020-01-01,2020-01-02,0.6,0,done,-2
pending,2020-01-01,2020-01-02,0.6,,open,
missing,,2020-01-02,,0.01,done,
late,2020-01-03,2020-01-02,0.9,0.01,done,
";

#[test]
fn settled_forecasts_come_out_with_text_as_text() {
    let desk = Desk::with(FILE);
    assert_eq!(
        desk.json("export forecasts --out out.csv")["left_out"],
        json!({ "missing": 1, "late": 1, "pending": 1 })
    );
    assert!(std::fs::read(desk.path("out.csv")).unwrap().starts_with("\u{feff}".as_bytes()));
    let fields = ["question", "probability", "change", "outcome", "status", "verdict", "timing", "file.status", "note"];
    let rows: Vec<Value> =
        desk.read_csv("out.csv").iter().map(|row| fields.iter().map(|field| row[field].clone()).collect()).collect();
    let right = json!(["right", "0.3", "-0.015", "0", "scored", "right", "declared", "done", "'=cmd(\"x\"),é"]);
    assert_eq!(rows, [right, json!(["tie", "0.6", "0", "0.5", "tie", "", "declared", "done", "-2"])]);
}

#[test]
fn an_export_holds_exactly_the_filters_rows_and_the_columns_asked_for() {
    let desk = Desk::with(FILE);
    desk.text("export forecasts --out out.csv --status all --where status=open --columns question,status");
    assert_eq!(desk.read_csv("out.csv"), [json!({ "question": "pending", "status": "pending" })]);
    mentions(&desk.refusal("export forecasts --out out.csv --columns nope"), &["no column \"nope\""]);
    mentions(&desk.refusal("export forecasts --out out.xyz"), &[".csv"]);
    assert_eq!(desk.read_csv("out.csv").len(), 1, "a refused export leaves the old file");
}

#[test]
fn an_export_imports_as_the_records_that_it_came_from() {
    let desk = Desk::with(FILE);
    desk.text("export forecasts --out out.csv --status all");
    let exported = std::fs::read_to_string(desk.path("out.csv")).unwrap();
    assert_eq!(desk.import(&exported, "")["batch"], Value::Null);
    assert_eq!(Desk::with(&exported).json("show forecasts"), desk.json("show forecasts"));
}

#[test]
fn a_saved_chart_carries_its_claim_and_no_markup_from_records() {
    let desk = Desk::with("question,regime,evidence,probability,outcome\na,<img src=x>,replay,0.7,1\n");
    desk.text("show direction --by regime --where evidence=replay --chart out.svg");
    let svg = std::fs::read_to_string(desk.path("out.svg")).unwrap();
    mentions(&svg, &["&lt;img src=x&gt;", "In replay, 1 of 1 call was right", "evidence is replay"]);
    desk.text("show calibration --chart out.png --theme dark");
    assert!(std::fs::read(desk.path("out.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn rows_sort_by_number_and_are_searched_by_word() {
    let desk = Desk::with("question,probability,size,city\na,0.1,10,New York\nb,0.2,9,York\nc,0.3,,Newark\n");
    let questions = |flags: &str| {
        desk.json(&format!("show forecasts {flags}"))["rows"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["cells"][0].clone())
            .collect::<Value>()
    };
    assert_eq!(questions("--sort file.size"), json!(["b", "a", "c"]));
    assert_eq!(questions("--sort probability --descending --offset 1 --limit 1"), json!(["b"]));
    assert_eq!(questions("--search york␣NEW"), json!(["a"]));
}

#[test]
fn one_row_exports_whole_and_without_other_rows_headings() {
    let desk = Desk::with("question,probability,outcome,note,secret\na,0.8,1,x,\nb,0.8,1,y,z\n");
    desk.text("export forecasts --out out.csv --where note=x");
    assert_eq!(desk.read_csv("out.csv")[0].get("secret"), None);
    let alone = Desk::with("question,probability,outcome,note\na,0.8,1,x\n");
    alone.text("export forecasts --out out.csv --columns question,note,probability");
    assert_eq!(alone.read_csv("out.csv"), [json!({ "question": "a", "note": "x", "probability": "0.8" })]);
}
