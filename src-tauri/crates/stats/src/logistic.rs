//! The logistic fit of outcomes on the log odds of forecasts (Cox, 1958).

/// Certainty has no log odds, so a forecast is taken as no nearer to it than this.
const NEAREST: f64 = 0.001;
const MOST_STEPS: usize = 25;
/// Newton's method squares its error, so after a step this small what is left is rounding.
const LAST_STEP: f64 = 1e-5;

pub fn log_odds(chance: f64) -> f64 {
    let chance = chance.clamp(NEAREST, 1.0 - NEAREST);
    (chance / (1.0 - chance)).ln()
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Logistic {
    pub intercept: f64,
    pub slope: f64,
    /// The slope's row of the inverse of the information matrix.
    slope_row: [f64; 2],
}

impl Logistic {
    /// Nothing where the forecasts are all alike, or part the outcomes perfectly.
    pub fn fit(odds: &[f64], outcomes: &[bool]) -> Option<Self> {
        let rate = outcomes.iter().filter(|&&happened| happened).count() as f64 / outcomes.len() as f64;
        let mut fit = Self { intercept: (rate / (1.0 - rate)).ln(), slope: 0.0, slope_row: [0.0; 2] };
        for _ in 0..MOST_STEPS {
            let [mut weights, mut first, mut second, mut errors, mut weighted_errors] = [0.0; 5];
            for (&x, &happened) in odds.iter().zip(outcomes) {
                let chance = fit.chance(x);
                let weight = chance * (1.0 - chance);
                let error = f64::from(happened) - chance;
                weights += weight;
                first += weight * x;
                second += weight * x * x;
                errors += error;
                weighted_errors += error * x;
            }
            let determinant = weights * second - first * first;
            if !determinant.is_finite() || determinant <= 1e-9 * weights * second {
                return None;
            }
            let shift = (second * errors - first * weighted_errors) / determinant;
            let turn = (weights * weighted_errors - first * errors) / determinant;
            let slope_row = [-first / determinant, weights / determinant];
            fit = Self { intercept: fit.intercept + shift, slope: fit.slope + turn, slope_row };
            if shift.abs().max(turn.abs()) < LAST_STEP {
                return Some(fit);
            }
        }
        None
    }

    pub fn chance(&self, odds: f64) -> f64 {
        1.0 / (1.0 + (-self.intercept - self.slope * odds).exp())
    }

    /// A value for each row that it was fitted to. Their mean is the slope, and their mean's clustered error is the
    /// slope's sandwich error.
    pub fn slope_values(&self, odds: &[f64], outcomes: &[bool]) -> Vec<f64> {
        let rows = odds.len() as f64;
        let value = |(&x, &happened): (&f64, &bool)| {
            self.slope + rows * (f64::from(happened) - self.chance(x)) * (self.slope_row[0] + self.slope_row[1] * x)
        };
        odds.iter().zip(outcomes).map(value).collect()
    }
}
