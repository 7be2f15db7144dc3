//! Works out settlements and regimes from the record, a block of questions at a time.

use std::collections::BTreeSet;

use backsight_market::{CallCounts, Prices, label_regimes, settle};
use backsight_record::words::to_u32;
use backsight_record::{Audience, Catalog, Name, Progress, QuestionRecords, Record, Result, Settlement};
use backsight_tables::{Keys, NewRecords, PackedRecords, QuestionBlocks, Records, keys_of, parallel};

const LEAST_BLOCKS_PACKED_TOGETHER: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Settling {
    All,
    /// Calls that have no result yet are left for a person to settle.
    Corrections,
}

#[derive(Default)]
pub(super) struct Derived {
    pub calls: CallCounts,
    /// The settlements and the regime labels to store.
    settlements: u32,
    pub labelled: u32,
    pub corrected_audiences: BTreeSet<Audience>,
}

impl Derived {
    pub fn has_records(&self) -> bool {
        self.settlements + self.labelled > 0
    }

    fn add(&mut self, other: Self) {
        self.calls.add(other.calls);
        self.settlements += other.settlements;
        self.labelled += other.labelled;
        self.corrected_audiences.extend(other.corrected_audiences);
    }
}

pub(super) struct Derivation<'a> {
    catalog: &'a Catalog,
    pub blocks: QuestionBlocks<'a>,
    prices: Prices,
    settling: Settling,
}

/// The keys of the series that these questions, and the rules, could need.
fn series_of(catalog: &Catalog, blocks: &QuestionBlocks, progress: &Progress) -> Result<Keys> {
    let named = blocks.each(progress, |records| {
        let stated = records.questions.values().flat_map(|entry| entry.revisions());
        Ok(keys_of(stated.flat_map(|revision| revision.record.subject.iter().chain(&revision.record.benchmark))))
    })?;
    let of_rules = catalog.rules.values().filter_map(|(_, rule)| rule.series.as_ref());
    Ok(named.into_iter().flatten().chain(keys_of::<&Name>(of_rules)).collect())
}

impl<'a> Derivation<'a> {
    /// Of the questions of some keys, or with none of all.
    pub fn new(stored: &'a Records, keys: Option<&Keys>, settling: Settling, progress: &Progress) -> Result<Self> {
        let catalog = &stored.catalog;
        let blocks = stored.question_blocks(keys, progress)?;
        let series = match keys {
            Some(_) => Some(series_of(catalog, &blocks, progress)?),
            None => None,
        };
        let prices =
            Prices::joined(stored.each_price_block(series.as_ref(), progress, |histories| Ok(Prices::of(&histories)))?);
        Ok(Self { catalog, blocks, prices, settling })
    }

    /// What these questions' records lack, or hold otherwise than the prices and rules now say.
    pub fn of_block(&self, records: &QuestionRecords) -> (Derived, Vec<Record>) {
        let mut derived = Derived::default();
        let mut settlements: Vec<Settlement> = Vec::new();
        if self.settling == Settling::All || !records.settlements.is_empty() {
            (settlements, derived.calls) = settle(records, &self.prices, self.catalog.zone());
        }
        let was_settled = |settlement: &Settlement| {
            records.settlements.get(&settlement.key).is_some_and(|entry| entry.last_known().outcome.is_some())
        };
        settlements.retain(|settlement| self.settling == Settling::All || was_settled(settlement));
        let revised = settlements.iter().filter(|settlement| was_settled(settlement));
        derived.corrected_audiences.extend(revised.map(|settlement| settlement.key.question.audience.clone()));
        let regimes = label_regimes(self.catalog, records, &self.prices);
        derived.settlements = to_u32(settlements.len());
        derived.labelled = to_u32(regimes.len());
        let regimes = regimes.into_iter().map(Record::from).flat_map(Record::keeping_text_in_house);
        (derived, settlements.into_iter().map(Record::from).chain(regimes).collect())
    }

    pub fn count(&self, progress: &Progress) -> Result<Derived> {
        let mut all = Derived::default();
        for derived in self.blocks.each(progress, |records| Ok(self.of_block(&records).0))? {
            all.add(derived);
        }
        Ok(all)
    }

    pub fn pack(&self, progress: &Progress) -> Result<(Derived, PackedRecords)> {
        let stretches = self.blocks.stretches(LEAST_BLOCKS_PACKED_TOGETHER);
        let step = progress.counting("Settling", stretches.last().map_or(0, |last| last.end));
        let stretches = parallel::try_each(stretches, |blocks| -> Result<(Derived, PackedRecords)> {
            let mut all = Derived::default();
            let mut new = NewRecords::default();
            for block in blocks {
                step()?;
                let (derived, records) = self.of_block(&self.blocks.fold(block)?);
                all.add(derived);
                new.add(&records)?;
            }
            Ok((all, new.finish()?))
        })?;
        let mut all = Derived::default();
        let mut all_packed = PackedRecords::default();
        for (derived, packed) in stretches {
            all.add(derived);
            all_packed.append(packed);
        }
        Ok((all, all_packed))
    }
}
