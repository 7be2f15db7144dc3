//! A line for each case, with a mark for each of its runs.

use std::cmp::Reverse;
use std::collections::HashSet;

use backsight_record::RunStatus;
use backsight_record::words::{counted, ratio, to_u32};
use backsight_stats::{ALPHA, fall_p_value};
use backsight_tables::{Graded, Judged, RowId, RunRow};
use backsight_view::{CaseLine, Measure, Shift, Strip, TrialMark};

use super::Trials;
use super::checks::is_score;
use crate::figures::CaseRuns;

const MOST_MARKS: usize = 20;

fn strip(system: &Trials, rows: &[&RunRow]) -> (Strip, CaseRuns) {
    let counts = system.count_runs(rows, &Measure::Passed);
    let mut marked = rows.to_vec();
    marked.sort_by_key(|row| Reverse((row.status, row.is_serious())));
    let worst = marked.first().copied();
    marked.truncate(MOST_MARKS);
    marked.sort_by_key(|row| row.facts.id);
    let mark = |row: &&RunRow| TrialMark {
        row: row.facts.id,
        trial: row.key.trial.to_string(),
        status: row.status,
        serious: row.is_serious(),
    };
    let mut strip = Strip {
        status: worst.map_or(RunStatus::Missing, |row| row.status),
        counts: if rows.is_empty() { "not run".to_owned() } else { ratio(counts.passes, counts.runs) },
        marks: marked.iter().map(mark).collect(),
        more: to_u32(rows.len() - marked.len()),
        worst: worst.map(|row| row.facts.id),
        why: worst.and_then(|row| Some(row.why.as_ref()?.to_string())),
    };
    if let Some(worst) = worst
        && rows.iter().all(|row| has_only_scores(row))
    {
        strip.counts = counted(to_u32(rows.len()), "run");
        strip.why = Some(scores_in_words(worst));
    }
    (strip, counts)
}

fn has_only_scores(row: &RunRow) -> bool {
    let is_bare = |judged: &Judged| judged.result.is_none();
    row.status == RunStatus::Unproven
        && row.contract.is_none()
        && row.checks.iter().any(is_score)
        && row.checks.iter().all(is_bare)
}

fn scores_in_words(row: &RunRow) -> String {
    let scores = row.checks.iter().filter_map(|judged| Some(format!("{} {:.3}", judged.check, judged.score?)));
    scores.collect::<Vec<_>>().join(" · ")
}

fn line(any: &RunRow, runs: Strip) -> CaseLine {
    CaseLine {
        case: any.key.case.to_string(),
        behaviour: any.behaviour(),
        kind: any.kind,
        runs,
        baseline: None,
        shift: None,
    }
}

fn live<'a>(rows: Option<&Vec<&'a RunRow>>) -> Vec<&'a RunRow> {
    rows.into_iter().flatten().copied().filter(|row| !row.facts.retracted).collect()
}

fn has_serious(strip: &Strip) -> bool {
    strip.marks.iter().any(|mark| mark.serious)
}

/// Serious failures, then the worst status, then the fewest passes.
fn urgency(strip: &Strip, counts: CaseRuns) -> impl Ord + use<> {
    let share = u64::from(counts.passes) * 1_000_000 / u64::from(counts.runs.max(1));
    // A skipped case is no pass, so it does not hide behind the passes.
    let is_pass = strip.status == RunStatus::Pass;
    (!has_serious(strip), is_pass, Reverse(strip.status), share)
}

pub(super) fn of_system(system: &Trials) -> Vec<CaseLine> {
    let ranked = |rows: &Vec<&RunRow>| {
        let rows = live(Some(rows));
        let first = rows.first()?;
        let (runs, counts) = strip(system, &rows);
        Some(((urgency(&runs, counts), first.facts.id), line(first, runs)))
    };
    let mut lines: Vec<_> = system.by_case().values().filter_map(ranked).collect();
    lines.sort_by(|a, b| a.0.cmp(&b.0));
    lines.into_iter().map(|(_, line)| line).collect()
}

/// Whether one share of passes is below another by a third or more, or by more than chance.
fn is_clear(higher: CaseRuns, lower: CaseRuns) -> bool {
    let [higher, lower] = [higher, lower].map(|counts| (u64::from(counts.passes), u64::from(counts.known)));
    3 * higher.0 * lower.1 >= 3 * lower.0 * higher.1 + higher.1 * lower.1 || fall_p_value(higher, lower) <= ALPHA
}

/// Every case that either ran, regressions first. `escaped` are the candidate's runs that lack a check which the baseline failed.
pub(crate) fn side_by_side(baseline: &Trials, candidate: &Trials, escaped: &HashSet<RowId>) -> Vec<CaseLine> {
    let (before, after) = (baseline.by_case(), candidate.by_case());
    let cases = after.keys().chain(before.keys().filter(|case| !after.contains_key(case)));
    let ranked = |case: &u32| {
        let (old_rows, new_rows) = (live(before.get(case)), live(after.get(case)));
        let any = new_rows.first().or(old_rows.first())?;
        let (old_strip, old) = strip(baseline, &old_rows);
        let (new_strip, new) = strip(candidate, &new_rows);
        let rate = |counts: CaseRuns| f64::from(counts.passes) / f64::from(counts.known);
        let change = if old.known == 0 || new.known == 0 { 0.0 } else { rate(new) - rate(old) };
        let is_incomplete = old.known == 0 || new.known == 0 || new.known < new.runs || old.known < old.runs;
        let shift = if change < 0.0 && (is_clear(old, new) || has_serious(&new_strip)) {
            Shift::Regressed
        } else if is_incomplete || new_rows.iter().any(|row| escaped.contains(&row.facts.id)) {
            Shift::Incomplete
        } else if change > 0.0 && is_clear(new, old) {
            Shift::Improved
        } else if change != 0.0 {
            Shift::Varied
        } else {
            Shift::Unchanged
        };
        let rank = (shift, Reverse((change.abs() * 1e6) as u64), urgency(&new_strip, new), any.facts.id);
        Some((rank, CaseLine { baseline: Some(old_strip), shift: Some(shift), ..line(any, new_strip) }))
    };
    let mut lines: Vec<_> = cases.filter_map(ranked).collect();
    lines.sort_by(|a, b| a.0.cmp(&b.0));
    lines.into_iter().map(|(_, line)| line).collect()
}
