//! The append-only store: one hash chain of compressed segments for each audience, in one SQLite file.
//! It knows nothing of what the records mean.

mod append;
mod checkpoint;
mod fault;
mod open;
mod read;
mod segment;
mod verify;

use std::path::PathBuf;

pub use append::Writer;
pub use checkpoint::checkpoint;
pub use open::FORMAT_VERSION;
pub use read::Head;
pub use verify::Verification;

/// One connection. Close it when done, so that SQLite folds its log back in and leaves a single file.
pub struct Store {
    connection: sqlx::SqliteConnection,
    path: PathBuf,
}
