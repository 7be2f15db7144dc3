//! Prices and what follows from them: settling calls, and deriving regimes.

use std::collections::{BTreeMap, BTreeSet};

use backsight_formats::Role;
use backsight_market::{Tally, describe_rule, label_regimes, settle};
use backsight_record::words::{count, counted, tally};
use backsight_record::{
    Action, Audience, Batch, CallKey, Correction, Error, Finite, Ledger, Name, Progress, Record, RegimeKind,
    RegimeRule, Result, Scope, words,
};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Backsight;
use crate::access::IfAbsent;
use crate::batches::given;
use crate::levels::{ConvictionLevel, levels_of};

const DEFAULT_WINDOW: u32 = 20;
const DEFAULT_BAND_PERCENT: f64 = 2.0;
/// Dimensions that a rule would be hidden by, besides those named like a role.
const TAKEN_NAMES: [&str; 9] = ["day", "week", "month", "quarter", "year", "phase", "lead", "flag", "skill"];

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

#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct RegimeRequest {
    pub kind: RegimeKind,
    /// The dimension to make. By default the kind, or for a threshold the series.
    pub name: Option<String>,
    /// By default, each call's own subject.
    pub series: Option<String>,
    pub window: Option<u32>,
    pub band_percent: Option<Finite>,
    pub levels: Vec<Finite>,
}

#[derive(Debug, Clone, Default, Serialize, Type)]
pub struct SettleReport {
    pub batch: Option<String>,
    /// Calls that got their first result.
    pub settled: u32,
    pub corrected: u32,
    /// These two count every call that prices settle, not only the new ones.
    pub unresolved: u32,
    pub pending: u32,
    pub summary: Vec<String>,
}

/// Whether the ledger holds anything derived, which a change to it could outdate.
pub(crate) fn derives(ledger: &Ledger) -> bool {
    !(ledger.rules.is_empty() && ledger.periods.is_empty() && ledger.settlements.is_empty())
}

/// Whether `settle` would store anything.
pub(crate) fn is_unsettled(ledger: &Ledger) -> bool {
    let uses_prices = !ledger.prices.is_empty() || !ledger.settlements.is_empty();
    (uses_prices && !settle(ledger).0.is_empty()) || !label_regimes(ledger).is_empty()
}

fn standing(tally: &Tally) -> Vec<String> {
    let sentences = [
        (tally.settled, "Prices settle {}."),
        (tally.unresolved, "Unresolved: {}. Each one's source says why."),
        (tally.waiting, "Waiting for later prices: {}."),
        (
            tally.assumed_hours,
            "With no exchange named for {}, New York's hours were assumed, or round-the-clock for a series that trades at weekends.",
        ),
        (tally.splits, "Flagged for a jump that looks like a split: {}. Import adjusted closes to mend that."),
    ];
    let sentences = sentences
        .into_iter()
        .filter(|(calls, _)| *calls > 0)
        .map(|(calls, text)| text.replace("{}", &counted(calls, "call")));
    let obstacles = tally
        .obstacles
        .iter()
        .take(10)
        .map(|(why, &calls)| format!("Cannot settle {}: {why}.", counted(calls, "call")));
    let others: u32 = tally.obstacles.values().skip(10).sum();
    sentences
        .chain(obstacles)
        .chain((others > 0).then(|| format!("Cannot settle {} more, for like reasons.", count(others))))
        .collect()
}

/// The settlements and regimes to store, and that in sentences. Calls that have no result yet are settled only if `new_too`.
fn derive(ledger: &Ledger, new_too: bool) -> (Vec<Record>, Tally, Vec<String>) {
    let (mut settlements, tally) =
        if new_too || !ledger.settlements.is_empty() { settle(ledger) } else { Default::default() };
    let was_settled =
        |key: &CallKey| ledger.settlements.get(key).is_some_and(|entry| entry.last_known().outcome.is_some());
    settlements.retain(|settlement| new_too || was_settled(&settlement.key));
    let regimes = label_regimes(ledger);
    let done = [
        new_too.then(|| format!("Settled {}.", counted(tally.new, "new call"))),
        (tally.corrected > 0)
            .then(|| format!("Corrected {}, since the prices changed.", counted(tally.corrected, "call"))),
        (!regimes.is_empty()).then(|| format!("Set the regime of {}.", counted(words::tally(regimes.len()), "call"))),
    ];
    let revised = settlements.iter().filter(|settlement| was_settled(&settlement.key));
    let audiences: BTreeSet<Audience> = revised.map(|settlement| settlement.key.question.audience.clone()).collect();
    let corrections =
        audiences.into_iter().map(|audience| Correction { audience, reason: "The prices changed.".to_owned() }.into());
    let records =
        settlements.into_iter().map(Record::from).chain(regimes.into_iter().map(Record::from)).chain(corrections);
    (records.collect(), tally, done.into_iter().flatten().collect())
}

impl Backsight {
    /// Settles every call that the prices reach, corrects those whose prices were revised, and derives regimes.
    pub fn settle(&self, progress: &Progress) -> Result<SettleReport> {
        let decide = |ledger: &Ledger| {
            progress.step("Settling", 0, 0)?;
            let (records, tally, done) = derive(ledger, true);
            let note = Batch::new(Action::Settle, done.join(" "));
            let pending = tally.waiting + tally.obstacles.values().sum::<u32>();
            let report = SettleReport {
                batch: None,
                settled: tally.new,
                corrected: tally.corrected,
                unresolved: tally.unresolved,
                pending,
                summary: [done, standing(&tally)].concat(),
            };
            Ok((report, (!records.is_empty()).then_some((records, note))))
        };
        let (report, stamp) = self.append(IfAbsent::Fail, progress, decide)?;
        Ok(SettleReport { batch: stamp.map(|stamp| stamp.batch.to_string()), ..report })
    }

    /// After a change that is already stored: brings regimes and earlier settlements up to date, so that none is stale.
    pub(crate) fn rederive(&self) -> Result<Vec<String>> {
        let decide = |ledger: &Ledger| {
            let (records, _, done) = derive(ledger, false);
            let note = Batch::new(Action::Settle, done.join(" "));
            Ok((done, (!records.is_empty()).then_some((records, note))))
        };
        Ok(self.append(IfAbsent::Fail, &Progress::default(), decide)?.0)
    }

    /// Records a rule, in place of any of the same name, and applies it.
    pub fn add_regime(&self, request: &RegimeRequest, progress: &Progress) -> Result<Vec<String>> {
        let rule = rule_of(request)?;
        let summary = format!("The dimension {} is {}.", rule.name, describe_rule(&rule));
        let decide = |ledger: &Ledger| {
            if let Some(series) =
                rule.series.as_ref().filter(|series| !ledger.prices.keys().any(|key| key.subject == **series))
            {
                return Err(Error::usage(format!("There are no prices for {series}."))
                    .hint("Import them first, with that name as their subject."));
            }
            let is_new = ledger.rules.get(&rule.name) != Some(&rule);
            Ok((is_new, is_new.then(|| (vec![rule.clone().into()], Batch::new(Action::Regime, summary.clone())))))
        };
        let is_new = self.append(IfAbsent::Fail, progress, decide)?.0;
        let mut applied = self.rederive()?;
        applied
            .extend((is_new && applied.is_empty()).then(|| "No call has enough earlier prices for it yet.".to_owned()));
        Ok([summary].into_iter().chain(applied).collect())
    }

    pub fn market(&self, progress: &Progress) -> Result<Market> {
        let ledger = &self.snapshot(&Scope::Everything, progress)?.ledger;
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

fn rule_of(request: &RegimeRequest) -> Result<RegimeRule> {
    let (series, window) = (given(&request.series), request.window.unwrap_or(DEFAULT_WINDOW));
    let band = request.band_percent.or(Finite::new(DEFAULT_BAND_PERCENT)).filter(|band| band.get() >= 0.0);
    let (default_name, levels) = match request.kind {
        _ if !(2..=1000).contains(&window) => return Err(Error::usage("A window must be from 2 to 1,000 sessions.")),
        RegimeKind::Trend => {
            ("trend".to_owned(), vec![band.ok_or_else(|| Error::usage("A trend's band cannot be negative."))?])
        }
        RegimeKind::Volatility => ("volatility".to_owned(), Vec::new()),
        RegimeKind::Threshold if request.levels.is_empty() || !request.levels.is_sorted_by(|a, b| a < b) => {
            return Err(Error::usage("A threshold needs one level or more, in rising order."));
        }
        RegimeKind::Threshold => (
            series.as_ref().ok_or_else(|| Error::usage("A threshold needs a series, such as VIX."))?.to_lowercase(),
            request.levels.clone(),
        ),
    };
    let name = given(&request.name).unwrap_or_else(|| default_name.into());
    let is_taken =
        (Role::named_by(&name).is_some() && &*name != "regime") || TAKEN_NAMES.contains(&&*name.to_lowercase());
    if is_taken || name.contains(['=', '.']) {
        return Err(Error::usage(format!("A regime cannot be named \"{name}\"."))
            .hint("Give it a name that no other dimension has, with no = or full stop."));
    }
    Ok(RegimeRule { name, rule: request.kind, series, window, levels })
}
