use std::collections::BTreeMap;

use backsight_record::{Audience, Batch, Error, Instant, Progress, Record, Result, Scope, Stamp, Stamped};

use crate::Store;
use crate::fault::AtStore;
use crate::segment::{FULL_BODY_BYTES, HEADER_VERSION, NO_LINK, Segment, body_hash};

const COMPRESSION_LEVEL: i32 = 3;

/// Holds the write lock, so that what it reads is still all there is when it appends.
/// Closing the store without a commit stores nothing.
pub struct Writer<'a>(&'a mut Store);

impl Store {
    pub async fn write(&mut self) -> Result<Writer<'_>> {
        sqlx::query("BEGIN IMMEDIATE").execute(&mut self.connection).await.at(&self.path)?;
        Ok(Writer(self))
    }
}

impl Writer<'_> {
    pub async fn read(&mut self, progress: &Progress) -> Result<Vec<Stamped>> {
        let heads = self.0.heads(&Scope::Everything).await?;
        self.0.read(&heads, progress).await
    }

    /// Appends the records and the house's note on them as one batch: all of it or none.
    pub async fn commit(
        mut self,
        records: &[Record],
        mut note: Batch,
        author: &str,
        time: Instant,
        progress: &Progress,
    ) -> Result<Stamp> {
        let stamp = Stamp { batch: hex::encode(rand::random::<[u8; 8]>()).into(), author: author.into(), time };
        note.segments = self.append(records, &stamp, progress).await?;
        self.append(&[note.into()], &stamp, progress).await?;
        sqlx::query("COMMIT").execute(&mut self.0.connection).await.at(&self.0.path)?;
        Ok(stamp)
    }

    async fn append(&mut self, records: &[Record], stamp: &Stamp, progress: &Progress) -> Result<u32> {
        let mut bodies: BTreeMap<(&Audience, &str), Vec<u8>> = BTreeMap::new();
        let mut segments = 0;
        for (done, record) in records.iter().enumerate() {
            progress.step("Storing", done, records.len())?;
            let body = bodies.entry((record.audience(), record.kind())).or_default();
            serde_json::to_writer(&mut *body, record).map_err(Error::internal)?;
            body.push(b'\n');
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

    async fn seal(&mut self, audience: &Audience, kind: &str, lines: &[u8], stamp: &Stamp) -> Result<()> {
        let Store { connection, path } = &mut *self.0;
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
            .map(drop)
            .at(path)
    }
}
