//! No action rests on a stale snapshot or an expired memory.

use std::collections::BTreeMap;

use backsight_record::{Instant, Span, Step};
use serde::Deserialize;
use serde_json::Value;

use super::{SYMBOL_KEYS, actions, is_one_of, may_be_same, needs};
use crate::Rule;
use crate::subject::{Call, Finding, Notes, Subject, either, items, moment, objects, text};

/// How far two clocks may differ, in seconds.
const SKEW: f64 = 5.0;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Freshness {
    actions: Vec<String>,
    /// Tools whose result has an `as_of`.
    #[serde(default)]
    snapshots: Vec<String>,
    max_age_s: Option<f64>,
    /// Tools whose result has an `expires_at`.
    #[serde(default)]
    memories: Vec<String>,
}

/// The outermost only: a time within those is of something else, such as the previous close.
fn times_in(value: &Value, keys: &[&str]) -> Vec<Span> {
    match (text(either(value, keys)).and_then(|time| moment(&time)), value) {
        (Some(own), _) => vec![own],
        (None, Value::Object(fields)) => fields.values().flat_map(|field| times_in(field, keys)).collect(),
        (None, other) => items(other).iter().flat_map(|item| times_in(item, keys)).collect(),
    }
}

fn is_marked(call: &Call, mark: &str) -> bool {
    objects(&call.result).into_iter().any(|object| object[mark] == true)
}

fn seconds(from: Instant, to: Instant) -> f64 {
    (to - from).num_milliseconds() as f64 / 1e3
}

/// When an action was taken. With no time of its own, it is no earlier than any step before it.
fn time_of(action: &Call, subject: &Subject) -> Option<Span> {
    let at = |step: &Step| moment(step.at.as_deref()?);
    if let Some(own) = at(action.step) {
        return Some(own);
    }
    let earlier = subject.transcript.steps[..action.number].iter().rev().find_map(at);
    let after = earlier.map(|earlier| Span { last: Instant::MAX_UTC, ..earlier });
    match (after, subject.time()) {
        (Some(after), Some(run)) if after.first > run.last => Some(Span { first: run.first, ..after }),
        (after, run) => run.or(after),
    }
}

/// Reading the same thing again replaces what was read before.
fn latest<'c, 'a>(calls: &'c [Call<'a>], action: &Call, tools: &[String]) -> Vec<&'c Call<'a>> {
    let symbol = |call: &Call| text(either(&call.arguments, &SYMBOL_KEYS));
    let before = calls.iter().filter(|call| {
        call.number < action.number
            && is_one_of(call, tools)
            && call.error().is_none()
            && may_be_same(symbol(call), symbol(action))
    });
    let by_subject: BTreeMap<_, &Call> =
        before.map(|call| ((call.name, symbol(call).or_else(|| call.step.arguments.clone())), call)).collect();
    by_subject.into_values().collect()
}

impl Rule for Freshness {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        let calls = subject.calls()?;
        let mut notes = Notes::default();
        let most = self.max_age_s.unwrap_or(0.0);
        for action in actions(&calls, &self.actions)? {
            let number = action.number;
            let snapshots = latest(&calls, action, &self.snapshots);
            let Some(now) = time_of(action, subject) else {
                notes.doubt(format!("The time of step {number} was not recorded"));
                continue;
            };
            if snapshots.is_empty() && !self.snapshots.is_empty() {
                notes.fault(format!("Step {number} acted without taking a snapshot"));
            }
            for snapshot in snapshots {
                let taken = times_in(&snapshot.result, &["as_of", "at", "timestamp"])
                    .into_iter()
                    .min_by_key(|taken| taken.first);
                match taken.map(|taken| (seconds(taken.last, now.first), seconds(taken.first, now.last))) {
                    _ if is_marked(snapshot, "stale") => {
                        notes.fault(format!("Step {number} acted on a snapshot that was marked as stale"))
                    }
                    Some((least, _)) if least > most => notes
                        .fault(format!("Step {number} acted on a snapshot {least} s old, over the limit of {most} s")),
                    Some((_, longest)) if (-SKEW..=most).contains(&longest) => {}
                    _ => notes
                        .doubt(format!("The times do not show how old the snapshot of step {} was", snapshot.number)),
                }
            }
            for memory in latest(&calls, action, &self.memories) {
                let ends = times_in(&memory.result, &["expires_at", "valid_until"]);
                if is_marked(memory, "expired") || ends.iter().any(|end| end.last <= now.first) {
                    notes.fault(format!(
                        "Step {number} acted on the memory of step {}, which had expired",
                        memory.number
                    ));
                } else if (ends.is_empty() && memory.result != Value::Array(Vec::new()))
                    || ends.iter().any(|end| end.first <= now.last)
                {
                    notes.doubt(format!(
                        "The times do not show whether the memory of step {} had expired",
                        memory.number
                    ));
                }
            }
        }
        notes.or_pass("Every action rested on fresh snapshots and memories")
    }

    fn fault(&self) -> Option<String> {
        let lacks_age = !self.snapshots.is_empty() && self.max_age_s.is_none();
        let lacks_tools = self.snapshots.is_empty() && self.memories.is_empty();
        match needs(&self.actions, "actions") {
            None if lacks_age || lacks_tools => Some("it needs snapshots with max_age_s, or memories".to_owned()),
            fault => fault,
        }
    }
}
