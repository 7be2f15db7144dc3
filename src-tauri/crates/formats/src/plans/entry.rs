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

/// What cannot be made the type that its field has is left as it is, to be refused by name.
fn typed(key: &str, value: Value) -> Value {
    let number = |text: &str| {
        let plain = text.trim().replace('_', "");
        let number = plain
            .strip_suffix('%')
            .map_or_else(|| plain.clone(), |percent| format!("{}e-2", percent.trim()))
            .parse::<Finite>()
            .ok()?
            .get();
        Some(if number.fract() == 0.0 && number.abs() < 1e15 { Value::from(number as i64) } else { number.into() })
    };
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
    let one = |(key, value): (String, Value)| {
        Some((typed(&key, value), key)).filter(|(value, _)| !value.is_null()).map(|(value, key)| (key, value))
    };
    fields.into_iter().filter_map(one).collect()
}

impl Entry<'_> {
    fn wrong(&self, key: &str, cause: String) -> Error {
        let line = self.lines.iter().find(|(own, _)| own == key).map(|(_, line)| format!("on line {line}"));
        bad_file(self.file, format!("{}, {cause}", line.unwrap_or_else(|| self.place.clone())))
    }

    fn parse<T: DeserializeOwned>(&self, noun: &str, required: &[&str]) -> Result<T> {
        let fields = tidy(
            self.fields
                .as_object()
                .cloned()
                .ok_or_else(|| self.wrong("", format!("a {noun} must be a table of fields")))?,
        );
        // Every field has a default, so each can be tried alone, and the one at fault is known by name.
        for (key, value) in &fields {
            let cause = serde_json::from_value::<T>(Value::from_iter([(key.clone(), value.clone())]))
                .err()
                .map(|cause| cause.to_string());
            let plain = |cause: String| {
                cause
                    .replace("expected u32", "expected a whole number")
                    .replace("expected f64", "expected a number")
                    .replace("unknown variant", "unknown value")
            };
            // Most metrics can be in no plan, so their names would only mislead.
            let usable = || PlanMetric::all().iter().map(|info| info.metric.name()).collect::<Vec<_>>().join(", ");
            let cause = cause.map(|cause| {
                if ["metric", "local", "downstream"].contains(&key.as_str()) && cause.contains("unknown variant") {
                    format!("unknown value {value}, expected one of {}", usable())
                } else {
                    cause
                }
            });
            cause.map_or(Ok(()), |cause| Err(self.wrong(key, format!("the {noun}'s {key}: {}", plain(cause)))))?;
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
        let listed = self.fields.as_object_mut().and_then(|fields| fields.remove("requirements"));
        let mut requirements = Vec::new();
        for (fields, number) in listed
            .into_iter()
            .flat_map(|listed| if let Value::Array(items) = listed { items } else { vec![listed] })
            .zip(1..)
        {
            let line = self.lines.iter().find(|(key, _)| *key == format!("requirement {number}"));
            let entry = Entry {
                file: self.file,
                place: line.map_or_else(|| self.place.clone(), |(_, line)| format!("on line {line}")),
                lines: Vec::new(),
                fields,
            };
            let rule: Rule = entry.parse("requirement", &["kind"])?;
            rule.check().map_err(|(field, phrase)| entry.wrong("", format!("the requirement's {field} {phrase}")))?;
            requirements.push(rule);
        }
        Ok(Policy { requirements, ..self.plan()? })
    }
}
