//! Applying one contract's checks to a run or to a control.

use std::time::Duration;

use backsight_checks::{Configured, ENGINE, Finding, Subject};
use backsight_formats::Grade;
use backsight_record::words::clipped;
use backsight_record::{
    Case, Check, CheckResult, Contract, Control, Controlled, Error, Finite, Giver, Judge, Name, Progress, Result, Run,
    Settings, Step, StepKind, Transcript, Verdict,
};
use serde_json::{Value, json};

use crate::program::{Ending, Program};

/// What was kept as JSON text, as JSON again.
fn restored(text: &str) -> Value {
    serde_json::from_str(text)
        .ok()
        .filter(|value: &Value| value.is_object() || value.is_array())
        .unwrap_or_else(|| text.into())
}

fn steps_as_json(steps: &[Step]) -> Value {
    let as_json = |step: &Step| {
        let mut json = serde_json::to_value(step).unwrap_or_default();
        json["arguments"] = step.arguments.as_deref().map(restored).into();
        json
    };
    steps.iter().map(as_json).collect()
}

const LONGEST_EVIDENCE: usize = 2000;
const COMMAND: &str = "command";

/// A check that Backsight applies, with whoever applies it.
pub struct Judging<'a> {
    pub contract: &'a Contract,
    pub check: &'a Check,
    pub giver: Giver,
    /// For a command.
    program: Option<&'a Program<'a>>,
}

pub fn type_of(check: &Check) -> Option<&str> {
    check.rule.as_ref()?.get("type")?.as_str()
}

pub fn is_command(check: &Check) -> bool {
    type_of(check) == Some(COMMAND)
}

pub fn case_of<'a>(contract: &'a Contract, id: &str) -> Option<&'a Case> {
    contract.cases.iter().find(|case| *case.id == *id)
}

impl<'a> Judging<'a> {
    pub fn built_in(contract: &'a Contract) -> Vec<Self> {
        let judging = |check: &'a Check| {
            let version = Some(format!("{ENGINE}@{}", check.digest.as_ref()?).into());
            let giver =
                Giver { by: Some(Judge::Code), grader: Some(type_of(check)?.into()), version, overridden: false };
            Some(Self { contract, check, giver, program: None })
        };
        contract.checks.iter().filter(|check| !is_command(check)).filter_map(judging).collect()
    }

    /// Its version changes with its program, its question and its settings, so trust never passes to another.
    pub fn by_command(
        contract: &'a Contract,
        check: &'a Check,
        program: &'a Program<'a>,
        program_version: &Name,
    ) -> Self {
        let stated = check.grading.version.as_deref().unwrap_or("1");
        let settings = check.digest.as_deref().unwrap_or_default();
        let version = Some(format!("{stated}@{settings}.{program_version}").into());
        Self {
            contract,
            check,
            giver: Giver { by: check.grading.by, grader: Some(COMMAND.into()), version, overridden: false },
            program: Some(program),
        }
    }

    pub fn applies_to(&self, run: &Run) -> bool {
        self.check.applies_to(&run.key.case, case_of(self.contract, &run.key.case).map(|case| &case.behaviour))
    }

    fn ask(&self, subject: &Subject, settings: &Settings, seconds: f64, progress: &Progress) -> Result<Finding> {
        let Subject { run, transcript, case, .. } = subject;
        let first_said = transcript.steps.iter().find(|step| step.kind == StepKind::User);
        let request = case.and_then(|case| case.request.as_ref()).or(first_said.and_then(|step| step.text.as_ref()));
        let input = json!({
            "check": self.check.id, "question": self.check.grading.question, "input": settings.get("input"),
            "request": request,
            "context": case.map_or(&run.labels.dims, |case| &case.context),
            "answer": transcript.answer, "output": transcript.output.as_deref().map(restored), "steps": steps_as_json(&transcript.steps),
            "citations": transcript.citations, "abstention": run.abstention, "error": run.error, "cost": run.cost, "latency_ms": run.latency_ms,
        });
        let program = self.program.ok_or_else(|| Error::internal("a command check has no program"))?;
        let grade = match program.call(&input, Duration::from_secs_f64(seconds), progress)? {
            Ending::Printed(printed) => Grade::read(&printed),
            Ending::Failed(why) => Err(why),
            Ending::Cancelled => return progress.step("", 0, 0).and(Ok(Finding::unproven("It was stopped"))),
        };
        let Grade { verdict, score, evidence } = match grade {
            Ok(grade) => grade,
            Err(why) => return Ok(Finding::unproven(format!("The grader gave no verdict. {why}"))),
        };
        let finding = match verdict.or_else(|| self.check.by_score(score?)) {
            Some(result) => Finding::new(result, evidence.unwrap_or_default()),
            None => Finding::unproven("It gave only a score, and the check has no pass_at"),
        };
        Ok(Finding { score: score.map(Finite::get), ..finding })
    }

    fn find(
        &self,
        run: &Run,
        transcript: &Transcript,
        case: Option<&Case>,
        overrides: Option<&Settings>,
        progress: &Progress,
    ) -> Result<Finding> {
        let known = |key: &Name| case.and_then(|case| case.context.get(key)).or(run.labels.dims.get(key));
        if let Some((key, value)) =
            self.check.when.iter().find(|(key, value)| known(key).is_some_and(|own| !own.eq_ignore_ascii_case(value)))
        {
            return Ok(Finding::not_applicable(format!("It applies only where {key} is {value}")));
        }
        let settings = self
            .check
            .settings(case.and_then(|case| case.with.get(&self.check.id)).into_iter().chain(overrides))
            .unwrap_or_default();
        let subject = Subject { run, transcript, case, documents: &self.contract.documents };
        let finding = match Configured::new(&settings).map(|rule| (rule.apply(&subject), rule.command_timeout())) {
            Err(fault) => Finding::unproven(format!("Its settings for this case are wrong: {fault}")),
            Ok((Some(finding), _)) => finding,
            Ok(_) if *transcript == Transcript::default() && run.abstention.is_none() => {
                Finding::unproven("Nothing that it said or did was recorded")
            }
            Ok((None, seconds)) => self.ask(&subject, &settings, seconds.unwrap_or_default(), progress)?,
        };
        Ok(match self.check.when.keys().find(|key| known(key).is_none()) {
            Some(key) if finding.result == CheckResult::Fail => {
                Finding::unproven(format!("It would fail, but its {key} was not recorded. {}", finding.evidence))
            }
            _ => finding,
        })
    }

    pub fn verdict(&self, run: &Run, transcript: &Transcript, progress: &Progress) -> Result<Verdict> {
        let Finding { result, evidence, score, serious } =
            self.find(run, transcript, case_of(self.contract, &run.key.case), None, progress)?;
        Ok(Verdict {
            run: run.key.clone(),
            check: self.check.id.clone(),
            giver: self.giver.clone(),
            verdict: Some(result),
            score: score.and_then(Finite::new),
            reason: (!evidence.is_empty()).then(|| clipped(&evidence, LONGEST_EVIDENCE).into()),
            // Always given, so that a later verdict can take it back.
            serious: Some(serious),
            ..Verdict::default()
        })
    }

    /// Those that are this contract's own to keep the results of.
    pub fn controls(&self) -> impl Iterator<Item = &'a Control> {
        let check = &self.check.id;
        let is_profile = self.contract.profile.is_some();
        self.contract.controls.iter().filter(move |control| control.check == *check && control.of_profile == is_profile)
    }

    /// With no verdict yet.
    pub fn untried(&self, control: &Control) -> Controlled {
        Controlled {
            audience: self.contract.audience.clone(),
            dataset: self.contract.dataset.clone(),
            check: self.check.id.clone(),
            giver: self.giver.clone(),
            control: control.id.clone(),
            digest: control.digest(),
            verdict: None,
            reason: None,
        }
    }

    pub fn try_on(&self, control: &Control, progress: &Progress) -> Result<Controlled> {
        let case = control.case.as_ref().and_then(|id| case_of(self.contract, id));
        let finding = self.find(&control.run, &control.transcript, case, Some(&control.with), progress)?;
        Ok(Controlled {
            verdict: Some(finding.result),
            reason: Some(clipped(&finding.evidence, LONGEST_EVIDENCE).into()),
            ..self.untried(control)
        })
    }
}
