//! A batch that was filed under the wrong client, and all that was derived from it.

use super::stores::priced;
use super::*;

/// Its reason names the rightful client, as a careless one would.
#[track_caller]
fn withhold(desk: &Desk, batch: &str) -> String {
    desk.text(&format!("retract {batch} --wrong-client --reason Of-{MARKER}"))
}

/// Acme has a forecast of its own, on `a`, and then is given one that is not.
fn misfiled() -> (Desk, String) {
    let desk = Desk::new();
    forecast(&desk, "Acme", &["a"]);
    let batch = forecast(&desk, "Acme", &[MARKER]);
    (desk, batch)
}

fn settle_both(desk: &Desk) {
    add(desk, "outcomes.csv", &format!("question,outcome\na,1\n{MARKER},0\n"), "");
}

#[track_caller]
fn assert_gone(desk: &Desk) {
    issue(desk, SLICE);
    assert_nowhere(desk, SLICE, MARKER);
    assert_eq!(desk.json(&format!("{IN_SLICE} verify"))["answer"], "unanchored");
    for view in ["record", "history", "trace", "clients --where client=Acme"] {
        let seen = desk.text(&format!("{IN_PREVIEW} show {view}"));
        assert!(!seen.contains(MARKER), "{seen}");
    }
}

/// Right, scored, and all rows, which must be the same wherever Acme's figures are asked for.
#[track_caller]
fn accuracy(desk: &Desk) -> ((u64, u64), u64) {
    let figures = desk.show("direction --where client=Acme");
    assert_eq!(desk.show(&format!("direction {IN_SLICE}")), figures);
    (counts(figures.overall("accuracy")), figures.overall("accuracy")["total"].as_u64().unwrap())
}

#[test]
fn a_withheld_batch_travels_as_hashes_and_is_announced() {
    let (desk, batch) = misfiled();
    settle_both(&desk);
    issue(&desk, "earlier.backsight");
    assert!(places_of(&desk, "earlier.backsight", MARKER).contains(&"forecast".to_owned()));
    mentions(&withhold(&desk, &batch), &["already issued still hold it", "1 later record"]);
    assert_gone(&desk);

    let of_batch = |name: &str| segments(&desk.path(name)).into_iter().find(|segment| segment.batch == batch).unwrap();
    let (sent, kept) = (of_batch(SLICE), of_batch(STORE));
    assert!(kept.lines().contains(MARKER) && sent == Segment { body: Vec::new(), ..kept });
    assert_eq!(accuracy(&desk), ((1, 1), 1));
    assert_eq!(desk.show("direction").overall("accuracy")["excluded"], json!({ "retracted": 1 }));

    let found = desk.json(&format!("{IN_SLICE} verify --extends earlier.backsight"));
    assert_eq!((text(&found["answer"]), &found["slice"]["withheld"]), ("matches", &json!(1)));
    mentions(text(&found["summary"]), &["since been withheld"]);
    mentions(text(&found["slice"]["text"]), &["Withheld, as filed under the wrong client: 1 import"]);
    mentions(&desk.text(&format!("{IN_SLICE} show record")), &[&format!("Withheld batch {batch}")]);
    mentions(&desk.refusal(&format!("retract {batch} --wrong-client --reason Again")), &["already withheld"]);
}

#[test]
fn a_second_withholding_takes_what_the_first_one_kept() {
    let (desk, second) = misfiled();
    let first = forecast(&desk, "Acme", &["also-misfiled"]);
    add(&desk, "outcomes.csv", &format!("question,outcome\na,1\n{MARKER},0\nalso-misfiled,0\n"), "");
    withhold(&desk, &first);
    withhold(&desk, &second);
    assert_gone(&desk);
    assert_nowhere(&desk, SLICE, "also-misfiled");
    assert_eq!(accuracy(&desk), ((1, 1), 1));
}

#[test]
fn notes_and_an_earlier_retraction_go_with_it_and_the_right_client_gets_its_rows() {
    let (desk, batch) = misfiled();
    settle_both(&desk);
    desk.text(&format!("annotate {batch} --reason {MARKER} --tell-clients"));
    desk.text(&format!("retract {batch} --reason {MARKER} --tell-clients"));
    withhold(&desk, &batch);
    forecast(&desk, "Bolt", &[MARKER]);
    settle_both(&desk);
    assert_gone(&desk);
    assert_eq!(accuracy(&desk), ((1, 1), 1));
    assert_eq!(counts(desk.show("direction --where client=Bolt").overall("accuracy")), (0, 1));
}

#[test]
fn settlements_and_regimes_go_with_it() {
    let desk = Desk::new();
    priced(&desk, "Acme", "G");
    let batch = priced(&desk, "Acme", MARKER);
    desk.text("regime threshold --series G --at 101 --name height --tell-clients");
    desk.text("settle");
    withhold(&desk, &batch);
    desk.text("settle");
    assert_gone(&desk);
    assert_eq!(counts(desk.show(&format!("direction {IN_SLICE}")).of("priced").overall("accuracy")), (1, 2));
}

#[test]
fn transcripts_verdicts_and_reviews_go_with_it() {
    let desk = Desk::new();
    add(&desk, "suite.toml", &fixture("suite.toml"), "--set audience=shared");
    let batch = add(&desk, "theirs.jsonl", &run_of("Acme", "desk", MARKER, MARKER), "");
    let waiting = text(&desk.json("show reviews")["items"][0]["id"]).to_owned();
    desk.text(&format!("review {waiting} fail --reason {MARKER}"));
    add(&desk, "own.jsonl", &run_of("Acme", "desk", "own", "It is 7"), "");
    desk.text("check");
    let before = desk.show("runs --where client=Acme").of("own");
    withhold(&desk, &batch);
    assert_gone(&desk);
    let passed = |figures: Figures| counts(figures.overall("run_pass_rate"));
    assert_eq!([before, desk.show(&format!("runs {IN_SLICE}"))].map(passed), [(1, 4), (1, 4)]);
}

#[test]
fn a_clients_own_run_keeps_a_transcript_that_a_withheld_run_also_had() {
    let desk = Desk::new();
    let batch = add(&desk, "theirs.jsonl", &run_of("Acme", "desk", MARKER, "It is 7"), "");
    add(&desk, "own.jsonl", &run_of("Acme", "desk", "own", "It is 7"), "");
    withhold(&desk, &batch);
    assert_gone(&desk);
    mentions(&desk.text(&format!("{IN_SLICE} show trace")), &["It is 7"]);
}

#[test]
fn the_reason_for_correcting_its_outcome_goes_with_it() {
    let (desk, batch) = misfiled();
    settle_both(&desk);
    let fix = add(
        &desk,
        "fix.csv",
        &format!("question,outcome\n{MARKER},1\n"),
        &format!("--correct {MARKER} --tell-clients"),
    );
    desk.text(&format!("annotate {fix} --reason {MARKER} --tell-clients"));
    withhold(&desk, &batch);
    assert_gone(&desk);
}

#[test]
fn a_later_batch_that_restates_its_forecast_is_named_or_goes_with_it() {
    let (desk, batch) = misfiled();
    let fix = add(&desk, "fix.csv", &format!("client,question,probability\nAcme,{MARKER},0.8\n"), "--correct Typo");
    if withhold(&desk, &batch).contains(&fix) {
        withhold(&desk, &fix);
    }
    assert_gone(&desk);
}

#[test]
fn verdicts_under_a_withheld_profile_go_with_it() {
    let desk = Desk::new();
    add(&desk, "suite.toml", &fixture("suite.toml"), "");
    let batch = add(&desk, "profile.toml", &fixture("profile.toml").replace("speed", MARKER), "");
    add(&desk, "own.jsonl", &run_of("Acme", "desk", "own", "It is 7"), "");
    desk.text("check");
    withhold(&desk, &batch);
    assert_gone(&desk);
}

#[test]
fn undoing_an_import_keeps_its_rows_from_the_client() {
    let (desk, batch) = misfiled();
    let of_house = forecast(&desk, "", &["b"]);
    let store = backsight_api::Backsight::at(&desk.store()).unwrap();
    for batch in [&batch, &of_house] {
        store.undo_import(batch, &Default::default()).unwrap();
    }
    assert_gone(&desk);
    assert_eq!(desk.show("direction").overall("accuracy")["excluded"], json!({ "pending": 1, "retracted": 2 }));
}

#[test]
fn a_plain_retraction_says_who_can_still_read_the_rows() {
    let (desk, batch) = misfiled();
    mentions(&desk.text(&format!("retract {batch} --reason Slip")), &["The rows still reach Acme"]);
}

#[test]
fn a_withholding_names_its_clients_before_it_is_made() {
    let desk = with_client_files();
    let batch = batch_of(&desk, "import two-clients.csv");
    let before = checkpoint(&desk, "");
    let command = format!("retract {batch} --wrong-client --dry-run --reason Slip");
    let plan = desk.json(&command);
    assert_eq!((&plan["clients"], &plan["unsettled"]), (&json!(["Acme", "Bravo"]), &json!([])));
    mentions(&desk.text(&command), &["Acme and Bravo"]);
    assert_eq!(checkpoint(&desk, ""), before);
}

#[test]
fn a_withholding_that_would_unsettle_a_clients_own_forecast_must_be_asked_for() {
    let desk = Desk::new();
    forecast(&desk, "Acme", &["a"]);
    let batch =
        add(&desk, "theirs.csv", &format!("client,system,question,probability,outcome\nAcme,{MARKER},a,0.2,1\n"), "");
    let command = format!("retract {batch} --wrong-client --reason Slip");
    let plan = desk.json(&format!("{command} --dry-run"));
    assert_eq!(plan["unsettled"], json!([{ "client": "Acme", "forecasts": 1 }]));

    let before = checkpoint(&desk, "");
    mentions(&desk.refusal(&command), &["would unsettle 1 forecast of Acme's", "--unsettle"]);
    assert_eq!(checkpoint(&desk, ""), before);
    mentions(&desk.text(&format!("{command} --unsettle")), &["It unsettled 1 forecast of Acme's"]);
    assert_gone(&desk);
    assert_eq!(desk.show(&format!("direction {IN_SLICE}")).overall("accuracy")["excluded"], json!({ "pending": 1 }));
}

#[test]
fn withholding_the_prices_behind_a_clients_own_calls_must_be_asked_for_too() {
    let desk = Desk::new();
    let prices =
        add(&desk, "prices.csv", "client,subject,at,price\nAcme,G,2025-03-03,100\nAcme,G,2025-03-04,102\n", "");
    add(&desk, "calls.csv", "client,subject,made_at,horizon,direction\nAcme,G,2025-03-03,1,up\n", "");
    desk.text("settle");
    mentions(&desk.refusal(&format!("retract {prices} --wrong-client --reason Slip")), &["would unsettle 1 forecast"]);
}
