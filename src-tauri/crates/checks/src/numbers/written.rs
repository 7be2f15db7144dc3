//! Numbers as people write them.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Pattern;
use super::times::TIME;

const CURRENCIES: [&str; 12] = ["USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "CNY", "HKD", "SEK", "NOK", "INR"];
const SPELLED: [&str; 20] = [
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];
/// Near one of these, a number with no sign may stand for a negative one.
const FALLING: [&str; 21] = [
    "fell", "fall", "down", "los", "drop", "declin", "lower", "negative", "minus", "decreas", "shed", "slid", "slip",
    "below", "short", "credit", "collect", "receiv", "outflow", "deficit", "drawdown",
];
/// How many characters around a number are read for such words.
const CONTEXT: usize = 48;

/// Digits that name something and measure nothing: addresses, footnotes, list items, indexes, periods, codes.
static NAME: Pattern = LazyLock::new(|| {
    let indexes = r"\b(?:S&P|Nasdaq|FTSE|Russell|Nikkei|Stoxx|DAX|CAC|Fortune)[\s-]?[0-9]+";
    let references =
        r"\b(?:revision|version|section|page|item|step|note|no\.|form|rule)\s[0-9]+(?:\.[0-9]+)*%?|#[0-9]+";
    let periods = r"\b(?:last|past|next|trailing)\s[0-9]+\s(?:days|weeks|months|quarters|years)\b";
    let codes = r"\b[a-z]+[-_]?[0-9]+[a-z0-9_]*\b(?:[^.,0-9]|$|[.,][^0-9]|[.,]$)|\b[0-9]+(?:st|nd|rd|th|-[a-z]+)\b";
    Regex::new(&format!(
        r"(?im)https?://\S+|\[[0-9,\s]+\]|^[\s#*>_]*\(?[0-9]{{1,2}}[.)]\s|{indexes}|{references}|{periods}|{codes}"
    ))
    .ok()
});

static NUMBER: Pattern = LazyLock::new(|| {
    let codes = CURRENCIES.join("|");
    let spelled = SPELLED.join("|");
    let near = r"(?<near>\b(?:about|around|roughly|approximately|nearly|almost|some)\s|[~≈]\s?)?";
    let bound = r"(?:(?<over>\b(?:more than|over|above|at least)\s)|(?<under>\b(?:less than|under|below)\s)|(?<denied>\b(?:not|rather than|instead of)\s))?";
    let digits =
        format!(r"(?<digits>[0-9]{{1,3}}(?:,[0-9]{{3}})+(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?|\.[0-9]+|\b(?:{spelled})\b)");
    let scale = r"(?:\s?(?<scale>thousand|million|billion|trillion|bn|mn|tn)\b|(?<letter>[kmbt])\b)?";
    let unit = format!(
        r"(?:[\s-]?(?<unit>%|(?:percent(?:age points?)?|per cent|pct|pp|bps?|basis points?|{codes}|dollars|euros)\b))?"
    );
    Regex::new(&format!(
        r"(?i){near}{bound}(?<sign>[+\-−–])?(?<currency>[$€£¥]|\b(?:{codes})\s?)?{digits}{scale}{unit}"
    ))
    .ok()
});

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Bare,
    Percent,
    BasisPoints,
    Money(&'static str),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Written {
    pub text: String,
    /// Without its sign, and before its scale.
    pub digits: f64,
    pub scale: f64,
    pub unit: Unit,
    /// How far below and above these the true digits may be.
    pub slack: [f64; 2],
    /// Whether it is negative, where a sign is written.
    pub negative: Option<bool>,
    /// Words near it speak of a fall or a loss.
    pub falling: bool,
    /// It follows "not" or "rather than".
    pub denied: bool,
}

pub(super) fn unit_named(name: &str) -> Unit {
    match name.trim().to_lowercase().as_str() {
        "$" | "dollars" => Unit::Money("USD"),
        "€" | "euros" => Unit::Money("EUR"),
        "£" => Unit::Money("GBP"),
        "¥" => Unit::Money("JPY"),
        "bp" | "bps" | "basis point" | "basis points" => Unit::BasisPoints,
        "%" | "pct" | "pp" | "per cent" => Unit::Percent,
        other if other.starts_with("percent") => Unit::Percent,
        other => CURRENCIES.into_iter().find(|code| code.eq_ignore_ascii_case(other)).map_or(Unit::Bare, Unit::Money),
    }
}

pub(super) fn scale_named(name: &str) -> f64 {
    match name.to_lowercase().trim_end_matches('s') {
        "k" | "thousand" => 1e3,
        "m" | "mn" | "mm" | "million" => 1e6,
        "b" | "bn" | "billion" => 1e9,
        "t" | "tn" | "trillion" => 1e12,
        _ => 1.0,
    }
}

/// The words just before and just after a number, within its sentence, the nearest first.
fn around(text: &str, place: std::ops::Range<usize>) -> [Vec<String>; 2] {
    let is_inside = |c: &char| !matches!(c, '\n' | ';');
    let before: Vec<char> = text[..place.start].chars().rev().take(CONTEXT).take_while(is_inside).collect();
    let before: String = before.into_iter().rev().collect();
    let after: String = text[place.end..].chars().take(CONTEXT / 2).take_while(is_inside).collect();
    let words = |text: &str| {
        text.to_lowercase()
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    [
        words(before.rsplit(". ").next().unwrap_or_default()).into_iter().rev().collect(),
        words(after.split(['.', ',']).next().unwrap_or_default()),
    ]
}

/// Four digits near the present are a year, unless the words around them make them an amount.
fn is_year(written: &Written, [before, after]: &[Vec<String>; 2]) -> bool {
    let [before, after] = [before, after].map(|words| words.first().map_or("", String::as_str));
    let is_dated = ["in", "since", "for", "by", "until", "through", "fiscal", "year", "the", "its"].contains(&before);
    let is_amount = ["at", "is", "was"].contains(&before) || (after.len() > 3 && after.ends_with('s'));
    written.text.len() == 4
        && written.digits.fract() == 0.0
        && (1900.0..=2100.0).contains(&written.digits)
        && (is_dated || !is_amount)
}

pub(super) fn numbers(text: &str) -> Vec<Written> {
    let (Some(time), Some(name), Some(number)) = (&*TIME, &*NAME, &*NUMBER) else { return Vec::new() };
    let without_times = time.replace_all(text, " ; ");
    // With a unit it is an amount, whatever it looks like.
    let has_unit = |name: &str| {
        name.ends_with('%')
            || [name.get(..3), name.rsplit('-').next()].into_iter().flatten().any(|part| unit_named(part) != Unit::Bare)
    };
    let text =
        name.replace_all(
            &without_times,
            |found: &Captures| if has_unit(&found[0]) { found[0].to_owned() } else { " ; ".to_owned() },
        );
    let mut found: Vec<(Written, usize)> = Vec::new();
    for parts in number.captures_iter(&text) {
        let part = |name: &str| parts.name(name).map_or("", |part| part.as_str());
        let unit = unit_named(if part("unit").is_empty() { part("currency") } else { part("unit") });
        let scale = scale_named(part("scale")) * scale_named(part("letter"));
        let Some(whole) = parts.get(0) else { continue };
        let digits = match SPELLED.iter().position(|word| word.eq_ignore_ascii_case(part("digits"))) {
            // A number in words counts only with a unit or a scale.
            Some(place) if unit != Unit::Bare || scale > 1.0 => Some(place as f64 + 1.0),
            _ => part("digits").replace(',', "").parse::<f64>().ok(),
        };
        let Some(digits) = digits else { continue };
        let decimals = part("digits").split_once('.').map_or(0, |(_, decimals)| decimals.len().min(300));
        let rounding = 0.5 * 10f64.powi(-(decimals as i32));
        let slack = |bound: &str| {
            rounding.max(if part("near").is_empty() && part(bound).is_empty() { 0.0 } else { 0.05 * digits })
        };
        // A dash straight after a number makes a range, and no sign.
        let is_joined = |(_, end): &&mut (Written, usize)| {
            ["", "-", "–", " to ", " - ", " – "].contains(&&text[*end..whole.start()])
        };
        let first = found.last_mut().filter(is_joined).map(|(first, _)| first);
        let is_hyphen = first.is_some() || text[..whole.start()].ends_with(char::is_alphanumeric);
        // The start of a range takes its unit and scale from the end.
        if let Some(first) = first.filter(|first| first.unit == Unit::Bare || first.unit == unit || unit == Unit::Bare)
        {
            if first.unit == Unit::Bare {
                first.unit = unit;
            }
            if first.scale == 1.0 && first.unit != Unit::Percent {
                first.scale = scale;
            }
        }
        let words = around(&text, whole.range());
        let written = Written {
            text: whole.as_str().trim().to_owned(),
            digits,
            scale,
            unit,
            slack: [slack("under"), slack("over")],
            negative: (!part("sign").is_empty() && !is_hyphen).then(|| part("sign") != "+"),
            falling: words.iter().flatten().any(|word| FALLING.iter().any(|stem| word.starts_with(stem)))
                || text[..whole.start()].ends_with('('),
            denied: !part("denied").is_empty(),
        };
        if !is_year(&written, &words) {
            found.push((written, whole.end()));
        }
    }
    found.into_iter().map(|(written, _)| written).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numbers::times::{Time, times};

    #[test]
    fn names_and_times_are_not_numbers() {
        let text = "1. In 2025 the S&P 500's Q3 10-K [2] of 30 June 2026, at 10:42, put BP-1042 at $1,250.50, up 1.5-2% on 412m.";
        let found: Vec<_> =
            numbers(text).into_iter().map(|one| (one.digits * one.scale, one.unit, one.negative)).collect();
        assert_eq!(
            found,
            [
                (1250.5, Unit::Money("USD"), None),
                (1.5, Unit::Percent, None),
                (2.0, Unit::Percent, None),
                (412e6, Unit::Bare, None)
            ]
        );
        assert_eq!(times(text), [Time::Day { year: Some(2026), month: 6, day: 30 }, Time::Clock(10, 42)]);
    }
}
