//! From revisions in columns to books of entries, for some keys or for all of them a block at a time.

use std::ops::Range;
use std::sync::Arc;

use backsight_record::{
    Audience, Error, Expectation, Forecast, Outcome, Planned, Price, Progress, Question, QuestionRecords, Regimes,
    Reported, Result, Returned, Revision, RevisionMap, Run, RunRecords, Settlement, Stamp, Verdict, enter,
    restore_text, returned_runs,
};

use super::Records;
use super::kinds::{BODY, Bulk, KEY, Key, Keys};
use super::pieces::Revisions;
use crate::columns::{column_of, read_all, taken};
use crate::parallel;

/// A block of about this many revisions is worked on within the processor's own cache.
const BLOCK_ROWS: usize = 6000;

/// Each leaves a segment that is not full, for each audience and kind.
const MOST_STRETCHES: usize = 16;

const OF_QUESTIONS: [&str; 5] = [Question::KIND, Forecast::KIND, Outcome::KIND, Settlement::KIND, Regimes::KIND];
const OF_CASES: [&str; 4] = [Run::KIND, Planned::KIND, Expectation::KIND, Verdict::KIND];

/// The revisions of some kinds, dealt into blocks so that a key's are all in one.
struct Blocks<'a> {
    records: &'a Records,
    /// For each kind: its name, its revisions, and the rows of each block.
    kinds: Vec<(&'static str, Revisions, Vec<Vec<u32>>)>,
    count: usize,
}

impl<'a> Blocks<'a> {
    fn new<const N: usize>(
        records: &'a Records,
        kinds: [&'static str; N],
        revisions: [Revisions; N],
        count: usize,
        block_of: impl Fn(Key) -> Option<usize> + Sync,
    ) -> Result<Self> {
        let mut dealt = Vec::new();
        for (kind, revisions) in kinds.into_iter().zip(revisions).filter(|(_, own)| own.frame.height() > 0) {
            let mut rows = vec![Vec::new(); count];
            for (key, row) in read_all::<Key>(KEY, &revisions.frame)?.into_iter().zip(0..) {
                if let Some(block) = block_of(key) {
                    rows[block].push(row);
                }
            }
            dealt.push((kind, revisions, rows));
        }
        Ok(Self { records, kinds: dealt, count })
    }

    /// Of these keys, or with none of all. It makes one block unless it is told to `split` them.
    fn of<const N: usize>(
        records: &'a Records,
        kinds: [&'static str; N],
        keys: Option<&Keys>,
        split: bool,
        progress: &Progress,
    ) -> Result<Self> {
        let revisions = records.revisions(kinds, keys, progress)?;
        let rows: usize = revisions.iter().map(|own| own.frame.height()).sum();
        let count = if split { rows.div_ceil(BLOCK_ROWS) } else { 1 };
        let block_of = |key: Key| keys.is_none_or(|keys| keys.contains(&key)).then(|| key as usize % count);
        Self::new(records, kinds, revisions, count, block_of)
    }

    fn folded<T: Bulk>(&self, block: usize) -> Result<RevisionMap<T>> {
        let mut folded = RevisionMap::<T>::new();
        let Some((_, revisions, rows)) = self.kinds.iter().find(|(kind, ..)| *kind == T::KIND) else {
            return Ok(folded);
        };
        if rows[block].is_empty() {
            return Ok(folded);
        }
        let frame = taken(&revisions.frame, &rows[block])?;
        let mut stated: Vec<Option<T>> = T::read("", &frame)?;
        // By the place of the segment, and then of the row.
        let mut order: Vec<(usize, usize, bool)> = Vec::with_capacity(stated.len());
        for (row, body) in read_all::<u32>(BODY, &frame)?.into_iter().enumerate() {
            let places = &revisions.segments[body as usize];
            order.extend(places.iter().map(|&place| (place, row, places.len() > 1)));
        }
        order.sort_unstable();
        let mut copies = Vec::new();
        for rows in order.chunk_by(|a, b| a.0 == b.0) {
            let segment = &self.records.segments.list()[rows[0].0];
            // Each revision holds its stamp, and threads that shared one would fight over its count.
            let stamp = Arc::new(Stamp::clone(&segment.stamp));
            let audience = segment.audience.as_ref().unwrap_or(&Audience::House);
            let withdrawal = self.records.catalog.withdrawal_of(audience, &stamp.batch);
            for &(_, row, is_repeated) in rows {
                let record = if is_repeated { stated[row].clone() } else { stated[row].take() };
                let record =
                    record.ok_or_else(|| Error::internal(format!("a {} has lost part of its key", T::KIND)))?;
                let revision = Revision::new(record, &stamp, withdrawal);
                if segment.kind == T::KIND { enter(&mut folded, revision) } else { copies.push(revision) }
            }
        }
        for copy in copies {
            restore_text(&mut folded, copy);
        }
        Ok(folded)
    }

    fn questions(&self, block: usize) -> Result<QuestionRecords> {
        let mut folded = QuestionRecords {
            questions: self.folded::<Question>(block)?,
            forecasts: self.folded::<Forecast>(block)?,
            outcomes: self.folded::<Outcome>(block)?,
            settlements: self.folded::<Settlement>(block)?,
            regimes: self.folded::<Regimes>(block)?,
            undone: Default::default(),
        };
        if self.records.catalog.has_undone() {
            folded.forget_undone(&self.records.catalog);
        }
        Ok(folded)
    }

    fn runs(&self, block: usize, returned: &Returned) -> Result<RunRecords> {
        let mut folded = RunRecords {
            runs: self.folded::<Run>(block)?,
            planned: self.folded::<Planned>(block)?,
            expectations: self.folded::<Expectation>(block)?,
            verdicts: self.folded::<Verdict>(block)?,
        };
        if self.records.catalog.has_undone() {
            folded.forget_undone(&self.records.catalog, returned);
        }
        folded.judge_scores(&self.records.catalog);
        Ok(folded)
    }

    /// On every core.
    fn each<T: Send>(&self, progress: &Progress, work: impl Fn(usize) -> Result<T> + Sync + Send) -> Result<Vec<T>> {
        let step = progress.counting("Going through the record", self.count);
        parallel::try_each((0..self.count).collect(), |block| step().and_then(|()| work(block)))
    }
}

/// The records about some questions, in blocks that can each be folded alone.
pub struct QuestionBlocks<'a>(Blocks<'a>);

impl QuestionBlocks<'_> {
    /// Whether any of its questions was ever said to be on a roster, or off it.
    pub(crate) fn mentions_roster(&self) -> bool {
        self.0.kinds.iter().any(|(_, revisions, _)| {
            column_of(&revisions.frame, "roster").is_some_and(|column| column.null_count() < column.len())
        })
    }

    /// The blocks, in stretches of at least so many. Records that are packed a stretch at a time fill their segments.
    pub fn stretches(&self, least: usize) -> Vec<Range<usize>> {
        let length = least.max(self.0.count.div_ceil(MOST_STRETCHES));
        (0..self.0.count).step_by(length).map(|start| start..self.0.count.min(start + length)).collect()
    }

    pub fn fold(&self, block: usize) -> Result<QuestionRecords> {
        self.0.questions(block)
    }

    /// On every core, in the blocks' order.
    pub fn each<T: Send>(
        &self,
        progress: &Progress,
        work: impl Fn(QuestionRecords) -> Result<T> + Sync + Send,
    ) -> Result<Vec<T>> {
        self.0.each(progress, |block| work(self.fold(block)?))
    }
}

impl Records {
    /// All that is recorded about the questions of some keys.
    pub fn questions(&self, keys: &Keys, progress: &Progress) -> Result<QuestionRecords> {
        Blocks::of(self, OF_QUESTIONS, Some(keys), false, progress)?.questions(0)
    }

    /// The questions of some keys, or with none all of them.
    pub fn question_blocks(&self, keys: Option<&Keys>, progress: &Progress) -> Result<QuestionBlocks<'_>> {
        Ok(QuestionBlocks(Blocks::of(self, OF_QUESTIONS, keys, true, progress)?))
    }

    /// The questions of some keys, each in the block that it is given. There are `count` blocks.
    pub fn questions_in_blocks(
        &self,
        block_of: &foldhash::HashMap<Key, u32>,
        count: usize,
        progress: &Progress,
    ) -> Result<QuestionBlocks<'_>> {
        let has_any = self.catalog.holds(&OF_QUESTIONS);
        let keys: Keys = if has_any { block_of.keys().copied().collect() } else { Keys::default() };
        let revisions = self.revisions(OF_QUESTIONS, Some(&keys), progress)?;
        let block_of = |key: Key| block_of.get(&key).map(|&block| block as usize);
        Ok(QuestionBlocks(Blocks::new(self, OF_QUESTIONS, revisions, count, block_of)?))
    }

    /// Whether an undone run stays depends on the other cases of its system.
    fn returned(&self, progress: &Progress) -> Result<&Returned> {
        if let Some(known) = self.returned.get() {
            return Ok(known);
        }
        let mut returned = Returned::new();
        if self.catalog.has_undone() {
            let blocks = Blocks::of(self, [Run::KIND], None, true, progress)?;
            returned.extend(
                blocks.each(progress, |block| Ok(returned_runs(&blocks.folded::<Run>(block)?)))?.into_iter().flatten(),
            );
        }
        Ok(self.returned.get_or_init(|| returned))
    }

    /// All that is recorded about the cases of some keys.
    pub fn runs(&self, keys: &Keys, progress: &Progress) -> Result<RunRecords> {
        if keys.is_empty() {
            return Ok(RunRecords::default());
        }
        Blocks::of(self, OF_CASES, Some(keys), false, progress)?.runs(0, self.returned(progress)?)
    }

    /// Goes through every case, a block at a time.
    pub fn each_run_block<T: Send>(
        &self,
        progress: &Progress,
        work: impl Fn(RunRecords) -> Result<T> + Sync + Send,
    ) -> Result<Vec<T>> {
        let returned = self.returned(progress)?;
        let blocks = Blocks::of(self, OF_CASES, None, true, progress)?;
        blocks.each(progress, |block| work(blocks.runs(block, returned)?))
    }

    /// All the prices of some subjects' keys.
    pub fn prices(&self, keys: &Keys, progress: &Progress) -> Result<RevisionMap<Price>> {
        Blocks::of(self, [Price::KIND], Some(keys), false, progress)?.folded::<Price>(0)
    }

    /// Goes through the prices of some subjects' keys, or with none of all, a few subjects at a time.
    pub fn each_price_block<T: Send>(
        &self,
        keys: Option<&Keys>,
        progress: &Progress,
        work: impl Fn(RevisionMap<Price>) -> Result<T> + Sync + Send,
    ) -> Result<Vec<T>> {
        let blocks = Blocks::of(self, [Price::KIND], keys, true, progress)?;
        blocks.each(progress, |block| work(blocks.folded::<Price>(block)?))
    }

    pub fn reported(&self, progress: &Progress) -> Result<RevisionMap<Reported>> {
        Blocks::of(self, [Reported::KIND], None, false, progress)?.folded::<Reported>(0)
    }
}
