//! One run as a log tells it.

use backsight_record::words::clipped;
use backsight_record::{CheckResult, Finite, Giver, Judge, Name, Result, Transcript, Verdict};
use serde_json::Value;

use super::check_names::counts_faults;
use super::gather::MOST_METADATA;
use super::json::{flatten, text};
use crate::Spool;
use crate::table::{Attached, plain_name};

/// The whole of a failure's text is in the run's trace.
const LONGEST_EVIDENCE: usize = 1000;
const LONGEST_METADATUM: usize = 300;
/// For a failure of which the log says no more.
pub(super) const UNEXPLAINED_ERROR: &str = "It ended in an error";

#[derive(Debug, Clone, Default)]
pub(super) struct Trial {
    pub line: u32,
    /// What its tool calls it, the same in every file that holds it.
    pub id: Option<Name>,
    pub dataset: Option<Name>,
    pub system: Option<Name>,
    pub case: Option<Name>,
    pub trial: Option<Name>,
    pub round: Option<Name>,
    pub at: Option<String>,
    pub cost: Option<f64>,
    pub latency_ms: Option<f64>,
    pub error: Option<Name>,
    pub expected: Vec<Name>,
    pub metadata: Vec<(String, String)>,
    pub attached: Attached,
}

pub(super) fn evidence(text: &str) -> Name {
    clipped(text.trim(), LONGEST_EVIDENCE).into()
}

pub(super) fn by_code(check: &str, result: CheckResult, reason: Option<&str>) -> Verdict {
    let giver = Giver { by: Some(Judge::Code), ..Giver::default() };
    Verdict { check: check.into(), giver, verdict: Some(result), reason: reason.map(evidence), ..Verdict::default() }
}

/// A grade in any of the words, letters and numbers that tools use. What is none of them is kept as the evidence.
pub(super) fn verdict(check: &str, value: &Value, reason: Option<String>, giver: Giver) -> Verdict {
    let word = value.as_str().map(plain_name);
    let (verdict, score) = match (value, word.as_deref()) {
        // Whether such a yes is a pass is for the check's meaning to say.
        (Value::Bool(found), _) if counts_faults(check) => (None, Some(f64::from(*found))),
        (_, Some(word @ ("yes" | "true" | "no" | "false"))) if counts_faults(check) => {
            (None, Some(f64::from(matches!(word, "yes" | "true"))))
        }
        (Value::Bool(passed), _) => (Some(CheckResult::of(*passed)), None),
        (Value::Number(number), _) => (None, number.as_f64()),
        (_, Some("c" | "correct" | "yes" | "true" | "pass" | "passed" | "success")) => (Some(CheckResult::Pass), None),
        (_, Some("i" | "p" | "n" | "incorrect" | "partial" | "no" | "false" | "fail" | "failed" | "failure")) => {
            (Some(CheckResult::Fail), None)
        }
        // To a tool, "unresolved" is a label like any other.
        (_, Some(word)) => (
            word.parse().ok().filter(|&result| result != CheckResult::Unresolved),
            value.as_str().and_then(|text| text.trim().parse().ok()),
        ),
        _ => (None, None),
    };
    let score = score.and_then(Finite::new);
    let gloss = match word.as_deref() {
        Some("p") => Some("Partly right".to_owned()),
        Some("n") => Some("No answer".to_owned()),
        _ if verdict.is_some() || score.is_some() => None,
        _ => Some(text(value).map_or_else(
            || "Not scored".to_owned(),
            |label| format!("Labelled \"{label}\", which is neither a pass nor a fail"),
        )),
    };
    let reason = gloss.into_iter().chain(reason).reduce(|gloss, reason| format!("{gloss}. {reason}"));
    Verdict {
        check: check.into(),
        giver,
        verdict,
        score,
        reason: reason.as_deref().map(evidence),
        ..Verdict::default()
    }
}

impl Trial {
    /// A run that should be in the log, and is not.
    pub fn planned(case: Name, trial: Name) -> Self {
        let attached = Attached { planned: true, ..Attached::default() };
        Self { line: 1, case: Some(case), trial: Some(trial), attached, ..Self::default() }
    }

    /// A label that is no grade, such as a topic, describes the run.
    pub fn judge_or_describe(&mut self, given: Verdict, value: &Value) {
        if value.is_string() && given.verdict.is_none() && given.score.is_none() {
            self.describe(&given.check, value);
        } else {
            self.judge(given);
        }
    }

    /// The first value under a name stands.
    pub fn describe(&mut self, prefix: &str, metadata: &Value) {
        let mut leaves = Vec::new();
        flatten(prefix, metadata, &mut leaves);
        for (key, value) in leaves {
            if self.metadata.len() <= MOST_METADATA && !self.metadata.iter().any(|(known, _)| *known == key) {
                self.metadata.push((key, clipped(&value, LONGEST_METADATUM)));
            }
        }
    }

    /// A verdict that is recorded twice counts once. Another from the same giver is kept beside it.
    pub fn judge(&mut self, mut verdict: Verdict) {
        let verdicts = &mut self.attached.verdicts;
        let alike = |known: &&Verdict| known.check == verdict.check && known.giver == verdict.giver;
        match verdicts.iter().find(alike) {
            Some(known) if (known.verdict, known.score) == (verdict.verdict, verdict.score) => return,
            Some(_) => {
                let number = verdicts.iter().filter(|known| known.check == verdict.check).count() + 1;
                verdict.giver.grader =
                    Some(format!("{} #{number}", verdict.giver.grader.as_deref().unwrap_or_default()).trim().into());
            }
            None => {}
        }
        verdicts.push(verdict);
    }

    /// Keeps the transcript, and takes the plan from its tool calls.
    pub fn transcribe(&mut self, transcript: &Transcript, spool: &Spool) -> Result<()> {
        self.attached.plan = Some(transcript.plan());
        self.attached.trace = spool.keep(transcript)?;
        Ok(())
    }

    pub fn has_result(&self, result: CheckResult) -> bool {
        self.attached.verdicts.iter().any(|verdict| verdict.verdict == Some(result))
    }

    /// By its verdicts alone, for holding against a tool's own total.
    pub fn passes(&self) -> bool {
        let mut results = self
            .attached
            .verdicts
            .iter()
            .filter(|verdict| !verdict.waived)
            .filter_map(|verdict| verdict.verdict)
            .peekable();
        self.error.is_none() && results.peek().is_some() && results.all(|result| result == CheckResult::Pass)
    }
}
