use backsight_record::{Audience, Progress, Result, Scope, Stamped};
use serde::Serialize;

use crate::Store;
use crate::fault::{AtStore, damaged};
use crate::segment::{NO_LINK, Segment};
use crate::verify::Census;

/// The last segment of one audience's chain.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, sqlx::FromRow)]
pub struct Head {
    pub audience: String,
    pub sequence: i64,
    /// In hexadecimal.
    pub link: String,
}

impl Store {
    /// The heads that a scope can see, all as of one moment.
    pub async fn heads(&mut self, scope: &Scope) -> Result<Vec<Head>> {
        let client = match scope {
            Scope::Everything => None,
            Scope::Client(name) => Some(Audience::Client(name.as_str().into()).to_string()),
        };
        let query = "SELECT audience, sequence, lower(hex(link)) AS link FROM segment WHERE (audience, sequence) IN \
                     (SELECT audience, max(sequence) FROM segment WHERE ?1 IS NULL OR audience IN (?1, 'shared') \
                     GROUP BY audience) ORDER BY audience";
        let heads: Vec<Head> =
            sqlx::query_as(query).bind(&client).fetch_all(&mut self.connection).await.at(&self.path)?;
        let known = client.is_none_or(|client| heads.iter().any(|head| head.audience == client));
        Ok(if known { heads } else { Vec::new() })
    }

    /// The chains up to these heads. Every link and body is checked, so no figure comes from a damaged store.
    pub async fn read(&mut self, heads: &[Head], progress: &Progress) -> Result<Vec<Stamped>> {
        let total = heads.iter().fold(0usize, |total, head| total.saturating_add(head.sequence as usize));
        let mut read = Vec::new();
        for head in heads {
            let mut previous = NO_LINK.to_vec();
            for segment in self.chain(head).await? {
                progress.step("Reading the store", read.len(), total)?;
                read.push(segment.open(&previous).map_err(|fault| damaged(&self.path, fault))?);
                previous = segment.link;
            }
        }
        // Only the house's scope sees the notes, and it sees every chain.
        if heads.iter().any(|head| head.audience == Audience::House.to_string()) {
            let mut census = Census::default();
            read.iter().for_each(|segment| census.count(segment));
            census.faults().next().map_or(Ok(()), |fault| Err(damaged(&self.path, fault)))?;
        }
        Ok(read)
    }

    pub(crate) async fn chain(&mut self, head: &Head) -> Result<Vec<Segment>> {
        sqlx::query_as("SELECT * FROM segment WHERE audience = ? AND sequence <= ? ORDER BY sequence")
            .bind(&head.audience)
            .bind(head.sequence)
            .fetch_all(&mut self.connection)
            .await
            .at(&self.path)
    }
}
