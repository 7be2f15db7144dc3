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
fn what_came(word: &str, forecasts: &[Forecast]) -> Result<Outcome> {
    let labels: Vec<&str> = forecasts
        .iter()
        .find(|own| !own.chances.is_empty())
        .into_iter()
        .flat_map(|own| &own.chances)
        .map(|(label, _)| &**label)
        .collect();
    let is_amount = forecasts.iter().any(|own| own.spread.has_amount());
    let has_calls = forecasts.iter().any(|own| own.answer.call().is_some());
    let amount = word.parse().ok().and_then(Finite::new).filter(|_| is_amount);
    if let Some(place) = place_of_label(&labels, word) {
        return Ok(Outcome { outcome_label: Some(labels[place].into()), ..Outcome::default() });
    }
    let expected = match word.parse::<Resolution>() {
        _ if amount.is_some() => return Ok(Outcome { observed: amount, ..Outcome::default() }),
        Ok(stated) if stated.is_unresolved() || has_calls || labels.is_empty() => {
            return Ok(Outcome { outcome: Some(stated), ..Outcome::default() });
        }
        _ if !labels.is_empty() => format!("{}, void or unknowable", clipped(&labels.join(", "), 200)),
        _ if is_amount => "a number, void or unknowable".to_owned(),
        _ => "yes, no, tie, void or unknowable".to_owned(),
    };
    Err(Error::usage(format!("\"{}\" is no outcome of that question.", clipped(word, 60)))
        .hint(format!("It can be {expected}.")))
}

impl Backsight {
    pub fn queue(&self, filter: &Filter, progress: &Progress) -> Result<Queue> {
        self.snapshot(&filter.scope()?, progress)?.tables.queue(filter, progress)
    }

    pub fn resolve(&self, request: &ResolveRequest, progress: &Progress) -> Result<String> {
        let (source, explanation) = (given(&request.source), given(&request.explanation));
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
        match keys.iter().map(|key| &*key.dataset).collect::<BTreeSet<_>>() {
            datasets if datasets.is_empty() => {
                return Err(Error::usage(format!("No forecast is on the question \"{}\".", request.question))
                    .remedy(Remedy::SeeQueue));
            }
            datasets if datasets.len() > 1 => {
                return Err(Error::usage("Several datasets have that question.")
                    .hint(format!("Name one: {}.", Vec::from_iter(datasets).join(", ")))
                    .remedy(Remedy::NameDataset));
            }
            _ => {}
        }
        let claims: Vec<_> = keys.iter().map(|key| (key.audience.clone(), stored_claim(&records, key))).collect();
        check_one_claim(&request.question, &claims, "Settle each for its own audience.")
            .map_err(|error| error.remedy(Remedy::NameAudience))?;
        let forecasts = records.forecasts.iter().filter(|(key, _)| keys.contains(&key.question));
        let came = what_came(
            request.outcome.trim(),
            &Vec::from_iter(forecasts.map(|(_, entry)| entry.last_known().into_owned())),
        )?;
        if source.is_none() && !came.outcome.is_some_and(Resolution::is_unresolved) {
            return Err(Error::usage("Settling a claim needs a source.")
                .hint("Say where the outcome can be checked.")
                .remedy(Remedy::GiveSource));
        }
        // A record's blank leaves what was there, so a correction clears a field by giving it as empty.
        let cleared =
            |text: &Option<String>| text.as_ref().filter(|_| request.correct.is_some()).map(|_| Default::default());
        let (source, explanation) =
            (source.or_else(|| cleared(&request.source)), explanation.or_else(|| cleared(&request.explanation)));
        let outcome = |key: &QuestionKey| {
            Outcome { key: key.clone(), source: source.clone(), explanation: explanation.clone(), ..came.clone() }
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
