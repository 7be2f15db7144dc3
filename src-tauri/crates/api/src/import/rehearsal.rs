//! How an import's rows would count, worked out on a copy of the record with them added.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use backsight_analysis::{Extent, Query};
use backsight_record::{Audience, Batch, Figure, Name, Progress, Record, Result, Scope, Stamp, Stamped, View};
use backsight_store::Holding;

use super::ImportReport;
use super::plan::{Given, Plan};
use crate::Backsight;
use crate::access::now;

const MOST_FIGURES: usize = 12;

impl Backsight {
    pub(super) fn rehearse(&self, given: &Given, progress: &Progress) -> Result<ImportReport> {
        let holding = self.hold_if_there(progress)?;
        let Plan { report, note, records, .. } = given.plan(&holding, &self.index(&holding, progress)?, progress)?;
        let figures = note.map(|note| self.figures_with(holding, records, note, progress)).transpose()?;
        Ok(ImportReport { figures: figures.unwrap_or_default(), ..report })
    }

    fn figures_with(
        &self,
        mut holding: Holding,
        records: Vec<Record>,
        note: Batch,
        progress: &Progress,
    ) -> Result<Vec<Figure>> {
        let system = |record: &Record| match record {
            Record::Forecast(forecast) => {
                Some((false, forecast.key.question.dataset.clone(), forecast.key.system.clone()))
            }
            Record::Run(run) => Some((true, run.key.dataset.clone(), run.key.system.clone())),
            _ => None,
        };
        let systems: BTreeSet<(bool, Name, Name)> = records.iter().filter_map(system).collect();
        if systems.is_empty() {
            return Ok(Vec::new());
        }
        let (stamp, mut added) = (
            Arc::new(Stamp { batch: "".into(), author: "".into(), time: now(), backdated: false }),
            BTreeMap::<(Audience, &str), Vec<Record>>::new(),
        );
        for record in records.into_iter().chain([note.into()]) {
            added.entry((record.audience().clone(), record.kind())).or_default().push(record);
        }
        holding.suppose(added.into_values().map(|records| Stamped { stamp: stamp.clone(), records }));
        let cached = self.cached_forecasts(&self.confined(&Scope::Everything));
        let ((_, tables), mut figures) =
            (self.tables_of(&holding, cached, None, now(), progress)?, Vec::<(bool, Figure)>::new());
        for (view, is_of_runs) in
            [(View::Calibration, false), (View::Direction, false), (View::Ranges, false), (View::Runs, true)]
        {
            for panel in
                tables.report(&Query::of(view), Extent::Figures)?.panels.into_iter().filter(|panel| !panel.id.reported)
            {
                let is_new = figures.iter().all(|(of_runs, figure)| {
                    (*of_runs, &figure.dataset, &figure.system) != (is_of_runs, &panel.id.dataset, &panel.id.system)
                });
                if is_new
                    && systems.contains(&(
                        is_of_runs,
                        panel.id.dataset.as_str().into(),
                        panel.id.system.as_str().into(),
                    ))
                {
                    figures.extend(panel.figures.into_iter().next().map(|figure| (is_of_runs, figure)));
                }
            }
        }
        Ok(figures.into_iter().take(MOST_FIGURES).map(|(_, figure)| figure).collect())
    }
}
