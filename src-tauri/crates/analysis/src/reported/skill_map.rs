//! Skill × run, from reported figures.

use std::collections::BTreeMap;

use backsight_record::words::{counted, to_u32};
use backsight_record::{Finite, Name};
use backsight_tables::ReportedRow;
use backsight_view::plot::{HeatCell, HeatColumn, HeatMap, Plot, Shape};
use backsight_view::{ChartId, Depth};

use super::{figure, runs_of};
use crate::headlines::{MOST_PLOTTED, cut_note};
use crate::heat_map::MOST_COLUMNS;
use crate::routing::metric_of;

fn skill(row: &ReportedRow) -> Option<&Name> {
    let group = &row.record.key.group;
    if group.len() == 1 { group.get("skill") } else { None }
}

/// `dataset` is the rows of every system in one dataset, oldest first.
pub(super) fn plot(dataset: &[&ReportedRow], depth: Option<Depth>) -> Option<Plot> {
    let by_skill: Vec<&ReportedRow> =
        dataset.iter().copied().filter(|row| skill(row).is_some() && row.invalid.is_none()).collect();
    let has = |depth: &Depth| by_skill.iter().any(|row| row.metric == metric_of(*depth));
    let metric = metric_of(depth.into_iter().chain(Depth::ALL.iter().copied()).find(has)?);
    let mut runs = runs_of(&by_skill);
    let total = runs.len();
    runs.drain(..total.saturating_sub(MOST_COLUMNS));

    let mut worst: BTreeMap<&Name, f64> = BTreeMap::new();
    for row in by_skill.iter().filter(|row| row.metric == metric) {
        let known = worst.entry(skill(row)?).or_insert(f64::INFINITY);
        *known = known.min(row.record.value.map_or(f64::INFINITY, Finite::get));
    }
    let mut skills: Vec<(&Name, f64)> = worst.into_iter().collect();
    skills.sort_by(|a, b| a.1.total_cmp(&b.1));
    let rows: Vec<String> = skills.iter().take(MOST_PLOTTED).map(|(skill, _)| skill.to_string()).collect();

    let mut columns = Vec::new();
    let mut cells = Vec::new();
    let mut silent = 0;
    for (column, run) in runs.iter().enumerate() {
        let key = &run[0].record.key;
        let before = cells.len();
        let is_new = column == 0 || runs[column - 1][0].record.key.system != key.system;
        let label = run[0].name.clone();
        columns.push(HeatColumn { label, version: is_new.then(|| key.system.to_string()) });
        for reported in run.iter().filter(|row| row.metric == metric) {
            let place = rows.iter().position(|name| skill(reported).is_some_and(|skill| **skill == **name));
            cells.extend(place.map(|row| HeatCell { row, column, figure: figure::of(reported, true) }));
        }
        silent += u32::from(cells.len() == before);
    }
    let rate_name = cells.first()?.figure.display.label.clone();
    let gaps =
        if silent > 0 { format!(" {} did not report this by skill.", counted(silent, "run")) } else { String::new() };
    let note = format!(
        "Reported, not recomputed. A column for each of {}, weakest skills first.{gaps}{}{}",
        counted(to_u32(runs.len()), "run"),
        cut_note("weakest", rows.len(), skills.len(), "skills"),
        cut_note("last", runs.len(), total, "runs"),
    );
    Some(Plot {
        id: ChartId::HeatMap,
        title: format!("{rate_name} by skill and run"),
        note,
        shape: Shape::HeatMap(HeatMap { rate_name, rows, columns, cells }),
    })
}
