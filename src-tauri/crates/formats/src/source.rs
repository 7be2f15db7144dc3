use backsight_record::SourceFile;

use crate::Table;
use crate::logs::Log;

/// A file, read. JSON Lines with several kinds of record gives a table for each, and an empty list gives none.
#[derive(Default)]
pub struct Source {
    pub file: SourceFile,
    pub tables: Vec<Table>,
    /// A log's runs, which become a table once the other files of the import have added theirs.
    pub log: Option<Log>,
    pub warnings: Vec<String>,
    /// What it was recognised as, if it is more than a table.
    pub format: Option<&'static str>,
    /// Of a workbook: the sheet that was read, and all that hold a table.
    pub sheet: Option<String>,
    pub sheets: Vec<String>,
    /// Of a JSON document: the list that was read, and all that hold rows.
    pub list: Option<String>,
    pub lists: Vec<String>,
    /// Of text.
    pub encoding: Option<&'static str>,
}
