//! Segments on their way into a store. Handing a statement to SQLite's thread takes far longer than storing a small
//! segment, so small ones go together.

use backsight_record::Result;

use crate::Store;
use crate::segment::Segment;

const MOST_SEGMENTS: usize = 200;
const MOST_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct Load {
    segments: Vec<Segment>,
    bytes: usize,
}

impl Load {
    pub async fn add(&mut self, segment: Segment, to: &mut Store) -> Result<()> {
        self.bytes += segment.body.len();
        self.segments.push(segment);
        // A server's rules check each segment against those that it already holds.
        let is_full = to.member().is_some() || self.segments.len() >= MOST_SEGMENTS || self.bytes >= MOST_BYTES;
        if is_full { std::mem::take(self).finish(to).await } else { Ok(()) }
    }

    pub async fn finish(self, to: &mut Store) -> Result<()> {
        to.insert(&self.segments).await
    }
}
