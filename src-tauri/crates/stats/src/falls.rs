//! Whether a series of results is worse now than it was, for a watch that is looked at every day.

use std::collections::HashMap;

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::{ALPHA, fall_p_value};

/// The last so many days are held against all those before them.
const WINDOWS: [usize; 7] = [1, 2, 3, 5, 10, 20, 60];
pub const LEAST_DAYS_BEFORE: usize = 10;
const LOOKS_A_YEAR: f64 = 250.0;
/// A fall's start is looked for this far back.
const MOST_DAYS_BACK: usize = 120;
const RECOVERY_LEVEL: f64 = 0.01;
/// Lasting luck is judged from the mean correlation at this many lags, raised by `DOUBT` / √days, and taken to hold
/// at `REACH` lags in all. They were set by simulation, to keep to the year's allowance when luck lasts a week.
const LAGS: usize = 4;
const DOUBT: f64 = 0.7;
const REACH: f64 = 12.0;

/// One result. Higher is better.
#[derive(Clone, Copy)]
pub struct Dated {
    pub day: i32,
    /// Where it is a run: its case, which other days may have too.
    pub case: Option<u32>,
    pub value: f64,
}

pub struct Fall {
    pub since: i32,
    pub p_value: f64,
}

struct Day<'a> {
    results: &'a [Dated],
    mean: f64,
    /// How many of them are in the worse half of the whole series.
    poor: f64,
}

fn mean_of(days: &[Day]) -> f64 {
    days.iter().map(|day| day.mean).sum::<f64>() / days.len() as f64
}

fn squares_of(days: &[Day]) -> f64 {
    let mean = mean_of(days);
    days.iter().map(|day| (day.mean - mean).powi(2)).sum()
}

/// How much each day follows those before it.
#[derive(Clone, Copy)]
struct Persistence {
    /// If each day follows only the last.
    from_last_day: f64,
    /// Luck that lasts a week hides under the days' own noise, so a short past is not taken to rule it out.
    from_last_days: f64,
}

impl Persistence {
    fn of(days: &[Day]) -> Self {
        let mean = mean_of(days);
        let squares = squares_of(days).max(1e-300);
        let correlation = |lag: usize| {
            days.iter().zip(&days[lag..]).map(|(a, b)| (a.mean - mean) * (b.mean - mean)).sum::<f64>() / squares
        };
        let last = correlation(1).clamp(0.0, 0.95);
        let lasting = (1..=LAGS).map(correlation).sum::<f64>() / LAGS as f64 + DOUBT / (days.len() as f64).sqrt();
        Self { from_last_day: (1.0 + last) / (1.0 - last), from_last_days: 1.0 + REACH * lasting.max(0.0) }
    }

    /// How many of so many days it takes to learn as much as from one independent day.
    fn over(self, days: usize) -> f64 {
        // A short stretch holds only part of a spell of luck.
        let part = (days as f64 - 1.0) / (days as f64 + 9.0);
        self.from_last_day.max(1.0 + (self.from_last_days - 1.0) * part).min(days as f64)
    }
}

/// Student's t on the days' means, one-sided.
fn by_days(higher: &[Day], lower: &[Day], variance: f64, persistence: Persistence) -> f64 {
    let [higher_days, lower_days] = [higher, lower].map(|days| days.len() as f64 / persistence.over(days.len()));
    let drop = mean_of(higher) - mean_of(lower);
    let error = (variance * (1.0 / higher_days + 1.0 / lower_days)).sqrt();
    match StudentsT::new(0.0, 1.0, (higher_days + lower_days - 2.0).max(1.0)) {
        Ok(t) if drop > 1e-12 => t.cdf(-drop / error.max(1e-15)),
        _ => 1.0,
    }
}

/// Fisher's test on the counts of poor results, each divided by the design effect.
fn by_counts(before: &[Day], after: &[Day], persistence: Persistence) -> f64 {
    let counts = |days: &[Day]| {
        days.iter().fold((0.0, 0.0), |(poor, all), day| (poor + day.poor, all + day.results.len() as f64))
    };
    let (poor, all) = counts(before);
    let (poor_now, all_now) = counts(after);
    let share = poor / all;
    let scatter: f64 = before.iter().map(|day| (day.poor - share * day.results.len() as f64).powi(2)).sum();
    let effect = (scatter / (all * share * (1.0 - share)).max(1e-300)).max(1.0);
    let scaled = |poor: f64, all: f64, days: usize| {
        let effect = effect * persistence.over(days);
        (((all - poor) / effect).round() as u64, (all / effect).round() as u64)
    };
    fall_p_value(scaled(poor, all, before.len()), scaled(poor_now, all_now, after.len()))
}

#[derive(Default)]
struct RunCounts {
    runs: f64,
    poor: f64,
}

/// Each case against its own past, so that a change in the mix of cases is no fall. It is Chernoff's bound on the exact
/// test that Mantel and Haenszel approximate, since the approximation takes one slip of a steady case for a fall.
/// Nothing where most of the later runs are of new cases.
fn by_cases(before: &[Day], after: &[Day], is_poor: impl Fn(f64) -> bool) -> Option<f64> {
    // For each case: before, and then after.
    let mut cases: HashMap<u32, [RunCounts; 2]> = HashMap::new();
    for (side, days) in [before, after].into_iter().enumerate() {
        for result in days.iter().flat_map(|day| day.results) {
            let counts = &mut cases.entry(result.case?).or_default()[side];
            counts.runs += 1.0;
            counts.poor += f64::from(is_poor(result.value));
        }
    }
    let mut shared: Vec<_> =
        cases.into_iter().filter(|(_, [before, after])| before.runs > 0.0 && after.runs > 0.0).collect();
    shared.sort_unstable_by_key(|&(case, _)| case);
    let later_runs: usize = after.iter().map(|day| day.results.len()).sum();
    if 2.0 * shared.iter().map(|(_, [_, after])| after.runs).sum::<f64>() < later_runs as f64 {
        return None;
    }
    let log_bound = |tilt: f64| {
        let of_case = |(_, [before, after]): &(u32, [RunCounts; 2])| {
            let share = (before.poor + after.poor) / (before.runs + after.runs);
            after.runs * (share * tilt.exp_m1()).ln_1p() - tilt * after.poor
        };
        shared.iter().map(of_case).sum::<f64>()
    };
    Some((0..60).map(|step| log_bound(0.01 * 1.13f64.powi(step))).fold(0.0, f64::min).exp())
}

/// The value that parts the results most nearly in half: those under it are poor.
fn middle(results: &[Dated]) -> f64 {
    let mut values: Vec<f64> = results.iter().map(|result| result.value).collect();
    let half = values.len() / 2;
    let median = *values.select_nth_unstable_by(half, f64::total_cmp).1;
    let under = values.iter().filter(|&&value| value < median).count();
    let at_most = values.iter().filter(|&&value| value <= median).count();
    if under > 0 && (at_most == values.len() || half - under <= at_most - half) { median } else { median.next_up() }
}

/// The place of the day from which the rest differ most clearly from those before.
fn start(days: &[Day]) -> usize {
    let clearness = |&place: &usize| {
        let (before, after) = days.split_at(place);
        (mean_of(before) - mean_of(after)) * ((before.len() * after.len()) as f64).sqrt()
    };
    let places = days.len().saturating_sub(MOST_DAYS_BACK).max(LEAST_DAYS_BEFORE)..days.len();
    places.max_by(|a, b| clearness(a).total_cmp(&clearness(b))).unwrap_or(0)
}

/// Whether the last of the fallen days are clearly above the others, and nearer to how it was.
fn has_recovered(before: &[Day], fallen: &[Day]) -> bool {
    let variance = squares_of(before) / (before.len() - 1) as f64;
    (1..fallen.len()).any(|place| {
        let (low, latest) = fallen.split_at(place);
        mean_of(latest) > mean_of(before).midpoint(mean_of(low))
            && by_days(latest, low, variance, Persistence::of(before)) <= RECOVERY_LEVEL
    })
}

/// The fall that stands after the last day, if any. `share` is this watch's part of a year's allowance of false alarms.
pub fn find_fall(mut results: Vec<Dated>, share: f64) -> Option<Fall> {
    if results.is_empty() {
        return None;
    }
    results.sort_by_key(|result| result.day);
    let middle = middle(&results);
    let is_poor = |value: f64| value < middle;
    let days: Vec<Day> = results
        .chunk_by(|a, b| a.day == b.day)
        .map(|results| Day {
            results,
            mean: results.iter().map(|result| result.value).sum::<f64>() / results.len() as f64,
            poor: results.iter().filter(|result| is_poor(result.value)).count() as f64,
        })
        .collect();

    let level = share * ALPHA / (LOOKS_A_YEAR * WINDOWS.len() as f64);
    let tested = |window: usize| {
        if days.len() < window + window.max(LEAST_DAYS_BEFORE) {
            return None;
        }
        let (before, after) = days.split_at(days.len() - window);
        let variance = (squares_of(before) + squares_of(after)) / (days.len() - 2) as f64;
        let persistence = Persistence::of(before);
        let of_days = by_days(before, after, variance, persistence);
        let shows_in_days = of_days <= level;
        if !shows_in_days {
            return None;
        }
        let of_results = by_cases(before, after, is_poor).unwrap_or_else(|| by_counts(before, after, persistence));
        (of_results <= level).then_some(of_days.max(of_results))
    };
    let p_value = WINDOWS.into_iter().filter_map(tested).reduce(f64::min)?;
    let (before, fallen) = days.split_at(start(&days));
    (!has_recovered(before, fallen)).then(|| Fall { since: fallen[0].results[0].day, p_value })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Forty results a day, of which so many are right, give or take two.
    fn series(stretches: &[(usize, usize)]) -> Vec<Dated> {
        let days = stretches.iter().flat_map(|&(days, right)| std::iter::repeat_n(right, days));
        let day = |(day, right): (i32, usize)| {
            (0..40).map(move |row| Dated {
                day,
                case: None,
                value: f64::from(row + 2 < right + (day as usize * 3) % 5),
            })
        };
        (0..).zip(days).flat_map(day).collect()
    }

    #[test]
    fn a_fall_is_dated_and_ends_with_a_recovery() {
        assert_eq!(find_fall(series(&[(60, 26), (5, 14)]), 1.0).map(|fall| fall.since), Some(60));
        assert!(find_fall(series(&[(60, 26), (5, 14), (4, 26)]), 1.0).is_none());
        assert!(find_fall(series(&[(60, 14), (5, 26)]), 1.0).is_none());
        assert!(find_fall(series(&[(9, 40), (5, 2)]), 1.0).is_none_or(|fall| fall.since >= 10));
    }

    #[test]
    fn one_slip_of_a_steady_case_is_no_fall_and_nor_are_harder_cases() {
        let nights = |passes: fn(i32, u32) -> Option<bool>| {
            let night = |day: i32| {
                (0..50)
                    .filter_map(move |case| Some(Dated { day, case: Some(case), value: f64::from(passes(day, case)?) }))
            };
            find_fall((0..200).flat_map(night).collect(), 1.0).map(|fall| fall.since)
        };
        assert_eq!(nights(|day, case| Some((day, case) != (199, 7))), None);
        assert_eq!(nights(|day, case| (day < 195 || case >= 30).then_some(case < 30)), None);
        assert_eq!(nights(|day, case| Some(day < 198 || case >= 10)), Some(198));
    }
}
