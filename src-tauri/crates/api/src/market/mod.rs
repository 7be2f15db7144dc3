//! Prices and what follows from them: the series that the store has, its regime rules, and how its calls stand.

mod regimes;
mod settling;

use std::collections::BTreeMap;

use backsight_market::{describe_rule, settle};
use backsight_record::words::tally;
use backsight_record::{Name, Progress, Result, Scope};
use serde::Serialize;
use specta::Type;

pub use self::regimes::RegimeRequest;
pub use self::settling::SettleReport;
use self::settling::standing;
pub(crate) use self::settling::{derives, is_unsettled, uses_market};
use crate::Backsight;
use crate::levels::{ConvictionLevel, levels_of};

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
    pub name: String,
    pub text: String,
}

impl Backsight {
    pub fn market(&self, progress: &Progress) -> Result<Market> {
        let snapshot = self.snapshot(&Scope::Everything, progress)?;
        // With no prices, all there is to say is which open calls lack them.
        let ledger = &*match uses_market(&snapshot.outline) {
            true => snapshot.whole(progress)?,
            false => self.ledger_of_queue(&snapshot, progress)?,
        };
        let mut calls: BTreeMap<Name, u32> = BTreeMap::new();
        for key in ledger.forecasts.iter().filter(|(_, entry)| entry.stands()).map(|(key, _)| &key.question) {
            if let Some(subject) =
                backsight_record::referred(&ledger.questions, key).and_then(|entry| entry.current()?.subject.clone())
            {
                *calls.entry(subject).or_default() += 1;
            }
        }
        let prices: Vec<_> = ledger.prices.values().filter_map(|entry| entry.current()).collect();
        let series = prices
            .chunk_by(|a, b| (&a.key.audience, &a.key.subject) == (&b.key.audience, &b.key.subject))
            .map(|series| {
                let days = || series.iter().map(|price| price.key.at.day(ledger.zone()).to_string());
                SeriesInfo {
                    subject: series[0].key.subject.to_string(),
                    audience: series[0].key.audience.to_string(),
                    prices: tally(series.len()),
                    first: days().min().unwrap_or_default(),
                    last: days().max().unwrap_or_default(),
                    adjusted: series.iter().all(|price| price.adjusted),
                    calls: calls.get(&series[0].key.subject).copied().unwrap_or(0),
                }
            });
        Ok(Market {
            series: series.collect(),
            rules: ledger
                .rules
                .values()
                .map(|rule| RuleInfo { name: rule.name.to_string(), text: describe_rule(rule) })
                .collect(),
            periods: tally(ledger.periods.values().filter(|entry| entry.stands()).count()),
            levels: levels_of(ledger),
            // A client's part may hold settlements without the prices behind them, and settling is the house's work.
            settlement: if self.access(progress)?.house { standing(&settle(ledger).1) } else { Vec::new() },
        })
    }
}
