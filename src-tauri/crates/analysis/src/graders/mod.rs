//! Who grades the graders: each version against its controls and against people, and the answers that wait for one.

use std::collections::{HashMap, HashSet};

use backsight_record::words::{counted, decimal, ratio, to_u32};
use backsight_record::{
    CheckResult, ControlKind, EvidenceClass, Finite, Judge, Name, RevisionHistory, RunKey, RunRecords, RunStatus,
    Transcript, digest, named_enum,
};
use backsight_tables::{Assessment, Graded, GraderKey, Pair, RunRow, Tried, assess};
use serde::Serialize;
use specta::Type;

use crate::Analysis;

named_enum! {
    Trust {
        /// A model that has not yet earned a say. Its verdicts decide no run under a contract.
        Advisory = "advisory",
        /// A model that passed its controls, and agrees with people at the stated level.
        Trusted = "trusted",
        /// Code, which decides whatever its record.
        Code = "code",
    }
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct ControlLine {
    pub id: String,
    pub kind: ControlKind,
    pub should: CheckResult,
    /// Null where this version has not been run on it.
    pub got: Option<CheckResult>,
    pub right: bool,
    pub evidence: Option<String>,
    pub transcript: Transcript,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct ControlTally {
    pub kind: ControlKind,
    pub right: u32,
    pub n: u32,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct Disagreement {
    /// Its row in the table of trials.
    pub row: u32,
    pub system: String,
    pub case: String,
    pub trial: String,
    /// The grader passed what a person failed. Otherwise it is a false failure.
    pub false_pass: bool,
    pub grader_said: Option<String>,
    pub person_said: Option<String>,
}

/// With people, on the answers that both passed or failed.
#[derive(Debug, Clone, Serialize, Type)]
pub struct Agreement {
    pub n: u32,
    pub cases: u32,
    pub both_pass: u32,
    pub both_fail: u32,
    pub false_passes: u32,
    pub false_failures: u32,
    /// Reviewed, but not in `n`: one side gave no pass or fail, or people disagree with each other.
    pub unpaired: u32,
    /// Cohen's. Null where it is undefined.
    pub kappa: Option<Finite>,
    /// Its 95% interval, which needs five cases.
    pub low: Option<Finite>,
    pub high: Option<Finite>,
    /// "0.82 (0.61 to 0.94)", or "no value".
    pub text: String,
    /// What `low` must reach, and on how many answers.
    pub min_kappa: Option<Finite>,
    pub min_reviews: u32,
    /// The weakest of those answers'.
    pub evidence_class: Option<EvidenceClass>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct Grader {
    pub dataset: String,
    pub check: String,
    pub by: Option<Judge>,
    pub grader: Option<String>,
    pub version: Option<String>,
    /// No version of it has been used since.
    pub latest: bool,
    pub question: Option<String>,
    pub trust: Trust,
    /// What its record shows, in a sentence or two.
    pub claim: String,
    /// For a model: what stands between it and being trusted.
    pub wants: Vec<String>,
    pub verdicts: u32,
    pub tallies: Vec<ControlTally>,
    /// Those that it got wrong first.
    pub controls: Vec<ControlLine>,
    pub agreement: Agreement,
    /// False passes first.
    pub disagreements: Vec<Disagreement>,
    /// How many answers on its check wait for a person.
    pub waiting: u32,
}

/// An answer that a grader has judged and no person has.
#[derive(Debug, Clone)]
pub struct Waiting {
    /// It says nothing of the run, and orders the queue.
    pub id: Name,
    pub run: RunKey,
    pub check: Name,
    /// Its row in the table of trials.
    pub row: u32,
    /// A model failed it, so the gate waits for it too.
    pub holds_the_gate: bool,
}

fn control_line(Tried { control, got, reason }: &Tried) -> ControlLine {
    ControlLine {
        id: control.id.to_string(),
        kind: control.kind,
        should: control.should,
        got: *got,
        right: *got == Some(control.should),
        evidence: reason.as_ref().map(Name::to_string),
        transcript: control.transcript.clone(),
    }
}

fn agreement(grader: &Assessment, rows: &HashMap<&RunKey, &RunRow>) -> Agreement {
    let [[both_pass, false_failures], [false_passes, both_fail]] = grader.table();
    let (kappa, bounds) = grader.kappa();
    let (min_kappa, min_reviews) = grader.level();
    let range = bounds
        .map(|bounds| format!(" ({} to {})", decimal(bounds.low, 2), decimal(bounds.high, 2)))
        .unwrap_or_default();
    Agreement {
        n: to_u32(grader.pairs.len()),
        cases: to_u32(grader.cases()),
        both_pass,
        both_fail,
        false_passes,
        false_failures,
        unpaired: grader.unpaired,
        kappa: kappa.and_then(Finite::new),
        low: bounds.and_then(|bounds| Finite::new(bounds.low)),
        high: bounds.and_then(|bounds| Finite::new(bounds.high)),
        text: kappa.map_or_else(|| "no value".to_owned(), |kappa| decimal(kappa, 2) + &range),
        min_kappa: Finite::new(min_kappa),
        min_reviews,
        evidence_class: grader.pairs.iter().filter_map(|pair| Some(rows.get(pair.run)?.facts.evidence)).min(),
    }
}

fn disagreements(grader: &Assessment, rows: &HashMap<&RunKey, &RunRow>) -> Vec<Disagreement> {
    let mut found = Vec::new();
    for Pair { run, grader: (grader_passed, grader_said), person: (person_passed, person_said) } in &grader.pairs {
        if grader_passed != person_passed
            && let Some(row) = rows.get(run)
        {
            found.push(Disagreement {
                row: row.facts.id,
                system: run.system.to_string(),
                case: run.case.to_string(),
                trial: run.trial.to_string(),
                false_pass: *grader_passed,
                grader_said: grader_said.as_ref().map(Name::to_string),
                person_said: person_said.as_ref().map(Name::to_string),
            });
        }
    }
    found.sort_by_key(|one| (!one.false_pass, one.row));
    found
}

fn tally(controls: &[ControlLine], kind: ControlKind) -> ControlTally {
    let of_kind = || controls.iter().filter(move |line| line.kind == kind);
    ControlTally { kind, right: to_u32(of_kind().filter(|line| line.right).count()), n: to_u32(of_kind().count()) }
}

fn claim(controls: &[ControlLine], agreement: &Agreement) -> String {
    let on_controls = match to_u32(controls.len()) {
        0 => "It has no controls".to_owned(),
        all => {
            format!("It got {} controls right", ratio(to_u32(controls.iter().filter(|line| line.right).count()), all))
        }
    };
    match agreement.n {
        0 => format!(
            "{on_controls}, and no person has judged an answer that it did. Controls alone do not show how it does on real answers."
        ),
        n => format!(
            "{on_controls}, and agrees with people on {} answers from {}. That holds for answers like these.",
            ratio(agreement.both_pass + agreement.both_fail, n),
            counted(agreement.cases, "case"),
        ),
    }
}

impl Analysis {
    fn runs_by_key(&self) -> HashMap<&RunKey, &RunRow> {
        self.runs
            .rows
            .iter()
            .filter(|row| !matches!(row.status, RunStatus::Missing | RunStatus::Retracted))
            .map(|row| (&row.key, row))
            .collect()
    }

    /// Models first, and of each check the latest version first. `records` are the reviewable ones.
    pub fn graders(&self, records: &RunRecords, waiting: &[Waiting]) -> Vec<Grader> {
        let rows = self.runs_by_key();
        let mut assessed: Vec<(GraderKey, Assessment)> = assess(self.catalog(), records).into_iter().collect();
        assessed.sort_by_cached_key(|((dataset, check, giver), grader)| {
            (
                giver.by != Some(Judge::Model),
                dataset.clone(),
                check.clone(),
                giver.grader.clone(),
                std::cmp::Reverse((grader.last_used, giver.version.clone())),
            )
        });
        let mut seen = HashSet::new();
        let describe = |((dataset, check, giver), grader): (GraderKey, Assessment)| {
            let mut controls: Vec<ControlLine> = grader.controls.iter().map(control_line).collect();
            controls.sort_by_key(|line| line.right);
            let agreement = agreement(&grader, &rows);
            let is_model = giver.by == Some(Judge::Model);
            let wants = if is_model { grader.wants() } else { Vec::new() };
            Grader {
                latest: seen.insert((dataset.clone(), check.clone(), giver.by, giver.grader.clone())),
                waiting: to_u32(waiting.iter().filter(|one| one.run.dataset == dataset && one.check == check).count()),
                dataset: dataset.to_string(),
                check: check.to_string(),
                by: giver.by,
                grader: giver.grader.map(|name| name.to_string()),
                version: giver.version.map(|name| name.to_string()),
                question: grader.declared.as_ref().and_then(|check| check.grading.question.clone()),
                trust: if !is_model {
                    Trust::Code
                } else if wants.is_empty() {
                    Trust::Trusted
                } else {
                    Trust::Advisory
                },
                claim: claim(&controls, &agreement),
                verdicts: grader.verdicts,
                tallies: ControlKind::ALL.iter().map(|&kind| tally(&controls, kind)).collect(),
                wants,
                controls,
                agreement,
                disagreements: disagreements(&grader, &rows),
            }
        };
        assessed.into_iter().map(describe).collect()
    }

    /// What a model, or a team's own command, passed or failed or scored, and what a check with a budget of false
    /// positives failed. The order does not depend on the verdicts.
    pub fn waiting(&self, records: &RunRecords) -> Vec<Waiting> {
        let rows = self.runs_by_key();
        let mut graded = HashSet::new();
        let mut reviewed = HashSet::new();
        let rulings = self
            .catalog()
            .rulings
            .iter()
            .map(|(_, ruled)| &ruled.ruling)
            .filter(|ruling| ruling.false_positives.is_some());
        let budgeted: HashSet<(&str, &str)> = rulings.map(|ruling| (&*ruling.dataset, &*ruling.check)).collect();
        for ((run, (check, giver)), entry) in records.verdicts.iter().filter(|(_, entry)| entry.stands()) {
            let is_decided = || {
                entry.current().is_some_and(|verdict| {
                    verdict.score.is_some() || matches!(verdict.verdict, Some(CheckResult::Pass | CheckResult::Fail))
                })
            };
            let is_contested = || {
                budgeted.contains(&(&*run.dataset, &**check))
                    && rows.get(run).and_then(|row| row.check(check)?.result) == Some(CheckResult::Fail)
            };
            let is_grader = giver.by == Some(Judge::Model) || giver.grader.as_deref() == Some("command");
            if giver.by == Some(Judge::Person) {
                reviewed.insert((run, check));
            } else if (is_grader && is_decided()) || is_contested() {
                graded.insert((run, check));
            }
        }
        let is_readable = |run: &RunKey| {
            records.runs.get(run).and_then(RevisionHistory::current).is_some_and(|run| run.trace.is_some())
        };
        let wait = |&(run, check): &(&RunKey, &Name)| {
            let row = rows.get(run)?;
            Some(Waiting {
                id: digest(&(run, check)),
                run: run.clone(),
                check: check.clone(),
                row: row.facts.id,
                holds_the_gate: row.confirmed().check(check).is_some_and(|judged| judged.excused),
            })
        };
        let mut waiting: Vec<Waiting> =
            graded.difference(&reviewed).filter(|(run, _)| is_readable(run)).filter_map(wait).collect();
        waiting.sort_by(|a, b| a.id.cmp(&b.id));
        waiting
    }
}
