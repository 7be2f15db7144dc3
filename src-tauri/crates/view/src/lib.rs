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
pub use claim::{AnsweredOnly, Baseline, Claim, Comparison, Difference, Finding, Power, Veto};
pub use figure::{Count, Figure, FigureDisplay, Interval};
pub use filter::{Condition, Filter, conditions_of};
pub use governance::{
    Candidate, DecisionDetail, Failures, Maturities, PolicyResult, Releases, ReportChart, ReportData, Section, Studies,
};
pub use panel::{ComparedOn, FigureTable, Panel, Slice, SystemId, TableId, Versus, View};
pub use plot::ChartId;
pub use results::{
    Attribution, CardResult, CheckMaturity, ComponentPair, Course, DecisionLine, FailureResult, FailureState, Footing,
    FunnelStage, GapLine, GoodEnough, GuardRuns, Ladder, PlacedBy, PolicyAnswers, PolicyQuestions, Protocol, Readiness,
    Reproduction, RequirementResult, RulingLine, Rung, Shifted, ShownResult, Since, StudyResult, VersionLine, WayOut,
};
pub use selection::{Depth, Exclusion, Group, Measure, Narrowing, Part, Scale, Selection, Sieve, exclusions};
