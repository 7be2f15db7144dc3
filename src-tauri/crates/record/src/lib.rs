//! The stored format: records and plans, what makes them valid, and how their revisions fold. No I/O and no clock.

// So that `named_enum!` can name this crate wherever it is used.
extern crate self as backsight_record;

mod audience;
mod batch;
mod books;
mod catalog;
mod chances;
mod check_meaning;
mod contract;
mod control;
mod conviction;
mod declaration;
mod entry;
mod error;
mod evidence;
mod exchange;
mod forecast;
mod house_text;
mod import_question;
pub mod json;
mod market;
mod merge;
mod metric;
mod moment;
mod number;
mod plans;
mod profile;
mod progress;
mod record;
mod remedy;
mod reported;
mod run;
mod spread;
mod table_kind;
mod text_form;
mod trace;
mod typed;
mod undo;
mod verdict;
pub mod words;

pub use audience::{Audience, Scope};
pub use batch::{
    Action, Annotation, Batch, Correction, Issued, Replacement, Retraction, Return, SavedMapping, Setting, Skipped,
    SourceFile, Stamp, Withholding,
};
pub use books::{QuestionRecords, RunRecords, of_run, referred};
pub use catalog::{Catalog, Contents};
pub use chances::{Chances, are_on_a_scale, chances_as_cell, in_known_order, is_whole, place_of_label};
pub use check_meaning::{CheckMeaning, ScoreMeaning};
pub use contract::{
    Behaviour, Case, Check, Component, Contract, Document, Grading, Layer, Maturity, Origin, Settings, SignOff, Split,
};
pub use control::{Control, ControlKind, Controlled};
pub use conviction::Level;
pub use declaration::{Declaration, KnowledgeCutoff, Reclassing};
pub use entry::{Revision, RevisionHistory, RevisionMap, Withdrawal, enter, restore_text};
pub use error::{Error, ErrorCode, Expected, Problem, Problems, Result};
pub use evidence::{Basis, EvidenceClass, Standing, Timing};
pub use exchange::Exchange;
pub use forecast::{Answer, Direction, Forecast, ForecastKey, Labels, Outcome, Question, QuestionKey, Resolution};
pub use house_text::{HouseQuestionText, HouseText, NOT_SHARED};
pub use import_question::{Doubt, ImportOption, ImportQuestion};
pub use market::{
    CallKey, Period, Phase, Price, PriceKey, Quote, RegimeKind, RegimeLabel, RegimeRule, Regimes, Settlement,
};
use merge::same_cell;
pub use merge::{BLANK, Change, Changes, Dims, Name, Revisable, cell_number, plain_cell};
pub use metric::{Better, Metric, MetricInfo, MetricSource, Range, Unit, Written};
pub use moment::{Instant, Moment, Span, Zone, plain_day, zone_named, zone_names, zone_with_offset};
pub use number::{Finite, Probability};
pub use plans::{
    Acceptance, AcceptedFall, Authored, Authorship, Boundary, Card, CardEdition, Choice, CriterionPart, Decision,
    DecisionRequest, Edition, Failure, FailureEdition, Fulfilment, Gap, METHOD_VERSION, Matured, MetricRef, PlanMetric,
    Plans, Policy, PolicyEdition, Refusal, RequirementSnapshot, Rule, RuleKind, Ruled, Ruling, SeenHead, Stage,
    StagePlan, Study, StudyEdition, VersionOrder, Within, within_in_words,
};
pub use profile::Profile;
pub use progress::{Progress, ProgressInfo};
pub use record::{Record, Stamped, record_schema};
pub use remedy::Remedy;
pub use reported::{Reported, ReportedKey};
pub use run::{Abstention, CheckKind, Expectation, Plan, Planned, Response, Run, RunKey, RunStatus};
#[doc(hidden)]
pub use schemars;
pub use spread::{RangeForecast, SAME_LEVEL};
pub use table_kind::TableKind;
use text_form::as_text;
pub use trace::{Citation, Step, StepKind, Trace, TraceIndex, Transcript};
pub use typed::{ColumnType, Typed, TypedColumn};
pub use undo::{Returned, returned_runs};
pub use verdict::{CheckResult, FloorCheck, Giver, Judge, Verdict};

/// A short hash of anything's JSON, to tell its versions apart.
pub fn digest(value: &impl serde::Serialize) -> Name {
    use sha2::Digest;
    hex::encode(&sha2::Sha256::digest(serde_json::to_vec(value).unwrap_or_default())[..6]).into()
}
