//! The few statements on which everything else rests, for either database.

use backsight_record::Result;
use sqlx::{Connection, FromRow, QueryBuilder, SqliteConnection};

use crate::fault::{AtStore, damaged};
use crate::segment::Segment;
use crate::team::{COMMIT_AND_BEGIN, patiently};
use crate::{Backend, Head, Store};

pub(crate) const PAGE_ROWS: usize = 1000;
const GOODBYE: std::time::Duration = std::time::Duration::from_secs(2);

/// Runs the same code on whichever connection the store has.
macro_rules! on_either {
    ($store:expr, |$connection:ident| $work:expr) => {
        match &mut $store.backend {
            Backend::File($connection) => $work.at(&$store.path),
            Backend::Team { connection: $connection, .. } => patiently(async { $work }).await.at(&$store.path),
        }
    };
}

macro_rules! header {
    () => {
        "audience, sequence, header_version, origin, previous, kind, batch, body_hash, author, time_us, link"
    };
}

/// SQLite has one lock for all its memory. Freeing rows while its thread makes more has the two fight over it, so rows
/// are decoded only once their page has come.
async fn segments_in_file(
    connection: &mut SqliteConnection,
    head: &Head,
    mut after: i64,
) -> sqlx::Result<Vec<Segment>> {
    let query = concat!(
        "SELECT ",
        header!(),
        ", CASE kind WHEN 'trace' THEN x'' ELSE body END AS body FROM segment ",
        "WHERE audience = $1 AND sequence > $2 AND sequence <= $3 ORDER BY sequence LIMIT $4"
    );
    let mut segments = Vec::new();
    loop {
        let page = sqlx::query(query).bind(&head.audience).bind(after).bind(head.sequence).bind(PAGE_ROWS as i64);
        let rows = page.fetch_all(&mut *connection).await?;
        let is_last = rows.len() < PAGE_ROWS;
        for row in rows {
            let segment = Segment::from_row(&row)?;
            after = segment.sequence;
            segments.push(segment);
        }
        if is_last {
            return Ok(segments);
        }
    }
}

impl Store {
    pub async fn close(self) -> Result<()> {
        match self.backend {
            Backend::File(connection) => connection.close().await.at(&self.path),
            // Whatever was committed is safe, however the goodbye goes.
            Backend::Team { mut connection, .. } => {
                // A pooler would throw away a session that was left in a transaction.
                tokio::time::timeout(GOODBYE, sqlx::raw_sql("ROLLBACK").execute(&mut connection)).await.ok();
                connection.close().await.or(Ok(()))
            }
        }
    }

    pub(crate) async fn commit(&mut self) -> Result<()> {
        self.execute(if self.member().is_some() { COMMIT_AND_BEGIN } else { "COMMIT" }).await
    }

    pub(crate) async fn execute(&mut self, statements: &'static str) -> Result<()> {
        on_either!(self, |connection| sqlx::raw_sql(statements).execute(connection).await.map(drop))
    }

    /// The id that a store shares with its copies and its slices.
    pub async fn origin(&mut self) -> Result<String> {
        let id =
            on_either!(self, |connection| sqlx::query_scalar("SELECT id FROM store").fetch_optional(connection).await)?;
        id.ok_or_else(|| damaged(&self.path, "it has lost its id"))
    }

    pub(crate) async fn set_origin(&mut self, origin: &str) -> Result<()> {
        on_either!(self, |connection| sqlx::query("UPDATE store SET id = $1")
            .bind(origin)
            .execute(connection)
            .await
            .map(drop))
    }

    /// Every head that the database lets this connection see.
    pub(crate) async fn all_heads(&mut self) -> Result<Vec<Head>> {
        let query = match self.backend {
            // It steps from one audience to the next along the index, however long their chains are.
            Backend::File(_) => {
                "WITH RECURSIVE chain(name) AS (SELECT min(audience) FROM segment UNION ALL \
                 SELECT (SELECT min(audience) FROM segment WHERE audience > name) FROM chain WHERE name IS NOT NULL) \
                 SELECT audience, sequence, link FROM chain CROSS JOIN segment ON audience = name \
                 AND sequence = (SELECT max(sequence) FROM segment WHERE audience = name)"
            }
            Backend::Team { .. } => {
                "SELECT audience, sequence, link FROM segment WHERE (audience, sequence) IN \
                 (SELECT audience, max(sequence) FROM segment GROUP BY audience)"
            }
        };
        let rows: Vec<(String, i64, Vec<u8>)> =
            on_either!(self, |connection| sqlx::query_as(query).fetch_all(connection).await)?;
        let mut heads: Vec<Head> = rows
            .into_iter()
            .map(|(audience, sequence, link)| Head { audience, sequence, link: hex::encode(link) })
            .collect();
        heads.sort_by(|a, b| a.audience.cmp(&b.audience));
        Ok(heads)
    }

    pub(crate) async fn segment(&mut self, audience: &str, sequence: i64) -> Result<Segment> {
        // A client's view would go through all of its segments to find the one.
        let query = if self.member().is_some() && !self.sees_house() && !self.is_outdated_team() {
            "SELECT * FROM readable_segments($1, $2)"
        } else {
            "SELECT * FROM segment WHERE audience = $1 AND sequence = $2"
        };
        on_either!(self, |connection| sqlx::query_as(query).bind(audience).bind(sequence).fetch_one(connection).await)
    }

    /// A chain's segments after one and up to its head. The bodies of traces are left empty.
    pub(crate) async fn segments(&mut self, head: &Head, after: i64) -> Result<Vec<Segment>> {
        match &mut self.backend {
            Backend::File(connection) => segments_in_file(connection, head, after).await.at(&self.path),
            Backend::Team { connection, .. } => {
                let query = sqlx::query_as(concat!(
                    "SELECT ",
                    header!(),
                    ", CASE kind WHEN 'trace' THEN '' ELSE body END AS body FROM (SELECT * FROM segment UNION ALL ",
                    "SELECT * FROM withheld WHERE (audience, sequence) NOT IN (SELECT audience, sequence FROM segment WHERE audience = $1)) AS chain ",
                    "WHERE audience = $1 AND sequence > $2 AND sequence <= $3 ORDER BY sequence"
                ));
                patiently(query.bind(&head.audience).bind(after).bind(head.sequence).fetch_all(connection))
                    .await
                    .at(&self.path)
            }
        }
    }

    /// In one statement, with their headers as they are.
    pub(crate) async fn insert(&mut self, segments: &[Segment]) -> Result<()> {
        if segments.is_empty() {
            return Ok(());
        }
        on_either!(self, |connection| {
            let mut insert = QueryBuilder::new(concat!("INSERT INTO segment (", header!(), ", body) "));
            insert.push_values(segments, |mut row, segment| {
                row.push_bind(&segment.audience).push_bind(segment.sequence).push_bind(segment.header_version);
                row.push_bind(&segment.origin).push_bind(&segment.previous).push_bind(&segment.kind);
                row.push_bind(&segment.batch).push_bind(&segment.body_hash).push_bind(&segment.author);
                row.push_bind(segment.time_us).push_bind(&segment.link).push_bind(&segment.body);
            });
            insert.build().execute(connection).await.map(drop)
        })
    }

    /// The segments of a chain whose bodies a team store keeps from the client's readers.
    pub(crate) async fn kept_back(&mut self, audience: &str) -> Result<Vec<i64>> {
        let Backend::Team { connection, .. } = &mut self.backend else { return Ok(Vec::new()) };
        let query = sqlx::query_scalar("SELECT sequence FROM withheld WHERE audience = $1 ORDER BY sequence");
        patiently(query.bind(audience).fetch_all(connection)).await.at(&self.path)
    }

    /// Has a team store keep a segment's body from the client's readers. A file has no readers but its owner.
    pub(crate) async fn withhold(&mut self, audience: &str, sequence: i64) -> Result<()> {
        let Backend::Team { connection, .. } = &mut self.backend else { return Ok(()) };
        let query = sqlx::query("SELECT withhold($1, $2)").bind(audience).bind(sequence);
        patiently(query.execute(connection)).await.map(drop).at(&self.path)
    }
}
