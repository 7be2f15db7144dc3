//! Chances of several outcomes, of which one happens.

use backsight_record::words::{clipped, to_u32};
use backsight_record::{Chances, Metric, Name};
use backsight_stats::{BINS, bin_of, mean};
use backsight_tables::{ForecastRow, SeveralOutcomes};
use backsight_view::plot::{Curve, Overlay, Plot, Shape};
use backsight_view::{BaselineName, ChartId, Figure, FigureTable, Measure, Narrowing, Panel, Slice, TableId};

use crate::calibration::scores::log_loss;
use crate::calibration::{PROBABILITY_AXES, bin_stretch};
use crate::figures::{GradedSample, PairedScores, Sample, figure_table, test_family};
use crate::headlines::{MOST_CURVES, cut_note};
use crate::reference::test_against;

/// Of a forecast that was certain and wrong.
pub(crate) const WORST_BRIER: f64 = 2.0;

pub(crate) fn are_given(system: &Sample<ForecastRow>) -> bool {
    system.rows().any(|row| row.said.outcomes.is_some())
}

fn numbers(chances: &Chances) -> impl Iterator<Item = f64> {
    chances.iter().map(|(_, chance)| chance.get())
}

fn brier(chances: impl Iterator<Item = f64>, happened: usize) -> f64 {
    chances.enumerate().map(|(place, chance)| (chance - f64::from(place == happened)).powi(2)).sum()
}

pub(crate) fn brier_of(row: &ForecastRow) -> Option<f64> {
    row.outcomes_and_place().ok().map(|(own, happened)| brier(numbers(&own.chances), happened))
}

/// The squared errors of the running sums, summed (Epstein, 1969).
fn ranked_probability_score((own, happened): (&SeveralOutcomes, usize)) -> f64 {
    let mut so_far = 0.0;
    let error = |(place, chance): (usize, f64)| {
        so_far += chance;
        (so_far - f64::from(place >= happened)).powi(2)
    };
    numbers(&own.chances).enumerate().map(error).sum()
}

fn scored<'a>(rows: &[&'a ForecastRow]) -> impl Iterator<Item = (&'a SeveralOutcomes, usize)> {
    rows.iter().filter_map(|row| row.outcomes_and_place().ok())
}

/// An unanswered row gets the worst score, and the baseline the best.
fn against(rows: &[&ForecastRow], name: BaselineName, theirs: impl Fn(&SeveralOutcomes, usize) -> f64) -> PairedScores {
    let pair = |row: &&ForecastRow| match row.outcomes_and_place() {
        Ok((own, happened)) => (brier(numbers(&own.chances), happened), theirs(own, happened)),
        Err(_) => (WORST_BRIER, 0.0),
    };
    let (ours, values) = rows.iter().map(pair).unzip();
    PairedScores::of_losses(ours, name, values)
}

fn against_reference(rows: &[&ForecastRow], name: &BaselineName) -> PairedScores {
    against(rows, name.clone(), |own, happened| {
        brier(numbers(if own.reference.is_empty() { &own.chances } else { &own.reference }), happened)
    })
}

/// Where questions have outcomes of their own, there are no base rates, and each outcome gets an even chance.
fn against_base_rates(rows: &[&ForecastRow]) -> Option<PairedScores> {
    let (first, _) = scored(rows).next()?;
    if !scored(rows).all(|(own, _)| own.labels().eq(first.labels())) {
        let even = |own: &SeveralOutcomes, _| 1.0 - 1.0 / own.chances.len() as f64;
        return Some(against(rows, BaselineName::Chance, even));
    }
    let mut counts = vec![0.0; first.chances.len()];
    for (_, happened) in scored(rows) {
        counts[happened] += 1.0;
    }
    let all: f64 = counts.iter().sum();
    let theirs = |_: &SeveralOutcomes, happened| brier(counts.iter().map(|count| count / all), happened);
    (!counts.contains(&all)).then(|| against(rows, BaselineName::OutcomeShares, theirs))
}

pub(crate) fn paired_scores(system: &Sample<ForecastRow>, rows: &[&ForecastRow]) -> Option<PairedScores> {
    match system.reference(&Measure::Outcomes) {
        Some(name) => Some(against_reference(rows, &name)),
        None => against_base_rates(rows),
    }
}

pub(crate) fn mean_brier(graded_sample: &GradedSample<ForecastRow>) -> Figure {
    graded_sample.mean_of_losses(
        Metric::MulticlassBrier,
        &Vec::from_iter(graded_sample.counted.iter().filter_map(|row| brier_of(row))),
    )
}

pub(crate) fn figures(system: &Sample<ForecastRow>, parts: &[Sample<ForecastRow>]) -> Vec<Vec<Figure>> {
    let graded_samples = GradedSample::of_each(parts, &Measure::Outcomes);
    let mut briers: Vec<Figure> = graded_samples.iter().map(mean_brier).collect();
    match system.reference(&Measure::Outcomes) {
        Some(name) => test_against(&name, &graded_samples, &mut briers, |rows| Some(against_reference(rows, &name))),
        None => test_family(&graded_samples, &mut briers, |_, rows| against_base_rates(rows)),
    }
    let is_ordered = system.rows().filter_map(|row| row.said.outcomes.as_ref()).all(|own| own.is_ordered);
    let with_others = |(brier, graded_sample): (Figure, &GradedSample<ForecastRow>)| {
        let given: Vec<f64> =
            scored(&graded_sample.counted).map(|(own, happened)| own.chances[happened].1.get()).collect();
        let mut figures = vec![brier, log_loss(graded_sample, &given, &vec![true; given.len()])];
        if is_ordered {
            figures.push(graded_sample.mean_of_losses(
                Metric::Rps,
                &Vec::from_iter(scored(&graded_sample.counted).map(ranked_probability_score)),
            ));
        }
        figures.push(graded_sample.rate(Metric::LikeliestHappened));
        figures
    };
    briers.into_iter().zip(&graded_samples).map(with_others).collect()
}

fn chances_of(graded_sample: &GradedSample<ForecastRow>, label: &str) -> Vec<f64> {
    scored(&graded_sample.counted).filter_map(|(own, _)| own.chance_of(label)).collect()
}

fn curve(system: &Sample<ForecastRow>, label: &Name) -> Curve {
    let mut rows = vec![Vec::new(); BINS];
    for row in system.rows() {
        if let Some(chance) = row.outcomes_and_place().ok().and_then(|(own, _)| own.chance_of(label)) {
            rows[bin_of(chance, BINS)].push(row.facts.id);
        }
    }
    let bin = |(bin, ids): (usize, Vec<u32>)| {
        let within = system.narrowed_to(Narrowing::ChanceOf { label: label.to_string(), bin: to_u32(bin) }, ids);
        let graded_sample = GradedSample::new(&within, Measure::Happened(label.to_string()));
        let said = graded_sample.statistic(Metric::MeanForecast, Ok(mean(&chances_of(&graded_sample, label))), None);
        bin_stretch(bin, BINS, &[said, graded_sample.rate(Metric::ObservedRate)])
    };
    Curve {
        name: label.to_string(),
        bins: rows.into_iter().enumerate().filter(|(_, ids)| !ids.is_empty()).map(bin).collect(),
    }
}

/// One outcome, as a question of yes or no.
fn alone(system: &Sample<ForecastRow>, label: &Name) -> Slice {
    let graded_sample = GradedSample::new(system, Measure::Happened(label.to_string()));
    let said = chances_of(&graded_sample, label);
    let errors: Vec<f64> =
        said.iter().zip(&graded_sample.hits).map(|(said, happened)| (said - happened).powi(2)).collect();
    let figures = vec![
        graded_sample.bounded_mean_of(Metric::Brier, &errors),
        graded_sample.statistic(Metric::MeanForecast, Ok(mean(&said)), None),
        graded_sample.rate(Metric::ObservedRate),
    ];
    Slice { label: label.to_string(), ..system.slice(figures) }
}

/// What came, where one outcome was the likeliest.
fn confusion(system: &Sample<ForecastRow>, likeliest: &Name, labels: &[&Name]) -> Option<Slice> {
    let within = system.narrow(Narrowing::Likeliest(likeliest.to_string()));
    let came = |label: &&Name| {
        let mut figure = GradedSample::new(&within, Measure::Happened(label.to_string())).rate(Metric::ObservedRate);
        figure.display.label = format!("{} came", clipped(label, 30));
        figure
    };
    (!within.ids.is_empty())
        .then(|| Slice { label: likeliest.to_string(), ..within.slice(labels.iter().map(came).collect()) })
}

pub(crate) fn add_tables(panel: &mut Panel, system: &Sample<ForecastRow>) {
    let mut seen = foldhash::HashSet::default();
    let given = system.rows().filter_map(|row| row.outcomes_and_place().ok()).flat_map(|(own, _)| own.labels());
    let mut labels: Vec<&Name> = given.filter(|label| seen.insert(*label)).collect();
    if labels.is_empty() {
        return;
    }
    let cut = cut_note("first", MOST_CURVES, labels.len(), "outcomes");
    labels.truncate(MOST_CURVES);
    panel.plots.push(Plot {
        id: ChartId::Outcomes,
        title: "Reliability of each outcome".to_owned(),
        note: format!("Ten bins each, drawn at their mean forecasts. A larger dot holds more forecasts.{cut}"),
        shape: Shape::Overlay(Overlay {
            axes: PROBABILITY_AXES,
            curves: labels.iter().map(|label| curve(system, label)).collect(),
        }),
    });
    let note = (!cut.is_empty()).then(|| cut.trim().to_owned());
    let each = labels.iter().map(|label| alone(system, label)).collect();
    let confused = labels.iter().filter_map(|label| confusion(system, label, &labels)).collect();
    panel.tables.extend([
        FigureTable {
            note: note.clone(),
            ..figure_table(TableId::Outcomes, "Each outcome alone".to_owned(), "outcome", each)
        },
        FigureTable {
            note,
            ..figure_table(TableId::Confusion, "What it expected, and what came".to_owned(), "likeliest", confused)
        },
    ]);
}
