//! A first look at a file, for the import dialog.

use std::path::Path;

use backsight_formats::{Assignment, Layout, Mapping, Role, RoleInfo, files_under, is_plan_file, read_source};
use backsight_record::words::{clipped, tally};
use backsight_record::{Error, Result, TableKind};
use serde::Serialize;
use specta::Type;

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
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct ColumnSample {
    pub name: String,
    pub samples: Vec<String>,
}

impl Backsight {
    pub fn inspect(&self, paths: Vec<String>, kind: Option<TableKind>) -> Result<Inspection> {
        let unchosen = || Error::usage("No file was chosen.");
        let files = files_under(Path::new(paths.first().ok_or_else(unchosen)?))?;
        let first = files.first().ok_or_else(unchosen)?;
        if is_plan_file(first) {
            return Err(Error::usage(format!("{} holds plans, and not rows.", first.display()))
                .hint("Import it from the Studies view."));
        }
        let source = read_source(first)?;
        let table = source.tables.first().ok_or_else(|| Error::internal("a file gave no table"))?;
        let layout = Layout::new(table, Mapping { table: kind, ..Mapping::default() })?;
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
            paths,
            columns,
            map,
        })
    }

    pub(crate) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}
