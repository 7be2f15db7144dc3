use serde_json::{Value, json};

use crate::support::*;

fn desk_of(rows: impl IntoIterator<Item = (String, u8)>) -> Desk {
    Desk::with(&table(
        "question,probability,outcome",
        rows.into_iter().enumerate().map(|(n, (p, y))| format!("q{n},{p},{y}")),
    ))
}

fn plot<'a>(figures: &'a Figures, id: &str) -> &'a Value {
    figures.0["panels"][0]["plots"].as_array().unwrap().iter().find(|plot| plot["id"] == id).unwrap()
}

/// Every chart can be drawn, and none holds a number that is not one.
fn draws(desk: &Desk) {
    for chart in ["calibration --plot reliability", "calibration --plot binned", "direction --plot intervals"] {
        desk.text(&format!("show {chart} --chart out.svg"));
        assert!(!std::fs::read_to_string(desk.path("out.svg")).unwrap().contains("NaN"), "{chart}");
    }
}

#[test]
fn no_rows() {
    let desk = desk_of([]);
    for view in ["calibration", "direction --by month", "routing", "forecasts"] {
        assert!(desk.show(view).all().is_empty());
    }
    mentions(&desk.text("show routing"), &["needs runs"]);
    assert_eq!(desk.json("export forecasts --out out.csv")["rows"], 0);
    mentions(&desk.refusal("show direction --chart out.svg"), &["nothing to chart"]);
}

#[test]
fn nothing_settled_is_undefined_and_never_zero() {
    let desk = Desk::with("question,probability\na,0.7\n");
    for figure in desk.show("calibration").all().iter().chain(desk.show("direction").all()) {
        assert_eq!(
            (&figure["value"], &figure["n"], &figure["interval"]),
            (&Value::Null, &json!(0), &Value::Null),
            "{figure}"
        );
        assert_ne!(finding(figure), "better");
    }
}

#[test]
fn one_row() {
    let desk = desk_of([("0.8".into(), 1)]);
    let (calibration, direction) = (desk.show("calibration"), desk.show("direction"));
    close(&calibration.overall("brier")["value"], 0.04);
    for figure in [calibration.overall("brier"), direction.overall("accuracy")] {
        assert_eq!((&figure["interval"], finding(figure)), (&Value::Null, "not_established"));
        mentions(&limits(figure), &["Only 1 question"]);
    }
    draws(&desk);
}

#[test]
fn all_outcomes_alike() {
    let desk = desk_of((0..30).map(|_| ("0.9".into(), 1)));
    let calibration = desk.show("calibration");
    close(&calibration.overall("unc")["value"], 0.0);
    for metric in ["auc", "brier_skill"] {
        mentions(calibration.overall(metric)["why"].as_str().unwrap(), &["every outcome is the same"]);
    }
    assert_eq!(finding(calibration.overall("brier")), "not_established");
    let direction = desk.show("direction");
    assert_eq!(
        (counts(direction.overall("accuracy")), finding(direction.overall("accuracy"))),
        ((30, 30), "not_established")
    );
    assert!(direction.overall("accuracy")["interval"]["low"].as_f64().unwrap() < 0.9);
    draws(&desk);
}

#[test]
fn probabilities_of_exactly_zero_and_one() {
    let right = [("0".into(), 0), ("1".into(), 1)];
    let calibration = desk_of(right.clone()).show("calibration");
    assert_eq!(
        (&calibration.overall("brier")["value"], &calibration.overall("log_loss")["value"]),
        (&json!(0.0), &json!(0.0))
    );

    let desk = desk_of(right.into_iter().chain([("1".into(), 0), ("0".into(), 0)]));
    let calibration = desk.show("calibration");
    close(&calibration.overall("brier")["value"], 0.25);
    assert_eq!(
        (&calibration.overall("log_loss")["value"], &calibration.overall("log_loss")["display"]["value"]),
        (&Value::Null, &json!("infinite"))
    );
    draws(&desk);
}

#[test]
fn forecasts_of_only_four_values_are_pooled_before_the_fit() {
    // Of ten forecasts each, 1, 6, 4 and 9 come true, so the middle two pool to a half.
    let levels = [(0.2, 1), (0.4, 6), (0.6, 4), (0.8, 9)];
    let desk = desk_of(
        levels.into_iter().flat_map(|(p, events)| (0..10).map(move |n| (p.to_string(), u8::from(n >= 10 - events)))),
    );
    let calibration = desk.show("calibration");
    let curve = plot(&calibration, "reliability")["curve"].as_array().unwrap();
    let curve: Vec<_> = curve
        .iter()
        .map(|level| (level["low"].as_f64().unwrap(), level["high"].as_f64().unwrap(), counts(&level["figure"])))
        .collect();
    assert_eq!(curve, [(0.2, 0.2, (1, 10)), (0.4, 0.6, (10, 20)), (0.8, 0.8, (9, 10))]);
    // Recalibrated, the score is (0.09 + 0.25 + 0.25 + 0.09) / 4 = 0.17, against a Brier score of 0.19.
    for (metric, value) in [("brier", 0.19), ("mcb", 0.02), ("dsc", 0.08), ("unc", 0.25), ("brier_skill", 0.24)] {
        close(&calibration.overall(metric)["value"], value);
    }
    draws(&desk);
}

#[test]
fn every_whole_percent_is_in_exactly_one_bin() {
    for written in [|percent: u8| format!("{percent}%"), |percent: u8| (f64::from(percent) / 100.0).to_string()] {
        let calibration = desk_of((0..=100).map(|percent| (written(percent), percent % 2))).show("calibration");
        let sizes = |stretches: &Value| {
            stretches.as_array().unwrap().iter().map(|bin| counts(&bin["figure"]).1).collect::<Vec<_>>()
        };
        let bins = &plot(&calibration, "binned")["bins"];
        assert_eq!(sizes(bins), [vec![10; 9], vec![11]].concat());
        assert_eq!(sizes(&plot(&calibration, "reliability")["histogram"]), [vec![5; 19], vec![6]].concat());
        close(&bins[1]["mean"], 0.145);
    }
}

#[test]
fn calls_with_a_confidence_are_calibrated_on_being_right() {
    let desk = Desk::with(
        "question,direction,confidence,change\na,up,0.9,1\nb,down,0.7,-1\nc,down,0.6,1\nd,up,,1\ne,abstain,,1\n",
    );
    let calibration = desk.show("calibration");
    close(&calibration.overall("brier")["value"], (0.01 + 0.09 + 0.36) / 3.0);
    assert_eq!(calibration.overall("brier")["excluded"], json!({ "missing": 1, "abstained": 1 }));
    close(&calibration.overall("confidence_when_right")["value"], 0.8);
    close(&calibration.overall("confidence_when_wrong")["value"], 0.6);
    draws(&desk);
}

#[test]
fn the_band_is_drawn_for_each_questions_last_forecast() {
    let rows = (0..8).flat_map(|question| {
        [(0, 0.3), (1, 0.6)].map(|(made, p)| format!("q{question},{},{p},{}", day(made), question % 2))
    });
    let calibration = Desk::with(&table("question,made_at,probability,outcome", rows)).show("calibration");
    let band = plot(&calibration, "reliability")["band"].as_array().unwrap();
    assert_eq!((band.len(), &band[0][0]), (1, &json!(0.6)));
    assert_eq!(calibration.overall("brier")["interval"]["units"], 8);
}
