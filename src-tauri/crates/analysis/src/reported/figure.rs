//! A published number as a figure. Nothing is recomputed but its count and its interval.

use std::collections::BTreeMap;

use backsight_record::words::{counted, decimal};
use backsight_record::{Basis, Finite, Metric, Reported, Standing, Timing};
use backsight_stats::{ALPHA, plain_wilson};
use backsight_tables::ReportedRow;
use backsight_view::{Caveat, Claim, Exclusion, Figure, Group, Interval, Measure, Selection};

use crate::figures::wording;

/// The count that a rate and its `n` imply, if the rate is a count rounded to the places that it shows.
fn hits(rate: f64, n: u32) -> Option<u32> {
    let places = rate.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len()).clamp(2, 9);
    let slack = 0.5 * 10f64.powi(-(places as i32)) + 1e-12;
    let k = (rate * f64::from(n)).round();
    let is_the_only_one = slack * 2.0 * f64::from(n) < 1.0 || (k / f64::from(n) - rate).abs() < 1e-12;
    ((k / f64::from(n) - rate).abs() <= slack && is_the_only_one).then_some(k as u32)
}

fn interval(row: &ReportedRow, value: f64, n: u32) -> Option<Interval> {
    let level = Finite::new(1.0 - ALPHA)?;
    if row.metric != Metric::Other && n > 0 {
        let estimate = plain_wilson(value, n)?;
        let method = "Wilson, on the reported n, as if its rows were independent".to_owned();
        return Some(Interval {
            low: Finite::new(estimate.low)?,
            high: Finite::new(estimate.high)?,
            level,
            method,
            units: n,
            standard_error: None,
        });
    }
    let method = "the publisher's own, taken to be 95%".to_owned();
    Some(Interval { low: row.record.low?, high: row.record.high?, level, method, units: n, standard_error: None })
}

/// `name_run` is for a system with several runs.
pub(super) fn of(row: &ReportedRow, name_run: bool) -> Figure {
    let record = &row.record;
    let key = &record.key;
    let mut group: Group = key.group.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    if name_run {
        group.insert("run".to_owned(), key.run.to_string());
    }
    if row.metric == Metric::Other {
        group.insert("metric".to_owned(), key.metric.to_string());
    }
    let total = record.n.unwrap_or(0);
    let n = if row.invalid.is_some() { 0 } else { total };
    let (stated, why) = match (&row.invalid, record.value) {
        (Some(reason), _) => (None, Some(format!("Invalidated: {reason}"))),
        (None, _) if record.n == Some(0) => (None, Some("No value, since it was reported on no rows".to_owned())),
        (None, None) => (None, Some("Not reported".to_owned())),
        (None, value) => (value, None),
    };
    let k = match stated {
        Some(rate) if row.metric != Metric::Other && n > 0 => hits(rate.get(), n),
        _ => None,
    };
    let value = k.and_then(|k| Finite::new(f64::from(k) / f64::from(n))).or(stated);
    let (dataset, system) = (key.dataset.to_string(), key.system.to_string());
    let mut figure = Figure {
        metric: row.metric,
        rows: Selection {
            dataset: dataset.clone(),
            system: system.clone(),
            group: group.clone(),
            narrowing: None,
            rules: Vec::new(),
            measure: Measure::Nothing,
        },
        dataset,
        system,
        group,
        value,
        why,
        k,
        n,
        total,
        excluded: if n < total { BTreeMap::from([(Exclusion::Retracted, total)]) } else { BTreeMap::new() },
        non_passes: BTreeMap::new(),
        kind: None,
        maturity: None,
        interval: value.and_then(|value| interval(row, value.get(), n)),
        evidence_class: row.evidence(),
        timing: Timing::Untimed,
        basis: Basis::Reported,
        standing: Standing::Exploratory,
        claim: Claim::descriptive(String::new()),
        display: Default::default(),
    };
    figure.display = wording::display(&figure, "row");
    let display = &mut figure.display;
    display.breakdown.clear();
    if row.metric == Metric::Other {
        display.label = key.metric.to_string();
        // As it was published, less any digits past the fourth decimal place.
        if let Some(value) = value.filter(|value| value.get().abs() >= 0.01) {
            display.value = decimal(value.get(), 4).trim_end_matches('0').trim_end_matches('.').to_owned();
        }
    }
    match (&row.invalid, record.n) {
        (Some(_), _) => {
            display.value = "invalid".to_owned();
            display.counts = format!("{} set aside", counted(total, "row"));
        }
        (None, None) => display.counts = "no n given".to_owned(),
        (None, Some(_)) => {}
    }
    figure.claim.text = match &figure.why {
        Some(why) => format!("{}.", why.trim_end_matches('.')),
        None => format!(
            "As reported, and not recomputed: {} is {} ({}).",
            display.label.to_lowercase(),
            display.value,
            display.counts
        ),
    };
    let limits = &mut figure.claim.limits;
    limits.extend(row.notes.iter().map(|note| Caveat::PersonSays(note.clone())));
    limits.push(Caveat::PublishedWithoutRows);
    limits.extend(record.notes.iter().map(|note| Caveat::PublisherSays(note.clone())));
    figure.claim.next = Some("Import the rows behind it.".to_owned());
    figure
}

/// Holds a place in a table for a metric that a run did not report.
pub(super) fn absent(beside: &ReportedRow, metric: Metric, name_run: bool) -> Figure {
    let record = Reported { value: None, n: None, ..beside.record.clone() };
    let mut figure = of(
        &ReportedRow { record, metric, day: beside.day, name: beside.name.clone(), notes: Vec::new(), invalid: None },
        name_run,
    );
    figure.display.value = "not reported".to_owned();
    figure.display.counts = String::new();
    figure
}
