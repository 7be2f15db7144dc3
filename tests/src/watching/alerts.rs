use serde_json::json;

use super::*;

#[test]
fn with_nothing_wrong_it_says_so_and_says_what_it_watched() {
    let desk = Desk::with(&calls("v1", 0..60, 32));
    assert!(alerts(&desk).is_empty());
    mentions(
        &desk.text("show overview"),
        &["Nothing needs attention.", "Watching 1 trend", "Ship or hold", "3,000 new forecasts"],
    );
}

#[test]
fn a_fall_is_dated_and_counted_until_it_recovers() {
    let desk = fallen();
    let [alert] = &alerts(&desk)[..] else { panic!("one alert") };
    assert_eq!([&alert["kind"], &alert["system"], &alert["since"]], [&json!("fell"), &json!("v1"), &json!(day(61))]);
    // The give and take cancels over any five days.
    assert_eq!([counts(&alert["figure"]), counts(&alert["against"])], [(5 * 18, 250), (60 * 32, 3000)]);
    mentions(&desk.text("show edge"), &[&format!("worse since {}", day(61))]);
    desk.import(calls("v1", 65..75, 32), "");
    assert!(alerts(&desk).is_empty());
}

/// Of every 20 calls in a group, 13 are right, but only 7 where `is_weak`.
fn grouped(is_weak: fn(usize, usize, usize) -> bool) -> Desk {
    let row = |row: usize| {
        let (on, sector, channel, size) = (row / 45, row % 3, row / 3 % 3, row * 37 % 101);
        let is_right =
            (row / 9 * 7 + sector * 3 + channel * 5) % 20 < if is_weak(sector, channel, size) { 7 } else { 13 };
        let (sector, channel) = (["energy", "health", "tech"][sector], ["social", "press", "filings"][channel]);
        format!(
            "q{row},{},{},{},{sector},{channel},{size}",
            day(on),
            ["down", "up"][usize::from(is_right == (row % 2 == 1))],
            row % 2
        )
    };
    Desk::with(&table("question,due_at,direction,outcome,sector,channel,mcap", (0..3600).map(row)))
}

#[test]
fn a_weak_pair_of_dimensions_is_named_once_against_the_rest() {
    let [alert] = &alerts(&grouped(|sector, channel, _| sector + channel == 0))[..] else { panic!("one alert") };
    assert_eq!(
        (text(&alert["kind"]), &alert["group"]),
        ("weak_spot", &json!({ "sector": "energy", "channel": "social" }))
    );
    assert_eq!([counts(&alert["figure"]), counts(&alert["against"])], [(140, 400), (2080, 3200)]);
}

#[test]
fn a_number_is_searched_by_its_quarters_and_a_filter_finds_the_same_rows() {
    let desk = grouped(|_, _, size| size >= 75);
    let alert = &alerts(&desk)[0];
    assert_eq!(alert["group"], json!({ "mcap": "75 or more" }));
    let rows = (0..3600).filter(|row| row * 37 % 101 >= 75).count() as u64;
    assert_eq!(counts(&alert["figure"]).1, rows);
    for (condition, expected) in
        [("mcap>=75", rows), ("mcap>74.5", rows), ("mcap<75", 3600 - rows), ("sector!=tech", 2400)]
    {
        assert_eq!(
            counts(desk.show(&format!("direction --where {condition}")).overall("accuracy")).1,
            expected,
            "{condition}"
        );
    }
    mentions(&desk.refusal("show direction --where cap>5"), &["no dimension \"cap\""]);
}

#[test]
fn a_group_of_cases_falls_on_its_own_and_runs_have_a_chart_over_time() {
    let run = |row: usize| {
        let (night, case) = (row / 60, row % 60);
        let fails = (case < 15 && night >= 28) || (case + night) % 20 == 0;
        format!(
            "agent,c{case},n{night},{},{},{}",
            day(night),
            ["orders", "quotes"][usize::from(case >= 15)],
            ["pass", "fail"][usize::from(fails)]
        )
    };
    let desk = Desk::with(&table("system,case,trial,at,topic,verdict", (0..30 * 60).map(run)));
    let found = alerts(&desk);
    let alert =
        found.iter().find(|alert| alert["kind"] == "fell" && alert["group"] == json!({ "topic": "orders" })).unwrap();
    assert_eq!((text(&alert["since"]), counts(&alert["figure"])), (&*day(28), (0, 30)));
    assert!(found.iter().all(|alert| alert["group"] != json!({ "topic": "quotes" })));
    desk.text("show runs --chart runs.svg");
    mentions(&std::fs::read_to_string(desk.path("runs.svg")).unwrap(), &["Runs passed over time"]);
}

#[test]
fn an_outcome_that_later_ones_have_passed_is_overdue() {
    let desk = Desk::with(&calls("v1", 0..60, 32));
    desk.import(format!("system,question,made_at,due_at,direction\nv1,open,{},{},up\n", day(2), day(3)), "");
    let [alert] = &alerts(&desk)[..] else { panic!("one alert") };
    assert_eq!([text(&alert["kind"]), text(&alert["since"])], ["overdue", &day(3)]);
}

#[test]
fn a_digest_holds_a_period_against_the_one_before_and_keeps_names_as_text() {
    let desk = Desk::with(&calls("<b>v1|*", 0..60, 32));
    desk.import(calls("<b>v1|*", 60..65, 18), "");
    for file in ["digest.html", "digest.md"] {
        desk.text(&format!("report --kind digest --from {} --out {file}", day(61)));
        let page = std::fs::read_to_string(desk.path(file)).unwrap();
        mentions(&page, &["90 of 250", "160 of 250", "has been worse since", "bs1-"]);
        assert!(!page.contains("<b>v1") && !page.contains("<script"), "{page}");
    }
    mentions(&desk.refusal("report --kind digest --from 2030-01-01 --out a.md"), &["is after the last"]);
}

#[test]
fn the_demo_has_a_fall_and_a_weak_spot() {
    let desk = Desk::with_demo();
    let found = alerts(&desk);
    assert_eq!(item(&json!(found), "system", "wire-fast")["kind"], "fell");
    assert_eq!(item(&json!(found), "system", "wire-wide")["group"], json!({ "sector": "energy", "channel": "social" }));
}
