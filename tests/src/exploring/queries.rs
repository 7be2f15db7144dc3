use backsight_api::{Backsight, ErrorCode, Filter, Progress, Sql};

use super::*;

/// It has 200^5 rows.
const RUNAWAY: &str = "SELECT sum(a.mcap * b.mcap * c.mcap * d.mcap * e.mcap) FROM forecasts a CROSS JOIN forecasts b \
                       CROSS JOIN forecasts c CROSS JOIN forecasts d CROSS JOIN forecasts e";

/// Each of its 40,000 rows has a large pattern of its own to compile, which takes far over a minute in little memory.
pub const ENDLESS: &str = r"SELECT count(*) FROM forecasts a CROSS JOIN forecasts b WHERE regexp_like(a.question, a.question || b.question || '\w{100}')";

#[test]
fn a_query_has_the_columns_of_a_full_export_with_their_types() {
    let desk = Desk::with(&firms());
    let found = desk.json(&query("SELECT sector, count(*) AS n, avg(mcap) AS size, max(due_at) AS last FROM forecasts WHERE mcap > 100 GROUP BY sector ORDER BY sector"));
    assert_eq!(found["columns"], json!(["sector", "n", "size", "last"]));
    assert_eq!(found["rows"], json!([["energy", 50, 150, day(200)], ["tech", 50, 151, day(201)]]));
    mentions(text(&found["note"]), &["no interval"]);
    assert_eq!(
        desk.text(&format!("{} --out -", query("SELECT * FROM forecasts"))),
        desk.text("export forecasts --status all --out -")
    );
    assert_eq!(desk.json(&format!("{} --where mcap<3", query("SELECT count(*) FROM forecasts")))["rows"], json!([[2]]));
    let tables = desk.json("query")["tables"].clone();
    assert_eq!(item(&item(&tables, "name", "forecasts")["columns"], "name", "mcap")["kind"], "number");
}

#[test]
fn a_void_leaves_outcomes_numbers() {
    let desk = Desk::with("question,probability,outcome\na,0.6,1\nb,0.6,0\nc,0.6,void\n");
    assert_eq!(desk.json(&query("SELECT avg(outcome) FROM forecasts"))["rows"], json!([[0.5]]));
}

#[test]
fn a_query_changes_nothing_and_reads_no_file() {
    let desk = Desk::with(&firms());
    let before = desk.text("checkpoint");
    for sql in [
        "DROP TABLE forecasts",
        "SELECT * FROM read_csv('in.csv')",
        "SELECT * FROM 'in.csv'",
        "SELEC",
        "SELECT nope FROM forecasts",
    ] {
        mentions(&desk.refusal(&query(sql)), &["cannot run"]);
    }
    assert_eq!((desk.text("checkpoint"), rows(&desk, "")), (before, 200));
}

#[test]
fn a_runaway_is_stopped_at_a_stated_limit() {
    let desk = Desk::with(&firms());
    mentions(&desk.refusal(&format!("{} --megabytes 300", query(RUNAWAY))), &["was stopped", "memory"]);
    mentions(&desk.refusal(&format!("{} --seconds 1", query(ENDLESS))), &["at its limit of 1 second"]);
    assert!(desk.refusal(&query(&format!("SELECT 1{}", "+1".repeat(40_000)))).contains("query"));
}

#[test]
fn a_cancelled_query_ends_and_the_next_one_runs() {
    let desk = Desk::with(&firms());
    backsight_api::run_queries_in(binary("backsight"));
    let (store, progress) = (Backsight::at(&desk.store()).unwrap(), Progress::default());
    let ask = |text: String, progress: &Progress| {
        store.query(&Filter::default(), &Sql { text, ..Sql::default() }, false, progress)
    };
    let stopped = std::thread::scope(|scope| {
        let running = scope.spawn(|| ask(ENDLESS.to_owned(), &progress));
        while progress.info().is_none_or(|info| info.stage != "Running the query") {
            std::thread::yield_now();
        }
        progress.cancel();
        running.join().unwrap()
    });
    assert_eq!(stopped.unwrap_err().code, ErrorCode::Cancelled);
    assert_eq!(ask("SELECT * FROM forecasts".to_owned(), &Progress::default()).unwrap().total, 200);
}

#[test]
fn a_clients_query_sees_nothing_of_anothers() {
    let desk = Desk::with("client,question,probability\nAcme,a,0.6\n");
    desk.import("client,question,probability,secret\nBolt,b,0.7,x\n", "");
    desk.text("slice Acme --out acme.backsight");
    for scope in ["--where client=Acme", "--as-client Acme", "--store acme.backsight"] {
        let all = desk.text(&format!("{} {scope} --json", query("SELECT * FROM forecasts")))
            + &desk.text(&format!("query {scope}"));
        assert!(all.contains("Acme") && !all.contains("Bolt") && !all.contains("secret"), "{scope}");
        mentions(&desk.refusal(&format!("{} {scope}", query("SELECT secret FROM forecasts"))), &["cannot run"]);
    }
}
