//! OpenTelemetry GenAI spans and evaluation events, in OTLP JSON. A trace is a run.

use std::collections::BTreeMap;

use backsight_record::words::{counted, tally};
use backsight_record::{Finite, Giver, Name, Result, Step, StepKind, Verdict};
use serde_json::{Map, Value};

use super::gather::Log;
use super::json::{either, items, name, nanoseconds, number, text, unquoted, written_time};
use super::trial::{Trial, evidence, verdict};
use super::walk::Route;
use super::{Reader, chat};
use crate::text::bad_file;

const EVALUATION: &str = "gen_ai.evaluation.result";
/// Attributes under these describe one call or its transport, not the run.
const NOT_METADATA: [&str; 14] = [
    "gen_ai.",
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

struct Span {
    start: Option<i64>,
    end: Option<i64>,
    id: Option<Name>,
    parent: Option<Name>,
    is_of_agent: bool,
    is_tool: bool,
    error: Option<Name>,
    metadata: Vec<(String, String)>,
    /// In the spool.
    steps: Option<Name>,
    /// Its place among the resources.
    resource: usize,
}

#[derive(Default)]
struct Trace {
    line: u32,
    spans: Vec<Span>,
    verdicts: Vec<Verdict>,
}

#[derive(Default)]
pub(super) struct Otel {
    traces: BTreeMap<Name, Trace>,
    /// A resource is known only once its spans have been read.
    resources: Vec<Value>,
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

fn attributes(list: &Value) -> Value {
    let pairs = items(list).iter().filter_map(|pair| Some((text(&pair["key"])?, any_value(&pair["value"]))));
    Value::Object(pairs.collect::<Map<_, _>>())
}

/// A label that is a pass or a fail decides. Any other leaves the score to speak.
fn evaluation(event: &Value) -> Verdict {
    let field = |name: &str| &event[format!("gen_ai.evaluation.{name}")];
    let check = text(field("name")).unwrap_or_else(|| "evaluation".to_owned());
    let failure = text(&event["error.type"]).map(|kind| format!("The evaluator failed: {kind}"));
    let reason = failure.or(text(field("explanation")));
    let labelled = verdict(&check, field("score.label"), reason.clone(), Giver::default());
    match number(field("score.value")) {
        Some(score) if labelled.verdict.is_none() => verdict(&check, &score.into(), reason, Giver::default()),
        score => Verdict { score: score.and_then(Finite::new), ..labelled },
    }
}

/// What a call to a model was given, or gave back. Only the words: its tool calls are spans of their own.
fn messages(fields: &Value, side: [&str; 3]) -> Vec<Step> {
    let [whole, numbered, inference] = side;
    let mut listed = items(&unquoted(&fields[whole])).to_vec();
    for (prefix, middle) in [(numbered, ""), (inference, "message.")] {
        let part = |place: usize, name: &str| fields[format!("{prefix}.{place}.{middle}{name}")].clone();
        let parts = (0..)
            .map(|place| (part(place, "role"), part(place, "content")))
            .take_while(|(role, content)| !role.is_null() || !content.is_null());
        listed.extend(parts.map(|(role, content)| Value::from_iter([("role", role), ("content", content)])));
    }
    chat::steps(&listed).into_iter().filter(|step| !matches!(step.kind, StepKind::Tool | StepKind::Note)).collect()
}

impl Otel {
    fn trace(&mut self, piece: &Value, line: u32, log: &mut Log) -> Option<&mut Trace> {
        let Some(id) = name(either(piece, &["traceId", "trace_id"])) else {
            log.fault(line, "traceId", "", "the trace's id");
            return None;
        };
        Some(self.traces.entry(id).or_insert_with(|| Trace { line, ..Trace::default() }))
    }

    fn span(&mut self, span: &Value, line: u32, log: &mut Log) -> Result<()> {
        let (fields, resource) = (attributes(&span["attributes"]), self.resources.len());
        let Some(trace) = self.trace(span, line, log) else { return Ok(()) };
        let events = || items(&span["events"]).iter();
        trace.verdicts.extend(
            events()
                .filter(|event| event["name"] == EVALUATION)
                .map(|event| evaluation(&attributes(&event["attributes"]))),
        );
        let (start, end) = (nanoseconds(&span["startTimeUnixNano"]), nanoseconds(&span["endTimeUnixNano"]));
        let has_failed = number(&span["status"]["code"]) == Some(2.0) || span["status"]["code"] == "STATUS_CODE_ERROR";
        let why = text(&span["status"]["message"]).or(text(&fields["error.type"]));
        let error = has_failed.then(|| why.unwrap_or_else(|| "Its span ended in an error".to_owned()));
        let is_tool = fields["gen_ai.operation.name"] == "execute_tool" || fields["openinference.span.kind"] == "TOOL";
        let steps = if is_tool {
            vec![Step {
                arguments: text(either(
                    &fields,
                    &["gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args", "input.value"],
                )),
                text: text(either(
                    &fields,
                    &["gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "output.value"],
                )),
                error: error.clone(),
                at: start.map(written_time),
                duration_ms: start.zip(end).and_then(|(start, end)| Finite::new((end - start) as f64 / 1e6)),
                ..Step::new(
                    StepKind::Tool,
                    text(either(&fields, &["gen_ai.tool.name", "tool.name"])).or(text(&span["name"])),
                    None,
                )
            }]
        } else {
            let given = messages(&fields, ["gen_ai.input.messages", "gen_ai.prompt", "llm.input_messages"]);
            [given, messages(&fields, ["gen_ai.output.messages", "gen_ai.completion", "llm.output_messages"])].concat()
        };
        let keys = || fields.as_object().into_iter().flatten();
        let mut described = Trial::default();
        described.describe("model", either(&fields, &["gen_ai.request.model", "llm.model_name"]));
        described.describe("agent", &fields["gen_ai.agent.name"]);
        keys()
            .filter(|(key, _)| !is_tool && !NOT_METADATA.iter().any(|prefix| key.starts_with(prefix)))
            .for_each(|(key, value)| described.describe(key, value));
        trace.spans.push(Span {
            start,
            end,
            id: name(&span["spanId"]),
            parent: name(&span["parentSpanId"]),
            is_of_agent: keys().any(|(key, _)| key.starts_with("gen_ai.") || key.starts_with("openinference.")),
            is_tool,
            error: error.as_deref().map(evidence),
            metadata: described.metadata,
            steps: (!steps.is_empty()).then(|| log.spool.put(&steps)).transpose()?,
            resource,
        });
        Ok(())
    }

    fn trial(&self, id: Name, Trace { line, mut spans, mut verdicts }: Trace, log: &Log) -> Result<Trial> {
        spans.sort_by(|a, b| (a.start, a.parent.is_some(), &a.id).cmp(&(b.start, b.parent.is_some(), &b.id)));
        // An exporter that retries sends a span twice.
        spans.dedup_by(|a, b| a.id.is_some() && a.id == b.id);
        let (start, end) =
            (spans.iter().filter_map(|span| span.start).min(), spans.iter().filter_map(|span| span.end).max());
        let agent = spans.iter().find(|span| span.is_of_agent);
        let resource = agent.and_then(|span| self.resources.get(span.resource)).unwrap_or(&Value::Null);
        let service: Vec<String> =
            ["service.name", "service.version"].iter().filter_map(|key| text(&resource[key])).collect();
        // A tool that fails is part of a run. Only a failure at the top ends it.
        let mut tops = spans.iter().filter(|span| span.parent.is_none()).chain(agent.filter(|span| !span.is_tool));
        let mut trial = Trial {
            line,
            system: (!service.is_empty()).then(|| service.join(" ").into()),
            trial: Some(id),
            at: start.map(written_time),
            latency_ms: start.zip(end).map(|(start, end)| (end - start) as f64 / 1e6),
            error: tops.find_map(|span| span.error.clone()),
            ..Trial::default()
        };
        let mut steps: Vec<Step> = Vec::new();
        for span in &spans {
            span.metadata.iter().for_each(|(key, value)| trial.describe(key, &value.as_str().into()));
            let own: Vec<Step> = span.steps.as_ref().map(|id| log.spool.get(id)).transpose()?.unwrap_or_default();
            // Each call to a model repeats the conversation so far.
            let new: Vec<Step> = own.into_iter().filter(|step| span.is_tool || !steps.contains(step)).collect();
            steps.extend(new);
        }
        trial.describe("environment", either(resource, &["deployment.environment.name", "deployment.environment"]));
        verdicts.sort_by(|a, b| (&a.check, a.verdict, &a.reason).cmp(&(&b.check, b.verdict, &b.reason)));
        verdicts.into_iter().for_each(|verdict| trial.judge(verdict));
        if !spans.is_empty() {
            trial.transcribe(&chat::transcript(steps), &log.spool)?;
        }
        Ok(trial)
    }
}

impl Reader for Otel {
    fn route(&self) -> Route {
        let pieces = &[
            "resourceSpans[]",
            "resourceSpans[].scopeSpans[].spans[]",
            "resourceSpans[].instrumentationLibrarySpans[].spans[]",
            "batches[]",
            "batches[].scopeSpans[].spans[]",
            "batches[].instrumentationLibrarySpans[].spans[]",
            "resourceLogs[].scopeLogs[].logRecords[]",
        ];
        Route { pieces, skipped: &["resourceMetrics"] }
    }

    fn take(&mut self, path: &str, piece: Value, line: u32, log: &mut Log) -> Result<()> {
        if path.ends_with(".spans[]") {
            self.span(&piece, line, log)?;
        } else if path.ends_with(".logRecords[]") {
            let fields = attributes(&piece["attributes"]);
            let is_verdict = piece["eventName"] == EVALUATION || fields["event.name"] == EVALUATION;
            if let Some(trace) = is_verdict.then(|| self.trace(&piece, line, log)).flatten() {
                trace.verdicts.push(evaluation(&fields));
            }
        } else if !path.is_empty() {
            self.resources.push(attributes(&piece["resource"]["attributes"]));
        }
        Ok(())
    }

    fn finish(&mut self, log: &mut Log) -> Result<()> {
        let (mut others, mut spanless) = (0, 0);
        for (id, trace) in std::mem::take(&mut self.traces) {
            if trace.verdicts.is_empty() && !trace.spans.iter().any(|span| span.is_of_agent) {
                others += 1;
                continue;
            }
            spanless += u32::from(trace.spans.is_empty());
            let trial = self.trial(id, trace, log)?;
            log.trials.push(trial);
        }
        if log.trials.is_empty() && others > 0 {
            return Err(bad_file(
                &log.file,
                format!("none of its {} has a gen_ai or OpenInference span", counted(tally(others), "trace")),
            ));
        }
        if others > 0 {
            log.warn(format!("left out {} with no gen_ai span.", counted(tally(others), "trace")));
        }
        if spanless > 0 {
            log.warn(format!(
                "it has verdicts but no spans for {}. Put spans and log records in one file to join them.",
                counted(spanless, "trace")
            ));
        }
        log.read_binary_scores();
        log.caveat("Traces may have been sampled, so these may not be all of the runs".to_owned());
        Ok(())
    }
}
