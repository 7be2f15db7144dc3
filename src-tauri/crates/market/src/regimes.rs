//! The regime that each call was made in, from dated periods or from a series. Only closes that were known when the
//! call was made are used.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::PoisonError;

use backsight_record::{
    Audience, CallKey, Catalog, Exchange, Moment, Name, Period, Question, QuestionRecords, Quote, RegimeKind,
    RegimeLabel, RegimeRule, Regimes, referred,
};
use chrono::NaiveDate;

use crate::calendar::Calendar;
use crate::series::{Prices, Series, change};

/// Volatility is high or low against its own median over this many earlier sessions.
const VOLATILITY_MEMORY: usize = 252;
/// A close older than this many days no longer describes the market.
const STALE_DAYS: i64 = 10;
const FROM_PERIODS: &str = "the dated period that the call was made in";

pub fn describe_rule(rule: &RegimeRule) -> String {
    let series = rule.series.as_deref().unwrap_or("the subject");
    let window = rule.window;
    let levels: Vec<String> = rule.levels.iter().map(ToString::to_string).collect();
    let text = match rule.rule {
        RegimeKind::Trend => format!(
            "up or down if {series} had moved more than {}% over {window} sessions, else range-bound",
            levels.concat()
        ),
        RegimeKind::Volatility => format!(
            "high if the {window}-session volatility of {series} was above its median over the {VOLATILITY_MEMORY} sessions before, else low"
        ),
        RegimeKind::Threshold => format!("the last close of {series}, cut at {}", levels.join(", ")),
    };
    format!("{text}, as known when the call was made")
}

/// The labels that the records lack, or hold otherwise than the rules, periods and prices now say.
pub fn label_regimes(catalog: &Catalog, records: &QuestionRecords, prices: &Prices) -> Vec<Regimes> {
    let rules: Vec<(&RegimeRule, Name)> =
        catalog.rules.values().map(|(_, rule)| (rule, describe_rule(rule).into())).collect();
    let periods: Vec<Period> =
        catalog.periods.values().filter_map(|entry| Some(entry.current()?.into_owned())).collect();
    if rules.is_empty() && periods.is_empty() && records.regimes.is_empty() {
        return Vec::new();
    }
    let calls: BTreeSet<CallKey> = records.forecasts.keys().map(|key| key.call()).collect();
    let label = |key: CallKey| {
        let question = referred(&records.questions, &key.question)
            .map(|entry| entry.last_known().into_owned())
            .unwrap_or_default();
        let audience = &key.question.audience;
        let made = key.made_at.or(question.closes_at);
        let exchange = question.exchange.as_ref().and_then(|name| name.parse::<Exchange>().ok());
        let own = question.subject.as_ref().and_then(|subject| prices.series(audience, subject, exchange));
        let calendar = own.as_ref().map(|series| series.calendar).or(exchange.map(Calendar::of));
        let mut regimes: BTreeMap<Name, RegimeLabel> = BTreeMap::new();

        let day = made.or(question.due_at).map(|time| time.day(calendar.map_or(catalog.zone(), Calendar::zone)));
        let is_read_outside = *audience != Audience::House;
        if let Some(period) = day.and_then(|day| period_on(&periods, audience, &question, day))
            && let Some(value) = period.regime.clone()
        {
            let house_only = is_read_outside && period.audience == Audience::House;
            regimes.insert("regime".into(), RegimeLabel { value, rule: FROM_PERIODS.into(), house_only });
        }
        for (rule, text) in &rules {
            let series = match &rule.series {
                Some(name) if question.subject.as_ref() != Some(name) => prices.series(audience, name, None),
                _ => own.clone(),
            };
            if let Some(series) = series
                && let Some(made) = made
                && let Some(value) = regime_when_made(rule, &series, calendar, made)
            {
                let house_only = is_read_outside && !rule.tell_clients;
                regimes.entry(rule.name.clone()).or_insert(RegimeLabel { value, rule: text.clone(), house_only });
            }
        }
        let stored = records.regimes.get(&key).map(|entry| entry.last_known());
        let Some(stored) = stored else {
            return if regimes.is_empty() { None } else { Some(Regimes { key, regimes }) };
        };
        leave_sent_labels(&mut regimes, &stored);
        if stored.regimes == regimes { None } else { Some(Regimes { key, regimes }) }
    };
    calls.into_iter().filter_map(label).collect()
}

/// As of the last close that was known then. `calendar` is the call's own, where it has one.
fn regime_when_made(rule: &RegimeRule, series: &Series, calendar: Option<Calendar>, made: Moment) -> Option<Name> {
    let time = calendar.unwrap_or(series.calendar).instant(made);
    let known = series.last_closed(time)?;
    if (time - series.calendar.close(series.closes[known].day)).num_days() > STALE_DAYS {
        return None;
    }
    let mut by_rule = series.regimes.lock().unwrap_or_else(PoisonError::into_inner);
    by_rule.entry(rule.name.clone()).or_insert_with(|| classify(rule, &series.closes))[known].clone()
}

/// A label that is already in the client's chain cannot be called back, so it is not written again to hide it.
fn leave_sent_labels(labels: &mut BTreeMap<Name, RegimeLabel>, stored: &Regimes) {
    for (name, label) in labels {
        let sent = RegimeLabel { house_only: false, ..label.clone() };
        if stored.regimes.get(name) == Some(&sent) {
            *label = sent;
        }
    }
}

/// Of the periods that hold the day: one for this subject before one for all, and then the latest to start.
fn period_on<'a>(
    periods: &'a [Period],
    audience: &Audience,
    question: &Question,
    day: NaiveDate,
) -> Option<&'a Period> {
    let applies = |period: &&Period| {
        (period.audience == *audience || period.audience.client().is_none())
            && (period.subject.is_none() || period.subject == question.subject)
            && period.from <= day
    };
    let latest_start = |subject: &Option<Name>| {
        periods.iter().filter(applies).filter(|other| other.subject == *subject).map(|other| other.from).max()
    };
    let (of_all, of_subject) = (latest_start(&None), latest_start(&question.subject));
    let holds = |period: &&Period| {
        let latest = if period.subject.is_some() { of_subject } else { of_all };
        period.to.map_or(latest == Some(period.from), |to| day <= to)
    };
    periods
        .iter()
        .filter(applies)
        .filter(holds)
        .max_by_key(|period| (period.subject.is_some(), period.from, period.audience != Audience::House))
}

/// The regime as of each close, from that close and earlier ones alone.
fn classify(rule: &RegimeRule, closes: &[Quote]) -> Vec<Option<Name>> {
    let window = rule.window as usize;
    let levels: Vec<f64> = rule.levels.iter().map(|level| level.get()).collect();
    match rule.rule {
        RegimeKind::Trend => {
            let band = levels.first().copied().unwrap_or(0.0) / 100.0;
            let trend = |last: usize| match change(closes[last.checked_sub(window)?], closes[last])?.get() {
                moved if moved > band => Some("up".into()),
                moved if moved < -band => Some("down".into()),
                _ => Some("range-bound".into()),
            };
            (0..closes.len()).map(trend).collect()
        }
        RegimeKind::Volatility => {
            let spreads: Vec<Option<f64>> =
                (0..closes.len()).map(|last| deviation(&closes[last.checked_sub(window)?..=last])).collect();
            let level = |last: usize| {
                let mut earlier: Vec<f64> =
                    spreads[last.saturating_sub(VOLATILITY_MEMORY)..last].iter().flatten().copied().collect();
                earlier.sort_unstable_by(f64::total_cmp);
                let count = earlier.len();
                if count < window.clamp(1, VOLATILITY_MEMORY) {
                    return None;
                }
                let median = earlier[(count - 1) / 2].midpoint(earlier[count / 2]);
                let regime = if spreads[last]? > median { "high" } else { "low" };
                Some(Name::from(regime))
            };
            (0..closes.len()).map(level).collect()
        }
        RegimeKind::Threshold => {
            let band = |close: &Quote| {
                let above = levels.partition_point(|level| *level <= close.price.get());
                match (above.checked_sub(1).map(|below| levels[below]), levels.get(above)) {
                    (Some(low), Some(high)) => Some(format!("{low} to {high}").into()),
                    (Some(low), None) => Some(format!("{low} and above").into()),
                    (None, high) => Some(format!("below {}", high?).into()),
                }
            };
            closes.iter().map(band).collect()
        }
    }
}

/// The sample standard deviation of the moves from close to close.
fn deviation(closes: &[Quote]) -> Option<f64> {
    let moves: Vec<f64> = closes.windows(2).map(|pair| Some(change(pair[0], pair[1])?.get())).collect::<Option<_>>()?;
    let mean = moves.iter().sum::<f64>() / moves.len() as f64;
    Some((moves.iter().map(|moved| (moved - mean).powi(2)).sum::<f64>() / (moves.len() as f64 - 1.0)).sqrt())
}
