//! The unit of storage: records of one kind and audience as compressed JSON Lines, under a chained header.

use std::sync::Arc;

use backsight_record::{Instant, Record, Stamp, Stamped};
use sha2::{Digest, Sha256};

use crate::body::{body_hash, decompress, records_in};

pub(crate) const HEADER_VERSION: i64 = 1;
/// The kind of segment that is read only when a run is opened.
pub(crate) const TRACES: &str = "trace";
/// The kind of segment that holds the house's note on a batch.
pub(crate) const NOTES: &str = "batch";

/// What the first segment of a chain follows.
pub(crate) const NO_LINK: [u8; 32] = [0; 32];

#[derive(Debug, Clone, sqlx::FromRow)]
pub(crate) struct Segment {
    pub audience: String,
    pub sequence: i64,
    pub header_version: i64,
    pub origin: String,
    pub previous: Vec<u8>,
    pub kind: String,
    pub batch: String,
    pub body_hash: Vec<u8>,
    pub author: String,
    pub time_us: i64,
    pub link: Vec<u8>,
    pub body: Vec<u8>,
}

impl Segment {
    /// SHA-256 over the header's fields, each after its length, so that no two headers share their bytes.
    pub fn computed_link(&self) -> Vec<u8> {
        let fields: [&[u8]; 11] = [
            b"backsight-segment",
            &self.header_version.to_be_bytes(),
            self.origin.as_bytes(),
            self.audience.as_bytes(),
            &self.sequence.to_be_bytes(),
            &self.previous,
            self.kind.as_bytes(),
            self.batch.as_bytes(),
            &self.body_hash,
            self.author.as_bytes(),
            &self.time_us.to_be_bytes(),
        ];
        let mut hasher = Sha256::new();
        for field in fields {
            hasher.update((field.len() as u64).to_be_bytes());
            hasher.update(field);
        }
        hasher.finalize().to_vec()
    }

    /// The records, if this segment is whole and follows `previous`; else where and what the fault is.
    pub fn open(&self, previous: &[u8]) -> Result<Stamped, String> {
        Ok(Stamped {
            stamp: self.pass(previous)?.stamp,
            records: self.lines().and_then(|lines| self.records_in(&lines)).map_err(|fault| self.at(&fault))?,
        })
    }

    /// As `open`, checking the header alone and giving no records.
    pub fn pass(&self, previous: &[u8]) -> Result<Stamped, String> {
        if self.header_version != HEADER_VERSION || self.computed_link() != self.link {
            return Err(self.at("has a header that does not match its link"));
        }
        if self.previous != previous {
            return Err(self.at("does not follow the segment before it"));
        }
        let time = Instant::from_timestamp_micros(self.time_us).ok_or_else(|| self.at("has an impossible time"))?;
        let stamp =
            Stamp { batch: self.batch.as_str().into(), author: self.author.as_str().into(), time, backdated: false };
        Ok(Stamped { stamp: Arc::new(stamp), records: Vec::new() })
    }

    pub fn at(&self, fault: &str) -> String {
        format!("segment {} of {} {fault}", self.sequence, self.audience)
    }

    /// Its body as JSON Lines.
    pub fn lines(&self) -> Result<Vec<u8>, String> {
        let lines = decompress(&self.body).map_err(|cause| format!("cannot be decompressed ({cause})"))?;
        if body_hash(&lines) == self.body_hash {
            Ok(lines)
        } else {
            Err("has a body that does not match its hash".into())
        }
    }

    /// The records in its body, or in some of its lines.
    pub fn records_in(&self, lines: &[u8]) -> Result<Vec<Record>, String> {
        let records = records_in(lines)?;
        let audience = self.audience.parse().map_err(|_| "has an unknown audience")?;
        if records.iter().any(|record| record.kind() != self.kind || *record.audience() != audience) {
            return Err("holds a record of another kind or audience".into());
        }
        Ok(records)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The digests were computed with Python's hashlib from the description in `docs/record-format.md`.
    #[test]
    fn hashes_never_change() {
        let mut segment = Segment {
            audience: "client:Acme".into(),
            sequence: 1,
            header_version: 1,
            origin: "00112233445566778899aabbccddeeff".into(),
            previous: NO_LINK.to_vec(),
            kind: "setting".into(),
            batch: "0123456789abcdef".into(),
            body_hash: body_hash(b"{\"kind\":\"setting\",\"zone\":\"UTC\"}\n"),
            author: "Zoë".into(),
            time_us: 1_767_225_600_000_001,
            link: Vec::new(),
            body: Vec::new(),
        };
        assert_eq!(hex::encode(&segment.body_hash), "cda945f3aedde292b83c5a5f6037ab53f28c6fd6d724fbbd0cfb4eb63f645057");
        assert_eq!(
            hex::encode(segment.computed_link()),
            "ef5e97a691d61c6883e8b61615dee6c77e488a0b21f6b55cf7a44dd9f40d3be2"
        );
        (segment.previous, segment.sequence) = (segment.computed_link(), 2);
        assert_eq!(
            hex::encode(segment.computed_link()),
            "3b43c56223ad4bf534b033d4ae1b75e94411d48e9cf51be0450c712b8fd391c1"
        );
    }
}
