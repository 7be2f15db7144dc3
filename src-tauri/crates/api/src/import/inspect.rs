//! A look at files before they are imported, for the import dialog.

use backsight_formats::{Assignment, Layout, Meaning, Phrase, Proposed, Role, RoleInfo, Spool, Table, is_plan_file};
use backsight_record::words::{clipped, to_u32};
use backsight_record::{Error, ErrorCode, ImportQuestion, Progress, Remedy, Result, TableKind};
use serde::Serialize;
use specta::Type;

use super::prepare::Prepared;
use super::whole_record::{FORMAT, is_whole_record};
use super::{ImportReport, ImportRequest, listed_files, read_sources, supply_of};
use crate::Backsight;

/// Of the first table, but for its questions and its count of rows.
#[derive(Debug, Clone, Default, Serialize, Type)]
pub struct Inspection {
    pub paths: Vec<String>,
    /// The first file's name.
    pub name: String,
    /// Nothing until a sheet or a list is chosen, and for a whole record.
    pub table: Option<TableKind>,
    pub rows: u32,
    pub columns: Vec<ColumnSample>,
    /// The reading as it stands, whoever gave its parts. A role under question has its likeliest answer.
    pub map: Vec<Assignment>,
    pub set: Vec<Assignment>,
    pub means: Vec<Meaning>,
    /// The parts of it that were neither given nor taken by name, each with its reason.
    pub proposed: Vec<Proposed>,
    /// Roles are being supplied, so a request that maps a column needs `auto` to keep them.
    pub auto: bool,
    /// Some are those of the last file with these columns.
    pub remembered: bool,
    /// What that file was given and this one is not, such as its system.
    pub last_time: Vec<Assignment>,
    /// The reading in one sentence. Empty while it cannot be read, and for a format that says what it holds.
    pub sentence: Vec<Phrase>,
    pub questions: Vec<ImportQuestion>,
    pub roles: Vec<RoleInfo>,
    /// It is in a format that needs no mapping.
    pub native: bool,
    /// What it was recognised as, if it is more than a table. A log's metadata can still be given roles.
    pub format: Option<String>,
    /// The name of the store that it would go into.
    pub store: String,
    /// Of a workbook: the sheet that this describes, and all that hold a table.
    pub sheet: Option<String>,
    pub sheets: Vec<String>,
    /// Of a JSON document: likewise its lists.
    pub list: Option<String>,
    pub lists: Vec<String>,
    /// Of text.
    pub encoding: Option<String>,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct ColumnSample {
    pub name: String,
    pub samples: Vec<String>,
}

/// What a request would do. With questions open that skipping rows cannot answer, it has no report and no fault.
#[derive(Debug, Clone, Serialize, Type)]
pub struct ImportPreview {
    pub inspection: Inspection,
    /// A dry run that reads past bad rows, so that each can be shown with its cells.
    pub report: Option<ImportReport>,
    pub fault: Option<Error>,
}

fn samples_of(table: &Table) -> Vec<ColumnSample> {
    let mut columns: Vec<ColumnSample> = Vec::new();
    for (place, column) in table.columns.iter().enumerate() {
        let mut samples: Vec<String> = Vec::new();
        for value in table.values(place).take(200).map(|value| clipped(value, 40)) {
            if samples.len() < 3 && !samples.contains(&value) {
                samples.push(value);
            }
        }
        if !(table.is_log() && samples.is_empty()) && columns.iter().all(|known| known.name != *column.name) {
            columns.push(ColumnSample { name: column.name.to_string(), samples });
        }
    }
    columns
}

fn describe(prepared: &Prepared, request: &ImportRequest, blank: Inspection) -> Result<Inspection> {
    let Some(first) = prepared.tables.first() else { return Ok(Inspection { native: true, ..blank }) };
    let table = &first.table;
    let reading = &first.reading;
    let layout = Layout::new(table, &reading.mapping)?;
    let columns = samples_of(table);
    let source = prepared.sources.iter().find(|source| source.file == first.file);
    let source = source.ok_or_else(|| Error::internal("a table has no file"))?;
    let of_role = |&role: &Role| {
        layout.columns(role).iter().map(move |&column| Assignment::new(role, &table.columns[column].name))
    };
    let is_shown = |one: &Assignment| columns.iter().any(|column| column.name == one.value);
    Ok(Inspection {
        name: first.file.name.clone(),
        table: Some(layout.kind),
        rows: to_u32(prepared.tables.iter().map(|one| one.table.row_count()).sum()),
        map: Role::ALL.iter().flat_map(of_role).filter(is_shown).collect(),
        set: Role::ALL.iter().filter_map(|&role| Some(Assignment::new(role, layout.fixed(role)?))).collect(),
        means: reading.mapping.means.clone(),
        proposed: reading.proposed.clone(),
        auto: request.auto || reading.is_remembered || reading.proposed.iter().any(|one| !one.fixed),
        remembered: reading.is_remembered,
        last_time: reading.last_time.clone(),
        sentence: reading.sentence(table),
        questions: prepared.questions(&ImportRequest { skip_bad: false, ..request.clone() }),
        roles: Role::describe_all(layout.kind),
        native: table.is_native(),
        format: source.format.map(str::to_owned),
        sheet: source.sheet.clone(),
        sheets: source.sheets.clone(),
        list: source.list.clone(),
        lists: source.lists.clone(),
        encoding: source.encoding.map(str::to_owned),
        columns,
        ..blank
    })
}

impl Backsight {
    /// Nothing is prepared of a whole record, or of a file whose sheet, list or encoding is still to be chosen.
    fn look(
        &self,
        request: &ImportRequest,
        spool: &Spool,
        progress: &Progress,
    ) -> Result<(Inspection, Option<Prepared>)> {
        let listing = listed_files(request)?;
        let first = listing.files.first().ok_or_else(|| Error::usage("No file was chosen."))?;
        if is_plan_file(first) {
            return Err(Error::usage(format!("{} holds plans, and not rows.", first.display()))
                .hint("Import it from the Studies view."));
        }
        let name = first.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let blank = Inspection { paths: request.paths.clone(), name, store: self.name(), ..Inspection::default() };
        if is_whole_record(first) {
            return Ok((Inspection { native: true, format: Some(FORMAT.to_owned()), ..blank }, None));
        }
        let sources = match read_sources(&listing, request, spool, progress) {
            Err(error) if error.code == ErrorCode::Unanswered => {
                return Ok((Inspection { questions: error.questions, ..blank }, None));
            }
            // The dialog is where an encoding can be named.
            Err(error) if error.remedies.contains(&Remedy::NameEncoding) => return Ok((blank, None)),
            sources => sources?,
        };
        let prepared = self.prepare(Default::default(), sources, request, supply_of(request), progress)?;
        Ok((describe(&prepared, request, blank)?, Some(prepared)))
    }

    pub fn inspect(&self, request: &ImportRequest, progress: &Progress) -> Result<Inspection> {
        Ok(self.look(request, &Spool::default(), progress)?.0)
    }

    pub fn preview_import(&self, request: &ImportRequest, progress: &Progress) -> Result<ImportPreview> {
        let spool = Spool::default();
        let lenient = ImportRequest { dry_run: true, skip_bad: true, ..request.clone() };
        let (mut inspection, prepared) = self.look(&lenient, &spool, progress)?;
        let tried = match prepared {
            Some(prepared) => self.import_prepared(prepared, &mut Default::default(), &spool, &lenient, progress),
            None if inspection.questions.is_empty() => self.import(&lenient, progress),
            None => Err(Error::unanswered(Vec::new())),
        };
        match tried {
            Ok(report) => Ok(ImportPreview { inspection, report: Some(report), fault: None }),
            Err(error) if error.code == ErrorCode::Cancelled => Err(error),
            Err(error) if error.code == ErrorCode::Unanswered => {
                let later: Vec<_> =
                    error.questions.into_iter().filter(|question| !inspection.questions.contains(question)).collect();
                inspection.questions.extend(later);
                Ok(ImportPreview { inspection, report: None, fault: None })
            }
            Err(error) => Ok(ImportPreview { inspection, report: None, fault: Some(error) }),
        }
    }
}
