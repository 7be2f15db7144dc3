use parquet::basic::Type;
use parquet::file::reader::{FileReader, SerializedFileReader};

use super::*;

#[test]
fn a_tables_cells_are_the_views_own_slices_and_one_family() {
    let desk = Desk::with(&firms());
    let grid = desk.json("explore --rows mcap --columns sector");
    assert_eq!((list(&grid["rows"]).len(), &grid["columns"]), (5, &json!(["energy", "tech"])));
    let sliced = desk.show("direction --by mcap --by sector");
    let is_cell = |figure: &&Value| figure["metric"] == "accuracy" && figure["group"] != json!({});
    assert_eq!(Vec::from_iter(list(&grid["figures"])), Vec::from_iter(sliced.all().iter().filter(is_cell)));
    assert_eq!(counts(&grid["figures"][9]), (21, 21));

    // Each call is 0.2 or 0.3 off where it is right, and 0.8 or 0.7 where it is wrong.
    close(&desk.json("explore --metric brier --rows system")["figures"][0]["value"], (0.04 + 0.09 + 0.64 + 0.49) / 4.0);
    mentions(&desk.refusal("explore --metric mcb"), &["accuracy", "run_pass_rate"]);
}

#[test]
fn systems_stand_side_by_side_and_are_never_pooled() {
    let desk = Desk::with("system,question,desk,probability,outcome\nv1,a,fx,0.9,1\nv2,a,fx,0.1,1\nv2,b,rates,0.9,1\n");
    let grid = desk.json("explore --rows desk --columns system");
    let cells = Vec::from_iter(list(&grid["figures"]).iter().map(|cell| (text(&cell["system"]), counts(cell))));
    assert_eq!(cells, [("v1", (1, 1)), ("v2", (0, 1)), ("v2", (1, 1))]);
    assert!(list(&desk.json("explore --rows desk")["figures"]).iter().all(|cell| cell["system"] == "v2"));
}

#[test]
fn systems_that_are_shown_together_share_one_familys_allowance() {
    let call = |system: usize, n: usize| format!("v{system},q{n},{},{},{}", day(n), ["down", "up"][n / 2 % 2], n % 2);
    let calls = (0..10).flat_map(|system| (0..400).map(move |n| call(system, n)));
    let desk = Desk::with(&table("system,question,due_at,direction,outcome", calls));
    let smallest_edge = |flags: &str| {
        desk.json(&format!("explore --rows system {flags}"))["figures"][0]["claim"]["power"]["smallest_edge"]
            .as_f64()
            .unwrap()
    };
    // A test at a tenth of 5% needs a z of 2.81 in place of 1.96, or 3.65 for 2.80 with 80% power.
    assert!((1.25..1.5).contains(&(smallest_edge("") / smallest_edge("--where system=v0"))));
}

#[test]
fn each_dimension_of_a_figure_has_a_column() {
    let desk = Desk::with(&firms());
    desk.text("export figures --view direction --by sector --by mcap --out f.csv");
    let rows = desk.read_csv("f.csv");
    let cell = rows.iter().find(|row| row["sector"] == "tech" && row["mcap"] == "160 or more").unwrap();
    assert_eq!((text(&cell["k"]), text(&cell["n"])), ("21", "21"));
}

#[test]
fn a_parquet_file_has_no_empty_column_unless_all_are_asked_for() {
    let desk = Desk::with(&firms());
    let types = |flags: &str| {
        desk.text(&format!("export forecasts --out f.parquet {flags}"));
        let reader = SerializedFileReader::new(std::fs::File::open(desk.path("f.parquet")).unwrap()).unwrap();
        let columns = reader.metadata().row_group(0).columns().iter();
        let is_empty = |column: &parquet::file::metadata::ColumnChunkMetaData| {
            column.statistics().unwrap().null_count_opt() == Some(200)
        };
        Vec::from_iter(
            columns.map(|column| (column.column_descr().name().to_owned(), column.column_type(), is_empty(column))),
        )
    };
    assert!(types("").iter().all(|(.., is_empty)| !is_empty));
    assert!(types("").contains(&("mcap".to_owned(), Type::DOUBLE, false)));
    assert!(types("--columns all").contains(&("confidence".to_owned(), Type::DOUBLE, true)));
}

#[test]
fn runs_go_out_with_what_was_asked_answered_and_cited() {
    let desk = Desk::new();
    let run = json!({
        "kind": "run", "case": "quote", "answer": "It is 7.", "steps": [{ "kind": "user", "text": "What is it?" }],
        "citations": [{ "document": "Sheet", "quote": "seven" }], "verdicts": [{ "check": "tone", "verdict": "fail" }],
    });
    desk.write("runs.jsonl", run.to_string());
    desk.text("import runs.jsonl");
    let piped = desk.text("export runs --columns request,answer,citations --out -");
    assert_eq!(piped, "request,answer,citations\nWhat is it?,It is 7.,Sheet: “seven”\n");
    assert_eq!(
        desk.text("export verdicts --columns case,check,verdict --out - --format jsonl").trim(),
        r#"{"case":"quote","check":"tone","verdict":"fail"}"#
    );
    mentions(&desk.refusal("export runs --out - --json"), &["standard output"]);
}

#[test]
fn a_saved_export_runs_again_on_new_rows_from_any_folder() {
    let desk = Desk::with(&firms());
    desk.text("export forecasts --where mcap>198 --columns question --out big.csv --save big");
    desk.text("show direction --by sector --save sectors");
    desk.text(&format!("{} --save count", query("SELECT count(*) AS n FROM forecasts")));
    desk.import("question,probability,outcome,mcap\nnew,0.6,1,500\n", "");

    assert!(desk.command("saved big").current_dir(std::env::temp_dir()).status().unwrap().success());
    assert_eq!(desk.read_csv("big.csv").len(), 3);
    assert_eq!(desk.text("saved count"), "n\n201\n");
    mentions(&desk.text("saved sectors --out -"), &["sector=energy"]);
    desk.text("saved count --forget");
    assert_eq!(
        Vec::from_iter(list(&desk.json("saved")["views"]).iter().map(|view| text(&view["name"]))),
        ["big", "sectors"]
    );
    mentions(&desk.refusal("saved bigg"), &["big"]);
}
