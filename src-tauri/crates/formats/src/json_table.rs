//! From JSON objects to the rows of a table.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::row_cells::Cells;
use crate::table::{Attached, Column, Row, Table};

#[derive(Default)]
pub(crate) struct Builder {
    pub table: Table,
    pub places: BTreeMap<(String, bool), usize>,
}

impl Builder {
    /// Returns the length of the row's text.
    pub fn push(
        &mut self,
        object: impl IntoIterator<Item = (String, Value)>,
        line: u32,
        attached: Option<Attached>,
    ) -> usize {
        let mut cells = Vec::new();
        for (name, value) in object {
            match value {
                Value::Object(dims) if name == "dims" => {
                    for (name, value) in dims {
                        self.put(name, true, value, &mut cells);
                    }
                }
                value => self.put(name, false, value, &mut cells),
            }
        }
        let cells: Cells = cells.into_iter().collect();
        let length = cells.bytes();
        self.table.rows.push(Row { line, cells, fault: None, attached: attached.map(Box::new) });
        length
    }

    /// Nested fields are named by their dotted path.
    fn put(&mut self, name: String, kept_only: bool, value: Value, cells: &mut Vec<String>) {
        if let Value::Object(fields) = value {
            for (field, value) in fields {
                self.put(format!("{name}.{field}"), kept_only, value, cells);
            }
            return;
        }
        let columns = &mut self.table.columns;
        let place = *self.places.entry((name, kept_only)).or_insert_with_key(|(name, _)| {
            columns.push(Column { kept_only, ..Column::plain(name) });
            columns.len() - 1
        });
        cells.resize(cells.len().max(place + 1), String::new());
        cells[place] = cell(&value);
    }
}

pub(crate) fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(";"),
        other => other.to_string(),
    }
}
