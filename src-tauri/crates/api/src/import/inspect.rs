//! A first look at a file, for the import dialog.

use std::path::Path;

use backsight_formats::{
    Assignment, Layout, Mapping, Pick, Proposed, Role, RoleInfo, Spool, files_under, is_plan_file, propose,
    read_picking,
};
use backsight_record::words::{clipped, tally};
use backsight_record::{Error, Progress, Result, TableKind};
use serde::Serialize;
use specta::Type;

use super::whole_record::{FORMAT, is_whole_record};
use crate::Backsight;

#[derive(Debug, Clone, Serialize, Type)]
pub struct Inspection {
    pub paths: Vec<String>,
    /// The first file's name, which the rest of this describes.
    pub name: String,
    pub table: TableKind,
    pub rows: u32,
    pub columns: Vec<ColumnSample>,
    /// The roles that columns take by their names.
    pub map: Vec<Assignment>,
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
    /// Roles beyond `map`, each with its reason. A person confirms them, and must settle the doubtful ones.
    pub proposed: Vec<Proposed>,
    /// They are those of the last file with these columns.
    pub remembered: bool,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct ColumnSample {
    pub name: String,
    pub samples: Vec<String>,
}

impl Backsight {
    pub fn inspect(&self, paths: Vec<String>, kind: Option<TableKind>) -> Result<Inspection> {
        self.inspect_sheet(paths, kind, None, &Progress::default())
    }

    /// As `inspect`, for one sheet of a workbook. By default, the first that holds a table.
    pub fn inspect_sheet(
        &self,
        paths: Vec<String>,
        kind: Option<TableKind>,
        sheet: Option<&str>,
        progress: &Progress,
    ) -> Result<Inspection> {
        let unchosen = || Error::usage("No file was chosen.");
        let files = files_under(Path::new(paths.first().ok_or_else(unchosen)?))?;
        let first = files.first().ok_or_else(unchosen)?;
        if is_plan_file(first) {
            return Err(Error::usage(format!("{} holds plans, and not rows.", first.display()))
                .hint("Import it from the Studies view."));
        }
        if is_whole_record(first) {
            let (name, format) =
                (first.file_name().unwrap_or_default().to_string_lossy().into_owned(), Some(FORMAT.to_owned()));
            let (columns, map, roles, sheet, sheets, proposed) = Default::default();
            return Ok(Inspection {
                paths,
                name,
                table: TableKind::Forecasts,
                rows: 0,
                columns,
                map,
                roles,
                native: true,
                format,
                store: self.name(),
                sheet,
                sheets,
                proposed,
                remembered: false,
            });
        }
        let source = read_picking(first, sheet.map_or(Pick::First, Pick::Named), &Spool::default(), progress)?;
        let table = source.tables.first().ok_or_else(|| Error::internal("a file gave no table"))?;
        let given = Mapping { table: kind, ..Mapping::default() };
        let recalled = super::guidance::remembered(self.notes(&mut None, progress)?, table, given);
        let (remembered, proposal) = (recalled.is_some(), recalled.map_or_else(|| propose(table, given), Ok)?);
        let layout = Layout::new(table, Mapping { table: Some(proposal.table), ..given })?;
        let (mut columns, mut map) = (Vec::new(), Vec::new());
        for (place, column) in table.columns.iter().enumerate() {
            let mut samples: Vec<String> = Vec::new();
            for value in table.values(place).take(200).map(|value| clipped(value, 40)) {
                if samples.len() < 3 && !samples.contains(&value) {
                    samples.push(value);
                }
            }
            if table.is_log() && samples.is_empty() {
                continue;
            }
            map.extend(
                layout
                    .roles_of(place)
                    .map(|role| Assignment { role: role.to_string(), value: column.name.to_string() }),
            );
            columns.push(ColumnSample { name: column.name.to_string(), samples });
        }
        Ok(Inspection {
            name: source.file.name.clone(),
            table: layout.kind,
            rows: tally(source.tables.iter().map(|table| table.row_count()).sum()),
            roles: Role::describe_all(layout.kind),
            native: table.is_native(),
            format: source.format.map(str::to_owned),
            store: self.name(),
            sheet: source.sheet.clone(),
            sheets: source.sheets.clone(),
            proposed: proposal.roles,
            remembered,
            paths,
            columns,
            map,
        })
    }

    pub(crate) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}
