use super::driver::key::{ALT, CTRL, ENTER, LEFT, RIGHT};
use super::driver::{Window, id};
use crate::support::*;

const FORECASTS: &str = "system,question,probability,outcome\nv1,a,0.2,1\nv1,b,0.7,0\nv2,a,0.6,1\n";

#[tokio::test]
async fn a_person_finds_their_way_about() {
    let desk = Desk::with(FORECASTS);
    let window = Window::open(&desk).await;
    stores_are_remembered_until_forgotten(&window).await;
    back_and_forward_retrace_views_and_filters(&window).await;
    the_palette_finds_a_task_by_its_word_and_a_client_by_name(&window).await;
    super::accessible::the_keyboard_alone_goes_from_a_chart_to_a_rows_history_and_back(&window).await;
    text_from_records_is_never_markup_and_rows_sort(&window).await;
}

async fn is_on(window: &Window, view: &str) {
    window.sees("nav [aria-current=page]", &[view]).await;
}

async fn back_and_forward_retrace_views_and_filters(window: &Window) {
    window.turn_to(Desk::with(FORECASTS)).await;
    window.reload().await;
    is_on(window, "Overview").await;
    window.go("forecasts").await;
    window.click(&id("filter-system"), "").await;
    window.click(&id("filter-value"), "v2").await;
    window.escape().await;
    window.sees(&id("rows-total"), &["1 row"]).await;

    window.click(&id("back"), "").await;
    window.sees(&id("rows-total"), &["3 rows"]).await;
    window.press(&[ALT, LEFT]).await;
    window.sees(&format!("{}[aria-current=page]", id("page-calibration")), &[]).await;
    window.press(&[ALT, LEFT]).await;
    is_on(window, "Overview").await;
    window.sees(&format!("{}[aria-disabled=true]", id("back")), &[]).await;
    window.press(&[ALT, RIGHT]).await;
    window.sees(&format!("{}[aria-current=page]", id("page-calibration")), &[]).await;
    window.press(&[ALT, RIGHT]).await;
    window.sees(&id("rows-total"), &["3 rows"]).await;
    window.click(&id("forward"), "").await;
    window.sees(&id("rows-total"), &["1 row"]).await;
}

/// No store may have been opened but the first.
async fn stores_are_remembered_until_forgotten(window: &Window) {
    let other = Desk::with("question,probability,outcome\na,0.2,1\n");
    window.go("forecasts").await;
    window.sees(&id("rows-total"), &["3 rows"]).await;
    window.drop_file(&other.store()).await;
    is_on(window, "Overview").await;
    window.go("record").await;
    window.sees(&id("batch"), &[]).await;

    window.reload().await;
    is_on(window, "Overview").await;
    window.click(&id("store-menu"), "").await;
    window.click(&id("menu-recent"), "").await;
    window.sees(&id("store-menu"), &["3 forecasts"]).await;

    std::fs::remove_file(other.store()).unwrap();
    window.click(&id("store-menu"), "").await;
    window.click(&id("all-recents"), "").await;
    window.click(&id("recent"), "").await;
    window.sees(&id("recent"), &["Not found"]).await;
    assert!(!other.store().exists());
    window.click(&id("forget"), "").await;
    window.sees(&id("recent-dialog"), &["once you have opened them"]).await;
}

async fn the_palette_finds_a_task_by_its_word_and_a_client_by_name(window: &Window) {
    window.turn_to(Desk::with("client,question,probability,outcome\nHazel Trust,a,0.7,1\n")).await;
    for (typed, found) in [("verify", "Integrity"), ("slice", "Hazel Trust"), ("hazel", "Issue a slice")] {
        window.sees(".page", &[]).await;
        window.press(&[CTRL, "k"]).await;
        window.sees("[cmdk-group]", &["Hazel Trust"]).await;
        for letter in typed.split("").filter(|letter| !letter.is_empty()) {
            window.press(&[letter]).await;
        }
        window.press(&[ENTER]).await;
        window.sees(".page", &[found]).await;
    }
}

async fn text_from_records_is_never_markup_and_rows_sort(window: &Window) {
    let markup = "<img src=x id=planted>";
    let desk = Desk::with(&format!(
        "system,question,regime,probability,outcome\n{markup},a,{markup},0.2,1\n{markup},b,{markup},0.9,1\n"
    ));
    window.turn_to(desk).await;
    let planted = async || window.script("return document.querySelectorAll('#planted').length", vec![]).await;
    window.go("direction").await;
    window.script("document.querySelector('[data-testid=by]')?.focus()", vec![]).await;
    window.choose("by", "regime").await;
    window.sees(&format!("{} svg", id("chart-intervals")), &[markup]).await;
    assert_eq!(planted().await, 0);

    window.go("forecasts").await;
    window.click(&id("sort-verdict"), "").await;
    let first_row = format!("{}[aria-rowindex=\"2\"]", id("row"));
    window.sees(&first_row, &[markup, "0.9", "right"]).await;
    window.click(&id("sort-verdict"), "").await;
    window.sees(&first_row, &["0.2", "wrong"]).await;
    assert_eq!(planted().await, 0);
}

pub async fn the_demo_opens_from_the_first_screen_and_a_filter_holds_across_views(desk: &Desk, window: &Window) {
    window.click(&id("welcome-demo"), "").await;
    window.sees(&id("alert"), &["wire-fast"]).await;
    window.go("calibration").await;
    window.sees(&id("figure-brier"), &["Synthetic"]).await;
    window.click(&id("filter-client"), "").await;
    window.click(&id("filter-value"), "Alder Capital").await;

    let demo = desk.path("home/backsight/demo.backsight").display().to_string().replace(' ', "␣");
    for (view, metric) in [("direction", "accuracy"), ("routing", "plan_inclusion"), ("calibration", "brier")] {
        let printed = desk.show(&format!("{view} --store {demo} --where client=Alder␣Capital")).of("atlas-v3");
        let shown = ["counts", "value"].map(|field| printed.overall(metric)["display"][field].as_str().unwrap());
        window.go(view).await;
        window.sees(&id(&format!("figure-{metric}")), &shown).await;
    }
}
