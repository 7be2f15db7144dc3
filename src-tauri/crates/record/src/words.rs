//! How numbers and names are written for people, the same in the window, the terminal and charts.

/// An enum whose variants each have one spelling, in JSON, in tables and on the command line.
#[macro_export]
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize, specta::Type, $crate::schemars::JsonSchema)]
        #[schemars(crate = "backsight_record::schemars")]
        pub enum $name { $($(#[$variant_meta])* #[serde(rename = $text)] $variant),+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text),+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Expected;

            fn from_str(text: &str) -> std::result::Result<Self, $crate::Expected> {
                let found = Self::ALL.iter().find(|variant| variant.name().eq_ignore_ascii_case(text));
                found.copied().ok_or_else(|| $crate::Expected::new(format!("one of {}", [$($text),+].join(", "))))
            }
        }
    };
}

/// `16494` as `16,494`.
pub fn count(n: u32) -> String {
    let digits = n.to_string();
    let mut text = String::new();
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 row`, `2 rows`.
pub fn counted(n: u32, noun: &str) -> String {
    format!("{} {noun}{}", count(n), if n == 1 { "" } else { "s" })
}

/// `118 of 214`.
pub fn ratio(k: u32, n: u32) -> String {
    format!("{} of {}", count(k), count(n))
}

/// A share as a percent. Only none is `0%`, and only all is `100%`.
pub fn percent(share: f64, decimals: usize) -> String {
    let step = 10f64.powi(-(decimals as i32));
    match share * 100.0 {
        value if value > 0.0 && value < step / 2.0 + 1e-12 => format!("<{step:.decimals$}%"),
        value if value < 100.0 && value > 100.0 - step / 2.0 - 1e-12 => format!(">{:.decimals$}%", 100.0 - step),
        value => format!("{}%", decimal(value, decimals)),
    }
}

/// A number with a true minus sign, and never a minus zero.
pub fn decimal(value: f64, decimals: usize) -> String {
    let text = format!("{:.decimals$}", value.abs());
    let negative = value < 0.0 && text.bytes().any(|digit| (b'1'..=b'9').contains(&digit));
    if negative { format!("−{text}") } else { text }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

/// Text from a record with its control characters spelled out, so that it cannot steer a terminal or break an SVG.
pub fn visible(text: &str) -> String {
    let hidden = |c: char| {
        c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if hidden(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// At most `limit` characters, the last an ellipsis if any were cut.
pub fn clipped(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}

/// A length as a count. No table that fits in memory reaches the cap.
pub fn to_u32(length: usize) -> u32 {
    u32::try_from(length).unwrap_or(u32::MAX)
}

/// "p = 0.031", or "p < 0.001".
pub fn p_value(p: f64) -> String {
    if p < 0.001 { "p < 0.001".to_owned() } else { format!("p = {}", decimal(p, 3)) }
}

/// "a, b and c". Nothing for no parts.
pub fn listed(parts: &[String]) -> Option<String> {
    let (last, first) = parts.split_last()?;
    Some(if first.is_empty() { last.clone() } else { format!("{} and {last}", first.join(", ")) })
}

/// For a name that is none of `known`: the one that differs only in case, or else all of them.
pub fn choices(name: &str, plural: &str, known: &[&str]) -> String {
    match known.iter().find(|other| other.to_lowercase() == name.trim().to_lowercase()) {
        Some(meant) => format!("Did you mean \"{meant}\"?"),
        None if known.is_empty() => format!("There are no {plural} yet."),
        None => format!("The {plural} are {}.", clipped(&known.join(", "), 600)),
    }
}

/// Why a file or a connection failed, in plain words.
pub fn cause_of(error: &std::io::Error) -> String {
    match error.kind() {
        std::io::ErrorKind::NotFound => "there is no such file or folder".to_owned(),
        std::io::ErrorKind::UnexpectedEof => "it ended early".to_owned(),
        kind => kind.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_in_thousands() {
        assert_eq!([0, 999, 1000, 16_494, 1_000_000].map(count), ["0", "999", "1,000", "16,494", "1,000,000"]);
    }

    #[test]
    fn only_all_is_a_hundred_percent() {
        assert_eq!(
            [0.0, 0.0001, 0.5514, 0.9999, 1.0].map(|share| percent(share, 1)),
            ["0.0%", "<0.1%", "55.1%", ">99.9%", "100.0%"]
        );
        assert_eq!(percent(0.996, 0), ">99%");
    }

    #[test]
    fn rounding_leaves_no_minus_zero() {
        assert_eq!([decimal(-0.0001, 2), decimal(-0.25, 2)], ["0.00", "−0.25"]);
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(visible("é\u{1b}[2J\n"), "é\\u{1b}[2J\\n");
    }
}
