//! Forecast hubs' files: a model's quantiles, estimates and chances, named by its file, and the observations that settle them.

use std::collections::{HashMap, HashSet};

use backsight_record::TableKind;
use backsight_record::words::counted;
use chrono::{Days, NaiveDate};

use crate::cells::{DateOrder, Written, is_absent, written_time};
use crate::table::{Native, Row, Table, plain_name};

/// Columns that do not say what is forecast. In a model's file the others do, and the observations have them too.
const NOT_THE_TASK: [&str; 16] = [
    "model_id",
    "model",
    "reference_date",
    "origin_date",
    "forecast_date",
    "horizon",
    "output_type",
    "output_type_id",
    "type",
    "quantile",
    "value",
    "observation",
    "oracle_value",
    "as_of",
    "location_name",
    "abbreviation",
];

const REMARKS: [&str; 8] = ["source", "data_source", "state", "state_name", "name", "note", "notes", "issue_date"];

/// A week's count is published in the week after, so a forecast of the week that has just ended is still in time.
const PUBLISHED_AFTER: Days = Days::new(8);

struct Hub<'a> {
    table: &'a Table,
    due: Option<usize>,
    order: Option<DateOrder>,
}

/// The first hubs wrote the horizon into the target: `1 wk ahead inc death`.
fn without_horizon(target: &str) -> String {
    match target.split(' ').collect::<Vec<_>>().as_slice() {
        [steps, unit, "ahead", rest @ ..] if steps.parse::<i32>().is_ok() => format!("{unit} {}", rest.join(" ")),
        _ => target.to_owned(),
    }
}

impl Hub<'_> {
    /// In the order of their names.
    fn task_columns(&self, is_old: bool) -> Vec<usize> {
        let heading = |column: usize| plain_name(&self.table.columns[column].name);
        // Only the first hubs gave these names a meaning of their own.
        let is_free_name = |name: &str| !is_old && ["type", "quantile", "model", "forecast_date"].contains(&name);
        let is_task = |&column: &usize| {
            let name = heading(column);
            let is_reserved = NOT_THE_TASK.contains(&name.as_str()) && !is_free_name(&name);
            Some(column) != self.due && !is_reserved && self.table.values(column).next().is_some()
        };
        let mut task: Vec<usize> = (0..self.table.columns.len()).filter(is_task).collect();
        task.sort_by_key(|&column| heading(column));
        task
    }

    fn day(&self, cell: &str) -> Option<NaiveDate> {
        match written_time(cell, self.order) {
            Ok(Written::Day(day)) if cell.contains(['-', '/', '.', ' ']) => Some(day),
            _ => None,
        }
    }

    /// A cell must come out the same from a file that was saved again.
    fn plain(&self, cell: &str) -> String {
        self.day(cell).map_or_else(|| cell.split_whitespace().collect::<Vec<_>>().join(" "), |day| day.to_string())
    }

    fn question(&self, row: &Row, key: &[usize], is_old: bool) -> String {
        let part = |&column: &usize| {
            self.plain(&if is_old { without_horizon(row.cell(column)) } else { row.cell(column).to_owned() })
        };
        key.iter().map(part).collect::<Vec<_>>().join("|")
    }

    fn forecasts(&self, [kind, level, value]: [usize; 3], is_old: bool, warnings: &mut Vec<String>) -> Table {
        let table = self.table;
        let made = table.place_of(if is_old { &["forecast_date"] } else { &["reference_date", "origin_date"] });
        let model = table.place_of(if is_old { &["model"] } else { &["model_id"] });
        let horizon = table.place_of(&["horizon"]);
        let task = self.task_columns(is_old);
        // With no date of its own, a target is told apart by its round and horizon.
        let dates = self.due.map_or_else(|| [made, horizon].into_iter().flatten().collect(), |due| vec![due]);
        let key = [task.clone(), dates].concat();
        let roles = [
            "question",
            "system",
            "due_at",
            "made_at",
            "level",
            "value",
            "estimate",
            "chance_of",
            "chance",
            "closes_at",
        ];
        // A forecast has one estimate. The median is the one that the absolute error rewards.
        let has_median: HashSet<(String, &str)> = table
            .rows
            .iter()
            .filter(|row| row.cell(kind) == "median")
            .map(|row| (self.question(row, &key, is_old), row.cell_if(model)))
            .collect();
        let dimensions: Vec<usize> = task.into_iter().chain(horizon).collect();
        let mut others = 0;
        let mut known = table.restated(Native::Records(TableKind::Forecasts), &roles, &dimensions, |row| {
            let id = row.cell(level);
            let number = row.cell(value);
            let question = self.question(row, &key, is_old);
            let said = match row.cell(kind) {
                "quantile" => [id, number, "", "", ""],
                "median" | "point" => ["", "", number, "", ""],
                "mean" if !has_median.contains(&(question.clone(), row.cell_if(model))) => ["", "", number, "", ""],
                "pmf" => ["", "", "", id, number],
                _ if row.fault.is_some() => [""; 5],
                _ => {
                    others += 1;
                    return None;
                }
            };
            let is_nowcast = row.cell_if(horizon).parse::<f64>().is_ok_and(|steps| steps <= 0.0);
            let closes = self.day(row.cell_if(self.due)).and_then(|due| due.checked_add_days(PUBLISHED_AFTER));
            let system = model.map_or(model_in(&table.file), |column| row.cell(column));
            let mut cells = vec![question, system.to_owned()];
            cells.extend([row.cell_if(self.due), row.cell_if(made)].into_iter().chain(said).map(str::to_owned));
            cells.push(match closes {
                Some(day) if is_nowcast => day.to_string(),
                _ => String::new(),
            });
            Some(cells)
        });
        let places = roles.len()..roles.len() + dimensions.len();
        for row in &mut known.rows {
            let cell =
                |(place, cell): (usize, &str)| if places.contains(&place) { self.plain(cell) } else { cell.to_owned() };
            row.cells = row.cells.iter().enumerate().map(cell).collect();
        }
        if others > 0 {
            let left = counted(others, "row");
            warnings.push(format!(
                "{}: samples, cdfs and means beside medians are not read, which leaves out {left}.",
                table.file
            ));
        }
        known
    }

    /// A rate or a remark beside the observations is part of the key only if rows differ in nothing else.
    fn observation_key(&self) -> Vec<usize> {
        let table = self.table;
        let others = [
            self.due,
            table.place_of(&["as_of"]),
            table.place_of(&["output_type"]),
            table.place_of(&["output_type_id"]),
        ];
        let distinct = |key: &[usize]| {
            let cells = |row| {
                key.iter()
                    .copied()
                    .chain(others.into_iter().flatten())
                    .map(|column| Row::cell(row, column))
                    .collect::<Vec<_>>()
            };
            table.rows.iter().map(cells).collect::<HashSet<_>>().len()
        };
        let task = self.task_columns(false);
        let is_measure = |column: usize| {
            Some(column) != table.place_of(&["location"])
                && table.values(column).all(|cell| is_absent(cell) || cell.parse::<f64>().is_ok())
        };
        let is_remark = |column: usize| REMARKS.contains(&plain_name(&table.columns[column].name).as_str());
        let names: Vec<usize> =
            task.iter().copied().filter(|&column| !is_measure(column) && !is_remark(column)).collect();
        let key = if names.len() < task.len() && distinct(&names) == distinct(&task) { names } else { task };
        key.into_iter().chain(self.due).collect()
    }

    fn observations(&self, observed: usize) -> Table {
        let table = self.table;
        let key = self.observation_key();
        let as_of = table.place_of(&["as_of"]);
        let kind = table.place_of(&["output_type"]);
        let version = |row: &Row| self.day(row.cell_if(as_of));
        // For these types the oracle's value says whether a category or a threshold was met.
        let is_amount = |row: &Row| !["pmf", "cdf"].contains(&row.cell_if(kind));
        let mut newest = HashMap::new();
        if as_of.is_some() {
            for row in &table.rows {
                let known = newest.entry(self.question(row, &key, false)).or_insert(None);
                *known = version(row).max(*known);
            }
        }
        table.restated(
            Native::Records(TableKind::Outcomes),
            &["question", "due_at", "observed", "outcome_label"],
            &[],
            |row| {
                let question = self.question(row, &key, false);
                let is_current = newest.get(&question).is_none_or(|&day| day == version(row));
                let [amount, label] = match row.cell_if(kind) {
                    "pmf" if row.cell(observed).parse() == Ok(1.0) => {
                        ["", row.cell_if(table.place_of(&["output_type_id"]))]
                    }
                    _ if is_amount(row) => [row.cell(observed), ""],
                    _ => return None,
                };
                is_current.then(|| [&question, row.cell_if(self.due), amount, label].map(str::to_owned).into())
            },
        )
    }
}

pub(super) fn recognise(table: &Table, warnings: &mut Vec<String>) -> Option<Table> {
    let due = table.place_of(&["target_end_date", "target_date"]).or(table.place_of(&["date"]));
    let hub = || Hub { table, due, order: due.and_then(|due| table.values(due).find_map(DateOrder::shown_by)) };
    let places = |names: [&str; 3]| {
        Some([table.place_of(&names[..1])?, table.place_of(&names[1..2])?, table.place_of(&names[2..])?])
    };
    if let Some(columns) = places(["output_type", "output_type_id", "value"]) {
        return Some(hub().forecasts(columns, false, warnings));
    }
    if let Some(columns) = places(["type", "quantile", "value"])
        && places(["forecast_date", "target", "target_end_date"]).is_some()
    {
        return Some(hub().forecasts(columns, true, warnings));
    }
    let observed = table.place_of(&["observation", "oracle_value"])?;
    if due.is_none() || table.place_of(&["location"]).is_none() {
        return None;
    }
    Some(hub().observations(observed))
}

/// A hub names each file `YYYY-MM-DD-team-model.csv`. A Parquet file may name its compression before its extension.
fn model_in(file: &str) -> &str {
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let stem =
        [".gz", ".snappy", ".zstd", ".zst", ".lz4"].iter().find_map(|codec| stem.strip_suffix(codec)).unwrap_or(stem);
    let is_dated = stem.get(..10).is_some_and(|day| day.parse::<NaiveDate>().is_ok());
    stem.get(11..).filter(|model| is_dated && !model.is_empty()).unwrap_or("unnamed")
}
