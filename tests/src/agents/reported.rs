//! Figures published without their rows. The answers are those of `shared/data/README.md`, or are read from the files.

use serde_json::{Value, json};

use super::*;

const STARVED_RUN: &str = "2026-05-24T04";

/// A metric of the whole run whose id starts so.
#[track_caller]
fn of_run<'a>(figures: &'a Figures, metric: &str, run: &str) -> &'a Value {
    let is_it = |figure: &&Value| figure["metric"] == metric && text(&figure["group"]["run"]).starts_with(run);
    figures.all().iter().find(is_it).unwrap()
}

#[test]
fn the_oil_agents_figures_come_out_as_published() {
    let Some(desk) = with_real("oil-agent") else { return };
    let (direction, routing) = (desk.show("direction"), desk.show("routing"));
    let full = of_run(&direction, "accuracy", "2026-05-24T21");
    assert_eq!([full, of_run(&direction, "accuracy", "2026-05-25T08")].map(counts), [(129, 237), (55, 110)]);
    close(&full["interval"]["low"], 0.480695);
    close(&full["interval"]["high"], 0.606500);

    assert_eq!(counts(of_run(&routing, "top1", "2026-05-23")), (14, 60));
    assert!(of_run(&routing, "plan_inclusion", "2026-05-23")["value"].is_null());
    let plans = ["2026-05-24T00", "2026-05-24T15", "2026-05-25T09"].map(|run| of_run(&routing, "plan_inclusion", run));
    assert_eq!(plans.map(counts), [(47, 60), (49, 60), (49, 60)]);
    close(&plans[2]["interval"]["low"], 0.700802);
    close(&plans[2]["interval"]["high"], 0.894422);
    for figure in direction.all().iter().chain(routing.all()) {
        assert_eq!((text(&figure["basis"]), finding(figure)), ("reported", "descriptive"));
    }
}

#[test]
fn the_oil_agents_skills_are_drawn_over_its_runs_with_the_republished_one_once() {
    let Some(desk) = with_real("oil-agent") else { return };
    let routing = desk.show("routing");
    let map = plot(&routing, "heat_map");
    let labels: Vec<&str> = list(&map["columns"]).iter().map(|column| text(&column["label"])).collect();
    assert_eq!(labels, ["2026-05-23 06:57", "2026-05-24 00:08", "2026-05-24 15:38", "2026-05-25 09:09"]);
    assert_eq!(list(&map["rows"]).len(), 20);
    // The first run gave only top-1 by skill.
    assert_eq!(heat_row(map, "compose_signal"), [None, Some((2, 3)), Some((3, 3)), Some((3, 3))]);
    assert_eq!(heat_row(map, "sense_tank_state"), [None, Some((0, 3)), Some((0, 3)), Some((0, 3))]);
}

#[test]
fn the_oil_agents_run_on_empty_data_can_be_invalidated_alone() {
    let Some(path) = real_data("oil-agent") else { return };
    let desk = Desk::new();
    let import = desk.import_real(&path, "");
    assert_eq!(counts(of_run(&desk.show("direction"), "accuracy", STARVED_RUN)), (16, 28));
    desk.text(&format!("invalidate {} --run {STARVED_RUN} --reason empty␣data", text(&import["batch"])));
    let direction = desk.show("direction");
    mentions(text(&of_run(&direction, "accuracy", STARVED_RUN)["why"]), &["empty data"]);
    assert_eq!(counts(of_run(&direction, "accuracy", "2026-05-24T21")), (129, 237));
}

#[test]
fn the_etf_agents_passed_gate_does_not_vouch_for_an_ungated_metric() {
    let Some(desk) = with_real("etf-agent") else { return };
    let reported = desk.show("reported").of("qwen3:8b 1e31b74");
    let units = reported.slice("other", "metric", "research_units_correct/mean");
    close(&units["value"], 1.0 / 3.0);
    assert_eq!((&units["n"], &units["basis"]), (&json!(6), &json!("reported")));
    mentions(&limits(units), &["passed its gate", "not gated"]);
    // A latency is no rate, so it has no count and no interval.
    let latency = reported.slice("other", "metric", "latency_ms/mean");
    close(&latency["value"], 21493.661667);
    assert!(latency["k"].is_null() && latency["interval"].is_null());
}

#[test]
fn a_plain_table_is_reported_and_has_no_rows_to_open_or_pair() {
    let desk = Desk::with("system,metric,value,n\nv1,accuracy,0.5443,237\nv1,plan_inclusion,81.67%,60\n");
    assert_eq!(counts(desk.show("direction").overall("accuracy")), (129, 237));
    assert_eq!(counts(desk.show("routing").overall("plan_inclusion")), (49, 60));
    mentions(&desk.text("show direction"), &["not recomputed"]);
    mentions(&desk.refusal("show direction --rows total"), &["without its rows"]);
    mentions(&desk.refusal("show routing --chart skills.svg"), &["reported figures have no chart"]);
    desk.import("system,case,verdict\nv2,a,pass\n", "");
    mentions(&desk.refusal("compare v1 v2"), &["no rows to pair"]);
}

#[test]
fn no_count_is_made_up_for_a_rate_that_no_count_gives() {
    // 3 of 7 is 0.43, and 4 of 7 is 0.57.
    let direction = Desk::with("metric,value,n\naccuracy,0.55,7\n").show("direction");
    assert!(direction.overall("accuracy")["k"].is_null());
    close(&direction.overall("accuracy")["value"], 0.55);
    mentions(&Desk::new().import_refusal("metric,value,n\naccuracy,54.4,237\n", ""), &["line 2", "percent"]);
}

#[test]
fn a_note_on_a_batch_of_outcomes_stands_beside_the_forecasts_that_it_settles() {
    let desk = Desk::with("question,probability\nq1,0.8\n");
    let outcomes = desk.import("question,outcome\nq1,yes\n", "");
    desk.text(&format!("annotate {} --reason Provisional", text(&outcomes["batch"])));
    mentions(&limits(desk.show("calibration").overall("brier")), &["Note: Provisional"]);
}
