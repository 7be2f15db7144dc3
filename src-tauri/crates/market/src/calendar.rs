//! When each exchange trades.

use std::collections::HashMap;
use std::sync::LazyLock;

use backsight_record::{Exchange, Instant, Moment, Zone};
use chrono::{Datelike, NaiveDate, NaiveTime, TimeDelta, TimeZone, Weekday};

/// Opening and closing, in minutes from local midnight.
type Hours = (i64, i64);

#[derive(Default)]
struct Listed {
    /// By rising year.
    usual: Vec<(i32, Hours)>,
    /// Weekdays that were closed, or had other hours.
    odd: HashMap<NaiveDate, Option<Hours>>,
}

static LISTED: LazyLock<HashMap<&str, Listed>> = LazyLock::new(|| {
    let mut all: HashMap<&str, Listed> = HashMap::new();
    let mut code = "";
    for line in include_str!("calendars.txt").lines().filter(|line| !line.starts_with('#')) {
        if line.starts_with('X') {
            code = line;
        } else {
            add_year(all.entry(code).or_default(), line);
        }
    }
    all
});

fn hours(text: &str) -> Option<Hours> {
    let minutes = |time: &str| time.parse::<i64>().ok().map(|time| time / 100 * 60 + time % 100);
    let (open, close) = text.split_once('-')?;
    minutes(open).zip(minutes(close))
}

fn add_year(listed: &mut Listed, line: &str) -> Option<()> {
    let mut words = line.split(' ');
    let year = words.next()?.parse().ok()?;
    listed.usual.push((year, hours(words.next()?)?));
    for word in words {
        let (day, own) = word.split_once('=').unwrap_or((word, ""));
        let day: u32 = day.parse().ok()?;
        listed.odd.insert(NaiveDate::from_ymd_opt(year, day / 100, day % 100)?, hours(own));
    }
    Some(())
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Calendar {
    pub exchange: Exchange,
    /// Nobody named the exchange, so its holidays may be other than these.
    pub is_assumed: bool,
}

fn is_closed(exchange: Exchange, day: NaiveDate) -> bool {
    LISTED.get(exchange.code()).is_some_and(|listed| listed.odd.get(&day) == Some(&None))
}

/// A holiday of a nearby market or of the United States' offices, or a day that bridges one of New York's.
fn may_be_holiday(day: NaiveDate) -> bool {
    let is_beside_one =
        [day.pred_opt(), day.succ_opt()].into_iter().flatten().any(|day| is_closed(Exchange::NewYork, day));
    let is_veterans_day =
        day.month() == 11 && matches!((day.day(), day.weekday()), (11, _) | (10, Weekday::Fri) | (12, Weekday::Mon));
    is_beside_one
        || is_veterans_day
        || [Exchange::London, Exchange::Frankfurt, Exchange::Toronto].into_iter().any(|other| is_closed(other, day))
}

impl Calendar {
    pub fn of(exchange: Exchange) -> Self {
        Self { exchange, is_assumed: false }
    }

    pub fn zone(self) -> Zone {
        self.exchange.zone()
    }

    /// One session ends as the next begins, or nearly.
    pub fn is_continuous(self) -> bool {
        matches!(self.exchange, Exchange::RoundTheClock | Exchange::Fx | Exchange::Cme)
    }

    /// A day that is closed has the hours that it would have had. So have the years beyond the list.
    fn hours(self, day: NaiveDate) -> Hours {
        if let Some(listed) = LISTED.get(self.exchange.code()) {
            if let Some(&Some(hours)) = listed.odd.get(&day) {
                return hours;
            }
            let year = listed.usual.partition_point(|&(year, _)| year <= day.year()).saturating_sub(1);
            return listed.usual.get(year).map(|&(_, hours)| hours).unwrap_or_default();
        }
        match self.exchange {
            // These two open on the evening before.
            Exchange::Fx => (-7 * 60, 17 * 60),
            Exchange::Cme => (-7 * 60, 16 * 60),
            _ => (0, 24 * 60),
        }
    }

    fn at(self, day: NaiveDate, minutes: i64) -> Instant {
        let local = day.and_time(NaiveTime::MIN) + TimeDelta::minutes(minutes);
        // No exchange opens or closes within a clock change.
        self.zone().from_local_datetime(&local).earliest().map_or_else(|| local.and_utc(), |time| time.to_utc())
    }

    pub fn open(self, day: NaiveDate) -> Instant {
        self.at(day, self.hours(day).0)
    }

    pub fn close(self, day: NaiveDate) -> Instant {
        self.at(day, self.hours(day).1)
    }

    /// A bare date means after that day's close.
    pub fn instant(self, moment: Moment) -> Instant {
        match moment {
            Moment::Day(day) => self.close(day),
            Moment::Instant(instant) => instant,
        }
    }

    /// The local day, or the next once its session has opened.
    pub fn session_day(self, moment: Moment) -> NaiveDate {
        let day = moment.day(self.zone());
        match (moment, day.succ_opt()) {
            (Moment::Instant(time), Some(next)) if time >= self.open(next) && !self.is_weekend(next) => next,
            _ => day,
        }
    }

    pub fn is_weekend(self, day: NaiveDate) -> bool {
        self.exchange != Exchange::RoundTheClock && day.weekday().number_from_monday() > 5
    }

    /// Whether there should be a close on that day. CME settles no prices on New York's holidays.
    pub fn trades_on(self, day: NaiveDate) -> bool {
        let is_holiday = match self.exchange {
            Exchange::RoundTheClock => false,
            Exchange::Fx => [(1, 1), (12, 25)].contains(&(day.month(), day.day())),
            Exchange::Cme => is_closed(Exchange::NewYork, day),
            other => is_closed(other, day) || (self.is_assumed && may_be_holiday(day)),
        };
        !self.is_weekend(day) && !is_holiday
    }

    /// The first trading day after one day and before another.
    pub fn first_between(self, from: NaiveDate, to: NaiveDate) -> Option<NaiveDate> {
        from.iter_days().skip(1).take_while(|day| *day < to).find(|&day| self.trades_on(day))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(text: &str) -> NaiveDate {
        text.parse().unwrap()
    }

    #[test]
    fn every_exchange_with_a_code_has_its_years() {
        for exchange in Exchange::all().filter(|exchange| !Calendar::of(*exchange).is_continuous()) {
            let years: Vec<i32> = LISTED[exchange.code()].usual.iter().map(|&(year, _)| year).collect();
            assert!(years.contains(&2000) && years.contains(&2026), "{exchange:?}");
        }
    }

    /// From the exchanges' published calendars.
    #[test]
    fn holidays_and_half_days_are_known() {
        let [new_york, london, tokyo] = [Exchange::NewYork, Exchange::London, Exchange::Tokyo].map(Calendar::of);
        assert!(!new_york.trades_on(day("2025-11-27")) && london.trades_on(day("2025-11-27")));
        assert!(!london.trades_on(day("2025-04-21")) && new_york.trades_on(day("2025-04-21")));
        assert_eq!(new_york.close(day("2025-11-28")).to_rfc3339(), "2025-11-28T18:00:00+00:00");
        assert_eq!(tokyo.close(day("2024-11-01")).to_rfc3339(), "2024-11-01T06:00:00+00:00");
        assert_eq!(tokyo.close(day("2024-11-05")).to_rfc3339(), "2024-11-05T06:30:00+00:00");
    }

    #[test]
    fn an_evening_belongs_to_the_next_session_where_that_has_opened() {
        let of = |time: &str| Calendar::of(Exchange::Fx).session_day(time.parse().unwrap());
        assert_eq!(of("2025-03-03T18:00:00-05:00"), day("2025-03-04"));
        assert_eq!(of("2025-03-07T18:00:00-05:00"), day("2025-03-07"));
        assert_eq!(of("2025-03-09T18:00:00-04:00"), day("2025-03-10"));
    }
}
