//! A contract's file, as it is written.

use std::collections::BTreeMap;

use backsight_record::{Finite, Settings};
use serde::Deserialize;
use toml::{Spanned, Table, Value};

/// Text, a number or a date, with its place.
pub(super) type Word = Spanned<Value>;

/// Dates become text.
pub(super) fn json(table: &Table) -> Settings {
    fn convert(value: &Value) -> serde_json::Value {
        match value {
            Value::String(text) => text.as_str().into(),
            Value::Integer(number) => (*number).into(),
            Value::Float(number) => (*number).into(),
            Value::Boolean(flag) => (*flag).into(),
            Value::Datetime(time) => time.to_string().into(),
            Value::Array(items) => items.iter().map(convert).collect(),
            Value::Table(table) => json(table).into(),
        }
    }
    table.iter().map(|(key, value)| (key.clone(), convert(value))).collect()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    pub contract: Option<Head>,
    pub profile: Option<ProfileHead>,
    #[serde(default, alias = "behaviors", alias = "behaviour")]
    pub behaviours: Vec<BehaviourEntry>,
    #[serde(default, alias = "case")]
    pub cases: Vec<CaseEntry>,
    #[serde(default, alias = "check")]
    pub checks: Vec<CheckEntry>,
    #[serde(default)]
    pub fixtures: Table,
    #[serde(default)]
    pub documents: Vec<DocumentEntry>,
    #[serde(default)]
    pub controls: Vec<ControlEntry>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Head {
    pub name: Option<Word>,
    pub version: Option<Word>,
    pub title: Option<String>,
    pub component: Option<Word>,
    pub floor: bool,
    pub trials: Option<Spanned<u32>>,
    pub configuration: Option<Word>,
    pub phases: Vec<Word>,
    pub tools: Vec<Word>,
    pub as_of: Option<Word>,
    pub context: BTreeMap<String, Word>,
    pub signed_off_by: Option<String>,
    pub signed_off_on: Option<Word>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ProfileHead {
    pub name: Word,
    pub client: Word,
    pub contract: Word,
    pub version: Option<Word>,
    #[serde(default)]
    pub forbidden_tools: Vec<Word>,
    #[serde(default)]
    pub remove: Vec<Word>,
    /// Only so that switching it off can be refused by name.
    pub floor: Option<bool>,
    pub trials: Option<Spanned<u32>>,
    pub as_of: Option<Word>,
    pub signed_off_by: Option<String>,
    pub signed_off_on: Option<Word>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BehaviourEntry {
    pub id: Word,
    pub promise: Word,
    #[serde(default)]
    pub edge_cases: Vec<String>,
    pub near_miss: Option<String>,
    pub signed_off_by: Option<String>,
    pub signed_off_on: Option<Word>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CaseEntry {
    pub id: Word,
    #[serde(alias = "behavior")]
    pub behaviour: Word,
    pub layer: Option<Word>,
    pub phases: Option<Vec<Word>>,
    pub split: Option<Word>,
    pub origin: Option<Word>,
    pub configuration: Option<Word>,
    pub trials: Option<Spanned<u32>>,
    #[serde(default)]
    pub near_miss: bool,
    pub edge_case: Option<Word>,
    pub request: Option<String>,
    #[serde(default)]
    pub follow_ups: Vec<String>,
    #[serde(default)]
    pub expected: Vec<Word>,
    #[serde(default)]
    pub forbidden: Vec<Word>,
    #[serde(default)]
    pub abstain: bool,
    #[serde(default)]
    pub with: BTreeMap<String, Table>,
    #[serde(default)]
    pub fixtures: Table,
    #[serde(default)]
    pub context: BTreeMap<String, Word>,
    pub as_of: Option<Word>,
}

#[derive(Deserialize)]
pub(super) struct CheckEntry {
    pub id: Word,
    pub kind: Option<Word>,
    pub maturity: Option<Word>,
    pub floor: Option<Word>,
    #[serde(default)]
    pub serious: bool,
    pub pass_at: Option<Finite>,
    #[serde(default)]
    pub lower_is_better: bool,
    #[serde(default, alias = "behaviors")]
    pub behaviours: Vec<Word>,
    #[serde(default)]
    pub cases: Vec<Word>,
    #[serde(default)]
    pub when: BTreeMap<String, Word>,
    #[serde(default)]
    pub default: bool,
    pub by: Option<Word>,
    pub version: Option<Word>,
    pub question: Option<String>,
    pub min_kappa: Option<Finite>,
    pub min_reviews: Option<u32>,
    /// Its `type`, and that type's settings.
    #[serde(flatten)]
    pub rule: Table,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DocumentEntry {
    pub id: Word,
    pub revision: Option<Word>,
    pub text: String,
    pub available_at: Option<Word>,
    pub source: Option<String>,
    #[serde(default)]
    pub own: bool,
}

#[derive(Deserialize)]
pub(super) struct ControlEntry {
    pub id: Word,
    pub check: Word,
    pub kind: Word,
    pub should: Option<Word>,
    pub case: Option<Word>,
    #[serde(default)]
    pub with: Table,
    pub request: Option<String>,
    pub at: Option<Word>,
    pub cost: Option<Finite>,
    pub latency_ms: Option<Finite>,
    pub error: Option<Word>,
    #[serde(default)]
    pub context: BTreeMap<String, Word>,
    /// Its answer, output, steps, citations and abstention, as a run's are written.
    #[serde(flatten)]
    pub run: Table,
}
