use serde_json::{Value, json};

use crate::support::*;

/// A system's call on each of these days, right unless `wrong` says so.
fn calls(system: &str, days: std::ops::Range<usize>, wrong: impl Fn(usize) -> bool) -> Vec<String> {
    days.map(|n| format!("{system},q{n},{},{},{}", day(n), if (n % 2 == 0) != wrong(n) { 0.8 } else { 0.2 }, 1 - n % 2))
        .collect()
}

fn desk_of(rows: &[Vec<String>]) -> Desk {
    Desk::with(&table("system,question,due_at,probability,outcome", rows.concat()))
}

fn compared(desk: &Desk, arguments: &str) -> Vec<Value> {
    Figures::new(desk.json(&format!("compare {arguments}"))).all().to_vec()
}

#[test]
fn unlike_periods_are_cut_to_their_common_one() {
    let desk = desk_of(&[
        calls("old", 0..100, |n| n % 3 == 0),
        calls("new", 40..130, |n| n % 30 == 0).into_iter().filter(|row| !row.contains("q50,")).collect(),
    ]);
    let figures = compared(&desk, "old new");
    assert_eq!(
        (counts(&figures[0]), &figures[0]["excluded"], finding(&figures[0])),
        ((57, 59), &json!({ "outside_period": 30 }), "better")
    );
    assert_eq!(
        (counts(&figures[1]), &figures[1]["excluded"]),
        ((39, 59), &json!({ "outside_period": 40, "unpaired": 1 }))
    );
    assert_eq!(counts(&figures[2]), (18, 18));
    mentions(
        &desk.text("compare old new"),
        &["39 of 59 → 57 of 59", &format!("common one: {} to {}", day(40), day(99))],
    );
    assert_eq!(finding(&compared(&desk, "new old")[0]), "worse");
    assert_eq!(desk.json("compare old new --rows outside_period")["pages"][0]["total"], 30);

    let scores = compared(&desk, "old new --on calibration");
    close(&scores[0]["claim"]["difference"]["value"], -18.0 * (0.64 - 0.04) / 59.0);
    assert_eq!(finding(&scores[0]), "better");
}

#[test]
fn a_candidate_cannot_win_by_not_answering() {
    let hard = |n: usize| n.is_multiple_of(3);
    let silent = calls("new", 0..120, |_| false)
        .into_iter()
        .enumerate()
        .map(|(n, row)| if hard(n) { row.replace(",0.8,", ",,").replace(",0.2,", ",,") } else { row });
    let figures = compared(&desk_of(&[calls("old", 0..120, |n| n % 6 == 1), silent.collect()]), "old new");
    assert_eq!((counts(&figures[0]), finding(&figures[0])), ((80, 80), "not_established"));
    assert_eq!(figures[0]["claim"]["answered_only"]["unanswered"], 40);
}

#[test]
fn a_pair_is_as_weak_as_its_weaker_side_and_is_sliced_by_the_candidates_values() {
    let desk = Desk::with(
        "system,evidence,question,mood,probability,outcome\nold,synthetic,a,x,0.2,1\nold,synthetic,b,x,0.8,1\nnew,live,a,x,0.8,1\nnew,live,b,y,0.8,1\n",
    );
    let figures = Figures::new(desk.json("compare old new --by mood"));
    assert_eq!(figures.of("new").overall("accuracy")["evidence_class"], "synthetic");
    assert_eq!(["x", "y"].map(|mood| counts(figures.of("old").slice("accuracy", "mood", mood))), [(0, 1), (1, 1)]);
    mentions(&desk.refusal("compare old newer"), &["no system \"newer\"", "new, old"]);
    mentions(&desk.refusal("compare old new --on ranges"), &["ranges"]);
}
