//! Calls on news, with two faults for Overview to find: one version falls in its last days, and one is blind to a
//! pair of dimensions.

use backsight_record::{
    Answer, Direction, Forecast, ForecastKey, KnowledgeCutoff, Moment, Outcome, Question, QuestionKey, Record,
    Resolution,
};
use chrono::NaiveDate;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{labels, weekdays};

const SEED: u64 = 18;
const DAYS: usize = 50;
const FALLEN_DAYS: usize = 5;
const A_DAY: usize = 36;
const SECTORS: [&str; 3] = ["energy", "health", "technology"];
const CHANNELS: [&str; 3] = ["filings", "press", "social"];
const USUAL: f64 = 0.66;
const POOR: f64 = 0.34;

fn story(random: &mut ChaCha8Rng, due: NaiveDate, place: usize, has_fallen: bool) -> Vec<Record> {
    let question = QuestionKey {
        dataset: "demo-news".into(),
        question: format!("story {} {due}", place + 1).into(),
        ..QuestionKey::default()
    };
    let (sector, channel) = (SECTORS[place % 3], CHANNELS[place / 3 % 3]);
    let mut labels = labels(None, ("sector", sector));
    labels.dims.insert("channel".into(), channel.into());
    let rose = random.random_bool(0.5);
    let mut records = Vec::new();
    for (system, is_poor) in [("wire-fast", has_fallen), ("wire-wide", (sector, channel) == ("energy", "social"))] {
        let is_right = random.random_bool(if is_poor { POOR } else { USUAL });
        let answer = Answer {
            direction: Some(if is_right == rose { Direction::Up } else { Direction::Down }),
            ..Answer::default()
        };
        let key =
            ForecastKey { question: question.clone(), system: system.into(), made_at: due.pred_opt().map(Moment::Day) };
        records.push(
            Forecast {
                key,
                answer,
                knowledge_cutoff: Some(KnowledgeCutoff::None),
                labels: labels.clone(),
                ..Forecast::default()
            }
            .into(),
        );
    }
    let outcome = Some(if rose { Resolution::Yes } else { Resolution::No });
    records.push(Outcome { key: question.clone(), outcome, ..Outcome::default() }.into());
    records.push(Question { key: question, due_at: Some(Moment::Day(due)), ..Question::default() }.into());
    records
}

pub(super) fn summer() -> Vec<Record> {
    let mut random = ChaCha8Rng::seed_from_u64(SEED);
    let mut records = Vec::new();
    for (day, due) in weekdays().into_iter().skip(110).take(DAYS).enumerate() {
        for place in 0..A_DAY {
            records.extend(story(&mut random, due, place, day >= DAYS - FALLEN_DAYS));
        }
    }
    records
}
