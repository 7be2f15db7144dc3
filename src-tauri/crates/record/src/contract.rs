//! What a tool, skill, agent, harness or workflow promises, and the cases that test each promise.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Audience, Changes, CheckKind, CheckResult, Control, Dims, Finite, FloorCheck, Giver, Judge, Moment, Name, Profile,
    Revisable, named_enum,
};

/// How a check is set up, or what the tools return.
pub type Settings = serde_json::Map<String, serde_json::Value>;

named_enum! {
    Component {
        Tool = "tool",
        Skill = "skill",
        Agent = "agent",
        Harness = "harness",
        Workflow = "workflow",
    }
}

named_enum! {
    Layer {
        Tool = "tool",
        SingleRequest = "single_request",
        Conversation = "conversation",
    }
}

named_enum! {
    Split {
        Development = "development",
        HeldOut = "held_out",
    }
}

named_enum! {
    Origin {
        Generated = "generated",
        RealQuestion = "real_question",
        PastFailure = "past_failure",
        BuiltToMislead = "built_to_mislead",
    }
}

named_enum! {
    /// How far a check is trusted. Only a gate decides a run.
    Maturity {
        Gate = "gate",
        Diagnostic = "diagnostic",
        Experimental = "experimental",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SignOff {
    pub by: String,
    pub on: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Behaviour {
    /// Its number, such as `3` or `3.1`.
    pub id: Name,
    pub promise: String,
    pub edge_cases: Vec<String>,
    /// A request that looks alike, and must not trigger it.
    pub near_miss: Option<String>,
    pub signed_off: Option<SignOff>,
    /// A client's profile added it.
    #[serde(default)]
    pub of_profile: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Case {
    pub id: Name,
    pub behaviour: Name,
    pub layer: Layer,
    pub phases: Vec<Name>,
    pub split: Split,
    pub origin: Option<Origin>,
    /// The version of the configuration that it assumes.
    pub configuration: Option<Name>,
    pub trials: u32,
    /// It tests its behaviour's near miss.
    pub near_miss: bool,
    /// Which of its behaviour's edge cases it tests.
    pub edge_case: Option<String>,
    pub request: Option<String>,
    pub follow_ups: Vec<String>,
    /// Skills that must fire, and skills that must not.
    pub expected: Vec<Name>,
    pub forbidden: Vec<Name>,
    /// There is no answer to be had, so abstaining is right.
    pub abstain: bool,
    /// The contract gives `trials`, so a runner's default does not apply.
    #[serde(default)]
    pub states_trials: bool,
    /// By check: settings for this case, over the check's own.
    #[serde(default)]
    pub with: BTreeMap<Name, Settings>,
    /// By tool: what it returns, over the contract's.
    #[serde(default)]
    pub fixtures: Settings,
    /// Who is asking, and in what circumstances.
    #[serde(default)]
    pub context: Dims,
    /// The time that it is set at.
    #[serde(default)]
    pub as_of: Option<Moment>,
    /// A client's profile added it.
    #[serde(default)]
    pub of_profile: bool,
}

/// What a contract says about a check. A run that it applies to and has no verdict on is unproven.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    pub id: Name,
    pub kind: Option<CheckKind>,
    pub maturity: Maturity,
    /// The floor check that it answers for.
    pub floor: Option<FloorCheck>,
    pub serious: bool,
    /// The score that passes, where a verdict has only a score.
    pub pass_at: Option<Finite>,
    pub lower_is_better: bool,
    /// With neither, it applies to every case.
    pub behaviours: Vec<Name>,
    pub cases: Vec<Name>,
    /// Its `type` and settings, if Backsight applies it.
    #[serde(default)]
    pub rule: Option<Settings>,
    /// With a rule: a hash of all that decides its verdicts. It follows an `@` in the version of each.
    #[serde(default)]
    pub digest: Option<Name>,
    /// It applies only where the case's context or the run's columns have these values.
    #[serde(default)]
    pub when: Dims,
    /// A house default of tone or format, which a profile may override.
    #[serde(default)]
    pub is_default: bool,
    #[serde(default)]
    pub grading: Grading,
    /// A client's profile added it.
    #[serde(default)]
    pub of_profile: bool,
}

/// For a check that a grader gives.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Grading {
    pub by: Option<Judge>,
    pub version: Option<Name>,
    /// What the grader, and a person who reviews the same answer, are asked.
    pub question: Option<String>,
    /// The agreement with people that a model needs, and on how many answers.
    pub min_kappa: Option<Finite>,
    pub min_reviews: Option<u32>,
}

/// One revision of something that an answer may cite.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Document {
    pub id: String,
    pub revision: Option<String>,
    pub text: String,
    pub available_at: Option<Moment>,
    /// Who published it.
    pub source: Option<String>,
    /// The system under test wrote it.
    pub own: bool,
}

impl Check {
    /// With its digest worked out.
    pub fn sealed(self) -> Self {
        let Some(mut rule) = self.rule.clone() else { return Self { digest: None, ..self } };
        // How long a grader may take has no bearing on what it says.
        rule.remove("timeout_s");
        let Grading { question, version, .. } = &self.grading;
        let digest = crate::digest(&(rule, &self.when, self.pass_at, self.lower_is_better, question, version));
        Self { digest: Some(digest), ..self }
    }

    /// Whether Backsight gave a verdict on this check under other settings than it has now.
    pub fn outdates(&self, giver: &Giver) -> bool {
        let given = giver.version.as_ref().and_then(|version| version.rsplit_once('@')?.1.split('.').next());
        given.zip(self.digest.as_ref()).is_some_and(|(given, own)| given.len() == own.len() && *given != **own)
    }

    /// What a score comes to, if there is a pass mark.
    pub fn by_score(&self, score: Finite) -> Option<CheckResult> {
        self.pass_at.map(|mark| {
            CheckResult::of(if self.lower_is_better { score.get() <= mark.get() } else { score.get() >= mark.get() })
        })
    }

    /// Its rule, with a case's or a control's settings over it.
    pub fn settings<'a>(&self, over: impl IntoIterator<Item = &'a Settings>) -> Option<Settings> {
        let mut settings = self.rule.clone()?;
        settings.extend(over.into_iter().flat_map(Settings::clone));
        Some(settings)
    }

    /// A gate on every case, with nothing else said.
    pub fn named(id: Name) -> Self {
        Self {
            id,
            kind: None,
            maturity: Maturity::Gate,
            floor: None,
            serious: false,
            pass_at: None,
            lower_is_better: false,
            behaviours: Vec::new(),
            cases: Vec::new(),
            rule: None,
            digest: None,
            when: Dims::new(),
            is_default: false,
            grading: Grading::default(),
            of_profile: false,
        }
    }

    pub fn applies_to(&self, case: &str, behaviour: Option<&Name>) -> bool {
        (self.behaviours.is_empty() && self.cases.is_empty())
            || self.cases.iter().any(|own| **own == *case)
            || behaviour.is_some_and(|behaviour| self.behaviours.contains(behaviour))
    }
}

/// What a system promises, with its defaults filled in. Each revision replaces the last whole. A client's profile is
/// one in its audience, merged with the house's but without the house's rules, fixtures, documents and controls.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Contract {
    pub audience: Audience,
    /// The dataset whose runs it governs.
    pub dataset: Name,
    pub version: Option<Name>,
    pub title: Option<String>,
    pub component: Option<Component>,
    /// Every run must clear the nine checks.
    pub floor: bool,
    pub behaviours: Vec<Behaviour>,
    pub cases: Vec<Case>,
    pub checks: Vec<Check>,
    /// What an agent is offered.
    #[serde(default)]
    pub tools: Vec<Name>,
    #[serde(default)]
    pub fixtures: Settings,
    #[serde(default)]
    pub documents: Vec<Document>,
    #[serde(default)]
    pub controls: Vec<Control>,
    /// Set where this is a client's profile over the house's contract.
    #[serde(default)]
    pub profile: Option<Box<Profile>>,
}

impl Revisable for Contract {
    type Key = (Audience, Name);

    fn key(&self) -> Self::Key {
        (self.audience.clone(), self.dataset.clone())
    }

    fn blank(&self) -> Self {
        Self { audience: self.audience.clone(), dataset: self.dataset.clone(), ..Self::default() }
    }

    /// A new version is no conflict. Other words under the same version are.
    fn absorb(&mut self, later: &Self) -> Changes {
        let mut changes = Changes::default();
        let version = later.version.as_deref().unwrap_or_default();
        // A profile follows the house's contract without a new version of its own.
        let is_rebased = self.profile.is_some() && self.profile == later.profile && self != later;
        if self.version != later.version || is_rebased {
            changes.note("version", None, &version);
        } else if self != later {
            changes.note("version", Some(format!("a new version, or the text of {version}")), &version);
        }
        *self = later.clone();
        changes
    }
}
