//! A system's gaps, as the gate lists them.

use backsight_record::{Authorship, Gap};
use serde::Serialize;
use specta::Type;

/// One kind of gap in a system's record.
#[derive(Debug, Clone, Serialize, Type)]
pub struct GapLine {
    pub dataset: String,
    pub gap: Gap,
    pub rows: u32,
    /// "12 overdue forecasts"
    pub text: String,
    /// Who accepted them, and why. Null while they count against it.
    pub accepted: Option<Authorship>,
}
