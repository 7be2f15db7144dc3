use backsight_record::{Gauge, Metric, Result};
use backsight_tables::{ForecastRow, Grade, Graded, Table};
use backsight_view::{ComparedOn, Figure, Measure, Scale, Sieve};

use super::Gauged;
use crate::calibration::scores::{against_base_rate, errors};
use crate::calibration::{Calibration, scale_of};
use crate::compare::forecasts::Compare;
use crate::dashboard::Dashboard;
use crate::direction::{self, Direction};
use crate::estimates::{self, Estimates};
use crate::figures::{Contest, Sample};
use crate::ranges::Ranges;
use crate::ranking::{self, Ranking};
use crate::reference::{brier_contest, call_contest};
use crate::{Analysis, outcomes};

fn comparison(system: &Sample<ForecastRow>, baseline: &str, gauge: &Gauge) -> Compare {
    let on = match gauge.info.metric {
        Metric::Accuracy => ComparedOn::Direction,
        Metric::Wis => ComparedOn::Ranges,
        Metric::Mae => ComparedOn::Estimates,
        Metric::MulticlassBrier => ComparedOn::Outcomes,
        _ => ComparedOn::Calibration,
    };
    Compare { baseline: baseline.to_owned(), candidate: system.id.system.clone(), on, datasets: Vec::new() }
}

/// Two systems are always paired on probabilities.
fn scale(system: &Sample<ForecastRow>, gauge: &Gauge) -> Scale {
    let is_paired = system.sifting.sieves.iter().any(|sieve| matches!(sieve, Sieve::Paired { .. }));
    scale_of(system)
        .filter(|&scale| !is_paired && (scale != Scale::Score || gauge.info.metric == Metric::Auc))
        .unwrap_or(Scale::Probability)
}

fn figures_of(dashboard: impl Dashboard<Row = ForecastRow>, system: &Sample<ForecastRow>) -> Result<Vec<Figure>> {
    Ok(dashboard.figures(system, std::slice::from_ref(system))?.concat())
}

impl Gauged for ForecastRow {
    const KEY: &str = "question";
    const LOCATOR: &str = "regime";

    fn table(tables: &Analysis) -> &Table<Self> {
        &tables.forecasts
    }

    fn measure(system: &Sample<Self>, gauge: &Gauge) -> Measure {
        match gauge.info.metric {
            Metric::Accuracy => Measure::Call,
            Metric::Coverage => Measure::Coverage,
            Metric::Wis => Measure::Quantiles,
            Metric::RangeCoverage => Measure::Inside(None),
            Metric::Mae | Metric::Rmse | Metric::Bias | Metric::RelativeMae => Measure::Estimated,
            Metric::MulticlassBrier | Metric::Rps => Measure::Outcomes,
            Metric::LogLoss if scale_of(system).is_none() => Measure::Outcomes,
            Metric::RankIc | Metric::QuantileSpread => Measure::Ranked,
            _ => Measure::Event(scale(system, gauge)),
        }
    }

    fn own(system: &Sample<Self>, gauge: &Gauge) -> Result<Option<Figure>> {
        let figures = match gauge.info.metric {
            Metric::Accuracy | Metric::Coverage => figures_of(Direction, system)?,
            Metric::Wis | Metric::RangeCoverage => figures_of(Ranges, system)?,
            Metric::Mae | Metric::Rmse | Metric::Bias | Metric::RelativeMae => figures_of(Estimates, system)?,
            Metric::MulticlassBrier | Metric::Rps => outcomes::figures(system, std::slice::from_ref(system)).concat(),
            Metric::RankIc | Metric::QuantileSpread => figures_of(Ranking, &system.sift(Sieve::CrossSections)?)?,
            _ => figures_of(Calibration, system)?,
        };
        Ok(figures.into_iter().find(|figure| figure.metric == gauge.info.metric))
    }

    fn pair<'a>(system: &Sample<'a, Self>, baseline: &str, gauge: &Gauge) -> Result<Sample<'a, Self>> {
        system
            .sift(Sieve::Paired { other: baseline.to_owned(), measure: comparison(system, baseline, gauge).measure() })
    }

    fn versus(paired: &Sample<Self>, baseline: &str, gauge: &Gauge) -> Result<Option<Figure>> {
        Ok(figures_of(comparison(paired, baseline, gauge), paired)?.into_iter().next())
    }

    fn changes(paired: &Sample<Self>, baseline: &str, gauge: &Gauge) -> Result<Option<Vec<f64>>> {
        if gauge.info.metric != Metric::Accuracy {
            return Ok(None);
        }
        let rows: Vec<&Self> = paired.arrived(&Measure::Call).collect();
        Ok(Some(comparison(paired, baseline, gauge).differences(paired, &rows)))
    }

    fn contest(system: &Sample<Self>, rows: &[&Self], baseline: Option<&str>, gauge: &Gauge) -> Option<Contest> {
        match (baseline, gauge.info.metric) {
            (Some(baseline), _) => Some(comparison(system, baseline, gauge).contest(system, rows)),
            (None, Metric::Mae) => estimates::contest(system, rows),
            (None, Metric::MulticlassBrier) => outcomes::contest(system, rows),
            (None, Metric::RankIc) => Some(ranking::contest(rows)),
            (None, Metric::Accuracy) => Some(match system.reference(&Measure::Call) {
                Some(name) => call_contest(rows, &name),
                None => direction::contest(rows, direction::sides(system)),
            }),
            (None, metric) => match system.reference(&Measure::Event(Scale::Probability)) {
                Some(name) if metric != Metric::Auc => Some(brier_contest(rows, &name)),
                _ => against_base_rate(rows, scale(system, gauge)),
            },
        }
    }

    fn values(system: &Sample<Self>, rows: &[&Self], gauge: &Gauge) -> Vec<f64> {
        match gauge.info.metric {
            Metric::Accuracy => rows.iter().map(|row| f64::from(row.grade(&Measure::Call) == Grade::Hit)).collect(),
            _ => errors(rows, scale(system, gauge)),
        }
    }
}
