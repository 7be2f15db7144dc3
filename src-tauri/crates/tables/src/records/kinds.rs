//! The bulk kinds as columns: a row for each revision. serde stays the definition of what is stored.

use backsight_record::{
    Abstention, Audience, CallKey, CheckKind, CheckResult, Direction, EvidenceClass, Expectation, Forecast,
    ForecastKey, Giver, Judge, KnowledgeCutoff, Labels, Name, Outcome, Phase, Plan, Planned, Price, PriceKey, Question,
    QuestionKey, Quote, Record, RegimeLabel, Regimes, Reported, ReportedKey, Resolution, Response, Result, Revisable,
    Run, RunKey, Settlement, Verdict, Zone,
};
use polars::prelude::{Column, DataFrame};
use xxhash_rust::xxh3::xxh3_64;

use crate::columns::{Columnar, OrInternal, columnar, field_name, named_columns, to_frame, whole_numbers};

/// The column of each row's [`Key`].
pub(crate) const KEY: &str = "#key";

/// The column that says which segment's body a row is from, by its place in its piece.
pub(super) const BODY: &str = "#body";

/// Stands for the name of a question, a case or a subject, in any audience and dataset. Other names may share one, so a
/// search by it finds a few records too many, and never too few.
pub type Key = u32;
pub type Keys = foldhash::HashSet<Key>;

/// The length of the hash that names a row which has no name of its own.
const ROW_HASH_DIGITS: usize = 20;

/// Identical rows are numbered `HASH`, `HASH#2` and so on, against each other, so they share a key.
pub fn key_of(name: &str) -> Key {
    let stem = match name.as_bytes().split_at_checked(ROW_HASH_DIGITS) {
        Some((hash, [b'#', ..])) if hash.iter().all(u8::is_ascii_hexdigit) => hash,
        _ => name.as_bytes(),
    };
    xxh3_64(stem) as Key
}

pub fn keys_of<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> Keys {
    names.into_iter().map(|name| key_of(name.as_ref())).collect()
}

named_columns!(
    Audience,
    CheckKind,
    CheckResult,
    Direction,
    EvidenceClass,
    Judge,
    KnowledgeCutoff,
    Phase,
    Resolution,
    Response,
    Zone
);

// A forecast's own fields are listed with the kinds of answer, in `forecasts::answers`.
columnar! {
    QuestionKey { audience, dataset, question }
    Question { key, subject, closes_at, due_at, zone, horizon, exchange, benchmark, claim, roster }
    ForecastKey { question, system, made_at }
    Labels { evidence, cluster, regime, dims }
    Outcome { key, outcome, change, observed, outcome_label, known_at, source, explanation, beside_forecast, regime, dims }
    CallKey { question, made_at }
    Quote { day, price }
    Settlement { key, outcome, change, start, end, closes_at, due_at, phase, split, source }
    RegimeLabel { value, rule, house_only }
    Regimes { key, regimes }
    PriceKey { audience, subject, at }
    Price { key, price, adjusted, bar_seconds }
    RunKey { audience, dataset, system, case, trial, round }
    Abstention { reason, state, policy }
    Run {
        key, at, due_at, plan, cost, latency_ms, error, response, abstention, configuration, versions, nature, trace,
        cached, caveats, labels,
    }
    Planned { key, at, labels }
    Expectation { run, expected, forbidden, dims }
    Giver { by, grader, version, overridden }
    Verdict { run, check, giver, verdict, score, reason, serious, waived, nature, dims }
    ReportedKey { audience, dataset, system, run, metric, group }
    Reported { key, value, n, low, high, at, notes, labels }
}

/// An empty plan is not the same as none, so a second column says which rows have one.
impl Columnar for Plan {
    fn write(name: &str, values: &[Option<&Self>], columns: &mut Vec<Column>) -> Result<()> {
        bool::write(
            &field_name(name, "given"),
            &Vec::from_iter(values.iter().map(|plan| plan.map(|_| &true))),
            columns,
        )?;
        Vec::<Name>::write(name, &Vec::from_iter(values.iter().map(|plan| plan.map(|plan| &plan.0))), columns)
    }

    fn read(name: &str, frame: &DataFrame) -> Result<Vec<Option<Self>>> {
        let given = bool::read(&field_name(name, "given"), frame)?;
        Ok(given.into_iter().zip(Vec::read(name, frame)?).map(|(given, skills)| given.and(skills).map(Self)).collect())
    }
}

pub(crate) trait Bulk: Columnar + Revisable + Send {
    const KIND: &str;

    /// What its records are looked up by.
    fn name(&self) -> &str;

    fn within(record: &Record) -> Option<&Self>;
}

/// The house's whole copy of a record goes in that record's own frame.
fn unwrapped(record: &Record) -> &Record {
    match record {
        Record::HouseText(copy) => &copy.record,
        Record::HouseQuestionText(copy) => &copy.record,
        record => record,
    }
}

fn frame_of<T: Bulk>(records: &[Record], bodies: &[u32]) -> Result<Option<DataFrame>> {
    let own = records.iter().zip(bodies).filter_map(|(record, &body)| Some((T::within(unwrapped(record))?, body)));
    let (rows, bodies): (Vec<&T>, Vec<u32>) = own.unzip();
    if rows.is_empty() {
        return Ok(None);
    }
    let keys: Vec<Key> = rows.iter().map(|row| key_of(row.name())).collect();
    let mut frame = to_frame(rows)?;
    for (name, numbers) in [(KEY, keys), (BODY, bodies)] {
        frame.with_column(whole_numbers(name, numbers)).or_internal()?;
    }
    Ok(Some(frame))
}

macro_rules! bulk {
    ($($type:ident = $kind:literal, $($path:ident).+;)+) => {
        $(impl Bulk for $type {
            const KIND: &str = $kind;

            fn name(&self) -> &str {
                &self.$($path).+
            }

            fn within(record: &Record) -> Option<&Self> {
                if let Record::$type(own) = record { Some(own) } else { None }
            }
        })+

        /// A frame for each kind that is among the records. `bodies` says which body each record is from.
        pub(super) fn frames_of(records: &[Record], bodies: &[u32]) -> Result<Vec<(&'static str, DataFrame)>> {
            let frames = [$(($kind, frame_of::<$type>(records, bodies)?)),+];
            Ok(frames.into_iter().filter_map(|(kind, frame)| Some((kind, frame?))).collect())
        }
    };
}

bulk! {
    Question = "question", key.question;
    Forecast = "forecast", key.question.question;
    Outcome = "outcome", key.question;
    Settlement = "settlement", key.question.question;
    Regimes = "regimes", key.question.question;
    Price = "price", key.subject;
    Run = "run", key.case;
    Planned = "planned", key.case;
    Expectation = "expectation", run.case;
    Verdict = "verdict", run.case;
    Reported = "reported", key.dataset;
}
