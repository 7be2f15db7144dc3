//! Where a failed requirement failed.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use backsight_record::{CheckResult, MetricRef, Name, Result, RunStatus};
use backsight_tables::{Graded, Judged, RunRow};
use backsight_view::{Figure, Group, Measure};

use crate::figures::Sample;
use crate::metric_refs::{Measurable, descriptive};
use crate::runs::checks::pass_rate;
use crate::runs::{Trials, rates};

const MOST_SHOWN: usize = 4;
const MOST_SLICES: usize = 100;

fn called(mut figure: Figure, label: String) -> Figure {
    figure.display.label = label;
    figure
}

fn commonest<T>(counts: BTreeMap<&Name, (u32, T)>) -> impl Iterator<Item = (&Name, T)> {
    let mut ranked: Vec<_> = counts.into_iter().collect();
    ranked.sort_by_key(|(_, (failures, _))| Reverse(*failures));
    ranked.into_iter().take(MOST_SHOWN).map(|(name, (_, any))| (name, any))
}

/// "Case 12", but not "Case case-12".
pub(super) fn case_label(case: &str) -> String {
    if case.to_lowercase().starts_with("case") { case.to_owned() } else { format!("Case {case}") }
}

/// The checks, of any maturity, that failed most often where the measure did; then the cases.
pub(super) fn of_runs(runs: &Trials, measure: &Measure) -> Result<Vec<Figure>> {
    let mut checks = BTreeMap::<&Name, (u32, &Judged)>::new();
    let mut cases = BTreeMap::<&Name, (u32, ())>::new();
    let has_failed =
        |row: &&RunRow| row.status(measure).or(row.status(&Measure::Passed)).is_some_and(RunStatus::has_failed);
    for row in runs.rows().map(RunRow::confirmed).filter(has_failed) {
        cases.entry(&row.key.case).or_default().0 += 1;
        for judged in row.checks.iter().filter(|judged| judged.result == Some(CheckResult::Fail)) {
            checks.entry(&judged.check).or_insert((0, judged)).0 += 1;
        }
    }
    let runs = runs.whole()?;
    // A table with no column of checks has one that nobody named, and it only repeats the pass rate.
    checks.retain(|check, _| &***check != "default");
    let mut figures = Vec::new();
    for (check, judged) in commonest(checks) {
        figures.push(called(pass_rate(&runs, judged), format!("Check {check}")));
    }
    for (case, ()) in commonest(cases) {
        let part = runs.within(&Group::from([("case".to_owned(), case.to_string())]))?;
        figures.push(called(rates::runs(&part), case_label(case)));
    }
    Ok(figures)
}

/// The weakest slices: by regime or skill, else by quarter.
pub(super) fn of_slices<R: Measurable>(system: &Sample<R>, metric_ref: &MetricRef) -> Result<Vec<Figure>> {
    let whole = system.whole()?;
    for dimension in [R::LOCATOR, "quarter"] {
        let parts = whole.split(&[dimension])?;
        if !(2..=MOST_SLICES).contains(&parts.len()) {
            continue;
        }
        let mut figures = Vec::new();
        for part in &parts {
            if let Some(figure) = R::own(&part.described(), metric_ref)?
                && figure.value.is_some()
            {
                figures.push(called(descriptive(figure), format!("{}, {}", metric_ref.label(), part.label)));
            }
        }
        let sign = if R::lower_is_better(system, metric_ref) { -1.0 } else { 1.0 };
        let strength = |figure: &Figure| figure.value.map_or(0.0, |value| sign * value.get());
        figures.sort_by(|a, b| strength(a).total_cmp(&strength(b)));
        figures.truncate(MOST_SHOWN);
        if !figures.is_empty() {
            return Ok(figures);
        }
    }
    Ok(Vec::new())
}
