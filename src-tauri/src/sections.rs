//! The window's pages, for the sidebar and the native menu alike.

use serde::Serialize;

/// One line of the sidebar.
#[derive(Serialize)]
pub struct Section {
    id: &'static str,
    pub name: &'static str,
    icon: &'static str,
    /// Each tab's id and name.
    pub pages: &'static [(&'static str, &'static str)],
}

pub const SECTIONS: [Section; 8] = [
    Section { id: "overview", name: "Overview", icon: "overview", pages: &[("overview", "Overview")] },
    Section {
        id: "forecasts",
        name: "Forecasts",
        icon: "calibration",
        pages: &[
            ("calibration", "Calibration"),
            ("direction", "Direction"),
            ("edge", "Over time"),
            ("returns", "Returns"),
            ("estimates", "Estimates"),
            ("ranges", "Ranges"),
            ("ranking", "Ranking"),
            ("forecasts", "Rows"),
            ("queue", "Waiting to settle"),
        ],
    },
    Section {
        id: "runs",
        name: "Agent runs",
        icon: "runs",
        pages: &[("runs", "Results"), ("routing", "Routing"), ("graders", "Graders"), ("maturity", "Checks")],
    },
    Section {
        id: "compare",
        name: "Compare",
        icon: "compare",
        pages: &[("leaderboard", "Leaderboard"), ("compare", "Two systems")],
    },
    Section {
        id: "shipping",
        name: "Ship or hold",
        icon: "readiness",
        pages: &[("readiness", "Readiness"), ("failures", "Failures"), ("studies", "Studies")],
    },
    Section {
        id: "explore",
        name: "Explore",
        icon: "forecasts",
        pages: &[("grid", "Table"), ("sql", "SQL"), ("saved", "Saved views")],
    },
    Section { id: "clients", name: "Clients", icon: "clients", pages: &[("clients", "Clients")] },
    Section {
        id: "data",
        name: "Data",
        icon: "record",
        pages: &[
            ("record", "Imports and integrity"),
            ("sources", "Sources"),
            ("market", "Prices and regimes"),
            ("reported", "Published figures"),
        ],
    },
];
