//! What the window sends to a client, and what it says first.

use super::driver::{Window, id};
use crate::support::*;

const TWO_CLIENTS: &str = "question,client,probability,outcome\na1,Acme,0.6,1\nb1,Bravo,0.7,0\n";

fn seen_by_acme(desk: &Desk) -> String {
    desk.text("export record --where client=Acme --out acme.jsonl");
    std::fs::read_to_string(desk.path("acme.jsonl")).unwrap()
}

#[tokio::test]
async fn an_export_from_a_clients_page_is_that_clients_alone() {
    let desk = Desk::with(TWO_CLIENTS);
    let window = Window::open(&desk).await;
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

#[tokio::test]
async fn a_note_stays_in_the_house_and_a_withholding_names_its_clients() {
    let desk = Desk::with(TWO_CLIENTS);
    let window = Window::open(&desk).await;
    window.go("record").await;
    window.click(&id("annotate"), "").await;
    window.sees(&id("annotate-dialog"), &["Send the note to Acme and Bravo"]).await;
    window.choose("annotate-text", "SECRET").await;
    window.click(&id("annotate-submit"), "").await;
    window.sees(&id("batch-note"), &["SECRET"]).await;
    assert!(!seen_by_acme(&desk).contains("SECRET"));

    window.click(&format!("{}[data-action=import] {}", id("batch"), id("retract")), "").await;
    window.click(&id("retract-misfiled"), "").await;
    window.sees(&id("withhold-clients"), &["Acme and Bravo"]).await;
}

#[tokio::test]
async fn undo_keeps_a_misfiled_import_from_the_client() {
    let desk = Desk::with(TWO_CLIENTS);
    desk.write("misfiled.csv", "question,client,probability\nSECRET,Acme,0.6\n");
    let window = Window::open(&desk).await;
    window.sees(&id("nav-data"), &[]).await;
    window.drop_file(&desk.path("misfiled.csv")).await;
    window.sees(&id("import-preview"), &["1 forecast"]).await;
    window.click(&id("import-submit"), "").await;
    window.click(&id("import-undo"), "").await;
    window.sees(&id("toast"), &["only its hashes reach Acme"]).await;
    assert!(!seen_by_acme(&desk).contains("SECRET"));
}
