//! Runs an agent over a suite's cases. The plan is stored first and each run as it ends, so any stop can be resumed.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use backsight_formats::Spool;
use backsight_record::words::{count, counted, ratio, to_u32};
use backsight_record::{
    Action, Batch, Case, CheckResult, Contract, Error, ErrorCode, EvidenceClass, Finite, Labels, Moment, Planned,
    Progress, Record, Remedy, Result, RevisionHistory, Run, RunKey,
};
use backsight_runner::{COMMAND, Finished, Program, Queue, Runner, is_command};
use backsight_tables::{Keys, Records, keys_of};
use serde::{Deserialize, Serialize};
use specta::Type;

use super::in_words;
use super::sole_runner::SoleRunner;
use super::unshared::keep_house_text;
use crate::environment::now;
use crate::given_text::given;
use crate::store::access::IfAbsent;
use crate::{Backsight, catch_panic};

const DEFAULT_TRIALS: u32 = 3;

const MOST_JOBS: u32 = 64;
const MOST_RUNS: usize = 100_000;

#[derive(Debug, Clone, Default, Serialize, Deserialize, Type)]
pub struct RunRequest {
    /// A contract's file.
    pub suite: String,
    /// A client profile's file.
    pub profile: Option<String>,
    /// The agent's program and its arguments.
    pub command: Vec<String>,
    /// The name of this version of the agent. The same name resumes.
    pub system: Option<String>,
    /// A name for this sitting, to run the same system again.
    pub round: Option<String>,
    /// By default, what the contract says, else 3.
    pub trials: Option<u32>,
    /// For each run, over all its turns. By default, 120.
    pub timeout_s: Option<Finite>,
    /// No run starts once this much is spent, counting what was spent before a resumption.
    pub cost_cap: Option<Finite>,
    /// How many run at once. By default, 1.
    pub jobs: Option<u32>,
    pub evidence: Option<EvidenceClass>,
    pub configuration: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Type)]
pub struct RunReport {
    pub dataset: String,
    pub system: String,
    pub planned: u32,
    /// Recorded before this began.
    pub already_there: u32,
    pub ran: u32,
    /// Of those, the ones that crashed or timed out.
    pub errors: u32,
    pub missing: u32,
    /// The built-in checks' verdicts on what ran.
    pub verdicts: BTreeMap<CheckResult, u32>,
    pub summary: Vec<String>,
}

impl RunRequest {
    fn check(&self) -> Result<()> {
        let fault = if self.trials.is_some_and(|trials| !(1..=1000).contains(&trials)) {
            "Trials must be from 1 to 1,000."
        } else if self.jobs.is_some_and(|jobs| !(1..=MOST_JOBS).contains(&jobs)) {
            "Jobs must be from 1 to 64."
        } else if self.timeout_s.is_some_and(|seconds| seconds.get() <= 0.0 || seconds.get() > 86_400.0) {
            "The timeout must be above 0 seconds, and at most a day."
        } else if self.cost_cap.is_some_and(|cap| cap.get() < 0.0) {
            "The cost cap cannot be negative."
        } else {
            return Ok(());
        };
        Err(Error::usage(fault))
    }

    /// The first trial of every case comes before the second of any, so that a run cut short has breadth.
    fn plan<'a>(&self, contract: &'a Contract, like: &RunKey) -> Result<Vec<(&'a Case, Planned)>> {
        let trials = |case: &Case| self.trials.unwrap_or(if case.states_trials { case.trials } else { DEFAULT_TRIALS });
        if contract.cases.is_empty()
            || contract.cases.iter().map(|case| trials(case) as usize).sum::<usize>() > MOST_RUNS
        {
            return Err(Error::usage("A suite must plan from 1 to 100,000 runs."));
        }
        let mut plan: Vec<(u32, &Case)> =
            contract.cases.iter().flat_map(|case| (1..=trials(case)).map(move |trial| (trial, case))).collect();
        plan.sort_by_key(|(trial, _)| *trial);
        let planned = |(trial, case): (u32, &'a Case)| {
            let labels = Labels {
                evidence: self.evidence.filter(|&class| class != EvidenceClass::Unstated),
                dims: case.context.clone(),
                ..Labels::default()
            };
            (
                case,
                Planned {
                    key: RunKey { case: case.id.clone(), trial: trial.to_string().into(), ..like.clone() },
                    at: Some(Moment::to_the_second(now())),
                    labels,
                },
            )
        };
        Ok(plan.into_iter().map(planned).collect())
    }
}

fn needs_another_name(message: String) -> Error {
    let hint = "Give this version of the agent a system name of its own, or name a new round.";
    Error::usage(message).hint(hint).remedy(Remedy::NameSystem).remedy(Remedy::NameRound)
}

/// `trials` is how many of each case were asked for, in place of the contract's.
fn summarise(report: &RunReport, runner: &Runner, trials: Option<u32>) -> Vec<String> {
    let ran = ratio(report.ran, report.planned);
    let mut summary = vec![format!("Ran {ran} planned runs of {} on {}.", report.system, report.dataset)];
    if report.already_there > 0 {
        summary.push(format!("Already there: {}.", counted(report.already_there, "run")));
    }
    if report.errors > 0 {
        summary.push(format!("Crashed or timed out: {}.", count(report.errors)));
    }
    if report.missing > 0 {
        summary.extend(runner.queue().halt.take());
        summary.push(format!("Missing: {}. Running under the same name resumes.", counted(report.missing, "run")));
    }
    if !report.verdicts.is_empty() {
        summary.push(format!("Verdicts: {}.", in_words(&report.verdicts)));
    }
    if let Some(trials) = trials {
        let owed: u32 = runner.contract.cases.iter().map(|case| case.trials.saturating_sub(trials)).sum();
        if owed > 0 {
            summary.push(format!("The contract asks for {} more, which show as missing.", counted(owed, "run")));
        }
    }
    let commands: Vec<&str> =
        runner.contract.checks.iter().filter(|check| is_command(check)).map(|check| &*check.id).collect();
    if !commands.is_empty() {
        summary.push(format!("Still to be graded by a command: {}.", commands.join(", ")));
    }
    if runner.is_mixed {
        summary.push("The agent changed since this system's earlier runs, and its figures say so.".to_owned());
    }
    summary
}

impl Backsight {
    /// Stores the planned runs that the record lacks. `cases` are the keys of their cases.
    fn store_plan(&self, plan: &[(&Case, Planned)], cases: &Keys, like: &RunKey, progress: &Progress) -> Result<()> {
        self.append(IfAbsent::Fail, progress, |stored| {
            let known = stored.runs(cases, progress)?;
            let new: Vec<Record> = plan
                .iter()
                .filter(|(_, one)| !known.planned.get(&one.key).is_some_and(RevisionHistory::stands))
                .map(|(_, one)| one.clone().into())
                .collect();
            let note = Batch::new(
                Action::Run,
                format!("Planned {} of {} on {}.", counted(to_u32(new.len()), "run"), like.system, like.dataset),
            );
            let new = keep_house_text(&stored.catalog, &known, new);
            Ok(((), (!new.is_empty()).then_some((new, note))))
        })?;
        Ok(())
    }

    fn store_runs(
        &self,
        earlier: &mut Arc<Records>,
        finished: &[Finished],
        spool: &Spool,
        report: &mut RunReport,
    ) -> Result<()> {
        let decide = |stored: &Arc<Records>| {
            let catalog = &stored.catalog;
            let known = stored.runs(&keys_of(finished.iter().map(|(run, ..)| &run.key.case)), &Progress::default())?;
            // An import may have brought the same run meanwhile.
            let new: Vec<&Finished> = finished.iter().filter(|(run, ..)| !known.runs.contains_key(&run.key)).collect();
            let mut records: Vec<Record> = Vec::new();
            for (run, verdicts, _) in &new {
                report.ran += 1;
                report.errors += u32::from(run.error.is_some());
                for result in verdicts.iter().filter_map(|verdict| verdict.verdict) {
                    *report.verdicts.entry(result).or_default() += 1;
                }
                records.extend(verdicts.iter().cloned().map(Record::from));
                records.push(run.clone().into());
            }
            let records = keep_house_text(catalog, &known, records);
            report.already_there += to_u32(finished.len() - new.len());
            if records.is_empty() {
                return Ok(((), None));
            }
            let what = if let [(only, ..)] = new.as_slice() {
                only.key.to_string()
            } else {
                counted(to_u32(new.len()), "trial")
            };
            let note = Batch::new(Action::Run, format!("Ran {} on {what}.", report.system));
            Ok(((), Some((records, note))))
        };
        self.append_with(earlier, spool, IfAbsent::Fail, &Progress::default(), decide).map(drop)
    }

    /// Stores runs as they end, until every worker has. It takes the receiver, so that however it ends, no worker is
    /// left waiting to hear that its run was stored.
    fn store_as_they_end(
        &self,
        finished: Receiver<Finished>,
        runner: &Runner,
        sole: &mut SoleRunner,
        report: &mut RunReport,
    ) -> Result<()> {
        let mut held = Ok(());
        let mut earlier = Arc::default();
        loop {
            let done = report.already_there + report.ran;
            runner.progress.step("Running cases", done as usize, report.planned as usize).ok();
            let Ok(first) = finished.recv() else { return held };
            let ready: Vec<Finished> = std::iter::once(first).chain(finished.try_iter()).collect();
            self.store_runs(&mut earlier, &ready, &runner.spool, report)?;
            // Runs in progress are paid for, so they are still stored when no more may start.
            held = held.and_then(|()| sole.check());
            if held.is_ok() {
                for (.., worker) in &ready {
                    worker.send(()).ok();
                }
            }
        }
    }

    fn drive(&self, runner: &Runner, jobs: u32, sole: &mut SoleRunner, report: &mut RunReport) -> Result<()> {
        std::thread::scope(|scope| {
            let (results, finished) = channel();
            let work = |results: Sender<Finished>| {
                move || catch_panic(|| runner.work(&results)).inspect_err(|_| runner.queue().halt = Some(String::new()))
            };
            let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work(results.clone()))).collect();
            drop(results);
            let stored = self.store_as_they_end(finished, runner, sole, report);
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().map_err(|_| Error::internal("a worker stopped"))?)
                .and(stored)
        })
    }

    pub fn run_suite(&self, request: &RunRequest, progress: &Progress) -> Result<RunReport> {
        self.check_writable()?;
        request.check()?;
        let program = Program::new(&request.command)?;
        program.find()?;
        let paths: Vec<&String> = std::iter::once(&request.suite).chain(&request.profile).collect();
        let (audience, dataset) = self.import_suite(&paths, progress)?;
        let system = given(&request.system).unwrap_or_else(|| "unnamed".into());
        let like = RunKey { audience, dataset, system, round: given(&request.round), ..RunKey::default() };
        // Before the record is read, so that what has run and what was spent cannot be out of date.
        let mut sole = SoleRunner::take(self, &like)?;
        let stored = self.records(progress)?;
        let catalog = &stored.catalog;
        let version = program.version();
        let contract = catalog
            .whole_contract(&like.audience, &like.dataset)
            .ok_or_else(|| Error::usage("The suite was invalidated, so it cannot be run."))?;
        let plan = request.plan(&contract, &like)?;

        let cases = keys_of(contract.cases.iter().map(|case| &case.id));
        let known = stored.runs(&cases, progress)?;

        let entries: Vec<&RevisionHistory<Run>> =
            plan.iter().filter_map(|(_, planned)| known.runs.get(&planned.key)).collect();
        if entries.iter().any(|entry| !entry.stands()) {
            return Err(needs_another_name(format!(
                "Some runs of {} were retracted, and a retracted run is never tried again under its name.",
                like.system
            )));
        }
        let done: Vec<_> = entries.iter().map(|entry| entry.last_known()).collect();
        let is_mixed = done.iter().any(|run| run.versions.get(COMMAND) != Some(&version));
        if is_mixed && done.len() == plan.len() {
            return Err(needs_another_name(format!(
                "{} has already run this suite, with another command or other source.",
                like.system
            )));
        }
        let mut report = RunReport {
            dataset: like.dataset.to_string(),
            system: like.system.to_string(),
            planned: to_u32(plan.len()),
            already_there: to_u32(done.len()),
            ..RunReport::default()
        };
        self.store_plan(&plan, &cases, &like, progress)?;

        let waiting: Vec<_> = plan.into_iter().filter(|(_, planned)| !known.runs.contains_key(&planned.key)).collect();
        let queue = Mutex::new(Queue {
            waiting: waiting.into_iter(),
            spent: done.iter().filter_map(|run| run.cost).map(Finite::get).sum(),
            halt: None,
        });
        let runner = Runner {
            timeout_s: request.timeout_s,
            cost_cap: request.cost_cap,
            configuration: given(&request.configuration),
            clock: now,
            contract: &contract,
            program,
            version,
            is_mixed,
            spool: Spool::default(),
            queue,
            progress,
        };
        self.drive(&runner, request.jobs.unwrap_or(1), &mut sole, &mut report)?;
        report.missing = report.planned - report.already_there - report.ran;
        if progress.is_cancelled() && report.missing > 0 {
            let recorded = ratio(report.planned - report.missing, report.planned);
            return Err(Error::new(
                ErrorCode::Cancelled,
                format!("Stopped with {recorded} runs recorded. The others show as missing."),
            )
            .hint("Run the same again to resume."));
        }
        report.summary = summarise(&report, &runner, request.trials);
        Ok(report)
    }
}
