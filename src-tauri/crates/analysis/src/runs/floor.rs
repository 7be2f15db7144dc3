//! The floor, as check × version.

use backsight_record::words::capitalised;
use backsight_record::{FloorCheck, Metric, Result};
use backsight_view::plot::{HeatCell, HeatMap, Plot, Shape};
use backsight_view::{ChartId, Measure};

use super::Trials;
use crate::figures::GradedSample;
use crate::heat_map::{Columns, columns, version_dimension};

/// The plot and what it runs along, if any run was held to any of the floor.
pub(super) fn plot(systems: &[&Trials], along: Option<&str>) -> Result<Option<(Plot, String)>> {
    let runs = || systems.iter().flat_map(|system| system.rows()).filter(|row| !row.facts.retracted);
    let is_declared = runs().any(|row| row.contract.as_ref().is_some_and(|contract| contract.floor));
    let is_checked =
        |floor: &&FloorCheck| runs().flat_map(|row| row.checks.iter()).any(|judged| judged.floor == Some(**floor));
    // One check that happens to be called "time" is no floor.
    if !is_declared && FloorCheck::ALL.iter().filter(is_checked).count() < 3 {
        return Ok(None);
    }
    let Columns { along, headings, samples, note } =
        columns(systems, Some(along.unwrap_or(version_dimension(systems)?)))?;
    let mut cells = Vec::new();
    for (column, version) in samples.iter().enumerate() {
        for (row, &floor) in FloorCheck::ALL.iter().enumerate() {
            cells.push(HeatCell {
                row,
                column,
                figure: GradedSample::new(version, Measure::Floor(floor)).rate(Metric::CheckPassRate),
            });
        }
    }
    let rows = FloorCheck::ALL.iter().map(|floor| capitalised(&floor.name().replace('_', " "))).collect();
    let rule = match is_declared {
        true => "A check with no verdict is unproven, and counts against it.",
        false => "No contract declares the floor, so only runs with a verdict count.",
    };
    let shape = Shape::HeatMap(HeatMap { rate_name: "Passed".to_owned(), rows, columns: headings, cells });
    let plot =
        Plot { id: ChartId::Floor, title: format!("The floor, by {along}"), note: format!("{rule}{note}"), shape };
    Ok(Some((plot, along)))
}
