//! What to read each whole percent as, for every system whose chances have a fault.

use backsight_analysis::{Extent, Query};
use backsight_record::{Error, Metric, Progress, Result, Typed};
use backsight_view::{Filter, Panel, View};

use super::whole::ExportTable;
use crate::store::snapshot::Snapshot;

const HEADER: [&str; 9] =
    ["dataset", "system", "said", "read_as", "intercept", "slope", "n", "evidence", "on_later_forecasts"];

pub(super) fn panels(snapshot: &Snapshot, filter: &Filter, progress: &Progress) -> Result<Vec<Panel>> {
    let query = Query { filter: filter.clone(), ..Query::of(View::Calibration) };
    let mut panels = snapshot.tables.report(&query, Extent::All, progress)?.panels;
    panels.retain(|panel| panel.recalibration.is_some());
    if panels.is_empty() {
        return Err(Error::usage("No system under this filter is shown to need recalibrating."));
    }
    Ok(panels)
}

pub(super) fn table(panels: &[Panel]) -> ExportTable<'_> {
    let mut rows = Vec::new();
    for panel in panels {
        let Some(fit) = &panel.recalibration else { continue };
        let tested =
            panel.figures_of(Metric::RecalibratedBrier).next().map_or("untested", |figure| figure.claim.finding.name());
        for &(said, read_as) in &fit.table {
            let names = [&panel.id.dataset, &panel.id.system].map(|name| Typed::Text(name));
            let numbers = [said, read_as, fit.intercept, fit.slope, f64::from(panel.lead().n)].map(Typed::Number);
            rows.push([&names[..], &numbers, &[panel.lead().evidence_class.name(), tested].map(Typed::Text)].concat());
        }
    }
    ExportTable::of_rows("chance", &HEADER, &rows)
}
