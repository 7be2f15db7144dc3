//! Producing verdicts here: checks on recorded runs, a runner for any agent, and reviews by people.
//!
//! A program runs only because the person asking named it in this request. Nothing in a store or a file can.

mod check;
mod review;
mod run;
mod sole_runner;
mod unshared;

use std::collections::BTreeMap;
use std::path::Path;

use backsight_formats::{Input, Mapping, ReadOptions, Spool, read_rows, read_source};
use backsight_record::words::count;
use backsight_record::{
    Audience, Catalog, CheckResult, Error, ErrorCode, Name, Problems, Progress, Record, Remedy, Result,
};

pub use self::check::{CheckReport, CheckRequest, GraderCommand};
pub use self::review::{Graders, ReviewItem, ReviewQueue, ReviewRequest};
pub use self::run::{RunReport, RunRequest};
use crate::{Backsight, ImportRequest};

/// "12 pass, 1 fail"
fn in_words(results: &BTreeMap<CheckResult, u32>) -> String {
    results
        .iter()
        .map(|(result, &n)| format!("{} {}", count(n), result.name().replace('_', " ")))
        .collect::<Vec<_>>()
        .join(", ")
}

impl Backsight {
    /// Imports a contract, a profile or both, and says whose runs they are for, in which dataset.
    fn import_suite(&self, paths: &[&String], progress: &Progress) -> Result<(Audience, Name)> {
        let mut named: Vec<(Audience, Name)> = Vec::new();
        for path in paths {
            let not_a_suite = || {
                Error::usage(format!("{path} is not a contract or a profile."))
                    .hint("A suite is one TOML file.")
                    .remedy(Remedy::SaveExamples)
            };
            if Path::new(path).is_dir() || *path == "-" {
                return Err(not_a_suite());
            }
            let source =
                read_source(Input::Path(Path::new(path)), &ReadOptions::default(), &Spool::default(), progress)?;
            if source.format != Some("Contract") {
                return Err(not_a_suite());
            }
            let table = source.tables.into_iter().next().ok_or_else(not_a_suite)?;
            let reading =
                read_rows(&table, &Mapping::default(), &Catalog::default(), &mut Problems::default(), progress)?;
            match reading.statements.first().and_then(|statement| statement.records.first()) {
                Some(Record::Contract(contract)) => named.push((contract.audience.clone(), contract.dataset.clone())),
                _ => return Err(not_a_suite()),
            }
        }
        let (audience, dataset) = match named.as_slice() {
            [only] => only.clone(),
            [(Audience::House, suite), (client @ Audience::Client(_), over)] if suite == over => {
                (client.clone(), over.clone())
            }
            _ => return Err(Error::usage("The profile is not a profile over that suite.")),
        };
        let request =
            ImportRequest { paths: paths.iter().map(|&path| path.clone()).collect(), ..ImportRequest::default() };
        self.import(&request, progress).map_err(|error| match error.code {
            ErrorCode::Conflict => {
                Error::new(ErrorCode::Conflict, "The store has other text under this version of the suite.")
                    .hint("Give the changed file a new version.")
            }
            _ => error,
        })?;
        let stored = self.records(progress)?;
        Ok((audience.spelled_as_in(stored.catalog.audiences.values().flatten()), dataset))
    }
}
