//! Readers and writers of outside files. A reader makes a [`Table`]; roles turn its rows into records.

mod cells;
mod columnar;
mod contract;
mod csv_reader;
mod csv_writer;
mod documents;
mod earnings_kit;
mod gzip;
mod hubverse;
mod json_document;
mod json_lines;
mod layout;
mod logs;
mod native_run;
mod plans;
mod proposal;
mod reply;
mod roles;
mod row_cells;
mod rows;
mod sheets;
mod source;
mod spool;
mod table;
mod text;
mod whole_file;
mod workbook;

pub use csv_writer::{Cell, write_csv};
pub use documents::{gate_junit, gate_markdown, report_html};
pub use layout::{Assignment, Layout, Mapping};
pub use plans::{cards_json, is_plan_file, read_plans, read_plans_from, write_cards_csv};
pub use proposal::{Proposal, Proposed, propose, shape_of};
pub use reply::{Grade, Reply};
pub use roles::{Role, RoleInfo};
pub use rows::{
    Findings, Place, Preview, PreviewCell, PreviewColumn, PreviewRow, Reading, RowReader, Statement, read_rows,
};
pub use sheets::{Sheet, Typed, sheet_bytes};
pub use source::{Source, files_under, read_picking, read_source, read_source_into};
pub use spool::Spool;
pub use table::Table;
pub use whole_file::write_whole;
pub use workbook::Pick;
