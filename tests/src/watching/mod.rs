//! Overview, the gate's eye on the present, kept sources and the digest.

mod alerts;
mod defaults;
mod present;
mod sources;

use std::ops::Range;

use serde_json::Value;

use crate::support::*;

/// Fifty calls a day, of which so many are right, give or take two. Half of the moves are rises.
pub fn calls(system: &str, days: Range<usize>, right: usize) -> String {
    let row = |(on, row): (usize, usize)| {
        let (rose, is_right) = ((row + on) % 2, (row * 7 + on) % 50 + 2 < right + on * 3 % 5);
        format!(
            "{system},q{on}-{row},{},{},{},{rose},live",
            day(on),
            day(on + 1),
            ["down", "up"][usize::from(is_right == (rose == 1))]
        )
    };
    table(
        "system,question,made_at,due_at,direction,outcome,evidence",
        days.flat_map(|on| (0..50).map(move |row| (on, row))).map(row),
    )
}

fn alerts(desk: &Desk) -> Vec<Value> {
    list(&desk.json("show overview")["alerts"]).to_vec()
}

/// 64% right for 60 days, and then 36% for five.
fn fallen() -> Desk {
    let desk = Desk::with(&calls("v1", 0..60, 32));
    desk.import(calls("v1", 60..65, 18), "");
    desk
}
