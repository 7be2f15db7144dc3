//! One plan's fields, from whatever file, to the plan. A mistake names its place and its field.

use backsight_record::{Authored, Error, Finite, PlanMetric, Policy, Result, Rule};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::table::plain_name;
use crate::text::bad_file;

const NUMBERS: [&str; 13] = [
    "threshold",
    "size",
    "expected_low",
    "expected_high",
    "cost_cap",
    "runs",
    "days",
    "last_days",
    "models",
    "false_positives",
    "at_least",
    "at_most",
    "margin",
];
const FLAGS: [&str; 4] = ["last_only", "last_round", "starts_now", "serious"];
const LISTS: [&str; 4] = ["fixtures", "seeds", "traces", "datasets"];
const CHOICES: [&str; 12] = [
    "metric",
    "local",
    "downstream",
    "boundary",
    "through",
    "limit",
    "kind",
    "evidence",
    "timing",
    "maturity",
    "choice",
    "stage",
];

pub(super) struct Entry<'a> {
    pub file: &'a str,
    /// "on line 3"
    pub place: String,
    /// The line of each field, where that is known.
    pub lines: Vec<(String, usize)>,
    pub fields: Value,
}

fn as_text(value: Value) -> Value {
    if value.is_number() || value.is_boolean() { value.to_string().into() } else { value }
}

fn as_list(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(as_text).collect(),
        one => vec![as_text(one)].into(),
    }
}

/// `1_000` and `5%` are numbers too. A whole one becomes an integer, so that it can fill a count.
fn number(text: &str) -> Option<Value> {
    let mut plain = text.trim().replace('_', "");
    if let Some(percent) = plain.strip_suffix('%') {
        plain = format!("{}e-2", percent.trim());
    }
    let number = plain.parse::<Finite>().ok()?.get();
    Some(if number.fract() == 0.0 && number.abs() < 1e15 { Value::from(number as i64) } else { number.into() })
}

/// What cannot be made the type that its field has is left as it is, to be refused by name.
fn typed(key: &str, value: Value) -> Value {
    match (key, as_text(value)) {
        (_, Value::Null) => Value::Null,
        ("where", Value::Object(fields)) => {
            fields.into_iter().map(|(dimension, values)| (dimension, as_list(values))).collect()
        }
        ("stages", Value::Array(items)) => items
            .into_iter()
            .map(|item| if let Value::Object(fields) = item { tidy(fields).into() } else { item })
            .collect(),
        (_, value) if LISTS.contains(&key) => as_list(value),
        (_, Value::String(text)) if NUMBERS.contains(&key) => number(&text).unwrap_or(text.into()),
        (_, Value::String(text)) if FLAGS.contains(&key) => {
            text.to_lowercase().parse::<bool>().map_or(text.into(), Value::Bool)
        }
        (_, Value::String(text)) if CHOICES.contains(&key) => plain_name(&text).into(),
        (_, Value::String(text)) => text.trim().into(),
        (_, value) => value,
    }
}

fn tidy(fields: Map<String, Value>) -> Map<String, Value> {
    let mut tidied = Map::new();
    for (key, value) in fields {
        let value = typed(&key, value);
        if !value.is_null() {
            tidied.insert(key, value);
        }
    }
    tidied
}

/// Why serde refused a field, without Rust's words.
fn plain_cause(key: &str, value: &Value, cause: &str) -> String {
    // Most metrics can be in no plan, so their names would only mislead.
    if ["metric", "local", "downstream"].contains(&key) && cause.contains("unknown variant") {
        let usable = PlanMetric::all().iter().map(|info| info.metric.name()).collect::<Vec<_>>().join(", ");
        return format!("unknown value {value}, expected one of {usable}");
    }
    cause
        .replace("expected u32", "expected a whole number")
        .replace("expected f64", "expected a number")
        .replace("unknown variant", "unknown value")
}

impl Entry<'_> {
    /// A field's own line, or failing that the entry's place.
    fn place_of(&self, key: &str) -> String {
        match self.lines.iter().find(|(own, _)| own == key) {
            Some((_, line)) => format!("on line {line}"),
            None => self.place.clone(),
        }
    }

    fn wrong(&self, key: &str, cause: String) -> Error {
        bad_file(self.file, format!("{}, {cause}", self.place_of(key)))
    }

    fn parse<T: DeserializeOwned>(&self, noun: &str, required: &[&str]) -> Result<T> {
        let Some(fields) = self.fields.as_object() else {
            return Err(self.wrong("", format!("a {noun} must be a table of fields")));
        };
        let fields = tidy(fields.clone());
        // Every field has a default, so each can be tried alone, and the one at fault is known by name.
        for (key, value) in &fields {
            if let Err(cause) = serde_json::from_value::<T>(Value::from_iter([(key.clone(), value.clone())])) {
                let cause = plain_cause(key, value, &cause.to_string());
                return Err(self.wrong(key, format!("the {noun}'s {key}: {cause}")));
            }
        }
        if let Some(key) = required.iter().find(|key| !fields.contains_key(**key)) {
            return Err(self.wrong("", format!("the {noun} has no {key}")));
        }
        serde_json::from_value(fields.into()).map_err(|cause| self.wrong("", cause.to_string()))
    }

    pub fn plan<T: Authored + DeserializeOwned>(&self) -> Result<T> {
        let plan: T = self.parse(T::NOUN, T::REQUIRED)?;
        plan.check().map_err(|(field, phrase)| self.wrong(field, format!("the {}'s {field} {phrase}", T::NOUN)))?;
        Ok(plan)
    }

    pub fn policy(mut self) -> Result<Policy> {
        let listed = match self.fields.as_object_mut().and_then(|fields| fields.remove("requirements")) {
            Some(Value::Array(items)) => items,
            Some(one) => vec![one],
            None => Vec::new(),
        };
        let mut requirements = Vec::new();
        for (fields, number) in listed.into_iter().zip(1..) {
            let place = self.place_of(&format!("requirement {number}"));
            let entry = Entry { file: self.file, place, lines: Vec::new(), fields };
            let rule: Rule = entry.parse("requirement", &["kind"])?;
            rule.check().map_err(|(field, phrase)| entry.wrong("", format!("the requirement's {field} {phrase}")))?;
            requirements.push(rule);
        }
        Ok(Policy { requirements, ..self.plan()? })
    }
}
