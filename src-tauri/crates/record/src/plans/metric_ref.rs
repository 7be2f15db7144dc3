//! Which metrics a plan can name, and what each can be held against.

use std::collections::BTreeMap;

use serde::Serialize;
use specta::Type;

use super::{Refusal, insist};
use crate::metric::{InPlans, PlanUse};
use crate::{Better, Metric, MetricSource, Range};

/// A metric that a plan can name.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct PlanMetric {
    pub metric: Metric,
    pub label: &'static str,
    pub source: MetricSource,
    /// It is about one check, which must be named.
    pub of_check: bool,
    pub lower_is_better: bool,
    /// It lies from 0 to 1.
    pub bounded: bool,
    /// It has baselines that need no other system, such as the base rate.
    pub naive: bool,
    /// Two systems can be paired on it.
    pub paired: bool,
    /// It can be a study's primary metric.
    pub primary: bool,
    /// Such a study can be left open-ended.
    pub sequential: bool,
}

impl PlanMetric {
    pub fn of(metric: Metric) -> Option<Self> {
        let info = metric.info();
        let InPlans { label, source, uses } = info.plans?;
        Some(Self {
            metric,
            label,
            source,
            of_check: uses.contains(&PlanUse::OfCheck),
            lower_is_better: info.better == Better::Lower,
            bounded: info.range == Range::ZeroToOne,
            naive: uses.contains(&PlanUse::Naive),
            paired: uses.contains(&PlanUse::Paired),
            primary: uses.contains(&PlanUse::Primary),
            sequential: uses.contains(&PlanUse::Sequential),
        })
    }

    pub fn all() -> Vec<Self> {
        Metric::ALL.iter().copied().filter_map(Self::of).collect()
    }
}

/// A metric, and the check that it is about.
#[derive(Debug, Clone, PartialEq)]
pub struct MetricRef {
    pub info: PlanMetric,
    pub check: Option<String>,
}

impl MetricRef {
    pub fn new(metric: Metric, check: Option<&str>) -> Option<Self> {
        Some(Self { info: PlanMetric::of(metric)?, check: check.map(str::to_owned) })
    }

    /// "Accuracy", or "Passes of stale_state".
    pub fn label(&self) -> String {
        match (&self.check, self.info.metric) {
            (Some(check), Metric::CheckPassRate) => format!("Passes of {check}"),
            (Some(check), Metric::MeanScore) => format!("Mean score of {check}"),
            _ => self.info.label.to_owned(),
        }
    }

    /// `fields` are the metric's and the check's.
    pub(super) fn checked(
        fields: [&'static str; 2],
        metric: Metric,
        check: &Option<String>,
        fits: fn(&PlanMetric) -> bool,
    ) -> Result<PlanMetric, Refusal> {
        let Some(info) = PlanMetric::of(metric).filter(fits) else {
            let fitting: Vec<&str> =
                PlanMetric::all().into_iter().filter(fits).map(|info| info.metric.name()).collect();
            return Err((fields[0], format!("cannot be {metric} here. It can be {}", fitting.join(", "))));
        };
        match check {
            None => insist(!info.of_check, fields[1], &format!("is needed for {metric}"))?,
            Some(_) => insist(info.of_check, fields[1], &format!("has no meaning for {metric}"))?,
        }
        Ok(info)
    }
}

/// For each dimension, the values that a row may have.
pub type Within = BTreeMap<String, Vec<String>>;

/// "regime is calm or volatile, split is held_out"
pub fn within_in_words(within: &Within) -> Option<String> {
    let parts: Vec<String> = within.iter().map(|(name, values)| format!("{name} is {}", values.join(" or "))).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

pub(super) fn check_within(within: &Within) -> Result<(), Refusal> {
    // Calling a row's evidence weaker must never take it out of a study or a requirement.
    let barred = ["system", "dataset", "evidence"];
    for (dimension, values) in within {
        insist(!values.is_empty(), "where", &format!("gives {dimension} no value"))?;
        insist(values.len() <= 1000, "where", &format!("gives {dimension} more than 1,000 values"))?;
        insist(!barred.contains(&dimension.to_lowercase().as_str()), "where", &format!("cannot name {dimension}"))?;
    }
    Ok(())
}
