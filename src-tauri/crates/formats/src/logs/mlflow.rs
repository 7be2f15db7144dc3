//! MLflow traces: one, one on each line, or a search's list. A trace is a run.

use backsight_record::words::counted;
use backsight_record::{Finite, Giver, Judge, Result, Step, StepKind, Transcript};
use serde_json::Value;

use super::Reader;
use super::gather::Log;
use super::json::{either, elapsed_ms, items, name, nanoseconds, number, text, unquoted, written_time};
use super::trial::{Trial, UNEXPLAINED_ERROR, evidence, verdict};
use super::walk::Route;

pub(super) const FORMAT: &str = "MLflow traces";

#[derive(Default)]
pub(super) struct Mlflow {
    /// How many traces were of a scorer's own work.
    of_scorers: u32,
}

fn attribute(span: &Value, key: &str) -> Value {
    unquoted(&span["attributes"][key])
}

fn is_root(span: &Value) -> bool {
    text(&span["parent_span_id"]).is_none()
}

fn failure(span: &Value) -> Option<String> {
    let has_failed =
        either(&span["status"], &["code", "status_code"]).as_str().is_some_and(|code| code.ends_with("ERROR"));
    has_failed.then(|| {
        text(either(&span["status"], &["message", "description"])).unwrap_or_else(|| UNEXPLAINED_ERROR.to_owned())
    })
}

fn transcript(info: &Value, spans: &[&Value]) -> Transcript {
    let root = spans.iter().find(|span| is_root(span));
    let whole = |key: &str, preview: &str| root.and_then(|span| text(&attribute(span, key))).or(text(&info[preview]));
    let mut steps = Vec::from_iter(
        whole("mlflow.spanInputs", "request_preview").map(|request| Step::new(StepKind::User, None, Some(request))),
    );
    for span in spans.iter().filter(|span| Some(*span) != root || attribute(span, "mlflow.spanType") == "TOOL") {
        let kind = if attribute(span, "mlflow.spanType") == "TOOL" { StepKind::Tool } else { StepKind::Note };
        let (start, end) = (nanoseconds(&span["start_time_unix_nano"]), nanoseconds(&span["end_time_unix_nano"]));
        steps.push(Step {
            arguments: text(&attribute(span, "mlflow.spanInputs")),
            error: failure(span),
            at: start.map(written_time),
            duration_ms: elapsed_ms(start, end).and_then(Finite::new),
            ..Step::new(kind, text(&span["name"]), text(&attribute(span, "mlflow.spanOutputs")))
        });
    }
    Transcript { steps, answer: whole("mlflow.spanOutputs", "response_preview"), ..Transcript::default() }
}

fn assess(assessment: &Value, trial: &mut Trial) {
    let Some(check) = text(either(assessment, &["assessment_name", "name"])) else { return };
    let is_valid = assessment["valid"] != false;
    // An expectation is what should have happened, not a score.
    if assessment["expectation"].is_object() {
        let expectation = &assessment["expectation"];
        let serialised = unquoted(&expectation["serialized_value"]["value"]);
        if is_valid {
            trial.describe(&check, if serialised.is_null() { &expectation["value"] } else { &serialised });
        }
        return;
    }
    // It only links the trace to a known issue.
    if assessment["issue"].is_object() {
        return trial.describe("issue", &assessment["issue"]["issue_name"]);
    }
    let by = match assessment["source"]["source_type"].as_str() {
        Some("HUMAN") => Some(Judge::Person),
        Some("LLM_JUDGE" | "AI_JUDGE") => Some(Judge::Model),
        Some("CODE") => Some(Judge::Code),
        _ => None,
    };
    let giver = Giver { by, grader: name(&assessment["source"]["source_id"]), version: None, overridden: !is_valid };
    let failure = text(either(&assessment["feedback"]["error"], &["error_message", "error_code"]))
        .map(|error| format!("The grader failed: {error}"));
    let value = &assessment["feedback"]["value"];
    trial.judge_or_describe(verdict(&check, value, failure.or(text(&assessment["rationale"])), giver), value);
}

impl Reader for Mlflow {
    fn route(&self) -> Route {
        Route { pieces: &["[]", "traces[]"], skipped: &[] }
    }

    fn take(&mut self, path: &str, trace: Value, line: u32, log: &mut Log) -> Result<()> {
        // A search's data frame has each whole trace in one cell.
        let trace = if trace["trace"].is_string() { unquoted(&trace["trace"]) } else { trace };
        let info = &trace["info"];
        if path.is_empty() && (trace.is_array() || trace["traces"].is_array()) {
            if text(&trace["next_page_token"]).is_some() {
                log.caveat("This is one page of a longer search, so it is not all of the runs".to_owned());
            }
            return Ok(());
        }
        let Some(id) = name(either(info, &["trace_id", "request_id"])) else {
            log.fault(line, "info.trace_id", "", "the trace's id");
            return Ok(());
        };
        let mut spans: Vec<&Value> = items(&trace["data"]["spans"]).iter().collect();
        spans.sort_by_key(|span| nanoseconds(&span["start_time_unix_nano"]));
        let is_of_scorer = |span: &&Value| is_root(span) && attribute(span, "mlflow.spanType") == "EVALUATOR";
        if spans.iter().any(is_of_scorer) || info["tags"]["mlflow.trace.sourceScorer"].is_string() {
            self.of_scorers += 1;
            return Ok(());
        }
        let error = match either(info, &["state", "status"]).as_str() {
            Some("ERROR") => {
                Some(spans.iter().find_map(|span| failure(span)).unwrap_or_else(|| UNEXPLAINED_ERROR.to_owned()))
            }
            Some("IN_PROGRESS") => Some("It had not finished".to_owned()),
            _ => None,
        };
        let metadata = either(info, &["trace_metadata", "request_metadata"]);
        let in_milliseconds = info["timestamp_ms"].as_i64().and_then(|time| time.checked_mul(1_000_000));
        let mut trial = Trial {
            line,
            trial: Some(id),
            at: text(&info["request_time"]).or(in_milliseconds.map(written_time)),
            latency_ms: number(either(info, &["execution_duration_ms", "execution_time_ms"])),
            cost: number(&unquoted(&metadata["mlflow.trace.cost"])["total_cost"]),
            error: error.as_deref().map(evidence),
            ..Trial::default()
        };
        for (key, value) in [&info["tags"], metadata].into_iter().filter_map(Value::as_object).flatten() {
            if !key.starts_with("mlflow.") {
                trial.describe(key, value);
            }
        }
        trial.describe("system", &metadata["mlflow.modelId"]);
        items(&info["assessments"]).iter().for_each(|assessment| assess(assessment, &mut trial));
        trial.transcribe(&transcript(info, &spans), &log.spool)?;
        if spans.is_empty() {
            trial.attached.plan = None;
        }
        log.trials.push(trial);
        Ok(())
    }

    fn finish(&mut self, log: &mut Log) -> Result<()> {
        if self.of_scorers > 0 {
            log.warn(format!("left out {} of scorers at work, which are no runs.", counted(self.of_scorers, "trace")));
        }
        Ok(())
    }
}
