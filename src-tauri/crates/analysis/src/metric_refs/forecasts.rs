use backsight_record::{Metric, MetricRef, Result};
use backsight_tables::{ForecastRow, Grade, Graded, Table};
use backsight_view::{ComparedOn, Figure, Measure, RowRule, Scale};

use super::Measurable;
use crate::calibration::scores::{against_base_rate, errors};
use crate::calibration::{Calibration, scale_of};
use crate::compare::forecasts::Compare;
use crate::dashboard::Dashboard;
use crate::direction::{self, Direction};
use crate::estimates::{self, Estimates};
use crate::figures::{PairedScores, Sample};
use crate::ranges::{self, Ranges};
use crate::ranking::{self, Ranking};
use crate::reference::{paired_briers, paired_calls};
use crate::{Analysis, outcomes};

fn comparison(system: &Sample<ForecastRow>, baseline: &str, metric_ref: &MetricRef) -> Compare {
    let on = match metric_ref.info.metric {
        Metric::Accuracy => ComparedOn::Direction,
        Metric::Wis => ComparedOn::Ranges,
        Metric::Mae => ComparedOn::Estimates,
        Metric::MulticlassBrier => ComparedOn::Outcomes,
        _ => ComparedOn::Calibration,
    };
    Compare { baseline: baseline.to_owned(), candidate: system.id.system.clone(), on, datasets: Vec::new() }
}

/// Two systems are always paired on probabilities.
fn scale(system: &Sample<ForecastRow>, metric_ref: &MetricRef) -> Scale {
    let is_paired = system.excluded_rows.rules.iter().any(|row_rule| matches!(row_rule, RowRule::Paired { .. }));
    match scale_of(system) {
        _ if is_paired => Scale::Probability,
        Some(Scale::Score) if metric_ref.info.metric != Metric::Auc => Scale::Probability,
        scale => scale.unwrap_or(Scale::Probability),
    }
}

fn figures_of(dashboard: impl Dashboard<Row = ForecastRow>, system: &Sample<ForecastRow>) -> Result<Vec<Figure>> {
    Ok(dashboard.figures(system, std::slice::from_ref(system))?.concat())
}

impl Measurable for ForecastRow {
    const KEY: &str = "question";
    const LOCATOR: &str = "regime";

    fn table(tables: &Analysis) -> &Table<Self> {
        &tables.forecasts
    }

    fn measure(system: &Sample<Self>, metric_ref: &MetricRef) -> Measure {
        match metric_ref.info.metric {
            Metric::Accuracy => Measure::Call,
            Metric::Coverage => Measure::Coverage,
            Metric::Wis => Measure::Quantiles,
            Metric::RangeCoverage => Measure::Inside(None),
            Metric::Mae | Metric::Rmse | Metric::Bias | Metric::RelativeMae => Measure::Estimated,
            Metric::MulticlassBrier | Metric::Rps => Measure::Outcomes,
            Metric::LogLoss if scale_of(system).is_none() => Measure::Outcomes,
            Metric::RankIc | Metric::QuantileSpread => Measure::Ranked,
            _ => Measure::Event(scale(system, metric_ref)),
        }
    }

    fn own(system: &Sample<Self>, metric_ref: &MetricRef) -> Result<Option<Figure>> {
        let figures = match metric_ref.info.metric {
            Metric::Accuracy | Metric::Coverage => figures_of(Direction, system)?,
            Metric::Wis | Metric::RangeCoverage => figures_of(Ranges, system)?,
            Metric::Mae | Metric::Rmse | Metric::Bias | Metric::RelativeMae => figures_of(Estimates, system)?,
            Metric::MulticlassBrier | Metric::Rps => outcomes::figures(system, std::slice::from_ref(system)).concat(),
            Metric::RankIc | Metric::QuantileSpread => figures_of(Ranking, &system.with_rule(RowRule::CrossSections)?)?,
            _ => figures_of(Calibration, system)?,
        };
        Ok(figures.into_iter().find(|figure| figure.metric == metric_ref.info.metric))
    }

    fn pair<'a>(system: &Sample<'a, Self>, baseline: &str, metric_ref: &MetricRef) -> Result<Sample<'a, Self>> {
        system.with_rule(RowRule::Paired {
            other: baseline.to_owned(),
            measure: comparison(system, baseline, metric_ref).measure(),
        })
    }

    fn versus(paired: &Sample<Self>, baseline: &str, metric_ref: &MetricRef) -> Result<Option<Figure>> {
        Ok(figures_of(comparison(paired, baseline, metric_ref), paired)?.into_iter().next())
    }

    fn changes(paired: &Sample<Self>, baseline: &str, metric_ref: &MetricRef) -> Result<Option<Vec<f64>>> {
        if metric_ref.info.metric != Metric::Accuracy {
            return Ok(None);
        }
        let rows: Vec<&Self> = paired.arrived(&Measure::Call).collect();
        Ok(Some(comparison(paired, baseline, metric_ref).differences(paired, &rows)))
    }

    fn paired_scores(
        system: &Sample<Self>,
        rows: &[&Self],
        baseline: Option<&str>,
        metric_ref: &MetricRef,
    ) -> Option<PairedScores> {
        match (baseline, metric_ref.info.metric) {
            (Some(baseline), _) => Some(comparison(system, baseline, metric_ref).paired_scores(system, rows)),
            (None, Metric::Mae) => estimates::paired_scores(system, rows),
            (None, Metric::MulticlassBrier) => outcomes::paired_scores(system, rows),
            (None, Metric::RankIc) => Some(ranking::paired_scores(rows, system.reference(&Measure::Ranked).as_ref())),
            (None, Metric::Wis) => system.reference(&Measure::Quantiles).map(|name| ranges::paired_scores(rows, &name)),
            (None, Metric::Accuracy) => Some(match system.reference(&Measure::Call) {
                Some(name) => paired_calls(rows, &name),
                None => direction::paired_scores(rows, direction::sides(system)),
            }),
            (None, metric) => match system.reference(&Measure::Event(Scale::Probability)) {
                Some(name) if metric != Metric::Auc => Some(paired_briers(rows, &name)),
                _ => against_base_rate(rows, scale(system, metric_ref)),
            },
        }
    }

    fn values(system: &Sample<Self>, rows: &[&Self], metric_ref: &MetricRef) -> Vec<f64> {
        match metric_ref.info.metric {
            Metric::Accuracy => rows.iter().map(|row| f64::from(row.grade(&Measure::Call) == Grade::Hit)).collect(),
            _ => errors(rows, scale(system, metric_ref)),
        }
    }
}
