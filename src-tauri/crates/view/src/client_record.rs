//! What was said to one client, in full, for a reader who has only a page.

use std::fmt::{self, Display};

use backsight_record::{Change, CheckResult, EvidenceClass, Moment, Timing, Zone};
use chrono::NaiveDate;

use crate::Figure;

#[derive(Debug, Clone)]
pub struct StatementVerdict {
    pub check: String,
    pub result: Option<CheckResult>,
    pub score: Option<f64>,
    pub reason: Option<String>,
    /// Why it does not decide its run, if it does not.
    pub aside: Option<&'static str>,
    /// The client's profile asks for it.
    pub of_profile: bool,
}

/// A later change to what was recorded of a statement.
#[derive(Debug, Clone)]
pub struct Correction {
    pub at: String,
    pub author: String,
    pub what: String,
    pub reason: Option<String>,
    pub changes: Vec<Change>,
}

/// One forecast or run.
#[derive(Debug, Clone)]
pub struct Statement {
    /// "forecast" or "run"
    pub kind: &'static str,
    /// Null where the record does not say when it was made.
    pub at: Option<Moment>,
    pub dataset: String,
    pub system: String,
    /// Its question, or its case and trial.
    pub id: String,
    pub asked: String,
    pub said: Option<String>,
    pub grounds: Vec<String>,
    pub evidence_class: EvidenceClass,
    pub timing: Option<Timing>,
    pub is_shared: bool,
    pub is_retracted: bool,
    pub verdict: String,
    pub passed: Option<bool>,
    /// Of a forecast: when it is due, and what happened.
    pub result: Vec<String>,
    pub verdicts: Vec<StatementVerdict>,
    /// What people have said of the batches that it came from.
    pub notes: Vec<String>,
    pub corrections: Vec<Correction>,
}

impl Statement {
    /// The rules of the client's profile that it failed.
    pub fn breaches(&self) -> impl Iterator<Item = &StatementVerdict> {
        self.verdicts.iter().filter(|verdict| verdict.of_profile && verdict.result == Some(CheckResult::Fail))
    }

    pub fn day(&self, zone: Zone) -> Option<NaiveDate> {
        Some(self.at?.day(zone))
    }
}

impl Display for StatementVerdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let result = self.result.map(|result| result.name().replace('_', " "));
        let parts = Vec::from_iter(result.into_iter().chain(self.score.map(|score| format!("score {score}"))));
        write!(out, "{}: {}", self.check, parts.join(", "))?;
        if let Some(aside) = self.aside {
            write!(out, " ({aside})")?;
        }
        if let Some(reason) = &self.reason {
            write!(out, ". {reason}")?;
        }
        Ok(())
    }
}

impl Display for Correction {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}, by {}.", self.at, self.what, self.author)?;
        for Change { name, old, new } in &self.changes {
            write!(out, " {name}: {} → {new}.", old.as_deref().unwrap_or("blank"))?;
        }
        if let Some(reason) = &self.reason {
            write!(out, " Reason: {reason}")?;
        }
        Ok(())
    }
}

#[derive(Debug, Clone)]
pub struct ClientRecord {
    pub client: String,
    /// "from 2025-01-01 to 2025-03-31", or nothing for the whole record.
    pub period: Option<String>,
    pub zone: Zone,
    pub made_at: String,
    /// What the whole record holds, as every other surface says it.
    pub holdings: String,
    pub profiles: Vec<String>,
    /// Oldest first, and the undated last.
    pub statements: Vec<Statement>,
    pub figures: Vec<Figure>,
    pub left_out: Vec<String>,
    pub checkpoint: String,
    /// Of the key that this client's slices are signed with, where that is known.
    pub fingerprint: Option<String>,
}
