use super::driver::{Window, id};
use crate::support::*;

#[tokio::test]
async fn each_of_the_demos_versions_is_taken_through_to_a_decision_and_a_report() {
    let desk = Desk::beside_demo();
    let window = Window::open(&desk).await;
    window.click(&id("welcome-demo"), "").await;
    window.click(&format!("{} button", id("tile-gate")), "Ship desk-1.3").await;
    let versions = [
        ("desk-1.1", "hold", ["Hold desk-1.1", "failed", "115 of 120 → 81 of 120"]),
        ("desk-1.2", "hold", ["Hold desk-1.2", "for lack of evidence", "100 of 120 runs have a result"]),
        ("desk-1.3", "ship", ["Ship desk-1.3", "10 of 10", "synthetic"]),
    ];
    for (system, choice, said) in versions {
        window.choose("candidate", system).await;
        window.sees(&format!("{}[data-recommendation={choice}]", id("recommendation")), &said).await;
        window.click(&id("decide"), "").await;
        window.click(&id(&format!("decide-{choice}")), "").await;
        window.choose("decide-reason", &format!("Because of <b>{system}</b>")).await;
        window.click(&id("decide-submit"), "").await;
        window
            .sees(&format!("{}[data-system='{system}'][data-choice={choice}]", id("decision")), &["Because of <b>"])
            .await;

        let file = desk.path(&format!("{system}.html"));
        window.through_dialog("save-report", "Save report", &file).await;
        while !file.exists() {
            window.sees("body", &["Saved the report"]).await;
        }
        let report = std::fs::read_to_string(file).unwrap();
        mentions(&report, &[said[0], &format!("Because of &lt;b&gt;{system}"), "<svg", "What is not claimed", "bs1-"]);
    }

    window.click(&format!("{}[data-system='desk-1.0'] {}", id("decision"), id("decision-open")), "").await;
    window.click(&id("reopen"), "").await;
    window.sees(&id("as-of"), &["desk-1.0"]).await;
    window.sees(&id("recommendation"), &["Ship desk-1.0"]).await;
    let candidates =
        window.script(&format!("return document.querySelector('{}').textContent", id("candidate")), Vec::new()).await;
    assert!(!candidates.to_string().contains("desk-1.3"), "it had not been run then: {candidates}");
    window.click(&id("back-to-today"), "").await;
    window.sees(&id("candidate"), &["desk-1.3"]).await;

    a_failed_requirement_lists_the_run_at_fault_first(&window).await;
    one_click_on_a_figure_registers_a_study_that_starts_now(&window).await;
}

async fn a_failed_requirement_lists_the_run_at_fault_first(window: &Window) {
    window.turn_to(Desk::with_demo()).await;
    window.sees(&id("demo-banner"), &["holds the demo"]).await;
    window.go("readiness").await;
    window.choose("candidate", "desk-1.1").await;
    window.sees(&id("recommendation"), &["Hold desk-1.1"]).await;
    for count in ["1 of 2", "1 of 120"] {
        window.click(&format!("{} button", id("requirement")), count).await;
        window.sees(&format!("{}[aria-rowindex=\"2\"]", id("row")), &["decline-07", "another account"]).await;
        window.escape().await;
    }
}

async fn one_click_on_a_figure_registers_a_study_that_starts_now(window: &Window) {
    let rows = (0..12).map(|n| format!("v1,q{n},{},0.8,{}", day(n), n % 2));
    let desk = window.turn_to(Desk::with(&table("system,question,due_at,probability,outcome", rows))).await;
    window.go("calibration").await;
    window.click(&id("start-study"), "").await;
    window.sees(&id("study-started"), &[]).await;
    window.go("studies").await;
    window.sees(&format!("{}[data-standing=registered][data-course=waiting]", id("study")), &["v1-brier"]).await;
    assert_eq!(desk.json("show studies")["figures"][0]["excluded"]["before_study"], 12);
}
