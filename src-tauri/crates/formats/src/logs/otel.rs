//! OpenTelemetry GenAI spans and evaluation events, in OTLP JSON. A trace is a run.

use std::collections::{BTreeMap, HashMap};

use backsight_record::words::{counted, to_u32};
use backsight_record::{Name, Result, Step, StepKind, Verdict};
use serde_json::Value;

use super::gather::{Log, Unfinished};
use super::json::{either, elapsed_ms, name, text, written_time};
use super::otel_spans::{EVALUATION, Span, attributes, evaluation, evaluations};
use super::trial::Trial;
use super::walk::Route;
use super::{Reader, chat};
use crate::text::bad_file;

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
    /// Evaluations that name a response and no trace.
    by_response: Vec<(Name, Verdict)>,
}

/// A tool that fails is part of a run, and so is a call to a model that a later one made good. A failure at the top ends it.
fn error_of(spans: &[Span]) -> Option<Name> {
    if let Some(error) = spans.iter().filter(|span| span.parent.is_none()).find_map(|span| span.error.clone()) {
        return Some(error);
    }
    let first = spans.iter().find(|span| span.is_of_agent)?;
    if first.is_tool || first.error.is_none() {
        return None;
    }
    let has_parts = spans.iter().any(|span| span.parent.is_some() && span.parent == first.id);
    let deciding = if has_parts { first } else { spans.iter().rfind(|span| span.is_of_agent && !span.is_tool)? };
    deciding.error.clone()
}

fn trace_id(piece: &Value) -> Option<Name> {
    name(either(piece, &["traceId", "trace_id"]))
}

impl Otel {
    fn trace(&mut self, piece: &Value, line: u32, log: &mut Log) -> Option<&mut Trace> {
        let Some(id) = trace_id(piece) else {
            log.fault(line, "traceId", "", "the trace's id");
            return None;
        };
        Some(self.traces.entry(id).or_insert_with(|| Trace { line, ..Trace::default() }))
    }

    fn span(&mut self, span: &Value, line: u32, log: &mut Log) -> Result<()> {
        let fields = attributes(&span["attributes"]);
        let resource = self.resources.len();
        let Some(trace) = self.trace(span, line, log) else { return Ok(()) };
        trace.verdicts.extend(evaluations(span, &fields));
        trace.spans.push(Span::of(span, &fields, resource, &log.spool)?);
        Ok(())
    }

    /// Only evaluations are read. One that names no trace may name a response instead.
    fn log_record(&mut self, record: &Value, line: u32, log: &mut Log) {
        let fields = attributes(&record["attributes"]);
        if record["eventName"] != EVALUATION && fields["event.name"] != EVALUATION {
            return;
        }
        if trace_id(record).is_none()
            && let Some(response) = name(&fields["gen_ai.response.id"])
        {
            self.by_response.push((response, evaluation(&fields)));
        } else if let Some(trace) = self.trace(record, line, log) {
            trace.verdicts.push(evaluation(&fields));
        }
    }

    /// Takes in another file's, which may hold more of the same traces.
    pub fn absorb(&mut self, other: Self) {
        for (id, Trace { line, spans, verdicts }) in other.traces {
            let trace = self.traces.entry(id).or_insert_with(|| Trace { line, ..Trace::default() });
            trace
                .spans
                .extend(spans.into_iter().map(|span| Span { resource: span.resource + self.resources.len(), ..span }));
            trace.verdicts.extend(verdicts);
        }
        self.resources.extend(other.resources);
        self.by_response.extend(other.by_response);
    }

    /// Returns how many evaluations are of a response that no span has.
    fn place_by_response(&mut self) -> u32 {
        let mut traces = HashMap::new();
        for (id, trace) in &self.traces {
            traces.extend(trace.spans.iter().filter_map(|span| Some((span.response.clone()?, id.clone()))));
        }
        let mut unplaced = 0;
        for (response, verdict) in self.by_response.drain(..) {
            match traces.get(&response).and_then(|id| self.traces.get_mut(id)) {
                Some(trace) => trace.verdicts.push(verdict),
                None => unplaced += 1,
            }
        }
        unplaced
    }

    fn trial(&self, id: Name, Trace { line, mut spans, mut verdicts }: Trace, log: &Log) -> Result<Trial> {
        spans.sort_by(|a, b| (a.start, a.parent.is_some(), &a.id).cmp(&(b.start, b.parent.is_some(), &b.id)));
        // An exporter that retries sends a span twice.
        spans.dedup_by(|a, b| a.id.is_some() && a.id == b.id);
        let start = spans.iter().filter_map(|span| span.start).min();
        let end = spans.iter().filter_map(|span| span.end).max();
        let agent = spans.iter().find(|span| span.is_of_agent);
        let resource = agent.and_then(|span| self.resources.get(span.resource)).unwrap_or(&Value::Null);
        let mut service: Vec<String> =
            ["service.name", "service.version"].iter().filter_map(|key| text(&resource[key])).collect();
        service.extend(spans.iter().find_map(|span| span.agent_version.as_deref()).map(str::to_owned));
        service.dedup();
        let mut trial = Trial {
            line,
            system: (!service.is_empty()).then(|| service.join(" ").into()),
            trial: Some(id),
            at: start.map(written_time),
            latency_ms: elapsed_ms(start, end),
            error: error_of(&spans),
            ..Trial::default()
        };
        // Where tools have no spans of their own, the calls that the model asked for are all that is known of them.
        let has_tool_spans = spans.iter().any(|span| span.is_tool);
        let mut steps: Vec<Step> = Vec::new();
        for span in &spans {
            span.metadata.iter().for_each(|(key, value)| trial.describe(key, &value.as_str().into()));
            let own: Vec<Step> = span.steps.as_ref().map(|id| log.spool.get(id)).transpose()?.unwrap_or_default();
            // Each call to a model repeats the conversation so far.
            let is_new = |step: &Step| match step.kind {
                StepKind::Tool => span.is_tool || (!has_tool_spans && !steps.contains(step)),
                _ => !steps.contains(step),
            };
            let new: Vec<Step> = own.into_iter().filter(is_new).collect();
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
            self.log_record(&piece, line, log);
        } else if !path.is_empty() {
            self.resources.push(attributes(&piece["resource"]["attributes"]));
        }
        Ok(())
    }

    fn finish(&mut self, log: &mut Log) -> Result<()> {
        log.unfinished = Some(Unfinished::Traces(std::mem::take(self)));
        Ok(())
    }
}

impl Otel {
    pub fn make_runs(mut self, log: &mut Log) -> Result<()> {
        let mut others = 0;
        let mut spanless = 0;
        let unplaced = self.place_by_response();
        if unplaced > 0 {
            log.warn(format!(
                "left out {} of a response that no span has. Import spans and log records together.",
                counted(unplaced, "evaluation")
            ));
        }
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
                format!("none of its {} has a gen_ai or OpenInference span", counted(to_u32(others), "trace")),
            ));
        }
        if others > 0 {
            log.warn(format!("left out {} with no gen_ai span.", counted(to_u32(others), "trace")));
        }
        if spanless > 0 {
            log.warn(format!(
                "it has verdicts but no spans for {}. Import spans and log records together to join them.",
                counted(spanless, "trace")
            ));
        }
        log.caveat("Traces may have been sampled, so these may not be all of the runs".to_owned());
        Ok(())
    }
}
