//! Claims that a person settles.

use std::collections::BTreeSet;

use backsight_analysis::Queue;
use backsight_formats::{Reading, Spool};
use backsight_record::words::clipped;
use backsight_record::{
    Action, Audience, Batch, Error, Finite, Forecast, Outcome, Progress, QuestionKey, Remedy, Resolution, Result,
    place_of_label,
};
use backsight_tables::keys_of;
use backsight_view::Filter;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Backsight;
use crate::given_text::{given, required_reason};
use crate::import::{check_one_claim, stored_claim};

#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct ResolveRequest {
    /// By default, every audience that forecast the question.
    pub audience: Option<String>,
    /// Needed only where several datasets have the question.
    pub dataset: Option<String>,
    pub question: String,
    /// Yes, no, tie, void or unknowable; one of the outcomes that its forecasts name; or the amount that they are of.
    pub outcome: String,
    pub source: Option<String>,
    pub explanation: Option<String>,
    /// The reason for replacing an earlier outcome.
    pub correct: Option<String>,
    /// Send the source, the explanation and that reason to the clients whose forecasts it settles.
    #[serde(default)]
    pub tell_clients: bool,
}

/// The outcome that a word states, for a question with these forecasts.
fn outcome_named(word: &str, forecasts: &[Forecast]) -> Result<Outcome> {
    let labels: Vec<&str> = match forecasts.iter().find(|own| !own.chances.is_empty()) {
        Some(forecast) => forecast.chances.iter().map(|(label, _)| &**label).collect(),
        None => Vec::new(),
    };
    let is_amount = forecasts.iter().any(|own| own.spread.has_amount());
    let has_calls = forecasts.iter().any(|own| own.answer.call().is_some());
    if let Some(place) = place_of_label(&labels, word) {
        return Ok(Outcome { outcome_label: Some(labels[place].into()), ..Outcome::default() });
    }
    if is_amount && let Some(amount) = word.parse().ok().and_then(Finite::new) {
        return Ok(Outcome { observed: Some(amount), ..Outcome::default() });
    }
    if let Ok(stated) = word.parse::<Resolution>()
        && (stated.is_unresolved() || has_calls || labels.is_empty())
    {
        return Ok(Outcome { outcome: Some(stated), ..Outcome::default() });
    }
    let expected = if !labels.is_empty() {
        format!("{}, void or unknowable", clipped(&labels.join(", "), 200))
    } else if is_amount {
        "a number, void or unknowable".to_owned()
    } else {
        "yes, no, tie, void or unknowable".to_owned()
    };
    Err(Error::usage(format!("\"{}\" is no outcome of that question.", clipped(word, 60)))
        .hint(format!("It can be {expected}.")))
}

fn check_one_dataset(question: &str, keys: &BTreeSet<&QuestionKey>) -> Result<()> {
    let datasets: BTreeSet<&str> = keys.iter().map(|key| &*key.dataset).collect();
    match datasets.len() {
        0 => Err(Error::usage(format!("No forecast is on the question \"{question}\".")).remedy(Remedy::SeeQueue)),
        1 => Ok(()),
        _ => Err(Error::usage("Several datasets have that question.")
            .hint(format!("Name one: {}.", Vec::from_iter(datasets).join(", ")))
            .remedy(Remedy::NameDataset)),
    }
}

impl Backsight {
    pub fn queue(&self, filter: &Filter, progress: &Progress) -> Result<Queue> {
        self.snapshot(&filter.scope()?, progress)?.tables.queue(filter, progress)
    }

    pub fn resolve(&self, request: &ResolveRequest, progress: &Progress) -> Result<String> {
        let mut source = given(&request.source);
        let mut explanation = given(&request.explanation);
        if [&source, &explanation].into_iter().flatten().any(|text| text.len() > 100_000) {
            return Err(Error::usage("A source or an explanation can have at most 100,000 bytes."));
        }
        let audience = request
            .audience
            .as_deref()
            .map(str::parse::<Audience>)
            .transpose()
            .map_err(|expected| Error::usage(format!("That is no audience: {expected}.")))?;
        let stored = self.records(progress)?;
        let catalog = &stored.catalog;
        let records = stored.questions(&keys_of([&request.question]), progress)?;
        let audience = audience.map(|audience| audience.spelled_as_in(catalog.audiences.values().flatten()));
        let is_meant = |key: &&QuestionKey| {
            *key.question == *request.question
                && request.dataset.as_ref().is_none_or(|dataset| **dataset == *key.dataset)
                && audience.as_ref().is_none_or(|audience| *audience == key.audience)
        };
        let keys: BTreeSet<&QuestionKey> = records
            .forecasts
            .iter()
            .filter(|(key, entry)| !catalog.is_misfiled(entry, &key.question.audience))
            .map(|(key, _)| &key.question)
            .filter(is_meant)
            .collect();
        check_one_dataset(&request.question, &keys)?;
        let claims: Vec<_> = keys.iter().map(|key| (key.audience.clone(), stored_claim(&records, key))).collect();
        check_one_claim(&request.question, &claims, "Settle each for its own audience.")
            .map_err(|error| error.remedy(Remedy::NameAudience))?;
        let forecasts = records.forecasts.iter().filter(|(key, _)| keys.contains(&key.question));
        let stated = outcome_named(
            request.outcome.trim(),
            &Vec::from_iter(forecasts.map(|(_, entry)| entry.last_known().into_owned())),
        )?;
        if source.is_none() && !stated.outcome.is_some_and(Resolution::is_unresolved) {
            return Err(Error::usage("Settling a claim needs a source.")
                .hint("Say where the outcome can be checked.")
                .remedy(Remedy::GiveSource));
        }
        // A record's blank leaves what was there, so a correction clears a field by giving it as empty.
        if request.correct.is_some() && request.source.is_some() {
            source.get_or_insert_default();
        }
        if request.correct.is_some() && request.explanation.is_some() {
            explanation.get_or_insert_default();
        }
        let outcome = |key: &QuestionKey| {
            Outcome { key: key.clone(), source: source.clone(), explanation: explanation.clone(), ..stated.clone() }
                .into()
        };
        let note = Batch {
            reason: request.correct.as_deref().map(required_reason).transpose()?,
            tell_clients: request.tell_clients,
            ..Batch::new(Action::Resolve, String::new())
        };
        let report = self.store_readings(
            Reading::of_records(keys.into_iter().map(outcome).collect(), "this settlement"),
            &Spool::default(),
            note,
            progress,
        )?;
        Ok(report.summary.join(" "))
    }
}
