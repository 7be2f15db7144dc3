//! Names that differ only in case, spacing or Unicode form are one client.

use std::collections::{BTreeMap, BTreeSet};

use backsight_formats::{Reading, RowReader};
use backsight_record::{Audience, Catalog, Record};

/// For each name in an import that is spelled another way in the store, or earlier in the import: that way.
pub(super) struct Spellings(BTreeMap<Audience, Audience>);

/// For the kinds that a file can give.
fn audience_in(record: &mut Record) -> Option<&mut Audience> {
    Some(match record {
        Record::Question(question) => &mut question.key.audience,
        Record::Forecast(forecast) => &mut forecast.key.question.audience,
        Record::Outcome(outcome) => &mut outcome.key.audience,
        Record::Price(price) => &mut price.key.audience,
        Record::Period(period) => &mut period.audience,
        Record::Run(run) => &mut run.key.audience,
        Record::Planned(planned) => &mut planned.key.audience,
        Record::Expectation(expectation) => &mut expectation.run.audience,
        Record::Verdict(verdict) => &mut verdict.run.audience,
        Record::Contract(contract) => &mut contract.audience,
        Record::Reported(reported) => &mut reported.key.audience,
        _ => return None,
    })
}

impl Spellings {
    pub fn of(catalog: &Catalog, readers: &[&RowReader]) -> Self {
        let stored: BTreeSet<&Audience> = catalog.audiences.values().flatten().collect();
        let mut by_folded: BTreeMap<Audience, Audience> = BTreeMap::new();
        for &audience in &stored {
            by_folded.entry(audience.folded()).or_insert_with(|| audience.clone());
        }
        let mut respelled = BTreeMap::new();
        for given in readers.iter().flat_map(|reader| reader.audiences()) {
            // A store can hold two spellings, each with its own chain.
            if stored.contains(&given) {
                continue;
            }
            let known = by_folded.entry(given.folded()).or_insert_with(|| given.composed()).clone();
            if known != given {
                respelled.insert(given, known);
            }
        }
        Self(respelled)
    }

    pub fn apply(&self, reading: &mut Reading) {
        if self.0.is_empty() {
            return;
        }
        let records = reading.statements.iter_mut().flat_map(|statement| &mut statement.records);
        let of_skipped = reading.skipped.iter_mut().map(|skipped| &mut skipped.audience);
        for audience in records.filter_map(audience_in).chain(of_skipped) {
            if let Some(known) = self.0.get(&*audience) {
                *audience = known.clone();
            }
        }
    }

    /// For the spellings that a person can tell apart.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (given, known) in self.0.iter().filter(|(given, known)| given.composed() != known.composed()) {
            if let (Some(given), Some(known)) = (given.client(), known.client()) {
                warnings.push(format!("\"{given}\" is read as the client \"{known}\"."));
            }
        }
        warnings
    }
}
