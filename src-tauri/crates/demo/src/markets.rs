//! Forecasts that have a market or a consensus beside them: events, ratings and earnings, all invented.

use backsight_record::{
    Answer, Chances, Finite, Forecast, ForecastKey, KnowledgeCutoff, Moment, Outcome, Probability, Question,
    QuestionKey, RangeForecast, Record, Resolution,
};
use chrono::{Days, NaiveDate};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{labels, normal, rounded, weekdays};

const SEED: u64 = 17;
const DAYS: usize = 80;
/// Each system, with how much it sees of what the market misses, how hard it leans, and how far it leans toward yes.
const EVENT_SYSTEMS: [(&str, f64, f64, f64); 4] = [
    ("scout-bold", 0.5, 2.6, 0.0),
    ("scout-hopeful", 0.5, 1.0, 1.2),
    ("scout-plain", 0.85, 1.0, 0.0),
    ("scout-research", 1.0, 1.0, 0.0),
];
const RATINGS: [&str; 3] = ["down", "flat", "up"];

fn logistic(log_odds: f64) -> f64 {
    (1.0 / (1.0 + (-log_odds).exp())).clamp(0.01, 0.99)
}

struct Asked {
    question: Question,
    due: NaiveDate,
    topic: &'static str,
}

impl Asked {
    fn new(dataset: &str, name: &str, due: NaiveDate, place: usize) -> Self {
        let key =
            QuestionKey { dataset: dataset.into(), question: format!("{name} {due}").into(), ..QuestionKey::default() };
        let question = Question { key, due_at: Some(Moment::Day(due)), ..Question::default() };
        Self { question, due, topic: ["energy", "technology"][place % 2] }
    }

    fn forecast(&self, system: &str, days_ahead: u64, said: Forecast) -> Record {
        let made_at = self.due.checked_sub_days(Days::new(days_ahead)).map(Moment::Day);
        let key = ForecastKey { question: self.question.key.clone(), system: system.into(), made_at };
        Forecast {
            key,
            knowledge_cutoff: Some(KnowledgeCutoff::None),
            labels: labels(None, ("sector", self.topic)),
            ..said
        }
        .into()
    }

    fn settled(self, came: Outcome) -> [Record; 2] {
        [Outcome { key: self.question.key.clone(), ..came }.into(), self.question.into()]
    }
}

fn event(random: &mut ChaCha8Rng, due: NaiveDate, place: usize) -> Vec<Record> {
    let asked = Asked::new("demo-events", &format!("event {}", place + 1), due, place);
    let (public, private) = (1.1 * normal(random), 1.1 * normal(random));
    let reference = Finite::new(rounded(logistic(0.82 * public), 2));
    let mut records = Vec::new();
    for (system, insight, boldness, lean) in EVENT_SYSTEMS {
        let chance = logistic(boldness * (public + insight * private + 0.15 * normal(random)) + lean);
        let answer = Answer { probability: Probability::try_from(rounded(chance, 2)).ok(), ..Answer::default() };
        records.push(asked.forecast(system, 1, Forecast { answer, reference, ..Forecast::default() }));
    }
    let outcome = if random.random_bool(logistic(public + private)) { Resolution::Yes } else { Resolution::No };
    records.extend(asked.settled(Outcome { outcome: Some(outcome), ..Outcome::default() }));
    records
}

/// Of a cut, no change and a rise.
fn rating_chances(pressure: f64) -> [f64; 3] {
    let [down, up] = [-pressure, pressure].map(|toward| rounded(logistic(toward - 1.0), 2));
    [down, rounded(1.0 - down - up, 2), up]
}

fn rating(random: &mut ChaCha8Rng, due: NaiveDate, place: usize) -> Vec<Record> {
    let asked = Asked::new("demo-ratings", &format!("review {}", place + 1), due, place);
    let (public, private) = (normal(random), normal(random));
    let labelled = |pressure: f64| -> Chances {
        let chance = |(label, chance): (&str, f64)| Some((label.into(), Probability::try_from(chance.max(0.0)).ok()?));
        RATINGS.into_iter().zip(rating_chances(pressure)).filter_map(chance).collect()
    };
    let said = Forecast {
        chances: labelled(public + private),
        reference_chances: labelled(0.85 * public),
        ..Forecast::default()
    };
    let [down, flat, _] = rating_chances(public + private);
    let draw = random.random::<f64>();
    let came = RATINGS[usize::from(draw >= down) + usize::from(draw >= down + flat)];
    let mut records = vec![asked.forecast("rating-model", 1, said)];
    records.extend(asked.settled(Outcome { outcome_label: Some(came.into()), ..Outcome::default() }));
    records
}

fn earnings(random: &mut ChaCha8Rng, due: NaiveDate, place: usize) -> Vec<Record> {
    let asked = Asked::new("demo-earnings", &format!("report {}", place + 1), due, place);
    let came = 1.5 + 0.5 * normal(random);
    let reference = Finite::new(rounded(came - 0.03 + 0.15 * normal(random), 2));
    let (days_ahead, error) = [(1, 0.07), (3, 0.1), (7, 0.14)][place % 3];
    let mut records = Vec::new();
    for (system, lean) in [("earnings-quick", 0.1), ("earnings-read", 0.0)] {
        let spread = RangeForecast {
            estimate: Finite::new(rounded(came + lean + error * normal(random), 2)),
            ..RangeForecast::default()
        };
        records.push(asked.forecast(system, days_ahead, Forecast { spread, reference, ..Forecast::default() }));
    }
    records.extend(asked.settled(Outcome { observed: Finite::new(rounded(came, 2)), ..Outcome::default() }));
    records
}

pub(super) fn spring() -> Vec<Record> {
    let mut random = ChaCha8Rng::seed_from_u64(SEED);
    let mut records = Vec::new();
    for due in weekdays().into_iter().take(3 * DAYS) {
        for place in 0..2 {
            records.extend(event(&mut random, due, place));
        }
    }
    for due in weekdays().into_iter().take(DAYS) {
        for place in 0..3 {
            records.extend(rating(&mut random, due, place));
            records.extend(earnings(&mut random, due, place));
        }
    }
    records
}
