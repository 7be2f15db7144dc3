//! Every built-in check against the cases in `fixtures/checks`, whose right verdicts were set before they were run.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::*;

#[test]
fn every_check_flags_what_it_must_and_nothing_else() {
    let mut tried = BTreeSet::new();
    for file in std::fs::read_dir(repository().join("fixtures/checks")).unwrap().map(|entry| entry.unwrap().path()) {
        if file.extension().is_some_and(|extension| extension == "toml") {
            let desk = Desk::new();
            desk.write("cases.toml", std::fs::read(&file).unwrap());
            assert_eq!(desk.json("check cases.toml")["controls_wrong"], json!([]), "in {}", file.display());
            for grader in desk.json("show graders")["graders"].as_array().unwrap() {
                let controls = grader["controls"].as_array().unwrap().iter();
                tried.extend(controls.map(|control| {
                    [&grader["grader"], &control["should"]].map(|word| word.as_str().unwrap().to_owned())
                }));
            }
        }
    }
    for check in backsight_checks::BUILT_IN {
        for verdict in ["pass", "fail", "unproven"] {
            assert!(
                tried.contains(&[check.to_string(), verdict.to_owned()]),
                "{check} has no case that should be {verdict}"
            );
        }
    }
}

#[test]
fn a_verdict_under_other_settings_is_unproven_until_the_runs_are_checked_again() {
    let desk = Desk::new();
    let suite = |words: u32| {
        format!(
            "[contract]\nname = \"default\"\nversion = {words}\n[[checks]]\nid = \"short\"\ntype = \"text\"\nmax_words = {words}\n"
        )
    };
    desk.import(r#"{"kind":"run","case":"a","answer":"one two three"}"#, "");
    let standing = || desk.show("runs").overall("run_pass_rate")["non_passes"].clone();
    desk.write("suite.toml", suite(5));
    desk.text("check suite.toml");
    assert_eq!(standing(), json!({}));
    desk.write("suite.toml", suite(2));
    desk.text("import suite.toml");
    assert_eq!(standing(), json!({ "unproven": 1 }));
    desk.text("check");
    assert_eq!(standing(), json!({ "fail": 1 }));
}
