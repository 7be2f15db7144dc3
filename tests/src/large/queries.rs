//! A query on a large store reads only its own columns from the cache.

use serde_json::json;

use super::*;
use crate::exploring::query;

#[test]
fn a_query_gives_the_same_from_the_cache_as_from_the_record() {
    let own = |row: usize| format!("{},{}.5,{}", line(row), row % 7, ["", "x", "7"][row % 3]);
    let desk = Desk::with(&table(&format!("{HEADER},vix,desk"), (0..ROWS).map(own)));
    let calls = query("SELECT count(*) FROM forecasts WHERE (probability > 0.5) = (outcome = 1) AND regime = 'wild'");
    let is_right = |&row: &usize| regime(row) == "wild" && (probability(row) > 0.5) == happened(row);
    for _ in ["built", "cached"] {
        assert_eq!(desk.json(&calls)["rows"], json!([[(0..SETTLED).filter(is_right).count()]]));
    }
    for sql in [
        "SELECT count(*) FROM forecasts",
        "SELECT * FROM forecasts ORDER BY question DESC LIMIT 5",
        "SELECT desk, status, sum(vix * 2), max(due_at), max(cluster) FROM forecasts GROUP BY 1, 2 ORDER BY 1, 2",
    ] {
        assert_eq!(desk.json(&query(sql)), uncached(&desk, &query(sql)), "{sql}");
    }

    desk.import("client,question,probability\nAcme,new,0.6\n", "");
    let count =
        |flags: &str| desk.json(&format!("{} {flags}", query("SELECT count(*) FROM forecasts")))["rows"].clone();
    assert_eq!([count(""), count("--where client=Acme")], [json!([[ROWS + 1]]), json!([[1]])]);
    assert_eq!(count("--where vix>6"), json!([[ROWS / 7]]));
}

#[test]
fn a_status_that_depends_on_other_questions_is_not_read_from_the_cache() {
    let desk = large();
    // With no due time, the yes has had time to settle and the open question has not.
    let asked =
        "question,made_at,probability,outcome\nno,2020-01-01,0.2,0\nyes,2020-02-01,0.9,1\nopen,2020-03-01,0.2,\n";
    desk.import(asked, "--set dataset=events");
    for _ in ["built", "cached"] {
        let found = desk.json(&query("SELECT status FROM forecasts WHERE question = 'yes'"));
        assert_eq!(found["rows"], json!([["settled_early"]]));
    }
}
