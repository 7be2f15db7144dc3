//! Which column is a market's, or a consensus's, forecast of the same thing.

use backsight_record::{Doubt, ImportOption};

use super::answers::is_no_chance;
use super::clues::Clues;
use super::headings::{CHANCES, MOVES};
use super::proposer::{Proposer, Reach};
use crate::Role;

const MARKETS: [&str; 14] = [
    "reference",
    "market",
    "mkt",
    "consensus",
    "crowd",
    "community",
    "implied",
    "bookmaker",
    "bookie",
    "vegas",
    "street",
    "polymarket",
    "kalshi",
    "metaculus",
];

pub(super) fn is_a_markets(column: &Clues) -> bool {
    column.says(&MARKETS)
        && !column.says(&["id", "cap", "share", "size", "count", "n", "volume", "vol", "volatility", "spread"])
}

impl Proposer<'_> {
    /// The first column stands in for the answer.
    pub(super) fn ask_of_reference(&mut self, markets: &[usize]) {
        if !self.is_open(Role::Reference) || self.reach == Reach::Outcomes {
            return;
        }
        let Some(&first) = markets.first() else { return };
        if self.clues[first].says_only(&["reference"]) {
            return self.give(Role::Reference, &[first], "Its heading names the reference.");
        }
        let columns = markets.iter().map(|&place| self.clues[place].name).chain([""]);
        let choices = columns.map(|column| vec![ImportOption::map(Role::Reference, column)]).collect();
        self.ask(Doubt::Reference { column: self.name(first) }, choices);
        self.give(Role::Reference, &[first], "");
    }

    /// A market's chances with nothing beside them are the forecast.
    pub(super) fn reference_for_chances(&mut self) {
        let is_chance = |column: &Clues| {
            (column.is_share() || (column.is_bare_percent() && column.says(&CHANCES))) && !is_no_chance(column)
        };
        let markets = self.free(|column| is_a_markets(column) && is_chance(column) && !column.says(&MOVES));
        let others = self.free(|column| is_chance(column) && column.says(&CHANCES) && !is_a_markets(column));
        if self.has(Role::Probability) || self.has(Role::Direction) || !others.is_empty() {
            self.ask_of_reference(&markets);
        }
    }
}
