//! The ends of a filter's period: a date, or a count back from today.

use backsight_record::words::counted;
use backsight_record::{Error, Result, named_enum};
use chrono::{Datelike, Days, Months, NaiveDate};

named_enum! {
    /// Which of a forecast's dates a period is of.
    DateKind {
        Due = "due",
        Made = "made",
    }
}

/// `7d` is 7 of "day".
fn count_back(text: &str) -> Option<(u32, &'static str)> {
    let units = [('d', "day"), ('w', "week"), ('m', "month"), ('y', "year")];
    let (digits, unit) = units.into_iter().find_map(|(letter, unit)| Some((text.strip_suffix(letter)?, unit)))?;
    Some((u32::from(digits.parse::<u16>().ok()?), unit))
}

pub fn day_named(text: &str, today: NaiveDate) -> Result<NaiveDate> {
    let plain = text.trim().to_lowercase();
    let day = match count_back(&plain) {
        Some((days, "day")) => today.checked_sub_days(Days::new(days.into())),
        Some((weeks, "week")) => today.checked_sub_days(Days::new(u64::from(weeks) * 7)),
        Some((months, "month")) => today.checked_sub_months(Months::new(months)),
        Some((years, _)) => today.checked_sub_months(Months::new(years * 12)),
        None if plain == "today" => Some(today),
        None => plain.parse().ok(),
    };
    day.filter(|day| (1000..=9999).contains(&day.year())).ok_or_else(|| {
        Error::usage(format!("\"{text}\" is not a date."))
            .hint("Write it as YYYY-MM-DD, or count back from today, as in 7d, 2w, 3m or 1y.")
    })
}

/// "7 days ago"
pub(crate) fn day_in_words(text: &str) -> String {
    match count_back(&text.trim().to_lowercase()) {
        Some((count, unit)) => format!("{} ago", counted(count, unit)),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_goes_back_by_the_calendar() {
        let day = |text| day_named(text, "2024-03-31".parse().unwrap()).map(|day| day.to_string()).ok();
        let found = ["today", "7d", "2W", "1m", "1y", " 2020-01-05"].map(|text| day(text).unwrap());
        assert_eq!(found, ["2024-03-31", "2024-03-24", "2024-03-17", "2024-02-29", "2023-03-31", "2020-01-05"]);
        assert_eq!(["d", "-7d", "7", "9999y", "2024-02-30"].map(day), [const { None }; 5]);
    }
}
