//! Which questions each segment is about, so that one question's records can be found without opening them all.

use std::borrow::Cow;

use foldhash::HashMap;
use serde::Deserialize;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::body::{each_line, unreadable};

/// Stands for a question's name, in any audience and dataset. Other names may share one, so what it finds is a few
/// records too many, and never too few.
pub type Topic = u32;

/// The length of the hash that names a row which has no name of its own.
const ROW_HASH_DIGITS: usize = 20;

/// Identical rows are numbered `HASH`, `HASH#2` and so on, against each other, so they share a topic.
pub fn topic_of(question: &[u8]) -> Topic {
    let stem = match question.split_at_checked(ROW_HASH_DIGITS) {
        Some((hash, [b'#', ..])) if hash.iter().all(u8::is_ascii_hexdigit) => hash,
        _ => question,
    };
    xxh3_64(stem) as Topic
}

/// Each line with its topic, for a kind of record that has a question.
pub(crate) fn topics_in(lines: &[u8]) -> impl Iterator<Item = Result<(Topic, &[u8]), String>> {
    const FIELD: &[u8] = b",\"question\":\"";

    #[derive(Deserialize)]
    struct Named<'a> {
        #[serde(borrow)]
        question: Cow<'a, str>,
    }

    let field = memchr::memmem::Finder::new(FIELD);
    each_line(lines).map(move |line| {
        // With no escape and no inner object up to there, the bytes can mean only one thing.
        let plain = field.find(line).and_then(|start| {
            let start = start + FIELD.len();
            let end = start + memchr::memchr(b'"', &line[start..])?;
            memchr::memchr2(b'\\', b'{', &line[1..end]).is_none().then(|| topic_of(&line[start..end]))
        });
        let parsed = || serde_json::from_slice(line).map(|Named { question }| topic_of(question.as_bytes()));
        Ok((plain.map_or_else(parsed, Ok).map_err(unreadable)?, line))
    })
}

/// Stands for a stored body and the hash that it claims. It is quick, and guards against accidents only.
pub(crate) fn print_of(body_hash: &[u8], body: &[u8]) -> u64 {
    let mut hasher = Xxh3::new();
    hasher.update(body_hash);
    hasher.update(body);
    hasher.digest()
}

/// A body's topics, four bytes each.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Topics(Vec<u8>);

impl Topics {
    pub fn of(lines: &[u8]) -> Result<Self, String> {
        let mut bytes = Vec::new();
        for found in topics_in(lines) {
            bytes.extend(found?.0.to_le_bytes());
        }
        Ok(Self(bytes))
    }

    pub fn iter(&self) -> impl Iterator<Item = Topic> {
        self.0.as_chunks().0.iter().map(|bytes| Topic::from_le_bytes(*bytes))
    }
}

/// The bodies that are known to match their hashes, by their prints. It can always be made again from the store.
#[derive(Debug, Default, PartialEq)]
pub struct Index(pub(crate) HashMap<u64, Topics>);

impl Index {
    /// The prints, and then each one's topics.
    pub fn into_blobs(self) -> Vec<Vec<u8>> {
        let prints = self.0.keys().flat_map(|print| print.to_le_bytes()).collect();
        std::iter::once(prints).chain(self.0.into_values().map(|topics| topics.0)).collect()
    }

    pub fn from_blobs(blobs: Vec<Vec<u8>>) -> Self {
        let mut blobs = blobs.into_iter();
        let prints = blobs.next().unwrap_or_default();
        Self(prints.as_chunks().0.iter().map(|print| u64::from_le_bytes(*print)).zip(blobs.map(Topics)).collect())
    }

    /// Whether it says of any body something else than another does.
    pub fn contradicts(&self, other: &Self) -> bool {
        self.0.iter().any(|(print, topics)| other.0.get(print).is_some_and(|theirs| theirs != topics))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_topic_is_of_the_name_however_the_line_is_written() {
        let lines = [
            r#"{"kind":"outcome","audience":"house","dataset":"d","question":"é/1"}"#,
            r#"{"kind":"outcome","audience":"house","dataset":"d","question":"\u00e9\/1"}"#,
            r#"{"kind":"outcome","dims":{"a":"b","question":"other"},"question":"é/1"}"#,
            r#"{"kind":"outcome","dataset":"a,\"question\":\"b","question":"é/1"}"#,
            r#" { "question" : "é/1" } "#,
        ];
        let found: Vec<Topic> = Topics::of(lines.join("\n").as_bytes()).unwrap().iter().collect();
        assert_eq!(found, [topic_of("é/1".as_bytes()); 5]);
    }

    #[test]
    fn only_numbered_twins_share_a_topic() {
        assert_eq!(topic_of(b"0123456789abcdef0123#2"), topic_of(b"0123456789abcdef0123"));
        assert_ne!(topic_of(b"Is it fixed in issue#2"), topic_of(b"Is it fixed in issue"));
    }
}
