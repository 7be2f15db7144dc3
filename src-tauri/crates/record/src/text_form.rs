//! Values that are stored as the text that they display as.

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::str::FromStr;

/// Implements serde's traits through `Display` and `FromStr`. Going through a `String` would allocate for every record.
macro_rules! as_text {
    ($name:ident) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                deserializer.deserialize_str($crate::text_form::Parsing(std::marker::PhantomData))
            }
        }
    };
}

pub(crate) use as_text;

pub(crate) struct Parsing<T>(pub PhantomData<T>);

impl<T: FromStr<Err: Display>> serde::de::Visitor<'_> for Parsing<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }
}
