//! One trial of one case. The agent is started for each turn, and is told nothing of what is expected of it.

use std::time::{Duration, Instant};

use backsight_formats::Reply;
use backsight_record::{
    Case, Contract, Finite, Plan, Progress, Response, Result, Run, Settings, Step, StepKind, Transcript,
};
use serde_json::{Value, json};

use crate::program::{Ending, Program};

/// The tools that a case offers, and what they return, less those that the profile withholds.
fn offered(contract: &Contract, case: &Case) -> (Vec<String>, Settings) {
    let is_allowed = |tool: &str| {
        contract.profile.iter().flat_map(|profile| &profile.forbidden_tools).all(|withheld| **withheld != *tool)
    };
    let mut fixtures: Settings = contract.fixtures.clone().into_iter().chain(case.fixtures.clone()).collect();
    fixtures.retain(|tool, _| is_allowed(tool));
    let mut tools: Vec<String> = contract
        .tools
        .iter()
        .map(ToString::to_string)
        .filter(|tool| is_allowed(tool))
        .chain(fixtures.keys().cloned())
        .collect();
    tools.sort();
    tools.dedup();
    (tools, fixtures)
}

/// Fills in a run that has its key and labels, and says what it is known to have spent. Nothing if it was stopped.
pub fn run_trial(
    program: &Program,
    contract: &Contract,
    case: &Case,
    mut run: Run,
    allowed: Duration,
    progress: &Progress,
) -> Result<Option<(Run, Transcript, f64)>> {
    let (tools, fixtures) = offered(contract, case);
    let began = Instant::now();
    let mut transcript = Transcript::default();
    let mut messages = Vec::new();
    let mut state = Value::Null;
    let mut plan = Some(Plan::default());
    let mut costs = Vec::new();
    let requests = std::iter::once(case.request.as_ref()).chain(case.follow_ups.iter().map(Some));
    for (request, turn) in requests.zip(1..) {
        if let Some(answer) = transcript.answer.take() {
            transcript.steps.push(Step::new(StepKind::Assistant, None, Some(answer)));
        }
        if let Some(request) = request {
            transcript.steps.push(Step::new(StepKind::User, None, Some(request.clone())));
            messages.push(json!({"role": "user", "content": request}));
        }
        let input = json!({
            "case": case.id, "trial": run.key.trial.parse::<u32>().ok(), "turn": turn, "request": request, "messages": messages,
            "tools": tools, "fixtures": fixtures, "context": case.context, "as_of": case.as_of, "state": state,
        });
        let reply = match program.call(&input, allowed.saturating_sub(began.elapsed()), progress)? {
            Ending::Printed(printed) => Reply::read(&printed),
            Ending::Failed(why) => Err(why),
            Ending::Cancelled => return Ok(None),
        };
        let reply = reply.unwrap_or_else(|why| Reply {
            error: Some(why.into()),
            response: Some(Response::NoOutput),
            ..Reply::default()
        });
        // What the user said is the runner's to record, so that an agent cannot put words in their mouth.
        transcript.steps.extend(reply.transcript.steps.into_iter().filter(|step| step.kind != StepKind::User));
        transcript.citations.extend(reply.transcript.citations);
        transcript.answer = reply.transcript.answer;
        transcript.output = reply.transcript.output;
        state = reply.state;
        let refusal = reply.abstention.as_ref().map(|abstention| &abstention.reason);
        messages.push(json!({"role": "assistant", "content": transcript.answer.as_ref().or(refusal)}));
        // The calls that are known of still count after a crash, but not after a turn that kept its steps to itself.
        plan = match (plan, reply.plan) {
            (Some(earlier), Some(more)) => Some(Plan([earlier.0, more.0].concat())),
            (earlier, _) => earlier.filter(|earlier| reply.error.is_some() && !earlier.0.is_empty()),
        };
        costs.push(reply.cost.map(Finite::get));
        run.versions = reply.versions.into_iter().chain(run.versions).collect();
        run.response = reply.response;
        run.abstention = reply.abstention;
        run.error = reply.error;
        run.configuration = run.configuration.or(reply.configuration);
        if run.error.is_some() {
            break;
        }
    }
    let spent = costs.iter().flatten().sum();
    run.plan = plan;
    run.cost = costs.into_iter().sum::<Option<f64>>().and_then(Finite::new);
    run.latency_ms = Finite::new(began.elapsed().as_millis() as f64);
    Ok(Some((run, transcript, spent)))
}
