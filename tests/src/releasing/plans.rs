//! Files of plans.

use super::*;

#[test]
fn a_mistake_in_a_plan_names_its_line() {
    let desk = Desk::new();
    let of_runs = |rest: &str| study("s", "run_pass_rate", rest);
    let second_rule = |rule: &str| format!("[policy]\nid = 'p'\nrequirements = [\n{{ kind = 'gates' }},\n{rule},\n]");
    for (plans, parts) in [
        (of_runs("treshold = 0.7"), ["line 6", "treshold"]),
        (of_runs("threshold = 70"), ["line 6", "write 0.9 for 90%"]),
        (of_runs("threshold = nan"), ["line 6", "expected a number"]),
        (of_runs("baseline = 'v2'"), ["line 6", "another system"]),
        (of_runs("threshold = 0.7\nsize = 0"), ["line 7", "at least 1"]),
        (of_runs("threshold = 0.7\nlimit = 'prod'"), ["line 7", "shadow"]),
        (of_runs("threshold = 0.7\nfrom = 2020-13-01"), ["line 7", "date"]),
        (of_runs(""), ["line 1", "threshold is needed"]),
        (study("s", "auc", ""), ["line 1", "size is needed"]),
        (study("s", "profit", ""), ["line 5", "profit"]),
        ("[[study]]\nid = 's'".to_owned(), ["line 1", "no hypothesis"]),
        ("[[studdy]]\nid = 's'".to_owned(), ["line 1", "[[study]]"]),
        (second_rule("{ kind = 'size' }"), ["line 5", "size is needed"]),
        (second_rule("{ kind = 'sizes' }"), ["line 5", "non_inferior"]),
        (second_rule("{ kind = 'threshold', metric = 'brier', at_least = 0.2 }"), ["line 5", "give at_most"]),
        (second_rule("{ kind = 'gates', where = { evidence = 'live' } }"), ["line 5", "cannot name evidence"]),
        (card("k", "traces = ['abc']"), ["line 10", "SHA-256"]),
        (format!("{FAILURE}state = 'closed'"), ["line 8", "state"]),
    ] {
        let message = refused(&desk, &plans);
        mentions(&message, &["plans.toml"]);
        mentions(&message, &parts);
    }
}

#[test]
fn a_file_is_registered_whole_or_not_at_all_and_only_once() {
    let desk = Desk::new();
    runs(&desk, "v2", "pppppp");
    let (plan, before) = (study_of_twenty("s", ""), desk.text("checkpoint"));
    mentions(&refused(&desk, &format!("{plan}{FAILURE}")), &["does not have"]);
    mentions(&refused(&desk, &plan.repeat(2)), &["two texts"]);
    assert_eq!(desk.text("checkpoint"), before);
    assert!(register(&desk, &plan)["batch"].is_string());
    assert!(register(&desk, &plan)["batch"].is_null());
}
