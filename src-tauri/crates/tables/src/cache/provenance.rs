//! Which segments a cached table was made from, and what has come since.

use backsight_record::Result;
use backsight_store::StoredSegment;
use polars::prelude::{DataFrame, IntoColumn, UInt64Chunked};

use crate::columns::OrInternal;

const PRINT: &str = "print";

pub(crate) fn prints_of(segments: &[&StoredSegment]) -> Result<DataFrame> {
    let prints = UInt64Chunked::from_vec(PRINT.into(), segments.iter().map(|segment| segment.print).collect());
    DataFrame::new_infer_height(vec![prints.into_column()]).or_internal()
}

/// The segments that are not among the prints. Nothing if one that was there is gone, or is no longer the same bytes.
pub(crate) fn added_since<'a>(prints: &DataFrame, segments: &[&'a StoredSegment]) -> Option<Vec<&'a StoredSegment>> {
    let known: foldhash::HashSet<u64> = prints.column(PRINT).ok()?.try_u64()?.iter().flatten().collect();
    let added: Vec<&StoredSegment> =
        segments.iter().copied().filter(|segment| !known.contains(&segment.print)).collect();
    (segments.len() - added.len() == known.len()).then_some(added)
}
