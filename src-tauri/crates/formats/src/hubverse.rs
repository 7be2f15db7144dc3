//! Forecast hubs' files: a model's quantiles, named by its file, and the observations that settle them.

use backsight_record::TableKind;
use backsight_record::words::{counted, tally};

use crate::cells::{DateOrder, Written, written_time};
use crate::table::{Native, Row, Table, plain_name};

/// Columns of a model's file that do not say what is forecast. The others do, and the observations have them too.
const NOT_THE_TASK: [&str; 10] = [
    "model_id",
    "reference_date",
    "origin_date",
    "horizon",
    "output_type",
    "output_type_id",
    "value",
    "observation",
    "as_of",
    "location_name",
];

/// The same rows with their columns named by role, if the table is a hub's.
pub(crate) fn recognise(table: Table, warnings: &mut Vec<String>) -> Table {
    let headings: Vec<String> = table.columns.iter().map(|column| plain_name(&column.name)).collect();
    let place = |names: &[&str]| headings.iter().position(|heading| names.contains(&heading.as_str()));
    let (output_type, level, value) = (place(&["output_type"]), place(&["output_type_id"]), place(&["value"]));
    let (observation, due) = (place(&["observation"]), place(&["target_end_date", "target_date"]).or(place(&["date"])));
    let is_forecasts = output_type.is_some() && level.is_some() && value.is_some();
    if !is_forecasts && (observation.is_none() || place(&["location"]).is_none() || due.is_none()) {
        return table;
    }
    let (made, horizon, model) = (place(&["reference_date", "origin_date"]), place(&["horizon"]), place(&["model_id"]));
    let is_task = |&column: &usize| {
        Some(column) != due
            && !NOT_THE_TASK.contains(&headings[column].as_str())
            && table.values(column).next().is_some()
    };
    let mut task: Vec<usize> = (0..table.columns.len()).filter(is_task).collect();
    task.sort_by_key(|&column| &headings[column]);
    // With no date of its own, a target is told apart by its round and horizon.
    let key: Vec<usize> = task
        .iter()
        .copied()
        .chain(due.map_or_else(|| [made, horizon].into_iter().flatten().collect(), |due| vec![due]))
        .collect();

    let mut roles = vec![("due_at", due)];
    roles.extend(if is_forecasts {
        vec![("made_at", made), ("level", level), ("value", value)]
    } else {
        vec![("observed", observation)]
    });
    let dims: Vec<usize> = task.iter().copied().chain(horizon).filter(|_| is_forecasts).collect();
    let names = ["question", "system"]
        .into_iter()
        .take(1 + usize::from(is_forecasts))
        .chain(roles.iter().map(|(role, _)| *role));
    let kind = if is_forecasts { TableKind::Forecasts } else { TableKind::Outcomes };
    let mut named = Table::of_roles(
        &table.file,
        Native::Records(kind),
        names,
        dims.iter().map(|&column| &*table.columns[column].name),
    );
    let from_name = model_in(&table.file);
    let order = due.and_then(|due| table.values(due).find_map(DateOrder::shown_by));
    // The key must come out the same from a file that was saved again.
    let plain = |cell: &str| match written_time(cell, order) {
        Ok(Written::Day(day)) if cell.contains(['-', '/', '.', ' ']) => day.to_string(),
        _ => cell.split_whitespace().collect::<Vec<_>>().join(" "),
    };
    let mut others = 0;
    for row in &table.rows {
        let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
        if row.fault.is_none() && is_forecasts && cell(output_type) != "quantile" {
            others += 1;
            continue;
        }
        let question = key.iter().map(|&column| plain(row.cell(column))).collect::<Vec<_>>().join("|");
        let system = is_forecasts.then(|| model.map_or(from_name, |column| row.cell(column)));
        let cells = [question.as_str()].into_iter().chain(system).chain(roles.iter().map(|&(_, column)| cell(column)));
        named.rows.push(Row {
            line: row.line,
            attached: None,
            cells: cells.map(str::to_owned).chain(dims.iter().map(|&column| plain(row.cell(column)))).collect(),
            fault: row.fault.clone(),
        });
    }
    if others > 0 {
        warnings.push(format!(
            "{}: only quantiles are read, which leaves out {} of other output types.",
            table.file,
            counted(tally(others), "row")
        ));
    }
    named
}

/// A hub names each file `YYYY-MM-DD-team-model.csv`.
fn model_in(file: &str) -> &str {
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let is_dated = stem.get(..10).is_some_and(|day| day.parse::<chrono::NaiveDate>().is_ok());
    stem.get(11..).filter(|model| is_dated && !model.is_empty()).unwrap_or("unnamed")
}
