//! From a drop to the right chart, for each kind of forecast; and from a leaderboard to a pair, a reference and a PDF.

use super::driver::{Window, id};
use crate::support::*;

async fn import(window: &Window, path: &std::path::Path) {
    window.drop_file(path).await;
    window.click(&id("import-submit"), "").await;
    window.click(&id("import-done"), "").await;
}

pub async fn odds_and_point_forecasts_each_open_on_their_own_chart(window: &Window) {
    window.turn_to(Desk::new()).await;
    import(window, &repository().join("fixtures/cases/tables/decimal-odds.csv")).await;
    window.sees(&format!("{} svg", id("chart-outcomes")), &["H", "D", "A"]).await;
    window.sees(&id("table-outcomes"), &["0.2112"]).await;

    import(window, &repository().join("fixtures/cases/tables/point-forecasts.csv")).await;
    window.sees(&format!("{} svg", id("chart-scatter")), &["What came"]).await;
    window.click(&id("system-card"), "ModelA").await;
    window.sees(&id("figure-mae"), &["0.75", "4 forecasts"]).await;
}

pub async fn niameys_leaderboard_leads_to_a_pair_a_reference_and_a_pdf(window: &Window) {
    let Some(file) = real_data("niamey/precip_Niamey_2016.csv") else { return };
    let desk = window.turn_to(Desk::new()).await;
    import(window, file.as_ref()).await;
    window.go("leaderboard").await;
    window.sees(&id("leader"), &["Logistic", "Among the best", "0.2057"]).await;
    window.sees(&format!("{} svg", id("chart-systems")), &["Logistic", "EMOS", "ENS", "EPC"]).await;

    window.click(&id("save-systems"), "").await;
    window.choose("chart-format", "pdf").await;
    window.through_dialog("save-chart-submit", "Save chart", &desk.path("overlay.pdf")).await;
    window.sees("body", &["Saved the chart"]).await;
    assert!(std::fs::read(desk.path("overlay.pdf")).unwrap().starts_with(b"%PDF"));

    window.click(&id("name-reference"), "").await;
    window.choose("reference-system", "EPC").await;
    window.choose("reference-reason", "It is the climatology").await;
    window.click(&id("reference-submit"), "").await;
    window.sees(&id("leader"), &["EPC", "Reference"]).await;

    window.click("[data-system=ENS] input", "").await;
    window.click(&id("compare-ticked"), "").await;
    window.sees(&id("headline"), &["92 questions", "0.2662 → 0.2320"]).await;
}
