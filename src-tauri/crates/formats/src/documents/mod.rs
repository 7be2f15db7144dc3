//! What Backsight writes for people and for CI jobs to read. Text from a record is always written as text.

mod gate;
mod html;
mod report;

use backsight_record::words::capitalised;
use backsight_record::{Figure, Maturity, RequirementResult};

pub use self::gate::{gate_junit, gate_markdown};
pub use self::report::report_html;

/// "Failed", or "Unproven (diagnostic)" for one that does not block.
fn state(line: &RequirementResult) -> String {
    let state = capitalised(line.state.name());
    if line.maturity == Maturity::Gate { state } else { format!("{state} ({}, does not block)", line.maturity) }
}

/// "synthetic, exploratory"
fn standing(figure: &Figure) -> String {
    format!("{}, {}", figure.evidence_class, figure.standing)
}
