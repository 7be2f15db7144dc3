//! Opening a store, and what its reader may do with it.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use backsight_record::{Error, ErrorCode, Result, Scope};
use backsight_store::Store;

use crate::Backsight;

/// What is behind each of these locks is whole at every step, so a panic elsewhere does not spoil it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Polars blocks in place, which a runtime of one thread does not allow.
pub(crate) fn runtime() -> Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().map_err(Error::internal)
}

pub(crate) fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    runtime()?.block_on(work)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IfAbsent {
    Fail,
    Create,
}

impl Backsight {
    pub(crate) async fn open(&self, if_absent: IfAbsent) -> Result<Store> {
        match (&self.team, if_absent) {
            (Some(team), _) => Store::connect(team).await,
            (None, IfAbsent::Fail) => Store::open(&self.path).await,
            (None, IfAbsent::Create) => Store::open_or_create(&self.path).await,
        }
    }

    /// A backup or a slice that is to be read, where making a new store would be no help.
    pub(crate) fn existing(path: &Path) -> Result<Self> {
        let store = Self::at(path)?;
        if !store.exists() {
            return Err(Error::new(ErrorCode::NoStore, format!("There is no store at {}.", path.display())));
        }
        Ok(store)
    }

    pub(crate) fn exists(&self) -> bool {
        self.team.is_some() || self.path.exists()
    }

    /// What a read that asks for a scope gets. Seen as one client, any other is a client with no name, and so no records.
    pub(crate) fn confined(&self, scope: &Scope) -> Scope {
        match (&self.client, scope) {
            (Some(own), Scope::Client(other)) if own != other => Scope::Client(String::new()),
            (Some(own), _) => Scope::Client(own.clone()),
            (None, _) => scope.clone(),
        }
    }

    /// Fails where it is reopened at a decision, or seen as a client.
    pub(crate) fn check_whole(&self) -> Result<()> {
        let refusal = |why: &str, hint: &str| {
            Err(Error::new(ErrorCode::Forbidden, format!("{why}, so it can only be read.")).hint(hint))
        };
        match (&self.client, &self.pin) {
            (Some(client), _) => {
                refusal(&format!("This is a preview of what {client} sees"), "Leave the preview first.")
            }
            (_, Some(_)) => refusal("The store is reopened as it stood at a decision", "Go back to today first."),
            _ => Ok(()),
        }
    }

    /// For work that does much before it stores anything.
    pub fn check_writable(&self) -> Result<()> {
        self.check_whole()?;
        match self.with_store(IfAbsent::Fail, async |store| store.check_writable()) {
            Err(error) if error.code == ErrorCode::NoStore => Ok(()),
            checked => checked,
        }
    }

    pub(crate) fn with_store<T>(
        &self,
        if_absent: IfAbsent,
        work: impl AsyncFnOnce(&mut Store) -> Result<T>,
    ) -> Result<T> {
        block_on(async {
            let mut store = self.open(if_absent).await?;
            let result = work(&mut store).await;
            let closed = store.close().await;
            result.and_then(|value| closed.map(|()| value))
        })
    }

    /// Makes an empty store, unless one is there.
    pub fn create(&self) -> Result<()> {
        self.with_store(IfAbsent::Create, async |_| Ok(()))
    }
}
