//! Work on several threads, where there are enough rows to repay handing it over. The results are the same either way.

use rayon::prelude::*;

const LEAST_ROWS: usize = 20_000;

pub(crate) fn both<A: Send, B: Send>(
    rows: usize,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if rows < LEAST_ROWS { (a(), b()) } else { rayon::join(a, b) }
}

pub(crate) fn each<'a, T: Sync, U: Send>(
    rows: usize,
    items: &'a [T],
    work: impl Fn(&'a T) -> U + Sync + Send,
) -> Vec<U> {
    if rows < LEAST_ROWS { items.iter().map(work).collect() } else { items.par_iter().map(work).collect() }
}
