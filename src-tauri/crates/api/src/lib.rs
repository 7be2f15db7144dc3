//! Every use case. The window's shell and the command line call nothing else.
//!
//! Functions here block, so the shell calls them off its main thread.

mod access;
mod annotate;
mod backup;
mod batches;

mod clients;
mod dashboard;
mod decide;
mod declare;
mod demo;
mod evaluate;
mod export;
mod import;
mod integrity;
mod issuers;
mod levels;
mod market;
mod misfiled;
mod panics;
mod plan_names;
mod queue;
mod readiness;
mod reading;
mod register;
mod report;
mod rows;
mod runs;
mod session;
mod slices;
mod snapshot;
mod team;
mod telling;
mod undoing;
mod withholding_plan;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub use backsight_analysis::{
    ClientLine, ClientPage, Drill, ExportStatus, GateRequest, Grader, History, Query, Queue, QueueItem, Report,
    RowPage, RowQuery, RowTable, RunDetail, Sort,
};
pub use backsight_charts::{Chart, Theme};
pub use backsight_formats::{Assignment, Meaning, Preview, Proposed, Role, RoleInfo};
pub use backsight_record::{
    Abstention, Authorship, Basis, CardResult, CaseLine, CheckResult, Choice, Choosing, ComparedOn, Condition,
    ContractCoverage, CriterionPart, DecisionDetail, DecisionLine, Depth, Doubt, Error, ErrorCode, EvidenceClass,
    Exclusion, Failure, Failures, Figure, FigureTable, Filter, Finding, Finite, Fulfilment, Gap, GoodEnough,
    ImportOption, ImportQuestion, Kept, Maturities, Maturity, Measure, Metric, Panel, Part, Plans, PolicyAnswers,
    PolicyResult, Problems, Progress, Readiness, RegimeKind, Releases, Remedy, Resolution, Result, Ruling, RunStatus,
    Selection, Shifted, ShownResult, Strip, Studies, Study, TableKind, Transcript, VersionLine, Versus, View, WayOut,
    record_schema, words, zone_names,
};
use backsight_store::Team;
pub use backsight_store::{Anchoring, Member, TeamRole, Verification};
use backsight_tables::Records;
pub use backsight_tables::{DimensionValues, Dimensions};

pub use crate::access::default_store;
pub use crate::annotate::AnnotateRequest;
pub use crate::batches::{BatchInfo, BatchNote, RetractRequest, Retracted};
pub use crate::dashboard::Dashboard;
pub use crate::declare::{AcceptRequest, DeclareRequest};
pub use crate::evaluate::{
    CheckReport, CheckRequest, GraderCommand, Graders, ReviewItem, ReviewQueue, ReviewRequest, RunReport, RunRequest,
    write_examples,
};
pub use crate::export::{ExportPlan, ExportReport, ExportRequest, Exported};
pub use crate::import::{FileReading, ImportPreview, ImportReport, ImportRequest, Inspection, flag_of};
pub use crate::issuers::issuer_fingerprint;
pub use crate::levels::ConvictionLevel;
pub use crate::market::{Market, RegimeRequest, SettleReport};
pub use crate::misfiled::WithholdRequest;
pub use crate::panics::catch_panic;
pub use crate::queue::ResolveRequest;
pub use crate::readiness::Vocabulary;
pub use crate::register::{RegisterRequest, Registered, read_plan_files};
pub use crate::runs::CasePage;
pub use crate::session::{Session, Status};
pub use crate::slices::{Access, SliceInfo, SlicePlan, SliceRequest};
pub use crate::withholding_plan::{Unsettled, WithholdingPlan};

/// One store. It holds no connection between calls, so the store is a single file whenever nothing is happening.
pub struct Backsight {
    path: PathBuf,
    team: Option<Arc<Team>>,
    /// Set where the house looks at it as this client would, and so cannot write to it.
    client: Option<String>,
    snapshots: Mutex<snapshot::Snapshots>,
    /// Set where it is reopened as it stood at a decision, and so cannot be written to.
    pin: Option<decide::Pin>,
    /// What the last line from a pipe was held against, so that the next reads only what has come since.
    piped: Mutex<Arc<Records>>,
}

impl Backsight {
    /// A file, or a team store's `postgres://` address. Touches nothing yet: it need not exist until something is read.
    pub fn at(path: &Path) -> Result<Self> {
        let text = path.to_string_lossy();
        if Team::is_address(path) {
            return Self::connect(&text, None);
        }
        if Team::looks_like_address(&text) {
            // The address may hold a password, so it is not repeated.
            return Err(Error::usage("A store must be a file, or a postgres:// address."));
        }
        Ok(Self {
            path: path.to_owned(),
            team: None,
            client: None,
            snapshots: Mutex::default(),
            pin: None,
            piped: Mutex::default(),
        })
    }

    /// A team store, with a password that is kept only in memory.
    pub fn connect(address: &str, password: Option<&str>) -> Result<Self> {
        let team = Team::at(address.trim(), password)?;
        Ok(Self {
            path: team.shown().to_owned(),
            team: Some(Arc::new(team)),
            client: None,
            snapshots: Mutex::default(),
            pin: None,
            piped: Mutex::default(),
        })
    }

    /// For a team store, its address without the password.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Whether a text may hold a password, and so must never be repeated.
pub fn may_hold_password(text: &str) -> bool {
    Team::looks_like_address(text)
}
