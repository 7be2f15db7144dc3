//! The calibration view's figures.

use std::cell::LazyCell;

use backsight_record::Metric;
use backsight_record::words::{counted, to_u32};
use backsight_stats::{Auc, Estimate, auc, bounded_mean_interval, decompose, log_losses};
use backsight_tables::{ForecastRow, Graded, parallel};
use backsight_view::{BaselineName, Claim, Diagnosis, Figure, Measure, Narrowing, Scale};

use super::diagnosis::{Checked, check};
use super::scored::Scored;
use crate::figures::{Answers, GradedSample, PairedScores, Sample, rows_in, test_family, widen};
use crate::reference::{added_information, paired_briers, test_against, test_against_baseline};

const ALL_ALIKE: &str = "No value, since every outcome is the same";

/// Each row's number and what followed. An unanswered row gets the worst number, or outcome, that it could have had.
fn pairs(rows: &[&ForecastRow], scale: Scale) -> (Vec<f64>, Vec<bool>) {
    let extremes = LazyCell::new(|| {
        let scores = || rows.iter().filter_map(|row| row.stated(Scale::Score));
        let lowest = scores().reduce(f64::min).unwrap_or(0.0);
        let highest = scores().reduce(f64::max).unwrap_or(0.0);
        (lowest.next_down(), highest.next_up())
    });
    let worst = |row: &ForecastRow| {
        let said = if row.happened().is_none() { row.said_on(scale).ok() } else { None };
        let happened = row.worst_outcome();
        match (scale, said) {
            (Scale::Confidence, _) => (said.unwrap_or(1.0), false),
            (Scale::Probability, Some(probability)) => (probability, probability < 0.5),
            (Scale::Probability, None) => (f64::from(!happened), happened),
            (Scale::Score, _) => (said.unwrap_or_else(|| if happened { extremes.0 } else { extremes.1 }), happened),
        }
    };
    rows.iter().map(|row| row.scored_on(scale).unwrap_or_else(|_| worst(row))).unzip()
}

fn answers(rows: &[&ForecastRow], said: &[f64], outcomes: &[bool]) -> Answers {
    Answers::new(rows, said.to_vec(), outcomes.iter().map(|&happened| f64::from(happened)).collect())
}

fn squared_errors(forecasts: impl Iterator<Item = f64>, outcomes: &[bool]) -> Vec<f64> {
    forecasts.zip(outcomes).map(|(forecast, &happened)| (forecast - f64::from(happened)).powi(2)).collect()
}

pub(crate) fn errors(rows: &[&ForecastRow], scale: Scale) -> Vec<f64> {
    let (forecasts, outcomes) = pairs(rows, scale);
    squared_errors(forecasts.into_iter(), &outcomes)
}

/// Each part's Brier score and its skill, tested as one family.
fn briers_and_skills(
    graded_samples: &[GradedSample<ForecastRow>],
    scored: &[Scored],
    reference: Option<&BaselineName>,
) -> Vec<[Figure; 2]> {
    let rows: usize = scored.iter().map(|scored| scored.ids.len()).sum();
    let mut briers = parallel::each(rows, scored, |Scored { graded_sample, values, outcomes, .. }| {
        graded_sample.bounded_mean_of(Metric::Brier, &squared_errors(values.iter().copied(), outcomes))
    });
    match reference {
        Some(name) => test_against(name, graded_samples, &mut briers, |rows| Some(paired_briers(rows, name))),
        None => test_family(graded_samples, &mut briers, |place, rows| match &scored[place] {
            Scored { values, outcomes, .. } if values.len() == rows.len() => base_rate_scores(rows, values, outcomes),
            Scored { scale, .. } => against_base_rate(rows, *scale),
        }),
    }
    let with_skill = |(brier, scored): &(Figure, &Scored)| [brier.clone(), skill(scored.graded_sample, brier)];
    parallel::each(rows, &briers.into_iter().zip(scored).collect::<Vec<_>>(), with_skill)
}

/// The figures that have no baseline. `family` is how many parts are diagnosed together.
fn other_figures(scored: &Scored, family: usize, with_confidence: bool) -> (Vec<Figure>, Diagnosis) {
    let graded_sample = scored.graded_sample;
    let log_loss = log_loss(graded_sample, &scored.values, &scored.outcomes);
    let (tied, auc) = scored.ranked();
    let parts = decompose(tied);
    let Checked { slope, bias, diagnosis } = check(scored, family);
    let mut figures = vec![
        area(graded_sample, auc.as_ref()),
        log_loss,
        graded_sample.statistic(Metric::Mcb, Ok(parts.map(|parts| parts.mcb)), None),
        graded_sample.statistic(Metric::Dsc, Ok(parts.map(|parts| parts.dsc)), None),
        graded_sample.statistic(Metric::Unc, Ok(parts.map(|parts| parts.unc)), None),
        slope,
        bias,
    ];
    if with_confidence {
        figures.push(mean_confidence(scored.sample(), Metric::ConfidenceWhenRight, true));
        figures.push(mean_confidence(scored.sample(), Metric::ConfidenceWhenWrong, false));
    }
    (figures, diagnosis)
}

/// `scored` are of the `graded_samples`, one each.
pub(super) fn of_probabilities(
    graded_samples: &[GradedSample<ForecastRow>],
    scored: &[Scored],
    with_confidence: bool,
    reference: Option<&BaselineName>,
) -> Vec<Vec<Figure>> {
    let rows = scored.iter().map(|scored| scored.ids.len()).sum();
    let (judged, others) = parallel::both(
        rows,
        || briers_and_skills(graded_samples, scored, reference),
        || parallel::each(rows, scored, |one| other_figures(one, scored.len(), with_confidence)),
    );
    let parts: Vec<&Sample<ForecastRow>> = scored.iter().map(Scored::sample).collect();
    let mut added = reference.map(|name| added_information(&parts, name)).unwrap_or_default().into_iter();
    let mut all = Vec::new();
    for (([mut brier, skill], (mut rest, diagnosis)), part) in judged.into_iter().zip(others).zip(parts) {
        if brier.claim.veto.is_some() && part.shows_findings && reference.is_none() {
            rest.iter_mut().filter(|figure| figure.metric == Metric::Auc).for_each(|area| widen(area, 0.5));
        }
        brier.claim.diagnosis = Some(diagnosis);
        all.push([brier, skill].into_iter().chain(rest).chain(added.next()).collect());
    }
    all
}

/// Against chance, or against the reference's own order. Where that gave no number, it gave the best one.
fn paired_areas(rows: &[&ForecastRow], reference: Option<&BaselineName>) -> Option<PairedScores> {
    let (scores, outcomes) = pairs(rows, Scale::Score);
    let of_reference = |(row, &happened): (&&ForecastRow, &bool)| {
        row.reference_ranking_number().unwrap_or(if happened { f64::MAX } else { f64::MIN })
    };
    let (name, values) = match reference {
        Some(name) => {
            (name.clone(), auc(&Vec::from_iter(rows.iter().zip(&outcomes).map(of_reference)), &outcomes)?.pseudo_values)
        }
        None => (BaselineName::Chance, vec![0.5; rows.len()]),
    };
    let ours = auc(&scores, &outcomes)?.pseudo_values;
    Some(PairedScores {
        answers: Some(answers(rows, &scores, &outcomes)),
        ..PairedScores::of_gains(ours, name, values)
    })
}

/// Ordinal scores only rank, so they get no Brier score.
pub(super) fn of_ranks(system: &Sample<ForecastRow>, parts: &[Sample<ForecastRow>]) -> Vec<Vec<Figure>> {
    let graded_samples = GradedSample::of_each(parts, &Measure::Event(Scale::Score));
    let mut areas = parallel::each(rows_in(parts), &graded_samples, |graded_sample| {
        let (scores, outcomes) = pairs(&graded_sample.counted, Scale::Score);
        area(graded_sample, auc(&scores, &outcomes).as_ref())
    });
    test_against_baseline(system, &graded_samples, &mut areas, paired_areas);
    parts
        .iter()
        .zip(areas)
        .map(|(part, area)| vec![area, GradedSample::new(part, Measure::Call).rate(Metric::HitRate)])
        .collect()
}

/// Of the calls that were right, or of those that were wrong.
fn mean_confidence(sample: &Sample<ForecastRow>, metric: Metric, hit: bool) -> Figure {
    let measure = Measure::Event(Scale::Confidence);
    let calls = sample.narrow(Narrowing::Graded { measure: measure.clone(), hit });
    let graded_sample = GradedSample::new(&calls, measure);
    let values: Vec<f64> = graded_sample.counted.iter().filter_map(|row| row.on_scale(Scale::Confidence)).collect();
    graded_sample.bounded_mean_of(metric, &values)
}

/// Nothing where every outcome is alike: the base rate is then perfect by hindsight alone.
pub(crate) fn against_base_rate(rows: &[&ForecastRow], scale: Scale) -> Option<PairedScores> {
    let (forecasts, outcomes) = pairs(rows, scale);
    base_rate_scores(rows, &forecasts, &outcomes)
}

fn base_rate_scores(rows: &[&ForecastRow], forecasts: &[f64], outcomes: &[bool]) -> Option<PairedScores> {
    let events = outcomes.iter().filter(|&&happened| happened).count();
    if events == 0 || events == outcomes.len() {
        return None;
    }
    let rate = events as f64 / outcomes.len() as f64;
    let ours = squared_errors(forecasts.iter().copied(), outcomes);
    let theirs = squared_errors(std::iter::repeat_n(rate, outcomes.len()), outcomes);
    Some(PairedScores {
        answers: Some(answers(rows, forecasts, outcomes)),
        ..PairedScores::of_losses(ours, BaselineName::BaseRate, theirs)
    })
}

/// 1 − Brier/UNC. It is the Brier score's paired difference on another scale, so it has the same finding.
fn skill(graded_sample: &GradedSample<ForecastRow>, brier: &Figure) -> Figure {
    let Some((baseline, difference)) = brier.claim.baseline.as_ref().zip(brier.claim.difference.as_ref()) else {
        let mut undefined = graded_sample.statistic(Metric::BrierSkill, Err(ALL_ALIKE.to_owned()), None);
        undefined.claim.finding = brier.claim.finding;
        return undefined;
    };
    let unc = baseline.value.get();
    let value = -difference.value.get() / unc;
    let estimate = difference.low.zip(difference.high).map(|(low, high)| Estimate {
        value,
        low: -high.get() / unc,
        high: (-low.get() / unc).min(1.0),
        standard_error: f64::NAN,
    });
    let mut skill = graded_sample.statistic(Metric::BrierSkill, Ok(Some(value)), estimate);
    if baseline.name != BaselineName::BaseRate {
        skill.display.meaning = "Share of the reference's error saved".to_owned();
    }
    skill.claim =
        Claim { text: format!("{} Skill is {}.", brier.claim.text, skill.display.value), ..brier.claim.clone() };
    skill
}

fn area(graded_sample: &GradedSample<ForecastRow>, area: Option<&Auc>) -> Figure {
    let Some(area) = area else {
        return graded_sample.statistic(Metric::Auc, Err(ALL_ALIKE.to_owned()), None);
    };
    graded_sample.statistic(
        Metric::Auc,
        Ok(Some(area.value)),
        bounded_mean_interval(&area.pseudo_values, &graded_sample.dependence.units),
    )
}

pub(crate) fn log_loss(graded_sample: &GradedSample<ForecastRow>, forecasts: &[f64], outcomes: &[bool]) -> Figure {
    let losses = log_losses(forecasts, outcomes);
    match to_u32(losses.iter().filter(|loss| loss.is_infinite()).count()) {
        0 => graded_sample.mean_of_losses(Metric::LogLoss, &losses),
        certain => graded_sample.statistic(
            Metric::LogLoss,
            Err(format!("Infinite: certain and wrong on {}", counted(certain, "forecast"))),
            None,
        ),
    }
}
