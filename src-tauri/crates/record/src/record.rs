use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Acceptance, AcceptedFall, Annotation, Audience, Batch, CardEdition, CheckMeaning, Contract, Controlled, Correction,
    Decision, Declaration, Expectation, FailureEdition, Forecast, HouseQuestionText, HouseText, Issued, Level, Matured,
    Name, Outcome, Period, Planned, PolicyEdition, Price, Question, RegimeRule, Regimes, Replacement, Reported,
    Retraction, Return, Ruled, Run, RunKey, SavedMapping, Setting, Settlement, Skipped, Stamp, StudyEdition, Trace,
    TraceIndex, Verdict, VersionOrder, Withholding,
};

macro_rules! records {
    ($($kind:ident = $name:literal),+) => {
        /// One line of the public JSON Lines format.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(tag = "kind")]
        pub enum Record { $(#[serde(rename = $name)] $kind($kind)),+ }

        impl Record {
            pub const KINDS: &[&str] = &[$($name),+];

            pub fn kind(&self) -> &'static str {
                match self { $(Self::$kind(_) => $name),+ }
            }

            /// One line of the format. Where it starts with its kind, as every line that Backsight writes does, it is read
            /// straight into that type, which takes half the time.
            pub fn from_line(line: &str) -> serde_json::Result<Self> {
                match line.strip_prefix("{\"kind\":\"").and_then(|rest| rest.split_once('"')) {
                    $(Some(($name, _)) => serde_json::from_str(line).map(Self::$kind).or_else(|_| serde_json::from_str(line)),)+
                    _ => serde_json::from_str(line),
                }
            }
        }

        $(impl From<$kind> for Record {
            fn from(record: $kind) -> Self {
                Self::$kind(record)
            }
        })+
    };
}

records! {
    Question = "question", Forecast = "forecast", Outcome = "outcome",
    Price = "price", Settlement = "settlement", Period = "period", RegimeRule = "regime_rule", Regimes = "regimes", Level = "level",
    Run = "run", Expectation = "expectation", Verdict = "verdict", Planned = "planned",
    CheckMeaning = "check_meaning", Trace = "trace", TraceIndex = "trace_index", Contract = "contract", Controlled = "controlled", Reported = "reported", Annotation = "annotation",
    Skipped = "skipped", Correction = "correction", Retraction = "retraction",
    Replacement = "replacement", Return = "return", Setting = "setting",
    HouseText = "house_text", HouseQuestionText = "house_question_text",
    Withholding = "withholding", Issued = "issued", SavedMapping = "mapping",
    StudyEdition = "study", CardEdition = "card", FailureEdition = "failure", PolicyEdition = "policy",
    Ruled = "ruling", Matured = "maturity", Decision = "decision",
    Declaration = "declaration", Acceptance = "acceptance", AcceptedFall = "accepted_fall", VersionOrder = "version_order", Batch = "batch"
}

impl Record {
    /// The kinds that are each about one question.
    pub const OF_QUESTIONS: [&str; 6] =
        ["question", "forecast", "outcome", "settlement", "regimes", "house_question_text"];

    /// The kinds that are each about one case.
    pub const OF_CASES: [&str; 5] = ["run", "planned", "expectation", "verdict", "house_text"];

    /// Whether there may be many millions of a kind, so that it is read as columns and kept out of the catalog.
    pub fn is_bulk(kind: &str) -> bool {
        Self::OF_QUESTIONS.contains(&kind) || Self::OF_CASES.contains(&kind) || kind == "price" || kind == "reported"
    }

    /// The kinds that can change how any forecast stands, whatever its question.
    pub const GOVERNING: [&str; 8] =
        ["retraction", "return", "annotation", "replacement", "setting", "level", "withholding", "declaration"];

    /// The name of its question, if it is of a kind that has one.
    pub fn question(&self) -> Option<&Name> {
        match self {
            Self::Question(Question { key, .. }) | Self::Outcome(Outcome { key, .. }) => Some(&key.question),
            Self::Forecast(forecast) => Some(&forecast.key.question.question),
            Self::Settlement(Settlement { key, .. }) | Self::Regimes(Regimes { key, .. }) => {
                Some(&key.question.question)
            }
            Self::HouseQuestionText(copy) => Some(&copy.question),
            _ => None,
        }
    }

    /// The key of its run, if it is of a kind that has one.
    pub fn run(&self) -> Option<&RunKey> {
        match self {
            Self::Run(Run { key: run, .. })
            | Self::Planned(Planned { key: run, .. })
            | Self::Expectation(Expectation { run, .. })
            | Self::Verdict(Verdict { run, .. }) => Some(run),
            _ => None,
        }
    }

    pub fn audience(&self) -> &Audience {
        match self {
            Self::Question(Question { key, .. }) | Self::Outcome(Outcome { key, .. }) => &key.audience,
            Self::Forecast(forecast) => &forecast.key.question.audience,
            Self::Run(Run { key: run, .. })
            | Self::Planned(Planned { key: run, .. })
            | Self::Expectation(Expectation { run, .. })
            | Self::Verdict(Verdict { run, .. }) => &run.audience,
            Self::Skipped(Skipped { audience, .. })
            | Self::Annotation(Annotation { audience, .. })
            | Self::CheckMeaning(CheckMeaning { audience, .. })
            | Self::Contract(Contract { audience, .. })
            | Self::Controlled(Controlled { audience, .. })
            | Self::Trace(Trace { audience, .. })
            | Self::TraceIndex(TraceIndex { audience, .. })
            | Self::Correction(Correction { audience, .. })
            | Self::Withholding(Withholding { audience, .. })
            | Self::Declaration(Declaration { audience, .. })
            | Self::Matured(Matured { audience, .. })
            | Self::Replacement(Replacement { audience, .. })
            | Self::Return(Return { audience, .. })
            | Self::Retraction(Retraction { audience, .. }) => audience,
            Self::Reported(reported) => &reported.key.audience,
            Self::Price(price) => &price.key.audience,
            Self::Settlement(Settlement { key, .. }) | Self::Regimes(Regimes { key, .. }) => &key.question.audience,
            Self::Period(period) => &period.audience,
            Self::Setting(_) | Self::Level(_) => &Audience::Shared,
            Self::Batch(_)
            | Self::RegimeRule(_)
            | Self::StudyEdition(_)
            | Self::CardEdition(_)
            | Self::FailureEdition(_)
            | Self::PolicyEdition(_)
            | Self::Ruled(_)
            | Self::Decision(_)
            | Self::Acceptance(_)
            | Self::AcceptedFall(_)
            | Self::VersionOrder(_)
            | Self::Issued(_)
            | Self::HouseText(_)
            | Self::HouseQuestionText(_)
            | Self::SavedMapping(_) => &Audience::House,
        }
    }
}

/// The records of one segment, decoded.
#[derive(Debug, Clone)]
pub struct Stamped {
    pub stamp: Arc<Stamp>,
    pub records: Vec<Record>,
}

/// The JSON Schema of one line of the record's format.
pub fn record_schema() -> serde_json::Value {
    let mut schema = schemars::schema_for!(Record).to_value();
    let chained = serde_json::json!({
        "description": "The first line of an exported record, and the header before each segment's records.",
        "type": "object", "required": ["kind"], "properties": { "kind": { "enum": ["store", "segment"] } },
    });
    if let Some(kinds) = schema["oneOf"].as_array_mut() {
        kinds.push(chained);
    }
    schema
}
