//! JSON as Python and JavaScript write it, made into JSON as it is defined.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::{self, Read};

const CHUNK: usize = 64 << 10;
/// The longest thing that is looked at whole: two `\uXXXX` escapes.
const LOOKAHEAD: usize = 12;
/// The most that one sample, row, span or trace may take, apart from what is skipped.
pub(super) const MOST_ITEM_BYTES: usize = 64 << 20;

/// Where a reader has got to.
#[derive(Default)]
pub(super) struct Position {
    /// How many line ends are behind it.
    pub lines: Cell<u32>,
    /// Bytes of the current item.
    pub held: Cell<usize>,
    pub skipping: Cell<bool>,
}

/// Turns `NaN` and `Infinity` into `null`, and half of a surrogate pair into U+FFFD.
pub(super) struct Lenient<'a, R> {
    source: R,
    position: &'a Position,
    raw: Vec<u8>,
    ready: Vec<u8>,
    given: usize,
    in_string: bool,
}

fn surrogate(escape: &[u8]) -> Option<u16> {
    let digits = std::str::from_utf8(escape.strip_prefix(b"\\u")?.get(..4)?).ok()?;
    u16::from_str_radix(digits, 16).ok().filter(|unit| (0xD800..0xE000).contains(unit))
}

impl<'a, R: Read> Lenient<'a, R> {
    pub fn new(source: R, position: &'a Position) -> Self {
        Self { source, position, raw: Vec::new(), ready: Vec::new(), given: 0, in_string: false }
    }

    fn refill(&mut self) -> io::Result<()> {
        let is_last = self.source.by_ref().take(CHUNK as u64).read_to_end(&mut self.raw)? < CHUNK;
        let end = if is_last { self.raw.len() } else { self.raw.len() - LOOKAHEAD };
        self.ready.clear();
        let mut at = 0;
        while at < end {
            let rest = &self.raw[at..];
            let (taken, written): (usize, Option<&[u8]>) = match (self.in_string, rest[0]) {
                (_, b'"') => {
                    self.in_string = !self.in_string;
                    (1, None)
                }
                (true, b'\\') => match surrogate(rest) {
                    Some(..0xDC00) if matches!(surrogate(&rest[6..]), Some(0xDC00..)) => (12, None),
                    Some(_) => (6, Some(b"\\uFFFD")),
                    None => (rest.len().min(2), None),
                },
                (true, _) => {
                    (rest[..end - at].iter().position(|byte| matches!(byte, b'"' | b'\\')).unwrap_or(end - at), None)
                }
                (false, b'N' | b'I' | b'-') => {
                    let word = [&b"NaN"[..], b"Infinity", b"-Infinity"].into_iter().find(|word| rest.starts_with(word));
                    word.map_or((1, None), |word| (word.len(), Some(b"null")))
                }
                (false, _) => (1, None),
            };
            self.ready.extend_from_slice(written.unwrap_or(&rest[..taken]));
            at += taken;
        }
        self.raw.drain(..at);
        self.given = 0;
        Ok(())
    }
}

impl<R: Read> Read for Lenient<'_, R> {
    /// A byte at a time, as the parser asks, so that the position is the parser's own.
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.given == self.ready.len() {
            self.refill()?;
        }
        let (Some(&byte), Some(place)) = (self.ready.get(self.given), into.first_mut()) else { return Ok(0) };
        *place = byte;
        self.given += 1;
        let Position { lines, held, skipping } = self.position;
        lines.set(lines.get().saturating_add(u32::from(byte == b'\n')));
        held.set(held.get() + usize::from(!skipping.get()));
        if held.get() > MOST_ITEM_BYTES {
            return Err(io::Error::other("one item in it is past the limit of 64 MiB"));
        }
        Ok(1)
    }
}

/// Line by line, so that a broken one does not change those below it.
pub(crate) fn nan_as_null(text: &str) -> Cow<'_, str> {
    if !text.contains("NaN") {
        return text.into();
    }
    let mut whole = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let mut mended = String::new();
        let position = Position::default();
        let is_mended =
            line.contains("NaN") && Lenient::new(line.as_bytes(), &position).read_to_string(&mut mended).is_ok();
        whole.push_str(if is_mended { &mended } else { line });
    }
    whole.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mended(text: &str) -> String {
        let mut out = String::new();
        Lenient::new(text.as_bytes(), &Position::default()).read_to_string(&mut out).unwrap();
        out
    }

    #[test]
    fn mends_numbers_and_escapes_wherever_a_chunk_ends() {
        let given = r#"[NaN,-Infinity,-1,"NaN \"I\\","\ud83d\ude00 \ud83d \ude00",Infinity]"#;
        let wanted = r#"[null,null,-1,"NaN \"I\\","\ud83d\ude00 \uFFFD \uFFFD",null]"#;
        for padding in (CHUNK - given.len() - LOOKAHEAD..=CHUNK).chain([0]) {
            assert_eq!(mended(&(" ".repeat(padding) + given)).trim_start(), wanted, "after {padding} spaces");
        }
    }
}
