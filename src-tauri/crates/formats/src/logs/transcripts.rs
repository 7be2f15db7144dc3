//! Chat transcripts with tool calls, as tau-bench writes them.

use std::collections::HashMap;

use backsight_record::{CheckResult, Finite, Giver, Judge, Name, Result, Verdict};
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

impl Reader for Transcripts {
    fn route(&self) -> Route {
        Route { pieces: &["[]"], skipped: &[] }
    }

    fn take(&mut self, _: &str, run: Value, line: u32, log: &mut Log) -> Result<()> {
        let (case, reward) = (name(&run["task_id"]), number(&run["reward"]));
        let case = match case {
            _ if run.is_array() => return Ok(()),
            Some(case) if reward.is_some() || run["reward"].is_null() => case,
            known => {
                let (field, expected) =
                    if known.is_some() { ("reward", "a number") } else { ("task_id", "the task's id") };
                log.fault(line, field, &text(&run[field]).unwrap_or_default(), expected);
                return Ok(());
            }
        };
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
            let mut tools: Vec<Name> =
                items(&info["task"]["actions"]).iter().filter_map(|action| name(&action["name"])).collect();
            tools.sort_unstable();
            tools.dedup();
            self.expected.insert(case, tools);
        }
        // A crash is given a reward of 0, which no check produced.
        if trial.error.is_none() {
            trial.judge(Verdict {
                check: "reward".into(),
                giver: Giver { by: Some(Judge::Code), ..Giver::default() },
                verdict: reward.map(|reward| CheckResult::of((reward - 1.0).abs() <= TOLERANCE)),
                score: reward.and_then(Finite::new),
                reason: reward.map(|reward| {
                    let detail =
                        text(&info["reward_info"]["info"]).map(|detail| format!(": {detail}")).unwrap_or_default();
                    evidence(&format!("The reward was {reward}{detail}"))
                }),
                ..Verdict::default()
            });
        }
        trial.transcribe(&chat::transcript(chat::steps(items(&run["traj"]))), &log.spool)?;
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
