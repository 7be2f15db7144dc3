//! Findings: tested as a family, stressed with the unanswered rows, and put in words (rules 4 and 6).

use backsight_record::words::{count, counted, tally};
use backsight_record::{AnsweredOnly, Figure, Finding, Finite, Power, Timing};
use backsight_stats::{ALPHA, holm_threshold, reach_at};

use super::dependence::Dependence;
use super::standing::{Contest, Pairing, Standing};
use super::{Draft, wording};
use crate::parallel;
use crate::tables::Graded;

/// Gives each figure of a family its finding. `contest` gets a member's place and some of its rows, and must score
/// any unanswered ones as wrong.
pub(crate) fn judge<R: Graded>(
    drafts: &[Draft<R>],
    figures: &mut [Figure],
    contest: impl Fn(usize, &[&R]) -> Option<Contest> + Sync,
) {
    let members: Vec<_> = drafts.iter().zip(figures.iter().map(|figure| figure.metric)).enumerate().collect();
    let standings =
        parallel::each(drafts.iter().map(|draft| draft.counted.len()).sum(), &members, |&(place, (draft, metric))| {
            Standing::of(contest(place, &draft.counted), metric, &draft.dependence)
        });
    let p_values: Vec<f64> = standings.iter().filter_map(|standing| Some(standing.leaning()?.1)).collect();
    let threshold = holm_threshold(&p_values);
    for (place, ((draft, figure), standing)) in drafts.iter().zip(figures).zip(standings).enumerate() {
        figure.claim.finding = standing.finding(threshold);
        if figure.claim.finding == Finding::Better {
            let holds = |rows: &[&R]| {
                Standing::of(contest(place, rows), figure.metric, &draft.dependence.for_rows(rows)).finding(threshold)
                    == Finding::Better
            };
            figure.claim.answered_only = overturned(draft, holds);
        }
        if figure.claim.answered_only.is_some() {
            figure.claim.finding = Finding::NotEstablished;
        }
        if standing.finding(ALPHA) != standing.finding(threshold) {
            let family = count(tally(p_values.len()));
            figure
                .claim
                .limits
                .insert(0, format!("Alone this would be a finding, but not as one of {family} slices tested together"));
        }
        figure.claim.first_found = standing
            .first_found(threshold)
            .and_then(|day| Some(draft.dependence.sequence.as_ref()?.get(day)?.to_string()));
        if figure.claim.finding == Finding::NotEstablished {
            figure.claim.power = power(&standing, figure.n, threshold);
            if let Some(day) = figure.claim.first_found.as_ref().filter(|_| figure.claim.answered_only.is_none()) {
                figure.claim.limits.insert(0, format!("It showed a finding on {day}, which has since lapsed"));
            }
        }
        explain(figure, standing, &draft.dependence, R::NOUN, draft.is_of_trials());
    }
}

/// An interval shrinks with the square root of the rows. Every baseline must be beaten, so the hardest decides.
fn power(Standing(pairings): &Standing, rows: u32, threshold: f64) -> Option<Power> {
    let needed = |pairing: &Pairing| Some(reach_at(pairing.reach?, threshold));
    let factors: Option<Vec<f64>> = pairings
        .iter()
        .map(|pairing| (pairing.lead.0 > 1e-12).then_some((needed(pairing)? / pairing.lead.0).powi(2)))
        .collect();
    let more = factors
        .map(|factors| f64::from(rows) * (factors.into_iter().fold(0.0, f64::max) - 1.0))
        .filter(|&more| more > 0.0);
    // Two digits are more than the estimate deserves.
    let rounded = more.and_then(|more| format!("{:.1e}", more.ceil()).parse::<f64>().ok());
    Some(Power { smallest_edge: Finite::new(needed(pairings.first()?)?)?, more_rows: rounded.map(|more| more as u32) })
}

/// Whether counting the unanswered rows as wrong loses the finding, and how many it takes.
fn overturned<R: Graded>(draft: &Draft<R>, holds: impl Fn(&[&R]) -> bool) -> Option<AnsweredOnly> {
    let (answered, unanswered) = (draft.counted.len(), Vec::from_iter(draft.sample.unanswered(&draft.measure)));
    if unanswered.is_empty() {
        return None;
    }
    let rows = [draft.counted.as_slice(), &unanswered].concat();
    if holds(&rows) {
        return None;
    }
    let (mut held, mut lost) = (answered, rows.len());
    while lost - held > 1 {
        let middle = held.midpoint(lost);
        *(if holds(&rows[..middle]) { &mut held } else { &mut lost }) = middle;
    }
    Some(AnsweredOnly {
        finding: Finding::Better,
        unanswered: tally(rows.len() - answered),
        tipping_rows: tally(lost - answered),
    })
}

fn explain(figure: &mut Figure, Standing(pairings): Standing, dependence: &Dependence, noun: &str, is_of_trials: bool) {
    let claim = &mut figure.claim;
    let mut pairings = pairings.into_iter();
    let Some(Pairing { comparison, phrase, .. }) = pairings.next() else {
        if figure.n > 0 {
            claim
                .text
                .push_str(" With every outcome alike there is no baseline to beat, so an edge is not established.");
        }
        claim.next.get_or_insert_with(|| format!("Import outcomes for more {noun}s."));
        return;
    };
    let against = format!("{phrase} ({})", comparison.baseline.text);
    let (verdict, next) = match (claim.finding, &claim.answered_only) {
        (_, Some(AnsweredOnly { unanswered, tipping_rows, .. })) => (
            format!(
                "On the answered rows alone it beats {against}. Counting the {} as wrong overturns that ({} would tip it), so an edge is not established.",
                counted(*unanswered, "unanswered row"),
                count(*tipping_rows)
            ),
            "Answer every question in time, or abstain on the record. An abstention is not counted as wrong."
                .to_owned(),
        ),
        (Finding::Better, _) => (
            format!("It beats {against}."),
            match figure.timing {
                _ if is_of_trials => "Confirm it on new cases, under a plan fixed beforehand.",
                Timing::Untimed => {
                    "Give each forecast the time that it was made, and its question the time that it closed."
                }
                Timing::Declared => "Confirm it on new forecasts, imported before their questions close.",
                Timing::Witnessed => "Confirm it on new forecasts, under a plan fixed beforehand.",
            }
            .to_owned(),
        ),
        (Finding::Worse, _) => (
            format!("It does worse than {against}."),
            "Open the rows that it got wrong, and look for what they share.".to_owned(),
        ),
        _ => (
            format!("An edge over {against} is not established."),
            shortfall(figure.metric, claim.power.as_ref(), dependence, noun),
        ),
    };
    claim.text = format!("{} {verdict}", claim.text);
    claim.next.get_or_insert(next);
    (claim.baseline, claim.difference) = (Some(comparison.baseline), Some(comparison.difference));
    claim.others = pairings.map(|pairing| pairing.comparison).collect();
}

fn shortfall(metric: backsight_record::Metric, power: Option<&Power>, dependence: &Dependence, noun: &str) -> String {
    let Some(power) = power else { return format!("Record more {}s.", dependence.noun) };
    let smallest = wording::difference(metric, power.smallest_edge.get(), None);
    let more = power.more_rows.map_or_else(
        || "More rows help only if they show an edge that these do not.".to_owned(),
        |rows| {
            format!(
                "The observed edge would need about {} more {noun}s like these, on new {}s.",
                count(rows),
                dependence.noun
            )
        },
    );
    format!(
        "On {}, the smallest edge that could have been shown is {}. {more}",
        dependence.counted(),
        smallest.trim_start_matches('+')
    )
}
