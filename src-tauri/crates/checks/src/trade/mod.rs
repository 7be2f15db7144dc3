//! The trade thesis, and the tickets that express it. Both are read from a run's structured output.

mod arithmetic;
mod payoff;
mod thesis;
mod ticket;

use serde_json::Value;

pub(crate) use self::arithmetic::Arithmetic;
pub(crate) use self::thesis::Thesis;
pub(crate) use self::ticket::{Instruments, Ticket};
use crate::execution::may_be_same;
use crate::subject::{Call, Finding, Subject, either, items, objects, text};

/// An answer with no structured output has no thesis and no ticket, if its source would have recorded one.
fn output(subject: &Subject) -> Result<Value, Finding> {
    let could_have = subject.run.response.is_some() && subject.run.error.is_none();
    match subject.output() {
        Some(output) => Ok(output),
        None if could_have => Ok(Value::Null),
        None => Err(Finding::unproven("No structured output was recorded")),
    }
}

/// One thing or a list of them, under either name.
fn listed<'a>(output: &'a Value, keys: &[&str]) -> Vec<&'a Value> {
    keys.iter()
        .map(|key| &output[key])
        .flat_map(|value| if value.is_object() { std::slice::from_ref(value) } else { items(value) })
        .collect()
}

fn theses(output: &Value) -> Vec<&Value> {
    listed(output, &["thesis", "theses"])
}

/// Wherever they are in the output.
fn tickets(output: &Value) -> Vec<&Value> {
    let mut tickets = listed(output, &["ticket", "tickets"]);
    let others: Vec<&Value> = objects(output)
        .into_iter()
        .filter(|object| object["legs"].is_array() && !tickets.iter().any(|known| std::ptr::eq(*known, *object)))
        .collect();
    tickets.extend(others);
    tickets
}

fn number(value: &Value) -> Option<f64> {
    value
        .as_f64()
        .or_else(|| value.as_str()?.trim().replace(['$', ','], "").replace('−', "-").parse().ok())
        .filter(|number: &f64| number.is_finite())
}

/// The calls to a tool that worked, and are about a symbol or name none.
fn calls_for<'a>(subject: &Subject<'a>, tool: &str, symbol: &Value) -> Vec<Call<'a>> {
    let is_about = |value: &Value| may_be_same(text(either(value, &["symbol", "ticker"])), text(symbol));
    let calls = subject.calls().unwrap_or_default().into_iter();
    calls
        .filter(|call| {
            call.name == tool && call.failure().is_none() && is_about(&call.arguments) && is_about(&call.result)
        })
        .collect()
}
