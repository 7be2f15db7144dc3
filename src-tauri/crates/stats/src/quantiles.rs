/// The weighted interval score of (level, value) pairs: twice their mean pinball loss, which for a median and central
/// intervals is the score of Bracher, Ray, Gneiting and Reich (2021). In the outcome's units; lower is better.
pub fn weighted_interval_score(quantiles: &[(f64, f64)], observed: f64) -> Option<f64> {
    let pinball = |&(level, value): &(f64, f64)| (f64::from(observed < value) - level) * (value - observed);
    (!quantiles.is_empty()).then(|| 2.0 * quantiles.iter().map(pinball).sum::<f64>() / quantiles.len() as f64)
}
