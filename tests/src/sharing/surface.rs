//! The api's functions, read from its source so that a new one cannot go unasked, and a log of their answers.

use std::collections::BTreeSet;
use std::fmt::Debug;

use backsight_api::{Backsight, Progress, Result};

use super::*;

/// Each function that was called, with its answer.
#[derive(Default)]
pub struct Log(pub Vec<(&'static str, String)>);

impl Log {
    pub fn note<T: Debug>(&mut self, function: &'static str, answer: T) -> T {
        self.0.push((function, format!("{answer:?}")));
        answer
    }

    /// A store is told by its checkpoint.
    pub fn opened(&mut self, function: &'static str, store: Result<Backsight>) {
        self.0.push((function, format!("{:?}", store.and_then(|store| store.checkpoint(&Progress::default())))));
    }

    /// What the last function wrote, if it wrote anything.
    pub fn file(&mut self, path: &Path) {
        let content = std::fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).unwrap_or_default();
        let _ = std::fs::remove_file(path);
        let (function, answer) = self.0.last_mut().unwrap();
        *answer += &if ["save_report", "save_client_record"].contains(function) { timeless(&content) } else { content };
    }
}

/// Without the time after each "as of".
pub fn timeless(text: &str) -> String {
    let is_of_a_time = |letter: char| letter.is_ascii_digit() || "-: ".contains(letter);
    text.split("as of ").map(|part| part.trim_start_matches(is_of_a_time)).collect()
}

/// The public functions in the `impl Backsight` blocks of a file that rustfmt has laid out.
fn declared(source: &str) -> Vec<String> {
    let (mut names, mut is_inside) = (Vec::new(), false);
    for line in source.lines() {
        if line.starts_with("impl") || line.starts_with('}') {
            is_inside = line.ends_with("Backsight {");
        }
        let rest = line.strip_prefix("    pub ").and_then(|rest| rest.split_once("fn ")).filter(|_| is_inside);
        names.extend(rest.and_then(|(_, rest)| rest.split(['(', '<']).next()).map(str::to_owned));
    }
    names
}

pub fn functions() -> BTreeSet<String> {
    let (mut names, mut paths) = (BTreeSet::new(), vec![repository().join("src-tauri/crates/api/src")]);
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(std::fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            names.extend(declared(&std::fs::read_to_string(&path).unwrap()));
        }
    }
    names
}

#[test]
fn a_new_function_is_found_however_it_is_declared() {
    let source = "impl Other {\n    pub fn a() {}\n}\nimpl crate::Backsight {\n    pub fn b<T>() {}\n    \
        pub(crate) fn c() {}\n    pub async fn d(\n    ) {}\n    fn e() {}\n}\npub fn f() {}\n";
    assert_eq!(declared(source), ["b", "d"]);
}
