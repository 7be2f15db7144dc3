use serde_json::json;

use super::driver::{Window, id};
use crate::support::*;

/// An element's text, once it is there.
async fn text_of(window: &Window, name: &str) -> String {
    window.sees(&id(name), &[]).await;
    let found = window.script("return document.querySelector(arguments[0]).textContent", vec![json!(id(name))]).await;
    found.as_str().unwrap().to_owned()
}

#[tokio::test]
async fn a_slice_is_issued_previewed_and_accepted_by_its_client() {
    let house = Desk::new();
    let slice = house.path("alder.backsight");
    let window = Window::open(&house).await;
    super::navigating::the_demo_opens_from_the_first_screen_and_a_filter_holds_across_views(&house, &window).await;
    window.reload().await;
    window.go("clients").await;
    window.click(&id("client"), "Alder Capital").await;
    window.click(&id("issue-slice"), "").await;
    window.sees(&id("slice-plan"), &["forecasts", "Notes", "bs1-"]).await;
    window.choose("slice-issuer", "Harbour Research").await;
    window.through_dialog("slice-submit", "Save the slice", &slice).await;
    let fingerprint = text_of(&window, "slice-fingerprint").await;
    window.click(&id("slice-done"), "").await;

    window.click(&id("view-as"), "").await;
    window.sees(&id("preview-banner"), &["Alder Capital", "Read-only"]).await;
    window.click(&id("leave-preview"), "").await;
    window.sees(&id("issue-slice"), &[]).await;

    window.go("record").await;
    window.click(&id("verify"), "").await;
    window.sees(&format!("{}[data-answer=unanchored]", id("verification")), &["No damage or edit"]).await;
    let checkpoint = text_of(&window, "checkpoint").await;
    window.choose("kept-checkpoint", &checkpoint).await;
    window.click(&id("verify"), "").await;
    window.sees(&format!("{}[data-answer=matches]", id("verification")), &[]).await;
    drop(window);

    // Another desk has never seen the issuer's key.
    let client = Desk::new();
    let window = Window::open_on(&client, &slice.display().to_string()).await;
    let banner = |accepted: bool| format!("{}[data-accepted={accepted}][data-verifies=true]", id("slice-banner"));
    window.sees(&banner(false), &["Alder Capital", "said to be from Harbour Research", "unconfirmed"]).await;
    window.click(&id("accept-issuer"), "").await;
    window.choose("accept-fingerprint", &fingerprint).await;
    window.click(&id("accept-submit"), "").await;
    window.sees(&banner(true), &["You have accepted"]).await;

    window.go("forecasts").await;
    window.click(&id("export"), "").await;
    window.sees(&id("export-summary"), &["forecasts"]).await;
    window.through_dialog("export-submit", "Export forecasts", &client.path("own.csv")).await;
    window.sees(&id("toast"), &["own.csv"]).await;
    let exported = std::fs::read_to_string(client.path("own.csv")).unwrap();
    assert!(exported.contains("Alder Capital") && !exported.contains("Northgate"));

    a_slice_under_an_accepted_name_with_another_key_is_flagged_until_that_key_is_accepted(&client, &window).await;
}

async fn a_slice_under_an_accepted_name_with_another_key_is_flagged_until_that_key_is_accepted(
    client: &Desk,
    window: &Window,
) {
    let desk = Desk::with("client,question,probability\nAcme,a,0.9\n");
    let issue = |file: &str| desk.json(&format!("slice Acme --issuer House --out {file}"))["fingerprint"].clone();
    let first = issue("first.backsight");
    let mut accept = desk.command(&format!("--store first.backsight accept {}", text(&first)));
    assert!(accept.env("XDG_DATA_HOME", client.path("home")).output().unwrap().status.success());
    std::fs::remove_file(desk.path("data/backsight/issuer.key")).unwrap();
    let second = issue("second.backsight");

    window.open_store(&desk.path("second.backsight")).await;
    let banner = |verifies: bool| format!("{}[data-verifies={verifies}]", id("slice-banner"));
    window.sees(&banner(false), &["does not verify", "another key", "may be forged"]).await;
    window.click(&id("accept-issuer"), "new key").await;
    window.choose("accept-fingerprint", text(&second)).await;
    window.click(&id("accept-submit"), "").await;
    window.sees(&banner(true), &["You have accepted"]).await;

    desk.write("damaged.backsight", "no slice at all");
    window.drop_file(&desk.path("damaged.backsight")).await;
    window.until("return document.body.innerText.includes('It verifies') ? null : true", vec![]).await;
    window.sees("main", &["damaged.backsight"]).await;
}
