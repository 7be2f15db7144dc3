//! Whether some rows' results are below the other rows'.

use statrs::distribution::{ContinuousCDF, Normal};

use crate::{ALPHA, Units, paired_test};

/// Each row's part in the covariance of being inside and its result. A row on neither side has none.
fn parts(values: &[f64], is_inside: &[Option<bool>]) -> Vec<f64> {
    let sided = || values.iter().zip(is_inside).filter_map(|(&value, side)| Some((value, f64::from((*side)?))));
    let rows = sided().count() as f64;
    let (mean, share) =
        sided().fold((0.0, 0.0), |(mean, share), (value, inside)| (mean + value / rows, share + inside / rows));
    values
        .iter()
        .zip(is_inside)
        .map(|(value, side)| side.map_or(0.0, |inside| (f64::from(inside) - share) * (value - mean)))
        .collect()
}

/// One-sided. The units' sums are divided by their own root sum of squares, so no few units can carry it, however extreme.
pub fn contrast_p_value(values: &[f64], is_inside: &[Option<bool>], units: &Units) -> f64 {
    let parts = parts(values, is_inside);
    let p_value_by = |grouping: &Units| {
        let blocks = grouping.block_sums(&parts, grouping.overlap());
        let scale = blocks.iter().map(|block| block * block).sum::<f64>().sqrt();
        if scale > 0.0 { Normal::standard().cdf(blocks.iter().sum::<f64>() / scale) } else { 1.0 }
    };
    units.groupings().map(p_value_by).fold(0.0, f64::max)
}

/// Whether the difference still shows once results are allowed to run alike for long stretches.
pub fn contrast_lasts(values: &[f64], is_inside: &[Option<bool>], units: &Units) -> bool {
    paired_test(&parts(values, is_inside), units).is_some_and(|test| test.slow.p_value <= ALPHA)
}
