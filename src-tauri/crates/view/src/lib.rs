//! What views are made of: filters, figures, claims, panels, charts and the results of plans. None of it is a record.

mod baseline;
mod cases;
mod caveat;
mod claim;
mod figure;
mod filter;
mod governance;
mod panel;
pub mod plot;
mod results;
mod selection;

pub use baseline::BaselineName;
pub use cases::{BehaviourCoverage, CaseLine, ContractCoverage, Requirement, Shift, Strip, TrialMark};
pub use caveat::{Caveat, Rows};
pub use claim::{AnsweredOnly, Baseline, Claim, Comparison, Diagnosis, Difference, Finding, Power, Veto};
pub use figure::{Count, Figure, FigureDisplay, Interval};
pub use filter::{Condition, Filter, Inequality, Sign, conditions_of};
pub use governance::{
    Candidate, DecisionDetail, Failures, Maturities, PolicyResult, Releases, ReportChart, ReportData, Section, Studies,
};
pub use panel::{ComparedOn, FigureTable, Leader, Panel, Recalibration, Slice, SystemId, TableId, Versus, View};
pub use plot::ChartId;
pub use results::{
    Alert, AlertKind, Attention, Attribution, CardResult, CheckMaturity, ComponentPair, Course, DecisionLine, Digest,
    DigestLine, FailureResult, FailureState, Footing, FunnelStage, GapLine, GoodEnough, GuardRuns, Ladder, News,
    PlacedBy, PolicyAnswers, PolicyQuestions, Protocol, Readiness, Reproduction, RequirementResult, RulingLine, Rung,
    Shifted, ShownResult, Since, StudyResult, Trend, VersionLine, WayOut,
};
pub use selection::{Depth, Exclusion, Group, Measure, Narrowing, Part, Scale, Selection, Sieve, exclusions};
