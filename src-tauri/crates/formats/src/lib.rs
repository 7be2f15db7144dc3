//! Readers and writers of outside files. A reader makes a [`Table`]; roles turn its rows into records.

mod arrow_values;
mod by_headings;
mod cells;
mod columnar;
mod contract;
mod csv_reader;
mod documents;
mod folder;
mod format;
mod gzip;
mod json_document;
mod json_lines;
mod json_table;
mod known;
mod layout;
mod layout_check;
mod logs;
mod mapping;
mod meanings;
mod named;
mod native_run;
mod outcome_labels;
mod own_export;
mod plans;
mod proposal;
mod read;
mod reply;
mod roles;
mod row_cells;
mod rows;
mod sheet_cells;
mod sheets;
mod source;
mod spool;
mod table;
mod text;
mod workbook;

pub use documents::{
    client_pages, digest_html, digest_markdown, gate_junit, gate_markdown, is_client_page, report_html,
};
pub use folder::{Listing, files_under};
pub use layout::Layout;
pub use logs::{counts_faults, counts_merits, gather_logs};
pub use mapping::{Assignment, Mapping, Meaning};
pub use plans::{cards_json, is_plan_file, read_plans, read_plans_from, write_cards_csv};
pub use proposal::{Interpretation, Phrase, Proposed, Supply, are_other_columns, interpret};
pub use read::{Input, ReadOptions, read_source};
pub use reply::{Grade, Reply};
pub use roles::{Role, RoleInfo};
pub use rows::{
    Findings, Place, Preview, PreviewCell, PreviewColumn, PreviewRow, Reading, RowReader, Statement, read_rows,
};
pub use sheets::{Sheet, sheet_bytes};
pub use source::Source;
pub use spool::Spool;
pub use table::{Table, shape_of};
