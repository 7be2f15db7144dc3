//! The mean and spread of plain values.

pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// Divided by n, not n − 1. It is 0 for no values.
pub(crate) fn variance(values: &[f64]) -> f64 {
    let Some(mean) = mean(values) else { return 0.0 };
    values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64
}

/// Divided by n, not n − 1.
pub fn standard_deviation(values: &[f64]) -> f64 {
    variance(values).sqrt()
}
