//! Rows that have no result in a way that could hide a wrong one, and a person's word that they hide nothing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::named_enum;
use crate::words::counted;

named_enum! {
    Gap {
        /// Still open a week after it fell due, or though later questions of its dataset have settled.
        Overdue = "overdue",
        /// Made void in the same table that gave the forecast.
        Voided = "voided",
        /// Its call lost on prices that jumped as at a split, and no person has said whether they did.
        Split = "split",
        /// Called a tie in the same table that gave the forecast, with no move to show it.
        Tied = "tied",
        /// Still open, with no due time to say whether it should be.
        Undated = "undated",
        /// An abstention that the store did not hold before the deadline, and that no declared threshold explains.
        Abstained = "abstained",
        /// A run whose verdict is unresolved, and that is due.
        Unresolved = "unresolved",
        /// A case, check or question that an earlier version was given, and this one has no result for.
        LeftOut = "left_out",
    }
}

impl Gap {
    /// These count against a `better` in every view. The gate counts the others too.
    pub const IN_EVERY_VIEW: [Self; 4] = [Self::Overdue, Self::Voided, Self::Split, Self::Tied];

    /// "12 overdue forecasts"
    pub fn counted(self, rows: u32) -> String {
        match self {
            Self::Overdue => counted(rows, "overdue forecast"),
            Self::Voided => format!("{} made void in the forecasts' own table", counted(rows, "question")),
            Self::Split => format!("{} across a jump that looks like a split", counted(rows, "losing call")),
            Self::Tied => format!("{} stated in the forecasts' own table", counted(rows, "tie")),
            Self::Undated => format!("{} with no due time", counted(rows, "open forecast")),
            Self::Abstained => format!("{} not recorded before the deadline", counted(rows, "abstention")),
            Self::Unresolved => counted(rows, "unresolved run"),
            Self::LeftOut => format!("{} that only an earlier version has", counted(rows, "result")),
        }
    }
}

/// Up to this many rows with one kind of gap do not count against a system.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Acceptance {
    pub dataset: String,
    pub system: String,
    pub gap: Gap,
    pub rows: u32,
    pub reason: String,
}
