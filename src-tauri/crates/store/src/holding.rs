//! A scope's chains in memory, with every link checked. Most bodies stay compressed until something needs them, and are
//! checked then.

use std::path::PathBuf;
use std::sync::Arc;

use backsight_record::{Audience, Error, Name, Progress, Record, Result, Stamp, Stamped};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::body::stated_length;
use crate::fault::damaged;
use crate::index::{Topics, print_of};
use crate::segment::Segment;
use crate::{Index, Team, Topic, topic_of};

pub(crate) struct Held {
    /// With no records while it is closed.
    pub opened: Stamped,
    pub closed: Option<Segment>,
    kind: String,
    body_print: u64,
    /// Of its body and its place in its chain.
    print: u64,
}

impl Held {
    /// With no `records`, it stays closed.
    pub fn new(segment: Segment, stamp: Arc<Stamp>, records: Option<Vec<Record>>) -> Self {
        let body_print = print_of(&segment.body_hash, &segment.body);
        Self {
            kind: segment.kind.clone(),
            body_print,
            print: xxh3_64_with_seed(&segment.link, body_print),
            closed: records.is_none().then_some(segment),
            opened: Stamped { stamp, records: records.unwrap_or_default() },
        }
    }

    pub fn is_of_questions(&self) -> bool {
        Record::OF_QUESTIONS.contains(&self.kind.as_str())
    }

    pub fn is_governing(&self) -> bool {
        Record::GOVERNING.contains(&self.kind.as_str())
    }

    pub fn topics<'a>(&self, index: &'a Index) -> Option<&'a Topics> {
        index.0.get(&self.body_print)
    }

    /// Of its lines, roughly.
    pub fn length(&self) -> usize {
        const BYTES_A_RECORD: usize = 150;
        let closed = |segment: &Segment| stated_length(&segment.body).unwrap_or(segment.body.len() * 10);
        self.closed.as_ref().map_or(self.opened.records.len() * BYTES_A_RECORD, closed)
    }
}

/// How a holding differs from an earlier one.
pub enum Since {
    Unchanged,
    /// Only the questions of these topics have new records.
    Topics(Vec<Topic>),
    /// Any question may stand otherwise.
    Anything,
}

#[derive(Default)]
pub struct Holding {
    pub(crate) segments: Vec<Held>,
    pub(crate) path: PathBuf,
    pub(crate) team: Option<Arc<Team>>,
}

impl Holding {
    /// What was read of a damaged store is not kept, so that a mended one can be read.
    pub(crate) fn damage(&self, fault: String) -> Error {
        self.team.iter().for_each(|team| team.forget());
        damaged(&self.path, fault)
    }

    pub fn is_empty(&self) -> bool {
        self.segments.is_empty()
    }

    /// Roughly how many bytes its records about questions take as JSON Lines.
    pub fn bulk(&self) -> usize {
        self.segments.iter().filter(|held| held.is_of_questions()).map(Held::length).sum()
    }

    /// Adds records as if they had been stored, each list of one kind and audience.
    pub fn suppose(&mut self, segments: impl Iterator<Item = Stamped>) {
        for opened in segments {
            let kind = opened.records.first().map_or("", Record::kind).to_owned();
            self.segments.push(Held { opened, closed: None, kind, body_print: 0, print: rand::random() });
        }
    }

    /// Reads something from a closed segment's lines, once they match their hash.
    pub(crate) fn read<T>(&self, segment: &Segment, read: impl FnOnce(&[u8]) -> Result<T, String>) -> Result<T> {
        segment.lines().and_then(|lines| read(&lines)).map_err(|fault| self.damage(segment.at(&fault)))
    }

    /// The segments of some kinds, each chain's in order.
    pub fn open(&self, is_wanted: impl Fn(&str) -> bool, progress: &Progress) -> Result<Vec<Stamped>> {
        let wanted: Vec<&Held> = self.segments.iter().filter(|held| is_wanted(&held.kind)).collect();
        let step = progress.counting("Reading the store", wanted.len());
        let open = |held: &&Held| {
            let Some(segment) = &held.closed else { return Ok(held.opened.clone()) };
            step()?;
            Ok(Stamped {
                stamp: held.opened.stamp.clone(),
                records: self.read(segment, |lines| segment.records_in(lines))?,
            })
        };
        // Of several faults, the first is told.
        wanted.par_iter().map(open).collect::<Vec<_>>().into_iter().collect()
    }

    /// The batch, audience and kind of each segment of some kinds.
    pub fn of_kinds(&self, kinds: &[&'static str]) -> impl Iterator<Item = (&Arc<Stamp>, Audience, &'static str)> {
        self.segments.iter().filter_map(|held| {
            let kind = *kinds.iter().find(|kind| **kind == held.kind)?;
            let stated = held.closed.as_ref().and_then(|segment| segment.audience.parse().ok());
            Some((&held.opened.stamp, stated.or_else(|| Some(held.opened.records.first()?.audience().clone()))?, kind))
        })
    }

    /// Checks every closed body that the index does not know, and enters it. Returns how many bytes those held.
    pub fn complete(&self, index: &mut Index, progress: &Progress) -> Result<usize> {
        let unknown = self.segments.iter().filter(|held| held.topics(index).is_none());
        let unknown: Vec<(&Held, &Segment)> = unknown.filter_map(|held| Some((held, held.closed.as_ref()?))).collect();
        let step = progress.counting("Checking the store", unknown.len());
        let scan = |&(held, segment): &(&Held, &Segment)| {
            step()?;
            self.read(segment, |lines| if held.is_of_questions() { Topics::of(lines) } else { Ok(Topics::default()) })
        };
        for ((held, _), topics) in unknown.iter().zip(unknown.par_iter().map(scan).collect::<Vec<_>>()) {
            index.0.insert(held.body_print, topics?);
        }
        Ok(unknown.iter().map(|(held, _)| held.length()).sum())
    }

    fn bearing_on_questions(&self) -> impl Iterator<Item = &Held> {
        self.segments.iter().filter(|held| held.is_of_questions() || held.is_governing())
    }

    /// One for each segment that bears on how a forecast stands. Any change to its stored bytes changes its print.
    pub fn prints(&self) -> Vec<u64> {
        self.bearing_on_questions().map(|held| held.print).collect()
    }

    pub fn since(&self, earlier: &[u64]) -> Result<Since> {
        let known: foldhash::HashSet<u64> = earlier.iter().copied().collect();
        let (old, new): (Vec<&Held>, Vec<&Held>) =
            self.bearing_on_questions().partition(|held| known.contains(&held.print));
        let length = |segments: &[&Held]| segments.iter().map(|held| held.length()).sum::<usize>();
        if old.len() != earlier.len() || new.iter().any(|held| held.is_governing()) || length(&new) * 2 > length(&old) {
            return Ok(Since::Anything);
        }
        Ok(if new.is_empty() { Since::Unchanged } else { Since::Topics(self.topics_in(new.into_iter())?) })
    }

    /// Of the questions that some batches have records about.
    pub fn topics_of_batches(&self, is_wanted: impl Fn(&Name) -> bool) -> Result<Vec<Topic>> {
        self.topics_in(
            self.segments.iter().filter(|held| held.is_of_questions() && is_wanted(&held.opened.stamp.batch)),
        )
    }

    fn topics_in<'a>(&self, segments: impl Iterator<Item = &'a Held>) -> Result<Vec<Topic>> {
        let mut topics = Vec::new();
        for held in segments {
            let questions = held.opened.records.iter().filter_map(Record::question);
            topics.extend(questions.map(|question| topic_of(question.as_bytes())));
            if let Some(segment) = &held.closed {
                topics.extend(self.read(segment, Topics::of)?.iter());
            }
        }
        Ok(topics)
    }
}
