//! Single values of a contract, with the line of any that is wrong.

use std::collections::{BTreeMap, HashSet};

use backsight_record::{Dims, Error, Expected, Moment, Name, Result, SignOff, Zone};
use toml::Value;

use super::entries::Word;
use crate::cells::written_time;
use crate::table::plain_name;
use crate::text::{bad_file, line_at};

pub(super) struct Source<'a> {
    pub text: &'a str,
    pub file: &'a str,
}

impl Source<'_> {
    pub fn wrong(&self, at: usize, cause: impl std::fmt::Display) -> Error {
        let line = line_at(self.text, at);
        bad_file(self.file, format!("on line {line}, {cause}"))
    }

    pub fn name(&self, word: &Word) -> Result<Name> {
        match word.get_ref() {
            Value::String(text) if !text.trim().is_empty() => Ok(text.trim().into()),
            // As it was written, so that 3.10 is not 3.1.
            Value::Integer(_) | Value::Float(_) | Value::Datetime(_) | Value::Boolean(_) => {
                Ok(self.text.get(word.span()).unwrap_or_default().into())
            }
            _ => Err(self.wrong(word.span().start, "text or a number is needed")),
        }
    }

    pub fn maybe(&self, word: &Option<Word>) -> Result<Option<Name>> {
        word.as_ref().map(|word| self.name(word)).transpose()
    }

    pub fn names(&self, words: &[Word]) -> Result<Vec<Name>> {
        words.iter().map(|word| self.name(word)).collect()
    }

    pub fn dims(&self, words: &BTreeMap<String, Word>) -> Result<Dims> {
        words.iter().map(|(key, word)| Ok((key.as_str().into(), self.name(word)?))).collect()
    }

    fn parsed<T>(&self, word: &Word, parse: impl Fn(&str) -> Result<T, Expected>) -> Result<T> {
        let name = self.name(word)?;
        parse(&name).map_err(|expected| self.wrong(word.span().start, format!("\"{name}\" is not allowed: {expected}")))
    }

    pub fn one_of<T: std::str::FromStr<Err = Expected>>(&self, word: &Word) -> Result<T> {
        self.parsed(word, |name| plain_name(name).parse())
    }

    pub fn choice<T: std::str::FromStr<Err = Expected>>(&self, word: &Option<Word>) -> Result<Option<T>> {
        word.as_ref().map(|word| self.one_of(word)).transpose()
    }

    /// One with no offset is in UTC.
    pub fn time(&self, word: &Option<Word>) -> Result<Option<Moment>> {
        word.as_ref().map(|word| self.parsed(word, |text| written_time(text, None)?.in_zone(Zone::UTC))).transpose()
    }

    /// The ids of one kind of entry, which must differ.
    pub fn ids<'w>(&self, words: impl Iterator<Item = &'w Word>, noun: &str) -> Result<HashSet<Name>> {
        let mut ids = HashSet::new();
        for word in words {
            let id = self.name(word)?;
            if !ids.insert(id.clone()) {
                return Err(self.wrong(word.span().start, format!("there is already a {noun} \"{id}\"")));
            }
        }
        Ok(ids)
    }

    /// With no `ids` to look in, as in a profile, any id is taken.
    pub fn known(&self, word: &Word, ids: Option<&HashSet<Name>>, noun: &str) -> Result<Name> {
        let id = self.name(word)?;
        if ids.is_none_or(|ids| ids.contains(&id)) {
            Ok(id)
        } else {
            Err(self.wrong(word.span().start, format!("there is no {noun} \"{id}\"")))
        }
    }

    pub fn sign_off(&self, by: &Option<String>, on: &Option<Word>) -> Result<Option<SignOff>> {
        let on = self.time(on)?.map(|on| on.to_string());
        Ok(by.clone().filter(|by| !by.trim().is_empty()).map(|by| SignOff { by, on }))
    }
}
