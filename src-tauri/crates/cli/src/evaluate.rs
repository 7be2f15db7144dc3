//! The commands that produce verdicts: their flags, and what they do.

use backsight_api::{
    Backsight, CheckRequest, CheckResult, EvidenceClass, Finite, GraderCommand, Progress, Result, ReviewRequest,
    RunRequest,
};
use clap::Args;

use crate::filter_flags::FilterFlags;
use crate::terminal::{Output, interruptible};
use crate::text::with_batch;

#[derive(Args)]
pub struct Check {
    /// A contract's file, imported first [default: the store's contracts]
    suite: Option<String>,
    /// A client profile's file, imported first
    #[arg(long, value_name = "FILE")]
    profile: Option<String>,
    #[command(flatten)]
    filter: FilterFlags,
    /// The check, of the type command, that COMMAND gives the verdicts of
    #[arg(long, value_name = "CHECK", requires = "command")]
    grader: Option<String>,
    /// Ask it again about runs that it has already judged
    #[arg(long, requires = "grader")]
    again: bool,
    /// The grader's program and its arguments
    #[arg(last = true, value_name = "COMMAND", requires = "grader")]
    command: Vec<String>,
}

#[derive(Args)]
pub struct Run {
    /// A contract's file
    suite: String,
    /// A client profile's file: its cases are run too, and its forbidden tools are withheld
    #[arg(long, value_name = "FILE")]
    profile: Option<String>,
    /// The name of this version of the agent. The same name resumes [default: unnamed]
    #[arg(long, value_name = "NAME")]
    system: Option<String>,
    /// A name for this sitting, to run the same system again
    #[arg(long, value_name = "NAME")]
    round: Option<String>,
    /// Of each case [default: the contract's, else 3]
    #[arg(long, value_name = "N")]
    trials: Option<u32>,
    /// For each run, over all its turns [default: 120]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<Finite>,
    /// Start no run once this much is spent
    #[arg(long, visible_alias = "max-cost", value_name = "COST")]
    cost_cap: Option<Finite>,
    /// How many run at once [default: 1]
    #[arg(long, short, value_name = "N")]
    jobs: Option<u32>,
    /// Such as fixture or live
    #[arg(long, value_name = "CLASS")]
    evidence: Option<EvidenceClass>,
    /// The version of the configuration that it runs under
    #[arg(long, value_name = "VERSION")]
    configuration: Option<String>,
    /// The agent's program and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<String>,
}

#[derive(Args)]
pub struct Review {
    /// As `show reviews` prints it
    id: String,
    /// pass, fail, not_applicable, unproven or unresolved
    verdict: CheckResult,
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
}

impl Check {
    pub fn run(&self, store: &Backsight, progress: &Progress) -> Result<Output> {
        let grader =
            self.grader.clone().map(|check| GraderCommand { check, command: self.command.clone(), again: self.again });
        let request = CheckRequest {
            suite: self.suite.clone(),
            profile: self.profile.clone(),
            filter: self.filter.filter(),
            grader,
        };
        let report = interruptible(progress, None, || store.check(&request, progress))?;
        Output::new(&report, with_batch(&report.summary, report.batch.as_deref()))
    }
}

impl Run {
    pub fn run(&self, store: &Backsight, progress: &Progress) -> Result<Output> {
        let request = RunRequest {
            suite: self.suite.clone(),
            profile: self.profile.clone(),
            command: self.command.clone(),
            system: self.system.clone(),
            round: self.round.clone(),
            trials: self.trials,
            timeout_s: self.timeout,
            cost_cap: self.cost_cap,
            jobs: self.jobs,
            evidence: self.evidence,
            configuration: self.configuration.clone(),
        };
        let report = interruptible(progress, None, || store.run_suite(&request, progress))?;
        Output::new(&report, report.summary.clone())
    }
}

impl Review {
    pub fn run(&self, store: &Backsight, progress: &Progress) -> Result<String> {
        store.review(
            &ReviewRequest { id: self.id.clone(), verdict: self.verdict, reason: self.reason.clone() },
            progress,
        )
    }
}
