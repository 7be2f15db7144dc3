//! Next-day calls on sixteen invented symbols, settled from invented prices. The agent reads trends, fails in volatile
//! markets, and is too sure throughout. Its first version names a conviction, its second gives a confidence, and its
//! third a probability.

use backsight_api::ConvictionLevel;
use backsight_record::{
    Answer, Audience, Direction, Finite, Forecast, ForecastKey, KnowledgeCutoff, Moment, Name, Outcome, Price,
    PriceKey, Probability, Question, QuestionKey, RangeForecast, Record, Resolution,
};
use chrono::{NaiveDate, NaiveTime, TimeDelta};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{DATASET, audience, labels, normal, rounded, system, version_on, weekdays};

pub(super) const FEAR_INDEX: &str = "SYN-FEAR";
const SEED: u64 = 2025;
const SYMBOLS: u8 = 16;
const SECTORS: [&str; 4] = ["energy", "financials", "health", "technology"];
/// Each regime with the size of a day's move, and the level of the fear index.
const REGIMES: [(&str, f64, f64); 3] =
    [("trending", 0.009, 15.0), ("range-bound", 0.009, 19.0), ("volatile", 0.022, 31.0)];
/// The regime of each stretch of eleven sessions, over and over.
const REGIME_CYCLE: [usize; 8] = [0, 1, 0, 2, 0, 1, 2, 0];
/// How much of the signal shows in the next day's move, by version and regime.
const SKILL: [[f64; 3]; 3] = [[0.40, 0.05, -0.45], [0.95, 0.25, -0.35], [1.50, 0.45, -0.45]];
/// How hard each version leans on its signal.
const BOLDNESS: [f64; 3] = [1.9, 1.5, 1.25];
const LEVELS: [(&str, f64); 3] = [("tentative", 0.6), ("moderate", 0.75), ("strong", 0.9)];
/// The second version was down for these sessions, which costs it its finding.
const OUTAGE: std::ops::Range<usize> = 100..112;
/// Quantile levels, with a normal curve's values there.
const QUANTILES: [(f64, f64); 7] =
    [(0.05, -1.645), (0.1, -1.282), (0.25, -0.674), (0.5, 0.0), (0.75, 0.674), (0.9, 1.282), (0.95, 1.645)];

#[derive(Default)]
pub(super) struct Year {
    pub records: Vec<Record>,
    /// A batch to retract.
    pub misfiled: Vec<Record>,
    /// A price to correct.
    pub revised: Vec<Record>,
}

pub(super) fn levels() -> Vec<ConvictionLevel> {
    LEVELS
        .iter()
        .filter_map(|&(name, confidence)| {
            Some(ConvictionLevel { name: name.to_owned(), confidence: Finite::new(confidence)? })
        })
        .collect()
}

pub(super) fn fear_levels() -> Vec<Finite> {
    [17.0, 25.0].into_iter().filter_map(Finite::new).collect()
}

/// On the hour, in UTC.
fn at(day: NaiveDate, hour: i64) -> Option<Moment> {
    Some(Moment::Instant((day.and_time(NaiveTime::MIN) + TimeDelta::hours(hour)).and_utc()))
}

fn price(subject: &str, day: NaiveDate, price: f64) -> Record {
    Price {
        key: PriceKey { audience: Audience::House, subject: subject.into(), at: Moment::Day(day) },
        price: Finite::new(price),
        adjusted: false,
        bar_seconds: None,
    }
    .into()
}

fn question(audience: Audience, symbol: &str, day: NaiveDate) -> Question {
    Question {
        key: QuestionKey { audience, dataset: DATASET.into(), question: format!("{symbol} {day}").into() },
        subject: Some(symbol.into()),
        exchange: Some("New York".into()),
        closes_at: at(day, 13),
        due_at: at(day, 21),
        ..Question::default()
    }
}

fn answer(version: usize, signal: f64) -> Forecast {
    let up = (1.0 / (1.0 + (-BOLDNESS[version] * signal).exp())).clamp(0.02, 0.98);
    let direction = Some(if up > 0.5 { Direction::Up } else { Direction::Down });
    let sure = up.max(1.0 - up);
    let chance = |value: f64| Probability::try_from(rounded(value, 2)).ok();
    let said = |answer| Forecast { answer, ..Forecast::default() };
    match version {
        _ if signal.abs() < 0.12 => Forecast {
            reason: Some("no clear signal".into()),
            ..said(Answer { direction: Some(Direction::Abstain), ..Answer::default() })
        },
        0 => Forecast {
            conviction: Some(LEVELS[usize::from(sure > 0.68) + usize::from(sure > 0.82)].0.into()),
            ..said(Answer { direction, ..Answer::default() })
        },
        1 => said(Answer { direction, confidence: chance(sure), ..Answer::default() }),
        _ => said(Answer { probability: chance(up), ..Answer::default() }),
    }
}

fn desk_score(signal: f64) -> Forecast {
    let answer = Answer {
        score: Finite::new((50.0 + 9.0 * signal).round().clamp(0.0, 100.0)),
        bullish_at: Finite::new(55.0),
        bearish_at: Finite::new(45.0),
        ..Answer::default()
    };
    Forecast { answer, ..Forecast::default() }
}

fn halted(question: &Question) -> Record {
    Record::from(Outcome {
        key: question.key.clone(),
        outcome: Some(Resolution::Void),
        source: Some("Synthetic trading halt".into()),
        beside_forecast: Some(false),
        ..Outcome::default()
    })
}

/// Sized for a calm day, so they are too narrow when the market is not.
fn quantiles(signal: f64) -> Forecast {
    let quantile = |&(level, z): &(f64, f64)| {
        Some((Probability::try_from(level).ok()?, Finite::new(rounded(0.009 * (0.6 * signal + 1.1 * z), 4))?))
    };
    Forecast {
        spread: RangeForecast {
            quantiles: QUANTILES.iter().filter_map(quantile).collect(),
            ..RangeForecast::default()
        },
        ..Forecast::default()
    }
}

pub(super) fn year() -> Year {
    let mut random = ChaCha8Rng::seed_from_u64(SEED);
    let mut year = Year::default();
    let days = weekdays();
    let symbols: Vec<String> = (0..SYMBOLS).map(|symbol| format!("SYN-{}", char::from(b'A' + symbol))).collect();
    let mut closes: Vec<f64> = (0..SYMBOLS).map(|symbol| 40.0 + 7.0 * f64::from(symbol)).collect();
    year.records.extend(symbols.iter().zip(&closes).map(|(symbol, &close)| price(symbol, days[0], close)));
    for (session, (&eve, &day)) in days.iter().zip(&days[1..]).enumerate() {
        let version = version_on(day);
        let state = REGIME_CYCLE[session / 11 % REGIME_CYCLE.len()];
        let (regime, size, fear) = REGIMES[state];
        let market = normal(&mut random);
        let jitter = normal(&mut random);
        year.records.push(price(FEAR_INDEX, day, rounded(fear + 1.5 * jitter, 2)));
        let call = |question: &Question, system: Name, made_at, sector: &str, said: Forecast| {
            let key = ForecastKey { question: question.key.clone(), system, made_at };
            let knowledge_cutoff = Some(KnowledgeCutoff::None);
            Record::from(Forecast { key, knowledge_cutoff, labels: labels(Some(regime), ("sector", sector)), ..said })
        };
        for (place, (symbol, close)) in symbols.iter().zip(&mut closes).enumerate() {
            let signal = normal(&mut random);
            let noise = normal(&mut random);
            let desk_noise = normal(&mut random);
            let question = question(audience(place), symbol, day);
            let sector = SECTORS[place / 4];
            let unanswered = |reason: &str| (None, Forecast { reason: Some(reason.into()), ..Forecast::default() });
            let (made_at, said) = match random.random_range(0..1000) {
                _ if OUTAGE.contains(&session) => unanswered("the data feed was down"),
                0..6 => unanswered("timed out"),
                6..10 => (at(day, 15), answer(version, signal)),
                10..16 if version == 0 => {
                    (at(day, 12), Forecast { evidence_count: Some(0), ..answer(version, signal) })
                }
                // Technology is called the evening before.
                _ => (if place >= 12 { at(eve, 22) } else { at(day, 12) }, answer(version, signal)),
            };
            year.records.push(call(&question, system(version), made_at, sector, said));
            if session >= 150 {
                let said = desk_score(signal + 1.3 * desk_noise);
                year.records.push(call(&question, "desk-score".into(), at(day, 12), sector, said));
            }
            if version == 2 && place % 3 == 0 {
                year.records.push(call(&question, "range-model".into(), at(day, 12), sector, quantiles(signal)));
            }

            let split = if (session, place) == (40, 15) { 0.5 } else { 1.0 };
            *close =
                rounded(*close * split * (1.0 + size * (SKILL[version][state] * signal + 0.3 * market + noise)), 2);
            // The last two sessions' prices have not arrived.
            if session + 3 < days.len() {
                year.records.push(price(symbol, day, *close));
            }
            if (session, place) == (200, 3) {
                year.revised.push(price(symbol, day, rounded(*close * 1.02, 2)));
            }
            if random.random_range(0..250) == 0 {
                year.records.push(halted(&question));
            }
            year.records.push(question.into());
        }
        if (210..215).contains(&session) {
            let question = question(Audience::House, "SYN-TEST", day);
            year.misfiled.extend([
                call(&question, system(version), at(day, 12), SECTORS[0], answer(version, 1.0)),
                question.into(),
            ]);
        }
    }
    year
}
