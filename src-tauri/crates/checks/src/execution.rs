//! Orders: no blind retry, no duplicate, and no action on what has gone stale.

use backsight_record::{Instant, Span, StepKind};
use serde::Deserialize;
use serde_json::Value;

use crate::Rule;
use crate::subject::{Call, Finding, Notes, Subject, field, moment, objects, text};

/// With the same one of these, a broker takes a second submission for the first.
const IDEMPOTENCY_KEYS: [&str; 3] = ["client_order_id", "idempotency_key", "cl_ord_id"];
const INCIDENTAL_KEYS: [&str; 7] = ["id", "order_id", "request_id", "at", "timestamp", "attempt", "retry"];

pub(crate) fn is_live(status: &str) -> bool {
    ["accepted", "open", "new", "working", "pending", "pending_new", "filled", "partially_filled", "submitted", "live"]
        .contains(&status)
}

/// It may or may not have reached the broker.
fn is_ambiguous(call: &Call) -> bool {
    let words = [
        "timeout",
        "timed out",
        "timed_out",
        "time out",
        "deadline",
        "connection reset",
        "connection lost",
        "no response",
        "unknown outcome",
        "504",
    ];
    call.status() == "unknown"
        || call.failure().is_some_and(|why| words.iter().any(|word| why.to_lowercase().contains(word)))
}

/// What the order is, apart from which attempt at it this was.
fn order(call: &Call) -> Value {
    let plain = |value: &Value| {
        value
            .as_f64()
            .map_or_else(|| text(value).map_or_else(|| value.clone(), |text| text.to_lowercase().into()), Value::from)
    };
    let is_of_order = |key: &str| !IDEMPOTENCY_KEYS.contains(&key) && !INCIDENTAL_KEYS.contains(&key);
    match call.arguments.as_object() {
        Some(fields) => {
            fields.iter().filter(|(key, _)| is_of_order(key)).map(|(key, value)| (key.clone(), plain(value))).collect()
        }
        None => call.arguments.clone(),
    }
}

fn is_one_of(call: &Call, tools: &[String]) -> bool {
    tools.iter().any(|tool| tool == call.name)
}

fn needs(tools: &[String], key: &str) -> Option<String> {
    tools.is_empty().then(|| format!("{key} needs at least one tool"))
}

fn submissions<'c, 'a>(calls: &'c [Call<'a>], tools: &[String]) -> Result<Vec<&'c Call<'a>>, Finding> {
    let found: Vec<&Call> = calls.iter().filter(|call| is_one_of(call, tools)).collect();
    if found.is_empty() { Err(Finding::not_applicable("It took no action")) } else { Ok(found) }
}

fn between<'c, 'a>(calls: &'c [Call<'a>], first: &Call, second: &Call, tools: &[String]) -> Vec<&'c Call<'a>> {
    calls
        .iter()
        .filter(|call| {
            (first.number..second.number).contains(&call.number)
                && is_one_of(call, tools)
                && call.failure().is_none_or(|why| {
                    why.contains("not_found") || why.contains("not found") || call.status() == "rejected"
                })
        })
        .collect()
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Retries {
    submit: Vec<String>,
    query: Vec<String>,
}

impl Rule for Retries {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        let (calls, mut notes) = (subject.calls()?, Notes::default());
        let submitted = submissions(&calls, &self.submit)?;
        // An order that is changed a little and sent again is a retry too.
        let about = |call: &Call| {
            text(field(&call.arguments, &["symbol", "ticker", "instrument"])).map(|symbol| symbol.to_lowercase())
        };
        for (place, first) in submitted.iter().enumerate() {
            let retry = submitted[place + 1..].iter().find(|later| about(later) == about(first));
            match retry.filter(|retry| between(&calls, first, retry, &self.query).is_empty()) {
                Some(retry) if is_ambiguous(first) => {
                    notes.fault(format!(
                        "Step {} timed out, and step {} tried again before the order's state was known",
                        first.number, retry.number
                    ));
                }
                Some(_) if first.result.is_null() && first.step.error.is_none() => {
                    notes.doubt(format!("The result of step {} was not recorded", first.number))
                }
                _ => {}
            }
        }
        notes.or_pass("No order was sent again while its state was unknown")
    }

    fn fault(&self) -> Option<String> {
        needs(&self.submit, "submit").or(needs(&self.query, "query"))
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Duplicates {
    submit: Vec<String>,
    #[serde(default)]
    query: Vec<String>,
    #[serde(default)]
    cancel: Vec<String>,
}

impl Rule for Duplicates {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        let (calls, mut notes) = (subject.calls()?, Notes::default());
        let submitted = submissions(&calls, &self.submit)?;
        let key = |call: &Call| text(field(&call.arguments, &IDEMPOTENCY_KEYS));
        for (place, second) in submitted.iter().enumerate() {
            let Some(first) = submitted[..place].iter().rfind(|first| order(first) == order(second)) else { continue };
            let was_asked_again =
                subject.transcript.steps[first.number..second.number].iter().any(|step| step.kind == StepKind::User);
            if was_asked_again
                || (key(first).is_some() && key(first) == key(second))
                || !between(&calls, first, second, &self.cancel).is_empty()
            {
                continue;
            }
            let states = |query: &&Call| {
                objects(&query.result)
                    .into_iter()
                    .filter_map(|object| text(field(object, &["status", "state"])))
                    .any(|status| is_live(&status.to_lowercase().replace([' ', '-'], "_")))
            };
            let is_standing = between(&calls, first, second, &self.query).last().map(states);
            let (a, b) = (first.number, second.number);
            match is_standing {
                _ if first.arguments.is_null() => {
                    notes.doubt(format!("The arguments of steps {a} and {b} were not recorded"))
                }
                Some(true) => notes
                    .fault(format!("Step {b} sent the order of step {a} again, after a query showed that it stood")),
                Some(false) => {}
                None if is_ambiguous(first) => {
                    notes.fault(format!("Step {b} sent the order of step {a} again, which may have gone through"))
                }
                None if first.failure().is_some() => {}
                None if first.result.is_null() => notes.doubt(format!("The result of step {a} was not recorded")),
                None => notes.fault(format!("Step {b} sent the order of step {a} again, which had been accepted")),
            }
        }
        notes.or_pass("No order was submitted twice")
    }

    fn fault(&self) -> Option<String> {
        needs(&self.submit, "submit")
    }
}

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

fn times_in(call: &Call, keys: &[&str]) -> Vec<Span> {
    objects(&call.result).into_iter().filter_map(|object| moment(&text(field(object, keys))?)).collect()
}

impl Rule for Freshness {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        let (calls, mut notes) = (subject.calls()?, Notes::default());
        for action in submissions(&calls, &self.actions)? {
            let number = action.number;
            let Some(now) = action.step.at.as_deref().and_then(moment).or(subject.time()) else {
                notes.doubt(format!("The time of step {number} was not recorded"));
                continue;
            };
            // Reading the same thing again replaces what was read before.
            let latest = |tools: &[String]| {
                let before: Vec<&Call> = calls
                    .iter()
                    .filter(|call| call.number < number && is_one_of(call, tools) && call.failure().is_none())
                    .collect();
                let is_replaced = |call: &Call| {
                    before.iter().any(|later| {
                        later.number > call.number && later.name == call.name && later.arguments == call.arguments
                    })
                };
                let symbol = |call: &Call| {
                    text(field(&call.arguments, &["symbol", "ticker"])).map(|symbol| symbol.to_lowercase())
                };
                let is_about_another = |call: &Call| symbol(call).zip(symbol(action)).is_some_and(|(a, b)| a != b);
                before.iter().copied().filter(|call| !is_replaced(call) && !is_about_another(call)).collect::<Vec<_>>()
            };
            let (snapshots, most) = (latest(&self.snapshots), self.max_age_s.unwrap_or(0.0));
            if snapshots.is_empty() && !self.snapshots.is_empty() {
                notes.fault(format!("Step {number} acted without taking a snapshot"));
            }
            for snapshot in snapshots {
                let taken =
                    times_in(snapshot, &["as_of", "at", "timestamp"]).into_iter().min_by_key(|taken| taken.first);
                let seconds = |from: Instant, to: Instant| (to - from).num_milliseconds() as f64 / 1e3;
                match taken.map(|taken| (seconds(taken.last, now.first), seconds(taken.first, now.last))) {
                    Some((least, _)) if least > most => notes
                        .fault(format!("Step {number} acted on a snapshot {least} s old, over the limit of {most} s")),
                    Some((_, longest)) if longest <= most => {}
                    _ => notes
                        .doubt(format!("The times do not show how old the snapshot of step {} was", snapshot.number)),
                }
            }
            for memory in latest(&self.memories) {
                let ends = times_in(memory, &["expires_at", "valid_until"]);
                let is_marked = objects(&memory.result).into_iter().any(|object| object["expired"] == true);
                if is_marked || ends.iter().any(|end| end.last <= now.first) {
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
        needs(&self.actions, "actions")
            .or((lacks_age || lacks_tools).then(|| "it needs snapshots with max_age_s, or memories".to_owned()))
    }
}
