//! Failures, and whether their guarding cases have closed them.

use std::collections::BTreeMap;

use backsight_record::words::{count, counted, to_u32};
use backsight_record::{Catalog, Failure, FailureEdition, Result, RevisionHistory, RunStatus, Split};
use backsight_tables::{Graded, RunRow};
use backsight_view::{FailureResult, FailureState, Failures, Figure, Filter, GuardRuns, Measure};

use crate::Analysis;
use crate::figures::Sample;
use crate::history::row_is_gone;
use crate::metric_refs::system_in;
use crate::query::RowTable;
use crate::runs::{Trials, leading, rates};
use crate::studies::free_id;
use crate::versions::history_of;

/// A model's verdict alone neither fails a guard nor passes it, whatever other checks say.
fn status_of<'a>(rows: impl Iterator<Item = &'a RunRow>) -> RunStatus {
    rows.map(|row| if row.rests_on_model() { RunStatus::Unresolved } else { row.status })
        .max()
        .unwrap_or(RunStatus::Missing)
}

pub(crate) fn was_ever_serious(entry: &RevisionHistory<FailureEdition>) -> bool {
    entry.revisions().iter().any(|revision| revision.record.plan.serious)
}

fn headline(failures: &[FailureResult]) -> String {
    if failures.is_empty() {
        return "No failure is filed.".to_owned();
    }
    let filed = to_u32(failures.len());
    let open: Vec<_> = failures.iter().filter(|result| result.state != FailureState::Closed).collect();
    if open.is_empty() {
        return format!("No failure is open, of {} filed.", count(filed));
    }
    let serious = match open.iter().filter(|result| result.failure.serious).count() {
        0 => "none".to_owned(),
        serious => count(to_u32(serious)),
    };
    let are = if open.len() == 1 { "is" } else { "are" };
    format!("{} of {} {are} open, {serious} of them serious.", count(to_u32(open.len())), counted(filed, "failure"))
}

impl Analysis {
    /// Whether the first sitting of a version's runs passed, whatever the later ones did.
    fn passed_at_first(&self, runs: &Trials) -> bool {
        let mut sittings = BTreeMap::<_, Vec<&RunRow>>::new();
        for row in runs.rows().filter(|row| !row.facts.retracted) {
            let batch = if row.key.round.is_none() { row.facts.clock.entered } else { None };
            sittings.entry((self.dated(&row.facts), row.key.sitting(), batch)).or_default().push(row);
        }
        let start =
            |rows: &&Vec<&RunRow>| rows.iter().map(|row| (self.dated(&row.facts), row.facts.clock.entered)).min();
        sittings.values().min_by_key(start).is_some_and(|rows| status_of(rows.iter().copied()) == RunStatus::Pass)
    }

    fn held_out(&self, failure: &Failure, system: &str) -> Result<(String, Option<Figure>)> {
        if let Some(runs) = system_in::<RunRow>(self, &Filter::default(), failure.suite(), system)? {
            let runs = leading(runs)?;
            let mut group = runs.group.clone();
            group.insert("split".to_owned(), Split::HeldOut.to_string());
            let held = runs.within(&group)?;
            let is_checked = |row: &RunRow| {
                Some(&*row.key.case) != failure.guard.as_deref()
                    && (row.status == RunStatus::Pass || row.status.has_failed())
            };
            if held.rows().any(is_checked) {
                let figure = rates::cases(&held);
                let text = format!("Held-out cases were checked: {} passed on {system}.", figure.display.counts);
                return Ok((text, Some(figure)));
            }
        }
        Ok((format!("No held-out case was checked on {system}, so the fix may only fit its guard."), None))
    }

    fn failure(&self, catalog: &Catalog, failure: &Failure) -> Result<FailureResult> {
        let place = |system: &str| self.versions().place(system);
        let of_case = |case: &String| {
            Sample::systems(&self.runs, &Filter::default().with("dataset", failure.suite()).with("case", case))
        };
        let mut systems = failure.guard.as_ref().map(of_case).transpose()?.unwrap_or_default();
        systems.retain(|system| system.rows().any(|row| !row.facts.retracted));
        let mut state = FailureState::Open;
        let mut failed_in = None;
        let mut fixed_in = None;
        let mut guard = Vec::new();
        for runs in &systems {
            let system = runs.id.system.clone();
            let status = status_of(runs.rows());
            // What came before the version that it was seen in cannot have fixed it.
            let can_fix = failed_in.is_some() && place(&system) > place(&failure.system);
            if status.has_failed() {
                if state == FailureState::Closed || (can_fix && self.passed_at_first(runs)) {
                    state = FailureState::Reopened;
                }
                failed_in = Some(system.clone());
                fixed_in = None;
            } else if status == RunStatus::Pass && system == failure.system {
                // It passes where the failure was seen, so what it caught earlier was something else.
                failed_in = None;
            } else if status == RunStatus::Pass && can_fix && fixed_in.is_none() {
                state = FailureState::Closed;
                fixed_in = Some(system.clone());
            }
            let group = failure.guard.iter().map(|case| ("case".to_owned(), case.clone())).collect();
            let mut figure = rates::runs(&runs.within(&group)?);
            figure.display.label = system.clone();
            guard.push(GuardRuns { system, status, figure });
        }
        let text = match (&failure.guard, &failed_in, &fixed_in) {
            (None, ..) => "It has no guarding case. It can close only once it has one.".to_owned(),
            (Some(case), Some(failed), Some(fixed)) => {
                format!("The case {case} failed on {failed}, and passed every run on {fixed}.")
            }
            (Some(case), Some(failed), None) if state == FailureState::Reopened => {
                format!("It was closed, but the case {case} has failed again on {failed}.")
            }
            (Some(case), Some(failed), None) => {
                format!("The case {case} fails on {failed}. It closes when a later version passes every run of it.")
            }
            (Some(case), None, _) => format!(
                "The case {case} has not failed on {} or since, so it is not shown to catch this.",
                failure.system
            ),
        };
        let contract = catalog.house_contract(&failure.suite().into());
        let of_guard = systems.iter().flat_map(Sample::rows).find_map(RunRow::behaviour);
        let named = failure.behaviour.as_ref().map(|id| {
            let known =
                contract.iter().flat_map(|contract| &contract.behaviours).find(|behaviour| *behaviour.id == **id);
            known.map_or_else(|| id.clone(), |behaviour| format!("{id}. {}", behaviour.promise))
        });
        let (held_out, held_out_figure) =
            fixed_in.as_ref().map(|system| self.held_out(failure, system)).transpose()?.unzip();
        Ok(FailureResult {
            failure: failure.clone(),
            history: Vec::new(),
            state,
            text,
            behaviour: named.or(of_guard),
            fixed_in,
            guard,
            held_out,
            held_out_figure: held_out_figure.flatten(),
        })
    }

    pub fn failures(&self, catalog: &Catalog) -> Result<Failures> {
        let mut failures = Vec::new();
        for (entry, edition) in catalog.failures.values().filter_map(|entry| Some((entry, entry.current()?))) {
            let mut result = self.failure(catalog, &edition.plan)?;
            result.history = history_of(catalog, entry);
            if !edition.plan.serious && was_ever_serious(entry) {
                result.text += " It was once filed as serious.";
            }
            failures.push(result);
        }
        failures.sort_by_key(|result| (result.state == FailureState::Closed, !result.failure.serious, result.state));
        Ok(Failures { headline: headline(&failures), failures })
    }

    /// All that a row can say of a failure seen in it. The words are the person's to give.
    pub fn draft_failure(&self, catalog: &Catalog, table: RowTable, row: u32) -> Result<Failure> {
        let id = |stem: &str| free_id(stem, |id| catalog.failures.contains_key(id));
        if table == RowTable::Forecasts {
            let key = self.forecasts.key(row)?.ok_or_else(row_is_gone)?;
            let question = key.question.question.to_string();
            return Ok(Failure {
                id: id(&question),
                dataset: key.question.dataset.to_string(),
                system: key.system.to_string(),
                question: Some(question),
                ..Failure::default()
            });
        }
        let row = if table == RowTable::Routes {
            self.routes.rows.get(row as usize).ok_or_else(row_is_gone)?.run
        } else {
            row
        };
        let run = self.runs.rows.get(row as usize).ok_or_else(row_is_gone)?;
        let has_failed = run.status(&Measure::Passed).is_some_and(RunStatus::has_failed);
        Ok(Failure {
            id: id(&run.key.case),
            serious: run.is_serious(),
            dataset: run.key.dataset.to_string(),
            system: run.key.system.to_string(),
            case: Some(run.key.case.to_string()),
            trial: Some(run.key.trial.to_string()),
            behaviour: run.promise().map(|behaviour| behaviour.id.to_string()),
            guard: has_failed.then(|| run.key.case.to_string()),
            ..Failure::default()
        })
    }
}
