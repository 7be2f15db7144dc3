//! Public data. Counts and scores are the sources' published or reference figures; intervals and baselines come from
//! `fixtures/reference/real_data.py`.

use serde_json::json;

use crate::support::*;

const AGENT: &str = "agent.evidence_adjusted_score";
pub const EARNINGS_ROLES: &str = "--as forecasts --map question=event --map subject=ticker --map score=agent.evidence_adjusted_score \
    --map score=baseline.assessment_score --map change=outcome.return_pct --set unit=percent --map due_at=outcome.end_date \
    --set evidence=replay";

fn desk_with(file: &str, flags: &str) -> Option<Desk> {
    let desk = Desk::new();
    desk.import_real(&real_data(file)?, flags);
    Some(desk)
}

pub fn earnings(half_width: u32) -> Option<Desk> {
    desk_with(
        "earnings/season.csv",
        &format!("{EARNINGS_ROLES} --set bullish_at={} --set bearish_at={}", 50 + half_width, 50 - half_width),
    )
}

#[test]
fn the_earnings_agent_has_no_established_edge() {
    let Some(desk) = earnings(5) else { return };
    let direction = desk.show("direction");
    let (agent, baseline) = (direction.of(AGENT), direction.of("baseline.assessment_score"));
    let accuracy = agent.overall("accuracy");
    assert_eq!((counts(accuracy), &accuracy["excluded"]), ((118, 214), &json!({ "abstained": 353, "missing": 40 })));
    assert_eq!(
        (finding(accuracy), &accuracy["evidence_class"], &accuracy["timing"]),
        ("not_established", &json!("replay"), &json!("untimed"))
    );
    assert_eq!(
        (&accuracy["claim"]["baseline"]["name"], counts(&accuracy["claim"]["baseline"])),
        (&json!("always down"), (109, 214))
    );
    close(&accuracy["interval"]["low"], 0.476441);
    close(&accuracy["interval"]["high"], 0.624098);
    close(&accuracy["claim"]["difference"]["low"], -0.127046);
    close(&accuracy["claim"]["difference"]["p_value"], 0.589105);
    assert_eq!(
        (counts(agent.overall("coverage")), counts(agent.overall("majority_baseline"))),
        ((214, 607), (109, 214))
    );
    let accuracy = baseline.overall("accuracy");
    assert_eq!((counts(accuracy), &accuracy["excluded"]), ((250, 487), &json!({ "abstained": 90, "missing": 30 })));

    let periods = [
        ("10-13", "10-28", (52, 85), (101, 188)),
        ("10-29", "11-04", (45, 84), (96, 192)),
        ("11-05", "11-13", (21, 45), (53, 107)),
    ];
    for (from, to, agent, baseline) in periods {
        let period = desk.show(&format!("direction --from 2026-{from} --to 2026-{to}"));
        assert_eq!(counts(period.of(AGENT).overall("accuracy")), agent);
        assert_eq!(counts(period.of("baseline.assessment_score").overall("accuracy")), baseline);
        mentions(&limits(period.of(AGENT).overall("accuracy")), &["1 forecast with no date"]);
    }
}

#[test]
fn earnings_scores_get_auc_and_bands_but_no_brier_score() {
    let Some(desk) = earnings(5) else { return };
    let calibration = desk.show(&format!("calibration --where system={AGENT}"));
    close(&calibration.overall("auc")["value"], 0.525759);
    assert_eq!(calibration.all().iter().map(|figure| &figure["metric"]).collect::<Vec<_>>(), ["auc", "hit_rate"]);
    let bands = calibration.0["panels"][0]["tables"][0]["rows"].as_array().unwrap();
    let summed =
        bands.iter().map(|band| counts(&band["figures"][0])).fold((0, 0), |sum, band| (sum.0 + band.0, sum.1 + band.1));
    assert_eq!(summed, (118, 214));
}

#[test]
fn the_earnings_agent_at_other_neutral_bands() {
    for (half_width, published) in [(0, (260, 505)), (2, (237, 463)), (10, (36, 65)), (15, (8, 12))] {
        let Some(desk) = earnings(half_width) else { return };
        assert_eq!(counts(desk.show("direction").of(AGENT).overall("accuracy")), published);
    }
}

#[test]
fn niamey_decomposes_as_its_authors_found() {
    let flags = "--map probability=ENS --map probability=EPC --map probability=EMOS --map probability=Logistic --map outcome=obs";
    let Some(desk) = desk_with("niamey/precip_Niamey_2016.csv", flags) else { return };
    let calibration = desk.show("calibration");
    let reference = [
        ("ENS", [0.266168, 0.066072, 0.044115, 0.689889]),
        ("EPC", [0.234282, 0.022350, 0.032279, 0.628689]),
        ("EMOS", [0.232025, 0.018283, 0.030469, 0.642961]),
        ("Logistic", [0.205746, 0.017076, 0.055541, 0.739719]),
    ];
    for (system, values) in reference {
        let figures = calibration.of(system);
        for (metric, value) in ["brier", "mcb", "dsc", "auc"].into_iter().zip(values) {
            close(&figures.overall(metric)["value"], value);
        }
        close(&figures.overall("unc")["value"], 0.244211);
    }
    assert_eq!(finding(calibration.of("Logistic").overall("brier")), "better");
    mentions(calibration.of("ENS").overall("log_loss")["why"].as_str().unwrap(), &["Infinite", "6 forecasts"]);
}

#[test]
fn nfl_as_probabilities_and_as_calls() {
    let Some(desk) =
        desk_with("nfl/nfl_games.csv", "--map probability=elo_prob1 --map outcome=result1 --map due_at=date")
    else {
        return;
    };
    let calibration = desk.show("calibration");
    let reference = [
        ("brier", 0.211705),
        ("mcb", 0.000999),
        ("dsc", 0.032899),
        ("unc", 0.243605),
        ("log_loss", 0.610883),
        ("auc", 0.709286),
    ];
    for (metric, value) in reference {
        close(&calibration.overall(metric)["value"], value);
        assert_eq!(
            (&calibration.overall(metric)["n"], &calibration.overall(metric)["excluded"]),
            (&json!(16494), &json!({ "tie": 316 }))
        );
    }
    assert_eq!(finding(calibration.overall("brier")), "better");
    let direction = desk.show("direction --by playoff");
    let accuracy = direction.overall("accuracy");
    assert_eq!((counts(accuracy), finding(accuracy)), ((10976, 16493), "better"));
    close(&accuracy["interval"]["low"], 0.619462);
    assert_eq!(counts(direction.slice("accuracy", "playoff", "0")), (10575, 15903));
    assert_eq!(counts(direction.slice("accuracy", "playoff", "1")), (401, 590));
    assert_eq!(counts(direction.overall("majority_baseline")), (9565, 16493));
}

#[test]
fn the_governors_interval_reflects_72_races_once_they_are_the_cluster() {
    let roles = "--map probability=probwin --map outcome=probwin_outcome --map system=forecast_type --map made_at=forecast_date \
                 --map question=year --map question=state --map question=party --map question=candidate --map due_at=election_date";
    let Some(desk) = desk_with("governors/governors_elections.csv", roles) else { return };
    let on_two_election_days = desk.show("calibration --where system=classic");
    assert!(on_two_election_days.overall("brier")["interval"].is_null());
    mentions(on_two_election_days.overall("brier")["claim"]["next"].as_str().unwrap(), &["cluster"]);

    desk.import_real(
        &real_data("governors/governors_elections.csv").unwrap(),
        &format!("{roles} --map cluster=year --map cluster=state"),
    );
    let calibration = desk.show("calibration --by year");
    let classic = calibration.of("classic");
    let brier = classic.overall("brier");
    assert_eq!((&brier["n"], &brier["interval"]["units"]), (&json!(6583), &json!(72)));
    close(&brier["value"], 0.038489);
    assert_eq!(finding(brier), "better");
    close(&brier["interval"]["standard_error"], 0.010697);
    close(&brier["interval"]["low"], 0.022121);
    close(&brier["interval"]["high"], 0.066147);
    assert_eq!(classic.slice("brier", "year", "2018")["n"], 2000);
    assert_eq!(calibration.of("unnamed").overall("brier")["total"], 82);
}

#[test]
fn unresolved_markets_are_pending_and_the_claim_says_so() {
    let flags = "--map probability=freeze_datetime_value --map made_at=freeze_datetime --map question=forecast_due_date \
                 --map question=source --map question=id --map outcome=resolved_to --map settled=resolved";
    let Some(desk) = desk_with("markets/crowd.csv", flags) else { return };
    let calibration = desk.show("calibration --by source");
    let brier = calibration.overall("brier");
    assert_eq!((&brier["n"], &brier["excluded"]), (&json!(1958), &json!({ "pending": 3292 })));
    close(&brier["value"], 0.091641);
    mentions(&limits(brier), &["open forecasts with no due time"]);
    assert_eq!(calibration.slice("brier", "source", "infer")["total"], 584);
    assert_eq!(desk.json("export forecasts --out settled.csv")["rows"], 1958);
}

#[test]
fn airline_routing() {
    let Some(desk) = desk_with("airline/routing.csv", "--as runs --map case=task") else { return };
    let by_trial = desk.show("routing --by trial");
    for (metric, hits, commonest, chance, low) in [
        ("plan_inclusion", 296, 249, 0.269481, 0.595165),
        ("top1", 100, 104, 0.065837, 0.143684),
        ("top3", 178, 212, 0.146284, 0.306445),
    ] {
        let figure = by_trial.overall(metric);
        assert_eq!((counts(figure), counts(&figure["claim"]["baseline"])), ((hits, 396), (commonest, 396)));
        assert_eq!(figure["interval"]["units"], 43);
        close(&figure["interval"]["low"], low);
        close(&figure["claim"]["others"][0]["baseline"]["value"], chance);
    }
    assert_eq!(finding(by_trial.overall("top1")), "not_established");
    for (trial, hits) in [("0", 71), ("1", 74), ("2", 77), ("3", 74)] {
        assert_eq!(counts(by_trial.slice("plan_inclusion", "trial", trial)), (hits, 99));
    }
    let by_skill = desk.show("routing --by skill");
    for (skill, expected) in [
        ("update_reservation_passengers", (2, 12)),
        ("transfer_to_human_agents", (6, 16)),
        ("get_reservation_details", (94, 104)),
    ] {
        assert_eq!(counts(by_skill.slice("plan_inclusion", "skill", skill)), expected);
    }
    let weakest = &by_trial.0["panels"][0]["tables"][0]["rows"][0];
    assert_eq!(weakest["label"], "update_reservation_passengers");
    let stand_ins: Vec<_> = weakest["stand_ins"]
        .as_array()
        .unwrap()
        .iter()
        .map(|figure| (figure["display"]["label"].as_str().unwrap(), counts(figure)))
        .collect();
    assert_eq!(
        stand_ins,
        [("get_reservation_details", (5, 10)), ("get_user_details", (5, 10)), ("transfer_to_human_agents", (3, 10))]
    );
}
