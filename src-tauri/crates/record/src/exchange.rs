use std::str::FromStr;

use crate::{Expected, Zone};

/// The exchanges whose hours Backsight knows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Exchange {
    NewYork,
    London,
    Frankfurt,
    Tokyo,
    RoundTheClock,
}

impl Exchange {
    /// The first of each is the one that is stored.
    const NAMES: [(Self, &[&str]); 5] = [
        (
            Self::NewYork,
            &["New York", "nyse", "nasdaq", "xnys", "xnas", "nysearca", "amex", "cboe", "ny", "us", "america/newyork"],
        ),
        (Self::London, &["London", "lse", "xlon", "uk", "europe/london"]),
        (Self::Frankfurt, &["Frankfurt", "xetra", "xetr", "xfra", "fra", "fwb", "europe/berlin"]),
        (Self::Tokyo, &["Tokyo", "tse", "jpx", "xtks", "tyo", "asia/tokyo"]),
        (Self::RoundTheClock, &["round-the-clock", "24h", "24/7", "247", "24x7", "crypto", "continuous", "utc"]),
    ];

    pub fn zone(self) -> Zone {
        match self {
            Self::NewYork => Zone::America__New_York,
            Self::London => Zone::Europe__London,
            Self::Frankfurt => Zone::Europe__Berlin,
            Self::Tokyo => Zone::Asia__Tokyo,
            Self::RoundTheClock => Zone::UTC,
        }
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1[0]
    }
}

impl FromStr for Exchange {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let plain = |name: &str| name.replace([' ', '_', '-'], "").to_lowercase();
        let found = Self::NAMES.iter().find(|(_, names)| names.iter().any(|name| plain(name) == plain(text)));
        found
            .map(|(exchange, _)| *exchange)
            .ok_or(Expected::new("New York, London, Frankfurt, Tokyo or round-the-clock"))
    }
}
