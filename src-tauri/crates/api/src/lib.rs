//! Every use case. The window's shell and the command line call nothing else.
//!
//! Functions here block, so the shell calls them off its main thread.

mod access;
mod annotate;
mod batches;
mod dashboard;
mod decide;
mod demo;
mod evaluate;
mod export;
mod import;
mod levels;
mod market;
mod queue;
mod readiness;
mod register;
mod report;
mod rows;
mod runs;
mod session;
mod snapshot;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub use backsight_analysis::{
    DimensionValues, Dimensions, Drill, ExportStatus, GateRequest, Grader, History, Query, Queue, QueueItem, Report,
    RowPage, RowQuery, RowTable, RunDetail, Sort,
};
pub use backsight_charts::{Chart, Theme};
pub use backsight_formats::{Assignment, Role, RoleInfo};
pub use backsight_record::{
    Abstention, Authorship, Basis, CardResult, CaseLine, CheckResult, Choice, Choosing, ComparedOn, Condition,
    ContractCoverage, CriterionPart, DecisionDetail, DecisionLine, Depth, Error, ErrorCode, EvidenceClass, Exclusion,
    Failure, Failures, Figure, FigureTable, Filter, Finding, Finite, Fulfilment, Kept, Maturities, Maturity, Measure,
    Metric, Panel, Part, Plans, PolicyResult, Problems, Progress, Readiness, RegimeKind, Releases, Resolution, Result,
    Ruling, RunStatus, Selection, Shifted, Strip, Studies, Study, TableKind, Transcript, Versus, View, words,
    zone_names,
};
pub use backsight_store::Verification;

pub use crate::access::default_store;
pub use crate::annotate::AnnotateRequest;
pub use crate::batches::{BatchInfo, BatchNote, Retracted};
pub use crate::dashboard::Dashboard;
pub use crate::evaluate::{
    CheckReport, CheckRequest, GraderCommand, Graders, ReviewItem, ReviewQueue, ReviewRequest, RunReport, RunRequest,
    write_examples,
};
pub use crate::export::ExportReport;
pub use crate::import::{ImportReport, ImportRequest, Inspection};
pub use crate::levels::ConvictionLevel;
pub use crate::market::{Market, RegimeRequest, SettleReport};
pub use crate::queue::ResolveRequest;
pub use crate::readiness::Vocabulary;
pub use crate::register::{RegisterRequest, Registered, read_plan_files};
pub use crate::runs::CasePage;
pub use crate::session::{Session, Status};

/// One store. It holds no connection between calls, so the store is a single file whenever nothing is happening.
pub struct Backsight {
    path: PathBuf,
    snapshots: Mutex<snapshot::Cache>,
    /// Set where it is reopened as it stood at a decision, and so cannot be written to.
    pin: Option<decide::Pin>,
}

impl Backsight {
    /// Touches nothing yet: the file need not exist until something is read.
    pub fn at(path: &Path) -> Result<Self> {
        if path
            .to_string_lossy()
            .split_once("://")
            .is_some_and(|(scheme, _)| scheme.chars().all(|c| c.is_ascii_alphabetic()))
        {
            // The address may hold a password, so it is not repeated.
            return Err(Error::usage("A store must be a file, not an address."));
        }
        Ok(Self { path: path.to_owned(), snapshots: Mutex::default(), pin: None })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}
