//! Whole jobs in the real window. A launch serves several, each on a store of its own.

mod accessible;
mod clients;
mod desktop;
pub mod driver;
mod evaluating;
mod exploring;
mod first_decision;
mod importing;
mod navigating;
mod overview;
mod releasing;
mod research;
mod runs;
mod sharing;
mod team;

use std::path::Path;

use self::driver::{Window, id};
use crate::support::*;

/// The published figures of the earnings agent, from a file dialog to an exported table.
#[tokio::test]
async fn the_main_job_on_real_data() {
    let Some((season, routing)) = real_data("earnings/season.csv").zip(real_data("airline/routing.csv")) else {
        return;
    };
    let desk = Desk::new();
    let window = Window::open(&desk).await;
    window.through_dialog("welcome-import", "Import files", Path::new(&season)).await;
    for other in ["agent.assessment_score", "baseline.assessment_score"] {
        window.click(".column-chip", other).await;
    }
    window.click(&id("answer-levels"), "").await;
    window.choose("set-evidence", "replay").await;
    window.sees(&id("import-preview"), &["607 forecasts", "606 outcomes"]).await;
    window.click(&id("import-submit"), "").await;
    window.click(&id("import-done"), "").await;

    window.go("calibration").await;
    window.sees(&id("figure-auc"), &["0.526", "567 forecasts", "Replay"]).await;
    window.go("direction").await;
    window.sees(&id("headline"), &["118 of 214", "not established"]).await;
    window.sees(&id("figure-accuracy"), &["55.1%", "48–62%", "Replay", "Untimed", "109 of 214", "40 missing"]).await;
    window.sees(&id("figure-coverage"), &["214 of 607"]).await;
    for (selector, text, rows) in [("mark", "All calls", "214 rows"), ("count", "353 abstained", "353 rows")] {
        window.click(&id(selector), text).await;
        window.sees(&format!("{} {}", id("rows-drawer"), id("rows-total")), &[rows]).await;
        window.escape().await;
    }

    window.go("forecasts").await;
    window.sees(&id("rows-total"), &["607 rows"]).await;
    window.choose("rows-search", "DPZ").await;
    window.sees(&id("rows-total"), &["1 row"]).await;
    window.click(&id("row"), "DPZ").await;
    window.sees(&id("history"), &["Outcome recorded", "-0.047604"]).await;
    window.escape().await;

    window.click(&id("export"), "").await;
    window.sees(&id("export-search"), &["DPZ", "does not apply"]).await;
    window.sees(&id("export-summary"), &["567 settled forecasts", "40 missing"]).await;
    window.through_dialog("export-submit", "Export forecasts", &desk.path("settled.csv")).await;
    window.sees(&id("toast"), &["567 settled forecasts"]).await;
    let exported = desk.read_csv("settled.csv");
    let with = |column: &str, value: &str| exported.iter().filter(|row| row[column] == value).count();
    assert_eq!(
        (exported.len(), with("verdict", "right"), with("verdict", "wrong"), with("status", "abstained")),
        (567, 118, 96, 353)
    );

    // What the command line adds shows up by itself.
    window.go("runs").await;
    window.sees(&id("empty"), &["needs trials"]).await;
    desk.import_real(&routing, "--as runs --map case=task");
    window.click(&id("page-routing"), "").await;
    window.sees(&id("figure-plan_inclusion"), &["296 of 396"]).await;
    window.sees(&id("figure-top1"), &["100 of 396", "104 of 396"]).await;
    window.click(&id("mark"), "update_reservation_passengers, 0").await;
    window.sees(&format!("{} {}", id("rows-drawer"), id("rows-total")), &["3 rows"]).await;
    window.escape().await;

    window.go("record").await;
    window.click(&id("verify"), "").await;
    window.sees(&id("verification"), &["No damage or edit"]).await;

    runs::a_published_summary_is_marked_as_reported_and_can_be_invalidated(&window).await;
    research::niameys_leaderboard_leads_to_a_pair_a_reference_and_a_pdf(&window).await;
}

/// The last of these writes to the store.
#[tokio::test]
async fn a_tour_of_the_demo() {
    let desk = Desk::beside_demo();
    let window = Window::open(&desk).await;
    window.click(&id("welcome-demo"), "").await;
    window.sees(&id("alert"), &["wire-fast"]).await;
    overview::each_views_first_chart_is_whole_in_the_smallest_window(&window).await;
    exploring::every_example_query_runs_on_the_demo(&window).await;
    runs::the_demo_harness_from_its_cases_to_a_trace_and_a_comparison(&window).await;
    evaluating::a_graders_record_opens_and_a_review_is_blind(&window).await;
}

#[tokio::test]
async fn a_desks_daily_work() {
    let window = Window::blank().await;
    a_desk_settles_splits_and_compares_without_a_terminal(&window).await;
    overview::a_file_added_to_a_kept_folder_raises_the_alarm_and_holds_the_gate(&window).await;
    evaluating::an_agent_is_run_and_graded_from_the_window(&window).await;
}

async fn a_desk_settles_splits_and_compares_without_a_terminal(window: &Window) {
    // The price rises on two days of three. One system always calls up, and the other is always right.
    let closes = (0..31).map(|n| format!("{},{}", day(n), 100 + n / 3 + n % 3));
    let calls = (0..30).flat_map(|n| {
        [("bull", true), ("seer", n % 3 < 2)]
            .map(|(system, up)| format!("{system},X,{},{}", day(n), if up { "up" } else { "down" }))
    });
    let desk = Desk::with(&table("system,subject,made_at,direction", calls));
    desk.import(
        "question,text,why,due_at\nq,It merges,A rumour,2020-03-01\n",
        "--map claim=text --map note=why --set dataset=claims",
    );
    desk.write("prices.csv", table("Date,Close", closes));
    let desk = window.turn_to(desk).await;

    window.through_dialog("import", "Import files", &desk.path("prices.csv")).await;
    window.choose("set-subject", "X").await;
    window.sees(&id("import-preview"), &["31 prices"]).await;
    window.click(&id("import-submit"), "").await;
    window.sees(&id("import-dialog"), &["Settled 30 new calls"]).await;
    window.click(&id("import-done"), "").await;

    window.go("market").await;
    window.choose("regime-kind", "threshold").await;
    window.choose("regime-series", "X").await;
    window.choose("regime-levels", "105").await;
    window.click(&id("regime-submit"), "").await;
    window.sees(&id("rule"), &["the last close of X, cut at 105"]).await;

    window.go("compare").await;
    window.sees(&id("headline"), &["20 of 30 → 30 of 30", "better"]).await;
    window.click(&id("versus-swap"), "").await;
    window.sees(&id("headline"), &["30 of 30 → 20 of 30", "worse"]).await;
    window.choose("by", "x").await;
    window.sees(&id("chart-intervals"), &["cut at 105", "below 105"]).await;
    window.go("market").await;
    window.click(&id("rule-retract"), "").await;
    window.choose("retract-reason", "The wrong level").await;
    window.click(&id("retract-submit"), "").await;
    window.until("return document.querySelector('[data-testid=rule]') ? null : true", vec![]).await;

    window.go("queue").await;
    window.sees(&id("queue-item"), &["It merges", "A rumour", "verdue"]).await;
    window.click(&id("queue-settle"), "").await;
    window.click(&id("resolve-no"), "").await;
    window.choose("resolve-source", "The filing").await;
    window.click(&id("resolve-submit"), "").await;
    window.sees(&id("queue-settled"), &["A rumour", "Did not happen", "The filing"]).await;

    // A revised price from the command line is settled by the open window.
    desk.import(format!("date,price\n{},90\n", day(30)), "--set subject=X --correct misprint");
    window.go("record").await;
    window.sees("main", &["Corrected 1 call, since the prices changed"]).await;
}
