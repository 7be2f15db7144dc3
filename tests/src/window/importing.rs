//! From a dropped file to its chart. Every click and every value set after the drop is a choice, and five are allowed.

use super::driver::{Window, id};
use crate::support::*;

#[tokio::test]
async fn public_files_go_from_a_drop_to_their_charts() {
    let window = Window::blank().await;
    nfl_goes_from_a_drop_to_its_calibration_in_two_choices(&window).await;
    niamey_goes_from_a_drop_to_four_calibrations_in_three_choices(&window).await;
    earnings_go_from_a_drop_to_their_direction_in_five_choices(&window).await;
    a_hubs_file_is_named_and_takes_an_evidence_class(&window).await;
    the_crowd_reaches_its_calibration_with_one_answer(&window).await;
}

#[tokio::test]
async fn awkward_files_go_from_a_drop_to_their_charts() {
    let window = Window::blank().await;
    each_of_three_chances_is_scored_against_its_own_outcome(&window).await;
    a_predicted_return_is_no_outcome_and_a_dropped_store_is_opened(&window).await;
    a_word_is_given_a_meaning_when_asked_or_unasked(&window).await;
    a_doubt_is_asked_a_bad_cell_is_marked_and_the_mapping_is_remembered(&window).await;
    super::research::odds_and_point_forecasts_each_open_on_their_own_chart(&window).await;
}

/// Two choices.
async fn import(window: &Window) {
    window.click(&id("import-submit"), "").await;
    window.click(&id("import-done"), "").await;
}

async fn nfl_goes_from_a_drop_to_its_calibration_in_two_choices(window: &Window) {
    let Some(games) = real_data("nfl/nfl_games.csv") else { return };
    window.turn_to(Desk::new()).await;
    window.drop_file(games.as_ref()).await;
    window.sees(&id("import-counts"), &["16,494 scored", "316 tie"]).await;
    window.sees(&id("import-rows"), &["elo_prob1", "82.5%"]).await;
    import(window).await;
    window.sees(&id("figure-brier"), &["0.2117", "16,494 forecasts", "316 tie"]).await;
}

async fn niamey_goes_from_a_drop_to_four_calibrations_in_three_choices(window: &Window) {
    let Some(rain) = real_data("niamey/precip_Niamey_2016.csv") else { return };
    window.turn_to(Desk::new()).await;
    window.drop_file(rain.as_ref()).await;
    window.sees(&id("import-preview"), &["368 forecasts", "92 outcomes"]).await;
    import(window).await;
    for card in [["ENS", "0.2662"], ["EPC", "0.2343"], ["EMOS", "0.2320"], ["Logistic", "0.2057"]] {
        window.sees(&id("system-card"), &card).await;
    }
    window.click(&id("system-card"), "Logistic").await;
    window.sees(&id("figure-brier"), &["0.2057", "92 forecasts"]).await;
}

async fn earnings_go_from_a_drop_to_their_direction_in_five_choices(window: &Window) {
    let Some(season) = real_data("earnings/season.csv") else { return };
    window.turn_to(Desk::new()).await;
    window.drop_file(season.as_ref()).await;
    window.sees(&id("question-levels"), &[]).await;
    window.sees(&format!("{}:disabled", id("import-submit")), &[]).await;
    window.click(&id("answer-levels"), "").await;
    window.sees(&id("import-counts"), &["567 scored", "40 missing"]).await;
    window.choose("set-evidence", "replay").await;
    import(window).await;
    window.click(&id("system-card"), "agent.evidence_adjusted_score").await;
    window.sees(&id("figure-accuracy"), &["118 of 214", "Replay", "353 abstained", "40 missing"]).await;
}

async fn a_hubs_file_is_named_and_takes_an_evidence_class(window: &Window) {
    let Some(model) = real_data("flu/model-output/2022-12-17-PSI-DICE.csv") else { return };
    window.turn_to(Desk::new()).await;
    window.drop_file(model.as_ref()).await;
    window.sees(&id("import-format"), &["Hubverse"]).await;
    window.choose("set-evidence", "paper").await;
    import(window).await;
    window.sees(&id("figure-wis"), &["212 pending", "Paper"]).await;
}

async fn each_of_three_chances_is_scored_against_its_own_outcome(window: &Window) {
    window.turn_to(Desk::new()).await;
    window.drop_file(&repository().join("fixtures/cases/tables/three-way.csv")).await;
    window.sees(&id("import-sentence"), &["prob2", "prob2_outcome"]).await;
    import(window).await;
    window.sees(&format!("{} svg", id("chart-outcomes")), &["tie"]).await;
    window.sees(&id("table-outcomes"), &["0.1473"]).await;
}

async fn a_predicted_return_is_no_outcome_and_a_dropped_store_is_opened(window: &Window) {
    window.turn_to(Desk::new()).await;
    window.drop_file(&repository().join("fixtures/cases/tables/predicted-return.csv")).await;
    window.sees(&id("import-counts"), &["30 pending"]).await;
    import(window).await;
    window.sees(&id("figure-brier"), &["0 forecasts", "30 pending"]).await;

    let other = window.keep(Desk::with("question,probability,outcome\na,0.2,1\nb,0.7,0\n"));
    window.drop_file(&other.store()).await;
    window.sees(&id("overview"), &[]).await;
    window.go("calibration").await;
    window.sees(&id("figure-brier"), &["2 forecasts"]).await;
}

async fn the_crowd_reaches_its_calibration_with_one_answer(window: &Window) {
    let Some(crowd) = real_data("markets/crowd.csv") else { return };
    window.turn_to(Desk::new()).await;
    window.drop_file(crowd.as_ref()).await;
    window.sees(&id("question-repeated"), &["1,958", "1,097"]).await;
    window.sees(&format!("{}:disabled", id("import-submit")), &[]).await;
    window.click(&id("answer-cluster-id"), "").await;
    import(window).await;
    window.sees(&id("figure-brier"), &["0.0916", "1,958 forecasts"]).await;
}

async fn a_word_is_given_a_meaning_when_asked_or_unasked(window: &Window) {
    let desk = Desk::new();
    desk.write("calls.csv", "question,direction,outcome\na,moon,1\nb,hold,0\nc,up,0\nd,down,0\n");
    let desk = window.turn_to(desk).await;
    window.drop_file(&desk.path("calls.csv")).await;
    window.click(&id("answer-moon-down"), "").await;
    window.click(&id("answer-moon-up"), "").await;
    window.sees(&id("import-preview"), &["4 forecasts"]).await;
    window.click(&id("import-meanings"), "").await;
    window.choose("meaning-role", "direction").await;
    window.choose("meaning-word", "hold").await;
    window.choose("meaning-meaning", "down").await;
    window.click(&id("meaning-add"), "").await;
    import(window).await;
    window.sees(&id("figure-accuracy"), &["3 of 4"]).await;
}

async fn a_doubt_is_asked_a_bad_cell_is_marked_and_the_mapping_is_remembered(window: &Window) {
    let desk = Desk::new();
    let header = "question,probability,outcome,made_at";
    desk.write("first.csv", format!("{header}\na,0.2,1,01/02/2020\nb,0.7,0,03/04/2020\nc,-0.01,0,03/04/2020\n"));
    desk.write("second.csv", format!("{header}\nd,0.4,1,05/06/2020\n"));
    let desk = window.turn_to(desk).await;
    window.drop_file(&desk.path("first.csv")).await;
    window.click(&id("answer-date_order-dmy"), "").await;
    window.choose("set-system", "mine").await;
    window.sees(&id("import-rows"), &["2020-02-01"]).await;
    window.sees(&id("import-bad-cell"), &["-0.01", "a probability"]).await;
    window.sees(&format!("{}:disabled", id("import-submit")), &[]).await;
    window.click(&id("import-skip-bad"), "").await;
    window.click(&id("import-command"), "").await;
    window.sees(&id("import-flags"), &["--set date_order=dmy", "--set system=mine", "--skip-bad"]).await;
    import(window).await;
    window.sees(&id("figure-brier"), &["2 forecasts"]).await;

    window.drop_file(&desk.path("second.csv")).await;
    window.sees(&id("import-origin"), &["Remembered"]).await;
    window.click(&id("answer-system-yes"), "mine").await;
    window.click(&id("import-submit"), "").await;
    window.sees(&id("figure-brier"), &["3 forecasts"]).await;
    window.click(&id("import-undo"), "").await;
    window.sees(&id("figure-brier"), &["2 forecasts"]).await;
}
