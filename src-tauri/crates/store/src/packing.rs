//! Records into bodies that are ready to append. It needs no store, so several threads can do it at once.

use std::borrow::Cow;
use std::collections::BTreeMap;

use backsight_record::{Audience, Error, Record, Result};

use crate::Index;
use crate::body::{FULL_BODY_BYTES, body_hash, compress, salted, write_line};
use crate::index::{Topics, print_of};

/// A segment, but for its place in a chain.
pub struct Packed {
    pub(crate) audience: Audience,
    pub(crate) kind: &'static str,
    pub(crate) body_hash: Vec<u8>,
    pub(crate) body: Vec<u8>,
    length: usize,
    topics: Topics,
}

impl Packed {
    pub(crate) fn new(audience: Audience, kind: &'static str, lines: &[u8]) -> Result<Self> {
        let lines = if audience.client().is_some() { Cow::Owned(salted(lines)) } else { Cow::Borrowed(lines) };
        let lines: &[u8] = &lines;
        let topics =
            Record::OF_QUESTIONS.contains(&kind).then(|| Topics::of(lines)).transpose().map_err(Error::internal)?;
        Ok(Self {
            audience,
            kind,
            body_hash: body_hash(lines),
            body: compress(lines)?,
            length: lines.len(),
            topics: topics.unwrap_or_default(),
        })
    }

    /// Saves the next writer from opening it to learn what it holds. Returns how many bytes of lines that is.
    pub fn enter_in(&mut self, index: &mut Index) -> usize {
        index.0.insert(print_of(&self.body_hash, &self.body), std::mem::take(&mut self.topics));
        self.length
    }
}

#[derive(Default)]
pub struct Packer {
    open: BTreeMap<Audience, BTreeMap<&'static str, Vec<u8>>>,
    full: Vec<Packed>,
}

impl Packer {
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let (audience, kind) = (record.audience(), record.kind());
        let lines = self.open.entry(audience.clone()).or_default().entry(kind).or_default();
        write_line(lines, record)?;
        if lines.len() >= FULL_BODY_BYTES {
            self.full.push(Packed::new(audience.clone(), kind, lines)?);
            lines.clear();
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<Packed>> {
        for (audience, kinds) in self.open {
            for (kind, lines) in kinds.into_iter().filter(|(_, lines)| !lines.is_empty()) {
                self.full.push(Packed::new(audience.clone(), kind, &lines)?);
            }
        }
        Ok(self.full)
    }
}
