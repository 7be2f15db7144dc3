//! What a reader other than Backsight finds in each format.

use std::fs::File;
use std::io::Read;

use calamine::{Data, Reader, Xlsx};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use serde_json::{Value, json};

use super::FORMATS;
use crate::support::*;

const FILE: &str = "question,made_at,due_at,probability,change,zip,=memo,size
007,2020-01-01T14:30:00Z,2020-01-02,0.3,-0.015,02134,=1+1,-2.5
008,2020-01-02T14:30:00Z,2020-01-03,0.6,0.25,10001,@SUM(A1),
009,2020-01-03T14:30:00Z,2999-01-01,0.6,,10002,open,4
";
const COLUMNS: [&str; 7] = ["question", "made_at", "due_at", "change", "zip", "=memo", "size"];

fn exported(name: &str) -> Desk {
    let desk = Desk::new();
    desk.text("zone America/New_York");
    desk.import(FILE, "");
    desk.text(&format!("export forecasts --out {name} --from 2020-01-01 --columns {}", COLUMNS.join(",")));
    desk
}

fn sheet(desk: &Desk, name: &str) -> Vec<Vec<Data>> {
    let mut book = Xlsx::new(File::open(desk.path("out.xlsx")).unwrap()).unwrap();
    book.worksheet_range(name).unwrap().rows().map(|row| row.to_vec()).collect()
}

fn typed(cell: &Data) -> Value {
    match cell {
        Data::Empty => Value::Null,
        Data::Float(number) => json!(number),
        Data::String(text) => json!(text),
        Data::DateTime(time) => json!({ "time": time.as_datetime().unwrap().to_string() }),
        other => json!({ "other": other.to_string() }),
    }
}

fn json_lines(desk: &Desk) -> Vec<Value> {
    let lines = std::fs::read_to_string(desk.path("out.jsonl")).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn parquet_rows(desk: &Desk) -> Vec<Vec<Field>> {
    let reader = SerializedFileReader::new(File::open(desk.path("out.parquet")).unwrap()).unwrap();
    let mut rows = Vec::new();
    for row in reader.get_row_iter(None).unwrap() {
        rows.push(row.unwrap().get_column_iter().map(|(_, field)| field.clone()).collect());
    }
    rows
}

#[test]
fn csv_guards_formulas_in_cells_and_headings_and_leaves_numbers_alone() {
    assert_eq!(
        std::fs::read_to_string(exported("out.csv").path("out.csv")).unwrap(),
        "\u{feff}question,made_at,due_at,change,zip,'=memo,size
007,2020-01-01T14:30:00Z,2020-01-02,-0.015,02134,'=1+1,-2.5
008,2020-01-02T14:30:00Z,2020-01-03,0.25,10001,'@SUM(A1),
"
    );
}

#[test]
fn json_lines_have_numbers_text_and_nulls() {
    let rows = json_lines(&exported("out.jsonl"));
    let first: Value = COLUMNS.iter().map(|&column| rows[0][column].clone()).collect();
    assert_eq!(first, json!(["007", "2020-01-01T14:30:00Z", "2020-01-02", -0.015, "02134", "=1+1", -2.5]));
    assert_eq!((rows.len(), rows[1].get("size")), (2, Some(&Value::Null)));
}

#[test]
fn parquet_has_typed_columns() {
    let rows = parquet_rows(&exported("out.parquet"));
    let first = [
        Field::Str("007".to_owned()),
        Field::TimestampMicros(1_577_889_000_000_000),
        Field::Date(18_263),
        Field::Double(-0.015),
        Field::Str("02134".to_owned()),
        Field::Str("=1+1".to_owned()),
        Field::Double(-2.5),
    ];
    assert_eq!(rows[0], first);
    assert_eq!((rows.len(), &rows[1][6]), (2, &Field::Null));
}

#[test]
fn a_workbook_has_real_dates_and_numbers_under_a_frozen_header() {
    let desk = exported("out.xlsx");
    let rows: Vec<Value> = sheet(&desk, "Forecasts").iter().map(|row| row.iter().map(typed).collect()).collect();
    let (made, due) = (json!({ "time": "2020-01-01 09:30:00" }), json!({ "time": "2020-01-02 00:00:00" }));
    assert_eq!(rows[..2], [json!(COLUMNS), json!(["007", made, due, -0.015, "02134", "=1+1", -2.5])]);
    assert_eq!((rows.len(), &rows[2][6]), (3, &Value::Null));

    let (mut parts, mut xml) =
        (zip::ZipArchive::new(File::open(desk.path("out.xlsx")).unwrap()).unwrap(), String::new());
    parts.by_name("xl/worksheets/sheet1.xml").unwrap().read_to_string(&mut xml).unwrap();
    mentions(&xml, &["ySplit=\"1\"", "state=\"frozen\""]);
    assert!(!xml.contains("<f>"), "no cell is a formula");
}

#[test]
fn a_workbook_says_what_it_holds() {
    let desk = exported("out.xlsx");
    let about: Value = sheet(&desk, "About").iter().map(|row| (row[0].to_string(), row[1].to_string())).collect();
    assert_eq!(
        ["Rows", "Filter", "Left out", "Time zone"].map(|label| text(&about[label])),
        ["2 settled forecasts", "from 2020-01-01", "1 pending", "America/New_York"]
    );
    assert_eq!(about["Checkpoint"], desk.json("checkpoint")["checkpoint"]);
}

#[test]
fn every_table_has_the_filters_rows_in_every_format() {
    let desk = Desk::with("question,subject,probability,outcome\na,X,0.8,1\nb,X,0.6,0\nc,Y,0.7,1\n");
    desk.import("case,system,verdict\na,one,pass\nb,one,fail\na,two,pass\n", "--set dataset=suite");
    desk.import("subject,date,close\nX,2020-01-02,1\nX,2020-01-03,2\nY,2020-01-03,3\n", "");
    for (sheet_name, arguments, rows) in [
        ("Forecasts", "forecasts --where subject=X", 2_usize),
        ("Forecasts", "forecasts --where subject=Z", 0),
        ("Runs", "runs --where system=one", 2),
        ("Prices", "prices --where subject=X --from 2020-01-03", 1),
        ("Figures", "figures --view direction --where subject=X", 3),
    ] {
        for format in FORMATS {
            assert_eq!(desk.json(&format!("export {arguments} --out out.{format}"))["rows"], rows, "{arguments}");
        }
        let found = [
            desk.read_csv("out.csv").len(),
            sheet(&desk, sheet_name).len() - 1,
            parquet_rows(&desk).len(),
            json_lines(&desk).len(),
        ];
        assert_eq!(found, [rows; 4], "{arguments}");
    }
    let figures = Value::from(json_lines(&desk));
    let accuracy = item(&figures, "metric", "accuracy");
    assert_eq!((counts(accuracy), &accuracy["evidence"]), ((1, 2), &json!("unstated")));
    mentions(text(&accuracy["claim"]), &["1 of 2 calls were right"]);
}

#[test]
fn a_cell_too_long_for_a_workbook_is_refused_and_leaves_no_file() {
    let desk = Desk::with(&format!("question,probability,outcome,essay\na,0.8,1,{}\n", "x".repeat(32_768)));
    mentions(&desk.refusal("export forecasts --out out.xlsx"), &["32,767", "essay", ".parquet"]);
    assert!(!desk.path("out.xlsx").exists());
}
