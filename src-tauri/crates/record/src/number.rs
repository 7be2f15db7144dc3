use std::fmt;
use std::hash::{Hash, Hasher};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Expected;

/// A number that is neither NaN nor infinite. JSON writes those as null, which JavaScript reads as 0.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize, JsonSchema, Type)]
#[serde(transparent)]
// specta types `f64` as `number | null`, and `i32` as the plain `number` that this is.
pub struct Finite(#[specta(type = i32)] f64);

impl Finite {
    pub fn new(value: f64) -> Option<Self> {
        // Adding zero turns -0 into 0.
        value.is_finite().then_some(Self(value + 0.0))
    }

    #[inline]
    pub fn get(self) -> f64 {
        self.0
    }
}

impl std::str::FromStr for Finite {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        text.trim().parse().ok().and_then(Self::new).ok_or(Expected::new("a number"))
    }
}

impl fmt::Display for Finite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "f64", into = "f64")]
pub struct Probability(f64);

impl Probability {
    #[inline]
    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Probability {
    type Error = Expected;

    fn try_from(value: f64) -> Result<Self, Expected> {
        if (0.0..=1.0).contains(&value) {
            Ok(Self(value + 0.0))
        } else {
            Err(Expected::new("a probability from 0 to 1"))
        }
    }
}

impl From<Probability> for f64 {
    fn from(probability: Probability) -> f64 {
        probability.0
    }
}

impl fmt::Display for Probability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

// Neither holds a NaN, and adding zero makes the two zeros one.
impl Eq for Finite {}
impl Eq for Probability {}

impl Hash for Finite {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0 + 0.0).to_bits().hash(state);
    }
}

impl Hash for Probability {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Finite(self.0).hash(state);
    }
}
