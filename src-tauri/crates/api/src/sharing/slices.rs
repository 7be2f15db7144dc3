//! Issuing a client's slice.

use std::collections::HashMap;
use std::path::Path;

use backsight_analysis::Analysis;
use backsight_record::words::{counted, to_u32};
use backsight_record::{
    Action, Audience, Batch, Catalog, Contents, Error, ErrorCode, Issued, NOT_SHARED, Name, Progress, Record, Result,
    Scope, Stamped,
};
use backsight_store::{Manifest, checkpoint};
use serde::{Deserialize, Serialize};
use specta::Type;

use super::issuers;
use crate::Backsight;
use crate::environment::{author, now};
use crate::export::refuse_document_name;
use crate::given_text::given;
use crate::sharing::clients::{client_of, in_words};
use crate::store::access::IfAbsent;
use crate::store::snapshot::Snapshot;

const LONGEST_ISSUER: usize = 200;

#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct SliceRequest {
    pub client: String,
    /// The name that it is issued under. By default, the last that was used, else the user's.
    pub issuer: Option<String>,
    /// The checkpoint of the plan that was shown. If the client's record has moved on from it, nothing is written.
    pub checkpoint: Option<String>,
}

/// What a slice would hold.
#[derive(Debug, Clone, Serialize, Type)]
pub struct SlicePlan {
    pub client: String,
    /// What its record holds, as its page says it.
    pub headline: String,
    /// "240 forecasts", and so on for each kind of record.
    pub own: Vec<String>,
    pub shared: Vec<String>,
    pub datasets: Vec<String>,
    pub systems: Vec<String>,
    /// Whose names are on its segments.
    pub authors: Vec<String>,
    /// Every annotation and reason that was sent to it, word for word.
    pub notes: Vec<String>,
    /// Batches that travel as hashes only.
    pub withheld: u32,
    pub issuer: String,
    /// Null until this user's key has been made.
    pub fingerprint: Option<String>,
    pub checkpoint: String,
}

/// How many batches are here as hashes only.
pub(super) fn withheld(catalog: &Catalog) -> u32 {
    to_u32(catalog.withheld.values().map(|batches| batches.len()).sum())
}

/// Forecasts and runs are counted as the client's page counts them, and the other kinds by their records.
fn contents_of(
    tables: &Analysis,
    contents: &HashMap<(Name, Audience), Contents>,
    is_wanted: impl Fn(&Audience) -> bool,
) -> Vec<String> {
    let mut all = Contents::new();
    for (kind, records) in
        contents.iter().filter(|((_, audience), _)| is_wanted(audience)).flat_map(|(_, contents)| contents)
    {
        *all.entry(kind).or_default() += records;
    }
    let held = tables.holdings(is_wanted);
    let records: usize = ["forecast", "run"].iter().filter_map(|kind| all.remove(kind)).sum();
    let revisions = to_u32(records).saturating_sub(held.forecasts + held.runs + held.retracted);
    let mut parts = held.in_words();
    if held.retracted > 0 {
        parts.push(counted(held.retracted, "retracted statement"));
    }
    if revisions > 0 {
        parts.push(counted(revisions, "later revision"));
    }
    parts.extend(in_words(&all));
    parts
}

const WITH_NOTES: [&str; 3] = ["annotation", "correction", "retraction"];

fn note_in(record: &Record) -> Option<&String> {
    let text = match record {
        Record::Annotation(annotation) => &annotation.text,
        Record::Correction(correction) => &correction.reason,
        Record::Retraction(retraction) => &retraction.reason,
        _ => return None,
    };
    if text == NOT_SHARED { None } else { Some(text) }
}

fn distinct<T: ToString>(items: impl Iterator<Item = T>) -> Vec<String> {
    let mut items: Vec<String> = items.map(|item| item.to_string()).collect();
    items.sort_unstable();
    items.dedup();
    items
}

impl Backsight {
    fn plan_of(&self, request: &SliceRequest, snapshot: &Snapshot, progress: &Progress) -> Result<SlicePlan> {
        let client = client_of(&snapshot.heads, &request.client)?;
        let last = self.records(progress)?.catalog.issued.last().map(|(_, issued)| issued.issuer.clone());
        let issuer = given(&request.issuer).map(|name| name.to_string()).or(last).unwrap_or_else(author);
        if issuer.chars().count() > LONGEST_ISSUER || issuer.contains(char::is_control) {
            return Err(Error::usage("An issuer's name must be one line of at most 200 characters."));
        }
        let stored = &snapshot.tables.records;
        let catalog = &stored.catalog;
        let contents = stored.contents(progress)?;
        let names = snapshot.tables.names(catalog)?;
        let with_notes = stored.segments().list().iter().filter(|segment| WITH_NOTES.contains(&segment.kind));
        let segments: Vec<Stamped> =
            with_notes.map(|segment| stored.segments().open(segment)).collect::<Result<_>>()?;
        Ok(SlicePlan {
            headline: snapshot.tables.holdings_in_words(&client),
            client,
            own: contents_of(&snapshot.tables, &contents, |audience| *audience != Audience::Shared),
            shared: contents_of(&snapshot.tables, &contents, |audience| *audience == Audience::Shared),
            datasets: distinct(names.iter().map(|names| &names.dataset)),
            systems: distinct(names.iter().flat_map(|names| &names.systems)),
            authors: distinct(catalog.contents.values().map(|(stamp, _)| &stamp.author)),
            notes: distinct(segments.iter().flat_map(|segment| &segment.records).filter_map(note_in)),
            withheld: withheld(catalog),
            issuer,
            fingerprint: issuers::existing_key()?.map(|key| key.fingerprint()),
            checkpoint: checkpoint(&snapshot.heads),
        })
    }

    pub fn plan_slice(&self, request: &SliceRequest, progress: &Progress) -> Result<SlicePlan> {
        self.check_writable()?;
        self.forget_if_stale()?;
        self.plan_of(request, &*self.snapshot(&Scope::Client(request.client.clone()), progress)?, progress)
    }

    /// Writes it, and records that it was issued. Only an earlier slice of that client's is ever replaced.
    pub fn issue_slice(&self, request: &SliceRequest, path: &Path, progress: &Progress) -> Result<String> {
        let plan = self.plan_slice(request, progress)?;
        let heads = self.snapshot(&Scope::Client(plan.client.clone()), progress)?.heads.clone();
        if request.checkpoint.iter().chain([&plan.checkpoint]).any(|seen| *seen != checkpoint(&heads)) {
            return Err(Error::new(
                ErrorCode::Conflict,
                "The client's record has changed since it was shown, so nothing was written.",
            )
            .hint("Look at it again, and then issue it."));
        }
        let target = Self::at(path)?;
        refuse_document_name(path)?;
        let is_slice = || {
            target
                .with_store(IfAbsent::Fail, async |store| {
                    Ok(store.seal().is_some_and(|seal| seal.manifest.client == plan.client))
                })
                .unwrap_or(false)
        };
        if target.team.is_some() || (path.metadata().is_ok_and(|about| about.len() > 0) && !is_slice()) {
            return Err(Error::usage(format!(
                "{} is there already and is no slice of this client's, so it was left as it is.",
                target.path.display()
            ))
            .hint("Name a new file."));
        }
        let key = issuers::key()?;
        let SlicePlan { client, issuer, checkpoint, .. } = plan;
        let manifest = Manifest { client: client.clone(), issuer: issuer.clone(), issued_at: now(), heads };
        let draft =
            self.with_store(IfAbsent::Fail, async |store| store.draft_slice(&manifest, &key, path, progress).await)?;
        // Recorded first: a slice that the record does not know of would be the worse mistake.
        let note = Batch::new(Action::Slice, format!("Issued a slice to {client}, at the checkpoint {checkpoint}."));
        let issued = Issued { client: client.clone(), checkpoint, issuer, fingerprint: key.fingerprint() };
        self.append(IfAbsent::Fail, progress, |_| Ok(((), Some((vec![issued.into()], note)))))?;
        draft.replace()?;
        Ok(format!(
            "Wrote the slice of {client} to {}. Tell them its fingerprint by another way: {}.",
            path.display(),
            key.fingerprint()
        ))
    }
}
