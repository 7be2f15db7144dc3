//! What was said to a client, by the day it was said, on its timeline and as a page.

use super::*;

const ACME: &str = "--where client=Acme";

fn page(desk: &Desk, flags: &str) -> String {
    desk.text(&format!("report --kind client --out record.html {flags}"));
    String::from_utf8(bytes(desk, "record.html")).unwrap()
}

#[test]
fn an_evenings_statement_is_on_the_day_that_it_was_said() {
    let desk = Desk::new();
    desk.text("zone America/New_York");
    desk.import("client,question,made_at,due_at,probability\nAcme,evening,2025-03-04T02:30:00Z,2025-04-01,0.6\nAcme,undated,,2025-03-03,0.6\n", "");
    let found = |flags: &str| desk.json(&format!("show clients {ACME} {flags}"));
    let on_the_day = found("--from 2025-03-03 --to 2025-03-03");
    assert_eq!((&on_the_day["total"], &on_the_day["undated"]), (&json!(1), &json!(1)));
    assert_eq!(on_the_day["timeline"][0]["at"], "2025-03-03 21:30 EST");
    let totals = ["--from 2025-03-04", "--search 2025-03-04", "--search 2025-03-03␣21:30"]
        .map(|flags| found(flags)["total"].clone());
    assert_eq!(totals, [0, 0, 1]);
    assert_eq!(
        desk.text(&format!("export timeline {ACME} --from 2025-03-03 --columns id,said --out -")),
        "id,said\nevening,60% likely\n"
    );
    mentions(
        &page(&desk, &format!("{ACME} --to 2025-03-03")),
        &["2025-03-03 21:30 EST", "1 statement with no time recorded"],
    );
}

#[test]
fn a_search_finds_words_across_an_answer_its_citations_and_its_date() {
    let desk = Desk::new();
    let quote = format!("{} halted", "word ".repeat(80));
    let run = json!({ "kind": "run", "client": "Acme", "case": "c", "at": "2026-01-05", "answer": "Sell it", "citations": [{ "document": "Wire", "quote": quote }] });
    add(&desk, "run.jsonl", &run.to_string(), "");
    let total = |words: &str| desk.json(&format!("show clients {ACME} --search {words}"))["total"].clone();
    assert_eq!(["sell␣halted␣2026-01-05", "sell␣resumed"].map(total), [1, 0]);
}

#[test]
fn the_page_has_breaches_first_and_every_statement_in_full() {
    let desk = Desk::new();
    desk.text("examples .");
    desk.text("import trade/runs.jsonl");
    desk.text("check trade/suite.toml --profile trade/broker.toml");
    let page = page(&desk, "--where client=Northgate␣Brokerage");
    let slice = desk.json("slice Northgate␣Brokerage --out n.backsight");
    mentions(
        &page,
        &[
            "3 of the 24 statements checked",
            "approved_sources: fail",
            text(&slice["checkpoint"]),
            text(&slice["fingerprint"]),
        ],
    );
    assert!(page.find("Breaches of its profile") < page.find("<h2>Figures") && !page.contains("<script"));
    assert_eq!(page.matches("<article").count(), 24);
    for run in list(&desk.json("show trace --limit 100 --where client=Northgate␣Brokerage")["runs"]) {
        let answer = run["transcript"]["answer"].as_str().unwrap_or_default();
        mentions(&page, &[&answer.replace('&', "&amp;").replace('"', "&quot;")]);
    }
}

#[test]
fn the_page_gives_corrections_keeps_text_as_text_and_has_nothing_of_others() {
    let desk = Desk::new();
    add(&desk, "in.csv", &format!("client,question,probability\nAcme,<img src=x>,0.6\nBolt,{MARKER},0.5\n"), "");
    add(&desk, "in.csv", "client,question,probability\nAcme,<img src=x>,0.9\n", &format!("--correct {MARKER}"));
    let page = page(&desk, ACME);
    mentions(&page, &["&lt;img src=x&gt;", "Forecast corrected", "0.6 → 0.9"]);
    assert!(!page.contains("<img") && !page.contains(MARKER) && !page.contains("Bolt"));
    mentions(&desk.refusal("report --kind client --out r.html"), &["one client"]);
    mentions(
        &desk.refusal(&format!("report --kind client --out r.html {ACME} --where system=v1")),
        &["no other filter"],
    );
}

#[test]
fn a_long_record_is_split_by_period_and_loses_no_statement() {
    let desk = Desk::with(&table(
        "client,question,made_at,probability",
        (0..2500).map(|n| format!("Acme,q{n},{},0.6", day(n / 5))),
    ));
    desk.write("record-2021.html", "Somebody's own page");
    mentions(
        &desk.refusal(&format!("report --kind client --out record.html {ACME}")),
        &["record-2021.html", "left as it is"],
    );
    assert!(!desk.path("record-2020.html").exists());
    std::fs::remove_file(desk.path("record-2021.html")).unwrap();
    page(&desk, ACME);
    mentions(&page(&desk, ACME), &["href=\"record-2020.html\"", "1,830 statements", "670 statements"]);
    let statements = |name: &str| String::from_utf8(bytes(&desk, name)).unwrap().matches("<article").count();
    assert_eq!(["record.html", "record-2020.html", "record-2021.html"].map(statements), [0, 366 * 5, 670]);
}

#[test]
fn a_store_is_never_written_under_a_documents_name() {
    let desk = Desk::with("client,question,probability\nAcme,a,0.6\n");
    for command in ["slice Acme --out x.html --json", "backup --out x.PDF", "copy --to x.csv"] {
        mentions(&desk.refusal(command), &["only Backsight opens", ".backsight"]);
    }
    assert!(["x.html", "x.PDF", "x.csv"].iter().all(|name| !desk.path(name).exists()));
}

#[test]
fn the_list_the_page_and_the_slice_give_one_count() {
    let desk = Desk::new();
    forecast(&desk, "Acme", &["a", "b", "c"]);
    add(&desk, "in.csv", "question,probability\nall,0.6\n", "--set audience=shared");
    add(&desk, "in.csv", "client,question,probability\nAcme,a,0.7\n", "--correct slip");
    let (plan, page) = (desk.json("slice Acme --dry-run"), desk.json(&format!("show clients {ACME}")));
    assert_eq!((&desk.json("show clients")["clients"][0]["forecasts"], &page["total"]), (&json!(4), &json!(4)));
    assert_eq!(plan["headline"], page["headline"]);
    mentions(text(&page["headline"]), &["holds 4 forecasts", "Shared with every client: 1 forecast"]);
    assert_eq!(
        (&list(&plan["own"])[..2], &plan["shared"][0]),
        (&[json!("3 forecasts"), json!("1 later revision")][..], &json!("1 forecast"))
    );
    mentions(&desk.text("show record"), &["Clients", "Acme"]);
}

#[test]
fn a_later_slice_says_withheld_only_of_what_the_earlier_one_held() {
    let desk = Desk::new();
    forecast(&desk, "Acme", &["a"]);
    issue(&desk, "earlier.backsight");
    let misfiled = forecast(&desk, "Acme", &["b"]);
    desk.text(&format!("retract {misfiled} --wrong-client --reason misfiled"));
    issue(&desk, SLICE);
    let found = desk.json(&format!("{IN_SLICE} verify --extends earlier.backsight"));
    assert_eq!(found["answer"], "matches");
    assert!(!text(&found["summary"]).contains("withheld"), "{found}");
}
