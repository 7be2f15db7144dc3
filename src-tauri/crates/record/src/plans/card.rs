//! Whether an improvement belongs to the one thing that was changed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Authored, MetricRef, Refusal, check_name, check_text, insist};
use crate::{EvidenceClass, Metric, named_enum};

const MOST_LISTED: usize = 10_000;

named_enum! {
    Boundary {
        Model = "model",
        Compiler = "compiler",
        State = "state",
        Memory = "memory",
        ActionSchema = "action_schema",
        Policy = "policy",
        Execution = "execution",
        Regime = "regime",
    }
}

named_enum! {
    /// The path from what was asked to what the books show.
    Stage {
        Mandate = "mandate",
        Action = "action",
        Policy = "policy",
        Submission = "submission",
        Acknowledgement = "acknowledgement",
        Settlement = "settlement",
        Reconciliation = "reconciliation",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(deny_unknown_fields)]
pub struct StagePlan {
    pub stage: Stage,
    /// The check whose verdict says that a run got through it. By default, one named like the stage.
    #[serde(default)]
    pub check: Option<String>,
    /// Where the stage is weaker than its runs, as a simulated settlement is.
    #[serde(default)]
    pub evidence: Option<EvidenceClass>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(default, deny_unknown_fields)]
pub struct Card {
    pub id: String,
    pub boundary: Boundary,
    /// The one change, in words.
    pub change: String,
    pub dataset: String,
    pub baseline: String,
    pub candidate: String,
    /// For the regime boundary: where each side ran. The two systems may then be one.
    pub baseline_regime: Option<String>,
    pub candidate_regime: Option<String>,
    /// The cases or questions that both must have. With none, all that either has.
    pub fixtures: Vec<String>,
    /// Values of the rows' `seed` column.
    pub seeds: Vec<String>,
    pub local: Metric,
    pub local_check: Option<String>,
    pub downstream: Metric,
    pub downstream_check: Option<String>,
    /// The last stage that the claim needs.
    pub through: Stage,
    pub stages: Vec<StagePlan>,
    /// SHA-256 hashes of traces that must be among those of the two sides.
    pub traces: Vec<String>,
    pub limit: EvidenceClass,
}

impl Default for Card {
    fn default() -> Self {
        Self {
            id: String::new(),
            boundary: Boundary::Model,
            change: String::new(),
            dataset: "default".to_owned(),
            baseline: String::new(),
            candidate: String::new(),
            baseline_regime: None,
            candidate_regime: None,
            fixtures: Vec::new(),
            seeds: Vec::new(),
            local: Metric::RunPassRate,
            local_check: None,
            downstream: Metric::RunPassRate,
            downstream_check: None,
            through: Stage::Reconciliation,
            stages: Vec::new(),
            traces: Vec::new(),
            limit: EvidenceClass::Replay,
        }
    }
}

impl Card {
    /// What to call the baseline's side and the candidate's.
    pub fn sides(&self) -> [String; 2] {
        let side = |system: &String, regime: &Option<String>| {
            regime.as_ref().map_or_else(|| system.clone(), |regime| format!("{system}, {regime}"))
        };
        [side(&self.baseline, &self.baseline_regime), side(&self.candidate, &self.candidate_regime)]
    }

    /// The local measure, and the downstream one.
    pub fn metric_refs(&self) -> Option<[MetricRef; 2]> {
        Some([
            MetricRef::new(self.local, self.local_check.as_deref())?,
            MetricRef::new(self.downstream, self.downstream_check.as_deref())?,
        ])
    }
}

impl Authored for Card {
    const NOUN: &str = "card";
    const REQUIRED: &[&str] = &["id", "boundary", "change", "baseline", "candidate", "local", "downstream"];

    fn id(&self) -> &str {
        &self.id
    }

    fn check(&self) -> Result<(), Refusal> {
        check_name("id", &self.id)?;
        check_name("dataset", &self.dataset)?;
        check_name("baseline", &self.baseline)?;
        check_name("candidate", &self.candidate)?;
        check_text("change", &self.change)?;
        MetricRef::checked(["local", "local_check"], self.local, &self.local_check, |info| info.paired)?;
        MetricRef::checked(["downstream", "downstream_check"], self.downstream, &self.downstream_check, |info| {
            info.paired
        })?;
        match (&self.baseline_regime, &self.candidate_regime) {
            (None, None) => insist(
                self.baseline != self.candidate,
                "candidate",
                "must be another system, unless the card names two regimes",
            )?,
            (Some(from), Some(to)) => {
                insist(self.boundary == Boundary::Regime, "baseline_regime", "is only for the regime boundary")?;
                insist(from != to, "candidate_regime", "must differ from baseline_regime")?;
            }
            _ => insist(false, "candidate_regime", "and baseline_regime go together")?,
        }
        for (field, list) in [("fixtures", &self.fixtures), ("seeds", &self.seeds), ("traces", &self.traces)] {
            insist(list.len() <= MOST_LISTED, field, "can list at most 10,000")?;
            list.iter().try_for_each(|name| check_name(field, name))?;
        }
        let is_hash = |trace: &String| trace.len() == 64 && trace.bytes().all(|digit| digit.is_ascii_hexdigit());
        insist(self.traces.iter().all(is_hash), "traces", "must each be a SHA-256 hash: 64 hexadecimal digits")?;
        let is_once = |stage: &Stage| self.stages.iter().filter(|plan| plan.stage == *stage).count() <= 1;
        insist(Stage::ALL.iter().all(is_once), "stages", "names a stage twice")?;
        insist(self.limit != EvidenceClass::Unstated, "limit", "must be a stated class")
    }
}
