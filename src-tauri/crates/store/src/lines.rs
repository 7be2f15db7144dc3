//! The whole record as JSON Lines: each segment's header, and then its records exactly as they were hashed. Read back,
//! it is the same store, with the same checkpoint.

use std::io::{BufRead, Read, Write};
use std::path::Path;

use backsight_files::PendingFile;
use backsight_record::words::cause_of;
use backsight_record::{Error, ErrorCode, Progress, Result};
use serde::{Deserialize, Serialize};

use crate::body::{MOST_BODY_BYTES, body_hash, compress};
use crate::chain::{Sight, Walk};
use crate::fault::damaged;
use crate::head::has_house;
use crate::load::Load;
use crate::open::{Making, newer};
use crate::segment::{NO_LINK, Segment};
use crate::{FORMAT_VERSION, Head, Store, checkpoint};

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Heading {
    Store {
        format_version: i64,
        origin: String,
        checkpoint: String,
    },
    Segment {
        audience: String,
        sequence: i64,
        header_version: i64,
        of: String,
        batch: String,
        author: String,
        time_us: i64,
        link: String,
        records: usize,
    },
}

fn heading(line: &[u8]) -> Option<Heading> {
    serde_json::from_slice(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)).ok()
}

/// From a file's first bytes.
pub fn is_exported_record(start: &[u8]) -> bool {
    matches!(start.split(|&byte| byte == b'\n').next().and_then(heading), Some(Heading::Store { .. }))
}

struct Lines<'a, R> {
    source: R,
    name: &'a Path,
    number: usize,
}

impl<R: BufRead> Lines<'_, R> {
    fn wrong(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(
            ErrorCode::BadFile,
            format!("Cannot read {}: on line {}, {cause}.", self.name.display(), self.number),
        )
        .hint("An exported record is read back only as it was written. To import changed rows, export them as a table.")
    }

    /// With `\n` for its end, however the file was saved.
    fn next(&mut self) -> Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        while line.is_empty() {
            self.number += 1;
            let read = self.source.by_ref().take(MOST_BODY_BYTES).read_until(b'\n', &mut line);
            if read.map_err(|cause| self.wrong(cause))? == 0 {
                return Ok(None);
            }
            line.truncate(line.trim_ascii_end().len());
        }
        line.push(b'\n');
        Ok(Some(line))
    }

    /// The lines of a segment that has so many records.
    fn body(&mut self, records: usize) -> Result<Vec<u8>> {
        let mut body = Vec::new();
        for _ in 0..records {
            match self.next()? {
                Some(line) if (body.len() as u64) < MOST_BODY_BYTES => body.extend(line),
                _ => return Err(self.wrong("a segment is cut short")),
            }
        }
        Ok(body)
    }
}

fn write_headed(out: &mut dyn Write, heading: &Heading, lines: &[u8]) -> std::io::Result<()> {
    serde_json::to_writer(&mut *out, heading)?;
    out.write_all(b"\n")?;
    out.write_all(lines)
}

impl Store {
    /// The chains up to these heads. Returns how many records were written. A client's have no withheld bodies.
    pub async fn export(&mut self, heads: &[Head], out: &mut dyn Write, progress: &Progress) -> Result<usize> {
        let unwritten = |cause: std::io::Error| {
            Error::new(ErrorCode::Io, format!("Cannot write the record: {}.", cause_of(&cause)))
        };
        let origin = self.origin().await?;
        let first =
            Heading::Store { format_version: FORMAT_VERSION, origin: origin.clone(), checkpoint: checkpoint(heads) };
        write_headed(out, &first, &[]).map_err(unwritten)?;
        let mut total = 0;
        for head in heads {
            let chain = self.segments(head, 0).await?;
            let walk = Walk::over(&chain, Sight::of(heads), &origin);
            for mut segment in chain {
                progress.step("Exporting", segment.sequence as usize, head.sequence as usize)?;
                self.fetch_trace_body(&mut segment, &walk).await?;
                let lines = if walk.may_lack(&segment) {
                    Vec::new()
                } else {
                    segment.lines().map_err(|fault| damaged(&self.path, segment.at(&fault)))?
                };
                let records = lines.iter().filter(|&&byte| byte == b'\n').count();
                let Segment { audience, sequence, header_version, kind: of, batch, author, time_us, link, .. } =
                    segment;
                let link = hex::encode(link);
                let header =
                    Heading::Segment { audience, sequence, header_version, of, batch, author, time_us, link, records };
                write_headed(out, &header, &lines).map_err(unwritten)?;
                total += records;
            }
        }
        Ok(total)
    }

    async fn take_lines(&mut self, lines: &mut Lines<'_, impl BufRead>, progress: &Progress) -> Result<()> {
        let Some(Heading::Store { format_version, origin, checkpoint: stated }) =
            lines.next()?.as_deref().and_then(heading)
        else {
            return Err(lines.wrong("it does not say which store it is"));
        };
        if format_version > FORMAT_VERSION {
            return Err(newer(lines.name, format_version));
        }
        self.execute("BEGIN IMMEDIATE").await?;
        self.set_origin(&origin).await?;
        let mut heads: Vec<Head> = Vec::new();
        let mut load = Load::default();
        while let Some(line) = lines.next()? {
            progress.step("Reading the record", lines.number, 0)?;
            let Some(Heading::Segment {
                audience,
                sequence,
                header_version,
                of: kind,
                batch,
                author,
                time_us,
                link,
                records,
            }) = heading(&line)
            else {
                return Err(lines.wrong("a segment's header is expected"));
            };
            let start = lines.number;
            let body = lines.body(records)?;
            let last = heads.pop_if(|head| head.audience == audience);
            let previous = last.as_ref().and_then(|head| hex::decode(&head.link).ok()).unwrap_or(NO_LINK.to_vec());
            let follows = last.map_or(0, |head| head.sequence) + 1 == sequence
                && heads.iter().all(|head| head.audience != audience);
            let packed = compress(&body)?;
            let mut segment = Segment {
                audience,
                sequence,
                header_version,
                origin: origin.clone(),
                previous,
                kind,
                batch,
                body_hash: body_hash(&body),
                author,
                time_us,
                link: Vec::new(),
                body: packed,
            };
            segment.link = segment.computed_link();
            if hex::encode(&segment.link) != link || !follows {
                lines.number = start;
                return Err(lines.wrong(segment.at(if records == 0 {
                    "is withheld, so this is one client's part of a store"
                } else {
                    "was changed after it was exported"
                })));
            }
            heads.push(Head { audience: segment.audience.clone(), sequence, link });
            load.add(segment, self).await?;
        }
        load.finish(self).await?;
        if checkpoint(&heads) != stated {
            return Err(lines.wrong("the file ends before the record does"));
        }
        if !heads.is_empty() && !has_house(&heads) {
            return Err(Error::usage(format!(
                "{} is one client's part of a store, which cannot become a store.",
                lines.name.display()
            ))
            .hint("Open that client's slice, or import its tables."));
        }
        self.execute("COMMIT").await
    }

    /// An exported record as a store of its own, in a temporary file that lasts as long as its draft.
    pub async fn of_lines(source: impl BufRead, name: &Path, progress: &Progress) -> Result<(PendingFile, Self)> {
        let (draft, store) = Store::begin(&std::env::temp_dir().join("record"), Making::Slice).await?;
        let mut store = Self { path: name.to_owned(), ..store };
        match store.take_lines(&mut Lines { source, name, number: 0 }, progress).await {
            Ok(()) => Ok((draft, store)),
            Err(error) => store.close().await.and(Err(error)),
        }
    }
}
