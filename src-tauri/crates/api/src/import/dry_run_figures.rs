//! How an import's rows would count, worked out on a copy of the record with them added.

use std::collections::BTreeSet;
use std::sync::Arc;

use backsight_analysis::{Analysis, Extent, Query};
use backsight_record::{Batch, Name, Progress, Record, Result, Scope, Stamp};
use backsight_store::VerifiedSegments;
use backsight_tables::{Cache, Records, Tables};
use backsight_view::{Figure, View};

use super::ImportReport;
use super::plan::{Given, Plan};
use crate::Backsight;
use crate::environment::now;

const MOST_FIGURES: usize = 12;
/// A system's figure comes from the first of these that has one.
const VIEWS: [View; 5] = [View::Calibration, View::Direction, View::Estimates, View::Ranges, View::Runs];

impl Backsight {
    pub(super) fn dry_run(&self, given: &Given, progress: &Progress) -> Result<ImportReport> {
        let stored = self.records_or_empty(progress)?;
        stored.check_bodies(progress)?;
        let Plan { report, note, records, .. } = given.plan(&stored, progress)?;
        let Some(note) = note else { return Ok(report) };
        let segments = Arc::try_unwrap(stored).unwrap_or_default().take_segments();
        Ok(ImportReport { figures: self.figures_with(segments, records, note, progress)?, ..report })
    }

    fn figures_with(
        &self,
        mut segments: VerifiedSegments,
        mut records: Vec<Record>,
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
        // Those that have no figure yet, each as whether it is of runs, its dataset and its name.
        let mut systems: BTreeSet<(bool, Name, Name)> = records.iter().filter_map(system).collect();
        if systems.is_empty() {
            return Ok(Vec::new());
        }
        records.push(note.into());
        segments
            .suppose(&Arc::new(Stamp { batch: "".into(), author: "".into(), time: now(), backdated: false }), records);
        let cache = self.cache(&self.confined(&Scope::Everything)).map(Cache::read_only);
        let tables = Analysis::from(Tables::new(Arc::new(Records::new(segments, cache)?), now(), progress)?);
        let mut figures: Vec<Figure> = Vec::new();
        for view in VIEWS {
            if systems.is_empty() {
                break;
            }
            for panel in tables.report(&Query::of(view), Extent::Figures, progress)?.panels {
                let key: (bool, Name, Name) =
                    (view == View::Runs, panel.id.dataset.as_str().into(), panel.id.system.as_str().into());
                if !panel.id.reported
                    && let Some(figure) = panel.figures.into_iter().next()
                    && systems.remove(&key)
                {
                    figures.push(figure);
                }
            }
        }
        figures.truncate(MOST_FIGURES);
        Ok(figures)
    }
}
