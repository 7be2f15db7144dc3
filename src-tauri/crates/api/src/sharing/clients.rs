//! The clients, and the store as one of them sees it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use backsight_analysis::{ClientLine, ClientPage, RowTable, holds_words};
use backsight_record::words::{clipped, counted, to_u32};
use backsight_record::{
    Action, Batch, Catalog, Citation, Contents, Error, Name, Progress, Remedy, Result, Scope, Stamp, Transcript,
};
use backsight_store::Head;
use backsight_tables::Records;

use crate::Backsight;
use crate::store::access::IfAbsent;

const LONGEST_ANSWER: usize = 600;

pub(crate) fn no_client(client: &str) -> Error {
    Error::usage(format!("There is no client \"{client}\".")).remedy(Remedy::SeeClients)
}

/// The store's own spelling of a client's name, from the heads of that client's scope.
pub(crate) fn client_of(heads: &[Head], asked: &str) -> Result<String> {
    let name = heads.iter().find_map(|head| head.audience.strip_prefix("client:"));
    name.map(str::to_owned).ok_or_else(|| no_client(asked))
}

/// "240 forecasts", for each kind that a person would count.
pub(crate) fn in_words(contents: &Contents) -> Vec<String> {
    let noun = |kind: &'static str| match kind {
        "withholding" => None,
        "level" => Some("conviction level"),
        "regimes" => Some("regime label"),
        "expectation" => Some("expected skill"),
        "planned" => Some("planned run"),
        "controlled" => Some("control result"),
        "reported" => Some("reported figure"),
        "skipped" => Some("skipped row"),
        "maturity" => Some("maturity ruling"),
        kind => Some(kind),
    };
    let one = |(kind, records): (&&'static str, &usize)| match *kind {
        // One index covers many runs, so its count would mean nothing to a reader.
        "trace_index" => Some("the runs' transcripts".to_owned()),
        kind => Some(counted(to_u32(*records), noun(kind)?)),
    };
    contents.iter().filter_map(one).collect()
}

/// Oldest first. The house's notes are not a client's to read, so each batch is told by what it holds.
pub(crate) fn as_a_client_sees(records: &Records, progress: &Progress) -> Result<Vec<(Arc<Stamp>, Batch)>> {
    let catalog = &records.catalog;
    let mut batches: HashMap<&Name, (&Arc<Stamp>, Contents)> = HashMap::new();
    for (key, contents) in records.contents(progress)? {
        let Some((stamp, _)) = catalog.contents.get(&key) else { continue };
        let (_, all) = batches.entry(&stamp.batch).or_insert_with(|| (stamp, Contents::new()));
        contents.iter().for_each(|(kind, records)| *all.entry(kind).or_default() += records);
    }
    let retractions: HashMap<_, _> =
        catalog.withdrawals.iter().map(|(batch, by)| (&by.stamp.batch, (batch, by))).collect();
    let told = |(stamp, contents): (&Arc<Stamp>, Contents)| {
        let only = |kinds: &[&str]| contents.keys().all(|kind| kinds.contains(kind));
        let retracted = retractions.get(&stamp.batch).copied();
        let (action, summary) = match retracted {
            Some((batch, _)) if catalog.withheld.values().any(|withheld| withheld.contains(batch)) => (
                Action::Retract,
                format!("Withheld batch {batch}, as filed under the wrong client. Only its hashes are here."),
            ),
            Some((batch, _)) => (Action::Retract, format!("Retracted batch {batch}.")),
            None => {
                let kinds = [
                    (Action::Annotate, &["annotation"][..]),
                    (Action::Zone, &["setting"]),
                    (Action::Levels, &["level", "correction"]),
                    (Action::Settle, &["settlement", "regimes", "correction"]),
                    (Action::Register, &["maturity"]),
                    (Action::Declare, &["declaration"]),
                ];
                (
                    kinds.into_iter().find(|(_, kinds)| only(kinds)).map_or(Action::Import, |(action, _)| action),
                    format!("Added {}.", in_words(&contents).join(", ")),
                )
            }
        };
        let reason = retracted.map(|(_, by)| &by.reason).or(catalog.correction_reasons.get(&stamp.batch)).cloned();
        (stamp.clone(), Batch { reason, ..Batch::new(action, summary) })
    };
    let mut told: Vec<_> = batches.into_values().map(told).collect();
    told.sort_by(|(a, _), (b, _)| (a.time, &a.batch).cmp(&(b.time, &b.batch)));
    Ok(told)
}

fn citations(transcript: &Transcript) -> Vec<String> {
    let cited = |citation: &Citation| {
        let quote = citation.quote.as_ref().map(|quote| format!(": “{}”", clipped(quote, 200)));
        format!("Cites {}{}", citation.document, quote.unwrap_or_default())
    };
    transcript.citations.iter().map(cited).collect()
}

impl Backsight {
    pub fn clients(&self, progress: &Progress) -> Result<Vec<ClientLine>> {
        let snapshot = self.snapshot(&Scope::Everything, progress)?;
        Ok(snapshot.tables.clients(snapshot.catalog()))
    }

    /// The traces whose answer and citations hold every word.
    fn answers_with(&self, search: &str, catalog: &Catalog, progress: &Progress) -> Result<HashSet<Name>> {
        let places: BTreeSet<_> =
            catalog.traces.iter().map(|((audience, _), &sequence)| (audience, sequence)).collect();
        self.with_store(IfAbsent::Fail, async |store| {
            let mut found = HashSet::new();
            for (done, (audience, sequence)) in places.iter().enumerate() {
                progress.step("Searching", done, places.len())?;
                for trace in store.traces(audience, *sequence).await? {
                    let said = trace.transcript.answer.as_ref().or(trace.transcript.output.as_ref());
                    if holds_words(search, citations(&trace.transcript).iter().chain(said)) {
                        found.insert(trace.id);
                    }
                }
            }
            Ok(found)
        })
    }

    /// Its figures and rows open under a filter that names the client.
    pub fn client_page(
        &self,
        client: &str,
        search: &str,
        offset: u32,
        limit: u32,
        progress: &Progress,
    ) -> Result<ClientPage> {
        let snapshot = self.snapshot(&Scope::Client(client.to_owned()), progress)?;
        let client = client_of(&snapshot.heads, client)?;
        let found = if search.trim().is_empty() {
            HashSet::new()
        } else {
            self.answers_with(search, snapshot.catalog(), progress)?
        };
        let mut page = snapshot.tables.client_page(&client, search, &found, offset, limit)?;
        let mut traced = Vec::new();
        for saying in page.timeline.iter_mut().filter(|saying| saying.table == RowTable::Trials) {
            let row = snapshot.tables.runs.row(saying.row);
            if let Some(trace) = &row.trace {
                traced.push((saying, (row.key.audience.clone(), trace.clone())));
            }
        }
        let transcripts = self.transcripts(&snapshot, &traced.iter().map(|(_, key)| key.clone()).collect())?;
        for (saying, key) in traced {
            let Some(transcript) = transcripts.get(&key) else { continue };
            saying.grounds.extend(citations(transcript));
            let said = transcript.answer.as_ref().or(transcript.output.as_ref());
            saying.said = said.map(|said| clipped(said, LONGEST_ANSWER)).or(saying.said.take());
        }
        Ok(page)
    }

    /// The same store as one client sees it: every read is of its records and the shared ones, and nothing is written.
    pub fn as_client(&self, client: &str, progress: &Progress) -> Result<Self> {
        let snapshot = self.snapshot(&Scope::Client(client.to_owned()), progress)?;
        Ok(Self { client: Some(client_of(&snapshot.heads, client)?), ..self.today() })
    }
}
