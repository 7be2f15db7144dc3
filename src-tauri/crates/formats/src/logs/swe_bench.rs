//! SWE-bench's final report: the instances' ids, listed by how they ended.

use std::collections::HashSet;

use backsight_record::{CheckResult, Name, Result, digest};
use serde_json::Value;

use super::Reader;
use super::gather::Log;
use super::json::{items, name, text};
use super::trial::{Trial, by_code, evidence};
use super::walk::Route;

pub(super) const FORMAT: &str = "SWE-bench report";

/// An id may be in several lists, and the first of these decides.
const LISTS: [&str; 6] =
    ["resolved_ids", "infra_failure_ids", "error_ids", "unresolved_ids", "empty_patch_ids", "incomplete_ids"];

pub(super) struct SweBench;

impl Reader for SweBench {
    fn route(&self) -> Route {
        Route { pieces: &[], skipped: &[] }
    }

    fn take(&mut self, _: &str, report: Value, line: u32, log: &mut Log) -> Result<()> {
        // Only the file's name says whose it is: `MODEL.RUN.json`.
        let named = log.file.strip_suffix(".json").and_then(|stem| stem.rsplit_once('.'));
        let system = named.map(|(model, _)| Name::from(model.replace("__", "/")));
        let round = named.map_or_else(|| digest(&report), |(_, run)| run.into());
        let mut seen = HashSet::new();
        for list in LISTS {
            for case in items(&report[list]).iter().filter_map(name).filter(|case| seen.insert(case.clone())) {
                let why = text(&report["failure_reasons"][&*case]);
                let mut trial = Trial::planned(case, "1".into());
                trial.attached.planned = list == "incomplete_ids";
                match list {
                    "resolved_ids" => trial.judge(by_code("resolved", CheckResult::Pass, None)),
                    "unresolved_ids" => trial.judge(by_code("resolved", CheckResult::Fail, why.as_deref())),
                    "empty_patch_ids" => {
                        trial.judge(by_code("resolved", CheckResult::Fail, Some("Its patch was empty")))
                    }
                    "incomplete_ids" => {}
                    _ => trial.error = Some(evidence(why.as_deref().unwrap_or("Its tests could not be run"))),
                }
                log.trials.push(Trial {
                    line,
                    dataset: Some("SWE-bench".into()),
                    system: system.clone(),
                    round: Some(round.clone()),
                    ..trial
                });
            }
        }
        if let Some(total) = report["total_instances"].as_u64().filter(|&total| total != seen.len() as u64) {
            log.caveat(format!("The report's own total is {total}, but it lists {} instances", seen.len()));
        }
        Ok(())
    }
}
