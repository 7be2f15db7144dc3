use super::driver::{Window, id};
use crate::support::*;

pub async fn an_agent_is_run_and_graded_from_the_window(window: &Window) {
    let example = |file: &str| repository().join("examples/tutorial").join(file).display().to_string();
    window.turn_to(Desk::new()).await;
    window.click(&id("run-suite"), "").await;
    window.choose("run-suite-file", &example("suite.toml")).await;
    for (field, value) in
        [("run-program", "python3"), ("run-arguments", &example("agent.py")), ("run-system", "v1"), ("run-trials", "1")]
    {
        window.choose(field, value).await;
    }
    window.sees(&id("run-dialog"), &["Choose the kind of evidence"]).await;
    window.choose("run-evidence", "fixture").await;
    window.click(&id("run-submit"), "").await;
    window.sees(&id("run-report"), &["Ran 12 of 12 planned runs of v1"]).await;
    window.click(&id("run-show"), "").await;
    window.sees(&id("headline"), &["4 of 12 runs passed"]).await;
    window.sees(&id("cases"), &["changes the unit"]).await;

    window.click(&id("check-runs"), "").await;
    for (field, value) in
        [("check-grader", "no_advice"), ("check-program", "python3"), ("check-arguments", &example("grader.py"))]
    {
        window.choose(field, value).await;
    }
    window.click(&id("check-submit"), "").await;
    window.sees(&id("check-report"), &["3 of 3 controls got their right verdict"]).await;
}

pub async fn a_graders_record_opens_and_a_review_is_blind(window: &Window) {
    window.go("graders").await;
    window.sees(&id("grader-trust"), &["Trusted"]).await;
    window.click(&id("grader"), "v1").await;
    window.sees(&id("grader-trust"), &["Advisory"]).await;
    // 30 both pass, 9 both fail, 7 false passes and 2 false failures: (39/48 − 1360/2304) / (1 − 1360/2304).
    window.sees(&id("agreement"), &["0.54"]).await;
    window.click(&id("disagreement"), "").await;
    window.sees(&id("run-drawer"), &["synthetic reviewer", "explanation-judge"]).await;
    window.escape().await;

    window.click(&id("review-open"), "").await;
    window.sees(&id("review-waiting"), &["12 answers"]).await;
    window.sees(&id("review-item"), &["fall today"]).await;
    let page = window.script("return document.body.innerText", Vec::new()).await.to_string();
    assert!(!["explanation-judge", "atlas-notes", "gives that cause"].iter().any(|word| page.contains(word)), "{page}");
    window.click(&id("review-fail"), "").await;
    window.sees(&id("review-waiting"), &["11 answers"]).await;
}
