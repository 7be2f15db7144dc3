//! The baseline that costs nothing but memory: calling whatever a subject has lately done most.

use backsight_record::words::to_u32;
use backsight_stats::ALPHA;
use backsight_tables::ForecastRow;
use backsight_view::{BaselineName, Caveat, Figure};

use crate::figures::{BaselineKind, BaselineScores, GradedSample, PairedScores, Pairing};

/// A day, a week, a month, a quarter and a year of sessions. Each is odd, so a full window has a majority.
const WINDOWS: [usize; 5] = [1, 5, 21, 63, 251];

/// For each window, the rule's result on each row. With nothing known yet, or a tie, it is a coin's.
fn results(rows: &[&ForecastRow]) -> [Vec<f64>; WINDOWS.len()] {
    let mut order: Vec<_> =
        rows.iter().zip(0u32..).map(|(row, place)| (row.facts.subject, row.facts.day, place)).collect();
    order.sort_unstable();
    let mut results = WINDOWS.map(|_| vec![0.5; rows.len()]);
    for history in order.chunk_by(|a, b| a.0 == b.0) {
        let mut rises_before = vec![0];
        for (&(.., place), seen) in history.iter().zip(0..) {
            rises_before.push(rises_before[seen] + usize::from(rows[place as usize].happened() == Some(true)));
        }
        for &(_, day, place) in history {
            let row = rows[place as usize];
            let earlier = history.partition_point(|other| other.1 < day);
            let known = match row.facts.start {
                Some(start) => history[..earlier].partition_point(|other| other.1 <= Some(start)),
                None => (earlier + 1).saturating_sub(row.facts.horizon.unwrap_or(1) as usize),
            };
            for (window, results) in WINDOWS.iter().zip(&mut results) {
                let seen = known.min(*window);
                let rises = rises_before[known] - rises_before[known - seen];
                if rises * 2 != seen {
                    results[place as usize] = f64::from(row.happened() == Some(rises * 2 > seen));
                }
            }
        }
    }
    results
}

/// Sets the best of the rules beside an accuracy. It needs to know when each call's horizon began.
pub(crate) fn add(accuracy: &mut Figure, graded_sample: &GradedSample<ForecastRow>) -> Option<()> {
    let is_timed =
        |row: &&ForecastRow| row.facts.day.is_some() && (row.facts.start.is_some() || row.facts.horizon.is_some());
    if !graded_sample.dependence.units.suffice()
        || !graded_sample.counted.iter().all(|row| row.facts.is_move && is_timed(row))
    {
        return None;
    }
    let total = |values: &[f64]| values.iter().sum::<f64>();
    let (window, values) = WINDOWS
        .into_iter()
        .zip(results(&graded_sample.counted))
        .rev()
        .max_by(|a, b| total(&a.1).total_cmp(&total(&b.1)))?;
    let baseline =
        BaselineScores { name: BaselineName::LatestOutcomes(to_u32(window)), values, kind: BaselineKind::Measured };
    let paired_scores =
        PairedScores { ours: graded_sample.hits.clone(), baselines: Vec::new(), lower_is_better: false, answers: None };
    let pairing = Pairing::of(&paired_scores, &baseline, &graded_sample.dependence)?;
    let tested = pairing.test?.plain;
    let comparison = pairing.comparison(accuracy.metric, Some(tested))?;
    // The rule must have most of the system's lead, or it would be named beside every lead that is merely small.
    let lead = accuracy.claim.difference.as_ref()?.value.get();
    if lead > 0.0 && pairing.lead < lead / 2.0 && (pairing.lead <= 0.0 || tested.p_value > ALPHA) {
        accuracy.claim.text +=
            &format!(" A free rule does as well: {} gets {}.", baseline.name.phrase(), comparison.baseline.text);
        accuracy.claim.limits.insert(0, Caveat::FreeRule(baseline.name.clone()));
    }
    accuracy.claim.free_rule = Some(comparison);
    Some(())
}
