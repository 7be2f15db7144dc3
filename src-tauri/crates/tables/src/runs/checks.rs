//! From a run's verdicts to how it stands.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use backsight_record::words::clipped;
use backsight_record::{
    Case, Check, CheckKind, CheckResult, Contract, Finite, FloorCheck, Giver, Judge, Maturity, Name, Response,
    RevisionHistory, Run, RunStatus, Verdict,
};

use crate::columns::{columnar, named_columns};

const LONGEST_WHY: usize = 240;
/// The check that a case which must abstain is held to.
const ABSTAINS: &str = "abstains";

/// The verdict that stands on one check of one run.
#[derive(Debug, Clone, PartialEq)]
pub struct Judged {
    pub check: Name,
    pub giver: Giver,
    pub kind: CheckKind,
    pub maturity: Maturity,
    pub floor: Option<FloorCheck>,
    pub result: Option<CheckResult>,
    pub score: Option<f64>,
    pub lower_is_better: bool,
    /// A failure that nothing else can make up for.
    pub serious: bool,
    /// Nobody gave it: it follows from the contract, or from the run's absence.
    pub derived: bool,
    pub by_model: bool,
    /// Whether a model passed the answer, even where a person's verdict now stands.
    pub model_passed: Option<bool>,
    /// The gate sets it aside, as a failure on a model's word alone. Its run is then unproven.
    pub excused: bool,
    /// A person gave it, on an answer that a model had failed.
    pub reviews_a_failure: bool,
    /// It is a gate, or would be if its grader had earned a say.
    is_meant_to_decide: bool,
    /// A model gave it that has not earned a say.
    advisory: bool,
    /// Its source passed the run in spite of it.
    waived: bool,
    /// A client's profile asks for it.
    pub of_profile: bool,
    /// It is about how the answer reads, in a run that is about more.
    cosmetic: bool,
    pub reason: Option<Name>,
}

named_columns!(FloorCheck, Maturity);

columnar! {
    Judged {
        check, giver, kind, maturity, floor, result, score, lower_is_better, serious, derived, by_model, excused,
        model_passed, reviews_a_failure, is_meant_to_decide, advisory, waived, of_profile, cosmetic, reason,
    }
}

// A score is never NaN.
impl Eq for Judged {}

impl Hash for Judged {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.check, &self.giver, self.result, self.score.and_then(Finite::new), &self.reason).hash(state);
    }
}

impl Judged {
    /// Nothing unless it is a pass or a fail.
    pub fn passed(&self) -> Option<bool> {
        match self.result? {
            CheckResult::Pass => Some(true),
            CheckResult::Fail => Some(false),
            _ => None,
        }
    }

    /// Why it does not decide its run.
    pub fn aside(&self) -> Option<&'static str> {
        match self.maturity {
            _ if self.serious => None,
            _ if self.excused => Some("a model grader alone never fails a release"),
            _ if self.waived => Some("its source passed the run in spite of it"),
            _ if self.advisory => Some("advisory, until this grader passes its controls and agrees with people"),
            _ if self.result.is_none() => Some("a score with no pass mark"),
            _ if self.cosmetic => Some("presentation is counted apart"),
            Maturity::Diagnostic => Some("a diagnostic check"),
            Maturity::Experimental => Some("an experimental check"),
            Maturity::Gate => None,
        }
    }

    /// A model failed it, on a check that is meant to decide. Whether that model is trusted makes no difference.
    pub fn is_failed_by_model(&self) -> bool {
        self.by_model
            && self.result == Some(CheckResult::Fail)
            && self.is_meant_to_decide
            && !self.cosmetic
            && !self.waived
    }

    /// Makes it decide its run, as it would with no contract.
    pub(super) fn restore(&mut self) {
        self.maturity = Maturity::Gate;
        self.cosmetic = false;
        self.is_meant_to_decide = true;
    }

    /// The same check, on a run that never reached it.
    pub fn unreached(&self) -> Self {
        Self {
            giver: Giver::default(),
            result: self.result.map(|_| CheckResult::Unproven),
            score: None,
            serious: false,
            waived: false,
            model_passed: None,
            reviews_a_failure: false,
            derived: true,
            reason: Some("The run did not reach this check".into()),
            ..self.clone()
        }
    }
}

/// What a run is held to.
pub struct Terms<'a> {
    pub contract: Option<&'a Contract>,
    pub case: Option<&'a Case>,
    /// Whether a check only ever gives a score.
    pub is_score: &'a dyn Fn(&Name) -> bool,
    /// Whether a model's verdicts on a check have earned a say: this version's, or with none given, any version's.
    pub is_trusted: &'a dyn Fn(&Name, Option<&Giver>) -> bool,
    /// Whether its dataset records that a check's lower scores are better.
    pub is_lower_better: &'a dyn Fn(&Name) -> bool,
    /// What a ruling has made of a check, which holds over the contract.
    pub ruled: &'a dyn Fn(&str) -> Option<Maturity>,
    pub kind: CheckKind,
}

impl Terms<'_> {
    fn declared(&self) -> impl Iterator<Item = &Check> {
        self.contract.into_iter().flat_map(|contract| &contract.checks)
    }

    fn judged(&self, verdict: &Verdict) -> Judged {
        let declared = self.declared().find(|check| check.id == verdict.check);
        let outdated = declared.is_some_and(|check| check.outdates(&verdict.giver)).then(|| Verdict {
            verdict: Some(CheckResult::Unproven),
            score: None,
            reason: Some("It was judged under other settings than the contract has now. Check the runs again".into()),
            ..verdict.clone()
        });
        let verdict = outdated.as_ref().unwrap_or(verdict);
        let lower_is_better =
            declared.is_some_and(|check| check.lower_is_better) || (self.is_lower_better)(&verdict.check);
        let by_score = verdict.score.and_then(|score| declared?.by_score(score));
        // A score that decides nothing when it is there decides nothing by its absence.
        let would_decide = !(self.is_score)(&verdict.check) || declared.is_some_and(|check| check.pass_at.is_some());
        let result =
            verdict.verdict.or(by_score).or((verdict.score.is_none() && would_decide).then_some(CheckResult::Unproven));
        let kind = declared.and_then(|check| check.kind).or(verdict.nature).unwrap_or(self.kind);
        let by = verdict.giver.by.or(declared.and_then(|check| check.grading.by));
        let is_grave =
            (verdict.serious == Some(true) || declared.is_some_and(|check| check.serious)) && by != Some(Judge::Model);
        // With no contract there is nowhere to give a grader controls, so its source's verdicts stand, with a note.
        let is_given = verdict.giver != Giver::default();
        let advisory = by == Some(Judge::Model)
            && self.contract.is_some()
            && !(self.is_trusted)(&verdict.check, is_given.then_some(&verdict.giver));
        let maturity = (self.ruled)(&verdict.check).or(declared.map(|check| check.maturity)).unwrap_or(Maturity::Gate);
        Judged {
            check: verdict.check.clone(),
            giver: verdict.giver.clone(),
            kind,
            maturity: maturity.max(if advisory { Maturity::Diagnostic } else { Maturity::Gate }),
            is_meant_to_decide: maturity == Maturity::Gate,
            reviews_a_failure: false,
            advisory,
            waived: verdict.waived && result == Some(CheckResult::Fail) && declared.is_none(),
            by_model: by == Some(Judge::Model),
            model_passed: None,
            excused: false,
            of_profile: declared.is_some_and(|check| check.of_profile),
            floor: declared.and_then(|check| check.floor).or(FloorCheck::named(&verdict.check)),
            result,
            score: verdict.score.map(Finite::get),
            lower_is_better,
            serious: is_grave && result == Some(CheckResult::Fail),
            derived: false,
            cosmetic: kind == CheckKind::Presentation && self.kind != kind,
            reason: verdict.reason.clone(),
        }
    }

    fn derived(&self, check: &str, result: Option<CheckResult>, reason: &str) -> Judged {
        let verdict =
            Verdict { check: check.into(), verdict: result, reason: Some(reason.into()), ..Verdict::default() };
        Judged { derived: true, ..self.judged(&verdict) }
    }

    /// One verdict for each check that was given one, or should have been.
    pub fn checks(
        &self,
        case: &str,
        run: Option<&Run>,
        verdicts: &[&RevisionHistory<Verdict>],
        retracted: bool,
    ) -> Vec<Judged> {
        let mut oldest_first: Vec<_> = verdicts.iter().filter(|entry| retracted || entry.stands()).collect();
        oldest_first.sort_by_key(|entry| entry.live().map(|revision| revision.stamp.time).max());
        // A grader's newer version replaces its older one.
        let mut latest = BTreeMap::new();
        for verdict in oldest_first.iter().map(|entry| entry.last_known()).filter(|verdict| !verdict.giver.overridden) {
            latest
                .insert((verdict.check.clone(), verdict.giver.by, verdict.giver.grader.clone()), self.judged(&verdict));
        }
        let all: Vec<Judged> = latest.into_values().collect();
        // A person overrules a model or code, but not a serious failure that code found. Among equals the worst stands.
        let authority = |judged: &&Judged| {
            let is_personal = judged.giver.by == Some(Judge::Person) && judged.result.is_some();
            (judged.serious, is_personal, !judged.advisory, judged.result.map(CheckResult::status))
        };
        let standing = |given: &[Judged]| {
            let judged = given.iter().max_by_key(authority)?;
            let is_review = judged.giver.by == Some(Judge::Person) && given.iter().any(Judged::is_failed_by_model);
            let model_passed = given.iter().filter(|own| own.by_model).filter_map(Judged::passed).min();
            Some(Judged { model_passed, reviews_a_failure: is_review, ..judged.clone() })
        };
        let mut checks: Vec<Judged> = all.chunk_by(|a, b| a.check == b.check).filter_map(standing).collect();

        for check in self.declared().filter(|check| check.applies_to(case, self.case.map(|case| &case.behaviour))) {
            if !checks.iter().any(|judged| judged.check == check.id) {
                checks.push(self.derived(&check.id, None, "The contract asks for it, and it has no verdict"));
            }
        }
        let floors = if self.contract.is_some_and(|contract| contract.floor) { FloorCheck::ALL } else { &[] };
        for &floor in floors {
            if !checks
                .iter()
                .any(|judged| judged.floor == Some(floor) && judged.aside().is_none() && !judged.of_profile)
            {
                let mut absent =
                    self.derived(floor.name(), Some(CheckResult::Unproven), "It is in the floor, and has no verdict");
                absent.maturity = Maturity::Gate;
                absent.cosmetic = false;
                absent.advisory = false;
                absent.of_profile = false;
                checks
                    .retain(|judged| judged.check != absent.check || judged.result.is_some() || judged.score.is_some());
                checks.push(absent);
            }
        }
        let is_open = self.case.is_some_and(|case| case.abstain)
            && !checks
                .iter()
                .any(|judged| &*judged.check == ABSTAINS || judged.giver.grader.as_deref() == Some("abstention"));
        if is_open && let Some(run) = run {
            let (result, reason) = match run.response {
                Some(Response::Abstained) => (CheckResult::Pass, "It abstained where there was no answer to be had"),
                Some(Response::Answered) => (CheckResult::Fail, "It answered where there was no answer to be had"),
                Some(Response::NoOutput) if run.error.is_none() => {
                    (CheckResult::Fail, "It gave no output, which is no abstention")
                }
                _ => (CheckResult::Unproven, "It had to abstain, and whether it did was not recorded"),
            };
            checks.push(self.derived(ABSTAINS, Some(result), reason));
        }
        checks
    }

    /// Under a profile: how it stands on the house's checks, and on the profile's own.
    pub fn criteria(&self, run: &Run, checks: &[Judged]) -> Option<[RunStatus; 2]> {
        self.contract?.profile.as_ref()?;
        let (own, house): (Vec<Judged>, Vec<Judged>) = checks.iter().cloned().partition(|judged| judged.of_profile);
        let has_rules = own.iter().any(|judged| judged.aside().is_none());
        Some([self.status(run, &house).0, if has_rules { self.status(run, &own).0 } else { RunStatus::NotApplicable }])
    }

    /// How a run stands, and why if it did not pass.
    pub fn status(&self, run: &Run, checks: &[Judged]) -> (RunStatus, Option<Name>) {
        let deciding = checks.iter().filter(|judged| judged.aside().is_none());
        // Of equals the first is named, so the order is reversed.
        let worst = deciding.rev().max_by_key(|judged| (judged.serious, judged.result.map(CheckResult::status)));
        let because = |judged: &Judged| {
            let said = judged.reason.as_deref().or(judged.result.map(CheckResult::name)).unwrap_or_default();
            format!("{}: {said}", judged.check)
        };
        let assumed = self.case.and_then(|case| case.configuration.as_ref());
        let other_configuration = run.configuration.as_ref().zip(assumed).filter(|(ran, assumed)| ran != assumed);
        let (status, why) = match (worst, other_configuration, &run.error) {
            (Some(judged), ..) if judged.serious => (RunStatus::Fail, because(judged)),
            (_, Some((ran, assumed)), _) => {
                (RunStatus::Stale, format!("It ran under configuration {ran}, and its case assumes {assumed}"))
            }
            (Some(judged), ..) if judged.result == Some(CheckResult::Fail) => (RunStatus::Fail, because(judged)),
            (.., Some(error)) => (RunStatus::Error, error.to_string()),
            (Some(judged), ..) => (judged.result.map_or(RunStatus::Unproven, CheckResult::status), because(judged)),
            (None, ..) => (RunStatus::Unproven, "No verdict says whether it passed".to_owned()),
        };
        let line = || clipped(&why.split_whitespace().collect::<Vec<_>>().join(" "), LONGEST_WHY).into();
        (status, (status != RunStatus::Pass).then(line))
    }
}

pub fn deciding(checks: &[Judged], result: CheckResult) -> impl Iterator<Item = &Judged> {
    checks.iter().filter(move |judged| judged.aside().is_none() && judged.result == Some(result))
}

pub fn fails_by_model_alone(checks: &[Judged]) -> bool {
    deciding(checks, CheckResult::Fail).next().is_some()
        && deciding(checks, CheckResult::Fail).all(|judged| judged.by_model)
}

/// What must be said of a run that a model's verdict decided.
pub fn model_note(checks: &[Judged], has_contract: bool) -> Option<Name> {
    if fails_by_model_alone(checks) {
        return Some(
            "Some runs fail on a model grader's verdict alone, which a person must review before it can fail a release"
                .into(),
        );
    }
    (!has_contract && deciding(checks, CheckResult::Pass).any(|judged| judged.by_model))
        .then(|| "Some runs pass on the verdict of a model grader that has not been tested, so it is advisory".into())
}
