//! A clock that runs backwards.

use super::*;

const YEAR_US: i64 = 365 * 24 * 60 * 60 * 1_000_000;

/// As if the clock had been out by some years when a batch was written.
fn shift(desk: &Desk, batch: &str, years: i64) {
    let mut all = segments(&desk.store());
    for segment in all.iter_mut().filter(|segment| segment.batch == batch) {
        segment.time_us += years * YEAR_US;
    }
    relink(&mut all);
    rewrite(&desk.store(), &all);
}

fn call(desk: &Desk, client: &str, question: &str) -> String {
    add(desk, "in.csv", &format!("client,question,closes_at,probability\n{client},{question},2500-01-01,0.7\n"), "")
}

fn timing(desk: &Desk, place: &str, question: &str) -> String {
    let direction = desk.show(&format!("direction --by question {place}"));
    text(&direction.slice("accuracy", "question", question)["timing"]).to_owned()
}

#[test]
fn a_forecast_stamped_earlier_than_the_segment_before_it_is_not_witnessed() {
    let desk = Desk::new();
    call(&desk, "Acme", "before");
    let batch = call(&desk, "Acme", "backdated");
    call(&desk, "Acme", "after");
    desk.import("client,question,outcome\nAcme,before,1\nAcme,backdated,1\nAcme,after,1\n", "");
    shift(&desk, &batch, -1);
    issue(&desk, SLICE);
    for place in ["", IN_PREVIEW, IN_SLICE] {
        let timings = ["before", "backdated", "after"].map(|question| timing(&desk, place, question));
        assert_eq!(timings, ["witnessed", "untimed", "witnessed"], "{place}");
    }
}

#[test]
fn a_client_is_not_shown_a_time_that_only_another_chain_disproves() {
    let desk = Desk::new();
    let batch = call(&desk, "Bolt", "other");
    shift(&desk, &batch, 900);
    call(&desk, "Acme", "backdated");
    let outcome = add(&desk, "in.csv", "client,question,outcome\nAcme,backdated,1\n", "");
    shift(&desk, &outcome, 1000);
    issue(&desk, SLICE);
    for place in ["", IN_PREVIEW, IN_SLICE] {
        assert_eq!(timing(&desk, place, "backdated"), "untimed", "{place}");
    }
}

#[test]
fn a_study_is_not_made_early_by_turning_the_clock_back() {
    let desk = Desk::new();
    desk.import(table("system,case,verdict", (0..20).map(|n| format!("v2,c{n},pass"))), "--set evidence=replay");
    let study = "[[study]]\nid = 's'\nhypothesis = 'It works'\nsystem = 'v2'\nmetric = 'run_pass_rate'\n\
                 threshold = 0.7\nsize = 20\n";
    desk.write("plans.toml", study);
    let registered = desk.json("register plans.toml");
    shift(&desk, text(&registered["batch"]), -1);
    assert_eq!(desk.json("show studies")["studies"][0]["protocols"][0]["standing"], "exploratory");
}
