//! promptfoo: results in one JSON object, or one on each line.

use std::collections::{BTreeSet, HashMap, HashSet};

use backsight_record::words::{count, counted, ratio, to_u32};
use backsight_record::{CheckResult, Finite, Giver, Judge, Name, Result, Step, StepKind, Transcript, Verdict};
use serde_json::Value;

use super::gather::Log;
use super::json::{items, name, number, settings, short, text, unquoted};
use super::trial::{Trial, UNEXPLAINED_ERROR, evidence};
use super::walk::Route;
use super::{Reader, chat};

/// Assertions whose type holds one of these are graded by a model.
const BY_MODEL: [&str; 9] =
    ["rubric", "model-graded", "factuality", "g-eval", "relevance", "context-", "similar", "classifier", "moderation"];

#[derive(Default)]
pub(super) struct Promptfoo {
    header: Value,
    /// Beside each trial.
    rows: Vec<RowFacts>,
}

struct RowFacts {
    id: Option<Name>,
    order: Option<u64>,
    /// Its place among the evaluation's providers and prompts.
    column: Option<u64>,
    vars: String,
    assertions: String,
    cached: bool,
}

/// A grader that could not answer is given a failure and a 0, which say nothing of the response.
fn has_grader_failed(component: &Value) -> bool {
    let is_outage = |one: &Value| one["metadata"]["graderError"] == true;
    let mut failed = items(&component["componentResults"]).iter().filter(|member| member["pass"] == false).peekable();
    is_outage(component) || (component["pass"] == false && failed.peek().is_some() && failed.all(is_outage))
}

/// Of one assertion, or of a set of them, whose members' reasons become its evidence.
fn component_verdict(component: &Value) -> Verdict {
    let assertion = if component["assertion"].is_object() {
        &component["assertion"]
    } else {
        &component["metadata"]["assertionSet"]
    };
    let kind = assertion["type"].as_str().unwrap_or("assert-set");
    let by = match kind {
        "assert-set" => None,
        _ if BY_MODEL.iter().any(|word| kind.contains(word)) => Some(Judge::Model),
        _ => Some(Judge::Code),
    };
    let (verdict, score) = if has_grader_failed(component) {
        (Some(CheckResult::Unproven), None)
    } else {
        (component["pass"].as_bool().map(CheckResult::of), number(&component["score"]).and_then(Finite::new))
    };
    let with_members = std::iter::once(component).chain(items(&component["componentResults"]));
    let reasons: Vec<String> = with_members.filter_map(|one| text(&one["reason"])).collect();
    Verdict {
        check: name(&assertion["metric"]).unwrap_or_else(|| kind.into()),
        giver: Giver { by, grader: Some(kind.into()), ..Giver::default() },
        verdict,
        score,
        reason: (!reasons.is_empty()).then(|| evidence(&reasons.join(". "))),
        ..Verdict::default()
    }
}

fn judge(grading: &Value, trial: &mut Trial) {
    // A set's own result decides, since it may have a threshold. Its members are listed beside it too.
    let components = items(&grading["componentResults"]);
    let nested: Vec<&Value> = components.iter().flat_map(|set| items(&set["componentResults"])).collect();
    for component in components.iter().filter(|component| !nested.contains(component)) {
        trial.judge(component_verdict(component));
    }
    let Some(passed) = grading["pass"].as_bool() else { return };
    if passed && components.is_empty() {
        return;
    }
    // A test's threshold can pass it over a failed assertion, or fail it though none failed.
    let has_failed = trial.has_result(CheckResult::Fail);
    let is_explained = if passed { !has_failed } else { has_failed || trial.has_result(CheckResult::Unproven) };
    if !is_explained {
        for verdict in &mut trial.attached.verdicts {
            verdict.waived = verdict.verdict == Some(CheckResult::Fail);
        }
        let reason = text(&grading["reason"]).as_deref().map(evidence);
        trial.judge(Verdict {
            check: "threshold".into(),
            verdict: Some(CheckResult::of(passed)),
            reason,
            ..Verdict::default()
        });
    }
}

fn transcript(row: &Value) -> Transcript {
    let prompt = unquoted(&row["prompt"]["raw"]);
    let response = &row["response"];
    let mut steps = match items(&prompt) {
        messages @ [first, ..] if first["role"].is_string() => chat::steps(messages),
        _ => Vec::from_iter(text(&row["prompt"]["raw"]).map(|prompt| Step::new(StepKind::User, None, Some(prompt)))),
    };
    // Calls in the prompt are the test's, not the agent's.
    steps.iter_mut().filter(|step| step.kind == StepKind::Tool).for_each(|step| step.kind = StepKind::Note);
    let output = &response["output"];
    let in_output = items(output)
        .iter()
        .chain(items(&output["tool_calls"]))
        .filter(|part| part["function"].is_object() || part["type"] == "tool_use");
    steps.extend(items(&response["metadata"]["toolCalls"]).iter().chain(in_output).map(chat::call));
    Transcript { steps, answer: text(output), ..Transcript::default() }
}

fn assertion_in_words(assertion: &Value) -> String {
    ["type", "value", "assert"].iter().filter_map(|key| text(&assertion[key])).collect::<Vec<_>>().join(" ")
}

impl Promptfoo {
    /// One model under two configurations has one id, and two columns of results.
    fn tell_systems_apart(&self, trials: &mut [Trial]) {
        let mut columns: HashMap<Option<Name>, BTreeSet<Option<u64>>> = HashMap::new();
        for (trial, row) in trials.iter().zip(&self.rows) {
            columns.entry(trial.system.clone()).or_default().insert(row.column);
        }
        let providers = items(&self.header["config"]["providers"]);
        let configurations: Vec<String> = providers
            .iter()
            .map(|provider| settings(&provider["config"]).unwrap_or_else(|| "default".to_owned()))
            .collect();
        let are_distinct = configurations.iter().collect::<HashSet<_>>().len() == providers.len();
        for (trial, row) in trials.iter_mut().zip(&self.rows) {
            let own = &columns[&trial.system];
            if own.len() == 1 {
                continue;
            }
            let Some(rank) = own.iter().position(|&column| column == row.column) else { continue };
            let mark = if are_distinct && own.len() == providers.len() {
                configurations[rank].clone()
            } else {
                format!("configuration {}", rank + 1)
            };
            trial.system = Some(format!("{} ({mark})", trial.system.as_deref().unwrap_or_default()).into());
        }
    }

    /// A case is its description, with its variables and assertions where those alone tell it from another. Each
    /// system's runs of it are then numbered.
    fn name_cases(&self, trials: &mut [Trial]) {
        let mut rows: Vec<(&mut Trial, &RowFacts)> = trials.iter_mut().zip(&self.rows).collect();
        // Fresh responses are numbered first, so that a cached one is the copy.
        rows.sort_by_key(|(_, row)| (row.cached, row.order));
        let mut variants: HashMap<Option<Name>, HashSet<&str>> = HashMap::new();
        let mut tests: HashMap<(Option<Name>, &str), HashSet<&str>> = HashMap::new();
        for (trial, row) in &rows {
            tests.entry((trial.case.clone(), &row.vars)).or_default().insert(&row.assertions);
            variants.entry(trial.case.clone()).or_default().insert(&row.vars);
        }
        let mut seen: HashMap<_, u32> = HashMap::new();
        for (trial, row) in rows {
            let case = match &trial.case {
                Some(description) if variants[&trial.case].len() == 1 => description.to_string(),
                Some(description) => format!("{description} ({})", row.vars),
                None if row.vars.is_empty() => "(unnamed)".to_owned(),
                None => row.vars.clone(),
            };
            let shares_its_vars = tests[&(trial.case.clone(), row.vars.as_str())].len() > 1;
            let case = if shares_its_vars { format!("{case} [{}]", row.assertions) } else { case };
            let number =
                seen.entry((trial.system.clone(), case.clone())).and_modify(|number| *number += 1).or_insert(1);
            trial.attached.cached = row.cached;
            trial.case = Some(case.into());
            trial.trial = Some(number.to_string().into());
        }
    }
}

impl Reader for Promptfoo {
    fn route(&self) -> Route {
        Route {
            pieces: &["results.results[]"],
            skipped: &["results.table", "results.prompts", "config.tests", "traces"],
        }
    }

    fn take(&mut self, path: &str, row: Value, line: u32, log: &mut Log) -> Result<()> {
        if path.is_empty() && row["results"].is_object() {
            self.header = row;
            return Ok(());
        }
        let provider = text(&row["provider"]["label"]).or(text(&row["provider"]["id"]));
        let Some(provider) = provider else {
            log.fault(line, "provider", "", "the provider's id");
            return Ok(());
        };
        let prompt = text(&row["prompt"]["label"]).map(|label| format!(" · {}", short(&label))).unwrap_or_default();
        let test = &row["testCase"];
        let vars = if test["vars"].is_object() { &test["vars"] } else { &row["vars"] };
        let own =
            vars.as_object().into_iter().flatten().filter(|(key, _)| !key.starts_with("__") && *key != "_conversation");
        let vars: Vec<String> = own.map(|(key, value)| format!("{key}={}", text(value).unwrap_or_default())).collect();
        // An ordinary failure sets `error` too. Old files have no `failureReason`, and no grading where a call failed.
        let crashed = row["failureReason"]
            .as_u64()
            .map_or(row["gradingResult"].is_null() && !row["error"].is_null(), |reason| reason == 2);
        let cached = row["response"]["cached"] == true;
        let mut trial = Trial {
            line,
            id: name(&row["id"]).filter(|id| id.len() >= 32),
            system: Some(format!("{provider}{prompt}").into()),
            case: name(&test["description"]).or(name(&row["description"])),
            cost: number(&row["cost"]).filter(|&cost| !cached && (cost > 0.0 || !row["response"]["cost"].is_null())),
            latency_ms: number(&row["latencyMs"]).filter(|&latency| !cached && (latency > 0.0 || !crashed)),
            error: crashed.then(|| evidence(&text(&row["error"]).unwrap_or_else(|| UNEXPLAINED_ERROR.to_owned()))),
            ..Trial::default()
        };
        trial.describe("", &test["metadata"]);
        trial.describe("provider", &provider.into());
        trial.describe("prompt", &prompt.trim_start_matches(" · ").into());
        judge(&row["gradingResult"], &mut trial);
        if row["success"] == false && !crashed && trial.attached.verdicts.is_empty() {
            let reason = text(&row["error"]).as_deref().map(evidence);
            trial.judge(Verdict {
                check: "success".into(),
                verdict: Some(CheckResult::Fail),
                reason,
                ..Verdict::default()
            });
        }
        trial.transcribe(&transcript(&row), &log.spool)?;
        log.trials.push(trial);
        self.rows.push(RowFacts {
            id: name(&row["id"]),
            order: row["testIdx"].as_u64(),
            column: row["promptIdx"].as_u64(),
            vars: short(&vars.join(", ")),
            assertions: short(&items(&test["assert"]).iter().map(assertion_in_words).collect::<Vec<_>>().join(", ")),
            cached,
        });
        Ok(())
    }

    fn finish(&mut self, log: &mut Log) -> Result<()> {
        self.tell_systems_apart(&mut log.trials);
        self.name_cases(&mut log.trials);
        let results = &self.header["results"];
        let least_id = self.rows.iter().filter_map(|row| row.id.clone()).min();
        let round = name(&self.header["evalId"]).or(name(&results["timestamp"])).or(least_id);
        for trial in &mut log.trials {
            trial.dataset = name(&self.header["config"]["description"]);
            trial.round = round.clone();
            trial.at = text(&results["timestamp"]);
        }
        let passes = to_u32(log.trials.iter().filter(|trial| trial.passes()).count());
        let cached = to_u32(self.rows.iter().filter(|row| row.cached).count());
        if let Some(theirs) = results["stats"]["successes"].as_u64().filter(|&theirs| theirs != u64::from(passes)) {
            log.caveat(format!(
                "promptfoo's own count of passes is {}, but {} rows show one. A test with no assertions is unproven",
                count(to_u32(theirs as usize)),
                ratio(passes, to_u32(log.trials.len())),
            ));
        }
        if cached > 0 {
            log.caveat(format!(
                "{} came from promptfoo's cache. A cached response counts only where its case has no other",
                counted(cached, "response")
            ));
        }
        Ok(())
    }
}
