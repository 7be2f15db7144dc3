//! How an import's rows would count, worked out on a copy of the record with them added.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use backsight_analysis::{Extent, Query, Tables};
use backsight_record::{
    Audience, Batch, ErrorCode, Figure, Ledger, Name, Progress, Record, Result, Scope, Stamp, Stamped, View,
};

use crate::Backsight;
use crate::access::{IfAbsent, now};

/// Past this, a preview would not be quick enough to be one.
const MOST_RECORDS: usize = 400_000;
const MOST_FIGURES: usize = 12;

impl Backsight {
    pub(super) fn rehearse(&self, (records, note): (Vec<Record>, Batch), progress: &Progress) -> Result<Vec<Figure>> {
        let system = |record: &Record| match record {
            Record::Forecast(forecast) => {
                Some((false, forecast.key.question.dataset.clone(), forecast.key.system.clone()))
            }
            Record::Run(run) => Some((true, run.key.dataset.clone(), run.key.system.clone())),
            _ => None,
        };
        let systems: BTreeSet<(bool, Name, Name)> = records.iter().filter_map(system).collect();
        if systems.is_empty() || records.len() > MOST_RECORDS {
            return Ok(Vec::new());
        }
        let stored = self.with_store(IfAbsent::Fail, async |store| {
            let heads = store.heads(&self.confined(&Scope::Everything)).await?;
            store.read(&heads, progress).await
        });
        let mut segments =
            stored.or_else(|error| if error.code == ErrorCode::NoStore { Ok(Vec::new()) } else { Err(error) })?;
        let (stamp, mut added) = (
            Arc::new(Stamp { batch: "".into(), author: "".into(), time: now() }),
            BTreeMap::<(Audience, &str), Vec<Record>>::new(),
        );
        for record in records.into_iter().chain([note.into()]) {
            added.entry((record.audience().clone(), record.kind())).or_default().push(record);
        }
        segments.extend(added.into_values().map(|records| Stamped { stamp: stamp.clone(), records }));
        let (tables, mut figures) = (Tables::new(&Ledger::new(segments), now())?, Vec::<(bool, Figure)>::new());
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
