//! Dealing the records about questions into parts, so that each part can be worked on alone, in little memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use backsight_record::{Error, Progress, Record, Result, Stamp, Stamped};
use rayon::prelude::*;

use crate::body::{compress, decompress};
use crate::holding::Held;
use crate::index::topics_in;
use crate::{Holding, Index, Topic, topic_of};

/// Fewer bytes than this are not worth compressing.
const SMALL_PIECE: usize = 1024;

/// One segment's share of a part.
enum Piece {
    Records(Vec<Record>),
    Lines(Vec<u8>),
    Compressed(Vec<u8>),
}

/// Every record about some questions, by the place of its segment.
#[derive(Default)]
pub struct Part(Vec<(usize, Piece)>);

fn piece_of(mut lines: Vec<u8>) -> Result<Piece> {
    if lines.len() >= SMALL_PIECE {
        return compress(&lines).map(Piece::Compressed);
    }
    lines.shrink_to_fit();
    Ok(Piece::Lines(lines))
}

impl Holding {
    fn pieces(&self, held: &Held, part_of: &impl Fn(Topic) -> Option<usize>) -> Result<Vec<(usize, Piece)>> {
        let Some(segment) = &held.closed else {
            let mut parts: BTreeMap<usize, Vec<Record>> = BTreeMap::new();
            for record in &held.opened.records {
                if let Some(part) = record.question().and_then(|question| part_of(topic_of(question.as_bytes()))) {
                    parts.entry(part).or_default().push(record.clone());
                }
            }
            return Ok(parts.into_iter().map(|(part, records)| (part, Piece::Records(records))).collect());
        };
        let parts = self.read(segment, |lines| {
            let mut parts: foldhash::HashMap<usize, Vec<u8>> = Default::default();
            for found in topics_in(lines) {
                let (topic, line) = found?;
                if let Some(lines) = part_of(topic).map(|part| parts.entry(part).or_default()) {
                    lines.extend_from_slice(line);
                    lines.push(b'\n');
                }
            }
            Ok(parts)
        })?;
        parts.into_iter().map(|(part, lines)| Ok((part, piece_of(lines)?))).collect()
    }

    /// `part_of` gives a number below `count`, or nothing for a topic that is not wanted. A segment is left closed
    /// where the index shows that it has none that is.
    pub fn deal(
        &self,
        count: usize,
        part_of: impl Fn(Topic) -> Option<usize> + Sync,
        index: &Index,
        progress: &Progress,
    ) -> Result<Vec<Part>> {
        let places: Vec<usize> =
            (0..self.segments.len()).filter(|&place| self.segments[place].is_of_questions()).collect();
        let step = progress.counting("Reading the store", places.len());
        let deal = |&place: &usize| {
            let held = &self.segments[place];
            step()?;
            match held.topics(index).is_none_or(|topics| topics.iter().any(|topic| part_of(topic).is_some())) {
                true => self.pieces(held, &part_of),
                false => Ok(Vec::new()),
            }
        };
        let mut parts: Vec<Part> = (0..count).map(|_| Part::default()).collect();
        for (&place, pieces) in places.iter().zip(places.par_iter().map(deal).collect::<Vec<_>>()) {
            pieces?.into_iter().for_each(|(part, piece)| parts[part].0.push((place, piece)));
        }
        Ok(parts)
    }

    /// A part's records, with those that govern every question.
    pub fn open_part(&self, Part(pieces): Part) -> Result<Vec<Stamped>> {
        let governing = self.segments.iter().enumerate().filter(|(_, held)| held.is_governing());
        let mut opened: Vec<(usize, Stamped)> = governing.map(|(place, held)| (place, held.opened.clone())).collect();
        for (place, piece) in pieces {
            let held = &self.segments[place];
            let parse = |lines: &[u8]| match &held.closed {
                Some(segment) => segment.records_in(lines).map_err(|fault| self.damage(segment.at(&fault))),
                None => Ok(Vec::new()),
            };
            let records = match piece {
                Piece::Records(records) => records,
                Piece::Lines(lines) => parse(&lines)?,
                Piece::Compressed(body) => parse(&decompress(&body).map_err(Error::internal)?)?,
            };
            // Each record will hold its stamp, and threads that shared one would fight over its count.
            opened.push((place, Stamped { stamp: Arc::new(Stamp::clone(&held.opened.stamp)), records }));
        }
        opened.sort_by_key(|(place, _)| *place);
        Ok(opened.into_iter().map(|(_, segment)| segment).collect())
    }
}
