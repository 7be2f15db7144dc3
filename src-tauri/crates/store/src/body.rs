//! A segment's body: JSON Lines, hashed as they are and stored compressed.

use std::cell::RefCell;
use std::io::Read;

use backsight_record::{Error, Record, Result};
use sha2::{Digest, Sha256};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};
use zstd::bulk::{Compressor, Decompressor};

/// A segment is closed once its body reaches this.
pub(crate) const FULL_BODY_BYTES: usize = 4 << 20;

/// Far above any body that is written, so that a damaged one cannot fill the memory.
pub(crate) const MOST_BODY_BYTES: u64 = 256 << 20;

const COMPRESSION_LEVEL: i32 = 1;

// Making a context takes longer than a small body does.
thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

pub(crate) fn body_hash(lines: &[u8]) -> Vec<u8> {
    Sha256::digest(lines).to_vec()
}

/// Stands for a stored body and the hash that it claims. It is quick, and guards against accidents only.
pub(crate) fn fingerprint(body_hash: &[u8], body: &[u8]) -> u64 {
    xxh3_64_with_seed(body, xxh3_64(body_hash))
}

pub(crate) fn compress(lines: &[u8]) -> Result<Vec<u8>> {
    let mut body = COMPRESSOR
        .with_borrow_mut(|compressor| {
            compressor.set_compression_level(COMPRESSION_LEVEL)?;
            compressor.compress(lines)
        })
        .map_err(Error::internal)?;
    body.shrink_to_fit();
    Ok(body)
}

/// What a body says that it unpacks to.
pub(crate) fn stated_length(body: &[u8]) -> Option<usize> {
    let length = zstd::zstd_safe::get_frame_content_size(body).ok().flatten();
    length.filter(|&length| length <= MOST_BODY_BYTES).map(|length| length as usize)
}

pub(crate) fn decompress(body: &[u8]) -> std::io::Result<Vec<u8>> {
    if let Some(length) = stated_length(body)
        && let Ok(lines) = DECOMPRESSOR.with_borrow_mut(|decompressor| decompressor.decompress(body, length))
    {
        return Ok(lines);
    }
    let mut lines = Vec::new();
    zstd::Decoder::new(body)?.take(MOST_BODY_BYTES).read_to_end(&mut lines)?;
    Ok(lines)
}

pub(crate) fn write_line(lines: &mut Vec<u8>, record: &Record) -> Result<()> {
    serde_json::to_writer(&mut *lines, record).map_err(Error::internal)?;
    lines.push(b'\n');
    Ok(())
}

/// The lines with a random field added to the last, which readers pass over. A client gets the hash of a body that is
/// withheld from it, and could otherwise confirm a guess at that body.
pub(crate) fn salted(lines: &[u8]) -> Vec<u8> {
    let Some(open) = lines.strip_suffix(b"}\n") else { return lines.to_vec() };
    let salt = format!(",\"salt\":\"{}\"}}\n", hex::encode(rand::random::<[u8; 16]>()));
    [open, salt.as_bytes()].concat()
}

fn unreadable(cause: impl std::fmt::Display) -> String {
    format!("holds a record that cannot be read ({cause})")
}

pub(crate) fn records_in(lines: &[u8]) -> Result<Vec<Record>, String> {
    let text = std::str::from_utf8(lines).map_err(unreadable)?;
    let mut records = Vec::with_capacity(memchr::memchr_iter(b'\n', lines).count());
    for line in text.lines().filter(|line| !line.trim_ascii().is_empty()) {
        records.push(Record::from_line(line).map_err(unreadable)?);
    }
    Ok(records)
}
