//! A subject's prices as one close for each session.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use backsight_record::{Audience, Exchange, Finite, Ledger, Moment, Name, Quote};
use chrono::{Datelike, TimeDelta};

use crate::hours::Hours;

/// Some feeds stamp a close a little after the bell.
const LATEST_STAMP: TimeDelta = TimeDelta::hours(2);

pub(crate) struct Series {
    pub hours: Hours,
    /// By rising day.
    pub closes: Vec<Quote>,
}

impl Series {
    fn new(prices: &[(Moment, Finite)], exchange: Option<Exchange>) -> Self {
        // With no exchange named, only a series that trades on both days of the weekend is not taken as New York's.
        let trades_on = |weekday: u32| {
            prices.iter().any(|(at, _)| at.day(backsight_record::Zone::UTC).weekday().number_from_monday() == weekday)
        };
        let hours = Hours(exchange.unwrap_or(if trades_on(6) && trades_on(7) {
            Exchange::RoundTheClock
        } else {
            Exchange::NewYork
        }));
        let latest = prices.iter().map(|&(at, _)| hours.instant(at)).max();
        let mut by_day = BTreeMap::new();
        for &(at, price) in prices {
            let (day, time) = (at.day(hours.zone()), hours.instant(at));
            let past_close = time - hours.close(day);
            // Of prices through the day, the close is the last in the session, or failing any, the first stamped after it.
            let rank = (past_close > TimeDelta::zero(), past_close.abs());
            if past_close <= LATEST_STAMP
                && latest >= Some(hours.close(day))
                && by_day.get(&day).is_none_or(|&(known, _)| rank < known)
            {
                by_day.insert(day, (rank, price));
            }
        }
        Self { hours, closes: by_day.into_iter().map(|(day, (_, price))| Quote { day, price }).collect() }
    }

    /// The last session that had closed by then.
    pub fn last_closed(&self, time: backsight_record::Instant) -> Option<usize> {
        self.closes.partition_point(|close| self.hours.close(close.day) <= time).checked_sub(1)
    }
}

/// The move as a share of the start's size, so that a negative price keeps the right sign.
pub(crate) fn change(start: Quote, end: Quote) -> Option<Finite> {
    Finite::new((end.price.get() - start.price.get()) / start.price.get().abs())
}

type Source<'a> = (&'a Audience, &'a Name);

/// The ledger's series, each built when it is first needed.
pub(crate) struct Prices<'a> {
    by_source: BTreeMap<Source<'a>, Vec<(Moment, Finite)>>,
    built: HashMap<(Audience, Name, Option<Exchange>), Rc<Series>>,
}

impl<'a> Prices<'a> {
    pub fn new(ledger: &'a Ledger) -> Self {
        let mut prices: BTreeMap<Source, Vec<_>> = BTreeMap::new();
        for (key, entry) in &ledger.prices {
            if let Some(price) = entry.current().and_then(|price| price.price) {
                prices.entry((&key.audience, &key.subject)).or_default().push((key.at, price));
            }
        }
        Self { by_source: prices, built: HashMap::new() }
    }

    /// The audience's own prices, else the shared ones, else the house's. Never another client's.
    pub fn series(&mut self, audience: &Audience, subject: &Name, exchange: Option<Exchange>) -> Option<Rc<Series>> {
        let found = |owner| self.by_source.get(&(owner, subject)).map(|prices| (owner, prices));
        let (owner, prices) = [audience, &Audience::Shared, &Audience::House].into_iter().find_map(found)?;
        Some(
            self.built
                .entry((owner.clone(), subject.clone(), exchange))
                .or_insert_with(|| Rc::new(Series::new(prices, exchange)))
                .clone(),
        )
    }
}
