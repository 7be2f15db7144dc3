//! A system's results on its leading metric, row by row.

use backsight_record::{Gauge, Metric, Result};
use backsight_tables::{ForecastRow, Grade, RouteRow, RunRow};
use backsight_view::{ComparedOn, Condition, Figure, Filter, Scale, Sieve, View};
use chrono::NaiveDate;

use crate::compare::scores;
use crate::figures::{Draft, Sample};
use crate::gauges::{Gauged, descriptive, gauged_in};
use crate::{Analysis, ranking};

pub(crate) trait Watched: Gauged {
    /// The rows that are scored, and each one's result. Higher is better.
    fn results<'a>(sample: &Sample<'a, Self>, gauge: &Gauge) -> (Vec<&'a Self>, Vec<f64>) {
        hits(sample, gauge)
    }

    /// For a forecast of yes or no: what happened, less the chance that it gave.
    fn surprise(&self) -> Option<f64> {
        None
    }

    /// With no finding.
    fn figure(sample: &Sample<Self>, gauge: &Gauge) -> Result<Option<Figure>> {
        Ok(Some(Draft::new(sample, Self::measure(sample, gauge)).rate(gauge.info.metric)))
    }
}

fn hits<'a, R: Gauged>(sample: &Sample<'a, R>, gauge: &Gauge) -> (Vec<&'a R>, Vec<f64>) {
    let measure = R::measure(sample, gauge);
    let hit = |row: &'a R| match sample.grade(row, &measure) {
        Grade::Out(_) => None,
        grade => Some((row, f64::from(grade == Grade::Hit))),
    };
    sample.rows().filter_map(hit).unzip()
}

fn loss_of(gauge: &Gauge) -> Option<ComparedOn> {
    match gauge.info.metric {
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
    fn results<'a>(sample: &Sample<'a, Self>, gauge: &Gauge) -> (Vec<&'a Self>, Vec<f64>) {
        match (loss_of(gauge), gauge.info.metric) {
            (Some(on), _) => sample.rows().filter_map(|row| Some((row, -scores::result(on, row, None)?))).unzip(),
            (None, Metric::RankIc) => {
                let (rows, _) = hits(sample, gauge);
                let parts = ranking::contest(&rows).ours;
                (rows, parts)
            }
            // An area under a curve has no result for one row.
            (None, Metric::Auc) => Default::default(),
            (None, _) => hits(sample, gauge),
        }
    }

    fn surprise(&self) -> Option<f64> {
        Some(f64::from(self.happened()?) - self.stated(Scale::Probability).unwrap_or(0.5))
    }

    fn figure(sample: &Sample<Self>, gauge: &Gauge) -> Result<Option<Figure>> {
        Ok(match (loss_of(gauge), gauge.info.metric) {
            (Some(on), _) => Some(scores::summary(on, &Draft::new(sample, scores::measure(on)))),
            (None, Metric::RankIc | Metric::Auc) => Self::own(&sample.described(), gauge)?.map(descriptive),
            (None, metric) => Some(Draft::new(sample, Self::measure(sample, gauge)).rate(metric)),
        })
    }
}

pub(super) fn view_of(gauge: &Gauge) -> View {
    match gauge.info.metric {
        Metric::Accuracy => View::Direction,
        Metric::Mae => View::Estimates,
        Metric::Wis | Metric::RangeCoverage => View::Ranges,
        Metric::RankIc => View::Ranking,
        Metric::RunPassRate => View::Runs,
        Metric::PlanInclusion => View::Routing,
        _ => View::Calibration,
    }
}

pub(crate) struct Results<'a, R> {
    tables: &'a Analysis,
    pub gauge: &'a Gauge,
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
        gauge: &Gauge,
    ) -> Result<(Option<Sample<'a, R>>, Filter)> {
        let (sample, filter) = gauged_in::<R>(tables, filter, names, gauge)?;
        let sifted = |sample: Sample<'a, R>| match gauge.info.metric {
            Metric::RankIc => sample.sift(Sieve::CrossSections),
            Metric::RunPassRate | Metric::PlanInclusion => sample.sift(Sieve::Known(R::measure(&sample, gauge))),
            _ => Ok(sample),
        };
        Ok((sample.map(sifted).transpose()?, filter))
    }

    pub fn of(tables: &'a Analysis, dataset: &str, system: &str, gauge: &'a Gauge) -> Result<Option<Self>> {
        let own = Filter::default().with("system", system);
        let (Some(sample), filter) = Self::sample_under(tables, &own, [dataset, system], gauge)? else {
            return Ok(None);
        };
        let (rows, values) = R::results(&sample, gauge);
        Ok(Some(Self { tables, gauge, sample, filter: filter.with("dataset", dataset), rows, values }))
    }

    pub fn last_day(&self) -> Option<NaiveDate> {
        self.rows.iter().filter_map(|row| row.facts().day).max()
    }

    /// `filter` is this one's, with more to it.
    pub fn figure_under(&self, filter: &Filter) -> Result<Option<Figure>> {
        let (sample, _) =
            Self::sample_under(self.tables, filter, [&self.sample.id.dataset, &self.sample.id.system], self.gauge)?;
        Ok(sample.map(|sample| R::figure(&sample, self.gauge)).transpose()?.flatten())
    }

    /// Of the rows that its filter picks, whatever filter they are opened under.
    pub fn whole(&self) -> Result<Sample<'a, R>> {
        let is_of_kind = |condition: &&Condition| !["dataset", "system"].contains(&condition.dimension.as_str());
        self.sample.within(
            &self
                .filter
                .conditions
                .iter()
                .filter(is_of_kind)
                .map(|one| (one.dimension.clone(), one.value.clone()))
                .collect(),
        )
    }
}

/// "72 of 200 (36.0%)" for a rate, and "0.301 over 200 forecasts" for a mean.
pub(super) fn in_brief(figure: &Figure) -> String {
    match figure.k {
        Some(_) => format!("{} ({})", figure.display.counts, figure.display.value),
        None => format!("{} over {}", figure.display.value, figure.display.counts),
    }
}
