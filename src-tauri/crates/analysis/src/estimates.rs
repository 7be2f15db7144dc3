//! Numbers: how far they were from what came, and whether that beats the reference or the last value.

use backsight_record::{BLANK, Metric, Result};
use backsight_stats::{Estimate, mean, mean_interval};
use backsight_tables::ForecastRow;
use backsight_view::plot::{Axes, Intervals, Plot, Scatter, Shape, Units};
use backsight_view::{BaselineName, ChartId, Claim, Figure, Measure, Panel, Slice, TableId};

use crate::dashboard::Dashboard;
use crate::figures::{Answers, GradedSample, PairedScores, Sample, figure_table};
use crate::headlines::{MOST_PLOTTED, cut_note, slice_findings, verdict};
use crate::query::Query;
use crate::reference::test_against;
use crate::timeline::{MOST_POINTS, spread};

pub(crate) struct Estimates;

/// The estimate less what came.
pub(crate) fn error_of(row: &ForecastRow) -> Option<f64> {
    row.estimate_and_target().ok().map(|(estimate, target)| estimate - target)
}

fn errors(graded_sample: &GradedSample<ForecastRow>) -> Vec<f64> {
    graded_sample.counted.iter().filter_map(|row| error_of(row)).collect()
}

pub(crate) fn mean_absolute_error(graded_sample: &GradedSample<ForecastRow>) -> Figure {
    graded_sample.mean_of_losses(Metric::Mae, &Vec::from_iter(errors(graded_sample).into_iter().map(f64::abs)))
}

fn baseline_of(system: &Sample<ForecastRow>) -> Option<BaselineName> {
    system.reference(&Measure::Estimated).or_else(|| {
        let own = system.rows().filter_map(|row| row.said.estimate.as_ref()).find(|own| own.naive.is_some())?;
        Some(if own.is_of_move { BaselineName::NoChange } else { BaselineName::LastValue })
    })
}

/// An error has no bound, so for an unanswered row the worst that either side had stands in for one.
fn against(rows: &[&ForecastRow], name: &BaselineName) -> PairedScores {
    // Each row's estimate and outcome, less what the baseline said. With no baseline, that is the estimate itself.
    let departures = |row: &&ForecastRow| {
        let (estimate, target) = row.estimate_and_target().ok()?;
        let own = row.said.estimate.as_ref()?;
        let theirs = if matches!(name, BaselineName::Reference(_)) { own.reference } else { own.naive };
        let theirs = theirs.map_or(estimate, |theirs| theirs.get());
        Some((estimate - theirs, target - theirs))
    };
    let known: Vec<Option<(f64, f64)>> = rows.iter().map(departures).collect();
    let worst = known.iter().flatten().map(|(said, came)| (said - came).abs().max(came.abs())).fold(0.0, f64::max);
    let (said, outcomes): (Vec<f64>, Vec<f64>) = known.into_iter().map(|pair| pair.unwrap_or((worst, 0.0))).unzip();
    let ours = said.iter().zip(&outcomes).map(|(said, came)| (said - came).abs()).collect();
    let theirs = outcomes.iter().map(|came| came.abs()).collect();
    PairedScores {
        answers: Some(Answers::new(rows, said, outcomes)),
        ..PairedScores::of_losses(ours, name.clone(), theirs)
    }
}

pub(crate) fn paired_scores(system: &Sample<ForecastRow>, rows: &[&ForecastRow]) -> Option<PairedScores> {
    Some(against(rows, &baseline_of(system)?))
}

fn root_mean_square(graded_sample: &GradedSample<ForecastRow>, errors: &[f64]) -> Figure {
    let squares: Vec<f64> = errors.iter().map(|error| error * error).collect();
    let estimate =
        mean_interval(&squares, &graded_sample.dependence.units).map(|Estimate { value, low, high, .. }| Estimate {
            value: value.sqrt(),
            low: low.max(0.0).sqrt(),
            high: high.sqrt(),
            standard_error: f64::NAN,
        });
    graded_sample.statistic(Metric::Rmse, Ok(mean(&squares).map(f64::sqrt)), estimate)
}

/// It is the paired difference on another scale, so it has the same finding.
fn relative_error(part: &Sample<ForecastRow>, name: &BaselineName, absolute: &Figure) -> Figure {
    let known = part.known_to(name, &Measure::Estimated);
    let graded_sample = GradedSample::new(&known, Measure::Estimated);
    let Some((theirs, difference)) = absolute.claim.baseline.as_ref().zip(absolute.claim.difference.as_ref()) else {
        return graded_sample.statistic(Metric::RelativeMae, Ok(None), None);
    };
    let relative = |difference: f64| (1.0 + difference / theirs.value.get()).max(0.0);
    let value = relative(difference.value.get());
    let estimate = difference.low.zip(difference.high).map(|(low, high)| Estimate {
        value,
        low: relative(low.get()),
        high: relative(high.get()),
        standard_error: f64::NAN,
    });
    let mut figure =
        graded_sample.statistic(Metric::RelativeMae, Ok((theirs.value.get() > 0.0).then_some(value)), estimate);
    let text = format!("{} Its error is {} times that.", absolute.claim.text, figure.display.value);
    figure.claim = Claim { text, ..absolute.claim.clone() };
    figure
}

fn scatter(system: &Sample<ForecastRow>, figure: &Figure) -> Option<Plot> {
    let pairs: Vec<(f64, f64)> = system.rows().filter_map(|row| row.estimate_and_target().ok()).collect();
    let shown = spread(0, pairs.len().checked_sub(1)?, MOST_POINTS);
    Some(Plot {
        id: ChartId::Scatter,
        title: "Estimate against outcome".to_owned(),
        note: format!(
            "Above the dashed line, the estimate was too low.{}",
            cut_note("evenly spaced", shown.len(), pairs.len(), "forecasts")
        ),
        shape: Shape::Scatter(Scatter {
            axes: Axes { x: "Estimate", y: "What came" },
            y_units: Units::Plain,
            diagonal: Some("exactly right"),
            cloud: shown.into_iter().map(|place| pairs[place]).collect(),
            of_cloud: Some(Box::new(figure.clone())),
            spots: Vec::new(),
        }),
    })
}

impl Dashboard for Estimates {
    type Row = ForecastRow;
    const NEEDS: &str = "Estimates needs forecasts that are numbers, and what was observed.";

    fn prepare<'a>(&self, system: Sample<'a, ForecastRow>) -> Result<Option<Sample<'a, ForecastRow>>> {
        let has_estimates = system.rows().any(|row| row.said.estimate.is_some());
        Ok(has_estimates.then_some(system))
    }

    fn figures(&self, system: &Sample<ForecastRow>, parts: &[Sample<ForecastRow>]) -> Result<Vec<Vec<Figure>>> {
        let graded_samples = GradedSample::of_each(parts, &Measure::Estimated);
        let mut absolute: Vec<Figure> = graded_samples.iter().map(mean_absolute_error).collect();
        let baseline = baseline_of(system);
        if let Some(name) = &baseline {
            test_against(name, &graded_samples, &mut absolute, |rows| Some(against(rows, name)));
        }
        let with_others = |(mut absolute, graded_sample): (Figure, &GradedSample<ForecastRow>)| {
            let errors = errors(graded_sample);
            let bias = graded_sample.mean_of(Metric::Bias, &errors);
            let relative = baseline.as_ref().map(|name| relative_error(graded_sample.sample, name, &absolute));
            if baseline.is_none() {
                absolute.claim.next = Some(
                    "Give it a baseline: a column with the role reference, or another system named as the reference."
                        .to_owned(),
                );
            }
            [absolute, root_mean_square(graded_sample, &errors), bias].into_iter().chain(relative).collect()
        };
        Ok(absolute.into_iter().zip(&graded_samples).map(with_others).collect())
    }

    fn complete(&self, panel: &mut Panel, system: &Sample<ForecastRow>, _: &Query) -> Result<()> {
        let absolute = panel.lead().clone();
        if absolute.n == 0 {
            panel.headline = "No estimate has been scored yet.".to_owned();
            panel.detail = "An estimate is scored once its amount has been observed.".to_owned();
            return Ok(());
        }
        let off = format!("It is off by {} on average, over {}.", absolute.display.value, absolute.display.counts);
        let lean = match panel.figures_of(Metric::Bias).next().and_then(|bias| bias.interval.as_ref()) {
            Some(bias) if bias.low.get() > 0.0 => " Its estimates run high.",
            Some(bias) if bias.high.get() < 0.0 => " Its estimates run low.",
            _ => "",
        };
        (panel.headline, panel.detail) = match &absolute.claim.baseline {
            Some(theirs) => {
                let rival = theirs.name.phrase();
                let slices = slice_findings(panel.slices.as_ref(), &rival);
                (
                    format!("{off} {}", verdict(absolute.claim.finding, &rival)),
                    format!("On the same questions, {rival} is off by {}.{lean}{slices}", theirs.text),
                )
            }
            None => (off, format!("There is no reference or earlier value to hold it against.{lean}")),
        };
        panel.plots.extend(scatter(system, &absolute));

        for dimension in ["horizon", "lead"] {
            let mut parts = system.split(&[dimension])?;
            parts.retain(|part| part.label != BLANK);
            if (2..=MOST_PLOTTED).contains(&parts.len()) {
                let rows: Vec<Slice> = parts
                    .iter()
                    .zip(self.figures(system, &parts)?)
                    .map(|(part, figures)| part.slice(figures))
                    .collect();
                let points = rows.iter().map(Slice::point).collect();
                panel.plots.push(Plot {
                    id: ChartId::Lead,
                    title: "Error by horizon".to_owned(),
                    note: "How far off it is, by how far ahead it was looking.".to_owned(),
                    shape: Shape::Intervals(Intervals {
                        rate_name: "mean absolute error",
                        baseline_name: None,
                        coin: false,
                        points,
                    }),
                });
                panel.tables.push(figure_table(TableId::Leads, "By horizon".to_owned(), dimension, rows));
                break;
            }
        }
        Ok(())
    }
}
