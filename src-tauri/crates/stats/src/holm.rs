use crate::ALPHA;

/// Holm's step-down test (1979) of a family: a member is a finding if its p-value is at most the returned threshold.
pub fn holm_threshold(p_values: &[f64]) -> f64 {
    let mut sorted = p_values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let family = sorted.len();
    let rejected = sorted.iter().enumerate().take_while(|&(rank, &p)| p <= ALPHA / (family - rank) as f64).count();
    ALPHA / (family + 1 - rejected.max(1)).max(1) as f64
}
