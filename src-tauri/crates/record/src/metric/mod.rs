//! What each metric is: its names, its unit, its range, its good direction, and what a plan can do with it.

mod table;

use std::collections::BTreeMap;

use serde::Serialize;
use specta::Type;

pub use self::table::Metric;
use crate::named_enum;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// Written as a percentage.
    Share,
    /// A difference of shares.
    Points,
    /// A bare number, to so many places.
    Decimals(u8),
    BasisPoints,
    Milliseconds,
    /// Whatever its rows are in, to four significant digits.
    Own,
}

named_enum! {
    Range {
        ZeroToOne = "zero_to_one",
        MinusOneToOne = "minus_one_to_one",
        Unbounded = "unbounded",
    }
}

named_enum! {
    Better {
        Higher = "higher",
        Lower = "lower",
        Neither = "neither",
    }
}

named_enum! {
    /// The rows that a metric is made from.
    MetricSource {
        Forecasts = "forecasts",
        Routes = "routes",
        Runs = "runs",
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum PlanUse {
    /// It is about one check, which must be named.
    OfCheck,
    /// It has baselines that need no other system, such as the base rate.
    Naive,
    /// Two systems can be paired on it.
    Paired,
    /// It can be a study's primary metric.
    Primary,
    /// Such a study can be left open-ended.
    Sequential,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct InPlans {
    /// A form lists it with no view around it, so this may say more than its label.
    pub label: &'static str,
    pub source: MetricSource,
    pub uses: &'static [PlanUse],
}

/// A figure as it is written, for the sentence that states it.
pub struct Written<'a> {
    pub label: &'a str,
    /// "118 of 214" for a rate, "16,494 forecasts" for a mean.
    pub counts: &'a str,
    pub value: &'a str,
    pub n: u32,
}

impl Written<'_> {
    /// "27 of 30 runs", "0 of 1 run"
    pub fn of(&self, noun: &str) -> String {
        format!("{} {noun}{}", self.counts, if self.n == 1 { "" } else { "s" })
    }

    pub fn were(&self) -> &'static str {
        if self.n == 1 { "was" } else { "were" }
    }

    fn have(&self) -> &'static str {
        if self.n == 1 { "has" } else { "have" }
    }
}

#[derive(Debug, Clone, Copy, Serialize, Type)]
pub struct MetricInfo {
    pub label: &'static str,
    /// What it measures, in a line.
    pub meaning: &'static str,
    pub unit: Unit,
    pub range: Range,
    pub better: Better,
    /// The clause that states a figure of it.
    #[serde(skip)]
    #[specta(skip)]
    pub statement: fn(&Written) -> String,
    /// Nothing where no plan can name it.
    #[serde(skip)]
    #[specta(skip)]
    pub(crate) plans: Option<InPlans>,
}

/// A share, of which more is better, until it is told otherwise.
fn entry(label: &'static str, meaning: &'static str) -> MetricInfo {
    MetricInfo {
        label,
        meaning,
        unit: Unit::Share,
        range: Range::ZeroToOne,
        better: Better::Higher,
        statement: |it| format!("{} over {} is {}", it.label.to_lowercase(), it.counts, it.value),
        plans: None,
    }
}

impl MetricInfo {
    fn unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    fn range(self, range: Range) -> Self {
        Self { range, ..self }
    }

    fn better(self, better: Better) -> Self {
        Self { better, ..self }
    }

    fn says(self, statement: fn(&Written) -> String) -> Self {
        Self { statement, ..self }
    }

    fn in_plans(self, label: &'static str, source: MetricSource, uses: &'static [PlanUse]) -> Self {
        Self { plans: Some(InPlans { label, source, uses }), ..self }
    }
}

impl Metric {
    /// For the window, by name.
    pub fn table() -> BTreeMap<&'static str, MetricInfo> {
        Self::ALL.iter().map(|metric| (metric.name(), metric.info())).collect()
    }

    pub fn pass_hat(k: usize) -> Option<Self> {
        format!("pass_hat_{k}").parse().ok()
    }

    /// The k of a pass^k.
    pub fn trials(self) -> Option<u32> {
        self.name().strip_prefix("pass_hat_")?.parse().ok()
    }
}
