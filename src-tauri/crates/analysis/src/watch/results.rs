//! A system's results on its leading metric, row by row.

use backsight_record::{Metric, MetricRef, Result};
use backsight_tables::{ForecastRow, Grade, RouteRow, RunRow};
use backsight_view::{ComparedOn, Condition, Figure, Filter, RowRule, Scale, View};
use chrono::NaiveDate;

use crate::compare::scores;
use crate::figures::{GradedSample, Sample};
use crate::metric_refs::{Measurable, descriptive, measured_in};
use crate::{Analysis, ranking};

pub(super) trait Watched: Measurable {
    /// The rows that are scored, and each one's result. Higher is better.
    fn results<'a>(sample: &Sample<'a, Self>, metric_ref: &MetricRef) -> (Vec<&'a Self>, Vec<f64>) {
        hits(sample, metric_ref)
    }

    /// For a forecast of yes or no: what happened, less the chance that it gave.
    fn surprise(&self) -> Option<f64> {
        None
    }

    /// With no finding.
    fn figure(sample: &Sample<Self>, metric_ref: &MetricRef) -> Result<Option<Figure>> {
        Ok(Some(GradedSample::new(sample, Self::measure(sample, metric_ref)).rate(metric_ref.info.metric)))
    }
}

fn hits<'a, R: Measurable>(sample: &Sample<'a, R>, metric_ref: &MetricRef) -> (Vec<&'a R>, Vec<f64>) {
    let measure = R::measure(sample, metric_ref);
    let hit = |row: &'a R| match sample.grade(row, &measure) {
        Grade::Out(_) => None,
        grade => Some((row, f64::from(grade == Grade::Hit))),
    };
    sample.rows().filter_map(hit).unzip()
}

fn loss_of(metric_ref: &MetricRef) -> Option<ComparedOn> {
    match metric_ref.info.metric {
        Metric::Brier => Some(ComparedOn::Calibration),
        Metric::MulticlassBrier => Some(ComparedOn::Outcomes),
        Metric::Mae => Some(ComparedOn::Estimates),
        Metric::Wis => Some(ComparedOn::Ranges),
        _ => None,
    }
}

impl Watched for RunRow {}

impl Watched for RouteRow {}

impl Watched for ForecastRow {
    fn results<'a>(sample: &Sample<'a, Self>, metric_ref: &MetricRef) -> (Vec<&'a Self>, Vec<f64>) {
        match (loss_of(metric_ref), metric_ref.info.metric) {
            (Some(on), _) => sample.rows().filter_map(|row| Some((row, -scores::result(on, row, None)?))).unzip(),
            (None, Metric::RankIc) => {
                let (rows, _) = hits(sample, metric_ref);
                let parts = ranking::paired_scores(&rows, None).ours;
                (rows, parts)
            }
            // An area under a curve has no result for one row.
            (None, Metric::Auc) => Default::default(),
            (None, _) => hits(sample, metric_ref),
        }
    }

    fn surprise(&self) -> Option<f64> {
        Some(f64::from(self.happened()?) - self.stated(Scale::Probability).unwrap_or(0.5))
    }

    fn figure(sample: &Sample<Self>, metric_ref: &MetricRef) -> Result<Option<Figure>> {
        Ok(match (loss_of(metric_ref), metric_ref.info.metric) {
            (Some(on), _) => Some(scores::summary(on, &GradedSample::new(sample, scores::measure(on)))),
            (None, Metric::RankIc | Metric::Auc) => Self::own(&sample.described(), metric_ref)?.map(descriptive),
            (None, metric) => Some(GradedSample::new(sample, Self::measure(sample, metric_ref)).rate(metric)),
        })
    }
}

pub(super) fn view_of(metric_ref: &MetricRef) -> View {
    match metric_ref.info.metric {
        Metric::Accuracy => View::Direction,
        Metric::Mae => View::Estimates,
        Metric::Wis | Metric::RangeCoverage => View::Ranges,
        Metric::RankIc => View::Ranking,
        Metric::RunPassRate => View::Runs,
        Metric::PlanInclusion => View::Routing,
        _ => View::Calibration,
    }
}

pub(super) struct Results<'a, R> {
    tables: &'a Analysis,
    pub metric_ref: &'a MetricRef,
    pub sample: Sample<'a, R>,
    /// What picks that sample out.
    pub filter: Filter,
    pub rows: Vec<&'a R>,
    pub values: Vec<f64>,
}

impl<'a, R: Watched> Results<'a, R> {
    /// A run that is missing or unproven says nothing of the system, and the gate asks for it by itself.
    fn sample_under(
        tables: &'a Analysis,
        filter: &Filter,
        names: [&str; 2],
        metric_ref: &MetricRef,
    ) -> Result<(Option<Sample<'a, R>>, Filter)> {
        let (sample, filter) = measured_in::<R>(tables, filter, names, metric_ref)?;
        let with_rules = |sample: Sample<'a, R>| match metric_ref.info.metric {
            Metric::RankIc => sample.with_rule(RowRule::CrossSections),
            Metric::RunPassRate | Metric::PlanInclusion => {
                sample.with_rule(RowRule::Known(R::measure(&sample, metric_ref)))
            }
            _ => Ok(sample),
        };
        Ok((sample.map(with_rules).transpose()?, filter))
    }

    pub fn of(tables: &'a Analysis, dataset: &str, system: &str, metric_ref: &'a MetricRef) -> Result<Option<Self>> {
        let own = Filter::default().with("system", system);
        let (Some(sample), filter) = Self::sample_under(tables, &own, [dataset, system], metric_ref)? else {
            return Ok(None);
        };
        let (rows, values) = R::results(&sample, metric_ref);
        Ok(Some(Self { tables, metric_ref, sample, filter: filter.with("dataset", dataset), rows, values }))
    }

    pub fn last_day(&self) -> Option<NaiveDate> {
        self.rows.iter().filter_map(|row| row.facts().day).max()
    }

    /// `filter` is this one's, with more to it.
    pub fn figure_under(&self, filter: &Filter) -> Result<Option<Figure>> {
        let id = &self.sample.id;
        match Self::sample_under(self.tables, filter, [&id.dataset, &id.system], self.metric_ref)? {
            (Some(sample), _) => R::figure(&sample, self.metric_ref),
            (None, _) => Ok(None),
        }
    }

    /// Of the rows that its filter picks, whatever filter they are opened under.
    pub fn whole(&self) -> Result<Sample<'a, R>> {
        let is_of_kind = |condition: &&Condition| !["dataset", "system"].contains(&condition.dimension.as_str());
        let conditions = self.filter.conditions.iter().filter(is_of_kind);
        self.sample.within(&conditions.map(|one| (one.dimension.clone(), one.value.clone())).collect())
    }
}

/// "72 of 200 (36.0%)" for a rate, and "0.301 over 200 forecasts" for a mean.
pub(super) fn in_brief(figure: &Figure) -> String {
    match figure.k {
        Some(_) => format!("{} ({})", figure.display.counts, figure.display.value),
        None => format!("{} over {}", figure.display.value, figure.display.counts),
    }
}
