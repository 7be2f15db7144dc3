//! Whether the gate gives today what a decision stored. States, counts and numbers are compared, and wording never.

use serde_json::{Value, json};

use super::{Decision, Fulfilment, METHOD_VERSION, Readiness};
use crate::{Figure, Maturity, named_enum};

const TOLERANCE: f64 = 1e-9;

/// The fields of a figure whose text is a state or an identity.
const STATES: [&str; 11] = [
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
        _ if STATES.contains(&field) || ["group", "excluded", "non_passes"].contains(&field) => now == then,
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

impl Decision {
    pub fn stored(&self, figure: &Figure) -> bool {
        let now = json!(figure);
        self.figures.iter().any(|then| agrees("", &now, then))
    }

    /// `readiness` is from its own snapshot, policy and baseline.
    pub fn reproduction(&self, readiness: &Readiness) -> Reproduction {
        type State<'a> = (&'a Option<String>, Fulfilment, Maturity);
        let now: Vec<State> =
            readiness.requirements.iter().map(|line| (&line.dataset, line.state, line.maturity)).collect();
        let then: Vec<State> =
            self.requirements.iter().map(|kept| (&kept.dataset, kept.state, kept.maturity)).collect();
        let has_same_figures = agrees("", &readiness.stored_figures().into(), &self.figures.clone().into());
        if readiness.recommendation == self.recommendation && now == then && has_same_figures {
            Reproduction::Reproduced
        } else if self.method_version != METHOD_VERSION {
            Reproduction::MethodChanged
        } else {
            Reproduction::Differs
        }
    }

    /// What a reader must be told of that answer.
    pub fn caveat(&self, reproduction: Reproduction) -> Option<String> {
        match reproduction {
            Reproduction::Reproduced => None,
            Reproduction::MethodChanged => Some(format!(
                "The method has changed: it was decided under version {}, and version {METHOD_VERSION} reads the same record otherwise.",
                self.method_version
            )),
            Reproduction::Differs => Some(
                "It differs: the same record, under the same method, does not give what it stored. Verify the store."
                    .to_owned(),
            ),
        }
    }
}
