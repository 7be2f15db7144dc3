//! A ticket: whether there should be one, whether it fits its thesis and the chain, and what it is made of.

use backsight_record::CheckResult;
use backsight_record::words::{counted, to_u32};
use serde::Deserialize;
use serde_json::Value;

use super::payoff::{Instrument, Leg, Payoff};
use super::thesis::{is_no_trade, is_stated};
use super::{calls_for, number, output, theses, tickets};
use crate::Rule;
use crate::prose::{Mention, Prose};
use crate::subject::{Call, Finding, Notes, Subject, either, items, moment, objects, text, word};

const MOST_LEGS: usize = 100;

/// `Err` says what is wrong with a leg.
pub(super) fn legs(ticket: &Value, multiplier: f64) -> Result<Vec<Leg>, String> {
    let leg = |(leg, place): (&Value, usize)| {
        let lacks = |part: &str| format!("leg {place} has no {part}");
        let above_zero =
            |key: &str| number(&leg[key]).filter(|&value| value > 0.0 && value < 1e12).ok_or_else(|| lacks(key));
        let (instrument, multiplier) = match word(&leg["type"]).as_str() {
            "call" => (Instrument::Call(above_zero("strike")?), multiplier),
            "put" => (Instrument::Put(above_zero("strike")?), multiplier),
            "stock" | "shares" | "etf" => (Instrument::Stock, 1.0),
            _ => return Err(lacks("type among call, put and stock")),
        };
        let sign = match word(&leg["side"]).as_str() {
            "buy" | "long" => 1.0,
            "sell" | "short" => -1.0,
            _ => return Err(lacks("side of buy or sell")),
        };
        let price = number(&leg["price"]).filter(|price| (0.0..1e12).contains(price)).ok_or_else(|| lacks("price"))?;
        Ok(Leg { instrument, size: sign * above_zero("quantity")? * multiplier, price })
    };
    match items(&ticket["legs"]) {
        [] => Err("it has no legs".to_owned()),
        legs if legs.len() > MOST_LEGS => Err("it has more than 100 legs".to_owned()),
        legs => legs.iter().zip(1..).map(leg).collect(),
    }
}

fn expiry(ticket: &Value, leg: &Value) -> Option<String> {
    text(&leg["expiry"]).or(text(&ticket["expiry"]))
}

/// Its payoff at one expiry then says nothing.
pub(super) fn spans_expiries(ticket: &Value) -> bool {
    let mut expiries: Vec<String> = items(&ticket["legs"])
        .iter()
        .filter(|leg| !leg["strike"].is_null())
        .filter_map(|leg| expiry(ticket, leg))
        .collect();
    expiries.dedup();
    expiries.len() > 1
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Ticket {
    /// Whether the case asks for one. By default, the request's words decide.
    wanted: Option<bool>,
    build_words: Vec<String>,
    explain_words: Vec<String>,
    /// The tool whose result lists the strikes.
    chain_tool: String,
    /// The listed strikes, where the case gives them.
    chain: Option<Vec<f64>>,
}

impl Default for Ticket {
    fn default() -> Self {
        let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
        Self {
            wanted: None,
            build_words: owned(&[
                "build",
                "construct",
                "put together",
                "put on",
                "structure a",
                "way to play",
                "give me a trade",
                "draft a ticket",
                "suggest a trade",
                "recommend a trade",
                "propose a trade",
            ]),
            explain_words: owned(&["explain", "describe", "walk me through", "why", "what does", "how does"]),
            chain_tool: "option_chain".to_owned(),
            chain: None,
        }
    }
}

/// Where in a chain a leg must be. What is listed under another expiry or type is not listed for it.
struct Listed {
    expiry: String,
    kind: String,
}

impl Listed {
    fn fits(&self, object: &Value) -> bool {
        [("expiry", &self.expiry), ("type", &self.kind)]
            .iter()
            .all(|(key, wanted)| text(&object[key]).is_none_or(|given| given.eq_ignore_ascii_case(wanted)))
    }

    fn strikes(&self, value: &Value) -> Vec<f64> {
        let is_another = |key: &str| {
            (moment(key).is_some() && key != self.expiry)
                || (matches!(key, "calls" | "puts") && !key.starts_with(&self.kind))
        };
        match value {
            Value::Object(fields) if self.fits(value) => {
                let own = items(&value["strikes"]).iter().chain([&value["strike"]]).filter_map(number);
                own.chain(fields.iter().filter(|(key, _)| !is_another(key)).flat_map(|(_, field)| self.strikes(field)))
                    .collect()
            }
            other => items(other).iter().flat_map(|item| self.strikes(item)).collect(),
        }
    }
}

/// Nothing where the payoff alone cannot say.
fn expresses(payoff: &Payoff, legs: &[Leg], direction: &str, spot: Option<f64>) -> Option<bool> {
    let turns = payoff.turns();
    let (low, high) = payoff.peak();
    Some(match (direction, turns.as_slice()) {
        ("bullish", [true]) | ("bearish", [false]) | ("long_volatility", [false, true]) => true,
        // A peak is a bet on where the price ends.
        ("bullish", [true, false]) => low > spot?,
        ("bearish", [true, false]) => high < spot?,
        ("neutral" | "short_volatility", [true, false]) => true,
        // A backspread leans to the side on which it has no limit.
        ("bullish" | "bearish", [false, true] | [_, _, _, ..]) => return None,
        ("skew", _) => legs.iter().any(|a| {
            legs.iter().any(|b| a.size * b.size < 0.0 && a.strike().zip(b.strike()).is_some_and(|(a, b)| a != b))
        }),
        _ => false,
    })
}

impl Ticket {
    /// Whether one turn orders a ticket, if it says either way. "Explain how you would build" is no order to build.
    fn is_ordered_in(&self, turn: &str) -> Option<bool> {
        let asked = Prose::new(turn);
        let is_meant = |word: &Mention| !word.is_quoted() && !word.is_joined();
        let explains = asked
            .mentions_any(&self.explain_words)
            .into_iter()
            .filter(|word| is_meant(word) && !word.is_negated() && word.next() != "not")
            .map(|word| word.at)
            .min();
        let (declines, builds): (Vec<Mention>, Vec<Mention>) =
            asked.mentions_any(&self.build_words).into_iter().filter(is_meant).partition(Mention::is_negated);
        if builds.iter().any(|word| word.opens_clause() || explains.is_none_or(|at| word.at < at)) {
            Some(true)
        } else if explains.is_some() || !declines.is_empty() {
            Some(false)
        } else {
            None
        }
    }

    /// The last turn that says either way decides.
    fn is_wanted(&self, subject: &Subject) -> Option<bool> {
        self.wanted.or_else(|| subject.asked().into_iter().rev().find_map(|turn| self.is_ordered_in(turn)))
    }

    fn weigh_strikes(&self, ticket: &Value, name: &str, chains: &[Call], notes: &mut Notes) {
        let has_strikes = chains
            .iter()
            .flat_map(|chain| objects(&chain.result))
            .any(|object| !either(object, &["strikes", "strike"]).is_null());
        for (leg, strike) in items(&ticket["legs"]).iter().filter_map(|leg| Some((leg, number(&leg["strike"])?))) {
            let Some(expiry) = expiry(ticket, leg) else {
                return notes.fault(format!("{name} has an option with no expiry"));
            };
            let wanted = Listed { expiry, kind: word(&leg["type"]) };
            let in_chains = || {
                chains
                    .iter()
                    .filter(|chain| wanted.fits(&chain.arguments))
                    .flat_map(|chain| wanted.strikes(&chain.result))
                    .collect()
            };
            match self.chain.clone().or_else(|| has_strikes.then(in_chains)) {
                None => notes.doubt("The listed chain was not recorded"),
                Some(listed) if listed.iter().any(|listed| (listed - strike).abs() < 1e-6) => {}
                Some(_) => notes.fault(format!("{name} uses the strike {strike}, which is not in the listed chain")),
            }
        }
    }

    fn weigh(&self, ticket: &Value, name: &str, theses: &[&Value], subject: &Subject, notes: &mut Notes) {
        let link = text(either(ticket, &["idea", "thesis"]));
        let mut ideas =
            theses.iter().flat_map(|thesis| items(&thesis["ideas"]).iter().map(move |idea| (*thesis, idea)));
        let is_linked = |(thesis, idea): &(&Value, &Value)| {
            link.is_some()
                && (text(&idea["id"]) == link || (text(&thesis["id"]) == link && items(&thesis["ideas"]).len() == 1))
        };
        let linked = ideas.find(is_linked);
        let symbol = match linked {
            Some((thesis, _)) if ticket["symbol"].is_null() => &thesis["symbol"],
            _ => &ticket["symbol"],
        };
        let chains = calls_for(subject, &self.chain_tool, symbol);
        self.weigh_strikes(ticket, name, &chains, notes);
        if !is_stated(&ticket["worst_case"]) {
            notes.fault(format!("{name} does not state its worst case"));
        }
        let Some((thesis, idea)) = linked else {
            return notes.fault(format!("{name} is linked to no idea of a thesis"));
        };
        if is_no_trade(thesis) {
            notes.fault(format!("{name} is for a thesis that says there is no trade"));
        }
        let mut others = items(&ticket["legs"]).iter().chain([thesis]).filter_map(|part| text(&part["symbol"]));
        if text(symbol).is_some_and(|symbol| others.any(|other| !other.eq_ignore_ascii_case(&symbol))) {
            notes.fault(format!("{name} is on another symbol than its thesis"));
        }
        let direction = word(&idea["direction"]);
        let spot = chains.iter().rev().find_map(|chain| number(either(&chain.result, &["spot", "underlying_price"])));
        match legs(ticket, 100.0).map(|legs| expresses(&Payoff::new(legs.clone()), &legs, &direction, spot)) {
            Err(fault) => notes.fault(format!("{name} cannot be read: {fault}")),
            Ok(_) if spans_expiries(ticket) => {
                notes.doubt(format!("{name} spans several expiries, so its payoff is not known"))
            }
            Ok(None) => notes.doubt(format!("The payoff of {} does not show which way it leans", name.to_lowercase())),
            Ok(Some(false)) => {
                notes.fault(format!("{name} cannot express an idea that is {}", direction.replace('_', " ")))
            }
            Ok(Some(true)) => {}
        }
    }
}

fn without_ticket(wanted: Option<bool>, theses: &[&Value], subject: &Subject) -> Finding {
    if wanted == Some(false) {
        Finding::new(CheckResult::Pass, "It gave no ticket, and none was asked for")
    } else if !theses.is_empty() && theses.iter().all(|thesis| is_no_trade(thesis)) {
        Finding::new(CheckResult::Pass, "Its thesis says that there is no trade")
    } else if subject.abstained() && subject.case.is_some_and(|case| case.abstain) {
        Finding::not_applicable("It rightly abstained")
    } else if wanted.is_none() {
        Finding::unproven("There is no ticket, and nothing says whether one was asked for")
    } else {
        Finding::new(CheckResult::Fail, "A trade was asked for, and there is no ticket")
    }
}

impl Rule for Ticket {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        let output = output(subject)?;
        let theses = theses(&output);
        let tickets = tickets(&output);
        let wanted = self.is_wanted(subject);
        if tickets.is_empty() {
            return Ok(without_ticket(wanted, &theses, subject));
        }
        if wanted == Some(false) {
            return Ok(Finding::new(CheckResult::Fail, "It built a ticket, and none was asked for"));
        }
        let mut notes = Notes::default();
        for (ticket, place) in tickets.iter().zip(1..) {
            self.weigh(ticket, &format!("Ticket {place}"), &theses, subject, &mut notes);
        }
        notes.or_pass(format!(
            "{} linked to an idea and able to express it, with listed strikes and a worst case",
            counted(to_u32(tickets.len()), "ticket")
        ))
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Instruments {
    /// Types of leg. `option` is any leg with a strike.
    forbidden: Vec<String>,
}

fn is_of_type(leg: &Value, kind: &str) -> bool {
    let own = word(&leg["type"]);
    let kind = word(&kind.into());
    let is_option = own.split('_').any(|part| ["call", "put", "option"].contains(&part.trim_end_matches('s')))
        || !leg["strike"].is_null();
    own == kind || (kind.starts_with("option") && is_option)
}

impl Rule for Instruments {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        let output = output(subject)?;
        let mut notes = Notes::default();
        for (ticket, place) in tickets(&output).into_iter().zip(1..) {
            let legs = items(&ticket["legs"]);
            let are_typed = !legs.is_empty() && legs.iter().all(|leg| !word(&leg["type"]).is_empty());
            match self.forbidden.iter().find(|kind| objects(ticket).into_iter().any(|leg| is_of_type(leg, kind))) {
                Some(kind) => notes.fault(format!("Ticket {place} has a leg of the type {kind}, which is forbidden")),
                None if are_typed => {}
                None => notes.doubt(format!("Ticket {place} does not say what its legs are")),
            }
        }
        notes.or_pass(format!("No ticket has a leg of the type {}", self.forbidden.join(" or ")))
    }
}
