use backsight_record::{Revisable, Revision, RevisionMap, enter};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::{key_of, keys_of};

/// Few keys, so that most are revised, and each field is there about half of the time.
fn any_record(random: &mut ChaCha8Rng) -> Record {
    let (kind, mut fields, optional) = match random.random_range(0..4) {
        0 => (
            "question",
            json!({}),
            json!({ "subject": ["X", "007"], "due_at": ["2024-03-01", "2024-03-01T09:30:00.123456789Z"] }),
        ),
        1 => (
            "forecast",
            json!({ "system": "s" }),
            json!({
                "made_at": ["2024-02-01", "2024-02-01T00:00:00Z"], "probability": [0.1, 1.0], "direction": ["up", "down"],
                "note": ["", "é\n"], "dims": [{ "a": "1" }, { "a": "2", "b.c": "x" }],
            }),
        ),
        2 => ("outcome", json!({}), json!({ "outcome": ["yes", "no"], "change": [-0.02, 0.03], "source": ["a", "b"] })),
        _ => (
            "run",
            json!({ "system": "s", "trial": "1" }),
            json!({ "round": ["1", "2"], "plan": [[], ["b", "a"]], "cost": [0.0, 1.5], "caveats": [["x"], ["y", "x"]] }),
        ),
    };
    fields[if kind == "run" { "case" } else { "question" }] = random.random_range(0..6).to_string().into();
    fields["audience"] = ["house", "shared", "client:Acme"][random.random_range(0..3)].into();
    for (name, values) in optional.as_object().unwrap() {
        if random.random() {
            fields[name] = values[random.random_range(0..2)].clone();
        }
    }
    record(kind, fields)
}

/// Each key's revisions with their batches, and what stands.
fn told<T: Revisable + std::fmt::Debug>(book: &RevisionMap<T>) -> Vec<String> {
    let entries = book.values().map(|entry| {
        let revisions = Vec::from_iter(entry.revisions().iter().map(|one| (&one.stamp.batch, &one.record)));
        format!("{revisions:?} {:?}", entry.current())
    });
    entries.collect()
}

#[test]
fn records_fold_through_columns_as_they_do_without_them() {
    for seed in 0..12 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let batches = Vec::from_iter((0..4).map(|_| Vec::from_iter((0..40).map(|_| any_record(&mut random)))));
        let (mut questions, mut forecasts, mut outcomes, mut runs) = Default::default();
        for (batch, records) in batches.iter().enumerate() {
            for record in records.iter().cloned() {
                match record {
                    Record::Question(own) => enter(&mut questions, Revision::new(own, &stamp(batch), None)),
                    Record::Forecast(own) => enter(&mut forecasts, Revision::new(own, &stamp(batch), None)),
                    Record::Outcome(own) => enter(&mut outcomes, Revision::new(own, &stamp(batch), None)),
                    Record::Run(own) => enter(&mut runs, Revision::new(own, &stamp(batch), None)),
                    _ => unreachable!(),
                }
            }
        }
        let records = stored(batches, None);
        let keys = keys_of((0..6).map(|name| name.to_string()));
        let folded = records.questions(&keys, &Progress::default()).unwrap();
        assert_eq!(told(&folded.questions), told(&questions));
        assert_eq!(told(&folded.forecasts), told(&forecasts));
        assert_eq!(told(&folded.outcomes), told(&outcomes));
        assert_eq!(told(&records.runs(&keys, &Progress::default()).unwrap().runs), told(&runs));
    }
}

#[test]
fn a_lookup_gives_the_questions_that_it_names_and_no_others() {
    let records =
        stored(vec![["a", "b", "c"].iter().flat_map(|name| settled(name, "2024-03-01", json!({}))).collect()], None);
    let found = records.questions(&keys_of(["b", "z"]), &Progress::default()).unwrap();
    assert_eq!(Vec::from_iter(found.forecasts.keys().map(|key| &*key.question.question)), ["b"]);
}

#[test]
fn only_numbered_copies_of_a_row_share_its_key() {
    assert_eq!(key_of("0123456789abcdef0123#2"), key_of("0123456789abcdef0123"));
    assert_ne!(key_of("a question of twenty#2"), key_of("a question of twenty"));
}
