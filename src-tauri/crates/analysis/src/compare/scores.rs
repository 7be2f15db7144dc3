//! The score that two or more forecasters are compared on.

use backsight_record::Metric;
use backsight_tables::{ForecastRow, Grade, Graded};
use backsight_view::{ComparedOn, Figure, Measure, Scale};

use crate::figures::GradedSample;
use crate::{estimates, outcomes, ranges};

pub(crate) fn measure(on: ComparedOn) -> Measure {
    match on {
        ComparedOn::Direction => Measure::Call,
        ComparedOn::Calibration => Measure::Event(Scale::Probability),
        ComparedOn::Outcomes => Measure::Outcomes,
        ComparedOn::Estimates => Measure::Estimated,
        ComparedOn::Ranges => Measure::Quantiles,
        ComparedOn::Runs | ComparedOn::Routing => Measure::Passed,
    }
}

/// A hit for a call, and otherwise a loss. Nothing for a row that is not scored.
pub(crate) fn result(on: ComparedOn, row: &ForecastRow, partner: Option<&ForecastRow>) -> Option<f64> {
    match on {
        ComparedOn::Direction => match row.grade(&Measure::Call) {
            Grade::Out(_) => None,
            grade => Some(f64::from(grade == Grade::Hit)),
        },
        ComparedOn::Calibration => {
            row.scored_on(Scale::Probability).ok().map(|(p, happened)| (p - f64::from(happened)).powi(2))
        }
        ComparedOn::Outcomes => outcomes::brier_of(row),
        ComparedOn::Estimates => estimates::error_of(row).map(f64::abs),
        ComparedOn::Ranges => row.interval_score(partner),
        ComparedOn::Runs | ComparedOn::Routing => None,
    }
}

pub(crate) fn summary(on: ComparedOn, graded_sample: &GradedSample<ForecastRow>) -> Figure {
    match on {
        ComparedOn::Direction => graded_sample.rate(Metric::Accuracy),
        ComparedOn::Calibration => {
            let errors: Vec<f64> = graded_sample.counted.iter().filter_map(|row| result(on, row, None)).collect();
            graded_sample.bounded_mean_of(Metric::Brier, &errors)
        }
        ComparedOn::Outcomes => outcomes::mean_brier(graded_sample),
        ComparedOn::Estimates => estimates::mean_absolute_error(graded_sample),
        _ => ranges::wis(graded_sample),
    }
}
