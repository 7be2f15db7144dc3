//! Figures in plain words.

use backsight_record::words::{count, counted, decimal, percent, ratio};
use backsight_record::{EvidenceClass, Metric, RunStatus, Unit};
use backsight_view::{Count, Figure, FigureDisplay, Measure, Part, Scale};

/// Its name, and what it measures. What was observed depends on the number that was given.
fn naming(metric: Metric, measure: &Measure) -> (&'static str, &'static str) {
    match (metric, measure) {
        (Metric::ObservedRate, Measure::Event(Scale::Confidence)) => ("Were right", "How often these calls were right"),
        (Metric::ObservedRate, Measure::Event(Scale::Score)) => ("Went up", "How often a rise followed these scores"),
        _ => (metric.info().label, metric.info().meaning),
    }
}

/// The number alone, and its unit.
fn written(metric: Metric, value: f64) -> (String, &'static str) {
    match metric.info().unit {
        Unit::Share | Unit::Points => (decimal(value * 100.0, 1), " points"),
        Unit::Decimals(places) => (decimal(value, places.into()), ""),
        Unit::BasisPoints if value.abs() >= 1000.0 && value.abs() < 4e9 => {
            (format!("{}{}", if value < 0.0 { "−" } else { "" }, count(value.abs().round() as u32)), " bps")
        }
        Unit::BasisPoints => (decimal(value, 1), " bps"),
        Unit::Milliseconds if value.abs() >= 1000.0 => (decimal(value / 1000.0, 1), " s"),
        Unit::Milliseconds => (decimal(value, usize::from(value.abs() < 10.0)), " ms"),
        Unit::Own if value == 0.0 => ("0".to_owned(), ""),
        Unit::Own => (decimal(value, (3.0 - value.abs().log10().floor()).clamp(0.0, 6.0) as usize), ""),
    }
}

pub(crate) fn value(metric: Metric, value: f64) -> String {
    if metric.info().unit == Unit::Share { percent(value, 1) } else { margin(metric, value) }
}

/// A value that a person chose, without the zeros that they did not write.
pub(crate) fn limit(metric: Metric, limit: f64) -> String {
    match metric.info().unit {
        Unit::Share => format!("{}%", (limit * 1e8).round() / 1e6),
        Unit::Own | Unit::Decimals(_) => limit.to_string(),
        _ => value(metric, limit),
    }
}

/// The size of a difference, with its sign only where that is a minus: "4.2 points"
pub(crate) fn margin(metric: Metric, value: f64) -> String {
    let (number, unit) = written(metric, value);
    number + unit
}

/// "+4.2 points (−11.5 to +20.0)"
pub(crate) fn difference(metric: Metric, value: f64, bounds: Option<(f64, f64)>) -> String {
    let signed = |value: f64| match written(metric, value).0 {
        text if text.starts_with('−') => text,
        text => format!("+{text}"),
    };
    // A bound that is exactly zero would read as above it.
    let bound = |value: f64| if value == 0.0 { "0".to_owned() } else { signed(value) };
    let range = bounds.map(|(low, high)| format!(" ({} to {})", bound(low), bound(high))).unwrap_or_default();
    format!("{}{}{range}", signed(value), written(metric, value).1)
}

pub(crate) fn interval(metric: Metric, low: f64, high: f64) -> String {
    let decimals = usize::from(high - low < 0.05);
    // A dash before ">" would read as an arrow.
    let dash = if low < 0.0 || (metric.info().unit == Unit::Share && percent(high, decimals).starts_with('>')) {
        " to "
    } else {
        "–"
    };
    match metric.info().unit {
        Unit::Share => format!("{}{dash}{}", percent(low, decimals).trim_end_matches('%'), percent(high, decimals)),
        Unit::Decimals(4) => format!("{}{dash}{}", decimal(low, 3), decimal(high, 3)),
        _ => format!("{}{dash}{}", written(metric, low).0, written(metric, high).0),
    }
}

pub(crate) fn non_pass(status: RunStatus) -> &'static str {
    match status {
        RunStatus::Fail => "failed",
        RunStatus::Error => "errored",
        // Only a funnel keeps these among its misses.
        RunStatus::NotApplicable => "abstained",
        other => other.name(),
    }
}

pub(crate) fn display(figure: &Figure, noun: &str) -> FigureDisplay {
    let (label, meaning) = naming(figure.metric, &figure.rows.measure);
    let [hit, miss] = figure.rows.measure.hit_and_miss();
    let part = |label: &str, count: u32, part: Part| Count { label: label.replace('_', " "), count, part };
    let mut breakdown = match figure.k {
        Some(k) if !figure.non_passes.is_empty() => {
            let kinds = figure
                .non_passes
                .iter()
                .rev()
                .map(|(&status, &rows)| part(non_pass(status), rows, Part::NonPass(status)));
            std::iter::once(part(hit, k, Part::Hits)).chain(kinds).collect()
        }
        Some(k) => vec![part(hit, k, Part::Hits), part(miss, figure.n - k, Part::Misses)],
        None => vec![part("scored", figure.n, Part::Counted)],
    };
    breakdown.extend(figure.excluded.iter().map(|(&reason, &rows)| part(reason.name(), rows, Part::Excluded(reason))));
    // With rows to score, only a certainty that was wrong leaves a log loss without a number.
    let lacking = if figure.metric == Metric::LogLoss && figure.n > 0 { "infinite" } else { "no value" };
    FigureDisplay {
        label: label.to_owned(),
        shared_label: None,
        meaning: meaning.to_owned(),
        counts: figure.k.map_or_else(|| counted(figure.n, noun), |k| ratio(k, figure.n)),
        value: figure.value.map_or_else(|| lacking.to_owned(), |number| value(figure.metric, number.get())),
        interval: figure.interval.as_ref().map(|bounds| interval(figure.metric, bounds.low.get(), bounds.high.get())),
        breakdown,
    }
}

pub(crate) fn setting(class: EvidenceClass) -> &'static str {
    match class {
        EvidenceClass::Unstated => "On data of unstated origin",
        EvidenceClass::Synthetic => "On synthetic data",
        EvidenceClass::Fixture => "On fixtures",
        EvidenceClass::Replay => "In replay",
        EvidenceClass::Paper => "In paper trading",
        EvidenceClass::Shadow => "In shadow use",
        EvidenceClass::Live => "In live use",
    }
}

/// What was measured, and on what.
pub(crate) fn statement(figure: &Figure) -> String {
    let setting = setting(figure.evidence_class);
    if figure.n == 0 {
        return format!("{setting}, nothing is scored yet.");
    }
    format!("{setting}, {}.", (figure.metric.info().statement)(&figure.written()))
}
