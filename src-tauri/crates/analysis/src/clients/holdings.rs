//! The one count of a client's record, which its line in the list, its page, its slice and its report all give.

use std::collections::HashMap;

use backsight_record::words::{count, counted, listed};
use backsight_record::{Audience, RunStatus};

use crate::Analysis;

#[derive(Debug, Clone, Copy, Default)]
pub struct Holdings {
    /// Those that stand, each once however often it was corrected.
    pub forecasts: u32,
    pub runs: u32,
    pub retracted: u32,
    /// Forecasts and runs that were owed, and never recorded.
    pub missing: u32,
}

impl Holdings {
    /// "60 forecasts", "12 runs"
    pub fn in_words(&self) -> Vec<String> {
        let held = [(self.forecasts, "forecast"), (self.runs, "run")].into_iter().filter(|(rows, _)| *rows > 0);
        held.map(|(rows, noun)| counted(rows, noun)).collect()
    }
}

impl Analysis {
    pub(super) fn holdings_by_audience(&self) -> HashMap<&Audience, Holdings> {
        let mut all: HashMap<&Audience, Holdings> = HashMap::new();
        for row in &self.forecasts.rows {
            let held = all.entry(&row.audience).or_default();
            if !row.is_recorded {
                held.missing += 1;
            } else if row.facts.retracted {
                held.retracted += 1;
            } else {
                held.forecasts += 1;
            }
        }
        for row in &self.runs.rows {
            let held = all.entry(&row.key.audience).or_default();
            if row.status == RunStatus::Missing {
                held.missing += 1;
            } else if row.facts.retracted {
                held.retracted += 1;
            } else {
                held.runs += 1;
            }
        }
        all
    }

    /// Of the audiences that a test picks.
    pub fn holdings(&self, is_picked: impl Fn(&Audience) -> bool) -> Holdings {
        let mut sum = Holdings::default();
        for (_, held) in self.holdings_by_audience().into_iter().filter(|(audience, _)| is_picked(audience)) {
            sum.forecasts += held.forecasts;
            sum.runs += held.runs;
            sum.retracted += held.retracted;
            sum.missing += held.missing;
        }
        sum
    }

    /// Of tables that were made in the client's own scope.
    pub fn holdings_in_words(&self, client: &str) -> String {
        let all = self.holdings(|_| true);
        let mut text = match listed(&all.in_words()) {
            Some(held) => format!("The record of {client} holds {held}."),
            None => format!("There is no forecast or run for {client}."),
        };
        if let Some(shared) = listed(&self.holdings(|audience| *audience == Audience::Shared).in_words()) {
            text += &format!(" Shared with every client: {shared} of those.");
        }
        if all.retracted > 0 {
            text += &format!(" Retracted, and still listed: {} more.", count(all.retracted));
        }
        text
    }
}
