//! From calls to a series of daily returns: how capital is shared among horizons, days and questions.

use std::collections::BTreeSet;

use backsight_tables::ForecastRow;
use chrono::NaiveDate;

use crate::figures::{Dependence, days_of};

const DAYS_A_YEAR: f64 = 365.25;
/// A weekend with two holidays.
const LONGEST_SESSION_DAYS: i64 = 5;

/// The calls and holding as two series of returns in basis points, one for each due day.
pub(super) struct Daily {
    pub days: Vec<NaiveDate>,
    /// The calls', then buy-and-hold's.
    pub returns: [Vec<f64>; 2],
    /// How many days a position stays open, on average.
    pub overlap: usize,
    /// For each horizon: the most days' positions that are open at once, which share its capital.
    pub shares: Vec<usize>,
}

/// The rows of each horizon, with the sum of their lengths in sessions.
fn by_horizon<'a>(rows: &[&'a ForecastRow]) -> Vec<(Vec<&'a ForecastRow>, f64)> {
    let known: BTreeSet<NaiveDate> = rows.iter().flat_map(|row| [row.facts.start, row.facts.day]).flatten().collect();
    let known = Vec::from_iter(known);
    let through = |day: NaiveDate| known.partition_point(|other| *other <= day);
    // A stated horizon is exact. Otherwise there is only a length in days, which weekends and holidays stretch.
    let measure = |row: &'a ForecastRow| match (row.facts.horizon, row.facts.start.zip(row.facts.day)) {
        (Some(sessions), _) => ((sessions, 0), sessions as usize, row),
        (None, Some((start, day))) => {
            let sessions = through(day).saturating_sub(through(start)).max(1);
            let days = (day - start).num_days();
            let is_one_session = sessions == 1 && days <= LONGEST_SESSION_DAYS;
            (if is_one_session { (1, 0) } else { (0, days) }, sessions, row)
        }
        (None, None) => ((1, 0), 1, row),
    };
    let mut measured: Vec<_> = rows.iter().copied().map(measure).collect();
    measured.sort_by_key(|(horizon, ..)| *horizon);
    let mut horizons = Vec::new();
    let mut rest = measured.as_slice();
    while let Some(&((stated, shortest), ..)) = rest.first() {
        let alike = rest.partition_point(|&((other, days), ..)| other == stated && days <= shortest * 3 / 2 + 3).max(1);
        let own;
        (own, rest) = rest.split_at(alike);
        let sessions = own.iter().map(|&(_, sessions, _)| sessions as f64).sum();
        horizons.push((own.iter().map(|&(.., row)| row).collect(), sessions));
    }
    horizons
}

impl Daily {
    /// Each horizon has capital in proportion to its calls times their length, and a day's is split equally among its
    /// questions. `None` unless every row has a day.
    pub fn of(rows: &[&ForecastRow], cost: f64) -> Option<Self> {
        if rows.iter().any(|row| row.facts.day.is_none()) {
            return None;
        }
        let days = days_of(rows);
        let mut returns = [vec![0.0; days.len()], vec![0.0; days.len()]];
        let mut shares = Vec::new();
        let horizons = by_horizon(rows);
        let all_sessions: f64 = horizons.iter().map(|(_, sessions)| sessions).sum();
        for (rows, sessions) in &horizons {
            let units = Dependence::by_day(rows).units;
            let open_at_once = Dependence::peak_overlap(rows);
            let places: Vec<usize> =
                days_of(rows).iter().map(|day| days.partition_point(|other| other < day)).collect();
            let (calls, held): (Vec<f64>, Vec<f64>) = rows.iter().filter_map(|row| row.trade(cost).ok()).unzip();
            for (series, values) in returns.iter_mut().zip([calls, held]) {
                for (&place, mean) in places.iter().zip(units.means(&values)) {
                    series[place] += sessions / all_sessions * mean / open_at_once as f64;
                }
            }
            shares.push(open_at_once);
        }
        Some(Self { days, returns, overlap: Dependence::by_day(rows).units.overlap(), shares })
    }

    /// How many whole horizons a year holds, at the pace that these days came.
    pub fn periods_a_year(&self) -> Option<f64> {
        let years = (*self.days.last()? - *self.days.first()?).num_days() as f64 / DAYS_A_YEAR;
        (years > 0.0).then(|| (self.days.len() - 1) as f64 / years / self.overlap as f64)
    }
}
