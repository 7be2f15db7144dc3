//! Public logs. The answers are those of `shared/data/README.md`.

use serde_json::json;

use super::*;

#[test]
fn the_airline_transcripts_give_the_published_pass_k() {
    let Some(desk) = with_real("airline/gpt-4o-airline.json") else { return };
    let runs = desk.show("runs");
    assert_eq!(passed(&runs), (84, 200, json!({ "fail": 116 })));
    assert_eq!(counts(runs.overall("case_pass_rate")), (10, 50));
    for (k, published) in [(1, 0.420), (2, 0.273), (3, 0.220), (4, 0.200)] {
        let ours = runs.overall(&format!("pass_hat_{k}"))["value"].as_f64().unwrap();
        assert!((ours - published).abs() < 5e-4, "pass^{k} is {ours}");
    }
    assert_eq!(runs.overall("run_pass_rate")["interval"]["units"], 50);
}

#[test]
fn the_airline_tool_calls_give_the_reference_routing() {
    let Some(desk) = with_real("airline/gpt-4o-airline.json") else { return };
    let routing = desk.show("routing --by trial");
    assert_eq!(
        ["plan_inclusion", "top1", "top3"].map(|metric| counts(routing.overall(metric))),
        [(296, 396), (100, 396), (178, 396)]
    );
    assert_eq!(
        ["0", "1", "2", "3"].map(|trial| counts(routing.slice("plan_inclusion", "trial", trial))),
        [(71, 99), (74, 99), (77, 99), (74, 99)]
    );
    assert_eq!(counts(in_table(&routing, "skills", "update_reservation_passengers")), (2, 12));
}

#[test]
fn real_inspect_logs_are_counted_from_their_rows() {
    for (file, expected) in [
        ("log_streaming.eval", (3, 4, json!({ "fail": 1 }))),
        ("2025-05-12T20-28-13-04-00_popularity.json", (2, 3, json!({ "fail": 1 }))),
        ("2025-02-11T15-17-00-05-00_popularity_dPiJifoWeEQBrfWsAopzWr.eval", (0, 10, json!({ "unproven": 10 }))),
    ] {
        let Some(desk) = with_real(&format!("inspect/{file}")) else { return };
        assert_eq!(passed(&desk.show("runs")), expected, "{file}");
    }
}

#[test]
fn a_headline_with_no_rows_is_reported_and_passes_nothing() {
    let Some(desk) = with_real("inspect/2025-05-12T20-28-13-04-00_no-samples.json") else { return };
    // The file plans three samples, and its headline is 2/3.
    assert_eq!(passed(&desk.show("runs")), (0, 3, json!({ "missing": 3 })));
    let reported = desk.show("reported");
    assert_eq!(reported.all()[0]["basis"], "reported");
    close(&reported.all()[0]["value"], 2.0 / 3.0);
}

#[test]
fn skipped_junit_tests_are_unproven() {
    let Some((fail, mpi)) = with_real("junit/junit.fail.xml").zip(with_real("junit/junit.mpi.standalone.xml")) else {
        return;
    };
    assert_eq!(passed(&fail.show("runs")), (3, 5, json!({ "fail": 1, "unproven": 1 })));
    assert_eq!(passed(&mpi.show("runs")), (96, 97, json!({ "unproven": 1 })));
    assert_eq!(fail.show("runs").overall("run_pass_rate")["kind"], "deterministic");
}

#[test]
fn a_tempo_trace_with_no_verdict_is_unproven() {
    let Some(desk) = with_real("otel/tempo_export_with_batches.json") else { return };
    let runs = desk.show("runs");
    assert_eq!(passed(&runs), (0, 1, json!({ "unproven": 1 })));
    mentions(&limits(runs.overall("run_pass_rate")), &["sampled"]);
    // Read from the file with Python: its 86 spans cover 4,661,315,800 ns, and one is a tool call.
    close(&runs.overall("median_latency_ms")["value"], 4661.3158);
    let trace = desk.json("show trace");
    assert_eq!(item(&trace["runs"][0]["transcript"]["steps"], "kind", "tool")["name"], "helm_list_releases");
}
