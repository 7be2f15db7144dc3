//! Chat messages, in the shapes that model providers and evaluation tools share, as a run's steps.

use std::collections::HashMap;

use backsight_record::{Step, StepKind, Transcript};
use serde_json::Value;

use super::json::{either, items, text};

fn is_kind(part: &Value, kinds: &[&str]) -> bool {
    part["type"].as_str().is_some_and(|kind| kinds.contains(&kind))
}

/// The name of a step that holds what a model thought.
pub(super) const REASONING: &str = "reasoning";

const CALLS: [&str; 2] = ["tool_use", "tool_call"];
const RESULTS: [&str; 2] = ["tool_result", "tool_call_response"];
const THOUGHTS: [&str; 3] = ["reasoning", "thinking", "redacted_thinking"];

/// What a model thought before it spoke, and what it then said. Some write the first between tags.
fn thought_and_said(content: &Value) -> (Option<String>, Option<String>) {
    let parts = items(content).iter().filter(|part| is_kind(part, &THOUGHTS));
    let thought = parts
        .filter_map(|part| text(either(part, &["reasoning", "thinking", "content", "text"])))
        .reduce(|all, next| format!("{all}\n{next}"));
    let spoken = said(content);
    match spoken.as_deref().and_then(|all| all.trim_start().strip_prefix("<think>")?.split_once("</think>")) {
        Some((thought, rest)) => {
            (Some(thought.trim().to_owned()), Some(rest.trim().to_owned()).filter(|rest| !rest.is_empty()))
        }
        None => (thought, spoken),
    }
}

/// A picture or a sound is only named.
fn part_in_words(part: &Value) -> Option<String> {
    let Some(kind) = part["type"].as_str() else { return text(part) };
    let words = match text(&part["text"]) {
        None if kind == "text" => text(&part["content"]),
        words => words,
    };
    Some(words.unwrap_or_else(|| format!("[{kind}]")))
}

/// What a message says.
fn said(content: &Value) -> Option<String> {
    let Value::Array(parts) = content else { return text(content) };
    let spoken =
        parts.iter().filter(|part| !is_kind(part, &CALLS) && !is_kind(part, &RESULTS) && !is_kind(part, &THOUGHTS));
    Some(spoken.filter_map(part_in_words).collect::<Vec<_>>().join("\n")).filter(|text| !text.is_empty())
}

pub(super) fn call(call: &Value) -> Step {
    let function = if call["function"].is_object() { &call["function"] } else { call };
    let name = text(either(function, &["name", "function"])).unwrap_or_else(|| "(unnamed)".to_owned());
    Step {
        arguments: text(either(function, &["arguments", "input", "args"])),
        ..Step::new(StepKind::Tool, Some(name), None)
    }
}

pub(super) fn steps(messages: &[Value]) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    // The step of each call that has no result yet, by the call's id.
    let mut waiting: HashMap<String, usize> = HashMap::new();
    for message in messages {
        let content = either(message, &["content", "parts"]);
        let role = message["role"].as_str().unwrap_or_default();
        let in_parts = items(content).iter().filter(|part| is_kind(part, &RESULTS));
        let mut results: Vec<_> = in_parts
            .map(|part| (either(part, &["tool_use_id", "id"]), either(part, &["content", "response", "result"])))
            .collect();
        if role == "tool" && results.is_empty() {
            results.push((&message["tool_call_id"], content));
        } else {
            let kind = match role {
                "system" | "developer" => StepKind::System,
                "user" | "human" => StepKind::User,
                _ => StepKind::Assistant,
            };
            let (thought, spoken) = thought_and_said(content);
            steps.extend(thought.map(|thought| Step::new(StepKind::Note, Some(REASONING.to_owned()), Some(thought))));
            steps.extend(spoken.map(|spoken| Step::new(kind, None, Some(spoken))));
        }
        for (id, result) in results {
            let result = said(result);
            let error = text(&message["error"]["message"]);
            match waiting.remove(&text(id).unwrap_or_default()) {
                Some(place) => (steps[place].text, steps[place].error) = (result, error),
                // A result that no call asked for is no call.
                None => steps.push(Step { error, ..Step::new(StepKind::Note, Some("tool result".to_owned()), result) }),
            }
        }
        let calls_in_parts = items(content).iter().filter(|part| is_kind(part, &CALLS));
        for made in items(&message["tool_calls"]).iter().chain(calls_in_parts) {
            waiting.insert(text(&made["id"]).unwrap_or_default(), steps.len());
            steps.push(call(made));
        }
    }
    steps
}

/// The answer is the last thing that the assistant said.
pub(super) fn transcript(steps: Vec<Step>) -> Transcript {
    let last = steps.iter().rev().find(|step| step.kind == StepKind::Assistant);
    Transcript { answer: last.and_then(|step| step.text.clone()), steps, ..Transcript::default() }
}
