//! The times that segments are credited with. A clock that runs backwards along a chain gains nothing by it.
//!
//! Each chain is judged alone, and each segment by those before it. So a client gets the times that the house does, and
//! an append changes none that are cached.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use backsight_record::{Instant, Name, Stamp};

use crate::StoredSegment;

/// `chains` are the places of each chain's segments, each with the latest time that the chain stated before them.
pub(crate) fn credit_times(segments: &mut [StoredSegment], chains: &[(Range<usize>, Instant)]) {
    // A server stamps each segment as it comes. A batch was there only once its last one was.
    let mut batch_times: HashMap<Name, Instant> = HashMap::new();
    for stamp in segments.iter().map(|segment| &segment.stamp) {
        let time = batch_times.entry(stamp.batch.clone()).or_insert(stamp.time);
        *time = stamp.time.max(*time);
    }
    for (chain, before) in chains {
        let mut latest = *before;
        for segment in &mut segments[chain.clone()] {
            let stamp = &mut segment.stamp;
            let backdated = stamp.time < latest;
            latest = latest.max(stamp.time);
            let time = batch_times.get(&stamp.batch).map_or(latest, |time| latest.max(*time));
            if time != stamp.time {
                *stamp = Arc::new(Stamp { time, backdated, ..Stamp::clone(stamp) });
            }
        }
    }
}
