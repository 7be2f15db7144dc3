//! JSON Lines: Backsight's own records, or plain objects whose fields are columns. Both become tables, so that
//! they are checked, and their faults named, exactly as a CSV file's are.

use std::borrow::Cow;
use std::collections::BTreeMap;

use backsight_record::{Problem, Result, TableKind};
use serde_json::{Map, Value};

use crate::json_table::{Builder, cell};
use crate::table::{Attached, MOST_COLUMNS, MOST_ROW_BYTES, Native, Row, Table};
use crate::text::bad_file;
use crate::{Source, Spool, csv_reader, json_document, logs, native_run};

const KINDS: [(&str, Native); 10] = [
    ("question", Native::Questions),
    ("forecast", Native::Records(TableKind::Forecasts)),
    ("outcome", Native::Records(TableKind::Outcomes)),
    ("price", Native::Records(TableKind::Prices)),
    ("period", Native::Records(TableKind::Regimes)),
    ("run", Native::Records(TableKind::Runs)),
    ("expectation", Native::Records(TableKind::Runs)),
    ("verdict", Native::Records(TableKind::Runs)),
    ("planned", Native::Records(TableKind::Runs)),
    ("reported", Native::Records(TableKind::Reported)),
];

type Object = Map<String, Value>;

/// What is wrong with one line.
struct Fault {
    column: &'static str,
    value: String,
    expected: String,
}

impl Fault {
    fn into_row(self, text: &str, line: u32, name: &str) -> Row {
        let Self { column, value, expected } = self;
        let problem = Problem { file: name.to_owned(), line, column: column.to_owned(), value, expected };
        Row { fault: Some(Box::new(problem)), ..Row::new(line, [text]) }
    }
}

/// The place of a record's kind in `KINDS`.
fn kind_of(object: &Object) -> Option<usize> {
    let given = object.get("kind")?.as_str()?;
    KINDS.iter().position(|(kind, _)| *kind == given)
}

/// In a file of records, the kind is taken out of the object. Elsewhere it is a column like any other.
fn parse_line(line: &str, is_of_records: bool) -> Result<(Option<usize>, Object), Fault> {
    let broken = |cause: serde_json::Error| {
        let expected = if cause.to_string().starts_with("recursion limit") {
            "no nesting deeper than the limit of 128".to_owned()
        } else {
            format!("a JSON object, but it breaks at character {}", cause.column())
        };
        Fault { column: "", value: line.to_owned(), expected }
    };
    if !is_of_records {
        let object: Object = serde_json::from_str(&long_integers_quoted(line)).map_err(broken)?;
        return Ok((None, object));
    }
    let mut object: Object = serde_json::from_str(line).map_err(broken)?;
    let kind = kind_of(&object);
    let given = object.remove("kind");
    if kind.is_none() {
        let expected = format!("one of {}", KINDS.map(|(kind, _)| kind).join(", "));
        return Err(Fault { column: "kind", value: given.as_ref().map(cell).unwrap_or_default(), expected });
    }
    Ok((kind, object))
}

/// A list of lists, of which the first holds the headings.
fn read_arrays(items: &[json_document::Item], name: &str, warnings: &mut Vec<String>) -> Result<Table> {
    let mut rows = Vec::new();
    for (item, line) in items {
        let cells: Vec<Value> =
            serde_json::from_str(item).map_err(|_| bad_file(name, format!("the row on line {line} is no list")))?;
        csv_reader::check_row_size(item.len(), cells.len(), *line, name)?;
        rows.push(Row::new(*line, cells.iter().map(cell)));
    }
    let width = rows.first().map_or(1, |row| row.cells.len());
    csv_reader::table_of(rows, width, b',', name, warnings)
}

/// Empty lists, or a tracing tool's pages with no rows.
fn is_empty_export(text: &str) -> bool {
    const LONGEST: usize = 200;
    if text.len() >= LONGEST {
        return false;
    }
    let compact = text.replace(char::is_whitespace, "");
    let has_no_rows = |document: Value| match document {
        Value::Array(rows) => rows.is_empty(),
        Value::Object(page) => page.values().filter_map(Value::as_array).all(Vec::is_empty),
        _ => false,
    };
    ["[]", "{\"data\":[]", "{\"traces\":[]"].iter().any(|start| compact.starts_with(start))
        && serde_json::Deserializer::from_str(text).into_iter().all(|document| document.is_ok_and(has_no_rows))
}

/// `list` names the list to read in a document that has several.
pub(crate) fn read(text: &str, name: &str, list: Option<&str>, spool: &Spool, source: &mut Source) -> Result<()> {
    let text = &*logs::nan_as_null(text);
    if is_empty_export(text) {
        return Ok(());
    }
    let of_lines = || {
        text.lines()
            .zip(1..)
            .filter(|(line, _)| !line.trim().is_empty())
            .map(|(line, number)| (line.into(), number))
            .collect()
    };
    let items = json_document::read(text, name, list, source)?.unwrap_or_else(of_lines);
    if items.first().is_some_and(|(item, _)| item.starts_with('[')) {
        source.tables.push(read_arrays(&items, name, &mut source.warnings)?);
        return Ok(());
    }
    let Some(first) = items.iter().take(100).find_map(|(line, _)| serde_json::from_str::<Object>(line).ok()) else {
        return Err(bad_file(name, "its rows are not JSON objects, or nest deeper than the limit of 128")
            .hint("Give it one object for each row."));
    };
    if first.get("kind").is_some_and(|kind| kind == "store") && first.contains_key("checkpoint") {
        return Err(bad_file(name, "it is a whole record, which is read only from a plain file")
            .hint("Save it uncompressed, and import that file alone."));
    }
    let first_kind = kind_of(&first);
    let mut builders: BTreeMap<Option<usize>, Builder> = BTreeMap::new();
    for (line, number) in items {
        if line.len() > MOST_ROW_BYTES {
            return Err(bad_file(name, format!("line {number} is past the limit of 1 MiB in a row")));
        }
        let (kind, row) = match parse_line(&line, first_kind.is_some()) {
            Ok((kind, object)) => (kind, Ok(object)),
            Err(fault) => (first_kind, Err(fault)),
        };
        let builder = builders.entry(kind).or_default();
        match (row, kind.map(|kind| KINDS[kind].0)) {
            (Ok(mut object), Some("run")) => match native_run::detach(&mut object) {
                Ok((attached, transcript)) => {
                    let attached = Attached { trace: spool.keep(&transcript)?, ..attached };
                    let says_more = attached.trace.is_some()
                        || attached.response.is_some()
                        || attached.plan.is_some()
                        || !attached.versions.is_empty()
                        || !attached.verdicts.is_empty();
                    builder.push(object, number, says_more.then_some(attached));
                }
                Err((column, value, expected)) => {
                    let fault = Fault { column, value, expected: expected.0.into_owned() };
                    builder.table.rows.push(fault.into_row(&line, number, name));
                }
            },
            (Ok(mut object), kind) => {
                let attached = native_run::restate(kind.unwrap_or_default(), &mut object);
                builder.push(object, number, attached);
            }
            (Err(fault), _) => builder.table.rows.push(fault.into_row(&line, number, name)),
        }
        if builder.places.len() > MOST_COLUMNS {
            return Err(bad_file(name, format!("line {number} is past the limit of 2,000 different fields")));
        }
    }
    let table = |(kind, builder): (Option<usize>, Builder)| Table {
        file: name.into(),
        native: kind.map(|kind| KINDS[kind].1),
        ..builder.table
    };
    source.tables.extend(builders.into_iter().map(table));
    Ok(())
}

/// Past 64 bits an integer would be rounded, and two ids could become one.
fn long_integers_quoted(line: &str) -> Cow<'_, str> {
    let mut quoted = String::new();
    let mut copied = 0;
    let mut digits = 0;
    let (mut in_text, mut escaped) = (false, false);
    for (place, byte) in line.bytes().enumerate() {
        if in_text {
            in_text = escaped || byte != b'"';
            escaped = !escaped && byte == b'\\';
        } else if byte.is_ascii_digit() {
            digits += 1;
        } else {
            let start = place - std::mem::take(&mut digits);
            if place - start >= 20 && !b".eE".contains(&byte) && line[..start].trim_end().ends_with(':') {
                quoted.extend([&line[copied..start], "\"", &line[start..place], "\""]);
                copied = place;
            }
            in_text = byte == b'"';
        }
    }
    if copied == 0 { line.into() } else { (quoted + &line[copied..]).into() }
}
