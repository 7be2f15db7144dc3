use std::fmt;

use chrono::{
    DateTime, Datelike, FixedOffset, NaiveDate, NaiveTime, SecondsFormat, SubsecRound, TimeDelta, TimeZone, Utc,
};
pub use chrono_tz::Tz as Zone;
use schemars::JsonSchema;

pub type Instant = DateTime<Utc>;

pub fn zone_names() -> Vec<String> {
    chrono_tz::TZ_VARIANTS.iter().map(|zone| zone.name().to_owned()).collect()
}

pub fn zone_named(name: &str) -> Result<Zone, crate::Expected> {
    let found = chrono_tz::TZ_VARIANTS.iter().find(|zone| zone.name().eq_ignore_ascii_case(name));
    found.copied().ok_or(crate::Expected::new("a time zone such as America/New_York or UTC"))
}

/// A zone whose clocks have this time's offset at this time: a fixed one if there is one.
pub fn zone_with_offset(time: DateTime<FixedOffset>) -> Option<Zone> {
    let has_offset = |zone: &&Zone| time.with_timezone(*zone).naive_local() == time.naive_local();
    let fixed = chrono_tz::TZ_VARIANTS.iter().filter(|zone| zone.name().starts_with("Etc/"));
    fixed.chain(&chrono_tz::TZ_VARIANTS).find(has_offset).copied()
}

/// A time as precisely as it was given. A bare date stays one, so that it is never shown as the day before.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, JsonSchema)]
#[schemars(with = "String")]
pub enum Moment {
    Day(NaiveDate),
    Instant(Instant),
}

/// The earliest and latest instants that a moment may stand for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Span {
    pub first: Instant,
    pub last: Instant,
}

impl Span {
    pub fn surely_before(self, other: Span) -> bool {
        self.last < other.first
    }

    pub fn surely_not_before(self, other: Span) -> bool {
        self.first >= other.last
    }
}

impl Moment {
    pub fn to_the_second(instant: Instant) -> Self {
        Self::Instant(instant.trunc_subsecs(0))
    }

    /// For a person to read: `2026-10-13 09:30 EDT`.
    pub fn written_in(self, zone: Zone) -> String {
        match self {
            Self::Day(day) => day.to_string(),
            Self::Instant(instant) => instant
                .with_timezone(&zone)
                .format(if instant.timestamp() % 60 == 0 { "%F %R %Z" } else { "%F %T %Z" })
                .to_string(),
        }
    }

    pub fn day(self, zone: Zone) -> NaiveDate {
        match self {
            Self::Day(day) => day,
            Self::Instant(instant) => instant.with_timezone(&zone).date_naive(),
        }
    }

    pub fn span(self, zone: Zone) -> Span {
        match self {
            Self::Instant(instant) => Span { first: instant, last: instant },
            Self::Day(day) => Span {
                first: start_of(day, zone),
                last: start_of(day.succ_opt().unwrap_or(day), zone) - TimeDelta::nanoseconds(1),
            },
        }
    }
}

fn start_of(day: NaiveDate, zone: Zone) -> Instant {
    let midnight = day.and_time(NaiveTime::MIN);
    if zone == Zone::UTC {
        return midnight.and_utc();
    }
    // Some zones change their clocks at midnight, so the day's first hour may not exist.
    let local = (0..3).find_map(|hours| zone.from_local_datetime(&(midnight + TimeDelta::hours(hours))).earliest());
    local.map_or_else(|| midnight.and_utc(), |start| start.to_utc())
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // In one piece, since chrono writes a character at a time and every record has days.
            Self::Day(day) if (0..=9999).contains(&day.year()) => {
                let (year, month, day) = (day.year().unsigned_abs(), day.month(), day.day());
                let digit = |number: u32| b'0' + (number % 10) as u8;
                let [a, b, c, d] = [year / 1000, year / 100, year / 10, year].map(digit);
                let text = [a, b, c, d, b'-', digit(month / 10), digit(month), b'-', digit(day / 10), digit(day)];
                f.write_str(str::from_utf8(&text).map_err(|_| fmt::Error)?)
            }
            Self::Day(day) => day.fmt(f),
            Self::Instant(instant) => f.write_str(&instant.to_rfc3339_opts(SecondsFormat::AutoSi, true)),
        }
    }
}

/// A day that is written exactly as YYYY-MM-DD. Most are, and this is many times quicker than a general parser.
#[inline]
pub fn plain_day(text: &str) -> Option<NaiveDate> {
    let &[a, b, c, d, b'-', e, f, b'-', g, h] = text.as_bytes() else { return None };
    let number =
        |digits: &[u8]| digits.iter().try_fold(0, |sum, digit| Some(sum * 10 + char::from(*digit).to_digit(10)?));
    NaiveDate::from_ymd_opt(number(&[a, b, c, d])? as i32, number(&[e, f])?, number(&[g, h])?)
}

impl std::str::FromStr for Moment {
    type Err = chrono::ParseError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match plain_day(text) {
            Some(day) => Ok(Self::Day(day)),
            None if text.contains('T') => DateTime::parse_from_rfc3339(text).map(|time| Self::Instant(time.to_utc())),
            None => text.parse().map(Self::Day),
        }
    }
}

crate::as_text!(Moment);
