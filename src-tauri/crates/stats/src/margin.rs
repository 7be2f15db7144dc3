//! How far one pass rate may be behind another, on the same cases.

use crate::interval::critical_z;

/// Tango's score statistic (1998) for a loss of less than `margin`, where of `cases` some were lost and some gained.
fn tango_z(lost: f64, gained: f64, cases: f64, margin: f64) -> f64 {
    let linear = (2.0 * cases - lost + gained) * margin - lost - gained;
    let gain_rate =
        ((linear * linear + 8.0 * cases * gained * margin * (1.0 - margin)).sqrt() - linear) / (4.0 * cases);
    (gained - lost + cases * margin) / (cases * (2.0 * gain_rate + margin * (1.0 - margin))).sqrt()
}

/// The least margin that Tango's test passes, at 0.025 one-sided. `changes` are each case's, from −1 to 1. A case that
/// changes in part counts as that share of a lost or gained one, which overstates the variance.
pub fn most_behind(changes: &[f64]) -> f64 {
    let lost: f64 = changes.iter().map(|change| (-change).max(0.0)).sum();
    let gained: f64 = changes.iter().map(|change| change.max(0.0)).sum();
    let critical = critical_z();
    let passes = |margin: f64| tango_z(lost, gained, changes.len() as f64, margin) >= critical;
    if passes(0.0) {
        return 0.0;
    }
    let (mut failing, mut passing) = (0.0_f64, 1.0);
    for _ in 0..50 {
        let middle = failing.midpoint(passing);
        if passes(middle) {
            passing = middle;
        } else {
            failing = middle;
        }
    }
    passing
}
