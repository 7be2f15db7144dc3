//! Skill × period.

use std::collections::BTreeMap;

use backsight_record::Result;
use backsight_tables::RouteRow;
use backsight_view::plot::{HeatCell, HeatMap, Plot, Shape};
use backsight_view::{ChartId, Depth, Measure};

use super::{expected_skills, metric_of, weakness};
use crate::figures::{GradedSample, Sample};
use crate::headlines::{MOST_PLOTTED, cut_note};
use crate::heat_map::{Columns, columns};

/// The plot, and the dimension that it runs along.
pub(super) fn plot(systems: &[&Sample<RouteRow>], along: Option<&str>, depth: Depth) -> Result<(Plot, String)> {
    let rate = |sample: &Sample<RouteRow>| GradedSample::new(sample, Measure::Routed(depth)).rate(metric_of(depth));
    // A skill is as weak as it is in its worst system, so that one which broke and was mended still leads.
    let mut worst: BTreeMap<String, f64> = BTreeMap::new();
    for system in systems {
        for skill in expected_skills(system)? {
            let known = worst.entry(skill.label.clone()).or_insert(f64::INFINITY);
            *known = known.min(weakness(&rate(&skill)));
        }
    }
    let mut skills: Vec<(String, f64)> = worst.into_iter().collect();
    skills.sort_by(|a, b| a.1.total_cmp(&b.1));
    let rows: Vec<String> = skills.iter().take(MOST_PLOTTED).map(|(skill, _)| skill.clone()).collect();

    let Columns { along, headings, samples, note } = columns(systems, along)?;
    let mut cells = Vec::new();
    for (column, period) in samples.iter().enumerate() {
        for skill in expected_skills(period)? {
            if let Some(row) = rows.iter().position(|row| *row == skill.label) {
                cells.push(HeatCell { row, column, figure: rate(&skill) });
            }
        }
    }
    let rate_name = cells.first().map_or_else(String::new, |cell| cell.figure.display.label.clone());
    let note = format!("Weakest skills first.{}{note}", cut_note("weakest", rows.len(), skills.len(), "skills"));
    let title = format!("{rate_name} by skill and {along}");
    let shape = Shape::HeatMap(HeatMap { rate_name, rows, columns: headings, cells });
    Ok((Plot { id: ChartId::HeatMap, title, note, shape }, along))
}
