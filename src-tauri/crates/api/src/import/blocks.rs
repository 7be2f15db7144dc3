//! Rows about questions are imported a block at a time, on every core. A block has all the rows of its questions, from
//! every file, and is held against only what the store has of those. So memory follows the size of the files.

use backsight_formats::{Findings, Reading, RowReader};
use backsight_record::{Batch, Progress, Record, Result};
use backsight_tables::{Key, Keys, NewRecords, PackedRecords, Records, key_of, parallel};

use super::counts::ImportCounts;
use super::reconcile::reconcile;
use super::spellings::Spellings;
use super::stored::Stored;

/// A block of this many rows is worked on within the processor's own cache.
const BLOCK_ROWS: usize = 500;

const LEAST_BLOCKS_PACKED_TOGETHER: usize = 64;

/// Where the records go: to be stored, or in a dry run as they are, up to a limit.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keeping {
    Packed,
    Records,
    Nothing,
}

#[derive(Default)]
pub(super) struct BlockResults {
    /// For each table.
    pub findings: Vec<Findings>,
    pub counts: ImportCounts,
    pub packed: PackedRecords,
    /// Of its questions, where the store has anything derived that they could outdate.
    pub keys: Keys,
    pub records: Vec<Record>,
}

impl BlockResults {
    fn new(tables: usize) -> Self {
        Self { findings: (0..tables).map(|_| Findings::default()).collect(), ..Self::default() }
    }
}

/// Each row as its table's place and its own.
type Block = Vec<(u32, u32)>;

/// A question goes to the block that is being filled when it is first met, which keeps rows near their neighbours.
fn divide(readers: &[&RowReader]) -> (Vec<Block>, foldhash::HashMap<Key, u32>) {
    let mut blocks = vec![Block::new()];
    let mut block_of = foldhash::HashMap::default();
    block_of.reserve(readers.iter().map(|reader| reader.row_count()).sum());
    for (reader, table) in readers.iter().zip(0..) {
        let rows: Vec<usize> = (0..reader.row_count()).collect();
        let keys =
            parallel::each(rows.len(), &rows, |&row| key_of(reader.question(row).as_deref().unwrap_or_default()));
        for (key, row) in keys.into_iter().zip(0..) {
            let block = *block_of.entry(key).or_insert_with(|| {
                if blocks.last().is_some_and(|last| last.len() >= BLOCK_ROWS) {
                    blocks.push(Block::new());
                }
                blocks.len() as u32 - 1
            });
            blocks[block as usize].push((table, row));
        }
    }
    (blocks, block_of)
}

pub(super) fn reconcile_in_blocks(
    readers: &[&RowReader],
    records: &Records,
    keeping: Keeping,
    note: &Batch,
    spellings: &Spellings,
    progress: &Progress,
) -> Result<BlockResults> {
    progress.step("Checking rows", 0, 0)?;
    let mut all = BlockResults::new(readers.len());
    let (blocks, block_of) = divide(readers);
    let known = records.questions_in_blocks(&block_of, blocks.len(), progress)?;
    if records.catalog.has_derived() {
        all.keys.extend(block_of.keys());
    }
    drop(block_of);
    let step = progress.counting("Checking rows", blocks.len());
    let stretches =
        parallel::try_each(known.stretches(LEAST_BLOCKS_PACKED_TOGETHER), |stretch| -> Result<BlockResults> {
            let mut results = BlockResults::new(readers.len());
            let mut new = NewRecords::default();
            let quiet = Progress::default();
            for block in stretch {
                step()?;
                let mut readings = Vec::new();
                for rows in blocks[block].chunk_by(|a, b| a.0 == b.0) {
                    let table = rows[0].0 as usize;
                    let (statements, findings) =
                        readers[table].read(rows.iter().map(|&(_, row)| row as usize), &quiet)?;
                    results.findings[table].absorb(findings);
                    let mut reading = Reading { statements, ..Reading::default() };
                    spellings.apply(&mut reading);
                    readings.push(reading);
                }
                let stored = Stored::of_questions(&records.catalog, known.fold(block)?);
                let added = reconcile(&stored, readings, note, &mut results.counts, &quiet)?;
                match keeping {
                    Keeping::Packed => new.add(&added)?,
                    Keeping::Records => results.records.extend(added),
                    Keeping::Nothing => {}
                }
            }
            Ok(BlockResults { packed: new.finish()?, ..results })
        })?;
    for BlockResults { findings, counts, packed, records, .. } in stretches {
        all.findings.iter_mut().zip(findings).for_each(|(all, findings)| all.absorb(findings));
        all.counts.absorb(counts);
        all.packed.append(packed);
        all.records.extend(records);
    }
    Ok(all)
}
