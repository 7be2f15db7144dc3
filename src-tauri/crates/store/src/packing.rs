//! Records into bodies that are ready to append. It needs no store, so several threads can do it at once.

use std::borrow::Cow;
use std::collections::BTreeMap;

use backsight_record::{Audience, Record, Result};

use crate::body::{FULL_BODY_BYTES, body_hash, compress, fingerprint, salted, write_line};

/// A segment, but for its place in a chain.
pub struct Packed {
    pub(crate) audience: Audience,
    pub(crate) kind: &'static str,
    pub(crate) body_hash: Vec<u8>,
    pub(crate) body: Vec<u8>,
    /// Of its JSON Lines.
    pub bytes: usize,
}

impl Packed {
    pub(crate) fn new(audience: Audience, kind: &'static str, lines: &[u8]) -> Result<Self> {
        let lines = if audience.client().is_some() { Cow::Owned(salted(lines)) } else { Cow::Borrowed(lines) };
        Ok(Self { audience, kind, body_hash: body_hash(&lines), body: compress(&lines)?, bytes: lines.len() })
    }

    /// The same as its segment will have.
    pub fn body_print(&self) -> u64 {
        fingerprint(&self.body_hash, &self.body)
    }
}

#[derive(Default)]
pub struct Packer {
    /// The body that is being filled for each audience and kind, with its number.
    open: BTreeMap<Audience, BTreeMap<&'static str, (u32, Vec<u8>)>>,
    full: BTreeMap<u32, Packed>,
    started: u32,
}

impl Packer {
    /// Returns the place of the record's body among those that `finish` gives.
    pub fn add(&mut self, record: &Record) -> Result<u32> {
        let (audience, kind) = (record.audience(), record.kind());
        let (number, lines) = self.open.entry(audience.clone()).or_default().entry(kind).or_default();
        if lines.is_empty() {
            *number = self.started;
            self.started += 1;
        }
        write_line(lines, record)?;
        if lines.len() >= FULL_BODY_BYTES {
            self.full.insert(*number, Packed::new(audience.clone(), kind, lines)?);
            lines.clear();
        }
        Ok(*number)
    }

    pub fn finish(mut self) -> Result<Vec<Packed>> {
        for (audience, kinds) in self.open {
            for (kind, (number, lines)) in kinds.into_iter().filter(|(_, (_, lines))| !lines.is_empty()) {
                self.full.insert(number, Packed::new(audience.clone(), kind, &lines)?);
            }
        }
        Ok(self.full.into_values().collect())
    }
}
