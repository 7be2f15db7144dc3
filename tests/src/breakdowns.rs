//! How far a view's work may go: the limit on groups, and cancelling.

use backsight_api::{Backsight, ErrorCode, Progress, Query, View};

use crate::support::*;

#[test]
fn too_many_groups_are_refused_and_the_limit_is_named() {
    let rows: String = (0..5001).map(|row| format!("q{row},0.6,{},k{row}\n", row % 2)).collect();
    let desk = Desk::with(&format!("question,probability,outcome,ticket\n{rows}"));
    mentions(&desk.refusal("show direction --by ticket"), &["5,001 groups", "at most 5,000"]);
    assert_eq!(desk.show("direction --by ticket --where ticket=k1").slice("accuracy", "ticket", "k1")["n"], 1);
}

#[test]
fn a_cancelled_view_stops_and_can_be_asked_for_again() {
    let desk = Desk::with("question,probability,outcome\na,0.6,1\n");
    let store = Backsight::at(&desk.store()).unwrap();
    store.dashboard(&Query::of(View::Direction), &Progress::default()).unwrap();
    let (query, cancelled) = (Query::of(View::Calibration), Progress::default());
    cancelled.cancel();
    assert_eq!(store.dashboard(&query, &cancelled).unwrap_err().code, ErrorCode::Cancelled);
    assert_eq!(store.dashboard(&query, &Progress::default()).unwrap().systems[0].n, 1);
}
