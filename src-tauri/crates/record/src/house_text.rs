//! Text that the house wrote about a client's records, or shared ones, and did not send.
//!
//! The client's chain gets the record without that text, and the house's chain gets the whole record in the same batch.
//! A reader that has the house's chain puts the text back, so no other code needs to know.

use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Abstention, Audience, Batch, Contract, Controlled, Name, Outcome, Record, Revisable, Run, Stamped};

/// What a client reads in place of a note or a reason.
pub const NOT_SHARED: &str = "The house has not shared this text.";

/// The whole of a record that the same batch gave to another audience without the house's text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HouseText {
    pub record: Box<Record>,
}

/// As `house_text`, for a record about a question. It is read with that question's other records.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HouseQuestionText {
    pub question: Name,
    pub record: Box<Record>,
}

/// Names a record within its batch, for the small kinds that can hold the house's text.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum TextKey {
    Contract(<Contract as Revisable>::Key),
    Controlled(<Controlled as Revisable>::Key),
}

impl TextKey {
    fn of(record: &Record) -> Option<Self> {
        match record {
            Record::Contract(contract) => Some(Self::Contract(contract.key())),
            Record::Controlled(result) => Some(Self::Controlled(result.key())),
            _ => None,
        }
    }
}

impl Outcome {
    /// Whether it says more than what happened, and when.
    pub fn has_text(&self) -> bool {
        self.source.is_some() || self.explanation.is_some() || self.regime.is_some() || !self.dims.is_empty()
    }
}

impl HouseText {
    /// The transcript that the house's chain must hold for it.
    pub fn trace(&self) -> Option<&Name> {
        match &*self.record {
            Record::Run(run) => run.trace.as_ref(),
            _ => None,
        }
    }
}

fn blank_out(text: &mut Option<Name>) {
    if text.is_some() {
        *text = Some(NOT_SHARED.into());
    }
}

/// Whatever the agent said may repeat what it was asked, or what its tools returned.
fn blank_out_run(run: &mut Run) {
    run.trace = None;
    run.labels.dims.clear();
    blank_out(&mut run.error);
    if let Some(abstention) = &mut run.abstention {
        **abstention = Abstention { reason: NOT_SHARED.to_owned(), state: None, policy: None };
    }
}

impl Record {
    /// All that a figure is made from stays.
    fn without_house_text(&self) -> Self {
        let mut sent = self.clone();
        match &mut sent {
            Self::Outcome(outcome) => {
                outcome.source = None;
                outcome.explanation = None;
                outcome.regime = None;
                outcome.dims.clear();
            }
            Self::Regimes(regimes) => regimes.regimes.retain(|_, label| !label.house_only),
            Self::Contract(contract) => contract.remove_house_text(),
            Self::Planned(planned) => planned.labels.dims.clear(),
            Self::Run(run) => blank_out_run(run),
            Self::Verdict(verdict) => blank_out(&mut verdict.reason),
            Self::Controlled(result) => blank_out(&mut result.reason),
            _ => {}
        }
        sent
    }

    /// The records to append in place of this one, so that its text stays in the house.
    pub fn keeping_text_in_house(self) -> Vec<Self> {
        if *self.audience() == Audience::House {
            return vec![self];
        }
        let sent = self.without_house_text();
        if sent == self {
            return vec![self];
        }
        let question = self.question().cloned();
        let record = Box::new(self);
        match question {
            Some(question) => vec![sent, HouseQuestionText { question, record }.into()],
            None => vec![sent, HouseText { record }.into()],
        }
    }
}

/// What the house's chain holds for the others, by batch.
#[derive(Default)]
struct HouseCopies {
    /// A batch has at most one note or reason.
    reasons: HashMap<Name, String>,
    records: HashMap<Name, BTreeMap<TextKey, Record>>,
}

impl HouseCopies {
    fn take_from(&mut self, Stamped { stamp, records }: &mut Stamped) {
        match records.first() {
            Some(Record::Batch(Batch { reason: Some(reason), .. })) => {
                self.reasons.insert(stamp.batch.clone(), reason.clone());
            }
            Some(Record::Annotation(note)) if note.audience == Audience::House => {
                self.reasons.insert(stamp.batch.clone(), note.text.clone());
            }
            Some(Record::HouseText(_)) => {
                let of_batch = self.records.entry(stamp.batch.clone()).or_default();
                for copy in records.drain(..) {
                    if let Record::HouseText(HouseText { record }) = copy
                        && let Some(key) = TextKey::of(&record)
                    {
                        of_batch.insert(key, *record);
                    }
                }
            }
            _ => {}
        }
    }
}

fn restore_reason(record: &mut Record, reason: &str) {
    match record {
        Record::Annotation(note) => note.text = reason.to_owned(),
        Record::Correction(correction) => correction.reason = reason.to_owned(),
        Record::Retraction(retraction) => retraction.reason = reason.to_owned(),
        _ => {}
    }
}

/// Puts the house's text back into the other audiences' records of the small kinds.
pub(crate) fn restore_house_text(segments: &mut [Stamped]) {
    let mut copies = HouseCopies::default();
    for segment in segments.iter_mut() {
        copies.take_from(segment);
    }

    for Stamped { stamp, records } in segments.iter_mut() {
        if let Some(reason) = copies.reasons.get(&stamp.batch) {
            for record in records.iter_mut() {
                restore_reason(record, reason);
            }
        }
        let Some(of_batch) = copies.records.get_mut(&stamp.batch) else { continue };
        for record in records.iter_mut() {
            if let Some(key) = TextKey::of(record)
                && let Some(whole) = of_batch.remove(&key)
            {
                *record = whole;
            }
        }
    }
}
