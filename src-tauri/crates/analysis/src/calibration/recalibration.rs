//! What to do about a fault: read each forecast through a fit, which is judged only on forecasts that came after it.

use backsight_record::Metric;
use backsight_record::words::percent;
use backsight_stats::{BINS, Logistic, bin_of, log_odds, mean};
use backsight_tables::ForecastRow;
use backsight_view::{BaselineName, Figure, FigureTable, Finding, Narrowing, Panel, Recalibration, Slice, TableId};
use chrono::{Datelike, NaiveDate};

use super::diagram::{bin_stretch, said_and_happened};
use super::scored::{Piece, Scored};
use crate::figures::{GradedSample, PairedScores, figure_table, test_family};

const FOLDS: usize = 5;

/// For each fifth of the dated rows but the first: its first day, and the fit to the rows that had fallen due before it.
fn earlier_fits(scored: &Scored) -> Option<Vec<(NaiveDate, Logistic)>> {
    let rows = scored.graded_sample.counted.iter().zip(scored.values.iter().zip(&scored.outcomes));
    let mut dated: Vec<_> =
        rows.filter_map(|(row, (&said, &happened))| Some((row.facts.day?, log_odds(said), happened))).collect();
    dated.sort_by_key(|&(day, ..)| day);
    let (days, odds, outcomes): (Vec<NaiveDate>, Vec<f64>, Vec<bool>) = dated.into_iter().collect();
    let fit = |fold: usize| {
        let first = *days.get(days.len() * fold / FOLDS)?;
        let earlier = days.partition_point(|&day| day < first);
        Some((first, Logistic::fit(&odds[..earlier], &outcomes[..earlier])?))
    };
    let fits: Vec<_> = (1..FOLDS).filter_map(fit).collect();
    (!fits.is_empty()).then_some(fits)
}

fn on_later_forecasts(scored: &Scored) -> Option<Figure> {
    let fits = earlier_fits(scored)?;
    let later = scored.sample().narrow(Narrowing::Days { from: fits[0].0.num_days_from_ce(), to: i32::MAX });
    // Each row's squared error as recalibrated, and as forecast. One that is not scored is the same either way.
    let errors = |row: &&ForecastRow| {
        let Ok((said, happened)) = row.scored_on(scored.scale) else { return (0.0, 0.0) };
        let (_, fit) = fits[fits.partition_point(|&(first, _)| Some(first) <= row.facts.day).saturating_sub(1)];
        ((fit.chance(log_odds(said)) - f64::from(happened)).powi(2), (said - f64::from(happened)).powi(2))
    };
    let graded_samples = [GradedSample::new(&later, scored.graded_sample.measure.clone())];
    let ours: Vec<f64> = graded_samples[0].counted.iter().map(|row| errors(row).0).collect();
    let mut figures = [graded_samples[0].bounded_mean_of(Metric::RecalibratedBrier, &ours)];
    test_family(&graded_samples, &mut figures, |_, rows| {
        let (ours, theirs) = rows.iter().map(errors).unzip();
        Some(PairedScores::of_losses(ours, BaselineName::AsForecast, theirs))
    });
    figures.into_iter().next()
}

/// Adds the table. Gives its test on later forecasts, where they have dates, and the advice in a sentence.
pub(super) fn add(panel: &mut Panel, scored: &Scored) -> Option<(Option<Figure>, String)> {
    let odds: Vec<f64> = scored.values.iter().map(|&said| log_odds(said)).collect();
    let fit = Logistic::fit(&odds, &scored.outcomes)?;
    let read = |said: f64| fit.chance(log_odds(said));
    let row = |piece: Piece| {
        let figures = said_and_happened(&piece.graded_sample, &piece.values);
        let label = bin_stretch(piece.place, BINS, &figures).label;
        let [said, _] = figures;
        let fitted = mean(&Vec::from_iter(piece.values.iter().map(|&said| read(said))));
        let figures = vec![said, piece.graded_sample.statistic(Metric::RecalibratedChance, Ok(fitted), None)];
        Slice { label, ..piece.graded_sample.sample.slice(figures) }
    };
    let rows = scored.cut(BINS, |said| bin_of(said, BINS), row);
    let note = "A logistic fit to all of these forecasts. Export gives it for every whole percent.".to_owned();
    panel.tables.push(FigureTable {
        note: Some(note),
        ..figure_table(TableId::Recalibration, "How to read its chances".to_owned(), "it said", rows)
    });
    let table = (0..=100).map(|whole| f64::from(whole) / 100.0).map(|said| (said, read(said))).collect();
    panel.recalibration = Some(Recalibration { intercept: fit.intercept, slope: fit.slope, table });

    let (least, most) = scored.values.iter().fold((1.0, 0.0), |(least, most), &said| (said.min(least), said.max(most)));
    let example = [0.9, 0.1, 0.7, 0.3].into_iter().find(|said| (least..=most).contains(said)).unwrap_or(most);
    let reading = format!("Recalibrating, which reads its {} as {},", percent(example, 0), percent(read(example), 0));
    let figure = on_later_forecasts(scored);
    let advice = match figure.as_ref().map(|figure| figure.claim.finding) {
        Some(Finding::Better) => format!("{reading} would have scored better on later forecasts."),
        Some(_) => format!("{reading} is not shown to help on later forecasts."),
        None => format!("{reading} can be tested only on forecasts from several days."),
    };
    Some((figure, advice))
}
