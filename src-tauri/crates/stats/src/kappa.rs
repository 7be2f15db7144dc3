//! How far two judges agree beyond chance.

use crate::interval::critical_z;
use crate::{Estimate, MIN_UNITS};

/// Counts by one judge's verdict and then the other's.
pub type Agreement = [[f64; 2]; 2];

/// Cohen's kappa, and its large-sample standard error (Fleiss, Cohen and Everitt, 1969). Nothing where both judges
/// always gave the same one verdict.
pub fn kappa(table: Agreement) -> Option<(f64, f64)> {
    let n: f64 = table.as_flattened().iter().sum();
    let p = table.map(|row| row.map(|cell| cell / n));
    let (rows, columns) = ([0, 1].map(|i| p[i][0] + p[i][1]), [0, 1].map(|j| p[0][j] + p[1][j]));
    let chance = rows[0] * columns[0] + rows[1] * columns[1];
    let kappa = (p[0][0] + p[1][1] - chance) / (1.0 - chance);
    if !kappa.is_finite() {
        return None;
    }
    let agreeing: f64 = (0..2).map(|i| p[i][i] * (1.0 - (rows[i] + columns[i]) * (1.0 - kappa)).powi(2)).sum();
    let differing: f64 = (0..2).map(|i| p[i][1 - i] * (columns[i] + rows[1 - i]).powi(2)).sum();
    let variance = agreeing + (1.0 - kappa).powi(2) * differing - (kappa - chance * (1.0 - kappa)).powi(2);
    Some((kappa, (variance.max(0.0) / n).sqrt() / (1.0 - chance)))
}

/// Its interval, where the table's answers come from `units` independent cases. The table is shrunk to that many, and
/// z²/4 is added to each cell, so that full agreement on a few answers does not give an interval of no width.
pub fn kappa_interval(table: Agreement, units: usize) -> Option<Estimate> {
    if units < MIN_UNITS {
        return None;
    }
    let (value, _) = kappa(table)?;
    let z = critical_z();
    let n: f64 = table.as_flattened().iter().sum();
    let (centre, standard_error) = kappa(table.map(|row| row.map(|cell| cell * units as f64 / n + z * z / 4.0)))?;
    let (low, high) = ((centre - z * standard_error).max(-1.0), (centre + z * standard_error).min(1.0));
    Some(Estimate { value, low: low.min(value), high: high.max(value), standard_error })
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn it_matches_statsmodels() {
        // cohens_kappa([[20, 5], [10, 15]]): kappa and std_kappa.
        let (value, error) = kappa([[20.0, 5.0], [10.0, 15.0]]).unwrap();
        assert!((value - 0.4).abs() < 1e-12 && (error - 0.126_996_062_931_100_33).abs() < 1e-9, "{value} {error}");
        assert_eq!(kappa([[9.0, 0.0], [0.0, 0.0]]), None);
        assert!(kappa_interval([[15.0, 0.0], [0.0, 15.0]], 30).unwrap().low < 0.9);
    }

    #[test]
    fn the_lower_bound_seldom_overstates_agreement() {
        let mut random = ChaCha8Rng::seed_from_u64(3);
        for (share, errs, n) in [(0.5, 0.2, 30), (0.8, 0.05, 30), (0.9, 0.1, 60), (0.7, 0.15, 200)] {
            let truth = [[share * (1.0 - errs), share * errs], [(1.0 - share) * errs, (1.0 - share) * (1.0 - errs)]];
            let overstates = |_: &u32| {
                let mut table = [[0.0; 2]; 2];
                for _ in 0..n {
                    let person = usize::from(!random.random_bool(share));
                    table[person][person ^ usize::from(random.random_bool(errs))] += 1.0;
                }
                kappa_interval(table, n).is_some_and(|interval| interval.low > kappa(truth).unwrap().0)
            };
            let times = (0..2000).filter(overstates).count();
            assert!(times <= 80, "{times} of 2,000 at {share}, {errs}, {n}");
        }
    }
}
