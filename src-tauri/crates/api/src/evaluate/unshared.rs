//! Running and checking under a client's profile draws on the house's contract, whose text is not the client's to read.

use std::collections::{BTreeMap, BTreeSet};

use backsight_record::{Audience, Case, Catalog, Contract, Name, Record, RunKey, RunRecords};
use backsight_runner::{case_of, type_of};

use crate::telling::{is_shared, keeping_in_house};

/// The types of check whose evidence can quote a case's request or context, and those that can quote a document.
const QUOTE_CASES: [&str; 3] = ["command", "client_data", "tier"];
const QUOTE_DOCUMENTS: [&str; 2] = ["citations", "sources"];

/// A profile over a house contract that is not shared.
struct Unshared {
    whole: Contract,
    has_house_documents: bool,
}

impl Unshared {
    fn of(catalog: &Catalog, audience: &Audience, dataset: &Name) -> Option<Self> {
        let whole = catalog.whole_contract(audience, dataset)?;
        let house = catalog.house_contract(dataset)?;
        if whole.profile.is_none() || is_shared(catalog, &house) {
            return None;
        }
        Some(Self { whole, has_house_documents: !house.documents.is_empty() })
    }

    fn house_case(&self, id: &str) -> Option<&Case> {
        case_of(&self.whole, id).filter(|case| !case.of_profile)
    }

    /// The house's tools and fixtures are offered in the profile's own cases too.
    fn shows_agent_house_text(&self, run: &RunKey) -> bool {
        self.house_case(&run.case).is_some() || !self.whole.fixtures.is_empty() || !self.whole.tools.is_empty()
    }

    fn evidence_may_quote_house(&self, check: &Name, case: Option<&Name>) -> bool {
        let Some(check) = self.whole.checks.iter().find(|own| own.id == *check && own.of_profile) else { return true };
        let kind = type_of(check).unwrap_or_default();
        let house_case = case.and_then(|id| self.house_case(id));
        let reads_case =
            house_case.is_some_and(|case| QUOTE_CASES.contains(&kind) || case.with.contains_key(&check.id));
        reads_case || (self.has_house_documents && QUOTE_DOCUMENTS.contains(&kind))
    }
}

fn transcript_is_kept(stored: &RunRecords, run: &RunKey) -> bool {
    stored.runs.get(run).is_some_and(|entry| entry.revisions().iter().any(|revision| revision.has_house_text))
}

fn dataset_of(record: &Record) -> Option<&Name> {
    match record {
        Record::Planned(planned) => Some(&planned.key.dataset),
        Record::Run(run) => Some(&run.key.dataset),
        Record::Verdict(verdict) => Some(&verdict.run.dataset),
        Record::Controlled(result) => Some(&result.dataset),
        _ => None,
    }
}

/// The records to append for those that the runner or a check has made. `stored` are those of their cases.
pub(super) fn keep_house_text(catalog: &Catalog, stored: &RunRecords, records: Vec<Record>) -> Vec<Record> {
    let mut new_runs: BTreeSet<RunKey> = BTreeSet::new();
    for record in &records {
        if let Record::Run(run) = record {
            new_runs.insert(run.key.clone());
        }
    }
    let mut suites: BTreeMap<(Audience, Name), Option<Unshared>> = BTreeMap::new();
    keeping_in_house(records, |record| {
        let dataset = dataset_of(record).cloned().unwrap_or_default();
        let suite = suites
            .entry((record.audience().clone(), dataset))
            .or_insert_with_key(|(audience, dataset)| Unshared::of(catalog, audience, dataset));
        suite.as_ref().is_some_and(|suite| match record {
            Record::Planned(planned) => suite.house_case(&planned.key.case).is_some(),
            Record::Run(run) => suite.shows_agent_house_text(&run.key),
            Record::Verdict(verdict) => {
                let run = &verdict.run;
                suite.evidence_may_quote_house(&verdict.check, Some(&run.case))
                    || (new_runs.contains(run) && suite.shows_agent_house_text(run))
                    || transcript_is_kept(stored, run)
            }
            Record::Controlled(result) => {
                let control = suite.whole.controls.iter().find(|own| own.of_profile && own.id == result.control);
                suite.evidence_may_quote_house(&result.check, control.and_then(|own| own.case.as_ref()))
            }
            _ => false,
        })
    })
}
