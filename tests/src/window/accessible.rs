use serde_json::json;

use super::driver::key::{CTRL, END, ENTER, TAB};
use super::driver::{Window, id};
use crate::support::*;

/// More presses than any view has stops.
const MOST_TABS: usize = 80;

/// What axe-core finds in the page as it stands. A theme changes only colours, so the second is checked only for those.
async fn violations(window: &Window) -> Vec<String> {
    let start = "const [only] = arguments; window.found = null; \
                 axe.run(document, { preload: false, resultTypes: ['violations'], ...(only && { runOnly: only }) }).then( \
                   ({ violations }) => window.found = violations.map(v => `${v.id}: ${v.nodes[0].html}`), \
                   error => window.found = [String(error)])";
    let mut found = Vec::new();
    for (theme, only) in [("light", json!(null)), ("dark", json!(["color-contrast", "link-in-text-block"]))] {
        window.script("document.documentElement.dataset.theme = arguments[0]", vec![json!(theme)]).await;
        window.idle().await;
        window.script(start, vec![only]).await;
        let said = window.until("return window.found", vec![]).await;
        found.extend(list(&said).iter().map(|violation| format!("{theme}, {}", text(violation))));
    }
    found
}

#[tokio::test]
async fn axe_finds_nothing_in_any_view_of_the_demo_in_either_theme() {
    let desk = Desk::beside_demo();
    let window = Window::open(&desk).await;
    window.sees(&id("welcome-demo"), &[]).await;
    let axe = std::fs::read_to_string(repository().join("ui/node_modules/axe-core/axe.min.js")).unwrap();
    window.script(&axe, vec![]).await;
    assert_eq!(violations(&window).await, Vec::<String>::new(), "the welcome page");

    window.click(&id("welcome-demo"), "").await;
    window.sees(&id("alert"), &["wire-fast"]).await;
    let views = window
        .script(
            "return [...document.querySelectorAll('[data-pages]')].flatMap(e => e.dataset.pages.split(' '))",
            vec![],
        )
        .await;
    assert!(list(&views).len() > 10);
    for view in list(&views).iter().map(text) {
        window.go(view).await;
        window.sees(".page h1", &[]).await;
        assert_eq!(violations(&window).await, Vec::<String>::new(), "{view}");
    }
}

async fn tab_to(window: &Window, selector: &str) {
    window.idle().await;
    for _ in 0..MOST_TABS {
        window.press(&[TAB]).await;
        if window.script("return document.activeElement.matches(arguments[0])", vec![json!(selector)]).await == true {
            return;
        }
    }
    panic!("Tab never reached {selector}");
}

async fn has_focus(window: &Window, selector: &str) {
    window.until("return document.activeElement.matches(arguments[0]) || null", vec![json!(selector)]).await;
}

pub async fn the_keyboard_alone_goes_from_a_chart_to_a_rows_history_and_back(window: &Window) {
    let rows = (0..300).map(|n| format!("q{n:03},{},0.8,{}", day(n), n % 2));
    window.turn_to(Desk::with(&table("question,due_at,probability,outcome", rows))).await;
    window.sees(&id("headline"), &["Nothing needs attention"]).await;

    window.press(&[CTRL, "k"]).await;
    has_focus(window, "[cmdk-input]").await;
    window.press(&["Direction"]).await;
    window.sees("[cmdk-item][aria-selected=true]", &["Direction"]).await;
    window.press(&[ENTER]).await;
    window.sees(&id("figure-accuracy"), &[]).await;
    has_focus(window, ".page").await;

    tab_to(window, &id("mark")).await;
    window.press(&[ENTER]).await;
    window.sees(&id("rows-total"), &["300 rows"]).await;
    tab_to(window, "[role=grid]").await;
    window.press(&[END]).await;
    window.sees(&format!("{}[aria-selected=true]", id("row")), &["q299"]).await;
    window.press(&[ENTER]).await;
    window.sees(&id("history"), &["q299"]).await;

    window.escape().await;
    has_focus(window, "[role=grid]").await;
    window.escape().await;
    has_focus(window, &id("mark")).await;
}
