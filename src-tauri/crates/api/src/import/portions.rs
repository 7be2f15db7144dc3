//! Rows about questions are imported a portion at a time, on every core. A portion has all the rows of its questions, from
//! every file, and is held against only what the store has of those. So memory follows the size of the files.

use backsight_formats::{Findings, Reading, RowReader};
use backsight_record::{Batch, Ledger, Progress, Record, Result};
use backsight_store::{Holding, Index, Packed, Packer, Part, Topic, topic_of};
use rayon::prelude::*;

use super::reconcile::reconcile;
use super::spellings::Spellings;
use super::tally::Tally;
use crate::cache::LARGE_BYTES;

/// A portion of this many rows is worked on within the processor's own cache.
const PORTION_ROWS: usize = 500;

/// Against a large store, more would make each segment's share of a portion too small to compress.
const MOST_PORTIONS: usize = 512;

/// Portions are packed in runs, so that segments are full. Each run leaves one that is not, for each audience and kind.
const LEAST_IN_A_RUN: usize = 64;
const MOST_RUNS: usize = 16;

/// Where the records go: to be stored, or in a dry run as they are, up to a limit.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keeping {
    Packed,
    Records,
    Nothing,
}

#[derive(Default)]
pub(super) struct Worked {
    /// For each table.
    pub findings: Vec<Findings>,
    pub tally: Tally,
    pub packed: Vec<Packed>,
    pub records: Vec<Record>,
}

impl Worked {
    fn new(tables: usize) -> Self {
        Self { findings: (0..tables).map(|_| Findings::default()).collect(), ..Self::default() }
    }
}

/// Each row as its table's place and its own.
type Portion = Vec<(u32, u32)>;

/// A question goes to the portion that is being filled when it is first met, which keeps rows near their neighbours.
fn divide(readers: &[&RowReader], most: usize) -> (Vec<Portion>, foldhash::HashMap<Topic, u32>) {
    let rows: usize = readers.iter().map(|reader| reader.row_count()).sum();
    let size = PORTION_ROWS.max(rows.div_ceil(most));
    let (mut portions, mut portion_of) = (vec![Portion::new()], foldhash::HashMap::default());
    portion_of.reserve(rows);
    for (reader, table) in readers.iter().zip(0..) {
        let topic = |row: usize| topic_of(reader.question(row).as_deref().unwrap_or_default().as_bytes());
        let topics: Vec<Topic> =
            (0..reader.row_count()).into_par_iter().with_min_len(PORTION_ROWS).map(topic).collect();
        for (topic, row) in topics.into_iter().zip(0..) {
            let portion = *portion_of.entry(topic).or_insert_with(|| {
                portions.extend(portions.last().is_some_and(|last| last.len() >= size).then(Portion::new));
                portions.len() as u32 - 1
            });
            portions[portion as usize].push((table, row));
        }
    }
    (portions, portion_of)
}

pub(super) fn work_through(
    readers: &[&RowReader],
    (holding, index): (&Holding, &Index),
    keeping: Keeping,
    note: &Batch,
    spellings: &Spellings,
    progress: &Progress,
) -> Result<Worked> {
    progress.step("Checking rows", 0, 0)?;
    let (portions, portion_of) = divide(readers, if holding.bulk() < LARGE_BYTES { usize::MAX } else { MOST_PORTIONS });
    let parts =
        holding.deal(portions.len(), |topic| portion_of.get(&topic).map(|&part| part as usize), index, progress)?;
    drop(portion_of);

    let (step, run) =
        (progress.counting("Checking rows", portions.len()), LEAST_IN_A_RUN.max(portions.len().div_ceil(MOST_RUNS)));
    let work = |run: Vec<(Portion, Part)>| -> Result<Worked> {
        let (mut worked, mut packer, quiet) = (Worked::new(readers.len()), Packer::default(), Progress::default());
        for (portion, part) in run {
            step()?;
            let mut readings = Vec::new();
            for rows in portion.chunk_by(|a, b| a.0 == b.0) {
                let table = rows[0].0 as usize;
                let (statements, findings) = readers[table].read(rows.iter().map(|&(_, row)| row as usize), &quiet)?;
                worked.findings[table].absorb(findings);
                let mut reading = Reading { statements, ..Reading::default() };
                spellings.apply(&mut reading);
                readings.push(reading);
            }
            let records = reconcile(&Ledger::new(holding.open_part(part)?), readings, note, &mut worked.tally, &quiet)?;
            match keeping {
                Keeping::Packed => records.iter().try_for_each(|record| packer.add(record))?,
                Keeping::Records => worked.records.extend(records),
                Keeping::Nothing => {}
            }
        }
        Ok(Worked { packed: packer.finish()?, ..worked })
    };
    let runs: Vec<Result<Worked>> = portions.into_par_iter().zip(parts).chunks(run).with_max_len(1).map(work).collect();

    let mut all = Worked::new(readers.len());
    for run in runs {
        let Worked { findings, tally, packed, records } = run?;
        all.findings.iter_mut().zip(findings).for_each(|(all, findings)| all.absorb(findings));
        all.tally.absorb(tally);
        all.packed.extend(packed);
        all.records.extend(records);
    }
    Ok(all)
}
