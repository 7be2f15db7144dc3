//! Records on their way into a store. Their columns are made while they are at hand, so nothing decodes them again.

use backsight_record::{Record, Result};
use backsight_store::{Packed, Packer};

use super::piece::{Body, Piece, PieceBuilder};
use super::pieces::LEAST_SAVED_BYTES;
use crate::cache::LARGE_BYTES;
use crate::{Cache, parallel};

/// Takes records of the bulk kinds, a few at a time.
#[derive(Default)]
pub struct NewRecords {
    packer: Packer,
    columns: PieceBuilder,
    /// How many records each body has.
    counts: Vec<u32>,
}

/// The columns of bodies that are not yet known to be stored.
#[derive(Default)]
pub struct UnsavedColumns(Vec<Piece>);

#[derive(Default)]
pub struct PackedRecords {
    pub bodies: Vec<Packed>,
    pub columns: UnsavedColumns,
}

impl NewRecords {
    pub fn add(&mut self, records: &[Record]) -> Result<()> {
        let bodies: Vec<u32> = records.iter().map(|record| self.packer.add(record)).collect::<Result<_>>()?;
        for &body in &bodies {
            self.counts.resize(self.counts.len().max(body as usize + 1), 0);
            self.counts[body as usize] += 1;
        }
        self.columns.add(records, &bodies)
    }

    pub fn finish(self) -> Result<PackedRecords> {
        let packed = self.packer.finish()?;
        let body =
            |(packed, records): (&Packed, u32)| Body { print: packed.body_print(), records, bytes: packed.bytes };
        let piece = self.columns.finish(packed.iter().zip(self.counts).map(body).collect())?;
        Ok(PackedRecords { bodies: packed, columns: UnsavedColumns(vec![piece]) })
    }
}

impl PackedRecords {
    pub fn append(&mut self, mut other: Self) {
        self.bodies.append(&mut other.bodies);
        self.columns.0.append(&mut other.columns.0);
    }
}

impl UnsavedColumns {
    /// Once their bodies are stored. `was_large` is of the record before them.
    pub fn save(mut self, cache: &Cache, was_large: bool) -> Result<()> {
        if !was_large && self.0.iter().map(Piece::bytes).sum::<usize>() < LARGE_BYTES {
            return Ok(());
        }
        self.0.retain(|piece| piece.bytes() >= LEAST_SAVED_BYTES);
        parallel::try_each(self.0, |mut piece| piece.save(cache)).map(drop)
    }
}
