//! Chat transcripts with tool calls, as tau-bench writes them.

use std::collections::{BTreeSet, HashMap};

use backsight_record::{CheckResult, Finite, Giver, Judge, Name, Result, Step, StepKind, Verdict};
use serde_json::Value;

use super::gather::Log;
use super::json::{items, name, number, text};
use super::trial::{Trial, evidence};
use super::walk::Route;
use super::{Reader, chat};

/// A reward this near to 1 is a pass, as it is to tau-bench.
const TOLERANCE: f64 = 1e-6;

#[derive(Default)]
pub(super) struct Transcripts {
    /// By task.
    expected: HashMap<Name, Vec<Name>>,
}

pub(super) fn reward_verdict(reward: Option<f64>, detail: Option<String>) -> Verdict {
    let detail = detail.map(|detail| format!(": {detail}")).unwrap_or_default();
    Verdict {
        check: "reward".into(),
        giver: Giver { by: Some(Judge::Code), ..Giver::default() },
        verdict: reward.map(|reward| CheckResult::of((reward - 1.0).abs() <= TOLERANCE)),
        score: reward.and_then(Finite::new),
        reason: reward.map(|reward| evidence(&format!("The reward was {reward}{detail}"))),
        ..Verdict::default()
    }
}

pub(super) fn tool_names<'a>(actions: impl Iterator<Item = &'a Value>) -> Vec<Name> {
    actions.filter_map(|action| name(&action["name"])).collect::<BTreeSet<_>>().into_iter().collect()
}

/// Under the ReAct and Act strategies a call is JSON after `Action:`, and its result comes back as the user's words.
fn with_written_calls(written: Vec<Step>) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for step in written {
        let said = step.text.as_deref().unwrap_or_default();
        let action = said.rsplit_once("Action:").and_then(|(_, action)| serde_json::from_str::<Value>(action).ok());
        let action = action.filter(|action| step.kind == StepKind::Assistant && action["name"].is_string());
        match (action, steps.last_mut()) {
            (Some(action), _) if action["name"] == "respond" => {
                steps.push(Step { text: text(&action["arguments"]["content"]), ..step })
            }
            (Some(action), _) => steps.push(chat::call(&action)),
            (None, Some(call))
                if call.kind == StepKind::Tool
                    && call.text.is_none()
                    && let Some(result) = said.strip_prefix("API output: ") =>
            {
                call.text = Some(result.to_owned());
            }
            _ => steps.push(step),
        }
    }
    steps
}

impl Reader for Transcripts {
    fn route(&self) -> Route {
        Route { pieces: &["[]"], skipped: &[] }
    }

    fn take(&mut self, _: &str, run: Value, line: u32, log: &mut Log) -> Result<()> {
        if run.is_array() {
            return Ok(());
        }
        let Some(case) = name(&run["task_id"]) else {
            log.fault(line, "task_id", "", "the task's id");
            return Ok(());
        };
        let reward = number(&run["reward"]);
        if reward.is_none() && !run["reward"].is_null() {
            log.fault(line, "reward", &text(&run["reward"]).unwrap_or_default(), "a number");
            return Ok(());
        }
        let info = &run["info"];
        let mut trial = Trial {
            line,
            case: Some(case.clone()),
            trial: name(&run["trial"]),
            error: text(&info["error"]).as_deref().map(evidence),
            ..Trial::default()
        };
        trial.describe("", &run["metadata"]);
        if info["task"]["actions"].is_array() {
            self.expected.insert(case, tool_names(items(&info["task"]["actions"]).iter()));
        }
        // A crash is given a reward of 0, which no check produced.
        if trial.error.is_none() {
            trial.judge(reward_verdict(reward, text(&info["reward_info"]["info"])));
        }
        trial.transcribe(&chat::transcript(with_written_calls(chat::steps(items(&run["traj"])))), &log.spool)?;
        log.trials.push(trial);
        Ok(())
    }

    /// A crash records no task, so each run takes its tools from whichever trial has them.
    fn finish(&mut self, log: &mut Log) -> Result<()> {
        for trial in &mut log.trials {
            trial.expected = trial.case.as_ref().and_then(|case| self.expected.get(case)).cloned().unwrap_or_default();
        }
        Ok(())
    }
}
