//! Dates and times of day as people write them.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Pattern;

const MONTHS: &str = r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
/// Hours ahead of UTC. A name that is used all year has both of its offsets.
const ZONES: [(&str, &[i32]); 10] = [
    ("et", &[-4, -5]),
    ("edt", &[-4]),
    ("est", &[-5]),
    ("ct", &[-5, -6]),
    ("pt", &[-7, -8]),
    ("bst", &[1]),
    ("cet", &[1]),
    ("cest", &[2]),
    ("jst", &[9]),
    ("hkt", &[8]),
];

pub(super) static TIME: Pattern = LazyLock::new(|| {
    let iso = r"(?<year>[0-9]{4})-(?<month>[0-9]{2})-(?<day>[0-9]{2})T?";
    let zones = ZONES.map(|(name, _)| name).join("|");
    let clock = format!(
        r"(?<hour>[0-9]{{1,2}}):(?<minute>[0-9]{{2}})(?::[0-9]{{2}}(?:\.[0-9]+)?)?(?:Z|(?<offset>[+-][0-9]{{2}}):[0-9]{{2}}\b|\s?(?<half>[ap])\.?m\b\.?)?(?:\s(?<zone>{zones})\b)?"
    );
    let on_the_hour = r"\b(?<hour1>[0-9]{1,2})\s?(?<half1>[ap])\.?m\b";
    let day_first = format!(
        r"\b(?<day1>[0-9]{{1,2}})(?:st|nd|rd|th)?[\s-](?:of\s)?(?<month1>{MONTHS})\b(?:,?[\s-](?<year1>[0-9]{{4}})\b)?"
    );
    let month_first =
        format!(r"\b(?<month2>{MONTHS})\.?\s(?<day2>[0-9]{{1,2}})(?:st|nd|rd|th)?\b(?:,?\s(?<year2>[0-9]{{4}})\b)?");
    let slashes = r"\b(?<first>[0-9]{1,2})/(?<second>[0-9]{1,2})/(?:(?<year3>[0-9]{4})|[0-9]{2})\b";
    Regex::new(&format!(r"(?i){iso}|{clock}|{on_the_hour}|{day_first}|{month_first}|{slashes}")).ok()
});

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Time {
    Day { year: Option<u32>, month: u32, day: u32 },
    Clock(u32, u32),
}

impl Time {
    pub fn is_day(self) -> bool {
        matches!(self, Self::Day { .. })
    }

    pub fn is_clock(self) -> bool {
        matches!(self, Self::Clock(..))
    }

    fn is(self, other: Self) -> bool {
        match (self, other) {
            (Self::Day { year, month, day }, Self::Day { year: other, month: its_month, day: its_day }) => {
                (month, day) == (its_month, its_day) && year.zip(other).is_none_or(|(a, b)| a == b)
            }
            _ => self == other,
        }
    }
}

/// Whether two lists share a time of one kind. Nothing if either has none of that kind.
pub(super) fn agree(ours: &[Time], theirs: &[Time], is_of_kind: fn(Time) -> bool) -> Option<bool> {
    let ours: Vec<Time> = ours.iter().copied().filter(|&time| is_of_kind(time)).collect();
    let theirs: Vec<Time> = theirs.iter().copied().filter(|&time| is_of_kind(time)).collect();
    if ours.is_empty() || theirs.is_empty() {
        return None;
    }
    Some(ours.iter().any(|own| theirs.iter().any(|&other| own.is(other))))
}

/// Everything that one match may mean: a clock in its own zone and in UTC, and 03/04 either way round.
fn readings(found: Captures) -> Vec<Time> {
    let part = |name: &str| {
        ["", "1", "2", "3"]
            .iter()
            .find_map(|form| found.name(&format!("{name}{form}")))
            .map(|part| part.as_str().to_lowercase())
    };
    let number = |name: &str| part(name)?.parse::<u32>().ok();
    if let Some(hour) = number("hour") {
        let hour = part("half").map_or(hour, |half| hour % 12 + if half == "p" { 12 } else { 0 }) as i32;
        let named = ZONES
            .iter()
            .filter(|(name, _)| part("zone").as_deref() == Some(name))
            .flat_map(|(_, offsets)| offsets.iter().copied());
        let offsets = named.chain(part("offset").and_then(|offset| offset.parse().ok())).chain([0]);
        return offsets
            .map(|offset| Time::Clock((hour - offset).rem_euclid(24) as u32, number("minute").unwrap_or(0)))
            .collect();
    }
    let by_name = || "janfebmaraprmayjunjulaugsepoctnovdec".find(part("month")?.get(..3)?).map(|at| at as u32 / 3 + 1);
    let (first, second) = (number("first"), number("second"));
    let pairs = [number("month").or_else(by_name).zip(number("day")), first.zip(second), second.zip(first)];
    pairs.into_iter().flatten().map(|(month, day)| Time::Day { year: number("year"), month, day }).collect()
}

pub(super) fn times(text: &str) -> Vec<Time> {
    TIME.iter().flat_map(|pattern| pattern.captures_iter(text)).flat_map(readings).collect()
}
