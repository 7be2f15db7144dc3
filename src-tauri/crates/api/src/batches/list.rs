//! The record's own log: listing and retracting batches.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use backsight_record::{
    Action, Audience, Batch, Catalog, Error, Moment, Name, Progress, Record, Remedy, Result, Retraction, Scope, Stamp,
};
use backsight_tables::Records;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Backsight;
use crate::batches::undoing::{can_undo, is_under_study};
use crate::given_text::required_reason;
use crate::sharing::clients::as_a_client_sees;
use crate::store::access::IfAbsent;
use crate::telling::{readers_in_words, text_for, where_it_goes};

/// A batch can be named by the start of its id, from this many characters.
const SHORTEST_ID: usize = 6;

#[derive(Debug, Clone, Serialize, Type)]
pub struct BatchInfo {
    pub id: String,
    pub at: String,
    pub author: String,
    pub action: Action,
    pub files: Vec<String>,
    pub summary: String,
    pub reason: Option<String>,
    /// The reason, if it was retracted.
    pub retracted: Option<String>,
    pub retractable: bool,
    /// What people have said about it, oldest first.
    pub notes: Vec<BatchNote>,
    /// The reason, if the whole of it was invalidated.
    pub invalid: Option<String>,
    pub annotatable: bool,
    /// It gave records to a client, and can still be retracted as filed under the wrong one.
    pub withholdable: bool,
    pub withheld: bool,
    /// The ids of the reported runs in it.
    pub runs: Vec<String>,
    /// Those that it gave records to, other than the house: `shared` or `client:NAME`.
    pub audiences: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct BatchNote {
    pub at: String,
    pub author: String,
    pub text: String,
    pub invalid: bool,
    pub run: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct RetractRequest {
    pub batch: String,
    pub reason: String,
    /// Send the reason to the clients that the batch gave records to. Otherwise they see only that it was retracted.
    #[serde(default)]
    pub tell_clients: bool,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct Retracted {
    pub batch: String,
    pub summary: String,
}

/// Taking one text of an amended study away would hide the result under it.
fn fixes_a_protocol(catalog: &Catalog, stamp: &Stamp) -> bool {
    catalog
        .studies
        .values()
        .any(|entry| entry.live().count() > 1 && entry.live().any(|revision| revision.stamp.batch == stamp.batch))
}

/// For each batch, the ids of the reported runs in it.
type ReportedRuns = HashMap<Name, BTreeSet<Name>>;

fn reported_runs(records: &Records, progress: &Progress) -> Result<ReportedRuns> {
    let mut runs = ReportedRuns::new();
    for (key, entry) in records.reported(progress)? {
        for revision in entry.revisions() {
            runs.entry(revision.stamp.batch.clone()).or_default().insert(key.run.clone());
        }
    }
    Ok(runs)
}

fn info(catalog: &Catalog, runs: &ReportedRuns, (stamp, batch): &(Arc<Stamp>, Batch)) -> BatchInfo {
    let retracted = catalog.withdrawals.get(&stamp.batch).map(|withdrawal| withdrawal.reason.clone());
    let mut said: Vec<_> = catalog.annotations.get(&stamp.batch).into_iter().flatten().collect();
    // Each audience holds a copy.
    said.sort_by_key(|(stamp, _)| (stamp.time, &stamp.batch));
    said.dedup_by_key(|(stamp, _)| &stamp.batch);
    let notes: Vec<BatchNote> = said
        .into_iter()
        .map(|(stamp, note)| BatchNote {
            at: Moment::to_the_second(stamp.time).written_in(catalog.zone()),
            author: stamp.author.to_string(),
            text: note.text.clone(),
            invalid: note.invalid,
            run: note.run.as_ref().map(Name::to_string),
        })
        .collect();
    let invalid = notes.iter().find(|note| note.invalid && note.run.is_none()).map(|note| note.text.clone());
    let has_rows = matches!(
        batch.action,
        Action::Import | Action::Demo | Action::Resolve | Action::Check | Action::Run | Action::Review
    );
    let withheld = catalog.withheld.values().any(|batches| batches.contains(&stamp.batch));
    let audiences: Vec<&Audience> =
        catalog.audiences.get(&stamp.batch).into_iter().flatten().filter(|own| **own != Audience::House).collect();
    let is_of_clients = audiences.iter().any(|audience| audience.client().is_some());
    BatchInfo {
        id: stamp.batch.to_string(),
        at: Moment::to_the_second(stamp.time).written_in(catalog.zone()),
        author: stamp.author.to_string(),
        action: batch.action,
        files: batch.files.iter().map(|file| file.name.clone()).collect(),
        summary: batch.summary.clone(),
        reason: batch.reason.clone(),
        retractable: retracted.is_none()
            && (has_rows
                || matches!(batch.action, Action::Regime | Action::Annotate | Action::Invalidate)
                || matches!(batch.action, Action::Declare | Action::Accept | Action::Order)
                || (batch.action == Action::Register && !fixes_a_protocol(catalog, stamp))),
        withheld,
        withholdable: has_rows && is_of_clients && !withheld,
        annotatable: has_rows && retracted.is_none() && invalid.is_none(),
        runs: runs.get(&stamp.batch).into_iter().flatten().map(ToString::to_string).collect(),
        audiences: audiences.iter().map(ToString::to_string).collect(),
        notes,
        invalid,
        retracted,
    }
}

/// By its id, or the start of it.
pub(crate) fn find(records: &Records, batch: &str) -> Result<BatchInfo> {
    let catalog = &records.catalog;
    let wanted = batch.trim().to_lowercase();
    let found: Vec<_> = catalog
        .batches
        .iter()
        .filter(|(stamp, _)| wanted.len() >= SHORTEST_ID && stamp.batch.starts_with(&wanted))
        .collect();
    match found.as_slice() {
        [only] => Ok(info(catalog, &reported_runs(records, &Progress::default())?, only)),
        [] => Err(Error::usage(format!("There is no batch \"{batch}\".")).remedy(Remedy::SeeBatches)),
        _ => Err(Error::usage(format!("Several batches start with \"{batch}\"."))),
    }
}

fn cannot_retract(batch: &BatchInfo) -> Error {
    if batch.retracted.is_some() {
        return Error::usage(format!("Batch {} is already retracted.", batch.id))
            .hint("To bring retracted rows back, import them again.");
    }
    let why = match batch.action {
        Action::Decide => "is a decision, which stands for good. A later one can say otherwise",
        Action::Register => "holds a study that was amended, whose every protocol stays",
        Action::Slice => "records a slice, which cannot be called back",
        _ => "is derived, or a setting, and cannot be retracted",
    };
    Error::usage(format!("Batch {} {why}.", batch.id))
}

impl Backsight {
    /// Newest first.
    pub fn batches(&self, progress: &Progress) -> Result<Vec<BatchInfo>> {
        let snapshot = self.snapshot(&Scope::Everything, progress)?;
        let catalog = snapshot.catalog();
        let runs = reported_runs(&snapshot.tables.records, progress)?;
        if catalog.batches.is_empty() {
            let unwritable = |batch| BatchInfo {
                retractable: false,
                annotatable: false,
                withholdable: false,
                ..info(catalog, &runs, batch)
            };
            return Ok(as_a_client_sees(&snapshot.tables.records, progress)?.iter().rev().map(unwritable).collect());
        }
        Ok(catalog.batches.iter().rev().map(|batch| info(catalog, &runs, batch)).collect())
    }

    /// Withdraws what a batch said. It stays in the record, and in the figures' counts unless it brought its own outcomes.
    pub fn retract(&self, request: &RetractRequest, progress: &Progress) -> Result<Retracted> {
        let reason = required_reason(&request.reason)?;
        let mut has_derived = false;
        let decide = |stored: &Arc<Records>| {
            let catalog = &stored.catalog;
            has_derived = catalog.has_derived();
            let target = find(stored, &request.batch)?;
            let is_under_study = is_under_study(stored, &target.id, progress)?;
            if !target.retractable {
                return Err(cannot_retract(&target));
            }
            let retraction = |audience: &Audience| Retraction {
                audience: audience.clone(),
                batch: target.id.as_str().into(),
                reason: text_for(audience, &reason, request.tell_clients),
                // What a client was told stays in its record.
                undoes: audience.client().is_none()
                    && !is_under_study
                    && can_undo(catalog, &target.id, target.action, audience),
            };
            let audiences = catalog.audiences.get(target.id.as_str()).cloned().unwrap_or_default();
            let retractions: Vec<Retraction> = audiences.iter().map(retraction).collect();
            let is_undone = retractions.iter().any(|retraction| retraction.undoes);
            let records: Vec<Record> = retractions.into_iter().map(Record::from).collect();
            let mut summary = match target.action {
                Action::Annotate
                | Action::Invalidate
                | Action::Register
                | Action::Declare
                | Action::Accept
                | Action::Order => {
                    format!("Retracted batch {}. What it said no longer stands.", target.id)
                }
                _ if is_undone => format!(
                    "Retracted batch {}. The rows that came with their outcomes are gone from every figure, and the record keeps a line for it.",
                    target.id
                ),
                _ => format!("Retracted batch {}. Its rows stay in the record, counted as retracted.", target.id),
            };
            if let Some(sentence) = where_it_goes("The reason", &audiences, request.tell_clients) {
                summary = format!("{summary} {sentence}");
            }
            if target.withholdable
                && let Some(readers) = readers_in_words(&audiences)
            {
                summary += &format!(" The rows still reach {readers}. If they were misfiled, withhold the batch too.");
            }
            let note = Batch {
                reason: Some(reason.clone()),
                tell_clients: request.tell_clients,
                ..Batch::new(Action::Retract, summary.clone())
            };
            Ok((Retracted { batch: target.id, summary }, Some((records, note))))
        };
        let retracted = self.append(IfAbsent::Fail, progress, decide)?.0;
        if has_derived {
            self.rederive()?;
        }
        Ok(retracted)
    }
}
