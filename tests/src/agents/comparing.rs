//! Two versions, paired by case. Where d cases differ, all one way, the exact sign-flip test gives 2 / 2^d.

use serde_json::{Value, json};

use super::*;

const BEFORE: [usize; 10] = [3, 3, 3, 3, 3, 3, 3, 3, 3, 0];

fn versions(old: &[usize], new: &[usize]) -> Desk {
    Desk::with(&table(TRIALS, [trials("old", old, 3), trials("new", new, 3)].concat()))
}

fn compared(desk: &Desk, pair: &str) -> Figures {
    Figures::new(desk.json(&format!("compare {pair}")))
}

fn shifts(comparison: &Figures) -> Vec<&str> {
    list(&comparison.0["panels"][0]["cases"]).iter().map(|line| text(&line["shift"])).collect()
}

#[test]
fn the_same_fall_is_a_finding_over_six_cases_and_not_over_three() {
    for (after, fell, p, expected) in [
        ([3, 3, 3, 3, 3, 3, 1, 0, 0, 0], 3, 0.25, "not_established"),
        ([3, 3, 3, 2, 2, 2, 2, 1, 1, 0], 6, 0.03125, "worse"),
    ] {
        let comparison = compared(&versions(&BEFORE, &after), "old new");
        mentions(text(&comparison.0["panels"][0]["headline"]), &["27 of 30 → 19 of 30"]);
        let new = comparison.of("new");
        let rate = new.overall("run_pass_rate");
        assert_eq!(finding(rate), expected);
        close(&rate["claim"]["difference"]["p_value"], p);
        close(&rate["claim"]["difference"]["value"], -8.0 / 30.0);
        assert_eq!(shifts(&comparison), [vec!["regressed"; fell], vec!["unchanged"; 10 - fell]].concat());
    }
}

#[test]
fn leaving_out_the_hard_cases_is_no_improvement() {
    let comparison = compared(&versions(&[3, 3, 3, 0, 0, 0, 0, 0, 0, 0], &[3, 3, 3]), "old new");
    let new = comparison.of("new");
    assert_eq!(passed(&new), (9, 30, json!({ "missing": 21 })));
    assert_eq!(finding(new.overall("run_pass_rate")), "not_established");
    assert_eq!(shifts(&comparison), [vec!["incomplete"; 7], vec!["unchanged"; 3]].concat());
}

#[test]
fn cases_that_the_baseline_never_ran_are_no_win_over_it() {
    let comparison = compared(&versions(&[3; 3], &[3; 10]), "old new");
    assert_eq!(passed(&comparison.of("old")), (9, 30, json!({ "missing": 21 })));
    assert_eq!(finding(comparison.of("new").overall("run_pass_rate")), "not_established");
}

#[test]
fn scores_are_compared_by_wilcoxons_test() {
    let changes = [15, -4, 22, 9, 31, -12, 18, 27, 6, 35];
    let rows = changes.iter().enumerate().flat_map(|(case, change): (usize, &i32)| {
        [format!("old,{case},q,{}", 40 + case), format!("new,{case},q,{}", 40 + case as i32 + change)]
    });
    let comparison = compared(&Desk::with(&table("system,case,check,score", rows)), "old new");
    let score = in_table(&comparison, "scores", "q");
    let difference = &score["claim"]["difference"];
    assert_eq!(finding(score), "better");
    close(&difference["value"], 14.7);
    // scipy.stats.wilcoxon(changes).pvalue
    close(&difference["p_value"], 0.01953125);
    // scipy.stats.bootstrap's percentile interval, from a million draws.
    for (end, reference) in [("low", 5.6), ("high", 23.3)] {
        assert!((difference[end].as_f64().unwrap() - reference).abs() < 1.0, "{difference}");
    }
}

#[test]
fn a_skill_is_flagged_only_when_it_fell_by_more_than_chance() {
    let flagged = |broken: usize| -> Vec<Value> {
        let mut rows = Vec::new();
        for (system, at) in [("v1", day(0)), ("v2", day(30))] {
            for (skill, case) in (0..10).flat_map(|case| [("news", case), ("quote", case)]) {
                let called = if system == "v2" && skill == "news" && case < broken { "other" } else { skill };
                rows.push(format!("{system},{at},{skill}{case},{skill},{called}"));
            }
        }
        let routing = Desk::with(&table("system,at,case,expected,plan", rows)).show("routing");
        let skills = &item(&item(&routing.0["panels"], "system", "v2")["tables"], "id", "skills")["rows"];
        list(skills).iter().filter(|row| !row["flag"].is_null()).map(|row| row["label"].clone()).collect()
    };
    // One-sided, 1 / 2^3 is chance and 1 / 2^8 is not, even as one of two skills.
    assert!(flagged(3).is_empty());
    assert_eq!(flagged(8), [json!("news")]);
}

#[test]
fn the_demos_cheaper_harness_falls_and_the_next_recovers() {
    let desk = Desk::with_demo();
    let fall = compared(&desk, "harness-v1 harness-v2-cheap");
    mentions(text(&fall.0["panels"][0]["headline"]), &["27 of 30 → 19 of 30"]);
    assert_eq!(finding(&fall.all()[0]), "worse");
    assert!(shifts(&fall).iter().filter(|shift| **shift == "regressed").count() >= 6);
    let [before, cheap] = ["harness-v1", "harness-v2-cheap"]
        .map(|system| fall.of(system).slice("mean_cost", "result_kind", "model_dependent")["value"].as_f64().unwrap());
    assert!(cheap < before);
    let recovery = compared(&desk, "harness-v2-cheap harness-v3");
    assert_eq!(finding(&recovery.all()[0]), "better");
    assert!(counts(&recovery.all()[0]).0 >= 27);
}
