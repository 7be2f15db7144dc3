//! Studies, cards, failures, rulings, policies and decisions as TOML, and cards as JSON or CSV too.

mod cards;
mod entry;

use std::io::Cursor;
use std::path::Path;

use backsight_record::{Plans, Result};
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub use self::cards::{cards_json, write_cards_csv};
use self::entry::Entry;
use crate::read::{open, read_bytes};
use crate::text::{bad_file, detect, line_at, read_text, text_start};

const MOST_BYTES: usize = 64 << 20;
const START_BYTES: u64 = 64 << 10;
/// Each heading, and its plural.
const HEADINGS: [[&str; 2]; 6] = [
    ["study", "studies"],
    ["card", "cards"],
    ["failure", "failures"],
    ["maturity", "maturities"],
    ["policy", "policies"],
    ["decision", "decisions"],
];

/// The name in `[name]` or `[[name]]`.
fn heading_of(line: &str) -> Option<&str> {
    let uncommented = line.split('#').next()?.trim();
    Some(uncommented.strip_prefix('[')?.strip_suffix(']')?.trim_matches(['[', ']', ' ']))
}

fn has_heading(text: &str) -> bool {
    text.lines().filter_map(heading_of).any(|heading| HEADINGS.as_flattened().contains(&heading))
}

/// Whether a file holds plans, and not rows. A pipe is never looked into, since it cannot be read twice.
pub fn is_plan_file(path: &Path) -> bool {
    let start = || text_start(std::fs::File::open(path)?, encoding_rs::UTF_8, START_BYTES);
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    path.is_file()
        && start().is_ok_and(|text| {
            if is_toml { has_heading(&text) && !crate::contract::is_contract(&text) } else { cards::look_like(&text) }
        })
}

struct Toml<'a> {
    text: &'a str,
    file: &'a str,
}

impl Toml<'_> {
    fn line(&self, at: usize) -> usize {
        line_at(self.text, at)
    }

    /// Numbers and dates stay as they were written, so that the behaviour 3.10 is not 3.1.
    fn json(&self, value: &Spanned<DeValue>) -> Value {
        match value.get_ref() {
            DeValue::String(text) => text.as_ref().into(),
            DeValue::Array(items) => items.iter().map(|item| self.json(item)).collect(),
            DeValue::Table(table) => {
                table.iter().map(|(key, value)| (key.get_ref().to_string(), self.json(value))).collect()
            }
            _ => self.text.get(value.span()).unwrap_or_default().into(),
        }
    }

    fn entry(&self, value: &Spanned<DeValue>) -> Entry<'_> {
        let keys = value.get_ref().as_table().into_iter().flatten();
        let mut lines: Vec<(String, usize)> = Vec::new();
        for (key, value) in keys {
            lines.push((key.get_ref().to_string(), self.line(key.span().start)));
            if key.get_ref() == "requirements" {
                for (item, number) in value.get_ref().as_array().into_iter().flatten().zip(1..) {
                    lines.push((format!("requirement {number}"), self.line(item.span().start)));
                }
            }
        }
        Entry {
            file: self.file,
            place: format!("on line {}", self.line(value.span().start)),
            lines,
            fields: self.json(value),
        }
    }

    fn read(&self) -> Result<Plans> {
        let wrong = |at: usize, cause: &str| {
            bad_file(self.file, format!("on line {}, {}", self.line(at), cause.trim().trim_end_matches('.')))
        };
        let root = DeTable::parse(self.text)
            .map_err(|cause| wrong(cause.span().map_or(0, |span| span.start), cause.message()))?;
        let mut plans = Plans::default();
        for (key, value) in root.get_ref() {
            let heading = HEADINGS.iter().find(|names| names.contains(&key.get_ref().as_ref())).map(|names| names[0]);
            let items: Vec<_> = value.get_ref().as_array().map_or_else(|| vec![value], |items| items.iter().collect());
            for entry in items.into_iter().map(|item| self.entry(item)) {
                match heading {
                    Some("study") => plans.studies.push(entry.plan()?),
                    Some("card") => plans.cards.push(entry.plan()?),
                    Some("failure") => plans.failures.push(entry.plan()?),
                    Some("maturity") => plans.rulings.push(entry.plan()?),
                    Some("policy") => plans.policies.push(entry.policy()?),
                    Some(_) => plans.decisions.push(entry.plan()?),
                    None => {
                        let known = HEADINGS.map(|names| format!("[[{}]]", names[0])).join(", ");
                        return Err(wrong(key.span().start, &format!("`{}` is not one of {known}", key.get_ref())));
                    }
                }
            }
        }
        Ok(plans)
    }
}

/// `-` is standard input.
pub fn read_plans(path: &Path) -> Result<Plans> {
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    if path.metadata().is_ok_and(|about| about.len() > MOST_BYTES as u64) {
        return Err(bad_file(&name, "it is larger than the limit of 64 MiB for plans"));
    }
    let bytes =
        if path == Path::new("-") { read_bytes(std::io::stdin(), &name)? } else { read_bytes(open(path)?, &name)? };
    read_plans_from(&bytes, &name)
}

pub fn read_plans_from(bytes: &[u8], file: &str) -> Result<Plans> {
    let text = read_text(bytes, detect(Cursor::new(bytes)).map_err(|cause| bad_file(file, cause))?, file)?;
    let plans = if has_heading(&text) || file.to_lowercase().ends_with(".toml") {
        Toml { text: &text, file }.read()?
    } else {
        Plans { cards: cards::read(&text, file)?, ..Plans::default() }
    };
    if plans == Plans::default() {
        Err(bad_file(file, "it holds no study, card, failure, maturity, policy or decision"))
    } else {
        Ok(plans)
    }
}
