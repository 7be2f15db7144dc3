//! Settling calls from prices, and keeping settlements and regimes up to date with the record.

use std::collections::BTreeSet;

use backsight_market::{Tally, label_regimes, settle};
use backsight_record::words::{count, counted};
use backsight_record::{Action, Audience, Batch, CallKey, Correction, Ledger, Progress, Record, Result, words};
use serde::Serialize;
use specta::Type;

use crate::Backsight;
use crate::access::IfAbsent;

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
    !ledger.rules.is_empty() || ledger.holds(&["period", "settlement"])
}

/// Whether settling could have anything to do, which the outline is enough to tell.
pub(crate) fn uses_market(outline: &Ledger) -> bool {
    derives(outline) || outline.holds(&["price", "regimes"])
}

/// Whether `settle` would store anything.
pub(crate) fn is_unsettled(ledger: &Ledger) -> bool {
    let uses_prices = !ledger.prices.is_empty() || !ledger.settlements.is_empty();
    (uses_prices && !settle(ledger).0.is_empty()) || !label_regimes(ledger).is_empty()
}

/// How the calls stand, in sentences.
pub(super) fn standing(tally: &Tally) -> Vec<String> {
    let sentences = [
        (tally.settled, "Prices settle {}."),
        (tally.unresolved, "Unresolved: {}. Each one's source says why."),
        (tally.waiting, "Waiting for later prices: {}."),
        (
            tally.assumed_hours,
            "With no exchange named for {}, New York's hours were assumed, or round-the-clock for a series that trades at weekends.",
        ),
        (
            tally.splits,
            "Unresolved for a jump that looks like a split: {}. Import adjusted closes, or confirm each real move in the queue.",
        ),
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
    let regimes = regimes.into_iter().map(Record::from).flat_map(Record::keeping_text_in_house);
    let records = settlements.into_iter().map(Record::from).chain(regimes).chain(corrections);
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
        let (report, stamp) = self.append_to_whole(IfAbsent::Fail, progress, decide)?;
        Ok(SettleReport { batch: stamp.map(|stamp| stamp.batch.to_string()), ..report })
    }

    /// After a change that is already stored: brings regimes and earlier settlements up to date, so that none is stale.
    pub(crate) fn rederive(&self) -> Result<Vec<String>> {
        let decide = |ledger: &Ledger| {
            let (records, _, done) = derive(ledger, false);
            let note = Batch::new(Action::Settle, done.join(" "));
            Ok((done, (!records.is_empty()).then_some((records, note))))
        };
        Ok(self.append_to_whole(IfAbsent::Fail, &Progress::default(), decide)?.0)
    }
}
