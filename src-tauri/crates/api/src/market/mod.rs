//! Prices and what follows from them: the series that the store has, its regime rules, and how its calls stand.

mod derivation;
pub(crate) mod levels;
mod regimes;
mod settling;

use std::collections::BTreeMap;

use backsight_market::{CallCounts, describe_rule};
use backsight_record::words::to_u32;
use backsight_record::{Name, Price, PriceKey, Progress, QuestionRecords, Result, RevisionMap, Scope, Zone, referred};
use backsight_tables::keys_of;
use serde::Serialize;
use specta::Type;

use self::derivation::{Derivation, Settling};
pub use self::regimes::RegimeRequest;
pub use self::settling::SettleReport;
pub(crate) use self::settling::is_unsettled;
use self::settling::standing;
use crate::Backsight;
use crate::market::levels::{ConvictionLevel, levels_of};

#[derive(Debug, Clone, Serialize, Type)]
pub struct Market {
    pub series: Vec<SeriesInfo>,
    pub rules: Vec<RuleInfo>,
    pub periods: u32,
    pub levels: Vec<ConvictionLevel>,
    /// How the calls stand, in sentences.
    pub settlement: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct SeriesInfo {
    pub subject: String,
    pub audience: String,
    pub prices: u32,
    pub first: String,
    pub last: String,
    pub adjusted: bool,
    /// Forecasts on this subject.
    pub calls: u32,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct RuleInfo {
    /// Retracting it removes the rule.
    pub batch: String,
    pub name: String,
    pub text: String,
}

/// How many forecasts stand on each subject.
fn calls_by_subject(records: &QuestionRecords) -> BTreeMap<Name, u32> {
    let mut calls = BTreeMap::new();
    for (key, _) in records.forecasts.iter().filter(|(_, entry)| entry.stands()) {
        if let Some(subject) =
            referred(&records.questions, &key.question).and_then(|entry| entry.current()?.subject.clone())
        {
            *calls.entry(subject).or_default() += 1;
        }
    }
    calls
}

/// Each with the key of its first price.
fn series_in(histories: &RevisionMap<Price>, calls: &BTreeMap<Name, u32>, zone: Zone) -> Vec<(PriceKey, SeriesInfo)> {
    let prices: Vec<_> = histories.values().filter_map(|entry| entry.current()).collect();
    let mut all = Vec::new();
    for series in prices.chunk_by(|a, b| (&a.key.audience, &a.key.subject) == (&b.key.audience, &b.key.subject)) {
        let key = &series[0].key;
        let days = || series.iter().map(|price| price.key.at.day(zone));
        let info = SeriesInfo {
            subject: key.subject.to_string(),
            audience: key.audience.to_string(),
            prices: to_u32(series.len()),
            first: days().min().unwrap_or_default().to_string(),
            last: days().max().unwrap_or_default().to_string(),
            adjusted: series.iter().all(|price| price.adjusted),
            calls: calls.get(&key.subject).copied().unwrap_or(0),
        };
        all.push((key.clone(), info));
    }
    all
}

impl Backsight {
    pub fn market(&self, progress: &Progress) -> Result<Market> {
        let snapshot = self.snapshot(&Scope::Everything, progress)?;
        let stored = &snapshot.tables.records;
        let catalog = &stored.catalog;
        // With no prices, all there is to say is which open calls lack them.
        let open = snapshot.tables.forecasts.rows.iter().filter(|row| row.resolution.is_none());
        let keys = if catalog.holds(&["price", "settlement"]) {
            None
        } else {
            Some(keys_of(open.map(|row| snapshot.tables.forecasts.question(row.facts.id))))
        };
        let derivation = Derivation::new(stored, keys.as_ref(), Settling::All, progress)?;
        let mut counts = CallCounts::default();
        let mut calls: BTreeMap<Name, u32> = BTreeMap::new();
        let of_block =
            |records: QuestionRecords| Ok((derivation.of_block(&records).0.calls, calls_by_subject(&records)));
        for (own_counts, own_calls) in derivation.blocks.each(progress, of_block)? {
            counts.add(own_counts);
            for (subject, own) in own_calls {
                *calls.entry(subject).or_default() += own;
            }
        }
        let series =
            stored.each_price_block(None, progress, |histories| Ok(series_in(&histories, &calls, catalog.zone())))?;
        let series: BTreeMap<PriceKey, SeriesInfo> = series.into_iter().flatten().collect();
        Ok(Market {
            series: series.into_values().collect(),
            rules: catalog
                .rules
                .values()
                .map(|(stamp, rule)| RuleInfo {
                    batch: stamp.batch.to_string(),
                    name: rule.name.to_string(),
                    text: describe_rule(rule),
                })
                .collect(),
            periods: to_u32(catalog.periods.values().filter(|entry| entry.stands()).count()),
            levels: levels_of(catalog),
            // A client's part may hold settlements without the prices behind them, and settling is the house's work.
            settlement: if self.access(progress)?.house { standing(&counts) } else { Vec::new() },
        })
    }
}
