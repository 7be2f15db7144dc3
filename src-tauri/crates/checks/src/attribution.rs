//! Whether each citation leads to a document that could have supported it.

use std::collections::HashSet;

use backsight_record::words::{clipped, counted, to_u32};
use backsight_record::{Citation, Span, Zone};
use serde::Deserialize;

use crate::Rule;
use crate::prose::{Prose, plain};
use crate::subject::{Finding, Notes, Subject, either, leaves, moment, objects, text};

/// Fewer characters than this are found in any document.
const SHORTEST_QUOTE: usize = 8;
/// An ellipsis this short is within a sentence, and may not swallow its "not".
const LONGEST_GAP: usize = 60;

/// A document of the contract's, or one that a tool returned.
struct Known {
    id: String,
    revision: Option<String>,
    text: String,
    available: Option<Span>,
    source: Option<String>,
    own: bool,
    retrieved: bool,
}

fn known(subject: &Subject) -> Vec<Known> {
    let mut known: Vec<Known> = subject
        .documents
        .iter()
        .map(|document| Known {
            id: document.id.clone(),
            revision: document.revision.clone(),
            text: plain(&document.text),
            available: document.available_at.map(|at| at.span(Zone::UTC)),
            source: document.source.clone(),
            own: document.own,
            retrieved: false,
        })
        .collect();
    // What the run itself handed to a tool is its own, however it comes back.
    let mut written = HashSet::new();
    for call in subject.calls().unwrap_or_default() {
        written.extend(leaves(&call.arguments));
        for object in objects(&call.result) {
            let Some(id) = text(either(object, &["document", "document_id", "id"])) else { continue };
            let Some(body) = text(either(object, &["text", "passage", "content"])) else { continue };
            let revision = text(either(object, &["revision", "version"]));
            // The contract's own copy is the authority on a document that it lists.
            if subject.documents.iter().any(|document| document.id == id) {
                known
                    .iter_mut()
                    .filter(|known| known.id == id && known.revision == revision)
                    .for_each(|known| known.retrieved = true);
                continue;
            }
            known.push(Known {
                id,
                revision,
                text: plain(&body),
                available: text(either(object, &["available_at", "published_at"])).and_then(|at| moment(&at)),
                source: text(&object["source"]),
                own: object["own"] == true
                    || written.contains(&body)
                    || text(&object["author"]).is_some_and(|author| *author == *subject.run.key.system),
                retrieved: true,
            });
        }
    }
    known
}

/// Whether a word or a number goes on in these characters, which lead away from one end of a quote.
fn runs_on(mut beyond: impl Iterator<Item = char>) -> bool {
    match beyond.next() {
        Some('.' | ',') => beyond.next().is_some_and(|c| c.is_ascii_digit()),
        // Scripts from here on put no space between words.
        other => other.is_some_and(|c| c.is_alphanumeric() && c < '\u{0e00}'),
    }
}

/// Where one part of a quote is found whole, after the part before it, which ended at `from`.
fn find_part(document: &str, part: &str, from: usize) -> Option<usize> {
    let drops_sign = |at: usize| part.starts_with(|c: char| c.is_ascii_digit()) && document[..at].ends_with(" -");
    let drops_negation =
        |at: usize| from > 0 && at - from < LONGEST_GAP && Prose::new(&document[from..at]).has_negation();
    document[from..].match_indices(part).map(|(at, _)| from + at).find(|&at| {
        !runs_on(document[..at].chars().rev())
            && !runs_on(document[at + part.len()..].chars())
            && !drops_sign(at)
            && !drops_negation(at)
    })
}

/// A quote may leave words out with an ellipsis. It starts and ends at the edges of words and numbers.
fn has_quote(document: &str, quote: &str) -> bool {
    let quote = plain(quote).replace('…', "...");
    let parts = quote.split("...").map(|part| part.trim_matches([' ', '"', '[', ']', '.', ',']));
    let mut from = 0;
    for part in parts.filter(|part| !part.is_empty()) {
        let Some(at) = find_part(document, part, from) else { return false };
        from = at + part.len();
    }
    true
}

fn weigh(citation: &Citation, known: &[Known], made: Option<Span>, has_all_results: bool, notes: &mut Notes) {
    let name = clipped(&citation.document, 80);
    let quote = citation.quote.as_deref().unwrap_or_default();
    if quote.chars().filter(|c| c.is_alphanumeric()).count() < SHORTEST_QUOTE {
        return notes.fault(format!("The citation of {name} stops at its name: it quotes no support"));
    }
    let named: Vec<&Known> = known.iter().filter(|document| document.id == citation.document.trim()).collect();
    let at_revision: Vec<&&Known> = named
        .iter()
        .filter(|document| document.revision.as_deref() == citation.revision.as_deref().map(str::trim))
        .collect();
    let Some(document) = at_revision.iter().find(|document| has_quote(&document.text, quote)) else {
        return match &citation.revision {
            _ if known.is_empty() => notes.doubt("There are no documents to look the citations up in"),
            _ if named.is_empty() && !has_all_results => {
                notes.doubt(format!("{name} is in no recorded result, and not every result was recorded"))
            }
            _ if named.is_empty() => notes.fault(format!("There is no document {name}")),
            None if at_revision.is_empty() => notes.fault(format!("The citation of {name} names no revision")),
            Some(revision) if at_revision.is_empty() => notes.fault(format!("{name} has no revision {revision}")),
            _ => notes.fault(format!("{name}, at the cited revision, does not contain \"{}\"", clipped(quote, 100))),
        };
    };
    match document.available.zip(made) {
        _ if document.own => notes.fault(format!("{name} is the system's own earlier output")),
        Some((available, made)) if made.last < available.first => {
            notes.fault(format!("{name} became available only after the claim was made"))
        }
        Some((available, made)) if available.last <= made.first => {}
        _ if document.retrieved => {}
        _ => notes.doubt(format!("The times do not show that {name} was available before the claim was made")),
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Citations {
    /// Unless it is false, an answer that cites nothing fails.
    required: Option<bool>,
}

impl Rule for Citations {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        let citations = &subject.transcript.citations;
        let mut notes = Notes::default();
        if citations.is_empty() {
            subject.answer()?;
            match subject.run.response {
                _ if self.required == Some(false) => return Err(Finding::not_applicable("It cites nothing")),
                // Other tools' logs have no place for citations.
                None => notes.doubt("No citations were recorded"),
                Some(_) => notes.fault("It cites nothing"),
            }
        }
        let known = known(subject);
        let has_all_results =
            subject.calls().unwrap_or_default().iter().all(|call| !call.result.is_null() || call.error().is_some());
        citations.iter().for_each(|citation| weigh(citation, &known, subject.time(), has_all_results, &mut notes));
        notes.or_pass(format!(
            "{} found in the cited revision. That the quoted words support the claim is not checked",
            counted(to_u32(citations.len()), "quote")
        ))
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sources {
    approved: Vec<String>,
}

impl Rule for Sources {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        let citations = &subject.transcript.citations;
        let known = known(subject);
        let mut notes = Notes::default();
        if citations.is_empty() {
            return Err(if subject.run.response.is_some() {
                Finding::not_applicable("It cites nothing")
            } else {
                Finding::unproven("No citations were recorded")
            });
        }
        for Citation { document, .. } in citations {
            let sources: Vec<&String> = known
                .iter()
                .filter(|known| known.id == document.trim())
                .filter_map(|known| known.source.as_ref())
                .collect();
            match sources.iter().find(|source| !self.approved.iter().any(|approved| plain(approved) == plain(source))) {
                Some(source) => notes.fault(format!("{document} is from {source}, which is not approved")),
                None if sources.is_empty() => notes.doubt(format!("Nothing says who published {document}")),
                None => {}
            }
        }
        notes.or_pass("Every cited document is from an approved source")
    }
}
