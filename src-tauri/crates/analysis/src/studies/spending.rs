//! What a study has cost so far.

use backsight_record::words::{counted, decimal, to_u32};
use backsight_record::{Finite, Instant, MetricSource, Result, RunStatus, Study};
use backsight_tables::{ForecastRow, RunRow};
use backsight_view::Filter;

use super::reading::starting;
use crate::Analysis;
use crate::figures::Sample;
use crate::metric_refs::{Measurable, system_in};

impl Analysis {
    fn since_start<R: Measurable>(&self, study: &Study, began: Instant) -> Result<Option<Sample<'_, R>>> {
        // A run costs the same whichever of its skills the study is about.
        let sample = system_in::<R>(self, &Filter::of_study(study).without("skill"), &study.dataset, &study.system)?;
        match (sample, starting(study, began)) {
            (Some(sample), Some(start)) => sample.with_rule(start).map(Some),
            (sample, _) => Ok(sample),
        }
    }

    /// Each row's cost. A forecast has one only in a column of its file named `cost`.
    fn costs(&self, study: &Study, began: Instant) -> Result<Vec<Option<f64>>> {
        let mut costs = Vec::new();
        if study.metric_ref().is_some_and(|metric_ref| metric_ref.info.source != MetricSource::Forecasts) {
            if let Some(sample) = self.since_start::<RunRow>(study, began)? {
                let made = sample
                    .rows()
                    .filter(|row| row.status != RunStatus::Missing && !sample.is_outside_study(&row.facts));
                costs.extend(made.map(|row| row.cost));
            }
        } else if let Some(sample) = self.since_start::<ForecastRow>(study, began)? {
            for part in sample.split(&["cost"])? {
                let cost = part.label.parse::<Finite>().ok().map(Finite::get);
                costs.extend(part.rows().filter(|row| !sample.is_outside_study(&row.facts)).map(|_| cost));
            }
        }
        Ok(costs)
    }

    /// The sum, and the same in words against the cap.
    pub(super) fn spending(&self, study: &Study, began: Instant) -> Result<(Option<Finite>, String)> {
        let costs = self.costs(study, began)?;
        let unknown = costs.iter().filter(|cost| cost.is_none()).count();
        // Rounded, so that ten dimes are not over a cap of one.
        let sum = (costs.iter().flatten().sum::<f64>() * 1e9).round() / 1e9;
        let spent = if unknown < costs.len() { Finite::new(sum) } else { None };
        let money =
            |amount: Finite| decimal(amount.get(), if amount.get().abs() < 0.1 && amount.get() != 0.0 { 4 } else { 2 });
        let cap =
            study.cost_cap.map_or_else(|| "with no cap".to_owned(), |cap| format!("against a cap of {}", money(cap)));
        let text = match spent {
            None if study.cost_cap.is_none() => "No cost is recorded".to_owned(),
            None => format!("No cost is recorded, {cap}"),
            Some(spent) if unknown == 0 => format!("{} spent, {cap}", money(spent)),
            Some(spent) => format!(
                "At least {} spent, {cap}. No cost is recorded for {}",
                money(spent),
                counted(to_u32(unknown), "row")
            ),
        };
        Ok((spent, text))
    }
}
