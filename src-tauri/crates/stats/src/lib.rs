//! Formulas over plain slices. No I/O and no clock; seeds are arguments.

mod auc;
mod band;
mod brier;
mod confidence_set;
mod contrast;
mod corrected_rate;
mod falls;
mod holm;
mod interval;
mod isotonic;
mod kappa;
mod logistic;
mod margin;
mod moments;
mod paired;
mod quantiles;
mod ranks;
mod returns;
mod sequence;
mod shared_days;
mod slow;
#[cfg(test)]
mod tests;
mod turns;
mod units;

pub use auc::{Auc, auc, ties_and_auc};
pub use band::consistency_band;
pub use brier::{BINS, Decomposition, bin_of, decompose, log_losses};
pub use confidence_set::among_best;
pub use contrast::{contrast_lasts, contrast_p_value};
pub use corrected_rate::Reviews;
pub use falls::{Dated, Fall, LEAST_DAYS_BEFORE, find_fall};
pub use holm::holm_threshold;
pub use interval::{
    Estimate, PairedTest, Tested, bounded_mean_interval, mean_interval, paired_test, plain_wilson, rate_interval,
    reach_at,
};
pub use isotonic::{Block, isotonic, pool_ties};
pub use kappa::{kappa, kappa_interval};
pub use logistic::{Logistic, log_odds};
pub use margin::most_behind;
pub use moments::{mean, standard_deviation};
pub use paired::{bootstrap_mean, fall_p_value, pass_hat, quantile, sign_flip_p_value, wilcoxon};
pub use quantiles::weighted_interval_score;
pub use ranks::{spearman_parts, spread_parts};
pub use returns::{Sharpe, max_drawdown, sharpe};
pub use sequence::{anytime_bounds, anytime_p_values};
pub use shared_days::SharedDays;
pub use turns::{ENOUGH_EVIDENCE, Turns};
pub use units::{MIN_UNITS, Units};

/// The level of every test, and what every interval may miss.
pub const ALPHA: f64 = 0.05;
