//! A log's runs, gathered into a table so that its metadata can take roles as any file's columns can.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use backsight_record::words::{clipped, counted, to_u32};
use backsight_record::{EvidenceClass, Name, Problem, Result, TableKind};

use super::langfuse::Langfuse;
use super::otel::Otel;
use super::trial::Trial;
use crate::table::{Native, Row, Table, plain_name};
use crate::text::bad_file;
use crate::{Role, Spool};

/// How many kinds of metadata become dimensions.
pub(super) const MOST_METADATA: usize = 200;
pub(super) const MOST_PLANNED: usize = 2_000_000;

const COLUMNS: [Role; 15] = {
    use Role::*;
    [
        Dataset,
        System,
        Case,
        Trial,
        Round,
        At,
        Cost,
        LatencyMs,
        Error,
        Expected,
        Client,
        Regime,
        Cluster,
        Evidence,
        Configuration,
    ]
};

/// Parts of runs, whose other parts may be in other files.
pub(super) enum Unfinished {
    Traces(Otel),
    Scores(Langfuse),
}

#[derive(Default)]
pub struct Log {
    pub(crate) format: &'static str,
    pub(super) file: String,
    /// Some tools say whose a log is only in the names of its folders.
    pub(super) folder: Option<PathBuf>,
    pub(super) spool: Spool,
    pub(super) trials: Vec<Trial>,
    pub(super) unfinished: Option<Unfinished>,
    /// Some or all of its runs are in another log of the import.
    pub(super) is_joined: bool,
    /// Why it is not read, if it only goes with other files.
    pub(super) passed_over: Option<&'static str>,
    /// Checks of which it says whether lower scores are better.
    pub(super) lower_is_better: Vec<(Name, bool)>,
    /// Tables of reported figures.
    pub(super) summaries: Vec<Table>,
    warnings: Vec<String>,
    faults: Vec<Row>,
    caveats: Vec<Name>,
}

/// The role that metadata takes by its name alone, if the log itself leaves it open.
fn role_of(key: &str, value: &str) -> Option<Role> {
    match plain_name(key.strip_prefix("eval.").unwrap_or(key)).as_str() {
        "expected_skill" | "expected_skills" | "expected_tool" | "expected_tools" => Some(Role::Expected),
        "evidence" => value.parse::<EvidenceClass>().ok().map(|_| Role::Evidence),
        name @ ("case" | "system" | "client" | "regime" | "cluster" | "configuration") => name.parse().ok(),
        _ => None,
    }
}

/// What the log itself gives for a role, apart from its metadata.
fn own_cell(trial: &Trial, role: Role) -> Option<String> {
    match role {
        Role::Dataset => trial.dataset.as_deref().map(str::to_owned),
        Role::System => trial.system.as_deref().map(str::to_owned),
        Role::Case => trial.case.as_deref().map(str::to_owned),
        Role::Trial => trial.trial.as_deref().map(str::to_owned),
        Role::Round => trial.round.as_deref().map(str::to_owned),
        Role::Error => trial.error.as_deref().map(str::to_owned),
        Role::At => trial.at.clone(),
        Role::Cost => trial.cost.map(|cost| cost.to_string()),
        Role::LatencyMs => trial.latency_ms.map(|latency| latency.to_string()),
        Role::Expected if !trial.expected.is_empty() => Some(trial.expected.join(";")),
        _ => None,
    }
}

fn role_cell(trial: &Trial, role: Role) -> Option<String> {
    if let Some(own) = own_cell(trial, role) {
        return Some(own);
    }
    match trial.metadata.iter().find(|(key, value)| role_of(key, value) == Some(role)) {
        Some((_, value)) => Some(value.clone()),
        // A trace that names no case is a case of its own.
        None if role == Role::Case => own_cell(trial, Role::Trial),
        None => None,
    }
}

/// What became the case or the system is not a dimension as well.
fn dimension_cell<'a>(trial: &'a Trial, key: &str) -> &'a str {
    let took_a_role =
        |value: &str| role_of(key, value).is_some_and(|role| role.name() == key && own_cell(trial, role).is_none());
    let found = trial.metadata.iter().find(|(own, value)| own.as_str() == key && !took_a_role(value));
    found.map_or("", |(_, value)| value.as_str())
}

impl Log {
    pub(crate) fn new(file: &str, path: Option<&Path>, spool: &Spool) -> Self {
        let folder = path.and_then(|path| Some(std::path::absolute(path).ok()?.parent()?.to_owned()));
        Self { file: file.to_owned(), folder, spool: spool.clone(), ..Self::default() }
    }

    /// Of its own folder, or of one so many above it.
    pub(super) fn folder_name(&self, above: usize) -> Option<String> {
        Some(self.folder.as_ref()?.ancestors().nth(above)?.file_name()?.to_string_lossy().into_owned())
    }

    pub(super) fn warn(&mut self, warning: impl std::fmt::Display) {
        self.warnings.push(format!("{}: {warning}", self.file));
    }

    /// Said at the import, and beside every figure made from this log.
    pub(super) fn caveat(&mut self, caveat: String) {
        self.warn(format!("{caveat}."));
        self.caveats.push(caveat.into());
    }

    /// A bad row, which fails the import unless bad rows are skipped.
    pub(super) fn fault(&mut self, line: u32, field: &str, value: &str, expected: &str) {
        let value = clipped(value, 200);
        let cells = [line.to_string(), value.clone()].into_iter().collect();
        let problem =
            Problem { file: self.file.clone(), line, column: field.to_owned(), value, expected: expected.to_owned() };
        self.faults.push(Row { line, cells, fault: Some(Box::new(problem)), attached: None });
    }

    /// Every planned run becomes a row, so a small file could otherwise fill the memory.
    pub(super) fn limit_planned(&self, cases: usize, trials: u64) -> Result<()> {
        if cases.saturating_mul(trials as usize) > MOST_PLANNED {
            return Err(bad_file(&self.file, "it plans more than the limit of 2,000,000 runs"));
        }
        Ok(())
    }

    /// Numbers the runs of each case from 1, and returns how many cases there are.
    pub(super) fn number_trials(&mut self) -> usize {
        let mut seen: HashMap<Option<Name>, u32> = HashMap::new();
        for trial in &mut self.trials {
            let number = seen.entry(trial.case.clone()).and_modify(|number| *number += 1).or_insert(1);
            trial.trial = Some(number.to_string().into());
        }
        seen.len()
    }

    pub(super) fn into_tables(mut self) -> (Vec<Table>, Vec<String>) {
        let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
        for (key, value) in self.trials.iter().flat_map(|trial| &trial.metadata) {
            if role_of(key, value).is_none_or(|role| role.name() != key || matches!(role, Role::Case | Role::System)) {
                *uses.entry(key).or_default() += 1;
            }
        }
        let mut commonest: Vec<(&str, usize)> = uses.into_iter().collect();
        commonest.sort_by_key(|&(_, trials)| std::cmp::Reverse(trials));
        let dims: BTreeSet<String> = commonest.iter().take(MOST_METADATA).map(|&(key, _)| key.to_owned()).collect();
        if commonest.len() > dims.len() {
            self.warn(format!(
                "only the commonest {} of its metadata became dimensions.",
                counted(to_u32(dims.len()), "field")
            ));
        }
        let is_taken = |key: &str| COLUMNS.iter().any(|role| role.name() == plain_name(key));
        let headings: Vec<String> =
            dims.iter().map(|key| if is_taken(key) { format!("metadata.{key}") } else { key.clone() }).collect();
        let mut table = Table::of_roles(
            &self.file,
            Native::Log(TableKind::Runs),
            COLUMNS.map(Role::name),
            headings.iter().map(String::as_str),
        );

        for mut trial in self.trials {
            let by_role = COLUMNS.map(|role| role_cell(&trial, role));
            let mut cells: Vec<&str> = by_role.iter().map(|cell| cell.as_deref().unwrap_or_default()).collect();
            cells.extend(dims.iter().map(|key| dimension_cell(&trial, key)));
            let cells = cells.into_iter().collect();
            trial.attached.caveats.extend(self.caveats.iter().cloned());
            trial.attached.verdicts.shrink_to_fit();
            table.rows.push(Row { line: trial.line, cells, fault: None, attached: Some(Box::new(trial.attached)) });
        }
        table.rows.append(&mut self.faults);
        table.spool = self.spool;
        table.lower_is_better = self.lower_is_better;
        let tables = std::iter::once(table).chain(self.summaries).filter(|table| !table.rows.is_empty());
        (tables.collect(), self.warnings)
    }
}
