//! From a table's rows to records.

mod chances;
mod concerns;
mod cursor;
mod declared;
mod forecast;
mod formats;
mod long_chances;
mod market;
mod preview;
mod reader;
mod reported;
mod run;
mod settings;
mod spread;
mod stamps;

use backsight_record::{
    Catalog, ImportQuestion, Name, Problems, Progress, QuestionKey, Record, Result, RunKey, Skipped,
};

pub use self::preview::{Preview, PreviewCell, PreviewColumn, PreviewRow};
pub use self::reader::{Findings, RowReader};
pub(crate) use self::run::judge;
pub(crate) use self::stamps::{doubtful_midnight, is_month_first, swapped_dates};
use crate::{Mapping, Table};

#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    pub file: Name,
    pub line: u32,
}

/// What one row says.
#[derive(Debug, Clone)]
pub struct Statement {
    pub place: Place,
    pub records: Vec<Record>,
    /// Its question or case is a hash of its cells, which identical rows share until they are numbered.
    pub hashed: bool,
    /// It is an outcome that names no audience, so it is for whoever forecast its question.
    pub for_any_audience: bool,
}

impl Statement {
    pub fn question_keys(&mut self) -> impl Iterator<Item = &mut QuestionKey> {
        self.records.iter_mut().filter_map(|record| match record {
            Record::Question(question) => Some(&mut question.key),
            Record::Forecast(forecast) => Some(&mut forecast.key.question),
            Record::Outcome(outcome) => Some(&mut outcome.key),
            _ => None,
        })
    }

    pub fn run_keys(&mut self) -> impl Iterator<Item = &mut RunKey> {
        self.records.iter_mut().filter_map(|record| match record {
            Record::Run(run) => Some(&mut run.key),
            Record::Planned(planned) => Some(&mut planned.key),
            Record::Expectation(expectation) => Some(&mut expectation.run),
            Record::Verdict(verdict) => Some(&mut verdict.run),
            _ => None,
        })
    }
}

#[derive(Debug, Default)]
pub struct Reading {
    pub statements: Vec<Statement>,
    /// One for each bad row.
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
    pub preview: Option<Preview>,
    /// What its rows left open. Each has been read in its usual way, with a warning.
    pub questions: Vec<ImportQuestion>,
    /// Some bad row names a conviction level that the store does not have.
    pub lacks_levels: bool,
}

/// Reads every row, and adds every fault to `problems`. `settings` gives the store's zone and conviction levels.
pub fn read_rows(
    table: &Table,
    mapping: &Mapping,
    settings: &Catalog,
    problems: &mut Problems,
    progress: &Progress,
) -> Result<Reading> {
    let reader = RowReader::new(table, mapping, settings)?;
    let (statements, findings) = reader.read(0..reader.row_count(), progress)?;
    Ok(Reading { statements, ..reader.conclude(findings, problems)? })
}

impl Reading {
    /// Records that are not from a file, ready to be reconciled like an import's.
    pub fn of_records(records: Vec<Record>, origin: &str) -> Vec<Self> {
        let place = Place { file: origin.into(), line: 1 };
        let statement = Statement { place, records, hashed: false, for_any_audience: false };
        vec![Self { statements: vec![statement], ..Self::default() }]
    }
}
