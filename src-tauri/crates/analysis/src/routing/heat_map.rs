//! Skill × period. Each system has columns of its own, so that no cell pools two.

use std::collections::BTreeMap;

use backsight_record::plot::{HeatCell, HeatColumn, HeatMap, Plot, Shape};
use backsight_record::{BLANK, Depth, Measure, Result};

use super::{metric_of, weakness};
use crate::figures::{Draft, Sample};
use crate::frame::RowId;
use crate::report::{MOST_PLOTTED, cut_note};
use crate::tables::RouteRow;

const FITTING_PERIODS: usize = 16;
const MOST_COLUMNS: usize = 60;

/// The plot, and the dimension that it runs along.
pub(super) fn plot(systems: &[&Sample<RouteRow>], along: Option<&str>, depth: Depth) -> Result<(Plot, String)> {
    let rate = |sample: &Sample<RouteRow>| Draft::new(sample, Measure::Routed(depth)).rate(metric_of(depth));
    let along = along.map_or_else(|| default_dimension(systems), Ok)?;

    // A skill is as weak as it is in its worst system, so that one which broke and was mended still leads.
    let mut worst: BTreeMap<String, f64> = BTreeMap::new();
    let (mut periods, mut columns, mut last_version) = (Vec::new(), Vec::new(), None);
    for system in systems {
        for skill in system.split(&["skill"])?.iter().filter(|skill| skill.label != BLANK) {
            let known = worst.entry(skill.label.clone()).or_insert(f64::INFINITY);
            *known = known.min(weakness(&rate(skill)));
        }
        for period in system.split(&[along])? {
            let version = version_of(&period, systems.len() > 1)?.filter(|version| *version != period.label);
            columns.push(HeatColumn {
                label: period.label.clone(),
                version: version.clone().filter(|_| version != last_version),
            });
            periods.push(period);
            last_version = version;
        }
    }
    let mut skills: Vec<(String, f64)> = worst.into_iter().collect();
    skills.sort_by(|a, b| a.1.total_cmp(&b.1));
    let rows: Vec<String> = skills.iter().take(MOST_PLOTTED).map(|(skill, _)| skill.clone()).collect();

    let cut = columns.len().saturating_sub(MOST_COLUMNS);
    let version_at_cut = columns.iter().take(cut + 1).rev().find_map(|column| column.version.clone());
    columns.drain(..cut);
    if let Some(first) = columns.first_mut() {
        first.version = version_at_cut;
    }
    let mut cells = Vec::new();
    for (column, period) in periods[cut..].iter().enumerate() {
        for skill in period.split(&["skill"])? {
            cells.extend(rows.iter().position(|row| *row == skill.label).map(|row| HeatCell {
                row,
                column,
                figure: rate(&skill),
            }));
        }
    }
    let rate_name = cells.first().map_or_else(String::new, |cell| cell.figure.display.label.clone());
    let note = format!(
        "Weakest skills first.{}{}{}",
        if systems.len() > 1 { " Every system under the filter is here, in columns of its own." } else { "" },
        cut_note("weakest", rows.len(), skills.len(), "skills"),
        cut_note("last", columns.len(), periods.len(), "columns"),
    );
    let title = format!("{rate_name} by skill and {along}");
    Ok((
        Plot { id: "heat_map", title, note, shape: Shape::HeatMap(HeatMap { rate_name, rows, columns, cells }) },
        along.to_owned(),
    ))
}

/// Time if the runs have it, else the first other order that they differ in.
fn default_dimension(systems: &[&Sample<RouteRow>]) -> Result<&'static str> {
    let Some(frame) = systems.first().map(|system| &system.table.frame) else { return Ok("system") };
    let ids: Vec<RowId> = systems.iter().flat_map(|system| system.ids.iter().copied()).collect();
    let period = frame.fitting_period(&ids, FITTING_PERIODS)?;
    for dimension in period.into_iter().chain(["version", "system", "trial"]) {
        if frame.distinct(&ids, dimension)? > 1 {
            return Ok(dimension);
        }
    }
    Ok("system")
}

/// What ran in a column: its system if there are several, and its values of a `version` column if there is one.
fn version_of(period: &Sample<RouteRow>, name_system: bool) -> Result<Option<String>> {
    let mut names = Vec::from_iter(name_system.then(|| period.id.system.clone()));
    if period.table.frame.has_dimension("version") {
        let versions: Vec<String> = period
            .split(&["version"])?
            .into_iter()
            .map(|version| version.label)
            .filter(|label| label != BLANK)
            .collect();
        names.extend((!versions.is_empty()).then(|| versions.join(" + ")));
    }
    names.dedup();
    Ok((!names.is_empty()).then(|| names.join(" ")))
}
