use backsight_record::{Expected, Instant, Moment, Zone};
use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeZone};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl std::str::FromStr for DateOrder {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        match text.to_lowercase().as_str() {
            "dmy" => Ok(Self::DayFirst),
            "mdy" => Ok(Self::MonthFirst),
            _ => Err(Expected::new("dmy or mdy")),
        }
    }
}

impl DateOrder {
    /// The order of a date that could be read only one way.
    pub fn shown_by(cell: &str) -> Option<Self> {
        if cell.as_bytes().get(..4).is_some_and(|year| year.iter().all(u8::is_ascii_digit)) {
            return None;
        }
        match (parse(cell, Self::DayFirst), parse(cell, Self::MonthFirst)) {
            (Some(_), None) => Some(Self::DayFirst),
            (None, Some(_)) => Some(Self::MonthFirst),
            _ => None,
        }
    }
}

/// A time as the cell gives it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Written {
    Day(NaiveDate),
    Local(NaiveDateTime),
    Instant(Instant),
}

impl Written {
    pub fn in_zone(self, zone: Zone) -> Result<Moment, Expected> {
        match self {
            Self::Day(day) => Ok(Moment::Day(day)),
            Self::Instant(instant) => Ok(Moment::Instant(instant)),
            Self::Local(local) => {
                zone.from_local_datetime(&local).single().map(|time| Moment::Instant(time.to_utc())).ok_or_else(|| {
                    Expected::new(format!("an offset, because a clock change in {zone} skips or repeats this time"))
                })
            }
        }
    }
}

/// With no known order, a date that could be read two ways is refused.
pub(crate) fn written_time(cell: &str, order: Option<DateOrder>) -> Result<Written, Expected> {
    let read = match order {
        Some(order) if DateOrder::shown_by(cell).is_some_and(|own| own != order) => {
            return Err(Expected::new("day and month in the same order as in the file's other dates"));
        }
        Some(order) => parse(cell, order),
        None => match (parse(cell, DateOrder::DayFirst), parse(cell, DateOrder::MonthFirst)) {
            (Some(one), Some(other)) if one != other => {
                return Err(Expected::new(
                    "a date that shows whether day or month is first (set date_order to dmy or mdy)",
                ));
            }
            (one, other) => one.or(other),
        },
    };
    read.ok_or(Expected::new("a date or time such as 2026-10-13 or 2026-10-13T09:30:00-04:00"))
}

/// The date of an ISO time that is exactly midnight on its own clock, whatever its offset.
pub(crate) fn written_day(cell: &str) -> Option<NaiveDate> {
    let time = DateTime::parse_from_rfc3339(cell).ok()?;
    (time.time() == NaiveTime::MIN && (1000..=9998).contains(&time.year())).then(|| time.date_naive())
}

fn parse(cell: &str, order: DateOrder) -> Option<Written> {
    let written = if cell.bytes().all(|byte| byte.is_ascii_digit()) {
        match cell.len() {
            8 => Written::Day(NaiveDate::parse_from_str(cell, "%Y%m%d").ok()?),
            10 => Written::Instant(DateTime::from_timestamp(cell.parse().ok()?, 0)?),
            13 => Written::Instant(DateTime::from_timestamp_millis(cell.parse().ok()?)?),
            _ => return None,
        }
    } else {
        let (day, clock) = date_part(cell, order)?;
        with_clock(day, clock.trim_start_matches(['T', 't', ',', ' ']))?
    };
    let year = match written {
        Written::Day(day) => day.year(),
        Written::Local(time) => time.year(),
        Written::Instant(time) => time.year(),
    };
    (1000..=9998).contains(&year).then_some(written)
}

fn date_part(cell: &str, order: DateOrder) -> Option<(NaiveDate, &str)> {
    let numeric = match order {
        DateOrder::DayFirst => ["%d/%m/%Y", "%d-%m-%Y"],
        DateOrder::MonthFirst => ["%m/%d/%Y", "%m-%d-%Y"],
    };
    // Nowhere that writes dates with points puts the month first.
    let plain = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %B %Y", "%d-%B-%Y", "%B %d, %Y", "%B %d %Y"];
    // chrono reads `26` as the year 26, and the century of such a date is unknown.
    let read = |format: &str| NaiveDate::parse_and_remainder(cell, format).ok().filter(|(day, _)| day.year() >= 1000);
    plain.into_iter().chain(numeric).find_map(read)
}

fn with_clock(day: NaiveDate, clock: &str) -> Option<Written> {
    if clock.is_empty() {
        return Some(Written::Day(day));
    }
    let formats = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];
    let (time, offset) = formats.into_iter().find_map(|format| NaiveTime::parse_and_remainder(clock, format).ok())?;
    let local = day.and_time(time);
    match offset.trim() {
        // This is how spreadsheets and data frames save a date.
        "" if time == NaiveTime::MIN => Some(Written::Day(day)),
        "" => Some(Written::Local(local)),
        "Z" | "z" | "UTC" | "GMT" => Some(Written::Instant(local.and_utc())),
        offset => Some(Written::Instant(
            DateTime::parse_from_str(&format!("{local} {offset}"), "%F %T%.f %#z").ok()?.to_utc(),
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cell: &str, order: Option<DateOrder>) -> Option<String> {
        Some(written_time(cell, order).ok()?.in_zone(Zone::America__New_York).ok()?.to_string())
    }

    #[test]
    fn times_are_read_as_people_write_them() {
        let days = [
            "2026-10-13",
            "2026/10/13",
            "20261013",
            "13.10.2026",
            "13 Oct 2026",
            "October 13, 2026",
            "10/13/2026",
            "13/10/2026",
        ];
        for cell in days {
            assert_eq!(read(cell, None).as_deref(), Some("2026-10-13"), "{cell}");
        }
        let instants = [
            "2026-10-13T09:30:00-04:00",
            "2026-10-13 13:30Z",
            "2026-10-13 09:30",
            "10/13/2026 9:30 AM",
            "2026-10-13 15:30:00+02",
            "1791898200",
        ];
        for cell in instants {
            assert_eq!(read(cell, None).as_deref(), Some("2026-10-13T13:30:00Z"), "{cell}");
        }
    }

    #[test]
    fn doubtful_times_are_refused() {
        for cell in [
            "01/02/2026",
            "13/10/26",
            "2026-02-30",
            "2026",
            "2026-11-01 01:30",
            "2026-03-08 02:30",
            "2026-10-13 09:30 EST",
        ] {
            assert_eq!(read(cell, None), None, "{cell}");
        }
        assert_eq!(read("01/02/2026", Some(DateOrder::DayFirst)).as_deref(), Some("2026-02-01"));
    }
}
