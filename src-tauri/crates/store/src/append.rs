use backsight_record::words::to_u32;
use backsight_record::{
    Audience, Batch, Error, ErrorCode, Instant, Progress, Record, Remedy, Result, Scope, Stamp, Stamped, Trace,
    TraceIndex,
};
use sqlx::Connection;

use crate::body::{FULL_BODY_BYTES, write_line};
use crate::chain::Sight;
use crate::fault::{AtStore, forbidden};
use crate::open::upgrade;
use crate::segment::{HEADER_VERSION, NO_LINK, Segment, TRACES};
use crate::team::patiently;
use crate::{Backend, Packed, Packer, Store, TeamRole, VerifiedSegments};

/// Holds the write lock, so that what it reads is still all there is when it appends.
/// Closing its store without a commit stores nothing.
pub struct Writer<'a> {
    pub(crate) store: &'a mut Store,
    /// The server's time, where it stamps the segments.
    stamped_us: Option<i64>,
    /// The latest time in a file, before this batch. Nothing until it has been read.
    latest_us: Option<i64>,
}

impl Store {
    /// As `check_writer`, and fails for a team store that its owner has yet to upgrade.
    pub fn check_writable(&self) -> Result<()> {
        self.check_writer()?;
        if self.is_outdated_team() {
            return Err(forbidden(&self.path, "it has an earlier format version, so it can only be read")
                .hint("Its owner can upgrade it.")
                .remedy(Remedy::UpgradeTeam));
        }
        Ok(())
    }

    pub(crate) fn is_outdated_team(&self) -> bool {
        matches!(&self.backend, Backend::Team { team, .. } if team.is_outdated())
    }

    /// Fails for a slice, and for a login that only reads.
    pub fn check_writer(&self) -> Result<()> {
        match (&self.seal, self.member()) {
            (Some(_), _) => Err(Error::new(
                ErrorCode::Forbidden,
                format!("{} is a client's slice, which is only ever read.", self.path.display()),
            )),
            (_, Some(member)) if member.role != TeamRole::Writer => Err(forbidden(&self.path, "this login only reads")
                .hint("Only a writer appends, and only the store's owner grants roles.")),
            _ => Ok(()),
        }
    }

    pub async fn write(&mut self) -> Result<Writer<'_>> {
        self.check_writable()?;
        match &mut self.backend {
            // Through sqlx, so that its migrator knows to nest within it. The commit is ours, and closing rolls back.
            Backend::File(connection) => {
                std::mem::forget(connection.begin_with("BEGIN IMMEDIATE").await.at(&self.path)?)
            }
            Backend::Team { .. } => self.execute("SELECT lock_chains()").await?,
        }
        Ok(Writer { store: self, stamped_us: None, latest_us: None })
    }
}

impl Writer<'_> {
    /// As [`Store::read`], for every chain.
    pub async fn read(&mut self, earlier: VerifiedSegments, progress: &Progress) -> Result<(VerifiedSegments, usize)> {
        let heads = self.store.heads(&Scope::Everything).await?;
        let (verified, kept) = self.store.read_as(Sight::Writer, earlier, &heads, progress).await?;
        self.latest_us = Some(verified.ends.values().map(|end| end.latest.timestamp_micros()).max().unwrap_or(0));
        Ok((verified, kept))
    }

    /// One audience's chain, with an item for each segment from the first.
    pub async fn read_chain(&mut self, audience: &Audience, progress: &Progress) -> Result<Vec<Stamped>> {
        let mut heads = self.store.heads(&Scope::Everything).await?;
        heads.retain(|head| head.audience == audience.to_string());
        let (verified, _) = self.store.read_as(Sight::Writer, VerifiedSegments::default(), &heads, progress).await?;
        verified.open_all()
    }

    pub async fn traces(&mut self, audience: &Audience, sequence: i64) -> Result<Vec<Trace>> {
        self.store.traces(audience, sequence).await
    }

    pub(crate) async fn upgrade(&mut self) -> Result<()> {
        let Backend::File(connection) = &mut self.store.backend else { return Ok(()) };
        upgrade(connection, &self.store.path).await
    }

    /// The answer to a commit can be lost after the server has made it. Asking again settles which.
    async fn finish(&mut self, batch: &str) -> Result<()> {
        let (error, team) = match (self.store.commit().await, &self.store.backend) {
            (Err(error), Backend::Team { team, .. }) if error.code == ErrorCode::Disconnected => (error, team.clone()),
            (done, _) => return done,
        };
        let was_stored = async {
            let mut again = Store::connect(&team).await?;
            // The lock is free only once the lost transaction has ended, one way or the other.
            again.write().await?;
            let Backend::Team { connection, .. } = &mut again.backend else { return Ok(false) };
            let lookup = sqlx::query("SELECT FROM segment WHERE audience = 'house' AND batch = $1").bind(batch);
            let found = patiently(lookup.fetch_optional(connection)).await.at(&again.path)?;
            again.close().await.map(|()| found.is_some())
        };
        if matches!(was_stored.await, Ok(true)) { Ok(()) } else { Err(error) }
    }

    /// Appends the records, the traces and the house's note on them as one batch: all of it or none. Traces are taken
    /// one at a time, and should come grouped by audience. Some of the records may be packed already.
    pub async fn commit(
        mut self,
        (packed, records): (Vec<Packed>, &[Record]),
        traces: impl ExactSizeIterator<Item = Result<Trace>>,
        mut note: Batch,
        author: &str,
        time: Instant,
        progress: &Progress,
    ) -> Result<Stamp> {
        self.upgrade().await?;
        if self.latest_us.is_none()
            && let Backend::File(connection) = &mut self.store.backend
        {
            let latest = sqlx::query_scalar("SELECT coalesce(max(time_us), 0) FROM segment");
            let latest_us: i64 = latest.fetch_one(connection).await.at(&self.store.path)?;
            self.latest_us = Some(latest_us);
        }
        let author = self.store.member().map_or(author, |member| &member.login);
        let batch = hex::encode(rand::random::<[u8; 8]>()).into();
        let stamp = Stamp { batch, author: author.into(), time, backdated: false };
        let indexes = self.append_traces(traces, &stamp, progress).await?;
        note.segments = to_u32(indexes.len()) + self.append(&indexes, &stamp, progress).await?;
        note.segments += self.append_packed(packed, &stamp, progress).await?;
        note.segments += self.append(records, &stamp, progress).await?;
        self.append(&[note.into()], &stamp, progress).await?;
        for record in records {
            if let Record::Withholding(withholding) = record {
                self.store.withhold(&withholding.audience.to_string(), withholding.sequence).await?;
            }
        }
        self.finish(&stamp.batch).await?;
        progress.note_stored();
        Ok(Stamp { time: self.stamped_us.and_then(Instant::from_timestamp_micros).unwrap_or(time), ..stamp })
    }

    /// Returns an index for each segment.
    async fn append_traces(
        &mut self,
        traces: impl ExactSizeIterator<Item = Result<Trace>>,
        stamp: &Stamp,
        progress: &Progress,
    ) -> Result<Vec<Record>> {
        let total = traces.len();
        let mut traces = traces.enumerate().peekable();
        let mut indexes = Vec::new();
        let mut body = Vec::new();
        let mut ids = Vec::new();
        while let Some((done, trace)) = traces.next() {
            progress.step("Storing transcripts", done, total)?;
            let trace = trace?;
            let audience = trace.audience.clone();
            ids.push(trace.id.clone());
            write_line(&mut body, &trace.into())?;
            let goes_on = matches!(traces.peek(), Some((_, Ok(next))) if next.audience == audience);
            if body.len() >= FULL_BODY_BYTES || !goes_on {
                let packed = Packed::new(audience.clone(), TRACES, &std::mem::take(&mut body))?;
                let sequence = self.append_segment(packed, stamp).await?;
                indexes.push(TraceIndex { audience, sequence, traces: std::mem::take(&mut ids) }.into());
            }
        }
        Ok(indexes)
    }

    async fn append(&mut self, records: &[Record], stamp: &Stamp, progress: &Progress) -> Result<u32> {
        let mut packer = Packer::default();
        for (done, record) in records.iter().enumerate() {
            progress.step("Storing", done, records.len())?;
            packer.add(record)?;
        }
        self.append_packed(packer.finish()?, stamp, progress).await
    }

    async fn append_packed(&mut self, packed: Vec<Packed>, stamp: &Stamp, progress: &Progress) -> Result<u32> {
        let total = packed.len();
        for (done, one) in packed.into_iter().enumerate() {
            progress.report("Storing", done, total)?;
            self.append_segment(one, stamp).await?;
        }
        Ok(to_u32(total))
    }

    /// Returns the segment's sequence number. A team store works out the header itself.
    async fn append_segment(&mut self, packed: Packed, stamp: &Stamp) -> Result<i64> {
        let Packed { audience, kind, body_hash, body, .. } = packed;
        let mut time_us = stamp.time.timestamp_micros();
        // A client cannot see the house chain, which would show that the clock has gone back.
        if audience != Audience::House
            && let Some(latest_us) = self.latest_us
        {
            time_us = time_us.max(latest_us);
        }
        let audience = audience.to_string();
        let path = self.store.path.clone();
        let head: Option<(i64, Vec<u8>)> = match &mut self.store.backend {
            Backend::Team { connection, .. } => {
                let append = sqlx::query_as("SELECT * FROM append($1, $2, $3, $4, $5)")
                    .bind(audience)
                    .bind(kind)
                    .bind(&*stamp.batch);
                let (sequence, time_us) =
                    patiently(append.bind(body_hash).bind(body).fetch_one(connection)).await.at(&path)?;
                self.stamped_us = Some(time_us);
                return Ok(sequence);
            }
            Backend::File(connection) => {
                let last = sqlx::query_as(
                    "SELECT sequence, link FROM segment WHERE audience = ? ORDER BY sequence DESC LIMIT 1",
                );
                last.bind(&audience).fetch_optional(connection).await.at(&path)?
            }
        };
        let (last, previous) = head.unwrap_or((0, NO_LINK.to_vec()));
        let mut segment = Segment {
            audience,
            sequence: last.saturating_add(1),
            header_version: HEADER_VERSION,
            origin: self.store.origin().await?,
            previous,
            kind: kind.to_owned(),
            batch: stamp.batch.to_string(),
            body_hash,
            author: stamp.author.to_string(),
            time_us,
            link: Vec::new(),
            body,
        };
        segment.link = segment.computed_link();
        self.store.insert(std::slice::from_ref(&segment)).await?;
        Ok(segment.sequence)
    }
}
