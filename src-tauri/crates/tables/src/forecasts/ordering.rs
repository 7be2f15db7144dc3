//! What depends on all the forecasts together: their order, and the numbers of their questions, moves and clusters.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use backsight_record::{Audience, Error, Name, Result};
use polars::prelude::{ChunkSort, ChunkTake, Column, DataFrame, SortOptions, UInt32Chunked};

use super::columns::{ABSENT, MOVE};
use crate::columns::{Columnar, OrInternal, column_of, read_all, taken, tidied, whole_numbers};
use crate::interner::Numbering;
use crate::parallel;

/// Each holds numbers from 1, in the order that values first come, and 0 for a blank.
pub(super) const ITEM: &str = "#item";
pub(super) const STRAND: &str = "#strand";
pub(super) const CLUSTER: &str = "#cluster";
pub(super) const SUBJECT: &str = "#subject";
pub(super) const DATASET: &str = "#dataset";
pub(super) const NUMBERED: [&str; 5] = [ITEM, STRAND, CLUSTER, SUBJECT, DATASET];

fn numbered<K: Hash + Eq + Copy>(values: impl Iterator<Item = Option<K>>) -> Vec<u32> {
    let mut numbering = Numbering::new();
    let mut last: Option<(K, u32)> = None;
    let mut number = |value: K| match last {
        Some((previous, number)) if previous == value => number,
        _ => last.insert((value, numbering.of(value) + 1)).1,
    };
    values.map(|value| value.map_or(0, &mut number)).collect()
}

fn numbers_of(frame: &DataFrame, name: &str) -> Result<Vec<u32>> {
    let Some(column) = column_of(frame, name) else { return Ok(vec![0; frame.height()]) };
    if let Some(texts) = column.try_str() {
        return Ok(numbered(texts.iter()));
    }
    match column.try_cat32() {
        Some(categories) => Ok(numbered(categories.physical().iter())),
        None => Ok(numbered(column.date().or_internal()?.phys.iter())),
    }
}

/// Each row's place in the order of audiences and datasets, with the missing rows after all the others. Nothing where
/// all the rows have one.
fn owner_ranks(frame: &DataFrame) -> Result<Option<UInt32Chunked>> {
    let audiences = numbers_of(frame, "audience")?;
    let datasets = numbers_of(frame, "dataset")?;
    let absent = bool::read(ABSENT, frame)?;
    let owners = numbered((0..frame.height()).map(|row| Some((absent[row], audiences[row], datasets[row]))));
    let mut firsts: Vec<u32> = Vec::new();
    for (&owner, row) in owners.iter().zip(0..) {
        if owner as usize > firsts.len() {
            firsts.push(row);
        }
    }
    if firsts.len() < 2 {
        return Ok(None);
    }
    let firsts = taken(frame, &firsts)?;
    let whose = read_all::<Audience>("audience", &firsts)?.into_iter().zip(read_all::<Name>("dataset", &firsts)?);
    let keys: Vec<_> = bool::read(ABSENT, &firsts)?.into_iter().zip(whose).collect();
    let rank_of: BTreeMap<_, u32> = keys.iter().collect::<BTreeSet<_>>().into_iter().zip(0..).collect();
    let ranks: Vec<u32> = keys.iter().map(|key| rank_of[key]).collect();
    Ok(Some(UInt32Chunked::from_vec("".into(), owners.into_iter().map(|owner| ranks[owner as usize - 1]).collect())))
}

/// In the order of their keys, and then those that a roster says are missing. One question's rows must be so already.
fn sorted(frame: DataFrame) -> Result<DataFrame> {
    let stable = SortOptions::default().with_maintain_order(true);
    let mut order = frame.column("question").or_internal()?.arg_sort(stable);
    if let Some(ranks) = owner_ranks(&frame)? {
        let by_owner = ranks.take(&order).or_internal()?.arg_sort(stable);
        order = order.take(&by_owner).or_internal()?;
    }
    // A column at a time, so that the table is never held twice.
    let height = frame.height();
    let columns = parallel::try_each(frame.into_columns(), |column: Column| column.take(&order));
    DataFrame::new(height, columns.or_internal()?).or_internal()
}

/// What two systems are paired on: the move, where prices settled it, else the question in its audience.
fn strands(frame: &DataFrame, items: &[u32], subjects: &[u32], datasets: &[u32]) -> Result<Vec<u32>> {
    let audiences = numbers_of(frame, "audience")?;
    let [starts, ends] = [numbers_of(frame, MOVE[0])?, numbers_of(frame, MOVE[1])?];
    if audiences.iter().chain(datasets).all(|&number| number == 1) && starts.iter().all(|&start| start == 0) {
        return Ok(items.to_vec());
    }
    let benchmarks = numbers_of(frame, "benchmark")?;
    let strand = |row: usize| {
        let about = if starts[row] == 0 {
            [items[row], 0, 0, 0]
        } else {
            [subjects[row], starts[row], ends[row], benchmarks[row]]
        };
        Some((audiences[row], datasets[row], about))
    };
    Ok(numbered((0..frame.height()).map(strand)))
}

/// The same for the same rows, in whatever blocks they were made.
pub(super) fn ordered_and_numbered(frame: DataFrame) -> Result<DataFrame> {
    if frame.height() == 0 {
        return Ok(DataFrame::empty());
    }
    let mut frame = sorted(tidied(frame)?)?;
    let numbers = |name: &str| numbers_of(&frame, name);
    let others = || Ok::<_, Error>([numbers("cluster")?, numbers("subject")?, numbers("dataset")?]);
    let (items, others) = parallel::both(frame.height(), || numbers("question"), others);
    let items = items?;
    let [clusters, subjects, datasets] = others?;
    let strands = strands(&frame, &items, &subjects, &datasets)?;
    for (name, numbers) in NUMBERED.into_iter().zip([items, strands, clusters, subjects, datasets]) {
        frame.with_column(whole_numbers(name, numbers)).or_internal()?;
    }
    Ok(frame)
}
