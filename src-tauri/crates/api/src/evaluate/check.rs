//! Applies a suite's checks to the runs that are recorded, and appends what is new.

use std::collections::{BTreeMap, BTreeSet};

use backsight_analysis::Analysis;
use backsight_record::words::{clipped, counted, ratio, to_u32};
use backsight_record::{
    Action, Audience, Batch, Catalog, CheckResult, Contract, Error, ErrorCode, Name, Progress, Record, Remedy, Result,
    Revisable, RevisionHistory, Run, RunRecords, Scope, Trace, Transcript, Verdict, of_run,
};
use backsight_runner::{Judging, Program, is_command};
use backsight_tables::keys_of;
use backsight_view::Filter;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::in_words;
use super::unshared::keep_house_text;
use crate::Backsight;
use crate::store::access::IfAbsent;

#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct GraderCommand {
    /// A check of the type `command`.
    pub check: String,
    /// The program and its arguments.
    pub command: Vec<String>,
    /// Ask it again about runs that this version has already judged.
    pub again: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, Type)]
pub struct CheckRequest {
    /// A contract's file, imported first. Without one, the store's contracts apply.
    pub suite: Option<String>,
    /// A profile's file, likewise.
    pub profile: Option<String>,
    pub filter: Filter,
    pub grader: Option<GraderCommand>,
}

#[derive(Debug, Clone, Default, Serialize, Type)]
pub struct CheckReport {
    /// Null where nothing was new.
    pub batch: Option<String>,
    pub runs: u32,
    /// Every verdict that was reached, new or not.
    pub verdicts: BTreeMap<CheckResult, u32>,
    pub added: u32,
    pub controls: u32,
    /// The ids of those that did not get their right verdict.
    pub controls_wrong: Vec<String>,
    /// Checks of the type `command` that were not run.
    pub not_run: Vec<String>,
    pub summary: Vec<String>,
}

/// A contract, and the runs that answer to it.
type Suite = (Contract, Vec<Run>);

struct Checking<'a> {
    store: &'a Backsight,
    catalog: &'a Catalog,
    stored: &'a RunRecords,
    again: bool,
    progress: &'a Progress,
    records: Vec<Record>,
    report: CheckReport,
    /// The last segment of traces that was read.
    segment: Option<((Audience, i64), Vec<Trace>)>,
}

impl Checking<'_> {
    fn transcript(&mut self, run: &Run) -> Result<Transcript> {
        let Some(place) = place_of(self.catalog, run) else { return Ok(Transcript::default()) };
        if self.segment.as_ref().is_none_or(|(held, _)| *held != place) {
            let traces = self.store.with_store(IfAbsent::Fail, async |store| store.traces(&place.0, place.1).await)?;
            self.segment = Some((place, traces));
        }
        let found =
            self.segment.iter().flat_map(|(_, traces)| traces).find(|trace| Some(&trace.id) == run.trace.as_ref());
        Ok(found.map(|trace| trace.transcript.clone()).unwrap_or_default())
    }

    /// A command is not asked twice, unless it gave no verdict.
    fn is_settled(&self, judging: &Judging, verdict: Option<CheckResult>) -> bool {
        is_command(judging.check) && !self.again && verdict.is_some_and(|verdict| verdict != CheckResult::Unproven)
    }

    fn run(&mut self, run: &Run, judgings: &[Judging]) -> Result<()> {
        let transcript = self.transcript(run)?;
        let recorded = of_run(&self.stored.verdicts, &run.key);
        for judging in judgings.iter().filter(|judging| judging.applies_to(run)) {
            let is_its = |verdict: &Verdict| {
                verdict.check == judging.check.id
                    && (verdict.giver.by, &verdict.giver.grader) == (judging.giver.by, &judging.giver.grader)
            };
            let revisions = recorded.iter().flat_map(|entry| entry.live()).filter(|revision| is_its(&revision.record));
            let standing = revisions
                .max_by_key(|revision| revision.stamp.time)
                .map(|revision| &revision.record)
                .filter(|verdict| verdict.giver == judging.giver);
            let verdict = match standing {
                Some(standing) if self.is_settled(judging, standing.verdict) => standing.clone(),
                _ => judging.verdict(run, &transcript, self.progress)?,
            };
            *self.report.verdicts.entry(verdict.verdict.unwrap_or(CheckResult::Unproven)).or_default() += 1;
            if standing != Some(&verdict) {
                self.report.added += 1;
                self.records.push(verdict.into());
            }
        }
        self.report.runs += u32::from(judgings.iter().any(|judging| judging.applies_to(run)));
        Ok(())
    }

    fn controls(&mut self, judging: &Judging) -> Result<()> {
        for control in judging.controls() {
            let untried = judging.untried(control);
            let standing = self
                .catalog
                .controlled
                .get(&untried.key())
                .and_then(RevisionHistory::current)
                .filter(|result| result.digest == untried.digest);
            let result = match standing.as_deref() {
                Some(standing) if self.is_settled(judging, standing.verdict) => standing.clone(),
                _ => judging.try_on(control, self.progress)?,
            };
            self.report.controls += 1;
            if result.verdict != Some(control.should) {
                self.report.controls_wrong.push(control.id.to_string());
            }
            if standing.as_deref() != Some(&result) {
                self.records.push(result.into());
            }
        }
        Ok(())
    }

    fn all(&mut self, suites: &[Suite], grader: Option<(&str, &Program)>) -> Result<()> {
        let total: usize = suites.iter().map(|(_, runs)| runs.len()).sum();
        let version = grader.map(|(_, program)| program.version()).unwrap_or_default();
        for (contract, runs) in suites {
            let mut judgings = Judging::built_in(contract);
            for check in contract.checks.iter().filter(|check| is_command(check)) {
                match grader.filter(|(id, _)| **id == *check.id) {
                    Some((_, program)) => judgings.push(Judging::by_command(contract, check, program, &version)),
                    None => self.report.not_run.push(check.id.to_string()),
                }
            }
            judgings.iter().try_for_each(|judging| self.controls(judging))?;
            for run in runs {
                self.progress.step("Checking runs", self.report.runs as usize, total)?;
                self.run(run, &judgings)?;
            }
        }
        Ok(())
    }
}

fn place_of(catalog: &Catalog, run: &Run) -> Option<(Audience, i64)> {
    let trace = run.trace.as_ref()?;
    let audience = catalog.trace_holder(&run.key.audience, trace);
    catalog.traces.get(&(audience.clone(), trace.clone())).map(|&sequence| (audience, sequence))
}

/// Each contract that has checks to apply, with its runs under the filter, the records of those, and how many runs have none.
fn suites(
    tables: &Analysis,
    filter: &Filter,
    dataset: Option<&Name>,
    progress: &Progress,
) -> Result<(Vec<Suite>, RunRecords, u32)> {
    let catalog = tables.catalog();
    let client = match filter.scope()? {
        Scope::Client(name) => Some(Audience::Client(name.into()).spelled_as_in(catalog.audiences.values().flatten())),
        Scope::Everything => None,
    };
    let mut ungoverned = 0;
    let named: Vec<_> = filter.conditions.iter().filter(|condition| condition.dimension == "dataset").collect();
    let is_asked_for = |own: &Name| {
        dataset.is_none_or(|dataset| dataset == own)
            && (named.is_empty() || named.iter().any(|condition| condition.value == **own))
    };
    let standing = catalog.contracts.iter().filter(|((_, dataset), entry)| entry.stands() && is_asked_for(dataset));
    let mut suites: BTreeMap<&(Audience, Name), Suite> =
        standing.filter_map(|(key, _)| Some((key, (catalog.whole_contract(&key.0, &key.1)?, Vec::new())))).collect();
    suites.retain(|_, (contract, _)| contract.checks.iter().any(|check| check.rule.is_some()));
    let in_scope = |audience: &Audience| match &client {
        Some(client) => audience == client || *audience == Audience::Shared,
        None => true,
    };
    suites.retain(|(audience, _), _| in_scope(audience));
    let keys: BTreeSet<_> = tables
        .trials(filter, "")?
        .into_iter()
        .filter_map(|row| tables.run_key(row))
        .filter(|key| in_scope(&key.audience) && is_asked_for(&key.dataset))
        .collect();
    let stored = tables.records.runs(&keys_of(keys.iter().map(|key| &key.case)), progress)?;
    for run in keys.into_iter().filter_map(|key| stored.runs.get(key)?.current()) {
        let owner = catalog.contract_for(&run.key.audience, &run.key.dataset).map(|entry| entry.first().key());
        match owner.and_then(|owner| suites.get_mut(&owner)) {
            Some((_, runs)) => runs.push(run.into_owned()),
            None => ungoverned += 1,
        }
    }
    suites.values_mut().for_each(|(_, runs)| runs.sort_by_cached_key(|run| place_of(catalog, run)));
    Ok((suites.into_values().collect(), stored, ungoverned))
}

/// A grader can be named only for a check of the type `command`.
fn check_is_command(id: &str, suites: &[Suite]) -> Result<()> {
    let checks = suites.iter().flat_map(|(contract, _)| &contract.checks);
    let commands: BTreeSet<&str> = checks.filter(|check| is_command(check)).map(|check| &*check.id).collect();
    if commands.contains(id) {
        return Ok(());
    }
    let hint = if commands.is_empty() {
        "There are none.".to_owned()
    } else {
        format!("They are {}.", Vec::from_iter(commands).join(", "))
    };
    Err(Error::usage(format!("There is no check \"{id}\" of the type command.")).hint(hint))
}

impl CheckReport {
    fn summarise(&mut self, ungoverned: u32) {
        self.not_run.sort();
        self.not_run.dedup();
        let results = if self.verdicts.is_empty() { String::new() } else { format!(": {}", in_words(&self.verdicts)) };
        let mut summary = vec![format!("Checked {}{results}.", counted(self.runs, "run"))];
        if self.added == 0 {
            summary.push("No verdict is new.".to_owned());
        } else {
            summary.push(format!("Added {}.", counted(self.added, "verdict")));
        }
        if self.controls > 0 {
            let right = ratio(self.controls - to_u32(self.controls_wrong.len()), self.controls);
            let mut sentence = format!("{right} controls got their right verdict.");
            if !self.controls_wrong.is_empty() {
                sentence += &format!(" Wrong: {}.", clipped(&self.controls_wrong.join(", "), 400));
            }
            summary.push(sentence);
        }
        if !self.not_run.is_empty() {
            summary.push(format!("Not run, as no program was named for them: {}.", self.not_run.join(", ")));
        }
        if ungoverned > 0 {
            summary.push(format!("Left alone, as no contract gives them checks: {}.", counted(ungoverned, "run")));
        }
        self.summary = summary;
    }
}

impl Backsight {
    pub fn check(&self, request: &CheckRequest, progress: &Progress) -> Result<CheckReport> {
        self.check_writable()?;
        let program = request.grader.as_ref().map(|grader| Program::new(&grader.command)).transpose()?;
        let paths: Vec<&String> = request.suite.iter().chain(&request.profile).collect();
        let dataset = if paths.is_empty() { None } else { Some(self.import_suite(&paths, progress)?.1) };
        // A profile's runs answer to the house's rules too, so even one client's are checked with the whole record.
        let snapshot = self.refresh(progress)?;
        let (suites, stored, ungoverned) = suites(&snapshot.tables, &request.filter, dataset.as_ref(), progress)?;
        if suites.is_empty() {
            return Err(Error::usage("No contract here has a check with a type, so there is nothing to apply.")
                .remedy(Remedy::SaveExamples));
        }
        let id = request.grader.as_ref().map(|grader| grader.check.as_str());
        if let Some(id) = id {
            check_is_command(id, &suites)?;
        }

        let again = request.grader.as_ref().is_some_and(|grader| grader.again);
        let mut checking = Checking {
            store: self,
            catalog: snapshot.catalog(),
            stored: &stored,
            again,
            progress,
            records: Vec::new(),
            report: CheckReport::default(),
            segment: None,
        };
        let ended = checking.all(&suites, id.zip(program.as_ref()));
        let Checking { records, mut report, .. } = checking;
        report.summarise(ungoverned);
        // What a grader has been paid for is kept, even if the rest was stopped.
        if !records.is_empty() {
            let records = keep_house_text(snapshot.catalog(), &stored, records);
            let note = Batch::new(Action::Check, report.summary.join(" "));
            let (_, stamp) = self.append(IfAbsent::Fail, &Progress::default(), |_| Ok(((), Some((records, note)))))?;
            report.batch = stamp.map(|stamp| stamp.batch.to_string());
        }
        match ended {
            Ok(()) => Ok(report),
            Err(error) if error.code == ErrorCode::Cancelled => {
                let kept = counted(report.added, "verdict");
                Err(Error::new(
                    ErrorCode::Cancelled,
                    format!("Stopped. {kept} kept, and checking again goes on from there."),
                ))
            }
            Err(error) => Err(error),
        }
    }
}
