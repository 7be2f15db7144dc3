//! A table on its way out, and the formats that it can take. In each, text stays text.

pub(crate) mod csv_file;
mod excel;
mod parquet_file;

use backsight_record::{Error, Moment, Result, Zone};
use serde_json::Value;

use crate::sheets::csv_file::write_csv;

/// The sheet that says what an exported workbook holds. It is never read as a table.
pub(crate) const ABOUT: &str = "About";

#[derive(Debug, Clone, PartialEq)]
pub enum Typed<'a> {
    Blank,
    Number(f64),
    Text(&'a str),
    Time(Moment),
}

pub struct Sheet<'a> {
    pub name: &'a str,
    pub header: Vec<String>,
    pub rows: Vec<Vec<Typed<'a>>>,
    /// What the rows are, as labels and their values.
    pub about: Vec<(String, String)>,
    /// A workbook's times have no offset, and are written in this zone.
    pub zone: Zone,
}

fn json_lines(Sheet { header, rows, .. }: &Sheet) -> Vec<u8> {
    let field = |(name, cell): (&String, &Typed)| {
        let value = match *cell {
            Typed::Blank => Value::Null,
            Typed::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
            Typed::Number(number) => number.into(),
            Typed::Text(text) => text.into(),
            Typed::Time(time) => time.to_string().into(),
        };
        format!("{}:{value}", Value::from(name.as_str()))
    };
    rows.iter()
        .flat_map(|row| {
            format!("{{{}}}\n", header.iter().zip(row).map(field).collect::<Vec<_>>().join(",")).into_bytes()
        })
        .collect()
}

/// `format` is a file's extension: csv, xlsx, parquet or jsonl.
pub fn sheet_bytes(sheet: &Sheet, format: &str) -> Result<Vec<u8>> {
    match format {
        "xlsx" => excel::workbook(sheet),
        "parquet" => parquet_file::file(sheet).map_err(Error::internal),
        "jsonl" => Ok(json_lines(sheet)),
        _ => {
            let mut bytes = Vec::new();
            write_csv(&mut bytes, &sheet.header, sheet.rows.iter().cloned()).map_err(Error::internal)?;
            Ok(bytes)
        }
    }
}
