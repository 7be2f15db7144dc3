//! What a run was asked, what it answered and what it cited, from its transcript.

use std::collections::{BTreeSet, HashSet};

use backsight_analysis::holds_words;
use backsight_record::{Catalog, Citation, Name, Progress, Result, StepKind, Transcript};
use backsight_tables::RowId;

use crate::Backsight;
use crate::store::access::IfAbsent;
use crate::store::snapshot::Snapshot;

/// A transcript can be large, so only this many are held at a time.
const AT_ONCE: usize = 2_000;

#[derive(Debug, Default)]
pub(crate) struct Exchange {
    pub request: Option<String>,
    pub answer: Option<String>,
    pub citations: Vec<String>,
}

fn cited(Citation { document, revision, quote, claim }: &Citation) -> String {
    let mut text = document.clone();
    text.extend(revision.iter().map(|revision| format!(" (revision {revision})")));
    text.extend(quote.iter().map(|quote| format!(": “{quote}”")));
    text.extend(claim.iter().map(|claim| format!(", for “{claim}”")));
    text
}

impl Exchange {
    fn of(transcript: &Transcript) -> Self {
        let parts = Vec::from_iter(transcript.answer.iter().chain(&transcript.output).map(String::as_str));
        Self {
            request: transcript
                .steps
                .iter()
                .find(|step| step.kind == StepKind::User)
                .and_then(|step| step.text.clone()),
            answer: if parts.is_empty() { None } else { Some(parts.join("\n")) },
            citations: transcript.citations.iter().map(cited).collect(),
        }
    }
}

impl Backsight {
    /// One for each of these runs. The request is the contract's, where that has one.
    pub(crate) fn exchanges(&self, snapshot: &Snapshot, runs: &[RowId], progress: &Progress) -> Result<Vec<Exchange>> {
        let key_of = |id: RowId| {
            let row = snapshot.tables.runs.row(id);
            let trace = row.trace.clone()?;
            Some((snapshot.catalog().trace_holder(&row.key.audience, &trace), trace))
        };
        // In the order of their segments, so that each of those is read about once.
        let mut order: Vec<usize> = (0..runs.len()).collect();
        order.sort_by_cached_key(|&place| {
            key_of(runs[place]).map(|key| (key.0.clone(), snapshot.catalog().traces.get(&key)))
        });
        let mut exchanges: Vec<Exchange> = runs.iter().map(|_| Exchange::default()).collect();
        for (done, places) in order.chunks(AT_ONCE).enumerate() {
            progress.report("Reading transcripts", done * AT_ONCE, runs.len())?;
            let transcripts =
                self.transcripts(snapshot, &places.iter().filter_map(|&place| key_of(runs[place])).collect())?;
            for &place in places {
                let own =
                    key_of(runs[place]).and_then(|key| transcripts.get(&key)).map(Exchange::of).unwrap_or_default();
                let asked = snapshot.tables.runs.row(runs[place]).case().and_then(|case| case.request.clone());
                exchanges[place] = Exchange { request: asked.or(own.request), ..own };
            }
        }
        Ok(exchanges)
    }

    /// For each word, the traces whose request, answer or citations hold it.
    pub(crate) fn traces_with(
        &self,
        words: &[&str],
        catalog: &Catalog,
        progress: &Progress,
    ) -> Result<Vec<HashSet<Name>>> {
        let mut found = vec![HashSet::new(); words.len()];
        let places: BTreeSet<_> =
            catalog.traces.iter().map(|((audience, _), &sequence)| (audience, sequence)).collect();
        if words.is_empty() || places.is_empty() {
            return Ok(found);
        }
        self.with_store(IfAbsent::Fail, async |store| {
            for (done, (audience, sequence)) in places.iter().enumerate() {
                progress.step("Searching", done, places.len())?;
                for trace in store.traces(audience, *sequence).await? {
                    let Exchange { request, answer, citations } = Exchange::of(&trace.transcript);
                    for (word, found) in words.iter().zip(&mut found) {
                        if holds_words(word, citations.iter().chain(&request).chain(&answer)) {
                            found.insert(trace.id.clone());
                        }
                    }
                }
            }
            Ok(found)
        })
    }
}
