//! Which columns hold numbers that were forecast, and which holds the number that came.

use backsight_record::{Doubt, ImportOption};

use super::clues::Clues;
use super::headings::{EARLIER, MOVES, PREDICTED, STRONG_CHANCES};
use super::proposer::Proposer;
use super::references::is_a_markets;
use crate::Role;

/// With one of these, a number goes with an estimate and is not one.
const NO_ESTIMATES: [&str; 19] = [
    "lower", "upper", "low", "high", "lo", "hi", "min", "max", "error", "err", "std", "sd", "id", "horizon", "count",
    "n", "num", "year", "score",
];
const OBSERVED: [&str; 10] =
    ["actual", "observed", "obs", "realized", "realised", "reported", "y", "truth", "true", "outcome"];

fn is_amount(column: &Clues) -> bool {
    column.is_number()
        && !column.is_time()
        && !column.is_outcome()
        && !column.says(&STRONG_CHANCES)
        && !column.says(&NO_ESTIMATES)
        && !column.says(&EARLIER)
}

pub(super) fn is_an_estimate(column: &Clues) -> bool {
    is_amount(column) && (column.says(&PREDICTED) || column.says(&["yhat"]))
}

impl Proposer<'_> {
    /// The free columns of amounts that are within a factor of two of this one.
    fn of_similar_size(&self, column: usize) -> Vec<usize> {
        let size = self.clues[column].median_size().unwrap_or_default();
        self.free(|other| {
            other.place != column
                && is_amount(other)
                && other.median_size().is_some_and(|own| (size / 2.0..size * 2.0).contains(&own))
        })
    }

    pub(super) fn estimates(&mut self) {
        if !self.is_open(Role::Estimate) && !self.has(Role::Estimate) {
            return;
        }
        let mut observed = self.columns(Role::Observed);
        if observed.is_empty() && !self.has(Role::Change) {
            observed = self.free(|column| is_amount(column) && column.says(&OBSERVED) && !is_an_estimate(column));
            observed.extend(self.guessed(Role::Outcome).into_iter().filter(|&place| is_amount(&self.clues[place])));
        }
        let markets = self.free(|column| {
            is_amount(column) && is_a_markets(column) && (!column.says(&["market"]) || is_an_estimate(column))
        });
        let named = self.free(|column| is_an_estimate(column) && !markets.contains(&column.place));
        // Beside a yes or a no, a number is a chance in some other unit.
        if observed.is_empty() && !self.has(Role::Change) && self.has(Role::Outcome) {
            return;
        }
        if !named.is_empty() || self.has(Role::Estimate) {
            self.give(Role::Estimate, &named, "Its heading names a forecast, and its values are amounts.");
            self.ask_of_reference(&markets);
        } else if let Some(&first) = observed.first() {
            let alike = self.of_similar_size(first);
            let Some(&likeliest) = alike.first() else { return };
            let all = alike.iter().map(|&place| ImportOption::map(Role::Estimate, self.clues[place].name)).collect();
            let choices = vec![all, vec![ImportOption::map(Role::Estimate, "")]];
            self.ask(Doubt::Unlabelled { role: Role::Estimate.to_string(), column: self.name(likeliest) }, choices);
            self.give(Role::Estimate, &alike, "");
        } else {
            return;
        }
        self.only(Role::Observed, &observed, "Its heading names what came, and its values are amounts.");
        if observed.is_empty() && !self.has(Role::Change) {
            self.unit_of_estimates();
        }
    }

    /// Prices settle an estimate only if it is known to be of a price, or of a move.
    fn unit_of_estimates(&mut self) {
        if !self.has(Role::Subject) || !self.is_open(Role::Unit) {
            return;
        }
        let Some(&first) = self.columns(Role::Estimate).first() else { return };
        let column = &self.clues[first];
        if column.says(&MOVES) && (column.has_unit_signs() || column.says(&["pct", "percent"])) {
            self.fix(Role::Unit, "percent", "The estimates are of moves, in percent.");
        } else if column.says(&MOVES) {
            let doubt =
                Doubt::Unit { role: Role::Unit.to_string(), column: self.name(first), example: column.largest() };
            self.ask(
                doubt,
                ["fraction", "percent", "bps"].map(|unit| vec![ImportOption::set(Role::Unit, unit)]).into(),
            );
        } else if column.says(&["price", "close"]) {
            self.fix(Role::Unit, "price", "The heading of the estimates names a price.");
        }
    }
}
