//! What views are made of: filters, figures, claims, panels, charts and the results of plans. None of it is a record.

mod baseline;
mod cases;
mod caveat;
mod claim;
mod client_record;
mod days;
mod figure;
mod filter;
mod governance;
mod grid;
mod panel;
pub mod plot;
mod results;
mod selection;

pub use baseline::BaselineName;
pub use cases::{BehaviourCoverage, CaseLine, ContractCoverage, Requirement, Shift, Strip, TrialMark};
pub use caveat::{Caveat, Rows};
pub use claim::{AnsweredOnly, Baseline, Claim, Comparison, Diagnosis, Difference, Finding, Power, Veto};
pub use client_record::{ClientRecord, Correction, Statement, StatementVerdict};
pub use days::{DateKind, day_named};
pub use figure::{Count, Figure, FigureDisplay, Interval, system_in_words};
pub use filter::{Condition, Filter, Inequality, Sign, conditions_of};
pub use governance::{
    Candidate, DecisionDetail, Failures, Maturities, PolicyResult, Releases, ReportChart, ReportData, Section, Studies,
};
pub use grid::{Grid, GridCell, GridRequest};
pub use panel::{ComparedOn, FigureTable, Leader, Panel, Recalibration, Slice, SystemId, TableId, Versus, View};
pub use plot::ChartId;
pub use results::{
    Alert, AlertKind, Attention, Attribution, CardResult, CheckMaturity, ComponentPair, Course, DecisionLine, Digest,
    DigestLine, FailureResult, FailureState, Footing, FunnelStage, GapLine, GoodEnough, GuardRuns, Ladder, News,
    PlacedBy, PolicyAnswers, PolicyQuestions, Protocol, Readiness, Reproduction, RequirementDiff, RequirementResult,
    RulingLine, Rung, ShownResult, Since, StudyResult, Trend, VersionLine, WayOut,
};
pub use selection::{Depth, Exclusion, Group, Measure, Narrowing, Part, RowRule, Scale, Selection, exclusions};
