//! What a person says about a batch: a note beside its figures, or that it must not count.

use std::collections::BTreeSet;
use std::sync::Arc;

use backsight_record::words::clipped;
use backsight_record::{Action, Annotation, Audience, Batch, Catalog, Error, Name, Progress, Record, Result};
use backsight_tables::Records;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Backsight;
use crate::batches::list::{BatchInfo, find};
use crate::given_text::{given, required_reason};
use crate::store::access::IfAbsent;
use crate::telling::{text_for, where_it_goes};

#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct AnnotateRequest {
    pub batch: String,
    pub text: String,
    /// It must not count.
    pub invalid: bool,
    /// Only this one of the batch's reported runs, by its id or the start of it.
    pub run: Option<String>,
    /// Send the text to the clients that the batch gave records to. Otherwise they see only that there is a note.
    #[serde(default)]
    pub tell_clients: bool,
}

fn was_told(catalog: &Catalog, batch: &Name) -> bool {
    catalog.batches.iter().any(|(stamp, note)| stamp.batch == *batch && note.tell_clients)
}

/// One of a batch's reported runs, by its id or the start of it.
fn run_named(batch: &BatchInfo, wanted: &str) -> Result<Name> {
    if batch.runs.is_empty() {
        return Err(Error::usage(format!("Batch {} holds no reported runs.", batch.id)));
    }
    let starting: Vec<&str> = batch.runs.iter().map(String::as_str).filter(|run| run.starts_with(wanted)).collect();
    if starting.contains(&wanted) {
        return Ok(wanted.into());
    }
    match starting[..] {
        [only] => Ok(only.into()),
        _ => Err(Error::usage(format!("\"{wanted}\" does not name one run of batch {}.", batch.id))
            .hint(format!("Its runs are {}.", clipped(&batch.runs.join(", "), 600)))),
    }
}

impl Backsight {
    /// Says what was done. Retracting the batch that this makes takes it back.
    pub fn annotate(&self, request: &AnnotateRequest, progress: &Progress) -> Result<String> {
        let text = required_reason(&request.text)?;
        let mut has_derived = false;
        let decide = |stored: &Arc<Records>| {
            let catalog = &stored.catalog;
            has_derived = catalog.has_derived();
            let target = find(stored, &request.batch)?;
            if !target.annotatable {
                return Err(Error::usage(format!(
                    "Batch {} is retracted or invalid, or holds no rows of its own.",
                    target.id
                )));
            }
            let run: Option<Name> = given(&request.run).map(|wanted| run_named(&target, &wanted)).transpose()?;
            let what = match &run {
                Some(run) => format!("run {run} of batch {}", target.id),
                None => format!("batch {}", target.id),
            };
            let (action, mut summary) = if request.invalid {
                (Action::Invalidate, format!("Invalidated {what}. It stays in the record, and counts in no figure."))
            } else {
                (Action::Annotate, format!("Annotated {what}. The note stands beside its figures."))
            };
            let mut audiences: BTreeSet<Audience> =
                catalog.audiences.get(target.id.as_str()).cloned().unwrap_or_default();
            audiences.insert(Audience::House);
            // Said again, as after a lost connection, it is the same note, unless only now is it to be sent.
            let mut earlier = catalog.annotations.get(target.id.as_str()).into_iter().flatten();
            if earlier.any(|(stamp, note)| {
                let is_same = note.text == text && note.invalid == request.invalid && note.run == run;
                is_same && (!request.tell_clients || was_told(catalog, &stamp.batch))
            }) {
                return Ok((summary, None));
            }
            if let Some(sentence) = where_it_goes("Its text", &audiences, request.tell_clients) {
                summary = format!("{summary} {sentence}");
            }
            let annotation = |audience: &Audience| Annotation {
                audience: audience.clone(),
                batch: target.id.as_str().into(),
                text: text_for(audience, &text, request.tell_clients),
                invalid: request.invalid,
                run: run.clone(),
            };
            let records: Vec<Record> = audiences.iter().map(annotation).map(Record::from).collect();
            let note = Batch {
                reason: Some(text.clone()),
                tell_clients: request.tell_clients,
                ..Batch::new(action, summary.clone())
            };
            Ok((summary, Some((records, note))))
        };
        let summary = self.append(IfAbsent::Fail, progress, decide)?.0;
        if has_derived && request.invalid {
            self.rederive()?;
        }
        Ok(summary)
    }
}
