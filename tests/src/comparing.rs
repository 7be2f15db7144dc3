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
    let figures = compared(&desk, "old new --on direction");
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
        &desk.text("compare old new --on direction"),
        &["39 of 59 → 57 of 59", &format!("common one: {} to {}", day(40), day(99))],
    );
    assert_eq!(finding(&compared(&desk, "new old")[0]), "worse");
    assert_eq!(desk.json("compare old new --rows outside_period")["pages"][0]["total"], 30);

    let scores = compared(&desk, "old new");
    assert_eq!(scores[0]["metric"], "brier");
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
    let desk = desk_of(&[calls("old", 0..120, |n| n % 6 == 1), silent.collect()]);
    assert_eq!(compared(&desk, "old new")[0]["claim"]["answered_only"]["unanswered"], 40);
    let figures = compared(&desk, "old new --on direction");
    assert_eq!((counts(&figures[0]), finding(&figures[0])), ((80, 80), "not_established"));
    assert_eq!(figures[0]["claim"]["answered_only"]["unanswered"], 40);
}

#[test]
fn a_pair_is_as_weak_as_its_weaker_side_and_is_sliced_by_the_candidates_values() {
    let desk = Desk::with(
        "system,evidence,question,mood,probability,outcome\nold,synthetic,a,x,0.2,1\nold,synthetic,b,x,0.8,1\nnew,live,a,x,0.8,1\nnew,live,b,y,0.8,1\n",
    );
    let figures = Figures::new(desk.json("compare old new --on direction --by mood"));
    assert_eq!(figures.of("new").overall("accuracy")["evidence_class"], "synthetic");
    assert_eq!(["x", "y"].map(|mood| counts(figures.of("old").slice("accuracy", "mood", mood))), [(0, 1), (1, 1)]);
    mentions(&desk.refusal("compare old newer"), &["no system \"newer\"", "new, old"]);
    mentions(&desk.refusal("compare old new --on ranges"), &["ranges"]);
}

#[test]
fn compare_gives_one_verdict_and_says_when_accuracy_disagrees() {
    // `bold` is right 4 times in 5 and always certain: Brier 0.2. `careful` is right 3 times in 4 and says how sure: 0.1.
    let row = |n: usize| {
        let toward = |chance: f64| if n.is_multiple_of(2) { chance } else { 1.0 - chance };
        let (bold, careful) =
            (toward(f64::from(!n.is_multiple_of(5))), toward(if (n / 2).is_multiple_of(4) { 0.4 } else { 0.9 }));
        format!("q{n},{},{bold},{careful:.1},{}", day(n), 1 - n % 2)
    };
    let desk = Desk::new();
    desk.import(
        table("question,due_at,bold,careful,outcome", (0..400).map(row)),
        "--map probability=bold --map probability=careful",
    );
    let figures = compared(&desk, "bold careful");
    let verdicts: Vec<_> = figures.iter().filter(|figure| finding(figure) != "descriptive").collect();
    assert_eq!(
        verdicts.iter().map(|figure| (text(&figure["metric"]), finding(figure))).collect::<Vec<_>>(),
        [("brier", "better")]
    );
    close(&verdicts[0]["claim"]["difference"]["value"], 0.25 * 0.36 + 0.75 * 0.01 - 0.2);
    mentions(&desk.text("compare bold careful"), &["Accuracy disagrees: it goes 80.0% → 75.0%"]);
    mentions(&desk.text("compare bold careful --on direction"), &["The Brier score disagrees"]);
}

#[test]
fn a_case_that_wavers_is_not_listed_with_one_that_broke() {
    let trials = |system: &'static str, case: &'static str, passes: usize, runs: usize| {
        (0..runs).map(move |trial| format!("{system},{case},{trial},{}", if trial < passes { "pass" } else { "fail" }))
    };
    let before = ["wavers", "broke"].into_iter().flat_map(|case| trials("v1", case, 10, 10));
    let rows = before.chain(trials("v2", "wavers", 10, 11)).chain(trials("v2", "broke", 0, 10));
    let desk = Desk::with(&table("system,case,trial,verdict", rows));
    let cases = &desk.json("compare v1 v2")["panels"][0]["cases"];
    assert_eq!(["broke", "wavers"].map(|case| text(&item(cases, "case", case)["shift"])), ["regressed", "varied"]);
    mentions(&desk.text("compare v1 v2"), &["1 regressed"]);
}
