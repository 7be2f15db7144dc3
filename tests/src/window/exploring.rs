//! The analyst's job, from an empty start.

use super::driver::key::{CTRL, ENTER};
use super::driver::{Window, id};
use crate::exploring::firms;
use crate::exploring::queries::ENDLESS;
use crate::support::*;

pub async fn import_first(desk: &Desk, window: &Window, file: &str) {
    desk.write("dropped.csv", file);
    window.sees(&id("welcome-import"), &[]).await;
    window.drop_file(&desk.path("dropped.csv")).await;
    window.sees(&id("import-preview"), &["forecasts"]).await;
    window.click(&id("import-submit"), "").await;
    window.click(&id("import-done"), "").await;
}

/// Through the editor's own handling of typed text.
async fn run(window: &Window, sql: &str) {
    window.click(&id("sql-text"), "").await;
    window.press(&[CTRL, "a"]).await;
    window.script("document.execCommand('insertText', false, arguments[0])", vec![sql.into()]).await;
    window.sees(&id("sql-text"), &[&sql[..20]]).await;
    window.press(&[CTRL, ENTER]).await;
}

#[tokio::test]
async fn an_analyst_filters_cuts_queries_and_exports_the_same_again() {
    let desk = Desk::new();
    let window = Window::open(&desk).await;
    import_first(&desk, &window, &firms()).await;
    window.go("grid").await;
    window.choose("grid-rows", "mcap").await;
    window.choose("grid-columns", "sector").await;
    window.sees(&id("grid"), &["120 to under 160", "energy", "21 of 21"]).await;
    window.click(&format!("{} button", id("grid-cell")), "21 of 21").await;
    window.sees(&id("rows-total"), &["21 rows"]).await;
    window.escape().await;

    window.click(&id("filter-add"), "").await;
    window.click(&id("filter-mcap"), "").await;
    window.choose("range-low-sign", ">").await;
    window.choose("range-low", "190").await;
    window.click(&id("range-apply"), "").await;
    window.click(&id("filter-add"), "").await;
    window.click(&id("filter-sector"), "").await;
    window.click(&id("filter-exclude"), "").await;
    window.click(&id("filter-value"), "tech").await;
    window.escape().await;
    window.go("forecasts").await;
    window.sees(&id("rows-total"), &["5 rows"]).await;
    window.click(&id("save-view"), "").await;
    window.choose("view-name", "Large, not tech").await;
    window.sees(&id("export-filter"), &["mcap is over 190", "sector is not tech"]).await;
    window.click(&id("export-submit"), "").await;
    window.sees(&id("toast"), &["Saved the view"]).await;

    window.go("sql").await;
    window.click(&id("sql-example"), "Calls right").await;
    window.sees(&id("sql-result"), &["1 row", "no interval", "hits"]).await;
    run(&window, "SELECT sum(mcap) AS total FROM forecasts").await;
    window.sees(&id("sql-result"), &["975"]).await;
    window.click(&id("export"), "").await;
    window.through_dialog("export-submit", "Export query", &desk.path("total.csv")).await;
    window.sees(&id("toast"), &["total.csv"]).await;
    assert_eq!(desk.read_csv("total.csv"), [serde_json::json!({ "total": "975" })]);

    window.click(&id("filter-clear"), "").await;
    run(&window, ENDLESS).await;
    window.sees(&id("progress"), &["Running the query"]).await;
    window.script("document.querySelector('[data-testid=sql-cancel]').click()", vec![]).await;
    window.sees(".page", &["Cancelled"]).await;

    desk.import("question,probability,outcome,mcap,sector\nnew,0.6,1,500,retail\n", "");
    window.go("saved").await;
    window.click(&id("saved-open"), "Large").await;
    window.sees(&id("rows-total"), &["6 rows"]).await;
    window.go("saved").await;
    window.through_dialog("saved-export", "Export forecasts", &desk.path("weekly.csv")).await;
    window.sees(&id("toast"), &["weekly.csv"]).await;
    assert_eq!(
        Vec::from_iter(desk.read_csv("weekly.csv").iter().map(|row| text(&row["mcap"]))),
        ["500", "191", "193", "195", "197", "199"]
    );
}

pub async fn every_example_query_runs_on_the_demo(window: &Window) {
    window.go("sql").await;
    let examples = [
        ("Calls right", "hits"),
        ("surest", "probability"),
        ("Runs that", "answer"),
        ("Checks that", "failures"),
        ("Skills that", "missed"),
        ("Each series", "earliest"),
    ];
    for (name, heading) in examples {
        window.click(&id("sql-example"), name).await;
        window.sees(&format!("{} table:has(td)", id("sql-result")), &[heading]).await;
    }
}
