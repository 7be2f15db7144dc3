//! A product owner's first release, with no policy and no terminal.

use super::driver::key::ENTER;
use super::driver::{Window, id};
use crate::support::*;

fn recommending(choice: &str) -> String {
    format!("{}[data-recommendation={choice}]", id("recommendation"))
}

#[tokio::test]
async fn a_dropped_table_becomes_a_ship_that_lasts() {
    let desk = Desk::new();
    let window = Window::open(&desk).await;
    import_and_ship(&window).await;
    drop(window);

    let window = Window::open(&desk).await;
    window.go("readiness").await;
    window.sees(&recommending("ship"), &["Ship v2"]).await;
    window.sees(&id("policy-in-force"), &["Policy release", "against v1"]).await;
    window.click(&id("decision-open"), "").await;
    window.sees(&format!("{}[data-reproduction=reproduced]", id("reproduced")), &["Reproduced"]).await;
    window.escape().await;

    let half = (1..=50).map(|n| format!("v3,case-{n:03},pass"));
    desk.import(table("system,case,verdict", half), "--set evidence=fixture");
    accept_gaps_and_reorder(&window).await;
}

async fn import_and_ship(window: &Window) {
    window.sees(&id("welcome-import"), &[]).await;
    window.drop_file(&repository().join("fixtures/logs/two-versions.csv")).await;
    window.sees(&id("import-preview"), &["200 runs"]).await;
    window.click(&id("import-submit"), "").await;
    window.click(&id("import-done"), "").await;
    window.sees(&id("headline"), &["85 of 100 runs passed"]).await;
    window.go("compare").await;
    window.sees(&id("headline"), &["80 of 100 → 85 of 100"]).await;

    window.go("readiness").await;
    window.sees(&recommending("hold"), &["Hold v2"]).await;
    window.sees(&id("gate-result"), &["85 of 100", "Unstated"]).await;
    window.sees(&id("bar-shown"), &["at least 76%"]).await;
    window.choose("bar-percent", "0.75").await;
    window.click(&id("questions-submit"), "").await;
    window.sees(&id("questions-problem"), &["75% or 0.75%"]).await;
    window.choose("bar-percent", "75").await;
    window.click(&id("questions-submit"), "").await;
    window.sees(&id("policy-in-force"), &["Policy release", "against v1"]).await;

    window.click(&id("way-out-declare_evidence"), "").await;
    window.click(&id("declare-fixture"), "").await;
    window.choose("declare-reason", "They are our fixed test cases").await;
    window.click(&id("declare-submit"), "").await;
    window.sees(&recommending("ship"), &["Ship v2", "Fixture"]).await;

    window.click(&id("decide"), "").await;
    window.choose("decide-reason", "It clears the bar").await;
    window.click(&id("decide-submit"), "Record the decision to ship").await;
    window.sees(&format!("{}[data-system='v2'][data-choice=ship]", id("decision")), &["It clears the bar"]).await;
}

/// `v3` ran half of the cases that `v2` did.
async fn accept_gaps_and_reorder(window: &Window) {
    window.sees(&recommending("hold"), &["Hold v3"]).await;
    window.click(&id("way-out-accept_gaps"), "").await;
    window.choose("gaps-reason", "Those cases were retired").await;
    window.click(&id("gaps-submit"), "").await;
    window.sees(&format!("{}[data-accepted=true]", id("gap")), &["50", "Those cases were retired"]).await;

    // The focus stays on the arrow, so Enter moves it a second place.
    window.click(&id("order"), "").await;
    window.click(&id("order-earlier"), "Move v3 earlier").await;
    window.press(&[ENTER]).await;
    window.click(&id("order-submit"), "").await;
    window.sees(&format!("{}:first-child", id("version")), &["v3", "placed by a person"]).await;
    window.go("compare").await;
    window.sees(&id("headline"), &["80 of 100 → 85 of 100"]).await;
}
