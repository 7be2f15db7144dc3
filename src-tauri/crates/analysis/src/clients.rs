//! The clients, and one client's page: its profile's results beside the house's, and what was said to it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use backsight_record::words::{counted, listed, to_u32};
use backsight_record::{
    Audience, Authorship, Catalog, CheckResult, EvidenceClass, Moment, Name, Progress, Result, RunRecords, RunStatus,
    Timing,
};
use backsight_tables::{Facts, Frame, Grade, Graded, RowId, RunRow, Value, keys_of};
use backsight_view::{Figure, Filter, Measure};
use serde::Serialize;
use specta::Type;

use crate::Analysis;
use crate::figures::Sample;
use crate::query::RowTable;
use crate::queue::said;
use crate::rows::shown;
use crate::runs::{leading, rates};

const MOST_A_PAGE: u32 = 100;
const SAYINGS_AT_ONCE: usize = 20_000;

#[derive(Debug, Clone, Serialize, Type)]
pub struct IssuedLine {
    pub authorship: Authorship,
    pub checkpoint: String,
    pub fingerprint: String,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct ClientLine {
    pub client: String,
    /// Its own, less those retracted.
    pub forecasts: u32,
    pub runs: u32,
    pub profiles: Vec<String>,
    pub last_recorded: Option<String>,
    /// Batches that were filed under it by mistake.
    pub withheld: u32,
    /// Newest first. Only the house has these.
    pub slices: Vec<IssuedLine>,
}

/// One system's runs for a client.
#[derive(Debug, Clone, Serialize, Type)]
pub struct ProfileResult {
    pub dataset: String,
    pub system: String,
    /// Null where the dataset has no profile for this client.
    pub profile: Option<String>,
    /// The runs that met the house's criteria.
    pub house: Figure,
    /// Those that met the profile's own rules.
    pub own: Option<Figure>,
}

/// One forecast or run, on a client's timeline.
#[derive(Debug, Clone, Serialize, Type)]
pub struct TimelineEntry {
    /// With `row`, it opens the history or the run, under a filter that names the client.
    pub table: RowTable,
    pub row: u32,
    pub at: Option<String>,
    pub dataset: String,
    pub system: String,
    /// The question, or the case's request.
    pub asked: String,
    pub said: Option<String>,
    /// What it rested on: citations and tools, or a note and the time of its evidence.
    pub grounds: Vec<String>,
    pub evidence_class: EvidenceClass,
    /// Of a forecast.
    pub timing: Option<Timing>,
    /// "right", "wrong" or why it is not scored; for a run, its status.
    pub verdict: String,
    /// Null where there is no verdict either way.
    pub passed: Option<bool>,
    /// The checks, in a sentence.
    pub checks: Option<String>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct ClientPage {
    pub client: String,
    pub headline: String,
    pub results: Vec<ProfileResult>,
    /// One page, newest first.
    pub timeline: Vec<TimelineEntry>,
    pub total: u32,
}

/// Whether every word of a search is in one of the texts, in any case.
pub fn holds_words<'a>(search: &str, texts: impl Iterator<Item = &'a String>) -> bool {
    let all = texts.map(|text| text.to_lowercase()).collect::<Vec<_>>().join(" ");
    search.to_lowercase().split_whitespace().all(|word| all.contains(word))
}

impl Analysis {
    pub fn clients(&self, catalog: &Catalog) -> Vec<ClientLine> {
        let mut lines: BTreeMap<&Audience, ClientLine> = BTreeMap::new();
        let mut recorded: Vec<_> =
            catalog.contents.iter().map(|((_, audience), (stamp, _))| (stamp.time, audience)).collect();
        recorded.sort_unstable();
        for (time, audience) in recorded {
            let Some(client) = audience.client() else { continue };
            let line = lines.entry(audience).or_insert_with(|| {
                let issued = catalog.issued.iter().rev().filter(|(_, issued)| issued.client == client);
                let own = catalog.contracts.iter().filter(|((owner, _), _)| owner == audience);
                ClientLine {
                    client: client.to_owned(),
                    forecasts: 0,
                    runs: 0,
                    profiles: own
                        .filter_map(|(_, entry)| Some(entry.current()?.profile.as_ref()?.name.to_string()))
                        .collect(),
                    last_recorded: None,
                    withheld: to_u32(catalog.withheld.get(audience).map_or(0, |batches| batches.len())),
                    slices: issued
                        .map(|(stamp, issued)| IssuedLine {
                            authorship: catalog.authorship(stamp, None),
                            checkpoint: issued.checkpoint.clone(),
                            fingerprint: issued.fingerprint.clone(),
                        })
                        .collect(),
                }
            });
            line.last_recorded = Some(Moment::to_the_second(time).written_in(self.zone));
        }
        for row in self.forecasts.rows.iter().filter(|row| !row.facts.retracted) {
            lines.get_mut(&row.audience).into_iter().for_each(|line| line.forecasts += 1);
        }
        for row in self.runs.rows.iter().filter(|row| !row.facts.retracted && row.status != RunStatus::Missing) {
            lines.get_mut(&row.key.audience).into_iter().for_each(|line| line.runs += 1);
        }
        lines.into_values().collect()
    }

    fn forecast_sayings(&self, ids: &[RowId]) -> Result<Vec<TimelineEntry>> {
        let columns = ["made_at", "claim", "note", "reason", "evidence_at", "evidence_count"].map(str::to_owned);
        let cells = self.forecasts.frame.cells(ids, &columns)?;
        Ok(ids
            .iter()
            .zip(cells)
            .filter_map(|(&id, cells)| Some(self.forecast_saying(id, cells.try_into().ok()?)))
            .collect())
    }

    fn forecast_saying(
        &self,
        id: RowId,
        [made_at, claim, note, reason, evidence_at, evidence_count]: [Value; 6],
    ) -> TimelineEntry {
        let row = self.forecasts.row(id);
        let text = |cell: Value| shown(cell, self.zone);
        let mut grounds: Vec<String> = [note, reason].into_iter().filter_map(text).collect();
        if let Some(time) = text(evidence_at) {
            grounds.push(format!("Evidence up to {time}"));
        }
        if let Value::Number(items) = evidence_count {
            grounds.push(counted(items as u32, "item") + " of evidence");
        }
        let passed = match row.grade(&Measure::Call) {
            Grade::Out(_) => None,
            grade => Some(grade == Grade::Hit),
        };
        TimelineEntry {
            table: RowTable::Forecasts,
            row: id,
            at: text(made_at).or(row.facts.day.map(|day| day.to_string())),
            dataset: row.dataset.to_string(),
            system: row.system.to_string(),
            asked: text(claim).unwrap_or_else(|| self.forecasts.question(id).to_owned()),
            said: Some(said(row)),
            grounds,
            evidence_class: row.facts.evidence,
            timing: Some(row.facts.timing),
            verdict: passed
                .map_or_else(
                    || row.exclusion().map_or("scored", |reason| reason.name()),
                    |right| if right { "right" } else { "wrong" },
                )
                .to_owned(),
            passed,
            checks: None,
        }
    }

    fn run_sayings(&self, ids: &[RowId]) -> Result<Vec<TimelineEntry>> {
        let records =
            self.records.runs(&keys_of(ids.iter().map(|&id| &self.runs.row(id).key.case)), &Progress::default())?;
        Ok(ids.iter().map(|&id| self.run_saying(&records, id)).collect())
    }

    /// The rows whose cells hold every word of a search, or whose sayings do.
    fn searched(
        frame: &Frame,
        search: &str,
        sayings: impl Fn(&[RowId]) -> Result<Vec<TimelineEntry>>,
    ) -> Result<Vec<RowId>> {
        let mut others = frame.select(&Filter::default())?;
        let mut found = frame.search(others.clone(), search)?;
        others.retain(|id| found.binary_search(id).is_err());
        for ids in others.chunks(SAYINGS_AT_ONCE) {
            for saying in sayings(ids)? {
                let texts = saying.grounds.iter().chain([&saying.asked]).chain(&saying.said).chain(&saying.checks);
                if holds_words(search, texts) {
                    found.push(saying.row);
                }
            }
        }
        Ok(found)
    }

    /// Its answer and citations are in its trace, which is for the caller to add.
    fn run_saying(&self, records: &RunRecords, id: RowId) -> TimelineEntry {
        let row = self.runs.row(id);
        let run = records.runs.get(&row.key).map(|entry| entry.last_known());
        let with = |result: CheckResult| row.checks.iter().filter(move |judged| judged.result == Some(result));
        let named = |result: CheckResult, word: &str| {
            listed(&with(result).map(|judged| judged.check.to_string()).collect::<Vec<_>>())
                .map(|checks| format!("{word}: {checks}."))
        };
        let passes = Some(to_u32(with(CheckResult::Pass).count()))
            .filter(|&passes| passes > 0)
            .map(|passes| format!("Passed {}.", counted(passes, "check")));
        let checks: Vec<String> =
            [named(CheckResult::Fail, "Failed"), named(CheckResult::Unproven, "Unproven"), passes]
                .into_iter()
                .flatten()
                .collect();
        TimelineEntry {
            table: RowTable::Trials,
            row: id,
            at: run.as_ref().and_then(|run| run.at).map(|at| at.written_in(self.zone)),
            dataset: row.key.dataset.to_string(),
            system: row.key.system.to_string(),
            asked: row.case().and_then(|case| case.request.clone()).unwrap_or_else(|| row.key.case.to_string()),
            said: run.as_ref().and_then(|run| Some(format!("Abstained: {}", run.abstention.as_ref()?))),
            grounds: run
                .iter()
                .filter_map(|run| run.plan.as_ref().filter(|plan| !plan.0.is_empty()))
                .map(|plan| format!("Called {plan}"))
                .collect(),
            evidence_class: row.facts.evidence,
            timing: None,
            verdict: row.status.to_string(),
            passed: (row.status == RunStatus::Pass || row.status.has_failed()).then_some(row.status == RunStatus::Pass),
            checks: (!checks.is_empty()).then(|| checks.join(" ")),
        }
    }

    /// Of tables that were made in the client's own scope. `found` are the traces whose answers the search finds.
    pub fn client_page(
        &self,
        client: &str,
        search: &str,
        found: &HashSet<Name>,
        offset: u32,
        limit: u32,
    ) -> Result<ClientPage> {
        let (all, mut results) = (Filter::default(), Vec::new());
        for system in Sample::systems(&self.runs, &all)? {
            let runs = leading(system)?;
            let profile = runs
                .rows()
                .find_map(|row| row.contract.as_ref()?.profile.as_ref())
                .map(|profile| profile.name.to_string());
            let (house, own) = match rates::criteria(&runs) {
                [house, own] if profile.is_some() => (house, Some(own)),
                _ => (rates::runs(&runs), None),
            };
            results.push(ProfileResult {
                dataset: runs.id.dataset.clone(),
                system: runs.id.system.clone(),
                profile,
                house,
                own,
            });
        }
        let when = |facts: &Facts| {
            Reverse((
                facts.clock.made.map(|made| made.with_timezone(&self.zone).date_naive()).or(self.dated(facts)),
                facts.clock.made.or(facts.clock.knowable),
                facts.id,
            ))
        };
        let forecasts = Self::searched(&self.forecasts.frame, search, |ids| self.forecast_sayings(ids))?;
        let mut runs: HashSet<RowId> =
            Self::searched(&self.runs.frame, search, |ids| self.run_sayings(ids))?.into_iter().collect();
        let answers = |row: &&RunRow| row.trace.as_ref().is_some_and(|trace| found.contains(trace));
        runs.extend(self.runs.rows.iter().filter(answers).map(|row| row.facts.id));
        let mut order: Vec<_> =
            forecasts.into_iter().map(|id| (when(&self.forecasts.row(id).facts), false, id)).collect();
        order.extend(runs.into_iter().map(|id| (when(&self.runs.row(id).facts), true, id)));
        order.sort_unstable();
        let page = order.iter().skip(offset as usize).take(limit.min(MOST_A_PAGE) as usize);
        let ids_of = |wants_runs: bool| {
            Vec::from_iter(page.clone().filter(|(_, is_run, _)| *is_run == wants_runs).map(|&(.., id)| id))
        };
        let mut sayings =
            [self.forecast_sayings(&ids_of(false))?.into_iter(), self.run_sayings(&ids_of(true))?.into_iter()];
        let [forecasts, runs] =
            [self.forecasts.rows.len(), self.runs.rows.iter().filter(|row| row.status != RunStatus::Missing).count()]
                .map(to_u32);
        let held = [(forecasts, "forecast"), (runs, "run")].into_iter().filter(|(rows, _)| *rows > 0);
        let headline = match listed(&held.map(|(rows, noun)| counted(rows, noun)).collect::<Vec<_>>()) {
            None => format!("There is no forecast or run for {client}."),
            Some(held) => format!("The record of {client} holds {held}, shared ones included."),
        };
        Ok(ClientPage {
            client: client.to_owned(),
            headline,
            results,
            timeline: page.filter_map(|&(_, is_run, _)| sayings[usize::from(is_run)].next()).collect(),
            total: to_u32(order.len()),
        })
    }
}
