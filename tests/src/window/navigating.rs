use super::driver::key::{ALT, LEFT, RIGHT};
use super::driver::{Window, id};
use crate::support::*;

const FORECASTS: &str = "system,question,probability,outcome\nv1,a,0.2,1\nv1,b,0.7,0\nv2,a,0.6,1\n";

async fn is_on(window: &Window, view: &str) {
    window.sees("nav [aria-current=page]", &[view]).await;
}

#[tokio::test]
async fn back_and_forward_retrace_views_and_filters() {
    let desk = Desk::with(FORECASTS);
    let window = Window::open(&desk).await;
    is_on(&window, "Overview").await;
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
    is_on(&window, "Overview").await;
    window.sees(&format!("{}[aria-disabled=true]", id("back")), &[]).await;
    window.press(&[ALT, RIGHT]).await;
    window.sees(&format!("{}[aria-current=page]", id("page-calibration")), &[]).await;
    window.press(&[ALT, RIGHT]).await;
    window.sees(&id("rows-total"), &["3 rows"]).await;
    window.click(&id("forward"), "").await;
    window.sees(&id("rows-total"), &["1 row"]).await;
}

#[tokio::test]
async fn stores_are_remembered_until_forgotten() {
    let (desk, other) = (Desk::with(FORECASTS), Desk::with("question,probability,outcome\na,0.2,1\n"));
    let window = Window::open(&desk).await;
    window.go("forecasts").await;
    window.sees(&id("rows-total"), &["3 rows"]).await;
    window.drop_file(&other.store()).await;
    is_on(&window, "Overview").await;
    window.go("record").await;
    window.sees(&id("batch"), &[]).await;

    window.reload().await;
    is_on(&window, "Overview").await;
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
