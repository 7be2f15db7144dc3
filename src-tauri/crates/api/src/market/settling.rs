//! Settling calls from prices, and keeping settlements and regimes up to date with the record.

use std::sync::Arc;

use backsight_formats::Spool;
use backsight_market::CallCounts;
use backsight_record::words::{count, counted};
use backsight_record::{Action, Audience, Batch, Correction, Progress, Record, Result, Stamp};
use backsight_tables::{Keys, Records};
use serde::Serialize;
use specta::Type;

use super::derivation::{Derivation, Derived, Settling};
use crate::Backsight;
use crate::store::access::IfAbsent;
use crate::store::writing::Outgoing;

const MOST_OBSTACLES_TOLD: usize = 10;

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

/// Whether `settle` would store anything.
pub(crate) fn is_unsettled(stored: &Records, progress: &Progress) -> Result<bool> {
    if !stored.catalog.has_derived() && !stored.catalog.holds(&["price", "regimes"]) {
        return Ok(false);
    }
    Ok(Derivation::new(stored, None, Settling::All, progress)?.count(progress)?.has_records())
}

/// How the calls stand, in sentences.
pub(super) fn standing(counts: &CallCounts) -> Vec<String> {
    let calls = |number: u32| counted(number, "call");
    let mut sentences = Vec::new();
    if counts.settled > 0 {
        sentences.push(format!("Prices settle {}.", calls(counts.settled)));
    }
    if counts.unresolved > 0 {
        sentences.push(format!("Unresolved: {}. Each one's source says why.", calls(counts.unresolved)));
    }
    if counts.waiting > 0 {
        sentences.push(format!("Waiting for later prices: {}.", calls(counts.waiting)));
    }
    if counts.assumed_hours > 0 {
        sentences.push(format!(
            "With no exchange named for {}, New York's hours were assumed, \
            or round-the-clock for a series that trades at weekends.",
            calls(counts.assumed_hours)
        ));
    }
    if counts.splits > 0 {
        sentences.push(format!(
            "Unresolved for a jump that looks like a split: {}. \
            Import adjusted closes, or confirm each real move in the queue.",
            calls(counts.splits)
        ));
    }
    for (why, &number) in counts.obstacles.iter().take(MOST_OBSTACLES_TOLD) {
        sentences.push(format!("Cannot settle {}: {why}.", calls(number)));
    }
    let others: u32 = counts.obstacles.values().skip(MOST_OBSTACLES_TOLD).sum();
    if others > 0 {
        sentences.push(format!("Cannot settle {} more, for like reasons.", count(others)));
    }
    sentences
}

/// What was derived, in sentences.
fn done(derived: &Derived, settling: Settling) -> Vec<String> {
    let mut done = Vec::new();
    if settling == Settling::All {
        done.push(format!("Settled {}.", counted(derived.calls.new, "new call")));
    }
    if derived.calls.corrected > 0 {
        done.push(format!("Corrected {}, since the prices changed.", counted(derived.calls.corrected, "call")));
    }
    if derived.labelled > 0 {
        done.push(format!("Set the regime of {}.", counted(derived.labelled, "call")));
    }
    done
}

impl Backsight {
    fn store_derived(
        &self,
        earlier: &mut Arc<Records>,
        keys: Option<&Keys>,
        settling: Settling,
        progress: &Progress,
    ) -> Result<(Derived, Option<Stamp>)> {
        self.writing(earlier, IfAbsent::Fail, progress, async |writer, stored| {
            let (derived, packed) = Derivation::new(stored, keys, settling, progress)?.pack(progress)?;
            if !derived.has_records() {
                return Ok((derived, None));
            }
            let correction = |audience: &Audience| {
                Correction { audience: audience.clone(), reason: "The prices changed.".to_owned() }.into()
            };
            let records: Vec<Record> = derived.corrected_audiences.iter().map(correction).collect();
            let note = Batch::new(Action::Settle, done(&derived, settling).join(" "));
            let stamp = self
                .commit(
                    writer,
                    stored,
                    Outgoing { packed, records: &records, spool: &Spool::default(), note },
                    progress,
                )
                .await?;
            Ok((derived, Some(stamp)))
        })
    }

    /// Settles every call that the prices reach, corrects those whose prices were revised, and derives regimes.
    pub fn settle(&self, progress: &Progress) -> Result<SettleReport> {
        let (derived, stamp) = self.store_derived(&mut Arc::default(), None, Settling::All, progress)?;
        let calls = &derived.calls;
        Ok(SettleReport {
            batch: stamp.map(|stamp| stamp.batch.to_string()),
            settled: calls.new,
            corrected: calls.corrected,
            unresolved: calls.unresolved,
            pending: calls.waiting + calls.obstacles.values().sum::<u32>(),
            summary: [done(&derived, Settling::All), standing(calls)].concat(),
        })
    }

    /// Settles after an import, and says what that did. A store with no prices is left alone.
    pub(crate) fn settle_if_priced(&self, progress: &Progress) -> Result<Vec<String>> {
        if !self.records(progress)?.catalog.holds(&["price"]) {
            return Ok(Vec::new());
        }
        Ok(self.settle(progress)?.summary)
    }

    /// After a change that is already stored: brings regimes and earlier settlements up to date, so that none is stale.
    pub(crate) fn rederive(&self) -> Result<Vec<String>> {
        self.rederive_from(&mut Arc::default(), None)
    }

    /// As `rederive`, going on from an earlier reading. With keys, the change was to their questions alone.
    pub(crate) fn rederive_from(&self, earlier: &mut Arc<Records>, keys: Option<&Keys>) -> Result<Vec<String>> {
        let (derived, _) = self.store_derived(earlier, keys, Settling::Corrections, &Progress::default())?;
        Ok(done(&derived, Settling::Corrections))
    }
}
