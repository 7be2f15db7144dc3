//! Pipes, conviction levels, flags, and claims that a person settles.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::Arc;

use backsight_analysis::{Analysis, Extent, Query};
use backsight_market::{Prices, settle};
use backsight_record::{Progress, Record, Stamp, Timing, Zone};
use backsight_store::VerifiedSegments;
use backsight_tables::{Records, Tables, keys_of};
use backsight_view::View;
use serde_json::json;

use crate::support::*;

#[test]
fn forecasts_from_a_pipe_are_stored_as_they_come_and_are_witnessed() {
    let desk = Desk::new();
    let mut pipe = desk
        .command("append --set evidence=paper")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut replies) = (pipe.stdin.take().unwrap(), BufReader::new(pipe.stdout.take().unwrap()).lines());
    writeln!(input, r#"{{"question":"a","probability":0.8,"closes_at":"2999-01-01"}}"#).unwrap();
    mentions(&replies.next().unwrap().unwrap(), &["Added 1 forecast"]);
    assert_eq!(desk.json("show forecasts")["total"], 1, "stored while the pipe is still open");
    writeln!(input, "{{\"question\":\"b\",\"probability\":8}}\n{{\"question\":\"c\",\"probability\":0.3,\"closes_at\":\"2999-01-01\"}}").unwrap();
    drop(input);
    let ended = pipe.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(2));
    mentions(&String::from_utf8(ended.stderr).unwrap(), &["line 2, column probability", "Refused 1 line"]);

    desk.import("question,outcome\na,1\nc,1\n", "");
    let direction = desk.show("direction");
    assert_eq!(
        (counts(direction.overall("accuracy")), &direction.overall("accuracy")["timing"]),
        ((1, 2), &json!("witnessed"))
    );
}

#[test]
fn a_whole_file_can_come_from_standard_input() {
    let desk = Desk::new();
    desk.write("in.csv", "question,probability\na,0.5\nb,0.5\n");
    for command in ["import -", "append --set system=other"] {
        assert!(
            desk.command(command)
                .stdin(std::fs::File::open(desk.path("in.csv")).unwrap())
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    assert_eq!(desk.json("show forecasts")["total"], 4);
}

#[test]
fn a_call_settled_by_prices_is_witnessed_only_if_it_was_stored_before_its_move_began() {
    let timing_if_stored_at = |stored: &str| {
        let batch = |time: &str, lines: &[&str]| {
            let stamp =
                Stamp { batch: time.into(), author: "tester".into(), time: time.parse().unwrap(), backdated: false };
            (Arc::new(stamp), Vec::from_iter(lines.iter().map(|line| Record::from_line(line).unwrap())))
        };
        let stored_as = |batches: &[(Arc<Stamp>, Vec<Record>)]| {
            let mut segments = VerifiedSegments::default();
            batches.iter().for_each(|(stamp, records)| segments.suppose(stamp, records.clone()));
            Arc::new(Records::new(segments, None).unwrap())
        };
        let mut batches = vec![
            batch(
                stored,
                &[
                    r#"{"kind":"question","audience":"house","dataset":"d","question":"q","subject":"X"}"#,
                    r#"{"kind":"forecast","audience":"house","dataset":"d","question":"q","system":"s","made_at":"2020-01-02","direction":"up"}"#,
                ],
            ),
            batch(
                "2020-01-04T00:00:00Z",
                &[
                    r#"{"kind":"price","audience":"house","subject":"X","at":"2020-01-02","price":1}"#,
                    r#"{"kind":"price","audience":"house","subject":"X","at":"2020-01-03","price":2}"#,
                ],
            ),
        ];
        let (records, progress) = (stored_as(&batches), Progress::default());
        let prices = Prices::of(&records.prices(&keys_of(["X"]), &progress).unwrap());
        let settlements = settle(&records.questions(&keys_of(["q"]), &progress).unwrap(), &prices, Zone::UTC).0;
        batches[1].1.extend(settlements.into_iter().map(Into::into));
        let tables = Analysis::from(
            Tables::new(stored_as(&batches), "2020-02-01T00:00:00Z".parse().unwrap(), &progress).unwrap(),
        );
        tables.report(&Query::of(View::Direction), Extent::Figures, &Progress::default()).unwrap().systems[0].timing
    };
    // New York opened at 14:30 UTC.
    assert_eq!(
        ["2020-01-03T14:29:00Z", "2020-01-03T14:31:00Z"].map(timing_if_stored_at),
        [Timing::Witnessed, Timing::Declared]
    );
}

#[test]
fn a_conviction_level_means_the_same_in_every_forecast() {
    let (desk, file) = (Desk::new(), "question,direction,confidence,outcome\na,up,High,1\nb,up,low,0\n");
    mentions(&desk.import_refusal(file, ""), &["line 2", "backsight levels"]);
    desk.text("levels high=90% low=0.6");
    desk.import(file, "");
    close(&desk.show("calibration").overall("brier")["value"], (0.01 + 0.36) / 2.0);
    mentions(&desk.refusal("levels high=0.8"), &["means 90.0%, not 80.0%"]);
    desk.text("levels high=0.8 low=0.6 --correct recalibrated");
    let calibration = desk.show("calibration --by conviction");
    close(&calibration.slice("brier", "conviction", "high")["value"], 0.04);
    mentions(&limits(calibration.overall("brier")), &["1 forecast changed after the outcome was known"]);
    desk.text("export forecasts --out out.csv");
    assert_eq!(desk.json("import out.csv")["batch"], json!(null));
}

#[test]
fn evidence_from_the_future_or_no_evidence_limits_the_claim() {
    let desk = Desk::new();
    let file = "question,made_at,due_at,probability,outcome,newest,sources\na,2020-01-02,2020-01-05,0.7,1,2020-01-03,4\nb,2020-01-02,2020-01-05,0.7,1,2020-01-02,0\n";
    desk.import(file, "--map evidence_at=newest --map evidence_count=sources");
    let direction = desk.show("direction --by question");
    mentions(
        &limits(direction.overall("accuracy")),
        &["1 of 2 scored forecasts: evidence dated after", "1 of 2 scored forecasts: made on no data"],
    );
    assert_eq!(
        ["a", "b"].map(|question| &direction.slice("accuracy", "question", question)["timing"]),
        ["untimed", "declared"]
    );
}

#[test]
fn a_person_settles_what_no_price_can() {
    let desk = Desk::with("subject,date,close\nX,2020-01-02,1\nX,2020-01-03,2\nX,2020-01-06,3\n");
    let claims = "question,subject,made_at,due_at,text,why\nsoon,X,2020-01-02,2999-01-01,Merges,Rumour\nold,X,2020-01-02,2020-01-06,Restates,Odd accruals\n\
                  dark,X,2020-01-02,2020-01-03,One fund sold,\n";
    desk.import(claims, "--map claim=text --map note=why");
    assert_eq!(desk.json("settle")["settled"], 0);
    let queue = desk.json("show queue");
    assert_eq!(
        (&queue["open_total"], &queue["overdue"], &queue["open"][0]["question"]),
        (&json!(3), &json!(2), &json!("dark"))
    );

    mentions(&desk.refusal("resolve old yes"), &["needs a source"]);
    mentions(&desk.refusal("resolve new yes --source x"), &["No forecast"]);
    desk.text("resolve old yes --source filing --explanation It␣was␣leases");
    desk.text("resolve dark unknowable");
    mentions(&desk.refusal("resolve old no --source filing"), &["conflict"]);
    mentions(&desk.text("show queue"), &["1 claim, 0 overdue", "Odd accruals", "It was leases", "Never knowable"]);
    let direction = desk.show("direction");
    assert_eq!(
        (counts(direction.overall("accuracy")), &direction.overall("accuracy")["excluded"]),
        ((1, 1), &json!({ "pending": 1, "unresolved": 1 }))
    );
}
