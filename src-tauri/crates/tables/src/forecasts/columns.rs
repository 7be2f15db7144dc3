//! From the records about some questions to their forecasts' columns.

use std::borrow::Cow;
use std::collections::BTreeSet;

use backsight_record::{Catalog, Finite, Instant, Name, Probability, QuestionRecords, Resolution, Result};
use backsight_view::Scale;
use chrono::NaiveDate;
use foldhash::HashMap;
use polars::prelude::DataFrame;

use super::answers;
use super::join::Joined;
use super::roster::Roster;
use crate::frame::{FrameBuilder, Layout, RowId};
use crate::key_of;
use crate::records::KEY;

/// True in a row that a roster says is missing.
pub(super) const ABSENT: &str = "#absent";

/// When a question that has settled early will start to count.
pub(super) const FALLS_DUE: &str = "#falls_due";

/// The first and last sessions of the move that prices settled it on.
pub(super) const MOVE: [&str; 2] = ["#move.start", "#move.end"];

/// Starts the name of a column that says how a regime was derived.
pub(super) const RULE_PREFIX: &str = "#rule.";

/// Marks the rows of the questions that have more than one cluster or due day.
fn mark_straddling(joined: &mut [Joined]) {
    let mut units = HashMap::default();
    for Joined { row, forecast, .. } in joined.iter() {
        let unit = Some((&forecast.labels.cluster, row.facts.due));
        let known = units.entry(&forecast.key.question.question).or_insert(unit);
        if *known != unit {
            *known = None;
        }
    }
    let straddle: Vec<bool> =
        joined.iter().map(|joined| units[&joined.forecast.key.question.question].is_none()).collect();
    joined.iter_mut().zip(straddle).for_each(|(joined, straddles)| joined.row.facts.may_straddle = straddles);
}

/// For each row, whether it is its system's last forecast in time on its question.
fn lasts(joined: &[Joined]) -> Vec<bool> {
    let is_same =
        |a: &Joined, b: &Joined| a.forecast.key.question == b.forecast.key.question && a.row.system == b.row.system;
    let mut lasts = vec![false; joined.len()];
    for repeats in joined.chunk_by(is_same) {
        let rows = repeats.iter().map(|joined| &joined.row);
        if let Some(last) = rows.max_by_key(|row| (!row.facts.retracted, !row.late, row.facts.clock.made)) {
            lasts[last.facts.id as usize] = true;
        }
    }
    lasts
}

/// In the order of their keys, and then those that a roster says are missing.
pub(super) fn join<'a>(
    catalog: &Catalog,
    records: &'a QuestionRecords,
    roster: &Roster,
    at: Instant,
) -> Vec<Joined<'a>> {
    let recorded = records.forecasts.values();
    let mut joined: Vec<Joined> =
        recorded.map(|entry| Joined::new(catalog, records, entry.last_known(), Some(entry), at)).collect();
    for missing in roster.absent_from(records) {
        joined.push(Joined::new(catalog, records, Cow::Owned(missing), None, at));
    }
    joined.iter_mut().zip(0..).for_each(|(joined, id): (_, RowId)| joined.row.facts.id = id);
    mark_straddling(&mut joined);
    joined
}

pub(super) fn columns(catalog: &Catalog, joined: &[Joined]) -> Result<(DataFrame, Layout)> {
    let lasts = lasts(joined);
    let rules: BTreeSet<&Name> =
        joined.iter().filter_map(|joined| joined.regimes.as_ref()).flat_map(|regimes| regimes.regimes.keys()).collect();

    let builder = FrameBuilder::new(joined)
        .dimension("dataset", |j| Some(&j.forecast.key.question.dataset))
        .dimension("system", |j| Some(&j.forecast.key.system))
        .dimension("question", |j| Some(&j.forecast.key.question.question))
        .text("status", |j| Some(j.row.status_name()))
        .number("probability", |j| j.row.stated(Scale::Probability))
        .text("direction", |j| j.row.direction.map(|direction| direction.name()))
        .number("confidence", |j| j.row.stated(Scale::Confidence))
        .number("score", |j| j.row.stated(Scale::Score))
        .number("low", |j| j.forecast.spread.low.map(Finite::get))
        .number("high", |j| j.forecast.spread.high.map(Finite::get))
        .text("call", |j| j.row.call.map(|call| call.name()))
        .text("outcome", |j| {
            let outcome = j.outcome.as_ref().filter(|outcome| outcome.outcome.is_some() || outcome.change.is_some())?;
            Some(match (outcome.resolution(), j.row.facts.is_move) {
                (Resolution::Yes, true) => "up",
                (Resolution::No, true) => "down",
                (other, _) => other.name(),
            })
        })
        .number("change", |j| j.outcome.as_ref()?.change.map(Finite::get))
        .text("verdict", |j| j.row.verdict_name())
        .dimension("regime", |j| {
            j.forecast
                .labels
                .regime
                .as_ref()
                .or_else(|| j.outcome.as_ref()?.regime.as_ref())
                .or_else(|| derived(j, "regime"))
        });
    let builder = rules.into_iter().fold(builder, |builder, name| {
        // A regime that a file states holds over one from periods, and did not come by their rule.
        let is_stated = |j: &Joined| {
            &**name == "regime"
                && (j.forecast.labels.regime.is_some()
                    || j.outcome.as_ref().is_some_and(|outcome| outcome.regime.is_some()))
        };
        let builder = builder.named_by_user(&format!("{RULE_PREFIX}{name}"), |j| {
            if is_stated(j) { None } else { Some(&j.regimes.as_ref()?.regimes.get(name)?.rule) }
        });
        if &**name == "regime" { builder } else { builder.regime(name, |j| derived(j, name)) }
    });
    let builder = builder
        .dimension("subject", |j| j.question.as_ref()?.subject.as_ref())
        .time("made_at", |j| j.forecast.key.made_at)
        .time("closes_at", |j| j.question.as_ref()?.closes_at)
        .time("due_at", |j| j.question.as_ref()?.due_at.or_else(|| j.settlement.as_ref()?.due_at))
        .number("start_price", |j| Some(j.settlement.as_ref()?.start?.price.get()))
        .number("end_price", |j| Some(j.settlement.as_ref()?.end?.price.get()))
        .dimension("phase", |j| Some(j.settlement.as_ref()?.phase?.name()))
        .dimension("flag", |j| {
            (!j.row.facts.flags.is_empty())
                .then(|| j.row.facts.flags.iter().map(|flag| flag.name()).collect::<Vec<_>>().join("; "))
        })
        .dimension("evidence", |j| Some(j.row.facts.evidence.name()))
        .text("timing", |j| Some(j.row.facts.timing.name()))
        .dimension("client", |j| j.forecast.key.question.audience.client())
        .audience(|j| &j.forecast.key.question.audience)
        .dimension("cluster", |j| j.forecast.labels.cluster.as_ref())
        .dimension("horizon", |j| j.row.facts.horizon.map(|sessions| sessions.to_string()))
        .dimension("lead", |j| {
            j.row.facts.start?;
            lead(j.row.facts.due?.signed_duration_since(j.forecast.key.made_at?.day(catalog.zone())).num_days())
        })
        .dimension("conviction", |j| j.forecast.conviction.as_ref())
        .number("level", |j| j.forecast.spread.level.map(Probability::get))
        .text("quantiles", |j| {
            let pairs: Vec<String> =
                j.forecast.spread.quantiles.iter().map(|(level, value)| format!("{level}:{value}")).collect();
            (!pairs.is_empty()).then(|| pairs.join(";"))
        })
        .text("unit", |j| {
            j.forecast.spread.of_price.then_some("price").or(j.forecast.spread.of_move.then_some("fraction"))
        })
        .text("claim", |j| j.question.as_ref()?.claim.as_ref())
        .text("note", |j| j.forecast.note.as_ref())
        .text("explanation", |j| j.outcome.as_ref()?.explanation.as_ref())
        .time("evidence_at", |j| j.forecast.evidence_at)
        .number("evidence_count", |j| j.forecast.evidence_count.map(f64::from))
        .text("knowledge_cutoff", |j| j.cutoff.map(|cutoff| cutoff.to_string()))
        .text("zone", |j| Some(j.question.as_ref()?.zone?.name()))
        .dimension("exchange", |j| j.question.as_ref()?.exchange.as_ref())
        .dimension("benchmark", |j| j.question.as_ref()?.benchmark.as_ref())
        .number("bullish_at", |j| j.row.bullish_at.map(Finite::get))
        .number("bearish_at", |j| j.row.bearish_at.map(Finite::get))
        .text("reason", |j| j.forecast.reason.as_ref())
        .number("observed", |j| j.outcome.as_ref()?.observed.map(Finite::get))
        .time("known_at", |j| j.outcome.as_ref()?.known_at)
        .dimension("source", |j| j.outcome.as_ref()?.source.as_ref());
    answers::columns(builder)
        .last(|j| lasts[j.row.facts.id as usize])
        .unlisted(KEY, |j| Some(key_of(&j.forecast.key.question.question)))
        .unlisted(ABSENT, |j| if j.row.is_recorded { None } else { Some(true) })
        .unlisted(FALLS_DUE, |j| j.falls_due)
        .unlisted(MOVE[0], |j| Some(priced_move(j)?.0))
        .unlisted(MOVE[1], |j| Some(priced_move(j)?.1))
        .finish(
            |j| [Some(&j.forecast.labels.dims), j.outcome.as_ref().map(|outcome| &outcome.dims)],
            |j| j.row.facts.day,
        )
}

fn priced_move(joined: &Joined) -> Option<(NaiveDate, NaiveDate)> {
    joined.question.as_ref()?.subject.as_ref()?;
    let settlement = joined.settlement.as_ref()?;
    Some((settlement.start?.day, settlement.end?.day))
}

fn derived<'a>(joined: &'a Joined, dimension: &str) -> Option<&'a Name> {
    Some(&joined.regimes.as_ref()?.regimes.get(dimension)?.value)
}

/// Days from the forecast to its due day, in stretches that grow.
fn lead(days: i64) -> Option<&'static str> {
    Some(match days {
        ..0 => return None,
        0 => "0 days",
        1 => "1 day",
        2..=3 => "2–3 days",
        4..=7 => "4–7 days",
        8..=14 => "8–14 days",
        15..=30 => "15–30 days",
        31..=90 => "31–90 days",
        _ => "91 days or more",
    })
}
