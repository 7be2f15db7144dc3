//! From a table's rows to records.

mod cursor;
mod forecast;
mod habits;
mod market;
mod preview;
mod reported;
mod run;
mod spread;

use backsight_record::words::{counted, tally};
use backsight_record::{
    Error, Ledger, Name, Problems, Progress, QuestionKey, Record, Result, RunKey, Skipped, SourceFile, TableKind,
};

use self::cursor::Cursor;
use self::habits::Habits;
pub use self::preview::{Preview, PreviewCell, PreviewColumn, PreviewRow};
use crate::{Layout, Mapping, Role, Table};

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
    /// The file that it came from.
    pub file: Option<SourceFile>,
    pub warnings: Vec<String>,
    pub preview: Option<Preview>,
}

/// Reads every row, and adds every fault to `problems`. `settings` gives the store's zone and conviction levels.
pub fn read_rows(
    table: &Table,
    mapping: Mapping,
    settings: &Ledger,
    problems: &mut Problems,
    progress: &Progress,
) -> Result<Reading> {
    let layout = Layout::new(table, mapping)?;
    layout.check(table)?;
    let mut reading = Reading::default();
    let habits = Habits::of(table, &layout, settings, &mut reading.warnings);
    let mut at_midnight = 0;
    let (mut zoneless, mut decisive, zone, mut preview) = (0, 0, settings.reading_zone(), Preview::of(table, &layout));
    for (done, row) in table.rows.iter().enumerate() {
        progress.step("Checking rows", done, table.rows.len())?;
        let mut cursor = Cursor::new(table, &layout, &habits, row);
        let statement = match layout.kind {
            TableKind::Runs => run::read(&mut cursor)?,
            TableKind::Reported => reported::read(&mut cursor),
            TableKind::Prices => market::price(&mut cursor),
            TableKind::Regimes => market::period(&mut cursor),
            TableKind::Forecasts | TableKind::Outcomes => forecast::read(&mut cursor),
        };
        if let Some(error) = cursor.bad_flag.take() {
            return Err(error);
        }
        at_midnight += u32::from(forecast::midnight_decides(&statement, &cursor, zone));
        zoneless += u32::from(!cursor.zoneless.is_empty());
        decisive += u32::from(forecast::zone_decides(&statement, &cursor.zoneless, zone));
        let faults =
            row.fault.as_deref().map_or_else(|| std::mem::take(&mut cursor.problems), |fault| vec![fault.clone()]);
        preview.add(&mut Cursor::new(table, &layout, &habits, row), row, &faults);
        if faults.is_empty() {
            reading.statements.push(statement);
        } else {
            faults.into_iter().for_each(|problem| problems.push(problem));
            reading.skipped.push(cursor.skipped());
        }
    }
    reading.preview = Some(preview).filter(|_| !table.is_log());
    if layout.has(Role::Subject)
        && !layout.has(Role::Unit)
        && !layout.has(Role::Observed)
        && spread::mixes_sizes(&reading.statements)
    {
        return Err(Error::usage(format!(
            "Some ranges in {} could be fractions of a move, and others cannot.",
            table.file
        ))
        .hint("Say what they are: --set unit=percent, price or fraction."));
    }
    let unused = layout
        .kept
        .iter()
        .filter_map(|&column| Role::named_by(&table.columns[column].name).filter(|role| !layout.has(*role)));
    for role in unused.filter(|role| {
        let of_runs =
            matches!(role, Role::Error | Role::Configuration | Role::Abstention | Role::Forbidden | Role::Serious);
        (matches!(role, Role::Conviction | Role::Claim | Role::EvidenceAt | Role::EvidenceCount)
            || (of_runs && layout.kind == TableKind::Runs))
            && !table.is_native()
    }) {
        reading.warnings.push(format!(
            "{}: the column {role} is only a dimension. To use it, give it the role of that name.",
            table.file
        ));
    }
    let mut warn = |rows: u32, warning: String| {
        if rows > 0 {
            reading.warnings.push(format!("{}: {}", table.file, warning.replace("{rows}", &counted(rows, "row"))));
        }
    };
    let key = if layout.kind == TableKind::Runs { "case" } else { "question" };
    warn(
        tally(reading.statements.iter().filter(|statement| statement.hashed).count()),
        format!(
            "nothing names the {key} of {{rows}}, so each is known by its cells, and an edited row will count as a new one. Give the {key} role to a column."
        ),
    );
    warn(
        zoneless,
        format!("times with no offset, in {{rows}}, were read as {zone}. Set the zone role if that is wrong."),
    );
    warn(at_midnight, "a deadline of 00:00 with no offset was read as that whole day, which decides whether the forecast was late in {rows}. If it means midnight, write it with its offset.".into());
    warn(
        decisive,
        "the zone decides whether the forecast was late in {rows}. Say which it is: --set zone=NAME.".into(),
    );
    warn(
        tally(reading.statements.iter().filter(|statement| forecast::contradicts_itself(statement)).count()),
        "direction and probability disagree in {rows}. A probability is the chance of a rise; the chance that the call is right is the confidence role.".into(),
    );
    warn(
tally(reading.statements.iter().filter(|statement| forecast::outcome_opposes_change(statement)).count()),
"outcome and change disagree in {rows}, and the outcome decides. It must say what happened, not whether the call was right.".into(),
);
    if layout.kind == TableKind::Prices {
        warn(
            tally(reading.statements.iter().filter(|statement| statement.records.is_empty()).count()),
            "there is no price in {rows}, so those days are not sessions.".into(),
        );
    }
    warn( if table.is_log() { 0 } else { run::doubtful_skills(&reading.statements) },
"skills in {rows} hold a comma, a bar or a bracket, or differ from others only in case. Skills are split at ; and matched exactly.".into(),
);
    Ok(reading)
}
