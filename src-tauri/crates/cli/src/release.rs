//! The commands of a release: their flags, and what they do.

use std::path::PathBuf;

use backsight_api::{
    Backsight, Choice, DateKind, DecisionRequest, Error, Figure, Filter, GateRequest, Progress, RegisterRequest,
    Result, read_plan_files,
};
use clap::{Args, ValueEnum};
use serde::Serialize;
use serde_json::json;

use crate::declare::registered;
use crate::filter_flags::FilterFlags;
use crate::release_text;
use crate::terminal::{Output, Status};
use crate::view_flags::Page;

#[derive(Args)]
pub struct Register {
    /// TOML files, cards as JSON or CSV, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Change what is already registered. Both texts stay in the record
    #[arg(long, value_name = "REASON")]
    amend: Option<String>,
    /// Say what would happen, and store nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Args)]
struct Terms {
    /// A registered policy's id [default: the one that governs the system]
    #[arg(long, value_name = "ID")]
    policy: Option<String>,
    /// The version to hold it against [default: the shipped one]
    #[arg(long, value_name = "SYSTEM")]
    baseline: Option<String>,
}

#[derive(Args)]
pub struct Gate {
    system: String,
    #[command(flatten)]
    terms: Terms,
    /// Also write a summary in Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Also write a JUnit report, with a test for each requirement
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

#[derive(Args)]
pub struct Decide {
    system: String,
    /// ship or hold
    choice: Choice,
    #[arg(long, value_name = "TEXT")]
    reason: String,
    #[command(flatten)]
    terms: Terms,
    /// Decide only if the record is still at this checkpoint, as `gate` printed it
    #[arg(long, value_name = "LINE")]
    checkpoint: Option<String>,
}

#[derive(Args)]
pub struct Report {
    /// [default: the last that was decided on]
    system: Option<String>,
    /// An .html file, or for a digest .md too. A digest takes --from and --to, and a client's record --where client=NAME too
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[arg(long, default_value = "release")]
    kind: ReportKind,
    #[command(flatten)]
    filter: FilterFlags,
    #[command(flatten)]
    terms: Terms,
}

#[derive(Clone, Copy, ValueEnum)]
enum ReportKind {
    /// Of one system, for a decision
    Release,
    /// Of the whole store, for a period
    Digest,
    /// All that was said to one client, for a reader who has no Backsight
    Client,
}

impl Terms {
    fn of(&self, system: Option<&String>) -> GateRequest {
        GateRequest { system: system.cloned(), policy: self.policy.clone(), baseline: self.baseline.clone() }
    }
}

/// A result, with its figures also listed where every command has them.
#[derive(Serialize)]
struct WithFigures<'a, T> {
    figures: Vec<&'a Figure>,
    #[serde(flatten)]
    result: &'a T,
}

impl Register {
    pub fn run(&self, store: &Backsight, progress: &Progress) -> Result<Output> {
        let plans = read_plan_files(&self.paths)?;
        let request = RegisterRequest { plans, amend: self.amend.clone(), dry_run: self.dry_run };
        registered(&store.register(&request, progress)?)
    }
}

impl Gate {
    pub fn run(&self, store: &Backsight, progress: &Progress) -> Result<Output> {
        let readiness = store
            .readiness(&self.terms.of(Some(&self.system)), progress)?
            .ok_or_else(|| Error::internal("a named system had no readiness"))?;
        store.write_gate(&readiness, self.markdown.as_deref(), self.junit.as_deref())?;
        let status = match readiness.recommendation {
            Choice::Ship => Status::Done,
            Choice::Hold if readiness.lacks_evidence => Status::Unproven,
            Choice::Hold => Status::Failed,
        };
        let figures = readiness.requirements.iter().filter_map(|line| line.figure.as_ref()).collect();
        Ok(Output {
            status,
            ..Output::new(&WithFigures { figures, result: &readiness }, release_text::readiness(&readiness))?
        })
    }
}

impl Decide {
    pub fn run(&self, store: &Backsight, progress: &Progress) -> Result<Output> {
        let request = DecisionRequest {
            system: self.system.clone(),
            choice: self.choice,
            reason: self.reason.clone(),
            policy: self.terms.policy.clone(),
            baseline: self.terms.baseline.clone(),
            checkpoint: self.checkpoint.clone(),
        };
        let decision = store.decide(&request, progress)?;
        Output::new(
            &decision,
            vec![
                decision.briefly(),
                format!("The gate said: {}", decision.headline),
                format!("Decision: {}", decision.id),
            ],
        )
    }
}

impl Report {
    pub fn run(&self, store: &Backsight, progress: &Progress) -> Result<String> {
        let request = self.terms.of(self.system.as_ref());
        let filter = self.filter.filter();
        let only_dates = Filter { from: filter.from.clone(), to: filter.to.clone(), ..Filter::default() };
        match self.kind {
            ReportKind::Release if filter != Filter::default() => Err(Error::usage(
                "--from and --to are for a digest or a client's record, and --where for a client's record.",
            )),
            ReportKind::Release => store.save_report(&request, None, &self.out, progress),
            _ if request.system.or(request.policy).or(request.baseline).is_some() => {
                Err(Error::usage("Only a release report takes a system, a policy or a baseline."))
            }
            ReportKind::Digest if filter != only_dates => {
                Err(Error::usage("A digest is of the whole store, and takes only --from and --to."))
            }
            ReportKind::Digest => store.save_digest(filter.from.as_deref(), filter.to.as_deref(), &self.out, progress),
            ReportKind::Client if filter.date == Some(DateKind::Due) => {
                Err(Error::usage("A client's record goes by the day that each thing was said."))
            }
            ReportKind::Client => store.save_client_record(&filter, &self.out, progress),
        }
    }
}

pub fn show(store: &Backsight, page: Page, progress: &Progress) -> Result<Output> {
    match (page, store.reopened_at()) {
        (Page::Studies, _) => {
            let studies = store.studies(progress)?;
            let figures = studies
                .studies
                .iter()
                .flat_map(|study| &study.protocols)
                .filter_map(|protocol| protocol.figure.as_ref())
                .collect();
            Output::new(&WithFigures { figures, result: &studies }, release_text::studies(&studies))
        }
        (Page::Cards, _) => {
            let cards = store.studies(progress)?.cards;
            let figures: Vec<&Figure> =
                cards.iter().flat_map(|card| card.local.iter().chain(&card.downstream)).collect();
            Output::new(&json!({ "figures": figures, "cards": cards }), release_text::cards(&cards))
        }
        (Page::Failures, _) => {
            let failures = store.failures(progress)?;
            Output::new(&failures, release_text::failures(&failures))
        }
        (Page::Maturity, _) => {
            let maturities = store.maturities(progress)?;
            Output::new(&maturities, release_text::maturities(&maturities))
        }
        (Page::Decisions, Some(decision)) => {
            let detail = store.decision(&decision.id, progress)?;
            Output::new(&detail, release_text::decision(&detail))
        }
        _ => {
            let releases = store.releases(progress)?;
            Output::new(
                &releases,
                if page == Page::Policies {
                    release_text::policies(&releases)
                } else {
                    release_text::decisions(&releases.decisions)
                },
            )
        }
    }
}
