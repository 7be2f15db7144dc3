use std::collections::BTreeMap;

use backsight_record::words::{counted, tally};
use backsight_record::{Name, Progress, Record, Result, Scope, Stamped};
use serde::Serialize;
use specta::Type;

use crate::Store;
use crate::fault::AtStore;
use crate::segment::{NO_LINK, TRACES};

#[derive(Debug, Clone, Serialize, Type)]
pub struct Verification {
    pub consistent: bool,
    pub summary: String,
    pub segments: u32,
    /// Each names its place.
    pub faults: Vec<String>,
}

impl Verification {
    pub fn new(segments: u32, faults: Vec<String>) -> Self {
        let summary = if faults.is_empty() {
            format!(
                "Consistent: {} match their hashes and chains. Whoever can write the file could still have rebuilt it whole.",
                counted(segments, "segment")
            )
        } else {
            format!("Failed: {} found.", counted(tally(faults.len()), "fault"))
        };
        Self { consistent: faults.is_empty(), summary, segments, faults }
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
        let pages: Vec<String> =
            sqlx::query_scalar("PRAGMA integrity_check(20)").fetch_all(&mut self.connection).await.at(&self.path)?;
        let mut faults: Vec<String> = pages.into_iter().filter(|line| line != "ok").collect();
        let mut census = Census::default();
        let mut segments = 0;
        for head in self.heads(&Scope::Everything).await? {
            let mut previous = NO_LINK.to_vec();
            for mut segment in self.reader().chain(&head).await? {
                if segment.kind == TRACES {
                    segment = self.reader().segment(&segment.audience, segment.sequence).await?;
                }
                progress.step("Verifying", segments as usize, 0)?;
                segments += 1;
                match segment.open(&previous) {
                    Ok(opened) => census.count(&opened),
                    Err(fault) => faults.push(fault),
                }
                previous = segment.link;
            }
        }
        // A broken segment leaves its batch short too, which is no second fault.
        if faults.is_empty() {
            faults.extend(census.faults());
        }
        Ok(Verification::new(segments, faults))
    }
}
