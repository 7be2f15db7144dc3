//! The append-only store: one hash chain of compressed segments for each audience, in a SQLite file or in PostgreSQL.
//! It knows nothing of what the records mean.

mod append;
mod body;
mod chain;
mod checkpoint;
mod clock;
mod copy;
mod fault;
mod head;
mod lines;
mod load;
mod members;
mod open;
mod packing;
mod read;
mod reservation;
mod segment;
mod slice;
mod sql;
mod team;
mod tls;
mod verified;
mod verify;

use std::path::PathBuf;
use std::sync::Arc;

pub use append::Writer;
pub use checkpoint::checkpoint;
pub use head::{Head, within};
pub use lines::is_exported_record;
pub use members::{Member, TeamRole};
pub use open::FORMAT_VERSION;
pub use packing::{Packed, Packer};
pub use reservation::Reservation;
pub use slice::{IssuerKey, Manifest, Seal};
pub use team::Team;
pub use verified::{StoredSegment, VerifiedSegments};
pub use verify::{Anchoring, Verification};

/// One connection. Close it when done, so that SQLite folds its log back in and leaves a single file.
pub struct Store {
    backend: Backend,
    /// What messages call it. It never holds a password.
    path: PathBuf,
    /// Set where the file is a client's slice.
    seal: Option<Seal>,
}

enum Backend {
    File(sqlx::SqliteConnection),
    Team { connection: sqlx::PgConnection, team: Arc<Team>, member: Member },
}
