//! Findings: tested as a family, and stressed with the unanswered rows (rules 4 and 6).

use backsight_record::Finite;
use backsight_record::words::to_u32;
use backsight_stats::{ALPHA, Estimate, PairedTest, Tested, holm_threshold, reach_at};
use backsight_tables::{Graded, parallel};
use backsight_view::{AnsweredOnly, Caveat, Figure, Finding, Power, Veto};

use super::explanation::explain;
use super::pairing::Pairing;
use super::standing::{PairedScores, Standing};
use super::{GradedSample, wording};

/// Gives each figure of a family its finding. `paired_scores` gets a member's place and some of its rows, and must score
/// any unanswered ones as wrong.
pub(crate) fn test_family<R: Graded>(
    graded_samples: &[GradedSample<R>],
    figures: &mut [Figure],
    paired_scores: impl Fn(usize, &[&R]) -> Option<PairedScores> + Sync,
) {
    let members: Vec<_> = graded_samples.iter().enumerate().collect();
    let counted: usize = graded_samples.iter().map(|graded_sample| graded_sample.counted.len()).sum();
    let standings = parallel::each(counted, &members, |&(place, graded_sample)| {
        let scores = paired_scores(place, &graded_sample.counted);
        Standing::of(scores, &graded_sample.dependence, graded_sample.sample.systems)
    });
    let p_values: Vec<f64> = standings.iter().filter_map(|standing| Some(standing.leaning()?.p_value())).collect();
    let shares = graded_samples.first().map_or(1.0, |graded_sample| f64::from(graded_sample.sample.shown_systems));
    let threshold = holm_threshold(&Vec::from_iter(p_values.iter().map(|p_value| p_value * shares))) / shares;
    for (place, ((graded_sample, figure), standing)) in graded_samples.iter().zip(figures).zip(standings).enumerate() {
        let claim = &mut figure.claim;
        claim.finding = standing.finding(threshold);
        claim.veto = standing.leaning().and_then(|leaning| leaning.veto(threshold));
        if claim.finding == Finding::Better {
            let holds = |rows: &[&R]| {
                let stressed = Standing::of(
                    paired_scores(place, rows),
                    &graded_sample.dependence.for_rows(rows),
                    graded_sample.sample.systems,
                );
                stressed.finding(threshold) == Finding::Better
            };
            claim.answered_only = overturned(graded_sample, holds);
        }
        if claim.answered_only.is_some() {
            claim.finding = Finding::NotEstablished;
            claim.veto = Some(Veto::Unanswered);
        }
        claim.first_found = standing
            .first_found(threshold)
            .and_then(|day| Some(graded_sample.dependence.sequence.as_ref()?.get(day)?.to_string()));
        if claim.finding == Finding::NotEstablished && matches!(claim.veto, None | Some(Veto::Slices)) {
            claim.power = power(&standing, figure.n, threshold);
        }
        add_comparisons(figure, &standing, graded_sample.sample.shows_findings);
        explain(figure, standing.pairings.first(), graded_sample, to_u32(p_values.len()));
    }
}

/// The test whose interval goes with the finding.
fn deciding(standing: &Standing, test: PairedTest, is_better: bool) -> Tested {
    if standing.is_own && !standing.has_erring_baseline && is_better { test.plain } else { test.slow }
}

/// Stretches a figure's interval to hold what its baseline has.
pub(crate) fn widen(figure: &mut Figure, baseline: f64) {
    let Some((interval, theirs)) = figure.interval.as_mut().zip(Finite::new(baseline)) else { return };
    if theirs < interval.low {
        interval.low = theirs;
    } else if theirs > interval.high {
        interval.high = theirs;
    } else {
        return;
    }
    interval.method += ", widened to the baseline";
    figure.display.interval = Some(wording::interval(figure.metric, interval.low.get(), interval.high.get()));
}

/// Under a veto, an interval that left the baseline out would say what the finding does not. So each is widened to it.
fn add_comparisons(figure: &mut Figure, standing: &Standing, shows_findings: bool) {
    let is_widened = figure.claim.veto.is_some() && shows_findings;
    let vetoing_p_value = standing.leaning().map_or(0.0, |leaning| leaning.p_value_among_systems());
    let shown = |pairing: &Pairing| {
        let tested = deciding(standing, pairing.test?, figure.claim.finding == Finding::Better);
        if !is_widened {
            return Some(tested);
        }
        let Estimate { low, high, .. } = tested.estimate;
        let estimate = Estimate { low: low.min(0.0), high: high.max(0.0), ..tested.estimate };
        let p_value = if figure.claim.veto == Some(Veto::Slices) { tested.p_value } else { vetoing_p_value };
        Some(Tested { estimate, p_value })
    };
    let mut comparisons: Vec<_> =
        standing.pairings.iter().filter_map(|pairing| pairing.comparison(figure.metric, shown(pairing))).collect();
    if comparisons.is_empty() {
        return;
    }
    let strongest = comparisons.remove(0);
    let theirs = strongest.baseline.value;
    if is_widened {
        widen(figure, theirs.get());
    }
    let is_inside = figure.interval.as_ref().is_some_and(|interval| (interval.low..=interval.high).contains(&theirs));
    let drifts = standing.pairings.first().and_then(Pairing::slow_p_value).is_some_and(|p_value| p_value > ALPHA);
    if figure.claim.finding == Finding::Better && is_inside && drifts {
        figure.claim.limits.insert(0, Caveat::Drifting);
    }
    figure.claim.baseline = Some(strongest.baseline);
    figure.claim.difference = Some(strongest.difference);
    figure.claim.others = comparisons;
}

/// An interval shrinks with the square root of the rows. Every baseline must be beaten, so the hardest decides.
fn power(standing: &Standing, rows: u32, threshold: f64) -> Option<Power> {
    let needed = |pairing: &Pairing| {
        let Estimate { low, high, .. } = deciding(standing, pairing.test?, true).estimate;
        Some(reach_at((high - low) / 2.0, threshold))
    };
    let factors: Option<Vec<f64>> = standing
        .pairings
        .iter()
        .map(|pairing| (pairing.lead > 1e-12).then_some((needed(pairing)? / pairing.lead).powi(2)))
        .collect();
    let more = factors
        .map(|factors| f64::from(rows) * (factors.into_iter().fold(0.0, f64::max) - 1.0))
        .filter(|&more| more > 0.0);
    // Two digits are more than the estimate deserves.
    let rounded = more.and_then(|more| format!("{:.1e}", more.ceil()).parse::<f64>().ok());
    let smallest_edge = Finite::new(needed(standing.pairings.first()?)?)?;
    Some(Power { smallest_edge, more_rows: rounded.map(|more| more as u32) })
}

/// Whether counting the unanswered rows as wrong loses the finding, and how many it takes.
fn overturned<R: Graded>(graded_sample: &GradedSample<R>, holds: impl Fn(&[&R]) -> bool) -> Option<AnsweredOnly> {
    let answered = graded_sample.counted.len();
    let unanswered: Vec<&R> = graded_sample.sample.unanswered(&graded_sample.measure).collect();
    if unanswered.is_empty() {
        return None;
    }
    let rows = [graded_sample.counted.as_slice(), &unanswered].concat();
    if holds(&rows) {
        return None;
    }
    let (mut held, mut lost) = (answered, rows.len());
    while lost - held > 1 {
        let middle = held.midpoint(lost);
        if holds(&rows[..middle]) {
            held = middle;
        } else {
            lost = middle;
        }
    }
    Some(AnsweredOnly {
        finding: Finding::Better,
        unanswered: to_u32(rows.len() - answered),
        tipping_rows: to_u32(lost - answered),
    })
}
