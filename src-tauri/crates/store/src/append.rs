use std::collections::BTreeMap;
use std::path::Path;

use backsight_record::words::tally;
use backsight_record::{
    Audience, Batch, Error, Instant, Progress, Record, Result, Scope, Stamp, Stamped, Trace, TraceIndex,
};
use sqlx::{Connection, Sqlite, Transaction};

use crate::Store;
use crate::fault::AtStore;
use crate::open::upgrade;
use crate::read::Reader;
use crate::segment::{FULL_BODY_BYTES, HEADER_VERSION, NO_LINK, Segment, TRACES, body_hash};

const COMPRESSION_LEVEL: i32 = 3;

/// Holds the write lock, so that what it reads is still all there is when it appends.
/// Dropping it without a commit stores nothing.
pub struct Writer<'a> {
    transaction: Transaction<'a, Sqlite>,
    path: &'a Path,
}

impl Store {
    pub async fn write(&mut self) -> Result<Writer<'_>> {
        let transaction = self.connection.begin_with("BEGIN IMMEDIATE").await.at(&self.path)?;
        Ok(Writer { transaction, path: &self.path })
    }
}

fn write_line(body: &mut Vec<u8>, record: &Record) -> Result<()> {
    serde_json::to_writer(&mut *body, record).map_err(Error::internal)?;
    body.push(b'\n');
    Ok(())
}

impl Writer<'_> {
    pub async fn read(&mut self, progress: &Progress) -> Result<Vec<Stamped>> {
        let mut reader = Reader { connection: &mut self.transaction, path: self.path };
        let heads = reader.heads(&Scope::Everything).await?;
        reader.read(&heads, progress).await
    }

    /// Appends the records, the traces and the house's note on them as one batch: all of it or none. Traces are taken
    /// one at a time, and should come grouped by audience.
    pub async fn commit(
        mut self,
        records: &[Record],
        traces: impl ExactSizeIterator<Item = Result<Trace>>,
        mut note: Batch,
        author: &str,
        time: Instant,
        progress: &Progress,
    ) -> Result<Stamp> {
        upgrade(&mut self.transaction, self.path).await?;
        let stamp = Stamp { batch: hex::encode(rand::random::<[u8; 8]>()).into(), author: author.into(), time };
        let indexes = self.append_traces(traces, &stamp, progress).await?;
        note.segments = tally(indexes.len()) + self.append(&indexes, &stamp, progress).await?;
        note.segments += self.append(records, &stamp, progress).await?;
        self.append(&[note.into()], &stamp, progress).await?;
        self.transaction.commit().await.at(self.path)?;
        Ok(stamp)
    }

    /// Returns an index for each segment.
    async fn append_traces(
        &mut self,
        traces: impl ExactSizeIterator<Item = Result<Trace>>,
        stamp: &Stamp,
        progress: &Progress,
    ) -> Result<Vec<Record>> {
        let (total, mut traces) = (traces.len(), traces.enumerate().peekable());
        let (mut indexes, mut body, mut ids) = (Vec::new(), Vec::new(), Vec::new());
        while let Some((done, trace)) = traces.next() {
            progress.step("Storing transcripts", done, total)?;
            let trace = trace?;
            let audience = trace.audience.clone();
            ids.push(trace.id.clone());
            write_line(&mut body, &trace.into())?;
            let goes_on = matches!(traces.peek(), Some((_, Ok(next))) if next.audience == audience);
            if body.len() >= FULL_BODY_BYTES || !goes_on {
                let sequence = self.seal(&audience, TRACES, &std::mem::take(&mut body), stamp).await?;
                indexes.push(TraceIndex { audience, sequence, traces: std::mem::take(&mut ids) }.into());
            }
        }
        Ok(indexes)
    }

    async fn append(&mut self, records: &[Record], stamp: &Stamp, progress: &Progress) -> Result<u32> {
        let mut bodies: BTreeMap<(&Audience, &str), Vec<u8>> = BTreeMap::new();
        let mut segments = 0;
        for (done, record) in records.iter().enumerate() {
            progress.step("Storing", done, records.len())?;
            let body = bodies.entry((record.audience(), record.kind())).or_default();
            write_line(body, record)?;
            if body.len() >= FULL_BODY_BYTES {
                self.seal(record.audience(), record.kind(), &std::mem::take(body), stamp).await?;
                segments += 1;
            }
        }
        for ((audience, kind), body) in bodies.into_iter().filter(|(_, body)| !body.is_empty()) {
            self.seal(audience, kind, &body, stamp).await?;
            segments += 1;
        }
        Ok(segments)
    }

    /// Returns the segment's sequence number.
    async fn seal(&mut self, audience: &Audience, kind: &str, lines: &[u8], stamp: &Stamp) -> Result<i64> {
        let (connection, path) = (&mut *self.transaction, self.path);
        let audience = audience.to_string();
        let origin = sqlx::query_scalar("SELECT id FROM store").fetch_one(&mut *connection).await.at(path)?;
        let head: Option<(i64, Vec<u8>)> =
            sqlx::query_as("SELECT sequence, link FROM segment WHERE audience = ? ORDER BY sequence DESC LIMIT 1")
                .bind(&audience)
                .fetch_optional(&mut *connection)
                .await
                .at(path)?;
        let (last, previous) = head.unwrap_or((0, NO_LINK.to_vec()));
        let mut segment = Segment {
            audience,
            sequence: last.saturating_add(1),
            header_version: HEADER_VERSION,
            origin,
            previous,
            kind: kind.to_owned(),
            batch: stamp.batch.to_string(),
            body_hash: body_hash(lines),
            author: stamp.author.to_string(),
            time_us: stamp.time.timestamp_micros(),
            link: Vec::new(),
            body: zstd::bulk::compress(lines, COMPRESSION_LEVEL).map_err(Error::internal)?,
        };
        segment.link = segment.computed_link();
        let insert = "INSERT INTO segment (audience, sequence, header_version, origin, previous, kind, batch, body_hash, \
                      author, time_us, link, body) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        sqlx::query(insert)
            .bind(segment.audience)
            .bind(segment.sequence)
            .bind(segment.header_version)
            .bind(segment.origin)
            .bind(segment.previous)
            .bind(segment.kind)
            .bind(segment.batch)
            .bind(segment.body_hash)
            .bind(segment.author)
            .bind(segment.time_us)
            .bind(segment.link)
            .bind(segment.body)
            .execute(connection)
            .await
            .map(|_| segment.sequence)
            .at(path)
    }
}
