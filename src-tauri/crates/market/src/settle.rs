//! Settles each call from its subject, time and horizon.

use std::collections::BTreeMap;

use backsight_record::{
    CallKey, Exchange, Finite, Moment, Name, Phase, Question, QuestionRecords, Quote, Resolution, Settlement, Zone,
    referred,
};
use chrono::NaiveDate;

use crate::series::{Prices, Series, change};

/// How the calls that have no imported outcome stand. Calls made at one time on one question count once.
#[derive(Debug, Clone, Default)]
pub struct CallCounts {
    pub settled: u32,
    pub unresolved: u32,
    /// The prices do not reach far enough yet.
    pub waiting: u32,
    pub splits: u32,
    /// Settled calls whose time of day was read against hours that nobody named.
    pub assumed_hours: u32,
    /// Among the records returned: those that settle a call for the first time, and those that replace a result.
    pub new: u32,
    pub corrected: u32,
    /// Why the others cannot be settled, and how many for each reason.
    pub obstacles: BTreeMap<String, u32>,
}

impl CallCounts {
    pub fn add(&mut self, other: Self) {
        self.settled += other.settled;
        self.unresolved += other.unresolved;
        self.waiting += other.waiting;
        self.splits += other.splits;
        self.assumed_hours += other.assumed_hours;
        self.new += other.new;
        self.corrected += other.corrected;
        for (obstacle, calls) in other.obstacles {
            *self.obstacles.entry(obstacle).or_default() += calls;
        }
    }
}

/// The settlements that the records lack, or hold otherwise than the prices now say.
pub fn settle(records: &QuestionRecords, prices: &Prices, zone: Zone) -> (Vec<Settlement>, CallCounts) {
    let mut counts = CallCounts::default();
    let mut settlements = Vec::new();
    // Systems that made the same call share its settlement. A range with no unit holds it up only if that is all there is.
    let mut calls: BTreeMap<CallKey, bool> = BTreeMap::new();
    for forecast in records.forecasts.values().filter_map(|entry| entry.current()) {
        let is_of_something_else = forecast.spread.is_unpriced() || !forecast.chances.is_empty();
        if is_of_something_else && forecast.answer.call().is_none() {
            continue;
        }
        *calls.entry(forecast.key.call()).or_insert(true) &=
            forecast.spread.lacks_unit() && forecast.answer.call().is_none();
    }
    for (key, lacks_unit) in calls {
        let has_outcome = referred(&records.outcomes, &key.question).is_some_and(|entry| entry.stands());
        let Some(question) = referred(&records.questions, &key.question).and_then(|entry| entry.current()) else {
            continue;
        };
        if has_outcome || question.claim.is_some() {
            continue;
        }
        let Some(subject) = &question.subject else { continue };
        let mut due = Settlement { key: key.clone(), ..Settlement::default() };
        let stored = records.settlements.get(&key).map_or_else(|| due.clone(), |entry| entry.last_known().into_owned());
        let found = if lacks_unit {
            Err("their ranges would be moves of over 100%; set unit to percent or price".to_owned())
        } else {
            settlement(prices, &key, &question, subject, question.zone.unwrap_or(zone))
        };
        match found {
            Ok(Some(settlement)) => due = settlement,
            Ok(None) => counts.waiting += 1,
            Err(obstacle) => *counts.obstacles.entry(obstacle).or_default() += 1,
        }
        counts.unresolved += u32::from(due.outcome == Some(Resolution::Void));
        counts.settled += u32::from(!due.split && due.outcome.is_some_and(|outcome| outcome != Resolution::Void));
        counts.assumed_hours += u32::from(
            due.start.is_some() && question.exchange.is_none() && matches!(key.made_at, Some(Moment::Instant(_))),
        );
        counts.splits += u32::from(due.split);
        if due != stored {
            if stored.outcome.is_some() {
                counts.corrected += 1;
            } else {
                counts.new += 1;
            }
            settlements.push(due);
        }
    }
    (settlements, counts)
}

/// `Ok(None)` while the prices do not reach far enough.
fn settlement(
    prices: &Prices,
    key: &CallKey,
    question: &Question,
    subject: &Name,
    zone: Zone,
) -> Result<Option<Settlement>, String> {
    let exchange = question
        .exchange
        .as_ref()
        .map(|name| name.parse::<Exchange>().map_err(|known| format!("the exchange {name} is not {}", known.0)))
        .transpose()?;
    let series = |name: &Name| {
        prices.series(&key.question.audience, name, exchange).ok_or_else(|| format!("there are no prices for {name}"))
    };
    let own = series(subject)?;
    if own.misses_the_bell {
        return Err(format!(
            "no price of {subject} is at a session's close, by {} hours",
            own.calendar.exchange.name()
        ));
    }
    let benchmark = question.benchmark.as_ref().map(|name| series(name).map(|series| (name, series))).transpose()?;
    // A late call is settled as if it had been in time, so that it can be counted as wrong.
    let is_in_time =
        |made: &Moment| question.closes_at.is_none_or(|closes| !made.span(zone).surely_not_before(closes.span(zone)));
    let made = key.made_at.filter(is_in_time).or(question.closes_at).ok_or("they have no time")?;
    let Some(found) = find_move(&own, made, question) else { return Ok(None) };
    let benchmark = benchmark.as_ref().map(|(name, series)| (&***name, &**series));
    // The benchmark's file may just be behind the subject's.
    if let (Ok(found), Some((_, other))) = (&found, benchmark)
        && other.closes.last().is_none_or(|last| last.day < own.closes[found.end].day)
    {
        return Ok(None);
    }
    let settlement =
        found.and_then(|found| priced(found, (subject, &own), benchmark)).unwrap_or_else(|why| Settlement {
            outcome: Some(Resolution::Void),
            source: Some(format!("Unresolved: {why}").into()),
            ..Settlement::default()
        });
    Ok(Some(Settlement { key: key.clone(), ..settlement }))
}

fn priced(
    found: Move,
    (subject, own): (&str, &Series),
    benchmark: Option<(&str, &Series)>,
) -> Result<Settlement, String> {
    let (from, to) = (own.closes[found.start], own.closes[found.end]);
    let mut source = format!("{subject} from {from} to {to}, {} hours", own.calendar.exchange.name());
    let mut moved = change(from, to);
    if let Some((name, series)) = benchmark {
        let on = |day| {
            series
                .closes
                .binary_search_by_key(&day, |close| close.day)
                .map(|place| series.closes[place])
                .map_err(|_| format!("{name} has no close on {day}"))
        };
        let (other_from, other_to) = (on(from.day)?, on(to.day)?);
        let relative =
            moved.zip(change(other_from, other_to)).and_then(|(own, other)| Finite::new(own.get() - other.get()));
        moved = Some(relative.ok_or("a price of zero gives no relative move")?);
        source.push_str(&format!(", less {name} from {other_from} to {other_to}"));
    }
    // Rounded, so that 98 from 100 is the −2% that a range would name, and equal moves cancel.
    let moved = moved.and_then(|moved| Finite::new((moved.get() * 1e12).round() / 1e12));
    Ok(Settlement {
        key: CallKey::default(),
        outcome: moved.or(Finite::new(to.price.get() - from.price.get())).map(Resolution::of_change),
        change: moved,
        start: Some(from),
        end: Some(to),
        closes_at: Some(Moment::Instant(found.opens)),
        due_at: Some(Moment::Instant(own.calendar.close(to.day))),
        phase: Some(found.phase),
        split: own.closes[found.start..=found.end].windows(2).any(|pair| looks_like_split(pair[0], pair[1])),
        source: Some(source.into()),
    })
}

/// The two sessions whose closes a call is about.
struct Move {
    phase: Phase,
    start: usize,
    end: usize,
    /// The last moment at which a call would still have had this reference price.
    opens: backsight_record::Instant,
}

/// `None` while the series does not reach far enough; `Err` where it never will, unless a missing close comes.
fn find_move(series: &Series, made: Moment, question: &Question) -> Option<Result<Move, String>> {
    let Series { calendar, closes, .. } = series;
    let missing = |day: NaiveDate| {
        Some(Err(format!("there is no close on {day}, a trading day by {} hours", calendar.exchange.name())))
    };
    let time = calendar.instant(made);
    let day = calendar.session_day(made);
    let next = closes.partition_point(|close| close.day < day);
    let is_session = closes.get(next)?.day == day;
    let phase = match is_session || calendar.trades_on(day) {
        false if calendar.is_weekend(day) => Phase::Weekend,
        false => Phase::Holiday,
        true if time >= calendar.close(day) => Phase::AfterHours,
        true if time >= calendar.open(day) => Phase::InSession,
        true => Phase::BeforeOpen,
    };
    // Once trading has begun, the last close would count a move that had already happened.
    let has_begun = matches!(phase, Phase::InSession | Phase::AfterHours);
    let start = if has_begun && is_session { Some(next) } else { next.checked_sub(1) };
    let Some(start) = start else { return Some(Err("the prices begin after the call".to_owned())) };
    if let Some(hole) = calendar.first_between(closes[start].day, if has_begun { day.succ_opt()? } else { day }) {
        return missing(hole);
    }
    let (end, hole) = match (question.horizon, question.due_at) {
        // Only the two ends count, so a hole between them does no harm.
        (None, Some(due)) => {
            let (due_time, due_day) = (calendar.instant(due), due.day(calendar.zone()));
            let end = series.last_closed(due_time).unwrap_or(0);
            let hole = calendar
                .first_between(closes[end].day, due_day.succ_opt()?)
                .filter(|&hole| calendar.close(hole) <= due_time);
            // Until a later close has come, the missing one is only awaited.
            if closes.last()?.day < hole.unwrap_or(due_day) {
                return None;
            }
            (end, hole)
        }
        (sessions, _) => {
            let end = start.saturating_add(sessions.unwrap_or(1) as usize);
            let reached = &closes[start..=end.min(closes.len() - 1)];
            let hole = reached.windows(2).find_map(|pair| calendar.first_between(pair[0].day, pair[1].day));
            if hole.is_none() && end >= closes.len() {
                return None;
            }
            (end, hole)
        }
    };
    if let Some(hole) = hole {
        return missing(hole);
    }
    if end <= start {
        return Some(Err("no session closes between the call's reference close and its due time".to_owned()));
    }
    let following = calendar.first_between(closes[start].day, closes[start + 1].day).unwrap_or(closes[start + 1].day);
    let opens = if phase == Phase::InSession { calendar.close(day) } else { calendar.open(following) };
    Some(Ok(Move { phase, start, end, opens }))
}

/// A close that about halves or doubles, or more, or that moves as a three-for-two split would.
fn looks_like_split(before: Quote, after: Quote) -> bool {
    let ratio = before.price.get() / after.price.get();
    let jump = ratio.max(1.0 / ratio);
    jump.is_finite() && (jump > 1.8 || (jump / 1.5 - 1.0).abs() < 0.03)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use backsight_record::{Record, Revision, RevisionMap, Stamp, enter};

    use super::*;

    /// A call on X, whose closes run from Thursday 2 January 2020 to the next Tuesday.
    fn settled(made_at: &str, horizon: u32) -> (Vec<Settlement>, CallCounts) {
        let time = "2020-02-01T00:00:00Z".parse().unwrap();
        let stamp = Arc::new(Stamp { batch: "b".into(), author: "test".into(), time, backdated: false });
        let closes = [("02", 100), ("03", 110), ("06", 99), ("07", 99)];
        let mut lines = Vec::from(
            closes.map(|(day, price)| format!(r#""kind":"price","subject":"X","at":"2020-01-{day}","price":{price}"#)),
        );
        lines.push(format!(r#""kind":"question","dataset":"d","question":"q","subject":"X","horizon":{horizon}"#));
        lines.push(format!(r#""kind":"forecast","dataset":"d","question":"q","system":"s","made_at":"{made_at}""#));
        let (mut records, mut prices) = (QuestionRecords::default(), RevisionMap::new());
        for line in lines {
            match Record::from_line(&format!(r#"{{{line},"audience":"house"}}"#)).unwrap() {
                Record::Price(own) => enter(&mut prices, Revision::new(own, &stamp, None)),
                Record::Question(own) => enter(&mut records.questions, Revision::new(own, &stamp, None)),
                Record::Forecast(own) => enter(&mut records.forecasts, Revision::new(own, &stamp, None)),
                _ => unreachable!(),
            }
        }
        settle(&records, &Prices::of(&prices), Zone::UTC)
    }

    #[test]
    fn a_horizon_counts_trading_days_from_the_close_of_the_day_that_the_call_was_made() {
        for (made_at, horizon, change) in
            [("2020-01-02", 1, 0.1), ("2020-01-03", 1, -0.1), ("2020-01-02", 2, -0.01), ("2020-01-06", 1, 0.0)]
        {
            let found = settled(made_at, horizon).0[0].change.unwrap().get();
            assert!((found - change).abs() < 1e-12, "{made_at} over {horizon}: {found}");
        }
    }

    #[test]
    fn a_call_waits_until_the_prices_reach_its_end() {
        let (settlements, counts) = settled("2020-01-06", 2);
        assert_eq!((counts.settled, counts.waiting), (0, 1));
        assert!(settlements.iter().all(|settlement| settlement.outcome.is_none()));
    }
}
