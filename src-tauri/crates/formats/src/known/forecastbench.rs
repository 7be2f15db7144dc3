//! ForecastBench's question sets, forecast sets and resolution sets.

use backsight_record::TableKind;
use backsight_record::words::counted;
use serde_json::Value;

use crate::json_table::cell;
use crate::logs::json::{either, items};
use crate::table::{Native, Row, Table};

/// Their questions ask how a series moves from the round's day to each of several later days. The others are markets.
const DATA_SOURCES: [&str; 6] = ["acled", "dbnomics", "fred", "wikipedia", "yfinance", "serpapi"];

fn day(value: &Value) -> String {
    cell(value).chars().take(10).collect()
}

struct Item<'a> {
    fields: &'a Value,
    round: &'a str,
}

impl Item<'_> {
    fn source(&self) -> String {
        cell(&self.fields["source"]).to_lowercase()
    }

    fn is_of_data(&self) -> bool {
        DATA_SOURCES.contains(&self.source().as_str())
    }

    /// Sources that number their questions share numbers.
    fn id(&self, id: &Value) -> String {
        let id = cell(id);
        if id.bytes().all(|byte| byte.is_ascii_digit()) { format!("{}:{id}", self.source()) } else { id }
    }

    /// A market is one question in every round. A combination of two has a `direction` for each.
    fn question(&self, resolves: &Value) -> String {
        let mut parts = match &self.fields["id"] {
            Value::Array(ids) => {
                vec![ids.iter().map(|id| self.id(id)).collect::<Vec<_>>().join("+"), cell(&self.fields["direction"])]
            }
            id => vec![self.id(id)],
        };
        if self.is_of_data() {
            parts.extend([self.round.to_owned(), day(resolves)]);
        }
        parts.join("|")
    }

    /// One series at several horizons stands or falls together, and so do a combination's directions.
    fn cluster(&self) -> String {
        self.id(items(&self.fields["id"]).first().unwrap_or(&self.fields["id"]))
    }

    /// A market's date is when it closed, or the day of its latest price, and so is no due date.
    fn due(&self, resolves: &Value) -> String {
        if self.is_of_data() { day(resolves) } else { String::new() }
    }

    /// Until it is resolved, `resolved_to` is a market's price.
    fn outcome(&self) -> [String; 2] {
        if self.fields["resolved"] != true {
            return Default::default();
        }
        [cell(&self.fields["resolved_to"]), day(&self.fields["resolution_date"])]
    }
}

fn system(file: &Value, forecast: &Value) -> String {
    let parts = [&file["organization"], &file["model"], &forecast["user_id"]].map(cell);
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/")
}

pub(super) fn read(file: &Value, name: &str, warnings: &mut Vec<String>) -> Vec<Table> {
    let round = day(either(file, &["forecast_due_date", "question_set", "question-set"]));
    let listed = |list: &str| items(&file[list]).iter().map(|fields| Item { fields, round: &round }).zip(1..);
    let mut questions =
        Table::of_roles(name, Native::Questions, ["question", "due_at", "outcome", "known_at"], []).with_spare(["id"]);
    let roles = ["question", "cluster", "system", "made_at", "probability", "due_at", "outcome", "known_at"];
    let mut forecasts =
        Table::of_roles(name, Native::Records(TableKind::Forecasts), roles, ["source", "title"]).with_spare(["id"]);
    let mut add_forecast = |item: &Item, line: u32, [system, made, chance]: [String; 3]| {
        let resolves = &item.fields["resolution_date"];
        let [outcome, known] = item.outcome();
        let [title, id] = ["question", "id"].map(|field| cell(&item.fields[field]));
        let cells = [
            item.question(resolves),
            item.cluster(),
            system,
            made,
            chance,
            item.due(resolves),
            outcome,
            known,
            item.source(),
            title,
            id,
        ];
        forecasts.rows.push(Row::new(line, cells));
    };

    let mut imputed = 0;
    for (item, line) in listed("forecasts") {
        // What stands in for a forecast that was not given is no forecast.
        let is_imputed = item.fields["imputed"] == true;
        imputed += u32::from(is_imputed);
        let chance = if is_imputed { String::new() } else { cell(&item.fields["forecast"]) };
        add_forecast(&item, line, [system(file, item.fields), round.clone(), chance]);
    }
    for (item, line) in listed("questions").filter(|(item, _)| !item.fields["id"].is_array()) {
        if !item.is_of_data() {
            let [made, chance] = ["freeze_datetime", "freeze_datetime_value"].map(|field| cell(&item.fields[field]));
            add_forecast(&item, line, ["crowd".to_owned(), made, chance]);
        }
        for resolves in items(&item.fields["resolution_dates"]) {
            let cells =
                [item.question(resolves), item.due(resolves), String::new(), String::new(), cell(&item.fields["id"])];
            questions.rows.push(Row::new(line, cells));
        }
    }
    for (item, line) in listed("resolutions") {
        let resolves = &item.fields["resolution_date"];
        let [outcome, known] = item.outcome();
        questions.rows.push(Row::new(
            line,
            [item.question(resolves), item.due(resolves), outcome, known, cell(&item.fields["id"])],
        ));
    }
    if imputed > 0 {
        warnings.push(format!(
            "{name}: ForecastBench filled in {}. What it filled in is read as missing.",
            counted(imputed, "forecast")
        ));
    }
    [forecasts, questions].into_iter().filter(|table| !table.rows.is_empty()).collect()
}
