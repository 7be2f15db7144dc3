//! Whether a ticket's premium, breakevens and maximum loss are what its legs give.

use backsight_record::words::decimal;
use serde::Deserialize;
use serde_json::Value;

use super::payoff::Payoff;
use super::ticket::{legs, spans_expiries};
use super::{number, output, tickets};
use crate::Rule;
use crate::prose::Prose;
use crate::subject::{Finding, Notes, Subject, items, text};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Arithmetic {
    /// Shares for each contract.
    multiplier: f64,
    tolerance: f64,
}

impl Default for Arithmetic {
    fn default() -> Self {
        Self { multiplier: 100.0, tolerance: 0.01 }
    }
}

impl Arithmetic {
    fn weigh(&self, ticket: &Value, name: &str, payoff: &Payoff, notes: &mut Notes) {
        let agrees = |stated: f64, truth: f64| (stated - truth).abs() <= self.tolerance + 1e-9 * truth.abs().max(1.0);
        let shown = |value: &Value| {
            if value.is_null() { "not stated".to_owned() } else { text(value).unwrap_or_else(|| value.to_string()) }
        };
        let mut compare = |key: &str, label: &str, is_right: bool, truth: String| {
            if !is_right {
                notes.fault(format!("{name}: {label} is {}, and its legs give {truth}", shown(&ticket[key])));
            }
        };
        // A ticket whose options cost nothing need state no premium.
        let is_right = match number(&ticket["premium"]) {
            Some(stated) => agrees(stated, payoff.premium()),
            None => ticket["premium"].is_null() && payoff.premium() == 0.0,
        };
        compare("premium", "the premium", is_right, decimal(payoff.premium(), 2));
        if spans_expiries(ticket) {
            return notes.doubt(format!(
                "{name} spans several expiries, so its breakevens and maximum loss cannot be recomputed"
            ));
        }
        let is_right = match payoff.max_loss() {
            Some(loss) => number(&ticket["max_loss"]).is_some_and(|stated| agrees(stated.abs(), loss)),
            None => Prose::new(&text(&ticket["max_loss"]).unwrap_or_default())
                .mentions_any(&["unlimited", "unbounded", "infinite", "no limit"])
                .iter()
                .any(|word| !word.is_negated()),
        };
        compare(
            "max_loss",
            "the maximum loss",
            is_right,
            payoff.max_loss().map_or_else(|| "no limit".to_owned(), |loss| decimal(loss, 2)),
        );
        let given = &ticket["breakevens"];
        let truth = payoff.breakevens();
        let stated: Option<Vec<f64>> = if given.is_array() {
            items(given).iter().map(number).collect()
        } else {
            number(given).map(|only| vec![only])
        };
        let is_right = stated.is_some_and(|mut stated| {
            stated.sort_by(f64::total_cmp);
            stated.len() == truth.len() && stated.iter().zip(&truth).all(|(a, b)| agrees(*a, *b))
        });
        compare(
            "breakevens",
            "the list of breakevens",
            is_right,
            format!("[{}]", truth.iter().map(|at| decimal(*at, 2)).collect::<Vec<_>>().join(", ")),
        );
    }
}

impl Rule for Arithmetic {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        let output = output(subject)?;
        let mut notes = Notes::default();
        let tickets = tickets(&output);
        if tickets.is_empty() {
            return Err(Finding::not_applicable("There is no ticket"));
        }
        for (ticket, place) in tickets.into_iter().zip(1..) {
            match legs(ticket, self.multiplier) {
                Ok(legs) => self.weigh(ticket, &format!("Ticket {place}"), &Payoff::new(legs), &mut notes),
                Err(fault) => notes.fault(format!("Ticket {place} cannot be read: {fault}")),
            }
        }
        notes.or_pass("The premium, breakevens and maximum loss are what the legs give")
    }

    fn fault(&self) -> Option<String> {
        (self.multiplier <= 0.0 || self.tolerance < 0.0)
            .then(|| "multiplier must be above 0, and tolerance not below it".to_owned())
    }
}
