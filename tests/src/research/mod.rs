//! What a research lead asks: is it calibrated, does it beat the market, which is best, for every kind of forecast.

mod charts;
mod importing;
mod leaders;
mod references;
mod scores;
mod shipping;

use serde_json::Value;

use crate::support::*;

/// A table, and what other libraries make of it. `fixtures/reference/research.py` writes them.
fn reference(name: &str) -> Value {
    let all: Value =
        serde_json::from_str(&std::fs::read_to_string(repository().join("fixtures/reference/research.json")).unwrap())
            .unwrap();
    all[name].clone()
}

fn desk_of(name: &str, flags: &str) -> (Desk, Value) {
    let (desk, case) = (Desk::new(), reference(name));
    desk.import(text(&case["table"]), flags);
    (desk, case)
}

fn with_case(file: &str) -> Desk {
    let desk = Desk::new();
    desk.import_real(&repository().join("fixtures/cases/tables").join(file).display().to_string(), "");
    desk
}

/// The figure in a table of the first panel.
fn cell<'a>(shown: &'a Figures, table: &str, row: &str, place: usize) -> &'a Value {
    &item(&item(&shown.0["panels"][0]["tables"], "id", table)["rows"], "label", row)["figures"][place]
}
