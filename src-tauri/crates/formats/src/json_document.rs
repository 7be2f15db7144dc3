//! One JSON document that holds a table: a list of objects, an object around one, or a data frame's own layouts.

use std::borrow::Cow;
use std::collections::BTreeMap;

use backsight_record::words::{clipped, to_u32};
use backsight_record::{Doubt, Error, ImportOption, ImportQuestion, Result};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::text::bad_file;
use crate::{Role, Source};

/// How far down in a document a list of rows is looked for.
const DEEPEST_LIST: usize = 3;

/// An object's text, and the line that it starts on.
pub(crate) type Item<'a> = (Cow<'a, str>, u32);

fn items<'a>(text: &'a str, list: Vec<&'a RawValue>) -> Vec<Item<'a>> {
    let (mut seen, mut line) = (0, 1);
    let placed = |item: &'a RawValue| {
        let start = item.get().as_ptr().addr() - text.as_ptr().addr();
        line += text.as_bytes()[seen..start].iter().filter(|&&byte| byte == b'\n').count();
        seen = start;
        (Cow::Borrowed(item.get()), to_u32(line))
    };
    list.into_iter().map(placed).collect()
}

/// pandas' `split` and `columns` layouts, and a list of values under each heading.
fn of_frame(frame: &Map<String, Value>) -> Option<Vec<Map<String, Value>>> {
    if let (Some(Value::Array(columns)), Some(Value::Array(rows))) = (frame.get("columns"), frame.get("data")) {
        let row = |row: &Value| {
            let cells = row.as_array().filter(|cells| cells.len() == columns.len())?;
            columns.iter().zip(cells).map(|(name, cell)| Some((name.as_str()?.to_owned(), cell.clone()))).collect()
        };
        return rows.iter().map(row).collect();
    }
    let mut rows: BTreeMap<u64, Map<String, Value>> = BTreeMap::new();
    for (name, column) in frame {
        let cells: Vec<(u64, &Value)> = match column {
            Value::Object(cells) => {
                cells.iter().map(|(place, cell)| Some((place.parse().ok()?, cell))).collect::<Option<_>>()?
            }
            other => (0..).zip(other.as_array()?).collect(),
        };
        if !rows.is_empty() && cells.len() != rows.len() {
            return None;
        }
        for (place, cell) in cells {
            rows.entry(place).or_default().insert(name.clone(), cell.clone());
        }
    }
    if frame.len() < 2 || rows.is_empty() {
        return None;
    }
    Some(rows.into_values().collect())
}

/// Objects with the same fields, each under its id, or under its position as in pandas' `index` layout.
fn of_keyed(keyed: &Map<String, Value>) -> Option<Vec<Map<String, Value>>> {
    if keyed.len() < 2 {
        return None;
    }
    let first = keyed.values().next()?.as_object()?;
    let are_positions = (0..keyed.len()).all(|place| keyed.contains_key(&place.to_string()));
    let mut rows = Vec::new();
    for (key, row) in keyed {
        let mut row = row.as_object()?.clone();
        let is_alike = row.len() == first.len() && row.keys().all(|field| first.contains_key(field));
        if !is_alike || Role::named_by(key).is_some() {
            return None;
        }
        if !are_positions {
            row.entry("id").or_insert_with(|| key.as_str().into());
        }
        rows.push(row);
    }
    Some(rows)
}

type Fields<'a> = BTreeMap<String, &'a RawValue>;

/// The lists of objects in a document, by their dotted paths.
fn lists_in<'a>(fields: &Fields<'a>, prefix: &str, depth: usize) -> Vec<(String, &'a RawValue)> {
    let mut lists = Vec::new();
    for (key, &value) in fields {
        if value.get().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{')) {
            lists.push((format!("{prefix}{key}"), value));
        } else if depth > 1
            && value.get().starts_with('{')
            && let Ok(inner) = serde_json::from_str(value.get())
        {
            lists.extend(lists_in(&inner, &format!("{prefix}{key}."), depth - 1));
        }
    }
    lists
}

/// Nothing where the text is JSON Lines.
pub(crate) fn read<'a>(
    text: &'a str,
    name: &str,
    wanted: Option<&str>,
    source: &mut Source,
) -> Result<Option<Vec<Item<'a>>>> {
    let broken = |cause: serde_json::Error| bad_file(name, format!("its JSON breaks: {cause}"));
    if text.trim_start().starts_with('[') {
        return Ok(Some(items(text, serde_json::from_str(text).map_err(broken)?)));
    }
    let fields: Fields = match serde_json::from_str(text) {
        Err(cause) if text.trim_start().lines().next().is_some_and(|line| line.trim() == "{") => {
            return Err(broken(cause));
        }
        Err(_) => return Ok(None),
        Ok(fields) => fields,
    };
    let lists = lists_in(&fields, "", DEEPEST_LIST);
    source.lists = lists.iter().map(|(path, _)| path.clone()).collect();
    // One row can hold a list too, such as a run's steps.
    let is_row = ["kind", "case", "probability", "direction"]
        .iter()
        .any(|role| fields.get(*role).is_some_and(|value| !value.get().starts_with(['[', '{'])));
    let itself = || Some(vec![(Cow::Borrowed(text.trim()), 1)]);
    let top: Vec<_> = lists.iter().filter(|(path, _)| fields.contains_key(path)).collect();
    let (path, list) = match (wanted, top.as_slice()) {
        (Some(wanted), _) => lists.iter().find(|(path, _)| path == wanted).ok_or_else(|| {
            let known = if lists.is_empty() { "none".to_owned() } else { clipped(&source.lists.join(", "), 400) };
            Error::usage(format!("{name} has no list \"{wanted}\".")).hint(format!("Its lists are {known}."))
        })?,
        _ if is_row => return Ok(itself()),
        (None, [only]) => *only,
        (None, []) if let Some(rows) = rows_of(text).map_err(broken)? => return Ok(Some(rows)),
        (None, []) if lists.is_empty() => return Ok(itself()),
        (None, []) if lists.len() == 1 => &lists[0],
        (None, _) => {
            let choices = lists.iter().take(50).map(|(path, _)| ImportOption::List { name: path.clone() });
            return Err(Error::unanswered(vec![ImportQuestion::one_of(name, Doubt::List, choices)]));
        }
    };
    if wanted.is_none() && fields.len() > 1 {
        source.warnings.push(format!("{name}: read the list under \"{path}\", and not the fields beside it."));
    }
    source.list = Some(path.clone());
    Ok(Some(items(text, serde_json::from_str(list.get()).map_err(broken)?)))
}

/// The rows of a document that is a data frame, or that holds objects under their ids.
fn rows_of<'a>(text: &str) -> serde_json::Result<Option<Vec<Item<'a>>>> {
    let all: Map<String, Value> = serde_json::from_str(text)?;
    let rows = of_frame(&all).or_else(|| of_keyed(&all));
    Ok(rows.map(|rows| rows.into_iter().map(|row| Value::from(row).to_string().into()).zip(1..).collect()))
}
