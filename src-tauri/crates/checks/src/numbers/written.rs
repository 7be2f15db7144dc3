//! Numbers and times as people write them.

use std::sync::LazyLock;

use regex::Regex;

const MONTHS: &str = r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";

/// Nothing if a pattern is wrong, which the tests rule out.
type Pattern = LazyLock<Option<Regex>>;

static TIME: Pattern = LazyLock::new(|| {
    let iso = r"(?<year>[0-9]{4})-(?<month>[0-9]{2})-(?<day>[0-9]{2})T?";
    let clock = r"(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})(?::[0-9]{2}(?:\.[0-9]+)?)?(?:Z|[+-][0-9]{2}:[0-9]{2}\b|\s?(?<half>[ap])\.?m\b)?";
    let day_first = format!(
        r"\b(?<day1>[0-9]{{1,2}})(?:st|nd|rd|th)?\s(?:of\s)?(?<month1>{MONTHS})\b(?:,?\s(?<year1>[0-9]{{4}})\b)?"
    );
    let month_first =
        format!(r"\b(?<month2>{MONTHS})\.?\s(?<day2>[0-9]{{1,2}})(?:st|nd|rd|th)?\b(?:,?\s(?<year2>[0-9]{{4}})\b)?");
    Regex::new(&format!(r"(?i){iso}|{clock}|{day_first}|{month_first}|\b[0-9]{{1,2}}/[0-9]{{1,2}}/[0-9]{{2,4}}\b")).ok()
});

/// Digits that name something and measure nothing: addresses, footnotes, list items, indexes, codes.
static NAME: Pattern = LazyLock::new(|| {
    let indexes = r"\b(?:S&P|Nasdaq|FTSE|Russell|Nikkei|Stoxx|DAX|CAC|Fortune)[\s-]?[0-9]+";
    let references = r"\b(?:revision|version|section|page|item|step|note|no\.|form|rule)\s[0-9]+(?:\.[0-9]+)*|#[0-9]+";
    Regex::new(&format!(r"(?im)https?://\S+|\[[0-9,\s]+\]|^\s*\(?[0-9]{{1,2}}[.)]\s|{indexes}|{references}|\b[a-z]+[-_]?[0-9]+[a-z0-9_]*\b(?:[^.,0-9]|$|[.,][^0-9]|[.,]$)|\b[0-9]+(?:st|nd|rd|th|-[a-z]+)\b")).ok()
});

static NUMBER: Pattern = LazyLock::new(|| {
    let lead = r"(?<near>\b(?:about|around|roughly|approximately|nearly|almost|some)\s|[~≈]\s?)?(?<denied>\b(?:not|rather than|instead of)\s)?";
    let body = r"(?<sign>[+\-−])?(?<currency>[$€£¥]|\b(?:USD|EUR|GBP|JPY)\s?)?(?<digits>[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?|\.[0-9]+)";
    let scale = r"(?:\s?(?<scale>thousand|million|billion|trillion|bn|mn|tn)\b|(?<letter>[kmb])\b)?";
    let unit = r"(?:\s?(?<unit>%|(?:percent(?:age points?)?|per cent|pct|pp|bps?|basis points?|USD|EUR|GBP|JPY|dollars|euros)\b))?";
    Regex::new(&format!("(?i){lead}{body}{scale}{unit}")).ok()
});

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Bare,
    Percent,
    BasisPoints,
    Money(char),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Written {
    pub text: String,
    /// Without its sign, and before its scale.
    pub digits: f64,
    pub scale: f64,
    pub unit: Unit,
    /// How far the true digits may be from these.
    pub slack: f64,
    /// Whether it is negative, where a sign is written.
    pub negative: Option<bool>,
    /// It follows "not" or "rather than".
    pub denied: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Time {
    Day { year: Option<u32>, month: u32, day: u32 },
    Clock(u32, u32),
}

impl Time {
    pub fn is(self, other: Self) -> bool {
        match (self, other) {
            (Self::Day { year, month, day }, Self::Day { year: other, month: its_month, day: its_day }) => {
                (month, day) == (its_month, its_day) && year.zip(other).is_none_or(|(a, b)| a == b)
            }
            _ => self == other,
        }
    }
}

pub(super) fn times(text: &str) -> Vec<Time> {
    let read = |found: regex::Captures| {
        let part = |name: &str| {
            ["", "1", "2"]
                .iter()
                .find_map(|form| found.name(&format!("{name}{form}")))
                .map(|part| part.as_str().to_lowercase())
        };
        let number = |name: &str| part(name)?.parse::<u32>().ok();
        if let Some((hour, minute)) = number("hour").zip(number("minute")) {
            return Some(Time::Clock(
                part("half").map_or(hour, |half| hour % 12 + if half == "p" { 12 } else { 0 }),
                minute,
            ));
        }
        let by_name =
            || "janfebmaraprmayjunjulaugsepoctnovdec".find(part("month")?.get(..3)?).map(|at| at as u32 / 3 + 1);
        Some(Time::Day { year: number("year"), month: number("month").or_else(by_name)?, day: number("day")? })
    };
    TIME.iter().flat_map(|pattern| pattern.captures_iter(text)).filter_map(read).collect()
}

pub(super) fn unit_named(name: &str) -> Unit {
    match name.trim().to_lowercase().as_str() {
        "$" | "usd" | "dollars" => Unit::Money('$'),
        "€" | "eur" | "euros" => Unit::Money('€'),
        "£" | "gbp" => Unit::Money('£'),
        "¥" | "jpy" => Unit::Money('¥'),
        "bp" | "bps" | "basis point" | "basis points" => Unit::BasisPoints,
        "%" | "pct" | "pp" | "per cent" => Unit::Percent,
        other if other.starts_with("percent") => Unit::Percent,
        _ => Unit::Bare,
    }
}

pub(super) fn scale_named(name: &str) -> f64 {
    match name.to_lowercase().trim_end_matches('s') {
        "k" | "thousand" => 1e3,
        "m" | "mn" | "mm" | "million" => 1e6,
        "b" | "bn" | "billion" => 1e9,
        "tn" | "trillion" => 1e12,
        _ => 1.0,
    }
}

pub(super) fn numbers(text: &str) -> Vec<Written> {
    let (Some(time), Some(name), Some(number)) = (&*TIME, &*NAME, &*NUMBER) else { return Vec::new() };
    let without_times = time.replace_all(text, " ; ");
    // A currency's code before its amount is no name.
    let blank = |found: &regex::Captures| {
        if found[0].get(..3).is_some_and(|code| unit_named(code) != Unit::Bare) {
            found[0].to_owned()
        } else {
            " ; ".to_owned()
        }
    };
    let text = name.replace_all(&without_times, blank);
    let mut found: Vec<(Written, std::ops::Range<usize>)> = Vec::new();
    for parts in number.captures_iter(&text) {
        let part = |name: &str| parts.name(name).map_or("", |part| part.as_str());
        let (Some(whole), Ok(digits)) = (parts.get(0), part("digits").replace(',', "").parse::<f64>()) else {
            continue;
        };
        let places = part("digits").split_once('.').map_or(0, |(_, decimals)| decimals.len().min(300));
        // A dash straight after a number makes a range, and no sign.
        let is_range = found
            .last()
            .is_some_and(|(_, last)| ["", "-", "–", " to ", " - ", " – "].contains(&&text[last.end..whole.start()]));
        let is_hyphen = is_range || text[..whole.start()].ends_with(char::is_alphanumeric);
        let written = Written {
            text: whole.as_str().trim().to_owned(),
            digits,
            scale: scale_named(part("scale")) * scale_named(part("letter")),
            unit: unit_named(if part("unit").is_empty() { part("currency") } else { part("unit") }),
            slack: (0.5 * 10f64.powi(-(places as i32))).max(if part("near").is_empty() { 0.0 } else { 0.05 * digits }),
            negative: (!part("sign").is_empty() && !is_hyphen).then(|| part("sign") != "+"),
            denied: !part("denied").is_empty(),
        };
        if let Some((first, _)) = found.last_mut().filter(|_| is_range) {
            first.unit = if first.unit == Unit::Bare { written.unit } else { first.unit };
            first.scale = if first.scale == 1.0 { written.scale } else { first.scale };
        }
        // A year is told from an amount by the word before it.
        let before = text[..whole.start()].trim_end().rsplit(' ').next().unwrap_or_default().to_lowercase();
        let is_dated =
            ["in", "since", "for", "of", "from", "by", "until", "through", "fiscal", "year", "the", "its", ";"]
                .contains(&before.as_str())
                || !times(&format!("1 {before}")).is_empty();
        let is_year = is_dated && written.text.len() == 4 && places == 0 && (1900.0..=2100.0).contains(&digits);
        found.extend((!is_year).then_some((written, whole.range())));
    }
    found.into_iter().map(|(written, _)| written).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_times_are_not_numbers() {
        let text = "1. In 2025 the S&P 500's Q3 10-K [2] of 30 June 2026, at 10:42, put BP-1042 at $1,250.50, up 1.5-2% on 412m.";
        let found: Vec<_> =
            numbers(text).into_iter().map(|one| (one.digits * one.scale, one.unit, one.negative)).collect();
        assert_eq!(
            found,
            [
                (1250.5, Unit::Money('$'), None),
                (1.5, Unit::Percent, None),
                (2.0, Unit::Percent, None),
                (412e6, Unit::Bare, None)
            ]
        );
        assert_eq!(times(text), [Time::Day { year: Some(2026), month: 6, day: 30 }, Time::Clock(10, 42)]);
    }
}
