use backsight_record::{EvidenceClass, Finite, named_enum};
use serde::Serialize;
use specta::Type;

use crate::{BaselineName, Caveat};

named_enum! {
    /// There is no "equal": a difference that was not found may still exist.
    Finding {
        Better = "better",
        Worse = "worse",
        NotEstablished = "not_established",
        Descriptive = "descriptive",
    }
}

named_enum! {
    /// Why a difference that looks like a finding is none.
    Veto {
        /// Its answers do not turn when the outcomes do.
        Turns = "turns",
        /// Results run alike for long stretches of time.
        SlowDependence = "slow_dependence",
        /// It is one of several systems in its dataset.
        Systems = "systems",
        /// It is one of several slices that are shown together.
        Slices = "slices",
        /// It does not survive counting the unanswered rows as wrong.
        Unanswered = "unanswered",
    }
}

named_enum! {
    /// How a system's chances compare with what happened.
    Diagnosis {
        Overconfident = "overconfident",
        Underconfident = "underconfident",
        TooHigh = "too_high",
        TooLow = "too_low",
        /// Off in some stretch, in a way that no one slope or shift explains.
        Uneven = "uneven",
        /// Within stated margins.
        Calibrated = "calibrated",
        NotEstablished = "not_established",
    }
}

impl Diagnosis {
    pub fn is_fault(self) -> bool {
        !matches!(self, Self::Calibrated | Self::NotEstablished)
    }

    pub fn label(self) -> String {
        backsight_record::words::capitalised(&self.name().replace('_', " "))
    }
}

impl Finding {
    pub fn label(self) -> &'static str {
        match self {
            Self::Better => "Better",
            Self::Worse => "Worse",
            Self::NotEstablished => "Not established",
            Self::Descriptive => "Descriptive",
        }
    }
}

/// What a figure shows, and how far that reaches.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Claim {
    pub finding: Finding,
    /// On the Brier score and the calibration slope.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[specta(optional)]
    pub diagnosis: Option<Diagnosis>,
    /// The class that this promotes the system to. Only a registered study earns one.
    pub supports: Option<EvidenceClass>,
    /// The strongest baseline, on the same rows.
    pub baseline: Option<Baseline>,
    pub difference: Option<Difference>,
    /// The weaker baselines, which `better` must beat too.
    pub others: Vec<Comparison>,
    /// For calls on moves: the best rule that only follows the latest outcomes. `better` need not beat it.
    pub free_rule: Option<Comparison>,
    /// Present when a further test overruled what the paired difference alone would show.
    pub veto: Option<Veto>,
    /// Present when counting unanswered rows as wrong overturned `better`.
    pub answered_only: Option<AnsweredOnly>,
    /// For `not_established`, where there is an interval.
    pub power: Option<Power>,
    /// For a confidence sequence: the first day on which it showed a finding, whether or not it still does.
    pub first_found: Option<String>,
    pub text: String,
    #[specta(type = Vec<String>)]
    pub limits: Vec<Caveat>,
    /// What it would take to say more.
    pub next: Option<String>,
}

impl Claim {
    pub fn descriptive(text: String) -> Self {
        Self {
            finding: Finding::Descriptive,
            diagnosis: None,
            supports: None,
            baseline: None,
            difference: None,
            others: Vec::new(),
            free_rule: None,
            veto: None,
            answered_only: None,
            power: None,
            first_found: None,
            text,
            limits: Vec::new(),
            next: None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Baseline {
    #[specta(type = String)]
    pub name: BaselineName,
    pub value: Finite,
    pub k: Option<u32>,
    pub n: u32,
    /// Its counts or value, written for people.
    pub text: String,
}

/// The system less the baseline, paired by row. The bounds are absent where there are too few units.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Difference {
    pub value: Finite,
    pub low: Option<Finite>,
    pub high: Option<Finite>,
    /// Two-sided, before the allowance for slices shown together. Under a veto, it is that of the test that vetoed.
    pub p_value: Option<Finite>,
    /// The difference and its interval, written for people.
    pub text: String,
}

impl Difference {
    pub fn new(value: Finite, bounds: Option<(f64, f64)>, p_value: Option<f64>, text: String) -> Self {
        let (low, high) = bounds.unzip();
        let [low, high, p_value] = [low, high, p_value].map(|number| number.and_then(Finite::new));
        Self { value, low, high, p_value, text }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Comparison {
    pub baseline: Baseline,
    pub difference: Difference,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct AnsweredOnly {
    pub finding: Finding,
    /// Missing, late and retracted-after-outcome rows of settled questions, and rows whose outcome could be hidden.
    pub unanswered: u32,
    /// How many of them, counted as wrong, overturn the finding.
    pub tipping_rows: u32,
}

/// What this record could have shown.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Power {
    /// The least difference from the baseline that would have been a finding.
    pub smallest_edge: Finite,
    /// About how many more rows like these the observed edge would need. Null where there is no edge to find.
    pub more_rows: Option<u32>,
}
