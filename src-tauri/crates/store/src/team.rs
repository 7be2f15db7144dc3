//! Reaching a team store on PostgreSQL. Its password is held in memory, and is in no name or message.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use backsight_record::{Error, ErrorCode, Remedy, Result};
use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, PgConnection};
use url::Url;

use crate::fault::{AtStore, disconnected, forbidden};
use crate::members::member_of;
use crate::open::{FORMAT_VERSION, newer};
use crate::segment::Segment;
use crate::tls::Tls;
use crate::{Backend, Head, Store, TeamRole};

const PATIENCE: Duration = Duration::from_secs(15);
/// Each with the format version that it brings the database to.
const MIGRATIONS: [(i64, &str); 2] = [
    (3, include_str!("../../../../migrations/postgres/0001_team_store.sql")),
    (4, include_str!("../../../../migrations/postgres/0002_house_schema.sql")),
];
/// Every statement runs in a transaction, and every setting ends with it, since a pooler may hand the session to another
/// client in between. PostgreSQL passes over a schema that the login may not use. So the house finds the tables, and a
/// client finds the views that have their names.
macro_rules! beginning {
    ($before:literal, $mode:literal) => {
        concat!(
            $before,
            "BEGIN ISOLATION LEVEL ",
            $mode,
            "; SET LOCAL search_path = backsight_house, backsight; \
            SET LOCAL lock_timeout = '120s'; SET LOCAL synchronous_commit = on; \
            SET LOCAL tcp_keepalives_idle = 30; SET LOCAL tcp_keepalives_interval = 10; SET LOCAL tcp_keepalives_count = 3; \
            SET LOCAL idle_in_transaction_session_timeout = '15min'"
        )
    };
}
const BEGIN: &str = beginning!("", "READ COMMITTED");
/// In one message, so that a pooler never sees the session free.
pub(crate) const COMMIT_AND_BEGIN: &str = beginning!("COMMIT; ", "READ COMMITTED");
/// One moment's view, so that a body is never found withheld before the record that says so.
const BEGIN_READING: &str = beginning!("COMMIT; ", "REPEATABLE READ READ ONLY");
/// Longer than the wait for a lock, and than a long chain takes over a slow line.
const LONGEST_STATEMENT: Duration = Duration::from_secs(600);

/// A connection that goes silent is given up, as one that was closed is.
pub(crate) async fn patiently<T>(work: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    let silent = |_| sqlx::Error::Io(std::io::ErrorKind::TimedOut.into());
    tokio::time::timeout(LONGEST_STATEMENT, work).await.map_err(silent)?
}

pub struct Team {
    options: PgConnectOptions,
    shown: PathBuf,
    tls_settings: String,
    authorities: Vec<Vec<u8>>,
    /// Which of them signed the certificate last time.
    signer: AtomicUsize,
    /// As of the last connection.
    is_outdated: AtomicBool,
    /// What the server has already sent, by audience.
    chains: Mutex<HashMap<String, Vec<Segment>>>,
}

impl Team {
    pub fn is_address(path: &Path) -> bool {
        path.to_str()
            .and_then(|text| text.split_once("://"))
            .is_some_and(|(scheme, _)| ["postgres", "postgresql"].contains(&scheme.to_lowercase().as_str()))
    }

    /// An address, or an attempt at one. It may hold a password, so it is never repeated, nor taken for a file's name.
    pub fn looks_like_address(text: &str) -> bool {
        let text = text.trim().trim_matches(['"', '\'']).to_lowercase();
        let has_login = text.split_once('@').and_then(|(login, _)| login.split_once(':')).is_some_and(|(name, _)| {
            // One letter is a drive on Windows.
            name.len() > 1 && !name.contains(['/', '\\'])
        });
        has_login
            || text.contains("://")
            || text.contains("password=")
            || ["postgres:", "postgresql:", "postgres//", "postgresql//"].iter().any(|start| text.starts_with(start))
    }

    /// Away from this machine the server's certificate is checked, unless the address or `PGSSLMODE` says otherwise.
    pub fn at(address: &str, password: Option<&str>) -> Result<Self> {
        // The parser's own message could repeat the password.
        let unreadable = || {
            Error::usage("That is not the address of a team store.")
                .hint("Write postgres://LOGIN@HOST:PORT/DATABASE, and give the password in PGPASSWORD.")
        };
        // A password with a bare /, ? or # in it would be read as part of the host and the database, and shown.
        let after_host = address
            .split_once("://")
            .and_then(|(_, rest)| rest.split_once(['/', '?', '#']))
            .map_or("", |(_, after)| after);
        let is_whole = !after_host.split(['?', '&']).any(|part| part.contains('@') && !part.starts_with("ssl"));
        let is_sound = |options: &PgConnectOptions| {
            is_whole && !options.get_database().is_some_and(|name| name.contains("password="))
        };
        let mut options: PgConnectOptions = address.parse().ok().filter(is_sound).ok_or_else(unreadable)?;
        let tls = Tls::of(&Url::parse(address).map_err(|_| unreadable())?, &options)?;
        // PgBouncer refuses this parameter, and would leave a named statement to the session's next client.
        options = options.ssl_mode(tls.mode).extra_float_digits(None).statement_cache_capacity(0);
        let host = options.get_host().to_owned();
        if let Some(password) = password.filter(|password| !password.is_empty()) {
            options = options.password(password);
        }
        let login = options.get_username();
        let database = options.get_database().unwrap_or(login);
        let shown = format!("postgres://{login}@{host}:{}/{database}", options.get_port()).into();
        Ok(Self {
            options: options.application_name("backsight").disable_statement_logging(),
            authorities: tls.authorities,
            signer: AtomicUsize::new(0),
            shown,
            tls_settings: tls.settings,
            is_outdated: AtomicBool::new(false),
            chains: Mutex::default(),
        })
    }

    /// Its address, without the password.
    pub fn shown(&self) -> &Path {
        &self.shown
    }

    /// What to add to the shown address, after a `?`, to check the server as it is checked now.
    pub fn tls_settings(&self) -> &str {
        &self.tls_settings
    }

    /// Whether it has an earlier format version. It is then read as it is, and not written to.
    pub fn is_outdated(&self) -> bool {
        self.is_outdated.load(Ordering::Relaxed)
    }

    async fn connect_trusting(&self, authority: usize) -> Result<sqlx::Result<PgConnection>> {
        let options = match self.authorities.get(authority) {
            Some(certificate) => self.options.clone().ssl_root_cert_from_pem(certificate.clone()),
            None => self.options.clone(),
        };
        tokio::time::timeout(PATIENCE, options.connect())
            .await
            .map_err(|_| disconnected(&self.shown, "it did not answer in 15 seconds"))
    }

    async fn reach(&self) -> Result<PgConnection> {
        let last = self.signer.load(Ordering::Relaxed);
        let mut connected = self.connect_trusting(last).await?;
        for authority in (0..self.authorities.len()).filter(|&authority| authority != last) {
            if !matches!(connected, Err(sqlx::Error::Tls(_))) {
                break;
            }
            self.signer.store(authority, Ordering::Relaxed);
            connected = self.connect_trusting(authority).await?;
        }
        let mut connection = connected.at(&self.shown)?;
        patiently(sqlx::raw_sql(BEGIN).execute(&mut connection)).await.at(&self.shown)?;
        Ok(connection)
    }

    /// Nothing where the database is not set up.
    async fn version(&self, connection: &mut PgConnection) -> Result<Option<i64>> {
        let usable = "SELECT has_schema_privilege(oid, 'USAGE') FROM pg_namespace WHERE nspname = 'backsight'";
        let is_usable: Option<bool> =
            patiently(sqlx::query_scalar(usable).fetch_optional(&mut *connection)).await.at(&self.shown)?;
        let Some(is_usable) = is_usable else { return Ok(None) };
        if !is_usable {
            return Err(self.no_role());
        }
        let version: i64 = patiently(sqlx::query_scalar("SELECT format_version FROM store").fetch_one(connection))
            .await
            .at(&self.shown)?;
        if version > FORMAT_VERSION {
            return Err(newer(&self.shown, version));
        }
        Ok(Some(version))
    }

    fn no_role(&self) -> Error {
        forbidden(&self.shown, "this login has no role in the store")
            .hint("Its owner can give one.")
            .remedy(Remedy::GrantAccess)
    }

    /// Makes the tables, or brings them to this format version. The login becomes the owner. Returns the version that
    /// it had, which is 0 for none.
    pub async fn set_up(&self) -> Result<i64> {
        let mut connection = self.reach().await?;
        let version = self.version(&mut connection).await?.unwrap_or(0);
        for (_, migration) in MIGRATIONS.into_iter().filter(|(brings, _)| *brings > version) {
            patiently(sqlx::raw_sql(migration).execute(&mut connection)).await.at(&self.shown)?;
        }
        patiently(sqlx::raw_sql("COMMIT").execute(&mut connection)).await.at(&self.shown)?;
        Ok(version)
    }

    pub(crate) fn recall(&self, head: &Head) -> Vec<Segment> {
        let chains = self.chains.lock().unwrap_or_else(PoisonError::into_inner);
        chains
            .get(&head.audience)
            .into_iter()
            .flatten()
            .take_while(|segment| segment.sequence <= head.sequence)
            .cloned()
            .collect()
    }

    pub(crate) fn remember(&self, head: &Head, chain: &[Segment]) {
        self.chains.lock().unwrap_or_else(PoisonError::into_inner).insert(head.audience.clone(), chain.to_vec());
    }

    pub(crate) fn forget(&self) {
        self.chains.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}

impl Store {
    pub async fn connect(team: &Arc<Team>) -> Result<Self> {
        let mut connection = team.reach().await?;
        let path = team.shown.clone();
        let Some(version) = team.version(&mut connection).await? else {
            return Err(Error::new(ErrorCode::NotAStore, format!("{} is not set up for Backsight.", path.display()))
                .hint("Its owner can set it up.")
                .remedy(Remedy::SetUpTeam));
        };
        team.is_outdated.store(version < FORMAT_VERSION, Ordering::Relaxed);
        let member = patiently(member_of(&mut connection)).await.at(&path)?.ok_or_else(|| team.no_role())?;
        if member.role != TeamRole::Writer {
            patiently(sqlx::raw_sql(BEGIN_READING).execute(&mut connection)).await.at(&path)?;
        }
        Ok(Self { backend: Backend::Team { connection, team: team.clone(), member }, path, seal: None })
    }
}
