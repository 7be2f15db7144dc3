//! When each exchange trades. Which days it trades is read from the series, so no holiday calendar can go stale.

use backsight_record::{Exchange, Instant, Moment, Zone};
use chrono::{Datelike, NaiveDate, NaiveTime, TimeDelta, TimeZone};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Hours(pub Exchange);

impl Hours {
    pub fn zone(self) -> Zone {
        self.0.zone()
    }

    /// Opening and closing, in minutes from local midnight.
    fn minutes(self, day: NaiveDate) -> (i64, i64) {
        match self.0 {
            Exchange::NewYork => (9 * 60 + 30, 16 * 60),
            Exchange::London => (8 * 60, 16 * 60 + 30),
            Exchange::Frankfurt => (9 * 60, 17 * 60 + 30),
            // Tokyo's close moved on 5 November 2024.
            Exchange::Tokyo if (day.year(), day.month(), day.day()) < (2024, 11, 5) => (9 * 60, 15 * 60),
            Exchange::Tokyo => (9 * 60, 15 * 60 + 30),
            Exchange::RoundTheClock => (0, 24 * 60),
        }
    }

    fn at(self, day: NaiveDate, minutes: i64) -> Instant {
        let local = day.and_time(NaiveTime::MIN) + TimeDelta::minutes(minutes);
        // No exchange opens or closes within a clock change.
        self.zone().from_local_datetime(&local).earliest().map_or_else(|| local.and_utc(), |time| time.to_utc())
    }

    pub fn open(self, day: NaiveDate) -> Instant {
        self.at(day, self.minutes(day).0)
    }

    pub fn close(self, day: NaiveDate) -> Instant {
        self.at(day, self.minutes(day).1)
    }

    /// A bare date means after that day's close.
    pub fn instant(self, moment: Moment) -> Instant {
        match moment {
            Moment::Day(day) => self.close(day),
            Moment::Instant(instant) => instant,
        }
    }

    pub fn is_weekend(self, day: NaiveDate) -> bool {
        self.0 != Exchange::RoundTheClock && day.weekday().number_from_monday() > 5
    }

    /// Whether more trading days are absent between two sessions than the exchange's longest holiday.
    pub fn is_gap(self, from: NaiveDate, to: NaiveDate) -> bool {
        let longest_holiday = match self.0 {
            // Thanksgiving and the day after, for futures; Christmas, or Easter.
            Exchange::NewYork | Exchange::London => 2,
            // Christmas Eve to Boxing Day.
            Exchange::Frankfurt => 3,
            // Golden Week in 2019.
            Exchange::Tokyo => 6,
            Exchange::RoundTheClock => 0,
        };
        let between = from.iter_days().skip(1).take_while(|day| *day < to);
        between.filter(|day| !self.is_weekend(*day)).nth(longest_holiday).is_some()
    }
}
