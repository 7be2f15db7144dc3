//! Opening reads the format version first, and writes nothing to a file that it does not understand.

use std::path::Path;
use std::time::Duration;

use backsight_files::{create_private, make_private};
use backsight_record::{Error, ErrorCode, Result};
use sqlx::migrate::{MigrateError, Migrator};
use sqlx::sqlite::{SqliteConnectOptions, SqliteLockingMode};
use sqlx::{ConnectOptions, Connection, SqliteConnection};

use crate::fault::{AtStore, BUSY, CANNOT_OPEN, READ_ONLY, damaged, not_a_store, primary_code};
use crate::sql::PAGE_ROWS;
use crate::{Backend, Seal, Store};

/// Rises whenever an older Backsight could misread a store.
pub const FORMAT_VERSION: i64 = 4;
const APPLICATION_ID: i64 = 0x4253_4754;
const FIRST_WITH_SLICES: i64 = 3;
const WAIT_FOR_WRITER: Duration = Duration::from_secs(120);

static MIGRATIONS: Migrator = sqlx::migrate!("../../../migrations/sqlite");

/// A file that is being opened.
struct Opening<'a> {
    connection: SqliteConnection,
    path: &'a Path,
}

/// Whether a file that is not there is made, and for what.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Making {
    Nothing,
    Store,
    /// It keeps no log, so that reading it writes nothing beside it.
    Slice,
}

impl Store {
    pub async fn open(path: &Path) -> Result<Self> {
        Self::open_file(path, Making::Nothing).await
    }

    pub async fn open_or_create(path: &Path) -> Result<Self> {
        if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
            std::fs::create_dir_all(folder)
                .map_err(|cause| Error::new(ErrorCode::Io, format!("Cannot make {}: {cause}.", folder.display())))?;
        }
        Self::open_file(path, Making::Store).await
    }

    pub(crate) async fn open_file(path: &Path, making: Making) -> Result<Self> {
        let create = making != Making::Nothing;
        if path.is_dir() {
            return Err(not_a_store(path));
        }
        if !create && !path.exists() {
            return Err(no_store(path));
        }
        // SQLite gives names such as `:memory:` and `file:…` a meaning of their own; an absolute path has none.
        let file = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        if create {
            // Either it is there already, or SQLite will meet the same fault and report it.
            create_private(&file).ok();
        }
        let options =
            SqliteConnectOptions::new().filename(&file).busy_timeout(WAIT_FOR_WRITER).row_buffer_size(PAGE_ROWS + 1);
        let usual = options.clone().create_if_missing(create).immutable(!create && is_archived(&file));
        let connection = match first_read(usual).await {
            Err(error) if !create && matches!(primary_code(&error), Some(READ_ONLY | CANNOT_OPEN)) => {
                first_read(without_shared_memory(options, &file)).await.or(Err(error))
            }
            connected => connected,
        };
        let mut opening = Opening { connection: connection.at(path)?, path };
        match opening.prepare(making).await {
            Ok(seal) => Ok(Self { backend: Backend::File(opening.connection), path: path.to_owned(), seal }),
            Err(error) => opening.connection.close().await.at(path).and(Err(error)),
        }
    }
}

impl Opening<'_> {
    async fn prepare(&mut self, making: Making) -> Result<Option<Seal>> {
        let identify = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) \
                        FROM pragma_application_id, pragma_user_version";
        let found: (i64, i64, i64) = sqlx::query_as(identify).fetch_one(&mut self.connection).await.at(self.path)?;
        let is_new = match found {
            (0, 0, 0) if making != Making::Nothing => true,
            (0, 0, 0) => return Err(no_store(self.path)),
            (APPLICATION_ID, version, _) if version > FORMAT_VERSION => return Err(newer(self.path, version)),
            // Every version so far reads as it is, so a store is upgraded only by what is written to it.
            (APPLICATION_ID, version, _) if version > 0 => false,
            _ => return Err(not_a_store(self.path)),
        };
        if is_new {
            make_private(self.path);
        }
        // On macOS, only `fullfsync` gets a write past the drive's own cache.
        sqlx::raw_sql("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
            .execute(&mut self.connection)
            .await
            .at(self.path)?;
        if is_new {
            if making == Making::Store {
                self.use_write_ahead_log().await?;
            }
            self.migrate().await?;
        }
        let (_, version, _) = found;
        if version < FIRST_WITH_SLICES {
            return Ok(None);
        }
        let row = sqlx::query_as("SELECT manifest, public_key, signature FROM slice")
            .fetch_optional(&mut self.connection)
            .await
            .at(self.path)?;
        row.map(Seal::read).transpose().map_err(|fault| damaged(self.path, fault))
    }

    /// Changing the journal mode ignores the busy timeout, and two programs may create a store at once.
    async fn use_write_ahead_log(&mut self) -> Result<()> {
        let mut tries = 0;
        loop {
            match sqlx::query("PRAGMA journal_mode = WAL").execute(&mut self.connection).await {
                Err(error) if primary_code(&error) == Some(BUSY) && tries < 500 => tries += 1,
                done => return done.map(drop).at(self.path),
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    /// sqlx's migration lock does nothing on SQLite, so the write lock stands in for it.
    async fn migrate(&mut self) -> Result<()> {
        let mut transaction = self.connection.begin_with("BEGIN IMMEDIATE").await.at(self.path)?;
        upgrade(&mut transaction, self.path).await?;
        transaction.commit().await.at(self.path)
    }
}

/// Brings the store to this format version, within the caller's transaction.
pub(crate) async fn upgrade(connection: &mut SqliteConnection, path: &Path) -> Result<()> {
    let version: i64 = sqlx::query_scalar("PRAGMA user_version").fetch_one(&mut *connection).await.at(path)?;
    if version == FORMAT_VERSION {
        return Ok(());
    }
    // Earlier versions left a store open to every user of its computer.
    make_private(path);
    match MIGRATIONS.run(connection).await {
        Ok(()) => Ok(()),
        Err(MigrateError::Execute(cause) | MigrateError::ExecuteMigration(cause, _)) => Err(cause).at(path),
        Err(cause) => Err(damaged(path, cause)),
    }
}

pub(crate) fn newer(path: &Path, version: i64) -> Error {
    let message = format!(
        "{} has format version {version}, and this Backsight reads up to version {FORMAT_VERSION}.",
        path.display()
    );
    Error::new(ErrorCode::NewerStore, message).hint("Update Backsight. The store was not touched.")
}

fn no_store(path: &Path) -> Error {
    Error::new(ErrorCode::NoStore, format!("There is no store at {}.", path.display()))
        .hint("Importing a file or making the demo creates one.")
}

fn has_log(file: &Path) -> bool {
    let mut log = file.as_os_str().to_owned();
    log.push("-wal");
    Path::new(&log).exists()
}

/// A read-only copy with no log beside it. Reading it as usual would leave files there that nothing could clear away.
fn is_archived(file: &Path) -> bool {
    file.metadata().is_ok_and(|about| about.permissions().readonly()) && !has_log(file)
}

/// SQLite makes the files beside a store only once it reads from it.
async fn first_read(options: SqliteConnectOptions) -> sqlx::Result<SqliteConnection> {
    let mut connection = options.connect().await?;
    match sqlx::query("SELECT count(*) FROM sqlite_schema").execute(&mut connection).await {
        Ok(_) => Ok(connection),
        Err(error) => connection.close().await.and(Err(error)),
    }
}

/// For a folder or a disk that takes no new file. Any program that had the store open would have left its files there,
/// so none has. A log that was copied with the store holds its last batches, and is read too.
fn without_shared_memory(options: SqliteConnectOptions, file: &Path) -> SqliteConnectOptions {
    if !has_log(file) {
        return options.immutable(true);
    }
    let without_locks = if cfg!(windows) { "win32-none" } else { "unix-none" };
    options.read_only(true).vfs(without_locks).locking_mode(SqliteLockingMode::Exclusive)
}
