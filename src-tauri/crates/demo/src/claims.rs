//! Claims about invented companies that no price settles: some settled by a person, and some still waiting.

use backsight_record::{
    Answer, Forecast, ForecastKey, Moment, Outcome, Probability, Question, QuestionKey, Record, Resolution,
};
use chrono::{Days, NaiveDate};

use super::{DATASET, audience, labels, system};

struct Claim {
    symbol: &'static str,
    /// The month and day of 2025 that it falls due.
    due: (u32, u32),
    claim: &'static str,
    probability: f64,
    note: &'static str,
    /// With the explanation that was given later.
    settled: Option<(Resolution, &'static str)>,
}

const CLAIMS: [Claim; 5] = [
    Claim {
        symbol: "SYN-C",
        due: (10, 14),
        claim: "Discloses a write-down with its results",
        probability: 0.8,
        note: "Inventory has grown faster than sales for three quarters.",
        settled: Some((Resolution::Yes, "It wrote down goodwill. Inventory was not the cause.")),
    },
    Claim {
        symbol: "SYN-H",
        due: (10, 28),
        claim: "Raises its dividend",
        probability: 0.7,
        note: "Cash is at a five-year high.",
        settled: Some((Resolution::No, "The cash went to an acquisition.")),
    },
    Claim {
        symbol: "SYN-K",
        due: (11, 6),
        claim: "Fell because one fund sold out",
        probability: 0.6,
        note: "Volume came in a few large blocks.",
        settled: Some((Resolution::Unknowable, "No seller had to file.")),
    },
    Claim {
        symbol: "SYN-M",
        due: (11, 20),
        claim: "Names a new chief financial officer",
        probability: 0.65,
        note: "The post has been filled on an interim basis since June.",
        settled: None,
    },
    Claim {
        symbol: "SYN-B",
        due: (12, 11),
        claim: "Cuts its full-year guidance",
        probability: 0.75,
        note: "Two suppliers have warned of weak orders.",
        settled: None,
    },
];

pub(super) fn year() -> Vec<Record> {
    let mut records = Vec::new();
    for (place, Claim { symbol, due, claim, probability, note, settled }) in CLAIMS.into_iter().enumerate() {
        let due = NaiveDate::from_ymd_opt(2025, due.0, due.1);
        let key = QuestionKey {
            audience: audience(place + 2),
            dataset: DATASET.into(),
            question: format!("{symbol} claim").into(),
        };
        let made_at = due.and_then(|due| due.checked_sub_days(Days::new(10))).map(Moment::Day);
        records.push(
            Question {
                key: key.clone(),
                subject: Some(symbol.into()),
                due_at: due.map(Moment::Day),
                claim: Some(claim.into()),
                ..Question::default()
            }
            .into(),
        );
        if let Some((outcome, explanation)) = settled {
            records.push(Record::from(Outcome {
                key: key.clone(),
                outcome: Some(outcome),
                source: Some("Synthetic filing".into()),
                explanation: Some(explanation.into()),
                ..Outcome::default()
            }));
        }
        let answer = Answer { probability: Probability::try_from(probability).ok(), ..Answer::default() };
        let key = ForecastKey { question: key, system: system(2), made_at };
        records.push(
            Forecast {
                key,
                answer,
                note: Some(note.into()),
                labels: labels(Some("trending"), ("sector", "financials")),
                ..Forecast::default()
            }
            .into(),
        );
    }
    records
}
