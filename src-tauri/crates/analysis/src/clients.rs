//! The clients, and one client's page: its profile's results beside the house's, and what was said to it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use backsight_record::words::{counted, listed, tally};
use backsight_record::{
    Audience, Authorship, CheckResult, EvidenceClass, Figure, Filter, Ledger, Measure, Moment, Name, Result, RunStatus,
    Timing, referred,
};
use serde::Serialize;
use specta::Type;

use crate::figures::Sample;
use crate::frame::RowId;
use crate::queue::said;
use crate::rows::RowTable;
use crate::runs::{leading, rates};
use crate::tables::{Facts, Grade, Graded, Tables};

const MOST_A_PAGE: u32 = 100;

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
pub struct Saying {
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
    pub timeline: Vec<Saying>,
    pub total: u32,
}

/// Whether every word of a search is in one of the texts, in any case.
pub fn holds_words<'a>(search: &str, texts: impl Iterator<Item = &'a String>) -> bool {
    let all = texts.map(|text| text.to_lowercase()).collect::<Vec<_>>().join(" ");
    search.to_lowercase().split_whitespace().all(|word| all.contains(word))
}

impl Tables {
    pub fn clients(&self, ledger: &Ledger) -> Vec<ClientLine> {
        let mut lines: BTreeMap<&Audience, ClientLine> = BTreeMap::new();
        let mut recorded: Vec<_> =
            ledger.contents.iter().map(|((_, audience), (stamp, _))| (stamp.time, audience)).collect();
        recorded.sort_unstable();
        for (time, audience) in recorded {
            let Some(client) = audience.client() else { continue };
            let line = lines.entry(audience).or_insert_with(|| {
                let issued = ledger.issued.iter().rev().filter(|(_, issued)| issued.client == client);
                let own = ledger.contracts.iter().filter(|((owner, _), _)| owner == audience);
                ClientLine {
                    client: client.to_owned(),
                    forecasts: 0,
                    runs: 0,
                    profiles: own
                        .filter_map(|(_, entry)| Some(entry.current()?.profile.as_ref()?.name.to_string()))
                        .collect(),
                    last_recorded: None,
                    withheld: tally(ledger.withheld.get(audience).map_or(0, |batches| batches.len())),
                    slices: issued
                        .map(|(stamp, issued)| IssuedLine {
                            authorship: ledger.authorship(stamp, None),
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

    fn forecast_saying(&self, ledger: &Ledger, id: RowId) -> Saying {
        let (row, key) = (self.forecasts.row(id), self.forecasts.key(id).unwrap_or_default());
        let forecast = ledger.forecasts.get(&key).map(|entry| entry.last_known());
        let grounds = forecast.iter().flat_map(|forecast| {
            let dated = forecast.evidence_at.map(|at| format!("Evidence up to {}", at.written_in(self.zone)));
            let said = [&forecast.note, &forecast.reason].map(|text| text.as_ref().map(ToString::to_string));
            said.into_iter()
                .chain([dated, forecast.evidence_count.map(|items| counted(items, "item") + " of evidence")])
                .flatten()
        });
        let passed = match row.grade(&Measure::Call) {
            Grade::Out(_) => None,
            grade => Some(grade == Grade::Hit),
        };
        let claim = referred(&ledger.questions, &key.question).and_then(|entry| entry.last_known().claim.clone());
        Saying {
            table: RowTable::Forecasts,
            row: id,
            at: key.made_at.map(|at| at.written_in(self.zone)).or(row.facts.day.map(|day| day.to_string())),
            dataset: row.dataset.to_string(),
            system: row.system.to_string(),
            asked: claim.as_ref().unwrap_or(&key.question.question).to_string(),
            said: Some(said(row)),
            grounds: grounds.collect(),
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

    /// Its answer and citations are in its trace, which is for the caller to add.
    fn run_saying(&self, ledger: &Ledger, id: RowId) -> Saying {
        let row = self.runs.row(id);
        let run = ledger.runs.get(&row.key).map(|entry| entry.last_known());
        let with = |result: CheckResult| row.checks.iter().filter(move |judged| judged.result == Some(result));
        let named = |result: CheckResult, word: &str| {
            listed(&with(result).map(|judged| judged.check.to_string()).collect::<Vec<_>>())
                .map(|checks| format!("{word}: {checks}."))
        };
        let passes = Some(tally(with(CheckResult::Pass).count()))
            .filter(|&passes| passes > 0)
            .map(|passes| format!("Passed {}.", counted(passes, "check")));
        let checks: Vec<String> =
            [named(CheckResult::Fail, "Failed"), named(CheckResult::Unproven, "Unproven"), passes]
                .into_iter()
                .flatten()
                .collect();
        Saying {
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
        ledger: &Ledger,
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
        let shows = |saying: Saying| {
            holds_words(search, saying.grounds.iter().chain([&saying.asked]).chain(&saying.said).chain(&saying.checks))
        };
        let [forecasts, runs] = [self.forecasts.frame.select(&all)?, self.runs.frame.select(&all)?];
        let in_cells = HashSet::<RowId>::from_iter(self.forecasts.frame.search(forecasts.clone(), search));
        let forecasts =
            forecasts.into_iter().filter(|id| in_cells.contains(id) || shows(self.forecast_saying(ledger, *id)));
        let forecasts = forecasts.map(|id| (when(&self.forecasts.row(id).facts), false, id));
        let is_found = |id: RowId| {
            let run = ledger.runs.get(&self.runs.row(id).key);
            run.is_some_and(|entry| entry.last_known().trace.as_ref().is_some_and(|trace| found.contains(trace)))
        };
        let in_cells = HashSet::<RowId>::from_iter(self.runs.frame.search(runs.clone(), search));
        let runs =
            runs.into_iter().filter(|id| in_cells.contains(id) || is_found(*id) || shows(self.run_saying(ledger, *id)));
        let runs = runs.map(|id| (when(&self.runs.row(id).facts), true, id));
        let mut order: Vec<_> = forecasts.chain(runs).collect();
        order.sort_unstable();
        let page = order.iter().skip(offset as usize).take(limit.min(MOST_A_PAGE) as usize);
        let [forecasts, runs] =
            [self.forecasts.rows.len(), self.runs.rows.iter().filter(|row| row.status != RunStatus::Missing).count()]
                .map(tally);
        let held = [(forecasts, "forecast"), (runs, "run")].into_iter().filter(|(rows, _)| *rows > 0);
        let headline = match listed(&held.map(|(rows, noun)| counted(rows, noun)).collect::<Vec<_>>()) {
            None => format!("There is no forecast or run for {client}."),
            Some(held) => format!("The record of {client} holds {held}, shared ones included."),
        };
        Ok(ClientPage {
            client: client.to_owned(),
            headline,
            results,
            timeline: page
                .map(
                    |&(_, is_run, id)| {
                        if is_run { self.run_saying(ledger, id) } else { self.forecast_saying(ledger, id) }
                    },
                )
                .collect(),
            total: tally(order.len()),
        })
    }
}
