//! Metaculus' posts, as its API gives them, and the CSV files of its data download. Only yes-or-no questions are read.

use backsight_record::TableKind;
use backsight_record::words::counted;
use serde_json::Value;

use crate::json_table::cell;
use crate::logs::json::items;
use crate::table::{Native, Row, Table};

pub(super) const FORMAT: &str = "Metaculus";

const QUESTION_ROLES: [&str; 4] = ["question", "closes_at", "outcome", "known_at"];
const FORECAST_ROLES: [&str; 4] = ["question", "system", "made_at", "probability"];

fn warn_of_others(name: &str, others: u32, noun: &str, warnings: &mut Vec<String>) {
    if others > 0 {
        warnings
            .push(format!("{name}: only chances of yes or no are read, which leaves out {}.", counted(others, noun)));
    }
}

/// A conditional also repeats the two questions that it is made from, which have posts of their own.
fn questions_of(post: &Value) -> impl Iterator<Item = &Value> {
    let single = [&post["question"], &post["conditional"]["question_yes"], &post["conditional"]["question_no"]];
    single.into_iter().chain(items(&post["group_of_questions"]["questions"])).filter(|question| question.is_object())
}

/// Each with its system. Of the crowd only the latest, since its history has a row for every change of anybody's mind.
fn forecasts_of(question: &Value) -> Vec<(String, &Value)> {
    let mine = &question["my_forecasts"];
    let mine = items(&mine["history"])
        .iter()
        .chain([&mine["latest"]])
        .map(|one| (format!("user {}", cell(&one["author_id"])), one));
    let crowd = question["aggregations"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(method, all)| (method.clone(), &all["latest"]));
    let mut forecasts: Vec<_> = mine.chain(crowd).filter(|(_, one)| one.is_object()).collect();
    forecasts.dedup_by_key(|(system, one)| (system.clone(), cell(&one["start_time"])));
    forecasts
}

pub(super) fn read_posts(file: &Value, name: &str, warnings: &mut Vec<String>) -> Vec<Table> {
    let posts = file.as_array().or(file["results"].as_array()).map_or(std::slice::from_ref(file), Vec::as_slice);
    let mut questions = Table::of_roles(name, Native::Questions, QUESTION_ROLES.into_iter().chain(["due_at"]), []);
    let roles = FORECAST_ROLES.into_iter().chain(["cluster"]);
    let mut forecasts = Table::of_roles(name, Native::Records(TableKind::Forecasts), roles, ["title"]);
    let mut others = 0;
    for (post, line) in posts.iter().zip(1..) {
        for question in questions_of(post) {
            if question["type"] != "binary" {
                others += 1;
                continue;
            }
            let fields = ["id", "scheduled_close_time", "resolution", "actual_resolve_time", "scheduled_resolve_time"];
            questions.rows.push(Row::new(line, fields.map(|field| cell(&question[field]))));
            for (system, one) in forecasts_of(question) {
                let yes = &one["forecast_values"][1];
                let chance = if yes.is_number() { yes } else { &one["centers"][0] };
                let [id, made, chance, post, title] =
                    [&question["id"], &one["start_time"], chance, &post["id"], &question["title"]].map(cell);
                forecasts.rows.push(Row::new(line, [id, system, made, chance, post, title]));
            }
        }
    }
    warn_of_others(name, others, "question", warnings);
    if forecasts.rows.is_empty() { vec![questions] } else { vec![forecasts, questions] }
}

pub(super) fn recognise(table: &Table, warnings: &mut Vec<String>) -> Option<Table> {
    if !table.has_all(&["Question ID"]) {
        return None;
    }
    let id = table.place_of(&["question_id"])?;
    let mut others = 0;
    if table.has_all(&["Post ID", "Question Type", "Resolution"]) {
        let kind = table.place_of(&["question_type"]);
        let columns =
            ["scheduled_close_time", "resolution", "resolution_known_time"].map(|name| table.place_of(&[name]));
        let known = table.restated(Native::Questions, &QUESTION_ROLES, &[], |row| {
            let is_binary = row.fault.is_some() || row.cell_if(kind) == "binary";
            others += u32::from(!is_binary);
            is_binary
                .then(|| [Some(id)].into_iter().chain(columns).map(|column| row.cell_if(column).to_owned()).collect())
        });
        warn_of_others(&table.file, others, "question", warnings);
        return Some(known);
    }
    if !table.has_all(&["Start Time", "Probability Yes"]) {
        return None;
    }
    let chance = table.place_of(&["probability_yes"]);
    let made = table.place_of(&["start_time"]);
    let system = table.place_of(&["forecaster_username", "forecaster_(anonymized)"]);
    let mut known = table.restated(Native::Records(TableKind::Forecasts), &FORECAST_ROLES, &[], |row| {
        let is_binary = !row.cell_if(chance).is_empty();
        others += u32::from(!is_binary);
        is_binary.then(|| [Some(id), system, made, chance].map(|column| row.cell_if(column).to_owned()).into())
    });
    // The download leaves out the last cell where a question has no resolution.
    let short = table.rows.iter().filter(|row| row.cells.len() + 1 == table.columns.len());
    let short: std::collections::HashSet<u32> = short.map(|row| row.line).collect();
    for row in known.rows.iter_mut().filter(|row| short.contains(&row.line)) {
        row.fault = None;
    }
    warn_of_others(&table.file, others, "row", warnings);
    Some(known)
}
