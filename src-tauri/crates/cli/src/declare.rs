//! The commands that answer what the gate asks of a person.

use backsight_api::{
    AcceptFallRequest, AcceptRequest, Backsight, DeclareRequest, EvidenceClass, Finite, Gap, GoodEnough, PolicyAnswers,
    Progress, Registered, Result,
};
use clap::Args;
use serde_json::json;

use crate::release_text;
use crate::terminal::Output;
use crate::text::with_batch;

#[derive(Args)]
pub struct Policy {
    /// The version that is up for release
    system: String,
    /// The version in use now [default: none is]
    #[arg(long, value_name = "SYSTEM")]
    in_use: Option<String>,
    /// A least pass rate such as 80%; no-worse, than the version in use; or strict, as the default policy is
    #[arg(long, value_name = "BAR", value_parser = good_enough)]
    good_enough: GoodEnough,
    /// Replace the policy that governs it. Both texts stay in the record
    #[arg(long, value_name = "REASON")]
    amend: Option<String>,
}

#[derive(Args)]
pub struct Declare {
    system: String,
    /// The class that its rows truly have
    #[arg(long, value_name = "CLASS", required_unless_present_any = ["knowledge_cutoff", "reference"])]
    evidence: Option<EvidenceClass>,
    /// Only the rows that are of this class now [default: the unstated ones, or all if they are alike]
    #[arg(long, value_name = "CLASS", requires = "evidence")]
    was: Option<EvidenceClass>,
    /// The last day that its model was trained on
    #[arg(long, value_name = "DATE|none")]
    knowledge_cutoff: Option<String>,
    /// Hold the other systems of its dataset against it, as against a market
    #[arg(long)]
    reference: bool,
    /// [default: each that it has rows in]
    #[arg(long)]
    dataset: Option<String>,
    #[arg(long, value_name = "TEXT")]
    reason: String,
}

#[derive(Args)]
pub struct AcceptGaps {
    system: String,
    /// overdue, voided, split, tied, undated, abstained, unresolved or left_out [default: all that it has]
    #[arg(long = "gap", value_name = "KIND")]
    gaps: Vec<Gap>,
    /// [default: each that it has rows in]
    #[arg(long)]
    dataset: Option<String>,
    #[arg(long, value_name = "TEXT")]
    reason: String,
}

#[derive(Args)]
pub struct AcceptFall {
    system: String,
    /// [default: each that it has rows in]
    #[arg(long)]
    dataset: Option<String>,
    #[arg(long, value_name = "TEXT")]
    reason: String,
}

/// A percent, or a share up to 1. A bare number above 1 can only be a percent.
fn good_enough(text: &str) -> Result<GoodEnough, String> {
    let number = |text: &str| text.trim().parse::<f64>().ok();
    let share = match (text, text.strip_suffix('%')) {
        ("no-worse", _) => return Ok(GoodEnough::NoWorse),
        ("strict", _) => return Ok(GoodEnough::Strict),
        (_, Some(percent)) => number(percent).map(|percent| percent / 100.0),
        (_, None) => number(text).map(|bare| if bare > 1.0 { bare / 100.0 } else { bare }),
    };
    let share = share.filter(|share| *share > 0.0 && *share <= 1.0).and_then(Finite::new);
    share.map(GoodEnough::AtLeast).ok_or_else(|| "expected a pass rate such as 80%, no-worse or strict".to_owned())
}

pub fn registered(done: &Registered) -> Result<Output> {
    Output::new(done, with_batch(&done.summary, done.batch.as_deref()))
}

impl Policy {
    pub fn run(&self, store: &Backsight, progress: &Progress) -> Result<Output> {
        let answers =
            PolicyAnswers { system: self.system.clone(), in_use: self.in_use.clone(), good_enough: self.good_enough };
        registered(&store.write_policy(&answers, self.amend.clone(), progress)?)
    }
}

impl Declare {
    pub fn run(&self, store: &Backsight, progress: &Progress) -> Result<Output> {
        let request = DeclareRequest {
            system: self.system.clone(),
            dataset: self.dataset.clone(),
            evidence: self.evidence,
            was: self.was,
            knowledge_cutoff: self.knowledge_cutoff.clone(),
            reference: self.reference,
            reason: self.reason.clone(),
        };
        registered(&store.declare(&request, progress)?)
    }
}

impl AcceptGaps {
    pub fn run(&self, store: &Backsight, progress: &Progress) -> Result<Output> {
        let request = AcceptRequest {
            system: self.system.clone(),
            dataset: self.dataset.clone(),
            gaps: self.gaps.clone(),
            reason: self.reason.clone(),
            checkpoint: None,
        };
        registered(&store.accept_gaps(&request, progress)?)
    }
}

impl AcceptFall {
    pub fn run(&self, store: &Backsight, progress: &Progress) -> Result<Output> {
        let request = AcceptFallRequest {
            system: self.system.clone(),
            dataset: self.dataset.clone(),
            reason: self.reason.clone(),
            checkpoint: None,
        };
        registered(&store.accept_falls(&request, progress)?)
    }
}

/// With names, it first puts those in that order.
pub fn versions(store: &Backsight, systems: &[String], progress: &Progress) -> Result<Output> {
    let batch = if systems.is_empty() { None } else { store.order_versions(systems, progress)?.batch };
    let releases = if batch.is_some() { store.today().releases(progress)? } else { store.releases(progress)? };
    let versions = releases.versions;
    let lines = with_batch(&release_text::versions(&versions), batch.as_deref());
    Output::new(&json!({ "versions": versions, "batch": batch }), lines)
}
