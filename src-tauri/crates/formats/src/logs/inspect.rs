//! Inspect AI: one JSON object, or a ZIP archive with a member for each sample.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::{Read, Seek};

use backsight_record::words::{counted, decimal, ratio, to_u32};
use backsight_record::{CheckResult, Giver, Name, Progress, Result, Verdict};
use serde_json::Value;

use super::gather::Log;
use super::json::{either, items, name, number, seconds_to_ms, settings, text};
use super::lenient::MOST_ITEM_BYTES;
use super::summaries::Summary;
use super::trial::{Trial, evidence, verdict};
use super::walk::{Route, walk};
use super::{Reader, broken, chat};
use crate::text::bad_file;

pub(super) const FORMAT: &str = "Inspect AI log";
/// Of one member, once unpacked. Its events are not held, but they take time to pass over.
const MOST_MEMBER_BYTES: u64 = 2 << 30;
/// A smaller difference is lost in rounding to the three decimals that are shown.
const HEADLINE_TOLERANCE: f64 = 5e-4;

#[derive(Default)]
pub(super) struct Inspect {
    header: Value,
    /// How many samples somebody marked as not to be counted.
    invalidated: u32,
}

impl Reader for Inspect {
    fn route(&self) -> Route {
        Route {
            pieces: &["samples[]"],
            skipped: &["samples[].events", "samples[].store", "reductions", "events", "store"],
        }
    }

    fn take(&mut self, path: &str, piece: Value, line: u32, log: &mut Log) -> Result<()> {
        if path.is_empty() {
            if !self.header.is_null() {
                return Err(
                    bad_file(&log.file, "it holds several Inspect logs").hint("Import each as a file of its own.")
                );
            }
            self.header = piece;
            return Ok(());
        }
        if piece["invalidation"].is_object() {
            self.invalidated += 1;
            return Ok(());
        }
        sample(piece, line, log)
    }

    fn finish(&mut self, log: &mut Log) -> Result<()> {
        let eval = &self.header["eval"];
        let dataset = name(&eval["task"]);
        let system = system_of(eval);
        // A retry keeps its task's id, so the samples that it reuses count once.
        let round = name(either(eval, &["task_id", "run_id", "created"]));
        let present: HashSet<_> = log.trials.iter().map(|trial| (trial.case.clone(), trial.trial.clone())).collect();
        let ids = items(&eval["dataset"]["sample_ids"]);
        let epochs = eval["config"]["epochs"].as_u64().unwrap_or(1);
        log.limit_planned(ids.len(), epochs)?;
        mark_unscored(items(&eval["scorers"]), log);
        let described: HashMap<_, _> =
            log.trials.iter().map(|trial| (trial.case.clone(), trial.metadata.clone())).collect();
        for (id, epoch) in ids.iter().flat_map(|id| (1..=epochs).map(move |epoch| (id, epoch))) {
            let mut planned = Trial::planned(name(id).unwrap_or_default(), epoch.to_string().into());
            planned.metadata = described.get(&planned.case).cloned().unwrap_or_default();
            if !present.contains(&(planned.case.clone(), planned.trial.clone())) {
                log.trials.push(planned);
            }
        }
        for trial in &mut log.trials {
            trial.dataset = dataset.clone();
            trial.system = system.clone();
            trial.at = trial.at.take().or(text(&eval["created"]));
            // A crash stays in the record beside the retry that took its place.
            trial.round = match (&round, text(&eval["run_id"])) {
                (Some(round), Some(attempt)) if trial.error.is_some() => Some(format!("{round}#{attempt}").into()),
                _ => round.clone(),
            };
            trial.describe("", &eval["metadata"]);
        }
        if let Some(status) = self.header["status"].as_str().filter(|status| *status != "success") {
            log.warn(format!("its status is \"{status}\", so it may be incomplete."));
        }
        if self.invalidated > 0 {
            log.warn(format!(
                "left out {}, which are missing until they are run again.",
                counted(self.invalidated, "invalidated sample")
            ));
        } else if present.is_empty() {
            keep_headlines(&self.header, round, log);
        } else {
            items(&self.header["results"]["scores"]).iter().for_each(|score| compare_headline(score, log));
        }
        Ok(())
    }
}

/// The name of a score, and the name and value of its headline metric.
fn headline(score: &Value) -> Option<(String, &'static str, f64)> {
    let scorer = text(&score["name"])?;
    for metric in ["accuracy", "mean"] {
        if let Some(value) = number(&score["metrics"][metric]["value"]) {
            return Some((scorer, metric, value));
        }
    }
    None
}

/// For a log with no samples, whose headlines become reported figures.
fn keep_headlines(header: &Value, round: Option<Name>, log: &mut Log) {
    let (eval, results) = (&header["eval"], &header["results"]);
    let mut summary = Summary::new(
        &log.file,
        text(&eval["task"]),
        system_of(eval).as_deref().map(str::to_owned),
        round.as_deref().map(str::to_owned),
        text(&eval["created"]),
    );
    for score in items(&results["scores"]) {
        let Some((scorer, metric, value)) = headline(score) else { continue };
        let n =
            if score["scored_samples"].is_null() { &results["completed_samples"] } else { &score["scored_samples"] };
        summary.add(&format!("{scorer}/{metric}"), &value.into(), n);
    }
    log.warn("it holds no samples, so its planned runs are missing and any headline is kept as a reported figure.");
    log.summaries.push(summary.into_table());
}

/// Adds a caveat where Inspect's own figure is not what the runs give.
fn compare_headline(score: &Value, log: &mut Log) {
    let Some((scorer, metric, theirs)) = headline(score) else { return };
    let qualified = format!("{}.{scorer}", text(&score["scorer"]).unwrap_or_default());
    let verdicts = log.trials.iter().flat_map(|trial| &trial.attached.verdicts);
    let own: Vec<&Verdict> = verdicts.filter(|one| *one.check == *scorer || *one.check == *qualified).collect();
    let scores: Vec<f64> = own.iter().filter_map(|one| Some(one.score?.get())).collect();
    let mut results: Vec<CheckResult> = own.iter().filter_map(|one| one.verdict).collect();
    if scores.iter().all(|&score| score == 0.0 || score == 1.0) {
        results.extend(scores.iter().map(|&score| CheckResult::of(score == 1.0)));
    }
    if results.is_empty() {
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        if (mean - theirs).abs() > HEADLINE_TOLERANCE {
            log.caveat(format!(
                "Inspect's own {metric} for {scorer} is {}, but its {} scores average {}",
                decimal(theirs, 3),
                scores.len(),
                decimal(mean, 3)
            ));
        }
        return;
    }
    let passes = to_u32(results.iter().filter(|&&result| result == CheckResult::Pass).count());
    let runs = to_u32(log.trials.len());
    let ours = f64::from(passes) / f64::from(runs);
    if (ours - theirs).abs() > HEADLINE_TOLERANCE {
        log.caveat(format!(
            "Inspect's own {metric} for {scorer} is {}, but {} runs passed it ({}). Inspect leaves out runs with no score, and can give partial credit",
            decimal(theirs, 3),
            ratio(passes, runs),
            decimal(ours, 3),
        ));
    }
}

/// The model, with whatever the run was given that changes what it does.
fn system_of(eval: &Value) -> Option<Name> {
    let mut given = eval["task_args_passed"].as_object().cloned().unwrap_or_default();
    let generation =
        ["temperature", "reasoning_effort", "reasoning_tokens", "system_message", "max_tokens", "top_p", "top_k"];
    given.extend(generation.map(|key| (key.to_owned(), eval["model_generate_config"][key].clone())));
    let weights = ["revision", "checkpoint", "model_path", "adapter"];
    given.extend(weights.map(|key| (key.to_owned(), eval["model_args"][key].clone())));
    given.insert("solver".to_owned(), eval["solver"].clone());
    let model = name(&eval["model"])?;
    Some(settings(&given.into()).map_or(model.clone(), |settings| format!("{model} ({settings})").into()))
}

/// A sample that finished, and that one of the task's scorers passed over, is unscored by it.
fn mark_unscored(scorers: &[Value], log: &mut Log) {
    let seen: BTreeSet<Name> =
        log.trials.iter().flat_map(|trial| &trial.attached.verdicts).map(|verdict| verdict.check.clone()).collect();
    for scorer in scorers.iter().filter_map(|scorer| text(&scorer["name"])) {
        let scorer = scorer.rsplit('/').next().unwrap_or_default();
        let is_its =
            |check: &str| check.strip_prefix(scorer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        let checks: Vec<&str> = seen.iter().map(|check| &**check).filter(|check| is_its(check)).collect();
        for trial in log.trials.iter_mut().filter(|trial| trial.error.is_none()) {
            if !trial.attached.verdicts.iter().any(|verdict| is_its(&verdict.check)) {
                checks.iter().for_each(|check| trial.judge(verdict(check, &Value::Null, None, Giver::default())));
            }
        }
    }
}

/// Long text is kept once, under a key.
fn resolve(value: &mut Value, attachments: &Value, budget: &mut usize) {
    match value {
        Value::String(text) => {
            let found = text.strip_prefix("attachment://").and_then(|key| attachments[key].as_str());
            if let Some(whole) = found.filter(|whole| whole.len() <= *budget) {
                *budget -= whole.len();
                whole.clone_into(text);
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| resolve(item, attachments, budget)),
        Value::Object(fields) => fields.values_mut().for_each(|field| resolve(field, attachments, budget)),
        _ => {}
    }
}

/// A list or a map of values is a check for each.
fn score(check: &str, value: &Value, reason: &Value, trial: &mut Trial) {
    match value {
        Value::Object(parts) => {
            parts.iter().for_each(|(part, value)| score(&format!("{check}.{part}"), value, reason, trial))
        }
        Value::Array(parts) => {
            parts.iter().zip(1..).for_each(|(value, part)| score(&format!("{check}.{part}"), value, reason, trial))
        }
        value => trial.judge(verdict(check, value, text(reason), Giver::default())),
    }
}

fn sample(mut sample: Value, line: u32, log: &mut Log) -> Result<()> {
    let Some(case) = name(&sample["id"]) else {
        log.fault(line, "id", "", "the sample's id");
        return Ok(());
    };
    let attachments = sample.get_mut("attachments").map(Value::take).unwrap_or_default();
    let mut budget = MOST_ITEM_BYTES;
    resolve(&mut sample, &attachments, &mut budget);
    let mut trial = Trial {
        line,
        id: name(&sample["uuid"]),
        case: Some(case),
        trial: name(&sample["epoch"]).or(Some("1".into())),
        at: text(&sample["started_at"]),
        latency_ms: number(&sample["total_time"]).map(seconds_to_ms),
        error: text(either(&sample["error"], &["message", "traceback"]))
            .or(text(&sample["error"]))
            .as_deref()
            .map(evidence),
        ..Trial::default()
    };
    let usage = sample["model_usage"].as_object().into_iter().flat_map(|models| models.values());
    trial.cost = usage.map(|model| number(&model["total_cost"])).reduce(|sum, cost| Some(sum? + cost?)).flatten();
    trial.describe("", &sample["metadata"]);
    for (check, given) in sample["scores"].as_object().into_iter().flatten() {
        score(check, &given["value"], &given["explanation"], &mut trial);
    }
    trial.transcribe(&chat::transcript(chat::steps(items(&sample["messages"]))), &log.spool)?;
    log.trials.push(trial);
    Ok(())
}

/// Whether the archive is a log at all. A sample's place in the archive stands for its line.
pub(super) fn read_archive(source: impl Read + Seek, log: &mut Log, progress: &Progress) -> Result<bool> {
    let file = log.file.clone();
    let mut archive = match zip::ZipArchive::new(source) {
        Ok(archive) => archive,
        Err(cause) if file.ends_with(".eval") => {
            return Err(bad_file(&file, format!("it is not a whole ZIP archive ({cause})")));
        }
        Err(_) => return Ok(false),
    };
    // After a crash there is no header, only what was written at the start.
    let Some(header) = ["header.json", "_journal/start.json"].into_iter().find_map(|name| archive.index_for_name(name))
    else {
        return Ok(false);
    };
    let mut reader = Inspect::default();
    let members = archive.len();
    for place in 0..members {
        progress.step("Reading the file", place, members)?;
        let member = archive.by_index(place).map_err(|cause| bad_file(&file, cause))?;
        let member_name = String::from_utf8_lossy(member.name_raw()).into_owned();
        let path = if place == header {
            ""
        } else if member_name.starts_with("samples/") && member_name.ends_with(".json") {
            "samples[]"
        } else {
            continue;
        };
        let within = format!("{member_name} in {file}");
        if member.size() > MOST_MEMBER_BYTES {
            return Err(bad_file(&within, "it is larger than the limit of 2 GiB"));
        }
        let route = Route { pieces: &[], ..reader.route() };
        walk(member.take(MOST_MEMBER_BYTES), route, &mut |_, piece, _| {
            reader.take(path, piece, to_u32(place + 1), log)
        })
        .map_err(|stopped| broken(&within, stopped))?;
    }
    if archive.index_for_name("header.json").is_none() {
        log.warn("it has no header, so its run was cut short.");
    }
    reader.finish(log)?;
    Ok(true)
}
