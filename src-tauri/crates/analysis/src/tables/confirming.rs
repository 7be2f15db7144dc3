//! A run as the gate reads it: by the house's terms at least, and with no failure that rests on a model's word alone.

use backsight_record::{CheckResult, Entry, Instant, Run, RunStatus, Verdict};

use super::RunRow;
use super::checks::{Terms, fails_by_model_alone};

pub(super) struct Evidence<'a> {
    pub run: &'a Run,
    pub verdicts: &'a [&'a Entry<Verdict>],
    /// When the profile that it answers to was first recorded.
    pub profiled: Option<Instant>,
}

/// Nothing where that is how the views read it too. `house` is given for a client's run that answers to no contract,
/// and is what a profile would hold it to. So adding one can only add.
pub(super) fn for_gate(
    row: &RunRow,
    own: &Terms,
    house: Option<&Terms>,
    Evidence { run, verdicts, profiled }: Evidence,
) -> Option<Box<RunRow>> {
    if house.is_none() && profiled.is_none() && !row.rests_on_model() {
        return None;
    }
    let mut checks =
        house.map_or_else(|| row.checks.clone(), |house| house.checks(&row.key.case, Some(run), verdicts, false));
    // A profile cannot excuse what had already failed. A ruling can.
    for judged in checks.iter_mut().filter(|judged| {
        judged.of_profile && judged.result == Some(CheckResult::Fail) && (own.ruled)(&judged.check).is_none()
    }) {
        if verdicts.iter().any(|entry| entry.first().check == judged.check && Some(entry.first_recorded()) < profiled) {
            judged.restore();
        }
    }
    let is_excused = fails_by_model_alone(&checks);
    for judged in checks
        .iter_mut()
        .filter(|judged| is_excused && judged.aside().is_none() && judged.result == Some(CheckResult::Fail))
    {
        judged.excused = true;
    }
    let (status, why) = match house.unwrap_or(own).status(run, &checks) {
        // Nothing else judged it, so it waits for a person.
        (RunStatus::Unproven, _) if is_excused && checks.iter().all(|judged| judged.aside().is_some()) => {
            (RunStatus::Unresolved, row.why.clone())
        }
        standing => standing,
    };
    Some(Box::new(RunRow { status, why, checks, ..row.clone() }))
}
