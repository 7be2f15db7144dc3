//! tau2-bench's results. A simulation is a run.

use std::collections::{HashMap, HashSet};

use backsight_record::{Name, Result};
use serde_json::Value;

use super::gather::Log;
use super::json::{either, items, name, number, seconds_to_ms, text};
use super::transcripts::{reward_verdict, tool_names};
use super::trial::{Trial, UNEXPLAINED_ERROR, evidence};
use super::walk::Route;
use super::{Reader, chat};

pub(super) const FORMAT: &str = "tau2-bench results";

#[derive(Default)]
pub(super) struct Tau2 {
    header: Value,
    /// Each task, with the tools that the agent should call.
    tasks: Vec<(Name, Vec<Name>)>,
}

fn simulation(run: &Value, line: u32, log: &mut Log) -> Result<()> {
    let Some(case) = name(&run["task_id"]) else {
        log.fault(line, "task_id", "", "the task's id");
        return Ok(());
    };
    let reward = number(&run["reward_info"]["reward"]).or(number(&run["reward"]));
    let ending = text(&run["termination_reason"]);
    let has_broken = ending.as_deref() == Some("infrastructure_error") || run["skipped"] == true;
    let why =
        || evidence(&text(&run["info"]["error"]).or(ending.clone()).unwrap_or_else(|| UNEXPLAINED_ERROR.to_owned()));
    let mut trial = Trial {
        line,
        case: Some(case),
        trial: name(&run["trial"]),
        at: text(either(run, &["start_time", "timestamp"])),
        cost: number(&run["agent_cost"]),
        latency_ms: number(&run["duration"]).map(seconds_to_ms),
        error: has_broken.then(why),
        ..Trial::default()
    };
    trial.describe("termination_reason", &run["termination_reason"]);
    if !has_broken {
        trial.judge(reward_verdict(reward, text(&run["reward_info"]["reward_breakdown"])));
    }
    if let Some(messages) = run["messages"].as_array() {
        // The simulated user has tools too.
        let is_the_agents = |message: &&Value| {
            message["requestor"] != "user" && (message["role"] != "user" || items(&message["tool_calls"]).is_empty())
        };
        let with_id = |message: &Value| {
            let mut message = message.clone();
            if let Some(fields) = message.as_object_mut() {
                fields.insert("tool_call_id".to_owned(), fields.get("id").cloned().unwrap_or_default());
            }
            message
        };
        let messages: Vec<Value> = messages.iter().filter(is_the_agents).map(with_id).collect();
        trial.transcribe(&chat::transcript(chat::steps(&messages)), &log.spool)?;
    }
    log.trials.push(trial);
    Ok(())
}

impl Reader for Tau2 {
    fn route(&self) -> Route {
        Route { pieces: &["tasks[]", "simulations[]"], skipped: &["simulations[].ticks"] }
    }

    fn take(&mut self, path: &str, piece: Value, line: u32, log: &mut Log) -> Result<()> {
        match path {
            "simulations[]" => return simulation(&piece, line, log),
            "tasks[]" => {
                let own = items(&piece["evaluation_criteria"]["actions"])
                    .iter()
                    .filter(|action| action["requestor"] != "user");
                self.tasks.extend(name(&piece["id"]).map(|id| (id, tool_names(own))));
            }
            _ => self.header = piece,
        }
        Ok(())
    }

    fn finish(&mut self, log: &mut Log) -> Result<()> {
        // Saved as a folder, it only lists its simulations.
        if log.trials.is_empty() {
            items(&self.header["simulation_index"]).iter().try_for_each(|run| simulation(run, 1, log))?;
        }
        let info = &self.header["info"];
        let trials = self.header["info"]["num_trials"].as_u64().unwrap_or(0);
        log.limit_planned(self.tasks.len(), trials)?;
        let present: HashSet<_> = log.trials.iter().map(|trial| (trial.case.clone(), trial.trial.clone())).collect();
        for (task, number) in self.tasks.iter().flat_map(|(task, _)| (0..trials).map(move |number| (task, number))) {
            let planned = Trial::planned(task.clone(), number.to_string().into());
            if !present.contains(&(planned.case.clone(), planned.trial.clone())) {
                log.trials.push(planned);
            }
        }
        let expected: HashMap<&Name, &Vec<Name>> = self.tasks.iter().map(|(task, tools)| (task, tools)).collect();
        for trial in &mut log.trials {
            trial.dataset = name(&info["environment_info"]["domain_name"]);
            trial.system = name(&info["agent_info"]["llm"]);
            trial.round = name(&self.header["timestamp"]);
            trial.at = trial.at.take().or(text(&self.header["timestamp"]));
            trial.expected =
                trial.case.as_ref().and_then(|case| expected.get(case)).map(|&tools| tools.clone()).unwrap_or_default();
        }
        Ok(())
    }
}
