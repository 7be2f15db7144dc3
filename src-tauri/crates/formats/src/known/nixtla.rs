//! The tables of Nixtla's libraries: a row for each series and time, and a column for each model.

use backsight_record::TableKind;

use crate::cells::is_absent;
use crate::table::{Native, Row, Table};

pub(super) const FORMAT: &str = "Nixtla table";

struct Model {
    column: usize,
    /// The level of each quantile, rising, with its column.
    quantiles: Vec<(f64, usize)>,
}

/// `ARIMA-lo-80` is that model's quantile at 0.1.
fn quantile_of(heading: &str) -> Option<(&str, f64)> {
    let (rest, level) = heading.rsplit_once('-')?;
    let tail = (100.0 - level.parse::<f64>().ok().filter(|level| (0.0..100.0).contains(level))?) / 200.0;
    let tidy = |level: f64| (level * 1e9).round() / 1e9;
    match rest.rsplit_once('-')? {
        (model, "lo") => Some((model, tidy(tail))),
        (model, "hi") => Some((model, tidy(1.0 - tail))),
        _ => None,
    }
}

fn models(table: &Table, own: &[Option<usize>]) -> Vec<Model> {
    let heading = |column: usize| &*table.columns[column].name;
    let is_model = |&column: &usize| {
        let is_index = ["", "index"].contains(&heading(column))
            || heading(column).starts_with("Unnamed")
            || heading(column).starts_with("column");
        let mut cells = table.values(column).filter(|cell| !is_absent(cell)).take(100).peekable();
        let has_numbers = cells.peek().is_some() && cells.any(|cell| cell.replace(',', ".").parse::<f64>().is_ok());
        !own.contains(&Some(column)) && !is_index && quantile_of(heading(column)).is_none() && has_numbers
    };
    let model = |column: usize| {
        let name = heading(column).strip_suffix("-median").unwrap_or(heading(column));
        let bound = |other: usize| {
            quantile_of(heading(other)).filter(|(model, _)| *model == name).map(|(_, level)| (level, other))
        };
        let mut quantiles: Vec<(f64, usize)> = (0..table.columns.len()).filter_map(bound).collect();
        quantiles.sort_by(|a, b| a.0.total_cmp(&b.0));
        Model { column, quantiles }
    };
    (0..table.columns.len()).filter(is_model).map(model).collect()
}

pub(super) fn recognise(table: &Table) -> Option<Table> {
    let series = table.place_of(&["unique_id"])?;
    let due = table.place_of(&["ds"])?;
    let cutoff = table.place_of(&["cutoff"]);
    let observed = table.place_of(&["y"]);
    let models = models(table, &[Some(series), Some(due), cutoff, observed]);
    // With `y` and no cutoff it may be training data, whose other columns are no forecasts.
    if models.is_empty() || (observed.is_some() && cutoff.is_none()) {
        return None;
    }
    let has_steps = table.values(due).take(100).all(|cell| cell.parse::<i64>().is_ok());
    let roles = ["question", "subject", "due_at", "made_at", "horizon", "system", "estimate", "quantiles", "observed"];
    let mut known = Table::of_roles(&table.file, Native::Records(TableKind::Forecasts), roles, []);
    known.semicolons = table.semicolons;
    for row in &table.rows {
        let series = row.cell(series);
        let due = row.cell(due);
        let cutoff = row.cell_if(cutoff);
        let steps =
            due.parse::<i64>().ok().zip(cutoff.parse::<i64>().ok()).and_then(|(due, cutoff)| due.checked_sub(cutoff));
        let horizon = steps.map(|steps| steps.to_string()).unwrap_or_default();
        let question = format!("{series}|{due}|{cutoff}");
        let named =
            if has_steps { [question.as_str(), series, "", "", &horizon] } else { ["", series, due, cutoff, ""] };
        for model in &models {
            let given = model.quantiles.iter().filter(|&&(_, column)| !is_absent(row.cell(column)));
            let quantiles: Vec<String> =
                given.map(|&(level, column)| format!("{level}:{}", row.cell(column).replace(',', "."))).collect();
            let said = [
                &table.columns[model.column].name,
                row.cell(model.column),
                &quantiles.join(";"),
                row.cell_if(observed),
            ];
            known.rows.push(Row { fault: row.fault.clone(), ..Row::new(row.line, named.iter().chain(&said)) });
        }
    }
    if !has_steps {
        known.keep_columns(|_, name| name != "question");
    }
    Some(known)
}
