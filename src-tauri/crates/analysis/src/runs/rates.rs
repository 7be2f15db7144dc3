//! The figures of a set of runs.

use std::collections::BTreeMap;

use backsight_record::Metric;
use backsight_stats::{Estimate, mean, mean_interval, pass_hat, quantile, rate_interval};
use backsight_tables::{Judged, RunRow};
use backsight_view::{Figure, Measure};

use super::Trials;
use super::checks::{found, is_score, mean_score};
use crate::figures::GradedSample;

/// The table of scores has the rest.
const MOST_LEADING: usize = 4;

/// Its runs have only scores or routes, and nothing asks for a pass or a fail. A pass rate would read as failure.
pub(crate) fn is_unjudged(system: &Trials) -> bool {
    let standing = || system.rows().filter(|row| !row.facts.retracted);
    let has_something = |row: &RunRow| row.has_route || row.checks.iter().any(is_score);
    standing().any(has_something)
        && standing().all(|row| row.contract.is_none() && row.checks.iter().all(|judged| judged.result.is_none()))
}

pub(crate) fn runs(part: &Trials) -> Figure {
    GradedSample::new(part, Measure::Passed).rate(Metric::RunPassRate)
}

pub(crate) fn cases(part: &Trials) -> Figure {
    GradedSample::new(&part.cases(), Measure::Passed).rate(Metric::CasePassRate)
}

/// Of the runs under a client's profile: the house's result, and the profile's own.
pub(crate) fn criteria(part: &Trials) -> [Figure; 2] {
    [(false, Metric::HousePassRate), (true, Metric::ProfilePassRate)]
        .map(|(of_profile, metric)| GradedSample::new(part, Measure::Criteria(of_profile)).rate(metric))
}

pub(super) fn amounts(graded_sample: &GradedSample<RunRow>) -> Vec<f64> {
    graded_sample.counted.iter().filter_map(|row| row.amount(&graded_sample.measure)).collect()
}

pub(crate) fn cost(part: &Trials) -> Figure {
    let graded_sample = GradedSample::new(part, Measure::Cost);
    let costs = amounts(&graded_sample);
    // Equal values get the error of one that differs by 1, which for money must be once the amount itself.
    let unit = costs.first().copied().filter(|first| costs.iter().all(|cost| cost == first)).map_or(1.0, f64::abs);
    let is_never_negative = costs.iter().all(|&cost| cost >= 0.0);
    let in_money = |Estimate { value, low, high, standard_error }| {
        let low = value - (value - low) * unit;
        Estimate {
            value,
            low: if is_never_negative { low.max(0.0) } else { low },
            high: value + (high - value) * unit,
            standard_error: standard_error * unit,
        }
    };
    let estimate = mean_interval(&costs, &graded_sample.dependence.units).map(in_money);
    graded_sample.statistic(Metric::MeanCost, Ok(mean(&costs)), estimate)
}

pub(crate) fn latency(part: &Trials, metric: Metric) -> Figure {
    let graded_sample = GradedSample::new(part, Measure::Latency);
    let level = if metric == Metric::P95LatencyMs { 0.95 } else { 0.5 };
    graded_sample.statistic(metric, Ok(quantile(&amounts(&graded_sample), level)), None)
}

/// pass^k: the mean over cases of the chance that k of a case's runs all pass.
fn reliability(cases: &Trials, metric: Metric, k: u32) -> Figure {
    let graded_sample = GradedSample::new(cases, Measure::Trials(k));
    let tallies = graded_sample.counted.iter().filter_map(|row| cases.runs_by_case.get(&row.facts.id));
    let chances: Vec<f64> = tallies.map(|tally| pass_hat(tally.passes, tally.runs, k).unwrap_or(0.0)).collect();
    let units = &graded_sample.dependence.units;
    graded_sample.statistic(metric, Ok(mean(&chances)), rate_interval(&chances, units, units.count()))
}

/// Which figures a system has, so that each of its slices has the same.
pub(super) struct Offered<'a> {
    /// Where no run has a pass or a fail: a verdict of each check, whose mean scores lead.
    scores: Option<Vec<&'a Judged>>,
    /// The commonest number of runs of a case.
    trials: usize,
    abstentions: bool,
    profiles: bool,
}

impl<'a> Offered<'a> {
    pub fn by(system: &Trials<'a>) -> Self {
        let mut frequencies: BTreeMap<u32, u32> = BTreeMap::new();
        for tally in system.cases().runs_by_case.values().filter(|tally| tally.runs > 0) {
            *frequencies.entry(tally.runs).or_default() += 1;
        }
        let commonest = frequencies.into_iter().max_by_key(|&(_, cases)| cases).map_or(1, |(runs, _)| runs);
        Self {
            scores: is_unjudged(system).then(|| found(system, is_score)),
            trials: commonest as usize,
            profiles: system.rows().any(|row| row.criteria.is_some()),
            abstentions: system.rows().any(|row| row.case().is_some_and(|case| case.abstain)),
        }
    }

    pub fn figures(&self, part: &Trials) -> Vec<Figure> {
        let expenses = [cost(part), latency(part, Metric::MedianLatencyMs), latency(part, Metric::P95LatencyMs)];
        if let Some(scores) = &self.scores {
            let named = |judged: &&Judged| {
                let mut figure = mean_score(part, judged);
                if &*judged.check != "default" {
                    figure.display.label = format!("Mean {}", judged.check);
                }
                figure
            };
            return scores.iter().take(MOST_LEADING).map(named).chain(expenses).collect();
        }
        let cases = part.cases();
        let mut figures = vec![runs(part), GradedSample::new(&cases, Measure::Passed).rate(Metric::CasePassRate)];
        figures.extend((1..=self.trials).map_while(|k| Some(reliability(&cases, Metric::pass_hat(k)?, k as u32))));
        if self.trials > 1 {
            figures.push(GradedSample::new(&cases, Measure::Agreed).rate(Metric::Agreement));
        }
        if self.profiles {
            figures.extend(criteria(part));
        }
        if self.abstentions {
            figures.push(GradedSample::new(part, Measure::Abstained(true)).rate(Metric::RightAbstentions));
            figures.push(GradedSample::new(part, Measure::Abstained(false)).rate(Metric::NeedlessAbstentions));
        }
        figures.extend(expenses);
        figures
    }
}
