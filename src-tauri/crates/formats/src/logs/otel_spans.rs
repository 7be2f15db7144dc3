//! One OpenTelemetry span, under the GenAI or the OpenInference conventions.

use backsight_record::{Finite, Giver, Name, Result, Step, StepKind, Verdict};
use serde_json::{Map, Value, json};

use super::chat;
use super::json::{either, elapsed_ms, items, name, nanoseconds, number, text, unquoted, written_time};
use super::trial::{Trial, evidence, verdict};
use crate::Spool;

pub(super) const EVALUATION: &str = "gen_ai.evaluation.result";
/// Attributes under these describe one call or its transport, not the run.
const NOT_METADATA: [&str; 15] = [
    "gen_ai.",
    "evaluations.",
    "llm.",
    "input.",
    "output.",
    "tool.",
    "openinference.",
    "gcp.vertex.",
    "http.",
    "url.",
    "net.",
    "network.",
    "telemetry.",
    "process.",
    "traceloop.entity.",
];

pub(super) struct Span {
    pub start: Option<i64>,
    pub end: Option<i64>,
    pub id: Option<Name>,
    pub parent: Option<Name>,
    pub is_of_agent: bool,
    pub is_tool: bool,
    pub error: Option<Name>,
    pub agent_version: Option<Name>,
    /// An evaluation may name only the response that it is about.
    pub response: Option<Name>,
    pub metadata: Vec<(String, String)>,
    /// In the spool.
    pub steps: Option<Name>,
    /// Its place among the resources.
    pub resource: usize,
}

fn any_value(value: &Value) -> Value {
    match value.as_object().and_then(|fields| fields.iter().next()) {
        Some((kind, inner)) if kind == "arrayValue" => items(&inner["values"]).iter().map(any_value).collect(),
        Some((kind, inner)) if kind == "kvlistValue" => attributes(&inner["values"]),
        Some((kind, inner)) if kind == "intValue" => unquoted(inner),
        Some((_, inner)) => inner.clone(),
        None => Value::Null,
    }
}

pub(super) fn attributes(list: &Value) -> Value {
    let pairs = items(list).iter().filter_map(|pair| Some((text(&pair["key"])?, any_value(&pair["value"]))));
    Value::Object(pairs.collect::<Map<_, _>>())
}

/// A label that is a pass or a fail decides. Any other leaves the score to speak.
fn graded(check: &Value, label: &Value, score: &Value, reason: Option<String>) -> Verdict {
    let check = text(check).unwrap_or_else(|| "evaluation".to_owned());
    let labelled = verdict(&check, label, reason.clone(), Giver::default());
    match number(score) {
        Some(score) if labelled.verdict.is_none() => verdict(&check, &score.into(), reason, Giver::default()),
        score => Verdict { score: score.and_then(Finite::new).or(labelled.score), ..labelled },
    }
}

pub(super) fn evaluation(event: &Value) -> Verdict {
    let field = |name: &str| &event[format!("gen_ai.evaluation.{name}")];
    let failure = text(&event["error.type"]).map(|kind| format!("The evaluator failed: {kind}"));
    graded(field("name"), field("score.label"), field("score.value"), failure.or(text(field("explanation"))))
}

/// GenAI gives them as events, and OpenInference as numbered attributes.
pub(super) fn evaluations(span: &Value, fields: &Value) -> Vec<Verdict> {
    let events = items(&span["events"]).iter().filter(|event| event["name"] == EVALUATION);
    let field = |place: usize, name: &str| &fields[format!("evaluations.{place}.evaluation.{name}")];
    let numbered = (0..).take_while(|&place| !field(place, "name").is_null());
    let numbered = numbered.map(|place| {
        graded(field(place, "name"), field(place, "label"), field(place, "score"), text(field(place, "explanation")))
    });
    events.map(|event| evaluation(&attributes(&event["attributes"]))).chain(numbered).collect()
}

/// What a call to a model was given, or gave back, with the tools that it asked for. `side` is the attribute that holds
/// all the messages, then the prefixes under which GenAI and OpenInference number them.
fn messages(fields: &Value, side: [&str; 3]) -> Vec<Step> {
    let [whole, numbered, inference] = side;
    let mut listed = items(&unquoted(&fields[whole])).to_vec();
    for (prefix, middle, function) in [(numbered, "", ""), (inference, "message.", "tool_call.function.")] {
        let part = |place: usize, name: &str| &fields[format!("{prefix}.{place}.{middle}{name}")];
        let call = |place: usize, nth: usize, name: &str| part(place, &format!("tool_calls.{nth}.{function}{name}"));
        let is_there = |&place: &usize| {
            !part(place, "role").is_null() || !part(place, "content").is_null() || !call(place, 0, "name").is_null()
        };
        for place in (0..).take_while(is_there) {
            let calls = (0..).take_while(|&nth| !call(place, nth, "name").is_null());
            let calls: Vec<Value> = calls
                .map(|nth| json!({ "name": call(place, nth, "name"), "arguments": call(place, nth, "arguments") }))
                .collect();
            listed.push(json!({ "role": part(place, "role"), "content": part(place, "content"), "tool_calls": calls }));
        }
    }
    let is_said = |step: &Step| step.kind != StepKind::Note || step.name.as_deref() == Some(chat::REASONING);
    chat::steps(&listed).into_iter().filter(is_said).collect()
}

impl Span {
    pub fn of(span: &Value, fields: &Value, resource: usize, spool: &Spool) -> Result<Self> {
        let (start, end) = (nanoseconds(&span["startTimeUnixNano"]), nanoseconds(&span["endTimeUnixNano"]));
        let has_failed = number(&span["status"]["code"]) == Some(2.0) || span["status"]["code"] == "STATUS_CODE_ERROR";
        let why = text(&span["status"]["message"]).or(text(&fields["error.type"]));
        let error = has_failed.then(|| why.unwrap_or_else(|| "Its span ended in an error".to_owned()));
        let is_tool = fields["gen_ai.operation.name"] == "execute_tool" || fields["openinference.span.kind"] == "TOOL";
        let steps = if is_tool {
            vec![Step {
                arguments: text(either(
                    fields,
                    &["gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args", "input.value"],
                )),
                text: text(either(
                    fields,
                    &["gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "output.value"],
                )),
                error: error.clone(),
                at: start.map(written_time),
                duration_ms: elapsed_ms(start, end).and_then(Finite::new),
                ..Step::new(
                    StepKind::Tool,
                    text(either(fields, &["gen_ai.tool.name", "tool.name"])).or(text(&span["name"])),
                    None,
                )
            }]
        } else {
            let mut given = messages(fields, ["gen_ai.input.messages", "gen_ai.prompt", "llm.input_messages"]);
            given.retain(|step| step.kind != StepKind::Tool);
            [given, messages(fields, ["gen_ai.output.messages", "gen_ai.completion", "llm.output_messages"])].concat()
        };
        let all = || fields.as_object().into_iter().flatten();
        let mut described = Trial::default();
        described.describe("model", either(fields, &["gen_ai.request.model", "llm.model_name"]));
        described.describe("agent", &fields["gen_ai.agent.name"]);
        for (key, value) in all() {
            if !is_tool && !NOT_METADATA.iter().any(|prefix| key.starts_with(prefix)) {
                described.describe(key, value);
            }
        }
        Ok(Self {
            start,
            end,
            id: name(&span["spanId"]),
            parent: name(&span["parentSpanId"]),
            is_of_agent: all().any(|(key, _)| key.starts_with("gen_ai.") || key.starts_with("openinference.")),
            is_tool,
            error: error.as_deref().map(evidence),
            agent_version: name(&fields["gen_ai.agent.version"]),
            response: name(&fields["gen_ai.response.id"]),
            metadata: described.metadata,
            steps: if steps.is_empty() { None } else { Some(spool.put(&steps)?) },
            resource,
        })
    }
}
