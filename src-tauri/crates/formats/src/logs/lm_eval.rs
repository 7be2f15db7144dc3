//! lm-evaluation-harness: a file of samples for each task, and one of results for the whole run.

use std::collections::{BTreeSet, HashMap};

use backsight_record::{Giver, Judge, Name, Result, Step, StepKind, Transcript};
use serde_json::Value;

use super::Reader;
use super::gather::Log;
use super::json::{name, number, text, written_time};
use super::summaries::Summary;
use super::trial::{Trial, verdict};
use super::walk::Route;

pub(super) const FORMAT: &str = "lm-evaluation-harness";

/// Older versions do not list a sample's metrics, so they are whatever is none of these.
const NOT_METRICS: [&str; 9] =
    ["doc_id", "doc", "target", "arguments", "resps", "filtered_resps", "doc_hash", "prompt_hash", "target_hash"];

/// A document has a line for each filter. It is one run, with a check for each metric and filter.
#[derive(Default)]
pub(super) struct Samples {
    /// Each document's place among the runs, and how many lines it has had.
    documents: HashMap<Name, (usize, u32)>,
    /// Metrics that the harness works out over the whole corpus.
    unread: BTreeSet<String>,
}

/// A list of booleans, as IFEval gives, counts as the share that are true.
fn score_of(value: &Value) -> Option<f64> {
    let Value::Array(marks) = value else { return value.as_f64().or(value.as_bool().map(f64::from)) };
    if marks.is_empty() || !marks.iter().all(Value::is_boolean) {
        return None;
    }
    Some(marks.iter().filter(|mark| mark.as_bool() == Some(true)).count() as f64 / marks.len() as f64)
}

fn transcript(sample: &Value) -> Transcript {
    let prompt = text(&sample["arguments"]["gen_args_0"]["arg_0"]).or(text(&sample["doc"]));
    let expected =
        text(&sample["target"]).map(|target| Step::new(StepKind::Note, Some("target".to_owned()), Some(target)));
    let steps = [Step::new(StepKind::User, None, prompt)].into_iter().chain(expected).collect();
    Transcript { steps, answer: sample["resps"][0][0].as_str().map(str::to_owned), ..Transcript::default() }
}

impl Reader for Samples {
    fn route(&self) -> Route {
        Route { pieces: &[], skipped: &[] }
    }

    fn take(&mut self, _: &str, sample: Value, line: u32, log: &mut Log) -> Result<()> {
        let Some(case) = name(&sample["doc_id"]) else {
            log.fault(line, "doc_id", "", "the document's id");
            return Ok(());
        };
        let (place, lines) = self.documents.entry(case.clone()).or_insert((log.trials.len(), 0));
        *lines += 1;
        if *lines == 1 {
            let mut trial = Trial { line, case: Some(case), trial: Some("1".into()), ..Trial::default() };
            trial.attached.trace = log.spool.keep(&transcript(&sample))?;
            log.trials.push(trial);
        }
        let filter = match sample["filter"].as_str() {
            Some("none") => String::new(),
            Some(filter) => format!(",{filter}"),
            None if *lines > 1 => format!(",filter {lines}"),
            None => String::new(),
        };
        let is_metric = |key: &str| match sample["metrics"].as_array() {
            Some(listed) => listed.iter().any(|metric| metric == key),
            None => !NOT_METRICS.contains(&key),
        };
        for (metric, value) in sample.as_object().into_iter().flatten().filter(|(key, _)| is_metric(key)) {
            let Some(score) = score_of(value) else {
                self.unread.insert(metric.clone());
                continue;
            };
            // Under this name a sample has its log-likelihood, of which more is better.
            let check = format!("{}{filter}", if metric == "perplexity" { "log_likelihood" } else { metric });
            let giver = Giver { by: Some(Judge::Code), ..Giver::default() };
            log.trials[*place].judge(verdict(&check, &score.into(), None, giver));
        }
        Ok(())
    }

    /// The file is `MODEL/samples_TASK_TIME.jsonl`, and says none of the three itself.
    fn finish(&mut self, log: &mut Log) -> Result<()> {
        let file = log.file.clone();
        let named = file.strip_prefix("samples_").and_then(|rest| rest.strip_suffix(".jsonl")?.rsplit_once('_'));
        if let Some((task, time)) = named.filter(|(_, time)| time.contains('T')) {
            let system = log.folder_name(0).map(|model| Name::from(model.replace("__", "/")));
            for trial in &mut log.trials {
                trial.dataset = Some(task.into());
                trial.system = system.clone();
                trial.round = Some(time.into());
                trial.at = time.get(..10).map(str::to_owned);
            }
        }
        if log.trials.iter().all(|trial| trial.attached.verdicts.is_empty()) && !self.unread.is_empty() {
            log.trials.clear();
            log.passed_over = Some("its metrics are of the whole corpus, so only the results file gives them");
        } else if !self.unread.is_empty() {
            let unread = Vec::from_iter(std::mem::take(&mut self.unread)).join(", ");
            log.warn(format!("these have no score for one sample, so only the results file gives them: {unread}."));
        }
        Ok(())
    }
}

/// The harness's own figures, which are kept as reported.
pub(super) struct Results;

impl Reader for Results {
    fn route(&self) -> Route {
        Route { pieces: &[], skipped: &["configs", "pretty_env_info"] }
    }

    fn take(&mut self, _: &str, run: Value, _: u32, log: &mut Log) -> Result<()> {
        let at = number(&run["date"]).map(|seconds| written_time((seconds as i64).saturating_mul(1_000_000_000)));
        let system = text(&run["model_name"]).or(text(&run["config"]["model"]));
        // A group is listed beside its tasks, and would count them again.
        for (task, figures) in
            run["results"].as_object().into_iter().flatten().filter(|(task, _)| run["groups"][task].is_null())
        {
            let mut summary = Summary::new(
                &log.file,
                Some(task.clone()),
                system.clone(),
                at.clone().or(Some(log.file.clone())),
                at.clone(),
            );
            let is_figure =
                |(key, value): &(&String, &Value)| key.contains(',') && !key.contains("_stderr,") && value.is_number();
            for (key, value) in figures.as_object().into_iter().flatten().filter(is_figure) {
                summary.add(key.trim_end_matches(",none"), value, &run["n-samples"][task]["effective"]);
            }
            log.summaries.push(summary.into_table());
        }
        Ok(())
    }
}
