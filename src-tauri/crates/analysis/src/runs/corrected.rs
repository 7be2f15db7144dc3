//! A model grader's pass rate, corrected by the answers that people judged too.

use std::collections::HashSet;

use backsight_record::words::{counted, to_u32};
use backsight_record::{Judge, Metric};
use backsight_stats::{MIN_UNITS, Reviews};
use backsight_view::{Figure, FigureTable, Measure, Slice, TableId};

use super::Trials;
use super::checks::{MOST_CHECKS, found};
use crate::figures::{GradedSample, figure_table};

pub(crate) fn corrected_rate(part: &Trials, check: &str) -> Figure {
    let graded_sample = GradedSample::new(part, Measure::ByModel(check.to_owned()));
    let mut reviews = Reviews { reviewed: [[0; 2]; 2], unreviewed: [0; 2] };
    let mut cases = HashSet::new();
    for (row, &hit) in graded_sample.counted.iter().zip(&graded_sample.hits) {
        let by_person = row.check(check).filter(|judged| judged.giver.by == Some(Judge::Person));
        let by_grader = usize::from(hit > 0.0);
        match by_person.and_then(|judged| judged.passed()) {
            Some(passed) => {
                reviews.reviewed[by_grader][usize::from(passed)] += 1;
                cases.insert(row.facts.item);
            }
            None => reviews.unreviewed[by_grader] += 1,
        }
    }
    let value = if cases.len() < MIN_UNITS {
        Err(format!(
            "No value, since people have reviewed {}, and it needs {MIN_UNITS}",
            counted(to_u32(cases.len()), "case")
        ))
    } else if !reviews.look_random() {
        Err("No value, since the reviewed answers are no random sample: the grader passed another share of them"
            .to_owned())
    } else {
        Ok(Some(reviews.corrected_rate()))
    };
    let estimate = if value.is_ok() { reviews.interval(cases.len()) } else { None };
    let mut figure = graded_sample.statistic(Metric::CorrectedPassRate, value, estimate);
    if let Some(interval) = &mut figure.interval {
        interval.units = to_u32(cases.len());
        interval.method = format!("prediction-powered, from reviews of {}", counted(interval.units, "case"));
    }
    if let Some(why) = &figure.why {
        figure.claim.text = format!("{why}.");
        figure.claim.next = Some("Review answers from the blind queue, in its order.".to_owned());
    }
    figure
}

/// A row for each check on which both a model and a person have judged.
pub(super) fn table(system: &Trials) -> Option<FigureTable> {
    let reviewed = found(system, |judged| judged.model_passed.is_some() && judged.giver.by == Some(Judge::Person));
    let row = |check: &str| {
        let raw = GradedSample::new(system, Measure::ByModel(check.to_owned())).rate(Metric::GraderPassRate);
        let corrected = corrected_rate(system, check);
        Slice { label: check.to_owned(), flag: corrected.why.clone(), ..system.slice(vec![raw, corrected]) }
    };
    let rows: Vec<Slice> = reviewed.iter().take(MOST_CHECKS).map(|judged| row(&judged.check)).collect();
    if rows.is_empty() {
        return None;
    }
    let note = "The correction holds where the reviewed answers are a random sample, as the blind queue gives.";
    let table = figure_table(TableId::Corrected, "Allowing for the grader's mistakes".to_owned(), "check", rows);
    Some(FigureTable { note: Some(note.to_owned()), ..table })
}
