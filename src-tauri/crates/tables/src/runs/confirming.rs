//! A run as the gate reads it: by the house's terms at least, and unproven where only a model's word fails it.

use backsight_record::{CheckResult, Instant, RevisionHistory, Run, RunStatus, Verdict};

use super::RunRow;
use super::checks::{Judged, Terms, deciding};

pub struct Evidence<'a> {
    pub run: &'a Run,
    pub verdicts: &'a [&'a RevisionHistory<Verdict>],
    /// When the profile that it answers to was first recorded.
    pub profiled: Option<Instant>,
}

/// Nothing where that is how the views read it too. `house` is given for a client's run that answers to no contract,
/// and is what a profile would hold it to. So adding one can only add.
pub fn for_gate(
    row: &RunRow,
    own: &Terms,
    house: Option<&Terms>,
    Evidence { run, verdicts, profiled }: Evidence,
) -> Option<Box<RunRow>> {
    if house.is_none() && profiled.is_none() && !row.checks.iter().any(Judged::is_failed_by_model) {
        return None;
    }
    let mut checks =
        house.map_or_else(|| row.checks.to_vec(), |house| house.checks(&row.key.case, Some(run), verdicts, false));
    // A profile cannot excuse what had already failed. A ruling can.
    for judged in checks.iter_mut().filter(|judged| {
        judged.of_profile && judged.result == Some(CheckResult::Fail) && (own.ruled)(&judged.check).is_none()
    }) {
        if verdicts.iter().any(|entry| entry.first().check == judged.check && Some(entry.first_recorded()) < profiled) {
            judged.restore();
        }
    }
    let is_failed_by_others = deciding(&checks, CheckResult::Fail).any(|judged| !judged.by_model);
    for judged in &mut checks {
        judged.excused = judged.is_failed_by_model() && !is_failed_by_others;
    }
    let (mut status, mut why) = house.unwrap_or(own).status(run, &checks);
    let has_no_other_check = status == RunStatus::Unproven && checks.iter().all(|judged| judged.aside().is_some());
    let may_await = status <= RunStatus::Pass || has_no_other_check;
    let awaiting = if may_await { checks.iter().find(|judged| judged.excused) } else { None };
    if let Some(judged) = awaiting {
        status = RunStatus::Unproven;
        why = Some(format!("{}: a model grader fails it, and no person has reviewed that", judged.check).into());
    }
    Some(Box::new(RunRow { status, why, awaits_review: awaiting.is_some(), checks: checks.into(), ..row.clone() }))
}
