//! Work on several threads. The results are the same on any number of them.
//!
//! It all runs in polars' pool. A thread of another pool would take up more work while it waited for a query, and so
//! on until its stack ran out.

use polars_core::runtime::THREAD_POOL;
use rayon::prelude::*;

/// With fewer rows, handing the work over costs more than it saves.
const LEAST_ROWS: usize = 20_000;

pub fn both<A: Send, B: Send>(rows: usize, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    if rows < LEAST_ROWS { (a(), b()) } else { THREAD_POOL.join(a, b) }
}

pub fn each<'a, T: Sync, U: Send>(rows: usize, items: &'a [T], work: impl Fn(&'a T) -> U + Sync + Send) -> Vec<U> {
    if rows < LEAST_ROWS {
        items.iter().map(work).collect()
    } else {
        THREAD_POOL.install(|| items.par_iter().map(work).collect())
    }
}

/// For items that are each much work. Of several failures, the first in order is told.
pub fn try_each<T: Send, U: Send, E: Send>(
    items: Vec<T>,
    work: impl Fn(T) -> Result<U, E> + Sync + Send,
) -> Result<Vec<U>, E> {
    if items.len() < 2 {
        return items.into_iter().map(work).collect();
    }
    let results: Vec<Result<U, E>> = THREAD_POOL.install(|| items.into_par_iter().with_max_len(1).map(work).collect());
    results.into_iter().collect()
}
