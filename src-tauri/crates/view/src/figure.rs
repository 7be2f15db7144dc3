use std::collections::BTreeMap;

use backsight_record::words::count;
use backsight_record::{
    Basis, CheckKind, EvidenceClass, Finite, Maturity, Metric, RunStatus, Standing, Timing, Written,
};
use serde::Serialize;
use specta::Type;

use crate::{Baseline, BaselineName, Claim, Exclusion, Group, Part, Selection};

/// Every statistic that a person sees. `n` plus everything in `excluded` equals `total`.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Figure {
    pub metric: Metric,
    pub dataset: String,
    pub system: String,
    pub group: Group,
    /// Null, with a `why`, when undefined or infinite.
    pub value: Option<Finite>,
    pub why: Option<String>,
    /// Null for a mean.
    pub k: Option<u32>,
    pub n: u32,
    pub total: u32,
    pub excluded: BTreeMap<Exclusion, u32>,
    /// Of runs: those in `n` that did not pass, by how they stand.
    pub non_passes: BTreeMap<RunStatus, u32>,
    /// Of runs and checks.
    pub kind: Option<CheckKind>,
    /// Of checks.
    pub maturity: Option<Maturity>,
    pub interval: Option<Interval>,
    pub evidence_class: EvidenceClass,
    pub timing: Timing,
    pub basis: Basis,
    pub standing: Standing,
    pub claim: Claim,
    pub display: FigureDisplay,
    pub rows: Selection,
}

/// For the start of a sentence.
pub fn system_in_words(system: &str) -> &str {
    if system == "unnamed" { "The system" } else { system }
}

impl Figure {
    /// "v2 in nightly". What nobody named goes unsaid.
    pub fn subject(&self) -> String {
        let system = system_in_words(&self.system);
        if self.dataset == "default" { system.to_owned() } else { format!("{system} in {}", self.dataset) }
    }

    /// "27 of 30" for a rate, and "0.212" for a mean.
    pub fn counts_or_value(&self) -> &str {
        if self.k.is_some() { &self.display.counts } else { &self.display.value }
    }

    /// As what another system, or another regime, is held against.
    pub fn as_baseline(&self, name: &str, value: Finite) -> Baseline {
        Baseline {
            name: BaselineName::Other(name.to_owned()),
            value,
            k: self.k,
            n: self.n,
            text: self.counts_or_value().to_owned(),
        }
    }

    /// "3 of 5, 2 unproven": its counts, and every other part that has rows.
    pub fn counts_and_rest(&self) -> String {
        let rest = self.display.breakdown.iter().skip(1).filter(|part| part.count > 0);
        let rest: String = rest.map(|part| format!(", {} {}", count(part.count), part.label)).collect();
        format!("{}{rest}", self.display.counts)
    }

    /// "118 right, 96 wrong, 353 abstained": every part of `total`.
    pub fn parts_in_words(&self) -> String {
        let parts = self.display.breakdown.iter().map(|part| format!("{} {}", count(part.count), part.label));
        parts.collect::<Vec<_>>().join(", ")
    }

    /// "Runs passed: 27 of 30, 90.0% (71–97%)"
    pub fn with_label(&self) -> String {
        format!("{}: {}", self.display.label, self.briefly())
    }

    pub fn written(&self) -> Written<'_> {
        let FigureDisplay { label, counts, value, .. } = &self.display;
        Written { label, counts, value, n: self.n }
    }

    /// "27 of 30 runs", "0 of 1 run"
    pub fn counts_of(&self, noun: &str) -> String {
        self.written().of(noun)
    }

    /// The verb that follows `counts_of`.
    pub fn were(&self) -> &'static str {
        self.written().were()
    }

    /// "synthetic, exploratory"
    pub fn class_and_standing(&self) -> String {
        format!("{}, {}", self.evidence_class, self.standing)
    }

    /// "27 of 30, 90.0% (71–97%)", or "0.212 (0.201–0.223) over 400 forecasts"
    pub fn briefly(&self) -> String {
        let FigureDisplay { counts, value, interval, .. } = &self.display;
        let interval = interval.as_ref().map(|interval| format!(" ({interval})")).unwrap_or_default();
        match self.k {
            _ if self.n == 0 => "nothing scored".to_owned(),
            Some(_) => format!("{counts}, {value}{interval}"),
            None => format!("{value}{interval} over {counts}"),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Interval {
    pub low: Finite,
    pub high: Finite,
    pub level: Finite,
    pub method: String,
    pub units: u32,
    /// A confidence sequence has none.
    pub standard_error: Option<Finite>,
}

/// A figure written for people, so that every surface words and rounds it alike.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct FigureDisplay {
    /// "Accuracy"
    pub label: String,
    /// Where the label names one system of a pair, the label of both.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[specta(optional)]
    pub shared_label: Option<String>,
    /// What it measures, in a line.
    pub meaning: String,
    /// "118 of 214" for a rate, "16,494 forecasts" for a mean.
    pub counts: String,
    /// "55.1%", "0.212", "no value" or "infinite".
    pub value: String,
    /// "48–62%"
    pub interval: Option<String>,
    /// Adds up to `total`.
    pub breakdown: Vec<Count>,
}

/// "353 abstained", and the rows that it opens.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Count {
    pub label: String,
    pub count: u32,
    pub part: Part,
}
