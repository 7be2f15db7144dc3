//! What the window sends to a client, and what it says first.

use super::driver::{Window, id};
use super::exploring::import_first;
use crate::support::*;

const TWO_CLIENTS: &str = "question,client,probability,outcome\na1,Acme,0.6,1\nb1,Bravo,0.7,0\n";

fn seen_by_acme(desk: &Desk) -> String {
    desk.text("export record --where client=Acme --out acme.jsonl");
    std::fs::read_to_string(desk.path("acme.jsonl")).unwrap()
}

#[tokio::test]
async fn nothing_reaches_a_client_that_was_not_meant_for_it() {
    let desk = Desk::with(TWO_CLIENTS);
    let window = Window::open(&desk).await;
    a_note_stays_in_the_house_and_a_withholding_names_its_clients(&desk, &window).await;
    undo_keeps_a_misfiled_import_from_the_client(&desk, &window).await;
    an_export_from_a_clients_page_is_that_clients_alone(&desk, &window).await;
    compliance_finds_a_days_statements_and_saves_them_as_a_table_and_a_page(&window).await;
}

async fn an_export_from_a_clients_page_is_that_clients_alone(desk: &Desk, window: &Window) {
    window.go("clients").await;
    window.click(&id("client"), "Acme").await;
    window.sees(&id("client-page"), &["Acme"]).await;
    window.click(&id("export"), "").await;
    window.sees(&id("export-filter"), &["client is Acme"]).await;
    window.sees(&id("export-summary"), &["1 settled forecast"]).await;
    window.through_dialog("export-submit", "Export forecasts", &desk.path("own.csv")).await;
    window.sees(&id("toast"), &["own.csv"]).await;
    assert!(!std::fs::read_to_string(desk.path("own.csv")).unwrap().contains("Bravo"));
}

async fn a_note_stays_in_the_house_and_a_withholding_names_its_clients(desk: &Desk, window: &Window) {
    window.go("record").await;
    window.click(&id("annotate"), "").await;
    window.sees(&id("annotate-dialog"), &["Send the note to Acme and Bravo"]).await;
    window.choose("annotate-text", "SECRET").await;
    window.click(&id("annotate-submit"), "").await;
    window.sees(&id("batch-note"), &["SECRET"]).await;
    assert!(!seen_by_acme(desk).contains("SECRET"));

    window.click(&format!("{}[data-action=import] {}", id("batch"), id("retract")), "").await;
    window.click(&id("retract-misfiled"), "").await;
    window.sees(&id("withhold-clients"), &["Acme and Bravo"]).await;
    window.escape().await;
}

async fn undo_keeps_a_misfiled_import_from_the_client(desk: &Desk, window: &Window) {
    desk.write("misfiled.csv", "question,client,probability\nSECRET,Acme,0.6\n");
    window.drop_file(&desk.path("misfiled.csv")).await;
    window.sees(&id("import-preview"), &["1 forecast"]).await;
    window.click(&id("import-submit"), "").await;
    window.click(&id("import-undo"), "").await;
    window.sees(&id("toast"), &["only its hashes reach Acme"]).await;
    assert!(!seen_by_acme(desk).contains("SECRET"));
}

async fn compliance_finds_a_days_statements_and_saves_them_as_a_table_and_a_page(window: &Window) {
    let desk = window.turn_to(Desk::new()).await;
    let file = "client,question,made_at,probability,outcome\nAcme,merger,2025-03-03,0.6,1\nAcme,later,2025-03-09,0.6,1\nBravo,SECRET,2025-03-03,0.7,0\n";
    import_first(&desk, window, file).await;
    window.go("record").await;
    window.sees(&id("batch-clients"), &["Acme, Bravo"]).await;
    window.go("clients").await;
    window.click(&id("client"), "Acme").await;
    window.click(&id("filter-dates"), "").await;
    window.choose("dates-to", "2025-03-03").await;
    window.click(&id("dates-apply"), "").await;
    window.sees(&id("timeline-total"), &["1 line"]).await;

    window.click(&id("timeline-export"), "").await;
    window.through_dialog("export-submit", "Export timeline", &desk.path("said.csv")).await;
    window.sees(&id("toast"), &["1 statement", "said.csv"]).await;
    assert_eq!(Vec::from_iter(desk.read_csv("said.csv").iter().map(|row| text(&row["id"]))), ["merger"]);
    window.through_dialog("save-client-record", "record", &desk.path("acme.html")).await;
    window.sees(&id("toast"), &["acme.html"]).await;
    let page = std::fs::read_to_string(desk.path("acme.html")).unwrap();
    mentions(&page, &["merger", "60% likely", "1 statement made outside this period"]);
    assert!(!page.contains("SECRET") && !page.contains("later"));
}
