//! What the store already has of the things that an import's rows name.

use std::collections::BTreeSet;

use backsight_formats::Reading;
use backsight_record::{
    Audience, Catalog, Name, Price, Progress, QuestionRecords, Record, Reported, Result, RevisionMap, RunRecords,
};
use backsight_tables::{Records, keys_of};

use super::traces::is_traced;

pub(super) struct Stored<'a> {
    pub catalog: &'a Catalog,
    pub of_questions: QuestionRecords,
    pub of_cases: RunRecords,
    pub prices: RevisionMap<Price>,
    pub reported: RevisionMap<Reported>,
    /// Where the import has a contract: each audience and dataset that has runs.
    pub run_owners: BTreeSet<(Audience, Name)>,
    /// Where it has scores: each dataset and check with a stored score other than 0 or 1.
    pub graded_checks: BTreeSet<(Name, Name)>,
}

impl<'a> Stored<'a> {
    /// For rows that are about these questions alone.
    pub fn of_questions(catalog: &'a Catalog, of_questions: QuestionRecords) -> Self {
        let (of_cases, prices, reported, run_owners, graded_checks) = Default::default();
        Self { catalog, of_questions, of_cases, prices, reported, run_owners, graded_checks }
    }

    pub fn named_in(readings: &[Reading], records: &'a Records, progress: &Progress) -> Result<Self> {
        let given = || readings.iter().flat_map(|reading| &reading.statements).flat_map(|statement| &statement.records);
        let questions = records.questions(&keys_of(given().filter_map(Record::question)), progress)?;
        let mut stored = Self::of_questions(&records.catalog, questions);
        let mut cases = keys_of(given().filter_map(Record::run).map(|run| &run.case));
        let traced = given().filter_map(Record::run).filter(|run| is_traced(run)).map(|run| run.trial.clone());
        cases.extend(records.cases_with_trials(&traced.collect(), progress)?);
        stored.of_cases = records.runs(&cases, progress)?;
        let subjects = given()
            .filter_map(|record| if let Record::Price(price) = record { Some(&price.key.subject) } else { None });
        stored.prices = records.prices(&keys_of(subjects), progress)?;
        if given().any(|record| matches!(record, Record::Reported(_))) {
            stored.reported = records.reported(progress)?;
        }
        if given().any(|record| matches!(record, Record::Contract(_))) {
            stored.run_owners = records.run_owners(progress)?;
        }
        if given().any(|record| matches!(record, Record::Verdict(verdict) if verdict.score.is_some())) {
            stored.graded_checks = records.graded_checks(progress)?;
        }
        Ok(stored)
    }
}
