//! A row of forecasts, of outcomes, or of both.

use backsight_record::{
    Answer, Direction, Expected, Finite, Forecast, ForecastKey, KnowledgeCutoff, Moment, Name, Outcome, Question,
    QuestionKey, TableKind, Zone, zone_named, zone_with_offset,
};

use super::Statement;
use super::chances::{self, Happened};
use super::cursor::{Cursor, Field, key_part};
use crate::Role;
use crate::cells::{Unit, direction, resolution, yes_or_no};
use crate::layout::ANSWERS;

pub(super) fn read(cursor: &mut Cursor) -> Statement {
    let is_forecast = cursor.layout.kind == TableKind::Forecasts;
    let made_at = cursor.time(Role::MadeAt);
    let mut question = Question {
        key: QuestionKey::default(),
        subject: cursor.label(Role::Subject),
        closes_at: cursor.time(Role::ClosesAt),
        due_at: cursor.time(Role::DueAt),
        zone: None,
        horizon: cursor.parsed(Role::Horizon, sessions),
        exchange: cursor.label(Role::Exchange),
        benchmark: cursor.label(Role::Benchmark),
        claim: cursor.label(Role::Claim),
        roster: cursor.parsed(Role::Roster, yes_or_no).filter(|&asked| asked),
    };
    if [made_at, question.closes_at, question.due_at].iter().any(|time| matches!(time, Some(Moment::Day(_)))) {
        question.zone = cursor.parsed(Role::Zone, zone_named).or_else(|| zone_of_the_row(cursor, question.deadline()?));
    }
    let has_column = cursor.layout.has(Role::Question);
    let name = if has_column { cursor.label(Role::Question) } else { name_by_subject(&question, made_at) };
    if name.is_none() && (has_column || !is_forecast) {
        cursor.refuse(Role::Question, Expected::new("the question's name, or else a subject with its time"));
    }
    let hashed = name.is_none();
    let audience = cursor.audience();
    let for_any_audience = !is_forecast && audience.is_none();
    let key = QuestionKey {
        audience: audience.unwrap_or_default(),
        dataset: cursor.dataset(),
        question: with_pair(name.unwrap_or_else(|| cursor.hash()), cursor),
    };
    let mut records = Vec::with_capacity(3);
    let Question { key: _, subject, closes_at, due_at, zone, horizon, exchange, benchmark, claim, roster } = &question;
    let has_text = [subject, exchange, benchmark, claim].into_iter().any(Option::is_some);
    if has_text || closes_at.or(*due_at).is_some() || zone.is_some() || horizon.is_some() || roster.is_some() {
        question.key = key.clone();
        records.push(question.into());
    }
    let several = chances::read(cursor);
    let happened = chances::happened(cursor, &several.chances);
    if is_forecast {
        let (confidence, conviction) = cursor.confidence();
        let count = |cell: &str| whole_number(cell).ok_or(Expected::new("a whole number"));
        let mut common = Forecast {
            conviction,
            note: cursor.label(Role::Note),
            evidence_at: cursor.time(Role::EvidenceAt),
            evidence_count: cursor.parsed(Role::EvidenceCount, count),
            knowledge_cutoff: knowledge_cutoff(cursor),
            reason: cursor.label(Role::Reason),
            labels: cursor.labels(),
            ordered: cursor.parsed(Role::Ordered, yes_or_no),
            chances: several.chances,
            reference_chances: several.reference,
            ..Forecast::default()
        };
        if common.chances.is_empty() {
            common.ordered = None;
        }
        for (system, [probability, direction, score, value, estimate]) in systems(cursor) {
            let key = ForecastKey { question: key.clone(), system, made_at };
            let answer = Answer { confidence, ..answer(cursor, probability, direction, score) };
            let spread = super::spread::read(cursor, value, estimate);
            let reference = reference(cursor, &answer);
            records.push(Forecast { key, answer, spread, reference, ..common.clone() }.into());
        }
    }
    if let Some(mut outcome) = outcome(cursor, key, happened) {
        if outcome.outcome.is_some_and(|stated| stated.happened().is_none()) {
            outcome.beside_forecast = Some(is_forecast);
        }
        if !is_forecast {
            outcome.regime = cursor.label(Role::Regime);
            outcome.dims = cursor.dims();
        }
        records.push(outcome.into());
    }
    Statement { place: cursor.place(), records, hashed, for_any_audience }
}

/// A bare deadline is a day on the forecaster's own clock. The zone is recorded only where the store's would say
/// otherwise of whether the forecast was in time.
fn zone_of_the_row(cursor: &mut Cursor, deadline: Moment) -> Option<Zone> {
    let Moment::Day(day) = deadline else { return None };
    let made = cursor.own_clock(Role::MadeAt).filter(|made| made.offset().local_minus_utc() != 0)?;
    let in_store_zone = made.with_timezone(&cursor.formats.settings.zone).date_naive();
    if (made.date_naive() > day) == (in_store_zone > day) {
        return None;
    }
    zone_with_offset(made)
}

/// Where a row has an outcome for each of its forecasts, each is on a question of its own.
pub(super) fn with_pair(question: Name, cursor: &Cursor) -> Name {
    match cursor.layout.columns(Role::Outcome) {
        [] | [_] => question,
        outcomes => format!("{question}|{}", key_part(&cursor.table.columns[outcomes[cursor.pair]].name)).into(),
    }
}

/// Elsewhere `none` is a blank cell. Here it is an answer.
fn knowledge_cutoff(cursor: &mut Cursor) -> Option<KnowledgeCutoff> {
    if !cursor.layout.has(Role::KnowledgeCutoff) {
        return None;
    }
    if let Ok(cutoff) = cursor.text(Role::KnowledgeCutoff).parse() {
        return Some(cutoff);
    }
    Some(KnowledgeCutoff::Day(cursor.time(Role::KnowledgeCutoff)?.day(Zone::UTC)))
}

/// A data frame writes one as `5.0` once its column has a blank.
fn whole_number(cell: &str) -> Option<u32> {
    cell.strip_suffix(".0").unwrap_or(cell).parse().ok()
}

fn sessions(cell: &str) -> Result<u32, Expected> {
    let cell = cell.to_lowercase().replace('_', " ");
    let digits =
        if cell == "next close" { "1" } else { cell.trim_end_matches('s').trim_end_matches("session").trim_end() };
    whole_number(digits)
        .filter(|&sessions| sessions > 0)
        .ok_or(Expected::new("a whole number of sessions, from 1, or \"next close\""))
}

/// The subject and the question's own times. Only a question with none is told apart by when it was asked.
fn name_by_subject(question: &Question, made_at: Option<Moment>) -> Option<Name> {
    let mut parts: Vec<String> =
        [&question.subject, &question.claim].into_iter().flatten().map(|part| key_part(part)).collect();
    if parts.is_empty() {
        return None;
    }
    match (question.closes_at, question.due_at) {
        (None, None) => parts.push(format!("from {}", made_at?)),
        (closes_at, due_at) => {
            parts.extend(closes_at.map(|time| format!("closes {time}")));
            parts.extend(due_at.map(|time| time.to_string()));
        }
    }
    parts.extend(question.horizon.map(|sessions| format!("+{sessions}")));
    parts.extend(question.benchmark.as_ref().map(|benchmark| format!("less {}", key_part(benchmark))));
    Some(parts.join("|").into())
}

/// Each system in the row, with where each of the `ANSWERS` is for it.
fn systems(cursor: &Cursor) -> Vec<(Name, [Option<Field>; 5])> {
    let only = |role: Role| (cursor.layout.columns(role).len() < 2).then_some(Field(role, 0));
    let mut systems = Vec::new();
    for role in ANSWERS.into_iter().filter(|&role| only(role).is_none()) {
        for (nth, &column) in cursor.layout.columns(role).iter().enumerate() {
            if cursor.layout.pairs() > 1 && nth != cursor.pair {
                continue;
            }
            let heading = &cursor.table.columns[column].name;
            let name = cursor
                .label(Role::System)
                .map_or_else(|| heading.clone(), |system| format!("{system}/{heading}").into());
            systems
                .push((name, ANSWERS.map(|wanted| if wanted == role { Some(Field(role, nth)) } else { only(wanted) })));
        }
    }
    if systems.is_empty() {
        systems.push((cursor.system(), ANSWERS.map(only)));
    }
    systems
}

fn answer(cursor: &mut Cursor, probability: Option<Field>, call: Option<Field>, score: Option<Field>) -> Answer {
    // The chance of one of several outcomes has been read with the others.
    let probability = if cursor.layout.has(Role::ChanceOf) { None } else { probability };
    let mut answer = Answer {
        probability: probability.and_then(|field| cursor.probability(field)),
        direction: call.and_then(|field| cursor.parsed(field, direction)),
        score: score.and_then(|field| cursor.number(field, Unit::Fraction)),
        ..Answer::default()
    };
    // Making a claim, in a table with no other way to answer, is saying yes.
    if cursor.label(Role::Claim).is_some() && !cursor.layout.has_answer() && !cursor.layout.has(Role::Score) {
        answer.direction = Some(Direction::Up);
    }
    if answer.score.is_some() {
        answer.bullish_at = cursor.number(Role::BullishAt, Unit::Fraction);
        answer.bearish_at = cursor.number(Role::BearishAt, Unit::Fraction);
        match (answer.bullish_at, answer.bearish_at) {
            (Some(bullish), Some(bearish)) if bearish > bullish => {
                cursor.refuse(
                    Role::BearishAt,
                    Expected::new(format!("a level no higher than bullish_at, which is {bullish}")),
                );
            }
            // With no levels, a score only ranks its subject among others.
            (None, None) if !cursor.text(Role::Subject).is_empty() => {}
            _ if answer.call().is_none() && cursor.problems.is_empty() && cursor.bad_flag.is_none() => {
                cursor.refuse(
                    score.unwrap_or(Role::Score.into()),
                    Expected::new("bullish_at and bearish_at beside a score"),
                );
            }
            _ => {}
        }
    }
    answer
}

/// A number beside an estimate, and otherwise a chance of yes.
fn reference(cursor: &mut Cursor, answer: &Answer) -> Option<Finite> {
    let layout = cursor.layout;
    if !layout.has(Role::Reference) || layout.has(Role::Chance) || layout.has(Role::ChanceOf) {
        return None;
    }
    if layout.has(Role::Estimate) && answer.call().is_none() {
        let unit = cursor.unit();
        return cursor.number(Role::Reference, unit);
    }
    Finite::new(cursor.probability(Role::Reference)?.get())
}

fn outcome(cursor: &mut Cursor, key: QuestionKey, happened: Happened) -> Option<Outcome> {
    if cursor.parsed(Role::Settled, yes_or_no) == Some(false) {
        return None;
    }
    let field = Field(Role::Outcome, cursor.pair);
    let as_number = cursor.maybe_number(field);
    let unit = cursor.unit();
    let of_calls = cursor.layout.has(Role::Direction) || cursor.layout.has(Role::Score);
    let (outcome, outcome_label) = match happened {
        Happened::Pending => return None,
        Happened::Label(label) => (None, Some(label)),
        Happened::Unresolved(stated) => (Some(stated), None),
        Happened::Unsaid if cursor.layout.names_outcomes => (None, None),
        Happened::Unsaid => match cursor.parsed(field, |cell| resolution(cell, as_number, of_calls)) {
            Some(None) => return None,
            stated => (stated.flatten(), None),
        },
    };
    let change = cursor.number(Role::Change, unit);
    let observed = cursor.number(Role::Observed, unit);
    if outcome.is_none() && outcome_label.is_none() && change.is_none() && observed.is_none() {
        return None;
    }
    Some(Outcome {
        key,
        outcome,
        change,
        observed,
        outcome_label,
        known_at: cursor.time(Role::KnownAt),
        source: cursor.label(Role::Source),
        explanation: cursor.label(Role::Explanation),
        ..Outcome::default()
    })
}
