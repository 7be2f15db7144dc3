//! From files to tables, each with how it is to be read. The window and the command line both come this way.

use std::sync::Arc;

use backsight_formats::{Interpretation, Layout, Role, Source, Supply, Table, gather_logs, interpret};
use backsight_record::{Catalog, Error, ErrorCode, ImportOption, ImportQuestion, Progress, Result, Scope, SourceFile};
use backsight_tables::Records;

use super::neighbours::{ask_before_pooling, keep_stored_keys};
use super::{ImportReport, ImportRequest};
use crate::Backsight;

pub(super) struct PreparedTable {
    pub table: Table,
    pub reading: Interpretation,
    pub file: SourceFile,
}

pub(super) struct Prepared {
    /// Without their tables.
    pub sources: Vec<Source>,
    pub tables: Vec<PreparedTable>,
    /// The store as it was, for its settings and how it read earlier files.
    pub stored: Arc<Records>,
    pub report: ImportReport,
    /// Whether what is left open stops it. A pipe goes on, as nobody is there to answer.
    pub asks: bool,
}

/// A file that was invalidated stays so, however often it is imported.
fn invalidation<'a>(catalog: &'a Catalog, file: &SourceFile) -> Option<&'a String> {
    let of_file =
        catalog.batches.iter().rev().filter(|(_, batch)| batch.files.iter().any(|old| old.sha256 == file.sha256));
    let mut notes = of_file.filter_map(|(stamp, _)| catalog.annotations.get(&stamp.batch)).flatten();
    notes.find(|(_, note)| note.invalid && note.run.is_none()).map(|(_, note)| &note.text)
}

impl Backsight {
    /// `stored` is an earlier reading of the store, or an empty one.
    pub(super) fn prepare(
        &self,
        mut stored: Arc<Records>,
        mut sources: Vec<Source>,
        request: &ImportRequest,
        supply: Supply,
        progress: &Progress,
    ) -> Result<Prepared> {
        match self.read_into(&mut stored, &Scope::Everything, progress) {
            Err(error) if error.code == ErrorCode::NoStore => stored = Arc::default(),
            read => drop(read?),
        }
        let catalog = &stored.catalog;
        let mut report = ImportReport { dry_run: request.dry_run, ..ImportReport::default() };
        check_file_options(&sources, request)?;
        sources.retain(|source| {
            let Some(reason) = invalidation(catalog, &source.file) else { return true };
            let name = &source.file.name;
            report.warnings.push(format!(
                "{name} was left out, as it was invalidated: {reason}. To use it, retract that invalidation."
            ));
            false
        });
        gather_logs(&mut sources)?;

        let given = request.mapping();
        let mut tables = Vec::new();
        for source in &mut sources {
            report.warnings.append(&mut source.warnings);
            if let Some(format) = source.format
                && report.formats.iter().all(|known| known != format)
            {
                report.formats.push(format.to_owned());
            }
            for mut table in std::mem::take(&mut source.tables) {
                let mut reading = interpret(&mut table, &given, supply, catalog)?;
                report.warnings.append(&mut reading.warnings);
                let mut prepared = PreparedTable { table, reading, file: source.file.clone() };
                keep_stored_keys(&mut prepared, &given, &stored, progress)?;
                tables.push(prepared);
            }
        }
        let asks = !matches!(supply, Supply::Least { .. });
        if asks {
            ask_before_pooling(&mut tables, &stored, progress)?;
        }
        Ok(Prepared { sources, tables, stored, report, asks })
    }
}

fn check_file_options(sources: &[Source], request: &ImportRequest) -> Result<()> {
    let any = |test: fn(&Source) -> bool| sources.iter().any(test);
    let refusal = if request.sheet.is_some() && !any(|source| source.sheet.is_some()) {
        "A sheet is named, but no file is a workbook."
    } else if request.list.is_some() && !any(|source| source.list.is_some()) {
        "A list is named, but no file is a plain JSON document with lists."
    } else if request.encoding.is_some() && !any(|source| source.encoding.is_some()) {
        "An encoding is named, but no file is text."
    } else {
        return Ok(());
    };
    Err(Error::usage(refusal))
}

impl Prepared {
    /// Files of one shape leave the same things open, and one answer serves them all.
    pub fn questions(&self, request: &ImportRequest) -> Vec<ImportQuestion> {
        let mut questions: Vec<ImportQuestion> = Vec::new();
        for question in self.tables.iter().flat_map(|prepared| &prepared.reading.questions) {
            let is_skipped = question.skippable && request.skip_bad;
            if !is_skipped && questions.iter().all(|known| known.choices != question.choices) {
                questions.push(question.clone());
            }
        }
        questions
    }

    /// Fails for a part of the request that does nothing in any table.
    pub fn check_all_is_used(&self, request: &ImportRequest) -> Result<()> {
        let layouts: Vec<Layout> =
            self.tables.iter().map(|one| Layout::new(&one.table, &one.reading.mapping)).collect::<Result<_>>()?;
        let is_unused = |option: &ImportOption| match option {
            ImportOption::Table { table } => layouts.iter().all(|layout| layout.kind != *table),
            option => layouts.iter().all(|layout| layout.unused.contains(option)),
        };
        let Some(first) = self.tables.first() else { return Ok(()) };
        let Some(unused) = request.mapping().options().into_iter().find(is_unused) else { return Ok(()) };
        let file = &first.table.file;
        let kind = layouts[0].kind;
        Err(Error::usage(match unused {
            ImportOption::Table { table } => {
                format!("{file} holds {kind} by its format, and cannot be read as {table}.")
            }
            ImportOption::Map { role, column } if Role::named_by(&role).is_some_and(|role| role.applies_to(kind)) => {
                format!("{file} has no column \"{column}\" to give the role {role}.")
            }
            ImportOption::Means { role, word, .. } => {
                format!("Nothing in {file} has the role {role}, so \"{word}\" cannot be given a meaning in it.")
            }
            ImportOption::Map { role, .. } | ImportOption::Set { role, .. } => {
                format!("The role {role} would do nothing in {file}, which holds {kind}.")
            }
            ImportOption::Auto | ImportOption::Sheet { .. } | ImportOption::List { .. } => return Ok(()),
        }))
    }
}
