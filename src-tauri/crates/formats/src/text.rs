//! From a file's bytes to its text, however it was saved.

use std::io::{self, BufRead, BufReader, Read, Seek};
use std::panic::AssertUnwindSafe;

use backsight_record::{Error, ErrorCode, Remedy, Result};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

const SAMPLE_BYTES: u64 = 64 << 10;
/// A few accented letters fit many encodings. With a Western European domain, the detector gives those to Windows-1252.
const WESTERN_DOMAIN: &[u8] = b"fr";

pub(crate) fn bad_file(name: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::BadFile, format!("Cannot read {name}: {cause}."))
}

pub(crate) fn unpacks_too_far(name: &str) -> Error {
    bad_file(name, "it unpacks to more than the limit of 1 GiB").hint("Split it and import the parts.")
}

/// Another library's reader may panic on a damaged file, which is that file's fault and must be told as one.
pub(crate) fn guarded<T>(name: &str, read: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err(bad_file(name, "it is damaged, or uses a part of its format that cannot be read")))
}

pub(crate) fn encoding_named(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.replace("latin-1", "latin1").as_bytes()).ok_or_else(|| {
        Error::usage(format!("There is no encoding \"{label}\"."))
            .hint("Some are utf-8, utf-16le, windows-1250, windows-1252, shift_jis, gbk and euc-kr.")
    })
}

/// The detector is slow once it has met a byte beyond ASCII, so it reads on from there only until it is sure of UTF-8,
/// or has had a sample.
pub(crate) fn detect(mut file: impl Read + Seek) -> io::Result<&'static Encoding> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let mut lines = BufReader::new(&mut file);
    let mut line = Vec::new();
    let mut sampled = 0;
    let mut guess = UTF_8;
    while sampled < SAMPLE_BYTES && lines.by_ref().take(SAMPLE_BYTES).read_until(b'\n', &mut line)? > 0 {
        if detector.feed(&line, false) {
            guess = detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow);
            sampled += if guess == UTF_8 { SAMPLE_BYTES } else { line.len() as u64 };
        }
        line.clear();
    }
    file.rewind().map(|()| guess)
}

/// A stream as UTF-8. A byte-order mark holds over the encoding. Broken UTF-8 passes through, to be refused with its line.
pub(crate) fn decoding(source: impl Read, encoding: &'static Encoding) -> impl Read {
    let other = if encoding == UTF_8 { None } else { Some(encoding) };
    DecodeReaderBytesBuilder::new().encoding(other).bom_override(true).utf8_passthru(true).strip_bom(true).build(source)
}

/// The whole text, with `\n` for every line end.
pub(crate) fn read_text(source: impl Read, encoding: &'static Encoding, name: &str) -> Result<String> {
    let mut bytes = Vec::new();
    decoding(source, encoding).read_to_end(&mut bytes).map_err(|cause| bad_file(name, cause))?;
    if bytes.contains(&0) {
        let hint =
            "Save the table as CSV, Excel, Parquet or JSON. UTF-16 with no byte-order mark needs its encoding named.";
        return Err(bad_file(name, "it is not text").hint(hint).remedy(Remedy::NameEncoding));
    }
    let broken = |before: &[u8]| {
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        bad_file(name, format!("line {line} is not valid {}", encoding.name()))
            .hint("Save it again as UTF-8, or name its encoding.")
            .remedy(Remedy::NameEncoding)
    };
    let text =
        String::from_utf8(bytes).map_err(|fault| broken(&fault.as_bytes()[..fault.utf8_error().valid_up_to()]))?;
    if encoding != UTF_8
        && let Some(place) = text.find(char::REPLACEMENT_CHARACTER)
    {
        return Err(broken(&text.as_bytes()[..place]));
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

/// The start of a file's text, to recognise it by. The file is left at its start.
pub(crate) fn text_start(mut file: impl Read + Seek, encoding: &'static Encoding, most: u64) -> io::Result<String> {
    let mut start = Vec::new();
    decoding(file.by_ref().take(most), encoding).read_to_end(&mut start)?;
    file.rewind()?;
    Ok(String::from_utf8_lossy(&start).replace("\r\n", "\n").replace('\r', "\n"))
}

/// The line, from 1, that a byte is on.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}
