//! What shipping needs, and how one system stands against it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Authored, MetricRef, Refusal, Within, check_name, check_share, check_within, insist};
use crate::{EvidenceClass, Finite, Maturity, Metric, Timing, named_enum};

const MOST_RULES: usize = 200;

named_enum! {
    RuleKind {
        /// The system has a record, and no run of it is missing or unproven. Every policy asks this.
        Complete = "complete",
        /// Every run clears the nine checks.
        Floor = "floor",
        /// Every run passes every check that is a gate.
        Gates = "gates",
        /// A metric beats its own baselines.
        Edge = "edge",
        /// The bound of a metric's interval is within a threshold.
        Threshold = "threshold",
        /// A metric is no worse than the shipped version's, within a margin.
        NonInferior = "non_inferior",
        /// A metric is not shown to be worse than the shipped version's by more than a margin.
        NoRegression = "no_regression",
        /// Every client's runs meet the house's criteria and that client's profile.
        Profiles = "profiles",
        NoSeriousFailure = "no_serious_failure",
        Evidence = "evidence",
        Timing = "timing",
        Size = "size",
        Cost = "cost",
        Latency = "latency",
        /// A registered study supports a class.
        Study = "study",
        /// Replayed forecasts say what their model could have known.
        KnowledgeCutoff = "knowledge_cutoff",
        /// No fall stands that a person has not accepted. Every policy asks this.
        NoFall = "no_fall",
    }
}

impl RuleKind {
    /// Whether it holds a system against the shipped version.
    pub fn compares(self) -> bool {
        matches!(self, Self::NonInferior | Self::NoRegression)
    }

    pub fn is_always_asked(self) -> bool {
        matches!(self, Self::Complete | Self::NoFall)
    }

    /// The fields that it needs, and those that it can also take.
    pub fn fields(self) -> (&'static [&'static str], &'static [&'static str]) {
        match self {
            Self::Complete | Self::NoFall | Self::NoSeriousFailure => (&[], &[]),
            Self::Profiles | Self::KnowledgeCutoff => (&[], &["dataset"]),
            Self::Floor | Self::Gates => (&[], &["dataset", "where", "last_days", "last_round"]),
            Self::Edge => (&[], &["metric", "dataset", "where", "last_days", "last_round"]),
            Self::Threshold => {
                (&["metric"], &["check", "at_least", "at_most", "dataset", "where", "last_days", "last_round"])
            }
            Self::NonInferior | Self::NoRegression => {
                (&["margin"], &["metric", "check", "dataset", "where", "last_days", "last_round"])
            }
            Self::Evidence => (&["evidence"], &["dataset"]),
            Self::Timing => (&["timing"], &["dataset"]),
            Self::Size => (&["size"], &["dataset", "where", "last_days", "last_round"]),
            Self::Cost => (&["at_most"], &["dataset", "where", "last_days", "last_round"]),
            Self::Latency => (&["at_most"], &["metric", "dataset", "where", "last_days", "last_round"]),
            Self::Study => (&["evidence"], &["metric", "check", "dataset"]),
        }
    }
}

/// One requirement of a policy.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    pub kind: RuleKind,
    /// By default, each dataset's leading metric.
    pub metric: Option<Metric>,
    pub check: Option<String>,
    /// By default, each dataset that it can apply to.
    pub dataset: Option<String>,
    #[serde(rename = "where")]
    pub within: Within,
    pub at_least: Option<Finite>,
    pub at_most: Option<Finite>,
    pub margin: Option<Finite>,
    pub evidence: Option<EvidenceClass>,
    pub timing: Option<Timing>,
    /// Distinct cases, or for forecasts units.
    pub size: Option<u32>,
    /// Only so many days, up to the last on which its dataset has a result.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[specta(optional)]
    pub last_days: Option<u32>,
    /// Only the system's latest round, or where it has none its latest day.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[specta(optional)]
    pub last_round: bool,
    /// Only a gate blocks.
    pub maturity: Maturity,
}

impl Default for Rule {
    fn default() -> Self {
        Self::of(RuleKind::Complete)
    }
}

impl Rule {
    pub fn of(kind: RuleKind) -> Self {
        Self {
            kind,
            metric: None,
            check: None,
            dataset: None,
            within: Within::new(),
            at_least: None,
            at_most: None,
            margin: None,
            evidence: None,
            timing: None,
            size: None,
            last_days: None,
            last_round: false,
            maturity: Maturity::Gate,
        }
    }

    pub fn check(&self) -> Result<(), Refusal> {
        let (needed, allowed) = self.kind.fields();
        let given = [
            ("metric", self.metric.is_some()),
            ("check", self.check.is_some()),
            ("dataset", self.dataset.is_some()),
            ("where", !self.within.is_empty()),
            ("at_least", self.at_least.is_some()),
            ("at_most", self.at_most.is_some()),
            ("margin", self.margin.is_some()),
            ("evidence", self.evidence.is_some()),
            ("timing", self.timing.is_some()),
            ("size", self.size.is_some()),
            ("last_days", self.last_days.is_some()),
            ("last_round", self.last_round),
        ];
        for (field, is_given) in given {
            insist(is_given || !needed.contains(&field), field, &format!("is needed for {}", self.kind))?;
            insist(
                !is_given || needed.contains(&field) || allowed.contains(&field),
                field,
                &format!("has no meaning for {}", self.kind),
            )?;
        }
        insist(
            !self.kind.is_always_asked() || self.maturity == Maturity::Gate,
            "maturity",
            &format!("of {} is always gate", self.kind),
        )?;
        insist(self.last_days.is_none_or(|days| (1..=36_500).contains(&days)), "last_days", "must be from 1 to 36500")?;
        insist(self.last_days.is_none() || !self.last_round, "last_days", "and last_round cannot both be given")?;
        insist(self.check.is_none() || self.metric.is_some(), "check", "needs a metric")?;
        let fits: fn(&super::PlanMetric) -> bool = match self.kind {
            RuleKind::Edge => |info| info.naive,
            RuleKind::NonInferior | RuleKind::NoRegression => |info| info.paired,
            RuleKind::Study => |info| info.primary,
            RuleKind::Latency => |info| matches!(info.metric, Metric::MedianLatencyMs | Metric::P95LatencyMs),
            _ => |_| true,
        };
        let info =
            self.metric.map(|metric| MetricRef::checked(["metric", "check"], metric, &self.check, fits)).transpose()?;
        let is_share = info.map_or(self.kind.compares(), |info| info.bounded);
        if is_share {
            check_share("at_least", self.at_least)?;
            check_share("at_most", self.at_most)?;
            check_share("margin", self.margin)?;
        }
        insist(self.margin.is_none_or(|margin| margin.get() >= 0.0), "margin", "cannot be negative")?;
        if is_share
            && let Some(least) = self.at_least.map(Finite::get)
            && least > 0.0
            && least <= 0.01
        {
            let [given, meant] = [least, least * 100.0].map(|share| (share * 1e8).round() / 1e6);
            return Err(("at_least", format!("is {given}%, which asks next to nothing: did you mean {meant}%?")));
        }
        if self.kind == RuleKind::Threshold
            && let Some(info) = info
        {
            insist(
                self.at_least.is_some() != self.at_most.is_some(),
                "at_least",
                "or at_most is needed, and not both",
            )?;
            // The other way round, a missing or failed row would help to meet it.
            let (wrong, right) = if info.lower_is_better { ("at_least", "at_most") } else { ("at_most", "at_least") };
            let is_right_way = info.metric == Metric::MeanScore || info.lower_is_better == self.at_most.is_some();
            insist(is_right_way, wrong, &format!("is the wrong way round for {}: give {right}", info.metric))?;
        }
        check_within(&self.within)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    pub id: String,
    /// It governs the systems with rows in any of these, and each must have rows in all. With none, every system.
    pub datasets: Vec<String>,
    /// The version in use, until a decision ships another.
    pub shipped: Option<String>,
    /// With none, the default ones.
    pub requirements: Vec<Rule>,
}

impl Authored for Policy {
    const NOUN: &str = "policy";
    const REQUIRED: &[&str] = &["id"];

    fn id(&self) -> &str {
        &self.id
    }

    fn check(&self) -> Result<(), Refusal> {
        check_name("id", &self.id)?;
        self.datasets.iter().try_for_each(|dataset| check_name("datasets", dataset))?;
        self.shipped.iter().try_for_each(|shipped| check_name("shipped", shipped))?;
        insist(self.requirements.len() <= MOST_RULES, "requirements", "can list at most 200")?;
        for (place, rule) in self.requirements.iter().enumerate() {
            if let Err((field, phrase)) = rule.check() {
                return Err((
                    "requirements",
                    format!("have a mistake in number {}, whose {field} {phrase}", place + 1),
                ));
            }
        }
        Ok(())
    }
}

named_enum! {
    /// The worst first.
    Fulfilment {
        Failed = "failed",
        Unproven = "unproven",
        Met = "met",
    }
}
