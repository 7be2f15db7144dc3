//! Summaries of a series of returns.

use crate::mean;

/// Mean over sample standard deviation, for one period. Higher is better.
#[derive(Debug, Clone, PartialEq)]
pub struct Sharpe {
    pub ratio: f64,
    /// The ratio plus each return's influence on it. Their variance is Mertens's (2002), which allows for skew and
    /// fat tails, and they can be treated for overlap like any other values.
    pub pseudo_values: Vec<f64>,
}

/// `None` unless the returns vary.
pub fn sharpe(returns: &[f64]) -> Option<Sharpe> {
    let mean = mean(returns)?;
    let count = returns.len() as f64;
    let squares = returns.iter().map(|value| (value - mean).powi(2)).sum::<f64>();
    let spread = (squares / count).sqrt();
    let varies = spread > 1e-9 * mean.abs().max(1e-3);
    if !varies {
        return None;
    }
    let ratio = mean / (squares / (count - 1.0)).sqrt();
    let pseudo_value = |value: &f64| {
        let z = (value - mean) / spread;
        ratio + z - ratio / 2.0 * (z * z - 1.0)
    };
    Some(Sharpe { ratio, pseudo_values: returns.iter().map(pseudo_value).collect() })
}

/// The largest fall of the running sum from an earlier peak, starting from 0. Never negative; lower is better.
pub fn max_drawdown(returns: &[f64]) -> f64 {
    let falls = returns.iter().scan(0.0_f64, |below_peak, value| {
        *below_peak = (*below_peak - value).max(0.0);
        Some(*below_peak)
    });
    falls.fold(0.0, f64::max)
}
