//! Whether the gate gives today what a decision stored. States, counts and numbers are compared, and wording never.

use backsight_record::{Decision, Fulfilment, METHOD_VERSION, Maturity, named_enum};
use serde_json::{Value, json};

use crate::{Figure, Readiness};

const TOLERANCE: f64 = 1e-9;

/// The fields of a figure that must be equal: states, identities and counts by kind.
const EXACT: [&str; 14] = [
    "metric",
    "dataset",
    "system",
    "finding",
    "supports",
    "first_found",
    "kind",
    "maturity",
    "evidence_class",
    "timing",
    "standing",
    "group",
    "excluded",
    "non_passes",
];

/// The fields that hold wording, or say how to open the rows.
const NOT_COMPARED: [&str; 5] = ["display", "rows", "limits", "next", "why"];

named_enum! {
    Reproduction {
        Reproduced = "reproduced",
        /// It does not match, and was decided under another method version.
        MethodChanged = "method_changed",
        /// It does not match, under the very method that it was decided by.
        Differs = "differs",
    }
}

/// Fields that a later Backsight adds are no difference.
fn agrees(field: &str, now: &Value, then: &Value) -> bool {
    match (now, then) {
        _ if NOT_COMPARED.contains(&field) => true,
        _ if EXACT.contains(&field) => now == then,
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(field, then)| now.get(field).is_some_and(|now| agrees(field, now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| agrees(field, now, then))
        }
        (Value::String(_), Value::String(_)) => true,
        (Value::Number(now), Value::Number(then)) if now.is_f64() || then.is_f64() => now
            .as_f64()
            .zip(then.as_f64())
            .is_some_and(|(now, then)| (now - then).abs() <= TOLERANCE * then.abs().max(1.0)),
        _ => now == then,
    }
}

impl Readiness {
    /// As a decision stores them.
    pub fn stored_figures(&self) -> Vec<Value> {
        self.requirements.iter().filter_map(|line| line.figure.as_ref()).map(|figure| json!(figure)).collect()
    }
}

impl Figure {
    pub fn is_stored_in(&self, decision: &Decision) -> bool {
        let now = json!(self);
        decision.figures.iter().any(|then| agrees("", &now, then))
    }
}

impl Reproduction {
    /// `readiness` is from the decision's own snapshot, policy and baseline.
    pub fn of(decision: &Decision, readiness: &Readiness) -> Self {
        type State<'a> = (&'a Option<String>, Fulfilment, Maturity);
        let now: Vec<State> =
            readiness.requirements.iter().map(|line| (&line.dataset, line.state, line.maturity)).collect();
        let then: Vec<State> =
            decision.requirements.iter().map(|kept| (&kept.dataset, kept.state, kept.maturity)).collect();
        let has_same_figures = agrees("", &readiness.stored_figures().into(), &decision.figures.clone().into());
        if readiness.recommendation == decision.recommendation && now == then && has_same_figures {
            Self::Reproduced
        } else if decision.method_version != METHOD_VERSION {
            Self::MethodChanged
        } else {
            Self::Differs
        }
    }

    /// What a reader must be told of that answer.
    pub fn caveat(self, decision: &Decision) -> Option<String> {
        match self {
            Self::Reproduced => None,
            Self::MethodChanged => Some(format!(
                "The method has changed: it was decided under version {}, and version {METHOD_VERSION} reads the same record otherwise.",
                decision.method_version
            )),
            Self::Differs => Some(
                "It differs: the same record, under the same method, does not give what it stored. Verify the store."
                    .to_owned(),
            ),
        }
    }
}
