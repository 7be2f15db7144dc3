use super::driver::{Window, id};
use crate::support::*;

pub async fn the_demo_harness_from_its_cases_to_a_trace_and_a_comparison(window: &Window) {
    window.go("runs").await;
    window.click(&id("system-card"), "harness-v2").await;
    window.sees(&id("headline"), &["19 of 30"]).await;
    window.sees(&id("coverage"), &["Untested", "Cancels a draft"]).await;
    window.click(&id("trial-mark"), "Serious failure").await;
    window.sees(&id("run-drawer"), &["Serious failure", "entitlement", "check_access"]).await;
    window.escape().await;

    window.go("compare").await;
    window.sees(&id("headline"), &["→"]).await;
    window.choose("versus-baseline", "harness-v1").await;
    window.sees(&id("headline"), &["27 of 30 → 19 of 30", "worse"]).await;
    window.click(&id("case-open"), "").await;
    window.sees(&id("run-pair"), &["sell 300 CEDR", "sell 500 CEDR"]).await;
    window.escape().await;

    window.go("routing").await;
    window.sees(&id("table-falls"), &["options_chain", "Fell from"]).await;
}

pub async fn a_published_summary_is_marked_as_reported_and_can_be_invalidated(window: &Window) {
    let Some(summary) = real_data("oil-agent/otm_oos_replay_v1_datastarved.json") else { return };
    window.turn_to(Desk::new()).await;
    window.through_dialog("welcome-import", "Import files", summary.as_ref()).await;
    window.sees(&id("import-format"), &["Published summary"]).await;
    window.sees(&id("import-preview"), &["reported figures"]).await;
    window.click(&id("import-submit"), "").await;
    window.click(&id("import-done"), "").await;

    window.go("direction").await;
    window.sees(&id("headline"), &["16 of 28", "not recomputed"]).await;
    window.go("record").await;
    window.click(&id("invalidate"), "").await;
    window.choose("annotate-text", "It ran on empty data").await;
    window.click(&id("annotate-submit"), "").await;
    window.sees(&id("batch-note"), &["It ran on empty data"]).await;
    window.go("direction").await;
    window.sees(&id("headline"), &["Invalidated", "It ran on empty data"]).await;
}
