use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use unicode_normalization::UnicodeNormalization;

use crate::{BLANK, Expected, Name};

/// Who a record belongs to. Each audience has its own chain.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, JsonSchema)]
#[schemars(with = "String")]
pub enum Audience {
    #[default]
    House,
    Shared,
    Client(Name),
}

/// A name without its differences of case, spacing and Unicode form.
fn folded(name: &str) -> String {
    let is_invisible = |letter: &char| matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    let visible: String = name.nfkd().filter(|letter| !is_invisible(letter)).collect();
    // Through upper case, so that ß meets SS.
    let lower: String = visible.to_uppercase().to_lowercase().nfkd().collect();
    lower.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Audience {
    /// The name is kept as it is spelled, since stored records are decoded through this too.
    pub fn for_client(name: &str) -> Result<Self, Expected> {
        let name = name.trim();
        if name.is_empty() || name == BLANK || name.chars().any(char::is_control) {
            return Err(Expected::new("a client's name, on one line"));
        }
        Ok(Self::Client(name.into()))
    }

    pub fn client(&self) -> Option<&str> {
        match self {
            Self::Client(name) => Some(name),
            Self::House | Self::Shared => None,
        }
    }

    /// The same for every spelling of one client's name. It is for comparing, and is never stored.
    pub fn folded(&self) -> Self {
        match self {
            Self::Client(name) => Self::Client(folded(name).into()),
            Self::House | Self::Shared => self.clone(),
        }
    }

    /// As a new client's name is stored.
    pub fn composed(&self) -> Self {
        match self {
            Self::Client(name) => Self::Client(name.nfc().collect::<String>().into()),
            Self::House | Self::Shared => self.clone(),
        }
    }

    /// The known audience that this one names, else itself. A store can hold two spellings of a name, each with its own
    /// chain, so an exact match comes first.
    pub fn spelled_as_in<'a>(&self, known: impl IntoIterator<Item = &'a Self>) -> Self {
        let known: BTreeSet<&Self> = known.into_iter().collect();
        // The client with no name stands for one that may not be seen.
        if known.contains(self) || self.client() == Some("") {
            return self.clone();
        }
        let wanted = self.folded();
        known.into_iter().find(|other| other.folded() == wanted).unwrap_or(self).clone()
    }
}

impl fmt::Display for Audience {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::House => f.write_str("house"),
            Self::Shared => f.write_str("shared"),
            Self::Client(name) => write!(f, "client:{name}"),
        }
    }
}

impl FromStr for Audience {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        match text.split_once(':') {
            Some((prefix, name)) if prefix.eq_ignore_ascii_case("client") => Self::for_client(name),
            None if text.eq_ignore_ascii_case("house") => Ok(Self::House),
            None if text.eq_ignore_ascii_case("shared") => Ok(Self::Shared),
            _ => Err(Expected::new("house, shared or client:NAME")),
        }
    }
}

crate::as_text!(Audience);

/// The audiences that a read may see.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Scope {
    Everything,
    /// That client's records and the shared ones. A client with no records sees nothing.
    Client(String),
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client(name: &str) -> Audience {
        Audience::Client(name.into())
    }

    #[test]
    fn spellings_of_one_name_fold_alike() {
        for (one, other) in [("Café", "CAFE\u{301}"), ("Straße", "STRASSE"), ("Ａcme  Ltd", "ac\u{200b}me ltd")] {
            assert_eq!(client(one).folded(), client(other).folded());
        }
        assert_ne!(client("Café").folded(), client("Cafe").folded());
    }

    #[test]
    fn an_exact_spelling_comes_before_a_like_one() {
        let known = [client("Acme"), client("acme")];
        assert_eq!(client("acme").spelled_as_in(&known), client("acme"));
        assert_eq!(client("ACME").spelled_as_in(&known), client("Acme"));
        assert_eq!(client("Bolt").spelled_as_in(&known), client("Bolt"));
    }
}
