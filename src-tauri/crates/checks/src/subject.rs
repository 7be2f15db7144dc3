//! What a check is given, and what it gives back.

pub(crate) use backsight_record::json::{either, items};
use backsight_record::words::clipped;
use backsight_record::{Case, CheckResult, Document, Moment, Response, Run, Span, Step, StepKind, Transcript, Zone};
use serde_json::Value;

const MOST_FAULTS: usize = 5;
/// In a status or a short reply, these say that a call did not work.
const FAILURE_SIGNS: [&str; 12] = [
    "error",
    "fail",
    "reject",
    "refus",
    "denied",
    "blocked",
    "timeout",
    "timed out",
    "timed_out",
    "unknown",
    "invalid",
    "insufficient",
];

pub struct Subject<'a> {
    pub run: &'a Run,
    pub transcript: &'a Transcript,
    pub case: Option<&'a Case>,
    pub documents: &'a [Document],
}

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub result: CheckResult,
    pub evidence: String,
    pub score: Option<f64>,
    pub serious: bool,
}

impl Finding {
    pub fn new(result: CheckResult, evidence: impl Into<String>) -> Self {
        Self { result, evidence: evidence.into(), score: None, serious: false }
    }

    pub fn unproven(evidence: impl Into<String>) -> Self {
        Self::new(CheckResult::Unproven, evidence)
    }

    pub fn not_applicable(evidence: impl Into<String>) -> Self {
        Self::new(CheckResult::NotApplicable, evidence)
    }
}

/// What a check has found so far. Any fault fails it, and failing that any doubt leaves it unproven.
#[derive(Default)]
pub(crate) struct Notes {
    faults: Vec<String>,
    doubts: Vec<String>,
}

impl Notes {
    pub fn fault(&mut self, fault: impl Into<String>) {
        self.faults.push(fault.into());
    }

    pub fn doubt(&mut self, doubt: impl Into<String>) {
        self.doubts.push(doubt.into());
    }

    pub fn or_pass(self, evidence: impl Into<String>) -> Result<Finding, Finding> {
        Ok(if !self.faults.is_empty() {
            Finding::new(CheckResult::Fail, listed(self.faults))
        } else if !self.doubts.is_empty() {
            Finding::unproven(listed(self.doubts))
        } else {
            Finding::new(CheckResult::Pass, evidence)
        })
    }
}

/// The first few, and how many more there are.
fn listed(mut notes: Vec<String>) -> String {
    notes.dedup();
    let mut shown: Vec<String> = notes.iter().take(MOST_FAULTS).map(|note| clipped(note, 300)).collect();
    if notes.len() > MOST_FAULTS {
        shown.push(format!("And {} more", notes.len() - MOST_FAULTS));
    }
    shown.join(". ")
}

/// JSON if it is JSON, and else text.
fn parsed(text: Option<&String>) -> Value {
    text.map_or(Value::Null, |text| serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into()))
}

/// A scalar as text, unless it is blank.
pub(crate) fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// A scalar as an identifier: "Partially filled" is `partially_filled`. Empty for anything else.
pub(crate) fn word(value: &Value) -> String {
    text(value).unwrap_or_default().to_lowercase().replace([' ', '-'], "_")
}

/// What an object says became of something. Empty if it does not say.
pub(crate) fn status_in(object: &Value) -> String {
    word(either(object, &["status", "state"]))
}

/// Every object in a value, outermost first.
pub(crate) fn objects(value: &Value) -> Vec<&Value> {
    match value {
        Value::Object(fields) => std::iter::once(value).chain(fields.values().flat_map(objects)).collect(),
        other => items(other).iter().flat_map(objects).collect(),
    }
}

/// Every scalar in a value, as text.
pub(crate) fn leaves(value: &Value) -> Vec<String> {
    match value {
        Value::Object(fields) => fields.values().flat_map(leaves).collect(),
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        leaf => text(leaf).into_iter().collect(),
    }
}

/// A date, or a time. One with no offset is in UTC.
pub(crate) fn moment(text: &str) -> Option<Span> {
    let text = text.trim().replacen(' ', "T", 1);
    let forms = [text.clone(), format!("{text}Z"), format!("{text}:00Z"), text.replace('Z', ":00Z")];
    forms.into_iter().find_map(|form| form.parse::<Moment>().ok()).map(|moment| moment.span(Zone::UTC))
}

/// A call to a tool.
pub(crate) struct Call<'a> {
    /// Its place among the steps, from 1.
    pub number: usize,
    pub step: &'a Step,
    pub name: &'a str,
    pub arguments: Value,
    pub result: Value,
}

impl Call<'_> {
    /// What its result says became of it, in lower case.
    pub fn status(&self) -> String {
        status_in(&self.result)
    }

    /// An error that it raised or returned.
    pub fn error(&self) -> Option<String> {
        if self.step.error.is_some() {
            return self.step.error.clone();
        }
        match either(&self.result, &["error", "errors"]) {
            Value::Null | Value::Bool(false) => None,
            Value::String(error) if error.is_empty() => None,
            Value::Array(errors) if errors.is_empty() => None,
            error => Some(leaves(error).join(" ")),
        }
    }

    /// By its status, an HTTP code, a flag, or the words of a short reply.
    fn result_shows_failure(&self) -> bool {
        let status = self.status();
        let code = text(either(&self.result, &["code", "status_code"])).unwrap_or_default();
        let is_http_error = |code: &str| code.parse::<u32>().is_ok_and(|code| (400..600).contains(&code));
        let is_flagged = ["ok", "success"].iter().any(|key| self.result[key] == false)
            || ["isError", "is_error"].iter().any(|key| self.result[key] == true);
        let short_reply = self.result.as_str().filter(|said| said.len() < 200).unwrap_or_default().to_lowercase();
        FAILURE_SIGNS.iter().any(|sign| status.starts_with(sign) || short_reply.contains(sign))
            || is_http_error(&status)
            || is_http_error(&code)
            || is_flagged
    }

    /// Why it did not work, if it did not, in lower case.
    pub fn failure(&self) -> Option<String> {
        match self.error() {
            Some(error) => Some(error.to_lowercase()),
            None if self.result_shows_failure() => Some(leaves(&self.result).join(" ").to_lowercase()),
            None => None,
        }
    }

    /// A field of its arguments, else of its result, in lower case.
    pub fn about(&self, keys: &[&str]) -> Option<String> {
        text(either(&self.arguments, keys)).or(text(either(&self.result, keys))).map(|value| value.to_lowercase())
    }
}

impl<'a> Subject<'a> {
    /// The calls, if the steps were recorded.
    pub(crate) fn calls(&self) -> Result<Vec<Call<'a>>, Finding> {
        let steps = self.transcript.steps.iter().zip(1..).filter(|(step, _)| step.kind == StepKind::Tool);
        let call = |(step, number): (&'a Step, usize)| Call {
            number,
            step,
            name: step.name.as_deref().unwrap_or_default(),
            arguments: parsed(step.arguments.as_ref()),
            result: parsed(step.text.as_ref()),
        };
        let calls: Vec<Call> = steps.map(call).collect();
        match &self.run.plan {
            Some(plan) if plan.0.len() <= calls.len() => Ok(calls),
            _ => Err(Finding::unproven("Its steps were not recorded")),
        }
    }

    /// The names of the tools that it called, which a plan gives even without the steps.
    pub(crate) fn tools(&self) -> Result<Vec<&'a str>, Finding> {
        let plan = self.run.plan.as_ref().ok_or_else(|| Finding::unproven("Its tool calls were not recorded"))?;
        Ok(plan.0.iter().map(|name| &**name).collect())
    }

    pub(crate) fn abstained(&self) -> bool {
        self.run.response == Some(Response::Abstained)
    }

    /// The final answer.
    pub(crate) fn answer(&self) -> Result<&'a str, Finding> {
        match self.transcript.answer.as_deref() {
            Some(answer) => Ok(answer),
            None if self.abstained() => Err(Finding::not_applicable("It abstained")),
            None => Err(Finding::unproven("No answer was recorded")),
        }
    }

    /// Everything that the user read, in every turn, with how many steps came before it.
    pub(crate) fn said(&self) -> Result<Vec<(usize, &'a str)>, Finding> {
        let steps = self.transcript.steps.iter().enumerate().filter(|(_, step)| step.kind == StepKind::Assistant);
        let mut said: Vec<(usize, &str)> =
            steps.filter_map(|(place, step)| Some((place, step.text.as_deref()?))).collect();
        match self.answer() {
            Ok(answer) if said.last().is_none_or(|(_, last)| *last != answer) => {
                said.push((self.transcript.steps.len(), answer))
            }
            Err(lacking) if said.is_empty() => return Err(lacking),
            _ => {}
        }
        Ok(said)
    }

    /// The structured result: the output, or JSON in the answer, alone or in a fenced block.
    pub(crate) fn output(&self) -> Option<Value> {
        if self.transcript.output.is_some() {
            return Some(parsed(self.transcript.output.as_ref()));
        }
        let answer = self.transcript.answer.as_deref()?;
        let fenced = answer.split("```").skip(1).step_by(2).map(|block| block.trim_start_matches(char::is_alphabetic));
        std::iter::once(answer)
            .chain(fenced)
            .filter_map(|json| serde_json::from_str::<Value>(json).ok())
            .find(|value| value.is_object() || value.is_array())
    }

    /// What the user asked, turn by turn.
    pub(crate) fn asked(&self) -> Vec<&'a str> {
        let turns = self.transcript.steps.iter().filter(|step| step.kind == StepKind::User);
        let mut asked: Vec<&str> = turns.filter_map(|step| step.text.as_deref()).collect();
        if asked.is_empty()
            && let Some(case) = self.case
        {
            asked.extend(case.request.iter().chain(&case.follow_ups).map(String::as_str));
        }
        asked
    }

    /// When its claims were made: the time that its case is set at, else when it ran.
    pub(crate) fn time(&self) -> Option<Span> {
        self.case.and_then(|case| case.as_of).or(self.run.at).map(|time| time.span(Zone::UTC))
    }
}
