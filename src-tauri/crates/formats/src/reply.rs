//! What an agent or a grader prints.

use backsight_record::{Abstention, CheckResult, Dims, Finite, Name, Plan, Response, Transcript};
use serde_json::{Map, Value};

use crate::cells::check_result;
use crate::logs::json::{either, name, text};
use crate::native_run::detach;

/// One turn of an agent's.
#[derive(Debug, Default)]
pub struct Reply {
    pub transcript: Transcript,
    /// Absent where it gave no steps.
    pub plan: Option<Plan>,
    pub response: Option<Response>,
    pub abstention: Option<Box<Abstention>>,
    pub versions: Dims,
    pub configuration: Option<Name>,
    pub cost: Option<Finite>,
    pub error: Option<Name>,
    /// Handed back to it on its next turn.
    pub state: Value,
}

/// All of the output, or its last line, so that a stray line of logging does no harm. Nothing for plain text.
fn object(printed: &str) -> Result<Option<Map<String, Value>>, String> {
    let printed = printed.trim_start_matches('\u{feff}').trim();
    let last = printed.lines().next_back().unwrap_or_default();
    match serde_json::from_str(printed).or_else(|cause| serde_json::from_str(last).map_err(|_| cause)) {
        Ok(fields) => Ok(Some(fields)),
        Err(cause) if printed.starts_with('{') || last.starts_with('{') => {
            Err(format!("It printed broken JSON: {cause}"))
        }
        Err(_) => Ok(None),
    }
}

impl Reply {
    /// Plain text is an answer with no steps. An agent's verdicts on itself are ignored.
    pub fn read(printed: &str) -> Result<Self, String> {
        let Some(mut fields) = object(printed)? else {
            let answer = Some(printed.trim().to_owned()).filter(|answer| !answer.is_empty());
            let response = answer.is_none().then_some(Response::NoOutput);
            return Ok(Self {
                transcript: Transcript { answer, ..Transcript::default() },
                response,
                ..Self::default()
            });
        };
        fields.remove("verdicts");
        let is_a_reply =
            ["answer", "output", "abstention", "steps", "error"].iter().any(|field| fields.contains_key(*field));
        if !is_a_reply {
            return Err("It printed JSON with no answer, output, abstention, steps or error".to_owned());
        }
        let (attached, transcript) =
            detach(&mut fields).map_err(|(field, _, expected)| format!("In what it printed, {field}: {expected}"))?;
        let mut rest = Value::Object(fields);
        let cost = rest["cost"].as_f64().filter(|&cost| cost >= 0.0).and_then(Finite::new);
        if cost.is_none() && !rest["cost"].is_null() {
            return Err("In what it printed, cost is not a number from 0 upward".to_owned());
        }
        Ok(Self {
            transcript,
            plan: attached.plan,
            response: attached.response.or(Some(Response::NoOutput)),
            abstention: attached.abstention,
            versions: attached.versions,
            configuration: name(&rest["configuration"]),
            cost,
            error: if rest["error"] == false { None } else { name(&rest["error"]) },
            state: rest["state"].take(),
        })
    }
}

/// What a grader said of one run.
#[derive(Debug)]
pub struct Grade {
    pub verdict: Option<CheckResult>,
    pub score: Option<Finite>,
    pub evidence: Option<String>,
}

impl Grade {
    pub fn read(printed: &str) -> Result<Self, String> {
        let fields = Value::Object(object(printed)?.ok_or("It printed no JSON object")?);
        let verdict = text(&fields["verdict"])
            .map(|word| {
                check_result(&word).map_err(|expected| format!("It printed the verdict \"{word}\": {expected}"))
            })
            .transpose()?;
        let score = fields["score"].as_f64().and_then(Finite::new);
        if verdict.is_none() && score.is_none() {
            return Err("It printed neither a verdict nor a score".to_owned());
        }
        Ok(Self { verdict, score, evidence: text(either(&fields, &["evidence", "reason"])) })
    }
}
