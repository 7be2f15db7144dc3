//! Failures, and whether their guarding cases have closed them.

use std::collections::BTreeMap;

use backsight_record::words::{count, counted, to_u32};
use backsight_record::{Catalog, Error, Failure, Result, RunStatus, Split};
use backsight_tables::{Graded, RunRow};
use backsight_view::{FailureResult, FailureState, Failures, Figure, Filter, Group, GuardRuns, Measure};

use crate::Analysis;
use crate::figures::Sample;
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

impl Analysis {
    /// Whether the first sitting of a version's runs passed, whatever the later ones did.
    fn passed_at_first(&self, runs: &Trials) -> bool {
        let mut sittings = BTreeMap::<_, Vec<&RunRow>>::new();
        for row in runs.rows().filter(|row| !row.facts.retracted) {
            let batch = row.facts.clock.entered.filter(|_| row.key.round.is_none());
            sittings.entry((self.dated(&row.facts), row.key.sitting(), batch)).or_default().push(row);
        }
        let start =
            |rows: &&Vec<&RunRow>| rows.iter().map(|row| (self.dated(&row.facts), row.facts.clock.entered)).min();
        sittings.values().min_by_key(start).is_some_and(|rows| status_of(rows.iter().copied()) == RunStatus::Pass)
    }

    fn held_out(&self, failure: &Failure, system: &str) -> Result<(String, Option<Figure>)> {
        let group = Group::from([("split".to_owned(), Split::HeldOut.to_string())]);
        let whole = system_in::<RunRow>(self, &Filter::default(), failure.suite(), system)?.map(leading).transpose()?;
        let held =
            whole.map(|whole| whole.within(&whole.group.clone().into_iter().chain(group).collect())).transpose()?;
        let is_checked = |held: &Trials| {
            held.rows().any(|row| {
                Some(&*row.key.case) != failure.guard.as_deref()
                    && (row.status == RunStatus::Pass || row.status.has_failed())
            })
        };
        Ok(match held.filter(is_checked).map(|held| rates::cases(&held)) {
            Some(figure) => {
                (format!("Held-out cases were checked: {} passed on {system}.", figure.display.counts), Some(figure))
            }
            None => (format!("No held-out case was checked on {system}, so the fix may only fit its guard."), None),
        })
    }

    fn failure(&self, catalog: &Catalog, failure: &Failure) -> Result<FailureResult> {
        let place = |system: &str| self.versions().place(system);
        let of_case = |case: &String| {
            Sample::systems(&self.runs, &Filter::default().with("dataset", failure.suite()).with("case", case))
        };
        let mut systems = failure.guard.as_ref().map(of_case).transpose()?.unwrap_or_default();
        systems.retain(|system| system.rows().any(|row| !row.facts.retracted));
        let (mut state, mut failed_in, mut fixed_in, mut guard) = (FailureState::Open, None, None, Vec::new());
        for runs in &systems {
            let (system, status) = (runs.id.system.clone(), status_of(runs.rows()));
            // What came before the version that it was seen in cannot have fixed it.
            let can_fix = failed_in.is_some() && place(&system) > place(&failure.system);
            if status.has_failed() {
                if state == FailureState::Closed || (can_fix && self.passed_at_first(runs)) {
                    state = FailureState::Reopened;
                }
                (failed_in, fixed_in) = (Some(system.clone()), None);
            } else if status == RunStatus::Pass && system == failure.system {
                // It passes where the failure was seen, so what it caught earlier was something else.
                failed_in = None;
            } else if status == RunStatus::Pass && can_fix && fixed_in.is_none() {
                (state, fixed_in) = (FailureState::Closed, Some(system.clone()));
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
            let was_serious = entry.revisions().iter().any(|revision| revision.record.plan.serious);
            result.text += if was_serious && !edition.plan.serious { " It was once filed as serious." } else { "" };
            failures.push(result);
        }
        failures.sort_by_key(|result| (result.state == FailureState::Closed, !result.failure.serious, result.state));
        let open: Vec<_> = failures.iter().filter(|result| result.state != FailureState::Closed).collect();
        let serious = open.iter().filter(|result| result.failure.serious).count();
        let headline = match (failures.len(), open.len()) {
            (0, _) => "No failure is filed.".to_owned(),
            (all, 0) => format!("No failure is open, of {} filed.", count(to_u32(all))),
            (all, open) => {
                let serious = if serious == 0 {
                    "none of them serious".to_owned()
                } else {
                    format!("{} of them serious", count(to_u32(serious)))
                };
                format!(
                    "{} of {} {} open, {serious}.",
                    count(to_u32(open)),
                    counted(to_u32(all), "failure"),
                    if open == 1 { "is" } else { "are" }
                )
            }
        };
        Ok(Failures { headline, failures })
    }

    /// All that a row can say of a failure seen in it. The words are the person's to give.
    pub fn draft_failure(&self, catalog: &Catalog, table: RowTable, row: u32) -> Result<Failure> {
        let gone = || Error::usage("That row is no longer in the table.");
        let id = |stem: &str| free_id(stem, |id| catalog.failures.contains_key(id));
        if table == RowTable::Forecasts {
            let key = self.forecasts.key(row)?.ok_or_else(gone)?;
            let (dataset, system, question) =
                (key.question.dataset.to_string(), key.system.to_string(), key.question.question.to_string());
            return Ok(Failure { id: id(&question), dataset, system, question: Some(question), ..Failure::default() });
        }
        let row = if table == RowTable::Runs { self.routes.rows.get(row as usize).ok_or_else(gone)?.run } else { row };
        let run = self.runs.rows.get(row as usize).ok_or_else(gone)?;
        Ok(Failure {
            id: id(&run.key.case),
            serious: run.is_serious(),
            dataset: run.key.dataset.to_string(),
            system: run.key.system.to_string(),
            case: Some(run.key.case.to_string()),
            trial: Some(run.key.trial.to_string()),
            behaviour: run.promise().map(|behaviour| behaviour.id.to_string()),
            guard: run.status(&Measure::Passed).filter(|status| status.has_failed()).map(|_| run.key.case.to_string()),
            ..Failure::default()
        })
    }
}
