//! What people author: studies, transfer cards, failures, maturity rulings, policies and decisions.
//! A file, a form and the record all use these same shapes.

mod card;
mod decision;
mod failure;
mod fall;
mod gap;
mod metric_ref;
mod policy;
mod ruling;
mod study;
mod versions;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

pub use self::card::{Boundary, Card, Stage, StagePlan};
pub use self::decision::{Choice, Decision, DecisionRequest, METHOD_VERSION, RequirementSnapshot, SeenHead};
pub use self::failure::Failure;
pub use self::fall::AcceptedFall;
pub use self::gap::{Acceptance, Gap};
use self::metric_ref::check_within;
pub use self::metric_ref::{MetricRef, PlanMetric, Within, within_in_words};
pub use self::policy::{Fulfilment, Policy, Rule, RuleKind};
pub use self::ruling::{CriterionPart, Matured, Ruled, Ruling};
pub use self::study::Study;
pub use self::versions::VersionOrder;
use crate::{Changes, Finite, Revisable};

const LONGEST_NAME: usize = 200;
const LONGEST_TEXT: usize = 10_000;

/// Why a plan cannot be taken: the field at fault, and a phrase that follows its name.
pub type Refusal = (&'static str, String);

/// Something that is registered under an id, and then only amended.
pub trait Authored: Clone + PartialEq {
    const NOUN: &str;
    /// What a file must give, since no default would be right.
    const REQUIRED: &[&str];

    fn id(&self) -> &str;

    fn check(&self) -> Result<(), Refusal>;
}

/// One text of a plan. Each replaces the last whole.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Edition<T> {
    pub plan: T,
    /// Why it was amended. The first has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

pub type StudyEdition = Edition<Study>;
pub type CardEdition = Edition<Card>;
pub type FailureEdition = Edition<Failure>;
pub type PolicyEdition = Edition<Policy>;

impl<T: Authored> Revisable for Edition<T> {
    type Key = String;

    fn key(&self) -> String {
        self.plan.id().to_owned()
    }

    fn blank(&self) -> Self {
        self.clone()
    }

    fn absorb(&mut self, later: &Self) -> Changes {
        *self = later.clone();
        Changes::default()
    }
}

/// Whatever one file or one form holds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(default)]
pub struct Plans {
    pub studies: Vec<Study>,
    pub cards: Vec<Card>,
    pub failures: Vec<Failure>,
    pub rulings: Vec<Ruling>,
    pub policies: Vec<Policy>,
    pub decisions: Vec<DecisionRequest>,
}

impl Plans {
    pub fn append(&mut self, other: Self) {
        self.studies.extend(other.studies);
        self.cards.extend(other.cards);
        self.failures.extend(other.failures);
        self.rulings.extend(other.rulings);
        self.policies.extend(other.policies);
        self.decisions.extend(other.decisions);
    }
}

/// Who registered or amended something, when and why.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Authorship {
    pub at: String,
    pub author: String,
    pub batch: String,
    pub reason: Option<String>,
}

fn insist(holds: bool, field: &'static str, phrase: &str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err((field, phrase.to_owned())) }
}

fn check_name(field: &'static str, name: &str) -> Result<(), Refusal> {
    insist(!name.trim().is_empty(), field, "is needed")?;
    insist(name == name.trim(), field, "cannot start or end with a space")?;
    insist(
        name.chars().count() <= LONGEST_NAME && !name.contains('\n'),
        field,
        "must be one line of at most 200 characters",
    )
}

fn check_text(field: &'static str, text: &str) -> Result<(), Refusal> {
    insist(!text.trim().is_empty(), field, "is needed")?;
    insist(text.len() <= LONGEST_TEXT, field, "can have at most 10,000 bytes")
}

fn check_share(field: &'static str, value: Option<Finite>) -> Result<(), Refusal> {
    insist(
        value.is_none_or(|value| (0.0..=1.0).contains(&value.get())),
        field,
        "must be from 0 to 1: write 0.9 for 90%",
    )
}
