//! Is there an edge that survives being looked at every day, and where does it come from?

mod neutral_band;
mod rolling;

use backsight_record::{BLANK, Metric, Result};
use backsight_stats::{Estimate, MIN_UNITS, anytime_bounds, mean};
use backsight_tables::{ForecastRow, Graded};
use backsight_view::plot::{Lines, Plot, Shape, Units};
use backsight_view::{ChartId, Figure, Measure, Panel, RowRule, TableId};

use crate::dashboard::Dashboard;
use crate::direction::{Direction, baseline_phrase, intervals, point, test_calls};
use crate::figures::{GradedSample, Sample, allowing_for_drift, days_of, figure_table};
use crate::headlines::{slice_findings, verdict};
use crate::query::Query;
use crate::timeline::{spots, through};
use crate::watch::falls::fallen_since;

pub(crate) struct Edge;

/// The mean of the counted rows' values, with bounds that hold however often they are read. Units weigh alike.
pub(crate) fn anytime_mean<R: Graded>(graded_sample: &GradedSample<R>, metric: Metric, values: &[f64]) -> Figure {
    let units = &graded_sample.dependence.units;
    let means = units.means(values);
    let value = mean(&means);
    let estimate = match value {
        Some(value) if units.suffice() => {
            let (low, high) = anytime_bounds(&means);
            let wide = allowing_for_drift(Estimate { value, low, high, standard_error: f64::NAN }, &means, units);
            Some(Estimate { low: wide.low.max(0.0), high: wide.high.min(1.0), ..wide })
        }
        _ => None,
    };
    graded_sample.statistic(metric, Ok(value), estimate)
}

fn anytime_accuracy(graded_sample: &GradedSample<ForecastRow>) -> Figure {
    anytime_mean(graded_sample, Metric::AnytimeAccuracy, &graded_sample.hits)
}

impl Dashboard for Edge {
    type Row = ForecastRow;
    const NEEDS: &str = "Edge needs calls with dates, and what happened.";

    fn prepare<'a>(&self, system: Sample<'a, ForecastRow>) -> Result<Option<Sample<'a, ForecastRow>>> {
        let has_dated_calls = system.rows().any(|row| row.call.is_some() && row.facts.day.is_some());
        has_dated_calls.then(|| system.with_rule(RowRule::Sequential(Measure::Call))).transpose()
    }

    fn figures(&self, system: &Sample<ForecastRow>, parts: &[Sample<ForecastRow>]) -> Result<Vec<Vec<Figure>>> {
        let graded_samples: Vec<_> = parts.iter().map(|part| GradedSample::new(part, Measure::Call)).collect();
        let mut figures: Vec<Figure> = graded_samples.iter().map(anytime_accuracy).collect();
        test_calls(system, &graded_samples, &mut figures);
        let by_row =
            |part: &Sample<ForecastRow>| GradedSample::new(&part.without_rules(), Measure::Call).rate(Metric::HitRate);
        Ok(figures.into_iter().zip(parts).map(|(figure, part)| vec![figure, by_row(part)]).collect())
    }

    fn complete(&self, panel: &mut Panel, system: &Sample<ForecastRow>, _: &Query) -> Result<()> {
        let anytime = panel.lead();
        let by_row = panel.figures_of(Metric::HitRate).next().unwrap_or(anytime);
        let graded_sample = GradedSample::new(system, Measure::Call);
        let rival = anytime.claim.baseline.as_ref().map_or_else(String::new, |baseline| baseline.name.phrase());
        let headline = match anytime.n {
            0 => "No call has been graded yet.".to_owned(),
            _ => format!(
                "Day by day, {} of calls were right over {}. {}",
                anytime.display.value,
                graded_sample.dependence.counted(),
                verdict(anytime.claim.finding, &rival)
            ),
        };
        let by_call = if by_row.display.value == anytime.display.value {
            String::new()
        } else {
            format!(" Days weigh alike here; by call it is {}, or {}.", by_row.display.counts, by_row.display.value)
        };
        panel.headline = headline;
        let fall = fallen_since(&graded_sample.counted)
            .map(|day| format!(" But it has done worse since {day}."))
            .unwrap_or_default();
        panel.detail = format!(
            "That is of the whole period, and allows for looking every day.{fall}{by_call}{}",
            slice_findings(panel.slices.as_ref(), &baseline_phrase(system))
        );

        let so_far = spots(system, &days_of(&graded_sample.counted), MIN_UNITS, None, |stretch| {
            anytime_accuracy(&GradedSample::new(stretch, Measure::Call))
        });
        if !so_far.is_empty() {
            panel.plots.push(Plot {
                id: ChartId::Sequence,
                title: "Accuracy so far".to_owned(),
                note: "The bounds hold on every day at once, which makes them wider than an interval read only once."
                    .to_owned(),
                shape: Shape::Lines(Lines {
                    reference: Some(("coin", 0.5, 0.5)),
                    ..through(so_far, "accuracy", "95% confidence sequence", Units::Share)
                }),
            });
        }
        let system = &system.without_rules();
        panel.plots.extend(rolling::plot(system));
        neutral_band::add(panel, system);
        let mut leads = Direction.slices(system, &["lead"])?;
        leads.retain(|lead| lead.label != BLANK);
        if leads.len() > 1 {
            panel.plots.push(Plot {
                id: ChartId::Lead,
                title: "Accuracy by lead time".to_owned(),
                note: "Calendar days from the forecast to its due day.".to_owned(),
                shape: Shape::Intervals(intervals(leads.iter().map(point).collect())),
            });
            panel.tables.insert(0, figure_table(TableId::Leads, "By lead time".to_owned(), "lead", leads));
        }
        Ok(())
    }
}
