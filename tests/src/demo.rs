use backsight_api::{Backsight, View};

use crate::properties::counts_open_their_rows;
use crate::support::*;

#[test]
fn the_demo_tells_its_story_and_is_synthetic_throughout() {
    let desk = Desk::with_demo();
    let (calibration, direction, routing) =
        (desk.show("calibration"), desk.show("direction --by regime"), desk.show("routing --by skill"));
    for figure in calibration.all().iter().chain(direction.all()).chain(routing.all()) {
        assert_eq!(figure["evidence_class"], "synthetic");
    }

    let latest = direction.of("atlas-v3");
    assert_eq!(
        ["trending", "volatile"].map(|regime| finding(latest.slice("accuracy", "regime", regime))),
        ["better", "worse"]
    );
    assert_eq!(latest.overall("accuracy")["excluded"].as_object().unwrap().len(), 7, "every kind of exclusion");
    assert_eq!(direction.of("atlas-v2").overall("accuracy")["claim"]["answered_only"]["finding"], "better");
    let value = |figure: &serde_json::Value| figure["value"].as_f64().unwrap();
    assert!(value(calibration.of("atlas-v1").overall("confidence_when_wrong")) > 0.7, "overconfidence");
    let broken = |system| value(routing.of(system).slice("plan_inclusion", "skill", "options_chain"));
    assert!(broken("atlas-v2") > 0.8 && broken("atlas-v3") < 0.3);
    for client in ["Alder␣Capital", "Birch␣Pensions"] {
        assert!(
            counts(desk.show(&format!("direction --where client={client}")).of("atlas-v3").overall("accuracy")).1 > 200
        );
    }

    desk.text("demo");
    mentions(&desk.text("saved demo-regimes"), &["atlas-v3,regime=volatile,accuracy"]);
    assert_eq!(desk.show("direction --by regime"), direction, "a second demo adds nothing");
    desk.text("verify");
    for &view in View::ALL {
        counts_open_their_rows(&Backsight::at(&desk.store()).unwrap(), view, 7);
    }
}
