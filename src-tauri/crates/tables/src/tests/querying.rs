use backsight_record::BLANK;
use backsight_view::Filter;

use super::*;
use crate::RowId;

fn desk() -> Tables {
    let rows = [
        settled("a", "2024-01-31", json!({ "desk": "Rates", "vix": "27.0", "code": "007" })),
        settled("b", "2024-02-01", json!({ "desk": "fx", "vix": "9", "code": "12" })),
        settled("c", "2024-02-29", json!({ "desk": "Rates", "vix": "100.5" })),
        settled("d", "2024-03-01", json!({})),
    ];
    tables_at(&stored(vec![rows.concat()], None), "2025-01-01T00:00:00Z")
}

fn questions(tables: &Tables, rows: &[RowId]) -> String {
    rows.iter().map(|&row| tables.forecasts.frame.text("question", row).unwrap()).collect()
}

#[test]
fn values_of_one_dimension_are_alternatives_and_dates_include_both_ends() {
    let tables = desk();
    let select = |filter: Filter| questions(&tables, &tables.forecasts.frame.select(&filter).unwrap());
    let on = |value: &str| Filter::default().with("desk", value);
    assert_eq!(select(on("Rates")), "ac");
    assert_eq!(select(on("fx").with("desk", BLANK)), "bd");
    assert_eq!(select(on("Rates").with("month", "2024-02")), "c");
    assert_eq!(
        select(Filter { from: Some("2024-02-01".into()), to: Some("2024-02-29".into()), ..Filter::default() }),
        "bc"
    );
}

#[test]
fn every_row_is_in_one_group() {
    let tables = desk();
    let groups = tables.forecasts.frame.group(&[0, 1, 2, 3], &["quarter", "desk"]).unwrap();
    let mut found = Vec::from_iter(
        groups.iter().map(|(values, rows)| format!("{} {}", values.join("/"), questions(&tables, rows))),
    );
    found.sort();
    assert_eq!(found, ["2024-Q1/(none) d", "2024-Q1/Rates ac", "2024-Q1/fx b"]);
}

#[test]
fn a_files_numbers_sort_as_numbers_and_its_codes_are_text() {
    let tables = desk();
    let frame = &tables.forecasts.frame;
    assert_eq!(["file.vix", "file.code", "file.desk"].map(|column| frame.is_numeric(column)), [true, false, false]);
    let sorted = |descending| questions(&tables, &frame.sort(&[0, 1, 2, 3], "file.vix", descending).unwrap());
    assert_eq!([sorted(false), sorted(true)], ["bacd", "cabd"]);
}

#[test]
fn a_search_needs_every_word_and_takes_none_as_a_pattern() {
    let tables = desk();
    let search = |words| questions(&tables, &tables.forecasts.frame.search(vec![0, 1, 2, 3], words).unwrap());
    assert_eq!([search("RATES"), search("rates 02-29"), search("r.tes")], ["ac", "c", ""]);
}
