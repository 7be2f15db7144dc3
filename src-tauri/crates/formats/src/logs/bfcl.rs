//! The Berkeley Function Calling Leaderboard's score files: a line of totals, and then only the failures.

use std::collections::BTreeMap;

use backsight_record::{CheckResult, Name, Result, Transcript, digest};
use serde_json::Value;

use super::Reader;
use super::gather::{Log, MOST_PLANNED};
use super::json::{either, name, text};
use super::summaries::Summary;
use super::trial::{Trial, by_code};
use super::walk::Route;
use crate::json_table::cell;
use crate::text::bad_file;

pub(super) const FORMAT: &str = "BFCL scores";

#[derive(Default)]
pub(super) struct Bfcl {
    totals: Value,
    /// Each with its number in its category, if its id shows one.
    failures: Vec<(Option<u64>, Trial)>,
    system: Option<Name>,
    category: Option<Name>,
}

/// Ids count from 0 in each category: `simple_12`, or `live_simple_12-4-8`.
fn number_in(id: &str) -> Option<u64> {
    id.rsplit('_').next()?.split('-').next()?.parse().ok()
}

impl Reader for Bfcl {
    fn route(&self) -> Route {
        Route { pieces: &[], skipped: &["inference_log"] }
    }

    fn take(&mut self, _: &str, failure: Value, line: u32, log: &mut Log) -> Result<()> {
        if self.totals.is_null() {
            self.totals = failure;
            return Ok(());
        }
        self.system = name(&failure["model_name"]);
        self.category = name(&failure["test_category"]);
        let why =
            cell(if failure["error"].is_object() { &failure["error"]["error_message"] } else { &failure["error"] });
        let mut trial = Trial { line, ..Trial::default() };
        trial.judge(by_code("valid", CheckResult::Fail, Some(&why)));
        let answer = text(either(&failure, &["model_result_raw", "model_result"]));
        trial.attached.trace = log.spool.keep(&Transcript { answer, ..Transcript::default() })?;
        self.failures.push((number_in(&cell(&failure["id"])), trial));
        Ok(())
    }

    fn finish(&mut self, log: &mut Log) -> Result<()> {
        let [correct, total] = ["correct_count", "total_count"].map(|key| self.totals[key].as_u64().unwrap_or(0));
        if total.checked_sub(correct) != Some(self.failures.len() as u64) || total > MOST_PLANNED as u64 {
            return Err(bad_file(
                &log.file,
                format!("it counts {correct} of {total} as right, but lists {} failures", self.failures.len()),
            ));
        }
        // A file with no failure names its model and category only in its path: `score/MODEL/GROUP/BFCL_v4_CATEGORY_score.json`.
        let from_name =
            log.file.strip_suffix("_score.json").and_then(|stem| stem.splitn(3, '_').nth(2)).map(Name::from);
        let from_folder =
            (0..2).find(|&up| log.folder_name(up + 1).as_deref() == Some("score")).and_then(|up| log.folder_name(up));
        let category = self.category.take().or(from_name);
        let system = self.system.take().or(from_folder.map(Name::from));
        let traces: Vec<_> = self.failures.iter().map(|(number, trial)| (number, &trial.attached.trace)).collect();
        let round = digest(&traces);
        let count = self.failures.len();
        let mut failures: BTreeMap<u64, Trial> = self
            .failures
            .drain(..)
            .filter_map(|(number, trial)| Some((number.filter(|&number| number < total)?, trial)))
            .collect();
        if failures.len() < count {
            log.warn("its ids do not show which cases passed, so only its total is kept, as a reported figure.");
            let [category, system, round] =
                [category, system, Some(round)].map(|name| name.as_deref().map(str::to_owned));
            let mut summary = Summary::new(&log.file, category, system, round, None);
            summary.add("accuracy", &self.totals["accuracy"], &total.into());
            log.summaries.push(summary.into_table());
            return Ok(());
        }
        for number in 0..total {
            let mut trial = failures.remove(&number).unwrap_or_else(|| {
                let mut passed = Trial { line: 1, ..Trial::default() };
                passed.judge(by_code("valid", CheckResult::Pass, None));
                passed
            });
            trial.case = Some(number.to_string().into());
            trial.trial = Some("1".into());
            trial.round = Some(round.clone());
            trial.dataset = category.clone();
            trial.system = system.clone();
            log.trials.push(trial);
        }
        Ok(())
    }
}
