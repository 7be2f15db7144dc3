//! The clients, and the store as one of them sees it.

use std::collections::HashMap;
use std::sync::Arc;

use backsight_analysis::{ClientLine, ClientPage, RowTable, Said, TimelineEntry};
use backsight_record::words::{counted, to_u32};
use backsight_record::{Action, Audience, Batch, Contents, Error, Name, Progress, Remedy, Result, Scope, Stamp};
use backsight_store::Head;
use backsight_tables::Records;
use backsight_view::{Filter, Statement};

use crate::Backsight;
use crate::store::snapshot::Snapshot;

const MOST_A_PAGE: u32 = 100;
const STATEMENTS_AT_ONCE: usize = 20_000;

/// The store's own spelling of a client's name, from the heads of that client's scope. The error is the same for a
/// client that is hidden as for one that does not exist.
pub(crate) fn client_of(heads: &[Head], asked: &str) -> Result<String> {
    let name = heads.iter().find_map(|head| head.audience.strip_prefix("client:"));
    name.map(str::to_owned)
        .ok_or_else(|| Error::usage(format!("There is no client \"{asked}\".")).remedy(Remedy::SeeClients))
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

impl Backsight {
    pub fn clients(&self, progress: &Progress) -> Result<Vec<ClientLine>> {
        let snapshot = self.snapshot(&Scope::Everything, progress)?;
        Ok(snapshot.tables.clients(snapshot.catalog()))
    }

    /// Under a filter whose dates are those on which things were said. Oldest first.
    fn said(&self, snapshot: &Snapshot, filter: &Filter, search: &str, progress: &Progress) -> Result<Vec<Said>> {
        let words: Vec<&str> = search.split_whitespace().collect();
        let mut said = snapshot.tables.said_under(filter)?;
        for (word, traces) in words.iter().zip(self.traces_with(&words, snapshot.catalog(), progress)?) {
            said = snapshot.tables.said_with(said, word, &traces, progress)?;
        }
        Ok(said)
    }

    fn in_full(&self, snapshot: &Snapshot, said: &[Said], progress: &Progress) -> Result<Vec<Statement>> {
        let mut statements = snapshot.tables.statements(said, true, progress)?;
        let (ids, runs): (Vec<u32>, Vec<&mut Statement>) = said
            .iter()
            .zip(&mut statements)
            .filter(|(said, _)| said.table == RowTable::Runs)
            .map(|(said, statement)| (said.row, statement))
            .unzip();
        for (statement, exchange) in runs.into_iter().zip(self.exchanges(snapshot, &ids, progress)?) {
            statement.grounds.extend(exchange.citations.iter().map(|citation| format!("Cites {citation}")));
            let said = Vec::from_iter(exchange.answer.into_iter().chain(statement.said.take()));
            statement.said = if said.is_empty() { None } else { Some(said.join("\n")) };
            if let Some(request) = exchange.request {
                statement.asked = request;
            }
        }
        Ok(statements)
    }

    /// The client that a filter names, or whose scope is all that this reader has.
    pub(crate) fn client_in(&self, snapshot: &Snapshot, filter: &Filter) -> Result<String> {
        let clients = snapshot.heads.iter().filter(|head| head.audience.starts_with("client:")).count();
        let has_house = snapshot.heads.iter().any(|head| head.audience == Audience::House.to_string());
        match filter.scope()? {
            Scope::Client(asked) => client_of(&snapshot.heads, &asked),
            Scope::Everything if clients == 1 && !has_house => client_of(&snapshot.heads, ""),
            Scope::Everything => {
                Err(Error::usage("This is of one client, so the filter must name it.").remedy(Remedy::SeeClients))
            }
        }
    }

    /// Every one that a client's timeline lists, oldest first.
    pub(crate) fn statements(
        &self,
        snapshot: &Snapshot,
        filter: &Filter,
        search: &str,
        progress: &Progress,
    ) -> Result<Vec<Statement>> {
        self.client_in(snapshot, filter)?;
        let mut statements = Vec::new();
        for some in self.said(snapshot, filter, search, progress)?.chunks(STATEMENTS_AT_ONCE) {
            statements.extend(self.in_full(snapshot, some, progress)?);
        }
        Ok(statements)
    }

    /// The filter names the client. Its other parts narrow only the timeline.
    pub fn client_page(
        &self,
        filter: &Filter,
        search: &str,
        offset: u32,
        limit: u32,
        progress: &Progress,
    ) -> Result<ClientPage> {
        let snapshot = self.snapshot(&filter.scope()?, progress)?;
        let client = self.client_in(&snapshot, filter)?;
        let said = self.said(&snapshot, filter, search, progress)?;
        let page =
            Vec::from_iter(said.iter().rev().copied().skip(offset as usize).take(limit.min(MOST_A_PAGE) as usize));
        let lines = page.iter().zip(self.in_full(&snapshot, &page, progress)?);
        let is_dated = filter.from.is_some() || filter.to.is_some();
        let at_any_date = Filter { from: None, to: None, ..filter.clone() };
        let undated = if is_dated {
            snapshot.tables.said_under(&at_any_date)?.partition_point(|said| said.at.is_none())
        } else {
            0
        };
        Ok(ClientPage {
            headline: snapshot.tables.holdings_in_words(&client),
            client,
            results: snapshot.tables.profile_results(&Filter::default())?,
            timeline: lines
                .map(|(&said, statement)| TimelineEntry::of(said, statement, snapshot.tables.zone))
                .collect(),
            total: to_u32(said.len()),
            undated: to_u32(undated),
        })
    }

    /// The same store as one client sees it: every read is of its records and the shared ones, and nothing is written.
    pub fn as_client(&self, client: &str, progress: &Progress) -> Result<Self> {
        let snapshot = self.snapshot(&Scope::Client(client.to_owned()), progress)?;
        Ok(Self { client: Some(client_of(&snapshot.heads, client)?), ..self.today() })
    }
}
