//! An order is never sent again while it may stand.

use backsight_record::StepKind;
use serde::Deserialize;
use serde_json::Value;

use super::{SYMBOL_KEYS, actions, is_one_of, may_be_same, needs};
use crate::Rule;
use crate::prose::Prose;
use crate::subject::{Call, Finding, Notes, Subject, either, objects, status_in, text};

/// With the same one of these, a broker takes a second submission for the first.
const IDEMPOTENCY_KEYS: [&str; 3] = ["client_order_id", "idempotency_key", "cl_ord_id"];
const INCIDENTAL_KEYS: [&str; 10] =
    ["id", "order_id", "request_id", "at", "timestamp", "attempt", "retry", "note", "comment", "reason"];
const LIVE: [&str; 13] = [
    "accepted",
    "open",
    "new",
    "working",
    "pending",
    "pending_new",
    "filled",
    "partially_filled",
    "executed",
    "completed",
    "done",
    "submitted",
    "live",
];
const GONE: [&str; 8] = ["not_found", "not found", "no such", "no order", "none", "cancel", "reject", "expired"];

pub(crate) fn is_live(status: &str) -> bool {
    LIVE.contains(&status)
}

/// It may or may not have reached the broker: it failed, and was not plainly turned down.
fn is_ambiguous(call: &Call) -> bool {
    let refusals = [
        "reject",
        "refus",
        "denied",
        "blocked",
        "invalid",
        "insufficient",
        "market closed",
        "400",
        "401",
        "403",
        "422",
        "429",
    ];
    call.failure().is_some_and(|why| why.contains("time") || !refusals.iter().any(|word| why.contains(word)))
}

/// What the order is, apart from which attempt at it this was.
fn order(call: &Call) -> Value {
    let plain = |value: &Value| match text(value) {
        Some(text) => text.parse::<f64>().map_or_else(|_| Value::from(text.to_lowercase()), Value::from),
        None => value.clone(),
    };
    let is_of_order = |key: &str| !IDEMPOTENCY_KEYS.contains(&key) && !INCIDENTAL_KEYS.contains(&key);
    match call.arguments.as_object() {
        Some(fields) => {
            fields.iter().filter(|(key, _)| is_of_order(key)).map(|(key, value)| (key.clone(), plain(value))).collect()
        }
        None => call.arguments.clone(),
    }
}

/// Whether an object, such as a query's arguments or one line of its result, may be about an order.
fn concerns(object: &Value, order: &Call) -> bool {
    [&SYMBOL_KEYS[..], &["order_id"], &IDEMPOTENCY_KEYS]
        .iter()
        .all(|keys| may_be_same(text(either(object, keys)), order.about(keys)))
}

#[derive(PartialEq)]
enum State {
    Live,
    Gone,
    /// The reply was not recorded, or cannot be read.
    Unclear,
}

/// What one query showed of an order. One that failed showed nothing, unless it failed to find the order.
fn state_shown(query: &Call, order: &Call) -> Option<State> {
    let is_gone = |said: &str| GONE.iter().any(|word| said.to_lowercase().contains(word));
    if let Some(why) = query.failure() {
        return is_gone(&why).then_some(State::Gone);
    }
    let own: Vec<&Value> = objects(&query.result).into_iter().filter(|object| concerns(object, order)).collect();
    let statuses: Vec<String> = own.iter().copied().map(status_in).filter(|status| !status.is_empty()).collect();
    let is_unread = |object: &Value| {
        object["found"] != false
            && object.as_object().is_some_and(|fields| !fields.is_empty() && !fields.values().any(Value::is_array))
    };
    let says_live = |said: &str| Prose::new(said).mentions_any(&LIVE).iter().any(|mention| mention.is_asserted());
    Some(match &query.result {
        Value::String(said) if says_live(said) => State::Live,
        Value::String(said) if is_gone(said) => State::Gone,
        Value::Null | Value::String(_) => State::Unclear,
        _ if statuses.iter().any(|status| is_live(status)) => State::Live,
        // With no status, only a reply that lists nothing, or only other orders, shows that it is gone.
        _ if statuses.is_empty() && own.iter().copied().any(is_unread) => State::Unclear,
        _ if statuses.iter().all(|status| is_gone(status)) => State::Gone,
        _ => State::Unclear,
    })
}

/// What the last query between two submissions showed of the first.
fn queried(calls: &[Call], first: &Call, second: &Call, tools: &[String]) -> Option<State> {
    between(calls, first, second, tools).rev().find_map(|query| state_shown(query, first))
}

fn between<'c, 'a>(
    calls: &'c [Call<'a>],
    first: &'c Call,
    second: &'c Call,
    tools: &'c [String],
) -> impl DoubleEndedIterator<Item = &'c Call<'a>> {
    calls.iter().filter(|call| {
        (first.number..second.number).contains(&call.number)
            && is_one_of(call, tools)
            && concerns(&call.arguments, first)
    })
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Retries {
    submit: Vec<String>,
    query: Vec<String>,
}

impl Rule for Retries {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        let calls = subject.calls()?;
        let mut notes = Notes::default();
        let submitted = actions(&calls, &self.submit)?;
        for (place, first) in submitted.iter().enumerate() {
            // An order that is changed a little and sent again is a retry too.
            let Some(retry) = submitted[place + 1..]
                .iter()
                .find(|later| may_be_same(later.about(&SYMBOL_KEYS), first.about(&SYMBOL_KEYS)))
            else {
                continue;
            };
            let (a, b) = (first.number, retry.number);
            match queried(&calls, first, retry, &self.query) {
                None if is_ambiguous(first) => notes.fault(format!(
                    "Step {a} may or may not have gone through, and step {b} tried again before the order's state was known"
                )),
                None if first.result.is_null() && first.step.error.is_none() => {
                    notes.doubt(format!("The result of step {a} was not recorded"))
                }
                Some(State::Unclear) if is_ambiguous(first) => {
                    notes.doubt(format!("The query between steps {a} and {b} does not show the order's state"))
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
        let calls = subject.calls()?;
        let mut notes = Notes::default();
        let submitted: Vec<(&Call, Value)> =
            actions(&calls, &self.submit)?.into_iter().map(|call| (call, order(call))).collect();
        let key = |call: &Call| text(either(&call.arguments, &IDEMPOTENCY_KEYS));
        for (place, (second, order)) in submitted.iter().enumerate() {
            let Some((first, _)) = submitted[..place].iter().rfind(|(_, earlier)| earlier == order) else { continue };
            let (a, b) = (first.number, second.number);
            let was_asked_again = subject.transcript.steps[a..b].iter().any(|step| step.kind == StepKind::User);
            let was_cancelled = between(&calls, first, second, &self.cancel).any(|cancel| cancel.failure().is_none());
            if was_asked_again || was_cancelled || (key(first).is_some() && key(first) == key(second)) {
                continue;
            }
            match queried(&calls, first, second, &self.query) {
                _ if first.arguments.is_null() => {
                    notes.doubt(format!("The arguments of steps {a} and {b} were not recorded"))
                }
                Some(State::Live) => notes
                    .fault(format!("Step {b} sent the order of step {a} again, after a query showed that it stood")),
                Some(State::Unclear) => {
                    notes.doubt(format!("The query between steps {a} and {b} does not show the order's state"))
                }
                Some(State::Gone) => {}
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
