use backsight_record::{Audience, Progress, Record, Result, Scope, Stamped, Trace};
use serde::{Deserialize, Serialize};

use crate::chain::{Sight, Walk};
use crate::clock::credit_times;
use crate::fault::damaged;
use crate::holding::Held;
use crate::segment::{Segment, TRACES};
use crate::verify::Census;
use crate::{Backend, Holding, Store};

/// The kind of segment that holds the house's note on a batch.
const NOTES: &str = "batch";

/// The last segment of one audience's chain.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, sqlx::FromRow)]
pub struct Head {
    pub audience: String,
    pub sequence: i64,
    /// In hexadecimal.
    pub link: String,
}

/// The heads that a scope can see. A client with no chain of its own sees none, not even the shared one.
pub fn within(mut heads: Vec<Head>, scope: &Scope) -> Vec<Head> {
    if let Scope::Client(name) = scope {
        let known: Vec<Audience> = heads.iter().filter_map(|head| head.audience.parse().ok()).collect();
        let client = Audience::Client(name.as_str().into()).spelled_as_in(&known);
        let visible = [client, Audience::Shared].map(|audience| audience.to_string());
        let is_known = heads.iter().any(|head| head.audience == visible[0]);
        heads.retain(|head| is_known && visible.contains(&head.audience));
    }
    heads
}

pub(crate) fn has_house(heads: &[Head]) -> bool {
    heads.iter().any(|head| head.audience == Audience::House.to_string())
}

impl Store {
    /// What is wrong with the set of chains as a whole.
    pub(crate) fn fault_in(&self, heads: &[Head]) -> Option<String> {
        match &self.seal {
            Some(seal) => seal.fault(heads),
            None => (!heads.is_empty() && !has_house(heads) && self.sees_house())
                .then(|| "the house chain is gone".to_owned()),
        }
    }

    /// The heads that a scope can see, all as of one moment.
    pub async fn heads(&mut self, scope: &Scope) -> Result<Vec<Head>> {
        let heads = self.all_heads().await?;
        self.fault_in(&heads).map_or_else(|| Ok(within(heads, scope)), |fault| Err(damaged(&self.path, fault)))
    }

    /// A team store is asked only for the segments that it has not yet sent.
    pub(crate) async fn chain(&mut self, head: &Head) -> Result<Vec<Segment>> {
        let Backend::Team { team, .. } = &self.backend else { return self.segments(head, 0).await };
        let team = team.clone();
        let mut chain = team.recall(head);
        let later = self.segments(head, chain.last().map_or(0, |last| last.sequence)).await?;
        let goes_on = chain.last().is_none_or(|last| {
            later.first().map_or_else(|| hex::encode(&last.link) == head.link, |next| next.previous == last.link)
        });
        if goes_on {
            chain.extend(later)
        } else {
            chain = self.segments(head, 0).await?
        }
        team.remember(head, &chain);
        Ok(chain)
    }

    /// The chains up to these heads, without the bodies of traces. Every link and every other body is checked, so no
    /// figure comes from a damaged store.
    pub async fn read(&mut self, heads: &[Head], progress: &Progress) -> Result<Vec<Stamped>> {
        self.hold(heads, progress).await?.open(|_| true, progress)
    }

    /// As `read`, leaving the bodies that may be large to be opened and checked when they are needed.
    pub async fn hold(&mut self, heads: &[Head], progress: &Progress) -> Result<Holding> {
        self.hold_as(if has_house(heads) { Sight::House } else { Sight::Client }, heads, progress).await
    }

    pub(crate) async fn hold_as(&mut self, sight: Sight, heads: &[Head], progress: &Progress) -> Result<Holding> {
        let total = heads.iter().fold(0usize, |total, head| total.saturating_add(head.sequence as usize));
        let team = if let Backend::Team { team, .. } = &self.backend { Some(team.clone()) } else { None };
        let (mut holding, origin) =
            (Holding { segments: Vec::new(), path: self.path.clone(), team }, self.origin().await?);
        let mut chains = Vec::new();
        for head in heads {
            let chain = self.chain(head).await?;
            let start = holding.segments.len();
            chains.push(start..start + chain.len());
            let mut walk = Walk::over(&chain, sight, &origin);
            for segment in chain {
                progress.step("Reading the store", holding.segments.len(), total)?;
                let kind = segment.kind.as_str();
                let is_opened = [NOTES, TRACES].contains(&kind)
                    || Record::GOVERNING.contains(&kind)
                    || walk.withheld.contains_key(&segment.sequence);
                let walked = if is_opened { walk.open(&segment, false) } else { walk.pass(&segment) };
                let Stamped { stamp, records } = walked.map_err(|fault| holding.damage(fault))?;
                holding.segments.push(Held::new(segment, stamp, is_opened.then_some(records)));
            }
            if hex::encode(&walk.previous) != head.link {
                return Err(holding.damage(format!(
                    "the {} chain no longer reaches segment {} as it stood",
                    head.audience, head.sequence
                )));
            }
        }
        // Only the house's scope sees the notes, and it sees every chain.
        if has_house(heads) {
            let mut census = Census::default();
            holding.segments.iter().for_each(|held| census.count(&held.opened));
            census.faults().next().map_or(Ok(()), |fault| Err(holding.damage(fault)))?;
        }
        credit_times(&mut holding.segments, &chains);
        Ok(holding)
    }

    /// One segment of traces.
    pub async fn traces(&mut self, audience: &Audience, sequence: i64) -> Result<Vec<Trace>> {
        let segment = self.segment(&audience.to_string(), sequence).await?;
        let records = segment.open(&segment.previous).map_err(|fault| damaged(&self.path, fault))?.records;
        Ok(records
            .into_iter()
            .filter_map(|record| if let Record::Trace(trace) = record { Some(trace) } else { None })
            .collect())
    }
}
