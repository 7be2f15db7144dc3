use super::driver::{Window, id};
use crate::support::*;
use crate::watching::calls;

pub async fn a_file_added_to_a_kept_folder_raises_the_alarm_and_holds_the_gate(window: &Window) {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("nightly")).unwrap();
    desk.write("nightly/1.csv", calls("v1", 0..60, 32));
    let desk = window.turn_to(desk).await;
    window.drop_file(&desk.path("nightly")).await;
    window.choose("import-keep", &serde_json::json!([desk.path("nightly")]).to_string()).await;
    window.click(&id("import-submit"), "").await;
    window.click(&id("import-done"), "").await;
    window.go("overview").await;
    window.sees(&id("headline"), &["Nothing needs attention"]).await;
    window.sees(&id("tile-gate"), &["Ship v1"]).await;
    window.sees(&id("tile-result"), &["1,920 of 3,000", "Live"]).await;

    desk.write("nightly/2.csv", calls("v1", 60..65, 18));
    window.sees(&id("alert"), &["Fell", &format!("v1 has been worse since {}", day(61)), "90 of 250"]).await;
    window.sees(&id("tile-gate"), &["Hold v1"]).await;
    window.click(&format!("{} {}", id("alert"), id("counted")), "").await;
    window.sees(&id("rows-total"), &["250 rows"]).await;
    window.escape().await;

    window.click(&id("digest"), "").await;
    window.through_dialog("digest-submit", "Save a digest", &desk.path("digest.html")).await;
    window.sees(&id("toast"), &["Wrote the digest"]).await;
    mentions(&std::fs::read_to_string(desk.path("digest.html")).unwrap(), &["v1 has been worse"]);

    window.click(&id("alert-open"), "").await;
    window.sees(&id("figure-accuracy"), &["2,010 of 3,250"]).await;
    window.go("readiness").await;
    window.click("button", "Accept the fall").await;
    window.choose("fall-reason", "A feed was down").await;
    window.click(&id("fall-submit"), "").await;
    window.sees(&format!("{}[data-recommendation=ship]", id("recommendation")), &[]).await;

    window.go("overview").await;
    desk.write("nightly/3.csv", "system,question,made_at,due_at,direction,outcome,evidence\nv1,cut,2020-");
    window.sees(&id("alert"), &["Not read", "3.csv"]).await;
    window.click(&id("alert-open"), "").await;
    window.sees(&id("source-fault"), &["3.csv"]).await;
    window.click(&id("source-forget"), "").await;
    window.sees(&id("headline"), &["No source is kept"]).await;
}

pub async fn each_views_first_chart_is_whole_in_the_smallest_window(window: &Window) {
    window.resize(1100, 700).await;
    let is_whole = "const frame = document.querySelector('[data-leads=true]:not([aria-busy]) .chart-frame'); \
                    const box = frame?.querySelector('svg')?.getBoundingClientRect(); \
                    return (box && box.bottom <= innerHeight && frame.scrollWidth <= frame.clientWidth) || null";
    for view in
        ["calibration", "direction", "edge", "returns", "estimates", "ranges", "ranking", "runs", "routing", "compare"]
    {
        window.go(view).await;
        window.idle().await;
        window.until(is_whole, vec![view.into()]).await;
    }
}
