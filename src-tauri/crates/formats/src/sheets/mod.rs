//! A table on its way out, and the formats that it can take. In each, text stays text.

pub(crate) mod csv_file;
mod excel;
mod parquet_file;

use backsight_record::{Error, Result, Typed, TypedColumn, Zone};
use serde_json::Value;

use crate::sheets::csv_file::write_csv;

/// The sheet that says what an exported workbook holds. It is never read as a table.
pub(crate) const ABOUT: &str = "About";

pub struct Sheet<'a> {
    pub name: &'a str,
    pub columns: Vec<TypedColumn<'a>>,
    pub height: usize,
    /// What the rows are, as labels and their values.
    pub about: Vec<(String, String)>,
    /// A workbook's times have no offset, and are written in this zone.
    pub zone: Zone,
}

impl<'a> Sheet<'a> {
    fn rows(&self) -> impl Iterator<Item = Vec<Typed<'a>>> {
        (0..self.height).map(|row| self.columns.iter().map(|column| column.cell(row)).collect())
    }
}

fn json_lines(sheet: &Sheet) -> Vec<u8> {
    let names: Vec<Value> = sheet.columns.iter().map(|column| column.name.as_str().into()).collect();
    let line = |row: Vec<Typed>| {
        let fields = names.iter().zip(row).map(|(name, cell)| format!("{name}:{}", cell.to_json()));
        format!("{{{}}}\n", Vec::from_iter(fields).join(",")).into_bytes()
    };
    sheet.rows().flat_map(line).collect()
}

/// `format` is a file's extension: csv, xlsx, parquet or jsonl.
pub fn sheet_bytes(sheet: &Sheet, format: &str) -> Result<Vec<u8>> {
    match format {
        "xlsx" => excel::workbook(sheet),
        "parquet" => parquet_file::file(sheet).map_err(Error::internal),
        "jsonl" => Ok(json_lines(sheet)),
        _ => {
            let header = Vec::from_iter(sheet.columns.iter().map(|column| column.name.clone()));
            let mut bytes = Vec::new();
            write_csv(&mut bytes, &header, sheet.rows()).map_err(Error::internal)?;
            Ok(bytes)
        }
    }
}
