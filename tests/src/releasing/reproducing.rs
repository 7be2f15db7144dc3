//! Whether a decision is reproduced, on the frozen version 3 store. Its one decision shipped `new` on three runs.

use backsight_api::{Backsight, GateRequest, Progress, Readiness};
use backsight_record::{Decision, Fulfilment, METHOD_VERSION};
use backsight_view::Reproduction;

use super::*;

fn frozen() -> (Desk, String) {
    let desk = Desk::new();
    std::fs::copy(repository().join("fixtures/stores/v3/store.backsight"), desk.store()).unwrap();
    let id = text(&desk.json("show decisions")["decisions"][0]["id"]).to_owned();
    (desk, id)
}

/// As it was stored, and what its snapshot gives today.
fn stored() -> (Decision, Readiness) {
    let ((desk, id), progress) = (frozen(), &Progress::default());
    desk.text("export record --out record.jsonl");
    let record = read(&desk, "record.jsonl");
    let decision = serde_json::from_str(record.lines().find(|line| line.starts_with(r#"{"kind":"decision""#)).unwrap());
    let then = Backsight::at(&desk.store()).unwrap().as_of(&id, progress).unwrap();
    (decision.unwrap(), then.readiness(&GateRequest::default(), progress).unwrap().unwrap())
}

fn nudge(decision: &mut Decision, by: f64) {
    let value = &mut decision.figures[0]["value"];
    *value = json!(value.as_f64().unwrap() + by);
}

#[test]
fn it_is_reproduced_whatever_the_wording() {
    let (desk, id) = frozen();
    let detail = desk.json(&format!("--as-of {id} show decisions"));
    assert_eq!(json!([detail["reproduced"], detail["reproduction"]]), json!([true, "reproduced"]));

    let (mut decision, readiness) = stored();
    for kept in &mut decision.requirements {
        (kept.name, kept.reason) = ("Another name".to_owned(), "Other words.".to_owned());
    }
    for figure in &mut decision.figures {
        figure["claim"]["text"] = json!("Other words.");
        figure["claim"]["limits"] = json!(["One", "Two", "Three", "Four"]);
        figure["display"]["counts"] = json!("all");
    }
    nudge(&mut decision, 1e-11);
    assert_eq!(Reproduction::of(&decision, &readiness), Reproduction::Reproduced);
    assert!(backsight_analysis::diffs(&decision, &readiness).iter().all(|shift| !shift.changed));
}

#[test]
fn another_number_count_or_state_is_put_down_to_the_method_only_if_that_has_changed() {
    let (stored, readiness) = stored();
    let changes: [fn(&mut Decision); 5] = [
        |decision| nudge(decision, 1e-8),
        |decision| decision.figures[0]["n"] = json!(4),
        |decision| decision.figures[0]["evidence_class"] = json!("live"),
        |decision| decision.figures[0]["excluded"] = json!({ "retracted": 1 }),
        |decision| decision.requirements[0].state = Fulfilment::Met,
    ];
    for change in changes {
        let mut decision = stored.clone();
        change(&mut decision);
        assert_eq!(Reproduction::of(&decision, &readiness), Reproduction::MethodChanged);
        decision.method_version = METHOD_VERSION;
        assert_eq!(Reproduction::of(&decision, &readiness), Reproduction::Differs);
    }
}
