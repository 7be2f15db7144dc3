//! DeepEval's test runs. A test case is a run, and each of its metrics a check.

use std::collections::{HashMap, HashSet};

use backsight_record::{CheckResult, Finite, Giver, Judge, Name, Result, Step, StepKind, Transcript, Verdict, digest};
use serde_json::Value;

use super::gather::Log;
use super::json::{either, items, name, number, seconds_to_ms, short, text};
use super::trial::{Trial, evidence};
use super::walk::Route;
use super::{Reader, chat};

#[derive(Default)]
pub(super) struct DeepEval {
    header: Value,
    /// Of all that was read. A test run has no time or id to tell it from the next.
    digest: Name,
    /// Of each run.
    inputs: Vec<Option<String>>,
}

/// One test function gives its name to every case that it makes.
fn tell_apart(trials: &mut [Trial], inputs: &[Option<String>]) {
    let mut asked: HashMap<Option<Name>, HashSet<&Option<String>>> = HashMap::new();
    for (trial, input) in trials.iter().zip(inputs) {
        asked.entry(trial.case.clone()).or_default().insert(input);
    }
    for (trial, input) in trials.iter_mut().zip(inputs) {
        if let (Some(case), Some(input)) = (&trial.case, input)
            && asked[&trial.case].len() > 1
        {
            trial.case = Some(format!("{case}: {input}").into());
        }
    }
}

fn transcript(case: &Value) -> Transcript {
    let mut steps = Vec::from_iter(text(&case["input"]).map(|input| Step::new(StepKind::User, None, Some(input))));
    steps.extend(chat::steps(items(&case["turns"])));
    let call = |call: &Value| Step {
        arguments: text(&call["inputParameters"]),
        ..Step::new(StepKind::Tool, text(&call["name"]), text(&call["output"]))
    };
    steps.extend(items(&case["toolsCalled"]).iter().map(call));
    let whole = chat::transcript(steps);
    Transcript { answer: text(&case["actualOutput"]).or(whole.answer.clone()), ..whole }
}

/// Its `success` decides, since which way some metrics are good differs between its versions.
fn judge(metric: &Value, has_case_passed: bool, trial: &mut Trial, log: &mut Log) {
    let check = name(&metric["name"]).unwrap_or_else(|| "metric".into());
    let error = text(&metric["error"]);
    let score = number(&metric["score"]);
    let passed = metric["success"].as_bool();
    if let (Some(score), Some(threshold), Some(passed)) = (score, number(&metric["threshold"]), passed)
        && score != threshold
        && log.lower_is_better.iter().all(|(known, _)| *known != check)
    {
        log.lower_is_better.push((check.clone(), (score < threshold) == passed));
    }
    let result = if error.is_some() { Some(CheckResult::Unproven) } else { passed.map(CheckResult::of) };
    let grader = name(&metric["evaluationModel"]);
    let reason = error.map(|error| format!("The grader failed: {error}")).or(text(&metric["reason"]));
    trial.judge(Verdict {
        check,
        giver: Giver { by: grader.as_ref().map(|_| Judge::Model), grader, ..Giver::default() },
        verdict: result,
        score: score.and_then(Finite::new),
        reason: reason.as_deref().map(evidence),
        waived: has_case_passed && result == Some(CheckResult::Fail),
        ..Verdict::default()
    });
}

impl Reader for DeepEval {
    fn route(&self) -> Route {
        let pieces = &[
            "testCases[]",
            "conversationalTestCases[]",
            "testRunData.testCases[]",
            "testRunData.conversationalTestCases[]",
        ];
        Route { pieces, skipped: &["testCases[].trace", "testRunData.testCases[].trace"] }
    }

    fn take(&mut self, path: &str, case: Value, line: u32, log: &mut Log) -> Result<()> {
        if path.is_empty() {
            self.header = if case["testRunData"].is_object() { case["testRunData"].clone() } else { case };
            return Ok(());
        }
        let said = transcript(&case);
        // A name that only gives its position would be another case's once one is added.
        let given = text(&case["name"])
            .filter(|name| !name.trim_end_matches(|digit: char| digit.is_ascii_digit()).ends_with("test_case_"));
        let asked = said.steps.first().and_then(|step| step.text.as_deref()).map(short);
        self.inputs.push(asked.clone());
        let mut trial = Trial {
            line,
            case: given.or(asked).map(Name::from).or(name(&case["name"])),
            cost: number(&case["tokenCost"]),
            latency_ms: number(&case["completionTime"]).map(seconds_to_ms),
            expected: items(&case["expectedTools"]).iter().filter_map(|tool| name(&tool["name"])).collect(),
            ..Trial::default()
        };
        trial.describe("", either(&case, &["metadata", "additionalMetadata"]));
        items(&case["metricsData"]).iter().for_each(|metric| judge(metric, case["success"] == true, &mut trial, log));
        trial.transcribe(&said, &log.spool)?;
        if case["toolsCalled"].is_null() && trial.expected.is_empty() {
            trial.attached.plan = None;
        }
        self.digest =
            digest(&(&self.digest, &trial.case, &trial.attached.trace, &case["runDuration"], &trial.attached.verdicts));
        log.trials.push(trial);
        Ok(())
    }

    fn finish(&mut self, log: &mut Log) -> Result<()> {
        let system = name(&self.header["hyperparameters"]["model"]).or(name(&self.header["identifier"]));
        for trial in &mut log.trials {
            trial.dataset = name(&self.header["datasetAlias"]);
            trial.system = system.clone();
            trial.round = Some(self.digest.clone());
            trial.describe("", &self.header["hyperparameters"]);
        }
        tell_apart(&mut log.trials, &self.inputs);
        log.number_trials();
        Ok(())
    }
}
