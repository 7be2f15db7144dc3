use std::borrow::Cow;

use backsight_record::{Expected, Moment, Zone, plain_day};
use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, TimeZone};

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
    pub fn name(self) -> &'static str {
        match self {
            Self::DayFirst => "dmy",
            Self::MonthFirst => "mdy",
        }
    }

    /// Whether it is one date with the day first and another with the month first.
    pub fn matters_to(cell: &str) -> bool {
        !starts_with_year(cell)
            && parse(cell, Self::DayFirst).zip(parse(cell, Self::MonthFirst)).is_some_and(|(one, other)| one != other)
    }

    /// The order of a date that could be read only one way.
    pub fn shown_by(cell: &str) -> Option<Self> {
        if starts_with_year(cell) {
            return None;
        }
        match (parse(cell, Self::DayFirst), parse(cell, Self::MonthFirst)) {
            (Some(_), None) => Some(Self::DayFirst),
            (None, Some(_)) => Some(Self::MonthFirst),
            _ => None,
        }
    }
}

fn starts_with_year(cell: &str) -> bool {
    cell.as_bytes().get(..4).is_some_and(|year| year.iter().all(u8::is_ascii_digit))
}

/// A time as the cell gives it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Written {
    Day(NaiveDate),
    Local(NaiveDateTime),
    /// With the offset that it was written in.
    Instant(DateTime<FixedOffset>),
}

impl Written {
    pub fn in_zone(self, zone: Zone) -> Result<Moment, Expected> {
        match self {
            Self::Day(day) => Ok(Moment::Day(day)),
            Self::Instant(instant) => Ok(Moment::Instant(instant.to_utc())),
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
    if let Some(day) = plain_day(cell).filter(|day| (1000..=9998).contains(&day.year())) {
        return Ok(Written::Day(day));
    }
    let read = match order {
        Some(order) if DateOrder::shown_by(cell).is_some_and(|own| own != order) => {
            return Err(Expected::new("day and month in the same order as in the file's other dates"));
        }
        Some(order) => parse(cell, order),
        // A year that comes first leaves no doubt.
        None if starts_with_year(cell) => parse(cell, DateOrder::DayFirst),
        None => match (parse(cell, DateOrder::DayFirst), parse(cell, DateOrder::MonthFirst)) {
            (Some(one), Some(other)) if one != other => {
                return Err(Expected::new("a date that shows whether day or month is first"));
            }
            (one, other) => one.or(other),
        },
    };
    read.ok_or(Expected::new("a date or time such as 2026-10-13 or 2026-10-13T09:30:00-04:00"))
}

/// A time with an offset, on its own clock.
pub(crate) fn offset_time(cell: &str, order: Option<DateOrder>) -> Option<DateTime<FixedOffset>> {
    match written_time(cell, order) {
        Ok(Written::Instant(time)) => Some(time),
        _ => None,
    }
}

/// The date of a time that is exactly midnight on its own clock, whatever its offset.
pub(crate) fn written_day(cell: &str) -> Option<NaiveDate> {
    offset_time(cell, None).filter(|time| time.time() == NaiveTime::MIN).map(|time| time.date_naive())
}

fn parse(cell: &str, order: DateOrder) -> Option<Written> {
    let (whole, part) = cell.split_once('.').unwrap_or((cell, "0"));
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let written = if is_digits(whole) && is_digits(part) {
        numeric_time(whole, format!("0.{part}").parse().ok()?)?
    } else {
        let cell = without_ornaments(cell);
        let (day, clock) = date_part(&cell, order, false).or_else(|| date_part(&cell, order, true))?;
        with_clock(day, clock.trim_start_matches(['T', 't', ',', ' ']).trim_start_matches("at "))?
    };
    let year = match written {
        Written::Day(day) => day.year(),
        Written::Local(time) => time.year(),
        Written::Instant(time) => time.year(),
    };
    (1000..=9998).contains(&year).then_some(written)
}

/// A time that is a number: Excel's days, a compact date, or seconds and their parts since 1970.
fn numeric_time(whole: &str, part: f64) -> Option<Written> {
    let count: i64 = whole.parse().ok()?;
    // As seconds, ten digits that spell a date and an hour would fall in 2030 to 2036.
    if matches!(whole.len(), 10 | 12 | 14) && part == 0.0 && whole.starts_with("20") {
        let local = NaiveDateTime::parse_from_str(&format!("{whole:0<14}"), "%Y%m%d%H%M%S");
        if let Ok(local) = local {
            return Some(if local.time() == NaiveTime::MIN {
                Written::Day(local.date())
            } else {
                Written::Local(local)
            });
        }
    }
    Some(match whole.len() {
        5 if (20_000..80_000).contains(&count) => {
            let day = NaiveDate::from_ymd_opt(1899, 12, 30)? + TimeDelta::days(count);
            if part == 0.0 {
                Written::Day(day)
            } else {
                Written::Local(day.and_time(NaiveTime::MIN) + TimeDelta::seconds((part * 86_400.0).round() as i64))
            }
        }
        8 if part == 0.0 => Written::Day(NaiveDate::parse_from_str(whole, "%Y%m%d").ok()?),
        9 | 10 => {
            Written::Instant(DateTime::from_timestamp_micros(count * 1_000_000 + (part * 1e6).round() as i64)?.into())
        }
        12 if !whole.starts_with(['1', '2']) => Written::Instant(DateTime::from_timestamp_millis(count)?.into()),
        13 => Written::Instant(DateTime::from_timestamp_millis(count)?.into()),
        16 => Written::Instant(DateTime::from_timestamp_micros(count)?.into()),
        19 => Written::Instant(DateTime::from_timestamp_nanos(count).into()),
        _ => return None,
    })
}

/// Without a weekday before it, an ordinal's ending, or the full stop of a short month.
fn without_ornaments(cell: &str) -> Cow<'_, str> {
    if starts_with_year(cell) {
        return cell.into();
    }
    let is_weekday = |word: &&str| word.trim_end_matches([',', '.']).parse::<chrono::Weekday>().is_ok();
    cell.split_whitespace().skip_while(is_weekday).map(plain_word).collect::<Vec<_>>().join(" ").into()
}

fn plain_word(word: &str) -> String {
    let (bare, comma) = word.strip_suffix(',').map_or((word, ""), |bare| (bare, ","));
    if let Some(number) = ["st", "nd", "rd", "th"].iter().find_map(|ending| bare.strip_suffix(ending))
        && number.parse::<u8>().is_ok()
    {
        return format!("{number}{comma}");
    }
    match bare.trim_end_matches('.') {
        month if month.eq_ignore_ascii_case("sept") => format!("Sep{comma}"),
        month if month.bytes().all(|letter| letter.is_ascii_alphabetic()) => format!("{month}{comma}"),
        _ => word.to_owned(),
    }
}

/// With `short`, only a year of two digits, which then comes last.
fn date_part(cell: &str, order: DateOrder, short: bool) -> Option<(NaiveDate, &str)> {
    let formats: &[&str] = match (short, order) {
        (false, DateOrder::DayFirst) => &["%d/%m/%Y", "%d-%m-%Y"],
        (false, DateOrder::MonthFirst) => &["%m/%d/%Y", "%m-%d-%Y"],
        (true, DateOrder::DayFirst) => &["%d/%m/%y"],
        (true, DateOrder::MonthFirst) => &["%m/%d/%y"],
    };
    // Nowhere that writes dates with points puts the month first.
    let plain: &[&str] = match short {
        false => &[
            "%Y-%m-%d",
            "%Y/%m/%d",
            "%Y.%m.%d",
            "%d.%m.%Y",
            "%d %B %Y",
            "%d-%B-%Y",
            "%d/%B/%Y",
            "%d%B%Y",
            "%Y-%B-%d",
            "%B %d, %Y",
            "%B %d %Y",
            "%B-%d-%Y",
        ],
        true => &["%d.%m.%y", "%d-%B-%y", "%d %B %y"],
    };
    if !short
        && let Some((compact, clock)) = cell.split_once('T')
        && compact.len() == 8
        && let Ok(day) = NaiveDate::parse_from_str(compact, "%Y%m%d")
    {
        return Some((day, clock));
    }
    // chrono reads `26` as the year 26.
    let is_whole =
        |(day, rest): &(NaiveDate, &str)| day.year() >= 1000 && !rest.starts_with(|next: char| next.is_ascii_digit());
    plain.iter().chain(formats).find_map(|format| NaiveDate::parse_and_remainder(cell, format).ok().filter(is_whole))
}

/// Whether its century has to be assumed.
pub(crate) fn has_short_year(cell: &str) -> bool {
    let cell = without_ornaments(cell);
    let reads = |short: bool| {
        [DateOrder::DayFirst, DateOrder::MonthFirst].iter().any(|&order| date_part(&cell, order, short).is_some())
    };
    !reads(false) && reads(true)
}

fn with_clock(day: NaiveDate, clock: &str) -> Option<Written> {
    if clock.is_empty() {
        return Some(Written::Day(day));
    }
    let (local, offset) = time_of_day(day, clock)?;
    // Only the names that mean one offset, or one place, wherever forecasts are dated.
    let named = [
        ("EST", "-05"),
        ("EDT", "-04"),
        ("CDT", "-05"),
        ("MST", "-07"),
        ("MDT", "-06"),
        ("PST", "-08"),
        ("PDT", "-07"),
        ("BST", "+01"),
        ("CET", "+01"),
        ("CEST", "+02"),
        ("JST", "+09"),
        ("KST", "+09"),
        ("HKT", "+08"),
        ("SGT", "+08"),
        ("AEST", "+10"),
        ("AEDT", "+11"),
    ];
    let places = [
        ("ET", Zone::America__New_York),
        ("CT", Zone::America__Chicago),
        ("MT", Zone::America__Denver),
        ("PT", Zone::America__Los_Angeles),
    ];
    if let Some((_, zone)) = places.iter().find(|(name, _)| *name == offset.trim()) {
        return Some(Written::Instant(zone.from_local_datetime(&local).single()?.fixed_offset()));
    }
    let offset = named.iter().find(|(name, _)| *name == offset.trim()).map_or(offset.trim(), |(_, offset)| offset);
    match offset.strip_prefix("UTC").or(offset.strip_prefix("GMT")).filter(|rest| !rest.is_empty()).unwrap_or(offset) {
        // This is how spreadsheets and data frames save a date.
        "" if local == day.and_time(NaiveTime::MIN) => Some(Written::Day(day)),
        "" => Some(Written::Local(local)),
        "Z" | "z" | "UTC" | "GMT" => Some(Written::Instant(local.and_utc().into())),
        offset => Some(Written::Instant(DateTime::parse_from_str(&format!("{local} {offset}"), "%F %T%.f %#z").ok()?)),
    }
}

/// The time of day, and the text after it.
fn time_of_day(day: NaiveDate, clock: &str) -> Option<(NaiveDateTime, &str)> {
    if let Some(rest) = clock.strip_prefix("24:00") {
        return Some((day.succ_opt()?.and_time(NaiveTime::MIN), rest.strip_prefix(":00").unwrap_or(rest)));
    }
    let formats = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M", "%H%M%S%.f"];
    if let Some((time, rest)) =
        formats.into_iter().find_map(|format| NaiveTime::parse_and_remainder(clock, format).ok())
    {
        return Some((day.and_time(time), rest));
    }
    // chrono wants minutes, which `2 PM` does not have.
    let (hour, rest) = clock.split_at(clock.find(|letter: char| !letter.is_ascii_digit())?);
    let (half, rest) = rest.trim_start().split_at_checked(2)?;
    Some((day.and_time(NaiveTime::parse_from_str(&format!("{hour}:00 {half}"), "%I:%M %p").ok()?), rest))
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
            "2026-10-13 9:30 ET",
            "2026-10-13 14:30 BST",
            "20261013T133000Z",
            "202610130930",
        ];
        for cell in ["2026-10-13 2 PM", "Oct 13, 2026 2pm ET", "2026101314"] {
            assert_eq!(read(cell, None).as_deref(), Some("2026-10-13T18:00:00Z"), "{cell}");
        }
        assert_eq!(read("2026-10-13 24:00", None).as_deref(), Some("2026-10-14T04:00:00Z"));
        for cell in instants {
            assert_eq!(read(cell, None).as_deref(), Some("2026-10-13T13:30:00Z"), "{cell}");
        }
    }

    #[test]
    fn doubtful_times_are_refused() {
        for cell in [
            "01/02/2026",
            "01/10/26",
            "2026-02-30",
            "2026",
            "2026-11-01 01:30",
            "2026-03-08 02:30",
            "2026-10-13 09:30 CST",
        ] {
            assert_eq!(read(cell, None), None, "{cell}");
        }
        assert_eq!(read("01/02/2026", Some(DateOrder::DayFirst)).as_deref(), Some("2026-02-01"));
    }
}
