//! What a person says about a batch: a note beside its figures, or that it must not count.

use backsight_record::words::clipped;
use backsight_record::{Action, Annotation, Audience, Batch, Error, Ledger, Name, Progress, Record, Result};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Backsight;
use crate::access::IfAbsent;
use crate::batches::{find, given, required_reason};
use crate::market::derives;

#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct AnnotateRequest {
    pub batch: String,
    pub text: String,
    /// It must not count.
    pub invalid: bool,
    /// Only this one of the batch's reported runs, by its id or the start of it.
    pub run: Option<String>,
}

impl Backsight {
    /// Says what was done. Retracting the batch that this makes takes it back.
    pub fn annotate(&self, request: &AnnotateRequest, progress: &Progress) -> Result<String> {
        let (text, mut has_derived) = (required_reason(&request.text)?, false);
        let decide = |ledger: &Ledger| {
            has_derived = derives(ledger);
            let target = find(ledger, &request.batch)?;
            if !target.annotatable {
                return Err(Error::usage(format!(
                    "Batch {} is retracted or invalid, or holds no rows of its own.",
                    target.id
                )));
            }
            let pick = |wanted: Name| {
                let starting: Vec<&String> = target.runs.iter().filter(|run| run.starts_with(&*wanted)).collect();
                match (starting.iter().find(|run| ***run == *wanted), starting.as_slice()) {
                    (Some(run), _) | (None, [run]) => Ok(run.as_str().into()),
                    _ if target.runs.is_empty() => {
                        Err(Error::usage(format!("Batch {} holds no reported runs.", target.id)))
                    }
                    _ => Err(Error::usage(format!("\"{wanted}\" does not name one run of batch {}.", target.id))
                        .hint(format!("Its runs are {}.", clipped(&target.runs.join(", "), 600)))),
                }
            };
            let run: Option<Name> = given(&request.run).map(pick).transpose()?;
            let what = run
                .as_ref()
                .map_or_else(|| format!("batch {}", target.id), |run| format!("run {run} of batch {}", target.id));
            let (action, summary) = match request.invalid {
                true => (
                    Action::Invalidate,
                    format!("Invalidated {what}. It stays in the record, and counts in no figure."),
                ),
                false => (Action::Annotate, format!("Annotated {what}. The note stands beside its figures.")),
            };
            // Said again, as after a lost connection, it is the same note.
            if target.notes.iter().any(|note| {
                note.text == text && note.invalid == request.invalid && note.run.as_deref() == run.as_deref()
            }) {
                return Ok((summary, None));
            }
            let annotation = |audience: &Audience| Annotation {
                audience: audience.clone(),
                batch: target.id.as_str().into(),
                text: text.clone(),
                invalid: request.invalid,
                run: run.clone(),
            };
            let records: Vec<Record> = ledger
                .audiences
                .get(target.id.as_str())
                .into_iter()
                .flatten()
                .map(annotation)
                .map(Into::into)
                .collect();
            Ok((summary.clone(), Some((records, Batch { reason: Some(text.clone()), ..Batch::new(action, summary) }))))
        };
        let summary = self.append(IfAbsent::Fail, progress, decide)?.0;
        if has_derived && request.invalid {
            self.rederive()?;
        }
        Ok(summary)
    }
}
