//! The uncertainty of a mean whose units may stay alike for a long time, as in a lasting regime.
//!
//! Such dependence shows as extra power in the slowest cosines of the units' residuals. A few dozen shapes of spectrum
//! are weighed by how well each fits those, and each says how much power is left for the mean itself.

use std::f64::consts::PI;
use std::sync::LazyLock;

use statrs::distribution::{Continuous, ContinuousCDF, StudentsT};

use crate::ALPHA;

const MOST_COSINES: usize = 128;
/// A shape that weighs less than this cannot move a p-value that matters.
const LEAST_WEIGHT: f64 = 1e-12;
const MOST_STEPS: usize = 50;

/// The spectrum 1 + height / (1 + (j / width)²).
struct Shape {
    prior: f64,
    height: f64,
    /// At each cosine j, from 1.
    power: Vec<f64>,
    /// The sum of the logs of the first so many powers, from none.
    log_sums: Vec<f64>,
}

impl Shape {
    fn new(prior: f64, height: f64, width: f64) -> Self {
        let power: Vec<f64> = (1..=MOST_COSINES).map(|j| 1.0 + height / (1.0 + (j as f64 / width).powi(2))).collect();
        let mut log_sums = vec![0.0];
        for (place, value) in power.iter().enumerate() {
            log_sums.push(log_sums[place] + value.ln());
        }
        Self { prior, height, power, log_sums }
    }
}

/// Half of the prior is on independent units.
static SHAPES: LazyLock<Vec<Shape>> = LazyLock::new(|| {
    let mut shapes = vec![Shape::new(0.5, 0.0, 1.0)];
    for height in [1.0, 4.0, 16.0, 64.0, 256.0, 1024.0] {
        for width in [1.0, 2.0, 4.0, 8.0, 16.0, 32.0] {
            shapes.push(Shape::new(1.0 / 72.0, height, width));
        }
    }
    shapes
});

/// The law of the mean's error: a mixture of Student's t at several scales.
pub(crate) struct SlowError {
    /// Each weight, and its scale.
    parts: Vec<(f64, f64)>,
    law: StudentsT,
}

impl SlowError {
    /// From each unit's sum of residuals, in time order. `None` where those do not vary.
    pub fn of(sums: &[f64], rows: usize) -> Option<Self> {
        let cosines = sums.len().checked_sub(1)?.min(MOST_COSINES);
        let observed: Vec<f64> = projections(sums, cosines).map(|sum| 2.0 * (sum / rows as f64).powi(2)).collect();
        let mut parts = Vec::with_capacity(SHAPES.len());
        for shape in SHAPES.iter() {
            let level =
                observed.iter().zip(&shape.power).map(|(seen, power)| seen / power).sum::<f64>() / cosines as f64;
            if !level.is_normal() {
                return None;
            }
            let log_weight = shape.prior.ln() - (shape.log_sums[cosines] + cosines as f64 * level.ln()) / 2.0;
            parts.push((log_weight, ((1.0 + shape.height) * level).sqrt()));
        }
        let most = parts.iter().map(|&(log_weight, _)| log_weight).fold(f64::MIN, f64::max);
        let total: f64 = parts.iter().map(|(log_weight, _)| (log_weight - most).exp()).sum();
        parts.iter_mut().for_each(|(weight, _)| *weight = (*weight - most).exp() / total);
        parts.retain(|&(weight, _)| weight > LEAST_WEIGHT);
        Some(Self { parts, law: StudentsT::new(0.0, 1.0, cosines as f64).ok()? })
    }

    /// The chance of an error at least this large, either way.
    pub fn p_value(&self, error: f64) -> f64 {
        self.parts.iter().map(|(weight, scale)| weight * 2.0 * self.law.sf(error.abs() / scale)).sum::<f64>().min(1.0)
    }

    /// The half-width of the 95% interval, or `least` if that is wider.
    pub fn reach(&self, least: f64) -> f64 {
        let mut reach = least;
        // The p-value is convex and falling, so Newton's steps rise to the root and never pass it.
        for _ in 0..MOST_STEPS {
            let excess = self.p_value(reach) - ALPHA;
            if excess < 1e-10 {
                break;
            }
            let slope: f64 =
                self.parts.iter().map(|(weight, scale)| weight * 2.0 * self.law.pdf(reach / scale) / scale).sum();
            reach += excess / slope;
        }
        reach
    }
}

/// Σ_g cos(πj(g + ½)/G) · S_g for j from 1. Each cosine follows from the two before it, which saves working out most.
pub(crate) fn projections(sums: &[f64], cosines: usize) -> impl Iterator<Item = f64> {
    let units = sums.len() as f64;
    let first: Vec<f64> = (0..sums.len()).map(|place| (PI * (place as f64 + 0.5) / units).cos()).collect();
    let mut before = sums.to_vec();
    let mut terms: Vec<f64> = sums.iter().zip(&first).map(|(sum, cosine)| sum * cosine).collect();
    (0..cosines).map(move |_| {
        let projection = terms.iter().sum();
        for ((earlier, term), cosine) in before.iter_mut().zip(&terms).zip(&first) {
            *earlier = 2.0 * cosine * term - *earlier;
        }
        std::mem::swap(&mut before, &mut terms);
        projection
    })
}
