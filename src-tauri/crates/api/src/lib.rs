//! Every use case. The window's shell and the command line call nothing else.
//!
//! Functions here block, so the shell calls them off its main thread.

mod batches;
mod environment;
mod evaluate;
mod export;
mod given_text;
mod import;
mod log;
mod market;
mod panics;
mod paths;
mod queue;
mod releasing;
mod session;
mod sharing;
mod sources;
mod sql;
mod store;
mod telling;
mod views;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub use backsight_analysis::{
    ClientLine, ClientPage, Drill, ExportStatus, GateRequest, Grader, History, Query, Queue, QueueItem, RowPage,
    RowQuery, RowTable, RunDetail, Sort,
};
pub use backsight_charts::{Chart, PictureOptions, Theme};
pub use backsight_formats::{Assignment, Meaning, Preview, Role};
pub use backsight_record::{
    Abstention, Authorship, Basis, CheckResult, Choice, CriterionPart, DecisionRequest, Doubt, Error, ErrorCode,
    EvidenceClass, Failure, Finite, Gap, ImportOption, ImportQuestion, Maturity, Metric, Plans, Problems, Progress,
    RegimeKind, Remedy, RequirementSnapshot, Resolution, Result, Ruling, RunStatus, Study, TableKind, Transcript,
    record_schema, words, zone_names,
};
use backsight_store::Team;
pub use backsight_store::{Anchoring, Member, TeamRole, Verification};
use backsight_tables::Records;
pub use backsight_tables::{DimensionValues, Dimensions};
pub use backsight_view::{
    Alert, Attention, CardResult, CaseLine, ComparedOn, Condition, ContractCoverage, DateKind, DecisionDetail,
    DecisionLine, Depth, Exclusion, Failures, Figure, FigureTable, Filter, Finding, GoodEnough, Grid, GridRequest,
    Inequality, Leader, Maturities, Measure, News, Panel, Part, PolicyAnswers, PolicyResult, Readiness, Releases,
    RequirementDiff, Selection, ShownResult, Sign, Slice, Strip, Studies, SystemId, VersionLine, Versus, View, WayOut,
    exclusions,
};

pub use crate::batches::annotate::AnnotateRequest;
pub use crate::batches::list::{BatchInfo, BatchNote, RetractRequest, Retracted};
pub use crate::batches::misfiled::WithholdRequest;
pub use crate::batches::withholding_plan::{Unsettled, WithholdingPlan};
pub use crate::environment::default_store;
pub use crate::evaluate::{
    CheckReport, CheckRequest, GraderCommand, Graders, ReviewItem, ReviewQueue, ReviewRequest, RunReport, RunRequest,
};
pub use crate::export::{Destination, ExportPlan, ExportReport, ExportRequest, Exported};
pub use crate::import::{FileReading, ImportPreview, ImportReport, ImportRequest, Inspection, flag_of};
pub use crate::log::{Log, read_log, start_log};
pub use crate::market::levels::ConvictionLevel;
pub use crate::market::{Market, RegimeRequest, SettleReport};
pub use crate::panics::catch_panic;
pub use crate::queue::ResolveRequest;
pub use crate::releasing::declare::{AcceptFallRequest, AcceptRequest, DeclareRequest};
pub use crate::releasing::readiness::Vocabulary;
pub use crate::releasing::register::{RegisterRequest, Registered, read_plan_files};
pub use crate::session::{Session, Status};
pub use crate::sharing::issuers::issuer_fingerprint;
pub use crate::sharing::reader::{Access, SliceInfo};
pub use crate::sharing::slices::{SlicePlan, SliceRequest};
pub use crate::sources::{Refreshed, SourceLine};
pub use crate::sql::{Sql, SqlPage, SqlTable, run_queries_in, serve_queries};
pub use crate::views::dashboard::Dashboard;
pub use crate::views::overview::{Overview, Waiting};
pub use crate::views::runs::CasePage;
pub use crate::views::saved::{SavedLine, SavedView};

/// One store. It holds no connection between calls, so the store is a single file whenever nothing is happening.
pub struct Backsight {
    path: PathBuf,
    team: Option<Arc<Team>>,
    /// Set where the house looks at it as this client would, and so cannot write to it.
    client: Option<String>,
    snapshots: Mutex<store::snapshot::Snapshots>,
    /// Set where it is reopened as it stood at a decision, and so cannot be written to.
    pin: Option<releasing::decide::Pin>,
    /// What the last line from a pipe was held against, so that the next reads only what has come since.
    piped: Mutex<Arc<Records>>,
}

impl Backsight {
    fn new(path: PathBuf, team: Option<Arc<Team>>) -> Self {
        Self { path, team, client: None, snapshots: Mutex::default(), pin: None, piped: Mutex::default() }
    }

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
        Ok(Self::new(path.to_owned(), None))
    }

    /// A team store, with a password that is kept only in memory.
    pub fn connect(address: &str, password: Option<&str>) -> Result<Self> {
        let team = Team::at(address.trim(), password)?;
        let path = team.shown().to_owned();
        Ok(Self::new(path, Some(Arc::new(team))))
    }

    /// For a team store, its address without the password.
    pub fn path(&self) -> &Path {
        &self.path
    }

    fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// Whether a text may hold a password, and so must never be repeated.
pub fn may_hold_password(text: &str) -> bool {
    Team::looks_like_address(text)
}
