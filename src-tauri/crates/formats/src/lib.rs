//! Readers and writers of outside files. A reader makes a [`Table`]; roles turn its rows into records.

mod cells;
mod csv_reader;
mod csv_writer;
mod earnings_kit;
mod hubverse;
mod json_lines;
mod layout;
mod roles;
mod rows;
mod table;
mod text;
mod whole_file;

pub use csv_writer::{Cell, write_csv};
pub use layout::{Assignment, Layout, Mapping};
pub use roles::{Role, RoleInfo};
pub use rows::{Place, Reading, Statement, read_rows};
pub use table::{Source, Table, files_under, read_source};
pub use whole_file::write_whole;
