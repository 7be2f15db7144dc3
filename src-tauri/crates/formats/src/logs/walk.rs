//! A JSON document of any size, handed over a piece at a time.

use std::collections::BTreeSet;
use std::fmt;
use std::io::Read;

use backsight_record::{Error, Result};
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::json::dotted;
use super::lenient::{Lenient, Position};

/// Paths are keys joined by dots, with `[]` for a list's items: `results.results[]`. The document's own is empty.
#[derive(Clone, Copy)]
pub(super) struct Route {
    /// The lists whose items are handed over one by one, and are then left out of what holds them.
    pub pieces: &'static [&'static str],
    /// What is never read.
    pub skipped: &'static [&'static str],
}

/// Gets each piece with its path and its first line, innermost first, and then the document.
pub(super) type Take<'a> = dyn FnMut(&str, Value, u32) -> Result<()> + 'a;

pub(super) enum Stopped {
    Broken { line: u32, cause: String },
    Refused(Error),
}

struct Walk<'a> {
    route: Route,
    position: &'a Position,
    take: &'a mut Take<'a>,
    refusal: Option<Error>,
}

struct At<'w, 'a> {
    walk: &'w mut Walk<'a>,
    path: String,
    /// Set to the line on which the value starts.
    line: &'w mut u32,
}

impl<'de> DeserializeSeed<'de> for At<'_, '_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, from: D) -> Result<Value, D::Error> {
        *self.line = self.walk.position.lines.get() + 1;
        from.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($make:expr) => {
        fn visit_bool<E>(self, value: bool) -> Result<Self::Value, E> {
            Ok($make(Value::from(value)))
        }
        fn visit_i64<E>(self, value: i64) -> Result<Self::Value, E> {
            Ok($make(Value::from(value)))
        }
        fn visit_u64<E>(self, value: u64) -> Result<Self::Value, E> {
            Ok($make(Value::from(value)))
        }
        fn visit_f64<E>(self, value: f64) -> Result<Self::Value, E> {
            Ok($make(Value::from(value)))
        }
        fn visit_str<E>(self, value: &str) -> Result<Self::Value, E> {
            Ok($make(Value::from(value)))
        }
        fn visit_unit<E>(self) -> Result<Self::Value, E> {
            Ok($make(Value::Null))
        }
        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("JSON")
        }
    };
}

impl<'de> Visitor<'de> for At<'_, '_> {
    type Value = Value;

    scalars!(std::convert::identity);

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        let Route { pieces, skipped } = self.walk.route;
        while let Some(key) = fields.next_key::<String>()? {
            let path = dotted(&self.path, &key);
            let leads_on = |other: &&str| other.strip_prefix(&path).is_some_and(|rest| rest.starts_with(['.', '[']));
            if skipped.contains(&path.as_str()) {
                self.walk.position.skipping.set(true);
                fields.next_value::<IgnoredAny>()?;
                self.walk.position.skipping.set(false);
            } else if pieces.iter().chain(skipped).any(leads_on) {
                object.insert(key, fields.next_value_seed(At { walk: self.walk, path, line: &mut 0 })?);
            } else {
                object.insert(key, fields.next_value()?);
            }
        }
        Ok(Value::Object(object))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let path = format!("{}[]", self.path);
        let mut kept = Vec::new();
        let mut line = 0;
        let is_piece = self.walk.route.pieces.contains(&path.as_str());
        while let Some(item) = items.next_element_seed(At { walk: self.walk, path: path.clone(), line: &mut line })? {
            if !is_piece {
                kept.push(item);
                continue;
            }
            self.walk.position.held.set(0);
            if let Err(refusal) = (self.walk.take)(&path, item, line) {
                self.walk.refusal = Some(refusal);
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(Value::Array(kept))
    }
}

/// Walks every document in the source.
pub(super) fn walk(source: impl Read, route: Route, take: &mut Take) -> Result<(), Stopped> {
    let position = Position::default();
    let mut parser = serde_json::Deserializer::from_reader(Lenient::new(source, &position));
    let mut take = |path: &str, value: Value, line: u32| take(path, value, line);
    let mut walk = Walk { route, position: &position, take: &mut take, refusal: None };
    while parser.end().is_err() {
        let mut line = 0;
        match (At { walk: &mut walk, path: String::new(), line: &mut line }).deserialize(&mut parser) {
            Ok(document) => (walk.take)("", document, line).map_err(Stopped::Refused)?,
            Err(cause) => {
                if let Some(refusal) = walk.refusal {
                    return Err(Stopped::Refused(refusal));
                }
                let cause = if cause.is_eof() {
                    "it ends before its JSON does, so it may have been cut short".to_owned()
                } else {
                    cause.to_string().split(" at line ").next().unwrap_or_default().to_owned()
                };
                return Err(Stopped::Broken { line: position.lines.get() + 1, cause });
            }
        }
        position.held.set(0);
    }
    Ok(())
}

/// The paths in the start of a document, to the depth that tells formats apart.
pub(crate) struct Outline(BTreeSet<String>);

/// Adds a value's path to an outline, and the paths within it.
struct Noting<'a> {
    paths: &'a mut BTreeSet<String>,
    path: String,
    levels_left: usize,
}

impl Noting<'_> {
    fn within(&mut self, path: String) -> Noting<'_> {
        Noting { paths: self.paths, path, levels_left: self.levels_left - 1 }
    }
}

impl<'de> DeserializeSeed<'de> for Noting<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.paths.insert(self.path.clone());
        if self.levels_left == 0 {
            from.deserialize_ignored_any(IgnoredAny).map(drop)
        } else {
            from.deserialize_any(self)
        }
    }
}

impl<'de> Visitor<'de> for Noting<'_> {
    type Value = ();

    scalars!(drop);

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            let path = dotted(&self.path, &key);
            fields.next_value_seed(self.within(path))?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        let path = format!("{}[]", self.path);
        while items.next_element_seed(self.within(path.clone()))?.is_some() {}
        Ok(())
    }
}

impl Outline {
    /// Also whether the first document was whole.
    pub fn of(start: &[u8]) -> (Self, bool) {
        let mut paths = BTreeSet::new();
        let position = Position::default();
        let mut parser = serde_json::Deserializer::from_reader(Lenient::new(start, &position));
        let root = Noting { paths: &mut paths, path: String::new(), levels_left: 3 };
        let is_whole = root.deserialize(&mut parser).is_ok();
        (Self(paths), is_whole)
    }

    pub fn has(&self, paths: &[&str]) -> bool {
        self.has_under("", paths)
    }

    /// For a document whose keys are ids.
    pub fn has_under_some_key(&self, paths: &[&str]) -> bool {
        let ending = format!(".{}", paths.first().copied().unwrap_or_default());
        self.0
            .iter()
            .filter_map(|path| path.strip_suffix(&ending))
            .any(|key| !key.ends_with("[]") && self.has_under(key, paths))
    }

    pub fn has_under(&self, holder: &str, paths: &[&str]) -> bool {
        paths.iter().all(|path| self.0.contains(&dotted(holder, path)))
    }
}
