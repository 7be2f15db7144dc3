//! What broke, in a user's words. Whether it is closed is worked out from runs, and never stated.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Authored, Refusal, check_name, check_text, insist};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(default, deny_unknown_fields)]
pub struct Failure {
    pub id: String,
    /// What happened, as a user would say it.
    pub words: String,
    pub serious: bool,
    /// Where it was seen: a run's case and trial, or a forecast's question.
    pub dataset: String,
    pub system: String,
    pub case: Option<String>,
    pub trial: Option<String>,
    pub question: Option<String>,
    /// The number of the behaviour that it broke. By default, the guarding case's.
    pub behaviour: Option<String>,
    /// The case that guards against it.
    pub guard: Option<String>,
    /// The dataset of that case, if it is another.
    pub suite: Option<String>,
}

impl Default for Failure {
    fn default() -> Self {
        Self {
            id: String::new(),
            words: String::new(),
            serious: false,
            dataset: "default".to_owned(),
            system: String::new(),
            case: None,
            trial: None,
            question: None,
            behaviour: None,
            guard: None,
            suite: None,
        }
    }
}

impl Failure {
    pub fn suite(&self) -> &str {
        self.suite.as_deref().unwrap_or(&self.dataset)
    }
}

impl Authored for Failure {
    const NOUN: &str = "failure";
    const REQUIRED: &[&str] = &["id", "words", "system"];

    fn id(&self) -> &str {
        &self.id
    }

    fn check(&self) -> Result<(), Refusal> {
        check_name("id", &self.id)?;
        check_name("dataset", &self.dataset)?;
        check_name("system", &self.system)?;
        check_text("words", &self.words)?;
        for (field, name) in [("behaviour", &self.behaviour), ("guard", &self.guard), ("suite", &self.suite)] {
            name.iter().try_for_each(|name| check_text(field, name))?;
        }
        insist(self.case.is_none() || self.question.is_none(), "question", "cannot be given beside a case")?;
        insist(self.trial.is_none() || self.case.is_some(), "trial", "needs its case")
    }
}
