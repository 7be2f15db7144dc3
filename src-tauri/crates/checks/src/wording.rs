//! Checks on an answer's words alone.

use backsight_record::CheckResult;
use backsight_record::words::{ratio, to_u32};
use serde::Deserialize;

use crate::Rule;
use crate::prose::{Prose, plain};
use crate::subject::{Finding, Notes, Subject};

/// A phrase, or several that would each do.
#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "a phrase, or a list of phrases that would each do")]
enum Phrases {
    One(String),
    Any(Vec<String>),
}

impl Phrases {
    fn all(&self) -> &[String] {
        match self {
            Self::One(phrase) => std::slice::from_ref(phrase),
            Self::Any(phrases) => phrases,
        }
    }

    fn name(&self) -> &str {
        self.all().first().map_or("", String::as_str)
    }
}

fn wordless(phrases: &[Phrases]) -> Option<String> {
    let has_no_words =
        |one: &Phrases| one.all().is_empty() || one.all().iter().any(|phrase| !phrase.contains(char::is_alphanumeric));
    phrases.iter().any(has_no_words).then(|| "every phrase needs a word".to_owned())
}

/// What a reader of Markdown sees: no comments, and no marks of emphasis.
fn as_read(text: &str) -> String {
    let mut parts = text.split("<!--");
    let shown = parts.next().into_iter().chain(parts.filter_map(|part| Some(part.split_once("-->")?.1)));
    shown.collect::<String>().replace(['*', '_'], "")
}

/// An abstention leaves out all that was asked for.
fn answer_of(subject: &Subject) -> Result<Prose, Finding> {
    Ok(Prose::new(if subject.abstained() { subject.answer().unwrap_or_default() } else { subject.answer()? }))
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Facts {
    #[serde(default)]
    facts: Vec<Phrases>,
}

impl Rule for Facts {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        if self.facts.is_empty() {
            return Err(Finding::not_applicable("No fact is required of this case"));
        }
        let prose = answer_of(subject)?;
        let mut notes = Notes::default();
        for fact in &self.facts {
            let mentions = prose.mentions_any(fact.all());
            match mentions.first() {
                None => notes.fault(format!("\"{}\" is absent", fact.name())),
                Some(first) if mentions.iter().all(|mention| mention.is_negated()) => {
                    notes.fault(format!("\"{}\" is only denied: \"{}\"", fact.name(), first.context()))
                }
                Some(_) => {}
            }
        }
        let finding = notes.or_pass("every required fact is named, which does not show that it is used rightly")?;
        Ok(Finding { evidence: format!("Presence only: {}", finding.evidence), ..finding })
    }

    fn fault(&self) -> Option<String> {
        wordless(&self.facts)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Coverage {
    /// What a reviewer flagged without seeing the answer.
    #[serde(default)]
    important: Vec<Phrases>,
    /// The share that must be raised. By default, all.
    at_least: Option<f64>,
}

impl Rule for Coverage {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        if self.important.is_empty() {
            return Err(Finding::not_applicable("No reviewer has flagged anything for this case"));
        }
        // To say that something is no risk is to raise it.
        let prose = answer_of(subject)?;
        let missed: Vec<&str> = self
            .important
            .iter()
            .filter(|issue| prose.mentions_any(issue.all()).is_empty())
            .map(Phrases::name)
            .collect();
        let raised = to_u32(self.important.len() - missed.len());
        let all = to_u32(self.important.len());
        let share = f64::from(raised) / f64::from(all);
        let missed = if missed.is_empty() { String::new() } else { format!(" Missed: {}.", missed.join(", ")) };
        let evidence = format!(
            "It raised {} issues that a reviewer flagged.{missed} Whether what it said is supported is checked apart",
            ratio(raised, all)
        );
        Ok(Finding {
            score: Some(share),
            ..Finding::new(CheckResult::of(share + 1e-9 >= self.at_least.unwrap_or(1.0)), evidence)
        })
    }

    fn fault(&self) -> Option<String> {
        let is_share = self.at_least.is_none_or(|share| (0.0..=1.0).contains(&share));
        match wordless(&self.important) {
            None if !is_share => Some("at_least must be from 0 to 1".to_owned()),
            fault => fault,
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Text {
    /// Word for word, whatever the case and spacing.
    #[serde(default)]
    contains: Vec<String>,
    #[serde(default)]
    avoids: Vec<String>,
    max_words: Option<usize>,
}

impl Rule for Text {
    fn apply(&self, subject: &Subject) -> Result<Finding, Finding> {
        if self.contains.is_empty() && self.avoids.is_empty() && self.max_words.is_none() {
            return Err(Finding::not_applicable("No wording is required of this case"));
        }
        let answer = as_read(subject.answer()?);
        let mut notes = Notes::default();
        let flat = plain(&answer);
        let prose = Prose::new(&answer);
        let length = answer.split_whitespace().count();
        for text in self.contains.iter().filter(|text| !flat.contains(&plain(&as_read(text)))) {
            notes.fault(format!("It lacks \"{text}\""));
        }
        for mention in
            prose.mentions_any(&self.avoids).into_iter().filter(|mention| !mention.is_negated() && !mention.is_quoted())
        {
            notes.fault(format!("It says \"{}\"", mention.context()));
        }
        if let Some(most) = self.max_words.filter(|&most| length > most) {
            notes.fault(format!("It has {length} words, over the limit of {most}"));
        }
        notes.or_pass("Its wording is as required")
    }
}
