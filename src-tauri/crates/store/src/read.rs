use std::path::Path;

use backsight_record::{Audience, Progress, Record, Result, Scope, Stamped, Trace};
use serde::Serialize;

use crate::Store;
use crate::fault::{AtStore, damaged};
use crate::segment::{NO_LINK, Segment, TRACES};
use crate::verify::Census;

/// The last segment of one audience's chain.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, sqlx::FromRow)]
pub struct Head {
    pub audience: String,
    pub sequence: i64,
    /// In hexadecimal.
    pub link: String,
}

/// Reads through a plain connection, or within a writer's transaction.
pub(crate) struct Reader<'a> {
    pub connection: &'a mut sqlx::SqliteConnection,
    pub path: &'a Path,
}

impl Store {
    pub(crate) fn reader(&mut self) -> Reader<'_> {
        Reader { connection: &mut self.connection, path: &self.path }
    }

    /// The heads that a scope can see, all as of one moment.
    pub async fn heads(&mut self, scope: &Scope) -> Result<Vec<Head>> {
        self.reader().heads(scope).await
    }

    /// The chains up to these heads, without the bodies of traces. Every link and every other body is checked, so no
    /// figure comes from a damaged store.
    pub async fn read(&mut self, heads: &[Head], progress: &Progress) -> Result<Vec<Stamped>> {
        self.reader().read(heads, progress).await
    }

    /// One segment of traces.
    pub async fn traces(&mut self, audience: &Audience, sequence: i64) -> Result<Vec<Trace>> {
        let segment = self.reader().segment(&audience.to_string(), sequence).await?;
        let records = segment.open(&segment.previous).map_err(|fault| damaged(&self.path, fault))?.records;
        Ok(records
            .into_iter()
            .filter_map(|record| if let Record::Trace(trace) = record { Some(trace) } else { None })
            .collect())
    }
}

impl Reader<'_> {
    pub async fn heads(&mut self, scope: &Scope) -> Result<Vec<Head>> {
        let client = match scope {
            Scope::Everything => None,
            Scope::Client(name) => Some(Audience::Client(name.as_str().into()).to_string()),
        };
        let query = "SELECT audience, sequence, lower(hex(link)) AS link FROM segment WHERE (audience, sequence) IN \
                     (SELECT audience, max(sequence) FROM segment WHERE ?1 IS NULL OR audience IN (?1, 'shared') \
                     GROUP BY audience) ORDER BY audience";
        let heads: Vec<Head> =
            sqlx::query_as(query).bind(&client).fetch_all(&mut *self.connection).await.at(self.path)?;
        let known = client.is_none_or(|client| heads.iter().any(|head| head.audience == client));
        Ok(if known { heads } else { Vec::new() })
    }

    pub async fn read(&mut self, heads: &[Head], progress: &Progress) -> Result<Vec<Stamped>> {
        let total = heads.iter().fold(0usize, |total, head| total.saturating_add(head.sequence as usize));
        let mut read = Vec::new();
        for head in heads {
            let mut previous = NO_LINK.to_vec();
            for segment in self.chain(head).await? {
                progress.step("Reading the store", read.len(), total)?;
                let opened = if segment.kind == TRACES { segment.pass(&previous) } else { segment.open(&previous) };
                read.push(opened.map_err(|fault| damaged(self.path, fault))?);
                previous = segment.link;
            }
            if hex::encode(previous) != head.link {
                return Err(damaged(
                    self.path,
                    format!("the {} chain no longer reaches segment {} as it stood", head.audience, head.sequence),
                ));
            }
        }
        // Only the house's scope sees the notes, and it sees every chain.
        if heads.iter().any(|head| head.audience == Audience::House.to_string()) {
            let mut census = Census::default();
            read.iter().for_each(|segment| census.count(segment));
            census.faults().next().map_or(Ok(()), |fault| Err(damaged(self.path, fault)))?;
        }
        Ok(read)
    }

    pub async fn segment(&mut self, audience: &str, sequence: i64) -> Result<Segment> {
        let query = sqlx::query_as("SELECT * FROM segment WHERE audience = ? AND sequence = ?");
        query.bind(audience).bind(sequence).fetch_one(&mut *self.connection).await.at(self.path)
    }

    /// The bodies of traces are left empty.
    pub async fn chain(&mut self, head: &Head) -> Result<Vec<Segment>> {
        let query = "SELECT audience, sequence, header_version, origin, previous, kind, batch, body_hash, author, time_us, \
                     link, CASE kind WHEN 'trace' THEN x'' ELSE body END AS body \
                     FROM segment WHERE audience = ? AND sequence <= ? ORDER BY sequence";
        sqlx::query_as(query)
            .bind(&head.audience)
            .bind(head.sequence)
            .fetch_all(&mut *self.connection)
            .await
            .at(self.path)
    }
}
