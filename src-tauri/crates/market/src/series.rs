//! A subject's prices as one close for each session.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use backsight_record::{Audience, Exchange, Finite, Instant, Moment, Name, Price, Quote, RevisionMap, Zone};
use chrono::{Datelike, NaiveDate, NaiveTime, TimeDelta};

use crate::calendar::Calendar;

/// A price this near the bell stands for the close. An earlier one would let a later call see part of its own move.
const NEAR: TimeDelta = TimeDelta::minutes(15);
/// Some feeds stamp an exchange's close well after the bell.
const LATEST_STAMP: TimeDelta = TimeDelta::hours(2);

/// How feeds write a price that they do not have.
const PLACEHOLDERS: [f64; 3] = [0.0, -999.0, -9999.0];

struct Tick {
    at: Moment,
    /// Of the bar that starts then.
    length: Option<TimeDelta>,
    price: Finite,
    recorded: Instant,
}

/// Why a tick could be a session's close, the best reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    BareDate,
    /// A bar of a day or more, or the day's last bar if it is stamped at the bell.
    ClosingBar,
    /// A shorter bar that runs up to the bell, and starts this long before it.
    BarBeforeBell(TimeDelta),
    BeforeBell(TimeDelta),
    AfterBell(TimeDelta),
    /// The day's only price, stamped no later than the open.
    OnlyOfDay,
}

impl Tick {
    /// The session whose close it could be. `is_alone` and `is_last` are among the ticks of its local day.
    fn closes(&self, calendar: Calendar, is_alone: bool, is_last: bool) -> Option<(NaiveDate, Rank)> {
        let Moment::Instant(time) = self.at else { return Some((self.at.day(Zone::UTC), Rank::BareDate)) };
        let local = self.at.day(calendar.zone());
        let session = calendar.session_day(self.at);
        match self.length {
            // A week or a month closes with its last session.
            Some(length) if length > TimeDelta::days(1) => {
                let mut days = (1..=7).map(|back| (time + length - TimeDelta::days(back)).date_naive());
                let is_session = |&day: &NaiveDate| Calendar::of(calendar.exchange).trades_on(day);
                Some((days.find(is_session)?, Rank::ClosingBar))
            }
            Some(length) if length == TimeDelta::days(1) => Some((session, Rank::ClosingBar)),
            // Regular hours that end with a bar at the bell are stamped with their ends, or end with the auction.
            Some(_) if is_last && !calendar.is_continuous() && time == calendar.close(local) => {
                Some((local, Rank::ClosingBar))
            }
            Some(length) => {
                let close = calendar.close(session);
                (time < close && time + length + NEAR >= close).then_some((session, Rank::BarBeforeBell(close - time)))
            }
            None => {
                let latest = if calendar.is_continuous() { NEAR } else { LATEST_STAMP };
                for day in [Some(local), local.pred_opt()].into_iter().flatten() {
                    let past = time - calendar.close(day);
                    if (-NEAR..=latest).contains(&past) {
                        let rank =
                            if past > TimeDelta::zero() { Rank::AfterBell(past) } else { Rank::BeforeBell(-past) };
                        return Some((day, rank));
                    }
                }
                // One price a day, stamped no later than the open, is that day's bar.
                let is_daily = is_alone && !calendar.is_continuous() && time <= calendar.open(local);
                is_daily.then_some((local, Rank::OnlyOfDay))
            }
        }
    }
}

/// A price at midnight may have been stored under its bare date, and later under its time. It is not that day's close.
fn drop_midnights_stored_as_days(ticks: &mut Vec<Tick>) {
    let at_midnight = |tick: &Tick| match tick.at {
        Moment::Instant(time) if time.time() == NaiveTime::MIN => Some((time.date_naive(), tick.price)),
        _ => None,
    };
    let midnights: HashMap<NaiveDate, Finite> = ticks.iter().filter_map(at_midnight).collect();
    ticks.retain(|tick| !matches!(tick.at, Moment::Day(day) if midnights.get(&day) == Some(&tick.price)));
}

pub(crate) struct Series {
    pub calendar: Calendar,
    /// By rising day.
    pub closes: Vec<Quote>,
    /// It has prices on several days, and none of them is a close.
    pub misses_the_bell: bool,
    /// By rule: the regime as of each close, once it has been worked out.
    pub regimes: Mutex<HashMap<Name, Vec<Option<Name>>>>,
}

impl Series {
    fn new(ticks: &[Tick], exchange: Option<Exchange>) -> Self {
        // With no exchange named, only a series that trades on both days of the weekend is not taken as New York's.
        let trades_on =
            |weekday: u32| ticks.iter().any(|tick| tick.at.day(Zone::UTC).weekday().number_from_monday() == weekday);
        let assumed = if trades_on(6) && trades_on(7) { Exchange::RoundTheClock } else { Exchange::NewYork };
        let calendar = Calendar { exchange: exchange.unwrap_or(assumed), is_assumed: exchange.is_none() };
        let local = |tick: &Tick| tick.at.day(calendar.zone());
        let latest = ticks.iter().map(|tick| calendar.instant(tick.at) + tick.length.unwrap_or_default()).max();
        let mut by_day = BTreeMap::new();
        for of_day in ticks.chunk_by(|a, b| local(a) == local(b)) {
            for (tick, place) in of_day.iter().zip(1..) {
                let Some((day, rank)) = tick.closes(calendar, of_day.len() == 1, place == of_day.len()) else {
                    continue;
                };
                // A price that was stored before its session ended is not that session's close, whatever its date.
                let is_finished = tick.recorded >= calendar.close(day)
                    && (rank == Rank::OnlyOfDay || latest >= Some(calendar.close(day)));
                if is_finished && by_day.get(&day).is_none_or(|&(known, _)| rank < known) {
                    by_day.insert(day, (rank, tick.price));
                }
            }
        }
        let mut closes: Vec<Quote> = by_day.into_iter().map(|(day, (_, price))| Quote { day, price }).collect();
        // Vendors fill a holiday with the close before it.
        closes.dedup_by(|later, earlier| {
            later.price == earlier.price && !calendar.is_assumed && !calendar.trades_on(later.day)
        });
        let misses_the_bell = closes.is_empty() && ticks.chunk_by(|a, b| local(a) == local(b)).count() > 2;
        Self { calendar, closes, misses_the_bell, regimes: Mutex::default() }
    }

    /// The last session that had closed by then.
    pub fn last_closed(&self, time: Instant) -> Option<usize> {
        self.closes.partition_point(|close| self.calendar.close(close.day) <= time).checked_sub(1)
    }
}

/// The move as a share of the start's size, so that a negative price keeps the right sign.
pub(crate) fn change(start: Quote, end: Quote) -> Option<Finite> {
    Finite::new((end.price.get() - start.price.get()) / start.price.get().abs())
}

type Source = (Audience, Name);

/// A series depends on the hours that it is read against.
type BuiltSeries = HashMap<(Source, Option<Exchange>), Arc<Series>>;

/// The prices of some subjects. Each series is built when it is first needed, by whichever thread needs it.
#[derive(Default)]
pub struct Prices {
    by_source: HashMap<Source, Vec<Tick>>,
    built: Mutex<BuiltSeries>,
}

impl Prices {
    /// The map must hold all the prices of each of its subjects.
    pub fn of(prices: &RevisionMap<Price>) -> Self {
        let mut by_source: HashMap<Source, Vec<Tick>> = HashMap::new();
        for (key, entry) in prices {
            let Some(stored) = entry.current() else { continue };
            let ticks = by_source.entry((key.audience.clone(), key.subject.clone())).or_default();
            if let Some(price) = stored.price.filter(|price| !PLACEHOLDERS.contains(&price.get())) {
                let length = stored.bar_seconds.map(|seconds| TimeDelta::seconds(seconds.into()));
                ticks.push(Tick { at: key.at, length, price, recorded: entry.last_stated(|own| own.price.is_some()) });
            }
        }
        by_source.values_mut().for_each(drop_midnights_stored_as_days);
        Self { by_source, built: Mutex::default() }
    }

    /// The prices of several sets of subjects, as one.
    pub fn joined(parts: Vec<Self>) -> Self {
        Self { by_source: parts.into_iter().flat_map(|part| part.by_source).collect(), built: Mutex::default() }
    }

    /// The audience's own prices, else the shared ones, else the house's. Never another client's.
    pub(crate) fn series(
        &self,
        audience: &Audience,
        subject: &Name,
        exchange: Option<Exchange>,
    ) -> Option<Arc<Series>> {
        let found = |owner: &Audience| self.by_source.get_key_value(&(owner.clone(), subject.clone()));
        let (source, ticks) = [audience, &Audience::Shared, &Audience::House].into_iter().find_map(found)?;
        let mut built = self.built.lock().unwrap_or_else(PoisonError::into_inner);
        Some(built.entry((source.clone(), exchange)).or_insert_with(|| Arc::new(Series::new(ticks, exchange))).clone())
    }
}
