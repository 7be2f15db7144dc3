//! The clients, and one client's page: its profile's results beside the house's, and what was said to it.

mod holdings;
mod statements;

use std::collections::BTreeMap;

use backsight_record::words::{clipped, counted, listed, to_u32};
use backsight_record::{Audience, Authorship, Catalog, CheckResult, EvidenceClass, Moment, Result, Timing, Zone};
use backsight_view::{Figure, Filter, Statement};
use serde::Serialize;
use specta::Type;

pub use self::holdings::Holdings;
pub use self::statements::Said;
use crate::Analysis;
use crate::figures::Sample;
use crate::query::RowTable;
use crate::runs::{leading, rates};

const LONGEST_SHOWN: usize = 600;

#[derive(Debug, Clone, Serialize, Type)]
pub struct IssuedLine {
    pub authorship: Authorship,
    pub checkpoint: String,
    pub fingerprint: String,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct ClientLine {
    pub client: String,
    /// Its own and the shared ones, less those retracted.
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
    /// Those that a filter on dates left out for having none.
    pub undated: u32,
}

/// Whether every word of a search is in one of the texts, in any case.
pub fn holds_words<'a>(search: &str, texts: impl Iterator<Item = &'a String>) -> bool {
    let all = texts.map(|text| text.to_lowercase()).collect::<Vec<_>>().join(" ");
    search.to_lowercase().split_whitespace().all(|word| all.contains(word))
}

impl TimelineEntry {
    /// A long text is cut short, since the line opens its row.
    pub fn of(Said { table, row, .. }: Said, statement: Statement, zone: Zone) -> Self {
        let with = |result: CheckResult| {
            let verdicts = statement.verdicts.iter().filter(|verdict| verdict.result == Some(result));
            Vec::from_iter(verdicts.map(|verdict| verdict.check.clone()))
        };
        let mut checks: Vec<String> = Vec::new();
        checks.extend(listed(&with(CheckResult::Fail)).map(|names| format!("Failed: {names}.")));
        checks.extend(listed(&with(CheckResult::Unproven)).map(|names| format!("Unproven: {names}.")));
        match with(CheckResult::Pass).len() {
            0 => {}
            passes => checks.push(format!("Passed {}.", counted(to_u32(passes), "check"))),
        }
        Self {
            table,
            row,
            at: statement.at.map(|at| at.written_in(zone)),
            dataset: statement.dataset,
            system: statement.system,
            asked: clipped(&statement.asked, LONGEST_SHOWN),
            said: statement.said.map(|said| clipped(&said, LONGEST_SHOWN)),
            grounds: statement.grounds.iter().map(|ground| clipped(ground, LONGEST_SHOWN / 2)).collect(),
            evidence_class: statement.evidence_class,
            timing: statement.timing,
            verdict: statement.verdict,
            passed: statement.passed,
            checks: if checks.is_empty() { None } else { Some(checks.join(" ")) },
        }
    }
}

impl ClientLine {
    /// What the catalog alone says of a client.
    fn uncounted(catalog: &Catalog, audience: &Audience, client: &str) -> Self {
        let contracts = catalog.contracts.iter().filter(|((owner, _), _)| owner == audience);
        let profiles = contracts.filter_map(|(_, entry)| Some(entry.current()?.profile.as_ref()?.name.to_string()));
        let issued = catalog.issued.iter().rev().filter(|(_, issued)| issued.client == client);
        let slices = issued.map(|(stamp, issued)| IssuedLine {
            authorship: catalog.authorship(stamp, None),
            checkpoint: issued.checkpoint.clone(),
            fingerprint: issued.fingerprint.clone(),
        });
        Self {
            client: client.to_owned(),
            forecasts: 0,
            runs: 0,
            profiles: profiles.collect(),
            last_recorded: None,
            withheld: to_u32(catalog.withheld.get(audience).map_or(0, |batches| batches.len())),
            slices: slices.collect(),
        }
    }
}

impl Analysis {
    pub fn clients(&self, catalog: &Catalog) -> Vec<ClientLine> {
        let mut lines: BTreeMap<&Audience, ClientLine> = BTreeMap::new();
        let mut recorded: Vec<_> =
            catalog.contents.iter().map(|((_, audience), (stamp, _))| (stamp.time, audience)).collect();
        recorded.sort_unstable();
        for (time, audience) in recorded {
            let Some(client) = audience.client() else { continue };
            let line = lines.entry(audience).or_insert_with(|| ClientLine::uncounted(catalog, audience, client));
            line.last_recorded = Some(Moment::to_the_second(time).written_in(self.zone));
        }
        let held = self.holdings_by_audience();
        for (audience, line) in &mut lines {
            for held in [*audience, &Audience::Shared].into_iter().filter_map(|audience| held.get(audience)) {
                line.forecasts += held.forecasts;
                line.runs += held.runs;
            }
        }
        lines.into_values().collect()
    }

    /// Of tables that were made in the client's own scope.
    pub fn profile_results(&self, filter: &Filter) -> Result<Vec<ProfileResult>> {
        let mut results = Vec::new();
        for system in Sample::systems(&self.runs, filter)? {
            let runs = leading(system)?;
            let profile = runs
                .rows()
                .find_map(|row| row.contract.as_ref()?.profile.as_ref())
                .map(|profile| profile.name.to_string());
            let (house, own) = if profile.is_some() {
                let [house, own] = rates::criteria(&runs);
                (house, Some(own))
            } else {
                (rates::runs(&runs), None)
            };
            results.push(ProfileResult {
                dataset: runs.id.dataset.clone(),
                system: runs.id.system.clone(),
                profile,
                house,
                own,
            });
        }
        Ok(results)
    }
}
