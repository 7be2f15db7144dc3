use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;

use crate::{BLANK, Expected, Name};

/// Who a record belongs to. Each audience has its own chain.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub enum Audience {
    #[default]
    House,
    Shared,
    Client(Name),
}

impl Audience {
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

impl TryFrom<String> for Audience {
    type Error = Expected;

    fn try_from(text: String) -> Result<Self, Expected> {
        text.parse()
    }
}

impl From<Audience> for String {
    fn from(audience: Audience) -> String {
        audience.to_string()
    }
}

/// The audiences that a read may see.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Scope {
    Everything,
    /// That client's records and the shared ones. A client with no records sees nothing.
    Client(String),
}
