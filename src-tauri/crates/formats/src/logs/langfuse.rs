//! Langfuse scores, from its UI, its blob storage export or its API. A scored trace is a run.

use std::collections::BTreeMap;

use backsight_record::words::counted;
use backsight_record::{Giver, Judge, Name, Result, Step, StepKind, Transcript};
use serde_json::Value;

use super::Reader;
use super::gather::{Log, Unfinished};
use super::json::{either, name, number, text, unquoted};
use super::trial::{Trial, verdict};
use super::walk::Route;
use crate::Table;
use crate::text::bad_file;

pub(super) const FORMAT: &str = "Langfuse scores";

#[derive(Default)]
pub(super) struct Langfuse {
    /// The newest update of each, by id.
    scores: BTreeMap<Name, Score>,
    /// Whether some page says that others follow, and whether some page is the last.
    has_more: bool,
    has_last: bool,
    pages: u64,
    total_pages: u64,
    /// Whether any score says what it is about.
    has_subjects: bool,
}

struct Score {
    line: u32,
    updated: Option<String>,
    at: Option<String>,
    trace: Option<Name>,
    /// As JSON, which takes less room than it does parsed.
    fields: String,
}

/// Its times are in UTC, whether or not they say so.
fn time(value: &Value) -> Option<String> {
    let written = text(value)?.trim().replacen(' ', "T", 1);
    let zoned = chrono::DateTime::parse_from_rfc3339(&written)
        .or_else(|_| chrono::DateTime::parse_from_rfc3339(&format!("{written}Z")));
    Some(zoned.map_or(written, |time| time.to_utc().to_rfc3339_opts(chrono::SecondsFormat::Micros, true)))
}

/// The columns that its CSV export has, in either spelling.
pub(super) fn is_export(table: &Table) -> bool {
    let has = |name: &str| table.columns.iter().any(|column| column.name.replace('_', "").eq_ignore_ascii_case(name));
    ["id", "traceid", "datatype", "stringvalue", "source", "name", "value"].into_iter().all(has)
}

fn add(score: &Value, trial: &mut Trial, transcript: &mut Transcript) {
    let check = text(&score["name"]).unwrap_or_else(|| "score".to_owned());
    let label = either(score, &["stringValue", "string_value"]);
    let comment = text(&score["comment"]);
    let label = if text(label).is_some() { label } else { &score["value"] };
    let value = match either(score, &["dataType", "data_type"]).as_str() {
        // For these the number is a meaningless 0.
        Some("TEXT" | "CORRECTION") => {
            return transcript.steps.push(Step::new(StepKind::Note, Some(check), text(label)));
        }
        Some("CATEGORICAL") => label.clone(),
        Some("BOOLEAN") => number(label).map_or_else(|| label.clone(), |number| (number != 0.0).into()),
        _ => number(&score["value"]).into(),
    };
    let by = match score["source"].as_str() {
        Some("ANNOTATION") => Some(Judge::Person),
        Some("EVAL") => Some(Judge::Model),
        _ => None,
    };
    trial.judge_or_describe(verdict(&check, &value, comment, Giver { by, ..Giver::default() }), &value);
}

impl Reader for Langfuse {
    fn route(&self) -> Route {
        Route { pieces: &["[]", "data[]"], skipped: &[] }
    }

    fn take(&mut self, path: &str, score: Value, line: u32, log: &mut Log) -> Result<()> {
        if path.is_empty() && (score.is_array() || score["data"].is_array()) {
            self.has_more = text(&score["meta"]["cursor"]).is_some();
            self.has_last = !self.has_more;
            self.pages = 1;
            self.total_pages = score["meta"]["totalPages"].as_u64().unwrap_or(0);
            return Ok(());
        }
        let Some(id) = name(&score["id"]) else {
            log.fault(line, "id", "", "the score's id");
            return Ok(());
        };
        let is_numeric = either(&score, &["dataType", "data_type"]).as_str() == Some("NUMERIC");
        if is_numeric
            && let Some(value) = text(&score["value"])
            && value.trim().parse::<f64>().is_err()
        {
            log.fault(line, "value", &value, "a number");
            return Ok(());
        }
        self.has_subjects |=
            ["subject", "traceId", "trace_id", "sessionId", "session_id", "datasetRunId", "dataset_run_id"]
                .iter()
                .any(|key| score.get(key).is_some());
        let subject = &score["subject"];
        let of_subject = if subject["kind"] == "trace" { &subject["id"] } else { &subject["traceId"] };
        let at = time(&score["timestamp"]);
        let updated = time(either(&score, &["updatedAt", "updated_at"])).or(at.clone());
        if self.is_newest(&id, &updated) {
            let trace = name(either(&score, &["traceId", "trace_id"])).or(name(of_subject));
            self.scores.insert(id, Score { line, updated, at, trace, fields: score.to_string() });
        }
        Ok(())
    }

    fn finish(&mut self, log: &mut Log) -> Result<()> {
        if !self.has_subjects && !self.scores.is_empty() {
            return Err(bad_file(&log.file, "its scores do not say which trace each is about")
                .hint("Ask Langfuse for the field subject too: fields=core,details,subject."));
        }
        log.unfinished = Some(Unfinished::Scores(std::mem::take(self)));
        Ok(())
    }
}

impl Langfuse {
    fn is_newest(&self, id: &Name, updated: &Option<String>) -> bool {
        self.scores.get(id).is_none_or(|known| known.updated <= *updated)
    }

    pub fn absorb(&mut self, page: Self) {
        for (id, score) in page.scores {
            if self.is_newest(&id, &score.updated) {
                self.scores.insert(id, score);
            }
        }
        self.has_more |= page.has_more;
        self.has_last |= page.has_last;
        self.pages += page.pages;
        self.total_pages = self.total_pages.max(page.total_pages);
    }

    pub fn make_runs(self, has_empty_page: bool, log: &mut Log) -> Result<()> {
        if (self.has_more && !self.has_last && !has_empty_page) || self.pages < self.total_pages {
            log.caveat("This is one page of a longer list of scores, so a run may lack some of its own".to_owned());
        }
        let mut traces: BTreeMap<Name, Vec<Score>> = BTreeMap::new();
        let mut traceless: u32 = 0;
        for score in self.scores.into_values() {
            match score.trace.clone() {
                Some(trace) => traces.entry(trace).or_default().push(score),
                None => traceless += 1,
            }
        }
        for (id, scores) in traces {
            let at = scores.iter().filter_map(|score| score.at.clone()).min();
            let mut trial = Trial { line: scores[0].line, trial: Some(id), at, ..Trial::default() };
            let mut transcript = Transcript::default();
            for score in scores.into_iter().map(|score| unquoted(&score.fields.into())) {
                trial.describe("", &unquoted(&score["metadata"]));
                trial.describe("environment", &score["environment"]);
                trial.describe("trace_name", either(&score, &["traceName", "trace_name"]));
                add(&score, &mut trial, &mut transcript);
            }
            trial.attached.trace = log.spool.keep(&transcript)?;
            log.trials.push(trial);
        }
        if traceless > 0 {
            log.warn(format!(
                "left out {} of a session or a dataset run, which no one trace owns.",
                counted(traceless, "score")
            ));
        }
        log.caveat(
            "Langfuse exports no row for a trace that has no score, so unscored runs are not counted".to_owned(),
        );
        Ok(())
    }
}
