//! A row that is one reported figure.

use backsight_record::{Expected, Name, Reported, ReportedKey};

use super::Statement;
use super::cursor::Cursor;
use crate::Role;
use crate::cells::Unit;
use crate::table::plain_name;

/// Backsight's name for a metric that it knows under another.
fn known(metric: Name) -> Name {
    match plain_name(&metric).as_str() {
        "accuracy" | "directional_accuracy" | "direction_accuracy" => "accuracy".into(),
        "plan_inclusion" => "plan_inclusion".into(),
        "top1" | "top_1" | "top1_accuracy" | "top_1_accuracy" => "top1".into(),
        "top3" | "top_3" | "top3_accuracy" | "top_3_accuracy" => "top3".into(),
        _ => metric,
    }
}

pub(super) fn read(cursor: &mut Cursor) -> Statement {
    let metric = cursor.label(Role::Metric).map(known);
    if metric.is_none() {
        cursor.refuse(Role::Metric, Expected::new("the metric's name"));
    }
    let metric = metric.unwrap_or_else(|| "".into());
    let unit = cursor.unit();
    let [value, low, high] = [Role::Value, Role::Low, Role::High].map(|role| cursor.number(role, unit));
    let is_rate = matches!(&*metric, "accuracy" | "plan_inclusion" | "top1" | "top3");
    if is_rate && value.is_some_and(|value| !(0.0..=1.0).contains(&value.get())) {
        cursor.refuse(Role::Value, Expected::new("a rate from 0 to 1, or a percentage with its sign"));
    }
    if low.zip(high).is_some_and(|(low, high)| low.get() > high.get()) {
        cursor.refuse(Role::Low, Expected::new("no more than the high end"));
    }
    let n = cursor.number(Role::N, Unit::Fraction).map(|n| n.get());
    if n.is_some_and(|n| n.fract() != 0.0 || !(0.0..=f64::from(u32::MAX)).contains(&n)) {
        cursor.refuse(Role::N, Expected::new("a count"));
    }
    let at = cursor.time(Role::At);
    let mut labels = cursor.labels();
    // Every other column says which slice the figure is for.
    let mut group = std::mem::take(&mut labels.dims);
    group.retain(|name, _| cursor.is_plain_column(name));
    group.extend(labels.regime.take().map(|regime| ("regime".into(), regime)));
    let mut notes: Vec<Name> = Vec::from_iter(cursor.label(Role::Note));
    if let Some(attached) = cursor.attached() {
        group.extend(attached.group.clone());
        notes.extend_from_slice(&attached.caveats);
    }
    notes.sort_unstable();
    notes.dedup();
    let key = ReportedKey {
        audience: cursor.audience().unwrap_or_default(),
        dataset: cursor.dataset(),
        system: cursor.system(),
        run: cursor.label(Role::Run).or_else(|| at.map(|at| at.to_string().into())).unwrap_or_else(|| "1".into()),
        metric,
        group,
    };
    let record = Reported { key, value, n: n.map(|n| n as u32), low, high, at, notes, labels };
    Statement { place: cursor.place(), records: vec![record.into()], hashed: false, for_any_audience: false }
}
