use std::collections::BTreeMap;

use backsight_record::words::{counted, to_u32};
use backsight_record::{Name, Progress, Record, Result, Scope, Stamped, named_enum};
use serde::Serialize;
use specta::Type;

use crate::chain::{Sight, Walk};
use crate::checkpoint::{Anchor, Mark};
use crate::fault::AtStore;
use crate::head::{has_house, within};
use crate::{Backend, Store};

named_enum! {
    Anchoring {
        /// Consistent, with no checkpoint to hold it to.
        Unanchored = "unanchored",
        Matches = "matches",
        Failed = "failed",
    }
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct Verification {
    pub consistent: bool,
    pub answer: Anchoring,
    pub summary: String,
    pub segments: u32,
    /// Where it matches a checkpoint: the segments since.
    pub newer: Option<u32>,
    /// Each names its place.
    pub faults: Vec<String>,
}

impl Verification {
    pub fn new(segments: u32, faults: Vec<String>) -> Self {
        let (answer, summary) = if faults.is_empty() {
            let caveat = "Whoever owns or issued it could still have rebuilt it whole, which only a checkpoint or slice kept elsewhere would show.";
            (
                Anchoring::Unanchored,
                format!(
                    "No damage or edit was found: {}, with every hash and link right. {caveat}",
                    counted(segments, "segment")
                ),
            )
        } else {
            (Anchoring::Failed, format!("Failed: {} found.", counted(to_u32(faults.len()), "fault")))
        };
        Self { consistent: faults.is_empty(), answer, summary, segments, newer: None, faults }
    }

    /// Held to something kept elsewhere, which `what` names: with the segments since it, or why it does not match.
    pub(crate) fn anchored(self, what: &str, newer: Result<usize, String>) -> Self {
        match newer.map(to_u32) {
            _ if !self.consistent => self,
            Ok(newer) => {
                let summary =
                    format!("{what}, with {}. Nothing up to there has changed.", counted(newer, "newer segment"));
                Self { answer: Anchoring::Matches, newer: Some(newer), summary, ..self }
            }
            Err(fault) => Self::new(self.segments, vec![fault]),
        }
    }
}

/// For each batch: how many segments its note announces, and how many were found. A chain cut short still links up,
/// so this is what shows it.
#[derive(Default)]
pub(crate) struct Census(BTreeMap<Name, (Option<u32>, u32)>);

impl Census {
    pub fn count(&mut self, segment: &Stamped) {
        let (announced, found) = self.0.entry(segment.stamp.batch.clone()).or_default();
        match segment.records.first() {
            Some(Record::Batch(note)) => *announced = Some(note.segments),
            _ => *found += 1,
        }
    }

    pub fn faults(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter_map(|(batch, (announced, found))| match announced {
            None => Some(format!("batch {batch} has lost its note from the end of the house chain")),
            Some(announced) if announced != found => {
                Some(format!("batch {batch} has {found} of its {announced} segments"))
            }
            Some(_) => None,
        })
    }
}

impl Store {
    /// Checks SQLite's pages, every chain, and that every batch is whole.
    pub async fn verify(&mut self, progress: &Progress) -> Result<Verification> {
        self.verify_within(&Scope::Everything, None, progress).await
    }

    /// As `verify`, for the chains of one scope, and against a checkpoint if one is given.
    pub async fn verify_within(
        &mut self,
        scope: &Scope,
        checkpoint: Option<&str>,
        progress: &Progress,
    ) -> Result<Verification> {
        let anchor = checkpoint.map(Anchor::parse).transpose()?;
        let mut faults = Vec::new();
        if let (Backend::File(connection), Scope::Everything) = (&mut self.backend, scope) {
            let pages: Vec<String> =
                sqlx::query_scalar("PRAGMA integrity_check(20)").fetch_all(connection).await.at(&self.path)?;
            faults.extend(pages.into_iter().filter(|line| line != "ok"));
        }
        let heads = self.all_heads().await?;
        let origin = self.origin().await?;
        faults.extend(self.fault_in(&heads));
        let heads = within(heads, scope);
        let mut census = Census::default();
        let mut chains = Vec::new();
        let mut segments = 0;
        for head in &heads {
            let chain = self.segments(head, i64::MIN).await?;
            let mut walk = Walk::over(&chain, Sight::of(&heads), &origin);
            if has_house(&heads) {
                for sequence in self.kept_back(&head.audience).await? {
                    if sequence <= head.sequence && !walk.withheld.contains_key(&sequence) {
                        faults.push(format!(
                            "segment {sequence} of the {} chain is kept from the client, and no record says so",
                            head.audience
                        ));
                    }
                }
            }
            chains.push(chain.iter().map(Mark::of).collect());
            for mut segment in chain {
                self.fetch_trace_body(&mut segment, &walk).await?;
                progress.step("Verifying", segments as usize, 0)?;
                segments += 1;
                match walk.open(&segment, true) {
                    Ok(opened) => census.count(&opened),
                    Err(fault) => faults.push(fault),
                }
            }
        }
        // A broken segment leaves its batch short too, which is no second fault.
        if faults.is_empty() && has_house(&heads) {
            faults.extend(census.faults());
        }
        let verification = Verification::new(segments, faults);
        Ok(match anchor {
            Some(anchor) => verification.anchored("Matches the checkpoint", anchor.newer(&chains)),
            None => verification,
        })
    }
}
