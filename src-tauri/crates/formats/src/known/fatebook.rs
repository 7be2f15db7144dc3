//! Fatebook's CSV export: a row for each forecast, other people's included.

use backsight_record::TableKind;

use crate::table::{Native, Row, Table};

pub(super) fn recognise(table: &Table) -> Option<Table> {
    let chance = table.columns.iter().position(|column| &*column.name == "Forecast (scale = 0-1)")?;
    let title = table.place_of(&["question_title"])?;
    let option = table.place_of(&["multiple_choice_option"]);
    let asked = table.place_of(&["question_created_at"]);
    let roles = [
        ("system", table.place_of(&["forecast_created_by"])),
        ("made_at", table.place_of(&["forecast_created_at"])),
        ("probability", Some(chance)),
        ("due_at", table.place_of(&["question_resolve_by"])),
        ("outcome", table.place_of(&["resolution", "question_resolution"])),
        ("known_at", table.place_of(&["resolved_at", "question_resolved_at"])),
    ];
    let cells = |row: &Row| {
        // It has no ids, and a title may be asked again. The options of one question stand or fall together.
        let cluster = format!("{}|{}", row.cell(title), row.cell_if(asked));
        let question = match row.cell_if(option) {
            "" => cluster.clone(),
            option => format!("{cluster}|{option}"),
        };
        Some([question, cluster].into_iter().chain(roles.map(|(_, column)| row.cell_if(column).to_owned())).collect())
    };
    let names: Vec<&str> = ["question", "cluster"].into_iter().chain(roles.map(|(role, _)| role)).collect();
    let dimensions: Vec<usize> = table.place_of(&["question_tags"]).into_iter().collect();
    Some(table.restated(Native::Records(TableKind::Forecasts), &names, &dimensions, cells))
}
