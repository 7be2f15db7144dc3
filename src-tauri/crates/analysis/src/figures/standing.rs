//! The system against each of its baselines, paired by row (rule 4).

use backsight_record::words::{ratio, tally};
use backsight_record::{Baseline, Comparison, Difference, Finding, Finite, Metric};
use backsight_stats::{Estimate, MIN_UNITS, anytime_bounds, anytime_p_values, mean, mean_interval, paired_test};

use super::dependence::Dependence;
use super::wording;
use crate::parallel;

/// A baseline's result on each row.
pub(crate) struct Rival {
    /// "always down"
    pub name: String,
    /// "always calling down"
    pub phrase: String,
    pub values: Vec<f64>,
    pub kind: RivalKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RivalKind {
    /// Its values are hits and misses, so it has a count.
    Counted,
    Measured,
    /// It is the same whatever happened, as a coin is.
    Neutral,
}

/// The system's result on each row, and its baselines'.
pub(crate) struct Contest {
    pub ours: Vec<f64>,
    pub rivals: Vec<Rival>,
    pub lower_is_better: bool,
}

/// How far the system is ahead, and the p-value of that.
type Lead = (f64, Option<f64>);

pub(super) struct Pairing {
    pub comparison: Comparison,
    pub phrase: String,
    pub lead: Lead,
    /// Half the width of the difference's interval.
    pub reach: Option<f64>,
    /// For a confidence sequence: the lead after each day.
    path: Vec<Lead>,
    /// `worse` must hold against this one too.
    confirms_worse: bool,
}

/// The pairings, with the strongest baseline first.
pub(super) struct Standing(pub Vec<Pairing>);

/// `better` needs every baseline beaten, so it takes the largest p-value. `worse` is against the strongest.
fn leaning(leads: impl Iterator<Item = Lead> + Clone) -> Option<(Finding, f64)> {
    let (least, p_value) = leads.clone().min_by(|a, b| a.0.total_cmp(&b.0))?;
    if least <= 0.0 {
        return Some((Finding::Worse, p_value?));
    }
    leads.into_iter().try_fold(0.0, |largest, (_, p_value)| Some(p_value?.max(largest))).map(|p| (Finding::Better, p))
}

impl Standing {
    pub fn of(contest: Option<Contest>, metric: Metric, dependence: &Dependence) -> Self {
        let pair_all = |contest: Contest| {
            let pairings =
                parallel::each(contest.ours.len(), &contest.rivals, |rival| pair(&contest, rival, metric, dependence));
            pairings.into_iter().flatten().collect()
        };
        let mut pairings: Vec<Pairing> = contest.map(pair_all).unwrap_or_default();
        pairings.sort_by(|a, b| a.lead.0.total_cmp(&b.lead.0));
        Self(pairings)
    }

    pub fn leaning(&self) -> Option<(Finding, f64)> {
        let leaning = leaning(self.0.iter().map(|pairing| pairing.lead))?;
        // Over overlapping horizons, calls that follow past moves trail the hindsight majority by luck far more often
        // than the test allows (16% in simulation). So they must be worse than the neutral baseline as well.
        match (leaning, self.0.iter().find(|pairing| pairing.confirms_worse)) {
            ((Finding::Worse, p), Some(Pairing { lead: (lead, other), .. })) => {
                Some((Finding::Worse, if *lead < 0.0 { p.max((*other)?) } else { 1.0 }))
            }
            _ => Some(leaning),
        }
    }

    pub fn finding(&self, threshold: f64) -> Finding {
        self.leaning().filter(|&(_, p)| p <= threshold).map_or(Finding::NotEstablished, |(finding, _)| finding)
    }

    /// The place of the first day after which a confidence sequence showed a finding.
    pub fn first_found(&self, threshold: f64) -> Option<usize> {
        let found =
            |&day: &usize| leaning(self.0.iter().map(|pairing| pairing.path[day])).is_some_and(|(_, p)| p <= threshold);
        (MIN_UNITS - 1..self.0.first()?.path.len()).find(found)
    }
}

/// The mean of differences with its interval. In a sequence they lie from −1 to 1, and days weigh alike.
pub(crate) fn paired_estimate(differences: &[f64], dependence: &Dependence) -> Option<Estimate> {
    if dependence.sequence.is_none() {
        return mean_interval(differences, &dependence.units);
    }
    let halves = halves(differences, dependence);
    let (low, high) = anytime_bounds(&halves);
    let value = mean(&halves).filter(|_| dependence.units.suffice())?;
    Some(Estimate { value: 2.0 * value - 1.0, low: 2.0 * low - 1.0, high: 2.0 * high - 1.0, standard_error: f64::NAN })
}

/// Each day's mean difference, moved to lie from 0 to 1.
fn halves(differences: &[f64], dependence: &Dependence) -> Vec<f64> {
    dependence.units.means(differences).into_iter().map(|day| (day + 1.0) / 2.0).collect()
}

fn pair(contest: &Contest, rival: &Rival, metric: Metric, dependence: &Dependence) -> Option<Pairing> {
    let differences: Vec<f64> = contest.ours.iter().zip(&rival.values).map(|(ours, theirs)| ours - theirs).collect();
    let (units, in_sequence) = (&dependence.units, dependence.sequence.is_some());
    let average = |values: &[f64]| if in_sequence { mean(&units.means(values)) } else { mean(values) };
    let tested = if in_sequence { None } else { paired_test(&differences, units) };
    let value = tested.map_or_else(|| average(&differences), |(estimate, _)| Some(estimate.value))?;
    let (theirs, n) = (average(&rival.values)?, tally(differences.len()));
    let ahead = |difference: f64| if contest.lower_is_better { -difference } else { difference };
    let estimate =
        if in_sequence { paired_estimate(&differences, dependence) } else { tested.map(|(estimate, _)| estimate) };
    let mut path = Vec::new();
    if in_sequence {
        let halves = halves(&differences, dependence);
        let sums = halves.iter().scan(0.0, |sum, half| {
            *sum += half - 0.5;
            Some(*sum)
        });
        path.extend(sums.map(ahead).zip(anytime_p_values(&halves).into_iter().map(Some)));
    }
    let p_value = estimate.and_then(|_| path.last().map_or_else(|| tested?.1, |(_, p)| *p));
    let most = if wording::is_bounded(metric) { 1.0 } else { f64::MAX };
    let bounds = estimate.map(|estimate| (estimate.low.max(-most), estimate.high.min(most)));
    let k = (rival.kind == RivalKind::Counted && !in_sequence)
        .then(|| tally(rival.values.iter().filter(|&&hit| hit > 0.0).count()));
    let text = k.map_or_else(|| wording::value(metric, theirs), |k| ratio(k, n));
    let baseline = Baseline { name: rival.name.clone(), value: Finite::new(theirs)?, k, n, text };
    let difference = Difference {
        value: Finite::new(value)?,
        low: bounds.and_then(|(low, _)| Finite::new(low)),
        high: bounds.and_then(|(_, high)| Finite::new(high)),
        p_value: p_value.and_then(Finite::new),
        text: wording::difference(metric, value, bounds),
    };
    let reach = estimate.map(|estimate| (estimate.high - estimate.low) / 2.0);
    Some(Pairing {
        comparison: Comparison { baseline, difference },
        phrase: rival.phrase.clone(),
        lead: (ahead(value), p_value),
        reach,
        path,
        confirms_worse: rival.kind == RivalKind::Neutral && units.overlap() > 1,
    })
}
