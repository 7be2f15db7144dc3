//! What a view opens on, and what a row says of itself.

use backsight_api::{Backsight, Filter, Progress, Query, RowTable, SystemId, View};

use super::*;

#[test]
fn direction_opens_on_slices_that_the_system_in_focus_has() {
    let row = |row: usize| match row % 4 {
        0 => format!("decades,q{row},{}-06-01,,up,1", 1920 + row / 4),
        2 => format!("years,q{row},{}-{:02}-01,,up,1", 2010 + row / 4 % 10, 1 + row / 20),
        _ => format!("regimes,q{row},{},{},up,1", day(row), ["calm", "wild"][row / 2 % 2]),
    };
    let desk = Desk::with(&table("system,question,due_at,regime,direction,outcome", (0..200).map(row)));
    let store = Backsight::at(&desk.store()).unwrap();
    for (system, slices) in [("decades", None), ("years", Some("year")), ("regimes", Some("regime"))] {
        let focus = SystemId { dataset: "default".to_owned(), system: system.to_owned(), reported: false };
        assert_eq!(
            store.usual_slices(&Filter::default(), Some(&focus), &Progress::default()).unwrap().as_deref(),
            slices
        );
    }
}

#[test]
fn compare_opens_against_a_system_that_is_called_the_baseline() {
    let desk =
        Desk::with("system,question,probability,outcome\nagent_raw,a,0.7,1\nbaseline,a,0.5,1\nagent_tuned,a,0.8,1\n");
    let report = Backsight::at(&desk.store()).unwrap().report(&Query::of(View::Compare), &Progress::default()).unwrap();
    let versus = report.panels[0].versus.as_ref().unwrap();
    assert_eq!([&versus.baseline, &versus.candidate], ["baseline", "agent_tuned"]);
}

#[test]
fn a_route_says_which_skill_was_expected_and_whether_it_was_called() {
    let desk = Desk::with("case,expected,plan\na,search,quote\n");
    let run = Backsight::at(&desk.store())
        .unwrap()
        .run(&Filter::default(), RowTable::Routes, 0, &Progress::default())
        .unwrap();
    assert_eq!(run.routing.unwrap(), "search was expected, and it was not called.");
    mentions(&desk.text("show routing --rows misses"), &["not called"]);
}

#[test]
fn a_correction_can_clear_an_explanation() {
    let desk = Desk::with("question,probability\na,0.7\n");
    desk.text("resolve a yes --source filing --explanation Mistaken");
    let cleared = desk.command("resolve a yes --source filing --correct typo --explanation").arg("").output().unwrap();
    assert!(cleared.status.success());
    assert!(!desk.json("show queue")["settled"].to_string().contains("Mistaken"));
    desk.text("export record --out all.jsonl");
    desk.text("--store again.backsight import all.jsonl");
    assert!(!desk.text("--store again.backsight show queue --json").contains("Mistaken"));
}
