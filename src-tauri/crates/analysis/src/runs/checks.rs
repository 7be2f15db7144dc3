//! Each check's own rate or mean score, and what came back where there was no answer to be had.

use std::collections::BTreeMap;

use backsight_record::{BLANK, CheckKind, CheckResult, Metric, Name, Result};
use backsight_stats::mean;
use backsight_tables::{Grade, Judged};
use backsight_view::{Figure, FigureTable, Measure, Slice, TableId};

use super::rates::amounts;
use super::{Trials, of_kind};
use crate::figures::{GradedSample, figure_table};
use crate::headlines::cut_note;
use crate::routing::weakness;

pub(crate) const MOST_CHECKS: usize = 100;

/// One verdict of each check that some run was given, in the order of their names.
pub(crate) fn found<'a>(part: &Trials<'a>, wanted: impl Fn(&Judged) -> bool) -> Vec<&'a Judged> {
    let judged = part
        .rows()
        .filter(|row| !row.facts.retracted)
        .flat_map(|row| row.checks.iter())
        .filter(|judged| wanted(judged));
    judged.map(|judged| (&judged.check, judged)).collect::<BTreeMap<&Name, &Judged>>().into_values().collect()
}

/// A score that only repeats a pass or a fail says nothing more.
pub(crate) fn is_score(judged: &Judged) -> bool {
    judged.score.is_some_and(|score| judged.result.is_none() || (score != 0.0 && score != 1.0))
}

/// Each case's mean score.
pub(crate) fn case_means(part: &Trials, measure: &Measure) -> BTreeMap<u32, f64> {
    let means = part.by_case().into_iter().filter_map(|(case, rows)| {
        let scored = rows.into_iter().filter(|row| part.grade(row, measure) == Grade::Hit);
        Some((case, mean(&scored.filter_map(|row| row.amount(measure)).collect::<Vec<_>>())?))
    });
    means.collect()
}

pub(crate) fn mean_score(part: &Trials, judged: &Judged) -> Figure {
    let graded_sample = GradedSample::new(part, Measure::Scored(judged.check.to_string()));
    let scores = amounts(&graded_sample);
    labelled(graded_sample.mean_of(Metric::MeanScore, &scores), judged)
}

pub(crate) fn pass_rate(part: &Trials, judged: &Judged) -> Figure {
    labelled(GradedSample::new(part, Measure::Check(judged.check.to_string())).rate(Metric::CheckPassRate), judged)
}

pub(crate) fn labelled(figure: Figure, judged: &Judged) -> Figure {
    Figure { kind: Some(judged.kind), maturity: Some(judged.maturity), ..figure }
}

pub(super) fn tables(whole: &Trials, kinds: &[CheckKind]) -> Result<Vec<FigureTable>> {
    let parts: Vec<Trials> = match kinds {
        [_, _, ..] => kinds.iter().map(|&kind| of_kind(whole, kind)).collect::<Result<_>>()?,
        _ => vec![whole.whole()?],
    };
    let mut rates = Vec::new();
    let mut scores = Vec::new();
    let mut total = 0;
    for part in &parts {
        let row =
            |judged: &Judged, figure: Figure| Slice { label: judged.check.to_string(), ..part.slice(vec![figure]) };
        let mut decided = found(part, |judged| judged.result.is_some());
        total += decided.len();
        // Where there are too many to show, those that ever failed come first.
        let failing = found(part, |judged| judged.result == Some(CheckResult::Fail));
        decided.sort_by_key(|judged| failing.binary_search_by_key(&&judged.check, |other| &other.check).is_err());
        rates.extend(decided.into_iter().take(MOST_CHECKS).map(|judged| row(judged, pass_rate(part, judged))));
        scores.extend(
            found(part, is_score).into_iter().take(MOST_CHECKS).map(|judged| row(judged, mean_score(part, judged))),
        );
    }
    rates.sort_by(|a: &Slice, b: &Slice| {
        let (a, b) = (a.lead(), b.lead());
        let rank = |figure: &Figure| (figure.kind != Some(CheckKind::ModelDependent), figure.kind);
        rank(a).cmp(&rank(b)).then(weakness(a).total_cmp(&weakness(b)))
    });
    let note = format!(
        "Weakest first, within each kind. Only a gate decides a run.{}",
        cut_note("first", rates.len(), total, "checks")
    );
    let tables = [
        FigureTable { note: Some(note), ..figure_table(TableId::Checks, "Checks".to_owned(), "check", rates) },
        figure_table(TableId::Scores, "Scores".to_owned(), "check", scores),
    ];
    Ok(tables.into_iter().filter(|table| !table.rows.is_empty()).collect())
}

/// Right abstentions against confident answers. No output is neither.
pub(super) fn abstentions(system: &Trials) -> Result<Option<FigureTable>> {
    let mut rows = Vec::new();
    for part in system.split(&["response"])? {
        let mut figure = GradedSample::new(&part, Measure::Abstained(true)).rate(Metric::RightAbstentions);
        let label = match part.label.as_str() {
            "abstained" => "Abstained, rightly",
            "answered" => "Answered anyway",
            "no_output" => "Gave no output",
            BLANK => "Not recorded",
            other => other,
        };
        // Each row is all of one response, so only its count says anything.
        figure.interval = None;
        figure.display.interval = None;
        if figure.n > 0 {
            rows.push(Slice { label: label.to_owned(), ..part.slice(vec![figure]) });
        }
    }
    if rows.is_empty() {
        return Ok(None);
    }
    Ok(Some(figure_table(TableId::Abstentions, "Where there was no answer to be had".to_owned(), "response", rows)))
}
