//! From a file's bytes to its text, however it was saved.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::Read;
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Once;

use backsight_record::{Error, ErrorCode, Result};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

const MOST_FILE_BYTES: u64 = 2 << 30;

pub(crate) fn bad_file(name: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::BadFile, format!("Cannot read {name}: {cause}."))
}

pub(crate) fn unpacks_too_far(name: &str) -> Error {
    bad_file(name, "it unpacks to more than the limit of 1 GiB").hint("Split it and import the parts.")
}

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Another library's reader may panic on a damaged file, which is that file's fault and must be told as one.
pub(crate) fn guarded<T>(name: &str, read: impl FnOnce() -> Result<T>) -> Result<T> {
    static QUIETEN: Once = Once::new();
    QUIETEN.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                usual(panic)
            }
        }));
    });
    IS_GUARDED.set(true);
    let result = std::panic::catch_unwind(AssertUnwindSafe(read));
    IS_GUARDED.set(false);
    result.unwrap_or_else(|_| Err(bad_file(name, "it is damaged, or uses a part of its format that cannot be read")))
}

pub(crate) fn read_bytes(path: &Path, name: &str) -> Result<Vec<u8>> {
    let unreadable = |cause| bad_file(&path.display().to_string(), cause);
    let too_large = || bad_file(name, "it is larger than the limit of 2 GiB").hint("Split it and import the parts.");
    let file: Box<dyn Read> = if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        Box::new(std::fs::File::open(path).map_err(unreadable)?)
    };
    if path.metadata().is_ok_and(|about| about.len() > MOST_FILE_BYTES) {
        return Err(too_large());
    }
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::with_capacity(path.metadata().map_or(0, |about| about.len() as usize + 1));
    file.take(MOST_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > MOST_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        (None, [1..=255, 0, 1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, 0, 1..=255, ..]) => UTF_16BE,
        // A file with any UTF-8 beyond ASCII is UTF-8, even if it is broken further on.
        _ if !bytes.is_ascii() && bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii()) => WINDOWS_1252,
        _ => encoding_rs::UTF_8,
    }
}

/// A stream as UTF-8, in the encoding that its start shows. Broken UTF-8 passes through, for its parser to refuse.
pub(crate) fn decoding<R: Read>(start: &[u8], source: R) -> impl Read + use<R> {
    // The start may end within a character.
    let whole = &start[..start.iter().rposition(u8::is_ascii).map_or(start.len(), |last| last + 1)];
    let other = Some(encoding_of(whole)).filter(|&encoding| encoding != encoding_rs::UTF_8);
    encoding_rs_io::DecodeReaderBytesBuilder::new().encoding(other).utf8_passthru(true).strip_bom(true).build(source)
}

/// The text with `\n` for every line end.
pub(crate) fn decode<'a>(bytes: &'a [u8], name: &str, warnings: &mut Vec<String>) -> Result<Cow<'a, str>> {
    let signatures: [(&[u8], &str); 4] = [
        (b"PK\x03\x04", "a ZIP archive that is no workbook"),
        (b"\x1f\x8b", "compressed twice"),
        (b"%PDF-", "a PDF"),
        (b"SQLite format 3\0", "a store or database"),
    ];
    let not_text =
        |what: &str| bad_file(name, format!("it is {what}")).hint("Save the table as CSV, Excel, Parquet or JSON.");
    if let Some((_, what)) = signatures.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        return Err(not_text(what));
    }
    let encoding = encoding_of(bytes);
    if encoding == WINDOWS_1252 {
        warnings.push(format!("{name} is not UTF-8, so it was read as Windows-1252."));
    }
    let (text, malformed) = encoding.decode_with_bom_removal(bytes);
    if text.contains('\0') {
        return Err(not_text("not text"));
    }
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text };
    if malformed {
        let line = text.lines().position(|line| line.contains('\u{fffd}')).unwrap_or(0) + 1;
        return Err(
            bad_file(name, format!("line {line} is not valid {}", encoding.name())).hint("Save it again as UTF-8.")
        );
    }
    Ok(text)
}
