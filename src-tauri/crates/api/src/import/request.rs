//! What an import is asked to do, and the same as a command line.

use backsight_formats::{Assignment, Mapping, Meaning, ReadOptions};
use backsight_record::{ImportOption, TableKind};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Default, Serialize, Deserialize, Type)]
pub struct ImportRequest {
    pub paths: Vec<String>,
    /// By default, what the roles suggest.
    pub table: Option<TableKind>,
    pub map: Vec<Assignment>,
    pub set: Vec<Assignment>,
    #[serde(default)]
    pub means: Vec<Meaning>,
    pub dry_run: bool,
    pub skip_bad: bool,
    /// The reason for replacing values that conflict with the store's.
    pub correct: Option<String>,
    /// Of a workbook. By default, the only one that holds a table.
    #[serde(default)]
    pub sheet: Option<String>,
    /// Of a JSON document, by its dotted path. By default, the only one that holds rows.
    #[serde(default)]
    pub list: Option<String>,
    /// Of text. By default it is detected.
    #[serde(default)]
    pub encoding: Option<String>,
    /// Supplies the roles that are not given, even where the table could be read without them.
    #[serde(default)]
    pub auto: bool,
    /// Send the reason for a correction, and the text of outcomes that name no audience, to the clients that they touch.
    #[serde(default)]
    pub tell_clients: bool,
    /// Files, folders or patterns to read again in this way, whenever they have something new.
    #[serde(default)]
    pub keep: Vec<String>,
}

impl ImportRequest {
    pub(crate) fn mapping(&self) -> Mapping {
        Mapping { table: self.table, map: self.map.clone(), set: self.set.clone(), means: self.means.clone() }
    }

    pub(super) fn read_options(&self) -> ReadOptions<'_> {
        ReadOptions { sheet: self.sheet.as_deref(), list: self.list.as_deref(), encoding: self.encoding.as_deref() }
    }

    pub(crate) fn says_how_to_read(&self) -> bool {
        let has_options = self.sheet.is_some() || self.list.is_some() || self.encoding.is_some();
        has_options || self.mapping() != Mapping::default()
    }
}

/// For a POSIX shell, in quotes where it needs them.
pub fn flag_of(option: &ImportOption) -> String {
    let (name, value) = match option {
        ImportOption::Auto => return "--auto".to_owned(),
        ImportOption::Table { table } => ("as", table.to_string()),
        ImportOption::Map { role, column } => ("map", format!("{role}={column}")),
        ImportOption::Set { role, value } => ("set", format!("{role}={value}")),
        ImportOption::Means { role, word, meaning } => ("means", format!("{role}:{word}={meaning}")),
        ImportOption::Sheet { name } => ("sheet", name.clone()),
        ImportOption::List { name } => ("list", name.clone()),
    };
    if value.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-./:=".contains(letter)) {
        format!("--{name} {value}")
    } else {
        format!("--{name} '{}'", value.replace('\'', "'\\''"))
    }
}
