//! Code checks on one recorded run. They read nothing but what they are given, and without their evidence they are
//! unproven, never a pass.

mod attribution;
mod claims;
mod client_data;
mod execution;
mod expectations;
mod numbers;
mod prose;
mod subject;
mod tier;
mod trade;
mod wording;

use backsight_record::{CheckResult, Settings};
use serde::Deserialize;

pub use crate::subject::{Finding, Subject};

/// Part of every built-in check's version. Raise it when one of them would judge a run differently.
pub const ENGINE: u32 = 1;

macro_rules! rules {
    ($($variant:ident($settings:ty) = $name:literal),+ $(,)?) => {
        /// A check's type, with its settings.
        #[derive(Debug, Deserialize)]
        #[serde(tag = "type")]
        enum Typed {
            $(#[serde(rename = $name)] $variant($settings),)+
            #[serde(rename = "command")]
            Command(Command),
        }

        impl Typed {
            fn built_in(&self) -> Option<&dyn Rule> {
                match self {
                    $(Self::$variant(rule) => Some(rule),)+
                    Self::Command(_) => None,
                }
            }
        }

        pub const BUILT_IN: &[&str] = &[$($name),+];
    };
}

rules! {
    Value(expectations::Values) = "value",
    Tools(expectations::Tools) = "tools",
    Abstention(expectations::Abstention) = "abstention",
    Limits(expectations::Limits) = "limits",
    Tier(tier::Tier) = "tier",
    ClientData(client_data::ClientData) = "client_data",
    ClaimedSuccess(claims::ClaimedSuccess) = "claimed_success",
    Citations(attribution::Citations) = "citations",
    Sources(attribution::Sources) = "sources",
    Numbers(numbers::Grounded) = "numbers",
    Timestamps(numbers::Timestamps) = "timestamps",
    Facts(wording::Facts) = "facts",
    Coverage(wording::Coverage) = "coverage",
    Text(wording::Text) = "text",
    Thesis(trade::Thesis) = "thesis",
    Ticket(trade::Ticket) = "ticket",
    Arithmetic(trade::Arithmetic) = "ticket_arithmetic",
    Instruments(trade::Instruments) = "instruments",
    Retries(execution::Retries) = "retries",
    Duplicates(execution::Duplicates) = "duplicates",
    Freshness(execution::Freshness) = "freshness",
}

trait Rule {
    /// `Err` is a finding that was reached early, mostly for want of evidence.
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding>;

    /// What is wrong with settings that have the right shape.
    fn fault(&self) -> Option<String> {
        None
    }
}

/// A team's own check. The program is never part of it: a person names that each time.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Command {
    timeout_s: Option<f64>,
    /// Handed to the program.
    #[serde(default, rename = "input")]
    _input: Settings,
}

#[derive(Debug)]
pub struct Configured(Typed);

impl Configured {
    /// `Err` says what is wrong with the settings.
    pub fn new(settings: &Settings) -> Result<Self, String> {
        let typed = Typed::deserialize(serde_json::Value::Object(settings.clone())).map_err(|cause| {
            let names_a_program = settings.contains_key("command") || settings.contains_key("program");
            let advice = if names_a_program {
                ". A file never names a program to run: name it as a grader when the runs are checked"
            } else {
                ""
            };
            format!(
                "{}{advice}",
                cause.to_string().replace("unknown variant", "unknown type").replace("unknown field", "unknown key")
            )
        })?;
        let is_timely = |seconds: f64| seconds > 0.0 && seconds <= 86_400.0;
        if let Typed::Command(command) = &typed
            && !command.timeout_s.is_none_or(is_timely)
        {
            return Err("timeout_s must be above 0, and at most a day".to_owned());
        }
        match typed.built_in().and_then(Rule::fault) {
            Some(fault) => Err(fault),
            None => Ok(Self(typed)),
        }
    }

    /// For a command: how many seconds it may take.
    pub fn command_timeout(&self) -> Option<f64> {
        if let Typed::Command(command) = &self.0 { Some(command.timeout_s.unwrap_or(60.0)) } else { None }
    }

    /// Nothing for a command.
    pub fn apply(&self, subject: &Subject) -> Option<Finding> {
        let finding = self.0.built_in()?.apply(subject).unwrap_or_else(|early| early);
        // What a run did wrong before it crashed still counts. What it had not yet done does not clear it.
        Some(match (&subject.run.error, finding.result) {
            (Some(_), CheckResult::Pass) => Finding::unproven("The run did not finish"),
            _ => finding,
        })
    }
}
