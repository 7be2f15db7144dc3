//! What Backsight writes for people and for CI jobs to read. Text from a record is always written as text.

mod client;
mod digest;
mod gate;
mod report;

pub use self::client::{client_pages, is_client_page};
pub use self::digest::{digest_html, digest_markdown};
pub use self::gate::{gate_junit, gate_markdown};
pub use self::report::report_html;
