//! The commands that keep the record in the right hands: retracting, slices, verifying, and a team store's roles.

use std::path::PathBuf;

use backsight_api::{
    Backsight, Figure, Filter, Progress, Result, RetractRequest, RowQuery, SliceRequest, TeamRole, WithholdRequest,
    issuer_fingerprint,
};
use clap::{Args, Subcommand};
use serde_json::json;

use crate::sharing_text;
use crate::terminal::{Output, Status, said};

#[derive(Args)]
pub struct Retract {
    /// The batch's id, as `import` and `show record` print it
    batch: String,
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// Send the reason to the batch's clients
    #[arg(long, conflicts_with = "wrong_client")]
    tell_clients: bool,
    /// It was filed under the wrong client, who from now on gets only its hashes
    #[arg(long)]
    wrong_client: bool,
    /// Withhold it even where a client's other forecasts lose their result
    #[arg(long, requires = "wrong_client")]
    unsettle: bool,
    /// Say whom withholding it would affect, and store nothing
    #[arg(long, requires = "wrong_client")]
    dry_run: bool,
}

#[derive(Args)]
pub struct Verify {
    /// A line that `checkpoint` printed, and that was kept elsewhere
    #[arg(long, value_name = "LINE")]
    checkpoint: Option<String>,
    /// For a slice: an earlier one, which it must hold all of
    #[arg(long, value_name = "FILE", conflicts_with = "checkpoint")]
    extends: Option<PathBuf>,
}

#[derive(Args)]
pub struct Slice {
    client: String,
    #[arg(long, value_name = "FILE", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// The name to issue it under [default: the last that was used, else yours]
    #[arg(long, value_name = "NAME")]
    issuer: Option<String>,
    /// Say what it would hold, and write nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Subcommand)]
pub enum Team {
    /// Make the tables in an empty database, or bring them up to date. The login becomes their owner
    Setup,
    /// Give a PostgreSQL login a role, in place of any that it had
    Grant {
        login: String,
        /// writer, house_reader or client_reader
        #[arg(value_parser = |role: &str| role.replace('-', "_").parse::<TeamRole>())]
        role: TeamRole,
        /// For a client reader; give it again for another
        #[arg(long, value_name = "NAME")]
        client: Vec<String>,
    },
    /// Take a login's role away
    Revoke { login: String },
    /// List the logins and their roles
    Members,
}

impl Retract {
    pub fn run(&self, store: &Backsight, progress: &Progress) -> Result<Output> {
        if self.dry_run {
            let plan = store.plan_withholding(&self.batch, progress)?;
            return Output::new(&plan, sharing_text::withholding(&plan));
        }
        let batch = self.batch.clone();
        let reason = self.reason.clone();
        let retracted = if self.wrong_client {
            store.retract_misfiled(&WithholdRequest { batch, reason, unsettle: self.unsettle }, progress)?
        } else {
            store.retract(&RetractRequest { batch, reason, tell_clients: self.tell_clients }, progress)?
        };
        Output::new(&retracted, vec![retracted.summary.clone()])
    }
}

impl Verify {
    pub fn run(&self, store: &Backsight, progress: &Progress) -> Result<Output> {
        let verification = match &self.extends {
            Some(earlier) => store.verify_extends(earlier, progress)?,
            None => store.verify_against(self.checkpoint.as_deref(), progress)?,
        };
        let lines = std::iter::once(verification.summary.clone())
            .chain(verification.faults.iter().map(|fault| format!("  {fault}")));
        let mut output = Output::new(&verification, lines.collect())?;
        output.json["slice"] = json!(store.access(progress).ok().and_then(|access| access.slice));
        Ok(Output { status: if verification.consistent { Status::Done } else { Status::Failed }, ..output })
    }
}

impl Slice {
    pub fn run(&self, store: &Backsight, as_json: bool, progress: &Progress) -> Result<Output> {
        let mut request = SliceRequest { client: self.client.clone(), issuer: self.issuer.clone(), checkpoint: None };
        let plan = store.plan_slice(&request, progress)?;
        let out = match &self.out {
            Some(out) if !self.dry_run => out,
            _ => return Output::new(&plan, sharing_text::plan(&plan)),
        };
        if !as_json {
            Output::new(&plan, sharing_text::plan(&plan))?.print(false)?;
        }
        request.checkpoint = Some(plan.checkpoint.clone());
        let summary = vec![store.issue_slice(&request, out, progress)?];
        let mut output = Output::new(&plan, summary.clone())?;
        output.json["summary"] = json!(summary);
        output.json["fingerprint"] = json!(issuer_fingerprint()?);
        Ok(output)
    }
}

impl Team {
    pub fn run(&self, store: &Backsight) -> Result<Output> {
        match self {
            Self::Setup => said(vec![store.set_up_team()?]),
            Self::Grant { login, role, client } => said(vec![store.grant(login, *role, client)?]),
            Self::Revoke { login } => said(vec![store.revoke(login)?]),
            Self::Members => {
                let members = store.members()?;
                Output::new(&json!({ "members": members }), sharing_text::members(&members))
            }
        }
    }
}

pub fn show_clients(store: &Backsight, rows: &RowQuery, progress: &Progress) -> Result<Output> {
    if rows.filter == Filter::default() {
        let clients = store.clients(progress)?;
        return Output::new(&json!({ "clients": clients }), sharing_text::clients(&clients));
    }
    let page = store.client_page(&rows.filter, &rows.search, rows.offset, rows.limit, progress)?;
    let figures: Vec<&Figure> =
        page.results.iter().flat_map(|result| [&result.house].into_iter().chain(&result.own)).collect();
    let mut output = Output::new(&page, sharing_text::page(&page))?;
    output.json["figures"] = json!(figures);
    Ok(output)
}
