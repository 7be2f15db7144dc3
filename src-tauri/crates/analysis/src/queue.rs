//! Claims that no price settles, and jumps that may be splits, which wait for a person.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use backsight_record::words::percent;
use backsight_record::{
    Action, Catalog, Direction, Finite, ForecastKey, Instant, Name, Outcome, Probability, Progress, Question,
    QuestionKey, QuestionRecords, RangeForecast, Resolution, Result, Zone, referred,
};
use backsight_tables::{Flag, ForecastRow, Key, Keys, RowId, key_of, keys_of};
use backsight_view::{Filter, Scale};
use serde::Serialize;
use specta::Type;

use crate::Analysis;

const MOST_LISTED: usize = 200;
/// Of one question, only the last so many are shown.
const MOST_FORECASTS: usize = 10;

#[derive(Debug, Clone, Serialize, Type)]
pub struct Queue {
    /// The longest overdue first.
    pub open: Vec<QueueItem>,
    pub open_total: u32,
    pub overdue: u32,
    /// Those that a person has settled, latest first.
    pub settled: Vec<QueueItem>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct QueueItem {
    pub audience: String,
    pub dataset: String,
    pub question: String,
    pub claim: Option<String>,
    /// Its forecasts call a rise or a fall, so its outcome is one too.
    pub is_move: bool,
    /// The outcomes that its forecasts give chances to, where they are several.
    pub labels: Vec<String>,
    /// Its forecasts are of an amount.
    pub is_amount: bool,
    pub subject: Option<String>,
    pub due_at: Option<String>,
    /// Whole days since it fell due, while it is open.
    pub overdue_days: Option<u32>,
    pub forecasts: Vec<Said>,
    pub outcome: Option<String>,
    pub source: Option<String>,
    pub explanation: Option<String>,
    /// Present while it waits for a person to say whether a jump in its prices was real.
    pub jump: Option<Jump>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct Jump {
    /// "S10 from 100 on 2021-06-24 to 10.05 on 2021-06-25"
    pub prices: String,
    /// The outcome that confirms the move. Void says that it was a split.
    pub confirming: Resolution,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct Said {
    pub system: String,
    pub made_at: Option<String>,
    pub said: String,
    /// Made at the time.
    pub note: Option<String>,
}

pub(crate) fn said(row: &ForecastRow) -> String {
    let sure = row.stated(Scale::Confidence).map(|sure| format!(", {} sure", percent(sure, 0))).unwrap_or_default();
    match (row.stated(Scale::Probability), row.call, row.facts.is_move) {
        (Some(probability), ..) => format!("{} likely", percent(probability, 0)),
        (_, Some(Direction::Abstain), _) => "abstained".to_owned(),
        (_, Some(side), true) => format!("{side}{sure}"),
        (_, Some(side), false) => format!("{}{sure}", if side == Direction::Up { "yes" } else { "no" }),
        (_, None, _) => other_answer(row).unwrap_or_else(|| "no answer".to_owned()),
    }
}

fn other_answer(row: &ForecastRow) -> Option<String> {
    let mut parts = Vec::from_iter(row.stated(Scale::Score).map(|score| format!("a score of {score}")));
    parts.extend(row.said.estimate.iter().map(|own| format!("about {}", own.value)));
    parts.extend(row.said.range.iter().map(|range| range_in_words(&range.0)));
    let chances = row.said.outcomes.iter().flat_map(|own| &own.chances);
    parts.extend(chances.map(|(label, chance)| format!("{label} {}", percent(chance.get(), 0))));
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn range_in_words(range: &RangeForecast) -> String {
    let sure = range.level.map(|level| format!(", {} sure", percent(level.get(), 0))).unwrap_or_default();
    let quantile =
        |(level, value): &(Probability, Finite)| format!("{} under {}", percent(level.get(), 0), value.get());
    match range.low.zip(range.high) {
        Some((low, high)) => format!("{} to {}{sure}", low.get(), high.get()),
        None if range.quantiles.is_empty() => "a range".to_owned(),
        None => range.quantiles.iter().map(quantile).collect::<Vec<_>>().join(", "),
    }
}

fn outcome_words(outcome: &Outcome, is_move: bool) -> String {
    if outcome.outcome.is_none() && outcome.change.is_none() {
        if let Some(label) = &outcome.outcome_label {
            return label.to_string();
        }
        if let Some(amount) = outcome.observed {
            return amount.to_string();
        }
    }
    let words = match outcome.resolution() {
        Resolution::Yes if is_move => "Rose",
        Resolution::No if is_move => "Fell",
        Resolution::Yes => "Happened",
        Resolution::No => "Did not happen",
        Resolution::Tie => "Tie",
        Resolution::Void => "Void",
        Resolution::Unknowable => "Never knowable",
    };
    words.to_owned()
}

/// A jump in a question's prices that may have been a split.
fn jump_in(records: &QuestionRecords, question: &Question, key: &ForecastKey) -> Option<Jump> {
    let settlement = records.settlements.get(&key.call())?.current().filter(|own| own.split)?;
    let prices = format!("{} from {} to {}", question.subject.as_ref()?, settlement.start?, settlement.end?);
    Some(Jump { prices, confirming: settlement.outcome? })
}

fn forecast_line(records: &QuestionRecords, key: &ForecastKey, row: &ForecastRow, zone: Zone) -> Said {
    let forecast = records.forecasts.get(key).and_then(|entry| entry.current());
    let note = forecast
        .and_then(|forecast| forecast.note.as_ref().or(forecast.labels.dims.get("note")).map(ToString::to_string));
    Said {
        system: key.system.to_string(),
        made_at: key.made_at.map(|time| time.written_in(zone)),
        said: said(row),
        note,
    }
}

/// The batches in which a person settled a question.
fn settled_by_hand(catalog: &Catalog) -> HashSet<&Name> {
    catalog.batches.iter().filter(|(_, batch)| batch.action == Action::Resolve).map(|(stamp, _)| &stamp.batch).collect()
}

impl Analysis {
    /// The keys of the questions that are pending, span a jump, are claims, have an explanation or were settled by hand.
    fn queued_keys(&self, by_hand: &HashSet<&Name>, progress: &Progress) -> Result<Keys> {
        let frame = &self.forecasts.frame;
        let mut ids = frame.filled(&frame.select(&Filter::default())?, &["claim", "explanation"])?;
        let is_open = |row: &&ForecastRow| row.resolution.is_none() || row.facts.flags.contains(&Flag::Split);
        ids.extend(self.forecasts.rows.iter().filter(is_open).map(|row| row.facts.id));
        let mut keys = keys_of(ids.into_iter().map(|id| self.forecasts.question(id)));
        keys.extend(
            self.records
                .keys_in(|segment| segment.kind == "outcome" && by_hand.contains(&segment.stamp.batch), progress)?,
        );
        Ok(keys)
    }

    pub fn queue(&self, filter: &Filter, progress: &Progress) -> Result<Queue> {
        self.check_columns(filter.names())?;
        let by_hand = settled_by_hand(self.catalog());
        let keys = self.queued_keys(&by_hand, progress)?;
        let mut rows_by_key: foldhash::HashMap<Key, Vec<RowId>> = Default::default();
        for id in self.forecasts.frame.select(filter)? {
            let key = key_of(self.forecasts.question(id));
            if keys.contains(&key) && !self.forecasts.row(id).facts.retracted {
                rows_by_key.entry(key).or_default().push(id);
            }
        }
        let blocks = self.records.question_blocks(Some(&keys), progress)?.each(progress, |records| {
            let asked = records.questions.keys().chain(records.forecasts.keys().map(|key| &key.question));
            let of_block = keys_of(asked.map(|key| &key.question));
            let ids: Vec<RowId> = of_block.iter().filter_map(|key| rows_by_key.get(key)).flatten().copied().collect();
            self.queued_among(&records, &ids, &by_hand)
        })?;
        let mut all = Listed::default();
        for block in blocks {
            all.add(block);
        }
        Ok(Queue {
            open_total: all.open_total,
            overdue: all.overdue,
            open: all.open.into_values().collect(),
            settled: all.settled.into_values().collect(),
        })
    }

    /// `records` hold the questions of these forecasts.
    fn queued_among(&self, records: &QuestionRecords, ids: &[RowId], by_hand: &HashSet<&Name>) -> Result<Listed> {
        let mut questions: BTreeMap<QuestionKey, Vec<(ForecastKey, &ForecastRow)>> = BTreeMap::new();
        for (key, &id) in self.forecasts.keys(ids)?.into_iter().zip(ids) {
            questions.entry(key.question.clone()).or_default().push((key, self.forecasts.row(id)));
        }
        // A client's scope shows no house prices, but its settlements show that there are some.
        let uses_prices = self.catalog().holds(&["price", "settlement"]);
        let mut listed = Listed::default();
        for (key, rows) in &questions {
            let question = referred(&records.questions, key)
                .and_then(|entry| entry.current())
                .map(|found| found.into_owned())
                .unwrap_or_default();
            let entry = referred(&records.outcomes, key);
            let outcome = entry.and_then(|entry| entry.current());
            let waits_for_prices = uses_prices
                && question.subject.is_some()
                && rows
                    .iter()
                    .any(|(key, row)| key.made_at.or(question.closes_at).is_some() && row.said.outcomes.is_none());
            let jump = match outcome {
                Some(_) => None,
                None => rows.iter().find_map(|(key, _)| jump_in(records, &question, key)),
            };
            let is_listed = match (entry, &outcome) {
                (Some(entry), Some(outcome)) => {
                    outcome.explanation.is_some()
                        || entry.live().any(|revision| by_hand.contains(&revision.stamp.batch))
                }
                _ => !waits_for_prices || jump.is_some(),
            };
            if !is_listed && question.claim.is_none() {
                continue;
            }
            let due = question.due_at.map(|due| due.span(question.zone.unwrap_or(self.zone)).last);
            let latest = &rows[rows.len().saturating_sub(MOST_FORECASTS)..];
            let is_move = question.claim.is_none() && rows.iter().any(|(_, row)| row.facts.is_move);
            let item = QueueItem {
                audience: key.audience.to_string(),
                dataset: key.dataset.to_string(),
                question: key.question.to_string(),
                claim: question.claim.as_ref().map(ToString::to_string),
                is_move,
                labels: rows
                    .iter()
                    .find_map(|(_, row)| row.said.outcomes.as_ref())
                    .map(|own| own.labels().map(ToString::to_string).collect())
                    .unwrap_or_default(),
                is_amount: rows.iter().all(|(_, row)| row.call.is_none())
                    && rows.iter().any(|(_, row)| row.said.estimate.is_some() || row.said.range.is_some()),
                subject: question.subject.as_ref().map(ToString::to_string),
                due_at: question.due_at.map(|time| time.written_in(self.zone)),
                overdue_days: due
                    .filter(|&due| due < self.at && outcome.is_none())
                    .and_then(|due| u32::try_from((self.at - due).num_days()).ok()),
                forecasts: latest.iter().map(|(key, row)| forecast_line(records, key, row, self.zone)).collect(),
                outcome: outcome.as_ref().map(|outcome| outcome_words(outcome, is_move)),
                source: outcome.as_ref().and_then(|outcome| outcome.source.as_ref().map(ToString::to_string)),
                explanation: outcome.as_ref().and_then(|outcome| outcome.explanation.as_ref().map(ToString::to_string)),
                jump,
            };
            match entry {
                Some(entry) if outcome.is_some() => {
                    listed.settled.insert((Reverse(entry.first_recorded()), key.clone()), item);
                }
                _ => {
                    listed.open_total += 1;
                    listed.overdue += u32::from(item.overdue_days.is_some());
                    listed.open.insert((due.is_none(), due, key.clone()), item);
                }
            }
            listed.keep_first();
        }
        Ok(listed)
    }
}

/// The first items of each list, by what it is ordered on.
#[derive(Default)]
struct Listed {
    open: BTreeMap<(bool, Option<Instant>, QuestionKey), QueueItem>,
    open_total: u32,
    overdue: u32,
    settled: BTreeMap<(Reverse<Instant>, QuestionKey), QueueItem>,
}

impl Listed {
    fn keep_first(&mut self) {
        while self.open.len() > MOST_LISTED {
            self.open.pop_last();
        }
        while self.settled.len() > MOST_LISTED {
            self.settled.pop_last();
        }
    }

    fn add(&mut self, other: Self) {
        self.open.extend(other.open);
        self.open_total += other.open_total;
        self.overdue += other.overdue;
        self.settled.extend(other.settled);
        self.keep_first();
    }
}
