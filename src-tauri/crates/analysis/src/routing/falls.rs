//! Skills whose rate fell from one version to the next by more than chance.

use std::collections::BTreeMap;

use backsight_record::Result;
use backsight_record::words::p_value;
use backsight_stats::{fall_p_value, holm_threshold, sign_flip_p_value};
use backsight_tables::RouteRow;
use backsight_view::{Depth, Measure, Slice};

use super::{expected_skills, metric_of};
use crate::figures::{CaseRuns, GradedSample, Sample};
use crate::heat_map::version_dimension;

type Routes<'a> = Sample<'a, RouteRow>;

/// One-sided, with the case as the unit. A run that says nothing of the system is no sign of a fall.
fn chance_of_fall(before: &Routes, after: &Routes, measure: &Measure) -> f64 {
    let tallies = |skill: &Routes| -> BTreeMap<u32, CaseRuns> {
        let cases = skill.by_case().into_iter().map(|(case, rows)| (case, skill.count_runs(&rows, measure)));
        cases.filter(|(_, tally)| tally.known > 0).collect()
    };
    let (before, after) = (tallies(before), tallies(after));
    let rate = |tally: &CaseRuns| f64::from(tally.passes) / f64::from(tally.known);
    let changes: Vec<f64> = after.iter().filter_map(|(case, now)| Some(rate(now) - rate(before.get(case)?))).collect();
    if changes.len() * 2 < before.len().min(after.len()).max(1) {
        // Mostly other cases, so there is nothing to pair. A case counts as routed if most of its runs were.
        let routed = |cases: &BTreeMap<u32, CaseRuns>| {
            (cases.values().filter(|tally| rate(tally) > 0.5).count() as u64, cases.len() as u64)
        };
        return fall_p_value(routed(&before), routed(&after));
    }
    if changes.iter().sum::<f64>() < 0.0 { sign_flip_p_value(&changes) / 2.0 } else { 1.0 }
}

/// Each fall, with the figures before and after it. The skills of one change of version are tested as a family.
pub(super) fn find(systems: &[&Routes], depth: Depth) -> Result<Vec<Slice>> {
    let measure = Measure::Routed(depth);
    let dimension = version_dimension(systems)?;
    let mut versions = Vec::new();
    for system in systems {
        let mut own = system.split(&[dimension])?;
        own.sort_by_cached_key(|version| version.rows().filter_map(|row| row.facts.day).min());
        for version in own {
            let is_named_twice = systems.len() > 1 && dimension != "system";
            let name =
                if is_named_twice { format!("{} {}", system.id.system, version.label) } else { version.label.clone() };
            versions.push((name, expected_skills(&version)?));
        }
    }
    let mut falls = Vec::new();
    for ((old, earlier), (new, later)) in versions.iter().zip(versions.iter().skip(1)) {
        let earlier: BTreeMap<&String, &Routes> = earlier.iter().map(|skill| (&skill.label, skill)).collect();
        let paired = later.iter().filter_map(|after| Some((*earlier.get(&after.label)?, after)));
        let tested: Vec<_> =
            paired.map(|(before, after)| (before, after, chance_of_fall(before, after, &measure))).collect();
        let threshold = holm_threshold(&tested.iter().map(|(.., p)| *p).collect::<Vec<_>>());
        for (before, after, p) in tested.into_iter().filter(|(.., p)| *p <= threshold) {
            let figures = [(before, "Before"), (after, "After")].map(|(skill, label)| {
                let mut figure = GradedSample::new(skill, measure.clone()).rate(metric_of(depth));
                figure.display.label = label.to_owned();
                figure
            });
            let [from, to] = figures.each_ref().map(|figure| &figure.display.counts);
            let flag = Some(format!("Fell from {from} in {old} to {to} in {new} ({})", p_value(p)));
            falls.push(Slice { flag, ..after.slice(figures.to_vec()) });
        }
    }
    Ok(falls)
}
