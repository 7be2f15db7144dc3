//! What a column can mean.

mod aliases;
mod table;

use backsight_record::{CheckKind, EvidenceClass, Judge, TableKind};
use serde::Serialize;
use specta::Type;

pub use self::table::Role;
use self::table::Trait;
use crate::table::plain_name;

/// A role, described for the import dialog and for `--help`.
#[derive(Debug, Clone, Serialize, Type)]
pub struct RoleInfo {
    pub role: String,
    pub label: String,
    pub help: String,
    /// Several columns may take it.
    pub several: bool,
    /// Most files need it.
    pub common: bool,
    /// It makes sense to give it one value for every row.
    pub settable: bool,
    pub choices: Vec<String>,
}

impl Role {
    /// Starts an exported column whose role needs a flag, so that a file's own `note` keeps its name.
    pub const PREFIX: &str = "role.";

    pub fn named_by(heading: &str) -> Option<Self> {
        plain_name(heading).parse().ok()
    }

    /// The role that a flag names, and the label that may follow it, as in `chance.home`.
    pub fn flagged(name: &str) -> Option<(Self, Option<&str>)> {
        let Some((role, label)) = name.split_once('.') else { return Some((Self::named_by(name)?, None)) };
        let role = match Self::named_by(role)? {
            Self::Outcome => Self::OutcomeFlag,
            role @ (Self::Chance | Self::Odds | Self::Reference) => role,
            _ => return None,
        };
        let label = label.trim();
        if label.is_empty() { None } else { Some((role, Some(label))) }
    }

    pub fn applies_to(self, table: TableKind) -> bool {
        self.entry().tables.contains(&table)
    }

    fn is(self, wanted: Trait) -> bool {
        self.entry().traits.contains(&wanted)
    }

    /// The roles without one of which it does nothing.
    pub(crate) fn needs(self) -> &'static [Self] {
        use Role::*;
        match self {
            Value => &[Level],
            Level => &[Value, Low, High],
            Source => &[Outcome, Change, Observed],
            BullishAt | BearishAt => &[Score],
            ProbabilityUnit => &[Probability, Confidence, Chance],
            Ordered => &[Chance, Odds, ChanceOf, Chances],
            _ => &[],
        }
    }

    pub(crate) fn takes_several(self, table: TableKind) -> bool {
        use Role::*;
        matches!(self, Question | Cluster | Case | Trial)
            || (matches!(
                self,
                Probability | Direction | Score | Value | Outcome | Estimate | Chance | Odds | Reference | OutcomeFlag
            ) && table == TableKind::Forecasts)
            || (matches!(self, Score | Verdict) && table == TableKind::Runs)
    }

    pub fn taken_by_name(self) -> bool {
        !self.is(Trait::NeedsFlag)
    }

    /// Those that are a forecast's whole answer, and that no other kind of table has.
    pub(crate) fn answers() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|role| role.is(Trait::Answer))
    }

    pub(crate) fn is_label(self) -> bool {
        self.is(Trait::Label)
    }

    pub(crate) fn is_value(self) -> bool {
        self.is(Trait::Value)
    }

    pub(crate) fn is_outcome(self) -> bool {
        self.is(Trait::OfOutcome)
    }

    pub(crate) fn is_time(self) -> bool {
        self.is(Trait::Time)
    }

    pub(crate) fn is_number(self) -> bool {
        self.is(Trait::Number)
    }

    pub fn describe_all(table: TableKind) -> Vec<RoleInfo> {
        Self::ALL.iter().filter(|role| role.applies_to(table)).map(|role| role.describe(table)).collect()
    }

    /// The values that it takes, where they are few.
    pub(crate) fn choices(self) -> Vec<&'static str> {
        use Role::*;
        match self {
            Evidence => EvidenceClass::ALL.iter().map(|class| class.name()).collect(),
            Unit => vec!["fraction", "percent", "bps", "price"],
            ProbabilityUnit => vec!["fraction", "percent"],
            Roster => vec!["yes"],
            Ordered => vec!["yes", "no"],
            DateOrder => vec!["dmy", "mdy"],
            DateCells => vec!["kept", "swapped"],
            Stamp => vec!["start", "moment", "session"],
            EqualRows => vec!["same", "new"],
            By => Judge::ALL.iter().map(|judge| judge.name()).collect(),
            ResultKind => CheckKind::ALL.iter().map(|kind| kind.name()).collect(),
            _ => Vec::new(),
        }
    }

    fn describe(self, table: TableKind) -> RoleInfo {
        use Role::*;
        let choices = self.choices();
        let common = match table {
            TableKind::Forecasts => self <= Evidence || matches!(self, Horizon | KnowledgeCutoff | Reference),
            TableKind::Prices | TableKind::Regimes => matches!(self, Subject | At | Price | From | To | Regime),
            TableKind::Outcomes => matches!(self, Question | Outcome | Change | Unit | KnownAt | Dataset),
            TableKind::Runs => (self <= Evidence && !matches!(self, Score | DueAt)) || self == Verdict,
            TableKind::Reported => {
                !matches!(self, Client | Audience | Zone | DateOrder | DateCells | Note | Regime | Unit)
            }
        };
        RoleInfo {
            role: self.name().to_owned(),
            label: self.entry().label.to_owned(),
            help: self.entry().help.to_owned(),
            several: self.takes_several(table),
            common,
            settable: self.is(Trait::Settable) || !choices.is_empty(),
            choices: choices.into_iter().map(str::to_owned).collect(),
        }
    }
}
