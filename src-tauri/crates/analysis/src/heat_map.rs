//! The columns of a heat map. Each system has columns of its own, so that no cell pools two.

use backsight_record::{BLANK, Result};
use backsight_tables::{Graded, RowId};
use backsight_view::plot::HeatColumn;

use crate::figures::Sample;
use crate::headlines::cut_note;

const FITTING_PERIODS: usize = 16;
pub(crate) const MOST_COLUMNS: usize = 60;

pub(crate) struct Columns<'a, R> {
    /// The dimension that they run along.
    pub along: String,
    pub headings: Vec<HeatColumn>,
    pub samples: Vec<Sample<'a, R>>,
    /// Empty, or sentences that start with a space.
    pub note: String,
}

pub(crate) fn columns<'a, R: Graded>(systems: &[&Sample<'a, R>], along: Option<&str>) -> Result<Columns<'a, R>> {
    let along = along.map_or_else(|| default_dimension(systems), Ok)?;
    let mut samples = Vec::new();
    let mut headings = Vec::new();
    let mut last_version = None;
    for system in systems {
        for period in system.split(&[along])? {
            let version = version_of(&period, systems.len() > 1)?.filter(|version| *version != period.label);
            headings.push(HeatColumn {
                label: period.label.clone(),
                version: if version == last_version { None } else { version.clone() },
            });
            samples.push(period);
            last_version = version;
        }
    }
    let total = headings.len();
    let cut = total.saturating_sub(MOST_COLUMNS);
    let version_at_cut = headings.iter().take(cut + 1).rev().find_map(|column| column.version.clone());
    headings.drain(..cut);
    samples.drain(..cut);
    if let Some(first) = headings.first_mut() {
        first.version = version_at_cut;
    }
    let several = if systems.len() > 1 { " Every system under the filter is here, in columns of its own." } else { "" };
    let note = format!("{several}{}", cut_note("last", headings.len(), total, "columns"));
    Ok(Columns { along: along.to_owned(), headings, samples, note })
}

/// A `version` column if the runs differ in one, else the system.
pub(crate) fn version_dimension<R: Graded>(systems: &[&Sample<R>]) -> Result<&'static str> {
    for system in systems {
        if system.table.frame.distinct(&system.ids, "version")? > 1 {
            return Ok("version");
        }
    }
    Ok("system")
}

/// Time if the runs have it, else the first other order that they differ in.
fn default_dimension<R: Graded>(systems: &[&Sample<R>]) -> Result<&'static str> {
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
fn version_of<R: Graded>(period: &Sample<R>, name_system: bool) -> Result<Option<String>> {
    let mut names = Vec::new();
    if name_system {
        names.push(period.id.system.clone());
    }
    if period.table.frame.has_dimension("version") {
        let versions: Vec<String> = period
            .split(&["version"])?
            .into_iter()
            .map(|version| version.label)
            .filter(|label| label != BLANK)
            .collect();
        if !versions.is_empty() {
            names.push(versions.join(" + "));
        }
    }
    names.dedup();
    Ok((!names.is_empty()).then(|| names.join(" ")))
}
