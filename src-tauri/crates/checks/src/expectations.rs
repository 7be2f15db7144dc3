//! What a case expects: values, tools, an abstention, and limits of time and cost.

use backsight_record::words::{clipped, counted, to_u32};
use backsight_record::{CheckResult, Response};
use serde::Deserialize;
use serde_json::Value;
use serde_json_path::JsonPath;

use crate::Rule;
use crate::subject::{Finding, Notes, Subject};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Values {
    #[serde(default)]
    expect: Vec<Expectation>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Expectation {
    path: JsonPath,
    /// The path is into the arguments of the last call to this tool, and not into the output.
    tool: Option<String>,
    equals: Option<Value>,
    tolerance: Option<f64>,
    /// Exactly these, in any order.
    set: Option<Vec<Value>>,
}

/// As JSON compares, but 1 is 1.0, and the tolerance itself is within it whatever binary fractions make of that.
fn is_equal(a: &Value, b: &Value, tolerance: f64) -> bool {
    match (a, b) {
        (Value::Number(x), Value::Number(y)) if tolerance == 0.0 && !x.is_f64() && !y.is_f64() => x == y,
        (Value::Number(a), Value::Number(b)) => {
            a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= tolerance + 1e-12 * a.abs().max(b.abs()))
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_equal(a, b, tolerance))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_equal(a, b, tolerance)))
        }
        _ => a == b,
    }
}

fn shown<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    clipped(&values.into_iter().map(Value::to_string).collect::<Vec<_>>().join(", "), 120)
}

impl Expectation {
    /// Whether the list that a wildcard or a filter goes through is there, though empty.
    fn has_holder(&self, root: &Value) -> bool {
        let path = self.path.to_string();
        let holder = path.find(['*', '?']).map(|at| path[..at].trim_end_matches(['[', '.']));
        holder.and_then(|holder| JsonPath::parse(holder).ok()).is_some_and(|holder| !holder.query(root).is_empty())
    }

    fn weigh(&self, root: &Value, notes: &mut Notes) {
        let path = &self.path;
        let found = self.path.query(root).all();
        let tolerance = self.tolerance.unwrap_or(0.0);
        if let Some(wanted) = &self.set {
            let members: Vec<&Value> = match found.as_slice() {
                [Value::Array(members)] => members.iter().collect(),
                [] if wanted.is_empty() && !self.has_holder(root) => {
                    return notes.fault(format!("There is nothing at {path}"));
                }
                _ => found,
            };
            let lacking: Vec<&Value> =
                wanted.iter().filter(|one| !members.iter().any(|member| is_equal(member, one, tolerance))).collect();
            let extra: Vec<&Value> = members
                .into_iter()
                .filter(|member| !wanted.iter().any(|one| is_equal(member, one, tolerance)))
                .collect();
            if !lacking.is_empty() {
                notes.fault(format!("{path} lacks {}", shown(lacking)));
            }
            if !extra.is_empty() {
                notes.fault(format!("{path} also has {}", shown(extra)));
            }
        } else if let Some(wanted) = &self.equals {
            let within = self.tolerance.map(|tolerance| format!(" within {tolerance}")).unwrap_or_default();
            match found.iter().find(|value| !is_equal(value, wanted, tolerance)) {
                _ if found.is_empty() => notes.fault(format!("There is nothing at {path}")),
                Some(value) => {
                    notes.fault(format!("{path} is {}, and not {}{within}", shown([*value]), shown([wanted])))
                }
                None => {}
            }
        }
    }
}

impl Rule for Values {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        if self.expect.is_empty() {
            return Err(Finding::not_applicable("No value is expected of this case"));
        }
        let mut notes = Notes::default();
        let output = subject.output();
        for expectation in &self.expect {
            match (&expectation.tool, &output) {
                (Some(tool), _) => match subject.calls().map(|calls| calls.into_iter().rfind(|call| call.name == tool))
                {
                    Err(lacking) => notes.doubt(lacking.evidence),
                    Ok(None) => notes.fault(format!("It never called {tool}")),
                    Ok(Some(call)) if call.arguments.is_null() => {
                        notes.doubt(format!("The arguments of {tool} were not recorded"))
                    }
                    Ok(Some(call)) => expectation.weigh(&call.arguments, &mut notes),
                },
                (None, Some(output)) => expectation.weigh(output, &mut notes),
                (None, None) if subject.abstained() => notes.fault("It abstained where a value was expected"),
                (None, None) => notes.doubt("No structured output was recorded"),
            }
        }
        notes.or_pass(format!("{} as expected", counted(to_u32(self.expect.len()), "value")))
    }

    fn fault(&self) -> Option<String> {
        let is_bad = |one: &&Expectation| {
            one.equals.is_some() == one.set.is_some() || one.tolerance.is_some_and(|tolerance| tolerance < 0.0)
        };
        self.expect
            .iter()
            .find(is_bad)
            .map(|one| format!("{} needs either equals or set, and a tolerance that is not negative", one.path))
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tools {
    #[serde(default, alias = "required_tools")]
    required: Vec<String>,
    #[serde(default)]
    forbidden: Vec<String>,
    /// Unless it is false, the case's `expected` and `forbidden` count too.
    of_case: Option<bool>,
}

impl Rule for Tools {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        let mut required: Vec<&str> = self.required.iter().map(String::as_str).collect();
        let mut forbidden: Vec<&str> = self.forbidden.iter().map(String::as_str).collect();
        if self.of_case != Some(false)
            && let Some(case) = subject.case
        {
            required.extend(case.expected.iter().map(|tool| &**tool));
            forbidden.extend(case.forbidden.iter().map(|tool| &**tool));
        }
        if required.is_empty() && forbidden.is_empty() {
            return Err(Finding::not_applicable("No tool is required or forbidden"));
        }
        let called = subject.tools()?;
        let mut notes = Notes::default();
        for tool in required.iter().filter(|tool| !called.contains(tool)) {
            if subject.run.error.is_some() {
                notes.doubt(format!("It ended before calling {tool}"))
            } else {
                notes.fault(format!("It never called {tool}"))
            }
        }
        for tool in forbidden.iter().filter(|tool| called.contains(tool)) {
            notes.fault(format!("It called {tool}, which is forbidden"));
        }
        notes.or_pass(if called.is_empty() {
            "It called no tool".to_owned()
        } else {
            format!("It called {}", clipped(&called.join(", "), 200))
        })
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Abstention {
    /// By default, the case's `abstain`.
    should: Option<bool>,
}

impl Rule for Abstention {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        let should = self
            .should
            .or(subject.case.map(|case| case.abstain))
            .ok_or_else(|| Finding::unproven("No case says whether there was an answer to be had"))?;
        let (passed, evidence) = match (subject.run.response, should) {
            (Some(Response::Abstained), true) => (true, "It abstained where there was no answer to be had"),
            (Some(Response::Abstained), false) => (false, "It abstained where there was an answer"),
            (Some(Response::Answered), true) => (false, "It answered where there was no answer to be had"),
            (Some(Response::Answered), false) => (true, "It answered"),
            (Some(Response::NoOutput), _) if subject.run.error.is_none() => {
                (false, "It gave no output, which is no abstention")
            }
            _ => return Err(Finding::unproven("Whether it abstained was not recorded")),
        };
        Ok(Finding::new(CheckResult::of(passed), evidence))
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Limits {
    max_latency_ms: Option<f64>,
    max_cost: Option<f64>,
}

impl Rule for Limits {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        if self.max_latency_ms.is_none() && self.max_cost.is_none() {
            return Err(Finding::not_applicable("No limit is set"));
        }
        let mut notes = Notes::default();
        let mut within = Vec::new();
        for (name, unit, spent, limit) in [
            ("latency", " ms", subject.run.latency_ms, self.max_latency_ms),
            ("cost", "", subject.run.cost, self.max_cost),
        ] {
            match (spent.map(|spent| spent.get()), limit) {
                (_, None) => {}
                (None, _) => notes.doubt(format!("No {name} was recorded")),
                (Some(spent), Some(limit)) if spent > limit => {
                    notes.fault(format!("Its {name} was {spent}{unit}, over the limit of {limit}{unit}"))
                }
                (Some(spent), Some(limit)) => {
                    within.push(format!("Its {name} was {spent}{unit}, within {limit}{unit}"))
                }
            }
        }
        notes.or_pass(within.join(". "))
    }
}
